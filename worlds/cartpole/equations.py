"""The thesis's engine: its equations of motion, in Euler steps (Anderson 1986, 6.1 and 6.4.1)."""

import math

import numpy as np
from numba import njit

from worlds.arrays import Floats, Ints
from worlds.cartpole.scene import CartPoleScene


class Equations:
    """Moves rows of `states` (arenas, 4) in place."""

    def __init__(self, scene: CartPoleScene, states: Floats) -> None:
        cart, pole = scene.cart, scene.pole
        self._states = states
        self._constants = np.array(
            [
                *(cart.mass, pole.mass, pole.length / 2),
                *(cart.friction, pole.friction, scene.gravity, scene.seconds),
            ]
        )

    def forget(self, arenas: Ints) -> None:
        """The states are all that the equations remember."""

    def push(self, arenas: Ints, forces: Floats, winds: Floats) -> None:
        _euler(self._states, arenas, forces, winds, self._constants)


@njit(cache=True)
def _euler(states: Floats, arenas: Ints, forces: Floats, winds: Floats, constants: Floats) -> None:
    """With a wind W, the printed equations (whose g has the wrong sign) are the solution of

        (m_c + m_p) ẍ + m_p l cos θ θ̈ = F + W + m_p l θ̇² sin θ − μ_c sgn ẋ
        m_p l cos θ ẍ + 4/3 m_p l² θ̈  = m_p g l sin θ + W l cos θ − μ_p θ̇

    Both frictions oppose the velocity at the end of the step. Opposing that at its start, a
    strong friction would overshoot and add energy.
    """
    m_c, m_p, arm, mu_c, mu_p, g, tau = constants
    mass, inertia = m_c + m_p, 4 / 3 * m_p * arm**2 + mu_p * tau
    for row, arena in enumerate(arenas):
        state = states[arena]
        x_dot, theta, theta_dot = state[1], state[2], state[3]
        sin, cos = math.sin(theta), math.cos(theta)
        coupling = m_p * arm * cos
        torque = m_p * g * arm * sin + winds[row] * arm * cos - mu_p * theta_dot
        force = forces[row] + winds[row] + m_p * arm * theta_dot**2 * sin
        force -= coupling * torque / inertia
        felt_mass = mass - coupling**2 / inertia
        friction = min(max(force + felt_mass * x_dot / tau, -mu_c), mu_c)
        x_acc = (force - friction) / felt_mass
        state[0] += tau * x_dot
        state[1] += tau * x_acc
        state[2] += tau * theta_dot
        state[3] += tau * (torque - coupling * x_acc) / inertia
