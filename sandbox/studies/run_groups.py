"""What the two studies of online learning share: groups of runs, their rows and their curves."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from learners.online.policy import Policy
from sandbox.names.worlds import WorldSetup
from sandbox.reinforcement.trials import Run, Score, estimates, train_online
from sandbox.report.charts import DASHES, colour, log_scale
from sandbox.results.intervals import Estimate
from sandbox.results.rows import Row
from sandbox.studies.study import Published, Request
from worlds.arrays import Floats

LEVEL = 0.99  # of every interval, as elsewhere in the thesis
BINS = 40


class Experiment(NamedTuple):
    """One learner in one world. Its `arms` start from different policies, and share a loop."""

    world: str
    setup: WorldSetup
    arms: Mapping[str, Sequence[Policy]]  # by label: a policy for each run
    first_run: int = 0  # Runs with the same number meet the same starts.


@dataclass(frozen=True)
class RunGroup:
    world: str
    label: str
    runs: Sequence[Run]

    @property
    def scores(self) -> list[Score]:
        return [run.score() for run in self.runs]

    def rows(self, table: str, metrics: Iterable[str]) -> list[Row]:
        found = estimates(self.scores, LEVEL)
        return [Row(self.world, self.label, name, *found[name], table=table) for name in metrics]

    def records(self) -> list[dict[str, Any]]:
        return [
            {"world": self.world, "controller": self.label, "run": run}
            | {key: None if value == math.inf else value for key, value in score._asdict().items()}
            for run, score in enumerate(self.scores)
        ]

    def curve(self, trials: int) -> tuple[Floats, Floats]:
        """Mean trial length against trial number, in bins that widen.

        As in the thesis, a run that had fewer trials is extended at the length of its last.
        """
        edges = np.unique(np.geomspace(1, trials + 1, BINS + 1).round().astype(np.int64)) - 1
        lengths = np.zeros(trials)
        for run, score in zip(self.runs, self.scores, strict=True):
            lengths[: len(run.lengths)] += run.lengths[:trials]
            lengths[len(run.lengths) :] += score.steps if score.trials else run.unfinished
        means = np.add.reduceat(lengths, edges[:-1]) / np.diff(edges) / len(self.runs)
        return np.sqrt((edges[:-1] + 1) * edges[1:]), means


def train_groups(
    label: str, experiments: Sequence[Experiment], steps: int, request: Request[Any]
) -> list[RunGroup]:
    """A group for each arm of each experiment."""
    calls = [(experiment, steps, request.seed) for experiment in experiments]
    groups = []
    for experiment, records in zip(
        experiments, request.workers.map(label, _job, calls), strict=True
    ):
        done = iter(records)
        for name, policies in experiment.arms.items():
            groups.append(RunGroup(experiment.world, name, [_run(next(done), p) for p in policies]))
    return groups


def _job(experiment: Experiment, steps: int, seed: int) -> list[dict[str, Any]]:
    policies = [policy for arm in experiment.arms.values() for policy in arm]
    numbers = [
        experiment.first_run + run for arm in experiment.arms.values() for run in range(len(arm))
    ]
    runs = train_online(
        experiment.setup, next(iter(experiment.arms)), policies, numbers, steps, seed
    )
    return [{**vars(run), "policy": run.policy.weights} for run in runs]


def _run(record: Mapping[str, Any], first: Policy) -> Run:
    learned = record["policy"]
    weights = {name: np.reshape(learned[name], old.shape) for name, old in first.weights.items()}
    return Run(
        np.array(record["lengths"], dtype=np.int64),
        tuple(record["timed_out"]),
        record["unfinished"],
        record["endures"],
        replace(first, weights=weights),
    )


def as_published(estimate: Estimate) -> Published:
    """The thesis lists its ten runs but gives no interval. This is the shorter side of ours."""
    value, low, high = np.array(estimate[:3], dtype=float).tolist()
    return Published(value, min(value - low, high - value))


def dashed_style(index: int) -> dict[str, Any]:
    """Dashes as well as colours, since curves that stay at zero lie on top of each other."""
    return {"color": colour(index), "linestyle": DASHES[index % len(DASHES)]}


def plot_curves(ax: Any, groups: Sequence[RunGroup]) -> None:
    trials = max(score.trials + 1 for group in groups for score in group.scores)
    for index, group in enumerate(groups):
        ax.plot(*group.curve(trials), label=group.label, **dashed_style(index))
    log_scale(ax.xaxis)
    log_scale(ax.yaxis)
    ax.set(xlabel="trial", ylabel="steps in a trial")
    ax.grid(visible=True)
