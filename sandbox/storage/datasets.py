"""Examples: each pairs an action with the senses from just before it."""

import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeAlias

import numpy as np

from sandbox.storage.files import atomic_write, check_writable, write_rows
from sandbox.storage.layouts import (
    ACTION_NAMES,
    COUNTERS,
    LAYOUTS,
    Layout,
    find_layout,
    other_measurements,
)
from sandbox.storage.sheets import Sheet
from worlds.arrays import Floats
from worlds.errors import InputError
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
        """Write the CSV, whose numbers read back exactly, and its origin in a JSON file beside."""
        path = Path(path)
        check_dataset_path(path, force)
        header = [*self.sense_names, *self.action_names, *self.bookkeeping]
        examples = zip(self.senses, self.actions, *self.bookkeeping.values(), strict=True)
        rows = ([*senses.tolist(), *actions.tolist(), *rest] for senses, actions, *rest in examples)
        origin = {"dataset_format": FORMAT, **self.origin}
        with atomic_write(path.with_suffix(".json")) as notes:
            notes.write_text(json.dumps(origin, indent=2) + "\n", encoding="utf-8")
            write_rows(path, header, rows)

    @classmethod
    def load(cls, source: "Tabular") -> Self:
        """Read a world's examples from a CSV file, a workbook or a DataFrame."""
        if isinstance(source, cls):
            return source
        given = read_sheet(source)
        layout, sheet = find_layout(given)
        if layout is None:
            wanted = " or ".join(", ".join(layout.actions) for layout in LAYOUTS)
            raise InputError(
                f"{sheet.path}: has no action columns. Its header should name {wanted}."
            )
        sense_names = layout.senses_in(sheet.header)
        _check_columns(sheet, sense_names + layout.actions)
        senses, actions = _values(sheet, sense_names, layout)
        origin = _origin(sheet.path) if isinstance(source, str | Path) else {}
        if layout.action_unit and not origin and layout.actions[0] in given.header:
            _refuse_action_codes(sheet, layout, actions)
        return cls(sense_names, layout.actions, senses, actions, _counters(sheet), origin)


Tabular: TypeAlias = "str | Path | Dataset | pd.DataFrame"


def read_sheet(source: Tabular, expected: Collection[str] = ()) -> Sheet:
    import pandas as pd

    if isinstance(source, str | Path):
        return Sheet.read(Path(source), {*ACTION_NAMES, *expected})
    if isinstance(source, Dataset):
        return Sheet.of(source.to_frame())
    if not isinstance(source, pd.DataFrame):
        raise InputError(f"Give a CSV file, a Dataset or a DataFrame, not {type(source).__name__}.")
    return Sheet.of(source)


def check_dataset_path(path: Path, force: bool) -> None:
    """Refuse a name whose CSV, or whose JSON file, may not be written."""
    if path.suffix.lower() != ".csv":
        raise InputError(f"{path}: a dataset is a CSV file. End its name with .csv.")
    check_writable(path, force)
    notes = path.with_suffix(".json")
    if notes.exists() and not _origin(path):
        raise InputError(f"{notes}: is in the way of the dataset's notes. Choose another name.")
    check_writable(notes, force)


def _check_columns(sheet: Sheet, names: tuple[str, ...]) -> None:
    """Refuse a table that lacks one of `names`, or has readings that would be passed over."""
    if missing := [name for name in names if name not in sheet.header]:
        others = [name for name in sheet.header if name and name not in names + COUNTERS]
        hint = f"Is it one of {', '.join(others)}?" if others else "Add it."
        raise InputError(f"{sheet.path}: has no column {missing[0]}. {hint}")
    if unknown := other_measurements(sheet, names):
        listed = ", ".join(sheet.header[index] or f"column {index + 1}" for index in unknown)
        raise InputError(
            f"{sheet.path}: has numbers under {listed:.200}, which this world neither senses nor "
            "does. Correct the heading, or begin it with # to leave the column out."
        )


def _values(sheet: Sheet, senses: tuple[str, ...], layout: Layout) -> list[Floats]:
    """The senses and the actions, each within its range."""
    names = senses + layout.actions
    values = sheet.numbers(names)
    ranges = [layout.sense_range] * len(senses) + [layout.action_range] * len(layout.actions)
    low, high = np.transpose(ranges)
    if (outside := (values < low) | (values > high)).any():
        row, index = divmod(int(outside.argmax()), len(names))
        fault = f"must be from {low[index]:g} to {high[index]:g}, got {values[row, index]:g}."
        raise sheet.error(row, names[index], fault)
    return np.hsplit(values, [len(senses)])


def _refuse_action_codes(sheet: Sheet, layout: Layout, actions: Floats) -> None:
    """Refuse actions such as 0 for left and 1 for right, where an amount is expected."""
    values = np.unique(actions)
    if len(values) > 1 and np.isin(values, ACTION_CODES).all():
        name, unit = layout.actions[0], layout.action_unit
        raise InputError(
            f"{sheet.path}, column {name}: holds only {' and '.join(f'{n:g}' for n in values)}, "
            f"which look like codes for actions, but would be taken as amounts in {unit}. Write "
            f"the amounts, like -10 and 10 or, if these are meant, head it '{name} ({unit})'."
        )


def _counters(sheet: Sheet) -> dict[str, list[int]]:
    """The episode and cycle columns, where they are whole numbers throughout."""
    columns = {name: sheet.column(name) for name in COUNTERS if name in sheet.header}
    for name, cells in columns.items():
        if sheet.is_numeric(name) and cells[-1][:1].isalpha():
            fault = f"{cells[-1]!r:.40} looks like a summary's label. Delete the row, or number it."
            raise sheet.error(-1, name, fault)
    return {
        name: list(map(int, cells))
        for name, cells in columns.items()
        if all(cell.isdecimal() and len(cell) < 19 for cell in cells)
    }


def _origin(path: Path) -> dict[str, Any]:
    """The notes beside a CSV. They are optional, so a file that is not ours is passed over."""
    try:
        notes = json.loads(read_bytes(path.with_suffix(".json"), megabytes=1))
    except (ValueError, RecursionError):
        return {}
    return notes if isinstance(notes, dict) and "dataset_format" in notes else {}
