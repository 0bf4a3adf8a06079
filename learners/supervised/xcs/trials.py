"""XCS's learning cycle, after Butz and Wilson (2001), with Wilson's (2001) whole-number intervals.

Their symbols are in the comments. The reward is 1 for the right class and 0 for any other.
Unlike theirs, a trial covers only the class that it tries, parents are chosen by tournament and
crossed uniformly, and only parents subsume.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from learners.arrays import Bools, Ints
from learners.supervised.conditions import Bytes

RATE = 0.2  # β
TOLERANCE = 0.01  # ε0: a smaller error counts as none
FALL_OFF, POWER = 0.1, 5  # α and ν: how accuracy falls beyond that
VETERAN = 20  # θdel and θsub: the experience after which a rule is judged
UNFIT = 0.1  # δ: below this share of the mean fitness, a veteran is deleted sooner
FIRST_FITNESS = 0.01
INHERITED = 0.1  # the share of its parents' fitness that a child starts with
TOURNAMENT = 0.4  # τ: the share of an action set that competes to be a parent
COVER_INTERVALS = 4.0  # in a covering rule, on average; this sets P# for any number of inputs
MUTABLE_INPUTS = 12  # with more, an ignored input mutates less often, or rules would match nothing
SPARE = 3  # places beyond the population's size, for one trial's covering rule and children

# What is known of a rule: p, ε, F, num, exp, as and ts. A free place has no copies.
RULE = np.dtype(
    [(name, np.float64) for name in ("prediction", "error", "fitness", "niche")]
    + [(name, np.int64) for name in ("action", "copies", "experience", "bred")]
)


class Population(NamedTuple):
    low: Bytes  # (inputs, places), so that matching runs along the rules in vector registers
    high: Bytes
    rules: np.ndarray  # a RULE for each place
    top: Ints  # each input's highest level
    size: int  # N: the most rules, counting copies
    period: int  # θGA
    crossover: float  # χ
    mutation: float  # μ
    reach: float


@njit(cache=True)
def run_trials(
    population: Population,
    X: Bytes,
    labels: Ints,
    classes: int,
    order: Ints,
    start: int,
    rng: np.random.Generator,
) -> Bools:
    """Try a random action on each example in `order`. Gives where the best guess was wrong."""
    rules, wrong = population.rules, np.empty(len(order), np.bool_)
    for trial, example in enumerate(order):
        row, action = X[example], int(rng.random() * classes)
        matching = _match(population, row)
        wrong[trial] = _best_action(rules, matching, classes) != labels[example]
        acting = np.array([place for place in matching if rules[place].action == action])
        covering = len(acting) == 0
        if covering:
            acting = np.array([_cover(population, row, action, start + trial, rng)])
        update(rules, acting, 1.0 if action == labels[example] else 0.0)
        breeding = _is_due(rules, acting, start + trial - population.period)
        if breeding:
            _breed(population, acting, row, classes, start + trial, rng)
        if covering or breeding:
            _delete_surplus(rules, population.size, rng)
    return wrong


@njit(cache=True)
def _match(population: Population, row: Bytes) -> Ints:
    low, high, rules = population.low, population.high, population.rules
    matches = np.ones(len(rules), np.bool_)
    for column in range(len(row)):
        level = row[column]
        for place in range(len(matches)):
            matches[place] &= (low[column, place] <= level) & (level <= high[column, place])
    places, count = np.empty(len(rules), np.int64), 0
    for place in range(len(matches)):
        places[count] = place
        count += matches[place] & (rules[place].copies > 0)
    return places[:count]


@njit(cache=True)
def _best_action(rules: np.ndarray, matching: Ints, classes: int) -> int:
    """The action whose rules predict the most reward, weighted by their fitness."""
    votes, weights = np.zeros(classes), np.full(classes, 1e-300)
    for place in matching:
        rule = rules[place]
        votes[rule.action] += rule.fitness * rule.prediction
        weights[rule.action] += rule.fitness
    return int(np.argmax(votes / weights))


@njit(cache=True)
def update(rules: np.ndarray, acting: Ints, reward: float) -> None:
    """Move an action set's estimates towards what happened, and share fitness by accuracy."""
    copies, accuracy = 0, np.empty(len(acting))
    for place in acting:
        copies += rules[place].copies
    for member, place in enumerate(acting):
        rule = rules[place]
        rule.experience += 1
        rate = max(RATE, 1.0 / rule.experience)  # a plain mean, until there is enough to forget
        rule.prediction += rate * (reward - rule.prediction)
        rule.error += rate * (abs(reward - rule.prediction) - rule.error)
        rule.niche += rate * (copies - rule.niche)
        accuracy[member] = rule.copies
        if rule.error >= TOLERANCE:
            accuracy[member] *= FALL_OFF * (TOLERANCE / rule.error) ** POWER
    total = accuracy.sum()
    for member, place in enumerate(acting):
        rules[place].fitness += RATE * (accuracy[member] / total - rules[place].fitness)


@njit(cache=True)
def _cover(
    population: Population, row: Bytes, action: int, time: int, rng: np.random.Generator
) -> int:
    """Add a rule that matches `row`, and give its place."""
    place = _free_place(population.rules)
    low, high = population.low[:, place], population.high[:, place]
    for column in range(len(row)):
        low[column], high[column] = 0, population.top[column]
        if rng.random() < min(COVER_INTERVALS / len(row), 0.67):
            low[column], high[column] = _around(population, row, column, rng)
    rule = population.rules[place]
    rule.action, rule.copies, rule.experience, rule.bred = action, 1, 0, time
    rule.fitness = FIRST_FITNESS  # its first update overwrites the other estimates
    return place


