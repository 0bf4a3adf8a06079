"""Moving an animat's things with the mouse, and saving the result as a scene."""

import math
from typing import Any

import numpy as np

from worlds.animat.picture import ANIMAT
from worlds.animat.world import AnimatWorld, SceneT
from worlds.arrays import Floats
from worlds.frame import Point


class EditableWorld(AnimatWorld[SceneT]):
    """An edit that would leave an impossible layout is not made."""

    def grab(self, arena: int, point: Point, tolerance: float) -> int | None:
        things = self.things
        if math.dist(point, self.poses[arena, :2]) <= self.scene.animat.length / 2 + tolerance:
            return ANIMAT
        for index in reversed(things.present(arena)):
            if things.kinds[index].role != "wall" and things.holds(arena, index, point, tolerance):
                return index
        return None

    def drag(self, arena: int, handle: int, point: Point) -> bool:
        place = np.array(point, dtype=float)
        self.things.wrap(place)
        return self._try(arena, self._row(arena, handle)[:2], place)

    def turn(self, arena: int, handle: int, angle: float) -> bool:
        cells = self._row(arena, handle)[2:3]
        return self._try(arena, cells, cells + angle)

    def resize(self, arena: int, handle: int, factor: float) -> bool:
        if handle == ANIMAT:
            return False
        cells = self._row(arena, handle)[3:]
        sizes = cells * factor
        too_small = factor < 1 and sizes.min() < self.scene.animat.length / 20
        too_large = factor > 1 and sizes.max() > self.things.extent.max() / 2
        return not (too_small or too_large) and self._try(arena, cells, sizes)

    def layout(self, arena: int) -> SceneT:
        content = self.scene.model_dump(mode="json")
        x, y, heading = self.poses[arena].tolist()
        content["animat"] |= {"position": rounded(x, y), "heading_degrees": degrees(heading)}
        present = set(self.things.present(arena)).intersection(self.things.objects)
        content["objects"] = [self._entry(arena, index) for index in sorted(present)]
        for section, values in self.own_layout(arena).items():
            content[section] |= values
        return type(self.scene).model_validate(content)

    def own_layout(self, arena: int) -> dict[str, dict[str, Any]]:
        """The settings, by section, that pin a task's own things where they are."""
        return {}

    def _row(self, arena: int, handle: int) -> Floats:
        row: Floats = self.poses[arena] if handle == ANIMAT else self.things.table[arena, handle]
        return row

    def _try(self, arena: int, cells: Floats, values: Floats) -> bool:
        before = cells.copy()
        cells[:] = values
        if self.fault(arena):
            cells[:] = before
            return False
        self.changed(arena)
        return True

    def _entry(self, arena: int, index: int) -> dict[str, Any]:
        thing = self.things.kinds[index].thing
        x, y, angle, a, b = self.things.table[arena, index].tolist()
        size = (
            {"radius": round(a, 6)} if thing.shape == "circle" else {"size": rounded(2 * a, 2 * b)}
        )
        place = {"position": rounded(x, y), "angle_degrees": degrees(angle), "count": 1}
        return thing.model_dump() | place | size


def rounded(*lengths: float) -> list[float]:
    return [round(length, 6) for length in lengths]


def degrees(angle: float) -> float:
    return round(math.degrees(angle) % 360, 3)
