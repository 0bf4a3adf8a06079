"""How a world describes itself. Datasets, models, Gymnasium, reports and the viewer read this."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np

from worlds.arrays import Floats
from worlds.errors import InputError
from worlds.trials import TrialRules

HIGH, LOW = 1, -1  # which way is better

Steering = Mapping[tuple[int, int], Mapping[str, float]]


@dataclass(frozen=True)
class Channel:
    """One sense or one action, with the range of its values."""

    name: str
    low: float = 0.0
    high: float = 1.0
    _: KW_ONLY
    # What it reads when left and right are exchanged: a channel's name, with a minus sign if the
    # value is negated. None if the mirror image cannot be told from the channels.
    mirror: str | None = None
    group: str = ""  # the kind of sensor that it belongs to
    label: str = ""  # for the viewer, where the name is long or obscure
    bounded: bool = True  # or else the range is only the usual one
    on_off: bool = False  # an action that is on above 0.5, and otherwise off
    is_rate: bool = False  # a speed, which flickers too much to plot
    # Set if it is one colour of a pixel. A group of such channels is shown as a strip of pixels:
    # the first red, green and blue make the leftmost.
    primary: Literal["red", "green", "blue"] | None = None

    def __post_init__(self) -> None:
        for limit in ("low", "high"):  # JSON cannot hold numpy's numbers.
            object.__setattr__(self, limit, float(getattr(self, limit)))


@dataclass(frozen=True)
class Metric:
    """A score: the total of an event over some episodes, divided by the total of `per`.

    `per` is "episode", "cycle" or another event. With "end", only the event's amount in the last
    cycle of each episode counts. An arena's amount is the mean over its robots. `low` and `high`
    are the least and the most that an episode can score, if there are such limits.
    """

    name: str
    _: KW_ONLY
    event: str = ""  # by default, the metric's own name
    per: str = "episode"
    low: float = -math.inf
    high: float = math.inf
    better: int | None = None  # HIGH or LOW, if controllers are judged by it
    minus: "Metric | None" = None  # another score, to subtract
    suffices: bool = False  # whether evolution may stop once it reaches its better limit

    def __post_init__(self) -> None:
        object.__setattr__(self, "event", self.event or self.name)

    @property
    def limits(self) -> tuple[float, float]:
        return self.low, self.high

    def ratio(self, totals: Mapping[str, Any]) -> tuple[Any, Any]:
        """The amount and the chances of it, among event totals."""
        if self.per == "end":
            return totals[at_end(self.event)], totals["episode"]
        return totals[self.event], totals[self.per]

    def measure(self, totals: Mapping[str, Any]) -> Any:
        """The score from event totals (numbers or arrays); NaN where there was no chance of it."""
        amount, chances = self.ratio(totals)
        score = amount / np.where(chances > 0, chances, np.nan)
        return score - self.minus.measure(totals) if self.minus else score

    def check(self, totals: Mapping[str, Any]) -> None:
        """Raise `InputError` if a score crosses a limit by more than rounding can explain."""
        scores = np.atleast_1d(self.measure(totals))
        for key, limit, way in (("low", self.low, -1), ("high", self.high, 1)):
            if len(beyond := scores[way * (scores - limit) > 1e-9 * max(abs(limit), 1)]):
                raise InputError(
                    f"the metric '{self.name}' scored {beyond[0]:.10g}, but declares "
                    f"{key}={limit:g}. Correct its event, or change or remove that limit."
                )
        if self.minus:
            self.minus.check(totals)


REWARD = Metric("reward", event="reward in all")  # A task may have an event called "reward".


def at_end(event: str) -> str:
    """The name, among totals, of an event's amount in the last cycle."""
    return f"{event} at the end"


Symbol = Literal["*", "^", "x", "o"]


class Mark(NamedTuple):
    """How an event shows on a trail. The symbol is there so that colour is never the only cue."""

    colour: str
    symbol: Symbol


