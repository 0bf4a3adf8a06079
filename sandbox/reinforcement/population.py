"""A whole population as one batch through the loop, every member on the same episodes."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from controllers.controller import Controller
from sandbox.simulation.metrics import Tally
from sandbox.simulation.rollout import Rollout
from worlds.arrays import Floats
from worlds.errors import InputError
from worlds.spec import Spec
from worlds.world import Batch, World

MAX_ROBOTS = 200_000  # in one batch


class Played(NamedTuple):
    """What each member of a population did."""

    rewards: Floats  # (members,): the mean for an episode
    behaviours: Floats  # (members, any): where its episodes ended, on average
    totals: dict[str, Floats]  # (members,): of each event, over its episodes

    @property
    def cycles(self) -> int:
        return int(self.totals["cycle"].sum())


def check_batch(label: str, spec: Spec, members: int, episodes: int) -> None:
    if (robots := members * episodes * spec.robots) > MAX_ROBOTS:
        raise InputError(
            f"{label}: would drive {robots:,} robots at once, and the limit is {MAX_ROBOTS:,}. "
            "Ask for fewer members or episodes."
        )


def population_rollout(
    world: World[Any], controller: Controller, members: int, episodes: Sequence[int]
) -> Rollout:
    """The loop, with member m on `episodes[e]` in arena m × len(episodes) + e."""
    return Rollout(world, controller, [(episode,) for episode in episodes] * members)


def play_population(
    world: World[Any], controller: Controller, members: int, episodes: Sequence[int]
) -> Played:
    arenas = members * len(episodes)
    tally = Tally(world.spec, range(arenas), by_arena=True)
    for cycle in population_rollout(world, controller, members, episodes):
        tally.add(cycle)
    lengths = tally.totals["cycle"].astype(np.int64)
    ends = world.behaviour(Batch(np.arange(arenas), np.tile(episodes, members), lengths))
    totals = {name: each.reshape(members, -1).sum(axis=1) for name, each in tally.totals.items()}
    behaviours = ends.reshape(members, len(episodes), -1).mean(axis=1)
    return Played(world.spec.rewards(totals) / len(episodes), behaviours, totals)
