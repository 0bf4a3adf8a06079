"""Examples: each pairs an action with the senses from just before it."""

import json
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self, TypeAlias

import numpy as np

from learners.saved import LARGEST_DATUM
from sandbox.files import claim, replacing
from sandbox.sheets import Sheet
from worlds.arrays import Floats
from worlds.cartpole.scene import SENSES
from worlds.errors import InputError
from worlds.text import read_bytes

if TYPE_CHECKING:
    import pandas as pd

FORMAT = 1
BOOKKEEPING = ("episode", "cycle")


class Layout(NamedTuple):
    """The columns of one kind of world, by which a CSV is understood without its JSON file."""

    actions: tuple[str, ...]
    senses: tuple[str, ...] = ()
    numbered: str = ""  # or else the senses are this word followed by 1, 2, 3…
    sense_range: tuple[float, float] = (-LARGEST_DATUM, LARGEST_DATUM)
    action_range: tuple[float, float] = (-LARGEST_DATUM, LARGEST_DATUM)

    def senses_in(self, header: list[str]) -> tuple[str, ...]:
        if not self.numbered:
            return self.senses
        # Matching loosely lets a misspelt last column be missed, rather than passed over.
        found = (re.fullmatch(rf"{self.numbered}+(\d{{1,4}})\D?", name) for name in header)
        numbers = [int(match[1]) for match in found if match]
        count = max([1, *numbers]) + (0 in numbers)  # from v0, the last one will be missed
        return tuple(f"{self.numbered}{number + 1}" for number in range(count))


LAYOUTS = (
    Layout(("d1", "d2"), numbered="v", sense_range=(0, 1), action_range=(-1, 1)),
    Layout(("force",), SENSES),
    Layout(("move",), numbered="x", sense_range=(0, 1), action_range=(1, 6)),
)
ACTION_NAMES = frozenset(name for layout in LAYOUTS for name in layout.actions)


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
        values = np.hstack([self.senses, self.actions]).T.tolist()
        names = self.sense_names + self.action_names
        return {**dict(zip(names, values, strict=True)), **self.bookkeeping}

    def to_frame(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(self.columns())

    def save(self, path: str | Path, force: bool = False) -> None:
        """Write the CSV, whose numbers read back exactly, and its origin in a JSON file beside."""
        path = Path(path)
        claim_dataset(path, force)
        columns = self.columns()
        origin = {"dataset_format": FORMAT, **self.origin}
        with replacing(path.with_suffix(".json")) as notes, replacing(path) as table:
            notes.write_text(json.dumps(origin, indent=2) + "\n", encoding="utf-8")
            with table.open("w", encoding="utf-8") as file:
                print(*columns, sep=",", file=file)
                for row in zip(*columns.values(), strict=True):
                    print(",".join(map(repr, row)), file=file)

    @classmethod
    def load(cls, source: "Tabular") -> Self:
        sheet = read_sheet(source)
        path, layout = sheet.path, find_layout(sheet)
        if layout is None:
            wanted = " or ".join(", ".join(layout.actions) for layout in LAYOUTS)
            raise InputError(f"{path}: has no action columns. Its header should name {wanted}.")
        senses = layout.senses_in(sheet.header)
        names = senses + layout.actions
        if missing := [name for name in names if name not in sheet.header]:
            others = [name for name in sheet.header if name and name not in names + BOOKKEEPING]
            hint = f"Is it one of {', '.join(others)}?" if others else "Add it."
            raise InputError(f"{path}: has no column {missing[0]}. {hint}")
        values = sheet.numbers(names)
        ranges = [layout.sense_range] * len(senses) + [layout.action_range] * len(layout.actions)
        low, high = np.transpose(ranges)
        for row, index in np.argwhere((values < low) | (values > high))[:1]:
            fault = f"must be from {low[index]:g} to {high[index]:g}, got {values[row, index]:g}."
            raise sheet.error(row, names[index], fault)
        counters = {name: sheet.column(name) for name in BOOKKEEPING if name in sheet.header}
        bookkeeping = {
            name: list(map(int, cells))
            for name, cells in counters.items()
            if all(cell.isdecimal() and len(cell) < 19 for cell in cells)
        }
        inputs, outputs = (part.copy() for part in np.hsplit(values, [len(senses)]))
        origin = _origin(path) if isinstance(source, str | Path) else {}
        return cls(senses, layout.actions, inputs, outputs, bookkeeping, origin)


Tabular: TypeAlias = "str | Path | Dataset | pd.DataFrame"


def read_sheet(source: Tabular, expected: Collection[str] = ()) -> Sheet:
    if isinstance(source, str | Path):
        return Sheet.read(Path(source), {*ACTION_NAMES, *expected})
    if isinstance(source, Dataset):
        return Sheet.of(source.columns())
    if not hasattr(source, "to_dict"):
        raise InputError(f"Give a CSV file, a Dataset or a DataFrame, not {type(source).__name__}.")
    return Sheet.of(source.to_dict("list"))


def find_layout(sheet: Sheet) -> Layout | None:
    return next((layout for layout in LAYOUTS if set(layout.actions) & set(sheet.header)), None)


def claim_dataset(path: Path, force: bool) -> None:
    """Refuse a name whose CSV, or whose JSON file, may not be written."""
    if path.suffix.lower() != ".csv":
        raise InputError(f"{path}: a dataset is a CSV file. End its name with .csv.")
    claim(path, force)
    notes = path.with_suffix(".json")
    if notes.exists() and not _origin(path):
        raise InputError(f"{notes}: is in the way of the dataset's notes. Choose another name.")


def _origin(path: Path) -> dict[str, Any]:
    """The notes beside a CSV. They are optional, so a file that is not ours is passed over."""
    try:
        notes = json.loads(read_bytes(path.with_suffix(".json"), megabytes=1))
    except (ValueError, RecursionError):
        return {}
    return notes if isinstance(notes, dict) and "dataset_format" in notes else {}
