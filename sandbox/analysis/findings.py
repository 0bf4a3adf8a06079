"""What an analysis hands back: rows for programs, and tables and sentences for people."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sandbox.results.rows import Results, Row
from sandbox.results.tables import Table, tables_html


@dataclass(frozen=True)
class Finding(Row):
    """Its `world` is the file, and its `controller` a case, an input or a recoding."""

    outcome: str | None = None  # the one that is to be told from the rest
    rule: str | None = None  # the test that does so
    repeats: int | None = None  # the folds that chose the same input or recoding


class Part(NamedTuple):
    rows: Sequence[Finding] = ()
    tables: Sequence[Table] = ()
    remarks: Sequence[str] = ()  # to be read after the tables


class Analysis(Results):
    def __init__(self, parts: Iterable[Part]) -> None:
        self.parts = list(parts)
        rows = (row for part in self.parts for row in part.rows)
        super().__init__(rows, ("table", "outcome", "rule", "repeats"))

    def _repr_html_(self) -> str:
        return tables_html([table for part in self.parts for table in part.tables])
