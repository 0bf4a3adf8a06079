"""The pymunk engine: a cart in a groove, and poles on pivots.

pymunk moves its bodies and then changes their velocities. Keeping positions half a substep behind
makes that the leapfrog method, whose error is of second order instead of first. Its angles run
anticlockwise, and θ clockwise.
"""

import math

import numpy as np
import pymunk
from numba import njit

from worlds.arrays import Floats, Ints
from worlds.cartpole.scene import THESIS_RANGES, CartPoleScene
from worlds.pymunk_batch import MOTION, Fields, Spaces

SUBSTEP = 0.01  # seconds at most, for a pole of a metre or more
GROOVE = 1e4  # metres either way, beyond any limit
SPARES = 0.25  # rigs that are kept for reuse, for each one in use
MANY = 6  # arenas, from which arrays are quicker than each body's attributes


class Bodies:
    """Moves rows of `states` in place. Rigs have no shapes, so all can share one space."""

    def __init__(self, scene: CartPoleScene, states: Floats, constants: Floats) -> None:
        self._scene, self._states, self._constants = scene, states, constants
        shortest = min(pole.length for pole in scene.poles) * (1 - scene.drift.length)
        self._substeps = math.ceil(scene.seconds / (SUBSTEP * min(shortest, 1)))
        self._dt = scene.seconds / self._substeps

        self._space = space = pymunk.Space()
        space.gravity = (0, -scene.gravity)
        space.solver_mode = pymunk.SolverMode.BASELINE  # the same on every processor
        # The solver passes a push between the bodies more slowly as the poles outweigh the cart.
        load = sum(pole.mass for pole in scene.poles)
        space.iterations = min(10 + math.ceil(10 * load / scene.cart.mass), 10_000)

        self._rigs: dict[int, Rig] = {}  # by arena
        self._dropped: list[Rig] = []  # since the last push
        self._spares: list[Rig] = []  # loosened, and left in the space
        self._spare_share = 0 if scene.drift.mass or scene.drift.length else SPARES
        self._present: list[Rig] = []  # those in the space, in its order
        self._arranged_for: bytes | None = None  # the arenas of the last push
        self._arrays: tuple[Spaces, Ints] | None = None  # with each arena's cart among the bodies

    def forget(self, arenas: Ints) -> None:
        """Drop the rigs of arenas whose states were set from outside: joints remember the past."""
        for arena in arenas.tolist():
            if rig := self._rigs.pop(arena, None):
                self._dropped.append(rig)
        self._arranged_for = None

    def push(self, arenas: Ints, forces: Floats, winds: Floats) -> None:
        if arenas.tobytes() != self._arranged_for:
            self._arrange(arenas)
        if self._arrays:
            self._push_together(*self._arrays, arenas, forces, winds)
        else:
            self._push_each(arenas.tolist(), forces.tolist(), winds.tolist())

    def _push_each(self, arenas: list[int], forces: list[float], winds: list[float]) -> None:
        rigs = self._rigs
        for _ in range(self._substeps):
            for row, arena in enumerate(arenas):  # Every step clears the forces.
                rigs[arena].cart.force = (forces[row], 0)
                if winds[row]:
                    rigs[arena].poles[0].force = (winds[row], 0)
            self._space.step(self._dt)
        for arena in arenas:
            self._states[arena] = rigs[arena].state(self._dt)

    def _push_together(
        self, spaces: Spaces, carts: Ints, arenas: Ints, forces: Floats, winds: Floats
    ) -> None:
        loads = np.zeros((*spaces.shape, 2))
        _load_rigs(loads[0], carts, forces, winds)
        for _ in range(self._substeps):
            spaces.write(Fields.FORCE, loads)
            spaces.step(self._dt)
        _read_rigs(self._states, arenas, spaces.read(MOTION)[0], carts, self._dt)

    def _arrange(self, arenas: Ints) -> None:
        """Leave in the space the rigs of these arenas, and a few spares: building one is slow."""
        wanted = [self._rigs.get(arena) or self._new_rig(arena) for arena in arenas.tolist()]
        present, room = self._present, int(self._spare_share * len(wanted))
        self._spares = [*self._spares, *self._dropped][:room]
        for rig in self._dropped[:room]:
            rig.loosen()
        self._dropped.clear()
        staying = {*wanted, *self._spares}
        for place in reversed(range(len(present))):
            if present[place] not in staying:
                # pymunk fills each gap with its last item. Taken backwards, a rig is replaced by
                # the last rig with its joints in order, and so with the same rounding.
                self._space.remove(*reversed(present[place].parts))
                present[place] = present[-1]
                present.pop()
        places = {rig: place for place, rig in enumerate(present)}
        for rig in (*wanted, *self._spares):
            if rig not in places:
                self._space.add(*rig.parts)
                places[rig] = len(present)
                present.append(rig)

        self._arranged_for, self._arrays = arenas.tobytes(), None
        if len(wanted) >= MANY:
            carts = np.array([places[rig] for rig in wanted]) * (1 + len(self._scene.poles))
            self._arrays = Spaces([self._space]), carts

    def _new_rig(self, arena: int) -> "Rig":
        if self._spares:
            rig = self._spares.pop()
            rig.tighten()
        else:
            rig = Rig(self._scene, self._space.static_body, self._constants[arena].tolist())
        rig.place(self._states[arena].tolist(), self._dt)
        self._rigs[arena] = rig
        return rig


