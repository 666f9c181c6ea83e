"""Turn a build's options into the notebooks to run, each with its parameters."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import yaml
from pydantic import PositiveInt, TypeAdapter, ValidationError

from discourse_book.evaluation.rivals import language_of, match_labels, match_relations
from discourse_book.publishing.execute import Job
from discourse_book.study import sources
from discourse_book.study.experiments import BRIEF, EXPERIMENTS, Experiment
from discourse_book.study.fingerprint import fingerprint
from discourse_book.study.folders import identity, with_full_paths
from discourse_book.study.parameters import validate
from discourse_book.study.shipped import TRAINED_WITH
from discourse_book.study.speed import read_speed
from discourse_core.corpora.corpus import Corpus
from discourse_core.corpora.load import load_corpus, open_corpus
from discourse_core.corpora.locate import SAMPLE, locate
from discourse_core.corpora.schemes import restrict_instances, sense_inventory
from discourse_core.corpora.splits import for_experiments
from discourse_core.errors import DiscourseError
from discourse_core.evaluation.crossval import make_task
from discourse_core.files import read_text
from discourse_core.text.languages import LANGUAGES

PATHS = ("english", "chinese", "out", "lexicon_file")
NO_ENCODER = "it needs the encoder extra and a real corpus, or was switched off"


@dataclass
class Options:
    """What to build. A parameter's name may start with ``en.``, ``zh.`` or a notebook's name."""

    out: Path = Path("_build")
    english: str | None = None
    chinese: str | None = None
    sample: bool = False
    offline: bool = False
    no_encoder: bool = False  # skip the encoder chapters, even if the extra is installed
    jobs: PositiveInt | None = None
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
    given = given.pop("parameters", {}) | given
    given = {str(key).lower().replace("-", "_"): value for key, value in given.items()}

    def beside(name: Any) -> str:
        return name if name == SAMPLE else str(path.parent / Path(str(name)).expanduser())

    given |= {key: beside(given[key]) for key in PATHS if given.get(key)}
    if given.get("predictions"):
        files = validate({"predictions": given["predictions"]})["predictions"]
        given["predictions"] = [beside(name) for name in files]
    chosen = {key: given.pop(key) for key in vars(Options()) if key in given}
    try:
        return TypeAdapter(Options).validate_python(chosen | {"parameters": given})
    except ValidationError as error:
        problem = error.errors()[0]
        raise DiscourseError(f"{path}: {problem['loc'][0]}: {problem['msg']}.") from None


@dataclass
class Plan:
    jobs: list[Job]
    not_run: dict[str, str]  # with the reason
    corpora: dict[str, str]  # a path or "sample", by language
    warnings: list[str]


def make_plan(options: Options, root: Path = sources.ROOT) -> Plan:
    """Check everything that can be checked before any notebook starts."""
    notebooks = sources.read_notebooks(root)
    defaults = {name: sources.defaults(notebook) for name, notebook in notebooks.items()}
    chosen, plan = _assign(options.parameters, defaults), Plan([], {}, {}, [])
    files = {file for parameters in chosen.values() for file in parameters.get("predictions") or ()}
    rivals = {file: language_of(Path(file)) for file in files}
    splits = next((p["splits"] for p in chosen.values() if "splits" in p), None)
    own: dict[str, Corpus] = {}  # the corpora that may lack something, by language
    for code, language in LANGUAGES.items():
        named, parsing = getattr(options, language.name.lower()), language.task == "parsing"
        path = named or (SAMPLE if options.sample else locate(code, options.offline))
        plan.corpora[code] = path if path == SAMPLE else str(Path(path).expanduser().resolve())
        unknown = named and path != SAMPLE and open_corpus(Path(path)) != code
        if unknown or (splits and parsing) or code in rivals.values():
            own[code] = for_experiments(load_corpus(path, code, splits if parsing else None))
            plan.warnings += own[code].cautions
        for file in (file for file in files if rivals[file] == code):
            (match_relations if parsing else match_labels)(Path(file), own[code])

    can_encode = not options.no_encoder and find_spec("torch") and find_spec("transformers")
    for name in notebooks:
        parameters, seconds = chosen[name], BRIEF
        if experiment := EXPERIMENTS.get(name):
            code = experiment.language
            reason = code in own and _obstacle(own[code], experiment, defaults[name] | parameters)
            if reason or (experiment.encoder and (not can_encode or plan.corpora[code] == SAMPLE)):
                plan.not_run[name] = reason or NO_ENCODER
                continue
            parameters["corpus"] = plan.corpora[code]
            if plan.corpora[code] != SAMPLE:
                trains = code in own or parameters.keys() & {"retrain", "senses", *TRAINED_WITH}
                seconds = experiment.seconds + (experiment.training if trains else 0)
            if own_files := [f for f in parameters.pop("predictions", ()) if rivals[f] == code]:
                parameters["predictions"] = own_files
        cells = sources.code_of(notebooks[name])
        speeds = read_speed()["systems"] if any("study.speed" in cell for cell in cells) else None
        key = fingerprint(cells, identity(parameters), speeds)
        given = with_full_paths(parameters)
        plan.jobs.append(Job(name, notebooks[name], given, key, seconds=seconds))
    plan.jobs.sort(key=lambda job: -job.seconds)  # so that all the workers finish together
    return plan


def _obstacle(corpus: Corpus, experiment: Experiment, parameters: Mapping[str, Any]) -> str:
    """Why the experiment cannot run on the corpus, if it cannot."""
    if lacking := experiment.missing_from(corpus):
        return f"the corpus has no {' and no '.join(lacking)}"
    if LANGUAGES[corpus.language].task == "parsing":
        enough = corpus.splits.get("train") and corpus.held_out
        few = "the corpus has too few documents to train on some and score on others"
        return "" if enough else few
    corpus = restrict_instances(corpus, sense_inventory(corpus, parameters.get("senses", "auto")))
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
        if name in ("corpus", "out"):
            raise DiscourseError(f"Set {name} with --english, --chinese or --out.")
        if name == "path":  # a book may be published, and this chapter would quote the texts
            raise DiscourseError("Study your texts with: discourse sweep your_texts -p path FILE")
        known = {k: v for n in within for k, v in defaults[n].items() if k not in ("corpus", "out")}
        value = validate({name: given[full]}, known)[name]
        for notebook in within:
            if name in defaults[notebook] and value != defaults[notebook][name]:
                chosen[notebook][name] = value
            else:
                chosen[notebook].pop(name, None)
    return chosen
