from typing import Any
from unittest.mock import Mock

import numpy as np
import pytest
from numpy.testing import assert_allclose

from learners.hidden_units.direct_search import (
    DirectSearch,
    GuidedRandom,
    Polytope,
    Search,
    UnguidedRandom,
)
from learners.hidden_units.training_set import TrainingSet


def proposals(rule: DirectSearch, rng: Any, errors: list[float]) -> list[float]:
    """The candidates for a single weight, when their evaluations are `errors`."""
    search = rule.search((1,), rng)
    return [next(search).item(), *(search.send(error).item() for error in errors)]


def test_unguided_search_ignores_its_results() -> None:
    expected = 2 * np.random.default_rng(0).random(3) - 1
    assert_allclose(proposals(UnguidedRandom(), np.random.default_rng(0), [5, 9]), expected)


def test_guided_search_adds_logistic_noise_to_the_best() -> None:
    u = np.random.default_rng(0).random(4)
    a, b, c, d = 2 * np.log(u / (1 - u))
    found = proposals(GuidedRandom(spread=2), np.random.default_rng(0), [5, 9, 4])
    assert_allclose(found, [a, a + b, a + c, a + c + d])


@pytest.mark.parametrize(
    ("errors", "expected"),
    [
        pytest.param([15], [-11.75], id="reflect"),
        pytest.param([5, 3], [-13.5, -22.25], id="expand"),
        pytest.param([5, 7], [-13.5, -11.75], id="expand in vain"),
        pytest.param([25, 22], [-1.3, 4.1], id="contract from the reflection"),
        pytest.param([40, 25], [0.8, -0.1], id="contract from the worst"),
        pytest.param([40, 30, 12], [0.8, 0.5, 2], id="shrink"),
    ],
)
def test_polytope_moves(errors: list[float], expected: list[float]) -> None:
    # The vertices from best to worst are 0, 1 and 4. So the centroid is ½, and the
    # reflection ½ + 2·(½ − 4) = −6.5. Each case goes on to the next reflection.
    rng = Mock(uniform=Mock(side_effect=np.array([[4.0], [0], [1]])))
    found = proposals(Polytope(vertices=3), rng, [30, 10, 20, *errors])
    assert_allclose(found, [4, 0, 1, -6.5, *expected])


class Scripted(DirectSearch):
    """A unit that never fires, then one that computes AND, then two more that never fire."""

    def search(self, shape: tuple[int, ...], rng: np.random.Generator) -> Search:
        for weights in ([0, 0, -1], [1, 1, -1.5], [0, 0, -2], [0, 0, -3]):
            yield np.array([weights], dtype=float)


def test_search_ends_with_its_best_whole_trial() -> None:
    inputs = np.array([[0.0, 0, 1], [0, 1, 1], [1, 0, 1], [1, 1, 1]])
    exclusive_or = TrainingSet(inputs, np.array([0.0, 1, 1, 0]), np.arange(601) % 4)
    rule, rng = Scripted(period=200), np.random.default_rng(0)
    network = rule.start(3, 1, rng)
    errors = rule.learn(network, exclusive_or, rng)
    assert errors[600:].sum() == 0  # the last trial is flawless, but one step long
    assert_allclose(errors[:200], errors[400:600])  # the output unit starts afresh
    assert_allclose(network.hidden, [[1, 1, -1.5]])
    assert_allclose(rule.answer(network, inputs), exclusive_or.targets)
