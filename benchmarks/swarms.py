"""Swarms on the dynamic engine: robot-cycles through the whole of `evaluate`, on one core."""

from collections.abc import Iterator
from pathlib import Path

import sandbox
from benchmarks import plain_pymunk
from benchmarks.peers import Job
from benchmarks.speed import Line, line

CROWD = Path(__file__).parents[1] / "examples" / "scenes" / "crowd.yaml"


def swarm(world: str | Path, robots: int, spacing: float, episodes: int, cycles: int) -> Job:
    """`hand` drives `robots`, each with a square of floor whose side is `spacing`."""
    side = spacing * robots**0.5
    changes = {"animat.count": robots, "arena.width": side, "arena.height": side, "cycles": cycles}
    options = {"episodes": episodes, "changes": changes, "jobs": 1}
    return lambda: sandbox.evaluate(world, "hand", **options), robots * episodes * cycles


def measure() -> Iterator[Line]:
    baseline: Job = lambda: plain_pymunk.run(15_000), 15_000
    for work, job, target in (
        ("20 avoiding, 24 rays", swarm(CROWD, 20, 0.3, 50, 500), "15"),
        ("1,000 avoiding, 24 rays", swarm(CROWD, 1000, 0.3, 2, 500), "15"),
        ("100 aggregating", swarm("aggregation", 100, 0.447, 4, 1500), "7"),
    ):
        yield line(work, [job] * 3, baseline, "baseline", target)
