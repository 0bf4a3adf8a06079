"""Commands run in new processes, once the kernels are compiled. Short ones are a median of three.

The *baseline* is the plain pymunk loop of `benchmarks/plain_pymunk.py`, and every robot's cycles
count. Through Gymnasium the actions are random, and resets are included.
"""

import tempfile
from collections.abc import Iterator
from functools import partial
from statistics import median

from benchmarks.processes import ROOT, cost
from benchmarks.swarms import teams
from benchmarks.tables import Figure
from benchmarks.timing import TURNS, ratio
from benchmarks.worlds import LARGE, SCENE, playing, setup_of, stepping
from worlds.animat.scene import AnimatScene
from worlds.catalogue import WORLDS

CRATES = str(ROOT / "examples" / "scenes" / "crates.yaml")
THORNTON = "conditional-approach", "pursuit", "obstacle-avoidance"
FEW_RAYS = 32
LONG = "compare", "compare --runs 150", "learn pursuit --runs 4 --steps 1500000"


def batches() -> Iterator[Figure]:
    for row, job in (
        ("One robot pushing things, `crates.yaml`", playing(setup_of(CRATES), "hand", LARGE)),
        ("`predator-prey`, 100 episodes", teams("predator-prey", 100)),
    ):
        yield Figure("A batch with `hand`", row, "× the baseline", ratio(job), 15)


def environments() -> Iterator[Figure]:
    yardstick = stepping("CartPole-v1", steps=10_000)
    for world in filter(_has_a_lone_robot, WORLDS):
        speed = ratio(stepping(SCENE, steps=2000, world=world), yardstick)
        aim = 0.4 if world in THORNTON else 0.2
        yield Figure("One Gymnasium environment", f"`{world}`", "× `CartPole-v1`", speed, aim)


def commands() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        run = partial(cost, folder=folder, memory=False)
        run("record foraging --examples 80 -o 80.csv")
        for line, most in (("show foraging", 0.5), ("train tree 80.csv", 1.5)):
            seconds = median(run(line).seconds for _ in range(TURNS))
            yield Figure("A short command", f"`{line}`", "Seconds", seconds, most=most)
        run("compare --runs 1")  # These two compile what the long ones need.
        run("learn pursuit --steps 10000")
        for line in LONG:
            one, two = (run(f"{line} --jobs {jobs}") for jobs in (1, 2))
            figure = partial(Figure, "A long command", f"`{line}`")
            most = 10 if line == "compare" else None
            yield figure("CPU-seconds with one worker", one.cpu_seconds)
            yield figure("Seconds with two", two.seconds, most=most)
            yield figure("Two workers, × the speed of one", one.seconds / two.seconds, 1.7)


def measure() -> Iterator[Figure]:
    yield from commands()
    yield from batches()
    yield from environments()


def _has_a_lone_robot(world: str) -> bool:
    scene = setup_of(world).scene
    if not isinstance(scene, AnimatScene):
        return False
    return len(scene.each_robot) == 1 and scene.animat.rays.count <= FEW_RAYS
