"""Every notebook parameter, checked in one place for papermill, flags and YAML alike."""

from collections.abc import Collection, Mapping
from difflib import get_close_matches
from pathlib import PurePath
from typing import Annotated, Any, Literal

import yaml
from pydantic import BeforeValidator, Field, TypeAdapter, ValidationError

from discourse_core.chinese.features import make_features
from discourse_core.chinese.lexicon import read_lexicon
from discourse_core.choices import ALLOWED, check
from discourse_core.errors import DiscourseError


def _as_list(value: Any) -> Any:
    """``papermill -p`` passes a list as one string, such as ``F5,F7`` or ``[0.1, 1]``."""
    if isinstance(value, str):
        return [item.strip(" '\"") for item in value.strip("[]()").split(",") if item.strip()]
    return [value] if isinstance(value, int | float) else value


def _as_mapping(value: Any) -> Any:
    try:
        return yaml.safe_load(value) if isinstance(value, str) else value
    except yaml.YAMLError:
        return value


def _list_of(item: Any) -> Any:
    return Annotated[list[item], Field(min_length=1), BeforeValidator(_as_list)]


_Text = Annotated[str, BeforeValidator(lambda v: str(v) if isinstance(v, int | PurePath) else v)]
_Share = Annotated[float, Field(gt=0, le=1)]
_Count = Annotated[int, Field(ge=1)]
_Feature = Annotated[str, BeforeValidator(lambda name: str(name).upper())]
_Splits = dict[
    Literal["train", "dev", "test", "blind"], Annotated[list[str], BeforeValidator(_as_list)]
]


def _type_of(default: Any) -> Any:
    if isinstance(default, list) and default:
        return _list_of(_type_of(default[0]))
    return {bool: bool, int: int | float, float: float, str: _Text | None}.get(type(default), Any)


# The library's own settings get only their type here, and its check says what they may be.
TYPES: dict[str, Any] = {
    "corpus": _Text | None,
    "out": _Text,
    "seed": Annotated[int, Field(ge=0, lt=2**31)],
    "quote": bool,
    "offline": bool,
    "text": _Text,
    "scheduler": str | None,
    "path": _Text | None,
    "column": _Text | None,
    "group": _Text | None,
    "pair": _Text | None,
    "system": _Text | None,
    "senses": Literal["auto", "all", "shared-task", "paper"] | _list_of(str),
    "predictions": _list_of(str) | None,
    # Chinese
    "folds": Annotated[int, Field(le=100)],
    "features": _list_of(_Feature),
    "lexicon_file": _Text | None,
    "c_grid": _list_of(float),
    "repeats": int,
    "class_weight": str | None,
    "min_count": Annotated[int, Field(ge=2)],
    "pmi_floors": _list_of(_Count),
    # English
    "splits": Annotated[_Splits | None, BeforeValidator(_as_mapping)],
    "scorer": str,
    "inventory": str,
    "c": float,
    "constraints": bool,
    "matching": str,
    "drops": str,
    "label_share": float,
    "rebuild_share": float,
    "contested": str,
    "min_share": float,
    # Ours
    "shares": _list_of(_Share),
    "encoder": str,
    "retrain": bool,
    "epochs": _Count,
    # The third week of the course
    "language_model": str,
    "instances": _Count,
    "documents": Annotated[int, Field(ge=2)],
    "passes": _Count,
}


def suggest(name: str, known: Collection[str]) -> str:
    close = get_close_matches(name, known, 1)
    return f"Did you mean {close[0]!r}?" if close else f"Choose from {', '.join(known)}."


def validate(parameters: Mapping[str, Any], known: Mapping[str, Any] = TYPES) -> dict[str, Any]:
    """The parameters with their proper types, or an error that names the bad one.

    >>> validate({"c_grid": "0.1,1", "features": "f5"})
    {'c_grid': [0.1, 1.0], 'features': ['F5']}
    """
    checked = {}
    for name, value in parameters.items():
        if name not in known:
            raise DiscourseError(f"Unknown parameter {name!r}. {suggest(name, known)}")
        # A parameter that someone added to their own notebook has the type of its default.
        wanted = TYPES.get(name) or _type_of(known[name])
        given = None if isinstance(value, str) and value in ("None", "null") else value
        try:
            checked[name] = TypeAdapter(wanted).validate_python(given)
        except ValidationError as error:
            raise DiscourseError(
                f"Parameter {name} cannot be {value!r}. {error.errors()[0]['msg']}."
            ) from None
        if name in TYPES:
            _check_as_the_library_does(name, checked[name])
    return checked


def _check_as_the_library_does(name: str, value: Any) -> None:
    """So that a sweep or a build stops before it starts, with the error that Python would give."""
    if name in ("scorer", "inventory") and value == "auto":
        return
    if name in ALLOWED:
        check(**{name: value})
    elif name == "features":
        make_features(value)
    elif name == "lexicon_file" and value:
        read_lexicon(value)
