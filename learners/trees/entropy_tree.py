"""scikit-learn's tree, copied into our own nodes."""

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from learners.arrays import Floats, Ints
from learners.limits import check_whole
from learners.trees.nodes import Node, TreeClassifier


class EntropyTree(TreeClassifier):
    """A binary tree that splits by information gain until its leaves are pure.

    `max_depth` stops it sooner. `random_state` decides between equally good splits.
    """

    def __init__(self, max_depth: int | None = None, random_state: int | None = None) -> None:
        self.max_depth = max_depth
        self.random_state = random_state

    def check_settings(self) -> None:
        super().check_settings()
        if self.max_depth is not None:
            check_whole("max_depth", self.max_depth, 1, 10**6)

    def _grow(self, X: Floats, labels: Ints) -> Node:
        grower = DecisionTreeClassifier(criterion="entropy", **self.get_params())
        tree = grower.fit(X, labels).tree_
        counts = np.rint(tree.value[:, 0] * tree.n_node_samples[:, None]).astype(np.int64)
        nodes = [Node(row) for row in counts]
        cuts = _in_float64(tree.threshold)
        for index in np.flatnonzero(tree.children_left >= 0):
            node = nodes[index]
            node.feature, node.cuts = tree.feature[index], [cuts[index]]
            node.children = [nodes[tree.children_left[index]], nodes[tree.children_right[index]]]
        return nodes[0]


def _in_float64(thresholds: Floats) -> Floats:
    """The largest float64 that passes each of scikit-learn's tests, `float32(x) <= threshold`.

    Readings in hundredths often lie on a threshold, where that rounding decides the branch.
    """
    nearest = thresholds.astype(np.float32)
    below = np.where(nearest > thresholds, np.nextafter(nearest, -np.inf), nearest)
    halfway = (below.astype(np.float64) + np.nextafter(below, np.inf)) / 2
    return np.where(halfway.astype(np.float32) > below, np.nextafter(halfway, -np.inf), halfway)
