"""Train Stable-Baselines3's PPO on pursuit through Gymnasium, then score it like any controller.

pip install ".[gym]" stable-baselines3
python examples/ppo_pursuit.py
"""

import gymnasium
import numpy as np
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env

import sandbox

envs = make_vec_env(lambda: gymnasium.make("sandbox.gym:Animat/Pursuit-v0"), n_envs=8, seed=0)
agent = PPO("MlpPolicy", envs, n_steps=256, batch_size=256, seed=0).learn(150_000)


def ppo(senses):
    drives, _ = agent.predict(np.array(senses.rays, dtype=np.float32), deterministic=True)
    return drives


print(sandbox.evaluate("pursuit", [ppo, "hand", "random"]))
