"""The worlds as Gymnasium environments: `gymnasium.make("sandbox.gym:Animat/Pursuit-v0")`."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from types import FrameType
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.envs.registration import EnvSpec
from gymnasium.utils.seeding import np_random
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from sandbox.names.worlds import Changes, WorldLike, WorldSetup, find_world
from worlds.arrays import Bools, Floats, Ints
from worlds.catalogue import WORLDS
from worlds.errors import InputError
from worlds.randomness import derive_seed
from worlds.spec import ranges
from worlds.world import Batch, Outcome, Percept

Observations = NDArray[np.float32]
Info = dict[str, Any]

METADATA = {"render_modes": ["rgb_array"], "render_fps": 50}
SEED = derive_seed(0, "gymnasium")  # keeps training apart from the episodes that `evaluate` scores


class Arenas:
    """A world in Gymnasium's terms, for one environment or many. All its arenas step together."""

    def __init__(self, setup: WorldSetup, size: int) -> None:
        self._setup, self.world = setup, setup.build(size, SEED)
        spec = self.world.spec
        self._choices = {index: np.array([[float(x)]]) for index, x in enumerate(spec.choices)}
        self._action_range = spec.action_range
        self._history: list[Floats] = []  # the actions since the oldest running episode began
        self._all_legal = np.ones((size, len(spec.choices)), dtype=np.int8)
        self.percept = self.world.reset(np.arange(size), np.zeros(size, dtype=np.int64))

        low, high = np.array(ranges(spec.senses), dtype=np.float32)
        margin = np.array([1 if each.bounded else 100 for each in spec.senses], dtype=np.float32)
        self._bounds = (low * margin)[None], (high * margin)[None]
        self.observation_space = spaces.Box(low * margin, high * margin)
        low, high = np.array(spec.action_range, dtype=np.float32)
        self.action_space: spaces.Space[Any] = (
            spaces.Discrete(len(spec.choices)) if spec.choices else spaces.Box(low, high)
        )

    def __getstate__(self) -> tuple[WorldSetup, Percept, list[Floats]]:
        return self._setup, self.percept, self._history

    def __setstate__(self, state: tuple[WorldSetup, Percept, list[Floats]]) -> None:
        """A copy plays the running episodes again: pymunk cannot copy what its joints remember."""
        setup, percept, history = state
        Arenas.__init__(self, setup, len(percept.batch.arenas))
        for left in range(len(history), -1, -1):
            if len(starting := np.flatnonzero(percept.batch.cycles == left)):
                self.reset(starting, percept.batch.episodes[starting])
            if left:
                self._play(history[-left])

    def reset(self, arenas: Ints, episodes: Ints) -> None:
        started = self.world.reset(arenas, episodes)
        if len(arenas) < self.world.size:
            numbers, cycles = self.percept.batch.episodes.copy(), self.percept.batch.cycles.copy()
            numbers[arenas], cycles[arenas] = episodes, 0
            started = self.world.sense(Batch(self.percept.batch.arenas, numbers, cycles))
        self.percept = started
        del self._history[: len(self._history) - max(started.batch.cycles.tolist())]

    def step(self, actions: Any) -> Outcome:
        return self._play(self._translated(actions))

    def observations(self) -> Observations:
        return _clip(self.percept.values.astype(np.float32), *self._bounds)

    def action_masks(self) -> NDArray[np.int8] | None:
        if not self._choices:
            return None
        legal = self.percept.legal
        return self._all_legal.copy() if legal is None else legal.astype(np.int8)

    def picture(self, arena: int) -> NDArray[np.uint8]:
        from sandbox.viewer import paint

        return paint(self.world.frame(arena))

    def _play(self, actions: Floats) -> Outcome:
        outcome = self.world.step(self.percept, actions)
        self.percept = outcome.percept
        self._history.append(actions)
        return outcome

    def _translated(self, actions: Any) -> Floats:
        spec, size = self.world.spec, self.world.size
        if size == 1 and isinstance(actions, int | np.integer) and actions in self._choices:
            return self._choices[int(actions)]  # numpy's checks would cost as much as the step.
        numbers = np.asarray(actions, dtype=float).reshape(size, len(spec.actions))
        if spec.choices and self._choices.keys() >= set(numbers.ravel().tolist()):
            return np.array(spec.choices, dtype=float).take(numbers.astype(int))
        if not spec.choices and np.isfinite(numbers).all():
            return _clip(numbers, *self._action_range)
        raise InputError(f"the action {actions!r:.80} is not in {self.action_space}")


class TimeLimited:
    """An environment that keeps its own time limit, and shows it in the spec that it is given."""

    _limit: int  # -1 is Gymnasium's "no limit"
    _spec: EnvSpec | None = None

    @property
    def spec(self) -> EnvSpec | None:
        return self._spec

    @spec.setter
    def spec(self, spec: EnvSpec | None) -> None:
        limit = self._limit if self._limit > 0 else None
        self._spec = spec and replace(spec, max_episode_steps=limit)

    def _is_late(self, cycles: Any) -> Any:
        return self._limit > 0 and cycles >= self._limit


