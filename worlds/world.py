"""The contract of every world: many arenas in lockstep, and arrays with a row for each robot."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

import numpy as np

from worlds.arrays import Bools, Floats, Ints
from worlds.editor import Editor
from worlds.frame import Frame
from worlds.settings import Scene
from worlds.spec import Spec

Events = dict[str, Floats | Bools]  # amounts to sum over an episode, with a row for each robot


class Batch(NamedTuple):
    """Some arenas, and where each is in its history."""

    arenas: Ints
    episodes: Ints
    cycles: Ints  # steps taken so far in the episode

    def take(self, which: Ints | Bools) -> "Batch":
        return Batch(self.arenas[which], self.episodes[which], self.cycles[which])

    def rows(self, robots: int) -> "Rows":
        """A row for each of the `robots` in each arena."""
        if robots == 1:
            return Rows(*self, np.zeros(len(self.arenas), dtype=np.int64), self.arenas)
        arenas, episodes, cycles = (column.repeat(robots) for column in self)
        numbers = np.arange(len(arenas)) % robots
        return Rows(arenas, episodes, cycles, numbers, arenas * robots + numbers)


class Rows(NamedTuple):
    """Who each row is. The robots of an arena are next to each other."""

    arenas: Ints
    episodes: Ints
    cycles: Ints
    robots: Ints  # each one's number within its arena
    slots: Ints  # and among those of all arenas, to keep its memory by


class Percept(NamedTuple):
    """What the robots of some arenas sense. Its arrays are never overwritten."""

    batch: Batch
    values: Floats  # (rows, senses)
    legal: Bools | None = None  # (rows, choices), in a world that forbids some
    picked: Rows | None = None  # who the rows are, if not all the robots of `batch`

    @property
    def rows(self) -> Rows:
        return self.picked or self.batch.rows(len(self.values) // len(self.batch.arenas))

    def only(self, row: int) -> "Percept":
        """What one robot senses, still under its own number and slot."""
        picked = Rows(*(column[[row]] for column in self.rows))
        legal = None if self.legal is None else self.legal[[row]]
        return Percept(Batch(*picked[:3]), self.values[[row]], legal, picked)


class Outcome(NamedTuple):
    """What one step brought. Events have a row for each robot, and endings one for each arena."""

    percept: Percept  # the true next percept, also where the episode ended
    events: Events  # always with the same keys
    terminated: Bools  # the task ended the episode
    truncated: Bools  # time ran out first


SceneT = TypeVar("SceneT", bound=Scene)


class World(ABC, Generic[SceneT]):
    """`size` independent arenas. An episode is fixed by the seed, its number and the actions."""

    scene_type: ClassVar[type[Scene]] = Scene
    spec: Spec
    teams: Mapping[str, Any] = {}  # a `TeamView` for each team beside the one that the loop drives

    def __init__(self, scene: SceneT, size: int, seed: int) -> None:
        self.scene = scene
        self.size = size
        self.seed = seed
        self.editor = Editor(scene)

    def reset(self, arenas: Ints, episodes: Ints) -> Percept:
        """Begin the numbered `episodes` in `arenas`."""
        if len(arenas) != len(episodes) or not ((arenas >= 0) & (arenas < self.size)).all():
            raise ValueError(f"arenas must be below {self.size}, each with an episode: {arenas}")
        batch = Batch(arenas, episodes, np.zeros(len(arenas), dtype=np.int64))
        self.start(batch)
        return self.sense(batch)

    def step(self, percept: Percept, actions: Floats) -> Outcome:
        """Apply `actions` (rows, actions) in the arenas of `percept`. This never resets them."""
        batch = percept.batch
        if actions.shape != (len(percept.values), len(self.spec.actions)):
            raise ValueError(f"{actions.shape} actions for {len(percept.values)} robots")
        events, terminated = self.advance(batch, actions)
        batch = Batch(batch.arenas, batch.episodes, batch.cycles + 1)
        truncated = (batch.cycles >= self.scene.cycles) & ~terminated
        return Outcome(self.sense(batch), events, terminated, truncated)

    def check_start(self) -> None:
        """Raise `InputError` now if the scene's episodes cannot be laid out."""
        first = np.zeros(1, dtype=np.int64)
        self.reset(first, first)

    @abstractmethod
    def start(self, batch: Batch) -> None:
        """Lay out the arenas afresh, leaving no trace of their last episodes."""

    @abstractmethod
    def sense(self, batch: Batch) -> Percept:
        """Read the senses. This changes nothing, so asking twice gives the same answer."""

    @abstractmethod
    def advance(self, batch: Batch, actions: Floats) -> tuple[Events, Bools]:
        """Move on one cycle; return the events, and which episodes the task has ended."""

    @abstractmethod
    def frame(self, arena: int) -> Frame:
        """A picture of one arena as it is now."""

    def poses(self, batch: Batch) -> Floats | None:
        """Each robot's x, y and heading (rows, 3) as a new array, in a world that has them."""
        return None

    def behaviour(self, batch: Batch) -> Floats:
        """Where each arena has got to (arenas, any), for novelty search. By default, its senses."""
        senses = self.sense(batch).values
        return np.asarray(senses.reshape(len(batch.arenas), -1, senses.shape[1]).mean(axis=1))

    def situations(self, senses: Floats, actions: Floats) -> Ints | None:
        """Number the kind of each example, if the task names kinds for balanced sampling."""
        return None
