"""Actions as classes."""

import numpy as np

from learners.arrays import Floats, Ints

MAX_PROTOTYPES = 32


def group(Y: Floats, most: int = MAX_PROTOTYPES) -> tuple[Floats, Ints]:
    """Prototype actions (classes, outputs), and the class of each row of Y (n, outputs).

    Each distinct row is its own prototype. If there are too many, the most scattered group is
    cut in two until there are `most` groups, and their means stand for them.
    """
    prototypes, labels = np.unique(Y, axis=0, return_inverse=True)
    if len(prototypes) > most:
        from sklearn.tree import DecisionTreeRegressor  # slow to import

        # A tree from Y to Y does just that and, unlike k-means, alike on any number of threads.
        spread = np.ptp(Y, axis=0)
        scaled = (Y - Y.min(axis=0)) / np.where(spread > 0, spread, 1.0)
        cutter = DecisionTreeRegressor(max_leaf_nodes=most, random_state=0)
        groups, labels = np.unique(cutter.fit(scaled, scaled).apply(scaled), return_inverse=True)
        prototypes = np.array([Y[labels == label].mean(axis=0) for label in range(len(groups))])
    return prototypes, labels.reshape(-1).astype(np.int64)