class SandboxEnv(TimeLimited, gymnasium.Env[Observations, Any]):
    metadata = METADATA

    def __init__(
        self,
        world: WorldLike,
        changes: Changes = None,
        render_mode: str | None = None,
    ) -> None:
        setup = find_world(world, changes)
        self._arenas, self.render_mode = Arenas(setup, 1), render_mode
        self.observation_space = self._arenas.observation_space
        self.action_space = self._arenas.action_space
        self._limit = _limit_given_to_make(sys._getframe(1)) or setup.scene.cycles
        self._terminated = False

    def reset(
        self, *, seed: int | None = None, options: Info | None = None
    ) -> tuple[Observations, Info]:
        super().reset(seed=seed)
        self._arenas.reset(np.array([0]), _episodes([self.np_random]))
        self._terminated = False
        return self._arenas.observations()[0], self._info()

    def step(self, action: Any) -> tuple[Observations, float, bool, bool, Info]:
        arenas, reward = self._arenas, 0.0
        if self._terminated:
            gymnasium.logger.warn("The episode has ended, so step() does nothing. Call reset().")
        else:
            outcome = arenas.step(action)
            reward = arenas.world.spec.rewards(
                {name: each[0] for name, each in outcome.events.items()}
            )
            self._terminated = bool(outcome.terminated[0])
        truncated = self._is_late(arenas.percept.batch.cycles.item())
        return arenas.observations()[0], float(reward), self._terminated, truncated, self._info()

    def render(self) -> Any:
        return self._arenas.picture(0) if self.render_mode else None

    def _info(self) -> Info:
        masks = self._arenas.action_masks()
        return {} if masks is None else {"action_mask": masks[0]}


class SandboxVectorEnv(TimeLimited, VectorEnv[Observations, Any, Any]):
    """All arenas in lockstep. It gives what `SyncVectorEnv` would, many times faster."""

    metadata = METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        world: WorldLike,
        changes: Changes = None,
        num_envs: int = 1,
        render_mode: str | None = None,
        max_episode_steps: int | None = None,
    ) -> None:
        setup = find_world(world, changes)
        self._arenas = arenas = Arenas(setup, num_envs)
        self.num_envs, self.render_mode = num_envs, render_mode
        self.single_observation_space = arenas.observation_space
        self.single_action_space = arenas.action_space
        self.observation_space = batch_space(arenas.observation_space, num_envs)
        self.action_space = batch_space(arenas.action_space, num_envs)
        self._limit = max_episode_steps or setup.scene.cycles
        self._generators = [np_random()[0] for _ in range(num_envs)]
        self._ended: Bools | None = None

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[Observations, Info]:
        """Reset every arena, or those in `options["reset_mask"]`. Each may have its own seed."""
        everywhere = np.ones(self.num_envs, dtype=bool)
        mask = np.asarray((options or {}).get("reset_mask", everywhere))
        if mask.dtype != bool or mask.shape != everywhere.shape or not mask.any():
            raise InputError(f"reset_mask must be {self.num_envs} booleans, at least one true.")
        if isinstance(seed, int):
            super().reset(seed=seed)
            seed = range(seed, seed + self.num_envs)
        seeds = [None] * self.num_envs if seed is None else list(seed)
        if len(seeds) != self.num_envs:
            raise InputError(f"Give one seed, or a list of {self.num_envs}, not of {len(seeds)}.")
        for arena in np.flatnonzero(mask):
            if seeds[arena] is not None:
                self._generators[arena] = np_random(seeds[arena])[0]
        self._restart(mask)
        self._ended = ~mask if self._ended is None else self._ended & ~mask
        return self._arenas.observations(), self._info(mask)

    def step(self, actions: Any) -> tuple[Observations, Floats, Bools, Bools, Info]:
        if self._ended is None:
            raise gymnasium.error.ResetNeeded("call reset before step")
        arenas, playing = self._arenas, ~self._ended
        outcome = arenas.step(actions)
        rewards = np.where(playing, arenas.world.spec.rewards(outcome.events), 0.0)
        terminated = playing & outcome.terminated
        truncated = playing & self._is_late(outcome.percept.batch.cycles)
        if self._ended.any():
            self._restart(self._ended)
        self._ended = terminated | truncated
        info = self._info(np.ones(self.num_envs, dtype=bool))
        return arenas.observations(), rewards, terminated, truncated, info

    def render(self) -> Any:
        return tuple(map(self._arenas.picture, range(self.num_envs))) if self.render_mode else None

    def _restart(self, mask: Bools) -> None:
        arenas = np.flatnonzero(mask)
        self._arenas.reset(arenas, _episodes([self._generators[arena] for arena in arenas]))

    def _info(self, given: Bools) -> Info:
        masks = self._arenas.action_masks()
        if masks is None:
            return {}
        masks[~given] = 0
        return {"action_mask": masks, "_action_mask": given.copy()}


def _clip(values: NDArray[Any], low: NDArray[Any], high: NDArray[Any]) -> NDArray[Any]:
    """`np.clip`, without the overhead that would dominate for one environment."""
    return np.asarray(np.minimum(np.maximum(values, low), high))


def _episodes(generators: Sequence[np.random.Generator]) -> Ints:
    return np.array([generator.integers(2**62) for generator in generators])


def _limit_given_to_make(caller: FrameType) -> int | None:
    """The `max_episode_steps` of the `gymnasium.make` that is calling, read from its arguments.

    It does not pass that on. A registered limit would cut a longer `cycles` short, and with a
    registered wrapper `make_vec` refuses to batch.
    """
    given = caller.f_locals if caller.f_code is gymnasium.make.__code__ else {}
    return given.get("max_episode_steps") or getattr(given.get("id"), "max_episode_steps", None)


def _register(name: str, **arguments: str) -> None:
    gymnasium.register(
        f"Animat/{name}-v0",
        entry_point="sandbox.gym:SandboxEnv",
        vector_entry_point="sandbox.gym:SandboxVectorEnv",
        kwargs=arguments,
    )


_register("Scene")
for _task in WORLDS:
    _register(_task.title().replace("-", ""), world=_task)
