"""One kernel for many notebooks. On a small corpus, a fresh one's imports take longer than a chapter."""

from contextlib import contextmanager

import pytest
from jupyter_client.manager import start_new_kernel
from nbformat.v4 import output_from_msg

from discourse_book.publishing import execute

OUTPUTS = {"stream", "display_data", "execute_result", "error"}


@contextmanager
def one_kernel():
    """Within this, a build or a sweep with one job at a time runs every notebook in the same kernel."""
    manager, client = start_new_kernel(startup_timeout=120)

    def run_cell(source, **options):
        messages = []
        reply = client.execute_interactive(source, output_hook=messages.append, **options)
        return reply["content"], [output_from_msg(m) for m in messages if m["msg_type"] in OUTPUTS]

    def run_notebook(notebook, folder, variables, _stop):
        afresh = f"import os; os.chdir({str(folder)!r}); os.environ.update({variables!r}); get_ipython().reset()"
        assert run_cell(afresh, store_history=False)[0]["status"] == "ok"
        for cell in notebook.cells:
            if cell.cell_type == "code":
                reply, cell.outputs = run_cell(cell.source)
                cell.execution_count = reply["execution_count"]
                if reply["status"] != "ok":
                    return "failed:\n" + "\n".join(reply["traceback"])
        return ""

    try:
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(execute, "run_notebook", run_notebook)
            yield
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
