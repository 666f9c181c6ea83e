"""A corpus: documents, the gold relations kept beside them, and labelled pairs of units."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Literal, NamedTuple

from discourse_core.document import EXPLICIT, Document, Relation, Spans, UnitPair, is_punctuation
from discourse_core.errors import DiscourseError

TYPES = {name.lower(): name for name in ("Explicit", "Implicit", "AltLex", "EntRel")}
TYPES["altlexc"] = "AltLex"
LEFT_OUT = {"norel": "NoRel", "hypophora": "Hypophora"}
CORRECTED = "corrected output"  # the format of what parse wrote and someone edited
NEEDS = {
    "pairs": "labelled pairs of units",
    "marked pairs": "pairs of units with their connectives marked",
    "non-explicit": "non-explicit relations",
    "text": "running text with its connectives marked",
    "trees": "constituency trees",
    "dependencies": "dependencies",
}


class Part(NamedTuple):
    """Documents and their gold relations, in step: what ``parser.fit(part)`` learns from.

    >>> from discourse_core import load_corpus
    >>> documents, relations = load_corpus("sample", "en").part("dev")
    >>> len(documents) == len(relations)
    True
    """

    documents: list[Document]
    relations: list[tuple[Relation, ...]]

    def flat(self) -> list[tuple[Document, Relation]]:
        """Every relation with its document."""
        return [(d, r) for d, relations in zip(*self, strict=True) for r in relations]

    def where(self, keep: Callable[[Document], bool]) -> Part:
        chosen = [at for at, document in enumerate(self.documents) if keep(document)]
        return Part([self.documents[at] for at in chosen], [self.relations[at] for at in chosen])

    def trims_punctuation(self) -> bool:
        """Whether the corpus leaves punctuation off the end of its arguments, as PDTB does."""
        ends = [is_punctuation(d.text[r.arg2[-1].end - 1]) for d, r in self.flat()]
        return sum(ends) < 0.2 * len(ends)


@dataclass(frozen=True)
class Instance:
    """A pair of units with its gold. Only ``pair`` is ever shown to a system."""

    pair: UnitPair
    label: str  # fine-grained; its top level is the class
    document: str
    line: int
    type: str = ""
    connective: Spans = ()  # offsets into the two units, joined


@dataclass(frozen=True)
class GoldOrigin:
    """Where a document's gold was read, so that a message can give the place."""

    file: Path = Path()
    group: str = ""  # the folder or file that it came in
    # Its further annotation files, by the number of lines in those before them.
    layers: Mapping[int, Path] = field(default_factory=dict)

    def place(self, line: int) -> str:
        files = {0: self.file, **self.layers}
        before = max((count for count in files if count < line), default=0)
        return f"{files[before]} line {line - before}"


@dataclass(frozen=True, repr=False)
class Corpus:
    """Documents with their gold. It is never changed: a step that narrows it gives a new one."""

    name: str
    language: str  # its code

    # What it holds. A format fills in what it has.
    documents: Mapping[str, Document] = field(default_factory=dict)
    relations: Mapping[str, tuple[Relation, ...]] = field(default_factory=dict)
    instances: Sequence[Instance] = ()
    disrpt: Sequence[Instance] = ()  # a .rels file's rows, with its own labels
    running_text: bool = True  # false where a format gives only the arguments

    # How it is divided.
    splits: Mapping[str, list[str]] = field(default_factory=dict)
    dealt: bool = False  # whether we dealt the splits out, because none were given

    # Where it came from.
    source: Literal["open", "sample", "user"] = "user"
    format: str = ""
    digest: str = ""
    origins: Mapping[str, GoldOrigin] = field(default_factory=dict)

    # What was noticed on the way.
    warnings: tuple[str, ...] = ()  # damage, each with its place
    skipped: Counter[str] = field(default_factory=Counter)  # by reason
    codes: Counter[str] = field(default_factory=Counter)  # HIT-CDTB's sense codes

    def __repr__(self) -> str:
        return f"<Corpus {self.name!r} ({self.language}): {len(self.documents):,} documents>"

    def warned(self, warnings: Iterable[str]) -> Corpus:
        """The corpus with these warnings too."""
        return replace(self, warnings=(*self.warnings, *warnings))

    def skipping(self, count: int, reason: str) -> Corpus:
        """The corpus with a note that so many things were left out, if any were."""
        return replace(self, skipped=self.skipped + Counter({reason: count}))

    @property
    def cautions(self) -> list[str]:
        """All that the corpus's owner should hear: its damage, and that we chose its splits."""
        if not self.dealt:
            return list(self.warnings)
        return [
            *self.warnings,
            f"{self.name}: no splits were given, so of every five documents one is dev and one "
            "is test. Choose your own with --split.",
        ]

    def place(self, document: str, line: int) -> str:
        return self.origins[document].place(line)

    def only(self, names: Iterable[str]) -> Corpus:
        """The corpus with these documents alone."""
        kept = set(names)
        splits = {split: [n for n in own if n in kept] for split, own in self.splits.items()}
        return replace(
            self,
            documents={name: own for name, own in self.documents.items() if name in kept},
            relations={name: own for name, own in self.relations.items() if name in kept},
            origins={name: own for name, own in self.origins.items() if name in kept},
            splits={split: own for split, own in splits.items() if own},
            instances=[instance for instance in self.instances if instance.document in kept],
            disrpt=[instance for instance in self.disrpt if instance.document in kept],
        )

    def matching(self, patterns: Sequence[str]) -> list[str]:
        """The documents whose name or group matches a pattern such as ``wsj_23*``."""
        return [
            name
            for name, origin in self.origins.items()
            if any(fnmatchcase(n, p) for p in patterns for n in (name, origin.group or name))
        ]

    def provides(self) -> set[str]:
        """Which of the things in ``NEEDS`` this corpus has."""
        documents = self.documents.values()
        relations = [relation for found in self.relations.values() for relation in found]
        has = {
            "pairs": self.instances,
            "marked pairs": any(i.type == EXPLICIT and i.connective for i in self.instances),
            "non-explicit": any(not relation.explicit for relation in relations),
            "text": self.running_text and any(r.explicit and r.connective for r in relations),
            "trees": documents and all(document.brackets for document in documents),
            "dependencies": documents and all(document.heads for document in documents),
        }
        return {name for name in NEEDS if has[name]}

    def select(self, names: Iterable[str]) -> Part:
        names = list(names)
        return Part([self.documents[n] for n in names], [self.relations[n] for n in names])

    def part(self, split: str) -> Part:
        """The documents and gold relations of ``train``, ``dev``, ``test`` or ``blind``."""
        if split not in self.splits:
            remedy = (
                f"Choose from {', '.join(self.splits)}."
                if self.splits
                else "It has no splits: cross-validate on its folds, as make_task does."
            )
            raise DiscourseError(f"{self.name} has no split {split!r}. {remedy}")
        return self.select(self.splits[split])

    @property
    def held_out(self) -> list[str]:
        """The names of the splits to score on."""
        return [name for name in ("dev", "test", "blind") if self.splits.get(name)]

    def folds(self, count: int = 5) -> dict[str, int]:
        """Each document's fold: its position among the sorted file names, modulo ``count``."""
        names = {*self.documents, *(instance.document for instance in self.instances)}
        return {n: at % count for at, n in enumerate(sorted(names, key=lambda n: n + ".txt"))}
