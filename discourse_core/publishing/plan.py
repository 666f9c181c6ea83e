"""Turn a build's options into the notebooks to run, each with its parameters."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import yaml

from discourse_core.corpora.corpus import NEEDS, Corpus
from discourse_core.corpora.load import load_corpus, open_corpus
from discourse_core.corpora.locate import SAMPLE, locate
from discourse_core.corpora.splits import for_experiments
from discourse_core.errors import DiscourseError
from discourse_core.evaluation.crossval import make_task
from discourse_core.evaluation.rivals import language_of, match_labels, match_relations
from discourse_core.files import read_text
from discourse_core.publishing.execute import Job
from discourse_core.study import sources
from discourse_core.study.experiments import EXPERIMENTS
from discourse_core.study.fingerprint import fingerprint
from discourse_core.study.folders import identity, with_full_paths
from discourse_core.study.parameters import validate
from discourse_core.study.settings import restrict_instances, sense_inventory
from discourse_core.text.languages import LANGUAGES

NO_ENCODER = "it needs the encoder extra and a real corpus, or was switched off"


@dataclass
class Options:
    """What to build. A parameter's name may start with ``en.``, ``zh.`` or a notebook's name."""

    out: Path = Path("_build")
    english: str | None = None
    chinese: str | None = None
    sample: bool = False
    offline: bool = False
    encoder: bool = True  # run the encoder chapters, if the extra is installed
    jobs: int | None = None
    repository: str | None = None
    parameters: dict[str, Any] = field(default_factory=dict)


def read_options(path: Path) -> Options:
    """Options from a YAML file. Any other key is a parameter; paths are relative to the file."""
    try:
        given = yaml.safe_load(read_text(path)) or {}
    except yaml.YAMLError as error:
        raise DiscourseError(f"{path}: not valid YAML. {' '.join(str(error).split())}") from None
    if not isinstance(given, dict) or not isinstance(given.get("parameters", {}), dict):
        raise DiscourseError(f"{path}: expected lines such as 'english: my-corpus' and 'seed: 1'.")
    given = {
        str(key).lower(): value for key, value in (given.pop("parameters", {}) | given).items()
    }

    def beside(name: Any) -> str:
        return name if name == SAMPLE else str(path.parent / Path(str(name)).expanduser())

    options = Options(**{k: beside(given.pop(k)) for k in ("english", "chinese") if k in given})  # type: ignore[arg-type]
    options.out = Path(beside(given.pop("out"))) if "out" in given else options.out
    options.repository = given.pop("repository", None)
    if given.get("predictions"):
        files = validate({"predictions": given["predictions"]})["predictions"]
        given["predictions"] = [beside(name) for name in files]
    options.parameters = given
    return options


@dataclass
class Plan:
    jobs: list[Job]
    not_run: dict[str, str]  # with the reason
    corpora: dict[str, str]  # a path or "sample", by language
    warnings: list[str]


def make_plan(options: Options, root: Path = sources.ROOT) -> Plan:
    """Check everything that can be checked before any notebook starts."""
    notebooks = sources.read_notebooks(root)
    chosen = _assign(options.parameters, {n: sources.defaults(nb) for n, nb in notebooks.items()})
    plan = Plan([], {}, {}, [])
    own: dict[str, Corpus] = {}
    files = {file for parameters in chosen.values() for file in parameters.get("predictions") or ()}
    rivals = {file: language_of(Path(file)) for file in files}
    for language in LANGUAGES:
        named = getattr(options, LANGUAGES[language].name.lower())
        has_splits = LANGUAGES[language].task == "parsing"
        path = named or (SAMPLE if options.sample else locate(language, options.offline))
        plan.corpora[language] = path if path == SAMPLE else str(Path(path).expanduser().resolve())
        splits = next((p["splits"] for p in chosen.values() if "splits" in p), None)
        unknown = named and path != SAMPLE and open_corpus(Path(path)) != language
        if unknown or (splits and has_splits) or language in rivals.values():
            own[language] = load_corpus(path, language, splits if has_splits else None)
            own[language] = for_experiments(own[language])
            plan.warnings += own[language].warnings
    for file, language in rivals.items():
        match = match_relations if LANGUAGES[language].task == "parsing" else match_labels
        match(Path(file), own[language])

    for name in sorted(notebooks, key=lambda n: [*EXPERIMENTS, n].index(n)):
        parameters = chosen[name]
        if experiment := EXPERIMENTS.get(name):
            corpus, given = (
                own.get(experiment.language),
                sources.defaults(notebooks[name]) | parameters,
            )
            if reason := corpus and _obstacle(corpus, experiment.needs, given):
                plan.not_run[name] = reason
                continue
            if experiment.encoder and not (
                options.encoder and _can_encode(plan.corpora[experiment.language])
            ):
                plan.not_run[name] = NO_ENCODER
                continue
            parameters["corpus"] = plan.corpora[experiment.language]
            if own_files := [
                f for f in parameters.pop("predictions", ()) if rivals[f] == experiment.language
            ]:
                parameters["predictions"] = own_files
        code = [cell.source for cell in notebooks[name].cells if cell.cell_type == "code"]
        key = fingerprint(code, identity(parameters))
        plan.jobs.append(Job(name, notebooks[name], with_full_paths(parameters), key))
    return plan


def _can_encode(corpus: str) -> bool:
    installed = find_spec("torch") and find_spec("transformers")
    return bool(installed) and corpus != SAMPLE


def _obstacle(corpus: Corpus, needs: tuple[str, ...], parameters: Mapping[str, Any]) -> str:
    if lacking := [NEEDS[need] for need in needs if need not in corpus.provides()]:
        return f"the corpus has no {' and no '.join(lacking)}"
    if LANGUAGES[corpus.language].task == "parsing":
        enough = corpus.splits.get("train") and corpus.held_out
        few = "the corpus has too few documents to train on some and score on others"
        return "" if enough else few
    if senses := sense_inventory(corpus, parameters.get("senses", "auto")):
        restrict_instances(corpus := replace(corpus, skipped=Counter()), senses)
    try:
        level = "fine" if "min_count" in parameters else "coarse"
        task = make_task(corpus, level, parameters.get("folds", 5), parameters.get("min_count", 0))
    except DiscourseError as error:
        return str(error).removeprefix(f"{corpus.name}: ").rstrip(".")
    trained = [Counter(task.labels[task.folds != fold].tolist()) for fold in set(task.folds)]
    if any(len(counts) < 2 or counts.most_common(2)[1][1] < 5 for counts in trained):
        return "each training part needs two labels with five instances, and the corpus has too few"
    return ""


def _assign(
    given: Mapping[str, Any], defaults: Mapping[str, Mapping[str, Any]]
) -> dict[str, dict[str, Any]]:
    """Each notebook's share of the parameters. The narrower a name's scope, the later it applies."""
    chosen: dict[str, dict[str, Any]] = {name: {} for name in defaults}
    for full in sorted(given, key=lambda full: len(full.rpartition(".")[0])):
        scope, _, name = full.rpartition(".")
        within = [
            n for n in defaults if scope in ("", n, n in EXPERIMENTS and EXPERIMENTS[n].language)
        ]
        if not within:
            raise DiscourseError(f"Parameter {full}: {scope!r} is not en, zh or a notebook's name.")
        known = {
            key: v for n in within for key, v in defaults[n].items() if key not in ("corpus", "out")
        }
        if name in ("corpus", "out"):
            raise DiscourseError(f"Set {name} with --english, --chinese or --out.")
        if name == "path":  # a book may be published, and this chapter would quote the texts
            raise DiscourseError("Study your texts with: discourse sweep your_texts -p path FILE")
        value = validate({name: given[full]}, known)[name]
        for notebook in within:
            if name in defaults[notebook] and value != defaults[notebook][name]:
                chosen[notebook][name] = value
            else:
                chosen[notebook].pop(name, None)
    return chosen
