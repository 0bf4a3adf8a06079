"""Type-1 effects and recodings, scored by cross-validation and put into words."""

from typing import Any, NamedTuple

import numpy as np

from learners import features
from learners.effects import LEAVES, Exposure, Guesses, exposures, strengths
from sandbox.analysis.examples import Examples
from sandbox.analysis.findings import Finding, Part
from sandbox.analysis.glossary import explain
from sandbox.intervals import Estimate, bootstrap
from sandbox.tables import Table, with_interval
from worlds.arrays import Floats, Ints

MAX_ROWS = 2000
MAX_OUTCOMES = 8  # that get a test of their own
MAX_LEADS = 2
FOLDS = 5
FEW_ROWS, FEW_GROUPS = 30, 10  # below which the scores come with a warning
AMPLE_ROWS = 500  # to place a small tree's thresholds
STRONG = 0.8  # the share of information that counts as most of a rule
NOTABLE = 0.25  # the gain in that share for which a recoding is pointed out
VIEWS = ("best input", "all inputs", "with recodings")


class Lead(NamedTuple):
    """A recoding that is worth a sentence."""

    gain: float
    text: str
    recipe: Ints


class CrossValidation:
    """A shuffled sample of the rows, dealt into folds a whole episode or stretch at a time."""

    def __init__(self, examples: Examples, source: str, seed: int) -> None:
        self.examples, self.source = examples, source
        rng = np.random.default_rng(seed)
        rows = rng.permutation(len(examples.inputs))
        # The first row of two groups leads, so that there is always something to hold out.
        leaders = np.unique(examples.groups[rows], return_index=True)[1][:2]
        rows = rows[np.union1d(leaders, range(min(len(rows), MAX_ROWS)))]
        self.X, self.labels = examples.inputs[rows], examples.outcome.codes[rows]
        groups, self.groups = np.unique(examples.groups[rows], return_inverse=True)
        self.folds = rng.permutation(len(groups))[self.groups] % FOLDS

    def strength(self) -> Part:
        found = dict(zip(VIEWS, strengths(self.X, self.labels, self.folds), strict=True))
        rows, cells = [], []
        for view, guesses in found.items():
            scores = {
                "information": self._information(guesses),
                "error": self._ratio(guesses.wrong.astype(float), np.ones(len(self.X))),
            }
            rows += [Finding(self.source, view, m, *scores[m], table="strength") for m in scores]
            cells.append([view, *(with_interval(*score[:3]) for score in scores.values())])
        title = f"Strength of effects: trees of at most {LEAVES} leaves, on held-out rows"
        table = Table(title, ["tree on", "information", "error"], cells)
        return Part(rows, [table], [self._verdict(*found.values()), self._scale()])

    def recodings(self) -> Part:
        counts, cases = np.bincount(self.labels), self.examples.outcome.cases
        commonest = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
        # Of two outcomes, the test for the rarer is also the test for the other.
        classes = commonest[-1:] if len(commonest) == 2 else commonest[:MAX_OUTCOMES]
        found = exposures(self.X, self.labels, self.folds, classes.tolist())
        rows, cells, leads = [], [], []
        for label, (plain, recoded) in zip(classes, found, strict=True):
            before = self._finding("inputs", cases[label], plain)
            after = self._finding("recodings", cases[label], recoded)
            rows += [before, after]
            repeats = f"{recoded.repeats} of {self.folds.max() + 1}"
            cells.append([cases[label], *_cells(before), *_cells(after), repeats])
            gain = (after.value or 0) - (before.value or 0)
            if gain >= NOTABLE and (after.value or 0) >= 0.5:
                verb = "exposes" if self._gains(plain.guesses, recoded.guesses) else "may expose"
                text = f"{after.controller} {verb} a rule: {after.outcome} when {after.rule}."
                leads.append(Lead(gain, text, recoded.cut.recipe))
        header = ["outcome", "best input", "information", "best recoding", "information", "folds"]
        table = Table("One test for each outcome against the rest, on held-out rows", header, cells)
        footnote = (
            "Each fold chooses its own test, and the score is theirs. The test shown was chosen "
            "on all folds together; 'folds' counts those that chose the same recoding."
        )
        return Part(rows, [table], [*self._best_of(leads), footnote])

    def _best_of(self, leads: list[Lead]) -> list[str]:
        if len(self.X) < FEW_ROWS:
            return []
        if not leads:
            return ["No single recoding shows much more of an outcome than the best input does."]
        best = sorted(leads, key=lambda lead: -lead.gain)[:MAX_LEADS]
        recipes = np.array([lead.recipe for lead in best])
        return [*(lead.text for lead in best), *explain(recipes, self.examples)]

    def _finding(self, table: str, outcome: str, exposure: Exposure) -> Finding:
        recipe, threshold, above = exposure.cut
        (name,) = features.names(recipe[None], self.examples.names)
        return Finding(
            self.source,
            name,
            "information",
            *self._information(exposure.guesses),
            table=table,
            outcome=outcome,
            rule=f"{name} {'>' if above else '<='} {threshold:.4g}",
            repeats=int(exposure.repeats),
        )

    def _verdict(self, one: Guesses, plain: Guesses, recoded: Guesses) -> str:
        if len(self.X) < FEW_ROWS:
            return f"{len(self.X)} rows are too few for held-out scores to mean much."
        if (self._information(one).value or 0) >= STRONG:
            return "The rule is type-1: one input holds most of it."
        if (self._information(plain).value or 0) >= STRONG:
            return (
                "The rule is type-1: a few thresholds on the inputs hold most of it. "
                "Judging by the best input alone would have missed that."
            )
        verdict = (
            "The rule looks type-2: thresholds on the inputs miss much, and recoding shows more."
            if self._gains(plain, recoded)
            else "Thresholds on the inputs miss much, and recoding is not clearly better."
        )
        caution = f" Under {AMPLE_ROWS} rows, that can also be for want of examples."
        return verdict + caution * (len(self.X) < AMPLE_ROWS)

    def _scale(self) -> str:
        groups = self.groups.max() + 1
        unit = "episodes" if self.examples.by_episode else "stretches of the file"
        caution = " So few make the intervals unreliable." * int(groups < FEW_GROUPS)
        return (
            "Information is the share of doubt about the outcome that is removed: 1 is all, and "
            f"0 or less is none. The {len(self.X):,} rows scored form {groups:,} {unit}, which "
            f"are held out whole and resampled for the 95% intervals.{caution}"
        )

    def _information(self, guesses: Guesses) -> Estimate:
        return self._ratio(guesses.blind_bits - guesses.bits, guesses.blind_bits)

    def _gains(self, before: Guesses, after: Guesses) -> bool:
        """Whether `after` is better beyond chance, on the same rows."""
        return (self._ratio(before.bits - after.bits, before.blind_bits).low or 0) > 0

    def _ratio(self, amounts: Floats, totals: Floats) -> Estimate:
        def statistic(sums: Floats, axis: int) -> Any:
            return sums[0].sum(axis) / sums[1].sum(axis)

        by_group = [np.bincount(self.groups, weights) for weights in (amounts, totals)]
        return bootstrap(by_group, statistic)._replace(n=len(self.X))


def _cells(row: Finding) -> list[str]:
    return [row.rule or "", with_interval(row.value, row.low, row.high)]
