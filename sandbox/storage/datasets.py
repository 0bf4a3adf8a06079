"""Examples: each pairs an action with the senses from just before it."""

import json
from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass, field, replace
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeAlias

import numpy as np

from learners.saved import LARGEST_DATUM
from sandbox.storage.columns import COUNTERS, find_columns, noted_columns, other_measurements
from sandbox.storage.files import atomic_write, check_writable, write_rows
from sandbox.storage.headers import heading
from sandbox.storage.sheets import Sheet
from worlds.arrays import Bools, Floats
from worlds.columns import ACTION_NAMES, UNITS, Columns, usual_columns
from worlds.errors import InputError
from worlds.spec import Channel, Spec
from worlds.text import read_bytes

if TYPE_CHECKING:
    import pandas as pd

FORMAT = 1
ACTION_CODES = (-1, 0, 1, 2)  # how other programs number a few actions


@dataclass(frozen=True, eq=False)
class Dataset:
    sense_names: tuple[str, ...]
    action_names: tuple[str, ...]
    senses: Floats  # (examples, senses)
    actions: Floats  # (examples, actions)
    bookkeeping: Mapping[str, list[Any]] = field(default_factory=dict)  # never inputs
    origin: Mapping[str, Any] = field(default_factory=dict)  # scene, teacher, seed, sampling
    channels: Columns = field(default_factory=Columns)  # by default, as far as the names tell

    def __post_init__(self) -> None:
        channels = describe(self.sense_names, self.action_names, self.channels)
        object.__setattr__(self, "channels", channels)

    @classmethod
    def recorded(
        cls,
        spec: Spec,
        senses: Floats,
        actions: Floats,
        bookkeeping: Mapping[str, list[Any]],
        origin: Mapping[str, Any],
    ) -> Self:
        """Examples from a world. A sense that left its range is noted as unbounded, to load."""
        sensed = tuple(
            channel if _within(channel, values).all() else replace(channel, bounded=False)
            for channel, values in zip(spec.senses, senses.T, strict=True)
        )
        names, channels = (spec.sense_names, spec.action_names), Columns(sensed, spec.actions)
        return cls(*names, senses, actions, bookkeeping, origin, channels)

    def __len__(self) -> int:
        return len(self.senses)

    def __repr__(self) -> str:
        names = f"{', '.join(self.sense_names)} -> {', '.join(self.action_names)}"
        return f"<Dataset of {len(self)} examples: {names}>"

    @property
    def choices(self) -> list[float]:
        """The values of a lone action, if they are few enough to be choices rather than amounts."""
        values = np.unique(self.actions)
        return values.tolist() if len(self.action_names) == 1 and len(values) <= 6 else []

    def columns(self) -> dict[str, list[Any]]:
        return {name: column.tolist() for name, column in self.to_frame().items()}

    def to_frame(self) -> "pd.DataFrame":
        import pandas as pd

        names = self.sense_names + self.action_names
        values = dict(zip(names, [*self.senses.T, *self.actions.T], strict=True))
        return pd.DataFrame({**values, **self.bookkeeping})

    def save(self, path: str | Path, force: bool = False) -> None:
        """Write the CSV, whose numbers read back exactly, and a JSON file of notes beside it."""
        path = Path(path)
        check_dataset_path(path, force)
        header = [*self.sense_names, *self.action_names, *self.bookkeeping]
        examples = zip(self.senses, self.actions, *self.bookkeeping.values(), strict=True)
        rows = ([*senses.tolist(), *actions.tolist(), *rest] for senses, actions, *rest in examples)
        origin = {"dataset_format": FORMAT, **self.origin, "channels": as_json(self.channels)}
        with atomic_write(path.with_suffix(".json")) as notes:
            notes.write_text(json.dumps(origin, indent=2) + "\n", encoding="utf-8")
            write_rows(path, header, rows)

    @classmethod
    def load(cls, source: "Tabular") -> Self:
        """Read a world's examples from a CSV file, a workbook or a DataFrame."""
        if isinstance(source, cls):
            return source
        given, notes = read_sheet(source)
        columns, sheet = find_columns(given, notes)
        _check_columns(sheet, columns, is_recorded=bool(notes))
        senses, actions = np.hsplit(_values(sheet, columns), [len(columns.senses)])
        if not notes and (action := columns.actions[0].name) in UNITS and action in given.header:
            _refuse_action_codes(sheet, action, actions)
        sense_names, action_names = (tuple(each.name for each in side) for side in columns)
        origin = {key: value for key, value in notes.items() if key != "channels"}
        counters = _counters(sheet, columns)
        return cls(sense_names, action_names, senses, actions, counters, origin, columns)


Tabular: TypeAlias = "str | Path | Dataset | pd.DataFrame"


def describe(senses: tuple[str, ...], actions: tuple[str, ...], known: Columns) -> Columns:
    """A channel for each name: the `known` one, or else what the name alone tells."""
    channels = usual_columns(senses + actions).by_name | known.by_name
    return Columns._make(
        tuple(channels.get(name) or Channel(name, bounded=False) for name in names)
        for names in (senses, actions)
    )


def as_json(columns: Columns) -> dict[str, Any]:
    return {side: list(map(asdict, channels)) for side, channels in columns._asdict().items()}


