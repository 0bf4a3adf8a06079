"""Noise and delay, as sensors and motors share them."""

from collections.abc import Sequence

import numpy as np

from worlds.animat.robots import Robots, Team
from worlds.arrays import Floats
from worlds.spec import Channel, ranges


def with_noise(
    readings: Floats, channels: Sequence[Channel], draws: Floats, noise: float
) -> Floats:
    """Move each reading by up to `noise` times its channel's range, but not out of its bounds."""
    low, high = ranges(channels)
    noisy = readings + (high - low) * noise * (2 * draws - 1)
    return np.where([channel.bounded for channel in channels], np.clip(noisy, low, high), noisy)


class DelayLine:
    """Gives back what each robot put in some `cycles` ago. Asking twice changes nothing."""

    def __init__(self, team: Team, cycles: int, columns: int) -> None:
        self._delay = cycles
        self._ring = team.memory((cycles + 1, columns))

    def exchange(self, robots: Robots, values: Floats) -> Floats:
        """Put in this cycle's `values` (rows, columns). Until enough have come, give the first."""
        length = self._delay + 1
        self._ring[robots.slots, robots.cycles % length] = values
        earlier = np.maximum(robots.cycles - self._delay, 0)
        return np.asarray(self._ring[robots.slots, earlier % length])


class Motors:
    """Turns a controller's actions into the drives that the wheels really get."""

    def __init__(self, team: Team) -> None:
        self._noise, self._delay = team.settings.motors.noise, team.settings.motors.delay
        self._line = DelayLine(team, self._delay, 2) if self._delay else None

    def drives(self, robots: Robots, actions: Floats) -> Floats:
        if self._line:
            actions = self._line.exchange(robots, actions)
            actions[robots.cycles < self._delay] = 0  # Nothing has reached the wheels yet.
        if self._noise:
            errors = self._noise * (2 * robots.random(2, "motors") - 1)
            actions = np.clip(actions * (1 + errors), -1, 1)
        return actions
