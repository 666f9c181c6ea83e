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
from discourse_core.english.parser import STAGES, PaperParser, make_parser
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
OF_THE_CLASSIFIER = ("c", "c_grid", "class_weight")  # these go when an estimator takes its place
AFTER_TRAINING = ("constraints", "contested")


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


def _places(system: Any, name: str) -> dict[str, Any]:
    """Where a system takes a setting, with its value there. A reader's classifier has its own."""
    settings, found = system.get_params(), {}
    for place, value in settings.items():
        owner = place.rpartition("__")[0]
        named = f"__{place}".endswith(f"__{name.removeprefix('features__')}")
        swapped = settings.get(f"{owner}__estimator".lstrip("_")) is not None
        if named and "estimator__" not in place and not (swapped and name in OF_THE_CLASSIFIER):
            found[place] = value
    return found


def settings_of(system: Any, *names: str) -> dict[str, Any]:
    """The system's values for those of these settings that mean something to it.

    >>> settings_of(make_parser(c=2), "c", "class_weight")
    {'c': 2}
    """
    return {name: next(iter(found.values())) for name in names if (found := _places(system, name))}


def marker_settings(labeller: Any) -> dict[str, Any]:
    """The ``lexicon`` and the ``rules`` by which a labeller finds markers, if it does."""
    features = labeller.new_features() if isinstance(labeller, PaperLabeller) else labeller
    return settings_of(features, "lexicon", "rules")


def with_settings(system: Any, settings: Settings) -> Any:
    """An untrained copy of the system, in which each setting that differs is changed throughout."""
    changed = [
        name for name, own in settings_of(system, *settings).items() if own != settings[name]
    ]
    places = {place: settings[name] for name in changed for place in _places(system, name)}
    return clone(system).set_params(**places)


def shuffle_folds(task: Task) -> Task:
    """The task with its instances dealt out at random, so that a document lies in every fold."""
    return replace(task, folds=np.random.default_rng(task.seed).permutation(task.folds))


def with_chosen_c(labeller: Any, chosen_c: Sequence[float | None]) -> Any:
    """An untrained copy that keeps the C which a search chose, if there was a search."""
    chosen = [c for c in chosen_c if c]
    return with_settings(labeller, {"c_grid": [median_low(chosen)]} if chosen else {})


def label_every_way(
    task: Task,
    labeller: Any,
    validate: Callable[[Task, Any], Validated],
    default: Validated | None = None,
) -> dict[str, LabelReport]:
    """A labeller's report under each reading that touches it. ``default`` is its own, if known.

    The other readings keep the C that the default chose, since the search takes most of the time.
    """
    default = default or validate(task, labeller)
    labeller = with_chosen_c(labeller, default.chosen_c)
    choices = settings_of(
        labeller, "class_weight", "features__F6__min_count", "features__F8__binary"
    )
    reports = {DEFAULT: default.report}
    for title, settings in readings(**choices, shuffled=False).items():
        if title != DEFAULT:
            folded = shuffle_folds(task) if settings.pop("shuffled") else task
            reports[title] = validate(folded, with_settings(labeller, settings)).report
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
    """One parser under any settings. A stage that readings share is trained only once."""

    def __init__(
        self, train: Part, senses: Sequence[str] | None = None, parser: PaperParser | None = None
    ) -> None:
        self.train, self.senses = train, senses
        self.untrained = clone(parser) if parser else make_parser()
        self._fitted: dict[str, Any] = {}

    def fit(self, stage: Any) -> Any:
        """A trained copy of a stage."""
        trained = clone(stage, safe=False)
        trained.fit(self.train)
        return trained

    def parser(self, settings: Settings) -> PaperParser:
        """The parser, trained, with these settings in place of its own."""
        parser = with_settings(self.untrained, settings)
        for name in STAGES:
            if hasattr(stage := getattr(parser, name), "fit"):
                setattr(parser, name, self._fit_once(name, stage))
        return parser.set_params(trim=self.train.trims_punctuation())

    def _fit_once(self, name: str, stage: Any) -> Any:
        settings = stage.get_params(deep=False) if hasattr(stage, "get_params") else {}
        later = {key: settings.pop(key) for key in AFTER_TRAINING if key in settings}
        plain = {
            key: value for key, value in settings.items() if isinstance(value, str | int | float)
        }
        if (key := f"{name} {plain}") not in self._fitted:
            self._fitted[key] = self.fit(stage)
        return copy(self._fitted[key]).set_params(**later) if later else self._fitted[key]

    def score(self, parser: Any, part: Part, scorer: str) -> ParserReport:
        return self.report(part, parser.predict(part.documents), scorer)

    def report(self, part: Part, predicted: list[list[Relation]], scorer: str) -> ParserReport:
        """The official scorer knows only PDTB 2's senses, so it is told those of the training part."""
        senses = self.senses
        if scorer == "official" and not senses:
            senses = sorted({relation.sense for _, relation in self.train.flat()})
        return ParserReport(part, predicted, scorer=scorer, senses=senses)
