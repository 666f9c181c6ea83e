"""Tokens parsed per CPU-second, on the test and blind splits.

Pass the rate that discopy reached on the same splits in the same sitting.
"""

import sys
from dataclasses import replace
from statistics import median

import lightgbm  # noqa: F401 - loaded now, so that the thread limit reaches it
from harness import cpu_seconds, record
from threadpoolctl import threadpool_limits

from discourse_core import load_corpus, parse
from discourse_core.improved.parser import train_parser


def main(peer: float) -> None:
    corpus = load_corpus(language="en")
    documents = corpus.select(corpus.splits["test"] + corpus.splits["blind"]).documents
    tokens = sum(len(document.tokens) for document in documents)
    given, whole = (
        train_parser(corpus.part("train"), syntax="dependencies"),
        "\n\n".join(d.text for d in documents),
    )
    parse("Load the model first.")
    # Copies, because a document remembers its words once it has been read.
    ways = {
        "syntax given, all documents at once": lambda: given.predict(
            [replace(d) for d in documents]
        ),
        "syntax given, one document a call": lambda: [
            given.predict([replace(d)]) for d in documents
        ],
        "raw text, as one text": lambda: parse(whole),
        "raw text, one document a call": lambda: [parse(d.text) for d in documents],
    }
    rates = {
        name: round(tokens / median(cpu_seconds(way)[0] for _ in range(3)))
        for name, way in ways.items()
    }
    record("parsing", {"tokens": tokens, "discopy": round(peer), "ours": rates})


if __name__ == "__main__":
    with threadpool_limits(1):
        main(float(sys.argv[1]))
