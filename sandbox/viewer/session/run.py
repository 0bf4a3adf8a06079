"""One controller in its own copy of a world, and snapshots of all that a pane shows of it."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from controllers.controller import Controller
from learners.explanation import Explanation
from sandbox import style
from sandbox.simulation.factories import ControllerFactory
from sandbox.simulation.metrics import Tally, mistakes
from sandbox.simulation.rollout import Cycle, Rollout
from sandbox.viewer.session.buffers import Curve, RingBuffer
from worlds.arrays import Floats
from worlds.frame import Frame
from worlds.world import World

TRAIL = 600  # cycles
READINGS = 200
# A trail's columns are x, y, heading, and then whether each of these was so on the way there.
FLAGS = ("joined", "disagreement", *style.MARKS)


def flagged(trail: Floats, flag: str) -> Any:
    """Which rows of a trail have one of the FLAGS."""
    return trail[:, 3 + FLAGS.index(flag)] > 0


@dataclass(frozen=True, slots=True)
class Decision:
    actions: Floats
    why: Explanation
    wanted: Floats | None  # the teacher's actions, where they differ


@dataclass(frozen=True, slots=True)
class Snapshot:
    frame: Frame
    episode: int
    cycle: int
    senses: Floats
    decision: Decision | None
    totals: Mapping[str, float]  # of events, over the finished episodes and this one
    settled: Mapping[str, float]  # over the finished episodes alone
    trail: Floats
    readings: Floats  # the latest senses, a row for each cycle
    lengths: Curve  # of the finished episodes
    ending: str  # how the episode ended, if it has


class Run:
    def __init__(
        self,
        world: World[Any],
        factory: ControllerFactory,
        teacher: ControllerFactory | None = None,
        trail: int = TRAIL,
    ) -> None:
        self.world, self.label, self.controller = world, factory.label, factory.build(world)
        self.teacher_label = teacher.label if teacher else ""
        self.learns = type(self.controller).learn is not Controller.learn
        self.steps = 0
        self._teacher = teacher.build(world) if teacher else None
        self._trail_length = trail
        self._readings = RingBuffer(READINGS, len(world.spec.senses))
        self._past: Counter[str] = Counter()
        self._lengths = Curve()

    def begin(self, episode: int) -> None:
        """Start an episode. One that was left unfinished drops out of the counts."""
        self.episode, self.ending = episode, ""
        self.rollout = Rollout(self.world, self.controller, [[episode]])
        self._tally = Tally(self.world.spec, range(episode, episode + 1))
        self._trail = RingBuffer(self._trail_length, 3 + len(FLAGS))
        self._disagreements = 0
        self._flags: set[str] = set()
        self._decision: Decision | None = None
        self._snapshot: Snapshot | None = None

    def look(self) -> Snapshot:
        """The present, with the decision that led to it."""
        if self._snapshot is None:
            frame, percept = self.world.frame(0), self.rollout.percept
            self._extend_trail(frame)
            self._snapshot = Snapshot(
                frame,
                self.episode,
                int(percept.batch.cycles[0]),
                percept.values[0],
                self._decision,
                self._past if self.ending else self._totals(),
                self._past,
                self._trail.tail,
                self._readings.tail,
                self._lengths,
                self.ending,
            )
        return self._snapshot

    def step(self) -> Snapshot:
        """Play a cycle. The snapshot is from before it, so its senses explain its decision."""
        before = self.look()
        if self.ending:
            return before
        cycle, wanted = self._play()
        self._flags = {"joined", *_marks(cycle), *["disagreement"] * (wanted is not None)}
        self._decision = Decision(cycle.actions[0], self.controller.explain(cycle.percept), wanted)
        frame = _with_forces(before.frame, self.look().frame)
        return replace(before, frame=frame, decision=self._decision)

    def step_undrawn(self) -> None:
        """Play a cycle that nobody will see."""
        if not self.ending:
            self._play()
            self._flags = set()

    def look_again(self) -> None:
        """Hear that the mouse has changed the world."""
        self.rollout.look_again()
        self._snapshot = self._decision = None

    def _play(self) -> tuple[Cycle, Floats | None]:
        cycle, wanted = next(self.rollout), None
        if self._teacher:
            lesson = self._teacher.act(cycle.percept)
            if mistakes(cycle.actions, lesson, self.world.spec)[0]:
                wanted = lesson[0]
                self._disagreements += 1
        self._tally.add(cycle)
        self._readings.append(cycle.percept.values[0])
        self._snapshot = None
        self.steps += 1
        if cycle.ended[0]:
            stopped = cycle.outcome.terminated[0]
            self.ending = (_marks(cycle) or ["stopped"])[0] if stopped else "time up"
            self._past = self._totals()
            self._lengths = self._lengths.plus(int(cycle.outcome.percept.batch.cycles[0]))
        return cycle, wanted

    def _totals(self) -> Counter[str]:
        totals = Counter(self._past)
        current: Any = {**self._tally.sums(), "episode": 1, "disagreement": self._disagreements}
        totals.update(current)
        return totals

    def _extend_trail(self, frame: Frame) -> None:
        last = self._trail.tail[-1:, :2]
        # Carrying some other thing about must not use up the trail.
        if frame.focus and (self._flags or last.tolist() != [list(frame.focus)]):
            left, bottom, right, top = frame.view
            jumps = abs(last - frame.focus)
            if np.any(2 * jumps > (right - left, top - bottom)):  # across a wrapping edge
                self._flags.discard("joined")
            heading = frame.robot.heading if frame.robot else math.nan
            self._trail.append([*frame.focus, heading, *(flag in self._flags for flag in FLAGS)])
        self._flags = set()


def _with_forces(frame: Frame, following: Frame) -> Frame:
    """A frame shows the forces that led to it, but beside a decision we want those it causes."""
    forces = [shape for shape in following.shapes if shape.role == "force"]
    if not forces:
        return frame
    return replace(frame, shapes=(*(s for s in frame.shapes if s.role != "force"), *forces))


def _marks(cycle: Cycle) -> list[str]:
    events = cycle.outcome.events
    return [name for name in style.MARKS if name in events and events[name][0]]
