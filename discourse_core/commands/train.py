"""Train a model for parse and label, and save it."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from discourse_core.commands import add_splits, add_system, positive, read_splits
from discourse_core.errors import DiscourseError
from discourse_core.text.languages import LANGUAGES

if TYPE_CHECKING:
    from discourse_core.corpora.corpus import Corpus

OPEN, SAMPLE = "open", "sample"


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "corpora", nargs="*", metavar="CORPUS",
        help='a corpus in any known format, corrected output of parse, "open" or "sample"; '
        "several make one model (default: open)",
    )  # fmt: skip
    add("--all", action="store_true", help="train on the held-out documents too")
    add("--column", metavar="NAME", help="for corrected output: the --column that parse was given")
    add(
        "--out",
        type=Path,
        default=Path("models"),
        help="a .npz file, or a folder (default: models)",
    )
    add("--language", choices=tuple(LANGUAGES), help="with no corpus, train this language alone")
    add_system(parser)
    parser.set_defaults(
        system=None
    )  # so that the next three options can stand for --system encoder
    add("--encoder", metavar="NAME", help="a Hugging Face model or a folder, for --system encoder")
    add("--start", metavar="FILE", help='train this network further, or "shipped"')
    add("--epochs", type=positive, help="passes over the corpus, for a network")
    add("--seed", type=int, default=0)
    add("--force", action="store_true", help="replace an existing model file")
    add_splits(parser)


def run(options: Namespace) -> None:
    from discourse_core.corpora.combine import training_corpus
    from discourse_core.parsing.storage import save_model
    from discourse_core.parsing.systems import DEFAULT, SYSTEMS

    own = {name: value for name in ("encoder", "start", "epochs") if (value := vars(options)[name])}
    if options.encoder and options.start:
        raise DiscourseError("A model brings its own encoder. Give --encoder or --start, not both.")
    system = SYSTEMS[options.system or ("encoder" if own else DEFAULT)]
    if unused := [name for name in own if name not in system.options]:
        raise DiscourseError(f"--system {system.name} takes no --{unused[0]}. Leave it out.")
    named = options.corpora or [OPEN]
    both = set(named) <= {OPEN, SAMPLE} and not options.language
    to_file = options.out.suffix == ".npz"
    if both and to_file:
        raise DiscourseError("One file holds one language. Give --language, or a folder as --out.")
    for language in LANGUAGES if both else [options.language]:
        # With both languages, --split is for the one that has splits.
        splits = None if both and LANGUAGES[language].task != "parsing" else read_splits(options)
        corpora = _load(named, language, splits, options.column)
        corpus = training_corpus(corpora, options.all)
        path = options.out if to_file else options.out / system.file_name(corpus.language)
        if path.exists() and not options.force:
            raise DiscourseError(f"{path} exists. Choose another --out, or add --force.")
        path.parent.mkdir(parents=True, exist_ok=True)
        print(*_notes(corpora, corpus), sep="\n", file=sys.stderr)
        save_model(system.load_trainer()(corpus, options.seed, **own), path)
        print(f"Saved {path}")


def _load(
    named: list[str], language: str | None, splits: dict[str, list[str]] | None, column: str | None
) -> list["Corpus"]:
    """The corpora, with the open one or the sample first, in the language of the user's own."""
    from discourse_core.corpora.load import load_corpus
    from discourse_core.corpora.locate import obtain
    from discourse_core.parsing.corrections import load_any

    paths = [name for name in dict.fromkeys(named) if name not in (OPEN, SAMPLE)]
    own = [load_any(path, language, splits, column) for path in paths]
    language = language or own[0].language
    ours = [obtain(language) if name == OPEN else name for name in (OPEN, SAMPLE) if name in named]
    return [load_corpus(path, language, None if own else splits) for path in ours] + own


def _notes(corpora: list["Corpus"], training: "Corpus") -> Iterator[str]:
    for corpus in [*corpora, training] if len(corpora) > 1 else corpora:
        warnings = corpus.warnings
        yield from (f"warning: {warning}" for warning in warnings[:10])
        if warnings[10:]:
            yield f"… and {len(warnings) - 10:,} more, which discourse check lists."
        yield from (f"left out: {count:,} {reason}" for reason, count in corpus.skipped.items())
    used = len(training.splits.get("train", training.documents))
    total = sum(len(corpus.documents) for corpus in corpora)
    yield f"Training on {training.name}: {used:,} of {total:,} documents."
    if any(split != "train" for split in training.splits) or (len(corpora) == 1 and used < total):
        yield "The others are held out, for discourse evaluate. To train on them too, add --all."
