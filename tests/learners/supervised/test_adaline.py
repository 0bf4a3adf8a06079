import numpy as np
import pytest

from learners.supervised.adaline import Adaline, adapt


def cart_pole(rows, seed):
    X = np.random.default_rng(seed).uniform(-1, 1, (rows, 4)) * [1.2, 0.75, 0.1, 1.0]
    return X, np.sign(X @ [1, 2, 30, 5])


def test_a_step_removes_its_share_of_the_error():
    weights, inputs = np.array([[0.0, 0.25]]), np.array([[1.0, 2.0]])
    loss = adapt(weights, inputs, np.array([[-1.0]]), np.array([0]), 0.5, True)
    assert loss == 1.5**2
    assert weights[0] == pytest.approx([-0.15, -0.05])  # 0.5 · −1.5 · (1, 2) / 5


@pytest.mark.parametrize(("relax", "after"), [(True, 3.0), (False, 1.0)])
def test_relaxing_leaves_a_sum_beyond_its_target_alone(relax, after):
    weights, one = np.array([[3.0]]), np.ones((1, 1))
    adapt(weights, one, one, np.array([0]), 1.0, relax)
    assert weights == after


def test_it_imitates_a_linear_teacher_from_eighty_raw_rows():
    scores = [
        Adaline(random_state=seed).fit(*cart_pole(80, seed)).score(*cart_pole(2000, 99))
        for seed in range(10)
    ]
    assert np.mean(scores) > 0.96


def test_it_recovers_the_teachers_weights():
    weights = Adaline(random_state=0).fit(*cart_pole(3000, 0)).weights_[0]
    assert weights / weights[3] * 30 == pytest.approx([0, 1, 2, 30, 5], abs=0.1)


def test_each_of_several_classes_has_a_unit():
    X = np.array([[0.0, 0], [1, 0], [0, 1]])
    adaline = Adaline(random_state=0).fit(X, ["a", "b", "c"])
    assert adaline.weights_.shape == (3, 3)
    assert adaline.predict(X).tolist() == ["a", "b", "c"]


def test_an_unstable_rate_is_refused():
    with pytest.raises(ValueError, match="blow up"):
        Adaline(rate=2).fit(*cart_pole(9, 0))


def test_its_printed_sum_keeps_the_digits_that_an_offset_needs():
    senses = 1e6 + np.arange(10.0)
    rule = Adaline(random_state=0).fit(senses[:, None], senses > 1e6 + 4).rules(["x"], "ab")[0]
    condition = rule.removeprefix("if ").partition(":")[0]
    assert eval(condition, {"x": senses}).tolist() == [False] * 5 + [True] * 5
