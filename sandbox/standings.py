"""What the runs of a comparison add up to: means, the common scale, and paired differences."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import TYPE_CHECKING, Any

import numpy as np

from sandbox.intervals import Estimate, bootstrap, share
from sandbox.metrics import limits
from sandbox.results import Results, Row
from worlds.arrays import Floats
from worlds.world import Spec

if TYPE_CHECKING:
    import pandas as pd

Record = dict[str, Any]  # one controller's scores in one run
Entrant = tuple[str, int | None]  # a controller, and a learner's number of examples
HAND, RANDOM = ("hand", None), ("random", None)


@dataclass(frozen=True)
class Pair:
    """Two controllers, run by run on the same starts and training sets."""

    world: str
    metric: str
    examples: int | None
    first: str
    second: str
    difference: float | None  # first minus second
    low: float | None
    high: float | None
    first_wins: float | None  # the chance that it does better in a run; a tie counts as half
    wins_low: float | None
    wins_high: float | None
    n: int


class Standings(Results):
    def __init__(self, run_records: Sequence[Record], specs: Mapping[str, Spec]) -> None:
        self.run_records, self.specs = run_records, specs
        self._runs: dict[str, dict[Entrant, list[Record]]] = {world: {} for world in specs}
        for record in run_records:
            entrant = record["controller"], record["examples"]
            self._runs[record["world"]].setdefault(entrant, []).append(record)
        super().__init__((row for world in specs for row in self._rows(world)), ("examples",))

    def runs(self) -> "pd.DataFrame":
        """A row for each world, controller, number of examples and run."""
        import pandas as pd

        return pd.DataFrame(self.run_records)

    def differences(self) -> "pd.DataFrame":
        """`pairs`, as a table."""
        import pandas as pd

        return pd.DataFrame(self.pairs())

    def entrants(self, world: str) -> list[Entrant]:
        """The fixed controllers, then the learners, then `random`."""
        return sorted(self._runs[world], key=lambda entrant: entrant == RANDOM)

    def scores(self, world: str, entrant: Entrant, metric: str) -> Floats:
        """A metric's value in each run."""
        return np.array([record[metric] for record in self._runs[world][entrant]], dtype=float)

    def pairs(self) -> list[Pair]:
        """Every two controllers with the same budget, on each metric that a world is judged by."""
        return [
            self._pair(world, metric, first, second)
            for world, spec in self.specs.items()
            for metric in spec.goals
            for first, second in combinations(self.entrants(world), 2)
            if first[1] == second[1] or None in (first[1], second[1])
        ]

    def _rows(self, world: str) -> Iterator[Row]:
        for entrant in self.entrants(world):
            label, examples = entrant
            for metric in self.specs[world].metrics + ("error",) * (examples is not None):
                estimate = bootstrap(self.scores(world, entrant, metric))
                estimate = estimate.within(*limits(metric, self.specs[world]))
                yield Row(world, label, metric, *estimate, examples)
            if entrant not in (HAND, RANDOM):
                yield Row(world, label, "gap_closed", *self._gap_closed(world, entrant), examples)

    def _gap_closed(self, world: str, entrant: Entrant) -> Estimate:
        """0 for `random` and 1 for `hand`, on whichever of the world's goals it does worst."""
        goals = self.specs[world].goals
        trio = (entrant, HAND, RANDOM)
        scores = [[self.scores(world, one, goal) * goals[goal] for goal in goals] for one in trio]

        def worst_share(resampled: Floats, axis: int) -> Any:
            own, hand, chance = resampled.mean(axis)
            gaps = np.where(hand > chance, hand - chance, np.nan)  # Where hand is no better, none.
            return np.fmin.reduce((own - chance) / gaps)

        return bootstrap(scores, worst_share)

    def _pair(self, world: str, metric: str, first: Entrant, second: Entrant) -> Pair:
        differences = self.scores(world, first, metric) - self.scores(world, second, metric)
        wins = (np.sign(differences * self.specs[world].goals[metric]) + 1) / 2
        names = world, metric, first[1] or second[1], first[0], second[0]
        mean, low, high, _ = bootstrap(differences)
        return Pair(*names, mean, low, high, *share(wins))
