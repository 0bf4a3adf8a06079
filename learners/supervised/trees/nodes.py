"""A tree as flat arrays, and the classifier that walks, prints and saves one."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np
from numba import njit

from learners.arrays import Arrays, Floats, Ints, Saved, damaged
from learners.estimators import Classifier
from learners.explanation import Explanation
from learners.preprocessing.words import WordInput
from learners.supervised.digits import MOST_DIGITS, exactly

LEEWAY = 0.01  # the share of its gap by which a cut may move, to be written more shortly

# From the rows that reach a node, the input to test and its cuts; None if they cannot be parted.
Splitter = Callable[[Ints], tuple[int, Floats] | None]


@dataclass(eq=False)
class Node:
    """A node while a tree grows. Child i takes values up to `cuts[i]`; the last takes the rest."""

    counts: Ints  # training examples of each class that reach it
    feature: int = 0
    cuts: Sequence[float] = ()
    children: list[Self] = field(default_factory=list)

    def breadth_first(self) -> list[Self]:
        nodes = [self]
        for node in nodes:
            nodes.extend(node.children)
        return nodes


def shortest_threshold(cut: float, values: Floats) -> float:
    """The number with the fewest digits that is close to `cut` and parts `values` as it does.

    A tree that cuts there can print its rules both briefly and exactly.
    """
    below, above = values[values <= cut].max(), values[values > cut].min()
    for digits in range(1, MOST_DIGITS):
        short = float(f"{cut:.{digits}g}")
        if below <= short < above and abs(short - cut) <= LEEWAY * (above - below):
            return short
    return cut


class Nodes:
    """A tree in breadth-first order, so that each node's children are side by side."""

    def __init__(self, branches: Ints, feature: Ints, bound: Floats, label: Ints, size: Ints):
        self.branches = branches  # the number of children, 0 at a leaf
        self.feature = feature  # the input that is tested
        self.bound = bound  # the most that the parent's input may be; a last child ignores it
        self.label = label  # the commonest class
        self.size = size  # the number of training examples
        self.first = 1 + np.cumsum(branches) - branches  # the first child

    @classmethod
    def flatten(cls, root: Node) -> Self:
        nodes = root.breadth_first()
        bounds = [cut for node in nodes if node.children for cut in (*node.cuts, 0.0)]
        return cls(
            np.array([len(node.children) for node in nodes], np.int64),
            np.array([node.feature for node in nodes], np.int64),
            np.array([0.0, *bounds]),
            np.array([node.counts.argmax() for node in nodes], np.int64),
            np.array([node.counts.sum() for node in nodes], np.int64),
        )

    @classmethod
    def restore(cls, saved: Saved, n_inputs: int, n_classes: int) -> Self:
        bound = saved.floats("bound", (None,))
        count = len(bound)
        nodes = cls(
            saved.ints("branches", (count,), 0, count),
            saved.ints("feature", (count,), 0, n_inputs),
            bound,
            saved.ints("label", (count,), 0, n_classes),
            saved.ints("size", (count,), 0, 2**53),
        )
        # With one parent each, and every child after its parent, each walk ends at a leaf.
        if nodes.branches.sum() != count - 1 or (nodes.first <= np.arange(count)).any():
            raise damaged("its nodes do not form a tree")
        return nodes

    def to_arrays(self) -> Arrays:
        names = ("branches", "feature", "bound", "label", "size")
        return {name: getattr(self, name) for name in names}

    def leaves(self, X: Floats) -> Ints:
        """The node at which each row's walk ends."""
        return _walk(X, self.branches, self.first, self.feature, self.bound)

    def parent(self, node: int) -> int:
        return int(np.searchsorted(self.first, node, side="right")) - 1

    def children(self, node: int) -> range:
        return range(self.first[node], self.first[node] + self.branches[node])

    def condition(self, node: int, inputs: Sequence[str]) -> str:
        """The test that leads from a node's parent to it."""
        parent = self.parent(node)
        name, siblings = inputs[self.feature[parent]], self.children(parent)
        if isinstance(name, WordInput):
            above = -np.inf if node == siblings[0] else self.bound[node - 1]
            return name.between(above, np.inf if node == siblings[-1] else self.bound[node])
        low, high = exactly(self.bound[node - 1]), exactly(self.bound[node])
        if node == siblings[0]:
            return f"{name} <= {high}"
        if node == siblings[-1]:
            return f"{name} > {low}"
        return f"{low} < {name} <= {high}"

    def verdict(self, leaf: int, answers: Sequence[str]) -> str:
        size = self.size[leaf]
        return f"{answers[self.label[leaf]]} ({size} example{'' if size == 1 else 's'})"


class TreeClassifier(Classifier):
    """Any of the trees. A subclass only says how to grow it."""

    @abstractmethod
    def _grow(self, X: Floats, labels: Ints) -> Node: ...

    def _learn(self, X: Floats, labels: Ints) -> None:
        self.nodes_ = Nodes.flatten(self._grow(X, labels))

    def _node(self, labels: Ints) -> Node:
        return Node(np.bincount(labels, minlength=len(self.classes_)))

    def _split_until_pure(self, X: Floats, labels: Ints, split: Splitter) -> Node:
        """A tree in which `split` divides each node that has examples of several classes."""
        root = self._node(labels)
        waiting = [(root, np.arange(len(X)))]
        while waiting:
            node, rows = waiting.pop()
            if np.count_nonzero(node.counts) > 1 and (found := split(rows)):
                node.feature, cuts = found
                values = X[rows, node.feature]
                node.cuts = [shortest_threshold(cut, values) for cut in cuts]
                branches = np.searchsorted(cuts, values)
                parts = [rows[branches == branch] for branch in range(len(cuts) + 1)]
                node.children = [self._node(labels[part]) for part in parts]
                waiting += zip(node.children, parts, strict=True)
        return root

    def answer(self, X: Floats) -> Ints:
        return self.nodes_.label[self.nodes_.leaves(X)]

    def explain(self, row: Floats, inputs: Sequence[str], answers: Sequence[str]) -> Explanation:
        node = int(self.nodes_.leaves(row[None])[0])
        lines = [f"so {self.nodes_.verdict(node, answers)}"]
        while node:
            lines.append(self.nodes_.condition(node, inputs))
            node = self.nodes_.parent(node)
        return Explanation(tuple(reversed(lines)))

    def rules(self, inputs: Sequence[str], answers: Sequence[str]) -> list[str]:
        nodes, lines = self.nodes_, []
        waiting = [(child, 0) for child in reversed(nodes.children(0))]
        while waiting:
            node, depth = waiting.pop()
            verdict = "" if nodes.branches[node] else f" {nodes.verdict(node, answers)}"
            lines.append(f"{'    ' * depth}if {nodes.condition(node, inputs)}:{verdict}")
            waiting += [(child, depth + 1) for child in reversed(nodes.children(node))]
        return lines or [f"always {nodes.verdict(0, answers)}"]

    def to_arrays(self) -> Arrays:
        return self.nodes_.to_arrays()

    def _restore(self, saved: Saved) -> None:
        self.nodes_ = Nodes.restore(saved, self.n_features_in_, len(self.classes_))


@njit(cache=True)
def _walk(X: Floats, branches: Ints, first: Ints, feature: Ints, bound: Floats) -> Ints:
    leaves = np.empty(len(X), np.int64)
    for row in range(len(X)):
        node = 0
        while branches[node]:
            value, last = X[row, feature[node]], first[node] + branches[node] - 1
            node = first[node]
            while node < last and value > bound[node]:
                node += 1
        leaves[row] = node
    return leaves
