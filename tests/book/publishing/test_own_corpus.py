"""One whole build on a user's own corpora: HIT-CDTB's format, and CoNLL's."""

import json
import re

import pytest
from warm_kernel import one_kernel
from writers import write, write_conll, write_hit

from discourse_book.publishing.build import build
from discourse_book.publishing.plan import Options
from discourse_book.study.run import Run
from discourse_core.corpora.records import to_records, write_records

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def out(english, chinese, tmp_path_factory):
    folder = tmp_path_factory.mktemp("我的 study")
    write_hit(chinese, folder / "hit")
    write_conll(english, folder / "conll")
    # Words that occur nowhere else, in every document, to trace any text that gets out.
    for path in folder.glob("hit/TXT/*"):
        path.write_bytes(path.read_bytes().decode("gb18030").replace("了", "呗").encode("gb18030"))
    for path in (path for path in folder.glob("conll/**/*") if path.is_file()):
        path.write_text(re.sub(r"\b[Tt]he\b", "zqx", path.read_text("utf-8")), encoding="utf-8")
    write_records(folder / "perfect.jsonl", to_records(*english.part("test")))
    rows = "".join(f"bn#{name}\t2\tExpansion\n" for name in ["sample00"])
    write(folder / "labels.tsv", "document\tline\tpredicted\n" + rows)
    parameters = {
        "c_grid": [1],
        "shares": [0.5],
        "folds": 3,
        "predictions": [str(folder / name) for name in ("perfect.jsonl", "labels.tsv")],
    }
    options = Options(
        folder / "out",
        str(folder / "conll"),
        str(folder / "hit"),
        no_encoder=True,
        jobs=1,
        parameters=parameters,
    )
    with one_kernel():  # .ci/run builds the sample book with a kernel for each notebook
        return build(options).parents[1]


def test_the_papers_tables_are_made_on_the_papers_subtypes(out):
    experiments = json.loads((out / "results.json").read_text("utf-8"))["experiments"]
    table, printed = (experiments["zh_fine"]["tables"][key] for key in ("table4", "table4_printed"))
    row = printed["cells"][printed["rows"].index("reason first")]
    assert row[0] == 1043 and row[-1] == "contingency.reason first"
    assert "temporal › 1-2-2" not in table["rows"] and "codes" in experiments["zh_fine"]["tables"]
    assert "within our interval" in (out / "html/claims.html").read_text("utf-8")
    assert experiments["en_improved"]["tables"]["yours"]["cells"][0][0]["value"] == 1
    assert experiments["zh_improved"]["tables"]["yours"]["cells"][0][2]["high"] < 0
    assert {
        "en-paper-blind.jsonl",
        "en-improved-dev.jsonl",
        "zh-paper-fine.tsv",
        "zh-improved-coarse.tsv",
    } <= {path.name for path in (out / "predictions").iterdir()}


def test_no_text_of_the_users_corpus_gets_out(out):
    paths = [
        path
        for path in out.rglob("*")
        if path.suffix in (".html", ".ipynb", ".json", ".jsonl", ".tsv", ".txt", ".md")
        or path.name == "searchindex.js"
    ]
    assert len(paths) > 100
    assert not [path for path in paths if re.search(r"\bzqx\b|呗|\\u5457", path.read_text("utf-8"))]
    assert "Examples withheld" in (out / "html/notebooks/en_filter.html").read_text("utf-8")
    assert not [
        path
        for path in (out / "html").rglob("*.html")
        if str(out.parent) in path.read_text("utf-8")
    ]


def test_the_user_can_ask_for_quotes(out, tmp_path):
    given = {"corpus": str(out.parent / "conll"), "out": tmp_path, "seed": 0}
    assert Run("en_filter", given | {"quote": True}, {}).quotable
    assert not Run("en_filter", given, {}).quotable
