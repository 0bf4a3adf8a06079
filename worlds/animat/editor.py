"""Moving an animat's objects with the mouse, and saving the result as a scene."""

import math
from typing import Any

import numpy as np

from worlds.animat.picture import ANIMAT
from worlds.animat.placement import find_fault
from worlds.animat.scene import AnimatScene
from worlds.animat.scene.values import degrees, rounded
from worlds.animat.state import State
from worlds.animat.tasks.task import Task
from worlds.arrays import Floats
from worlds.editor import Editor
from worlds.frame import Point


class AnimatEditor(Editor):
    """An edit that would leave an impossible layout is not made."""

    def __init__(self, state: State, task: Task) -> None:
        super().__init__(state.scene)
        self._state, self._objects, self._task = state, state.objects, task

    def grab(self, arena: int, point: Point, tolerance: float) -> int | None:
        if math.dist(point, self._row(arena, ANIMAT)[:2]) <= self._state.radii[0] + tolerance:
            return ANIMAT
        objects, where = self._objects, (np.array([point], dtype=float), np.array([arena]))
        for index in reversed(objects.present(arena)):
            (misses,) = objects.are_clear(*where, np.array([index]), float(tolerance))
            if objects.types[index].role != "wall" and not misses:
                return index
        return None

    def drag(self, arena: int, handle: int, point: Point) -> bool:
        place = np.array(point, dtype=float)
        self._state.bounds.wrap(place)
        return self._try(arena, self._row(arena, handle)[:2], place)

    def turn(self, arena: int, handle: int, angle: float) -> bool:
        cells = self._row(arena, handle)[2:3]
        return self._try(arena, cells, cells + angle)

    def resize(self, arena: int, handle: int, factor: float) -> bool:
        if handle == ANIMAT:
            return False
        cells = self._objects.half_sizes[arena, handle]
        sizes = cells * factor
        too_small = factor < 1 and sizes.min() < self._state.scene.animat.length / 20
        too_large = factor > 1 and sizes.max() > self._state.bounds.extent.max() / 2
        return not (too_small or too_large) and self._try(arena, cells, sizes)

    def layout(self, arena: int) -> AnimatScene:
        scene, objects = self._state.scene, self._objects
        content = scene.model_dump(mode="json")
        x, y, heading = self._row(arena, ANIMAT).tolist()
        content["animat"] |= {"position": rounded(x, y), "heading_degrees": degrees(heading)}
        present = [index for index in objects.present(arena) if index in objects.listed]
        content["objects"] = [self._entry(arena, index) for index in present]
        for section, values in self._task.layout(arena).items():
            content[section] |= values
        return type(scene).model_validate(content)

    def _row(self, arena: int, handle: int) -> Floats:
        """A view of a thing's x, y and angle, and whatever follows them."""
        state = self._state
        if handle == ANIMAT:
            return np.asarray(state.by_arena(state.poses)[arena, 0])
        return np.asarray(self._objects.table[arena, handle])

    def _try(self, arena: int, cells: Floats, values: Floats) -> bool:
        before = cells.copy()
        cells[:] = values
        if find_fault(self._state, arena):
            cells[:] = before
            return False
        self._state.rearranged(np.array([arena]))
        return True

    def _entry(self, arena: int, index: int) -> dict[str, Any]:
        settings = self._objects.types[index].settings
        x, y, angle, a, b = self._objects.table[arena, index].tolist()
        entry = {"position": rounded(x, y), "angle_degrees": degrees(angle), "count": 1}
        if settings.shape == "circle":
            return settings.model_dump() | entry | {"radius": round(a, 6)}
        return settings.model_dump() | entry | {"size": rounded(2 * a, 2 * b)}
