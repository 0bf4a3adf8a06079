"""What the environments share: a world whose arenas all step together."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sandbox.gym.spaces import Observations, Spaces
from sandbox.names.worlds import WorldSetup
from worlds.arrays import Floats, Ints
from worlds.randomness import derive_seed
from worlds.world import Batch, Outcome, Percept

Info = dict[str, Any]

METADATA = {"render_modes": ["rgb_array"], "render_fps": 50}
SEED = derive_seed(0, "gymnasium")  # keeps training apart from the episodes that `evaluate` scores


class Arenas:
    """A world in Gymnasium's terms, for one environment or many. All its arenas step together."""

    def __init__(self, setup: WorldSetup, size: int) -> None:
        self._setup, self.world = setup, setup.build(size, SEED)
        spec = self.world.spec
        self.spaces = Spaces(spec, size, spec.robots)
        self._history: list[Floats] = []  # the actions since the oldest running episode began
        self._all_legal = np.ones((size, len(spec.choices)), dtype=np.int8)
        self.percept = self.world.reset(np.arange(size), np.zeros(size, dtype=np.int64))

    def __getstate__(self) -> tuple[WorldSetup, Percept, list[Floats]]:
        return self._setup, self.percept, self._history

    def __setstate__(self, state: tuple[WorldSetup, Percept, list[Floats]]) -> None:
        """Play the running episodes again, since pymunk cannot copy what its joints remember."""
        setup, percept, history = state
        Arenas.__init__(self, setup, len(percept.batch.arenas))
        for left in range(len(history), -1, -1):
            if len(starting := np.flatnonzero(percept.batch.cycles == left)):
                self.reset(starting, percept.batch.episodes[starting])
            if left:
                self._play(history[-left])

    def reset(self, arenas: Ints, episodes: Ints) -> None:
        started = self.world.reset(arenas, episodes)
        if len(arenas) < self.world.size:
            numbers, cycles = self.percept.batch.episodes.copy(), self.percept.batch.cycles.copy()
            numbers[arenas], cycles[arenas] = episodes, 0
            started = self.world.sense(Batch(self.percept.batch.arenas, numbers, cycles))
        self.percept = started
        del self._history[: len(self._history) - max(started.batch.cycles.tolist())]

    def step(self, actions: Any) -> Outcome:
        return self._play(self.spaces.actions(actions))

    def observations(self) -> Observations:
        return self.spaces.observations(self.percept.values)

    def rewards(self, outcome: Outcome) -> Floats:
        """Each arena's reward, which is the mean over its robots."""
        spec = self.world.spec
        rewards = spec.rewards(outcome.events) + np.zeros(len(outcome.percept.values))
        return np.asarray(rewards.reshape(-1, spec.robots).mean(axis=1))

    def info(self) -> Info:
        """Each arena's `pose` and `action_mask`, where the world has them."""
        info, legal = {}, self.percept.legal
        if (poses := self.world.poses(self.percept.batch)) is not None:
            info["pose"] = self.by_arena(poses)
        if self.world.spec.choices:
            info["action_mask"] = self._all_legal.copy() if legal is None else legal.astype(np.int8)
        return info

    def by_arena(self, rows: NDArray[Any]) -> NDArray[Any]:
        """The robots' rows, with an axis for the arena in front if it holds several."""
        robots = self.world.spec.robots
        return rows if robots == 1 else rows.reshape(-1, robots, *rows.shape[1:])

    def picture(self, arena: int) -> NDArray[np.uint8]:
        from sandbox.drawing.arena import paint

        return paint(self.world.frame(arena))

    def _play(self, actions: Floats) -> Outcome:
        outcome = self.world.step(self.percept, actions)
        self.percept = outcome.percept
        self._history.append(actions)
        return outcome


def draw_episodes(generators: Sequence[np.random.Generator]) -> Ints:
    """An episode's number from each generator."""
    return np.array([generator.integers(2**62) for generator in generators])
