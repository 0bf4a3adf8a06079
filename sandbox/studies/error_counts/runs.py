"""Anderson's two measures (section 2.1.4) and his learning curves, over a learner's runs."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from sandbox.names.choices import Choice
from sandbox.results.intervals import POSITIVE, Estimate, mean
from sandbox.results.rows import Row
from sandbox.results.tables import with_interval
from sandbox.studies.study import Request, run_records
from worlds.arrays import Floats, Ints

BINS = 100
LEVEL = 0.99  # of every interval, as in the thesis

Counts = dict[str, Any]  # one run's `mu`, `nu` and `curve`


def bin_edges(steps: int) -> Ints:
    return np.linspace(0, steps, min(BINS, steps) + 1).round().astype(np.int64)


def score(errors: Floats, answers: Floats, targets: Floats) -> Counts:
    """One run, from its errors at each step and its final probabilities of answering 1.

    ν is a count of patterns. The thesis's formula divides by their number, but its tables don't.
    """
    edges = bin_edges(len(errors))
    return {
        "mu": errors.sum(),
        "nu": np.abs(targets - answers).sum(),
        "curve": np.add.reduceat(errors, edges[:-1]) / np.diff(edges),
    }


def repeat(
    label: str, run: Callable[..., Any], calls: Sequence[Any], size: int, request: Request[Any]
) -> list[list[Any]]:
    """`run(*call, seed, number)` by call, then by run number. A job makes about `size` runs."""
    numbers, size = range(request.runs), max(size, 1)
    batches = [numbers[start : start + size] for start in numbers[::size]]
    jobs = [(run, (*call, request.seed), batch) for call in calls for batch in batches]
    done = iter(request.workers.map(label, _job, jobs))
    return [[result for _ in batches for result in next(done)] for _ in calls]


def _job(run: Callable[..., Any], arguments: Sequence[Any], numbers: range) -> list[Any]:
    return [run(*arguments, number) for number in numbers]


@dataclass(frozen=True)
class ErrorCounts:
    world: str
    label: str
    steps: int
    mu: Floats  # (n_runs,): wrong answers while learning
    nu: Floats  # (n_runs,): wrong answers to the whole set of patterns afterwards
    curve: Floats  # (n_bins,): wrong answers a step, averaged over the runs

    @classmethod
    def gather(cls, world: str, label: str, steps: int, scores: Sequence[Counts]) -> Self:
        mu, nu, curves = (np.array([run[key] for run in scores]) for key in ("mu", "nu", "curve"))
        return cls(world, label, steps, mu, nu, curves.mean(axis=0))

    @property
    def name(self) -> str:
        return Choice.parse(self.label).name

    @property
    def plain(self) -> bool:
        """Whether the label is a bare name, which stands for the thesis's settings."""
        return self.label == self.name

    @property
    def middles(self) -> Floats:
        """The step at the middle of each bin of the curve."""
        edges = bin_edges(self.steps)
        return (edges[:-1] + edges[1:]) / 2

    def estimate(self, metric: str) -> Estimate:
        return mean(getattr(self, metric), POSITIVE, LEVEL)

    def rows(self, table: str, metrics: Sequence[str] = ("mu", "nu")) -> list[Row]:
        return [
            Row(self.world, self.label, name, *self.estimate(name), table=table) for name in metrics
        ]

    def records(self) -> list[dict[str, Any]]:
        runs = ({"mu": mu, "nu": nu} for mu, nu in np.column_stack([self.mu, self.nu]).tolist())
        return run_records(runs, world=self.world, controller=self.label, steps=self.steps)


def lowest_first(named: Iterable[tuple[str, ErrorCounts]]) -> str:
    """Each name with its μ and the interval, from the fewest errors."""
    ranked = sorted(named, key=lambda pair: pair[1].mu.mean())
    return "; ".join(f"{name}, {with_interval(*runs.estimate('mu')[:3])}" for name, runs in ranked)
