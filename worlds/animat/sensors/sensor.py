"""The contract of every sensor, built in or a user's."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar

from worlds.animat.robots import Robots, Team
from worlds.animat.scene.robots import SensorSettings
from worlds.arrays import Floats
from worlds.frame import Shape
from worlds.spec import Channel


class Sensor(ABC):
    """Reads some channels, for many robots at once. A subclass needs `channels` and `read`."""

    settings_type: ClassVar[type[SensorSettings]] = SensorSettings  # its keys in a scene
    channels: Sequence[Channel]

    def __init__(self, team: Team, settings: Any) -> None:
        self.team, self.settings = team, settings

    @abstractmethod
    def read(self, robots: Robots) -> Floats:
        """The readings (rows, channels). This must change nothing: it may be asked twice."""

    def shapes(self, robots: Robots) -> Sequence[Shape]:
        """What to draw for the one robot in `robots`."""
        return ()
