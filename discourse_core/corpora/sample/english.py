"""Compose the English sample: sentences with trees and dependencies, and their relations."""

import random
from dataclasses import dataclass, field
from typing import Any

from discourse_core.corpora.corpus import Corpus, GoldOrigin
from discourse_core.corpora.draft import Draft
from discourse_core.corpora.sample import read_topics
from discourse_core.document import Document, Relation, Span
from discourse_core.text.languages import ENGLISH

SPLITS = {"train": 30, "dev": 6, "test": 6, "blind": 4}
TAGS = {
    word: tag
    for tag, words in {
        "DT": "the a an some that",
        "PRP": "I we he she it they",
        "PRP$": "my his its",
        "IN": "in for to since after before as from",
        "CC": "and",
    }.items()
    for word in words.split()
}


@dataclass
class Phrase:
    """A tree under construction. Its head is the child whose link is ``head``."""

    label: str
    content: Any  # a word, or a list of phrases
    link: str = "head"
    role: str = ""  # Arg1, Arg2 or Conn


def _nominal(text: str, link: str) -> Phrase:
    first, *rest = words = text.split()
    if TAGS.get(first) == "IN":
        return Phrase("PP", [Phrase("IN", first, "case"), _nominal(" ".join(rest), "head")], "obl")
    before = [Phrase(TAGS.get(w, "JJ"), w, "cc" if w == "and" else "det") for w in words[:-1]]
    return Phrase("NP", [*before, Phrase(TAGS.get(words[-1], "NN"), words[-1])], link)


def _clause(text: str, role: str, link: str = "head") -> Phrase:
    subject, verb, *rest = (piece.strip() for piece in text.split("|"))
    predicate = Phrase("VP", [Phrase("VBD", verb), *(_nominal(piece, "obj") for piece in rest)])
    return Phrase("S", [_nominal(subject, "nsubj"), predicate], link, role)


def _sentences(shape: str, connective: str, a: str, b: str) -> list[list[Phrase]]:
    comma = Phrase(",", ",", "punct")
    if shape in ("fronted", "reversed", "trailing"):
        main, subordinate = (a, b) if shape == "trailing" else (b, a)
        marker = Phrase("IN", connective, "mark", "Conn")
        below = Phrase("SBAR", [marker, _clause(subordinate, "Arg2")], "advcl")
        above = _clause(main, "Arg1")
        return [[below, comma, above] if shape == "fronted" else [above, below]]
    first = _clause(a, "Arg1")
    if shape == "coordinated":
        return [[first, comma, Phrase("CC", connective, "cc", "Conn"), _clause(b, "Arg2", "conj")]]
    if shape == "joined":
        return [[first, Phrase(":", ";", "punct"), _clause(b, "Arg2", "parataxis")]]
    if shape == "adjacent":
        return [[first], [_clause(b, "Arg2")]]
    cue = Phrase("RB", connective, "advmod") if shape == "adverb" else _nominal(connective, "obl")
    cue.role = "Arg2" if shape == "altlex" else "Conn"
    opening = [cue] if shape == "altlex" else [cue, comma]
    return [[first], [*opening, _clause(b, "Arg2")]]


@dataclass
class _Writer:
    text: str = ""
    tokens: list[Span] = field(default_factory=list)
    sentences: list[range] = field(default_factory=list)
    paragraphs: list[int] = field(default_factory=list)
    brackets: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    links: dict[int, tuple[int, str]] = field(default_factory=dict)
    roles: list[str] = field(default_factory=list)

    def sentence(self, phrases: list[Phrase], paragraph: int) -> None:
        start = len(self.tokens)
        self.text += "\n\n" if self.paragraphs and self.paragraphs[-1] != paragraph else ""
        self.opening = True
        root, tree = self._write(Phrase("S", [*phrases, Phrase(".", ".", "punct")]), "")
        self.links[root] = -1, "root"
        self.sentences.append(range(start, len(self.tokens)))
        self.paragraphs.append(paragraph)
        self.brackets.append(f"(ROOT {tree})")

    def _write(self, phrase: Phrase, role: str) -> tuple[int, str]:
        role = phrase.role or role
        if isinstance(word := phrase.content, str):
            word, self.opening = word[0].upper() + word[1:] if self.opening else word, False
            if word.isalpha() and self.text[-1:] not in "\n":
                self.text += " "
            self.tokens.append(Span(len(self.text), len(self.text) + len(word)))
            self.text += word
            self.tags.append(phrase.label)
            self.roles.append(role or self.roles[-1])  # punctuation goes with what precedes it
            return len(self.tokens) - 1, f"({phrase.label} {word})"
        written = [(child.link, *self._write(child, role)) for child in phrase.content]
        head = next(index for link, index, _ in written if link == "head")
        self.links.update({index: (head, link) for link, index, _ in written})
        return head, f"({phrase.label} {' '.join(tree for *_, tree in written)})"


def english_sample() -> Corpus:
    draft, draw = Draft("the bundled sample", ENGLISH.code), random.Random(0)
    topics = read_topics("english.yml")
    for split, size in SPLITS.items():
        for number in range(size):
            genre, out, planned = ("notes", "story")[number % 2], _Writer(), []
            for at, topic in enumerate(draw.choices(topics, k=18)):
                shape, connective, sense = draw.choice(topic["wordings"])
                start = len(out.tokens)
                for phrases in _sentences(shape, connective, *draw.choice(topic["pairs"])):
                    out.sentence(phrases, at // 2)
                kind = "Explicit" if connective else "EntRel" if sense == "EntRel" else "Implicit"
                tokens = range(start, len(out.tokens))
                planned.append(("AltLex" if shape == "altlex" else kind, sense, tokens))
            heads, links = zip(*(out.links[i] for i in range(len(out.tokens))), strict=True)
            document = Document(
                f"sample_{genre}_{split}{number}", out.text, tuple(out.tokens),
                tuple(out.sentences), tuple(out.paragraphs), tuple(out.tags), heads, links,
                tuple(out.brackets), genre,
            )  # fmt: skip
            relations = []
            for line, (kind, sense, tokens) in enumerate(planned, 1):
                arg1, arg2, marker = (
                    document.spans(i for i in tokens if out.roles[i] == role)
                    for role in ("Arg1", "Arg2", "Conn")
                )
                if kind == "Explicit":
                    marker = document.spans(document.trim(document.indices(marker)))
                relations.append(Relation(kind, (sense,), arg1, arg2, marker, line))
            draft.add(document, relations, GoldOrigin())
            draft.splits.setdefault(split, []).append(document.id)
    return draft.finish(source="sample")
