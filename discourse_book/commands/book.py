"""Execute the notebooks and render the book."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from discourse_core.commands import add_splits, positive, read_splits


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--out", type=Path, metavar="DIR", help="where to build (default: _build)")
    add("--offline", action="store_true", help="download nothing")
    add("--sample", action="store_true", help="use the bundled sample")
    add("--no-encoder", action="store_true", help="show the encoder chapters' recorded run")
    add("--english", metavar="PATH", help="your own English corpus")
    add("--chinese", metavar="PATH", help="your own Chinese corpus")
    add_splits(parser)
    add("--quote", action="store_true", help="let the book quote your own corpus")
    add("--predictions", action="append", metavar="FILE", help="your system's output, to compare")
    add("-p", "--parameter", nargs=2, action="append", default=[], metavar=("NAME", "VALUE"),
        help="any notebook parameter; zh.NAME or NOTEBOOK.NAME narrows it")  # fmt: skip
    add("--config", type=Path, metavar="FILE", help="the same settings in YAML; flags win")
    add("--jobs", type=positive, help="notebooks at a time (default: one a core, up to 4)")
    add("--scheduler", metavar="ADDRESS", help="send the fits to this Dask scheduler")
    add("--repository", metavar="URL", help="the book's GitHub address, for launch buttons")


def run(options: Namespace) -> None:
    from discourse_book.publishing.build import build
    from discourse_book.publishing.plan import Options, read_options

    chosen = read_options(options.config) if options.config else Options()
    for name in vars(chosen).keys() - {"parameters"}:
        setattr(chosen, name, getattr(options, name) or getattr(chosen, name))
    flags = {name: getattr(options, name) for name in ("quote", "predictions", "scheduler")}
    flags["splits"] = read_splits(options)
    chosen.parameters |= {name: value for name, value in flags.items() if value}
    chosen.parameters |= dict(options.parameter)
    print(f"The book is at {build(chosen)}")
