"""The built-in worlds' channels, told from their names alone: for a table that has no JSON file.

A new sensor or task needs no line here. Its columns are inputs, with no known range or mirror.
A drive or an actuator does, as importing its own channels would load numba. A test compares them.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from worlds.cartpole.scene import SECOND_POLE, SENSES
from worlds.cartpole.spec import pole_channel
from worlds.spec import Channel

WHEELS = Channel("d1", -1, mirror="d2"), Channel("d2", -1, mirror="d1")
OTHER_DRIVES = (
    (Channel("speed", -1, mirror="speed"), Channel("steer", -1, mirror="-steer")),
    (
        Channel("ahead", -1, mirror="ahead"),
        Channel("left", -1, mirror="-left"),
        Channel("turn", -1, mirror="-turn"),
    ),
)
SWITCHES = ("grip", "kick", "lamp", "mark")
AMOUNTS = re.compile(r"send\d+|estimate_(x|y|heading)")
UNITS = {"force": "N"}  # of actions that other programs write as codes
# What the features of `analyse` mean, when all the inputs are of one group.
FEATURE_MEANINGS = {
    "rays": {
        "count_nonzero": "the width of what is seen (the number of rays that hit)",
        "max": "the closeness of what is seen (the highest reading)",
        "min_nonzero": "the closeness of what is seen (the lowest reading of a hit)",
        "centre_nonzero": "the bearing of what is seen (the mean position of the hits)",
    }
}
ACTION_NAMES = ("d1", "d2"), ("force",), ("move",)
# What logs of Gymnasium's CartPole call our senses, without spaces and underscores.
GYMNASIUM_SENSES = {
    "x": r"x|(cart)?(x|pos|position)",
    "x_dot": r"xdot|(cart|x)?(vel|velocity|speed)",
    "theta": r"(pole)?(theta|angle|ang)",
    "theta_dot": r"thetadot|(pole|(pole)?(theta|ang|angle|angular))(vel|velocity|speed)(attip)?",
}


class Columns(NamedTuple):
    senses: tuple[Channel, ...] = ()
    actions: tuple[Channel, ...] = ()

    @property
    def by_name(self) -> dict[str, Channel]:
        return {channel.name: channel for channel in self.senses + self.actions}


def usual_columns(names: Sequence[str]) -> Columns:
    """The channels that a table with these names should have. None, if it names no action."""
    if drive := _drive(names):
        rays = _series("v", names)
        images = zip(rays, reversed(rays), strict=True)
        senses = (Channel(ray, mirror=image, group="rays") for ray, image in images)
        return Columns(tuple(senses), (*drive, *_actuator_columns(names)))
    if "force" in names and any("theta" in name or name == "x_dot" for name in names):
        force = Channel("force", mirror="-force", bounded=False)
        return Columns(tuple(map(_pole_column, _pole_senses(names))), (force,))
    if "move" in names and _series("x", names):
        return Columns(tuple(map(Channel, _series("x", names))), (Channel("move", 1, 6),))
    return Columns()


def gymnasium_columns(log: Columns) -> tuple[list[str], tuple[str, ...]] | None:
    """Our names for the inputs and action of a CartPole log, where 0 pushes left and 1 right."""
    if [(each.name.lower(), each.low, each.high) for each in log.actions] != [("action", 0, 1)]:
        return None
    names = [re.sub(r"[\W_]", "", sense.name.lower()) for sense in log.senses]
    stem = names[0][:-1]
    if names in ([f"{stem}{first + n}" for n in range(4)] for first in (0, 1)):
        ours = list(SENSES)  # One observation, in its order.
    else:
        patterns = GYMNASIUM_SENSES.items()
        ours = [sense for name in names for sense, known in patterns if re.fullmatch(known, name)]
    if len(names) != len(SENSES) or sorted(ours) != sorted(SENSES):
        return None
    lean = log.senses[ours.index("theta")]
    in_radians = max(-lean.low, lean.high) < 1  # Its episodes end at 0.21.
    return (ours, ("force",)) if in_radians else None


def _drive(names: Sequence[str]) -> tuple[Channel, ...]:
    if any(wheel.name in names for wheel in WHEELS):
        return WHEELS
    # The other drives' actions are everyday words, so they count only beside rays.
    whole = (each for each in OTHER_DRIVES if all(action.name in names for action in each))
    return next(whole, ()) if "v1" in names else ()


def _actuator_columns(names: Sequence[str]) -> Iterator[Channel]:
    for name in names:
        first = name.rstrip("0123456789")  # A second marker's action is mark2.
        if first in SWITCHES and first in names:
            yield Channel(name, mirror=name, on_off=True)
        elif AMOUNTS.fullmatch(name):
            yield Channel(name, bounded=False)


def _pole_senses(names: Sequence[str]) -> list[str]:
    senses = list(SENSES)
    if "cos_theta" in names or "sin_theta" in names:
        senses[2:3] = "cos_theta", "sin_theta"
    if any(name in names for name in SECOND_POLE):
        senses += SECOND_POLE
    if "goal_x" in names:
        senses.append("goal_x")
    # Matching loosely lets velocities under other names be reported as missing, not as hidden.
    has_rates = any(re.search("dot|vel|speed|rate|omega", name) for name in names)
    return [name for name in senses if has_rates or not name.endswith("_dot")]


def _pole_column(name: str) -> Channel:
    return Channel(name, mirror=pole_channel(name).mirror, bounded=False)


def _series(stem: str, names: Sequence[str]) -> list[str]:
    """`stem` with 1, 2, 3… up to the highest number that it has among `names`."""
    # Matching loosely lets a misspelt last column be reported as missing.
    found = (re.fullmatch(rf"{stem}+(\d{{1,4}})\D?", name) for name in names)
    numbers = [int(match[1]) for match in found if match]
    count = max(numbers, default=0) + (0 in numbers)  # from v0, the last one will be missing
    return [f"{stem}{number + 1}" for number in range(count)]
