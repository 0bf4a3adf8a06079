"""How one rule is trained on the multiplexer and scored."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from pydantic import Field

from learners.hidden_units.lesson import Lesson, shuffled_blocks
from learners.hidden_units.network import Network, Rule
from sandbox.jobs.workers import Workers
from sandbox.studies.counting.line_up import watching
from sandbox.studies.counting.runs import Runs, batches, score
from worlds.arrays import Floats
from worlds.multiplexer import Multiplexer
from worlds.randomness import derive_seed
from worlds.settings import Settings

JOB = 10**7  # steps × hidden units, for a job of about half a second


class Setup(Settings):
    steps: int = Field(default=300_000, ge=1, le=10**7, description="examples shown in a run")
    hidden_units: int = Field(default=4, ge=1, le=64, description="units in the hidden layer")
    address_bits: int = Field(default=2, ge=1, le=3, description="1, 2 or 3 give 3, 6 or 11 inputs")

    @property
    def world(self) -> str:
        inputs = self.address_bits + 2**self.address_bits
        return "multiplexer" if inputs == 6 else f"multiplexer-{inputs}"


def train(rule: Rule, setup: Setup, seed: int, run: int) -> tuple[Network, Floats]:
    """The final network and each step's error. A shorter run is the start of a longer one."""
    task = Multiplexer(setup.address_bits)
    shuffler, rng = (
        np.random.default_rng(derive_seed(seed, use, run)) for use in ("order", "rule")
    )
    order = shuffled_blocks(len(task.inputs), setup.steps, shuffler)
    network = rule.start(task.inputs.shape[1], setup.hidden_units, rng)
    return network, rule.learn(network, Lesson(task.inputs, task.targets, order), rng)


def measure(
    rules: Mapping[str, Rule], setup: Setup, runs: int, seed: int, workers: Workers
) -> list[Runs]:
    """Every rule meets the same patterns in the same order, run for run."""
    jobs = batches(runs, JOB // (setup.steps * setup.hidden_units))
    calls = [(label, rule, setup, seed, job) for label, rule in rules.items() for job in jobs]
    scores: dict[str, list[Any]] = {label: [] for label in rules}
    for (label, *_), done in zip(calls, workers.map(setup.world, _job, calls), strict=True):
        scores[label] += done
    return [Runs.gather(setup.world, label, setup.steps, scores[label]) for label in rules]


def _job(label: str, rule: Rule, setup: Setup, seed: int, runs: range) -> list[dict[str, Any]]:
    task = Multiplexer(setup.address_bits)
    with watching(label):
        return [
            score(errors, rule.answer(network, task.inputs), task.targets)
            for network, errors in (train(rule, setup, seed, run) for run in runs)
        ]
