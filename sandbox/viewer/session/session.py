"""Several lanes on the same starts, and a bounded history of them to rewind through."""

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from controllers.keyboard import Keyboard
from sandbox.viewer.session.paces import PACES, Pace
from sandbox.viewer.session.run import Lane, Snapshot
from worlds.errors import InputError
from worlds.frame import Disc
from worlds.settings import Scene

MAX_EPISODE = 10**12
HISTORY = (100, 2000)  # the fewest and the most moments that are kept
HISTORY_POINTS = 400_000  # between those, about this many corners of shapes: some 60 MB


class Moment(NamedTuple):
    snapshots: tuple[Snapshot, ...]
    interfered: bool


class Race:
    """Lanes begin each episode together, unless one is learning: it cannot wait for the rest."""

    def __init__(self, title: str, lanes: Sequence[Lane], episode: int = 0) -> None:
        if not 0 <= episode <= MAX_EPISODE:
            raise InputError(f"episode must be from 0 to {MAX_EPISODE:,}, got {episode}")
        self.title, self.lanes = title, lanes
        self.scene: Scene = lanes[0].world.scene
        self.spec = lanes[0].world.spec
        self.pace = PACES.get(self.scene.task, Pace())
        self.interfered = False
        self.cycles = 0
        self.driven = next((lane for lane in lanes if isinstance(lane.controller, Keyboard)), None)
        self.learns = any(lane.learns for lane in lanes)
        for lane in lanes:
            lane.begin(episode)
        shapes = (shape for lane in lanes for shape in lane.look().frame.shapes)
        points = sum(2 if isinstance(shape, Disc) else 1 + len(shape.points) for shape in shapes)
        length = min(max(HISTORY_POINTS // max(points, 1), HISTORY[0]), HISTORY[1])
        self.history: deque[Moment] = deque(maxlen=length)
        self.show_present()

    @property
    def episode(self) -> int:
        return self.lanes[0].episode

    @property
    def keyboard(self) -> Keyboard | None:
        controller = self.driven.controller if self.driven else None
        return controller if isinstance(controller, Keyboard) else None

    @property
    def between_episodes(self) -> bool:
        return all(lane.ending for lane in self.lanes)

    @property
    def awaits_keys(self) -> bool:
        if not (self.driven and self.keyboard) or self.driven.ending:
            return False
        return self.keyboard.waits(self.driven.rollout.percept)

    def step(self) -> None:
        """Play one cycle, and remember it."""
        if self._renew() and self.driven:
            self.show_present()  # A person must see the start before acting on it.
            return
        snapshots = tuple(lane.step() for lane in self.lanes)
        self.cycles += 1
        if not self.driven:  # A person needs the present, not the moment of the last decision.
            self.history.append(Moment(snapshots, self.interfered))
        if self.driven or self._ended():
            self.show_present()

    def hurry(self) -> None:
        """Play one cycle without the cost of picturing it."""
        self._renew()
        for lane in self.lanes:
            lane.hurry()
        self.cycles += 1

    def skip(self, episodes: int) -> None:
        self.interfered |= self.learns  # A learner would have learned from the rest of its trial.
        for lane in self.lanes:
            lane.begin(max(lane.episode + episodes, 0))
        self.show_present()

    def show_present(self) -> None:
        self.history.append(Moment(tuple(lane.look() for lane in self.lanes), self.interfered))

    def _ended(self) -> list[Lane]:
        """The lanes that are ready for their next episode."""
        ended = [lane for lane in self.lanes if lane.ending]
        return ended if self.learns or len(ended) == len(self.lanes) else []

    def _renew(self) -> bool:
        ended = self._ended()
        for lane in ended:
            lane.begin(lane.episode + 1)
        return bool(ended)
