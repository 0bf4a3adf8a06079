"""What a source says without giving figures, judged from runs."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import mannwhitneyu

from sandbox.report.page import Section
from sandbox.results.intervals import share
from sandbox.results.tables import Table, number
from sandbox.studies.reproduction import LEAST_RUNS
from sandbox.studies.run_groups import LEVEL, GroupRun, RunGroup
from sandbox.studies.study import Findings

YES, NO, UNCLEAR = "yes", "no", "not shown"


class Statement(NamedTuple):
    text: str  # in our words, after the number of its section
    found: str
    verdict: str


def exceeds(
    text: str,
    metric: str,
    more: RunGroup,
    fewer: RunGroup,
    measure: Callable[[GroupRun], float] | None = None,
) -> Statement:
    """Whether runs of `more` tend to have the higher `metric`, which may be infinite.

    That is one of a run's scores, unless there is a `measure` for it.
    """
    first, second = (
        [measure(run) if measure else getattr(run.score, metric) for run in group.runs]
        for group in (more, fewer)
    )
    test = mannwhitneyu(first, second)
    verdict = UNCLEAR
    if test.pvalue < 1 - LEVEL:
        verdict = YES if test.statistic > len(first) * len(second) / 2 else NO
    medians = f"{_median(first)} for {more.label}, and {_median(second)} for {fewer.label}"
    return Statement(text, f"Median {metric}: {medians}.", verdict)


def in_most_runs(text: str, holds: ArrayLike, detail: str = "") -> Statement:
    """Whether something that holds or fails in each run holds in more than half of all runs."""
    _, low, high, runs = np.array(share(holds, LEVEL), dtype=float)
    verdict = YES if low > 0.5 else NO if high < 0.5 else UNCLEAR
    found = f"In {np.count_nonzero(holds)} of {runs:.0f} runs. {detail}"
    return Statement(text, found.strip(), verdict)


def with_statements(found: Findings, statements: Sequence[Statement], runs: int) -> Findings:
    """With a first section that judges any `statements`, and their count in the conclusion."""
    title = "What the thesis says without figures"
    if not statements:
        return found
    if runs < LEAST_RUNS:
        section = Section(title, ["There are too few runs to judge the thesis's statements."])
        return replace(found, sections=[section, *found.sections])
    text = (
        f"Two groups of runs are compared by Mann and Whitney's rank test, at {1 - LEVEL:.0%}. "
        "What the thesis saw in one run holds if it is so in most of ours, judged by a "
        f"{LEVEL:.0%} interval. Where the runs settle neither way, it is {UNCLEAR}."
    )
    table = Table("Statements", ["the thesis", "here", "holds"], statements)
    counts = Counter(statement.verdict for statement in statements)
    count = (
        f"Of the statements that the thesis makes without figures, the runs bear out "
        f"{counts[YES]}, go against {counts[NO]} and leave {counts[UNCLEAR]} open."
    )
    sections = [Section(title, [text], tables=[table]), *found.sections]
    return replace(found, sections=sections, conclusion=[*found.conclusion, count])


def _median(values: Sequence[float]) -> str:
    middle = float(np.median(values))
    if np.isfinite(middle):
        return number(middle, trim=True)
    return f"infinite (finite in {np.isfinite(values).sum()} of {len(values)} runs)"
