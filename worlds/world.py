"""The contract of every world: many arenas in lockstep, described by arrays with a row each."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from worlds.arrays import Bools, Floats, Ints
from worlds.frame import Frame, Point
from worlds.settings import Scene

HIGH, LOW = 1, -1


class Channel(NamedTuple):
    """One sense or one action. Actions must keep to the range; senses usually do."""

    name: str
    low: float
    high: float


@dataclass(frozen=True)
class Spec:
    """What a world offers to controllers, and how they are judged in it."""

    senses: tuple[Channel, ...]
    actions: tuple[Channel, ...]
    metrics: tuple[str, ...]
    goals: Mapping[str, int]  # the metrics that a controller is judged on: HIGH or LOW for each
    shares: tuple[str, ...] = ()  # metrics that are counts elsewhere, but at most 1 here
    test_episodes: int = 20  # enough to score one run
    choices: tuple[float, ...] = ()  # the values of a single action that is chosen, not dialled
    lesson_cycles: int | None = None  # the sampler records only this much of each episode

    @property
    def sense_names(self) -> tuple[str, ...]:
        return tuple(channel.name for channel in self.senses)

    @property
    def action_names(self) -> tuple[str, ...]:
        return tuple(channel.name for channel in self.actions)

    @property
    def action_range(self) -> tuple[Floats, Floats]:
        _, lows, highs = zip(*self.actions, strict=True)
        return np.array(lows, dtype=float), np.array(highs, dtype=float)


class Percept(NamedTuple):
    """What n arenas sense, and where each is in its history. Its arrays are never overwritten."""

    arenas: Ints
    episodes: Ints
    cycles: Ints  # steps taken so far in the episode
    values: Floats  # (n, senses)
    legal: Bools | None = None  # (n, choices), in a world that forbids some


class Outcome(NamedTuple):
    """What one step brought to each arena."""

    percept: Percept  # the true next percept, also where the episode ended
    events: dict[str, Floats | Bools]  # amounts to sum over an episode; always the same keys
    terminated: Bools  # the task ended the episode
    truncated: Bools  # time ran out first


SceneT = TypeVar("SceneT", bound=Scene)


class World(ABC, Generic[SceneT]):
    """`size` independent arenas. An episode is fixed by the seed, its number and the actions."""

    spec: Spec

    def __init__(self, scene: SceneT, size: int, seed: int) -> None:
        self.scene = scene
        self.size = size
        self.seed = seed

    def reset(self, arenas: Ints, episodes: Ints) -> Percept:
        """Begin the numbered `episodes` in `arenas`."""
        if len(arenas) != len(episodes) or not ((arenas >= 0) & (arenas < self.size)).all():
            raise ValueError(f"arenas must be below {self.size}, each with an episode: {arenas}")
        self.start(arenas, episodes)
        return self.sense(arenas, episodes, np.zeros(len(arenas), dtype=np.int64))

    def step(self, percept: Percept, actions: Floats) -> Outcome:
        """Apply `actions` (n, actions) in the arenas of `percept`. This never resets them."""
        arenas, episodes, cycles = percept[:3]
        if actions.shape != (len(arenas), len(self.spec.actions)):
            raise ValueError(f"{actions.shape} actions for {len(arenas)} arenas")
        events, terminated = self.advance(percept, actions)
        cycles = cycles + 1
        truncated = (cycles >= self.scene.cycles) > terminated
        return Outcome(self.sense(arenas, episodes, cycles), events, terminated, truncated)

    def check_start(self) -> None:
        """Raise `InputError` now if the scene's first episode cannot be laid out."""
        first = np.zeros(1, dtype=np.int64)
        self.start(first, first)

    @abstractmethod
    def start(self, arenas: Ints, episodes: Ints) -> None:
        """Lay out `arenas` afresh, leaving no trace of their last episodes."""

    @abstractmethod
    def sense(self, arenas: Ints, episodes: Ints, cycles: Ints) -> Percept:
        """Read the senses. This changes nothing, so asking twice gives the same answer."""

    @abstractmethod
    def advance(self, percept: Percept, actions: Floats) -> tuple[dict[str, Floats | Bools], Bools]:
        """Move on one cycle; return the events, and which episodes the task has ended."""

    @abstractmethod
    def frame(self, arena: int) -> Frame:
        """A picture of one arena as it is now."""

    def situations(self, senses: Floats, actions: Floats) -> Ints | None:
        """Number the kind of each example, if the task names kinds for balanced sampling."""
        return None

    # A viewer's mouse. A world overrides what makes sense in it.

    def grab(self, arena: int, point: Point, tolerance: float) -> int | None:
        """A handle on the thing within `tolerance` of `point`, if it can be moved."""
        return None

    def drag(self, arena: int, handle: int, point: Point) -> bool:
        """Move a thing's centre to `point`. This and the next three say if anything changed."""
        return False

    def resize(self, arena: int, handle: int, factor: float) -> bool:
        return False

    def turn(self, arena: int, handle: int, angle: float) -> bool:
        return False

    def poke(self, arena: int, point: Point) -> bool:
        """Give a shove from `point`."""
        return False

    def layout(self, arena: int) -> SceneT:
        """A scene that starts every episode as this arena is now."""
        return self.scene
