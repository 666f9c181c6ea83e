"""Bring notebooks from before release 0.4.0 up to date: python -m discourse_book.upgrade PATH...

Only imports of what has moved, and calls that take other arguments now, are changed.
Prose, outputs and people's own code stay.
"""

import ast
import json
import re
import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any

from discourse_core.errors import DiscourseError
from discourse_core.files import files_under, read_text, writing
from discourse_core.owned import LIST, OwnedFolder

_NOW_THE_BOOKS = (
    *("course", "publishing", "study"),
    *(
        f"display.{name}"
        for name in "chinese code decisions links pipeline plots tables trees".split()
    ),
    *(f"evaluation.{name}" for name in "analysis comparison rivals stored".split()),
)
# Where each module or name went. The longest match counts.
MOVED = {f"discourse_core.{name}": f"discourse_book.{name}" for name in _NOW_THE_BOOKS} | {
    "discourse_core.study.settings": "discourse_core.corpora.schemes",
}
# These took a seed last, for the intervals, which now always use the same resamples.
WITHOUT_SEED = frozenset(
    """Curves LabelReport Reruns argument_places compare_parsers coverage en7 exact_arguments
    judge_candidates label_candidates overlapping pruning_symptoms reach recall_by_sense
    scan_recall score_classes score_clauses score_fold score_rows score_rules score_shipped
    sense_accuracy sense_loss sharing_a_sentence usual_answer""".split()
)
REWRITTEN = {
    "filter_loss(train, drops, seed)": "filter_loss(train, SentenceFilter(drops=drops))",
    'load_parser("en")': 'load_parser("en", "improved")',  # which was the default
    'SHIPPED / "en-frozen.npz"': "encoders.FROZEN_PARSER",
}

_FROM_IMPORT = re.compile(
    r"^([ \t]*)from +(discourse_core[\w.]*) +import *(\([^)]*\)|\w[\w \t,]*\w|\w)", re.MULTILINE
)
_DOTTED = re.compile(r"\bdiscourse_core(?:\.\w+)+")


def new_name(dotted: str) -> str:
    """Today's name for a module, or for something in one.

    >>> new_name("discourse_core.study.run.start"), new_name("discourse_core.parse")
    ('discourse_book.study.run.start', 'discourse_core.parse')
    """
    matches = [old for old in MOVED if f"{dotted}.".startswith(f"{old}.")]
    if not matches:
        return dotted
    longest = max(matches, key=len)
    return MOVED[longest] + dotted.removeprefix(longest)


def upgrade_code(code: str) -> str:
    """One cell's code, which may hold magics or a student's mistakes.

    >>> print(upgrade_code("from discourse_core.display import html, plots"))
    from discourse_core.display import html
    from discourse_book.display import plots
    """
    for old, new in REWRITTEN.items():
        code = code.replace(old, new)
    code = _FROM_IMPORT.sub(_upgrade_import, code)
    return _drop_seeds(_DOTTED.sub(lambda found: new_name(found[0]), code))


def _drop_seeds(code: str) -> str:
    """Take the variable ``seed`` out of the calls that no longer want it.

    >>> _drop_seeds("coverage(found, seed) + shuffle(found, seed)")
    'coverage(found) + shuffle(found, seed)'
    """
    try:
        nodes = list(ast.walk(ast.parse(re.sub(r"(?m)^[%!]", "#", code))))
    except (SyntaxError, ValueError):
        return code
    ours = WITHOUT_SEED - {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
    source = code.encode()  # since ast counts columns in bytes
    line_starts = [0, *accumulate(map(len, source.splitlines(keepends=True)))]

    def end(node: Any) -> int:
        return line_starts[node.end_lineno - 1] + node.end_col_offset

    cuts = []
    for node in nodes:
        if isinstance(node, ast.Call) and len(node.args) > 1:
            function, last = ast.unparse(node.func).rpartition(".")[2], node.args[-1]
            if function in ours and ast.unparse(last) == "seed":
                cuts.append((source.rindex(b",", 0, end(last)), end(last)))
    for start, stop in sorted(cuts, reverse=True):
        source = source[:start] + source[stop:]
    return source.decode()


def _upgrade_import(statement: re.Match[str]) -> str:
    """A statement for each module that the names are now in. A renamed one keeps its old name."""
    indent, module, listed = statement.groups()
    entries = [entry.split() for entry in re.sub(r"#.*|[()]", "", listed).split(",")]
    wanted = {entry[-1]: entry[0] for entry in entries if entry}  # "a as b" gives b: a
    now = {alias: new_name(f"{module}.{name}") for alias, name in wanted.items()}
    if all(now[alias] == f"{new_name(module)}.{name}" for alias, name in wanted.items()):
        return statement[0]  # the names went with their module, so the layout can stay
    by_module: dict[str, list[str]] = {}
    for alias, dotted in now.items():
        home, _, name = dotted.rpartition(".")
        by_module.setdefault(home, []).append(name if name == alias else f"{name} as {alias}")
    return "\n".join(f"{indent}from {m} import {', '.join(n)}" for m, n in by_module.items())


def upgrade_notebook(path: Path) -> bool:
    """Rewrite a notebook in place, if it needs it, and say whether it did."""
    changed = False
    try:
        notebook = json.loads(read_text(path))
        for cell in notebook["cells"]:
            old = "".join(cell["source"])
            if cell["cell_type"] == "code" and (new := upgrade_code(old)) != old:
                cell["source"], changed = new.splitlines(keepends=True), True
    except DiscourseError:
        raise
    except (ValueError, LookupError, TypeError):
        raise DiscourseError(f"{path}: not a whole notebook, so it is left as it is.") from None
    if changed:
        # A course's notebook that nobody has touched stays one that `discourse lab` may renew.
        owners = [OwnedFolder(folder) for folder in path.parents if (folder / LIST).exists()]
        names = {owner: path.relative_to(owner.path).as_posix() for owner in owners}
        untouched = [owner for owner in owners if owner.is_ours(names[owner])]
        mode = path.stat().st_mode
        with writing(path) as file:
            file.write(json.dumps(notebook, indent=1, ensure_ascii=False) + "\n")
        path.chmod(mode)
        for owner in untouched:
            owner.adopt([names[owner]])
    return changed


def main(arguments: Sequence[str] | None = None) -> int:
    parser = ArgumentParser(prog="python -m discourse_book.upgrade", description=__doc__)
    parser.add_argument(
        "paths", nargs="+", type=Path, metavar="PATH", help="a notebook or a folder"
    )
    notebooks = []
    for path in parser.parse_args(arguments).paths:
        if path.is_dir():
            notebooks += [file for file in files_under(path) if file.suffix.lower() == ".ipynb"]
        else:
            notebooks.append(path)
    changed = failed = 0
    for path in notebooks:
        try:
            changed += upgrade_notebook(path.resolve())
        except (DiscourseError, OSError) as error:
            print(f"error: {error}", file=sys.stderr)
            failed += 1
    current = len(notebooks) - changed - failed
    print(f"Notebooks upgraded: {changed}. Already up to date: {current}. Left out: {failed}.")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
