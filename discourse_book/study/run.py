"""What a notebook holds on to: its corpus, and the record of everything that it reports."""

import ast
import atexit
import gc
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import joblib
import pandas as pd
from IPython import get_ipython
from IPython.display import Markdown, display
from matplotlib.axes import Axes
from threadpoolctl import threadpool_limits

from discourse_book.display import plots
from discourse_book.display.tables import draw_table
from discourse_book.evaluation.stored import leaves, table_data, table_rows, to_json
from discourse_book.study import sources
from discourse_book.study.claims import JUDGED
from discourse_book.study.experiments import EXPERIMENTS
from discourse_book.study.fingerprint import versions
from discourse_book.study.folders import RunFolder, RunName, recorded
from discourse_book.study.journal import Journal
from discourse_book.study.memo import Validated, forget_analyses, shared_folder, validate_once
from discourse_book.study.notices import draw_judgement, source_notice
from discourse_book.study.pairing import instances_of, scored_on
from discourse_book.study.parameters import suggest, validate
from discourse_book.study.parts import departures, describe
from discourse_book.study.provenance import History
from discourse_book.study.results import FORMAT
from discourse_book.study.verdicts import Check, judgement
from discourse_core.chinese.lexicon import as_lexicon
from discourse_core.corpora import schemes
from discourse_core.corpora.corpus import Part
from discourse_core.corpora.load import load_corpus
from discourse_core.corpora.locate import locate
from discourse_core.corpora.splits import for_experiments
from discourse_core.corpora.summary import summarise
from discourse_core.display.html import GREY, ORANGE, Html, box, escape
from discourse_core.document import Relation
from discourse_core.errors import DiscourseError
from discourse_core.evaluation.crossval import Task
from discourse_core.evaluation.intervals import Estimate
from discourse_core.evaluation.reports import ParserReport
from discourse_core.parallel import connect

NOT_THE_PAPERS = "Not the paper's method."
CREDITS = {"GDTB": "GUM, via GDTB (Liu et al., 2024)", "TED-CDB": "TED-CDB (Long et al., 2020)"}


def check_parameters(**parameters: Any) -> dict[str, Any]:
    """Refuse parameters that the notebook does not have, and give the others their proper types.

    Papermill only warns of an unknown parameter, so look for the cell that it injected.
    """
    shell = get_ipython()
    cells = shell.user_ns.get("In", []) if shell else []
    known = parameters | {k: v for k, v in sources.declared(cells).items() if k in parameters}
    for cell in cells:
        if cell.startswith("# Parameters\n"):
            assigned = (line for line in ast.parse(cell).body if isinstance(line, ast.Assign))
            names = (ast.unparse(line.targets[0]) for line in assigned)
            validate({name: None for name in names if name not in known}, known)
    checked = validate(parameters, known)
    if shell:
        shell.push(checked)
    plots.use_theme()
    return checked


def start(name: str, variables: dict[str, Any]) -> "Run":
    """Check the parameters, read the corpus, and say on the page which corpus it is.

    ``variables`` is the notebook's ``globals()``. Its parameters are those of the book's notebook
    of this name, and any more that its own parameters cell declares. No other variable counts.
    """
    if name not in EXPERIMENTS:
        raise DiscourseError(f"No experiment {name!r}. {suggest(name, EXPERIMENTS)}")
    ours = sources.defaults(sources.skim_notebook(name))
    names = ours | sources.declared(variables.get("In", []))
    parameters = check_parameters(**{key: variables.get(key, names[key]) for key in names})
    variables |= parameters
    gc.set_threshold(100_000)  # a corpus is millions of small objects, all of which stay alive
    atexit.register(gc.freeze)  # or a kernel spends seconds freeing them, just before it ends
    threadpool_limits(1, "blas")  # more threads add up in another order, which tips predictions
    run = Run(name, parameters, names | ours, variables.get("In", []))
    if address := parameters.get("scheduler"):
        connect(address)
        joblib.parallel_config(backend="dask", n_jobs=-1)
    if not parameters.get("path"):  # or else the page is about the user's texts
        display(source_notice(run.results["corpus"]))
    print(f"Results go to a folder of their own in {run.out}", file=sys.stderr)
    return run


