"""The one loop. Viewer, sampler, evaluation and online learning all read from it."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from controllers.controller import Controller
from worlds.arrays import Bools, Floats
from worlds.randomness import derive_seed
from worlds.world import Batch, Outcome, Percept, World


class Cycle(NamedTuple):
    """One step of every arena that is still playing."""

    percept: Percept
    actions: Floats  # a row for each robot
    outcome: Outcome
    ended: Bools  # by arena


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
        actions = self.controller.act(percept)
        outcome = self.world.step(percept, actions)
        self.controller.learn(percept, actions, outcome)
        self.percept, self._ended = outcome.percept, outcome.terminated | outcome.truncated
        return Cycle(percept, actions, outcome, self._ended)

    def look_again(self) -> None:
        """Sense afresh, after something outside the loop has changed the world."""
        self.percept = self.world.sense(self.percept.batch)

    def _replace_ended(self) -> None:
        """Start each ended arena's next episode, and drop the arenas that have none left."""
        arenas, episodes, cycles = self.percept.batch
        batch, ended = Batch(arenas, episodes.copy(), cycles.copy()), self._ended
        following = [next(self._quotas[arena], -1) for arena in arenas[ended].tolist()]
        batch.episodes[ended], batch.cycles[ended] = following, 0
        if -1 in following:
            playing = batch.episodes >= 0
            batch, ended = batch.take(playing), ended[playing]
        if not len(batch.arenas):
            raise StopIteration
        if max(following) >= 0:
            self.world.start(batch.take(ended))
        self.percept = self.world.sense(batch)


def scoring_seed(seed: int) -> int:
    """The seed of the worlds in which controllers are scored, and in which none is trained."""
    return derive_seed(seed, "testing")


def deal(episodes: range, arenas: int) -> list[range]:
    """Share `episodes` among at most `arenas` quotas, in rotation."""
    return [episodes[first::arenas] for first in range(min(arenas, len(episodes)))]
