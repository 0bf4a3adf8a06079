"""Training sets, drawn from what a teacher does."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any, Literal, NamedTuple, get_args

import numpy as np

from controllers.controller import Controller
from controllers.learned.history import History, history_spec
from sandbox.simulation.rollout import Cycle
from sandbox.simulation.setup import ControllerFactory, WorldSetup
from sandbox.storage.datasets import Dataset
from sandbox.storage.tables.layouts import MAX_ROWS, check_size
from worlds.arrays import Floats, Ints
from worlds.errors import InputError, check_count, suggest
from worlds.randomness import SPAN, RandomStream, derive_seed, joined
from worlds.spec import Spec
from worlds.world import World

Sampling = Literal["balanced", "random", "consecutive"]

EXAMPLES = 80  # Thornton's training set
POOL = 20_000  # the fewest cycles that a sample is drawn from
SEARCH = 50  # cycles to play for each example before giving up on a rare situation
MAX_KINDS = 32  # a teacher with more distinct actions than this counts as continuous
MAX_CYCLES = 10_000  # recorded from one episode
MAX_BATCH = 2048  # robots in lockstep
SEARCH_BATCH = 400  # and when playing ahead
MAX_NUMBERS = 6_000_000  # readings of batches that are played together
BLOCK = 8192  # rows; the pool is held in blocks, so that no step copies the whole of it


class Block(NamedTuple):
    """Some examples, and where each came from."""

    episodes: Ints
    cycles: Ints
    robots: Ints
    senses: Floats
    actions: Floats

    def take(self, rows: Ints) -> "Block":
        return Block._make(column.take(rows, axis=0) for column in self)


def sample(
    setup: WorldSetup,
    teacher: ControllerFactory,
    examples: int,
    sampling: Sampling,
    seed: int,
    pupil: ControllerFactory | None = None,
    history: int = 1,
) -> Dataset:
    """Examples of the teacher's actions, in the states that it or else `pupil` visits.

    Each has the last `history` readings. Which cycles are chosen does not depend on that.
    """
    return samples(setup, teacher, examples, sampling, [seed], pupil, history)[0]


def samples(
    setup: WorldSetup,
    teacher: ControllerFactory,
    examples: int,
    sampling: Sampling,
    seeds: Sequence[int],
    pupil: ControllerFactory | None = None,
    history: int = 1,
) -> list[Dataset]:
    """What `sample` gives for each of `seeds`. Their episodes share batches where they may."""
    check_count("examples", examples, MAX_ROWS)
    if sampling not in get_args(Sampling):
        raise InputError(
            f"sampling cannot be '{sampling}'. {suggest(sampling, get_args(Sampling))}"
        )
    spec = history_spec(setup.spec, history)
    columns = len(spec.senses) + len(spec.actions) + (3 if spec.robots > 1 else 2)
    check_size(f"a dataset of {examples:,} examples", examples, columns)
    kinds = partial(_kinds, setup.build(1, seeds[0]), setup.team)
    pools = [Pool(examples, sampling, seed, kinds) for seed in seeds]
    _fill(pools, setup, teacher, pupil, history)
    origin = {"teacher": teacher.label}
    return [replace(pool.dataset(spec, origin, setup.origin), history=history) for pool in pools]


class Pool:
    """Those of the cycles played so far that may yet be chosen for one sample."""

    def __init__(
        self,
        examples: int,
        sampling: Sampling,
        seed: int,
        kinds: Callable[[list[Block]], Ints | None],
    ) -> None:
        self.seed, self._examples, self._sampling, self._kinds = seed, examples, sampling, kinds
        # The cycles to search.
        self.least = examples if sampling == "consecutive" else max(POOL, 2 * examples)
        self.most = SEARCH * examples
        self.is_full, self._played = False, 0
        self._blocks: list[Block] = []

    def add(self, blocks: Sequence[Block]) -> None:
        """Take in one more batch of episodes."""
        pool, examples = self._blocks, self._examples
        pool += blocks
        self._played += sum(len(block.episodes) for block in blocks)
        if self._played < min(self.least, POOL):
            return
        episodes = np.concatenate([block.episodes for block in pool])
        cycles = np.concatenate([block.cycles for block in pool])
        robots = np.concatenate([block.robots for block in pool])
        kinds = self._kinds(pool) if self._sampling == "balanced" else None
        if kinds is None:
            kinds = np.zeros(len(episodes), dtype=np.int64)
            self._sampling = "random" if self._sampling == "balanced" else self._sampling

        if self._sampling == "consecutive":
            order = np.lexsort((cycles, robots, episodes))
        else:
            priorities = RandomStream(self.seed, "sampling").uniform(episodes, cycles, 1, robots)
            order = np.argsort(priorities[:, 0])
        # Taking each kind's first, then each kind's second and so on evens the kinds out.
        ranks, sizes = _ranks(kinds[order])
        early = np.flatnonzero(ranks < examples)
        best = early[np.argsort(ranks[early], kind="stable")[:examples]]
        is_even = sizes.min() * len(sizes) >= examples
        self.is_full = self._played >= self.least and (is_even or self._played >= self.most)
        if self.is_full:
            _keep(pool, order[best])
        else:  # Keep what a larger pool could still choose, whether or not it can be balanced.
            _keep(pool, np.concatenate([order[ranks <= ranks[best].max()], order[:examples]]))

    def dataset(self, spec: Spec, teacher: dict[str, Any], world: dict[str, Any]) -> Dataset:
        """Empty the pool into a dataset, whose origin tells of its `teacher` and `world`."""
        chosen = _joined(self._blocks)
        self._blocks.clear()
        chosen = chosen.take(np.lexsort((chosen.cycles, chosen.robots, chosen.episodes)))
        counters = {"episode": chosen.episodes.tolist(), "cycle": chosen.cycles.tolist()}
        if spec.robots > 1:
            counters["robot"] = chosen.robots.tolist()
        actions = np.clip(chosen.actions, *spec.action_range)  # as the world carries them out
        origin = teacher | {"sampling": self._sampling, "seed": self.seed} | world
        return Dataset.recorded(spec, chosen.senses, actions, counters, origin)


def _fill(
    pools: Sequence[Pool],
    setup: WorldSetup,
    teacher: ControllerFactory,
    pupil: ControllerFactory | None,
    history: int,
) -> None:
    """Give each pool every cycle of one batch of its episodes after another, until it is full."""
    length, robots = setup.spec.recorded_cycles or MAX_CYCLES, setup.spec.robots
    per_episode = min(length, setup.scene.cycles) * robots
    size = min(max(math.ceil(pools[0].least / per_episode), 16), max(MAX_BATCH // robots, 1))
    numbers = size * per_episode * len(setup.spec.senses) * history
    widest = max(min(MAX_BATCH // (size * robots), MAX_NUMBERS // max(numbers, 1)), 1)
    limit = math.ceil(pools[0].most / (size * per_episode))
    shared = widest if setup.can_share(filter(None, (teacher, pupil)), len(pools)) else 1

    def play(seeds: Sequence[int], episodes: range) -> Iterator[Block]:
        quotas = [[index * SPAN + episode] for index in range(len(seeds)) for episode in episodes]
        rollout = setup.rollout(pupil or teacher, quotas, derive_seed(joined(seeds), "recording"))
        context = rollout.world.context(setup.team)
        readings = History(context, history)
        # A teacher that is not driving still sees every cycle, in case it has a memory.
        labeller = teacher.build(context) if pupil else None
        cycles = (_labelled(cycle, labeller, readings) for cycle in islice(rollout, length))
        return _blocks(cycles, max(BLOCK // (size * robots), 1))

    for first in range(0, len(pools), shared):
        group, done = pools[first : first + shared], 0
        while group := [pool for pool in group if not pool.is_full]:
            # Batches are quicker played together. Doubling wastes at most half.
            room = min(widest, SEARCH_BATCH // (size * robots)) // len(group)
            ahead = max(min(done, room, limit - done), 1)
            played = play([pool.seed for pool in group], range(done * size, (done + ahead) * size))
            batches: dict[int, list[Block]] = {}
            for block in played:
                for start, part in _by_batch(block, size):
                    batches.setdefault(start, []).append(part)
            for start in sorted(batches):
                if not (pool := group[start // SPAN]).is_full:
                    pool.add(batches.pop(start))
            done += ahead


def _by_batch(block: Block, size: int) -> Iterator[tuple[int, Block]]:
    """The rows of each batch of `size` episodes from one seed, with its first episode's number."""
    episodes = block.episodes % SPAN
    starts, block = block.episodes - episodes % size, block._replace(episodes=episodes)
    # All episodes began together, so the block's first cycle has every batch that it holds.
    for start in np.unique(starts[block.cycles == block.cycles[0]]).tolist():
        yield start, block.take(np.flatnonzero(starts == start))


