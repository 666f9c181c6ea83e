"""What a corpus holds, as data and as the report that ``discourse check`` prints."""

from collections import Counter
from typing import Any

from discourse_core.corpora.corpus import NEEDS, Corpus
from discourse_core.corpora.hit import CODES, SUBTYPE_SIZES
from discourse_core.text.languages import LANGUAGES

SHOWN_WARNINGS = 20


def summarise(corpus: Corpus) -> dict[str, Any]:
    """Counts alone, with no text and no path."""
    relations = [relation for found in corpus.relations.values() for relation in found]
    splits = {
        split: {
            "documents": len(part.documents),
            "tokens": sum(len(document.tokens) for document in part.documents),
            "relations": sum(map(len, part.relations)),
        }
        for split, part in ((split, corpus.part(split)) for split in corpus.splits)
    }
    return {
        **{key: getattr(corpus, key) for key in ("name", "language", "source", "format", "digest")},
        "documents": len(corpus.documents),
        "relations": len(relations),
        "instances": len(corpus.instances),
        "splits": splits,
        "types": dict(Counter(relation.type for relation in relations).most_common()),
        "senses": dict(Counter(relation.sense for relation in relations).most_common()),
        "skipped": dict(corpus.skipped),
    }


def report(corpus: Corpus) -> str:
    """The summary for a terminal."""
    summary = summarise(corpus)
    language = LANGUAGES[corpus.language]
    lines = [
        f"{corpus.name}: {corpus.format} format, {language.name}",
        f"{summary['documents']:,} documents, {summary['relations']:,} relations, "
        f"{summary['instances']:,} pairs of units to label",
    ]
    sections = {
        "Relations by split": {name: n["relations"] for name, n in summary["splits"].items()},
        "Relations by type": summary["types"],
        "Relations by sense": summary["senses"],
        "HIT-CDTB codes (? marks an uncertain match)": {
            f"{code} {name} {subtype or '(not in the paper)'}"
            + (f", paper: {SUBTYPE_SIZES[subtype.rstrip('?')]:,}" if subtype else ""): count
            for code, count in sorted(corpus.codes.items())
            for name, subtype in [CODES.get(code, ("", ""))]
        },
        "Left out": summary["skipped"],
    }
    for title, counts in sections.items():
        if counts:
            lines += ["", title, *(f"{count:>9,}  {name}" for name, count in counts.items())]
    wanted = ("pairs", "marked pairs", "text")
    if language.task == "parsing":
        wanted = ("non-explicit", "text", "trees", "dependencies")  # type: ignore[assignment]
    if lacking := [NEEDS[need] for need in wanted if need not in corpus.provides()]:
        lines += [
            "",
            f"It has no {'; no '.join(lacking)}. Experiments that need them will not run.",
        ]
    if corpus.cautions:
        lines += ["", *(f"warning: {warning}" for warning in corpus.cautions[:SHOWN_WARNINGS])]
    if more := corpus.cautions[SHOWN_WARNINGS:]:
        lines.append(f"… and {len(more):,} more; --json lists them all.")
    return "\n".join([*lines, "", f"Usable, with {len(corpus.cautions):,} warnings."])
