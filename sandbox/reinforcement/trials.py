"""Runs of an online learner, trial after trial, and the measures of how they went."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, islice
from typing import NamedTuple

import numpy as np

from controllers.learned.online import Learning
from learners.online.policy import Policy
from sandbox.jobs.workers import Progress
from sandbox.names.worlds import WorldSetup
from sandbox.results.intervals import POSITIVE, Estimate, mean, median, share
from sandbox.simulation.rollout import Rollout
from worlds.arrays import Ints
from worlds.spec import HIGH

BALANCED = 100_000  # steps in one trial
EPISODES_A_RUN = 2**32  # Run r plays the episodes from r times this.
REPORT_EVERY = 2000  # steps


class Score(NamedTuple):
    """One run in numbers. What does not apply to its task is None."""

    trials: int  # that ended
    steps: float  # in its last trial, as the thesis reads that; infinite if none was finished
    failures: float | None = None  # before it balanced; infinite if it never did


@dataclass(frozen=True, eq=False)
class Run:
    lengths: Ints  # of the trials that ended
    timed_out: tuple[int, ...]  # the positions of those that time ended, which are no failures
    unfinished: int  # steps of the trial that the end of the run cut short
    endures: bool  # whether a long trial is a good one
    policy: Policy

    def score(self) -> Score:
        lengths = self.lengths.tolist()
        if not self.endures:  # A single unlucky trial should not hide a solution (section 7.2.4).
            return Score(len(lengths), min(lengths[-2:], default=math.inf))
        # The very last trial may have only just begun (section 6.4.4).
        last = max([*lengths[-1:], self.unfinished])
        balanced = np.flatnonzero(np.append(self.lengths, self.unfinished) >= BALANCED)
        if not len(balanced):
            return Score(len(lengths), last, math.inf)
        before = int(balanced[0])
        return Score(len(lengths), last, before - sum(trial < before for trial in self.timed_out))


def train_online(
    setup: WorldSetup,
    label: str,
    policies: Sequence[Policy],
    runs: Sequence[int],
    steps: int,
    seed: int,
    progress: Progress | None = None,
) -> list[Run]:
    """Let each of the numbered `runs` learn for `steps`, from its own policy, in lockstep.

    A run stops early if the scene's time limit ends a trial that has balanced.
    """
    world = setup.build(len(runs), seed)
    controller = Learning(label, policies, world)
    endures = world.spec.goals["steps"] == HIGH
    lengths: list[list[int]] = [[] for _ in runs]
    timed_out: list[list[int]] = [[] for _ in runs]
    stopped: set[int] = set()

    def quota(arena: int) -> Iterator[int]:
        for episode in count(runs[arena] * EPISODES_A_RUN):
            if arena in stopped:
                return
            yield episode

    rollout = Rollout(world, controller, [quota(arena) for arena in range(len(runs))])
    for step, (_, _, outcome, ended) in enumerate(islice(rollout, steps)):
        for row in ended.nonzero()[0].tolist():
            arena, length = (
                outcome.percept.batch.arenas.item(row),
                outcome.percept.batch.cycles.item(row),
            )
            if outcome.truncated.item(row):
                timed_out[arena].append(len(lengths[arena]))
                if endures and length >= BALANCED:
                    stopped.add(arena)
            lengths[arena].append(length)
        if progress and step % REPORT_EVERY == 0:
            progress(label, step, steps)
    if progress:
        progress(label, steps, steps)
    return [
        Run(
            np.array(lengths[arena], dtype=np.int64),
            tuple(timed_out[arena]),
            0 if arena in stopped else steps - sum(lengths[arena]),
            endures,
            controller.policy(arena),
        )
        for arena in range(len(runs))
    ]


def estimates(scores: Sequence[Score], level: float = 0.95) -> dict[str, Estimate]:
    """Each metric over the runs, with its interval."""
    trials, steps, failures = zip(*scores, strict=True)
    found = {
        "trials": mean(trials, POSITIVE, level),
        "median_trials": median(trials, level),
    }
    if None not in failures:
        found["failures"] = median(failures, level)
        found["balanced"] = share(np.isfinite(failures), level)
    found["steps"] = mean(steps, POSITIVE, level)
    return found
