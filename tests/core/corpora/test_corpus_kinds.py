"""Corpora as their owners have them: projects in layers, repeated stories, other languages."""

import pytest
from writers import annotator_line, write, write_conll

from discourse_core import DiscourseError, load_corpus

TEXT = "We left early because it was raining. The train was late.\n"
REASON = annotator_line("Explicit", "Contingency.Cause.Reason", [(0, 13)], [(22, 36)], [(14, 21)])
NEXT = annotator_line("Implicit", "Expansion.Conjunction", [(0, 36)], [(38, 56)])


def project(folder, annotations, texts=None):
    for name, lines in annotations.items():
        write(folder / "ann" / name, lines)
        write(folder / "raw" / name.rpartition("/")[2], (texts or {}).get(name, TEXT))
    return folder


def quoted(corpus):
    return [
        (r.sense, *map(d.quote, (r.arg1, r.connective, r.arg2)))
        for d, r in corpus.select(corpus.documents).flat()
    ]


@pytest.mark.parametrize(
    "names", [("01/trip_inter.txt", "01/trip_intra.txt"), ("inter/trip", "intra/trip")]
)
def test_layers_over_one_text_are_one_document(tmp_path, names):
    project(tmp_path, dict(zip(names, (NEXT, REASON + NEXT), strict=True)))
    write(tmp_path / "comment/trip_intra.txt", "#Mon Jan 04\nExplicit|14..21|0..13|22..36=early?\n")
    corpus = load_corpus(tmp_path)
    [(name, relations)] = corpus.relations.items()
    assert [r.type for r in relations] == ["Implicit", "Explicit"]
    assert corpus.place(name, relations[1].line) == f"{tmp_path / 'ann' / names[1]} line 1"
    assert corpus.skipped == {"comment and backup files": 1}


def test_hypophora_as_a_sense_is_counted_and_is_no_damage(tmp_path):
    question = annotator_line("AltLex", "Hypophora", [(0, 36)], [(38, 56)])
    corpus = load_corpus(project(tmp_path, {"a": REASON + question}), splits={"train": ["a"]})
    assert corpus.skipped == {"Hypophora lines": 1} and not corpus.warnings


@pytest.mark.parametrize(
    ("twins", "left_out"),
    [
        (("wsj_0190", "wsj_0364"), None),  # one is in no split
        (("wsj_0364", "wsj_0365"), None),
        (("wsj_0364", "wsj_2301"), "wsj_0364"),
    ],
)
def test_a_story_that_ran_twice_is_never_on_both_sides(tmp_path, twins, left_out):
    others = {name: f"{TEXT}It was {name}." for name in ("wsj_0200", "wsj_2200", "wsj_2300")}
    files = dict.fromkeys(others, REASON) | {twins[0]: REASON, twins[1]: NEXT}
    corpus = load_corpus(project(tmp_path, files, others))
    assert set(corpus.documents) == set(files) - {left_out} and not corpus.dealt
    assert ("wsj_0364" in corpus.splits["train"]) == (not left_out)
    assert any(f"{left_out} is left out" in w for w in corpus.warnings) == bool(left_out)


def test_twins_are_not_dealt_into_different_folds(tmp_path):
    corpus = load_corpus(project(tmp_path, {"a": REASON, "copy of a": REASON}))
    assert list(corpus.documents) == ["a"]
    assert corpus.skipped == {"documents with the same text as another": 1}


def test_pdtb2_pipe_files(tmp_path):
    fields = [""] * 48
    fields[:6] = "Explicit", "02", "00", "23..30", "0,1", "because"
    fields[11], fields[22], fields[32] = "Contingency.Cause.Reason", "9..22", "31..45"
    write(tmp_path / "pdtb/02/wsj_0200.pipe", "|".join(fields) + "\n")
    with pytest.raises(DiscourseError, match="Penn Treebank's raw/wsj"):
        load_corpus(tmp_path)
    write(tmp_path / "raw/wsj/02/wsj_0200", f".START \n\n{TEXT}")
    assert quoted(load_corpus(tmp_path)) == [
        ("Contingency.Cause.Reason", "We left early", "because", "it was raining")
    ]


GERMAN = "Wir blieben zu Hause,", "weil es den ganzen Tag regnete und niemand hinausgehen wollte."


@pytest.mark.parametrize("language", [None, "en"])
def test_a_corpus_in_another_language_is_refused(tmp_path, language):
    table = write(tmp_path / "a.tsv", "unit1\tunit2\tlabel\n" + "\t".join([*GERMAN, "cause\n"]) * 3)
    line = annotator_line("Implicit", "Contingency.Cause", [(0, 20)], [(22, 26)])
    folder = project(tmp_path / "b", {"a": line}, {"a": " ".join(GERMAN)})
    for path in table, folder:
        with pytest.raises(DiscourseError, match=r"in German.*Give a corpus in one of those"):
            load_corpus(path, language)


def test_a_corpus_with_nothing_usable_says_what_was_left_out(tmp_path):
    with pytest.raises(DiscourseError, match=r"no usable relation.*1 NoRel lines"):
        load_corpus(project(tmp_path, {"a": annotator_line("NoRel", "", [(0, 36)], [(38, 56)])}))


def test_a_part_of_a_corpus_keeps_only_its_own(english, tmp_path):
    dev = load_corpus(write_conll(english, tmp_path)).only(english.splits["dev"])
    assert dev.splits == {"dev": english.splits["dev"]} and list(dev.relations) == dev.splits["dev"]
