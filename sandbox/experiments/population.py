"""Playing a whole population as one batch, for an optimiser of the user's own."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from controllers.learned.reward_learner import MAX_ROBOTS, check_batch
from controllers.user.population import BatchedPolicy, OwnPopulation
from sandbox.names.labels import label_of
from sandbox.names.trainers import require_reward
from sandbox.names.worlds import Teams, WorldLike, find_world
from sandbox.reinforcement.arenas import play_members
from sandbox.scoring.scores import measure
from sandbox.simulation.setup import ControllerFactory
from worlds.arrays import Floats
from worlds.errors import InputError, check_count, suggest
from worlds.loading import Changes
from worlds.randomness import derive_seed
from worlds.spec import REWARD
from worlds.world import ANIMAT, Batch


@dataclass(frozen=True, eq=False)
class PopulationResults:
    """What each member did in each episode."""

    rewards: Floats  # (members, episodes)
    metrics: dict[str, Floats]  # the same shape; NaN where there was no chance to score
    poses: Floats | None  # (members, episodes, robots, 3) at the end, in a world that has them


def play_population(
    world: WorldLike,
    policy: BatchedPolicy,
    population: int,
    *,
    episodes: int = 4,
    seed: int = 0,
    changes: Changes = None,
    teams: Teams = None,
    of: str = ANIMAT,
    opponents: Mapping[str, BatchedPolicy] | None = None,
) -> PopulationResults:
    """Let every member play the same episodes, all as one batch.

    The result has `rewards` (population, episodes), `metrics` of that shape by name, and the final
    `poses` (population, episodes, robots, 3) as x, y and heading.

    A member has a robot for each episode, or each episode's swarm. Robots keep their places
    throughout, also once their episode is over. No episode is one of those of `evaluate`.

    Args:
        world: A built-in world's name, a scene (a file, text or a dict) or a `Task` class.
        policy: Turns senses (population, robots, senses) into actions (population, robots,
            actions).
        population: The number of members.
        episodes: How many each member plays.
        seed: Decides everything that is left to chance.
        changes: Scene keys to change, as in `{"animat.rays.count": 9}`.
        teams: Controllers for other teams, as in `{"prey": "random"}`.
        of: The team that is driven and scored.
        opponents: Functions like `policy` for other teams. Their member i meets member i.
    """
    setup, opponents = find_world(world, changes, teams, of, seed), opponents or {}
    require_reward(setup)
    check_count("population", population, MAX_ROBOTS)
    check_count("episodes", episodes, MAX_ROBOTS)
    check_batch(label_of(policy), setup.spec, population, episodes)
    for team in opponents:
        if team not in setup.others:
            hint = suggest(str(team), setup.others) if setup.others else "It has only the animats."
            raise InputError(f"opponents: {setup.scene.task} has no other team '{team}'. {hint}")
        if team in (teams or {}):
            raise InputError(f"opponents: '{team}' is in teams too. Keep one.")
    batched = {
        team: ControllerFactory(team, partial(OwnPopulation, label_of(each), each, population))
        for team, each in {of: policy, **opponents}.items()
    }
    setup, size = replace(setup, factories={**setup.factories, **batched}), population * episodes
    arenas = setup.build(size, derive_seed(seed, "population"))
    controllers = setup.controllers(arenas, batched[of].build(arenas.context(of)))
    totals = play_members(arenas, controllers, population, range(episodes)).totals

    numbers, lengths = np.arange(size), totals["cycle"].ravel().astype(np.int64)
    poses = arenas.poses(Batch(numbers, numbers % episodes, lengths), of)
    poses = None if poses is None else poses.reshape(population, episodes, -1, 3)
    return PopulationResults(totals[REWARD.event], measure(setup.spec.metrics, totals), poses)


def score_population(
    world: WorldLike,
    policy: BatchedPolicy,
    population: int,
    *,
    episodes: int = 4,
    seed: int = 0,
    changes: Changes = None,
    teams: Teams = None,
    of: str = ANIMAT,
    opponents: Mapping[str, BatchedPolicy] | None = None,
) -> Floats:
    """Each member's mean reward (population,), as `play_population` finds it.

    Args:
        world: A built-in world's name, a scene (a file, text or a dict) or a `Task` class.
        policy: Turns senses (population, robots, senses) into actions (population, robots,
            actions).
        population: The number of members.
        episodes: How many each member plays.
        seed: Decides everything that is left to chance.
        changes: Scene keys to change, as in `{"animat.rays.count": 9}`.
        teams: Controllers for other teams, as in `{"prey": "random"}`.
        of: The team that is driven and scored.
        opponents: Functions like `policy` for other teams. Their member i meets member i.
    """
    played = play_population(
        world,
        policy,
        population,
        episodes=episodes,
        seed=seed,
        changes=changes,
        teams=teams,
        of=of,
        opponents=opponents,
    )
    return np.asarray(played.rewards.mean(axis=1))
