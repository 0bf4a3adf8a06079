"""Anderson (1986), chapter 6: learning to balance a pole from failure alone."""

import math

from pydantic import Field

from learners.online.actor_critic import TwoLayers
from learners.online.actor_only import ActorOnly
from sandbox.names.worlds import find_world
from sandbox.studies.pole_balancing import figures, statements
from sandbox.studies.pole_balancing.statements import ACTOR_ONLY, LINEAR_ACTOR
from sandbox.studies.run_groups import (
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
from worlds.cartpole.balancing import BALANCED
from worlds.settings import Settings

WORLD = "cart-pole"
THESIS = {"engine": "equations", "start": "random", "cycles": BALANCED}
TABLES = {ONE_LAYER: "6.2", TWO_LAYERS: "6.3"}
FAST = ("actor-critic-fast", "weight-guessing")
LEARNERS = (TWO_LAYERS, ONE_LAYER, LINEAR_ACTOR, ACTOR_ONLY, "ase-ace", "boxes", *FAST)
NETWORKS = (TwoLayers, ActorOnly)  # the thesis's own
RUNS = 30
FAST_RUNS = 100  # Their runs are cheap, and the claim is about 99%.
NEW_POLES = ("cart-pole,pole.length=2", "cart-pole,pole.mass=1")


class PoleSettings(Settings):
    steps: int = Field(default=500_000, ge=1, le=10**8, description="in a run")
    transfer: bool = Field(default=True, description="go on to a longer and a heavier pole")


def _protocol(request: Request[PoleSettings]) -> Findings:
    labels = [choice.label for choice in request.learners_or(LEARNERS)]
    experiments = [_experiment(label, request) for label in labels]
    groups = train_groups("learners", experiments, request.settings.steps, request)
    networks = [group for group in groups if isinstance(group.runs[0].policy.rule, NETWORKS)]
    rows = []
    for group in sorted(networks, key=lambda each: TABLES.get(each.label, "beyond")):
        table = TABLES.get(group.label, "beyond")
        rows += group.rows(table, ("trials", "median_trials", "steps"))
    rows += [row for group in groups for row in group.rows("beyond", ("failures", "balanced"))]
    sections = [
        figures.learning_curves(groups),
        figures.surfaces(groups),
        *figures.hidden_units(networks),
        *figures.weights(networks),
    ]
    said = statements.about_learners({group.label: group for group in groups})

    moved = []
    if request.settings.transfer and not request.learners:
        source = groups[labels.index(TWO_LAYERS)]
        experiments = [_transfer(world, source, request) for world in NEW_POLES]
        moved = train_groups("transfer", experiments, request.settings.steps, request)
        metrics = ("failures", "balanced", "steps")
        rows += [row for group in moved for row in group.rows("transfer", metrics)]
        sections.append(figures.transfer(moved))
        for fresh, *pretrained in by_world(moved).values():
            said += statements.about_transfer(fresh, pretrained)
    records = [record for group in groups + moved for record in group.records()]
    successes = count_runs(groups, lambda score: score.failures != math.inf)
    conclusion = [f"Runs that balanced the pole: {successes}."]
    return with_statements(Findings(rows, records, sections, conclusion), said, request.runs)


def _experiment(label: str, request: Request[PoleSettings]) -> Experiment:
    setup = find_world(WORLD, THESIS)
    runs = max(request.runs, FAST_RUNS) if label in FAST and request.runs >= RUNS else request.runs
    policies = fresh_policies(label, setup, request.seed, range(runs))
    if isinstance(policies[0].rule, NETWORKS):
        # The thesis's runs go on after balancing.
        setup = find_world(WORLD, {**THESIS, "cycles": request.settings.steps + 1})
    return Experiment(WORLD, setup, {label: policies})


def _transfer(world: str, source: RunGroup, request: Request[PoleSettings]) -> Experiment:
    """Section 6.5: start afresh, with all that was learned, or with only its features."""
    setup = find_world(world, THESIS)
    fresh = fresh_policies(source.label, setup, request.seed, range(request.runs, 2 * request.runs))
    features = with_weights(fresh, source.policies, ("critic_hidden", "actor_hidden"))
    arms = {
        source.label: fresh,
        f"{source.label} (pretrained)": source.policies,
        f"{source.label} (pretrained hidden units)": features,
    }
    return Experiment(world, setup, arms, first_run=request.runs)


STUDY = Study(
    title="Balancing a pole from failure alone",
    method=(
        "Anderson (1986), chapter 6. A run is 500,000 steps of the thesis's equations. Each trial "
        "starts at random, often beyond saving, and the only reinforcement is −1 at failure. "
        "trials is the mean number in a run, so fewer is better, and steps is the mean length of "
        "a run's last trial. A run has balanced once a trial lasts 100,000 steps; failures is the "
        "median number before that, and is blank unless most runs balanced. Intervals are 99%. "
        "The thesis gives none, so its own are worked out from the ten runs that it lists. "
        "Our copy lacks its two-layer rates, so these come from Anderson's later program."
    ),
    runs=RUNS,
    settings=PoleSettings,
    protocol=_protocol,
    published=published_from_runs(__name__, score_estimates),
)