@njit(cache=True)
def _around(
    population: Population, row: Bytes, column: int, rng: np.random.Generator
) -> tuple[int, int]:
    top = population.top[column]
    below = int(population.reach * top * rng.random())
    above = int(population.reach * top * rng.random())
    return max(row[column] - below, 0), min(row[column] + above, top)


@njit(cache=True)
def _is_due(rules: np.ndarray, acting: Ints, time: int) -> bool:
    """Whether the set's rules last bred before `time`, on average."""
    waited = 0
    for place in acting:
        waited += (time - rules[place].bred) * rules[place].copies
    return waited > 0


@njit(cache=True)
def _breed(
    population: Population,
    acting: Ints,
    row: Bytes,
    classes: int,
    time: int,
    rng: np.random.Generator,
) -> None:
    """Two fit rules of an action set have two children, which still match `row`."""
    rules = population.rules
    for place in acting:
        rules[place].bred = time
    parents = _tournament(rules, acting, rng), _tournament(rules, acting, rng)
    crossed = rng.random() < population.crossover
    swapped = rng.random(len(row)) < (0.5 if crossed else 0.0)
    for side in range(2):
        mother, father = parents[side], parents[1 - side if crossed else side]
        place = _free_place(rules)
        for column in range(len(row)):
            parent = father if swapped[column] else mother
            population.low[column, place] = population.low[column, parent]
            population.high[column, place] = population.high[column, parent]
        _mutate(population, place, row, rng)
        child, one, other = rules[place], rules[mother], rules[father]
        child.action, child.niche, child.experience, child.bred = one.action, one.niche, 0, time
        if rng.random() < population.mutation:
            child.action = (child.action + 1 + int(rng.random() * (classes - 1))) % classes
        child.prediction = (one.prediction + other.prediction) / 2
        child.error = (one.error + other.error) / 2
        child.fitness = INHERITED * (one.fitness / one.copies + other.fitness / other.copies) / 2
        rules[_absorber(population, place, parents)].copies += 1


@njit(cache=True)
def _tournament(rules: np.ndarray, acting: Ints, rng: np.random.Generator) -> int:
    """The fittest of a random share of the set's copies (Butz, Sastry and Goldberg 2003)."""
    winner, best = -1, -1.0
    while winner < 0:
        for place in acting:
            fitness, copies = rules[place].fitness / rules[place].copies, rules[place].copies
            if fitness > best and rng.random() > (1.0 - TOURNAMENT) ** copies:
                winner, best = place, fitness
    return winner


@njit(cache=True)
def _mutate(population: Population, place: int, row: Bytes, rng: np.random.Generator) -> None:
    """An ignored input may gain an interval. An interval may be dropped, or drawn again."""
    low, high, top = population.low[:, place], population.high[:, place], population.top
    for column in range(len(row)):
        if low[column] == 0 and high[column] == top[column]:
            if rng.random() < population.mutation * min(1.0, MUTABLE_INPUTS / len(row)):
                low[column], high[column] = _around(population, row, column, rng)
        elif rng.random() < population.mutation:
            low[column], high[column] = 0, top[column]
        elif rng.random() < 2 * population.mutation:
            below, above = _around(population, row, column, rng)
            if rng.random() < 0.5:
                low[column] = below
            else:
                high[column] = above


@njit(cache=True)
def _absorber(population: Population, child: int, parents: tuple[int, int]) -> int:
    """The rule that a child is a copy of: a parent that subsumes it, its twin, or itself."""
    rules = population.rules
    for place in parents:
        proven = rules[place].experience > VETERAN and rules[place].error < TOLERANCE
        if proven and _includes(population, place, child):
            return place
    twins = np.ones(len(rules), np.bool_)
    for bounds in (population.low, population.high):
        for column in range(len(bounds)):
            level = bounds[column, child]
            for place in range(len(twins)):
                twins[place] &= bounds[column, place] == level
    for place in range(len(twins)):
        if twins[place] and rules[place].copies and rules[place].action == rules[child].action:
            return place
    return child


@njit(cache=True)
def _includes(population: Population, general: int, specific: int) -> bool:
    """Whether one rule takes another's action wherever that one matches."""
    low, high, rules = population.low, population.high, population.rules
    for column in range(len(low)):
        if low[column, general] > low[column, specific]:
            return False
        if high[column, general] < high[column, specific]:
            return False
    return bool(rules[general].action == rules[specific].action)


@njit(cache=True)
def _free_place(rules: np.ndarray) -> int:
    place = 0
    while rules[place].copies:
        place += 1
    return place


@njit(cache=True)
def _delete_surplus(rules: np.ndarray, size: int, rng: np.random.Generator) -> None:
    """Delete copies down to `size`, mostly from crowded niches and from unfit veterans."""
    copies, fitness = 0, 0.0
    for rule in rules:
        copies += rule.copies
        fitness += rule.fitness if rule.copies else 0.0
    mean, wheel = fitness / copies, np.empty(len(rules))
    for _ in range(copies - size):
        total = 0.0
        for place, rule in enumerate(rules):
            vote = rule.niche * rule.copies
            if (rule.experience > VETERAN) & (rule.fitness < UNFIT * mean * rule.copies):
                vote *= mean * rule.copies / rule.fitness
            total += vote
            wheel[place] = total
        rules[np.searchsorted(wheel, rng.random() * total, side="right")].copies -= 1
