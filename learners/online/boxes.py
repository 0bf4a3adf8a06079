"""The two systems before the thesis, which cut the cart-pole's states into 162 boxes."""

import math
from collections.abc import Sequence

import numpy as np
from numba import njit

from learners.arrays import Bools, Floats, Ints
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

# Barto, Sutton and Anderson's cuts in x, ẋ, θ and θ̇.
CUTS = (
    np.array([-0.8, 0.8]),
    np.array([-0.5, 0.5]),
    np.radians([-6, -1, 0, 1, 6]),
    np.radians([-50, 50]),
)
BOXES = math.prod(len(cuts) + 1 for cuts in CUTS)
NEGLIGIBLE = 1e-30  # Arithmetic on a trace that has faded to a denormal number is very slow.


class AseAce(OnlineRule):
    """Barto, Sutton and Anderson (1983), with the constants of Sutton and Anderson's program."""

    actor_rate: Rate = 1000.0  # α
    critic_rate: Rate = 0.5  # β
    discount: BelowOne = 0.95  # γ
    actor_trace_decay: BelowOne = 0.9  # δ
    critic_trace_decay: BelowOne = 0.8  # λ

    def start(self, problem: Problem, rng: np.random.Generator) -> Weights:
        _check_suits(problem)
        return {"actor": np.zeros(BOXES), "critic": np.zeros(BOXES)}

    def learner(self, problem: Problem, weights: Sequence[Weights]) -> "AseAceLearner":
        return AseAceLearner(self, problem, weights)


class AseAceLearner(OnlineLearner[AseAce]):
    def __init__(self, rule: AseAce, problem: Problem, weights: Sequence[Weights]) -> None:
        super().__init__(rule, problem, weights)
        self._tables = self.weights["actor"], self.weights["critic"]
        self._traces = np.zeros((self.size, BOXES)), np.zeros((self.size, BOXES))
        decays = rule.actor_trace_decay, rule.critic_trace_decay
        self._rates = np.array([rule.actor_rate, rule.critic_rate, rule.discount, *decays])

    def decide(self, observation: Observation, draws: Floats) -> Decision:
        senses = observation.senses
        return Decision(*_decide(self._tables[0], observation.runs, senses, draws), senses)

    def learn(self, observation: Observation, decision: Decision, transition: Transition) -> None:
        state = *self._tables, *self._traces, self._rates
        check_sane(_reinforce(*state, observation, decision.choices, transition))

    def evaluate(self, observation: Observation, decision: Decision) -> Floats:
        boxes = [box(state) for state in observation.senses]
        return np.asarray(self._tables[1][observation.runs, boxes])


class Boxes(OnlineRule):
    """Michie and Chambers (1968), as far as section 6.3 of the thesis describes it.

    Each box keeps, for each push, the mean time from entering it to failure, and gives the push
    with the longer. The fading and the pull of rare pushes towards the mean trial are ours.
    """

    recall: BelowOne = 0.99  # what is left of every total after each failure
    caution: Rate = 20.0  # imaginary entries that lasted as long as the mean trial

    def start(self, problem: Problem, rng: np.random.Generator) -> Weights:
        _check_suits(problem)
        return {
            "pushes": rng.integers(2, size=BOXES).astype(float),
            "lives": np.zeros((BOXES, 2)),
            "entries": np.zeros((BOXES, 2)),
            "trials": np.zeros(2),  # their total length, and their number
        }

    def learner(self, problem: Problem, weights: Sequence[Weights]) -> "BoxesLearner":
        return BoxesLearner(self, problem, weights)


class BoxesLearner(OnlineLearner[Boxes]):
    def __init__(self, rule: Boxes, problem: Problem, weights: Sequence[Weights]) -> None:
        super().__init__(rule, problem, weights)
        self._totals = tuple(self.weights[name] for name in ("lives", "entries", "trials"))
        self._visits = np.zeros((self.size, BOXES, 2))  # in this trial: entries, and their cycles
        self._last_boxes = np.zeros(self.size, dtype=np.int64)

    def decide(self, observation: Observation, draws: Floats) -> Decision:
        senses = observation.senses
        return Decision(*_look_up(self.weights["pushes"], observation.runs, senses), senses)

    def learn(self, observation: Observation, decision: Decision, transition: Transition) -> None:
        lives, entries, trials = self._totals
        state = self.weights["pushes"], lives, entries, trials, self._visits, self._last_boxes
        _count(*state, self.rule.recall, self.rule.caution, observation, transition.ended)

    def evaluate(self, observation: Observation, decision: Decision) -> Floats:
        """The mean time to failure after the box's push."""
        boxes = np.array([box(state) for state in observation.senses])
        places = observation.runs, boxes, decision.choices
        lives, entries = self._totals[0][places], self._totals[1][places]
        return np.asarray(lives / np.maximum(entries, NEGLIGIBLE))


