import numpy as np
from scipy import stats

from worlds.randomness import RandomStream

EPISODES, CYCLES = np.divmod(np.arange(20_000), 100)


def test_draws_are_uniform():
    assert (
        stats.kstest(RandomStream(0, "a").uniform(EPISODES, CYCLES, 3).ravel(), "uniform").pvalue
        > 0.01
    )


def test_neighbouring_seeds_purposes_episodes_cycles_and_columns_are_unrelated():
    draws = [
        RandomStream(0, "a").uniform(EPISODES, CYCLES, 2),
        RandomStream(1, "a").uniform(EPISODES, CYCLES, 1),
        RandomStream(0, "b").uniform(EPISODES, CYCLES, 1),
        RandomStream(0, "a").uniform(EPISODES + 1, CYCLES, 1),
        RandomStream(0, "a").uniform(EPISODES, CYCLES + 1, 1),
    ]
    assert abs(np.corrcoef(np.hstack(draws).T) - np.eye(6)).max() < 0.03
