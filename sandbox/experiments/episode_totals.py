"""What an evaluation's episodes add up to: means, each episode's scores, and paired differences."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from sandbox.results.intervals import Draws, Estimate, draw
from sandbox.results.row import Row
from sandbox.results.rows import Results
from sandbox.results.tables import Table, tabulate
from worlds.arrays import Floats
from worlds.errors import InputError
from worlds.spec import Metric

if TYPE_CHECKING:
    import pandas as pd

BLOCKS = 1024  # samples behind an interval; further episodes are added to them in turn
KEPT = 100_000  # episodes, beyond which their own scores are dropped, so that memory stays flat
PAIR_COLUMNS = ("world", "metric", "first", "second", "difference", "low", "high", "n")


class EpisodeTotals:
    """One controller's event totals, which arrive BLOCKS episodes at a time."""

    def __init__(self, metrics: Iterable[Metric], chunks: Iterable[dict[str, Floats]]) -> None:
        self.metrics, self.episodes = tuple(metrics), 0
        self.blocks: dict[str, Floats] = {}
        self.scores: list[dict[str, Floats]] = []
        for totals in chunks:
            for event, amounts in totals.items():
                self.blocks.setdefault(event, np.zeros(len(amounts)))[: len(amounts)] += amounts
            self.episodes += len(totals["episode"])
            if self.episodes <= KEPT:
                self.scores.append({each.name: each.measure(totals) for each in self.metrics})

    def minus(self, other: "EpisodeTotals", metric: Metric) -> Estimate:
        """The difference from another controller that met the same starts."""
        first, second = (metric_draws(metric, one.blocks, self.episodes) for one in (self, other))
        draws = first - second
        (mine, per), (theirs, their_per) = metric.ratio(self.blocks), metric.ratio(other.blocks)
        if not metric.minus and np.array_equal(per, their_per):
            # Besides an event of either controller, any difference between them may be rare.
            span = metric.high - metric.low
            draws |= draw(mine - theirs, (-span, span), per=per, pooled=self.episodes / len(per))
        return draws.estimate()._replace(n=self.episodes)


class EvaluationResults(Results):
    """Each controller's scores over the same episodes."""

    def __init__(
        self,
        world: str,
        rows: Iterable[Row],
        totals: Mapping[str, EpisodeTotals],
        path: Path | None,
    ) -> None:
        super().__init__(rows)
        self._world, self._totals = world, totals
        self._path = path and path.absolute()

    def episodes(self) -> "pd.DataFrame":
        """Each metric, in a row for each controller and episode."""
        import pandas as pd

        if any(totals.episodes > KEPT for totals in self._totals.values()):
            raise InputError(f"Each episode's scores are kept for at most {KEPT:,} episodes.")
        frames = {
            label: pd.concat(map(pd.DataFrame, totals.scores), ignore_index=True)
            for label, totals in self._totals.items()
        }
        return pd.concat(frames, names=["controller", "episode"]).reset_index()

    def trajectories(self) -> "pd.DataFrame":
        """The file of trajectories, with a row for each robot and cycle."""
        from sandbox.simulation.trajectory_file import read_whole

        if self._path is None:
            raise InputError('No trajectories were kept. Give evaluate trajectories="out.csv".')
        return read_whole(self._path)

    def differences(self) -> "pd.DataFrame":
        """A row for each metric and each two controllers: the first minus the second."""
        import pandas as pd

        return pd.DataFrame(self._pairs(), columns=PAIR_COLUMNS)

    def difference_rows(self) -> list[Row]:
        """The same as rows, whose controller is "first − second"."""
        return [
            Row(world, f"{first} − {second}", metric, *estimate)
            for world, metric, first, second, *estimate in self._pairs()
        ]

    def tables(self) -> list[Table]:
        paired = tabulate(self.difference_rows())
        title = "Paired differences, on the same starts"
        return [*super().tables(), *(replace(table, title=title) for table in paired)]

    def _pairs(self) -> list[tuple[Any, ...]]:
        return [
            (self._world, metric.name, first, second, *mine.minus(theirs, metric))
            for (first, mine), (second, theirs) in combinations(self._totals.items(), 2)
            for metric in mine.metrics
        ]


def metric_draws(metric: Metric, blocks: dict[str, Floats], episodes: int) -> Draws:
    """Plausible values of a metric, from the event totals of episodes or of blocks of them."""
    if metric.minus:  # Its two parts are alike, and so have the same limits.
        first = replace(metric, minus=None, low=metric.minus.low, high=metric.minus.high)
        return metric_draws(first, blocks, episodes) - metric_draws(metric.minus, blocks, episodes)
    amounts, per = metric.ratio(blocks)
    return draw(amounts, metric.limits, per=per, pooled=episodes / len(per))