GOOD, BAD = Mark("green", "*"), Mark("red", "^")
CRASH, FAILURE = Mark("black", "x"), Mark("red", "x")


class Pace(NamedTuple):
    """Cycles a second in the viewer."""

    watched: float = 30
    driven: float = 15  # slow enough for a person at the keys


@dataclass(frozen=True)
class Spec:
    """What a world offers to controllers, and how they are judged in it."""

    senses: tuple[Channel, ...]
    actions: tuple[Channel, ...]
    metrics: tuple[Metric, ...]
    reward: Mapping[str, float] = field(default_factory=dict)  # weights of events, and of "cycle"
    marks: Mapping[str, Mark] = field(default_factory=dict)  # by event
    dormant: tuple[str, ...] = ()  # events that nothing in this scene is expected to cause
    choices: tuple[float, ...] = ()  # the values of a single action that has only a few
    # A drive's actions, by name, for each way of steering: (ahead, left), each -1, 0 or 1.
    steering: Steering = field(default_factory=dict)
    actuated: int = 0  # how many of the last actions are not the drive's, but other actuators'
    robots: int = 1  # that the controller drives in each arena
    pace: Pace = field(default_factory=Pace)
    test_episodes: int = 20  # enough to score one run
    recorded_cycles: int | None = None  # examples come from only this much of each episode
    trials: TrialRules = field(default_factory=TrialRules)  # for learning from reward
    behaviour: tuple[Channel, ...] = ()  # what `World.behaviour` gives, if that is not the senses

    @cached_property
    def sense_names(self) -> tuple[str, ...]:
        return tuple(channel.name for channel in self.senses)

    @cached_property
    def action_names(self) -> tuple[str, ...]:
        return tuple(channel.name for channel in self.actions)

    @cached_property
    def action_range(self) -> tuple[Floats, Floats]:
        return ranges(self.actions)

    @cached_property
    def rest(self) -> Floats:
        """The actions of a robot that does nothing."""
        return np.asarray(np.clip(0.0, *self.action_range))

    @cached_property
    def blank(self) -> Floats:
        """The senses of a robot that is out of play."""
        return np.asarray(np.clip(0.0, *ranges(self.senses)))

    @cached_property
    def groups(self) -> dict[str, list[int]]:
        """The columns of the senses that each kind of sensor fills."""
        groups: dict[str, list[int]] = {}
        for column, channel in enumerate(self.senses):
            groups.setdefault(channel.group, []).append(column)
        return groups

    @property
    def evaluated_episodes(self) -> int:
        """Enough to score a controller by itself, rather than as one of many runs."""
        return 5 * self.test_episodes

    @property
    def goals(self) -> dict[str, int]:
        """The metrics that controllers are judged by, the chief first, each with HIGH or LOW."""
        return {metric.name: metric.better for metric in self.metrics if metric.better}

    def rewards(self, events: Mapping[str, Any]) -> Any:
        """The reward for one cycle's events, or for their totals."""
        amounts, total = {"cycle": 1.0, **events}, 0
        for event, weight in self.reward.items():
            total = total + weight * amounts[event]
        return total


def ranges(channels: Sequence[Channel]) -> tuple[Floats, Floats]:
    """The channels' lows and highs."""
    lows, highs = [channel.low for channel in channels], [channel.high for channel in channels]
    return np.array(lows, dtype=float), np.array(highs, dtype=float)


def mirrored(values: Floats, channels: Sequence[Channel]) -> Floats:
    """Rows of `values` with left and right exchanged. Raises ValueError if that cannot be told."""
    names, images = [channel.name for channel in channels], np.empty_like(values)
    for column, channel in enumerate(channels):
        mirror = channel.mirror or ""
        if (source := mirror.removeprefix("-")) not in names:
            raise ValueError(f"{channel.name} has no known mirror image")
        sign = -1 if mirror.startswith("-") else 1
        images[:, column] = sign * values[:, names.index(source)]
    return images
