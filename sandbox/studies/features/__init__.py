"""Anderson (1986), chapter 2 and appendix A: what new features are good for."""

from collections.abc import Mapping
from itertools import chain
from typing import Any

import numpy as np

from learners.hidden_units.single_layer import Perceptron, RewardPenaltyLayer, SingleLayerRule
from learners.hidden_units.training_set import TrainingSet, shuffled_blocks
from sandbox.results.rows import Row
from sandbox.studies.error_counts.claims import SWEEP, Claims, make_learners
from sandbox.studies.error_counts.runs import Counts, ErrorCounts, lowest_first, repeat, score
from sandbox.studies.error_counts.sweeps import sweep_sections
from sandbox.studies.features.figures import learning_curves
from sandbox.studies.features.problems import FeatureProblem, FeatureSettings, Phase, problems
from sandbox.studies.study import Findings, Request, Study
from worlds.randomness import derive_seed

KINDS: Mapping[str, type[SingleLayerRule]] = {"perceptron": Perceptron, "arp": RewardPenaltyLayer}
CLAIMS = Claims(__name__, KINDS)
JOB_SIZE = 10**6  # steps of each phase, for a job of about half a second


def _protocol(request: Request[FeatureSettings]) -> Findings:
    choices = request.learners_or(KINDS)
    layers = make_learners(choices, KINDS)
    rows: list[Row] = []
    records: list[dict[str, Any]] = []
    curves, conclusion, steps = [], [], {}
    for problem in problems(request.settings):
        chosen = {c.label: layers[c.label] for c in choices if c.name == problem.learner}
        if not chosen:
            continue
        results = _measure(problem, chosen, request)
        for runs in chain.from_iterable(results):
            rows += runs.rows(problem.table if runs.plain else SWEEP, problem.metrics)
            records += runs.records()
            steps[runs.world] = runs.steps
        best = min(results, key=lambda phases: sum(runs.mu.mean() for runs in phases))
        curves.append(learning_curves(problem, best))
        conclusion.append(_finding(problem, best))
    claims = CLAIMS.matching(layers, steps)
    rows = list(map(claims.beside, rows))
    return Findings(rows, records, [*sweep_sections(layers, rows, claims), *curves], conclusion)


def _finding(problem: FeatureProblem, phases: list[ErrorCounts]) -> str:
    """How the representations rank, for one learner. They differ only after a first phase."""
    named = [
        (phase.representation, runs)
        for phase, runs in zip(problem.phases, phases, strict=True)
        if phase.number != 1
    ]
    when = "in the second phase" if problem.phases[0].number else "while learning"
    return (
        f"On {problem.name}, the errors of {phases[0].label} {when} (μ), from the fewest: "
        f"{lowest_first(named)}."
    )


def _measure(
    problem: FeatureProblem,
    layers: Mapping[str, SingleLayerRule],
    request: Request[FeatureSettings],
) -> list[list[ErrorCounts]]:
    """For each learner, its runs of each phase."""
    calls = [(layer, problem) for layer in layers.values()]
    done = repeat(problem.name, _run, calls, JOB_SIZE // problem.steps, request)
    return [
        [
            ErrorCounts.gather(problem.world(phase), label, problem.steps, [run[n] for run in runs])
            for n, phase in enumerate(problem.phases)
        ]
        for label, runs in zip(layers, done, strict=True)
    ]


def _run(layer: SingleLayerRule, problem: FeatureProblem, seed: int, run: int) -> list[Counts]:
    return [_learn(layer, problem, phase, seed, run) for phase in problem.phases]


def _learn(
    layer: SingleLayerRule, problem: FeatureProblem, phase: Phase, seed: int, run: int
) -> Counts:
    # As in the thesis, representations meet the same order of patterns, but differ in chance.
    order_seed = derive_seed(seed, problem.name, "order", phase.number or 1, run)
    shuffler = np.random.default_rng(order_seed)
    rng = np.random.default_rng(derive_seed(seed, problem.world(phase), run))
    n_patterns, n_inputs = phase.inputs.shape
    if problem.in_blocks:
        order = shuffled_blocks(n_patterns, problem.steps, shuffler)
    else:
        order = shuffler.integers(n_patterns, size=problem.steps)
    weights = np.zeros((phase.targets.shape[1], n_inputs))
    errors = layer.learn(weights, TrainingSet(phase.inputs, phase.targets, order), rng)
    return score(errors, layer.answer(weights, phase.inputs), phase.targets)


STUDY = Study(
    title="What new features are good for",
    method=(
        "Anderson (1986), chapter 2. One layer of units learns three tasks, with and without "
        "features of the kind that hidden units might supply. A row's world names the task, the "
        "representation and the phase. mu (μ) counts the wrong outputs while learning, and "
        "nu (ν) those of the final weights over all patterns. Both are means over runs, with "
        "99% intervals, as in the thesis."
    ),
    runs=100,
    settings=FeatureSettings,
    protocol=_protocol,
    published=CLAIMS.by_key("2.1", "2.2", "2.3"),
)
