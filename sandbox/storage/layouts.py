"""Which columns of a table are a world's senses, which its actions, and which are bookkeeping."""

import re
from dataclasses import replace
from typing import NamedTuple

from learners.saved import LARGEST_DATUM
from sandbox.storage.sheets import Sheet
from worlds.cartpole.scene import SENSES

COUNTERS = ("episode", "cycle")
# Names of columns that are never inputs. One that begins with # is the user's way to say so.
ASIDE = re.compile(r"#.*|episode|cycle|unnamed.*|index|idx|id|row|notes?|comments?|remarks?")
# What else a log of a world may hold. In another table, these may be data.
LOGGED = re.compile(
    r"(t|time|time_?stamp|date|elapsed|seconds)(_?[(\[]?(s|ms|sec)[)\]]?)?"
    r"|step|frame|run|trial|seed|reward|done|terminated|truncated"
)


class Layout(NamedTuple):
    """The columns of one kind of world, by which a CSV is understood without its JSON file."""

    actions: tuple[str, ...]
    senses: tuple[str, ...] = ()
    numbered: str = ""  # or else the senses are this word followed by 1, 2, 3…
    sense_range: tuple[float, float] = (-LARGEST_DATUM, LARGEST_DATUM)
    action_range: tuple[float, float] = (-LARGEST_DATUM, LARGEST_DATUM)
    action_unit: str = ""

    def senses_in(self, header: list[str]) -> tuple[str, ...]:
        if not self.numbered:
            return self.senses
        # Matching loosely lets a misspelt last column be missed, rather than passed over.
        found = (re.fullmatch(rf"{self.numbered}+(\d{{1,4}})\D?", name) for name in header)
        numbers = [int(match[1]) for match in found if match]
        count = max([1, *numbers]) + (0 in numbers)  # from v0, the last one will be missed
        return tuple(f"{self.numbered}{number + 1}" for number in range(count))

    def plain_name(self, name: str) -> str:
        """`v7 (right)` as `v7`. Brackets that may give another unit, as in `x (cm)`, are kept."""
        if match := re.fullmatch(r"(\w+?)_?[(\[](.*)[)\]]", name):
            plain, remark = match.groups()
            if self.numbered and re.fullmatch(rf"{self.numbered}\d+", plain):
                return plain
            if plain in self.actions and self.action_unit.lower() in ("", remark):
                return plain
        return name


LAYOUTS = (
    Layout(("d1", "d2"), numbered="v", sense_range=(0, 1), action_range=(-1, 1)),
    Layout(("force",), SENSES, action_unit="N"),
    Layout(("move",), numbered="x", sense_range=(0, 1), action_range=(1, 6)),
)
ACTION_NAMES = frozenset(name for layout in LAYOUTS for name in layout.actions)


def find_layout(sheet: Sheet) -> tuple[Layout | None, Sheet]:
    """The layout whose actions `sheet` names, if any, and `sheet` with that layout's names."""
    for layout in LAYOUTS:
        plain = [layout.plain_name(name) for name in sheet.header]
        if set(layout.actions) & set(plain):
            header = [
                short if plain.count(short) == 1 else name
                for name, short in zip(sheet.header, plain, strict=True)
            ]
            return layout, replace(sheet, header=header)
    return None, sheet


def other_measurements(sheet: Sheet, known: tuple[str, ...]) -> list[int]:
    """The positions of the columns of numbers that are neither `known` nor bookkeeping."""
    others = [
        index
        for index, name in enumerate(sheet.header)
        if not (name in known or ASIDE.fullmatch(name) or LOGGED.fullmatch(name))
        and sheet.is_measured(index)
    ]
    if 0 in others and (not sheet.header[0] or (len(sheet) > 2 and sheet.counts_rows(0))):
        others.remove(0)  # It numbers the rows.
    return others
