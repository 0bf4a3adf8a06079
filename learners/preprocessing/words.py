"""Columns of words. A table holds each word's place in its column's list: its code."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from learners.arrays import Floats


class WordInput(str):
    """The name of an input whose values 0, 1, 2… stand for words, so that rules can say them."""

    cases: Sequence[str]  # what each value says

    @classmethod
    def of(cls, name: str, cases: Sequence[str]) -> Self:
        named = cls(name)
        named.cases = cases
        return named

    @classmethod
    def coded(cls, column: str, words: Sequence[str]) -> Self:
        return cls.of(column, [f"{column} = {word}" for word in words])

    @classmethod
    def flag(cls, column: str, words: Sequence[str], code: int) -> Self:
        """An input that is 1 for one of the `words`, and 0 for the rest."""
        word = words[code]
        otherwise = f"{column} = {words[0]}" if len(words) == 2 else f"{column} != {word}"
        return cls.of(f"{column}={word}", [otherwise, f"{column} = {word}"])

    def between(self, low: float, high: float) -> str:
        """Such as `sky = rain or sky = snow`, for the values above `low` and up to `high`."""
        return " or ".join(case for code, case in enumerate(self.cases) if low < code <= high)


@dataclass(frozen=True)
class Words:
    """Spreads each column of codes into a flag for each word. Two words need only one flag."""

    lists: Sequence[Sequence[str]] = ()  # for each column; empty where it holds numbers

    def __bool__(self) -> bool:
        return any(self.lists)

    def width(self, columns: int) -> int:
        """How many columns there are once the words are spread."""
        return columns + sum(len(_flagged(words)) - 1 for words in self.lists if words)

    def spread(self, table: Floats) -> Floats:
        if not self:
            return table
        parts = [
            column[:, None] == _flagged(words) if words else column
            for column, words in zip(table.T, self.lists, strict=True)
        ]
        return np.ascontiguousarray(np.column_stack(parts), dtype=np.float64)

    def gather(self, flags: Floats) -> Floats:
        """Undo `spread`, taking the word whose flag is highest."""
        if not self:
            return flags
        widths = [len(_flagged(words)) or 1 for words in self.lists]
        columns: list[ArrayLike] = []
        for part, words in zip(np.hsplit(flags, np.cumsum(widths)[:-1]), self.lists, strict=True):
            if len(words) == 2:
                columns.append(part[:, 0] > 0.5)
            else:
                columns.append(part.argmax(axis=1) if words else part[:, 0])
        return np.column_stack(columns).astype(np.float64)

    def code_names(self, columns: Sequence[str]) -> list[str]:
        """The names of the columns as they are."""
        pairs = zip(columns, self.lists or [()] * len(columns), strict=True)
        return [WordInput.coded(name, words) if words else name for name, words in pairs]

    def flag_names(self, columns: Sequence[str]) -> list[str]:
        """The names of the columns that `spread` gives."""
        names: list[str] = []
        for name, words in zip(columns, self.lists or [()] * len(columns), strict=True):
            names += [WordInput.flag(name, words, code) for code in _flagged(words)] or [name]
        return names

    def text(self, column: int, value: float, digits: int) -> str:
        words = self.lists[column] if self else ()
        return words[int(value)] if words else f"{value:.{digits}g}"


def _flagged(words: Sequence[str]) -> list[int]:
    """The codes that get a flag."""
    return [1] if len(words) == 2 else list(range(len(words)))