def _check_suits(problem: Problem) -> None:
    if (len(problem.low), len(problem.choices)) != (len(CUTS), 2):
        raise ValueError("its boxes are cut for the four senses and two pushes of the cart-pole")


@njit(cache=True, inline="always")
def box(state: Floats) -> int:
    number = 0
    for sense in range(len(CUTS)):
        number *= len(CUTS[sense]) + 1
        for cut in CUTS[sense]:
            number += state[sense] >= cut
    return number


@njit(cache=True)
def _decide(actor: Floats, runs: Ints, senses: Floats, draws: Floats) -> tuple[Ints, Floats]:
    choices, probabilities = np.empty(len(runs), dtype=np.int64), np.empty((len(runs), 2))
    for row, run in enumerate(runs):
        probabilities[row, 1] = 1 / (1 + math.exp(min(-actor[run, box(senses[row])], 50.0)))
        probabilities[row, 0] = 1 - probabilities[row, 1]
        choices[row] = draws[row, 0] < probabilities[row, 1]
    return choices, probabilities


@njit(cache=True)
def _reinforce(
    w: Floats,
    v: Floats,
    w_traces: Floats,
    v_traces: Floats,
    rates: Floats,
    observation: Observation,
    choices: Ints,
    transition: Transition,
) -> float:
    """Every weight moves by its rate · r̂ · its trace. It returns the largest |r̂|."""
    (runs, cycles, before, _), (after, rewards, penalties, ended, _) = observation, transition
    alpha, beta, gamma, w_decay, v_decay = rates
    largest = 0.0
    for row, run in enumerate(runs):
        if cycles[row] == 0:
            w_traces[run], v_traces[run] = 0.0, 0.0
        here = box(before[row])
        w_traces[run, here] += (1 - w_decay) * (choices[row] - 0.5)
        v_traces[run, here] += 1 - v_decay
        r_hat = rewards[row] - v[run, here]
        if not ended[row]:
            r_hat += gamma * v[run, box(after[row])]
        _follow(w[run], w_traces[run], alpha * (r_hat + penalties[row]), w_decay)
        _follow(v[run], v_traces[run], beta * r_hat, v_decay)
        largest = np.maximum(largest, abs(r_hat))
    return largest


@njit(cache=True)
def _follow(weights: Floats, traces: Floats, step: float, decay: float) -> None:
    for index in range(len(weights)):
        trace = traces[index]
        weights[index] += step * trace
        traces[index] = decay * trace if abs(trace) > NEGLIGIBLE else 0.0


@njit(cache=True)
def _look_up(pushes: Floats, runs: Ints, senses: Floats) -> tuple[Ints, Floats]:
    choices, probabilities = np.empty(len(runs), dtype=np.int64), np.zeros((len(runs), 2))
    for row, run in enumerate(runs):
        choices[row] = pushes[run, box(senses[row])] > 0.5
        probabilities[row, choices[row]] = 1
    return choices, probabilities


@njit(cache=True)
def _count(
    pushes: Floats,
    lives: Floats,
    entries: Floats,
    trials: Floats,
    visits: Floats,
    last_boxes: Ints,
    recall: float,
    caution: float,
    observation: Observation,
    ended: Bools,
) -> None:
    """Note each entry to a box. At a failure, credit the entries and choose every push again."""
    runs, cycles, senses, _ = observation
    for row, run in enumerate(runs):
        here = box(senses[row])
        if cycles[row] == 0:
            visits[run] = 0.0
        if cycles[row] == 0 or here != last_boxes[run]:
            visits[run, here, 0] += 1
            visits[run, here, 1] += cycles[row]
        last_boxes[run] = here
        if ended[row]:
            length = cycles[row] + 1
            trials[run, 0] = recall * trials[run, 0] + length
            trials[run, 1] = recall * trials[run, 1] + 1
            mean = trials[run, 0] / max(trials[run, 1], 1)
            _judge(
                pushes[run], lives[run], entries[run], visits[run], length, mean, recall, caution
            )


@njit(cache=True)
def _judge(
    pushes: Floats,
    lives: Floats,
    entries: Floats,
    visits: Floats,
    length: int,
    mean: float,
    recall: float,
    caution: float,
) -> None:
    for each in range(len(pushes)):
        for push in range(2):
            count, cycles = visits[each, 0], visits[each, 1]
            used = push == (pushes[each] > 0.5)
            if entries[each, push] < NEGLIGIBLE:
                lives[each, push] = entries[each, push] = 0.0
            lives[each, push] = recall * lives[each, push] + used * (count * length - cycles)
            entries[each, push] = recall * entries[each, push] + used * count
        left = (lives[each, 0] + caution * mean) / (entries[each, 0] + caution + NEGLIGIBLE)
        right = (lives[each, 1] + caution * mean) / (entries[each, 1] + caution + NEGLIGIBLE)
        if left != right:
            pushes[each] = right > left
