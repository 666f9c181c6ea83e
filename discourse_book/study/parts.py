"""The parts of a system as plain data, and where they depart from a paper's method."""

import re
from collections.abc import Iterator, Mapping
from inspect import isroutine
from typing import Any

from discourse_core.chinese.features import MarkerSum
from discourse_core.chinese.labeller import PaperLabeller
from discourse_core.chinese.lexicon import as_lexicon, read_lexicon
from discourse_core.english.parser import STAGES, make_parser

# What the papers leave open. Another value is another reading, and not another method.
OPEN = {
    *("c_grid", "repeats", "inner_folds", "class_weight", "seed", "min_count", "binary"),
    *("inventory", "c", "matching", "label_share", "constraints", "contested", "drops", "last3"),
    *("min_share", "trim"),
}


def describe(system: Any) -> dict[str, str]:
    """Each part and setting of a system, under the name by which ``set_params`` knows it.

    >>> from discourse_core.english.sentence_filter import SentenceFilter
    >>> describe(SentenceFilter())
    {'system': 'SentenceFilter', 'drops': 'relation', 'paragraphs': 'True'}
    """
    described = {"system": _as_text(system)}
    for place, value in _settings(system):
        described[place] = _as_text(value, place.rpartition("__")[2])
    return described


def _settings(system: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(system, PaperLabeller):  # spell out what its defaults stand for
        settings = system.get_params(deep=False) | {"features": system.new_features()}
        del settings["lexicon"], settings["rules"]
    elif hasattr(system, "transformer_list"):
        settings = dict(system.transformer_list) | {"weights": system.transformer_weights}
    else:
        settings = system.get_params(deep=False) if hasattr(system, "get_params") else {}
    for name, value in settings.items():
        yield name, value
        if name != "estimator":
            yield from ((f"{name}__{place}", inner) for place, inner in _settings(value))


def _as_text(value: Any, name: str = "") -> str:
    if name == "lexicon":
        lexicon = as_lexicon(value)
        return f"{len(lexicon):,} markers ({lexicon.digest})"
    if isinstance(value, list | tuple):
        return ",".join(map(_as_text, value))
    if isroutine(value):
        return value.__name__
    if hasattr(value, "get_params") and name != "estimator":  # its settings are listed apart
        return _class_name(value)
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return " ".join(re.sub(r" at 0x\w+", "", str(value)).split())


def _class_name(value: Any) -> str:
    """A reader's class may have the name of one of ours."""
    name, package = type(value).__name__, type(value).__module__.partition(".")[0]
    return name if package in ("discourse_core", "discourse_book", "sklearn") else f"your {name}"


def departures(system: Any) -> list[str]:
    """How a labeller, a parser or one of its stages differs from the paper's.

    >>> from sklearn.svm import LinearSVC
    >>> departures(make_parser(c=10)), departures(make_parser(estimator=LinearSVC()))
    ([], ['estimator = LinearSVC()'])
    """
    parser = make_parser()
    lexicon = read_lexicon()  # afresh, since the one in use may have been changed
    papers = [PaperLabeller(lexicon=lexicon), MarkerSum(lexicon), parser]
    papers += [getattr(parser, stage) for stage in STAGES]
    mine = describe(system)
    for paper in papers:
        if isinstance(system, type(paper)):
            return list(dict.fromkeys(_differences(mine, describe(paper))))
    return [f"system = {mine['system']}"]


def _differences(mine: Mapping[str, str], papers: Mapping[str, str]) -> Iterator[str]:
    """A part that was added or cut is named once, and not again for each of its settings."""
    cut = []
    for place in {**mine, **papers}:
        owner, _, name = place.rpartition("__")
        comparable = not owner or (owner in mine and owner in papers)
        if comparable and name not in OPEN and mine.get(place) != papers.get(place):
            if place in mine:
                yield f"{name} = {mine[place] or 'none'}"
            else:
                cut.append(name)
    if cut:
        yield f"without {', '.join(cut)}"
