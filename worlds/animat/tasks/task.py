"""The contract of every animat task, built in or a user's."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar

from worlds.animat.actuators.actuator import Actuator
from worlds.animat.objects import ObjectType
from worlds.animat.robots import Robots
from worlds.animat.scene import AnimatScene
from worlds.animat.sensors.sensor import Sensor
from worlds.animat.team import Team
from worlds.arrays import Bools, Floats, Ints
from worlds.frame import Drawable, Role
from worlds.spec import Mark, Metric
from worlds.world import Events


class Task:
    """The rules of a game, for many arenas at once. A subclass needs `metrics` and `events`.

    Every task also gets the event `crash`, and `meal` and `nip` if its scene has food or hazards.
    """

    # A user's task names its scene: YAML text, a dict, a file beside it or a built-in world.
    scene: ClassVar[str | Path | dict[str, Any]] = ""
    hand: ClassVar[Callable[..., Any] | None] = None  # and may bring a rule for one robot
    scene_type: ClassVar[type[AnimatScene]] = AnimatScene  # a subclass adds the task's own keys
    metrics: Sequence[Metric] = ()
    reward: Mapping[str, float] = {}  # what each event, and each "cycle", is worth
    marks: Mapping[str, Mark] = {}  # the events to show on trails
    # The same three for each other team, by name. One without metrics is judged by its reward.
    team_metrics: Mapping[str, Sequence[Metric]] = {}
    team_rewards: Mapping[str, Mapping[str, float]] = {}
    team_marks: Mapping[str, Mapping[str, Mark]] = {}
    dormant: Sequence[str] = ()  # events that the viewer leaves out until they happen
    sensors: Sequence[type[Sensor]] = ()  # its own, beside the scene's
    actuators: Sequence[type[Actuator]] = ()  # likewise
    test_episodes = 20  # enough to score one run
    feeds = False  # whether it has meals and nips even in a scene without food

    def __init__(self, team: Team) -> None:
        self.team, self.state = team, team.state
        self.settings = team.state.scene

    @classmethod
    def own_objects(cls, scene: Any) -> Sequence[ObjectType]:
        """Objects that the task brings. They come first among the arena's."""
        return ()

    def place(self, robots: Robots) -> None:
        """Arrange a start. The robots are in place, and objects with random places not yet."""

    def events(self, robots: Robots) -> Events:
        """What the last move brought each robot: amounts (rows,), always under the same names."""
        return {}

    def team_events(self, robots: Robots, events: Events) -> Events:
        """The same for the `robots` of another team, given the mean of the animats' `events`.

        Only `crash` is their own.
        """
        return events

    def ended(self, robots: Robots, events: Events) -> Bools | None:
        """Which rows end their arena's episode now. With None, only time ends it."""
        return None

    def situations(self, senses: Floats, actions: Floats) -> Ints | None:
        """Number the kind of each example, if balanced sampling should even out such kinds."""
        return None

    def shapes(self, robots: Robots) -> Sequence[Drawable]:
        """What else to draw, for the one arena in `robots`."""
        return ()

    def roles(self, arena: int) -> Mapping[int, Role]:
        """How to draw objects, by index, where that differs between episodes."""
        return {}

    def layout(self, arena: int) -> dict[str, dict[str, Any]]:
        """The settings, by section, that pin its own objects where they are."""
        return {}
