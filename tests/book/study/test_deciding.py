"""The figure that decides a verdict, and that every page gives the same one."""

import re

import nbformat
import numpy as np
import pytest

from discourse_book.publishing.deviations import read_deviations
from discourse_book.publishing.prose import recorded_pages
from discourse_book.publishing.replay import stand_in
from discourse_book.publishing.signposts import add_signposts
from discourse_book.study.claims import JUDGED
from discourse_book.study.deciding import deciding, figure, in_words, what_tips
from discourse_book.study.notices import draw_judgement
from discourse_book.study.results import read_results
from discourse_book.study.sources import ROOT, read_notebook
from discourse_book.study.verdicts import DEFAULT, Check, judgement
from discourse_core.evaluation.intervals import Estimate

RECORDED = read_results(ROOT / "book" / "results.json")
VERDICTS = {
    key: j for found in RECORDED["experiments"].values() for key, j in found["claims"].items()
}


def check(what, value, low, high, *claimed):
    return Check(what, Estimate(np.r_[value, np.repeat([low, high], 50)]), *claimed)


def named(judged):
    return {title: [c["what"] for c in each.checks] for title, each in deciding(judged).items()}


def test_the_weakest_check_decides_whatever_its_unit():
    held = [check("count", 400, 10, 790), check("share", 0.3, 0.29, 0.31, "<", 0.5)]
    failed = [*held, check("unclear", -0.5, -2, 1), check("gain", -0.01, -0.02, -0.005)]
    assert named(judgement("method", {DEFAULT: held})) == {DEFAULT: ["count"]}
    assert named(judgement("method", {DEFAULT: failed})) == {DEFAULT: ["gain"]}
    assert named(judgement("method", {DEFAULT: failed}, from_sample=True)) == {}


def test_where_readings_disagree_the_check_that_changes_decides():
    failing = check("b", -0.08, -0.11, -0.05)
    readings = {
        DEFAULT: [check("a", 0.04, 0.002, 0.08), failing],
        "x": [check("a", 0.03, -0.007, 0.07), failing],
        "y": [check("a", 0.04, -0.0003, 0.08), failing],
        "z": [check("a", 0.05, 0.01, 0.09), failing],
    }
    judged = judgement("method", readings)
    assert named(judged) == {title: ["a"] for title in readings}
    (sentence,) = what_tips(judged)
    assert sentence.startswith("The lower end") and "stays on the same side" in sentence
    assert "from 0.002 to -0.007 under “x”, to -0.0003 under “y”" in sentence


@pytest.mark.parametrize(
    ("after", "said"),
    [
        ((0.7, 0.6, 0.9), "The upper end .* 0.400 to 0.900"),
        ((0.9, 0.85, 0.95), "“a” .* 0.300 to 0.900"),
    ],
)
def test_what_tips_a_verdict_is_what_crosses_the_bound(after, said):
    readings = {DEFAULT: [check("a", 0.3, 0.2, 0.4, "<", 0.8)], "x": [check("a", *after, "<", 0.8)]}
    assert re.match(said, what_tips(judgement("method", readings))[0])


def test_a_figure_that_could_not_be_computed_is_still_drawn():
    nothing = float("nan")
    judged = judgement("method", {DEFAULT: [check("a", nothing, nothing, nothing)]})
    assert "“a” is –" in draw_judgement("zh6", judged).markup


def test_a_reason_is_given_only_for_a_claim_that_does_not_carry_over():
    def drawn(*estimate):
        return draw_judgement("zh4", judgement("method", {DEFAULT: [check("a", *estimate)]})).markup

    assert "Why:" in drawn(-2, -3, -1) and "Why:" not in drawn(2, 1, 3)


def test_each_deviation_gives_the_figure_and_verdict_of_every_claim_that_it_moves():
    pages = recorded_pages()
    entries = dict(re.findall(r"(?ms)^### (.+?)$(.*?)(?=^##|\Z)", pages["book/deviations.md"]))
    seen = set()
    for deviation in read_deviations():
        for reading, keys in deviation.moves(VERDICTS).items():
            for key in keys:
                (row,) = re.findall(rf"(?m)^\| \[{key}\].*", entries[deviation.title])
                decided = deciding(VERDICTS[key])
                assert in_words(decided[DEFAULT]) in row and in_words(decided[reading]) in row
                assert f"**{VERDICTS[key]['verdict']}**" in row and deviation.bears_on(key)
                seen.add((key, reading))
    assert seen == {(key, title) for key, found in VERDICTS.items() for title in found["readings"]}


def test_a_chapter_on_the_sample_shows_the_verdict_that_the_claims_page_borrows(tmp_path):
    recorded = RECORDED["experiments"]["en_filter"]
    corpus = recorded["corpus"] | {"source": "sample"}
    judged = judgement("assumption", {DEFAULT: [check("a", 0.5, 0.4, 0.6)]}, from_sample=True)
    experiments = {"en_filter": recorded | {"corpus": corpus, "claims": {"en6": judged}}}
    results = {"experiments": experiments, "corpora": {"en": corpus}, "not_run": {}}
    path = tmp_path / "en_filter.ipynb"
    nbformat.write(stand_in(path.stem, read_notebook(path.stem), "", results), path)
    add_signposts(tmp_path, results, RECORDED)
    (cell,) = (cell for cell in nbformat.read(path, 4).cells if "verdict-en6" in str(cell))
    own, borrowed, links = (str(output.data) for output in cell.outputs)
    assert "no verdict on the sample" in own and "claims.html#claim-en6" in links
    assert 'id="verdict-en6"' in borrowed and figure(VERDICTS["en6"]["checks"][0]) in borrowed
    assert JUDGED["en6"].obstacle in borrowed
