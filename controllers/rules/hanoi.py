"""The shortest solution of the Tower of Hanoi, from any state."""

import numpy as np

from controllers.rules.table import RuleTable
from worlds.arrays import Floats, Ints
from worlds.hanoi import MOVES, Hanoi


class ShortestPath(RuleTable):
    """Moves to whichever neighbouring state is nearest the goal."""

    def __init__(self, world: Hanoi) -> None:
        words = (f"move from peg {old + 1} to peg {new + 1}" for old, new in MOVES)
        super().__init__({move: (number,) for number, move in enumerate(words, start=1)})
        self._moves = world.puzzle.best_moves(-world.puzzle.distances(world.goal))

    def choose(self, senses: Floats) -> Ints:
        pegs = senses.reshape(len(senses), -1, 3).argmax(axis=2)
        moves: Ints = self._moves[np.ravel_multi_index(tuple(pegs.T), (3,) * pegs.shape[1])]
        return moves
