"""Recording a training set."""

from sandbox.experiments.controllers import ControllerLike, find_controller
from sandbox.imitation.sampler import EXAMPLES, Sampling, sample
from sandbox.names.worlds import Changes, WorldLike, find_world
from sandbox.storage.datasets import Dataset


def record(
    world: WorldLike,
    controller: ControllerLike = "hand",
    *,
    examples: int = EXAMPLES,
    sampling: Sampling = "balanced",
    seed: int = 0,
    changes: Changes = None,
) -> Dataset:
    """Let `controller` drive in `world`, and keep `examples` of its cycles."""
    setup = find_world(world, changes)
    teacher = find_controller(controller, setup, seed)
    return sample(setup, teacher, examples, sampling, seed)
