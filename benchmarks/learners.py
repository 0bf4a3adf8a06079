"""From Python, in CPU time on one thread, with each learner's usual settings.

The examples are of conditional approach. Learners from reward have the cart-pole: their figure
counts the cycles that they learned from, and the time includes any test of the result.
"""

import warnings
from collections.abc import Iterator
from functools import partial
from statistics import median

from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPRegressor

import sandbox
from benchmarks.tables import Figure
from benchmarks.timing import TURNS, Job, rate, ratio, seconds
from controllers.learned.catalogue import REWARD_LEARNERS
from learners.catalogue import SUPERVISED
from sandbox.names.trainers import find_trainer
from sandbox.names.worlds import find_world

EXAMPLES = {80: 0.5, 2000: 5}  # with the seconds that a fit should take at most
STEPS = {3000: 2000, 30_000: 10_000}  # with the least steps a second


def fits() -> Iterator[Figure]:
    datasets = {size: sandbox.record("conditional-approach", examples=size) for size in EXAMPLES}
    senses = datasets[max(EXAMPLES)].senses.repeat(20, axis=0)
    for name in SUPERVISED:
        figure = partial(Figure, "Learner", f"`{name}`")
        model = sandbox.train(name, datasets[min(EXAMPLES)])  # This loads compiled code.
        for size, most in EXAMPLES.items():
            fit = partial(sandbox.train, name, datasets[size])
            yield figure(f"Seconds to fit {size:,} examples", seconds(fit), most=most)
        answers = median(rate((partial(model.predict, senses), len(senses))) for _ in range(TURNS))
        yield figure("Answers a second, after 80", answers, 500_000)


def steps_a_second(learner: str, steps: int) -> float:
    runs = []
    learn = partial(sandbox.learn, "cart-pole", learner, steps=steps, jobs=1)
    spent = seconds(lambda: runs.extend(learn().runs[learner]))
    return runs[0].cycles / spent


def against_scikit_learn() -> float:
    """Epochs of a 7-9-2 network, updated after each of 80 rows."""
    data = sandbox.record("conditional-approach")
    ours: Job = lambda: sandbox.train("backprop,epochs=10000", data), 10_000
    settings = {"solver": "sgd", "learning_rate_init": 0.5, "nesterovs_momentum": False}
    mlp = MLPRegressor(hidden_layer_sizes=9, activation="logistic", batch_size=1, **settings)
    mlp.set_params(max_iter=20, n_iter_no_change=20, random_state=0)
    warnings.simplefilter("ignore", ConvergenceWarning)
    return ratio(ours, (lambda: mlp.fit(data.senses, data.actions), 20))


def ppo_against_the_baseline() -> float:
    """All of `learn pursuit`, with its updates, its validation and its test."""
    steps = find_trainer("ppo", find_world("pursuit")).steps
    return ratio((partial(sandbox.learn, "pursuit", jobs=1), steps))


def measure() -> Iterator[Figure]:
    yield from fits()
    column = "Epochs, × `MLPRegressor(batch_size=1)`"
    yield Figure("Network", "`backprop`, 7-9-2", column, against_scikit_learn(), 300)
    yield Figure("Learning", "`ppo` on `pursuit`", "× the baseline", ppo_against_the_baseline(), 8)
    for name in REWARD_LEARNERS:
        steps_a_second(name, min(STEPS))  # This loads compiled code.
        for steps, least in STEPS.items():
            column = f"Steps a second, with `steps={steps}`"
            yield Figure("From reward", f"`{name}`", column, steps_a_second(name, steps), least)
