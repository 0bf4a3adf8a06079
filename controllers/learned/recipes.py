"""What `learn` does in each task unless it is told otherwise: the learner, settings and budget."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from worlds.settings import Scene

Settings = Mapping[str, Any]


class Recipe(NamedTuple):
    """The defaults are for any task that has no recipe, such as a user's."""

    learner: str = "cma-es"
    online_steps: int = 100_000  # in a run
    evolution_steps: int | None = None  # or else enough for some dozens of generations
    until: str | None = None  # Evolution stops once this metric is as good as it can be.
    endures: bool = False  # whether the aim is one long trial
    evolution: Settings = {}  # for every evolutionary learner
    settings: Mapping[str, Settings] = {}  # by learner


RECIPES = {
    "conditional-approach": Recipe(
        evolution_steps=40_000_000,
        evolution={"population": 128, "episodes": 16, "validation": 1000},
    ),
    "pursuit": Recipe(evolution_steps=2_000_000),
    "obstacle-avoidance": Recipe(
        evolution_steps=8_000_000, evolution={"episodes": 16, "validation": 300}
    ),
    "cart-pole": Recipe(
        "actor-critic",
        online_steps=500_000,
        evolution_steps=5_000_000,
        until="steps",
        endures=True,
        evolution={"hidden": 0, "bias": False, "population": 8, "episodes": 2, "validation": 2},
    ),
    # The online learners' settings are those of Anderson (1986), chapter 7.
    "hanoi": Recipe(
        "actor-critic",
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


def recipe_of(scene: Scene) -> Recipe:
    return RECIPES.get(scene.task, Recipe())
