"""Anderson (1986), Tables 7.2 and 7.3: each run's number of trials, and its last trial."""

from sandbox.reinforcement.trials import Score, estimates
from sandbox.results.intervals import share
from sandbox.studies.run_groups import LEVEL, as_published
from sandbox.studies.study import Published

RUNS = {
    ("7.2", "actor-critic-one-layer"): (
        (2_911, 2_877, 2_884, 2_893, 2_686, 2_928, 4_481, 2_902, 3_951, 2_940),
        (28, 23, 19, 65, 651, 25, 9, 25, 38, 41),
    ),
    ("7.3", "actor-critic"): (
        (11_809, 11_418, 11_584, 11_559, 11_967, 12_093, 11_856, 11_636, 12_432, 12_041),
        (7, 22, 7, 7, 7, 7, 7, 7, 7, 7),
    ),
}
PUBLISHED = {
    (table, "hanoi", learner, metric): as_published(estimate)
    for (table, learner), (trials, last) in RUNS.items()
    for metric, estimate in {
        **estimates(list(map(Score, trials, last)), LEVEL),
        "optimal": share([steps == 7 for steps in last], LEVEL),
    }.items()
} | {("baselines", "hanoi", "random", "steps"): Published(140)}  # section 7.2.4
# The text rounds this mean down from 11,839.5.
_MEAN = ("7.3", "hanoi", "actor-critic", "trials")
PUBLISHED[_MEAN] = PUBLISHED[_MEAN]._replace(value=11_839)
