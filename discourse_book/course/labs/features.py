"""Lab 3: find out whether a feature helps."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import yaml
from sklearn.pipeline import FeatureUnion

from discourse_book.course.labs.rubric import Criterion, Finding, NotYet, Variables, exercise, given
from discourse_book.display.tables import draw_table
from discourse_book.evaluation.comparison import by_row
from discourse_book.evaluation.stored import table_data
from discourse_core.chinese.features import Feature, make_features
from discourse_core.chinese.labeller import PaperLabeller
from discourse_core.corpora.corpus import Corpus, Instance
from discourse_core.display.html import Html
from discourse_core.document import UnitPair
from discourse_core.evaluation.crossval import Task
from discourse_core.evaluation.intervals import Estimate
from discourse_core.text.languages import CHINESE

BASES = {"length and punctuation": ["F1", "F2"], "words and markers": ["F5", "F7", "F8"]}
IDEAS = 2  # the fewest that a hand-in may have


def practice_corpus() -> Corpus:
    """Invented pairs that never repeat, so that a labeller cannot learn them by heart."""
    written = yaml.safe_load(Path(__file__).with_name("practice.yml").read_text("utf-8"))
    instances = []
    for label, sentences in written.items():
        for line, sentence in enumerate(sentences.split()):
            first, second = sentence.split("|")
            pair = UnitPair(f"{first}，", f"{second}。")
            instances.append(Instance(pair, label, f"practice{line:02}", line))
    return Corpus("the practice set", CHINESE.code, instances=instances, source="sample")


class Bench:
    """Scores each base system without a feature and with it, on the same folds."""

    def __init__(self, task: Task, c: float) -> None:
        self.task, self.c = task, c
        self.reserved = task.folds >= round(0.6 * (task.folds.max() + 1))  # 3 and 4, of five
        self.without = {name: self._evaluate(make_features(base)) for name, base in BASES.items()}

    def _evaluate(self, features: Any) -> Any:
        return self.task.evaluate(PaperLabeller(features, c_grid=[self.c]))

    def test(self, feature: Feature, last_look: bool = False) -> dict[str, dict[str, Estimate]]:
        """Accuracy on the folds for trying ideas or, for the last look, on the reserved ones."""
        require_signal(feature, self.task.pairs)
        chosen = self.reserved if last_look else ~self.reserved
        rows = {}
        for name, base in BASES.items():
            added = FeatureUnion([("base", make_features(base)), ("new", feature)])
            before = self.without[name].accuracy_on(chosen)
            after = self._evaluate(added).accuracy_on(chosen)
            rows[name] = {"without": before, "with": after, "gain": after - before}
        return rows


def show_gains(bench: Bench, ideas: Mapping[str, Feature], last_look: bool = False) -> Html:
    """A table for each feature, or the reason why it cannot be tested."""
    if not ideas:
        wanted = "Set favourite to one of the names in ideas" if last_look else "List your ideas"
        return NotYet(f"{wanted}, and run this cell again.").draw()
    shown, where = Html(""), "reserved folds" if last_look else "folds for trying ideas"
    for name, feature in ideas.items():
        try:
            rows = by_row(bench.test(feature, last_look))
            shown += draw_table(table_data(rows, f"{name}: accuracy on the {where}."))
        except NotYet as problem:
            shown += problem.draw()
    return shown


def require_signal(feature: Any, pairs: Any) -> None:
    """Refuse a feature whose test would look like a finding, and be none."""
    if not isinstance(feature, Feature):
        raise NotYet("Give an instance of a Feature, with brackets, such as Negation().")
    name = type(feature).__name__
    try:
        rows = np.array([feature.values(pair) for pair in pairs], dtype=float)
    except (TypeError, ValueError) as error:
        raise NotYet(f"{name}.values must return a list of numbers. It gave: {error}") from None
    if rows.shape[1:] != (len(getattr(feature, "columns", ())),) or not np.isfinite(rows).all():
        raise NotYet(f"{name}.values must return a list with one number for each of its columns.")
    if (rows == rows[0]).all():
        raise NotYet(f"{name} gives every pair the same values, so there is nothing to test.")


def _own_ideas(variables: Variables) -> Finding:
    ideas = given(variables, "ideas")
    if not isinstance(ideas, Mapping):
        raise NotYet("ideas should be a dictionary, from a name to a feature.")
    pairs = given(variables, "task").pairs
    for feature in ideas.values():
        require_signal(feature, pairs)
    own = [feature for feature in ideas.values() if type(feature).__name__ != "Negation"]
    if (size := len({repr([f.values(pair) for pair in pairs]) for f in own})) < IDEAS:
        note = f"ideas has {size} different features of your own, and needs {IDEAS}."
        return Finding(note, size / IDEAS)
    return Finding(", ".join(map(str, ideas)))


def _last_look(variables: Variables) -> Finding:
    favourite, ideas = given(variables, "favourite"), given(variables, "ideas")
    if favourite not in ideas:
        raise NotYet("Set favourite to one of the names in ideas.")
    rows = given(variables, "bench").test(ideas[favourite], last_look=True)
    gains = "; ".join(f"{name} {row['gain']:+.3f}" for name, row in rows.items())
    return Finding(f"{favourite}, on {len(given(variables, 'task')):,} pairs: {gains}")


RUBRIC = (
    exercise("has negation", "has_negation", 2),
    Criterion("own features", 6, f"List {IDEAS} features of your own in `ideas`.", _own_ideas),
    Criterion(
        "last look", 2, "Name one as your favourite. It need not gain anything.", _last_look
    ),
    Criterion(
        "prediction", 4,
        "For each feature, the class that it should help and why (2 points), and the gain that "
        "you expect on each base (2). A wrong prediction costs nothing.",
    ),
    Criterion(
        "conclusion", 6,
        "Every attempt, with its interval (2 points). A verdict that the last look supports (2). "
        "The chance that one of ten useless features seems to help (2).",
    ),
)  # fmt: skip
