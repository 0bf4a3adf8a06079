"""The worlds as Gymnasium environments: `gymnasium.make("sandbox.gym:Animat/Pursuit-v0")`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.utils.seeding import np_random
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from sandbox.scenes import Changes, find_scene
from worlds.arrays import Bools, Floats, Ints
from worlds.catalogue import TASKS, make_world
from worlds.dice import derive
from worlds.errors import InputError
from worlds.world import Percept

Observations = NDArray[np.float32]
Info = dict[str, Any]

# What each event is worth. Every step is one "cycle".
REWARDS = {
    "conditional-approach": {"meal": 1.0, "nip": -1.0},
    "pursuit": {"distance": -1.0},
    "obstacle-avoidance": {"new_ground": 100.0, "crash": -1.0},
    "foraging": {"meal": 1.0, "nip": -1.0},
    "cart-pole": {"cycle": 1.0, "failure": -1.0},
    "hanoi": {"cycle": -0.1, "solved": 1.0},
}
METADATA = {"render_modes": ["rgb_array"], "render_fps": 50}


class Arenas:
    """A world in Gymnasium's terms, for one environment or many."""

    def __init__(self, world: str | Path, changes: Changes, size: int) -> None:
        # Its own seed keeps an agent's training apart from the episodes that `evaluate` scores.
        self.world = make_world(find_scene(world, changes), size, derive(0, "gymnasium"))
        spec = self.world.spec
        self._rewards = REWARDS[self.world.scene.task]
        self._choices = np.array(spec.choices, dtype=float)
        self._episodes, self._cycles = np.zeros((2, size), dtype=np.int64)
        self._values = np.zeros((size, len(spec.senses)))
        self._legal = np.ones((size, len(spec.choices)), dtype=np.int8)

        low, high = np.array([channel[1:] for channel in spec.senses], dtype=np.float32).T
        margin = np.where(low < 0, 100, 1).astype(np.float32)  # Speeds only have a usual range.
        self.observation_space = spaces.Box(low * margin, high * margin)
        low, high = np.array(spec.action_range, dtype=np.float32)
        self.action_space: spaces.Space[Any] = (
            spaces.Discrete(len(spec.choices)) if spec.choices else spaces.Box(low, high)
        )

    def reset(self, arenas: Ints, generators: Sequence[np.random.Generator]) -> None:
        self._episodes[arenas] = [generators[arena].integers(2**62) for arena in arenas]
        self._note(self.world.reset(arenas, self._episodes[arenas]))

    def step(self, arenas: Ints, actions: Any) -> tuple[Floats, Bools, Bools]:
        """Rewards, terminations and truncations for `arenas`, given actions for all of them."""
        history = self._episodes[arenas], self._cycles[arenas], self._values[arenas]
        legal = self._legal[arenas].astype(bool) if len(self._choices) else None
        outcome = self.world.step(
            Percept(arenas, *history, legal), self._translated(actions)[arenas]
        )
        self._note(outcome.percept)
        events = {**outcome.events, "cycle": np.ones(len(arenas))}
        rewards = np.sum([worth * events[name] for name, worth in self._rewards.items()], axis=0)
        return rewards, outcome.terminated, outcome.truncated

    def observations(self) -> Observations:
        space = self.observation_space
        return np.clip(self._values.astype(np.float32), space.low, space.high)

    def info(self) -> dict[str, NDArray[np.int8]]:
        return {"action_mask": self._legal.copy()} if len(self._choices) else {}

    def picture(self, arena: int) -> NDArray[np.uint8]:
        from sandbox.viewer import paint

        return paint(self.world.frame(arena))

    def _note(self, percept: Percept) -> None:
        self._cycles[percept.arenas], self._values[percept.arenas] = percept.cycles, percept.values
        if percept.legal is not None:
            self._legal[percept.arenas] = percept.legal

    def _translated(self, actions: Any) -> Floats:
        spec = self.world.spec
        numbers = np.asarray(actions, dtype=float).reshape(self.world.size, len(spec.actions))
        if spec.choices and np.isin(numbers, range(len(spec.choices))).all():
            return self._choices.take(numbers.astype(int))
        if not spec.choices and np.isfinite(numbers).all():
            return np.asarray(np.clip(numbers, *spec.action_range))
        raise InputError(f"the action {actions!r:.80} is not in {self.action_space}")


