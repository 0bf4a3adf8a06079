"""The tasks in which an animat must find its way to a goal."""

from typing import Self

import numpy as np
from numba import njit
from pydantic import model_validator

from worlds.animat.placement import find_fault
from worlds.animat.robots import Robots, Team
from worlds.animat.scene import AnimatScene
from worlds.animat.scenery.floor import floor_of
from worlds.animat.tasks.reaching import Reaching
from worlds.arrays import Floats, Ints
from worlds.errors import InputError
from worlds.spec import Metric
from worlds.world import Events


class MazeScene(AnimatScene):
    @model_validator(mode="after")
    def _has_a_goal(self) -> Self:
        if not any(each.role == "goal" and each.count for each in self.objects):
            raise ValueError(
                "has no goal. Put a G in a text maze, or add to objects an entry like "
                "{shape: circle, position: [1, 1], radius: 0.1, role: goal}"
            )
        return self


class Maze(Reaching):
    """Solved when the animat's centre is in a goal.

    `progress` is the share of the way from the start that it has gained, round the walls.
    """

    scene_type = MazeScene
    metrics = (Metric("progress", low=-np.inf, high=1),)
    reward = {"progress": 1, "solved": 1, "cycle": -0.0001}

    def __init__(self, team: Team) -> None:
        super().__init__(team)
        self._goals = team.named("goal")
        self._distances = team.memory((2,))  # at the start, and now
        self._floor, self._checked = floor_of(self.settings), False

    def place(self, robots: Robots) -> None:
        """Refuse a maze that has no way through, unless the start itself is at fault."""
        if self._checked or not self._floor.has_goal:
            return
        self._checked, animat = True, self.team.settings
        cut_off = not self._floor.lead_to_goal(robots.positions).any()
        if cut_off and not find_fault(self.state, int(robots.arenas[0])):
            raise InputError(
                f"there is no way to the goal for an animat {animat.length:g} m wide. Open a way, "
                "move the goal, or set a larger arena.width or a smaller animat.length."
            )

    def events(self, robots: Robots) -> Events:
        if (starting := robots.cycles == 0).any():
            whole_way = self._way(robots, robots.previous_poses)
            self._distances[robots.slots[starting]] = whole_way[starting, None]
        poses = robots.poses
        outside = self.state.objects.are_clear(poses, robots.arenas, self._goals, 0.0)
        solved = self.first_arrivals(robots, ~outside)
        distances = self._way(robots, poses)
        return {"solved": solved, "progress": _gains(self._distances, robots.slots, distances)}

    def _way(self, robots: Robots, poses: Floats) -> Floats:
        """How far each pose is from a goal: round the walls, unless goals are placed at random."""
        floor = self._floor
        return floor.distances(poses[:, :2]) if floor.has_goal else self._straight(robots, poses)

    def _straight(self, robots: Robots, poses: Floats) -> Floats:
        return _nearest(poses, robots.arenas, self.state.objects.table, self._goals)


class HardMaze(Maze):
    """Lehman and Stanley's (2011). `progress` is in a straight line, and leads into a dead end."""

    def _way(self, robots: Robots, poses: Floats) -> Floats:
        return self._straight(robots, poses)


@njit(cache=True)
def _nearest(poses: Floats, arenas: Ints, table: Floats, goals: Ints) -> Floats:
    distances = np.full(len(poses), np.inf)
    for row, arena in enumerate(arenas):
        for goal in goals:
            x, y = table[arena, goal, 0] - poses[row, 0], table[arena, goal, 1] - poses[row, 1]
            distances[row] = min(distances[row], np.sqrt(x * x + y * y))
    return distances


@njit(cache=True)
def _gains(memory: Floats, slots: Ints, distances: Floats) -> Floats:
    """The fall in each distance, as a share of the first. One that is not known is passed over."""
    gains = np.zeros(len(slots))
    for row, slot in enumerate(slots):
        if distances[row] == np.inf:
            continue
        if not 0 < memory[slot, 0] < np.inf:
            memory[slot] = distances[row]
        else:
            gains[row] = (memory[slot, 1] - distances[row]) / memory[slot, 0]
            memory[slot, 1] = distances[row]
    return gains
