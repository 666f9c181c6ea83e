"""What 8-bit matrices cost the English network in accuracy, and what they save, on dev."""

import os
from dataclasses import replace

os.environ["OMP_NUM_THREADS"] = "1"

import torch
from harness import cpu_seconds, record

from discourse_core import load_corpus, load_parser
from discourse_core.evaluation.reports import ParserReport
from discourse_core.text import read_document


def main() -> None:
    dev = load_corpus("open", "en").part("dev")
    raw = [read_document(document.text, "en") for document in dev.documents]
    shipped = load_parser("en", "encoder")
    small = replace(shipped)
    torch.ao.quantization.quantize_dynamic(small.network.encoder.float(), inplace=True)
    rows = {}
    for name, parser in ("as shipped", shipped), ("int8", small):
        parser.predict(raw[:1])
        seconds, said = cpu_seconds(lambda parser=parser: parser.predict(raw))
        rate = round(sum(len(document.tokens) for document in raw) / seconds)
        rows[name] = {"rate": rate, "f1": round(ParserReport(dev, said).f1().value, 4)}
    record("precision", {"rows": rows})


if __name__ == "__main__":
    main()
