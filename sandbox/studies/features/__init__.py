"""Anderson (1986), chapter 2 and appendix A: what new features are good for."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from learners.hidden_units.lesson import Lesson, shuffled_blocks
from learners.hidden_units.single_layer import Layer, Perceptron, RewardPenaltyLayer
from sandbox.names.choices import Choice
from sandbox.results.rows import Row
from sandbox.studies.counting.claims import Claims
from sandbox.studies.counting.line_up import build
from sandbox.studies.counting.runs import Runs, batches, score
from sandbox.studies.counting.sweeps import sweep_sections
from sandbox.studies.features.figures import learning_curves
from sandbox.studies.features.tasks import Phase, Setup, Task, tasks
from sandbox.studies.study import Findings, Request, Study
from worlds.randomness import derive_seed

KINDS: Mapping[str, type[Layer]] = {"perceptron": Perceptron, "arp": RewardPenaltyLayer}
CLAIMS = Claims(__name__, KINDS)
JOB = 10**6  # steps of each phase, for a job of about half a second


def _protocol(request: Request[Setup]) -> Findings:
    choices = request.learners or [Choice.parse(name) for name in KINDS]
    layers = build(choices, KINDS)
    rows: list[Row] = []
    records: list[dict[str, Any]] = []
    curves, steps = [], {}
    for task in tasks(request.settings):
        chosen = {each.label: layers[each.label] for each in choices if each.name == task.learner}
        if not chosen:
            continue
        results = _measure(task, chosen, request)
        for runs in (runs for phases in results for runs in phases):
            rows += runs.rows(task.table if runs.plain else "sweep", task.metrics)
            records += runs.records()
            steps[runs.world] = runs.steps
        best = min(results, key=lambda phases: sum(runs.mu.mean() for runs in phases))
        curves.append(learning_curves(task, best))
    claims = CLAIMS.matching(layers, steps)
    rows = [claims.beside(row) if row.table == "sweep" else row for row in rows]
    return Findings(rows, records, [*sweep_sections(layers, rows, claims), *curves])


def _measure(task: Task, layers: Mapping[str, Layer], request: Request[Setup]) -> list[list[Runs]]:
    """For each learner, its runs of each phase."""
    jobs = batches(request.runs, JOB // task.steps)
    calls = [(layer, task, request.seed, job) for layer in layers.values() for job in jobs]
    done = iter(request.workers.map(task.name, _job, calls))
    results = []
    for label in layers:
        by_run = [scores for _ in jobs for scores in next(done)]
        by_phase = zip(task.phases, zip(*by_run, strict=True), strict=True)
        results.append(
            [Runs.gather(task.world(phase), label, task.steps, each) for phase, each in by_phase]
        )
    return results


def _job(layer: Layer, task: Task, seed: int, runs: Sequence[int]) -> list[list[dict[str, Any]]]:
    return [[_run(layer, task, phase, seed, run) for phase in task.phases] for run in runs]


def _run(layer: Layer, task: Task, phase: Phase, seed: int, run: int) -> dict[str, Any]:
    # As in the thesis, representations meet the same order of patterns, but differ in chance.
    shuffler = np.random.default_rng(derive_seed(seed, task.name, "order", phase.number or 1, run))
    rng = np.random.default_rng(derive_seed(seed, task.world(phase), run))
    n_patterns, n_inputs = phase.inputs.shape
    if task.in_blocks:
        order = shuffled_blocks(n_patterns, task.steps, shuffler)
    else:
        order = shuffler.integers(n_patterns, size=task.steps)
    weights = np.zeros((phase.targets.shape[1], n_inputs))
    errors = layer.learn(weights, Lesson(phase.inputs, phase.targets, order), rng)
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
    settings=Setup,
    protocol=_protocol,
    published=CLAIMS.by_key("2.1", "2.2", "2.3"),
)
