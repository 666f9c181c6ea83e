"""Training on a corpus with syntax and, beside it, texts with none."""

from discourse_core.improved.stages.syntax import learn_tagger
from discourse_core.improved.stages.words import Words
from discourse_core.text import read_document


def test_texts_with_no_syntax_leave_the_others_held_out_tags_alone(english):
    known = english.part("dev").documents
    raw = read_document("We left because it rained.", "en")
    alone, mixed, new = Words(known), Words([raw, *known]), Words([raw])
    learn_tagger(alone)
    learn_tagger(mixed).tag(new)
    assert mixed.tag.tolist() == [*new.tag, *alone.tag] and new.tag.all()
    assert mixed.label.tolist() == [*new.label, *alone.label]
    assert mixed.head.tolist() == [*new.head, *(alone.head + new.size)]
    assert learn_tagger(Words([raw])) is None
