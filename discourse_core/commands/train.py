"""Train a model for parse and label, and save it."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from discourse_core.commands import add_splits, add_system, positive, read_splits
from discourse_core.errors import DiscourseError


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "corpus",
        nargs="?",
        help='a corpus in any known format, or "sample" (default: the open ones)',
    )
    add(
        "--out",
        type=Path,
        default=Path("models"),
        help="a .npz file, or a folder (default: models)",
    )
    add("--language", choices=("en", "zh"), help="with no corpus, train this language alone")
    add_system(parser)
    add("--encoder", metavar="NAME", help="a Hugging Face model or a folder, for --system encoder")
    add("--start", metavar="FILE", help='fine-tune this encoder model further, or "shipped"')
    add("--epochs", type=positive, help="passes over the corpus, for --system encoder")
    add("--seed", type=int, default=0)
    add("--force", action="store_true", help="replace an existing model file")
    add_splits(parser)


def run(options: Namespace) -> None:
    from discourse_core.corpora.load import load_corpus
    from discourse_core.corpora.locate import SAMPLE, locate
    from discourse_core.parsing.storage import save_model
    from discourse_core.parsing.systems import SYSTEMS

    own = {name: value for name in ("encoder", "start", "epochs") if (value := vars(options)[name])}
    if options.encoder and options.start:
        raise DiscourseError("A model brings its own encoder. Give --encoder or --start, not both.")
    system = SYSTEMS["encoder" if own else options.system]
    both = options.corpus in (None, SAMPLE) and not options.language
    to_file = options.out.suffix == ".npz"
    if both and to_file:
        raise DiscourseError("One file holds one language. Give --language, or a folder as --out.")
    for language in ("en", "zh") if both else [options.language]:
        source = options.corpus or locate(language)
        if source == SAMPLE and not options.corpus:
            raise DiscourseError(
                "The open corpora are not here. Set DISCOURSE_DATA, or name a corpus."
            )
        corpus = load_corpus(
            source, language, None if both and language == "zh" else read_splits(options)
        )
        path = options.out if to_file else options.out / system.file_name(corpus.language)
        if path.exists() and not options.force:
            raise DiscourseError(f"{path} exists. Choose another --out, or add --force.")
        path.parent.mkdir(parents=True, exist_ok=True)
        notes = [f"warning: {warning}" for warning in corpus.warnings[:10]]
        notes += [f"left out: {count:,} {reason}" for reason, count in corpus.skipped.items()]
        print(*notes, f"Training on {corpus.name}.", sep="\n", file=sys.stderr)
        save_model(system.load_trainer()(corpus, options.seed, **own), path)
        print(f"Saved {path}")
