"""The readers against the real corpora and the real trial files."""

from collections import Counter

import pytest
from writers import write_conll

from discourse_book.study.measures.markers import coverage, with_connective
from discourse_book.study.results import read_results
from discourse_book.study.sources import ROOT
from discourse_core import DiscourseError, load_corpus, parse
from discourse_core.corpora.instances import frequent
from discourse_core.corpora.records import to_records
from discourse_core.corpora.summary import summarise
from discourse_core.document import coarse
from discourse_core.english.parser import make_parser
from discourse_core.evaluation.reports import ParserReport


def test_gdtb_counts(gdtb):
    sizes = {split: tuple(size.values()) for split, size in summarise(gdtb)["splits"].items()}
    assert sizes == {
        "train": (177, 177_410, 9813),
        "dev": (30, 28_119, 1574),
        "test": (30, 28_397, 1578),
        "blind": (26, 17_799, 816),
    }
    relations = [r for found in gdtb.relations.values() for r in found]
    assert sum(r.explicit and not r.connective for r in relations) == 73
    assert sum("NoRel" in r.senses for r in relations) == 6
    assert gdtb.skipped["reddit documents, whose text is masked"] == 18


def test_ted_counts(ted):
    assert len(ted.documents) == 72
    assert Counter(i.type for i in ted.instances) == {
        "Explicit": 3560,
        "Implicit": 2750,
        "AltLex": 334,
    }
    classes = Counter(coarse(i.label) for i in ted.instances)
    assert classes == {"expansion": 2405, "contingency": 1976, "temporal": 1434, "comparison": 829}
    fine = Counter(i.label for i in frequent(ted.instances, 25))
    assert (len(fine), fine.total()) == (29, 6547)
    assert (fine["contingency.cause.reason-first"], fine["contingency.cause.reason-after"]) == (
        547,
        450,
    )


def test_lexicon_covers_the_folds_that_it_was_written_from(ted):
    """Its chapter reports the later folds. A test that demanded a figure there would choose by it."""
    folds = ted.folds()
    assert (
        coverage([i for i in with_connective(ted.instances) if folds[i.document] < 3]).value >= 0.95
    )


def test_gdtb_through_the_conll_reader_gives_the_same_predictions(gdtb, tmp_path):
    def predictions(corpus):
        documents = corpus.select(corpus.splits["dev"] + corpus.splits["test"]).documents
        return to_records(documents, make_parser().fit(corpus.part("train")).predict(documents))

    assert predictions(load_corpus(write_conll(gdtb, tmp_path))) == predictions(gdtb)


@pytest.mark.parametrize(
    ("path", "language", "relations"),
    [
        ("conll/en-trial", "en", 29),
        ("conll/zh-trial", "zh", 33),
        ("disrpt/GUM_news_nasa.rels", "en", 37),
    ],
)
def test_real_files_of_other_formats(shared, path, language, relations):
    summary = summarise(load_corpus(shared / "formats" / path))
    assert (summary["language"], summary["relations"]) == (language, relations)


def test_masked_rels_are_refused(shared):
    with pytest.raises(DiscourseError, match="masked"):
        load_corpus(shared / "formats/disrpt/zho.pdtb.cdtb_masked.rels")


def test_the_shipped_english_model_is_the_one_that_the_book_measured(gdtb):
    dev = gdtb.part("dev")
    recorded = read_results(ROOT / "book/results.json")["experiments"]["en_raw"]["values"][
        "parser"
    ]["dev"]
    shipped = ParserReport(
        dev, [parse(document.text, system="improved") for document in dev.documents]
    ).f1()
    assert shipped.value == pytest.approx(recorded["value"], abs=0.01)
