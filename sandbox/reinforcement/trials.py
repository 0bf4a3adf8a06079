"""Runs of an online learner, trial after trial, and the measures of how they went."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, islice
from statistics import fmean
from typing import NamedTuple

import numpy as np

from controllers.learned.online import Learning, reinforcement_of
from learners.online.policy import Policy
from sandbox.jobs.workers import Progress
from sandbox.names.worlds import WorldSetup
from sandbox.results.intervals import POSITIVE, Estimate, mean, median, share
from sandbox.simulation.rollout import Rollout
from worlds.arrays import Ints

BALANCED = 100_000  # steps in one trial
EPISODES_A_RUN = 2**32  # Run r plays the episodes from r times this.
LAST_TRIALS = 20  # over which a run's reward is averaged
REPORT_EVERY = 2000  # steps


class Score(NamedTuple):
    """One run in numbers. What does not apply to its task is None."""

    trials: int  # that ended
    steps: float  # in its last trial, as the thesis reads that; infinite if none was finished
    failures: float | None = None  # before it balanced; infinite if it never did
    reward: float | None = None  # in each of its last trials, where it learned from the world's own

    def merit(self, endures: bool) -> float:
        """A number by which the better of two runs is the higher."""
        if self.reward is not None:
            return self.reward
        return self.steps if endures else -self.steps


@dataclass(frozen=True, eq=False)
class LearningRun:
    lengths: Ints  # of the trials that ended
    timed_out: tuple[int, ...]  # the positions of those that time ended, which are no failures
    unfinished: int  # steps of the trial that the end of the run cut short
    endures: bool  # whether a long trial is a good one
    policy: Policy
    returns: tuple[float, ...] | None = None  # each ended trial's total of the world's own reward

    def score(self) -> Score:
        lengths = self.lengths.tolist()
        if self.returns is not None:
            reward = fmean(self.returns[-LAST_TRIALS:] or [-math.inf])
            return Score(len(lengths), fmean(lengths[-LAST_TRIALS:] or [math.inf]), reward=reward)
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
) -> list[LearningRun]:
    """Let each of the numbered `runs` learn for `steps`, from its own policy, in lockstep.

    A run stops early if the scene's time limit ends a trial that has balanced.
    """
    world = setup.build(len(runs), seed)
    controller = Learning(label, policies, world)
    reinforcement = reinforcement_of(setup.scene)
    endures, uses_reward = reinforcement.endures, reinforcement.rewards is None
    returns: list[list[float]] = [[] for _ in runs]
    earned = np.zeros(len(runs))  # in the present trial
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
        batch = outcome.percept.batch
        if uses_reward:
            earned[batch.arenas] += world.spec.rewards(outcome.events)
        for row in ended.nonzero()[0].tolist():
            arena, length = batch.arenas.item(row), batch.cycles.item(row)
            returns[arena].append(earned.item(arena))
            earned[arena] = 0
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
        LearningRun(
            np.array(lengths[arena], dtype=np.int64),
            tuple(timed_out[arena]),
            0 if arena in stopped else steps - sum(lengths[arena]),
            endures,
            controller.policy(arena),
            tuple(returns[arena]) if uses_reward else None,
        )
        for arena in range(len(runs))
    ]


def estimates(scores: Sequence[Score], level: float = 0.95) -> dict[str, Estimate]:
    """Each metric over the runs, with its interval."""
    trials, steps, failures, rewards = zip(*scores, strict=True)
    found = {
        "trials": mean(trials, POSITIVE, level),
        "median_trials": median(trials, level),
    }
    if None not in failures:
        found["failures"] = median(failures, level)
        found["balanced"] = share(np.isfinite(failures), level)
    found["steps"] = mean(steps, POSITIVE, level)
    if None not in rewards:
        found["reward"] = mean(rewards, (-math.inf, math.inf), level)
    return found
