"""Anderson (1986), chapter 7: the pole-balancing networks learn the Tower of Hanoi."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field

from controllers.learned.online import OnlinePolicy
from sandbox.names.controllers import find_controller
from sandbox.names.worlds import find_world
from sandbox.results.intervals import POSITIVE, Estimate, mean, share
from sandbox.results.rows import Row
from sandbox.scoring.play import play
from sandbox.simulation.rollout import scoring_seed
from sandbox.simulation.setup import WorldSetup
from sandbox.studies.hanoi import figures, statements
from sandbox.studies.run_groups import (
    LEVEL,
    ONE_LAYER,
    TWO_LAYERS,
    Experiment,
    RunGroup,
    by_world,
    count_runs,
    fresh_policies,
    published_from_runs,
    score_estimates,
    train_groups,
    with_weights,
)
from sandbox.studies.statements import with_statements
from sandbox.studies.study import Findings, Request, Study
from worlds.settings import Settings
from worlds.trials import Score

TABLES = {ONE_LAYER: "7.2", TWO_LAYERS: "7.3"}
METRICS = ("trials", "median_trials", "steps", "optimal")
BASELINE_EPISODES = 100  # for each run


class HanoiSettings(Settings):
    steps: int = Field(default=100_000, ge=1, le=10**8, description="in a run")
    disks: int = Field(default=3, ge=1, le=5)
    transfer: bool = Field(default=True, description="go on to other puzzles")


def _protocol(request: Request[HanoiSettings]) -> Findings:
    settings = request.settings
    world, setup = _puzzle(settings.disks)
    labels = [choice.label for choice in request.learners_or(TABLES)]
    experiments = [
        Experiment(world, setup, {label: _fresh(label, setup, request, 0)}) for label in labels
    ]
    groups = train_groups("learners", experiments, settings.steps, request)
    rows = [row for c in groups for row in _rows(c, TABLES.get(c.label, "beyond"), settings.disks)]
    rows += [_baseline(name, world, setup, request) for name in ("random", "hand")]
    sections = [
        figures.learning_curves(groups, settings.disks),
        figures.evaluations(groups, settings.disks),
        *figures.hidden_units(groups, settings.disks),
        *figures.weights(groups, settings.disks),
    ]
    named, said = {group.label: group for group in groups}, []
    if ONE_LAYER in named:
        said += statements.about_one_layer(named[ONE_LAYER])
    if TWO_LAYERS in named and settings.disks > 1:  # One disk is never two moves from the goal.
        said += statements.about_two_layers(named[TWO_LAYERS], settings.disks)

    moved = []
    if settings.transfer and not request.learners:
        experiments = _transfers(named[TWO_LAYERS], request)
        moved = train_groups("transfer", experiments, settings.steps, request)
        puzzles = list(by_world(moved).values())
        sizes = [settings.disks + 1, settings.disks, settings.disks]
        for puzzle, disks in zip(puzzles, sizes, strict=True):
            rows += [row for group in puzzle for row in _rows(group, "transfer", disks)]
        sections.append(figures.transfer(puzzles, sizes))
        said += statements.about_transfer(*puzzles)
    records = [record for group in groups + moved for record in group.records()]
    successes = count_runs(groups, lambda score: _is_optimal(score, settings.disks))
    conclusion = [f"Runs that ended on the shortest solution: {successes}."]
    return with_statements(Findings(rows, records, sections, conclusion), said, request.runs)


def _puzzle(disks: int, *changes: str) -> tuple[str, WorldSetup]:
    """As in the thesis, a trial has no time limit."""
    world = ",".join(["hanoi" if disks == 3 else f"hanoi,disks={disks}", *changes])
    return world, find_world(world, {"cycles": 10**9})


def _fresh(
    label: str, setup: WorldSetup, request: Request[HanoiSettings], first_run: int
) -> list[OnlinePolicy]:
    return fresh_policies(label, setup, request.seed, range(first_run, first_run + request.runs))


def _is_optimal(score: Score, disks: int) -> bool:
    return bool(score.steps == 2**disks - 1)


def _measures(scores: Sequence[Score], disks: int = 3) -> dict[str, Estimate]:
    optimal = share([_is_optimal(score, disks) for score in scores], LEVEL)
    steps = _mean_moves([score.steps for score in scores], disks)
    return {**score_estimates(scores), "steps": steps, "optimal": optimal}


def _mean_moves(moves: ArrayLike, disks: int) -> Estimate:
    """Only the moves beyond the shortest solution are uncertain."""
    fewest = 2**disks - 1
    *ends, n = mean(np.subtract(moves, fewest), POSITIVE, LEVEL)
    value, low, high = (None if end is None else end + fewest for end in ends)
    return Estimate(value, low, high, n)


def _rows(group: RunGroup, table: str, disks: int) -> list[Row]:
    found = _measures(group.scores, disks)
    return [Row(group.world, group.label, name, *found[name], table=table) for name in METRICS]


def _baseline(name: str, world: str, setup: WorldSetup, request: Request[HanoiSettings]) -> Row:
    episodes = range(BASELINE_EPISODES * request.runs)
    (totals,) = play(setup, [find_controller(name, setup)], episodes, scoring_seed(request.seed))
    estimate = _mean_moves(totals["cycle"], request.settings.disks)
    return Row(world, name, "steps", *estimate, table="baselines")


def _transfers(source: RunGroup, request: Request[HanoiSettings]) -> list[Experiment]:
    """Section 7.3: one more disk, a new start and a new goal. Each goes from tower to tower."""
    label, disks, trained = source.label, request.settings.disks, source.policies
    puzzles = _puzzle(disks + 1), _puzzle(disks, "start=2"), _puzzle(disks, "goal=2")
    larger, fresh = (_fresh(label, setup, request, request.runs) for _, setup in puzzles[:2])
    pretrained = f"{label} (pretrained)"
    critics = with_weights(fresh, trained, ("critic_hidden", "critic_output"))
    arms = (
        {label: larger, pretrained: list(map(_with_new_disk, trained, larger))},
        {label: fresh, pretrained: trained, f"{label} (pretrained critic)": critics},
        {label: fresh, pretrained: trained},
    )
    return [
        Experiment(*puzzle, each, first_run=request.runs)
        for puzzle, each in zip(puzzles, arms, strict=True)
    ]


def _with_new_disk(trained: OnlinePolicy, larger: OnlinePolicy) -> OnlinePolicy:
    """Section 7.3: three more inputs, after the constant, for a new largest disk."""
    weights = {name: np.insert(old, [1, 1, 1], 0, axis=1) for name, old in trained.weights.items()}
    return replace(larger, weights=weights)


STUDY = Study(
    title="Learning the Tower of Hanoi",
    method=(
        "Anderson (1986), chapter 7. A run is 100,000 moves with three disks. Reinforcement is 1 "
        "at the goal and −0.1 otherwise, and the actor also gets −1 for undoing its last move. "
        "trials is the mean number of solutions in a run, so more is better. steps is the mean "
        "length of the shorter of a run's last two trials, and optimal is the share of runs in "
        "which that is the shortest solution. Intervals are 99%. The thesis gives none, so its "
        "own are worked out from the ten runs that it lists."
    ),
    runs=30,
    settings=HanoiSettings,
    protocol=_protocol,
    published=published_from_runs(__name__, _measures),
)
