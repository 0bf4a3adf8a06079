"""Robot-cycles through the whole of `evaluate` with `hand`, on the dynamic engine."""

from collections.abc import Iterator
from pathlib import Path

import sandbox
from benchmarks.processes import ROOT
from benchmarks.tables import Figure
from benchmarks.timing import Job, ratio
from sandbox.names.worlds import find_world

CROWD = ROOT / "examples" / "scenes" / "crowd.yaml"


def swarm(world: str | Path, robots: int, spacing: float, episodes: int, cycles: int) -> Job:
    """`hand` drives `robots`, each with a square of floor whose side is `spacing`."""
    side = spacing * robots**0.5
    changes = {"animat.count": robots, "arena.width": side, "arena.height": side, "cycles": cycles}
    options = {"episodes": episodes, "changes": changes, "jobs": 1}
    return lambda: sandbox.evaluate(world, "hand", **options), robots * episodes * cycles


def teams(world: str, episodes: int) -> Job:
    """`hand` drives every team, and all their robots count."""
    scene = find_world(world).scene
    cycles = len(scene.each_robot) * episodes * scene.cycles
    return lambda: sandbox.evaluate(world, "hand", episodes=episodes, jobs=1), cycles


def measure() -> Iterator[Figure]:
    for work, job, least in (
        ("20 robots avoiding each other, 24 rays", swarm(CROWD, 20, 0.3, 50, 500), 15),
        ("1,000 of them, at the same density", swarm(CROWD, 1000, 0.3, 2, 500), 15),
        ("100 robots aggregating", swarm("aggregation", 100, 0.447, 4, 1500), 7),
        ("`collecting`, 100 episodes", teams("collecting", 100), 10),
        ("`football`, 200 episodes, both sides", teams("football", 200), 10),
    ):
        yield Figure("Swarm", work, "× the baseline", ratio(job), least)
