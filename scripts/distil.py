"""Rebuild a small parser. The shipped encoder teaches it, on the open corpus and on plain text.

    python scripts/distil.py en texts/en/
    python scripts/distil.py zh texts/zh/

It needs the encoder extra. After an interruption, the same command goes on where it stopped. What
the teacher has read stays in the cache's folder ``transfer``, at about 1 GB for a million tokens.
The model replaces the shipped one, and its score is added to the file that the book plots.
"""

import json
from argparse import ArgumentParser
from dataclasses import replace
from pathlib import Path

from discourse_book.evaluation.stored import to_json
from discourse_book.study.measures.distillation import STUDENTS
from discourse_core import load_corpus, read_texts
from discourse_core.corpora.corpus import Part
from discourse_core.document import Document
from discourse_core.encoder.distillation import as_parser, distil
from discourse_core.encoder.network import Network
from discourse_core.encoder.parser import NetworkParser
from discourse_core.encoder.recipe import STUDENT
from discourse_core.encoder.training import hold_out
from discourse_core.evaluation.reports import ParserReport
from discourse_core.parsing.models import Choice
from discourse_core.parsing.storage import save_model
from discourse_core.parsing.systems import SHIPPED, SYSTEMS
from discourse_core.parsing.training import chinese_training_part
from discourse_core.text import read_document

ENCODERS = {
    "en": "sentence-transformers/all-MiniLM-L6-v2",
    "zh": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
}
EPOCHS = {"en": 3, "zh": 2}


def gold_parts(language: str) -> tuple[Part, Part]:
    """What the teacher was trained on, and what it was calibrated on."""
    corpus = load_corpus("open", language)
    if language == "zh":
        return hold_out(chinese_training_part(corpus))
    return corpus.part("train"), corpus.part("dev")


def finish(
    student: Network, teacher: NetworkParser, plain: list[Document], held_out: Part, ship: bool
) -> None:
    language = teacher.language
    parsers = {
        "32 bits": as_parser(student, teacher, held_out, quantise=False),
        "8 bits": as_parser(student, teacher, held_out),
    }
    raw = [read_document(document.text, language) for document in held_out.documents]
    scores = {name: ParserReport(held_out, p.predict(raw)).f1() for name, p in parsers.items()}
    print(f"Parser F1 on held-out documents: {scores}")
    students = json.loads(STUDENTS.read_text("utf-8"))
    tokens = sum(len(document.tokens) for document in plain)
    students[language][str(tokens)] = to_json(scores)
    STUDENTS.write_text(json.dumps(students, indent=1) + "\n", "utf-8")

    if ship:  # with the improved system's labeller, where the language has one
        improved, taught_by = (Choice(system=s).model(language) for s in ("improved", "encoder"))
        model = replace(improved, parser=parsers["8 bits"], parser_texts=taught_by.parser_texts)
        save_model(model, SHIPPED / SYSTEMS["small"].file_name(language))


def main() -> None:
    arguments = ArgumentParser(description=__doc__)
    arguments.add_argument("language", choices=ENCODERS)
    arguments.add_argument("texts", type=Path, help="a folder of plain text, or a table of it")
    arguments.add_argument("--first", type=int, metavar="N", help="try N texts, and save no model")
    options = arguments.parse_args()
    language = options.language

    texts = read_texts(options.texts)["text"][: options.first]
    plain = [document for text in texts if (document := read_document(text, language)).tokens]
    teacher = Choice(system="encoder").parser(language)
    assert isinstance(teacher, NetworkParser)
    part, held_out = gold_parts(language)
    recipe = replace(STUDENT, epochs=EPOCHS[language])
    student = distil(teacher, ENCODERS[language], part, plain, recipe)
    finish(student, teacher, plain, held_out, ship=options.first is None)


if __name__ == "__main__":
    main()
