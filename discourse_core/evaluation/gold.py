"""Read gold and predicted relations for scoring, with both on the gold's tokens."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from discourse_core.corpora.conll import PARSES, RELATIONS, find_file, read_documents
from discourse_core.corpora.corpus import Corpus
from discourse_core.corpora.draft import Draft
from discourse_core.corpora.records import Located, Record, read_located, to_records
from discourse_core.errors import DiscourseError
from discourse_core.evaluation.alignment import Sides, align_all, respell
from discourse_core.evaluation.fragments import align_fragments
from discourse_core.evaluation.parts import describe_part, part_to_score
from discourse_core.text.languages import CHINESE


def read_sides(gold: Path | Corpus, predicted: Path, exact: bool = False, split: str = "") -> Sides:
    """``exact`` is for the official scorer, which keeps punctuation and knows its own senses."""
    lines = read_located(predicted)
    if isinstance(gold, Corpus):
        sides = _against_corpus(gold, lines, predicted, split)
    else:
        sides = _against_file(gold, lines, predicted, exact, split)
    if not sides.gold:
        raise DiscourseError(f"{gold.name}: these documents have no gold relations. Check --split.")
    if exact:
        return sides
    guesses = respell(sides.predicted, sides.gold)
    return sides._replace(
        predicted=guesses, notes=sides.notes + foreign_senses(sides.gold, guesses)
    )


def foreign_senses(gold: Sequence[Record], predicted: Sequence[Record]) -> list[str]:
    """A note, if many predicted senses cannot be right because the gold has other names for them."""
    known = {sense for record in gold for sense in record.senses}
    foreign = [record.senses[0] for record in predicted if record.senses[0] not in known]
    if len(foreign) <= 0.1 * len(predicted):
        return []
    return [
        f"{len(foreign):,} of {len(predicted):,} predictions have a sense that this gold never "
        f"uses, such as {max(sorted(set(foreign)), key=foreign.count)}. They count as wrong in the "
        "parser score alone."
    ]


def align_with(corpus: Corpus, lines: Sequence[Located], path: Path) -> list[Record]:
    """A file's relations, by the corpus's names and tokens."""
    if not corpus.running_text:
        raise DiscourseError(
            f"{corpus.name} has pairs of units and no running text, so a parser's output cannot be "
            "scored on it. To score a model's labels, use discourse evaluate."
        )
    return align_all(lines, corpus.documents, path)


def _against_corpus(corpus: Corpus, lines: Sequence[Located], path: Path, split: str) -> Sides:
    predicted = align_with(corpus, lines, path)
    names = {record.document for record in predicted}
    title, members = part_to_score(corpus, names, split)
    part = corpus.select(members)
    gold, punctuation = to_records(*part), {d.id: d.punctuation for d in part.documents}
    if corpus.format == "CoNLL" and corpus.language == CHINESE.code:  # its files give no class
        gold = [replace(r, senses=tuple(s.rpartition(".")[2] for s in r.senses)) for r in gold]
    predicted = [record for record in predicted if record.document in punctuation]
    return Sides(gold, predicted, punctuation, describe_part(title, members, names))


def _against_file(
    gold_path: Path, lines: Sequence[Located], path: Path, exact: bool, split: str
) -> Sides:
    if split not in ("", "all", "predicted"):
        raise DiscourseError(f"{gold_path} is one file, with no splits. Give the corpus folder.")
    if not (truths := read_located(gold_path)):
        raise DiscourseError(f"{gold_path}: no gold relations. Give the gold file first.")
    gold, folder = [line.record for line in truths], gold_path.parent
    names, documents = {record.document for record in gold}, {}
    if find_file(folder, PARSES) and find_file(folder, ("raw",)):
        documents = read_documents(folder, Draft(folder.name))
    if names <= documents.keys():
        if gold_path.name.lower() not in RELATIONS:  # it may be some system's output too
            gold = align_all(truths, documents, gold_path)
        predicted = align_all(lines, documents, path)
        sides = Sides(gold, predicted, {n: d.punctuation for n, d in documents.items()}, [])
    else:
        sides = align_fragments(gold_path, truths, lines, path, exact)
    said = {record.document for record in sides.predicted}
    if split == "predicted":
        return sides._replace(gold=[record for record in sides.gold if record.document in said])
    if names - said:
        sides.notes.extend(describe_part(gold_path.name, names | said, said))
    return sides
