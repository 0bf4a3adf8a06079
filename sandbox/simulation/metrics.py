"""The one definition of each metric, for the viewer, the tables and the reports."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from sandbox.simulation.rollout import Cycle
from worlds.arrays import Bools, Floats
from worlds.world import Spec


class Ratio(NamedTuple):
    """The total of one event over the total of another, each summed over episodes."""

    event: str
    per: str


RATIOS = {
    "meal": Ratio("meal", per="meal_chance"),
    "nip": Ratio("nip", per="nip_chance"),
    "crash": Ratio("crash", per="cycle"),
    "coverage": Ratio("new_ground", per="episode"),
    "distance": Ratio("distance", per="cycle"),
    "steps": Ratio("cycle", per="episode"),
    "solved": Ratio("solved", per="episode"),
}
DIFFERENCES = {"discrimination": ("meal", "nip")}  # one ratio minus another


def measure(metric: str, totals: Mapping[str, Any]) -> Any:
    """A metric from event totals (numbers or arrays); NaN where there was no chance of it."""
    if metric in DIFFERENCES:
        first, second = DIFFERENCES[metric]
        return measure(first, totals) - measure(second, totals)
    event, per = RATIOS[metric]
    return totals[event] / np.where(totals[per] > 0, totals[per], np.nan)


def limits(metric: str, spec: Spec) -> tuple[float, float]:
    """The values that a metric can take."""
    most = 1.0 if metric in ("crash", "coverage", "solved", "error", *spec.shares) else np.inf
    return -most if metric in DIFFERENCES else 0.0, most


def mistakes(answers: Floats, wanted: Floats, spec: Spec) -> Bools:
    """Which answers count towards `error`: the wrong choice, or any drive off by over 0.1."""
    return off_target(np.clip(answers, *spec.action_range), wanted, spec.choices)


def off_target(answers: Floats, wanted: Floats, choices: Sequence[float] = ()) -> Bools:
    if choices:
        nearest = [abs(actions - choices).argmin(axis=1) for actions in (answers, wanted)]
        return np.asarray(nearest[0] != nearest[1])
    return np.asarray((abs(answers - wanted) > 0.1 + 1e-9).any(axis=1))


class Tally:
    """Event totals for each of a range of episodes."""

    def __init__(self, episodes: range) -> None:
        self.episodes = episodes
        self.totals: dict[str, Floats] = {}

    def add(self, cycle: Cycle) -> None:
        rows = cycle.percept.episodes - self.episodes.start
        events: dict[str, Any] = {**cycle.outcome.events, "cycle": 1.0, "episode": cycle.ended}
        if not self.totals:
            self.totals = {name: np.zeros(len(self.episodes)) for name in events}
        for name, amounts in events.items():
            self.totals[name][rows] += amounts

    def sums(self) -> dict[str, float]:
        return {name: float(amounts.sum()) for name, amounts in self.totals.items()}
