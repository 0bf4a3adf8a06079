"""The classifier system as an estimator: its training schedule, and the rules that it keeps."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from numba import njit
from pydantic import Field

from learners.arrays import Floats, Ints
from learners.estimators import Classifier
from learners.explanation import Explanation
from learners.preprocessing.scaling import Scale
from learners.saved import Arrays, Saved, damaged
from learners.settings import BelowOne, Epochs, Seed
from learners.supervised.classifier_system.brigade import CHAIN, Population, in_use, run_epochs
from learners.supervised.classifier_system.genetics import breed, populate

MAX_RULES = 10_000
TRIALS_AT_ONCE = 50_000  # Ctrl-C can stop compiled code only between calls
POSTS = -1  # the label of an intermediate rule
RULES_SHOWN = 20
INTERVALS_SHOWN = 7


@dataclass(eq=False, repr=False)
class ClassifierSystem(Classifier):
    """A `population` of rules, each with an interval on every input and a strength.

    A new rule reaches up to `reach` either side of an example, on inputs scaled to 0..1. Every
    `period` epochs the weakest `turnover` are replaced by children, each of whose bounds moves
    with probability `mutation`. `loss_curve_` is the share of wrong answers in each epoch.

    Training keeps the rules that win on some example, highest bid first. The first that matches
    a row wins it; if none does, the nearest final rule acts.
    """

    population: Annotated[int, Field(ge=2, le=MAX_RULES)] = 250
    epochs: Epochs = 500
    period: Epochs = 50
    turnover: BelowOne = 0.2
    mutation: BelowOne = 0.1
    reach: Annotated[float, Field(gt=0, lt=1)] = 0.1
    random_state: Seed | None = None

    def _learn(self, X: Floats, labels: Ints) -> None:
        self.scale_, rng, reach = Scale.of(X), self._generator(), float(self.reach)
        scaled, stride = self.scale_.apply(X), max(1, TRIALS_AT_ONCE // len(X))
        rules = populate(scaled, self.population, reach, rng)
        self.loss_curve_ = np.empty(self.epochs)
        for start in range(0, self.epochs, self.period):
            if start:
                breed(rules, self.turnover, self.mutation, reach, rng)
            generation = self.loss_curve_[start : start + self.period]
            for part in np.split(generation, range(stride, len(generation), stride)):
                orders = rng.permuted(np.tile(np.arange(len(X)), (len(part), 1)), axis=1)
                part[:] = run_epochs(rules, scaled, labels, orders, reach, rng)
        self._keep(rules, scaled, labels)

    def _keep(self, rules: Population, X: Floats, labels: Ints) -> None:
        used = in_use(rules, X)
        if not used[: rules.finals].any():
            used[rules.strength[: rules.finals].argmax()] = True
        ranked = np.argsort(-rules.stake * rules.strength, kind="stable")
        kept = ranked[used[ranked]]
        self.low_, self.high_ = rules.low.take(kept, axis=1), rules.high.take(kept, axis=1)
        self.strength_, self.message_ = rules.strength[kept], X[rules.example[kept]]
        self.label_ = np.where(kept < rules.finals, labels[rules.example[kept]], POSTS)
        self._link()

    def _link(self) -> None:
        """Follow every chain now: a rule always posts the same message, so it always ends alike."""
        self._chains = [np.arange(len(self.label_))]
        for link in range(1, CHAIN):
            last = self._chains[-1]
            following = self._winners(self.message_[last], finals_only=link == CHAIN - 1)
            self._chains.append(np.where(self.label_[last] == POSTS, following, last))
        self._outcomes: Ints = self.label_[self._chains[-1]]

    def _winners(self, messages: Floats, finals_only: bool = False) -> Ints:
        return _winners(messages, self.low_, self.high_, self.label_, finals_only)

    def answer(self, X: Floats) -> Ints:
        return self._outcomes[self._winners(self.scale_.apply(X))]

    def explain(self, row: Floats, inputs: Sequence[str], answers: Sequence[str]) -> Explanation:
        message = self.scale_.apply(row)
        rule = self._winners(message[None])[0]
        matches = ((self.low_[:, rule] <= message) & (message <= self.high_[:, rule])).all()
        how = "wins" if matches else "is nearest"
        intervals = self._intervals(rule, inputs)
        if len(intervals) > INTERVALS_SHOWN:
            intervals[INTERVALS_SHOWN - 1 :] = [f"and {len(inputs) - INTERVALS_SHOWN + 1} more"]
        chain = list(dict.fromkeys(winners[rule] for winners in self._chains))
        return Explanation(
            (
                f"rule {rule + 1} {how}, strength {self.strength_[rule]:.1f}",
                *intervals,
                *(f"passes a message to rule {later + 1}" for later in chain[1:]),
                f"so {answers[self._outcomes[rule]]}",
            )
        )

    def rules(self, inputs: Sequence[str], answers: Sequence[str]) -> list[str]:
        lines = []
        for rule in np.argsort(-self.strength_, kind="stable")[:RULES_SHOWN]:
            action = answers[self._outcomes[rule]]
            if self.label_[rule] == POSTS:
                action = f"post a message that leads to {action}"
            condition = " and ".join(self._intervals(rule, inputs))
            lines.append(
                f"rule {rule + 1}, strength {self.strength_[rule]:.1f}: if {condition}: {action}"
            )
        weaker = len(self.strength_) - RULES_SHOWN
        return [*lines, f"and {weaker} weaker"] if weaker > 0 else lines

    def _intervals(self, rule: int, inputs: Sequence[str]) -> list[str]:
        low, high = self.scale_.undo(self.low_[:, rule]), self.scale_.undo(self.high_[:, rule])
        return list(map("{:.2f} <= {} <= {:.2f}".format, low, inputs, high))

    def to_arrays(self) -> Arrays:
        names = ("low", "high", "strength", "message", "label", "loss_curve")
        return {name: getattr(self, f"{name}_") for name in names} | self.scale_.to_arrays("input")

    def _restore(self, saved: Saved) -> None:
        self.label_ = saved.ints("label", (None,), POSTS, len(self.classes_))
        inputs, count = self.n_features_in_, len(self.label_)
        if count > MAX_RULES or (self.label_ == POSTS).all():
            raise damaged("it has too many rules, or none that acts")
        self.low_, self.high_ = (saved.floats(name, (inputs, count)) for name in ("low", "high"))
        self.strength_ = saved.floats("strength", (count,), least=0)
        self.message_ = saved.floats("message", (count, inputs))
        self.loss_curve_ = saved.floats("loss_curve", (None,), least=0)
        self.scale_ = Scale.restore(saved, "input", inputs)
        self._link()


@njit(cache=True)
def _winners(messages: Floats, low: Floats, high: Floats, label: Ints, finals_only: bool) -> Ints:
    """For each message the first rule that matches it, or else the nearest final rule."""
    winners = np.empty(len(messages), np.int64)
    gaps = np.empty(len(label))
    for row in range(len(messages)):
        gaps[:] = 0.0
        for column in range(len(low)):
            value = messages[row, column]
            for rule in range(len(label)):
                gaps[rule] += max(low[column, rule] - value, value - high[column, rule], 0.0) ** 2
        winner, least = -1, np.inf
        for rule in range(len(label)):
            if (gaps[rule] < least or winner < 0) and (
                label[rule] != POSTS or (gaps[rule] == 0.0 and not finals_only)
            ):
                winner, least = rule, gaps[rule]
        winners[row] = winner
    return winners
