"""Train the models that ``parse`` and ``label`` use."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from discourse_core.corpora.corpus import Corpus, Part
from discourse_core.corpora.instances import make_instance
from discourse_core.corpora.written import across_sentences, as_written
from discourse_core.document import Document, Relation, without_spaces
from discourse_core.encoder.parser import NetworkParser
from discourse_core.encoder.recipe import FURTHER, SMALL_FURTHER, Recipe
from discourse_core.encoder.small import SmallParser
from discourse_core.encoder.training import fine_tune
from discourse_core.errors import DiscourseError
from discourse_core.improved.labeller import train_labeller
from discourse_core.improved.parser import Parser, train_parser
from discourse_core.learning.pretrained import require_extra
from discourse_core.parsing.further import train_further
from discourse_core.parsing.models import Choice
from discourse_core.parsing.storage import Model, text_digests
from discourse_core.text import simplify
from discourse_core.text.languages import LANGUAGES

ENOUGH_SYNTAX = 100_000  # tokens with dependencies, unless every token has them
# From one GDTB document of 83 relations, a parser's F1 on dev is 0.08. From 257 it is 0.20.
FEWEST_RELATIONS, FEWEST_OF_A_KIND = 200, 50
FEWEST_PAIRS, ENOUGH_PAIRS = 40, 1_000


def mend_paired_causes(corpus: Corpus) -> Corpus:
    """In 因为…所以 the reason comes first, but TED-CDB mostly labels it as if it came second.

    The book's experiments keep the corpus's labels. A model for users should not learn them.
    """

    def mended(text: str, relation: Relation) -> Relation:
        words = [without_spaces(simplify(text[start:end])) for start, end in relation.connective]
        if len(words) == 2 and words[0] in ("因为", "由于") and relation.arg1 < relation.arg2:
            return replace(
                relation, senses=tuple(s.replace(".Reason", ".Result") for s in relation.senses)
            )
        return relation

    relations = {
        name: tuple(mended(corpus.documents[name].text, relation) for relation in found)
        for name, found in corpus.relations.items()
    }
    changed = {
        (name, new.line): make_instance(corpus.documents[name].text, new, name)
        for name in relations
        for old, new in zip(corpus.relations[name], relations[name], strict=True)
        if new != old
    }
    instances = [changed.get((i.document, i.line), i) for i in corpus.instances]
    return replace(corpus, relations=relations, instances=instances)


def chinese_training_part(corpus: Corpus) -> Part:
    """What a Chinese parser trains on. The last fold is kept back to score the shipped ones on."""
    return _written_folds(mend_paired_causes(corpus), 4)


def _written_folds(corpus: Corpus, count: int) -> Part:
    return as_written(corpus.select(name for name, fold in corpus.folds(5).items() if fold < count))


def train_model(corpus: Corpus, seed: int = 0) -> Model:
    """The ``improved`` system."""
    model, part = _prepare(corpus)
    if part and model.labeller:
        model.parser = train_parser(part, corpus.language, "tags", seed=seed)
    elif part:
        # A corpus with little syntax of its own to learn from borrows the shipped tagger.
        own = sum(len(document.heads) for document in part.documents)
        enough = own >= min(ENOUGH_SYNTAX, sum(len(document.tokens) for document in part.documents))
        shipped = None if enough else Choice(system="improved").parser(corpus.language)
        tagger = shipped.tagger if isinstance(shipped, Parser) else None
        model.parser = train_parser(part, tagger=tagger or True, seed=seed)
    return model


def train_small_model(
    corpus: Corpus, seed: int = 0, start: str | Path = "shipped", epochs: int | None = None
) -> Model:
    """The ``small`` system, trained further from ``start``: a file, or "shipped"."""
    earlier = _starting_model(corpus.language, "small", start)
    network = earlier.parser
    if not isinstance(network, SmallParser) or earlier.language != corpus.language:
        raise DiscourseError(
            f"{start} is not a small {LANGUAGES[corpus.language].name} network. "
            'Start from "shipped", or from a model that --system small made.'
        )
    if corpus.running_text:
        require_extra(
            'Training the default parser needs an extra: pip install ".[encoder]". '
            "Without it, --system improved trains a parser that is less accurate than the default."
        )
    # A labeller can only be trained afresh, and the pairs of a few corrected texts would spoil it.
    if not corpus.running_text or len(corpus.instances) >= ENOUGH_PAIRS:
        earlier = replace(earlier, labeller=None)
    model, part = _prepare(corpus, earlier=earlier)
    if part:
        recipe = replace(SMALL_FURTHER, seed=seed, epochs=epochs or SMALL_FURTHER.epochs)
        model.parser = train_further(network, set(earlier.parser_texts), part, _dev(corpus), recipe)
        model.parser_texts = sorted({*model.parser_texts, *earlier.parser_texts})
    return model


def train_encoder_model(
    corpus: Corpus,
    seed: int = 0,
    encoder: str | None = None,
    start: str | Path | None = None,
    epochs: int | None = None,
) -> Model:
    """The ``encoder`` system, from a pretrained encoder or from ``start``: a file, or "shipped"."""
    language = LANGUAGES[corpus.language]
    earlier = (
        _starting_model(language.code, "encoder", start) if start else Model(language.code, "")
    )
    network = earlier.parser if isinstance(earlier.parser, NetworkParser) else None
    if start and not (network and network.language == language.code):
        raise DiscourseError(
            f"{start} is not a fine-tuned {language.name} network. "
            'Start from "shipped", or from a model that --system encoder made. '
            "For a small network, add --system small."
        )
    encoder = network.base.name if network else encoder or language.encoder
    model, part = _prepare(corpus, encoder, earlier)
    if part:
        recipe = FURTHER if network else Recipe()
        recipe = replace(recipe, seed=seed, epochs=epochs or recipe.epochs)
        model.parser = fine_tune(part, language.code, encoder, recipe, _dev(corpus), network)
        model.parser_texts = sorted({*model.parser_texts, *earlier.parser_texts})
    elif start:
        raise DiscourseError(
            f"{corpus.name} has no running text to go on training the network with. Leave out --start."
        )
    return model


def _starting_model(language: str, system: str, start: str | Path) -> Model:
    return Choice(language, system, None if start == "shipped" else start).model(language)


def _dev(corpus: Corpus) -> Part | None:
    parsing = LANGUAGES[corpus.language].task == "parsing"
    return corpus.part("dev") if parsing and corpus.splits.get("dev") else None


def _prepare(
    corpus: Corpus, encoder: str | None = None, earlier: Model | None = None
) -> tuple[Model, Part | None]:
    """A model with its labeller if the language has one, and what its parser is to train on."""
    model, part = Model(corpus.language, corpus.name), None
    parsable = {"text", "non-explicit"} <= corpus.provides()
    if LANGUAGES[corpus.language].task == "labelling":
        mended = mend_paired_causes(corpus)
        if earlier and earlier.labeller:  # it cannot be trained further, and would forget all
            model.labeller, model.labeller_texts = earlier.labeller, earlier.labeller_texts
        else:
            _require(len(mended.instances), FEWEST_PAIRS, "pairs of units", corpus)
            model.labeller = train_labeller(
                mended.instances, across_sentences(mended), encoder=encoder
            )
            model.labeller_texts = _fingerprints(corpus.documents.values())
        if parsable:
            keep_back = corpus.source == "open" and not corpus.splits
            part = _written_folds(mended, 4 if keep_back else 5)
    elif not parsable:
        raise DiscourseError(
            f"{corpus.name}: an English model needs running text with explicit and non-explicit "
            "relations, such as a CoNLL or PDTB Annotator folder. To add a few corrected texts to "
            "the open corpus, name both: discourse train open FILE."
        )
    elif not corpus.splits.get("train"):
        raise DiscourseError(f"{corpus.name} has no train split. Give one with --split.")
    else:
        part = corpus.part("train")
    if part and not (earlier and earlier.parser):  # a trained network may go on with a few
        explicit = [relation.explicit for _, relation in part.flat()]
        _require(len(explicit), FEWEST_RELATIONS, "relations", corpus)
        _require(explicit.count(True), FEWEST_OF_A_KIND, "explicit relations", corpus)
        _require(explicit.count(False), FEWEST_OF_A_KIND, "non-explicit relations", corpus)
    model.parser_texts = _fingerprints(part.documents) if part else []
    return model, part


def _require(count: int, fewest: int, things: str, corpus: Corpus) -> None:
    if count < fewest:
        raise DiscourseError(
            f"{corpus.name} gives {count:,} {things} to train on, and a usable model needs at least "
            f"{fewest}. Train on it together with the open corpus: discourse train open FILE."
        )


def _fingerprints(documents: Iterable[Document]) -> list[str]:
    """Of each text and each name. Pairs cut from a document, as in DISRPT, keep only its name."""
    return text_digests(key for document in documents for key in (document.text, document.id))