class Run:
    """Shows tables, figures and verdicts, and writes each to the run's own folder.

    ``corpus``, ``lexicon``, ``inventory`` and ``scorer`` are what the parameters came to.
    """

    def __init__(
        self,
        name: str,
        parameters: Mapping[str, Any],
        defaults: Mapping[str, Any],
        ran: Sequence[str] = (),
    ) -> None:
        self.parameters, self.out = parameters, Path(parameters["out"]).expanduser()
        self.lexicon = as_lexicon(parameters.get("lexicon_file") or None)
        self.seed, experiment = parameters["seed"], EXPERIMENTS[name]
        path = parameters["corpus"] or locate(experiment.language, parameters.get("offline", False))
        corpus = load_corpus(path, experiment.language, parameters.get("splits"))
        corpus = for_experiments(corpus)
        if lacking := experiment.missing_from(corpus):
            raise DiscourseError(
                f"{name} needs {' and '.join(lacking)}, which {corpus.name} lacks."
            )
        self.original = schemes.is_original(corpus)
        self.senses = schemes.sense_inventory(corpus, parameters.get("senses", "auto"))
        self.corpus = corpus = schemes.restrict_instances(corpus, self.senses)
        self.comparable = schemes.is_comparable(corpus)
        self.scorer = self._auto("scorer", "official", "one-to-one")
        self.inventory = self._auto("inventory", "pdtb2", "train")
        self.quotable = corpus.source != "user" or parameters.get("quote", False)
        self.folder = RunFolder(self.out, RunName(name, {**parameters, "corpus": path}, defaults))
        heading = {
            "format": FORMAT,
            "notebook": name,
            "corpus": summarise(corpus) | {"original": self.original},
            "scored on": scored_on(corpus, self.senses, parameters),
            "parameters": to_json(recorded(parameters)),
            "versions": versions(),
            "timings": [],
        }
        self._history = History(name, ran, parameters)
        self._journal = Journal(heading, self._history, self.folder)
        self._departures: list[str] | None = None  # until the notebook names its system

    @property
    def results(self) -> dict[str, Any]:
        return self._journal.results

    def _auto(self, name: str, for_original: str, otherwise: str) -> str:
        value = self.parameters.get(name, "auto")
        return value if value != "auto" else for_original if self.original else otherwise

    def _store(
        self, section: str, items: Mapping[str, Any], figures: Mapping[str, Any] | None = None
    ) -> None:
        """Store the items, and the resamples of any estimates among ``figures``."""
        estimates = {name: e for name, e in leaves(figures or {}) if isinstance(e, Estimate)}
        self._journal.add(section, to_json(dict(items)), estimates)

    def uses(self, *systems: Any, on: Task | Part | None = None) -> None:
        """Record a system's parts and what it is scored on, and say if it is not the paper's."""
        self._departures = [change for system in systems for change in departures(system)]
        parts = {"systems": [*map(describe, systems)], "departures": self._departures}
        self._store("parts", parts | {"scored on": instances_of(on)})
        self._say_if_changed()

    def _say_if_changed(self) -> None:
        if self._departures:
            changes = escape("; ".join(self._departures))
            display(box(NOT_THE_PAPERS, f"This run is of a changed system: {changes}.", ORANGE))
        elif self._departures is not None and self._history.edited:
            note = "The figures come from your code, which may no longer be the paper's method."
            display(box("This notebook was edited.", note, ORANGE))

    def _captioned(self, caption: str) -> str:
        return f"{caption} {NOT_THE_PAPERS}" if self._departures else caption

    def english_parts(self) -> tuple[Part, Part]:
        """The part to train on, and the first held-out part, which is dev where there is one."""
        if "train" not in self.corpus.splits or not self.corpus.held_out:
            raise DiscourseError(
                f"{self.corpus.name} needs documents to train on and others to score on, and has "
                f"only {', '.join(self.corpus.splits)}. Add documents, or set splits."
            )
        train = schemes.restrict_part(self.corpus.part("train"), self.senses)
        return train, self.corpus.part(self.corpus.held_out[0])

    def score(self, part: Part, predicted: Sequence[Iterable[Relation]]) -> ParserReport:
        """A parser's report under this run's scorer and senses."""
        return ParserReport(part, predicted, scorer=self.scorer, senses=self.senses)

    def cross_validate(self, task: Task, estimator: Any) -> Validated:
        """The report of ``task.evaluate``, and the C that each fold chose."""
        if self._history.edited:
            forget_analyses()
        shared = shared_folder(self.results["notebook"], self._history.code())
        return validate_once(task, estimator, shared)

    def prediction_file(self, name: str) -> Path:
        """Where to write a file that is to end up among the run's predictions."""
        return self.folder.prediction_file(name)

    def record(self, **values: Any) -> None:
        """Record figures by name, as columns of ``load_runs`` and rows of ``compare_runs``."""
        self._store("values", values, values)

    def lead_with(self, figure: str) -> None:
        """Name the chapter's main figure, if that is not the first which it records."""
        self._journal.amend(main=figure)

    def timings(self, *names: str) -> None:
        """Name the keys, rows or columns that hold timings, which no other run can repeat."""
        self._journal.amend(timings=sorted({*self.results["timings"], *names}))

    def headline(self, what: str, ours: Estimate, paper: float) -> None:
        """Record a figure that the claims page sets against the paper's, on the original corpus."""
        self._store("headlines", {what: {"ours": ours, "paper": paper}})

    def say(self, text: str) -> None:
        """Prose whose numbers and wording come from the run."""
        display(Markdown(text))

    def table(self, key: str, frame: pd.DataFrame, caption: str) -> None:
        """Show a DataFrame, and keep it for ``load_runs(table=key)``."""
        table = table_data(frame, self._captioned(caption))
        cells = table_rows(table | {"cells": frame.astype(object).to_numpy()})
        self._store("tables", {key: table}, {key: cells})
        display(draw_table(self.results["tables"][key]), metadata={"record": {"table": key}})

    def figure(self, axes: Axes, caption: str, alt: str) -> None:
        caption = self._captioned(caption)
        chart = plots.chart_of(axes)  # its data are far smaller than its picture
        record = chart and {"figure": chart | {"caption": caption, "alt": alt}}
        display(plots.figure(axes, caption, alt), metadata={"record": record})

    def chart(self, key: str, **chart: Any) -> None:
        """A figure whose data are among the results."""
        self._store("charts", {key: chart})
        display(plots.draw_chart(self.results["charts"][key]), metadata={"record": {"chart": key}})

    def judge(
        self, claim: str, readings: Mapping[str, Any], checks: Callable[[Any], Sequence[Check]]
    ) -> None:
        """Judge a claim by its checks, on what was found under each reading of the paper."""
        if not self.comparable:
            note = "The papers speak of four classes of relation, and this corpus has other labels."
            display(box(f"No verdict on {claim}.", note, GREY))
            return
        checked = {title: checks(found) for title, found in readings.items()}
        judged = judgement(JUDGED[claim].kind, checked, self.corpus.source == "sample")
        self._store("claims", {claim: judged})
        self._say_if_changed()
        drawing = draw_judgement(claim, self.results["claims"][claim])
        display(drawing, metadata={"record": {"claim": claim}})

    def quote(self, drawings: Iterable[Html]) -> None:
        """Show text from the corpus, with credit, unless the corpus is the user's own."""
        if not self.quotable:
            note = "Text from your own corpus stays private. Set the parameter quote to show it."
            display(box("Examples withheld.", note, GREY))
            return
        source = CREDITS.get(self.corpus.name, self.corpus.name)
        shown = sum(drawings, Html("")) + Html(f"<p><small>From {escape(source)}.</small></p>")
        display(shown, metadata={"record": {"quotation": source}})
