"""The default engine: a cart in a groove and a pole on a pivot, as pymunk bodies."""

import math

import pymunk

from worlds.arrays import Floats, Ints
from worlds.cartpole.scene import CartPoleScene

SUBSTEP = 0.01  # seconds at most, for a pole of a metre or more
GROOVE = 1e4  # metres either way, beyond any limit

State = tuple[float, float, float, float]


class Bodies:
    """Moves rows of `states` (arenas, 4) in place. Each arena has a space of its own."""

    def __init__(self, scene: CartPoleScene, states: Floats) -> None:
        self._scene, self._states = scene, states
        self._rigs: dict[int, Rig] = {}

    def forget(self, arenas: Ints) -> None:
        """Hear that these states were set from outside. Joints remember, so build new ones."""
        for arena in arenas.tolist():
            self._rigs.pop(arena, None)

    def push(self, arenas: Ints, forces: Floats, winds: Floats) -> None:
        rigs, states = self._rigs, self._states
        for arena, force, wind in zip(
            arenas.tolist(), forces.tolist(), winds.tolist(), strict=True
        ):
            if arena not in rigs:
                rigs[arena] = Rig(self._scene, states[arena].tolist())
            states[arena] = rigs[arena].push(force, wind)


class Rig:
    """One cart and pole. pymunk's angles run anticlockwise, and θ clockwise.

    pymunk moves its bodies and then changes their velocities. Keeping positions half a substep
    behind makes that the leapfrog method, whose error is of second order instead of first.
    """

    def __init__(self, scene: CartPoleScene, state: State) -> None:
        length = scene.pole.length
        self._substeps = math.ceil(scene.seconds / (SUBSTEP * min(length, 1)))
        self._dt = scene.seconds / self._substeps
        x, x_dot, theta, theta_dot = state
        x, theta = x - x_dot * self._dt / 2, theta - theta_dot * self._dt / 2

        self._cart = cart = pymunk.Body(scene.cart.mass, math.inf)
        cart.position, cart.velocity = (x, 0), (x_dot, 0)
        self._pole = pole = pymunk.Body(scene.pole.mass, scene.pole.mass * length**2 / 12)
        arm = pymunk.Vec2d(0, length / 2).rotated(-theta)
        pole.position, pole.angle = cart.position + arm, -theta
        pole.velocity = cart.velocity - arm.perpendicular() * theta_dot
        pole.angular_velocity = -theta_dot

        self._space = space = pymunk.Space()
        space.gravity = (0, -scene.gravity)
        space.solver_mode = pymunk.SolverMode.BASELINE  # the same on every processor
        # The solver passes a push between the bodies more slowly as the pole outweighs the cart.
        space.iterations = min(10 + math.ceil(10 * scene.pole.mass / scene.cart.mass), 10_000)
        ground = space.static_body
        track = pymunk.GrooveJoint(ground, cart, (-GROOVE, 0), (GROOVE, 0), (0, 0))
        hinge = pymunk.PivotJoint(cart, pole, (0, 0), (0, -length / 2))
        # A joint that resists motion with a limited force, and never pulls back, is dry friction.
        brake = pymunk.PivotJoint(ground, cart, (0, 0), (0, 0))
        brake.max_bias, brake.max_force = 0, scene.cart.friction
        damper = pymunk.DampedRotarySpring(cart, pole, 0, 0, scene.pole.friction)
        space.add(cart, pole, damper, hinge, track, brake)

    def push(self, force: float, wind: float) -> State:
        cart, pole, dt = self._cart, self._pole, self._dt
        for _ in range(self._substeps):
            cart.force = (force, 0)  # Every step clears the forces.
            if wind:
                pole.force = (wind, 0)
            self._space.step(dt)
        x_dot, theta_dot = cart.velocity.x, -pole.angular_velocity
        return cart.position.x + x_dot * dt / 2, x_dot, theta_dot * dt / 2 - pole.angle, theta_dot
