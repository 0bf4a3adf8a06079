"""Anderson (1986), Tables 6.2 and 6.3: each run's number of trials, and its last trial."""

from sandbox.reinforcement.trials import Score, estimates
from sandbox.studies.run_groups import LEVEL, as_published

RUNS = {
    ("6.2", "actor-critic-one-layer"): (
        (33_977, 61_888, 24_795, 22_717, 28_324, 15_218, 31_594, 44_903, 16_115, 26_402),
        (14, 4, 16, 130, 28, 100, 15, 9, 72, 14),
    ),
    ("6.3", "actor-critic"): (
        (10_123, 7_790, 5_814, 8_466, 7_212, 23_539, 19_401, 8_804, 9_756, 9_645),
        (88, 2_011, 14_535, 5_753, 28_407, 20_328, 14_302, 4_674, 20_889, 154),
    ),
}
PUBLISHED = {
    (table, "cart-pole", learner, metric): as_published(estimate)
    for (table, learner), columns in RUNS.items()
    for metric, estimate in estimates(list(map(Score, *columns)), LEVEL).items()
}
# The text gives this mean, although the table's rows average 11,055.
_MEAN = ("6.3", "cart-pole", "actor-critic", "trials")
PUBLISHED[_MEAN] = PUBLISHED[_MEAN]._replace(value=10_983)
