"""Which columns of a world's table are senses, which are actions, and which are bookkeeping."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from pydantic import TypeAdapter, ValidationError

from sandbox.storage.headers import heading
from sandbox.storage.sheets import Sheet
from worlds.columns import UNITS, Columns, usual_columns
from worlds.errors import InputError
from worlds.spec import Channel

COUNTERS = ("episode", "cycle", "robot")
# A heading that begins with # is the user's way to leave a column out.
NEVER_INPUT = re.compile(r"#.*|episode|cycle|unnamed.*|index|idx|id|row|notes?|comments?|remarks?")
# What else a log of a world may hold. In another table, these may be data.
LOGGED = re.compile(
    r"(t|time|time_?stamp|date|elapsed|seconds)(_?[(\[]?(s|ms|sec)[)\]]?)?"
    r"|step|frame|run|trial|robot|seed|reward|done|terminated|truncated"
    r"|(next|new)_?(state|obs(ervation)?)_?\d*|next_.*|info"
)
REMARK = re.compile(r"(\w+?)_?[(\[](.*)[)\]]")  # as in `v7 (right)`


def noted_columns(notes: Mapping[str, Any], source: object) -> Columns:
    """The channels that the JSON file of the dataset `source` lists, if it lists any."""
    try:
        return TypeAdapter(Columns).validate_python(notes.get("channels", {}))
    except ValidationError:
        raise InputError(
            f"{source}: the channels in its .json file are damaged. Mend or delete that file."
        ) from None


def find_columns(sheet: Sheet, notes: Mapping[str, Any]) -> tuple[Columns, Sheet]:
    """The channels that `sheet` should hold, and `sheet` without remarks in their headings.

    A recording's `notes` settle them. Without notes, every further measurement is a sense.
    """
    bare = [match[1] if (match := REMARK.fullmatch(name)) else name for name in sheet.header]
    columns = noted_columns(notes, sheet.path)
    if not any(heading(action.name) in (*bare, *sheet.header) for action in columns.actions):
        columns = usual_columns(bare)
    plain = [_without_remark(name, columns) for name in sheet.header]
    header = [
        short if plain.count(short) == 1 else name
        for name, short in zip(sheet.header, plain, strict=True)
    ]
    sheet = replace(sheet, header=header)
    if columns.actions and not (notes and columns.senses):
        further = (header[index] for index in other_measurements(sheet, columns))
        senses = tuple(Channel(name, bounded=False) for name in further if name)
        columns = Columns(columns.senses + senses, columns.actions)
    return columns, sheet


def complete_columns(sheet: Sheet, columns: Columns, is_recorded: bool) -> Columns:
    """Refuse a table that lacks a channel, or has readings that would be passed over.

    A recording may lack senses that were deleted, but not those that may have been renamed.
    """
    unknown = [sheet.header[index] for index in other_measurements(sheet, columns)]
    unknown += [sense.name for sense in columns.senses if not (is_recorded or sense.mirror)]
    others = [name for name in unknown if name and name in sheet.header]
    if is_recorded and not others:
        kept = tuple(sense for sense in columns.senses if heading(sense.name) in sheet.header)
        columns = columns._replace(senses=kept)
    if missing := [name for name in map(heading, columns.by_name) if name not in sheet.header]:
        hint = f"Is it one of {', '.join(others):.200}?" if others else "Add it."
        if not is_recorded:
            hint += " If the table is not from one of these worlds, give its --target."
        elif others:
            hint += " If not, begin those headings with # to leave them out."
        raise InputError(f"{sheet.path}: has no column {missing[0]}. {hint}")
    if not is_recorded and (unnamed := other_measurements(sheet, columns)):
        raise InputError(
            f"{sheet.path}: has numbers under column {unnamed[0] + 1}, which has no heading. "
            "Name it, or head it # to leave it out."
        )
    if not columns.senses:
        raise InputError(f"{sheet.path}: has no column of senses beside its actions. Add one.")
    return columns


def other_measurements(sheet: Sheet, columns: Columns) -> list[int]:
    """The positions of the columns of numbers that are neither channels nor bookkeeping."""
    known = set(map(heading, columns.by_name))
    others = [
        index
        for index, name in enumerate(sheet.header)
        if not (name in known or NEVER_INPUT.fullmatch(name) or LOGGED.fullmatch(name))
        and sheet.is_measured(index)
    ]
    if 0 in others and (not sheet.header[0] or (len(sheet) > 2 and sheet.counts_rows(0))):
        others.remove(0)  # It numbers the rows.
    return others


def _without_remark(name: str, columns: Columns) -> str:
    """`v7 (right)` as `v7`. Brackets that may give another unit, as in `x (cm)`, are kept."""
    match = REMARK.fullmatch(name)
    if not (match and (channel := columns.by_name.get(match[1]))):
        return name
    harmless = match[2] == UNITS[match[1]].lower() if match[1] in UNITS else channel.bounded
    return match[1] if harmless else name
