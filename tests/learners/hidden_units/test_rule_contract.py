"""What holds for every rule in the catalogue."""

import subprocess
import sys

import numpy as np
import pytest

from learners.hidden_units.catalogue import RULES
from learners.hidden_units.network import HiddenUnitRule
from learners.hidden_units.training_set import TrainingSet, shuffled_blocks

INPUTS = np.array([[0.0, 0, 1], [0, 1, 1], [1, 0, 1], [1, 1, 1]])
EITHER = TrainingSet(INPUTS, np.array([0.0, 1, 1, 1]), np.arange(3200) % 4)


@pytest.fixture(params=RULES)
def rule(request: pytest.FixtureRequest) -> HiddenUnitRule:
    return RULES[request.param].load()()


def test_rule_learns_what_the_output_unit_can_do_alone(rule: HiddenUnitRule) -> None:
    rng = np.random.default_rng(0)
    network = rule.start(3, 2, rng)
    errors = rule.learn(network, EITHER, rng)
    assert errors[:100].sum() > errors[-100:].sum()
    assert (rule.answer(network, INPUTS).round() == EITHER.targets).all()


@pytest.mark.parametrize(
    ("data", "complaint"),
    [
        (EITHER._replace(order=np.array([4])), "from 0 to 3"),
        (EITHER._replace(order=np.array([-1])), "from 0 to 3"),
        (EITHER._replace(targets=np.ones(3)), "one row for each"),
        (EITHER._replace(targets=np.ones((4, 1))), "axes"),
        (EITHER._replace(targets=-np.ones(4)), "zeros and ones"),
        (EITHER._replace(inputs=np.ones((4, 5))), "does not fit 5 inputs"),
    ],
)
def test_rule_refuses_a_lesson_that_does_not_fit(
    rule: HiddenUnitRule, data: TrainingSet, complaint: str
) -> None:
    rng = np.random.default_rng(0)
    with pytest.raises(ValueError, match=complaint):
        rule.learn(rule.start(3, 2, rng), data, rng)


@pytest.mark.parametrize("value", [-1, np.nan, np.inf, "much"])
def test_rule_refuses_senseless_settings(rule: HiddenUnitRule, value: object) -> None:
    for key in type(rule).model_fields:
        with pytest.raises(ValueError, match=key):
            type(rule)(**{key: value})


def test_weights_that_are_not_finite_are_reported() -> None:
    rule, rng = RULES["rumelhart"].load()(), np.random.default_rng(0)
    network = rule.start(3, 2, rng)
    network.output[0] = np.nan
    with pytest.raises(FloatingPointError):
        rule.learn(network, EITHER, rng)


def test_blocks_show_every_pattern_once_and_extend_without_changing() -> None:
    short, long = (shuffled_blocks(8, steps, np.random.default_rng(0)) for steps in (21, 80))
    blocks = long.reshape(10, 8)
    assert (np.sort(blocks) == np.arange(8)).all()
    assert len(np.unique(blocks, axis=0)) == 10
    assert (short == long[:21]).all()


def test_catalogue_loads_no_compiler() -> None:
    code = "import sys, learners.hidden_units.catalogue; sys.exit('numba' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
