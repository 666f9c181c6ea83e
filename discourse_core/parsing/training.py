"""Train the models that ``parse`` and ``label`` use."""

from dataclasses import replace

from discourse_core.corpora.corpus import Corpus
from discourse_core.corpora.instances import make_instance
from discourse_core.corpora.written import across_sentences, as_written
from discourse_core.document import Relation
from discourse_core.errors import DiscourseError
from discourse_core.improved.labeller import train_labeller
from discourse_core.improved.parser import train_parser
from discourse_core.parsing.models import Choice
from discourse_core.parsing.storage import Model, digests
from discourse_core.text import simplify


def mend_paired_causes(corpus: Corpus) -> Corpus:
    """In 因为…所以 the reason comes first, but TED-CDB mostly labels it as if it came second.

    The book's experiments keep the corpus's labels. A model for users should not learn them.
    """

    def mended(text: str, relation: Relation) -> Relation:
        words = ["".join(simplify(text[start:end]).split()) for start, end in relation.connective]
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


def train_model(corpus: Corpus, seed: int = 0, encoder: str | None = None) -> Model:
    """English trains on the train split; Chinese on every document."""
    model, parsable = (
        Model(corpus.language, corpus.name),
        {"text", "non-explicit"} <= corpus.provides(),
    )
    if corpus.language == "zh":
        corpus = mend_paired_causes(corpus)
        model.labeller = train_labeller(corpus.instances, across_sentences(corpus), encoder=encoder)
        model.labeller_texts = digests(d.text for d in corpus.documents.values())
        if parsable:
            model.parser_texts = model.labeller_texts
            model.parser = train_parser(
                as_written(corpus.select(corpus.documents)),
                "zh",
                "tags",
                encoder=encoder,
                seed=seed,
            )
    elif not parsable:
        raise DiscourseError(
            f"{corpus.name}: an English model needs running text with explicit and non-explicit "
            "relations, such as a CoNLL or PDTB Annotator folder."
        )
    elif not corpus.splits.get("train"):
        raise DiscourseError(f"{corpus.name} has no train split. Give one with --split.")
    else:
        # A corpus with no syntax of its own to learn from borrows the shipped tagger.
        shipped = None if "dependencies" in corpus.provides() else Choice().parser("en")
        model.parser_texts = digests(d.text for d in corpus.part("train").documents)
        model.parser = train_parser(
            corpus.part("train"),
            tagger=(shipped and shipped.tagger) or True,
            encoder=encoder,
            seed=seed,
        )
    return model
