"""All of a team's sensors, read as one."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from worlds.animat.robots import Robots, Team
from worlds.animat.scene.robots import SensorSettings
from worlds.animat.sensors.sensor import Sensor
from worlds.arrays import Floats
from worlds.catalogue import SENSORS
from worlds.frame import Shape
from worlds.spec import Channel


class SensorSuite:
    """The rays come first, then the scene's sensors, then a task's own."""

    def __init__(self, team: Team, own: Sequence[type[Sensor]] = ()) -> None:
        animat = team.settings
        listed = [animat.rays, *animat.sensors]
        self._sensors: list[Sensor] = [SENSORS[each.type].load()(team, each) for each in listed]
        self._sensors += [kind(team, SensorSettings(type=_snake_case(kind))) for kind in own]
        self.channels = _unique_channels(self._sensors)

    def read(self, robots: Robots) -> Floats:
        if len(self._sensors) == 1:
            return self._sensors[0].read(robots)
        return np.hstack([sensor.read(robots) for sensor in self._sensors], dtype=float)

    def shapes(self, robots: Robots) -> list[Shape]:
        return [shape for sensor in self._sensors for shape in sensor.shapes(robots)]


def _snake_case(kind: type) -> str:
    return re.sub(r"(?<=[a-z\d])(?=[A-Z])", "_", kind.__name__).lower()


def _unique_channels(sensors: Sequence[Sensor]) -> tuple[Channel, ...]:
    """A second sensor of a kind goes on counting: after light1 and light2 comes light3."""
    channels: list[Channel] = []
    counts: Counter[str] = Counter()
    for sensor in sensors:
        taken, names = {channel.name for channel in channels}, {}
        repeats = any(channel.name in taken for channel in sensor.channels)
        for channel in sensor.channels:
            stem = channel.name.rstrip("0123456789")
            counts[stem] += 1
            names[channel.name] = f"{stem}{counts[stem]}" if repeats else channel.name
        images = {sign + old: sign + new for old, new in names.items() for sign in ("", "-")}
        channels += [
            replace(
                channel,
                name=names[channel.name],
                mirror=images.get(channel.mirror or ""),
                group=sensor.settings.type,
            )
            for channel in sensor.channels
        ]
    return tuple(channels)
