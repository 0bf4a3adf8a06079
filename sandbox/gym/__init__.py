"""The worlds as Gymnasium environments: `gymnasium.make("sandbox.gym:Animat/Pursuit-v0")`."""

import gymnasium

from sandbox.gym.environments import SandboxEnv as SandboxEnv
from sandbox.gym.environments import SandboxVectorEnv as SandboxVectorEnv
from worlds.catalogue import WORLDS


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
