"""Runs of an online learner, which learns from every step as it drives."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import fmean
from typing import Any

import numpy as np

from controllers.learned.catalogue import REWARD_LEARNERS
from controllers.learned.online import Frozen, OnlinePolicy, problem_of
from controllers.learned.recipes import recipe_of
from controllers.learned.reward_learner import (
    LearnerArenas,
    LearnerSetup,
    LearningRun,
    LogRow,
    RewardLearner,
    Update,
)
from learners.online.learner import Transition
from worlds.arrays import Floats
from worlds.errors import InputError
from worlds.randomness import RandomStream, derive_seed
from worlds.spec import Spec
from worlds.trials import Measure, Trials
from worlds.world import Context, Outcome, Percept, Rows

BATCH = 256  # robots in lockstep; a cycle costs much the same for one as for dozens
UPDATE = 1000  # cycles for a row of the log
EPISODES_A_RUN = 2**32  # Run r plays the episodes from r times this.
LAST_TRIALS = 20  # over which a run's reward is averaged
PENALTY = -1.0


def first_policy(setup: LearnerSetup, context: Context, run: int) -> OnlinePolicy:
    """What a run knows at its start."""
    problem, origin = problem_of(context.spec), setup.origin
    if origin:
        problem = origin.problem._replace(choices=problem.choices)  # Its weights need its scaling.
    try:
        rng = np.random.default_rng(derive_seed(setup.seed, "weights", run))
        weights = setup.rule.start(problem, rng)
    except ValueError as error:
        raise InputError(f"{setup.label}: cannot learn {context.scene.task}, as {error}.") from None
    if origin and any(weights[name].shape != origin.weights[name].shape for name in weights):
        raise InputError(f"{setup.label}: is not the size of the --from model. Change only rates.")
    return OnlinePolicy(setup.name, setup.rule, problem, origin.weights if origin else weights)


class OnlineLearning(Frozen, RewardLearner):
    """Chooses by chance, and learns from every step. Each arena is a run of its own.

    The robots of a swarm start alike, and each learns alone from its own reward.
    """

    policy_type = OnlinePolicy

    def __init__(
        self,
        setup: LearnerSetup,
        context: Context,
        runs: Sequence[int],
        policies: Sequence[OnlinePolicy] = (),
    ) -> None:
        """`policies`, if given, are what the runs start from."""
        super().__init__(policies or [first_policy(setup, context, run) for run in runs], context)
        self.label, self.world_seed = setup.label, context.seed
        self.usual_steps = recipe_of(context.scene).online_steps
        self._random = RandomStream(context.seed, "controller")
        self._rules = rules = context.spec.trials
        self._signals = np.array(rules.signal[:2] if rules.signal else ())
        # Adding up rewards takes time, and a trial's length and last step may tell their total.
        self._adds_up = not (
            rules.signal and {*self._spec.reward} <= {"cycle", rules.signal.ending}
        )

        self._firsts = [run * EPISODES_A_RUN for run in runs]
        self._cycles = 0
        self._earned = np.zeros(len(self._all_legal))  # by each robot, in the present trial
        self._lengths: list[list[int]] = [[] for _ in runs]
        self._totals: list[list[float]] = [[] for _ in runs]  # of reward, where it is added up
        self._timed_out: list[list[int]] = [[] for _ in runs]
        self._mastered: set[int] = set()

    @classmethod
    def defaults(cls, name: str, context: Context, origin: Any) -> Mapping[str, Any]:
        if origin and origin.name != name:
            raise InputError(
                f"--from: the model is of {origin.name}, so {name} cannot go on from it. Give the "
                "same learner."
            )
        if origin:
            return dict(origin.rule.model_dump())
        spec, rule = context.spec, REWARD_LEARNERS[name].load()
        usual = rule.suited_to(len(spec.senses), spec.trials.signal is not None)
        return {**usual, **recipe_of(context.scene).settings.get(name, {})}

    @classmethod
    def together(cls, spec: Spec) -> int:
        return max(BATCH // spec.robots, 1)

    def improve(self, arenas: LearnerArenas, cycles: int) -> Update:
        going = [run for run in range(len(self._firsts)) if run not in self._mastered]
        before = {run: len(self._lengths[run]) for run in going}
        arenas.drive(self, self._firsts, min(cycles, UPDATE), self._mastered)
        return Update({run: self._row(run, since) for run, since in before.items()})

    def learn(self, percept: Percept, actions: Floats, outcome: Outcome) -> None:
        """`percept` and `actions` are those of the last `act`."""
        signal, after = self._rules.signal, outcome.percept
        ended = outcome.terminated.repeat(self._spec.robots)
        penalties = np.zeros(len(ended))
        if self._adds_up:
            rewards = np.zeros(len(ended)) + self._spec.rewards(outcome.events)
            self._earned[self._last.runs] += rewards
        if signal:
            rewards = self._signals.take(ended)
            if signal.penalised:
                penalties = np.where(outcome.events[signal.penalised], PENALTY, 0)
        transition = Transition(after.values, rewards, penalties, ended, self._legal(after))
        try:
            self._learner.learn(self._last, self._decision, transition)
        except FloatingPointError as error:
            raise InputError(
                f"{self.label}: learning stopped because {error}. A rate or a momentum is too "
                "large for this world; lower the critic's."
            ) from None
        self._cycles += 1
        for row in (outcome.terminated | outcome.truncated).nonzero()[0].tolist():
            arenas, _, cycles = after.batch
            self._end_trial(arenas.item(row), cycles.item(row), outcome.truncated.item(row))

    def runs(self) -> list[LearningRun]:
        return [self._run(arena) for arena in range(len(self._firsts))]

    def _draws(self, rows: Rows) -> Floats:
        return self._random.uniform(rows.episodes, rows.cycles, len(self._moves), rows.robots)

    def _end_trial(self, arena: int, length: int, is_timed_out: bool) -> None:
        if self._adds_up:
            earned = self._earned.reshape(-1, self._spec.robots)[arena]
            self._totals[arena].append(earned.sum().item() / len(earned))
            earned[:] = 0
        if is_timed_out:
            self._timed_out[arena].append(len(self._lengths[arena]))
            if self._rules.mastery:
                self._mastered.add(arena)
                self.is_done = len(self._mastered) == len(self._firsts)
        self._lengths[arena].append(length)

    def _returns(self, arena: int, since: int = 0) -> Floats:
        """The world's own reward in each trial that ended."""
        if self._adds_up or not self._rules.signal:
            return np.array(self._totals[arena][since:])
        lengths = np.array(self._lengths[arena][since:], dtype=float)
        endings = np.ones(len(lengths))
        endings[[trial - since for trial in self._timed_out[arena] if trial >= since]] = 0
        return np.asarray(
            self._spec.rewards({"cycle": lengths, self._rules.signal.ending: endings})
        )

    def _consumed(self, arena: int) -> int:
        return sum(self._lengths[arena]) if arena in self._mastered else self._cycles

    def _row(self, arena: int, since: int) -> LogRow:
        returns, trials = self._returns(arena, since).tolist(), len(self._lengths[arena])
        reward = fmean(returns) if returns else None
        return {"cycles": self._consumed(arena), "trials": trials, "reward": reward}

    def _run(self, arena: int) -> LearningRun:
        """A swarm's policy is that of its first robot."""
        slot, cycles = arena * self._spec.robots, self._consumed(arena)
        weights = {name: each[slot].copy() for name, each in self._learner.weights.items()}
        lengths, returns = np.array(self._lengths[arena], dtype=np.int64), self._returns(arena)
        trials = Trials(lengths, tuple(self._timed_out[arena]), cycles - int(lengths.sum()))
        if self._rules.signal:
            merit, measures = self._rules.judge(trials)
        else:
            merit = fmean(returns[-LAST_TRIALS:]) if len(returns) else -math.inf
            measures = {"trials": Measure(len(lengths)), "cycles": Measure(cycles)}
        policy, points = replace(self._first, weights=weights), np.c_[lengths.cumsum(), returns]
        return LearningRun(policy, merit, cycles, points, measures, trials, not self._rules.signal)
