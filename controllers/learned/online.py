"""Online learners as controllers, and the reinforcement that each task gives them."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from controllers.controller import Controller
from learners.explanation import Explanation
from learners.online.learner import Observation, Problem, Transition
from learners.online.policy import Policy
from worlds.arrays import Bools, Floats
from worlds.errors import InputError
from worlds.randomness import RandomStream
from worlds.settings import Scene
from worlds.spec import Spec, ranges
from worlds.world import Outcome, Percept, World

LOOP_PENALTY = -1.0


class Reinforcement(NamedTuple):
    """How a task is learned by reinforcement. By default, from its world's own reward."""

    rewards: tuple[float, float] | None = None  # for a step, and for one that ends the trial
    penalised: str | None = None  # an event that earns the loop penalty


# As in Anderson (1986), chapters 6 and 7.
PUBLISHED = {
    "cart-pole": Reinforcement(rewards=(0.0, -1.0)),
    "hanoi": Reinforcement(rewards=(-0.1, 1.0), penalised="undo"),
}


def reinforcement_of(scene: Scene) -> Reinforcement:
    return PUBLISHED.get(scene.task, Reinforcement())


def problem_of(spec: Spec) -> Problem:
    """Without choices of its own, a world's are the moves with each action at an end of its range.

    Two wheels then turn left, turn right or go straight on. Standing still is left out: it changes
    no sense, so a learner that once preferred it would never move again.
    """
    ends = [(action.low, action.high) for action in spec.actions]
    choices = spec.choices or [move for move in product(*ends) if any(move) or len(move) == 1]
    return Problem(*ranges(spec.senses), np.array(choices, dtype=float))


class Frozen(Controller):
    """Takes the likeliest legal choice of a policy, one for each arena, and learns no more.

    Each robot of a swarm has its own copy.
    """

    def __init__(self, policies: Sequence[Policy], world: World[Any]) -> None:
        self._first, self._spec = first, spec = policies[0], world.spec
        self._moves = problem_of(spec).moves
        wanted = world.size, len(spec.senses), len(self._moves)
        if (len(policies), first.n_inputs, len(first.problem.choices)) != wanted:
            raise InputError(f"{first.name}: its senses or choices are not those of this world.")
        weights = [each.weights for each in policies for _ in range(spec.robots)]
        self._learner = first.rule.learner(first.problem, weights)
        self._all_legal = np.ones((len(weights), len(self._moves)), dtype=bool)
        self._halves = np.full(self._all_legal.shape, 0.5)

    def act(self, percept: Percept) -> Floats:
        self._last = self._observation(percept)
        self._decision = self._learner.decide(self._last, self._draws(percept))
        return self._moves.take(self._decision.choices, axis=0)

    def explain(self, percept: Percept) -> Explanation:
        first = Observation._make(part[:1] for part in self._observation(percept))
        probabilities, value, *hidden = (part[0].tolist() for part in self._learner.assess(first))
        lines = [
            f"{self._name(move)}: probability {probability:.2f}"
            for move, probability, legal in zip(
                self._moves, probabilities, first.legal[0], strict=True
            )
            if legal
        ]
        layers = tuple(tuple(layer) for layer in (*hidden, probabilities) if layer)
        return Explanation((*lines, f"evaluation {value:+.2f}"), layers)

    def _name(self, move: Floats) -> str:
        pairs = zip(self._spec.action_names, move, strict=True)
        return ", ".join(f"{name} {value:g}" for name, value in pairs)

    def _legal(self, percept: Percept) -> Bools:
        return self._all_legal if percept.legal is None else percept.legal

    def _draws(self, percept: Percept) -> Floats:
        return self._halves

    def _observation(self, percept: Percept) -> Observation:
        rows = percept.rows
        return Observation(rows.slots, rows.cycles, percept.values, self._legal(percept))


class Learning(Frozen):
    """Chooses by chance, and learns from every step. Each arena is a run of its own.

    The robots of a swarm start alike, and each learns alone from its own reward.
    """

    def __init__(self, label: str, policies: Sequence[Policy], world: World[Any]) -> None:
        super().__init__(policies, world)
        self.label = label
        self._reinforcement = reinforcement_of(world.scene)
        self._rewards = np.array(self._reinforcement.rewards)
        self._no_penalties = np.zeros(len(self._all_legal))
        self._random = RandomStream(world.seed, "controller")

    def learn(self, percept: Percept, actions: Floats, outcome: Outcome) -> None:
        """`percept` and `actions` are those of the last `act`."""
        event, ended = self._reinforcement.penalised, outcome.terminated.repeat(self._spec.robots)
        penalties = (
            np.where(outcome.events[event], LOOP_PENALTY, 0) if event else self._no_penalties
        )
        if self._reinforcement.rewards:
            rewards = self._rewards.take(ended)
        else:
            rewards = np.zeros(len(ended)) + self._spec.rewards(outcome.events)
        after = outcome.percept
        transition = Transition(after.values, rewards, penalties, ended, self._legal(after))
        try:
            self._learner.learn(self._last, self._decision, transition)
        except FloatingPointError as error:
            raise InputError(
                f"{self.label}: learning stopped because {error}. A rate or a momentum is too "
                "large for this world; lower the critic's."
            ) from None

    def policy(self, arena: int) -> Policy:
        """A copy of what an arena's first robot has learned so far."""
        slot = arena * self._spec.robots
        weights = {name: each[slot].copy() for name, each in self._learner.weights.items()}
        return replace(self._first, weights=weights)

    def _draws(self, percept: Percept) -> Floats:
        rows = percept.rows
        return self._random.uniform(rows.episodes, rows.cycles, len(self._moves), rows.robots)
