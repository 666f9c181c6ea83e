"""Compose the Chinese sample: segmented talks and their relations."""

import random
import re

from discourse_core.corpora.corpus import Corpus, GoldOrigin
from discourse_core.corpora.draft import Draft
from discourse_core.corpora.instances import add_instances
from discourse_core.corpora.sample import read_topics
from discourse_core.document import Relation, Span
from discourse_core.text import read_document
from discourse_core.text.languages import CHINESE

TALKS, RELATIONS = 15, 45


def chinese_sample() -> Corpus:
    draft, draw = Draft("the bundled sample", CHINESE.code), random.Random(0)
    topics = read_topics("chinese.yml")
    weights = [len(topic["wordings"]) + 2 for topic in topics]
    for talk in range(TALKS):
        text, relations = "", []
        for line, topic in enumerate(draw.choices(topics, weights, k=RELATIONS), 1):
            clauses = dict(zip("AB", draw.choice(topic["pairs"]), strict=True))
            wording, sense = draw.choice(topic["wordings"])
            spans: dict[str, list[Span]] = {"1": [], "2": [], "]": []}
            for slot in re.findall(r"\[.*?\]|\S+", wording):
                words = clauses.get(slot[0], slot.strip("[]"))
                spans.get(slot[-1], []).append(Span(len(text), len(text) + len(words)))
                text += words + " "
            text = text[:-1] + "\n"
            arg1, arg2, connective = map(tuple, spans.values())
            kind = "Explicit" if connective else "Implicit"
            relations.append(Relation(kind, (sense,), arg1, arg2, connective, line))
        draft.add(read_document(text, CHINESE.code, f"sample{talk:02}"), relations, GoldOrigin())
    add_instances(draft)
    return draft.finish(source="sample")
