"""What the studies of evolution share: the runs of `learn`, stopped at a number of evaluations."""

import time
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from controllers.learned.catalogue import EVOLUTION, members_of
from controllers.learned.reward_learner import Update
from sandbox.names.choices import Choice
from sandbox.reinforcement.training import Training
from sandbox.results.intervals import POSITIVE, Estimate, mean, median, share
from worlds.arrays import Floats

Record = Mapping[str, Any]


def evolutionary(choices: list[Choice]) -> list[Choice]:
    for choice in choices:
        choice.pick(members_of(EVOLUTION), "an evolutionary learner")
    return choices


def evolve(
    run: Training, limit: float = np.inf, watch: Callable[[Update], None] = lambda _: None
) -> dict[str, Any]:
    """Take `run` to its end, or to the generation that reaches `limit` evaluations."""
    began = time.process_time()
    for generation in run.go_on():
        watch(generation)
        if run.arenas.evaluations >= limit:
            break
    return {
        "solved": run.solved,
        "evaluations": run.arenas.evaluations,
        "cycles": run.cycles,
        "reward": run.merit,
        "cpu_seconds": round(time.process_time() - began, 2),
    }


def evaluations_to_solve(runs: Sequence[Record]) -> Floats:
    """Infinite for a run that never did."""
    return np.array([run["evaluations"] if run["solved"] else np.inf for run in runs])


def success(runs: Sequence[Record]) -> dict[str, Estimate]:
    """The median needs most runs to have solved the task, and the mean needs all."""
    counts = evaluations_to_solve(runs)
    solved, no_mean = np.isfinite(counts), Estimate(None, None, None, len(runs))
    return {
        "solved": share(solved),
        "median_evaluations": median(counts),
        "evaluations": mean(counts, POSITIVE) if solved.all() else no_mean,
    }


def success_in_words(runs: Sequence[Record]) -> str:
    middle = np.median(evaluations_to_solve(runs))
    cost = f", after a median of {middle:,.0f} evaluations" if np.isfinite(middle) else ""
    return f"{sum(run['solved'] for run in runs)} of {len(runs)} runs{cost}"
