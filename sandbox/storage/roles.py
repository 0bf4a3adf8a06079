"""Which columns of any table are the inputs, and which the targets."""

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

from learners.preprocessing.prototypes import MAX_PROTOTYPES
from sandbox.storage.columns import LOGGED, NEVER_INPUT, complete_columns, find_columns
from sandbox.storage.headers import heading, numbered
from sandbox.storage.sheets import Sheet
from worlds.columns import ACTION_NAMES, Columns
from worlds.errors import InputError, suggest
from worlds.spec import Channel

LOGGED_ACTIONS = (*ACTION_NAMES, ("action",))
CLASS_NAMES = ("target", "label", "class")


class Roles(NamedTuple):
    sheet: Sheet
    columns: Columns  # the inputs, and the targets
    worded: list[str]  # the names of those that hold words
    of_world: bool


def find_roles(given: Sheet, notes: Mapping[str, Any], wanted: Sequence[str]) -> Roles:
    """Sort the columns: a world's inputs are its senses, and any other table's all its data."""
    channels, sheet = find_columns(given, notes)
    renamed = dict(zip(given.header, sheet.header, strict=True))
    targets = list(dict.fromkeys(renamed.get(heading(name), heading(name)) for name in wanted))
    for name in targets:
        if not name or name not in sheet.header:
            hint = suggest(name, [each for each in sheet.header if each])
            raise InputError(f"{sheet.path}: has no column '{name}'. {hint}")
    if of_world := _is_from_world(sheet, channels, bool(notes), targets):
        senses, actions = complete_columns(sheet, channels, bool(notes))
        known = {heading(channel.name): channel for channel in senses + actions}
        inputs = [heading(sense.name) for sense in senses]
        targets = targets or [heading(action.name) for action in actions]
    else:
        known, inputs = {}, _data_columns(sheet)
        targets = targets or _likely_targets(sheet, inputs)
        if tuple(targets) in LOGGED_ACTIONS:
            inputs = [name for name in inputs if not LOGGED.fullmatch(name)]
    inputs = [name for name in inputs if name not in targets]
    if not inputs:
        raise InputError(
            f"{sheet.path}: has no input beside its target. Add a column of numbers or of a few "
            "repeated words. Episode, cycle, index and notes columns do not count."
        )
    columns = Columns._make(
        tuple(known.get(name) or Channel(sheet.title(name), bounded=False) for name in names)
        for names in (inputs, targets)
    )
    noted = notes.get("words")
    worded = [
        name
        for name in columns.by_name
        if (isinstance(noted, list) and name in noted)
        or (heading(name) not in known and not sheet.is_numeric(heading(name)))
    ]
    return Roles(sheet, columns, worded, of_world)


def expected_names(targets: Sequence[str]) -> set[str]:
    """The names that mark a row as the header."""
    return {*chain(*LOGGED_ACTIONS), *map(heading, targets)}


def _is_from_world(sheet: Sheet, channels: Columns, is_recorded: bool, targets: list[str]) -> bool:
    if is_recorded or not channels.actions:
        return bool(channels.actions)
    if not all(
        sheet.is_numeric(each.name) for each in channels.actions if each.name in sheet.header
    ):
        return False
    if any(sense.mirror or sense.bounded for sense in channels.senses):
        return not targets or set(channels.by_name) <= set(sheet.header)
    # Only the actions' names suggest a world.
    is_plain = all(
        sheet.is_numeric(name) and name not in CLASS_NAMES for name in _data_columns(sheet)
    )
    return is_plain and set(targets) <= {action.name for action in channels.actions}


def _data_columns(sheet: Sheet) -> list[str]:
    names = [name for name in sheet.header if _is_data(sheet, name)]
    numbers_rows = len(names) > 2 and names[0] == sheet.header[0] and sheet.counts_rows(0)
    return names[1:] if numbers_rows else names


def _is_data(sheet: Sheet, name: str) -> bool:
    """Whether a column is neither bookkeeping nor free text."""
    if not name or NEVER_INPUT.fullmatch(name):
        return False
    if sheet.is_numeric(name) or sheet.is_nominal(name):
        return True
    cells = sheet.column(name)
    repeats = len(set(cells)) <= min(MAX_PROTOTYPES, len(cells) - 1)
    return repeats and cells.count("") <= len(cells) / 2


def _likely_targets(sheet: Sheet, data: list[str]) -> list[str]:
    if sheet.header[-1] in CLASS_NAMES:
        return sheet.header[-1:]
    for names in (*LOGGED_ACTIONS, *((name,) for name in CLASS_NAMES)):
        if set(names) <= set(sheet.header):
            return list(names)
    subject = heading(sheet.path.stem)
    if subject in data and not sheet.is_numeric(subject):
        return [subject]
    # With no header, an identifier at the end of each row leaves the start to the class.
    if sheet.header == numbered(len(sheet.header)) and sheet.header[-1] not in data:
        return data[:1]
    return data[-1:]
