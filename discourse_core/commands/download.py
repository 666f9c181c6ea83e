"""Download and check the open corpora, or fail: the sample never stands in."""

from argparse import ArgumentParser, Namespace

from discourse_core.text.languages import LANGUAGES


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--language", choices=tuple(LANGUAGES), help="default: both")


def run(options: Namespace) -> None:
    from discourse_core.corpora.locate import obtain

    for language in [options.language] if options.language else LANGUAGES:
        print(f"{LANGUAGES[language].open_corpus} is at {obtain(language)}")
