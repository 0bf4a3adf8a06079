"""Range finders, as in Thornton (1994): 0 for a miss, and more the nearer the hit."""

import math

import numpy as np
from numba import njit

from worlds.animat.robots import Robots, Team
from worlds.animat.scene.robots import Rays
from worlds.animat.sensors.sensor import Sensor
from worlds.arrays import Floats
from worlds.frame import Line, Shape
from worlds.spec import Channel


def ray_angles(rays: Rays) -> Floats:
    """Each ray's angle from the heading, leftmost first."""
    # All the way round, the first and last rays would coincide.
    gaps = rays.count if rays.arc_degrees == 360 else max(rays.count - 1, 1)
    return ((rays.count - 1) / 2 - np.arange(rays.count)) * math.radians(rays.arc_degrees) / gaps


class RaySensor(Sensor):
    settings_type = Rays
    settings: Rays

    def __init__(self, team: Team, settings: Rays) -> None:
        super().__init__(team, settings)
        self._angles, count = ray_angles(settings), settings.count
        self._fan = np.array([np.cos(self._angles), np.sin(self._angles)])
        self.channels = [Channel(f"v{ray + 1}", mirror=f"v{count - ray}") for ray in range(count)]

    def read(self, robots: Robots) -> Floats:
        rays = self.settings
        lengths = robots.cast(self._fan, rays.range).lengths
        draws = robots.random(rays.count, "noise")
        return _proximities(lengths, draws, rays.range, rays.noise, 10**rays.decimals)

    def shapes(self, robots: Robots) -> list[Shape]:
        ((x, y, heading),), reach = robots.poses.tolist(), self.settings.range
        lengths, angles = robots.cast(self._fan, reach).lengths[0], heading + self._angles
        tips = np.column_stack([x + lengths * np.cos(angles), y + lengths * np.sin(angles)])
        return [
            Line("hit" if length < reach else "ray", ((x, y), (u, v)))
            for length, (u, v) in zip(lengths.tolist(), tips.tolist(), strict=True)
        ]


@njit(cache=True, error_model="numpy")
def _proximities(lengths: Floats, draws: Floats, reach: float, noise: float, steps: int) -> Floats:
    """Readings in multiples of 1/`steps`: 0 for a miss, and for a hit always more than that."""
    readings = np.zeros(lengths.shape)
    for row in range(lengths.shape[0]):
        for ray in range(lengths.shape[1]):
            if lengths[row, ray] < reach:
                distance = lengths[row, ray] * (1 + noise * (2 * draws[row, ray] - 1))
                readings[row, ray] = max(np.rint((1 - distance / reach) * steps), 1.0) / steps
    return readings
