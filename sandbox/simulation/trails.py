"""The path of a frame's focus, and the events along it."""

from collections.abc import Collection, Mapping
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sandbox.simulation.buffers import RingBuffer
from worlds.arrays import Floats
from worlds.frame import Frame, Point
from worlds.spec import Mark

TRAIL = 600  # cycles in the usual trail


class Trail(NamedTuple):
    """A path with its marks.

    The fields of `rows` are those of `Tracer.add`, and `marked` has a column for each of `marks`.
    """

    rows: NDArray[np.void]
    marks: Mapping[str, Mark]

    @property
    def positions(self) -> Floats:
        return self.rows["position"]

    def stretches(self) -> list[range]:
        """The ranges of rows that may be joined by a line."""
        breaks = np.flatnonzero(~self.rows["joined"]).tolist()
        spans = (range(*ends) for ends in pairwise([0, *breaks, len(self.rows)]))
        return [span for span in spans if len(span) > 2]


class Tracer:
    """Builds a trail of at most `length` rows."""

    def __init__(self, marks: Mapping[str, Mark], length: int) -> None:
        fields: list[Any] = [("position", float, 2), ("heading", float), ("joined", bool)]
        fields += [("disagreed", bool), ("marked", bool, (len(marks),))]
        self._marks, self._rows = marks, RingBuffer(length, np.dtype(fields, align=True))
        self._last: Point | None = None

    @property
    def trail(self) -> Trail:
        return Trail(self._rows.tail, self._marks)

    def add(
        self,
        frame: Frame,
        joined: bool = False,
        disagreed: bool = False,
        marked: Collection[str] = (),
    ) -> None:
        """Add the frame's focus: `joined` to the row before if it was seen to travel from there."""
        if not frame.focus or (frame.focus == self._last and not joined):
            return  # Dragging some other thing about must not use up the trail.
        (x, y), (last_x, last_y) = frame.focus, self._last or frame.focus
        left, bottom, right, top = frame.view
        wrapped = 2 * abs(x - last_x) > right - left or 2 * abs(y - last_y) > top - bottom
        heading = frame.robot.heading if frame.robot else np.nan
        flags = [event in marked for event in self._marks]
        self._rows.append((frame.focus, heading, joined and not wrapped, disagreed, flags))
        self._last = frame.focus


def marked_events(marks: Mapping[str, Mark], events: Mapping[str, Any], row: int) -> list[str]:
    """Which of the events that leave a mark happened to one robot."""
    return [name for name in marks if name in events and events[name][row]]
