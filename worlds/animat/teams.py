"""A world as each team of robots senses it and acts in it."""

from dataclasses import replace
from typing import Any, Protocol

from worlds.animat.imperfections import Motors
from worlds.animat.robots import Robots, Team
from worlds.animat.scene import AnimatScene
from worlds.animat.sensors.suite import SensorSuite
from worlds.animat.tasks.task import Task
from worlds.arrays import Bools, Floats
from worlds.frame import Frame
from worlds.spec import Channel, Spec
from worlds.world import Batch, Events, Percept, World


class Acting(Protocol):
    """The part of a controller that a world calls."""

    def act(self, percept: Percept) -> Floats: ...


class TeamWorld(World[AnimatScene]):
    """The senses and wheels of one team, which is the `animat` of its `scene`."""

    def __init__(self, scene: AnimatScene, team: Team, task: type[Task]) -> None:
        super().__init__(scene, team.state.size, team.seed)
        self.team, self.state = team, team.state
        self.sensors = SensorSuite(team, task.sensors)
        self.motors = Motors(team)
        lowest = -1 if team.settings.reverse else 0
        wheels = (
            Channel("d1", lowest, 1, mirror="d2", label="left"),
            Channel("d2", lowest, 1, mirror="d1", label="right"),
        )
        self.spec = Spec(self.sensors.channels, wheels, metrics=(), robots=team.count)
        self._latest: Robots | None = None

    def robots(self, batch: Batch) -> Robots:
        """The team's robots in `batch`. The last are kept, since a step follows each `sense`."""
        if self._latest is None or self._latest.batch is not batch:
            self._latest = Robots(self.team, batch)
        return self._latest

    def sense(self, batch: Batch) -> Percept:
        return Percept(batch, self.sensors.read(self.robots(batch)))

    def poses(self, batch: Batch) -> Floats:
        return self.robots(batch).poses

    def set_drives(self, robots: Robots, actions: Floats) -> None:
        self.state.drives[robots.bodies] = self.motors.drives(robots, actions)


class TeamView(TeamWorld):
    """One of the other teams. Its controller is built from this, as if it were the whole world.

    The world asks that controller in each step. A team without one takes the `actions` that it
    was last given, and until then stands still. The view can also be played as a world of its
    own, once `animats` holds a controller for them.
    """

    def __init__(self, world: TeamWorld, name: str, task: type[Task]) -> None:
        super().__init__(world.scene.seen_by(name), Team(world.state, name), task)
        self.spec = replace(self.spec, reward=dict(task.team_rewards.get(name, {})))
        self._world = world
        self.controller: Any = None
        self.label = ""  # the controller's, as the user typed it
        self.animats: Acting
        # What it sensed and did in the last step.
        self.percept: Percept | None = None
        self.actions: Floats | None = None

    def act(self, batch: Batch) -> None:
        """Set the team's drives for the coming move."""
        if self.controller is not None:
            self.percept = self.sense(batch)
            self.actions = self.controller.act(self.percept)
        if self.actions is not None:
            self.set_drives(self.robots(batch), self.actions)

    def shared(self, events: Events) -> Events:
        """The animats' events, as their mean in its arena for each robot of this team."""
        animats = self._world.team.count
        return {
            name: amounts.reshape(-1, animats).mean(axis=1).repeat(self.team.count)
            for name, amounts in events.items()
        }

    def start(self, batch: Batch) -> None:
        self._world.start(batch)

    def advance(self, batch: Batch, actions: Floats) -> tuple[Events, Bools]:
        self.actions = actions
        events, ended = self._world.advance(batch, self.animats.act(self._world.sense(batch)))
        return self.shared(events), ended

    def frame(self, arena: int) -> Frame:
        return self._world.frame(arena)