def _labelled(cycle: Cycle, labeller: Controller | None, readings: History) -> Block:
    percept, rows = cycle.percept, cycle.percept.rows
    actions = labeller.act(percept) if labeller else cycle.actions
    return Block(rows.episodes, rows.cycles, rows.robots, readings.add(percept), actions)


def _blocks(cycles: Iterator[Block], length: int) -> Iterator[Block]:
    while parts := list(islice(cycles, length)):
        yield _joined(parts)


def _keep(pool: list[Block], rows: Ints) -> None:
    """Drop from `pool` all but `rows`, which are counted across its blocks."""
    ends = np.cumsum([len(block.episodes) for block in pool])
    wanted = np.zeros(ends[-1], dtype=bool)
    wanted[rows] = True
    for number, mask in enumerate(np.split(wanted, ends[:-1])):
        pool[number] = pool[number].take(np.flatnonzero(mask))


def _kinds(world: World[Any], team: str, pool: list[Block]) -> Ints | None:
    """Each row's situation or, if the task names none, its action. None if actions are many."""
    now = slice(len(world.specs[team].senses))
    situations = [world.situations(block.senses[:, now], block.actions, team) for block in pool]
    if named := [kinds for kinds in situations if kinds is not None]:
        return np.concatenate(named)
    kinds = _distinct(np.concatenate([block.actions for block in pool]))
    return kinds if kinds.max() < MAX_KINDS else None


def _joined(parts: list[Block]) -> Block:
    return Block._make(np.concatenate(columns) for columns in zip(*parts, strict=True))


def _distinct(actions: Floats) -> Ints:
    """Number the distinct rows. Going a column at a time is many times faster than `axis=0`."""
    kinds = np.zeros(len(actions), dtype=np.int64)
    for column in actions.T:
        values, codes = np.unique_inverse(column)
        kinds = kinds * len(values) + codes
    return np.asarray(np.unique_inverse(kinds).inverse_indices, dtype=np.int64)


def _ranks(kinds: Ints) -> tuple[Ints, Ints]:
    """How many rows of the same kind come before each row, and how many each kind has."""
    ranks, (names, sizes) = np.empty_like(kinds), np.unique_counts(kinds)
    for kind, size in zip(names, sizes, strict=True):
        ranks[np.flatnonzero(kinds == kind)] = np.arange(size)
    return ranks, sizes
