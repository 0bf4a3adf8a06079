"""Training sets, drawn from what a teacher does."""

import math
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path
from typing import Literal, NamedTuple, get_args

import numpy as np

from sandbox.datasets import Dataset
from sandbox.drivers import ControllerLike, Driver, find_driver
from sandbox.rollout import Rollout, deal
from sandbox.scenes import Changes, find_scene
from sandbox.sheets import MAX_ROWS
from worlds.arrays import Floats, Ints
from worlds.catalogue import make_world
from worlds.dice import Dice, derive
from worlds.errors import InputError, check_count, suggest
from worlds.settings import Scene

Sampling = Literal["balanced", "random", "consecutive"]

EXAMPLES = 80  # Thornton's training set
POOL = 20_000  # the fewest cycles that a sample is drawn from
SEARCH = 50  # cycles to play for each example before giving up on a rare situation
MAX_KINDS = 32  # a teacher with more distinct actions than this counts as continuous
MAX_LESSON = 10_000  # cycles recorded from one episode


class Rows(NamedTuple):
    episodes: Ints
    cycles: Ints
    senses: Floats
    actions: Floats

    def take(self, rows: Ints) -> "Rows":
        return Rows._make(column[rows] for column in self)


def record(
    world: str | Path,
    controller: ControllerLike = "hand",
    *,
    examples: int = EXAMPLES,
    sampling: Sampling = "balanced",
    seed: int = 0,
    changes: Changes = None,
) -> Dataset:
    """Let `controller` drive in `world`, and keep `examples` of its cycles."""
    scene = find_scene(world, changes)
    teacher = find_driver(controller, scene, seed)
    return sample(scene, teacher, examples, sampling, seed)


def sample(
    scene: Scene,
    teacher: Driver,
    examples: int,
    sampling: Sampling,
    seed: int,
    pupil: Driver | None = None,
) -> Dataset:
    """Examples of the teacher's actions, in the states that it or else `pupil` visits."""
    check_count("examples", examples, MAX_ROWS)
    if sampling not in get_args(Sampling):
        raise InputError(
            f"sampling cannot be '{sampling}'. {suggest(sampling, get_args(Sampling))}"
        )
    world, lots = make_world(scene, 1, seed), Dice(seed, "sampling")
    least = examples if sampling == "consecutive" else max(POOL, 2 * examples)
    kept: list[Rows] = []
    played, balancing = 0, sampling == "balanced"
    for wave in _waves(scene, teacher, pupil, least, derive(seed, "recording")):
        played += len(wave.episodes)
        pool = _joined([*kept, wave])
        kinds = world.situations(pool.senses, pool.actions) if balancing else None
        if balancing and kinds is None:
            kinds = _distinct(pool.actions)
            balancing = kinds.max() < MAX_KINDS
        if kinds is None or not balancing:
            kinds = np.zeros(len(pool.episodes), dtype=np.int64)

        if sampling == "consecutive":
            order = np.lexsort((pool.cycles, pool.episodes))
        else:
            order = np.argsort(lots.uniform(pool.episodes, pool.cycles, 1)[:, 0], kind="stable")
        # Taking each kind's first, then each kind's second and so on evens the kinds out.
        turns = _turns(kinds[order])
        best = order[np.argsort(turns, kind="stable")]
        sizes = np.unique_counts(kinds).counts
        if played >= least and (
            sizes.min() * len(sizes) >= examples or played >= SEARCH * examples
        ):
            break
        kept = [pool.take(best[: np.count_nonzero(turns < examples)])]

    chosen = pool.take(best[:examples])
    chosen = chosen.take(np.lexsort((chosen.cycles, chosen.episodes)))
    method = "random" if sampling == "balanced" and not balancing else sampling
    origin = {"teacher": teacher.label, "sampling": method, "seed": seed}
    return Dataset(
        world.spec.sense_names,
        world.spec.action_names,
        chosen.senses,
        chosen.actions,
        {"episode": chosen.episodes.tolist(), "cycle": chosen.cycles.tolist()},
        {**origin, "scene": scene.model_dump(mode="json")},
    )


def _waves(
    scene: Scene, teacher: Driver, pupil: Driver | None, wanted: int, seed: int
) -> Iterator[Rows]:
    """Every cycle of one batch of episodes after another."""
    lesson = make_world(scene, 1, seed).spec.lesson_cycles or MAX_LESSON
    size = min(max(math.ceil(wanted / min(lesson, scene.cycles)), 16), 2048)
    world = make_world(scene, size, seed)
    driver = (pupil or teacher).build(world)
    # A teacher that is not driving still sees every cycle, in case it has a memory.
    onlooker = teacher.build(world) if pupil else None
    for first in count(0, size):
        cycles = islice(Rollout(world, driver, deal(range(first, first + size), size)), lesson)
        yield _joined(
            [
                Rows(
                    seen.episodes,
                    seen.cycles,
                    seen.values,
                    onlooker.act(seen) if onlooker else done,
                )
                for seen, done, *_ in cycles
            ]
        )


def _joined(parts: list[Rows]) -> Rows:
    return Rows._make(np.concatenate(columns) for columns in zip(*parts, strict=True))


def _distinct(actions: Floats) -> Ints:
    """Number the distinct rows. Going a column at a time is many times faster than `axis=0`."""
    kinds = np.zeros(len(actions), dtype=np.int64)
    for column in actions.T:
        values, codes = np.unique_inverse(column)
        kinds = kinds * len(values) + codes
    return np.asarray(np.unique_inverse(kinds).inverse_indices, dtype=np.int64)


def _turns(kinds: Ints) -> Ints:
    """How many rows of the same kind come before each row."""
    turns = np.empty_like(kinds)
    for kind in np.unique(kinds):
        turns[kinds == kind] = np.arange(np.count_nonzero(kinds == kind))
    return turns
