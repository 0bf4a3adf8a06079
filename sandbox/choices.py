"""A name with settings, as users type it: `backprop,epochs=500` or `pursuit,leader.speed=2`."""

import ast
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, Self

from worlds.errors import InputError, suggest
from worlds.settings import ModelT, check

WORDS = {"true": True, "false": False, "none": None, "null": None}


@dataclass(frozen=True)
class Choice:
    label: str  # as typed
    name: str
    settings: Mapping[str, Any]

    @classmethod
    def parse(cls, label: str) -> Self:
        name, *assignments = re.split(r",(?=\s*[\w.-]+\s*=)", label)
        settings = {}
        for assignment in assignments:
            key, _, value = assignment.partition("=")
            key = key.strip().replace("-", "_")
            if key in settings:
                raise InputError(f"{label}: {key} is given twice. Keep one.")
            settings[key] = _literal(value.strip())
        return cls(label, name.strip(), settings)

    def checked(self, kind: type[ModelT], defaults: Mapping[str, Any] | None = None) -> ModelT:
        """These settings as a `kind`, for a learner whose settings are all numbers."""
        for key, value in self.settings.items():
            if key not in kind.model_fields:
                hint = suggest(key, kind.model_fields)
                raise InputError(f"{self.label}: {key} is not a setting of {self.name}. {hint}")
            if isinstance(value, bool):
                raise InputError(f"{self.label}: {key} must be a number, got {value}")
        return check(kind, {**(defaults or {}), **self.settings}, lambda _: self.label)


def sweep(labels: Iterable[str], values: Mapping[str, Sequence[Any]]) -> list[str]:
    """Each label with each combination of the settings in `values`."""
    options = [[f"{key}={_typed(value)}" for value in listed] for key, listed in values.items()]
    return [",".join(parts) for parts in product(labels, *options)]


def _typed(value: Any) -> str:
    listed = isinstance(value, list | tuple)
    return f"[{','.join(map(_typed, value))}]" if listed else str(value)


def _literal(text: str) -> Any:
    try:
        return WORDS[text.lower()] if text.lower() in WORDS else ast.literal_eval(text)
    except (ValueError, SyntaxError):
        return text
