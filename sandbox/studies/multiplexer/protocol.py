"""How one rule is trained on the multiplexer and scored."""

from collections.abc import Mapping

import numpy as np
from pydantic import Field

from learners.hidden_units.network import HiddenUnitRule, TwoLayerNet
from learners.hidden_units.training_set import TrainingSet, shuffled_blocks
from sandbox.studies.error_counts.runs import Counts, ErrorCounts, repeat, score
from sandbox.studies.study import Request
from worlds.arrays import Floats
from worlds.errors import InputError
from worlds.multiplexer import Multiplexer
from worlds.randomness import derive_seed
from worlds.settings import Settings

JOB_SIZE = 10**7  # steps × hidden units, for a job of about half a second


class MultiplexerSettings(Settings):
    steps: int = Field(default=300_000, ge=1, le=10**7, description="examples shown in a run")
    hidden_units: int = Field(default=4, ge=1, le=64, description="units in the hidden layer")
    address_bits: int = Field(default=2, ge=1, le=3, description="1, 2 or 3 give 3, 6 or 11 inputs")

    @property
    def world(self) -> str:
        inputs = self.address_bits + 2**self.address_bits
        return "multiplexer" if inputs == 6 else f"multiplexer-{inputs}"


def train(
    rule: HiddenUnitRule, settings: MultiplexerSettings, seed: int, run: int
) -> tuple[TwoLayerNet, Floats]:
    """The final network and each step's error. A shorter run is the start of a longer one."""
    multiplexer = Multiplexer(settings.address_bits)
    shuffler = np.random.default_rng(derive_seed(seed, "order", run))
    rng = np.random.default_rng(derive_seed(seed, "rule", run))
    order = shuffled_blocks(len(multiplexer.inputs), settings.steps, shuffler)
    network = rule.start(multiplexer.inputs.shape[1], settings.hidden_units, rng)
    data = TrainingSet(multiplexer.inputs, multiplexer.targets, order)
    return network, rule.learn(network, data, rng)


def measure(
    rules: Mapping[str, HiddenUnitRule], request: Request[MultiplexerSettings]
) -> list[ErrorCounts]:
    """Every rule meets the same patterns in the same order, run for run."""
    settings = request.settings
    calls = [(label, rule, settings) for label, rule in rules.items()]
    size = JOB_SIZE // (settings.steps * settings.hidden_units)
    done = zip(rules, repeat(settings.world, _run, calls, size, request), strict=True)
    return [ErrorCounts.gather(settings.world, label, settings.steps, runs) for label, runs in done]


def _run(
    label: str, rule: HiddenUnitRule, settings: MultiplexerSettings, seed: int, run: int
) -> Counts:
    multiplexer = Multiplexer(settings.address_bits)
    try:
        network, errors = train(rule, settings, seed, run)
        return score(errors, rule.answer(network, multiplexer.inputs), multiplexer.targets)
    except FloatingPointError as error:  # Its errors would mean nothing, so the study stops.
        raise InputError(f"{label}: learning blew up ({error}). Try smaller values.") from None
