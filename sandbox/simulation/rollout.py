"""The one loop. Viewer, sampler, evaluation and online learning all read from it."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from controllers.controller import Controller
from worlds.arrays import Bools, Floats
from worlds.world import Outcome, Percept, World


class Cycle(NamedTuple):
    """One step of every arena that is still playing, a row each."""

    percept: Percept
    actions: Floats
    outcome: Outcome
    ended: Bools


class Rollout(Iterator[Cycle]):
    """Plays `quotas[i]`, a non-empty series of episode numbers, in arena i of `world`.

    Quotas are fixed beforehand because taking the first episodes to finish would favour short
    ones. An ended arena is reset only when the next cycle is asked for, so its last moment can
    still be drawn.
    """

    def __init__(
        self, world: World[Any], controller: Controller, quotas: Sequence[Iterable[int]]
    ) -> None:
        if len(quotas) > world.size:
            raise ValueError(f"{len(quotas)} quotas for {world.size} arenas")
        self.world = world
        self.controller = controller
        self._quotas = [iter(quota) for quota in quotas]
        firsts = np.array([next(quota) for quota in self._quotas], dtype=np.int64)
        self.percept = world.reset(np.arange(len(quotas), dtype=np.int64), firsts)
        self._ended = np.zeros(len(quotas), dtype=bool)

    def __next__(self) -> Cycle:
        if np.count_nonzero(self._ended):
            self._replace_ended()
        percept = self.percept
        if not len(percept.arenas):
            raise StopIteration
        actions = self.controller.act(percept)
        outcome = self.world.step(percept, actions)
        self.controller.learn(percept, actions, outcome)
        self.percept, self._ended = outcome.percept, outcome.terminated | outcome.truncated
        return Cycle(percept, actions, outcome, self._ended)

    def look_again(self) -> None:
        """Sense afresh, after something outside the loop has changed the world."""
        self.percept = self.world.sense(*self.percept[:3])

    def _replace_ended(self) -> None:
        """Start each ended arena's next episode, and drop the arenas that have none left."""
        arenas, episodes, cycles = self.percept[:3]
        episodes, cycles, rows = episodes.copy(), cycles.copy(), self._ended.nonzero()[0]
        following = [next(self._quotas[arena], -1) for arena in arenas[rows].tolist()]
        episodes[rows], cycles[rows] = following, 0
        if -1 in following:
            playing = episodes >= 0
            arenas, episodes, cycles = arenas[playing], episodes[playing], cycles[playing]
            rows = self._ended[playing].nonzero()[0]
        if len(rows):
            self.world.start(arenas[rows], episodes[rows])
        self.percept = self.world.sense(arenas, episodes, cycles)
        self._ended = np.zeros(len(arenas), dtype=bool)


def deal(episodes: range, arenas: int) -> list[range]:
    """Share `episodes` among at most `arenas` quotas, like cards."""
    return [episodes[first::arenas] for first in range(min(arenas, len(episodes)))]
