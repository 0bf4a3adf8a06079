"""Event totals, from which a world's metrics are measured, and a model's mistakes."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from sandbox.simulation.rollout import Cycle
from worlds.arrays import Bools, Floats
from worlds.spec import Metric, Spec, at_end

ERROR = Metric("error", high=1)  # what a model trained on examples has, beside the world's metrics


def mistakes(answers: Floats, wanted: Floats, spec: Spec) -> Bools:
    """Which answers count towards `error`: the wrong choice, or any drive off by over 0.1."""
    return off_target(np.clip(answers, *spec.action_range), wanted, spec.choices)


def off_target(answers: Floats, wanted: Floats, choices: Sequence[float] = ()) -> Bools:
    if choices:
        nearest = [abs(actions - choices).argmin(axis=1) for actions in (answers, wanted)]
        return np.asarray(nearest[0] != nearest[1])
    return np.asarray((abs(answers - wanted) > 0.1 + 1e-9).any(axis=1))


class Tally:
    """Event totals for each of a range of episodes, as means over an arena's robots."""

    def __init__(self, spec: Spec, episodes: range) -> None:
        self.episodes, self._spec = episodes, spec
        self._final = [metric.event for metric in spec.metrics if metric.per == "end"]
        self._rewarded = any(metric.event == "reward" for metric in spec.metrics)
        self.totals: dict[str, Floats] = {}

    def add(self, cycle: Cycle) -> None:
        rows, robots = cycle.percept.batch.episodes - self.episodes.start, self._spec.robots
        events: dict[str, Any] = cycle.outcome.events
        if robots > 1:
            events = {name: each.reshape(-1, robots).mean(axis=1) for name, each in events.items()}
        events = {**events, "cycle": 1.0, "episode": cycle.ended}
        if self._rewarded:
            events["reward"] = self._spec.rewards(events)
        if not self.totals:
            names = (*events, *map(at_end, self._final))
            self.totals = {name: np.zeros(len(self.episodes)) for name in names}
        for name, amounts in events.items():
            self.totals[name][rows] += amounts
        for name in self._final:
            self.totals[at_end(name)][rows] = events[name]

    def sums(self) -> dict[str, float]:
        return {name: float(amounts.sum()) for name, amounts in self.totals.items()}
