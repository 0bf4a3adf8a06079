"""The tasks in which an animat roams among the scene's objects until time runs out."""

import numpy as np
from numba import njit

from worlds.animat.editing import EditableWorld
from worlds.animat.scene import AnimatScene
from worlds.animat.world import Events
from worlds.arrays import Bools, Floats, Ints
from worlds.world import HIGH, LOW, Percept

GRID = 10


class Roaming(EditableWorld[AnimatScene]):
    """Also counts the ground covered, since standing still would win on crashes alone."""

    def __init__(self, scene: AnimatScene, size: int, seed: int) -> None:
        super().__init__(scene, size, seed)
        self._visited = np.zeros((size, GRID, GRID), dtype=bool)

    def start(self, arenas: Ints, episodes: Ints) -> None:
        super().start(arenas, episodes)
        self._visited[arenas] = False

    def advance(self, percept: Percept, actions: Floats) -> tuple[Events, Bools]:
        events, ended = super().advance(percept, actions)
        events["new_ground"] = _visit(self._visited, self.poses, percept.arenas, self.things.extent)
        return events, ended


class ObstacleAvoidance(Roaming):
    metrics = ("crash", "coverage")
    goals = (("crash", LOW), ("coverage", HIGH))


class Foraging(Roaming):
    metrics = ("discrimination", "meal", "nip", "crash", "coverage")
    goals = (("discrimination", HIGH),)


@njit(cache=True)
def _visit(visited: Bools, poses: Floats, arenas: Ints, extent: Floats) -> Floats:
    """Mark each animat's cell, and give the share of the grid that this adds."""
    gains = np.zeros(len(arenas))
    cells = visited.shape[1]
    for row, arena in enumerate(arenas):
        x, y = poses[arena, 0] / extent[0] * cells, poses[arena, 1] / extent[1] * cells
        if 0 <= x < cells and 0 <= y < cells and not visited[arena, int(x), int(y)]:
            visited[arena, int(x), int(y)] = True
            gains[row] = 1 / cells**2
    return gains
