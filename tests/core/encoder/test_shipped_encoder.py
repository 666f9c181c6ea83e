"""The shipped encoder models, which give the README's best figures, on real input."""

import pytest

from discourse_core import label, load_parser, parse
from discourse_core.evaluation.reports import ParserReport

pytestmark = pytest.mark.usefixtures("pretrained")


@pytest.mark.parametrize(
    ("text", "connective", "sense"),
    [
        ("We stayed in because it rained.", "because", "Contingency.Cause.Reason"),
        ("She has lived here since she was a child.", "since", "Temporal"),
        ("虽然他很累，但是他继续工作。", "但是", "Comparison"),
    ],
)
def test_it_parses(text, connective, sense):
    found = parse(text, system="encoder")
    [relation] = [relation for relation in found if relation.explicit]
    assert connective in found.quote(relation.connective) and relation.sense.startswith(sense)


def test_it_labels_chinese_pairs(tmp_path, monkeypatch):
    monkeypatch.setenv("DISCOURSE_CACHE", str(tmp_path))
    assert label("因为下雨了，", "所以我们没出门。", system="encoder").coarse == "contingency"


def test_it_beats_the_improved_parser_on_some_of_dev(gdtb):
    part = gdtb.select(gdtb.splits["dev"][::8])
    encoder, improved = (
        ParserReport(part, load_parser("en", system).predict(part.documents)).f1().value
        for system in ("encoder", "improved")
    )
    assert encoder > improved + 0.05
