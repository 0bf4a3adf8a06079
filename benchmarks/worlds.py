"""Robot-cycles for each CPU-second on one thread, as the median of three turns with a yardstick.

From Python that is the *baseline*, the plain pymunk loop of `benchmarks/plain_pymunk.py`. A batch
has about 150,000 robot-cycles. Episodes are cut off at 600 cycles. Through
Gymnasium the actions are random, and the yardstick is `CartPole-v1` with as many environments.
"""

import math
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import gymnasium

from benchmarks.processes import ROOT
from benchmarks.tables import Figure
from benchmarks.timing import BASELINE, Job, rate, ratio
from sandbox.names.controllers import find_controller
from sandbox.names.worlds import find_world
from sandbox.scoring.play import play
from sandbox.simulation.setup import WorldSetup
from worlds.catalogue import WORLDS
from worlds.errors import InputError

SCENES = sorted((ROOT / "examples" / "scenes").glob("*.yaml"))
CYCLES, LARGE, MANY = 600, 150_000, 256
SCENE = "sandbox.gym:Animat/Scene-v0"


def setup_of(world: str) -> WorldSetup:
    cycles = min(find_world(world).scene.cycles, CYCLES)
    return find_world(world, {"cycles": cycles})


def playing(setup: WorldSetup, controller: str, work: int, batch: int = 1024) -> Job:
    """Enough episodes for `work` robot-cycles, if none ends early."""
    episodes = range(math.ceil(work / (setup.scene.cycles * setup.spec.robots)))
    job = partial(play, setup, [find_controller(controller, setup, 0)], episodes, 0, batch)
    return job, int(job()[0]["cycle"].sum()) * setup.spec.robots


def stepping(name: str, robots: int = 1, steps: int = 600, **options: Any) -> Job:
    """One Gymnasium environment, with its resets."""
    env = gymnasium.make(name, **options)
    actions = _random_actions(env, steps)

    def job() -> None:
        env.reset(seed=0)
        for action in actions:
            _, _, terminated, truncated, _ = env.step(action)
            if terminated or truncated:
                env.reset()

    return job, steps * robots


def stepping_many(name: str, robots: int = 1, steps: int = 100, **options: Any) -> Job:
    """A vector environment of about MANY robots, which resets itself."""
    envs = gymnasium.make_vec(name, max(MANY // robots, 1), "vector_entry_point", **options)
    actions = _random_actions(envs, steps)
    envs.reset(seed=0)
    return lambda: [envs.step(each) for each in actions], steps * envs.num_envs * robots


def _random_actions(env: Any, steps: int) -> list[Any]:
    env.action_space.seed(0)
    return [env.action_space.sample() for _ in range(steps)]


def measure() -> Iterator[Figure]:
    one, many = stepping("CartPole-v1", steps=3000), stepping_many("CartPole-v1", steps=500)
    for name, job in {"The baseline": BASELINE, "`CartPole-v1`": one, "256 of it": many}.items():
        yield Figure("Yardstick", name, "Cycles a second", max(rate(job) for _ in range(3)))
    for world in [*WORLDS, *map(str, SCENES)]:
        setup, figure = setup_of(world), partial(Figure, "World", f"`{Path(world).name}`")
        with suppress(InputError):  # An example's scene may lack the senses that `hand` needs.
            yield figure("`hand`, one arena", ratio(playing(setup, "hand", 1000, batch=1)), 0.5)
            yield figure("`hand`, a batch", ratio(playing(setup, "hand", LARGE)), 10)
        yield figure("`random`, a batch", ratio(playing(setup, "random", LARGE)), 4)
        options = {"world": world, "robots": setup.spec.robots}
        yield figure("Gymnasium, one", ratio(stepping(SCENE, **options), one), 0.25)
        yield figure("Gymnasium, 256", ratio(stepping_many(SCENE, **options), many), 0.05)
