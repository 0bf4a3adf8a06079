"""The equations of motion (Anderson 1986, section 6.1; for two poles, Wieland 1991)."""

import math

import numpy as np
from numba import njit

from worlds.arrays import Floats, Ints
from worlds.cartpole.scene import CartPoleScene

RUNGE_KUTTA_STEPS = 2  # in a cycle


class Equations:
    """Moves rows of `states` in place."""

    def __init__(self, scene: CartPoleScene, states: Floats, constants: Floats) -> None:
        self._states, self._constants = states, constants
        is_euler = scene.method == "euler"
        self._integrate = _euler if is_euler else _runge_kutta
        step = scene.seconds if is_euler else scene.seconds / RUNGE_KUTTA_STEPS
        frictions = scene.cart.friction, scene.cart.damping, *(p.friction for p in scene.poles)
        self._shared = np.array([step, step if is_euler else 0, scene.gravity, *frictions])

    def forget(self, arenas: Ints) -> None:
        """Do nothing: the states are all that the equations remember."""

    def push(self, arenas: Ints, forces: Floats, winds: Floats) -> None:
        self._integrate(self._states, self._constants, self._shared, arenas, forces, winds)


@njit(cache=True)
def _euler(
    states: Floats, constants: Floats, shared: Floats, arenas: Ints, forces: Floats, winds: Floats
) -> None:
    change = np.empty(states.shape[1])
    for row, arena in enumerate(arenas):
        _find_change(change, states[arena], constants[arena], shared, forces[row], winds[row])
        for index in range(len(change)):
            states[arena, index] += change[index]


@njit(cache=True)
def _runge_kutta(
    states: Floats, constants: Floats, shared: Floats, arenas: Ints, forces: Floats, winds: Floats
) -> None:
    """The classical method of fourth order."""
    change, first, trial = np.zeros((3, states.shape[1]))
    for row, arena in enumerate(arenas):
        state, own = states[arena], constants[arena]
        for _ in range(RUNGE_KUTTA_STEPS):
            for index in range(len(state)):
                first[index] = trial[index] = state[index]
            for weight, ahead in ((1 / 6, 0.5), (1 / 3, 0.5), (1 / 3, 1.0), (1 / 6, 0.0)):
                _find_change(change, trial, own, shared, forces[row], winds[row])
                for index in range(len(state)):
                    state[index] += weight * change[index]
                    trial[index] = first[index] + ahead * change[index]


@njit(cache=True, inline="always")
def _find_change(
    change: Floats, state: Floats, constants: Floats, shared: Floats, force: float, wind: float
) -> None:
    """Fill `change` with the state's rates times the step τ.

    With a wind W on the first pole, the printed equations (whose g has the wrong sign) solve

        (m_c + Σ m) ẍ + Σ m l cos θ θ̈ = F + W + Σ m l θ̇² sin θ − μ_c sgn ẋ − b ẋ
        m l cos θ ẍ + 4/3 m l² θ̈      = m g l sin θ + W l cos θ − μ θ̇      for each pole

    No friction may do more than stop its motion within the step, or it would add energy.
    """
    tau, mu_c, damping = shared[0], shared[3], shared[4]
    first = _pole_terms(0, state, constants, shared, wind)
    poles = first, _pole_terms(1, state, constants, shared, 0.0) if len(state) > 4 else first
    count, x_dot = len(state) // 2 - 1, state[1]

    force, felt_mass = force + wind, constants[0]
    for pole in range(count):
        coupling, inertia, torque, pull = poles[pole]
        force = force + pull - coupling * torque / inertia
        felt_mass = felt_mass + constants[1 + 2 * pole] - coupling**2 / inertia
    force -= min(damping, felt_mass / tau) * x_dot
    friction = min(max(force + felt_mass * x_dot / tau, -mu_c), mu_c)
    x_acc = (force - friction) / felt_mass

    change[0], change[1] = tau * x_dot, tau * x_acc
    for pole in range(count):
        coupling, inertia, torque, _ = poles[pole]
        change[2 + 2 * pole] = tau * state[3 + 2 * pole]
        change[3 + 2 * pole] = tau * (torque - coupling * x_acc) / inertia


@njit(cache=True, inline="always")
def _pole_terms(
    pole: int, state: Floats, constants: Floats, shared: Floats, wind: float
) -> tuple[float, float, float, float]:
    """A pole's coupling with the cart, its inertia, the torque on it and its pull on the cart."""
    tau, lag, g, mu = shared[0], shared[1], shared[2], shared[5 + pole]
    m, arm = constants[1 + 2 * pole], constants[2 + 2 * pole] / 2
    theta, theta_dot = state[2 + 2 * pole], state[3 + 2 * pole]
    sin, cos = math.sin(theta), math.cos(theta)
    # In an Euler step, the friction opposes the spin at the step's end, which is `lag` later.
    inertia = max(4 / 3 * m * arm**2 + mu * lag, 4 * mu * (tau - lag))
    torque = m * g * arm * sin + wind * arm * cos - mu * theta_dot
    return m * arm * cos, inertia, torque, m * arm * theta_dot**2 * sin
