"""A pool of past opponents, of which each episode meets one."""

from collections.abc import Iterable

import numpy as np

from controllers.controller import Controller
from controllers.learned.policy import Policy
from worlds.arrays import Floats
from worlds.randomness import derive_seed
from worlds.world import Context, Percept


class OpponentPool:
    """A team's generations from the first on. Generation 0 is whatever drove it before those."""

    def __init__(self, seed: int) -> None:
        self.policies: list[Policy] = []
        self._seed = seed
        self._drawn: dict[int, int] = {}  # generations, by episode

    def draw(self, episode: int) -> int:
        """The newest generation in half of the episodes, and in the rest any with equal chance."""
        count = len(self.policies) + 1
        drawn = min(derive_seed(self._seed, episode) % (2 * count), count - 1)
        return self._drawn.setdefault(episode, drawn)

    def add(self, policy: Policy, unfinished: Iterable[int]) -> None:
        """The `unfinished` episodes keep their opponents, even if they are played again."""
        self.policies.append(policy)
        self._drawn = {each: self._drawn[each] for each in unfinished if each in self._drawn}


class Opponents(Controller):
    """Drives each arena by the generation that its episode has drawn.

    None of them is a user's code, so none has anything to `forget` or a limit on its robots.
    """

    def __init__(self, pool: OpponentPool, first: Controller, context: Context) -> None:
        self._pool, self._context = pool, context
        self._controllers = {0: first}
        self._generations = np.zeros(context.size, dtype=np.int64)  # by arena

    def act(self, percept: Percept) -> Floats:
        batch, spec = percept.batch, self._context.spec
        new = batch.take(batch.cycles == 0)
        self._generations[new.arenas] = [self._pool.draw(each) for each in new.episodes.tolist()]
        generations = self._generations[batch.arenas]
        actions = np.empty((len(percept.values), len(spec.actions)))
        for generation in np.unique(generations).tolist():
            arenas, controller = generations == generation, self._controller(generation)
            actions[arenas.repeat(spec.robots)] = controller.act(percept.take(arenas))
        return actions

    def _controller(self, generation: int) -> Controller:
        if generation not in self._controllers:
            policy = self._pool.policies[generation - 1]
            self._controllers[generation] = policy.controller(self._context)
        return self._controllers[generation]
