"""The four balancing tasks of Gomez, Schmidhuber and Miikkulainen (2008), and the swing-up."""

from typing import Any, cast

import numpy as np
from pydantic import Field

from controllers.learned.evolved import EvolvedPolicy
from controllers.learned.recipes import RECIPES
from sandbox.names.choices import Choice
from sandbox.names.controllers import find_controller
from sandbox.names.trainers import find_trainer
from sandbox.names.worlds import find_world
from sandbox.reinforcement.trainer import MAX_STEPS, Trainer
from sandbox.results.intervals import mean, median
from sandbox.results.rows import Row, rows_of
from sandbox.scoring.play import play
from sandbox.simulation.rollout import scoring_seed
from sandbox.simulation.setup import ControllerFactory, WorldSetup
from sandbox.studies.evolved_runs import Record, evolutionary, evolve, success, success_in_words
from sandbox.studies.harder_poles import figures
from sandbox.studies.study import Findings, Request, Study, run_records
from worlds.arrays import Floats
from worlds.cartpole.balancing import BALANCED
from worlds.settings import Settings

TASKS = {  # their numbers of poles, and whether velocities are hidden
    "one pole": (1, False),
    "one pole, no velocities": (1, True),
    "two poles": (2, False),
    "two poles, no velocities": (2, True),
}
LEARNERS = "cma-es", "random-search"
SWING, ENGINES = "swing-up", ("equations", "pymunk")


class HarderPolesSettings(Settings):
    evaluations: int = Field(default=5000, ge=1, le=10**7, description="a balancing run's limit")
    balanced: int = Field(default=BALANCED, ge=1, le=10**6, description="steps that solve a task")
    swing_cycles: int | None = Field(
        default=None, ge=1, le=MAX_STEPS, description="a swing-up run's budget, if not learn's"
    )
    swing_episodes: int = Field(default=50, ge=1, le=10_000, description="that test each model")


def _protocol(request: Request[HarderPolesSettings]) -> Findings:
    choices, settings = evolutionary(request.learners_or(LEARNERS)), request.settings
    trainers = {
        (task, choice.label): _balancing(task, choice, request)
        for task in TASKS
        for choice in choices
    }
    swing = find_trainer(choices[0].label, find_world(SWING), request.seed, settings.swing_cycles)
    groups, rows, records = {}, [], []
    for (task, label), trainer in trainers.items():
        calls = [(trainer, run, settings.evaluations) for run in range(request.runs)]
        groups[task, label] = runs = request.workers.map(f"{label}, {task}", _balance, calls)
        rows += rows_of(task, label, success(runs), table="balancing")
        records += run_records(runs, world=task, controller=label)
    calls = [(swing, run, settings.swing_episodes) for run in range(request.runs)]
    swings = request.workers.map(f"{swing.label}, {SWING}", _swing, calls)
    rule = find_controller("hand", swing.setup, request.seed)
    hand = _rewards(rule, settings.swing_episodes, request.seed)

    for engine in ENGINES:
        rewards, world = [run[engine] for run in swings], f"{SWING}, {engine}"
        rows += [
            Row(world, swing.label, "reward", *mean(rewards), table="swinging"),
            Row(world, swing.label, "median_reward", *median(rewards), table="swinging"),
            Row(world, "hand", "reward", *mean(hand[engine]), table="swinging"),
        ]
    records += run_records(swings, without="curve", world=SWING, controller=swing.label)
    sections = [figures.balancing(groups), figures.swinging(swings, hand)]
    return Findings(rows, records, sections, _conclusion(groups, swing.label, swings))


def _balancing(task: str, choice: Choice, request: Request[HarderPolesSettings]) -> Trainer:
    """All four tasks get the constants, the network and the search of `double-pole`."""
    (poles, hidden), recipe = TASKS[task], RECIPES["double-pole"]
    setup = find_world(
        "double-pole", {"hide_velocities": hidden, "cycles": request.settings.balanced}
    )
    if poles == 1:
        setup = _with_one_pole(setup)
    usual = {**recipe.evolution, **recipe.settings.get(choice.name, {})}
    added = "".join(f",{key}={usual[key]}" for key in usual if key not in choice.settings)
    return find_trainer(choice.label + added, setup, request.seed, recipe.evolution_steps)


def _with_one_pole(setup: WorldSetup) -> WorldSetup:
    """Without the short pole, and failing at the cart-pole's own 12°."""
    dropped: Any = {
        "task": True,
        "second_pole": True,
        "limits": True,
        "start": {"theta2", "theta2_dot"},
    }
    return find_world("cart-pole", setup.scene.model_dump(exclude=dropped))


def _balance(trainer: Trainer, run: int, limit: int) -> dict[str, Any]:
    evolution = trainer.start([run])
    found = evolve(evolution, limit)
    return found | {"weights": cast(EvolvedPolicy, evolution.champion).network.size}


def _swing(trainer: Trainer, run: int, episodes: int) -> dict[str, Any]:
    """Learn on the equations, and then score the model on each engine."""
    evolution = trainer.start([run])
    found = evolve(evolution) | {"solved": None, "curve": evolution.curve}
    model = trainer.model(evolution.runs()[0].policy, run)
    rewards = _rewards(ControllerFactory(model.learner, model.controller), episodes, trainer.seed)
    return found | {engine: each.mean() for engine, each in rewards.items()}


def _rewards(factory: ControllerFactory, episodes: int, seed: int) -> dict[str, Floats]:
    """By engine, the reward in each of the first episodes of `evaluate`."""
    rewards = {}
    for engine in ENGINES:
        setup = find_world(SWING, {"engine": engine})
        (totals,) = play(setup, [factory], range(episodes), scoring_seed(seed))
        rewards[engine] = setup.spec.rewards(totals)
    return rewards


def _conclusion(
    groups: dict[tuple[str, str], list[Record]], label: str, swings: list[Record]
) -> list[str]:
    hardest = list(TASKS)[-1]
    told = [
        f"{name}, with {runs[0]['weights']} weights, balanced in {success_in_words(runs)}."
        for (task, name), runs in groups.items()
        if task == hardest
    ]
    equations, pymunk = (np.median([run[engine] for run in swings]) for engine in ENGINES)
    return [
        f"With two poles and no velocities, {' '.join(told)} The published methods searched "
        "other networks, and a network's size does much to decide these counts.",
        f"In the swing-up, {label} earned a median reward of {equations:.0f} on the equations, "
        f"where the published records are 932 and 935. The same models earned {pymunk:.0f} in "
        "pymunk, which they had never met.",
    ]


STUDY = Study(
    title="The harder poles",
    method=(
        "In the tasks of Gomez, Schmidhuber and Miikkulainen (2008), a network must balance one "
        "pole or two for 100,000 steps, with or without sensing velocities. Ours is one recurrent "
        "unit, and an evaluation is one network's episode. solved is the share of runs that "
        "balanced; median_evaluations is blank unless most did, and the mean, evaluations, unless "
        "all did. The published networks differ from ours, so their counts are not judged. In "
        "the swing-up, the first learner evolves on the equations, and is tested on new episodes "
        "on both engines. Intervals are 95%, over runs, or over episodes for hand."
    ),
    runs=10,
    settings=HarderPolesSettings,
    protocol=_protocol,
)
