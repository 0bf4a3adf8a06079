"""Floor sensors, which see the markings: 1 on black, 0 on bare floor."""

from worlds.animat.robots import Robots
from worlds.animat.sensors.spots import SpotSensor
from worlds.arrays import Floats


class GroundSensor(SpotSensor):
    colour = "black"

    def read(self, robots: Robots) -> Floats:
        spots = len(self.offsets)
        points = self.places(robots).reshape(-1, 2)
        return robots.state.darkness(points, robots.arenas.repeat(spots)).reshape(-1, spots)
