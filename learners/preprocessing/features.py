"""The general recodings of a row of inputs, as numbered recipes.

A *term* is an input, a summary of all the inputs, one of them by rank, or one of them counted
from the first that is not zero. A *recipe* is (operation, term, term).
"""

from collections.abc import Sequence

import numpy as np
from numba import njit

from learners.arrays import Floats, Ints

SUMMARIES = (
    "count_nonzero",
    "max",
    "min",
    "min_nonzero",
    "sum",
    "argmax",
    "first_nonzero",
    "last_nonzero",
    "centre_nonzero",
)
N_SUMMARIES = len(SUMMARIES)
OPERATIONS = ("{0}", "{0} + {1}", "{0} - {1}", "|{0} - {1}|", "{0} * {1}", "{0} / {1}")
ALONE, SUM, DIFFERENCE, DISTANCE, PRODUCT, RATIO = range(len(OPERATIONS))
LARGEST = 1e30  # features are clipped to what every learner accepts


def count_terms(n_inputs: int) -> int:
    """Terms are numbered: inputs, summaries, sorted inputs, shifted inputs."""
    return 3 * n_inputs + N_SUMMARIES


def term_names(inputs: Sequence[str]) -> list[str]:
    places = range(1, len(inputs) + 1)
    ordered = [f"{kind}_{place}" for kind in ("largest", "shifted") for place in places]
    return [*inputs, *SUMMARIES, *ordered]


def names(recipes: Ints, inputs: Sequence[str]) -> list[str]:
    terms = term_names(inputs)
    return [OPERATIONS[how].format(terms[left], terms[right]) for how, left, right in recipes]


@njit(cache=True)
def compute(X: Floats, recipes: Ints) -> Floats:
    """The features (n, recipes). Every term must be below `count_terms` of X's width."""
    n = X.shape[1]
    ranks, shifts = n + N_SUMMARIES, 2 * n + N_SUMMARIES
    sorts = False
    for recipe in range(len(recipes)):
        sorts |= ranks <= recipes[recipe, 1] < shifts or ranks <= recipes[recipe, 2] < shifts
    features = np.empty((len(X), len(recipes)))
    terms = np.zeros(shifts + n)
    for row in range(len(X)):
        for column in range(n):
            terms[column] = X[row, column]
        first = _summarise(terms, n)
        for place in range(n):
            terms[shifts + place] = terms[first + place] if first + place < n else 0.0
        if sorts:
            _sort(terms, n, ranks)
        for recipe in range(len(recipes)):
            left, right = terms[recipes[recipe, 1]], terms[recipes[recipe, 2]]
            value = _combine(recipes[recipe, 0], left, right)
            features[row, recipe] = 0.0 if np.isnan(value) else min(max(value, -LARGEST), LARGEST)
    return features


@njit(cache=True, inline="always")
def _summarise(terms: Floats, n: int) -> int:
    """Write the summaries after the n inputs, in one pass, and find the first non-zero input.

    Positions count from 1, which leaves 0 for a row of zeros.
    """
    count = first = last = places = top = 0
    most, least, faintest, total = terms[0], terms[0], np.inf, 0.0
    for column in range(n):
        value = terms[column]
        total += value
        least = min(least, value)
        if value > most:
            most, top = value, column
        if value != 0.0:
            count, last, places = count + 1, column + 1, places + column + 1
            first = first or last
            faintest = min(faintest, value)
    terms[n] = count
    terms[n + 1] = most
    terms[n + 2] = least
    terms[n + 3] = faintest if count else 0.0
    terms[n + 4] = total
    terms[n + 5] = top + 1 if count else 0
    terms[n + 6] = first
    terms[n + 7] = last
    terms[n + 8] = places / max(count, 1)
    return max(first - 1, 0)


@njit(cache=True, inline="always")
def _sort(terms: Floats, n: int, start: int) -> None:
    """Copy the inputs to `start`, largest first. Insertion is quickest for rows this short."""
    for column in range(n):
        place = start + column
        while place > start and terms[place - 1] < terms[column]:
            terms[place] = terms[place - 1]
            place -= 1
        terms[place] = terms[column]


@njit(cache=True, inline="always")
def _combine(how: int, left: float, right: float) -> float:
    if how == SUM:
        return left + right
    if how == DIFFERENCE:
        return left - right
    if how == DISTANCE:
        return abs(left - right)
    if how == PRODUCT:
        return left * right
    if how == RATIO:
        return left / right if right != 0.0 else 0.0
    return left
