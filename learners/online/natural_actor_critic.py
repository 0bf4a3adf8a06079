"""An actor-critic that gets as much as it can from each failure.

It is for problems with two opposite choices and mirror symmetry: reflecting every sense about
the middle of its range swaps the choices and changes nothing else. With x the centred senses,

- the critic is v·φ(x), where φ holds 1 and every product x_i x_j, and so is even;
- the actor takes the second choice with probability P = logistic(w·x), and so is odd.

Every step therefore teaches its mirror image too. Steps only add to sums. When a trial ends,
the critic is solved for by least-squares temporal differences (Bradtke and Barto 1996; with
traces, Boyan 2002), and the actor steps along the natural gradient (Kakade 2002; Peters and
Schaal 2008). So the whole trial is judged by a critic that already knows how it ended.
"""

import math
from collections.abc import Sequence

import numpy as np
from numba import njit
from pydantic import Field

from learners.arrays import Floats, Ints
from learners.online.learner import (
    Decision,
    Observation,
    OnlineLearner,
    OnlineRule,
    Problem,
    Transition,
    Weights,
    check_sane,
)
from learners.settings import BelowOne, Rate

FAINT_GRADIENT = 0.02  # one this long earns half a step
MAX_SENSES = 20


class NaturalActorCritic(OnlineRule):
    actor_rate: Rate = 20.0  # the length of a full step
    actor_decay: BelowOne = 0.85  # what is left of w before each step
    discount: BelowOne = 0.93  # γ
    trace_decay: BelowOne = 0.45
    recall: BelowOne = 0.2  # what is left of the sums after each trial
    critic_ridge: float = Field(default=0.02, ge=1e-6, le=1e6)  # These two steady the solutions
    actor_ridge: float = Field(default=3.0, ge=1e-6, le=1e6)  # when a trial is short.

    def start(self, problem: Problem, rng: np.random.Generator) -> Weights:
        senses = len(problem.low)
        if len(problem.choices) != 2 or senses > MAX_SENSES:
            raise ValueError(f"it needs two opposite choices, and at most {MAX_SENSES} senses")
        terms = 1 + senses * (senses + 1) // 2
        return {
            "actor": np.zeros(senses),
            "critic": np.zeros(terms),
            "sums": np.zeros((terms + senses, terms + 1)),
            "fisher": np.zeros((senses, senses)),
        }

    def learner(self, problem: Problem, weights: Sequence[Weights]) -> "NaturalLearner":
        return NaturalLearner(self, problem, weights)


class NaturalLearner(OnlineLearner[NaturalActorCritic]):
    def __init__(
        self, rule: NaturalActorCritic, problem: Problem, weights: Sequence[Weights]
    ) -> None:
        super().__init__(rule, problem, weights)
        self._scale = np.array([problem.high + problem.low, problem.high - problem.low]) / 2
        self._traces = np.zeros(self.weights["sums"].shape[:2])

    def decide(self, observation: Observation, draws: Floats) -> Decision:
        runs, _, senses, _ = observation
        return Decision(*_decide(self.weights["actor"], self._scale, runs, senses, draws))

    def learn(self, observation: Observation, decision: Decision, transition: Transition) -> None:
        rule, sums, fisher = self.rule, self.weights["sums"], self.weights["fisher"]
        state = sums, fisher, self._traces, self._scale, rule.discount, rule.trace_decay
        _add_to_sums(*state, observation.runs, observation.cycles, decision, transition)
        for row in transition.ended.nonzero()[0].tolist():
            self._improve(observation.runs[row])

    def evaluate(self, observation: Observation, decision: Decision) -> Floats:
        critics = self.weights["critic"][observation.runs]
        terms = np.empty_like(critics)
        for row, x in enumerate(decision.features):
            _expand(x, terms[row])
        return np.asarray((critics * terms).sum(axis=1))

    def _improve(self, run: int) -> None:
        """Solve for the critic, and step the actor, at the end of a trial.

        Each row of `sums` times (−v, 1) is Σ trace · r̂. The critic makes its own rows zero.
        """
        rule, weights = self.rule, self.weights
        w, v, sums, fisher = (weights[name][run] for name in ("actor", "critic", "sums", "fisher"))
        critic_sums, actor_sums = sums[: len(v)], sums[len(v) :]
        v[:] = _solve(critic_sums[:, :-1], critic_sums[:, -1], rule.critic_ridge)
        check_sane(abs(v).max())
        gradient = _solve(fisher, actor_sums[:, -1] - actor_sums[:, :-1] @ v, rule.actor_ridge)
        w *= rule.actor_decay
        w += rule.actor_rate * gradient / (np.linalg.norm(gradient) + FAINT_GRADIENT)
        sums *= rule.recall
        fisher *= rule.recall


