"""Other simulators on a like scene: walls, three obstacles, seven rays and the same hand rule.

They are optional: `pip install ir-sim vmas`. Each function returns a job and its cycles.
"""

import math
import tempfile
from pathlib import Path

import numpy as np
import yaml

from benchmarks.timing import Job

BOXES = [((0.55, 1.35), (0.5, 0.3)), ((1.45, 1.4), (0.3, 0.6))]
ARC = math.radians(10)


def ir_sim(cycles: int = 600) -> Job:
    import irsim

    border = [[0, 0], [2, 0], [2, 2], [0, 2], [0, 0]]
    shapes = [((x, y), {"name": "rectangle", "length": w, "width": h}) for (x, y), (w, h) in BOXES]
    shapes += [((1, 0.5), {"name": "circle", "radius": 0.2})]
    shapes += [((0, 0), {"name": "linestring", "vertices": border})]
    lidar = {"name": "lidar2d", "range_max": 1, "angle_range": ARC, "number": 7}
    robot = {
        "kinematics": {"name": "diff"},
        "shape": {"name": "circle", "radius": 0.0075},
        "state": [0.3, 0.3, 1.0],
        "goal": [9, 9, 0],
        "vel_max": [1, 2],
        "vel_min": [-1, -2],
        "sensors": [lidar],
    }
    scene = {
        "world": {"width": 2, "height": 2, "step_time": 0.1},
        "robot": [robot],
        "obstacle": [{"shape": shape, "state": [*place, 0]} for place, shape in shapes],
    }
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "scene.yaml")
        path.write_text(yaml.safe_dump(scene))
        env = irsim.make(str(path), display=False, disable_all_plot=True, log_level="ERROR")
    swivel, forwards = np.array([[0.0225], [-1.745]]), np.array([[0.15], [0.0]])

    def job() -> None:
        env.reset()
        for _ in range(cycles):
            env.step(swivel if min(env.get_lidar_scan()["ranges"]) < 0.2 else forwards)

    return job, cycles


def vmas(arenas: int = 2048, cycles: int = 100) -> Job:
    import torch
    from vmas import make_env
    from vmas.simulator.core import Agent, Box, Landmark, Sphere, World
    from vmas.simulator.scenario import BaseScenario
    from vmas.simulator.sensors import Lidar

    torch.set_num_threads(1)
    shapes = [(place, Box(*size)) for place, size in BOXES] + [((1, 0.5), Sphere(0.2))]

    # VMAS bounds an arena without walls for rays to meet, which only makes its work lighter.
    class Scenario(BaseScenario):
        def make_world(self, batch_dim, device, **_):
            world = World(batch_dim, device, x_semidim=1, y_semidim=1)
            lidar = Lidar(world, angle_start=-ARC / 2, angle_end=ARC / 2, n_rays=7, max_range=1)
            world.add_agent(Agent("animat", shape=Sphere(0.0075), sensors=[lidar]))
            for number, (_, shape) in enumerate(shapes):
                world.add_landmark(Landmark(str(number), shape=shape, collide=True))
            return world

        def reset_world_at(self, env_index=None):
            self.world.agents[0].set_pos(torch.tensor([-0.7, -0.7]), env_index)
            for landmark, (place, _) in zip(self.world.landmarks, shapes, strict=True):
                landmark.set_pos(torch.tensor(place) - 1, env_index)

        def observation(self, agent):
            return agent.sensors[0].measure()

        def reward(self, agent):
            return torch.zeros(arenas)

    env = make_env(Scenario(), arenas, device="cpu", seed=0)
    swerve, forwards = torch.tensor([0.0, 0.1]), torch.tensor([0.1, 0.0])

    def job() -> None:
        (ranges,) = env.reset()
        for _ in range(cycles):
            blocked = ranges.min(dim=1, keepdim=True).values < 0.2
            (ranges,), *_ = env.step([torch.where(blocked, swerve, forwards)])

    return job, arenas * cycles
