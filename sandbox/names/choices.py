"""A name with settings, as users type it: `backprop,epochs=500` or `pursuit,leader.speed=2`."""

import math
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import product
from typing import Any, Self, TypeVar

from controllers.parameters import as_text
from sandbox.names.labels import BEFORE_SETTING, split_name
from worlds.documents import parse_value, unclear_comma
from worlds.errors import InputError, suggest
from worlds.settings import ModelT, check

WORDS = {"true": True, "false": False, "none": None, "null": None}
MAX_VARIANTS = 1000

T = TypeVar("T")


@dataclass(frozen=True)
class Choice:
    label: str  # as typed
    name: str
    written: Mapping[str, Any]  # the settings as text, like those in a YAML file

    @classmethod
    def parse(cls, label: str) -> Self:
        name, *assignments = re.split(BEFORE_SETTING, label)
        settings = {}
        for assignment in assignments:
            key, _, value = assignment.partition("=")
            key = key.strip().replace("-", "_")
            if key in settings:
                raise InputError(f"{label}: {key} is given twice. Keep one.")
            settings[key] = parse_value(value, label)
        return cls(label, name.strip(), settings)

    @property
    def settings(self) -> dict[str, Any]:
        """The settings as Python values, for an estimator, which does not declare their types."""
        return {key: _as_python(value) for key, value in self.written.items()}

    def pick(self, known: Mapping[str, T], kind: str) -> T:
        """What its name stands for among the `known`, each of which is such a `kind`."""
        if self.name not in known:
            raise InputError(f"'{self.name}' is not {kind}. {suggest(self.name, known)}")
        return known[self.name]

    def checked(self, kind: type[ModelT], defaults: Mapping[str, Any] | None = None) -> ModelT:
        """These settings, over the `defaults`, as a checked `kind`."""
        return check(kind, {**(defaults or {}), **self.settings}, lambda _: self.label)


def parse_sweep(text: str) -> tuple[str, list[Any]]:
    """Split what follows `--sweep`, like `rate=0.1,0.5`, into a key and its values."""
    key, _, values = (part.strip() for part in text.partition("="))
    if not (key and values):
        raise InputError(f"--sweep {text}: write it like -l backprop --sweep rate=0.1,0.5.")
    if re.fullmatch(r"0,\d+", values):
        raise InputError(f"--sweep {text}: {unclear_comma(values)}")
    return key, parse_value(f"[{values}]", f"--sweep {text}")


def sweep(labels: Sequence[str], values: Mapping[str, Sequence[Any]]) -> list[str]:
    """Each label with each combination of the settings in `values`."""
    return [varied(label, each) for label in labels for each in combinations(values)]


def combinations(values: Mapping[str, Sequence[Any]]) -> list[dict[str, Any]]:
    count = math.prod(map(len, values.values()))
    if not 1 <= count <= MAX_VARIANTS:
        raise InputError(
            f"sweep of {', '.join(values)}: has {count:,} combinations. "
            f"Give from 1 to the limit of {MAX_VARIANTS:,}."
        )
    return [dict(zip(values, each, strict=True)) for each in product(*values.values())]


def varied(label: str, values: Mapping[str, Any]) -> str:
    """`label` with more settings. If it has a name, they show in that too."""
    settings = [f"{key}={as_text(value)}" for key, value in values.items()]
    name, text = split_name(label)
    renamed = [f"name={' '.join([name, *settings])}"] if text != label else []
    return ",".join([text, *settings, *renamed])


def _as_python(value: Any) -> Any:
    if isinstance(value, list):
        return [_as_python(entry) for entry in value]
    if isinstance(value, dict):
        return {_as_python(key): _as_python(entry) for key, entry in value.items()}
    for number in (int, float):
        with suppress(ValueError):
            return number(value)
    return WORDS.get(value.lower(), value)
