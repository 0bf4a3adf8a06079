import copy
import pickle
from unittest.mock import Mock

import gymnasium
import numpy as np
import pytest
from pettingzoo.test import parallel_api_test, parallel_seed_test

from sandbox import InputError
from sandbox.gym.parallel import parallel_env
from sandbox.names import worlds

SHORT = "predator-prey,cycles=20"
# One predator faces one prey, a little way off.
DUEL = {
    "animat": {
        "count": 1,
        "length": 0.1,
        "speed": 0.2,
        "position": [1.3, 1.5],
        "heading_degrees": 0,
    },
    "teams.prey": {"count": 1, "position": [1.5, 1.5]},
    "cycles": 30,
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("world", [SHORT, "foraging,cycles=20,animat.count=2"])
def test_passes_pettingzoos_own_tests(world):
    parallel_api_test(parallel_env(world), num_cycles=30)
    parallel_seed_test(lambda: parallel_env(world), num_cycles=30)


def test_every_robot_is_an_agent_unless_its_team_is_driven():
    env = parallel_env(SHORT, render_mode="rgb_array")
    observations, _ = env.reset(seed=0)
    assert env.agents == [f"animat_{n}" for n in range(3)] + [f"prey_{n}" for n in range(5)]
    assert all(observations[name] in env.observation_space(name) for name in env.agents)
    assert env.render().ndim == 3
    assert parallel_env(SHORT, teams={"prey": "hand"}).possible_agents == env.agents[:3]


@pytest.mark.parametrize(("prey", "catches"), [((0, 0), 1), ((1, 1), 0)])
def test_the_prey_takes_its_actions_and_loses_what_the_predator_gains(prey, catches):
    env, rewards = parallel_env("predator-prey", DUEL), []
    env.reset(seed=0)
    while env.agents:
        _, reward, _, truncated, _ = env.step({"animat_0": (1, 1), "prey_0": prey})
        rewards.append([reward["animat_0"], reward["prey_0"]])
    assert np.sum(rewards, axis=0).tolist() == [catches, -catches]
    assert len(rewards) == 30
    assert all(truncated.values())


def test_the_world_is_loaded_once(monkeypatch):
    monkeypatch.setattr(worlds, "load_scene", load := Mock(wraps=worlds.load_scene))
    assert parallel_env(SHORT, teams={"animat": "hand"}).possible_agents[0] == "prey_0"
    load.assert_called_once()


def test_mistakes_are_named():
    with pytest.raises(InputError, match="leaves no agents"):
        parallel_env(SHORT, teams={"animat": "hand", "prey": "hand"})
    with pytest.raises(InputError, match="Gymnasium"):
        parallel_env("hanoi")
    env = parallel_env("predator-prey", DUEL)
    env.reset()
    with pytest.raises(InputError, match="prey_0 has no action"):
        env.step({"animat_0": (1, 1)})
    with pytest.raises(InputError, match="is not in"):
        env.step({"animat_0": (1, 1), "prey_0": (1, 1, 1)})


def test_a_gymnasium_agent_drives_all_the_animats():
    env = gymnasium.make("sandbox.gym:Animat/PredatorPrey-v0", teams={"prey": "random"})
    assert env.reset(seed=0)[0].shape == (3, 5 + 3 * 20)
    assert env.action_space.shape == (3, 2)


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_starts_afresh_until_it_is_reset_and_then_goes_on_as_its_original(duplicate):
    env, rng = parallel_env("predator-prey"), np.random.default_rng(0)
    copies = [duplicate(env) for _ in range(3)]
    for each in copies:
        each.reset()
    # By their poses, since two robots that see nothing have the same observation.
    assert len({each.state().tobytes() for each in copies}) == 3
    env.reset(seed=0)
    for step in range(150):
        if step == 60:
            twin = duplicate(env)
        actions = {agent: rng.uniform(0.3, 1, 2) for agent in env.agents}
        result = env.step(actions)
        if step >= 60:
            np.testing.assert_equal(twin.step(actions), result)


def test_the_state_has_every_robot_and_the_animats_can_be_left_to_a_controller():
    env = parallel_env("predator-prey", DUEL, teams={"animat": lambda senses: (1, 1)})
    observations, _ = env.reset(seed=0)
    assert env.agents == ["prey_0"] and env.state() in env.state_space
    np.testing.assert_allclose(env.state()[:4], [1.3, 1.5, 1, 0])
    np.testing.assert_equal(env.state()[-len(observations["prey_0"]) :], observations["prey_0"])
    assert sum(env.step({"prey_0": [0, 0]})[1]["prey_0"] for _ in range(15)) == -1
    with pytest.raises(InputError, match="no option 'count'"):
        env.reset(options={"count": 3})
