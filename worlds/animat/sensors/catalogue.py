"""The sensors that a scene can list under `animat.sensors`, by type."""

from worlds.catalogue import Entry

SENSORS = {
    "rays": Entry("Range finders in a fan.", "worlds.animat.sensors.rays:RaySensor"),
}