def _solve(matrix: Floats, targets: Floats, ridge: float) -> Floats:
    try:
        return np.asarray(np.linalg.solve(matrix + ridge * np.eye(len(matrix)), targets), float)
    except np.linalg.LinAlgError:
        raise FloatingPointError("its equations had no solution") from None


@njit(cache=True)
def _decide(
    actor: Floats, scale: Floats, runs: Ints, senses: Floats, draws: Floats
) -> tuple[Ints, Floats, Floats]:
    choices, probabilities = np.empty(len(runs), dtype=np.int64), np.empty((len(runs), 2))
    x = np.empty_like(senses)
    for row, run in enumerate(runs):
        total = 0.0
        for i in range(x.shape[1]):
            x[row, i] = (senses[row, i] - scale[0, i]) / scale[1, i]
            total += actor[run, i] * x[row, i]
        probabilities[row, 1] = 1 / (1 + math.exp(min(-total, 50.0)))
        probabilities[row, 0] = 1 - probabilities[row, 1]
        choices[row] = draws[row, 0] < probabilities[row, 1]
    return choices, probabilities, x


@njit(cache=True)
def _add_to_sums(
    sums: Floats,
    fisher: Floats,
    traces: Floats,
    scale: Floats,
    discount: float,
    decay: float,
    runs: Ints,
    cycles: Ints,
    decision: Decision,
    transition: Transition,
) -> None:
    """Add a step to the sums. With the actor's score s = (a − P) x:

    trace ← decay · trace + (φ(x), s)
    sums += trace ⊗ (φ(x) − γ φ(x'), r), without φ(x') if the trial has ended
    fisher += s ⊗ s
    """
    (choices, probabilities, x), (after, rewards, penalties, ended, _) = decision, transition
    terms, senses = sums.shape[2] - 1, x.shape[1]
    now, later, step = np.empty(terms + senses), np.empty(senses), np.empty(terms + 1)
    for row, run in enumerate(runs):
        _expand(x[row], now)
        for i in range(senses):
            now[terms + i] = (choices[row] - probabilities[row, 1]) * x[row, i]
            later[i] = (after[row, i] - scale[0, i]) / scale[1, i]
        _expand(later, step)
        for j in range(terms):
            step[j] = now[j] if ended[row] else now[j] - discount * step[j]
        step[terms] = rewards[row]
        for i in range(terms + senses):
            trace = traces[run, i] = now[i] + (decay * traces[run, i] if cycles[row] else 0.0)
            for j in range(terms + 1):
                sums[run, i, j] += trace * step[j]
        for i in range(senses):
            sums[run, terms + i, terms] += penalties[row] * now[terms + i]
            for j in range(senses):
                fisher[run, i, j] += now[terms + i] * now[terms + j]


@njit(cache=True, inline="always")
def _expand(x: Floats, terms: Floats) -> None:
    """Put φ(x) at the start of `terms`."""
    terms[0], count = 1.0, 1
    for i in range(len(x)):
        for j in range(i + 1):
            terms[count] = x[i] * x[j]
            count += 1
