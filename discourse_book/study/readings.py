"""The choices that the papers leave open, and their methods run under each reading of them."""

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from dataclasses import replace
from statistics import median_low
from typing import Any

import numpy as np
from sklearn.base import clone

from discourse_book.study.memo import Validated
from discourse_book.study.verdicts import DEFAULT
from discourse_core.chinese.labeller import PaperLabeller
from discourse_core.corpora.corpus import Part
from discourse_core.document import Relation
from discourse_core.english.parser import PaperParser, make_parser
from discourse_core.evaluation.crossval import Task
from discourse_core.evaluation.reports import LabelReport, ParserReport

Settings = Mapping[str, Any]

# Each setting's reasonable values, with the title of the reading that each gives.
CHOICES: dict[str, dict[Any, str]] = {
    "class_weight": {None: "no class weights", "balanced": "class weights"},
    "shuffled": {False: "folds of whole documents", True: "folds of shuffled instances"},
    "features__F6__min_count": {1: "no floor for F6", 2: "F6 needs a pair seen twice"},
    "features__F8__binary": {False: "F8 holds shares", True: "F8 holds the lexicon's classes"},
    "ties": {"closer": "the closer pair wins a tie", "earlier": "the earlier pair wins a tie"},
    "altlex": {"apart": "AltLex is left aside", "implicit": "AltLex counts as implicit"},
    "inventory": {"train": "connectives from the training part", "pdtb2": "the 100 connectives"},
    "c": {1.0: "a moderate penalty on weights", 10.0: "a weak penalty on weights"},
    "matching": {
        "contained": "a candidate may be part of an argument",
        "equal": "a candidate must equal an argument",
    },
    "constraints": {False: "no constraints", True: "Kong's constraints"},
    "contested": {
        "probable": "a contested word goes to the likelier argument",
        "arg2": "a contested word goes to Arg2",
    },
    "drops": {
        "relation": "a relation occupies every sentence it touches",
        "connective": "a relation occupies only its connective's sentence",
    },
    "last3": {"arg1": "Arg1Last3 is read from Arg1", "arg2": "Arg1Last3 is read from Arg2"},
    "scorer": {"one-to-one": "the one-to-one scorer", "official": "the official scorer"},
}


def readings(**settings: Any) -> dict[str, dict[str, Any]]:
    """The settings as given, and then with one open choice changed at a time.

    >>> readings(constraints=False, seed=0)["Kong's constraints"]
    {'constraints': True, 'seed': 0}
    """
    found = {DEFAULT: settings}
    for name, given in settings.items():
        for value, title in CHOICES.get(name, {}).items():
            if value != given:
                found[title] = settings | {name: value}
    return found


def shuffle_folds(task: Task) -> Task:
    """The task with its instances dealt out at random, so that a document lies in every fold."""
    return replace(task, folds=np.random.default_rng(task.seed).permutation(task.folds))


def label_every_way(
    task: Task, labeller: PaperLabeller, validate: Callable[[Task, Any], Validated]
) -> dict[str, LabelReport]:
    """The 2016 labeller's report under each reading that touches it.

    The other readings keep the C that the default chose, since the search takes most of the time.
    """
    default = validate(task, labeller)
    labeller = clone(labeller).set_params(c_grid=[median_low(filter(None, default.chosen_c))])
    choices = {name: value for name, value in labeller.get_params().items() if name in CHOICES}
    reports = {DEFAULT: default.report}
    for title, settings in readings(**choices, shuffled=False).items():
        if title != DEFAULT:
            folded = shuffle_folds(task) if settings.pop("shuffled") else task
            reports[title] = validate(folded, clone(labeller).set_params(**settings)).report
    return reports


def by_reading(systems: Mapping[str, Mapping[str, Any]]) -> dict[str, dict[str, Any]]:
    """Several systems' results by reading. A reading that does not touch one leaves its default.

    >>> by_reading({"x": {DEFAULT: 1}, "y": {DEFAULT: 2, "other": 3}})["other"]
    {'x': 1, 'y': 3}
    """
    titles = dict.fromkeys(title for found in systems.values() for title in found)
    return {
        title: {name: found.get(title, found[DEFAULT]) for name, found in systems.items()}
        for title in titles
    }


class Reruns:
    """The 2015 parser under any settings. A stage that readings share is trained only once."""

    def __init__(self, train: Part, senses: Sequence[str] | None = None) -> None:
        self.train, self.senses = train, senses
        self._fitted: dict[str, Any] = {}

    def fit(self, stage: Any) -> Any:
        settings = stage.get_params()
        learning = {k: v for k, v in settings.items() if k not in ("constraints", "contested")}
        key = f"{type(stage).__name__} {learning}"
        if key not in self._fitted:
            self._fitted[key] = stage.fit(self.train)
        return copy(self._fitted[key]).set_params(**settings)

    def parser(self, settings: Settings) -> PaperParser:
        parser = make_parser(**{k: v for k, v in settings.items() if k != "scorer"})
        learners = "connectives", "arguments", "explicit_sense", "non_explicit_sense"
        fitted = {name: self.fit(getattr(parser, name)) for name in learners}
        return replace(parser, **fitted, trim=self.train.trims_punctuation())

    def score(self, parser: Any, part: Part, scorer: str) -> ParserReport:
        return self.report(part, parser.predict(part.documents), scorer)

    def report(self, part: Part, predicted: list[list[Relation]], scorer: str) -> ParserReport:
        """The official scorer knows only PDTB 2's senses, so it is told those of the training part."""
        senses = self.senses
        if scorer == "official" and not senses:
            senses = sorted({relation.sense for _, relation in self.train.flat()})
        return ParserReport(part, predicted, scorer=scorer, senses=senses)
