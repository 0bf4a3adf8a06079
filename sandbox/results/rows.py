"""Results: one row for each table, world, controller, metric and number of examples."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Row:
    """Usually built as `Row(world, controller, metric, *estimate)`."""

    world: str
    controller: str
    metric: str
    value: float | None
    low: float | None
    high: float | None
    n: int
    examples: int | None = None
    table: str | None = None
    published: float | None = None
    verdict: str | None = None
    margin: float = 0.0  # of the published value


class Results:
    """Rows, with the optional columns that the command behind them fills in."""

    def __init__(
        self, rows: Iterable[Row], extra: tuple[str, ...] = (), folder: Path | None = None
    ) -> None:
        self.rows = list(rows)
        self.columns = ("world", "controller", "metric", "value", "low", "high", "n", *extra)
        self.folder = folder

    def __iter__(self) -> Iterator[Row]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)

    def records(self) -> list[dict[str, Any]]:
        return [{name: row[name] for name in self.columns} for row in map(asdict, self.rows)]

    def to_frame(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(self.records(), columns=self.columns)

    def __repr__(self) -> str:
        return str(self.to_frame().to_string(index=False))

    def _repr_html_(self) -> str:
        from sandbox.report.page import tables_html
        from sandbox.results.tables import tabulate

        return tables_html(tabulate(self.rows))
