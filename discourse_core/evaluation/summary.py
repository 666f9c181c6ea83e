"""One system's figures on one corpus, as ``score`` and ``evaluate`` print them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from discourse_core.corpora.corpus import Instance
from discourse_core.document import EXPLICIT
from discourse_core.evaluation.intervals import Estimate
from discourse_core.evaluation.reports import LabelReport, ParserReport
from discourse_core.evaluation.scorer import MEASURES, SUBSETS

FEW = 10  # documents
# By subset and measure. A parser's measure is its P, R and F1; a labeller's is one figure.
Figures = dict[str, dict[str, Estimate | dict[str, Estimate]]]


@dataclass(repr=False)
class Evaluation:
    """Scores with 95% intervals from resampling documents, and ``notes`` on what was scored."""

    figures: Figures
    documents: int  # that were scored
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        if self.documents == 1:
            self.notes.append(
                "there are no intervals, because they come from resampling documents."
            )
        elif self.documents < FEW:
            self.notes.append(f"intervals from only {self.documents} documents are too narrow.")

    def _bounds(self, estimate: Estimate) -> list[float | None]:
        return [estimate.low, estimate.high] if self.documents > 1 else [None, None]

    def table(self) -> pd.DataFrame:
        """A row for each subset and measure. ``low`` and ``high`` bound the F1, or the ``value``."""
        rows = {}
        for subset, measures in self.figures.items():
            for measure, figure in measures.items():
                named = figure if isinstance(figure, dict) else {"value": figure}
                low, high = self._bounds([*named.values()][-1])
                values = {name: estimate.value for name, estimate in named.items()}
                rows[subset, measure] = values | {"low": low, "high": high}
        return pd.DataFrame(rows, dtype=float).T.rename_axis(["subset", "measure"])

    def to_json(self) -> dict[str, Any]:
        """What ``--json`` prints. Under ``intervals``, each figure is replaced by ``[low, high]``."""

        def plain(item: Any, bounds: bool) -> Any:
            if isinstance(item, Estimate):
                return self._bounds(item) if bounds else item.value
            found = {name: plain(inner, bounds) for name, inner in item.items()}
            return list(found.values()) if "F1" in found else found

        return plain(self.figures, False) | {"intervals": plain(self.figures, True)}

    def __str__(self) -> str:
        lines = []
        for subset, rows in self.table().groupby("subset", sort=False):
            heads = "".join(f"{name:>8}" for name in rows.columns[:-2])
            lines.append(f"{subset:<22}{heads}  95% interval")
            for (_, measure), (*values, low, high) in zip(rows.index, rows.values, strict=True):
                shown = "".join(f"{value:8.4f}" for value in values)
                interval = f"[{low:.3f}, {high:.3f}]" if self.documents > 1 else "none"
                lines.append(f"  {measure:<20}{shown}  {interval}")
        return "\n".join(lines)

    def __repr__(self) -> str:
        return "\n".join([*(f"note: {note}" for note in self.notes), str(self)])


def parser_figures(report: ParserReport) -> Figures:
    """The figures of ``score``, where a share of nothing is 1."""

    def prf(measure: str, subset: str) -> dict[str, Estimate]:
        tallies = report.tallies(measure, subset)
        found = report.bootstrap.prf(tallies, [*tallies.values()], empty=1.0)
        return {"P": found["P"], "R": found["R"], "F1": found["F"]}

    return {subset: {measure: prf(measure, subset) for measure in MEASURES} for subset in SUBSETS}


def summarise_labels(
    gold: Mapping[str, Sequence[Instance]], said: Mapping[str, Sequence[str]], notes: list[str]
) -> Evaluation:
    """At each level of the labels: accuracy, and F1 averaged over the labels."""
    figures: Figures = {"all": {}}
    for level, instances in gold.items():
        types = [instance.type for instance in instances]
        truths, documents = [i.label for i in instances], [i.document for i in instances]
        report = LabelReport(truths, said[level], documents)
        for name, estimate in report.summary().items():
            figures["all"][f"{level}_{name.lower().replace(' ', '_')}"] = estimate
        explicit, typed = np.equal(types, EXPLICIT), np.not_equal(types, "")
        for subset, chosen in ("explicit", explicit), ("non_explicit", typed & ~explicit):
            if chosen.any():
                figures.setdefault(subset, {})[f"{level}_accuracy"] = report.accuracy_on(chosen)
    counts = ", ".join(f"{len(instances):,} {level}" for level, instances in gold.items())
    scored = {instance.document for instances in gold.values() for instance in instances}
    return Evaluation(figures, len(scored), [*notes, f"labels scored: {counts}."])
