"""How often relations occur in a collection of texts, and how far the parser's counts can be trusted."""

import re
import zlib
from collections.abc import Iterable
from pathlib import PurePath
from statistics import mode
from typing import Any

import numpy as np
import pandas as pd

from discourse_core.document import CLASSES, EXPLICIT, single_spaced
from discourse_core.errors import DiscourseError
from discourse_core.evaluation.intervals import RESAMPLES, Bootstrap, Estimate, divide
from discourse_core.parsing.formats import defuse
from discourse_core.parsing.parsed import Parsed

MAX_GROUPS = 50
KINDS = [f"{signal} {name}" for signal in ("explicit", "non-explicit") for name in CLASSES]


def group_texts(texts: pd.DataFrame, column: str | None) -> pd.Series:
    """Each text's group: a column of its table, the ``folder`` of its file, or one group for all."""
    if not column:
        return pd.Series("all texts", texts.index)
    groups = _values(texts, column, "group").replace("", "(blank)")
    if groups.nunique() > MAX_GROUPS:
        raise DiscourseError(
            f"Column {column!r} has {groups.nunique():,} values, and the limit is {MAX_GROUPS}. "
            "Group by a column that many texts share."
        )
    return groups


def pair_texts(texts: pd.DataFrame, column: str | None) -> pd.Series:
    """What each text shares with its partners: a column, or its ``file``'s name. A blank has none."""
    if not column:
        return pd.Series("all texts", texts.index)
    pairs = _values(texts, column, "pair")
    return pairs.where(pairs != "", texts["document"])


def _values(texts: pd.DataFrame, column: str, purpose: str) -> pd.Series:
    paths = texts["document"].map(PurePath)
    choices = {
        "folder": paths.map(lambda path: path.parent.name),
        "file": paths.map(lambda path: path.stem),
    }
    # A column that has one of our own names, such as a pupil's "class", was given a prefix.
    own = [name for name in texts if name not in ("document", "text")]
    choices |= {name.removeprefix("input_").lower(): texts[name] for name in own}
    if (found := choices.get(column.strip().lower().removeprefix("input_"))) is None:
        raise DiscourseError(
            f"No column {column!r} to {purpose} by. Choose from {', '.join(choices)}."
        )
    return found.astype(object).fillna("").map(lambda value: str(value).strip())


def in_one_language(results: Iterable[Parsed]) -> tuple[str, dict[Any, Parsed]]:
    """The commonest language, and its texts by name. Rates in two languages cannot be compared."""
    read = [found for found in results if found.word_count]
    language = mode([found.language for found in read] or [""])
    return language, {found.name: found for found in read if found.language == language}


def relation_table(results: Iterable[Parsed]) -> pd.DataFrame:
    """All the relations, each with its ``kind``, such as "explicit temporal"."""
    table = pd.concat([found.to_frame() for found in results], ignore_index=True)
    for column in ("class", "connective"):
        table[column] = table[column].astype(str).str.lower()
    signal = table["type"].eq(EXPLICIT).map({True: "explicit ", False: "non-explicit "})
    return table.assign(kind=signal.astype(str) + table["class"])


def count_by(relations: pd.DataFrame, column: str, documents: pd.Index) -> pd.DataFrame:
    """A row for each document, even one with no relation, and a column for each value."""
    counts = pd.crosstab(relations["document"], relations[column]).reindex(documents, fill_value=0)
    return counts[counts.sum().sort_values(ascending=False, kind="stable").index]


def count_measures(
    relations: pd.DataFrame, documents: pd.Index, connectives: Iterable[str]
) -> pd.DataFrame:
    """Documents × measures: each class, each kind, and each of the connectives."""
    explicit = relations[relations["type"] == EXPLICIT]
    counts = [
        count_by(relations, "class", documents).reindex(columns=CLASSES, fill_value=0),
        count_by(relations, "kind", documents).reindex(columns=KINDS, fill_value=0),
        count_by(explicit, "connective", documents).reindex(columns=connectives, fill_value=0),
    ]
    return pd.concat(counts, axis=1).rename_axis(columns=None)


def rates_as_csv(texts: pd.DataFrame, counts: pd.DataFrame, words: pd.Series) -> str:
    """A row for each text: its own columns, its words, and each measure per 1,000 words."""
    rates = (1000 * counts.div(words, axis=0)).round(3)
    rates.insert(0, "words", words)
    own = texts.drop(columns="text").rename(columns=lambda c: f"input_{c}" if c in rates else c)
    table = own.join(rates).reset_index().rename(columns=defuse)
    table = table.map(lambda value: defuse(value) if isinstance(value, str) else value)
    return "\N{BYTE ORDER MARK}" + table.to_csv(index=False)  # or Excel misreads Chinese


def rate(counts: pd.Series, words: pd.Series) -> Estimate | float:
    """Relations per 1,000 words, with an interval if there are two texts or more."""
    texts, value = len(counts), counts.sum() / words.sum()
    if texts < 2:
        return 1000 * value
    # How far each text is from what its length predicts. A few texts may agree by luck, so
    # the spread is at least that of a count by chance alone.
    misses = counts - value * words
    variance = max((misses**2).sum() * texts / (texts - 1), counts.sum(), 1)
    # Student's t widens the interval when texts are few. Other data must get other draws.
    seed = zlib.crc32(np.array([counts, words], dtype="<i8").tobytes())
    noise = np.random.default_rng(seed).standard_t(texts - 1, RESAMPLES)
    draws = value + noise * np.sqrt(variance) / words.sum()
    return Estimate(1000 * np.r_[value, draws.clip(min=0)])


def agreement(found: pd.Series, gold: pd.Series, words: pd.Series) -> dict[str, Any]:
    """The parser's counts in each document against the annotators'."""
    names = list(map(str, words.index))
    bootstrap = Bootstrap(names)
    ratio = Estimate(divide(bootstrap.total(names, found), bootstrap.total(names, gold)))
    varies = (found / words).nunique() > 1 and (gold / words).nunique() > 1
    r = (found / words).corr(gold / words) if varies else np.nan
    uses = {"level": 0.85 <= ratio.value <= 1.15, "ranking": r >= 0.8}
    return {
        "gold": 1000 * gold.sum() / words.sum(),
        "parser": 1000 * found.sum() / words.sum(),
        "parser ÷ gold": ratio if gold.any() else None,
        "r": r,
        "trust": " and ".join(use for use, sound in uses.items() if sound) or "neither",
    }


def concordance(relations: pd.DataFrame, texts: pd.Series, width: int = 60) -> pd.DataFrame:
    """Each connective between the words within ``width`` characters of it, with its sense."""
    rows = []
    for relation in relations.itertuples():
        start, end = map(int, relation.connective_offsets.split(";")[0].split(".."))
        text = texts[relation.document]
        first, last = max(0, start - width), end + width
        before, after = text[first:start], text[end:last]
        if first and text[first - 1].isalnum():  # a word is cut, unless the script has no spaces
            before = re.sub(r"(?a)^\w+", "", before)
        if text[last : last + 1].isalnum():
            after = re.sub(r"(?a)\w+$", "", after)
        parts = before, text[start:end], after
        rows.append([*(single_spaced(part) for part in parts), relation.sense.split(".", 1)[-1]])
    return pd.DataFrame(rows, columns=["before", "connective", "after", "sense"])
