"""Any CSV as inputs and outcomes, with the rows that must be held out together."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from learners.preprocessing.prototypes import MAX_PROTOTYPES, group
from learners.saved import LARGEST_DATUM
from sandbox.storage.columns import COUNTERS, NEVER_INPUT, find_columns
from sandbox.storage.datasets import Tabular, read_sheet
from sandbox.storage.headers import heading
from sandbox.storage.sheets import Sheet
from sandbox.storage.table_files import MAX_COLUMNS
from worlds.arrays import Floats, Ints
from worlds.columns import Columns
from worlds.errors import InputError, suggest

LEVELS = 4  # a continuous target is cut into this many
STRETCHES = 25  # of neighbouring rows, where there are no episodes


class Variable(NamedTuple):
    cases: list[str]  # such as "x1=2"
    codes: Ints  # each row's case

    @classmethod
    def of(cls, name: str, cells: Floats | Sequence[str]) -> "Variable":
        values, codes = np.unique(cells, return_inverse=True)
        texts = (value if isinstance(value, str) else f"{value + 0:.10g}" for value in values)
        return cls([f"{name}={text}" for text in texts], codes)


@dataclass(frozen=True)
class Examples:
    columns: dict[str, Floats | list[str]]  # the inputs, as numbers or as words
    names: list[str]  # of the columns of `inputs`
    inputs: Floats  # with a column of 0 and 1 for each word
    targets: list[str]
    outcome: Variable  # all the targets together
    groups: Ints  # each row's episode, or else its stretch of the file
    by_episode: bool
    left_out: list[str]
    sensor_group: str = ""  # if the inputs are all the channels of one


def read_examples(source: Tabular, targets: Sequence[str] = ()) -> Examples:
    targets = list(dict.fromkeys(map(heading, targets)))
    given, notes = read_sheet(source, targets)
    channels, sheet = find_columns(given, notes)
    renamed = dict(zip(given.header, sheet.header, strict=True))
    targets = [renamed.get(name, name) for name in targets]
    path = sheet.path
    named = [name for name in sheet.header if name]
    for name in targets:
        if name not in named:
            raise InputError(f"{path}: has no column '{name}'. {suggest(name, named)}")
    inputs, targets = _roles(sheet, channels, targets)
    columns = {name: _values(sheet, name) for name in inputs}
    numeric = _as_numbers(columns, path)
    outcome = _outcome({name: _values(sheet, name) for name in targets}, path)
    episodes = Variable.of("episode", _words(sheet, "episode") if "episode" in named else [])
    by_episode, n = len(episodes.cases) > 1, len(sheet)
    kinds = {sense.group for sense in channels.senses}
    all_senses = inputs == [heading(sense.name) for sense in channels.senses]
    return Examples(
        columns,
        list(numeric),
        np.column_stack(list(numeric.values())),
        targets,
        outcome,
        episodes.codes if by_episode else np.arange(n) * min(n, STRETCHES) // n,
        by_episode,
        [name for name in dict.fromkeys(named) if name not in (*inputs, *targets, *COUNTERS)],
        kinds.pop() if all_senses and len(kinds) == 1 else "",
    )


def _roles(sheet: Sheet, channels: Columns, targets: list[str]) -> tuple[list[str], list[str]]:
    """The inputs and the targets. In a world's dataset, no action is an input."""
    senses, actions = ([heading(channel.name) for channel in side] for side in channels)
    if not set(actions) <= set(sheet.header):
        actions = []
    if actions and senses and set(senses) <= set(sheet.header) and not _is_guess(channels):
        usable = senses
    else:
        usable = [name for name in sheet.header if _is_data(sheet, name)]
        if len(usable) > 2 and usable[0] == sheet.header[0] and sheet.counts_rows(0):
            del usable[0]
    targets = targets or actions or usable[-1:]
    inputs = [name for name in usable if name not in targets]
    if not inputs:
        raise InputError(
            f"{sheet.path}: has no input beside its target. Add a column of numbers or of a few "
            "repeated words. Episode, cycle, index and notes columns do not count."
        )
    return inputs, targets


def _is_guess(channels: Columns) -> bool:
    """Whether only an action's name suggests a world. Such a table may have words as inputs."""
    return not any(sense.group or sense.mirror or sense.bounded for sense in channels.senses)


def _is_data(sheet: Sheet, name: str) -> bool:
    """Whether a column is neither bookkeeping nor free text."""
    if not name or NEVER_INPUT.fullmatch(name):
        return False
    if sheet.is_numeric(name):
        return True
    cells = sheet.column(name)
    repeats = len(set(cells)) <= min(MAX_PROTOTYPES, len(cells) - 1)
    return repeats and cells.count("") <= len(cells) / 2


def _values(sheet: Sheet, name: str) -> Floats | list[str]:
    if not sheet.is_numeric(name):
        return _words(sheet, name)
    values = sheet.numbers([name])[:, 0]
    if abs(values[row := int(abs(values).argmax())]) > LARGEST_DATUM:
        raise sheet.error(row, name, f"{values[row]:g} is too large to work with. Rescale it.")
    return values


def _words(sheet: Sheet, name: str) -> list[str]:
    cells = sheet.column(name)
    if "" in cells:
        raise sheet.error(cells.index(""), name, "is empty. Fill it in or delete the row.")
    return cells


def _as_numbers(columns: dict[str, Floats | list[str]], path: Path) -> dict[str, Floats]:
    numeric: dict[str, Floats] = {}
    for name, values in columns.items():
        if isinstance(values, list):
            cases, codes = Variable.of(name, values)
            first = int(len(cases) == 2)  # Two words need only one column.
            numeric |= {f"({cases[n]})": 1.0 * (codes == n) for n in range(first, len(cases))}
        else:
            numeric[name] = values
        if len(numeric) > MAX_COLUMNS:
            raise InputError(f"{path}: has over {MAX_COLUMNS:,} inputs and words. Remove some.")
    return numeric


def _outcome(targets: dict[str, Floats | list[str]], path: Path) -> Variable:
    variables = [Variable.of(name, values) for name, values in targets.items()]
    kinds, codes = np.unique([each.codes for each in variables], axis=1, return_inverse=True)
    count, named = kinds.shape[1], ", ".join(targets)
    if count == 1:
        raise InputError(f"{path}: every row has the same {named}. Choose another --target.")
    if count <= MAX_PROTOTYPES:
        cases = [
            " ".join(each.cases[code] for each, code in zip(variables, kind, strict=True))
            for kind in kinds.T
        ]
        return Variable(cases, codes.reshape(-1))
    if any(isinstance(values, list) for values in targets.values()):
        raise InputError(
            f"{path}: {named} has {count:,} different values, and the limit for words is "
            f"{MAX_PROTOTYPES}. Choose another --target."
        )
    means, levels = group(np.column_stack(list(targets.values())), LEVELS)
    return Variable([" ".join(map("{}≈{:.4g}".format, targets, mean)) for mean in means], levels)
