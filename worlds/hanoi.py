"""The Tower of Hanoi (Anderson 1986, chapter 7): move every disk to the third peg."""

from itertools import permutations, product
from typing import Annotated, Literal

import numpy as np
from numba import njit
from pydantic import BeforeValidator, Field

from worlds.arrays import Bools, Floats, Ints
from worlds.frame import Frame, Point, Polygon, Role, Shape
from worlds.randomness import RandomStream
from worlds.settings import Scene, one_of
from worlds.spec import GOOD, LOW, Channel, Metric, Pace, Spec
from worlds.world import Batch, Events, Percept, World

MOVES = tuple(permutations(range(3), 2))  # from and to; the action is the position here, plus 1
GOAL = 2  # the peg
MAX_DISKS = 10
ILLEGAL = -1

Opening = Literal["tower", "random"]


class HanoiScene(Scene):
    disks: int = Field(3, ge=1, le=MAX_DISKS, description="n disks need 2^n - 1 moves")
    start: Annotated[Opening, BeforeValidator(one_of(Opening))] = Field(
        "tower", description="tower: all on the first peg; or random: any unsolved state"
    )


class Puzzle:
    """The graph of states. A state's number in base 3 is its disks' pegs, the largest first.

    So state 0 is the tower on the first peg, and the last state is the goal.
    """

    def __init__(self, disks: int) -> None:
        self.pegs: Ints = np.array(list(product(range(3), repeat=disks)), dtype=np.int64)
        self.senses: Floats = np.eye(3)[self.pegs].reshape(len(self.pegs), -1)
        # The size of each peg's top disk, from 0 for the smallest; `disks` on an empty peg.
        sizes = np.arange(disks)[::-1]
        tops = [np.where(self.pegs == peg, sizes, disks).min(axis=1) for peg in range(3)]
        states = np.arange(len(self.pegs), dtype=np.int64)
        self.successors: Ints = np.column_stack(
            [
                np.where(tops[old] < tops[new], states + (new - old) * 3 ** tops[old], ILLEGAL)
                for old, new in MOVES
            ]
        )
        self.legal: Bools = self.successors != ILLEGAL


class Hanoi(World[HanoiScene]):
    scene_type = HanoiScene

    def __init__(self, scene: HanoiScene, size: int, seed: int) -> None:
        super().__init__(scene, size, seed)
        self.puzzle = Puzzle(scene.disks)
        self.states = np.zeros(size, dtype=np.int64)
        self._before = self.states.copy()  # each arena's state before its last move
        self._starts = RandomStream(seed, "starts")
        self.spec = Spec(
            senses=tuple(Channel(f"x{bit + 1}", group="pegs") for bit in range(3 * scene.disks)),
            actions=(Channel("move", 1, len(MOVES)),),
            metrics=(
                Metric("steps", event="cycle", low=1, high=scene.cycles, better=LOW),
                Metric("solved", high=1),
            ),
            reward={"cycle": -0.1, "solved": 1},
            marks={"solved": GOOD},
            pace=Pace(watched=2, driven=4),
            choices=tuple(float(move + 1) for move in range(len(MOVES))),
        )

    def start(self, batch: Batch) -> None:
        arenas = batch.arenas
        self.states[arenas], self._before[arenas] = 0, ILLEGAL
        if self.scene.start == "random":
            draws = self._starts.uniform(batch.episodes, batch.cycles, 1)[:, 0]
            self.states[arenas] = draws * (len(self.puzzle.pegs) - 1)

    def sense(self, batch: Batch) -> Percept:
        states, puzzle = self.states.take(batch.arenas), self.puzzle
        values, legal = puzzle.senses.take(states, axis=0), puzzle.legal.take(states, axis=0)
        return Percept(batch, values, legal)

    def advance(self, batch: Batch, actions: Floats) -> tuple[Events, Bools]:
        successors = self.puzzle.successors
        solved, undo = _move(self.states, self._before, batch.arenas, actions, successors)
        return {"solved": solved, "undo": undo}, solved

    def frame(self, arena: int) -> Frame:
        disks = self.scene.disks
        thickness = min(0.2, 1 / disks)
        height = (disks + 1) * thickness
        shapes: list[Shape] = [_slab("wall", (1, -0.06), 1.55, 0.06)]
        shapes += [_slab("goal" if p == GOAL else "wall", (p, 0), 0.02, height) for p in range(3)]
        levels = [0, 0, 0]
        for index, peg in enumerate(self.puzzle.pegs[self.states[arena]].tolist()):
            reach, bottom = 0.46 - 0.36 * index / max(disks - 1, 3), levels[peg] * thickness
            shapes.append(_slab("agent", (peg, bottom + 0.08 * thickness), reach, 0.92 * thickness))
            levels[peg] += 1
        return Frame((-0.7, -0.35, 2.7, height + 0.35), tuple(shapes))


def _slab(role: Role, foot: Point, reach: float, height: float) -> Polygon:
    x, y = foot
    corners = (x - reach, y), (x + reach, y), (x + reach, y + height), (x - reach, y + height)
    return Polygon(role, corners)


@njit(cache=True)
def _move(
    states: Ints, before: Ints, arenas: Ints, actions: Floats, successors: Ints
) -> tuple[Bools, Bools]:
    """Which moves solve the puzzle, and which undo the last. Anything illegal wastes the step."""
    solved, undo = np.zeros(len(arenas), dtype=np.bool_), np.zeros(len(arenas), dtype=np.bool_)
    for row, arena in enumerate(arenas):
        for move, after in enumerate(successors[states[arena]]):
            if actions[row, 0] == move + 1 and after != ILLEGAL:
                undo[row] = after == before[arena]
                before[arena], states[arena] = states[arena], after
        solved[row] = states[arena] == len(successors) - 1
    return solved, undo
