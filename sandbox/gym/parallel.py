"""A world of robots as a PettingZoo environment: `parallel_env("predator-prey")`."""

import copy
from collections.abc import Iterable, Mapping
from itertools import chain
from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Box
from gymnasium.utils.seeding import np_random
from pettingzoo import ParallelEnv

from sandbox.gym.arenas import METADATA, Arenas, Info, draw_episodes, refuse_options
from sandbox.gym.spaces import AgentSpaces, Observations
from sandbox.names.worlds import Teams, WorldLike, find_world
from worlds.animat.scene import AnimatScene
from worlds.errors import InputError
from worlds.loading import Changes

Step = tuple[
    dict[str, Observations], dict[str, float], dict[str, bool], dict[str, bool], dict[str, Info]
]


class SandboxParallelEnv(ParallelEnv):
    """Each robot is an agent, such as `animat_0` or `prey_2`, unless `teams` drives its team."""

    metadata = METADATA | {"name": "animat_v0"}

    def __init__(
        self,
        world: WorldLike,
        changes: Changes = None,
        render_mode: str | None = None,
        teams: Teams = None,
    ) -> None:
        setup = find_world(world, changes, teams, of=None)
        if not isinstance(setup.scene, AnimatScene):
            raise InputError(f"{setup.scene.task} has no robots. Use its Gymnasium environment.")
        left = [team for team in setup.factories if team not in (teams or {})]
        self._arenas, self.render_mode = Arenas(setup, 1, left[1:]), render_mode
        specs = {team: self._arenas.world.specs[team] for team in left}
        self._spaces = {team: AgentSpaces(spec, spec.robots) for team, spec in specs.items()}
        self._names = {
            team: [f"{team}_{number}" for number in range(spec.robots)]
            for team, spec in specs.items()
        }
        spaces = {name: self._spaces[team] for team in specs for name in self._names[team]}
        self.possible_agents: list[str] = list(spaces)
        self.agents: list[str] = []
        self.observation_spaces = {name: each.observation for name, each in spaces.items()}
        # Copies, so that each agent's samples follow from its own seed.
        self.action_spaces = {name: copy.deepcopy(each.action) for name, each in spaces.items()}
        # It is made when it is first needed, so that copies of an unused environment differ.
        self._generator: np.random.Generator | None = None
        self.state_space = Box(-np.inf, np.inf, self.state().shape)

    def observation_space(self, agent: str) -> gymnasium.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> gymnasium.Space[Any]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: Info | None = None
    ) -> tuple[dict[str, Observations], dict[str, Info]]:
        refuse_options(options, "options")  # PettingZoo's own test of the API passes that one.
        if seed is not None or self._generator is None:
            self._generator = np_random(seed)[0]
        self._arenas.reset(np.array([0]), draw_episodes([self._generator]))
        self.agents = list(self.possible_agents)
        return self._observations(), self._infos()

    def step(self, actions: Mapping[str, Any]) -> Step:
        """All agents act at once, and all end together.

        One that is out of play stays an agent, since PettingZoo lets none come back.
        """
        if not self.agents:
            raise gymnasium.error.ResetNeeded("no episode is running; call reset")
        if missing := [name for name in self.agents if name not in actions]:
            raise InputError(f"{missing[0]} has no action. Give one for each of env.agents.")
        given = {
            team: self._spaces[team].actions([actions[name] for name in names])
            for team, names in self._names.items()
        }
        outcome = self._arenas.play(given)
        terminated = dict.fromkeys(self.agents, outcome.terminated.item())
        truncated = dict.fromkeys(self.agents, outcome.truncated.item())
        if outcome.terminated or outcome.truncated:
            self.agents = []
        return self._observations(), self._rewards(), terminated, truncated, self._infos()

    def state(self) -> Observations:
        """For every robot of every team: x, y, its heading's cosine and sine, and its senses."""
        loop, parts = self._arenas.loop, []
        for team in loop.world.specs:
            x, y, heading = np.asarray(loop.world.poses(loop.percept.batch, team)).T
            pose = x, y, np.cos(heading), np.sin(heading)
            parts.append(np.column_stack([*pose, loop.percepts[team].values]).ravel())
        return np.concatenate(parts, dtype=np.float32)

    def render(self) -> Any:
        return self._arenas.picture(0) if self.render_mode else None

    def _observations(self) -> dict[str, Observations]:
        percepts = self._arenas.loop.percepts
        return self._by_agent(
            spaces.observations(percepts[team].values) for team, spaces in self._spaces.items()
        )

    def _rewards(self) -> dict[str, float]:
        specs, cycles = self._arenas.world.specs, self._arenas.loop.cycles
        return self._by_agent(
            (np.zeros(len(names)) + specs[team].rewards(cycles[team].outcome.events)).tolist()
            for team, names in self._names.items()
        )

    def _infos(self) -> dict[str, Info]:
        world, batch = self._arenas.world, self._arenas.percept.batch
        flags = self._by_agent(world.in_play(batch, team).tolist() for team in self._names)
        return {name: {"in_play": flag} for name, flag in flags.items()}

    def _by_agent(self, teams: Iterable[Iterable[Any]]) -> dict[str, Any]:
        """Each team's rows, under the names of their agents."""
        return dict(zip(self.possible_agents, chain(*teams), strict=True))


parallel_env = SandboxParallelEnv  # the name by which PettingZoo's users know such a class
