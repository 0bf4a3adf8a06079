import numpy as np
import pytest

from learners.supervised.conditions import Levels


@pytest.mark.parametrize("rows", [5, 2000])
def test_kept_conditions_match_the_examples_that_their_levels_matched(rows):
    rng = np.random.default_rng(0)
    X = np.column_stack([rng.normal(1e6, 9, rows), rng.integers(2, size=rows), np.ones(rows)])
    levels = Levels(X)
    low, high = np.sort(rng.integers(levels.top[:, None] + 1, size=(2, 3, 50)), axis=0)
    conditions, table = levels.conditions(low, high), levels.table[:, :, None]
    wanted = ((low <= table) & (table <= high)).all(axis=1)
    assert wanted.any() and np.array_equal([conditions.match(row) for row in X], wanted)


def test_a_condition_names_only_the_inputs_that_it_tests_in_their_own_units():
    levels = Levels(np.array([[100.0, 0], [200, 1], [400, 1]]))
    conditions = levels.conditions(np.array([[1, 0, 0], [0, 1, 0]]), np.array([[1, 1, 2], [1] * 3]))
    assert [conditions.sentence(rule, ["range", "bump"]) for rule in range(3)] == [
        "if 150 <= range <= 300",
        "if range <= 300 and bump >= 0.5",
        "always",
    ]
