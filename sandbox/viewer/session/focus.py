"""The one robot whose senses and reasons a pane shows."""

from typing import Any, NamedTuple

import numpy as np

from controllers.controller import Controller
from sandbox.simulation.rollout import Cycle
from worlds.arrays import Floats
from worlds.world import Percept, World


class Focus(NamedTuple):
    world: World[Any]  # as its team has it
    controller: Controller
    row: int  # within its team
    who: str  # in words, if there are other robots
    is_rival: bool = False  # of another team than the one that the loop drives

    def senses(self, percept: Percept) -> Floats:
        """Its readings at the moment of the loop's `percept`."""
        own = self.world.sense(percept.batch) if self.is_rival else percept
        return np.array(own.values[self.row])  # A view would keep all rows in the history.

    def last_turn(self, cycle: Cycle) -> tuple[Percept, Floats]:
        """What its team sensed and did in `cycle`, which must be the latest."""
        team: Any = self.world if self.is_rival else cycle
        return team.percept, team.actions


def robots_of(world: World[Any], controller: Controller) -> list[Focus]:
    """Every robot of an arena, in the order of their numbers."""
    count = world.spec.robots
    robots = [
        Focus(world, controller, row, f"robot {row + 1}" if count > 1 else "")
        for row in range(count)
    ]
    for name, team in world.teams.items():
        for row in range(team.spec.robots):
            who = f"{name} {row + 1}: {team.label}"
            robots.append(Focus(team, team.controller, row, who, is_rival=True))
    return robots
