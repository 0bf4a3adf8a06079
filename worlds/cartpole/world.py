"""The task: push the cart so that the pole stays up and the cart stays on the track."""

from collections.abc import Callable

import numpy as np
from numba import njit

from worlds.arrays import Bools, Floats, Ints
from worlds.cartpole.bodies import Bodies
from worlds.cartpole.equations import Equations
from worlds.cartpole.picture import picture
from worlds.cartpole.scene import SENSES, THESIS_RANGES, CartPoleScene
from worlds.editor import Editor
from worlds.frame import Frame, Point
from worlds.randomness import RandomStream
from worlds.spec import FAILURE, HIGH, Channel, Metric, Pace, Spec
from worlds.world import Batch, Events, Percept, World

POKE = 0.5  # radians a second


class CartPole(World[CartPoleScene]):
    """`states` (size, 4) holds x, ẋ, θ and θ̇, which are also the senses."""

    scene_type = CartPoleScene

    def __init__(self, scene: CartPoleScene, size: int, seed: int) -> None:
        super().__init__(scene, size, seed)
        self.states = np.zeros((size, 4))
        self._engine = (Bodies if scene.engine == "pymunk" else Equations)(scene, self.states)
        self.editor = PoleEditor(scene, self.states, self._engine.forget)
        self._loads = np.zeros((size, 2))  # the last force and wind, to draw
        self._steady = np.full(size, scene.wind.steady)
        self._starts, self._gusts = RandomStream(seed, "starts"), RandomStream(seed, "gusts")
        self._spans = np.array([getattr(scene.start, name) for name in SENSES])
        reaches = (scene.limits.x, THESIS_RANGES[1], scene.limits.theta, THESIS_RANGES[3])
        self.spec = Spec(
            senses=tuple(map(_channel, SENSES, reaches)),
            actions=(Channel("force", -scene.force, scene.force, mirror="-force"),),
            metrics=(Metric("steps", event="cycle", low=1, high=scene.cycles, better=HIGH),),
            reward={"cycle": 1, "failure": -1},
            marks={"failure": FAILURE},
            pace=Pace(watched=50, driven=6.25),
            test_episodes=5,  # A good one is long, and they differ little.
            choices=(-scene.force, scene.force),
            recorded_cycles=scene.lesson_cycles,
        )

    def start(self, batch: Batch) -> None:
        arenas, draws = batch.arenas, self._starts.uniform(batch.episodes, batch.cycles, 4)
        _place(self.states, self._loads, arenas, self._spans, draws)
        self._engine.forget(arenas)

    def sense(self, batch: Batch) -> Percept:
        return Percept(batch, self.states.take(batch.arenas, axis=0))

    def advance(self, batch: Batch, actions: Floats) -> tuple[Events, Bools]:
        arenas, scene = batch.arenas, self.scene
        winds = self._steady[: len(arenas)]
        if scene.wind.gusts:
            draws = self._gusts.uniform(batch.episodes, batch.cycles, 1)[:, 0]
            winds = winds + scene.wind.gusts * (2 * draws - 1)
        forces = _load(self._loads, arenas, actions, winds, scene.force)
        self._engine.push(arenas, forces, winds)
        failed = _failed(self.states, arenas, scene.limits.x, scene.limits.theta)
        return {"failure": failed}, failed

    def frame(self, arena: int) -> Frame:
        x, _, theta, _ = self.states[arena].tolist()
        return picture(self.scene, x, theta, *self._loads[arena].tolist())


class PoleEditor(Editor):
    def __init__(
        self, scene: CartPoleScene, states: Floats, forget: Callable[[Ints], None]
    ) -> None:
        super().__init__(scene)
        self._states, self._forget = states, forget

    def poke(self, arena: int, point: Point) -> bool:
        """Flick the pole away from `point`."""
        x, _, theta, _ = self._states[arena]
        is_left = (point[0] - x) * np.cos(theta) < point[1] * np.sin(theta)
        self._states[arena, 3] += POKE if is_left else -POKE
        self._forget(np.array([arena]))
        return True


def _channel(name: str, reach: float) -> Channel:
    label = name.replace("theta", "θ").replace("_dot", "′")
    traits = {"bounded": False, "is_rate": name.endswith("_dot")}
    return Channel(name, -reach, reach, mirror=f"-{name}", group="state", label=label, **traits)


# Online learning calls these half a million times a run, and numpy's overhead would dominate.


@njit(cache=True)
def _place(states: Floats, loads: Floats, arenas: Ints, spans: Floats, draws: Floats) -> None:
    for row, arena in enumerate(arenas):
        loads[arena] = 0
        for index, (low, high) in enumerate(spans):
            states[arena, index] = low + draws[row, index] * (high - low)


@njit(cache=True)
def _load(loads: Floats, arenas: Ints, actions: Floats, winds: Floats, full: float) -> Floats:
    """The forces that the motor can give, which are also noted in `loads` with the winds."""
    forces = np.empty(len(arenas))
    for row, arena in enumerate(arenas):
        wanted = actions[row, 0]
        forces[row] = 0.0 if np.isnan(wanted) else min(max(wanted, -full), full)
        loads[arena, 0], loads[arena, 1] = forces[row], winds[row]
    return forces


@njit(cache=True)
def _failed(states: Floats, arenas: Ints, x_limit: float, theta_limit: float) -> Bools:
    failed = np.empty(len(arenas), dtype=np.bool_)
    for row, arena in enumerate(arenas):
        failed[row] = not (abs(states[arena, 0]) < x_limit and abs(states[arena, 2]) < theta_limit)
    return failed
