"""What the runs of a comparison add up to: means, the common scale, and paired differences."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from sandbox.results.intervals import Draws, Estimate, draw, share
from sandbox.results.row import Row
from sandbox.results.rows import Results
from sandbox.simulation.metrics import ERROR, REWARD
from worlds.arrays import Floats
from worlds.spec import HIGH, Spec

if TYPE_CHECKING:
    import pandas as pd

Record = dict[str, Any]  # one controller's scores in one run
ControllerKey = tuple[str, int | None]  # a controller, and a learner's number of examples
HAND, RANDOM = ("hand", None), ("random", None)
CONSUMED = ("labels", "cycles")  # in learning from examples, and from reward


class RewardRun(NamedTuple):
    """One run of a learner from reward, in plain values that a result folder can keep."""

    curve: list[Record]  # its scores as it learned; the last are its result
    elsewhere: list[Record]  # its final scores in the other scenes
    policy: tuple[dict[str, Any], dict[str, Any]]  # the final one, from `to_arrays`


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


class ComparisonResults(Results):
    """Each controller's scores over all the runs of a comparison."""

    def __init__(
        self,
        run_records: Sequence[Record],
        specs: Mapping[str, Spec],
        reward_runs: Sequence[RewardRun] = (),
    ) -> None:
        self.run_records, self.specs, self._reward_runs = run_records, specs, reward_runs
        self._limits = {
            world: {metric.name: metric.limits for metric in (*spec.metrics, ERROR)}
            for world, spec in specs.items()
        }
        for limits in self._limits.values():
            limits.setdefault(REWARD.name, REWARD.limits)
        self._runs: dict[str, dict[ControllerKey, list[Record]]] = {world: {} for world in specs}
        for record in run_records:
            key = record["controller"], record["examples"]
            self._runs[record["world"]].setdefault(key, []).append(record)
        super().__init__((row for world in specs for row in self._rows(world)), ("examples",))

    def runs(self) -> "pd.DataFrame":
        """A row for each world, controller, number of examples and run."""
        import pandas as pd

        return pd.DataFrame(self.run_records)

    def differences(self) -> "pd.DataFrame":
        """The paired difference between each two controllers, on each goal of each world."""
        import pandas as pd

        return pd.DataFrame(self.pair_records())

    def pair_records(self) -> list[dict[str, Any]]:
        return [vars(pair) for pair in self.pairs()]

    def curves(self) -> "pd.DataFrame":
        """A row for each stage of each run of a learner from reward."""
        import pandas as pd

        return pd.DataFrame(self.curve_records())

    def curve_records(self) -> list[Record]:
        return [stage for run in self._reward_runs for stage in run.curve]

    def reward_runs(self, world: str, label: str) -> list[RewardRun]:
        """A learner's runs from reward, in order."""
        names = (
            (run, run.curve[0]["world"], run.curve[0]["controller"]) for run in self._reward_runs
        )
        return [run for run, *name in names if name == [world, label]]

    def learning_curve(self, world: str, label: str, metric: str) -> list[tuple[float, Row]]:
        """A learner's row of `metric` at each stage, after the labels or mean cycles consumed."""
        if not (runs := self.reward_runs(world, label)):
            rows = (row for row in self._rows(world, label) if row.metric == metric)
            return [(row.examples, row) for row in rows if row.examples]
        baselines = [*self._runs[world].get(HAND, ()), *self._runs[world][RANDOM]]
        curve = []
        for stage in zip(*(run.curve for run in runs), strict=True):
            then = ComparisonResults([*baselines, *stage], {world: self.specs[world]})
            found = {row.metric: row for row in then if row.controller == label}
            curve.append((found["cycles"].value or 0, found[metric]))
        return curve

    def keys(self, world: str) -> list[ControllerKey]:
        """The fixed controllers, then the learners, then `random`."""
        return sorted(self._runs[world], key=lambda key: key == RANDOM)

    def scores(self, world: str, key: ControllerKey, metric: str) -> Floats:
        """A metric's value in each run."""
        return np.array([record[metric] for record in self._runs[world][key]], dtype=float)

    def pairs(self) -> list[Pair]:
        """Every two controllers with the same budget, on each metric that a world is judged by."""
        return [
            self._pair(world, metric, first, second)
            for world, spec in self.specs.items()
            for metric in spec.goals
            for first, second in combinations(self.keys(world), 2)
            if first[1] == second[1] or None in (first[1], second[1])
        ]

    def _rows(self, world: str, only: str | None = None) -> Iterator[Row]:
        for key in self.keys(world):
            label, examples = key
            if only not in (None, label):
                continue
            for metric in self._limits[world]:
                if metric not in self._runs[world][key][0]:  # Not everything has an `error`.
                    continue
                measured = int(np.isfinite(self.scores(world, key, metric)).sum())
                estimate = self._draws(world, key, metric).estimate()._replace(n=measured)
                yield Row(world, label, metric, *estimate, examples)
            if key not in (HAND, RANDOM):
                yield Row(world, label, "gap_closed", *self._gap_closed(world, key), examples)
            for unit in CONSUMED:
                if unit in self._runs[world][key][0] and unit not in self._limits[world]:
                    used = self.scores(world, key, unit)
                    yield Row(world, label, unit, used.mean(), None, None, len(used), examples)

    def _draws(self, world: str, key: ControllerKey, metric: str) -> Draws:
        scores, possible = self.scores(world, key, metric), self._limits[world][metric]
        measured = np.isfinite(scores)  # A run may have had no chance of an event.
        chances = self._chances(world, key)
        return draw(np.where(measured, scores, 0), possible, per=measured, pooled=chances)

    def _chances(self, world: str, key: ControllerKey) -> float:
        """How many independent chances of a rare event one run holds.

        A badly trained learner spoils its whole run. A fixed controller starts afresh in each
        episode, but as few as half of those may offer the event.
        """
        first = self._runs[world][key][0]
        return 1 if key[1] or "cycles" in first else max(first["episodes"] / 2, 1)

    def _gap_closed(self, world: str, key: ControllerKey) -> Estimate:
        """0 for `random` and 1 for `hand`, on whichever of the world's goals it does worst."""
        goals, runs = self.specs[world].goals, len(self._runs[world][key])
        has_scale = goals and HAND in self._runs[world]
        if not (has_scale and all(self._has_gap(world, goal) for goal in goals)):
            return Estimate(None, None, None, runs)
        values, corners = [], []
        for goal in goals:
            draws = [self._draws(world, one, goal) for one in (key, HAND, RANDOM)]
            values.append(_closed(*(one.value for one in draws)))
            ends = product(*((one.lows, one.highs) for one in draws))
            corners.append([_closed(*corner) for corner in ends])
        lows, highs = np.min(corners, axis=(0, 1)), np.max(corners, axis=1).min(axis=0)
        return Draws(float(np.min(values)), lows, highs, runs).estimate()

    def _has_gap(self, world: str, goal: str) -> bool:
        """Whether `hand` beats `random` beyond doubt, and by more than `random`'s runs scatter."""
        better, worse = (HAND, RANDOM) if self.specs[world].goals[goal] == HIGH else (RANDOM, HAND)
        lead = (self._draws(world, better, goal) - self._draws(world, worse, goal)).estimate()
        return lead.low is not None and lead.low > self.scores(world, RANDOM, goal).std()

    def _pair(self, world: str, metric: str, first: ControllerKey, second: ControllerKey) -> Pair:
        differences = self.scores(world, first, metric) - self.scores(world, second, metric)
        wins = (np.sign(differences * self.specs[world].goals[metric]) + 1) / 2
        names = world, metric, first[1] or second[1], first[0], second[0]
        # What is rare may be an event of either controller, or any difference between them.
        least, most = self._limits[world][metric]
        either = self._draws(world, first, metric) - self._draws(world, second, metric)
        chances = min(self._chances(world, first), self._chances(world, second))
        between = draw(differences, (least - most, most - least), pooled=chances)
        mean, low, high, _ = (either | between).estimate()
        return Pair(*names, mean, low, high, *share(wins))


def _closed(own: Any, hand: Any, random: Any) -> Any:
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.divide(own - random, hand - random)
