"""The study's figures, and its remarks, which are worked out from the results."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from learners.hidden_units.catalogue import RULES
from sandbox import style
from sandbox.report.charts import chart, colour, line_style, log_scale
from sandbox.report.page import Section
from sandbox.results.intervals import mean
from sandbox.results.tables import number, with_interval
from sandbox.studies.error_counts.runs import LEVEL, ErrorCounts, lowest_first
from sandbox.studies.multiplexer.protocol import MultiplexerSettings
from sandbox.studies.published import Key, Published
from sandbox.studies.reproduction import LEAST_RUNS, UNJUDGED, judge
from worlds.multiplexer import Multiplexer

Table411 = Mapping[Key, Published]
FAMILIES = ("error propagation", "reinforcement", "direct search")  # as the thesis ranks them
FRAGILE = ("rumelhart", "guided-random")  # over many runs, 9% below and 4% above the thesis
MAX_CURVES = 12
DASHES = ("-", "--", ":", "-.", (0, (6, 1.5, 1, 1.5, 1, 1.5)))


def against_thesis(results: Sequence[ErrorCounts], published: Table411) -> Section:
    ranked = _ranked(results)
    claims = {runs.label: published["4.11", runs.world, runs.label, "mu"] for runs in ranked}
    with chart(size=(9, 4.2)) as (figure, axes):
        ax = axes[0, 0]
        for place, runs in enumerate(ranked):
            _, low, high, _ = runs.estimate("mu")
            ax.plot(runs.mu.mean(), place - 0.15, "o", ms=4, color=_colour(runs))
            ax.plot([low, high], [place - 0.15] * 2, color=_colour(runs))
            value, margin = claims[runs.label]
            ax.errorbar(value, place + 0.15, xerr=margin, fmt="D", ms=4, mfc="w", color=style.GREY)
        for index, family in enumerate(FAMILIES):
            ax.plot([], "o-", ms=4, color=colour(index), label=family)
        ax.plot([], "D-", ms=4, mfc="w", color=style.GREY, label="thesis")
        ax.set_yticks(range(len(ranked)), [runs.label for runs in ranked])
        ax.set_xlabel("μ, errors while learning, with 99% intervals")
        ax.invert_yaxis()
        log_scale(ax.xaxis)
        ax.grid(axis="x")
        ax.legend()
    return Section("Against the thesis", [agreement(results, published)], figure)


def leaders(results: Sequence[ErrorCounts]) -> str:
    best = [(runs.label, runs) for runs in _ranked(results)[:3]]
    return f"The fewest errors while learning (μ): {lowest_first(best)}."


def family_ranking(results: Sequence[ErrorCounts]) -> str:
    if len(results[0].mu) < LEAST_RUNS:
        return "There are too few runs to rank the families."
    best = [_ranked([runs for runs in results if _family(runs) == name])[0] for name in FAMILIES]
    order = _ranked(best)
    listed = "; ".join(f"{_family(runs)} ({runs.label}, μ = {_mu(runs)})" for runs in order)
    same = tuple(map(_family, order)) == FAMILIES
    clear = all(_clearly_better(*pair) for pair in pairwise(order))
    return (
        f"By their best rules, the families {'rank' if same else 'do not rank'} as in the thesis: "
        f"{listed}. {'Both gaps are' if clear else 'Not every gap is'} wider than the intervals."
    )


def agreement(results: Sequence[ErrorCounts], published: Table411) -> str:
    rows = [judge(runs.rows("4.11")[0], published) for runs in results]
    if any(row.verdict == UNJUDGED for row in rows):
        return "There are too few runs to compare with the thesis."
    notable = [row for row in rows if row.verdict != "agrees" or row.controller in FRAGILE]
    outcomes = "; ".join(
        f"{row.controller} {'agrees' if row.verdict == 'agrees' else f'is {row.verdict}'} "
        f"({with_interval(row.value, row.low, row.high)} against {number(row.published)})"
        for row in notable
    )
    return (
        f"The interval of μ meets the published one for "
        f"{sum(row.verdict == 'agrees' for row in rows)} of {len(rows)} rules. "
        f"Of those that miss, or that are known to lie near the edge: {outcomes}."
    )


def prediction_claim(results: Sequence[ErrorCounts]) -> str:
    by_label = {runs.label: runs for runs in results}
    penalty, random, plain = (
        by_label[label] for label in ("arp-penalty-prediction", "arp-random-prediction", "arp")
    )
    # Runs with the same number meet the same patterns, so their differences are paired.
    gap, low, high, _ = mean(random.mu - penalty.mu, level=LEVEL)
    if low is None or high is None or len(plain.mu) < LEAST_RUNS:
        return "There are too few runs to compare penalty prediction with random prediction."
    if low <= 0 <= high:
        finding = "This does not reproduce: the two cannot be told apart"
    else:
        finding = "This holds here" if low > 0 else "This does not reproduce: it is the worse"
    helps = _clearly_better(penalty, plain) and _clearly_better(random, plain)
    return (
        f"The thesis finds penalty prediction better than random prediction. {finding}. "
        f"Random prediction's μ minus penalty prediction's is {with_interval(gap, low, high)}. "
        f"{'Both' if helps else 'They do not both'} clearly beat plain A_R-P."
    )


def learning_curves(results: Sequence[ErrorCounts]) -> Section:
    with chart(size=(9, 4.4)) as (figure, axes):
        crowded = len(results) > MAX_CURVES
        _curves(figure, axes[0, 0], _ranked(results)[:MAX_CURVES] if crowded else results)
    text = (
        "Wrong answers a step, averaged over the runs and over each hundredth of a run, as in "
        "the thesis's Figure 4.5. Guessing gives 0.5."
    )
    if crowded:
        text += f" Only the {MAX_CURVES} with the lowest μ are drawn."
    return Section("Learning curves", [text], figure)


def larger_task(
    small: Sequence[ErrorCounts], large: Sequence[ErrorCounts], settings: MultiplexerSettings
) -> Section:
    multiplexer = Multiplexer(settings.address_bits)
    with chart(size=(9, 4.4)) as (figure, axes):
        _curves(figure, axes[0, 0], large)
    before, after = (
        ", ".join(runs.label for runs in _ranked(results) if _family(runs) == "reinforcement")
        for results in (small, large)
    )
    ending = {runs.label: runs.nu.mean() / len(multiplexer.targets) for runs in _ranked(large)}
    learned = ", ".join(label for label, wrong in ending.items() if wrong < 0.05) or "none"
    lost = ", ".join(label for label, wrong in ending.items() if wrong > 1 / 3) or "none"
    text = [
        f"The thesis leaves open whether its ranking survives a harder task. The table 'beyond' "
        f"has {len(large[0].mu)} runs of {settings.steps:,} steps on {multiplexer.n_bits} inputs "
        f"({len(multiplexer.targets):,} patterns), with {settings.hidden_units} hidden units: "
        "one for each data bit, as before.",
        family_ranking(large),
        f"The reinforcement rules, best first, were {before}. Now they are {after}. "
        f"Rules that end with under 5% of the patterns wrong: {learned}. "
        f"With over a third wrong: {lost}.",
        "Every rule keeps the settings tuned on the small task, so this shows how those "
        "settings carry over, and not the best that a rule can do. To retune one, use "
        f"--set address_bits={settings.address_bits} with -l and --sweep.",
    ]
    return Section(f"Beyond the thesis: {multiplexer.n_bits} inputs", text, figure)


def _curves(figure: Any, ax: Any, results: Sequence[ErrorCounts]) -> None:
    """With every rule present, colour shows the family. The legend lists the worst first."""
    styles = [line_style(index) for index in range(len(results))]
    if [runs.label for runs in results] == list(RULES):
        families = [_family(runs) for runs in results]
        styles = [
            {"color": _colour(runs), "linestyle": DASHES[families[:index].count(_family(runs))]}
            for index, runs in enumerate(results)
        ]
    for index in np.argsort([-runs.mu.mean() for runs in results]):
        runs = results[index]
        ax.plot(runs.middles, runs.curve, label=runs.label, linewidth=1.3, **styles[index])
    ax.set(xlabel="step", ylabel="errors a step", xlim=(0, results[0].steps))
    ax.xaxis.set_major_formatter("{x:,.8g}")
    ax.grid(axis="y")
    figure.legend(loc="outside right upper", handlelength=3.5, fontsize=8)


def _ranked(results: Sequence[ErrorCounts]) -> list[ErrorCounts]:
    return sorted(results, key=lambda runs: runs.mu.mean())


def _family(runs: ErrorCounts) -> str:
    """A rule's family is the module that holds it."""
    module, _ = RULES[runs.name].path.split(":")
    return module.removeprefix("learners.hidden_units.").replace("_", " ")


def _colour(runs: ErrorCounts) -> str:
    return colour(FAMILIES.index(_family(runs)))


def _mu(runs: ErrorCounts) -> str:
    return number(runs.mu.mean())


def _clearly_better(first: ErrorCounts, second: ErrorCounts) -> bool:
    high, low = first.estimate("mu").high, second.estimate("mu").low
    return high is not None and low is not None and high < low
