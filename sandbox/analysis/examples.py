"""Any table as inputs and outcomes, with the rows that must be held out together."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from learners.preprocessing.prototypes import MAX_PROTOTYPES, group
from learners.preprocessing.words import WordInput
from sandbox.storage.datasets import Dataset, Tabular
from sandbox.storage.tables.cells import heading
from worlds.arrays import Floats, Ints
from worlds.errors import InputError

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
    outcome: Variable  # all the targets together
    groups: Ints  # each row's episode, or else its stretch of the file
    by_episode: bool
    sensor_group: str = ""  # if the inputs are all the channels of one


def as_examples(data: Dataset, source: str) -> Examples:
    outputs = _columns(data, data.action_names, data.actions)
    words, n = data.words_of(data.sense_names), len(data)
    names = words.flag_names(list(map(heading, data.sense_names)))
    kinds = {sense.group for sense in data.channels.senses}
    return Examples(
        _columns(data, data.sense_names, data.senses),
        [f"({name})" if isinstance(name, WordInput) else name for name in names],
        words.spread(data.senses),
        _outcome(outputs, source),
        np.arange(n) * min(n, STRETCHES) // n if data.episodes is None else data.episodes,
        data.episodes is not None,
        kinds.pop() if len(kinds) == 1 else "",
    )


def name_of(source: Tabular) -> str:
    return str(source) if isinstance(source, str | Path) else "table"


def _columns(data: Dataset, names: Sequence[str], table: Floats) -> dict[str, Floats | list[str]]:
    columns: dict[str, Floats | list[str]] = {}
    for name, values in zip(names, table.T, strict=True):
        words = data.words.get(name)
        columns[heading(name)] = [words[int(code)] for code in values] if words else values
    return columns


def _outcome(targets: dict[str, Floats | list[str]], path: str) -> Variable:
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
