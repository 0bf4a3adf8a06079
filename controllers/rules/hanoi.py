"""The shortest solution of the Tower of Hanoi, from any state."""

import numpy as np

from controllers.rules.table import RuleTable
from worlds.arrays import Floats, Ints
from worlds.hanoi import GOAL, MOVES, Hanoi

MOVE_NUMBERS = np.array(
    [[MOVES.index((a, b)) if a != b else -1 for b in range(3)] for a in range(3)], dtype=np.int64
)


class ShortestPath(RuleTable):
    """A disk that is out of place needs all the smaller ones on the spare peg first."""

    def __init__(self, world: Hanoi) -> None:
        words = (f"move from peg {old + 1} to peg {new + 1}" for old, new in MOVES)
        super().__init__({move: (number,) for number, move in enumerate(words, start=1)})

    def choose(self, senses: Floats) -> Ints:
        wanted = np.full(len(senses), GOAL)
        moves = np.full(len(senses), MOVES.index((GOAL, 0)))  # legal even when it is solved
        for pegs in senses.reshape(len(senses), -1, 3).argmax(axis=2).T:
            misplaced = pegs != wanted
            moves = np.where(misplaced, MOVE_NUMBERS[pegs, wanted], moves)
            wanted = np.where(misplaced, 3 - pegs - wanted, wanted)
        return moves
