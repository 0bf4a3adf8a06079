"""How much of a rule shows in the inputs, and how much only in a recoding of them.

Every score comes from rows that played no part in choosing or fitting what is scored.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from learners.arrays import Bools, Floats, Ints
from learners.information import NEGLIGIBLE, SortedColumns, entropy, midway
from learners.preprocessing import features
from learners.preprocessing.recoding import Recoder, candidates
from learners.supervised.trees.nodes import shortest_threshold

LEAVES = 8
CHOOSING = 1000  # rows enough to choose a recoding
STEP_BITS = 2  # what each step of a recipe must earn, so that a plain input wins a near tie


class Guesses(NamedTuple):
    """How each held-out row went."""

    bits: Floats  # the surprise at its label
    blind_bits: Floats  # the same, knowing only how common each label is
    wrong: Bools
    blind_wrong: Bools


class Cut(NamedTuple):
    """The one test that best picks out a class."""

    recipe: Ints
    threshold: float
    above: bool  # whether the class is commoner above the threshold


class Exposure(NamedTuple):
    cut: Cut  # chosen on all folds together
    repeats: int  # the folds that chose the same recipe
    guesses: Guesses  # each from the cut of its own fold


def strengths(X: Floats, labels: Ints, folds: Ints) -> tuple[Guesses, Guesses, Guesses]:
    """Guesses by small trees: on the best one input, on all inputs, and on recodings too."""
    cells = np.zeros((3, folds.max() + 1, len(X)), dtype=np.int64)
    for fold, train in enumerate(_training(folds)):
        few = np.flatnonzero(train)[:CHOOSING]
        singles = [_leaves(column[:, None], labels, train) for column in X.T]
        cells[0, fold] = min(singles, key=lambda leaves: _doubt(leaves[train], labels[train]))
        cells[1, fold] = _leaves(X, labels, train)
        recoded = Recoder().fit(X[few], labels[few]).recode(X)
        cells[2, fold] = _leaves(np.hstack([X, recoded]), labels, train)
    one, plain, recoded_too = (_guess(part, labels, folds) for part in cells)
    return one, plain, recoded_too


def exposures(
    X: Floats, labels: Ints, folds: Ints, classes: Sequence[int]
) -> list[tuple[Exposure, Exposure]]:
    """For each class against the rest: the best test of an input, and of any recoding."""
    everything = np.ones(len(X), dtype=bool)
    cuts = [_cuts(X[rows], labels[rows], classes) for rows in (*_training(folds), everything)]

    def expose(label: int, kind: int) -> Exposure:
        *by_fold, final = (found[label][kind] for found in cuts)
        sides = [features.compute(X, cut.recipe[None])[:, 0] > cut.threshold for cut in by_fold]
        guesses = _guess(np.array(sides, np.int64), (labels == label).astype(np.int64), folds)
        return Exposure(final, sum((cut.recipe == final.recipe).all() for cut in by_fold), guesses)

    return [(expose(label, 0), expose(label, 1)) for label in classes]


def shortest_recoding(X: Floats, labels: Ints) -> Ints:
    """For discrete data, the recipe that describes the labels in the fewest bits.

    The description is the recipe, a label for each of its values, and the exceptions.
    """
    recipes = candidates(X, labels)
    lengths = _naming_bits(recipes, X.shape[1])
    for index, column in enumerate(features.compute(X, recipes).T):
        values, cells = np.unique(column.round(9), return_inverse=True)
        lengths[index] += len(values) * np.log2(labels.max() + 1) + _doubt(cells, labels)
    return np.asarray(recipes[_first_best(-lengths)])


def _cuts(X: Floats, labels: Ints, classes: Sequence[int]) -> dict[int, tuple[Cut, Cut]]:
    X, labels = X[:CHOOSING], labels[:CHOOSING]
    recipes = candidates(X, labels)
    table, costs = features.compute(X, recipes), _naming_bits(recipes, X.shape[1])
    columns = SortedColumns(table)

    def best_two(members: Bools) -> tuple[Cut, Cut]:
        found = columns.best_thresholds(members.astype(np.int64))
        worth, thresholds = found.gain * len(X) - costs, midway(found.below, found.above)

        def cut(column: int) -> Cut:
            values, threshold = table[:, column], float(thresholds[column])
            above = values > threshold
            if above.any():  # A constant column has nothing to part.
                threshold = shortest_threshold(threshold, values)
            commoner = (members & above).mean() > members.mean() * above.mean()
            return Cut(recipes[column], threshold, bool(commoner))

        return cut(_first_best(worth[: X.shape[1]])), cut(_first_best(worth))  # inputs come first

    return {label: best_two(labels == label) for label in classes}


def _naming_bits(recipes: Ints, n_inputs: int) -> Floats:
    """The bits that it takes to name each recipe, by its operation and its derived terms."""
    paired = recipes[:, 0] != features.ALONE
    left, right = (recipes[:, 1:] >= n_inputs).T
    return np.asarray(STEP_BITS * (1.0 * paired + left + (right & paired)))


def _first_best(worth: Floats) -> int:
    return int(np.argmax(worth >= worth.max() - NEGLIGIBLE))


def _training(folds: Ints) -> Iterator[Bools]:
    return (folds != fold for fold in range(folds.max() + 1))


def _leaves(X: Floats, labels: Ints, train: Bools) -> Ints:
    """Each row's leaf in a tree whose splits each gain more bits than it takes to place one."""
    n = np.count_nonzero(train)
    tree = DecisionTreeClassifier(
        criterion="entropy",
        max_leaf_nodes=LEAVES,
        min_impurity_decrease=np.log2(n) / n,
        random_state=0,
    )
    # scikit-learn's float32 would merge values that are tiny, or far from zero.
    ranks = np.column_stack([_rank(column, np.unique(column[train])) for column in X.T])
    return np.asarray(tree.fit(ranks[train], labels[train]).apply(ranks))


def _rank(values: Floats, known: Floats) -> Floats:
    """Each value's place among the sorted `known` ones, with fractions for those in between."""
    return np.interp(values, known, np.arange(len(known)))


def _counts(cells: Ints, labels: Ints, rows: Bools | slice = slice(None)) -> Ints:
    counts = np.zeros((cells.max() + 1, labels.max() + 1), dtype=np.int64)
    np.add.at(counts, (cells[rows], labels[rows]), 1)
    return counts


def _doubt(cells: Ints, labels: Ints) -> float:
    """The bits needed to give every label to someone who knows the cells."""
    counts = _counts(cells, labels)
    return float(entropy(counts) @ counts.sum(axis=1))


def _guess(cells: Ints, labels: Ints, folds: Ints) -> Guesses:
    """Guess each row from the training rows in its cell. `cells` is (folds, rows)."""
    chances, blind = np.empty((2, len(labels), labels.max() + 1))
    for own, train in zip(cells, _training(folds), strict=True):
        counts = _counts(own, labels, train)
        # Imaginary rows keep every chance above zero: half of each label, and one in each cell.
        prior = (counts.sum(axis=0) + 0.5) / (counts.sum() + 0.5 * counts.shape[1])
        shares = (counts + prior) / (counts.sum(axis=1, keepdims=True) + 1)
        chances[~train], blind[~train] = shares[own[~train]], prior
    truth = np.arange(len(labels)), labels
    bits, blind_bits = -np.log2([chances[truth], blind[truth]])
    return Guesses(bits, blind_bits, chances.argmax(1) != labels, blind.argmax(1) != labels)
