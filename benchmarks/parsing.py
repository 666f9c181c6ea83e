"""Text parsed and pairs labelled per CPU-second, by every system, on held-out text.

    python benchmarks/parsing.py [RATE]

RATE is what discopy reached on the same English splits in the same sitting. Without it, the
recorded rate stands.
"""

import json
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from statistics import median
from typing import Any, NamedTuple

os.environ |= dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")

from harness import FIGURES, record

from discourse_book.study.measures.encoders import cpu_seconds
from discourse_core import DiscourseError, label_many, load_corpus, parse, parse_many
from discourse_core.corpora.corpus import Part
from discourse_core.corpora.written import as_written
from discourse_core.improved.parser import train_parser
from discourse_core.parsing.systems import DEFAULT, SYSTEMS

SLOW_SHARE = 25  # an encoder gets one input in this many, once


class Way(NamedTuple):
    name: str
    unit: str
    inputs: Sequence[Any]
    size: Callable[[Any], int]  # of one input
    work: Callable[..., Any]  # given the inputs, and the system by name


def as_one(texts: Sequence[str], system: str) -> Any:
    return parse("\n\n".join(texts), system=system)


def one_by_one(texts: Sequence[str], system: str) -> Any:
    return [parse(text, system=system) for text in texts]


def streamed(texts: Sequence[str], system: str) -> Any:
    return list(parse_many(texts, system=system, on_error=print))


def labelled(pairs: Sequence[tuple[str, str]], system: str, language: str) -> Any:
    return list(label_many(pairs, language, system))


def ways(english: Part, chinese: Part) -> Iterator[Way]:
    tokens = {document.text: len(document.tokens) for document in english.documents}
    paragraphs = [p for text in tokens for p in text.split("\n\n") if 20 <= words(p) <= 200]
    yield Way("English, as one text", "tokens", [*tokens], tokens.__getitem__, as_one)
    yield Way("English, a document a call", "tokens", [*tokens], tokens.__getitem__, one_by_one)
    yield Way("English paragraphs, a call each", "words", paragraphs[::4], words, one_by_one)
    yield Way("English paragraphs, `parse_many`", "words", paragraphs, words, streamed)
    talks = [document.text for document in chinese.documents]
    pieces = [talk[at : at + 500] for talk in talks for at in range(0, len(talk), 500)]
    yield Way("Chinese, as one text", "characters", pieces, len, as_one)
    for name, code, part in ("English", "en", english), ("Chinese", "zh", chinese):
        units = [
            tuple(document.quote(spans) for spans in sorted((r.arg1, r.arg2)))
            for document, r in part.flat()
        ]
        pairs = [pair for pair in units if all(0 < len(unit.strip()) < 5000 for unit in pair)]
        work = partial(labelled, language=code)
        yield Way(f"{name} pairs, `label_many`", "pairs", pairs, lambda _: 1, work)


def words(text: str) -> int:
    return len(text.split())


def measure(way: Way, system: str, slow: bool) -> dict[str, Any]:
    inputs = way.inputs[1::SLOW_SHARE] if slow else way.inputs
    way.work(way.inputs[:1], system)  # loads the model
    runs = [cpu_seconds(lambda: way.work(inputs, system)) for _ in range(1 if slow else 3)]
    rate = round(sum(map(way.size, inputs)) / median(runs))
    return {"system": system, "input": way.name, "unit": way.unit, "rate": rate}


def with_syntax(train: Part, held_out: Part) -> dict[str, Any]:
    parser, documents = train_parser(train, syntax="dependencies"), held_out.documents
    # Copies, because a document remembers its words once it has been read.
    runs = [cpu_seconds(lambda: parser.predict([*map(replace, documents)])) for _ in range(3)]
    rate = round(sum(len(document.tokens) for document in documents) / median(runs))
    return {"system": "improved", "input": "English, syntax given", "unit": "tokens", "rate": rate}


def main(peer: float) -> None:
    gdtb, ted = load_corpus("open", "en"), load_corpus("open", "zh")
    english = gdtb.select(gdtb.splits["test"] + gdtb.splits["blind"])
    chinese = as_written(ted.select(sorted(ted.documents)[4::5]))
    rows = [with_syntax(gdtb.part("train"), english)]
    for system in SYSTEMS.values():
        for way in ways(english, chinese):
            try:
                rows.append(measure(way, system.name, slow=system.name != DEFAULT))
            except DiscourseError as error:
                print(f"Left out {system.name}, {way.name}: {error}", file=sys.stderr)
    tokens = sum(len(document.tokens) for document in english.documents)
    record("parsing", {"tokens": tokens, "discopy": round(peer), "rows": rows})


if __name__ == "__main__":
    recorded = json.loads(FIGURES.read_text("utf-8"))["parsing"]["discopy"]
    main(float(sys.argv[1]) if sys.argv[1:] else recorded)
