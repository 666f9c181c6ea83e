"""The whole 2015 parser: what each stage costs, and why its paper printed so low a score."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import filterfalse
from typing import Any

from discourse_book.study.measures.arguments import PREVIOUS, REST, reach
from discourse_book.study.measures.cases import explicit_cases
from discourse_book.study.readings import Reruns, Settings
from discourse_core.corpora.corpus import Part
from discourse_core.document import Document, Relation
from discourse_core.english.arguments import ArgumentLabeller
from discourse_core.english.oracles import STAGES, with_gold
from discourse_core.english.parser import PaperParser
from discourse_core.evaluation.intervals import Bootstrap, Estimate
from discourse_core.evaluation.reports import ParserReport

STAGE_NAMES = {
    "connectives": "connectives",
    "arguments": "explicit arguments",
    "explicit_sense": "explicit sense",
    "sentence_filter": "pairs of sentences",
    "non_explicit_sense": "non-explicit sense",
}
# From the default toward the paper's figure. ``stray`` names the relations whose predictions keep
# the punctuation at their edges, while the gold leaves it out as PDTB does.
START = {"matching": "contained", "scorer": "one-to-one", "inventory": "train", "drops": "relation"}
GUESS = "(a guess)"  # marks a cause that nothing in the paper suggests
CAUSES: dict[str, dict[str, Any]] = {
    "a candidate must equal an argument": {"matching": "equal"},
    "the scorer counts punctuation": {"scorer": "official"},
    "the 100 connectives": {"inventory": "pdtb2"},
    "the filter drops fewer sentences": {"drops": "connective"},
    f"whole sentences keep their full stops {GUESS}": {
        "scorer": "official",
        "stray": "non-explicit",
    },
    f"every argument keeps its full stop {GUESS}": {"scorer": "official", "stray": "all"},
}


def mend_each_stage(reruns: Reruns, settings: Settings, part: Part) -> dict[str, Estimate]:
    """Parser F1 with one stage at a time answering from gold."""
    parser, scorer = _answering_once(reruns.parser(settings)), settings["scorer"]
    mended = {STAGE_NAMES[stage]: with_gold(parser, part, [stage]) for stage in STAGES}
    return {name: reruns.score(oracle, part, scorer).f1() for name, oracle in mended.items()}


def _answering_once(parser: PaperParser) -> PaperParser:
    """A copy whose two slow stages remember their answers, which the five mended parsers share."""
    connectives, arguments = _Remembering(parser.connectives), _Remembering(parser.arguments)
    return replace(parser, connectives=connectives, arguments=arguments)


class _Remembering:
    def __init__(self, stage: Any) -> None:
        self.stage, self.find = stage, cache(stage.find)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stage, name)


def pruning_symptoms(part: Part, matching: str) -> dict[str, Estimate]:
    """The four figures that §2.1.2 prints about pruning."""
    found = reach(explicit_cases(part), matching)
    examples = ArgumentLabeller(matching=matching).examples(part)
    owners = [document.id for document, *_, labels in examples for _ in labels]
    null = [label == "NULL" for *_, labels in examples for label in labels]
    return {
        "share of NULL": Bootstrap(owners).share(owners, null),
        "Arg1 recall": found[PREVIOUS]["Arg1"],
        "Arg2 recall": found[PREVIOUS]["Arg2"],
        "Arg2 recall with the rest": found[REST]["Arg2"],
    }


def trim_edges(document: Document, relation: Relation) -> Relation:
    """The relation with no punctuation at the edges of its arguments, as PDTB has it."""
    arg1, arg2 = (
        document.spans(document.trim(document.indices(spans)))
        for spans in (relation.arg1, relation.arg2)
    )
    return replace(relation, arg1=arg1, arg2=arg2)


def score_cause(reruns: Reruns, settings: Settings, part: Part) -> ParserReport:
    """The parser's report under some settings, which may include ``stray``."""
    parser = reruns.parser({name: value for name, value in settings.items() if name != "stray"})
    predicted = parser.predict(part.documents)
    if stray := settings.get("stray"):

        def slips(relation: Relation) -> bool:
            return stray == "all" or not relation.explicit

        untrimmed = replace(parser, trim=False).predict(part.documents)
        predicted = [
            [*filterfalse(slips, usual), *filter(slips, whole)]
            for usual, whole in zip(predicted, untrimmed, strict=True)
        ]
        gold = [
            tuple(trim_edges(document, r) if slips(r) else r for r in relations)
            for document, relations in zip(*part, strict=True)
        ]
        part = Part(part.documents, gold)
    return reruns.report(part, predicted, settings["scorer"])


def one_after_another(start: Settings, causes: Mapping[str, Settings]) -> dict[str, Settings]:
    """The settings after each cause, with all the causes before it still in place.

    >>> one_after_another({"a": 0}, {"x": {"b": 1}, "y": {"a": 2}})["+ y"]
    {'a': 2, 'b': 1}
    """
    steps: dict[str, Settings] = {}
    settings = start
    for cause, change in causes.items():
        steps[f"+ {cause}"] = settings = {**settings, **change}
    return steps


def symptoms(scores: Mapping[str, Sequence[float]]) -> dict[str, float | None]:
    """The shape of a parser's results, from P, R and F of each measure as Table 5 gives them."""
    precision, recall, both = scores["arg12"]
    return {
        "Arg1 F": scores["arg1"][2],
        "Arg2 F": scores["arg2"][2],
        "both F": both,
        "parser F": scores["parser"][2],
        "parser F ÷ both F": scores["parser"][2] / both if both else None,
        "predictions per gold relation": recall / precision if precision else None,
    }
