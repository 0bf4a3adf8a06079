"""The engine for one robot without inertia. pymunk is asked only when the outcome is in doubt.

The floor is taken to be so rough that nothing coasts: each cycle ends with everything at rest.
"""

import math
from weakref import WeakValueDictionary

import numpy as np
from numba import njit

from worlds.animat.bounds import ABSENT
from worlds.animat.physics.shortcuts import make_sure_moves, move_among_scenery
from worlds.animat.physics.solver import Solver
from worlds.animat.physics.space import SLOP, fixed_layout
from worlds.animat.state import State
from worlds.arrays import Bools, Floats, Ints
from worlds.world import Batch


class Kinematic:
    """With one robot to an arena, an arena's number is also that of its body."""

    def __init__(self, state: State) -> None:
        animat = state.scene.animat
        self._state, self._animat = state, animat
        self._solvers: dict[int, Solver] = {}  # by arena
        self._shared = WeakValueDictionary[tuple[bytes, bytes, bool], Solver]()  # by layout
        # Whatever the body can touch lies within this much of the middle of its way.
        self._sweep = (animat.length + animat.longest_stride) / 2
        # Sliding may carry it half a stride from the middle of its way, and a stride to the side.
        self._room = self._sweep + animat.longest_stride
        self._body = animat.length / 2, SLOP * animat.length, animat.contact != "slide"
        self._movables = np.flatnonzero(state.objects.movable)
        self._records = state.poses, state.previous_poses, state.crashed
        self._touches = state.contacts.counts, state.contacts.things, state.contacts.angles
        self._positions = state.poses[:, :2]
        self._changes = np.zeros_like(state.poses)  # that the last moves asked for
        state.on_rearrangement.append(self._forget)

    def move(self, batch: Batch) -> None:
        """Make the moves that the robots ask for, and note their contacts and crashes."""
        state, arenas = self._state, batch.arenas
        wanted = state.moves, self._animat.stride, self._changes
        middles = _move_freely(*self._records, state.contacts.counts, arenas, *wanted)
        if not state.scene.physics.skip_free_motion:
            self._solve(arenas, self._changes[arenas], self._substeps(arenas))
        elif len(state.objects.solid) or state.scenery.solids:
            free = state.objects.are_clear(middles, arenas, state.objects.solid, self._sweep)
            if state.scenery.solids:
                free &= state.scenery.walls.are_clear(middles, self._sweep)
            if len(rows := (~free).nonzero()[0]):
                self._move_near(arenas[rows], middles.take(rows, axis=0))
        if self._animat.contact == "pivot":  # Only the step of a crash is undone.
            state.poses[arenas, 2] = state.previous_poses[arenas, 2] + self._changes[arenas, 2]
        state.bounds.wrap(self._positions)

    def _move_near(self, arenas: Ints, middles: Floats) -> None:
        state, objects = self._state, self._state.objects
        moves, substeps = self._changes.take(arenas, axis=0), self._substeps(arenas)
        edges = objects.edges_near(middles, arenas, self._room)
        job = arenas, moves, substeps, edges, objects.movable, self._body
        if state.scenery.solids:
            walls = state.scenery.edges_near(middles, self._room, state.first_scenery)
            sure = move_among_scenery(*job, self._records, self._touches, walls)
        else:
            sure = make_sure_moves(*job, self._records, self._touches)
        if len(rows := (~sure).nonzero()[0]):
            self._solve(arenas[rows], moves[rows], substeps[rows])

    def _substeps(self, arenas: Ints) -> Ints:
        table, radius = self._state.objects.table, self._animat.length / 2
        return _count_substeps(arenas, self._changes, table, self._movables, radius)

    def _solve(self, arenas: Ints, moves: Floats, substeps: Ints) -> None:
        state = self._state
        columns = arenas, state.previous_poses[arenas], moves, substeps
        attempts = zip(*(column.tolist() for column in columns), strict=True)
        results = [self._solver(arena).move(arena, *attempt) for arena, *attempt in attempts]
        state.poses[arenas], state.crashed[arenas] = zip(*results, strict=True)

    def _solver(self, arena: int) -> Solver:
        """Building one is slow, so arenas that are laid out alike share it."""
        if arena not in self._solvers:
            state = self._state
            present = state.objects.positions[arena, self._movables, 0] < ABSENT
            layout = fixed_layout(state, arena), present.tobytes(), bool(state.in_play[arena])
            self._solvers[arena] = self._shared.get(layout) or Solver(state, arena)
            # A solver gathers the scenery that its robot comes near, so that kind is not shared.
            if not state.scenery.solids:
                self._shared[layout] = self._solvers[arena]
        return self._solvers[arena]

    def _forget(self, arenas: Ints) -> None:
        for arena in self._solvers.keys() & arenas.tolist():
            del self._solvers[arena]


@njit(cache=True)
def displacements(poses: Floats, moves: Floats, stride: float) -> Floats:
    """The change in each pose (n, 3) that a move asks for, when nothing is in the way."""
    changes = np.empty((len(poses), 3))
    for row in range(len(poses)):
        _find_change(changes, poses, moves, stride, row)
    return changes


@njit(cache=True, inline="always")
def _find_change(changes: Floats, poses: Floats, moves: Floats, stride: float, row: int) -> None:
    """The body goes by its mid-turn heading, which is along the chord of its arc."""
    ahead, left, turn = stride * moves[row, 0], stride * moves[row, 1], moves[row, 2]
    cos, sin = math.cos(poses[row, 2] + turn / 2), math.sin(poses[row, 2] + turn / 2)
    changes[row, 0], changes[row, 1] = ahead * cos - left * sin, ahead * sin + left * cos
    changes[row, 2] = turn


@njit(cache=True)
def _move_freely(
    poses: Floats,
    previous_poses: Floats,
    crashed: Bools,
    contact_counts: Ints,
    arenas: Ints,
    moves: Floats,
    stride: float,
    changes: Floats,
) -> Floats:
    """Make each move as if nothing were in its way. Note its change, and give its way's middle."""
    middles = np.empty((len(arenas), 3))
    for row, arena in enumerate(arenas):
        crashed[arena], contact_counts[arena] = False, 0
        _find_change(changes, poses, moves, stride, arena)
        for column in range(3):
            previous_poses[arena, column] = poses[arena, column]
            middles[row, column] = poses[arena, column] + changes[arena, column] / 2
            poses[arena, column] += changes[arena, column]
    return middles


@njit(cache=True)
def _count_substeps(
    arenas: Ints, changes: Floats, table: Floats, movables: Ints, radius: float
) -> Ints:
    """How many each move needs. pymunk moves bodies first and looks afterwards, so none may carry
    a centre more than half way to the surface that it is about to cross.
    """
    counts = np.empty(len(arenas), np.int64)
    for row, arena in enumerate(arenas):
        thinnest = radius
        for index in movables:
            thinnest = min(thinnest, table[arena, index, 3], table[arena, index, 4])
        counts[row] = max(
            math.ceil(2 * math.hypot(changes[arena, 0], changes[arena, 1]) / thinnest - 1e-9), 1
        )
    return counts