class Rig:
    """One cart with its poles. `parts` lists the bodies and then the joints."""

    def __init__(self, scene: CartPoleScene, ground: pymunk.Body, constants: list[float]) -> None:
        self.cart = cart = pymunk.Body(constants[0], math.inf)
        self.poles: list[pymunk.Body] = []
        self._lengths = constants[2::2]
        joints: list[pymunk.Constraint] = []

        for settings, mass, length in zip(scene.poles, constants[1::2], self._lengths, strict=True):
            pole = pymunk.Body(mass, mass * length**2 / 12)
            hinge = pymunk.PivotJoint(cart, pole, (0, 0), (0, -length / 2))
            if scene.max_lean > THESIS_RANGES[2]:
                # A step along the tangent opens the hinge. Closing it slowly, as pymunk would,
                # drains a wide swing's energy; closing it at once turns the step into a chord.
                hinge.error_bias = 0
            self.poles.append(pole)
            joints += [pymunk.DampedRotarySpring(cart, pole, 0, 0, settings.friction), hinge]

        track = pymunk.GrooveJoint(ground, cart, (-GROOVE, 0), (GROOVE, 0), (0, 0))
        # A joint that resists motion with a limited force, and never pulls back, is dry friction.
        brake = pymunk.PivotJoint(ground, cart, (0, 0), (0, 0))
        brake.max_bias, brake.max_force = 0, scene.cart.friction
        joints += [track, brake]
        if damping := scene.cart.damping:
            joints.append(pymunk.DampedSpring(ground, cart, (-GROOVE, 0), (0, 0), 0, 0, damping))
        self.parts: list[pymunk.Body | pymunk.Constraint] = [cart, *self.poles, *joints]
        self._strengths = [(joint, joint.max_force) for joint in joints]

    def place(self, state: list[float], dt: float) -> None:
        x, x_dot = state[:2]
        centre, velocity = pymunk.Vec2d(x - x_dot * dt / 2, 0), pymunk.Vec2d(x_dot, 0)
        self.cart.position, self.cart.velocity = centre, velocity
        for pole, length, theta, theta_dot in zip(
            self.poles, self._lengths, state[2::2], state[3::2], strict=True
        ):
            pole.angle, pole.angular_velocity = theta_dot * dt / 2 - theta, -theta_dot
            arm = pymunk.Vec2d(0, length / 2).rotated(pole.angle)
            pole.position, pole.velocity = centre + arm, velocity - arm.perpendicular() * theta_dot

    def loosen(self) -> None:
        """Let the joints give no force. After a step of that, they remember none, like new ones."""
        for joint, _ in self._strengths:
            joint.max_force = 0

    def tighten(self) -> None:
        for joint, force in self._strengths:
            joint.max_force = force

    def state(self, dt: float) -> list[float]:
        x_dot = self.cart.velocity.x
        state = [self.cart.position.x + x_dot * dt / 2, x_dot]
        for pole in self.poles:
            theta_dot = -pole.angular_velocity
            state += theta_dot * dt / 2 - pole.angle, theta_dot
        return state


@njit(cache=True)
def _load_rigs(loads: Floats, carts: Ints, forces: Floats, winds: Floats) -> None:
    """Put each force on its cart's row of `loads`, and each wind on the next, its first pole's."""
    for row, cart in enumerate(carts):
        loads[cart, 0], loads[cart + 1, 0] = forces[row], winds[row]


@njit(cache=True)
def _read_rigs(states: Floats, arenas: Ints, motion: Floats, carts: Ints, dt: float) -> None:
    """`Rig.state` for many rigs, from each body's angle, x, y, ẋ, ẏ and angular velocity."""
    for row, arena in enumerate(arenas):
        x, x_dot = motion[carts[row], 1], motion[carts[row], 3]
        states[arena, 0], states[arena, 1] = x + x_dot * dt / 2, x_dot
        for pole in range(1, states.shape[1] // 2):
            angle, theta_dot = motion[carts[row] + pole, 0], -motion[carts[row] + pole, 5]
            states[arena, 2 * pole] = theta_dot * dt / 2 - angle
            states[arena, 2 * pole + 1] = theta_dot
