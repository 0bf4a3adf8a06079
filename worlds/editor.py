"""What a viewer's mouse can do to a world."""

from worlds.frame import Point
from worlds.settings import Scene


class Editor:
    """Changes nothing. A world's own editor overrides what makes sense in it."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene

    def grab(self, arena: int, point: Point, tolerance: float) -> int | None:
        """A handle on the thing within `tolerance` of `point`, if it can be moved."""
        return None

    def drag(self, arena: int, handle: int, point: Point) -> bool:
        """Move a thing's centre to `point`. This and the next three say if anything changed."""
        return False

    def resize(self, arena: int, handle: int, factor: float) -> bool:
        return False

    def turn(self, arena: int, handle: int, angle: float) -> bool:
        return False

    def poke(self, arena: int, point: Point) -> bool:
        """Give a shove from `point`."""
        return False

    def layout(self, arena: int) -> Scene:
        """A scene that starts every episode as this arena is now."""
        return self._scene
