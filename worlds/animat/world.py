"""The animat's one world, composed of physics, sensors and a task."""

from dataclasses import replace

import numpy as np

from worlds.animat.actuators.suite import ActuatorSuite
from worlds.animat.editor import AnimatEditor
from worlds.animat.physics.dynamic import Dynamic
from worlds.animat.physics.giving_way import give_way
from worlds.animat.physics.kinematic import Kinematic
from worlds.animat.picture import picture
from worlds.animat.placement import Placement, find_fault
from worlds.animat.robots import Robots
from worlds.animat.scene import AnimatScene
from worlds.animat.sensors.suite import SensorSuite
from worlds.animat.state import State
from worlds.animat.tasks.feeding import Feeding
from worlds.animat.tasks.task import Task
from worlds.animat.team import Team
from worlds.arrays import Bools, Floats, Ints, arena_means
from worlds.errors import InputError
from worlds.frame import Frame, Heatmap
from worlds.spec import CRASH, HIGH, REWARD, Channel, Metric, Spec
from worlds.world import ANIMAT, Actions, Batch, Context, Events, Percept, World

CHECKED_STARTS = 2  # A task may alternate between two kinds of episode.
BY_REWARD = replace(REWARD, better=HIGH)


class AnimatWorld(World[AnimatScene]):
    """Teams of robots, each with its sensors and actuators, under one engine and one task."""

    def __init__(self, scene: AnimatScene, size: int, seed: int, task: type[Task]) -> None:
        super().__init__(scene, size, seed)
        self.state = State(scene, size, seed, task.own_objects(scene))
        self.teams: dict[str, Team] = {}
        self.teams |= {name: Team(self.state, name, self.teams) for name in scene.robots}
        self.actuators = {n: ActuatorSuite(team, task.actuators) for n, team in self.teams.items()}
        self.sensors: dict[str, SensorSuite] = {}
        bounds = self.state.bounds
        for name, team in self.teams.items():
            actuators = self.actuators[name]
            self.sensors[name] = SensorSuite(team, actuators.actuators, task.sensors)
            spec = Spec(
                self.sensors[name].channels,
                actuators.channels,
                metrics=(),
                steering=actuators.drive.steering,
                actuated=len(actuators.channels) - len(actuators.drive.channels),
                robots=team.count,
                behaviour=tuple(map(Channel, "xy", bounds.origin, bounds.far_corner)),
            )
            team.equip(spec, len(actuators.drive.channels))

        self.team = self.teams[ANIMAT]
        self.physics = (Dynamic if scene.engine == "dynamic" else Kinematic)(self.state)
        self.task = task(self.team)
        self.editor = AnimatEditor(self.state, self.task)
        self._placement = Placement(self.state)
        feeds = task.feeds or any(each.is_edible for each in scene.objects)
        self._rules = [Feeding(self.team), self.task] if feeds else [self.task]
        self.spec = self._describe()
        self.specs = {ANIMAT: self.spec} | {name: self._describe_team(name) for name in scene.teams}
        self._latest: dict[str, Robots] = {}

    def context(self, team: str = ANIMAT) -> Context:
        scene, seed = self.scene.seen_by(team), self.teams[team].seed
        return Context(team, self.specs[team], scene, self.size, seed)

    def robots(self, batch: Batch, team: str = ANIMAT) -> Robots:
        """A team's robots in `batch`. The last are kept, since a step follows each `sense`."""
        robots = self._latest.get(team)
        if robots is None or robots.batch is not batch:
            robots = self._latest[team] = Robots(self.teams[team], batch)
        return robots

    def start(self, batch: Batch) -> None:
        teams, state = [Robots(team, batch) for team in self.teams.values()], self.state
        state.clear(batch.arenas)
        for robots in teams:
            robots.draw_settings()
        self._placement.place_robots(teams, batch)
        self.task.place(teams[0])
        state.moved_solids.clear()  # An overlap at the start is a fault, which `check_start` names.
        self._placement.place_objects(batch)
        poses = state.by_arena(state.poses)[batch.arenas]
        state.by_arena(state.previous_poses)[batch.arenas] = poses

    def sense(self, batch: Batch, team: str = ANIMAT) -> Percept:
        robots, sensors = self.robots(batch, team), self.sensors[team]
        senses = sensors.read(robots)
        if self.state.any_taken_out:
            senses = np.where(robots.in_play[:, None], senses, self.specs[team].blank)
        robots.note_senses(senses)
        return Percept(batch, senses, layouts=sensors.layouts())

    def advance(self, batch: Batch, actions: Actions) -> tuple[dict[str, Events], Bools]:
        """A team that is given no actions repeats its last move, and at first stands still."""
        for team, given in actions.items():
            robots = self.robots(batch, team)
            if self.state.any_taken_out:
                given = np.where(robots.in_play[:, None], given, self.specs[team].rest)
            self.actuators[team].act(robots, given)
        if self.state.any_taken_out:
            self.state.moves[~self.state.in_play] = 0  # Delayed motors would run on.
        self.physics.move(batch)
        for team in actions:
            self.actuators[team].after_move(self.robots(batch, team))

        robots = self.robots(batch)
        events: Events = {"crash": robots.crashed}
        for rules in self._rules:
            events |= rules.events(robots)
        by_team = {ANIMAT: events}
        for team in self.scene.teams:
            by_team[team] = self._team_events(self.robots(batch, team), events)
        ended = self.task.ended(robots, events)
        if self.state.moved_solids:
            give_way(self.state)
        if ended is None:
            return by_team, np.zeros(len(batch.arenas), dtype=bool)
        if self.team.count > 1:
            ended = np.asarray(ended.reshape(-1, self.team.count).any(axis=1))
        return by_team, ended

    def _team_events(self, robots: Robots, animats: Events) -> Events:
        shared: Events = {
            name: arena_means(amounts, self.team.count).repeat(robots.team.count)
            for name, amounts in animats.items()
        }
        own: Events = {"crash": robots.crashed}
        return own | self.task.team_events(robots, shared | own)

    def frame(self, arena: int) -> Frame:
        zero = np.zeros(1, dtype=np.int64)
        batch, focus = Batch(np.array([arena]), zero, zero), self.editor.focus
        team = [team for team in self.teams.values() if team.first <= focus][-1]
        robot = Robots(team, batch).only(focus - team.first)
        teams = [(self.actuators[name], Robots(each, batch)) for name, each in self.teams.items()]
        extras = [shape for suite, robots in teams for shape in suite.team_shapes(robots)]
        if robot.in_play[0]:
            extras += self.sensors[team.name].shapes(robot)
            extras += self.actuators[team.name].shapes(robot)
        extras += self.task.shapes(Robots(self.team, batch))
        wheels = [each for suite, robots in teams for each in suite.drive.wheels(robots)]
        heatmaps = dict.fromkeys(each for each in extras if isinstance(each, Heatmap))
        shapes = [each for each in extras if not isinstance(each, Heatmap)]
        frame = picture(self.state, arena, self.task.roles(arena), shapes, focus, wheels)
        return replace(frame, heatmaps=tuple(heatmaps))  # Teams may share one.

    def poses(self, batch: Batch, team: str = ANIMAT) -> Floats:
        return self.robots(batch, team).poses

    def in_play(self, batch: Batch, team: str = ANIMAT) -> Bools:
        return self.robots(batch, team).in_play

    def drawn(self, batch: Batch, team: str = ANIMAT) -> dict[str, Floats]:
        return self.teams[team].draws.by_name(self.robots(batch, team).slots)

    def behaviour(self, batch: Batch, team: str = ANIMAT) -> Floats:
        """The centre of the team."""
        positions = self.robots(batch, team).positions
        return np.asarray(positions.reshape(len(batch.arenas), -1, 2).mean(axis=1))

    def situations(self, senses: Floats, actions: Floats, team: str = ANIMAT) -> Ints | None:
        return self.task.situations(senses, actions) if team == ANIMAT else None

    def check_start(self) -> None:
        for episode in range(CHECKED_STARTS):
            self.reset(np.array([0]), np.array([episode]))
            if fault := find_fault(self.state, 0):
                scale = ", or else arena.width or animat.length" if self.scene.arena.map else ""
                raise InputError(f"at the start, {fault}. Change its position{scale}.")

    def _describe(self) -> Spec:
        metrics: dict[str, Metric] = {}
        for rules in reversed(self._rules):
            metrics |= {each.name: each for each in rules.metrics if each.name not in metrics}
        marks = {event: mark for rules in self._rules for event, mark in rules.marks.items()}
        return replace(
            self.team.spec,
            metrics=tuple(metrics.values()),
            reward=dict(self.task.reward),
            marks=marks | {"crash": marks.get("crash", CRASH)},
            dormant=tuple(event for rules in self._rules for event in rules.dormant),
            test_episodes=self.task.test_episodes,
        )

    def _describe_team(self, name: str) -> Spec:
        task = self.task
        reward = dict(task.team_rewards.get(name, {}))
        return replace(
            self.teams[name].spec,
            metrics=tuple(task.team_metrics.get(name, [BY_REWARD] if reward else [])),
            reward=reward,
            marks=dict(task.team_marks.get(name, {})),
            test_episodes=task.test_episodes,
        )