class SandboxEnv(gymnasium.Env[Observations, Any]):
    metadata = METADATA
    _ONLY = np.zeros(1, dtype=np.int64)

    def __init__(
        self, world: str | Path, changes: Changes = None, render_mode: str | None = None
    ) -> None:
        self._arenas, self.render_mode = Arenas(world, changes, 1), render_mode
        self.observation_space = self._arenas.observation_space
        self.action_space = self._arenas.action_space

    def reset(
        self, *, seed: int | None = None, options: Info | None = None
    ) -> tuple[Observations, Info]:
        super().reset(seed=seed)
        self._arenas.reset(self._ONLY, [self.np_random])
        return self._arenas.observations()[0], self._info()

    def step(self, action: Any) -> tuple[Observations, float, bool, bool, Info]:
        (reward,), (terminated,), (truncated,) = self._arenas.step(self._ONLY, action)
        observation = self._arenas.observations()[0]
        return observation, float(reward), bool(terminated), bool(truncated), self._info()

    def render(self) -> Any:
        return self._arenas.picture(0) if self.render_mode else None

    def _info(self) -> Info:
        return {key: rows[0] for key, rows in self._arenas.info().items()}


class SandboxVectorEnv(VectorEnv[Observations, Any, Any]):
    """All arenas in lockstep. It gives what `SyncVectorEnv` would, many times faster."""

    metadata = METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        world: str | Path,
        changes: Changes = None,
        num_envs: int = 1,
        render_mode: str | None = None,
    ) -> None:
        self._arenas = arenas = Arenas(world, changes, num_envs)
        self.num_envs, self.render_mode = num_envs, render_mode
        self.single_observation_space = arenas.observation_space
        self.single_action_space = arenas.action_space
        self.observation_space = batch_space(arenas.observation_space, num_envs)
        self.action_space = batch_space(arenas.action_space, num_envs)
        self._generators = [np_random()[0] for _ in range(num_envs)]
        self._ended: Bools | None = None

    def reset(
        self, *, seed: int | None = None, options: Info | None = None
    ) -> tuple[Observations, Info]:
        super().reset(seed=seed)
        if seed is not None:
            self._generators = [np_random(seed + arena)[0] for arena in range(self.num_envs)]
        self._arenas.reset(np.arange(self.num_envs), self._generators)
        self._ended = np.zeros(self.num_envs, dtype=bool)
        return self._arenas.observations(), self._info()

    def step(self, actions: Any) -> tuple[Observations, Floats, Bools, Bools, Info]:
        if self._ended is None:
            raise gymnasium.error.ResetNeeded("call reset before step")
        rewards = np.zeros(self.num_envs)
        terminated, truncated = np.zeros((2, self.num_envs), dtype=bool)
        if len(on := np.flatnonzero(~self._ended)):
            rewards[on], terminated[on], truncated[on] = self._arenas.step(on, actions)
        if self._ended.any():
            self._arenas.reset(np.flatnonzero(self._ended), self._generators)
        self._ended = terminated | truncated
        return self._arenas.observations(), rewards, terminated, truncated, self._info()

    def render(self) -> Any:
        return tuple(map(self._arenas.picture, range(self.num_envs))) if self.render_mode else None

    def _info(self) -> Info:
        info = self._arenas.info()
        return info | {f"_{key}": np.ones(self.num_envs, dtype=bool) for key in info}


def _register(name: str, **arguments: str) -> None:
    gymnasium.register(
        f"Animat/{name}-v0",
        entry_point="sandbox.gym:SandboxEnv",
        vector_entry_point="sandbox.gym:SandboxVectorEnv",
        kwargs=arguments,
    )


_register("Scene")
for _task in TASKS:
    _register(_task.title().replace("-", ""), world=_task)
