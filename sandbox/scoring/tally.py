"""Event totals, from which a world's metrics are measured."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from sandbox.simulation.rollout import Cycle
from worlds.arrays import Floats, arena_means
from worlds.spec import REWARD, Spec, at_end

Totals = dict[str, Floats]  # of each event, by episode


def total(spec: Spec, cycles: Iterable[Cycle], episodes: range, by_arena: bool = False) -> Totals:
    """What a `Tally` makes of these cycles."""
    tally = Tally(spec, episodes, by_arena)
    for cycle in cycles:
        tally.add(cycle)
    return tally.totals


class Tally:
    """Event totals for each of a range of episodes, as means over an arena's robots.

    Where arenas each play one episode, and some the same one, they are told apart `by_arena`.
    """

    def __init__(self, spec: Spec, episodes: range, by_arena: bool = False) -> None:
        self.episodes, self._spec, self._by_arena = episodes, spec, by_arena
        metrics = [*spec.metrics, *(metric.minus for metric in spec.metrics if metric.minus)]
        self._final = [metric.event for metric in metrics if metric.per == "end"]
        self._totals: Totals = {}
        # The episodes under way are totalled apart, which spares indexing in every cycle.
        self._playing = np.zeros(0, dtype=np.int64)
        self._running: Totals = {}

    def add(self, cycle: Cycle) -> None:
        batch, robots = cycle.percept.batch, self._spec.robots
        episodes = batch.arenas if self._by_arena else batch.episodes
        events: dict[str, Any] = cycle.outcome.events
        if robots > 1:
            events = {name: arena_means(each, robots) for name, each in events.items()}
        events = {**events, "cycle": 1.0, "episode": cycle.ended}
        if not self._totals:
            names = (*events, *map(at_end, self._final))
            self._totals = {name: np.zeros(len(self.episodes)) for name in names}
        if episodes is not self._playing:
            self._settle()
            rows = episodes - self.episodes.start
            self._running = {name: totals[rows] for name, totals in self._totals.items()}
            self._playing = episodes
        for name, amounts in events.items():
            self._running[name] += amounts
        for name in self._final:
            self._running[at_end(name)][:] = events[name]

    @property
    def totals(self) -> Totals:
        """Each event's total (episodes,) and the reward's, once a cycle has been added."""
        if not self._totals:
            return {}
        self._settle()
        rewards = self._spec.rewards(self._totals) + np.zeros(len(self.episodes))
        return self._totals | {REWARD.event: rewards}

    def sums(self) -> dict[str, float]:
        return {name: float(amounts.sum()) for name, amounts in self.totals.items()}

    def _settle(self) -> None:
        for name, amounts in self._running.items():
            self._totals[name][self._playing - self.episodes.start] = amounts
