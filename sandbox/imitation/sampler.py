"""Training sets, drawn from what a teacher does."""

import math
from collections.abc import Iterator
from itertools import count, islice
from typing import Any, Literal, NamedTuple, get_args

import numpy as np

from sandbox.names.worlds import WorldSetup
from sandbox.simulation.factories import ControllerFactory
from sandbox.simulation.rollout import Rollout, deal
from sandbox.storage.datasets import Dataset
from sandbox.storage.layouts import COUNTERS
from sandbox.storage.table_files import MAX_ROWS, check_size
from worlds.arrays import Bools, Floats, Ints
from worlds.errors import InputError, check_count, suggest
from worlds.randomness import RandomStream, derive_seed
from worlds.world import World

Sampling = Literal["balanced", "random", "consecutive"]

EXAMPLES = 80  # Thornton's training set
POOL = 20_000  # the fewest cycles that a sample is drawn from
SEARCH = 50  # cycles to play for each example before giving up on a rare situation
MAX_KINDS = 32  # a teacher with more distinct actions than this counts as continuous
MAX_LESSON = 10_000  # cycles recorded from one episode
BLOCK = 8192  # rows; the pool is held in blocks, so that no step copies the whole of it


class Rows(NamedTuple):
    episodes: Ints
    cycles: Ints
    senses: Floats
    actions: Floats

    def take(self, rows: Ints | Bools) -> "Rows":
        return Rows._make(column[rows] for column in self)


def sample(
    setup: WorldSetup,
    teacher: ControllerFactory,
    examples: int,
    sampling: Sampling,
    seed: int,
    pupil: ControllerFactory | None = None,
) -> Dataset:
    """Examples of the teacher's actions, in the states that it or else `pupil` visits."""
    check_count("examples", examples, MAX_ROWS)
    if sampling not in get_args(Sampling):
        raise InputError(
            f"sampling cannot be '{sampling}'. {suggest(sampling, get_args(Sampling))}"
        )
    world, lots = setup.build(1, seed), RandomStream(seed, "sampling")
    columns = len(world.spec.senses) + len(world.spec.actions) + len(COUNTERS)
    check_size(f"a dataset of {examples:,} examples", examples, columns)
    least = examples if sampling == "consecutive" else max(POOL, 2 * examples)
    pool: list[Rows] = []
    played, balancing = 0, sampling == "balanced"
    for wave in _waves(setup, teacher, pupil, least, derive_seed(seed, "recording")):
        for block in wave:
            pool.append(block)
            played += len(block.episodes)
        episodes = np.concatenate([block.episodes for block in pool])
        cycles = np.concatenate([block.cycles for block in pool])
        kinds = _kinds(world, pool) if balancing else None
        if kinds is None:
            balancing, kinds = False, np.zeros(len(episodes), dtype=np.int64)

        if sampling == "consecutive":
            order = np.lexsort((cycles, episodes))
        else:
            order = np.argsort(lots.uniform(episodes, cycles, 1)[:, 0], kind="stable")
        # Taking each kind's first, then each kind's second and so on evens the kinds out.
        turns = _turns(kinds[order])
        best = np.argsort(turns, kind="stable")[:examples]
        sizes = np.unique_counts(kinds).counts
        if played >= least and (
            sizes.min() * len(sizes) >= examples or played >= SEARCH * examples
        ):
            _keep(pool, order[best])
            break
        # More rows can only push out the later turns. The first in order serve if balancing stops.
        _keep(pool, np.concatenate([order[turns <= turns[best].max()], order[:examples]]))

    chosen = _joined(pool)
    pool.clear()
    chosen = chosen.take(np.lexsort((chosen.cycles, chosen.episodes)))
    method = "random" if sampling == "balanced" and not balancing else sampling
    origin = {"teacher": teacher.label, "sampling": method, "seed": seed}
    return Dataset(
        world.spec.sense_names,
        world.spec.action_names,
        chosen.senses,
        np.clip(chosen.actions, *world.spec.action_range),  # as the world carries them out
        {"episode": chosen.episodes.tolist(), "cycle": chosen.cycles.tolist()},
        {**origin, "scene": setup.scene.model_dump(mode="json")},
    )


def _waves(
    setup: WorldSetup,
    teacher: ControllerFactory,
    pupil: ControllerFactory | None,
    wanted: int,
    seed: int,
) -> Iterator[Iterator[Rows]]:
    """Every cycle of one batch of episodes after another, in blocks."""
    lesson = setup.spec.recorded_cycles or MAX_LESSON
    size = min(max(math.ceil(wanted / min(lesson, setup.scene.cycles)), 16), 2048)
    world = setup.build(size, seed)
    controller = (pupil or teacher).build(world)
    # A teacher that is not driving still sees every cycle, in case it has a memory.
    labeller = teacher.build(world) if pupil else None
    for first in count(0, size):
        cycles = islice(Rollout(world, controller, deal(range(first, first + size), size)), lesson)
        rows = (
            Rows(
                seen.rows.episodes,
                seen.rows.cycles,
                seen.values,
                labeller.act(seen) if labeller else done,
            )
            for seen, done, *_ in cycles
        )
        yield _blocks(rows, BLOCK // size)


def _blocks(cycles: Iterator[Rows], length: int) -> Iterator[Rows]:
    while parts := list(islice(cycles, length)):
        yield _joined(parts)


def _keep(pool: list[Rows], rows: Ints) -> None:
    """Thin `pool` to `rows`, which are counted across its blocks."""
    ends = np.cumsum([len(block.episodes) for block in pool])
    wanted = np.zeros(ends[-1], dtype=bool)
    wanted[rows] = True
    for number, mask in enumerate(np.split(wanted, ends[:-1])):
        pool[number] = pool[number].take(mask)


def _kinds(world: World[Any], pool: list[Rows]) -> Ints | None:
    """Each row's situation or, if the task names none, its action. None if actions are many."""
    situations = [world.situations(block.senses, block.actions) for block in pool]
    if named := [kinds for kinds in situations if kinds is not None]:
        return np.concatenate(named)
    kinds = _distinct(np.concatenate([block.actions for block in pool]))
    return kinds if kinds.max() < MAX_KINDS else None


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
