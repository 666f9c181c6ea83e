"""How fast every system is, side by side in one run: long texts, paragraphs, pairs and a first parse.

It takes two or three CPU-minutes, and needs the open corpora and the encoder extra.
"""

import os
import random
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

os.environ |= dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")

from harness import cpu_seconds, record

from discourse_book.study.measures.encoders import FROZEN_PARSER
from discourse_book.study.measures.folds import written_fold
from discourse_book.study.speed import LONG_TEXT
from discourse_core import label_many, load_corpus, parse, parse_many
from discourse_core.corpora.corpus import Part
from discourse_core.parsing.systems import SYSTEMS
from discourse_core.text import read_document

ENOUGH = 2  # seconds; a measurement takes no further batch once it has lasted this long
SENTENCES = 4  # in a paragraph
UNITS = {"en": "tokens", "zh": "characters"}
FIRST_TEXT = {"en": "We stayed in because it rained.", "zh": "因为下雨，所以我们没出门。"}


class Way(NamedTuple):
    """One way to use a system."""

    name: str
    unit: str
    inputs: Sequence[Any]
    batch: int  # inputs at a time
    work: Callable[..., Any]  # given a batch, the language, and which system


def as_one(texts: Sequence[str], **choice: Any) -> Any:
    return parse("\n\n".join(texts), **choice)


def one_by_one(texts: Sequence[str], **choice: Any) -> Any:
    return [parse(text, **choice) for text in texts]


def streamed(texts: Sequence[str], **choice: Any) -> Any:
    return list(parse_many(texts, **choice))


def labelled(pairs: Sequence[tuple[str, str]], **choice: Any) -> Any:
    return list(label_many(pairs, **choice))


def paragraphs_of(part: Part, language: str) -> Iterator[str]:
    """Runs of a few sentences, since the Chinese talks have no paragraphs of their own."""
    for text in (document.text for document in part.documents):
        document = read_document(text, language)
        for at in range(0, len(document.sentences), SENTENCES):
            run = document.sentences[at : at + SENTENCES]
            passage = text[document.spans(run[0])[0].start : document.spans(run[-1])[-1].end]
            yield " ".join(passage.split())


def ways(part: Part, language: str) -> list[Way]:
    paragraphs = list(paragraphs_of(part, language))
    pairs = [
        tuple(document.quote(spans) for spans in sorted((relation.arg1, relation.arg2)))
        for document, relation in part.flat()
    ]
    pairs = [pair for pair in pairs if all(0 < len(unit.strip()) < 5000 for unit in pair)]
    # A slow system gets through the first batch only, which must then be a fair sample.
    for inputs in paragraphs, pairs:
        random.Random(0).shuffle(inputs)
    unit = UNITS[language]
    return [
        Way(LONG_TEXT, unit, paragraphs, 100, as_one),
        Way("paragraphs, with `parse_many`", unit, paragraphs[::-1], 50, streamed),
        Way("paragraphs, a call each", unit, paragraphs[len(paragraphs) // 2 :], 10, one_by_one),
        Way("pairs, with `label_many`", "pairs", pairs, 100, labelled),
    ]


def size(batch: Sequence[Any], unit: str, language: str) -> int:
    if unit == "tokens":
        return sum(len(read_document(text, language).tokens) for text in batch)
    return sum(map(len, batch)) if unit == "characters" else len(batch)


def rate(way: Way, language: str, **choice: Any) -> int:
    """Units per CPU-second, once the model is loaded."""
    work = partial(way.work, language=language, **choice)
    warm_up, *inputs = way.inputs
    work([warm_up])
    done, spent = 0, 0.0
    while inputs and spent < ENOUGH:
        batch, inputs = inputs[: way.batch], inputs[way.batch :]
        spent += cpu_seconds(partial(work, batch))[0]
        done += size(batch, way.unit, language)
    return round(done / spent)


def first_parse(file: Path, system: str) -> float:
    """The seconds that a user waits for the whole command."""
    command = [sys.executable, "-m", "discourse_core", "parse", str(file), "--system", system]
    times: list[float] = []
    while sum(times) < ENOUGH:
        start = time.monotonic()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        times.append(time.monotonic() - start)
    return round(median(times), 2)


def main(scratch: Path) -> None:
    gdtb = load_corpus("open", "en")
    held_out = {
        "en": gdtb.select(gdtb.splits["test"] + gdtb.splits["blind"]),
        "zh": written_fold(load_corpus("open", "zh")),
    }
    os.environ["DISCOURSE_CACHE"] = str(scratch)  # so that no vectors are remembered
    rows, first = [], {}
    for language, part in held_out.items():
        for way in ways(part, language):
            rates = {system: rate(way, language, system=system) for system in SYSTEMS}
            if (language, way.name) == ("en", LONG_TEXT):  # one chapter's, and no user's choice
                rates["frozen encoder"] = rate(way, language, model=FROZEN_PARSER)
            rows.append({"language": language, "input": way.name, "unit": way.unit, "rates": rates})
        (file := scratch / "first.txt").write_text(FIRST_TEXT[language], "utf-8")
        first[language] = {system: first_parse(file, system) for system in SYSTEMS}
    record("systems", {"names": list(SYSTEMS), "rows": rows, "first parse": first})


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(Path(folder))
