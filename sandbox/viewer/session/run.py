"""One controller in its own copy of a world, and snapshots of all that a pane shows of it."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from itertools import chain, zip_longest
from typing import Any, NamedTuple, cast

import numpy as np

from controllers.controller import Controller
from controllers.keyboard import Keyboard
from learners.explanation import Explanation
from sandbox.scoring.mistakes import mistakes
from sandbox.scoring.tally import Tally
from sandbox.simulation.buffers import Curve
from sandbox.simulation.rollout import Cycle, Rollout
from sandbox.simulation.setup import ControllerFactory
from sandbox.simulation.trails import TRAIL, Tracer, Trail, marked_events
from sandbox.viewer.session.readings import ReadingLog, Readings
from worlds.arrays import Floats
from worlds.frame import Frame
from worlds.spec import Spec
from worlds.world import ANIMAT, World

END = "end"  # of an episode, as an event to pause at


class Robot(NamedTuple):
    team: str
    row: int  # within its team


@dataclass(frozen=True, slots=True)
class ShownDecision:
    actions: Floats
    why: Explanation
    wanted: Floats | None  # the teacher's actions, where they differ


@dataclass(frozen=True, slots=True)
class Snapshot:
    frame: Frame
    episode: int
    cycle: int
    who: str  # the robot in focus, if there are several
    spec: Spec  # of its team
    senses: Floats
    decision: ShownDecision | None
    totals: Mapping[str, float]  # of events, over the finished episodes and this one
    settled: Mapping[str, float]  # over the finished episodes alone
    trail: Trail
    readings: Readings
    curve: Curve  # the finished episodes' lengths, or else their rewards
    ending: str  # how the episode ended, if it has
    goes_on: bool  # past that end
    events: Collection[str]  # that brought the robot here: those that leave a mark, and `END`


class Run:
    def __init__(
        self,
        world: World[Any],
        controllers: Mapping[str, Controller],
        labels: Mapping[str, str],
        teacher: ControllerFactory | None = None,
        trail: int = TRAIL,
    ) -> None:
        """`controllers` and their `labels` are by team, with the one that is scored first."""
        self.world, self.controllers, self._labels = world, controllers, labels
        self.team, self.controller = next(iter(controllers.items()))
        self.label, self.spec = labels[self.team], world.specs[self.team]
        self.teacher_label = teacher.label if teacher else ""
        self.learns = _learns(self.controller)
        self.has_learner = any(map(_learns, controllers.values()))  # in any team
        self.judged_by_length = any(
            metric.better and (metric.event, metric.per) == ("cycle", "episode")
            for metric in self.spec.metrics
        )
        self.colour: str | None = None  # of the scored team, if it has one of its own
        self.steps = 0
        self.endless = False  # while set, an episode goes on past its end, and is counted up to it
        self.plots = False  # whether a controller has plotted anything so far
        self.longest_why: list[int] = []  # the most letters that each of its lines has had
        self._teacher = teacher.build(world.context(self.team)) if teacher else None
        self._trail_length = trail
        specs = world.specs.items()
        self._robots = [Robot(team, row) for team, spec in specs for row in range(spec.robots)]
        driven = [team for team, each in controllers.items() if isinstance(each, Keyboard)]
        self.keyboards = [cast(Keyboard, controllers[team]) for team in driven]
        self._attend(self._robots.index(Robot([*driven, self.team][0], 0)))
        self._past: Counter[str] = Counter()
        self._curve = Curve()

    @property
    def ending(self) -> str:
        """How the episode ended, if it has and does not go on."""
        return "" if self.endless else self._ending

    def begin(self, episode: int) -> None:
        """Start an episode. One that was left unfinished drops out of the counts."""
        self.episode, self._ending = episode, ""
        self.rollout = Rollout(self.world, self.controllers, [[episode]])
        self._tally = Tally(self.spec, range(episode, episode + 1))
        self._forget_robot()
        self._disagreements = 0.0
        self._lesson: Floats | None = None  # the teacher's actions in the last cycle
        self._decision: ShownDecision | None = None
        self._snapshot: Snapshot | None = None
        if not self.steps:
            self.colour = self._team_colour()

    def snapshot(self) -> Snapshot:
        """The present, with the decision that led to it."""
        if self._snapshot is None:
            frame = self._frame()
            self._tracer.add(frame)
            self._snapshot = self._snapshot_of(frame)
        return self._snapshot

    def step(self) -> Snapshot:
        """Play a cycle. The snapshot is from before it, so its senses explain its decision."""
        before = self.snapshot()
        if self.ending:
            return before
        self._play()
        self._decision, frame = self._last_decision(), self._frame()
        self._tracer.add(frame, True, self._decision.wanted is not None, self._marked(self._focus))
        self._snapshot = self._snapshot_of(frame)
        frame, readings = _with_decision(before.frame, frame), self._snapshot.readings
        return replace(before, frame=frame, decision=self._decision, readings=readings)

    def step_undrawn(self) -> None:
        """Play a cycle that nobody will see."""
        if not self.ending:
            self._play()

    def look_again(self) -> None:
        """Read the senses afresh, as the mouse has changed the world."""
        self.rollout.sense(self.rollout.percept.batch)
        self._snapshot = None

    def select(self, robot: int) -> None:
        """Show another robot's senses, reasons and trail. The run itself is not disturbed."""
        if robot != self.world.editor.focus:
            self._attend(robot)
            self._forget_robot()
            self._decision = self._last_decision() if self.rollout.cycles else None
            self._snapshot = None

    def _attend(self, robot: int) -> None:
        self.world.editor.focus, self._focus = robot, self._robots[robot]
        for team, controller in self.controllers.items():
            if controller.sketchpad:
                controller.sketchpad.watch(self._focus.row if team == self._focus.team else None)
                controller.sketchpad.keeps_plots = team == self._focus.team
        self._sketchpad = self.controllers[self._focus.team].sketchpad

    def _forget_robot(self) -> None:
        spec = self.world.specs[self._focus.team]
        self._tracer = Tracer(spec.marks, self._trail_length)
        self._log = ReadingLog(spec, self._trail_length)
        self._drawn_from: Floats | None = None  # its pose when it last drew

    def _frame(self) -> Frame:
        frame = self.world.frame(0)
        if self._sketchpad is None or self._drawn_from is None:
            return frame
        return replace(frame, drawn=self._sketchpad.shapes(self._drawn_from))

    def _last_decision(self) -> ShownDecision:
        focus, wanted = self._focus, None
        percept, actions, _, _ = self.rollout.cycles[focus.team]
        why = self.controllers[focus.team].explain(percept.only(focus.row))
        letters = [*(1 for _ in why.layers), *map(len, why.lines[:100])]
        self.longest_why = list(map(max, zip_longest(self.longest_why, letters, fillvalue=0)))
        lesson = self._lesson if focus.team == self.team else None
        if lesson is not None and mistakes(actions, lesson, self.spec)[focus.row]:
            wanted = lesson[focus.row].copy()
        return ShownDecision(actions[focus.row].copy(), why, wanted)

    def _play(self) -> None:
        if self._sketchpad:
            poses = self.world.poses(self.rollout.percept.batch, self._focus.team)
            self._drawn_from = np.zeros(3) if poses is None else poses[self._focus.row]
        cycle = self.rollout.step()
        self._log_readings()
        self._snapshot = None
        self.steps += 1
        if self._teacher:
            self._lesson = self._teacher.act(cycle.percept)
        if not self._ending:
            self._count(cycle)

    def _log_readings(self) -> None:
        (percept, actions, _, _), row = self.rollout.cycles[self._focus.team], self._focus.row
        plotted = self._sketchpad.plotted if self._sketchpad else {}
        own = {name: values[row] for name, values in plotted.items()}
        self._log.add(percept.batch.cycles.item(0), percept.values[row], actions[row], own)
        self.plots |= bool(own)

    def _count(self, cycle: Cycle) -> None:
        if self._lesson is not None:
            self._disagreements += mistakes(cycle.actions, self._lesson, self.spec).mean()
        self._tally.add(cycle)
        if cycle.ended[0]:
            marked = (self._marked(Robot(self.team, row)) for row in range(self.spec.robots))
            cause = next(chain.from_iterable(marked), "stopped")
            self._ending = cause if cycle.outcome.terminated[0] else "time up"
            self._past = self._totals()
            sums = self._tally.sums()
            score = sums["cycle"] if self.judged_by_length else self.spec.rewards(sums)
            self._curve = self._curve.plus(score)

    def _marked(self, robot: Robot) -> list[str]:
        events = self.rollout.cycles[robot.team].outcome.events
        return marked_events(self.world.specs[robot.team].marks, events, robot.row)

    def _team_colour(self) -> str | None:
        frame, first = self.world.frame(0), self._robots.index(Robot(self.team, 0))
        for pose in (frame.robot, *frame.others):
            if (
                pose
                and pose.handle is not None
                and self.world.editor.robot_of(pose.handle) == first
            ):
                return pose.colour
        return None

    def _who(self) -> str:
        team, row = self._focus
        if team != self.team:
            return f"{team} {row + 1}: {self._labels[team]}"
        if team != ANIMAT:
            return f"{team} {row + 1}"
        return f"robot {row + 1}" if self.spec.robots > 1 else ""

    def _snapshot_of(self, frame: Frame) -> Snapshot:
        team, row = self._focus
        percept = self.rollout.percepts[team]
        events = self._marked(self._focus) if self.rollout.cycles else []
        return Snapshot(
            frame,
            self.episode,
            int(percept.batch.cycles[0]),
            self._who(),
            self.world.specs[team],
            percept.values[row].copy(),  # A view would keep all rows in the history.
            self._decision,
            self._past if self._ending else self._totals(),
            self._past,
            self._tracer.trail,
            self._log.readings,
            self._curve,
            self._ending,
            self.endless,
            [*events, END] if self._ending else events,
        )

    def _totals(self) -> Counter[str]:
        totals = Counter(self._past)
        current: Any = {**self._tally.sums(), "episode": 1, "disagreement": self._disagreements}
        totals.update(current)
        return totals


def _learns(controller: Controller) -> bool:
    return type(controller).learn is not Controller.learn


def _with_decision(frame: Frame, following: Frame) -> Frame:
    """`frame` with what its decision drew and the forces that it caused, which the next one has."""
    shapes = frame.shapes
    if forces := [shape for shape in following.shapes if shape.role == "force"]:
        shapes = (*(shape for shape in shapes if shape.role != "force"), *forces)
    return replace(frame, shapes=shapes, drawn=following.drawn)
