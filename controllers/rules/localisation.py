"""Localisation's rule: wander, and keep a particle filter that searches afresh while it is lost."""

import math

import numpy as np

from controllers.controller import Controller
from controllers.rules.senses import columns_of, floor_plan_of
from learners.explanation import Explanation
from worlds.angles import wrapped
from worlds.animat.actuators.differential import WHEELS
from worlds.animat.actuators.estimate import ESTIMATE
from worlds.animat.body import Body
from worlds.arrays import Floats, Ints
from worlds.randomness import RandomStream
from worlds.world import Context, Percept, Rows

KEPT, GUESSES = 50, 1000  # particles; and new ones in each cycle while it is lost
# A ray that is off by this share of its reading, plus a body length, is an outlier.
TOLERANCE = 0.1
LOST = 0.15  # the misfit above which it searches
SHARPNESS = 40
SLIP = 0.25  # the most by which a particle's wheel is off, as a share of its way
LEAST_BLUR, BLUR = 0.02, 5  # in radii; the second is times the misfit


class Localise(Controller):
    """All the robots' filters run at once, so particles are arrays (robots, particles, 3)."""

    action_names = (*WHEELS, *ESTIMATE)

    def __init__(self, context: Context) -> None:
        self._rays = columns_of(context, "rays")
        self._encoders = columns_of(context, "encoders")[:2]
        self._map, self._body = floor_plan_of(context), Body.of(context.scene.animat)
        self._lowest = -1 if context.scene.animat.reverse else 0
        self._errors = RandomStream(context.seed, "moving particles")
        self._guesses = RandomStream(context.seed, "guessing poses")
        slots = context.size * context.spec.robots
        self._particles, self._misfits = np.zeros((slots, KEPT, 3)), np.ones(slots)

    def act(self, percept: Percept) -> Floats:
        assert percept.layouts is not None
        rows, ranges = percept.rows, self._body.ranges(percept.values[:, self._rays])
        slots, layouts = rows.slots, percept.layouts[rows.arenas]
        fresh = slots[rows.cycles == 0]
        self._particles[fresh], self._misfits[fresh] = 0, 1
        particles = self._moved(rows, percept.values[:, self._encoders])
        estimates, lost = np.empty((len(slots), 3)), self._misfits[slots] > LOST
        if not lost.all():
            estimates[~lost] = self._weigh(
                slots[~lost], particles[~lost], layouts[~lost], ranges[~lost]
            )
        for row in np.argwhere(lost):  # one by one, since the guesses take much memory
            poses = np.hstack([particles[row], self._guessed(percept.only(row[0]).rows)])
            estimates[row] = self._weigh(slots[row], poses, layouts[row], ranges[row])
        return np.hstack([self._wander(ranges), estimates])

    def explain(self, percept: Percept) -> Explanation:
        if self._misfits[percept.rows.slots[0]] > LOST:
            return Explanation(("no particle fits the rays: search the whole map",))
        return Explanation(("the rays fit the map: track the pose",))

    def _moved(self, rows: Rows, rolled: Floats) -> Floats:
        """Roll each particle's wheels, with errors, and blur it so that copies drift apart."""
        draws = self._errors.uniform(rows.episodes, rows.cycles, 5 * KEPT, rows.robots)
        errors = 2 * draws.reshape(-1, 5, KEPT).swapaxes(0, 1) - 1
        lefts, rights = rolled.T[..., None] * (1 + SLIP * errors[:2])
        ways, turns = (lefts + rights) / 2, (rights - lefts) / self._body.axle
        poses = self._particles[rows.slots]
        blur = LEAST_BLUR + BLUR * self._misfits[rows.slots, None]
        midway = poses[..., 2] + turns / 2
        poses[..., 0] += ways * np.cos(midway) + blur * self._body.radius * errors[2]
        poses[..., 1] += ways * np.sin(midway) + blur * self._body.radius * errors[3]
        poses[..., 2] += turns + blur * 0.1 * errors[4]
        return poses

    def _guessed(self, rows: Rows) -> Floats:
        """Poses anywhere on the map."""
        draws = self._guesses.uniform(rows.episodes, rows.cycles, 3 * GUESSES, rows.robots)
        size = self._map.width, self._map.height, math.tau
        return draws.reshape(-1, GUESSES, 3) * size + (*self._map.origin, 0)

    def _weigh(self, slots: Ints, poses: Floats, layouts: Floats, ranges: Floats) -> Floats:
        """Resample the poses by how well they explain the rays, and give each robot's estimate."""
        plan, radius, robots = self._map.at(layouts), self._body.radius, np.arange(len(slots))
        errors = (plan.cast(poses) - ranges[:, None]) / (TOLERANCE * ranges + 2 * radius)[:, None]
        misfits = np.minimum(errors**2, 1).mean(axis=2) + ~plan.free(poses)
        least, best = misfits.min(axis=1), poses[robots, misfits.argmin(axis=1)]
        weights = np.exp(SHARPNESS * (least[:, None] - misfits))

        # Evenly spaced pointers into the running total of the weights choose the survivors.
        totals = weights.cumsum(axis=1)
        pointers = totals[:, -1:] * (np.arange(KEPT) + 0.5) / KEPT
        chosen = (totals[:, None] < pointers[..., None]).sum(axis=2)
        self._particles[slots] = poses[robots[:, None], chosen]
        self._misfits[slots] = np.minimum(least, 1)

        # The estimate is the mean of those near the best, since two rooms may fit equally well.
        offsets = poses - best[:, None]
        offsets[..., 2] = wrapped(offsets[..., 2])
        near = (weights * (np.hypot(offsets[..., 0], offsets[..., 1]) < 2 * radius))[..., None]
        estimates: Floats = best + (near * offsets).sum(axis=1) / near.sum(axis=1)
        estimates[:, 2] = wrapped(estimates[:, 2])
        return estimates

    def _wander(self, ranges: Floats) -> Floats:
        """Go straight on, and turn left while something is in the way."""
        body = self._body
        ahead, aside = ranges * np.cos(body.ray_angles), np.abs(ranges * np.sin(body.ray_angles))
        in_way = (ahead > 0.3 * body.radius) & (ahead < 3 * body.radius) & (aside < 2 * body.radius)
        blocked = (in_way & (ranges < body.ray_range)).any(axis=1, keepdims=True)
        return np.where(blocked, (0.7 * self._lowest, 0.7), (1.0, 1.0))
