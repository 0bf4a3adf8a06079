"""Online learners as controllers, and the reinforcement that each task gives them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from controllers.controller import Controller
from learners.explanation import Explanation
from learners.online.learner import Observation, Problem, Transition
from learners.online.policy import Policy
from worlds.arrays import Floats
from worlds.errors import InputError
from worlds.randomness import RandomStream
from worlds.settings import Scene
from worlds.spec import Spec, ranges
from worlds.world import Outcome, Percept, World

LOOP_PENALTY = -1.0


class Reinforcement(NamedTuple):
    """How a task is learned by reinforcement. By default, from its world's own reward."""

    steps: int = 100_000  # in a run
    rewards: tuple[float, float] | None = None  # for a step, and for one that ends the trial
    penalised: str | None = None  # an event that earns the loop penalty
    endures: bool = False  # whether the aim is one long trial
    settings: Mapping[str, Mapping[str, Any]] = {}  # by learner, where they are not its defaults


# As in Anderson (1986), chapters 6 and 7.
PUBLISHED = {
    "cart-pole": Reinforcement(steps=500_000, rewards=(0.0, -1.0), endures=True),
    "hanoi": Reinforcement(
        rewards=(-0.1, 1.0),
        penalised="undo",
        settings={
            "actor-critic-one-layer": {"critic_rate": 0.1, "actor_rate": 0.01, "memory": 2},
            "actor-critic": {
                "critic_units": 10,
                "actor_units": 0,
                "critic_rate": 0.1,
                "critic_hidden_rate": 2.0,
                "critic_momentum": 0.9,
                "actor_rate": 0.02,
                "memory": 2,
            },
        },
    ),
}


def reinforcement_of(scene: Scene) -> Reinforcement:
    return PUBLISHED.get(scene.task, Reinforcement())


def problem_of(spec: Spec) -> Problem:
    return Problem(*ranges(spec.senses), np.array(spec.choices, dtype=float))


class Frozen(Controller):
    """Takes the likeliest legal choice of a policy, one for each arena, and learns no more."""

    def __init__(self, policies: Sequence[Policy], world: World[Any]) -> None:
        self._first, self._spec = first, spec = policies[0], world.spec
        wanted = world.size, len(spec.senses), len(spec.choices)
        if (len(policies), first.n_inputs, len(first.problem.choices)) != wanted:
            raise InputError(f"{first.name}: its senses or choices are not those of this world.")
        self._learner = first.rule.learner(first.problem, [each.weights for each in policies])
        self._choices = np.array(spec.choices, dtype=float)[:, None]
        self._all_legal = np.ones((world.size, len(spec.choices)), dtype=bool)
        self._halves = np.full(self._all_legal.shape, 0.5)

    def act(self, percept: Percept) -> Floats:
        self._last = self._observation(percept)
        self._decision = self._learner.decide(self._last, self._draws(percept))
        return self._choices.take(self._decision.choices, axis=0)

    def explain(self, percept: Percept) -> Explanation:
        first = Observation._make(part[:1] for part in self._observation(percept))
        probabilities, value, *hidden = (part[0].tolist() for part in self._learner.assess(first))
        lines = [
            f"{self._spec.action_names[0]} {choice:g}: probability {probability:.2f}"
            for choice, probability, legal in zip(
                self._spec.choices, probabilities, first.legal[0], strict=True
            )
            if legal
        ]
        layers = tuple(tuple(layer) for layer in (*hidden, probabilities) if layer)
        return Explanation((*lines, f"evaluation {value:+.2f}"), layers)

    def _draws(self, percept: Percept) -> Floats:
        return self._halves

    def _observation(self, percept: Percept) -> Observation:
        legal = self._all_legal if percept.legal is None else percept.legal
        return Observation(percept.batch.arenas, percept.batch.cycles, percept.values, legal)


class Learning(Frozen):
    """Chooses by chance, and learns from every step. Each arena is a run of its own."""

    def __init__(self, label: str, policies: Sequence[Policy], world: World[Any]) -> None:
        super().__init__(policies, world)
        self.label = label
        self._reinforcement = reinforcement_of(world.scene)
        self._rewards = np.array(self._reinforcement.rewards)
        self._no_penalties = np.zeros(world.size)
        self._random = RandomStream(world.seed, "controller")

    def learn(self, percept: Percept, actions: Floats, outcome: Outcome) -> None:
        """`percept` and `actions` are those of the last `act`."""
        event, ended = self._reinforcement.penalised, outcome.terminated
        penalties = (
            np.where(outcome.events[event], LOOP_PENALTY, 0) if event else self._no_penalties
        )
        if self._reinforcement.rewards:
            rewards = self._rewards.take(ended)
        else:
            rewards = np.zeros(len(ended)) + self._spec.rewards(outcome.events)
        transition = Transition(outcome.percept.values, rewards, penalties, ended)
        try:
            self._learner.learn(self._last, self._decision, transition)
        except FloatingPointError as error:
            raise InputError(
                f"{self.label}: learning stopped because {error}. A rate or a momentum is too "
                "large for this world; lower the critic's."
            ) from None

    def policy(self, arena: int) -> Policy:
        """A copy of what an arena has learned so far."""
        weights = {name: each[arena].copy() for name, each in self._learner.weights.items()}
        return replace(self._first, weights=weights)

    def _draws(self, percept: Percept) -> Floats:
        return self._random.uniform(
            percept.batch.episodes, percept.batch.cycles, len(self._choices)
        )
