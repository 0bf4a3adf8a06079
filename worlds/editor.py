"""What a viewer's mouse can do to a world."""

from worlds.frame import Point
from worlds.settings import Scene


class Editor:
    """Changes nothing. A world's own editor overrides what makes sense in it."""

    kinds: tuple[str, ...] = ()  # of thing that can be added

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self.focus = 0  # the number of the robot whose senses frames show

    def robot_of(self, handle: int) -> int | None:
        """The number of the robot that has this handle, if one has."""
        return None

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

    def layout_with(self, arena: int, kind: str, point: Point) -> Scene:
        """The same with one of the `kinds` of thing added at `point`."""
        return self._scene

    def layout_without(self, arena: int, handle: int) -> Scene | None:
        """The same without a thing, if it is one that can be removed."""
        return None
