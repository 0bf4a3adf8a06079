"""Anderson (1986), chapter 7: the pole-balancing networks learn the Tower of Hanoi."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from pydantic import Field

from learners.online.policy import Policy
from sandbox.experiments.controllers import find_controller
from sandbox.experiments.evaluation import play
from sandbox.names.worlds import WorldSetup, find_world
from sandbox.reinforcement.learner_specs import find_online_learner
from sandbox.reinforcement.trials import Score, estimates
from sandbox.results.intervals import POSITIVE, Estimate, mean, share
from sandbox.results.rows import Row
from sandbox.studies.hanoi import figures
from sandbox.studies.run_groups import (
    LEVEL,
    Experiment,
    RunGroup,
    published_from_runs,
    train_groups,
)
from sandbox.studies.study import Findings, Request, Study
from worlds.randomness import derive_seed
from worlds.settings import Settings

TABLES = {"actor-critic-one-layer": "7.2", "actor-critic": "7.3"}
METRICS = ("trials", "median_trials", "steps", "optimal")
BASELINE_EPISODES = 100  # for each run


class HanoiSettings(Settings):
    steps: int = Field(default=100_000, ge=1, le=10**8, description="in a run")
    disks: int = Field(default=3, ge=1, le=5)
    transfer: bool = Field(default=True, description="go on to one more disk")


def _protocol(request: Request[HanoiSettings]) -> Findings:
    settings = request.settings
    world, setup = _puzzle(settings.disks)
    labels = [choice.label for choice in request.learners] or list(TABLES)
    experiments = [
        Experiment(world, setup, {label: _fresh(label, setup, request, 0)}) for label in labels
    ]
    groups = train_groups("learners", experiments, settings.steps, request)
    rows = [row for c in groups for row in _rows(c, TABLES.get(c.label, "beyond"), settings.disks)]
    rows += [_baseline(name, world, setup, request) for name in ("random", "hand")]
    sections = [
        figures.learning_curves(groups, settings.disks),
        figures.evaluations(groups, settings.disks),
    ]

    moved = []
    if settings.transfer and not request.learners:
        experiment = _transfer(groups[labels.index("actor-critic")], request)
        moved = train_groups("transfer", [experiment], settings.steps, request)
        rows += [row for group in moved for row in _rows(group, "transfer", settings.disks + 1)]
        sections.append(figures.transfer(moved, settings.disks + 1))
    records = [record for group in groups + moved for record in group.records()]
    return Findings(rows, records, sections)


def _puzzle(disks: int) -> tuple[str, WorldSetup]:
    """As in the thesis, a trial has no time limit."""
    world = "hanoi" if disks == 3 else f"hanoi,disks={disks}"
    return world, find_world(world, {"cycles": 10**9})


def _fresh(
    label: str, setup: WorldSetup, request: Request[HanoiSettings], first_run: int
) -> list[Policy]:
    learner_spec = find_online_learner(label, setup)
    return [learner_spec.policy(request.seed, first_run + run) for run in range(request.runs)]


def _measures(scores: Sequence[Score], disks: int = 3) -> dict[str, Estimate]:
    optimal = share([score.steps == 2**disks - 1 for score in scores], LEVEL)
    return {**estimates(scores, LEVEL), "optimal": optimal}


def _rows(group: RunGroup, table: str, disks: int) -> list[Row]:
    found = _measures(group.scores, disks)
    return [Row(group.world, group.label, name, *found[name], table=table) for name in METRICS]


def _baseline(name: str, world: str, setup: WorldSetup, request: Request[HanoiSettings]) -> Row:
    episodes = range(BASELINE_EPISODES * request.runs)
    tally = play(
        setup, find_controller(name, setup), episodes, derive_seed(request.seed, "testing")
    )
    estimate = mean(tally.totals["cycle"], POSITIVE, LEVEL)
    return Row(world, name, "steps", *estimate, table="baselines")


def _transfer(source: RunGroup, request: Request[HanoiSettings]) -> Experiment:
    world, setup = _puzzle(request.settings.disks + 1)
    fresh = _fresh(source.label, setup, request, request.runs)
    trained = [_with_new_disk(run.policy, new) for run, new in zip(source.runs, fresh, strict=True)]
    arms = {source.label: fresh, f"{source.label} (pretrained)": trained}
    return Experiment(world, setup, arms, first_run=request.runs)


def _with_new_disk(trained: Policy, larger: Policy) -> Policy:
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
