"""Navigation's rule: plan a path on the map by A*, and follow it by pure pursuit."""

import heapq
import math

import numpy as np
from numba import njit

from controllers.controller import Controller
from controllers.rules.senses import columns_of, floor_plan_of
from learners.explanation import Explanation
from worlds.angles import wrapped
from worlds.animat.actuators.differential import WHEELS
from worlds.animat.body import Body
from worlds.arrays import Floats, Ints
from worlds.world import Context, Percept

MAX_CELLS = 1500  # each way
# Lengths in radii of the body. A step costs more the nearer it is to a wall.
CLEARANCES, COSTS = (0.75, 1.25, 2.5), (1000, 4, 1)
# Overrating the way still to go makes A* much quicker, and its paths hardly any longer.
GREED = 1.3
LOOKAHEAD, ASTRAY = 1.5, 5
AIMED = math.radians(50)  # or else it turns on the spot


class Navigate(Controller):
    """It plans again if the map changes, or if it finds itself far from its path."""

    action_names = WHEELS

    def __init__(self, context: Context) -> None:
        self._gps, self._map = columns_of(context, "gps")[:3], floor_plan_of(context)
        self._body = Body.of(context.scene.animat)
        self._lowest = -1 if context.scene.animat.reverse else 0
        self._cell = max(self._body.radius / 3, max(self._map.width, self._map.height) / MAX_CELLS)
        self._reach = max(LOOKAHEAD * self._body.radius, 1.5 * self._body.stride)
        self._grid, self._costs = np.empty(0, dtype=bool), np.empty(0)
        self._layouts: Floats | None = None  # those of the last cycle
        slots = context.size * context.spec.robots
        self._paths = np.zeros((slots, 1, 2))  # a shorter one repeats its last point
        self._passed = np.zeros(slots, dtype=np.int64)  # points of each

    def act(self, percept: Percept) -> Floats:
        assert percept.layouts is not None
        rows, poses, layouts = percept.rows, percept.values.take(self._gps, axis=1), percept.layouts
        changed = np.any(layouts != self._layouts, axis=(1, 2))[rows.arenas]
        self._layouts = layouts.copy()
        targets = self._targets(rows.slots, poses)
        gaps = np.hypot(*(targets - poses[:, :2]).T)
        for row in np.flatnonzero((rows.cycles == 0) | changed | (gaps > ASTRAY * self._reach)):
            self._keep(rows.slots[row], self._plan(layouts[rows.arenas[row]], poses[row, :2]))
            targets[row] = self._targets(rows.slots[[row]], poses[[row]])
        return self._pursue(poses, targets)

    def explain(self, percept: Percept) -> Explanation:
        if self._layouts is None:
            return Explanation(("plan a path to the goal",))
        slot = percept.rows.slots[0]
        way = np.hypot(*np.diff(self._paths[slot, self._passed[slot] :], axis=0).T).sum()
        return Explanation((f"follow the planned path: {way:.1f} m to go",))

    def _keep(self, slot: int, path: Floats) -> None:
        if len(path) > self._paths.shape[1]:
            self._paths = np.pad(self._paths, ((0, 0), (0, len(path)), (0, 0)), mode="edge")
        self._paths[slot] = path[-1]
        self._paths[slot, : len(path)], self._passed[slot] = path, 0

    def _targets(self, slots: Ints, poses: Floats) -> Floats:
        """Each robot's first point that is still out of reach, or else its last."""
        _pass_points(self._paths, self._passed, slots, poses, self._reach)
        return self._paths[slots, self._passed[slots]]

    def _pursue(self, poses: Floats, targets: Floats) -> Floats:
        """The drives along the arc that leads to each target."""
        x, y = (targets - poses[:, :2]).T
        bearings = wrapped(np.arctan2(y, x) - poses[:, 2])
        distances, axle = np.hypot(x, y) + 1e-9, self._body.axle
        turns = axle * np.sin(bearings) / distances
        drives = np.column_stack([1 - turns, 1 + turns]) / (1 + np.abs(turns))[:, None]
        drives *= np.minimum(distances / self._body.stride, 1)[:, None]
        spins = np.clip(bearings * axle / (2 * self._body.stride), -1, 1)[:, None] * (-1, 1)
        drives = np.where(np.abs(bearings)[:, None] < AIMED, drives, spins)
        return np.asarray(drives.clip(self._lowest, 1))

    def _plan(self, layout: Floats, start: Floats) -> Floats:
        """Points from `start` to a goal that is cheap to reach, or only `start` if none can be."""
        from scipy import ndimage

        plan, cell = self._map.at(layout), self._cell
        if not np.array_equal(grid := plan.grid(cell), self._grid):
            gaps = (ndimage.distance_transform_edt(np.pad(~grid, 1))[1:-1, 1:-1] - 0.5) * cell
            costs = np.interp(gaps / self._body.radius, CLEARANCES, COSTS)
            self._grid, self._costs = grid, np.where(grid, np.inf, costs)
        places = (np.vstack([start, plan.goals]) - plan.origin)[:, ::-1] / cell
        cells = places.clip(0, np.subtract(grid.shape, 1)).astype(int)
        path = _search(self._costs, cells[0], cells[1:])
        if not len(path):
            return start[None].copy()
        goal = plan.goals[(cells[1:] == path[-1]).all(axis=1)][0]
        return np.vstack([plan.origin + (path[:-1, ::-1] + 0.5) * cell, goal])


@njit(cache=True)
def _pass_points(paths: Floats, passed: Ints, slots: Ints, poses: Floats, reach: float) -> None:
    for row, slot in enumerate(slots):
        while passed[slot] < paths.shape[1] - 1:
            x, y = paths[slot, passed[slot]]
            if math.hypot(x - poses[row, 0], y - poses[row, 1]) > reach:
                break
            passed[slot] += 1


@njit(cache=True)
def _search(costs: Floats, start: Ints, goals: Ints) -> Ints:
    """The cells (n, 2) of a cheap path to any goal, by weighted A*. No step costs less than 1."""
    rows, columns = costs.shape
    spent, parents = np.full((rows, columns), np.inf), np.full((rows, columns), -1)
    done = np.zeros((rows, columns), dtype=np.bool_)
    spent[start[0], start[1]] = 0.0
    frontier = [(0.0, start[0] * columns + start[1])]
    while frontier:
        cell = heapq.heappop(frontier)[1]
        row, column = divmod(cell, columns)
        if done[row, column]:
            continue
        done[row, column] = True
        if _to_nearest(goals, row, column) == 0:
            path = [(row, column)]
            while parents[path[-1]] >= 0:
                path.append(divmod(parents[path[-1]], columns))
            return np.array(path[::-1])
        for y in range(max(row - 1, 0), min(row + 2, rows)):
            for x in range(max(column - 1, 0), min(column + 2, columns)):
                if done[y, x] or min(costs[row, x], costs[y, column]) == np.inf:
                    continue
                length = 1.0 if y == row or x == column else math.sqrt(2)
                cost = spent[row, column] + costs[y, x] * length
                if cost < spent[y, x]:
                    spent[y, x], parents[y, x] = cost, cell
                    guess = cost + GREED * _to_nearest(goals, y, x)
                    heapq.heappush(frontier, (guess, y * columns + x))
    return np.empty((0, 2), dtype=np.int64)


@njit(cache=True, inline="always")
def _to_nearest(goals: Ints, row: int, column: int) -> float:
    least = np.inf
    for goal in range(len(goals)):
        least = min(least, (goals[goal, 0] - row) ** 2 + (goals[goal, 1] - column) ** 2)
    return math.sqrt(least)
