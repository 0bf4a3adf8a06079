"""Recording a training set."""

from dataclasses import replace

from sandbox.experiments.controllers import ControllerLike, Teams, find_controller, with_teams
from sandbox.imitation.sampler import EXAMPLES, Sampling, sample
from sandbox.names.worlds import Driver, WorldLike, find_world
from sandbox.simulation.factories import ControllerFactory
from sandbox.storage.datasets import Dataset
from worlds.animat.scene.teams import ANIMAT
from worlds.loading import Changes


def record(
    world: WorldLike,
    controller: ControllerLike = "hand",
    *,
    examples: int = EXAMPLES,
    sampling: Sampling = "balanced",
    seed: int = 0,
    changes: Changes = None,
    teams: Teams = None,
    of: str = ANIMAT,
) -> Dataset:
    """Let a controller drive, and keep examples of what it sensed and did.

    Args:
        world: A built-in world's name, a scene's file or a `Task` class.
        controller: What drives the animats: a name, a function, a class or a model.
        examples: How many cycles to keep.
        sampling: "balanced", "random" or "consecutive".
        seed: Decides everything that is left to chance.
        changes: Scene keys to change, as in `{"animat.rays.count": 9}`.
        teams: Controllers for other teams, as in `{"prey": "random"}`.
        of: The team whose examples are kept.
    """
    setup = with_teams(find_world(world, changes), teams, seed)
    factory = find_controller(controller, setup, seed)
    if of == ANIMAT:
        return sample(setup, factory, examples, sampling, seed)
    drivers = {**setup.drivers, ANIMAT: Driver(factory.label, factory.build)}
    view = replace(setup, drivers=drivers).seen_by(of)
    return sample(view, ControllerFactory(*setup.driver(of)), examples, sampling, seed)
