"""Entropy, and the threshold on each input that gains the most information."""

from typing import NamedTuple

import numpy as np
from numba import njit
from scipy.special import entr

from learners.arrays import Floats, Ints

NEGLIGIBLE = 1e-9  # bits; gains that are closer than this differ only by rounding
SORTED_AT_ONCE = 10**6  # cells; sorting makes several copies of them


class Thresholds(NamedTuple):
    """The best cut of each column. One that cannot be cut has a gain of −1."""

    gain: Floats  # in bits
    n_below: Ints
    below: Floats  # the values on either side of the cut
    above: Floats


def entropy(counts: Ints) -> Floats:
    """The entropy in bits of the counts along the last axis."""
    shares = counts / np.maximum(counts.sum(axis=-1, keepdims=True), 1)
    bits: Floats = entr(shares).sum(axis=-1) / np.log(2)
    return bits


def midway(below: Floats, above: Floats) -> Floats:
    """A cut with below <= cut < above, even between neighbouring floats."""
    middle = (below + above) / 2
    return np.where(middle < above, middle, below)


def best_thresholds(X: Floats, labels: Ints, min_cases: int = 1) -> Thresholds:
    """For each column, the cut with the most gain that leaves `min_cases` on both sides."""
    width = max(1, SORTED_AT_ONCE // len(X))
    blocks = (X[:, start : start + width] for start in range(0, X.shape[1], width))
    found = [SortedColumns(block).best_thresholds(labels, min_cases) for block in blocks]
    return Thresholds(*map(np.concatenate, zip(*found, strict=True)))


class SortedColumns:
    """A table that is sorted once, to be cut for several sets of labels."""

    def __init__(self, X: Floats) -> None:
        self._order = np.ascontiguousarray(X.T).argsort(axis=1)
        self._values = np.ascontiguousarray(np.take_along_axis(X.T, self._order, axis=1))

    def best_thresholds(self, labels: Ints, min_cases: int = 1) -> Thresholds:
        values, columns = self._values, np.arange(len(self._values))
        gain, n_below = _scan(values, labels[self._order], np.bincount(labels), min_cases)
        return Thresholds(gain, n_below, values[columns, n_below - 1], values[columns, n_below])


@njit(cache=True)
def _scan(values: Floats, labels: Ints, counts: Ints, min_cases: int) -> tuple[Floats, Ints]:
    """Move a cut along each sorted row of `values`, keeping both sides' entropy up to date.

    With f(c) = c·log2(c), n times the entropy of n examples is f(n) − Σ f(count of each class).
    """
    columns, n = values.shape
    f = np.zeros(n + 1)
    for count in range(1, n + 1):
        f[count] = count * np.log2(count)
    whole = 0.0
    for count in counts:
        whole += f[count]
    gains, n_below = np.full(columns, -1.0), np.zeros(columns, np.int64)
    for column in range(columns):
        moved, parts = np.zeros_like(counts), whole
        for cut in range(1, n - min_cases + 1):
            label = labels[column, cut - 1]
            left, right = moved[label], counts[label] - moved[label]
            parts += f[left + 1] - f[left] + f[right - 1] - f[right]
            moved[label] += 1
            if cut >= min_cases and values[column, cut - 1] < values[column, cut]:
                gain = max(0.0, (f[n] - whole - f[cut] - f[n - cut] + parts) / n)
                if gain > gains[column] + NEGLIGIBLE:
                    gains[column], n_below[column] = gain, cut
    return gains, n_below
