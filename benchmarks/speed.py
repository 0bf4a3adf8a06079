"""Throughput on one core, as ratios to yardsticks that are timed in turn with the product."""

import statistics
import time
import warnings
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPRegressor

import sandbox
from benchmarks import peers, plain_pymunk
from benchmarks.peers import Job
from sandbox.experiments.controllers import find_controller
from sandbox.experiments.evaluation import play
from sandbox.names.worlds import find_world

WORLD, SEVEN_RAYS, CYCLES = "obstacle-avoidance", {"animat.rays.count": 7}, 500
LEARNERS = ("tree", "backprop", "nearest-neighbours")
EPISODES = {
    "obstacle-avoidance": 1024,
    "pursuit": 1024,
    "conditional-approach": 4096,
    "foraging": 256,
    "cart-pole": 256,
    "hanoi": 16384,
}
Line = tuple[str, str, str, str]  # the work, its rate, its ratio, and the target


def rate(job: Job) -> float:
    """Units of work for each CPU-second."""
    work, units = job
    start = time.process_time()
    work()
    return units / (time.process_time() - start)


def against(jobs: list[Job], yardstick: Job | None) -> tuple[float, float | None]:
    """The median rate and the median ratio. Taking turns cancels drift in the machine's speed."""
    jobs[0][0]()  # The first call loads compiled code.
    rates = [(rate(job), rate(yardstick) if yardstick else None) for job in jobs]
    ratios = [own / other for own, other in rates if other]
    return statistics.median(own for own, _ in rates), statistics.median(ratios) if ratios else None


def driving(controller: object, episodes: int, batch: int = 1024) -> Job:
    """The whole of `evaluate`: sensing, controller, contact, metrics and intervals."""
    options = {"episodes": episodes, "batch": batch, "changes": SEVEN_RAYS, "jobs": 1}
    return lambda: sandbox.evaluate(WORLD, controller, **options), episodes * CYCLES


def playing(world: str, episodes: int) -> Job:
    """`hand` in a world's usual scene."""
    setup = find_world(world)
    work = partial(play, setup, find_controller("hand", setup, 0), range(episodes), 0)
    return work, int(work().sums()["cycle"])


def optional(peer: Callable[[], Job]) -> Job | None:
    try:
        job = peer()
    except ImportError:
        return None
    job[0]()
    return job


def line(work: str, jobs: list[Job], yardstick: Job | None, name: str, target: str = "") -> Line:
    speed, ratio = against(jobs, yardstick)
    return work, f"{speed:,.0f}", f"{ratio:.3g} × {name}" if ratio else f"needs {name}", target


def measure() -> Iterator[Line]:
    baseline: Job = lambda: plain_pymunk.run(15_000), 15_000
    ir_sim, vmas = optional(peers.ir_sim), optional(peers.vmas)
    yield "plain pymunk (the baseline)", f"{against([baseline] * 3, None)[0]:,.0f}", "", ""
    for name, peer in (("ir-sim", ir_sim), ("VMAS, 2,048 arenas", vmas)):
        if peer:
            yield line(name, [peer] * 3, baseline, "baseline")

    for world, episodes in EPISODES.items():
        yield line(world, [playing(world, episodes)] * 3, baseline, "baseline")

    yield line("hand", [driving("hand", 2048)] * 5, baseline, "baseline", "20, goal 50")
    yield line("hand", [driving("hand", 2048)] * 3, vmas, "VMAS", "3")
    datasets = [sandbox.record(WORLD, seed=seed, changes=SEVEN_RAYS) for seed in range(5)]
    models = {
        # Without its origin a model is only driven, and not also tested for error.
        name: [
            replace(sandbox.train(name, data, seed=n), origin={}) for n, data in enumerate(datasets)
        ]
        for name in LEARNERS
    }
    for name, five in models.items():
        yield line(name, [driving(model, 1024) for model in five], baseline, "baseline", "10")
    yield line("random", [driving("random", 128)] * 5, baseline, "baseline", "1.5")
    for name, five in {"hand": ["hand"] * 5, **models}.items():
        alone = [driving(controller, 20, batch=1) for controller in five]
        yield line(f"{name}, one arena", alone, ir_sim, "ir-sim", "5")

    data = sandbox.record("conditional-approach")
    ours: Job = lambda: sandbox.train("backprop,epochs=20000", data), 20_000
    settings = {"solver": "sgd", "learning_rate_init": 0.5, "nesterovs_momentum": False}
    mlp = MLPRegressor(hidden_layer_sizes=9, activation="logistic", batch_size=1, **settings)
    mlp.set_params(max_iter=30, n_iter_no_change=30, random_state=0)
    warnings.simplefilter("ignore", ConvergenceWarning)
    theirs: Job = lambda: mlp.fit(data.senses, data.actions), 30
    yield line("backprop 7-9-2, epochs", [ours] * 3, theirs, "MLPRegressor", "300")
