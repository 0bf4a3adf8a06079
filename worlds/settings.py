"""Checked settings: the base of every scene, and plain messages for what they refuse."""

import re
from collections.abc import Callable, Mapping
from typing import Annotated, Any, ClassVar, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    ValidationError,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    model_validator,
)
from pydantic_core import ErrorDetails, PydanticCustomError

from worlds.errors import InputError, suggest

KeyPath = tuple[str | int, ...]
ModelT = TypeVar("ModelT", bound=BaseModel)
SettingsT = TypeVar("SettingsT", bound="Settings")
Share = Annotated[float, Field(ge=0, le=1)]
ROUND_BRACKETS = "has round brackets. Write a list in square ones, such as [1, 1]"
NO_RANGE = (
    "cannot be drawn from a range. In `animat` or a team, these can: speed, turn_degrees, mass, "
    "motors.delay, and the noise of motors, rays and sensors"
)

# What a value must be, by the type of pydantic's error.
BOUNDS = {
    "greater_than": "must be greater than {gt:.12g}",
    "greater_than_equal": "must be at least {ge:.12g}",
    "less_than": "must be less than {lt:.12g}",
    "less_than_equal": "must be at most {le:.12g}",
    "finite_number": "must be a finite number",
}
WANTED = {
    **BOUNDS,
    **dict.fromkeys(["int_type", "int_parsing", "int_from_float"], "must be a whole number"),
    **dict.fromkeys(["float_type", "float_parsing"], "must be a valid number"),
    **dict.fromkeys(["bool_type", "bool_parsing"], "must be true or false"),
    **dict.fromkeys(["model_type", "dict_type"], "must hold 'key: value' settings"),
    **dict.fromkeys(["tuple_type", "list_type"], "must be a list in [brackets]"),
    "string_type": "must be text",
    "literal_error": "must be {expected}",
    "too_short": "must have {min_length} or more entries",
    "too_long": "must have at most {max_length} entries",
}


class Settings(BaseModel):
    """A frozen group of values. A field's description is its comment in `animat show`."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)
    shown_in_full: ClassVar[bool] = False  # even in a list, whose entries are otherwise one line

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, given: Any) -> Any:
        for key in given if isinstance(given, Mapping) else ():
            if key not in cls.model_fields:
                context = {"key": key, "hint": suggest(str(key), cls.model_fields)}
                raise PydanticCustomError("unknown_key", "is not a setting. {hint}", context)
        return given


class Scene(Settings):
    """What every world's scene has."""

    task: str = Field(description="the rules; whatever is left out takes this task's defaults")
    cycles: int = Field(500, ge=1, le=10**9, description="an episode ends after this many")


def _span(ends: tuple[float, float]) -> tuple[float, float]:
    if ends[0] > ends[1]:
        raise ValueError(f"must be [lowest, highest], got {list(ends)}")
    return ends


ORDERED = AfterValidator(_span)  # for a pair that is a range to draw from


def or_word(word: str) -> WrapValidator:
    """For a field that takes a value or one word, with one message instead of one for each."""

    def validate(given: Any, handler: ValidatorFunctionWrapHandler) -> Any:
        try:
            return handler(given)
        except ValidationError as error:
            fault = error.errors()[0]
        if fault["type"] == "missing":
            raise ValueError(f"must have two entries or be '{word}', got {given!r:.60}")
        raise ValueError(_complaint(fault, f" or '{word}'"))

    return WrapValidator(validate)


def check(kind: type[ModelT], given: Mapping[str, Any], source: Callable[[KeyPath], str]) -> ModelT:
    """Build `kind`, or explain the first fault. `source` says where a key was written."""
    try:
        return kind.model_validate(given)
    except ValidationError as error:
        fault = error.errors()[0]
    place = fault["loc"] + ((fault["ctx"]["key"],) if fault["type"] == "unknown_key" else ())
    sentence = f"{dotted(place)} {_complaint(fault)}" if place else _complaint(fault)
    raise InputError(f"{source(place)}: {sentence}")


def dotted(place: KeyPath) -> str:
    """A key as `--set` takes it: `objects.0.radius`."""
    return ".".join(map(str, place))


def _is_misplaced_range(fault: ErrorDetails) -> bool:
    given = fault["input"]
    return fault["type"] != "bad_range" and isinstance(given, dict) and [*given] == ["between"]


def _complaint(fault: ErrorDetails, alternative: str = "") -> str:
    """What is wrong with a value, to follow its key. `alternative` is what else it may be."""
    kind, context = fault["type"], fault.get("ctx", {})
    if _is_misplaced_range(fault):
        return NO_RANGE
    if kind == "value_error":
        return str(context["error"])
    if kind in ("unknown_key", "bad_range"):
        return fault["msg"]
    if kind == "literal_error" and (words := re.findall(r"'(.*?)'", context["expected"])):
        return f"cannot be {fault['input']!r:.60}. {suggest(str(fault['input']), words)}"
    if kind == "missing":
        return "is missing; add it"
    if kind == "tuple_type" and str(fault["input"]).startswith("("):
        return ROUND_BRACKETS
    wanted = WANTED[kind].format(**context) if kind in WANTED else f"is refused ({fault['msg']})"
    # Quotes show that a value was taken as text, which is beside the point if it is out of range.
    given = str(fault["input"]) if kind in BOUNDS else repr(fault["input"])
    return f"{wanted}{alternative}, got {given:.60}"
