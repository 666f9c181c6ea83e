"""Turn relations into the 2016 paper's instances: two units in text order, and a label."""

import re
from collections import Counter
from collections.abc import Sequence

from discourse_core.corpora.corpus import Instance
from discourse_core.corpora.draft import Draft
from discourse_core.corpora.senses import has_class, in_text_order
from discourse_core.document import Relation, Span, UnitPair, is_punctuation
from discourse_core.text.languages import LANGUAGES

SENTENCE_END = re.compile(r"[。！？!?\n]")


def stretch(text: str, relation: Relation) -> Span:
    """What covers the arguments and the connective, less the space and punctuation at its end."""
    spans = relation.spans
    start, end = min(span.start for span in spans), max(span.end for span in spans)
    while end > start and (text[end - 1].isspace() or is_punctuation(text[end - 1])):
        end -= 1
    return Span(start, end)


def inside_sentence(text: str, relation: Relation) -> bool:
    return not SENTENCE_END.search(text, *stretch(text, relation))


def cut_units(text: str, start: int, first_end: int, second_start: int, end: int) -> UnitPair:
    """Cut a stretch after the last punctuation between its arguments, else before the later one.

    The second unit takes the punctuation that follows it on its line.

    >>> cut_units("天冷，所以别去。好", 0, 2, 5, 7)
    UnitPair(first='天冷，', second='所以别去。')
    """
    for at in range(end, len(text)):
        if is_punctuation(text[at]):
            end = at + 1
        elif text[at] == "\n" or not text[at].isspace():
            break
    marks = [at + 1 for at in range(first_end, second_start) if is_punctuation(text[at])]
    cut = marks[-1] if marks else second_start
    return UnitPair(text[start:cut], text[cut:end])


def make_instance(text: str, relation: Relation, document: str) -> Instance:
    start, end = stretch(text, relation)
    earlier, later = sorted((relation.arg1, relation.arg2))
    return Instance(
        cut_units(text, start, earlier[-1].end, later[0].start, end),
        in_text_order(relation.sense, relation.arg1[0].start <= relation.arg2[0].start),
        document,
        relation.line,
        relation.type,
        tuple(Span(a - start, b - start) for a, b in relation.connective),
    )


def add_instances(draft: Draft) -> None:
    """For the labelling task: the relations inside one sentence, under the four classes."""
    if LANGUAGES[draft.language].task != "labelling":
        return
    for name, relations in draft.relations.items():
        text = draft.documents[name].text
        for relation in relations:
            if relation.type == "EntRel":
                draft.skipped["EntRel relations, for labelling"] += 1
            elif not has_class(relation.sense):
                draft.skipped["senses outside the four classes, for labelling"] += 1
            elif not inside_sentence(text, relation):
                draft.skipped["relations across sentences, for labelling"] += 1
            else:
                draft.instances.append(make_instance(text, relation, name))


def frequent(instances: Sequence[Instance], minimum: int) -> list[Instance]:
    """The instances whose label has at least ``minimum`` of them."""
    counts = Counter(instance.label for instance in instances)
    return [instance for instance in instances if counts[instance.label] >= minimum]
