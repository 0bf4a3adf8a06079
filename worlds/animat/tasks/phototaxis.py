"""The task of finding a light."""

import numpy as np

from worlds.animat.robots import Robots, Team
from worlds.animat.sensors.sources import locate
from worlds.animat.tasks.reaching import Reaching
from worlds.arrays import Bools, Floats
from worlds.errors import InputError
from worlds.world import Events


class Phototaxis(Reaching):
    """Touch a light. Getting closer is rewarded too, so that near misses count."""

    reward = {"solved": 1, "closer": 1, "cycle": -0.005}

    def __init__(self, team: Team) -> None:
        super().__init__(team)
        self._lights = self.state.objects.named("light")
        if not len(self._lights):
            raise InputError("phototaxis needs a light. Add an object with 'role: light'.")
        self._distances = team.memory()  # to the nearest light, after the last move

    def events(self, robots: Robots) -> Events:
        after = self._nearest(robots)
        before = np.where(robots.cycles > 0, self._distances[robots.slots], after)
        self._distances[robots.slots] = after
        solved = self.first_arrivals(robots, self._touch(robots))
        return {"solved": solved, "closer": before - after}

    def _nearest(self, robots: Robots) -> Floats:
        return np.asarray(locate(robots, self._lights)[0].min(axis=1))

    def _touch(self, robots: Robots) -> Bools:
        """Whether the body met a light anywhere along its move, and not through a wall."""
        state, starts = self.state, robots.previous_poses[:, :2].copy()
        moves = state.bounds.shortest(robots.positions - starts)
        radius = self.team.settings.length / 2
        rows, _, poses, gaps = state.objects.sweep(
            starts, moves, robots.arenas, self._lights, radius
        )
        touched = np.zeros(len(robots), dtype=bool)
        if len(rows):
            touched[rows[state.are_in_sight(poses, robots.arenas[rows], gaps)]] = True
        return touched
