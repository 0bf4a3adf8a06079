"""ID3 (Quinlan 1986), on inputs that are first cut into bins."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, ClassVar

import numpy as np
from pydantic import Field

from learners.arrays import Bools, Floats, Ints
from learners.information import NEGLIGIBLE, best_thresholds, entropy, midway
from learners.supervised.trees.nodes import Node, TreeClassifier


@dataclass(eq=False, repr=False)
class ID3(TreeClassifier):
    """Splits on the input with the most information gain, with a branch for each of its bins.

    ID3 knows only discrete inputs, so each input is cut once, beforehand, into at most `bins`
    bins. It is tested at most once on any path, so a leaf can be left impure. An input in
    `word_columns` has a bin for each value, however many there are.
    """

    bins: Annotated[int, Field(ge=2, le=1000)] = 8

    takes_words: ClassVar[bool] = True
    word_columns: ClassVar[Sequence[int]] = ()

    def _grow(self, X: Floats, labels: Ints) -> Node:
        edges = [
            bin_edges(column, labels, len(X) if index in self.word_columns else self.bins)
            for index, column in enumerate(X.T)
        ]
        binned = np.empty(X.shape, np.int16)
        for column, edge in enumerate(edges):
            binned[:, column] = np.searchsorted(edge, X[:, column])

        def split(rows: Ints) -> tuple[int, Floats] | None:
            gains = [_gain(column, labels[rows]) for column in binned[rows].T]
            if max(gains) < 0:
                return None
            feature = int(np.argmax(gains))
            # A bin without examples has no branch: its two neighbours share it.
            filled, edge = np.unique(binned[rows, feature]), edges[feature]
            return feature, (edge[filled[:-1]] + edge[filled[1:] - 1]) / 2

        return self._split_until_pure(X, labels, split)


def bin_edges(values: Floats, labels: Ints, bins: int) -> Floats:
    """Where to cut one input. With no more than `bins` values it is discrete already.

    Otherwise each cut goes where it tells most about the class, as Fayyad and Irani (1993) do.
    After the first, a cut must tell more than it costs: many small bins would mislead the gain.
    """
    distinct = np.unique(values)
    if len(distinct) <= bins:
        return midway(distinct[:-1], distinct[1:])

    def best_cut(rows: Ints) -> tuple[float, float, Ints]:
        cut = best_thresholds(values[rows, None], labels[rows])
        edge, bits = midway(cut.below, cut.above)[0], cut.gain[0] * len(rows)
        if edges and bits > 0:
            bits -= _cost(labels[rows], values[rows] <= edge)
        return bits, edge, rows

    edges: list[float] = []
    offers = [best_cut(np.arange(len(values)))]
    while len(edges) < bins - 1:
        offers.sort(key=lambda offer: offer[0])
        gain, edge, rows = offers.pop()
        if gain <= NEGLIGIBLE:
            break
        edges.append(edge)
        offers += [best_cut(rows[values[rows] <= edge]), best_cut(rows[values[rows] > edge])]
    return np.sort(edges)


def _cost(labels: Ints, below: Bools) -> float:
    """The bits that it takes to describe a cut, by the minimum description length principle."""
    counts = np.array([np.bincount(labels, side) for side in (np.ones(len(labels)), below, ~below)])
    classes = np.count_nonzero(counts, axis=1)
    codes = (classes * entropy(counts)) @ [-1, 1, 1]
    return float(math.log2(len(labels) - 1) + math.log2(3 ** int(classes[0]) - 2) + codes)


def _gain(bins: Ints, labels: Ints) -> float:
    """The information that an input's bin gives about the class, or −1 if there is one bin."""
    if bins.min() == bins.max():
        return -1.0
    counts = np.zeros((bins.max() + 1, labels.max() + 1), np.int64)
    np.add.at(counts, (bins, labels), 1)
    left = counts.sum(axis=1) @ entropy(counts) / len(labels)
    return max(0.0, float(entropy(counts.sum(axis=0)) - left))
