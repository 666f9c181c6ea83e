"""Train the parser with a frozen encoder that the network's chapter compares with.

It needs the encoder extra, and writes discourse_book/models/en-frozen.npz.
"""

from discourse_book.study.measures.encoders import FROZEN_PARSER
from discourse_core import load_corpus
from discourse_core.improved.parser import train_parser
from discourse_core.parsing.storage import Model, save_model, text_digests
from discourse_core.text.languages import ENGLISH


def main() -> None:
    corpus = load_corpus("open", ENGLISH.code)
    part = corpus.part("train")
    parser = train_parser(part, encoder=ENGLISH.encoder)
    texts = text_digests(document.text for document in part.documents)
    save_model(Model(corpus.language, corpus.name, parser, parser_texts=texts), FROZEN_PARSER)


if __name__ == "__main__":
    main()