def read_sheet(source: Tabular, expected: Collection[str] = ()) -> tuple[Sheet, dict[str, Any]]:
    """A table, and its notes if it is a recording."""
    import pandas as pd

    if isinstance(source, str | Path):
        notes = _notes(Path(source))
        noted = [heading(action.name) for action in noted_columns(notes, source).actions]
        return Sheet.read(Path(source), {*chain(*ACTION_NAMES), *noted, *expected}), notes
    if isinstance(source, Dataset):
        return Sheet.of(source.to_frame()), {"channels": as_json(source.channels)}
    if not isinstance(source, pd.DataFrame):
        raise InputError(f"Give a CSV file, a Dataset or a DataFrame, not {type(source).__name__}.")
    return Sheet.of(source), {}


def check_dataset_path(path: Path, force: bool) -> None:
    """Refuse a name whose CSV, or whose JSON file, may not be written."""
    if path.suffix.lower() != ".csv":
        raise InputError(f"{path}: a dataset is a CSV file. End its name with .csv.")
    check_writable(path, force)
    notes = path.with_suffix(".json")
    if notes.exists() and not _notes(path):
        raise InputError(f"{notes}: is in the way of the dataset's notes. Choose another name.")
    check_writable(notes, force)


def _check_columns(sheet: Sheet, columns: Columns, is_recorded: bool) -> None:
    """Refuse a table that lacks a channel, or has readings that would be passed over."""
    if not columns.actions:
        raise InputError(
            f"{sheet.path}: has no action columns. Its header should name "
            f"{' or '.join(map(', '.join, ACTION_NAMES))}. Other actions need the .json file "
            "that record wrote beside it."
        )
    names = tuple(map(heading, columns.by_name))
    if missing := [name for name in names if name not in sheet.header]:
        unknown = [sheet.header[index] for index in other_measurements(sheet, columns)]
        unknown += [sense.name for sense in columns.senses if not (is_recorded or sense.mirror)]
        others = [name for name in unknown if name and name in sheet.header]
        hint = f"Is it one of {', '.join(others):.200}?" if others else "Add it."
        if is_recorded:
            hint += " To train without it, delete the .json file that lists it."
        raise InputError(f"{sheet.path}: has no column {missing[0]}. {hint}")
    if not is_recorded and (unnamed := other_measurements(sheet, columns)):
        raise InputError(
            f"{sheet.path}: has numbers under column {unnamed[0] + 1}, which has no heading. "
            "Name it, or head it # to leave it out."
        )
    if not columns.senses:
        raise InputError(f"{sheet.path}: has no column of senses beside its actions. Add one.")


def _values(sheet: Sheet, columns: Columns) -> Floats:
    """The senses and then the actions, each within its range."""
    channels = columns.senses + columns.actions
    values = sheet.numbers([heading(channel.name) for channel in channels])
    for channel, column in zip(channels, values.T, strict=True):
        if not (within := _within(channel, column)).all():
            (low, high), row = _limits(channel), int(within.argmin())
            fault = f"must be from {low:g} to {high:g}, got {column[row]:g}."
            raise sheet.error(row, channel.name, fault)
    return values


def _limits(channel: Channel) -> tuple[float, float]:
    low, high = (channel.low, channel.high) if channel.bounded else (-np.inf, np.inf)
    return max(low, -LARGEST_DATUM), min(high, LARGEST_DATUM)


def _within(channel: Channel, values: Floats) -> Bools:
    low, high = _limits(channel)
    return (low <= values) & (values <= high)


def _refuse_action_codes(sheet: Sheet, name: str, actions: Floats) -> None:
    """Refuse actions such as 0 for left and 1 for right, where an amount is expected."""
    values = np.unique(actions)
    if len(values) > 1 and np.isin(values, ACTION_CODES).all():
        unit = UNITS[name]
        raise InputError(
            f"{sheet.path}, column {name}: holds only {' and '.join(f'{n:g}' for n in values)}, "
            f"which look like codes for actions, but would be taken as amounts in {unit}. Write "
            f"the amounts, like -10 and 10 or, if these are meant, head it '{name} ({unit})'."
        )


def _counters(sheet: Sheet, channels: Columns) -> dict[str, list[int]]:
    """The episode, cycle and robot columns, where they are whole numbers throughout."""
    names = [name for name in COUNTERS if name in sheet.header and name not in channels.by_name]
    columns = {name: sheet.column(name) for name in names}
    for name, cells in columns.items():
        if sheet.is_numeric(name) and cells[-1][:1].isalpha():
            fault = f"{cells[-1]!r:.40} looks like a summary's label. Delete the row, or number it."
            raise sheet.error(-1, name, fault)
    return {
        name: list(map(int, cells))
        for name, cells in columns.items()
        if all(cell.isdecimal() and len(cell) < 19 for cell in cells)
    }


def _notes(path: Path) -> dict[str, Any]:
    """The notes beside a CSV. They are optional, so a file that is not ours is passed over."""
    try:
        notes = json.loads(read_bytes(path.with_suffix(".json"), megabytes=1))
    except (ValueError, RecursionError):
        return {}
    return notes if isinstance(notes, dict) and "dataset_format" in notes else {}
