import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from sandbox import InputError
from worlds.catalogue import TASKS

NAMES = [task.title().replace("-", "") for task in TASKS]


def gym_id(name):
    return f"sandbox.gym:Animat/{name}-v0"


@pytest.mark.filterwarnings("error", "ignore:.*symmetric and normalized")
@pytest.mark.parametrize("name", NAMES)
def test_passes_gymnasiums_checker(name):
    env = gymnasium.make(gym_id(name), render_mode="rgb_array").unwrapped
    check_env(env)
    assert len(np.unique(env.render().reshape(-1, 3), axis=0)) > 2


@pytest.mark.parametrize("name", NAMES)
def test_native_vector_environment_matches_gymnasiums_own(name):
    native, looped = (
        gymnasium.make_vec(gym_id(name), 3, vectorization_mode=mode, changes={"cycles": 15})
        for mode in ("vector_entry_point", "sync")
    )
    np.testing.assert_equal(native.reset(seed=4), looped.reset(seed=4))
    native.action_space.seed(0)
    for _ in range(50):
        actions = native.action_space.sample()
        np.testing.assert_equal(native.step(actions), looped.step(actions))


def test_users_scene_gives_the_documented_reward(tmp_path):
    (tmp_path / "mine.yaml").write_text(
        "task: conditional-approach\n"
        "animat: {heading_degrees: 0, rays: {count: 3}}\n"
        "target: {position: [1.84, 1.6], radius: 0.1}\n"
    )
    env = gymnasium.make(gym_id("Scene"), world=tmp_path / "mine.yaml")
    assert env.reset(seed=0)[0].shape == (3,)
    steps = [env.step(np.ones(2, dtype=np.float32))[1:4] for _ in range(3)]
    assert steps == [(0, False, False), (0, False, False), (1, True, False)]


@pytest.mark.parametrize(
    ("name", "action"), [("Pursuit", [np.nan, 1]), ("Hanoi", 6), ("CartPole", -1)]
)
def test_action_outside_the_space_is_refused(name, action):
    env = gymnasium.make(gym_id(name)).unwrapped
    env.reset(seed=0)
    with pytest.raises(InputError, match="is not in"):
        env.step(action)
