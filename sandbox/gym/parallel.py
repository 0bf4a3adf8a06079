"""A world of robots as a PettingZoo environment: `parallel_env("predator-prey")`."""

import copy
from collections.abc import Mapping
from typing import Any

import gymnasium
import numpy as np
from gymnasium.utils.seeding import np_random
from pettingzoo import ParallelEnv

from sandbox.experiments.controllers import Teams, with_teams
from sandbox.gym.arenas import METADATA, SEED, Info, draw_episodes
from sandbox.gym.spaces import Observations, Spaces
from sandbox.names.worlds import WorldLike, find_world
from worlds.animat.scene.teams import ANIMAT
from worlds.animat.world import AnimatWorld
from worlds.arrays import Floats
from worlds.errors import InputError
from worlds.loading import Changes
from worlds.world import Events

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
        setup = with_teams(find_world(world, changes), teams)
        built = setup.build_driven(1, SEED, setup.drivers)
        if not isinstance(built, AnimatWorld):
            raise InputError(f"{setup.scene.task} has no robots. Use its Gymnasium environment.")
        self._world, self.render_mode = built, render_mode
        self._others = {name: view for name, view in built.teams.items() if not view.controller}
        specs = {ANIMAT: built.spec} | {name: view.spec for name, view in self._others.items()}
        self._spaces = {team: Spaces(spec, spec.robots) for team, spec in specs.items()}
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
        self._generator = np_random()[0]

    def observation_space(self, agent: str) -> gymnasium.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> gymnasium.Space[Any]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: Info | None = None
    ) -> tuple[dict[str, Observations], dict[str, Info]]:
        if seed is not None:
            self._generator = np_random(seed)[0]
        self._percept = self._world.reset(np.array([0]), draw_episodes([self._generator]))
        self.agents = list(self.possible_agents)
        return self._observations(), {name: {} for name in self.agents}

    def step(self, actions: Mapping[str, Any]) -> Step:
        """All agents act at once, and all end together."""
        if not self.agents:
            raise gymnasium.error.ResetNeeded("no episode is running; call reset")
        if missing := [name for name in self.agents if name not in actions]:
            raise InputError(f"{missing[0]} has no action. Give one for each of env.agents.")
        drives = {team: self._drives(team, actions) for team in self._names}
        for team, view in self._others.items():
            view.actions = drives[team]
        self._percept, events, terminated, truncated = self._world.step(
            self._percept, drives[ANIMAT]
        )
        agents = self.agents
        if terminated[0] or truncated[0]:
            self.agents = []
        return (
            self._observations(),
            self._rewards(events),
            dict.fromkeys(agents, bool(terminated[0])),
            dict.fromkeys(agents, bool(truncated[0])),
            {name: {} for name in agents},
        )

    def render(self) -> Any:
        if not self.render_mode:
            return None
        from sandbox.drawing.arena import paint

        return paint(self._world.frame(0))

    def _drives(self, team: str, actions: Mapping[str, Any]) -> Floats:
        return self._spaces[team].actions([actions[name] for name in self._names[team]])

    def _observations(self) -> dict[str, Observations]:
        batch = self._percept.batch
        percepts = [self._percept, *(view.sense(batch) for view in self._others.values())]
        rows = (
            row
            for spaces, percept in zip(self._spaces.values(), percepts, strict=True)
            for row in spaces.observations(percept.values)
        )
        return dict(zip(self.possible_agents, rows, strict=True))

    def _rewards(self, events: Events) -> dict[str, float]:
        teams = [(self._world.spec, events)]
        teams += [(view.spec, view.shared(events)) for view in self._others.values()]
        rewards = [np.zeros(spec.robots) + spec.rewards(amounts) for spec, amounts in teams]
        return dict(zip(self.possible_agents, np.concatenate(rewards).tolist(), strict=True))


parallel_env = SandboxParallelEnv  # the name by which PettingZoo's users know such a class
