"""The report of a comparison."""

from collections.abc import Sequence
from itertools import cycle
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.ticker import PercentFormatter

from sandbox import style
from sandbox.experiments.summary import HAND, RANDOM, ComparisonResults, ControllerKey
from sandbox.imitation.training import Method
from sandbox.report.charts import MARKERS, chart, colour, line_style, log_scale
from sandbox.report.page import Section, write_report
from sandbox.report.trajectories import trajectories
from sandbox.results.rows import Row
from sandbox.results.tables import Table, tabulate, with_interval

if TYPE_CHECKING:
    from sandbox.experiments.comparison import WorldComparison

MAX_PICTURED = 6  # worlds, and learners in each, that get trajectories


def write_comparison_report(
    path: Path, comparisons: Sequence["WorldComparison"], results: ComparisonResults
) -> None:
    plan = comparisons[0].plan
    sizes = ", ".join(map(str, sorted(plan.examples)))
    drawn = "gathered by DAgger" if plan.dagger else f"by {plan.sampling} sampling"
    method = plan.model_dump(include=set(Method.model_fields) - {"dagger"}, exclude_defaults=True)
    changes = "".join(f", with {key}={value}" for key, value in (method | plan.set).items())
    lead = (
        f"{plan.runs} runs from seed {plan.seed}. Each learner gets {sizes} examples of "
        f"'{plan.teacher}', {drawn}{changes}, "
        "and then drives from fresh starts. Intervals are 95%, over runs."
    )
    sections = [_common_scale(results, max(plan.examples))]
    if len(plan.examples) > 1 and plan.learners:
        sections.append(_learning_curves(results))
    sections.append(Section("Scores", tables=tabulate(results.rows)))
    for world, spec in results.specs.items():
        if any(metric.minus for metric in spec.metrics):
            sections.append(_meal_against_nip(results, world, max(plan.examples)))
    sections += [_drives(comparison, results) for comparison in comparisons[:MAX_PICTURED]]
    sections.append(_paired(results))
    shown = [part for part in sections if part.figure or part.tables]
    write_report(path, "Which learners manage which task?", lead, shown)


def _gaps(results: ComparisonResults, world: str) -> list[Row]:
    return [row for row in results if (row.world, row.metric) == (world, "gap_closed")]


def _panels(results: ComparisonResults, height: float, **options: Any) -> Any:
    """A chart with room for a panel for each world, three to a row."""
    columns = min(len(results.specs), 3)
    rows = -(-len(results.specs) // columns)
    return chart(rows, columns, (9.5, height * rows), **options)


def _each_world(results: ComparisonResults, grid: Any) -> list[tuple[str, Any]]:
    panels = list(zip(results.specs, grid.flat, strict=False))
    for world, axes in panels:
        axes.set_title(world.replace(",", "\n"))
    for spare in grid.flat[len(panels) :]:
        spare.set_visible(False)
    return panels


def _common_scale(results: ComparisonResults, examples: int) -> Section:
    title = "The tasks on one scale"
    gaps = {
        world: [row for row in _gaps(results, world) if row.examples in (None, examples)]
        for world in results.specs
    }
    names = [row.controller for row in next(iter(gaps.values()))]
    if not names:
        return Section(title)
    with _panels(results, 1.1 + 0.42 * len(names), sharex=True, sharey=True) as (figure, grid):
        for world, axes in _each_world(results, grid):
            plot_gaps(axes, gaps[world])
    text = f"The share of the gap from random to hand that was closed, from {examples} examples."
    for world, spec in results.specs.items():
        if len(spec.goals) > 1:
            text += f" {world} counts the worse of {' and '.join(spec.goals)}."
    return Section(title, [text], figure)


def plot_gaps(axes: Any, rows: Sequence[Row]) -> None:
    """A bar for each row of `gap_closed`, from random at 0 to hand at 1."""
    names = [row.controller for row in rows]
    for place, row in enumerate(rows):
        if row.value is not None:
            end = max(row.value, row.high or 0, 0)
            axes.barh(place, row.value, height=0.62, color=colour(place))
            axes.plot([row.low, row.high], [place, place], color=style.INK, linewidth=1.2)
            label = {"xytext": (4, 0), "textcoords": "offset points", "va": "center"}
            axes.annotate(f"{row.value:.0%}", (end if end < 0.75 else max(end, 1), place), **label)
    if all(row.value is None for row in rows):
        note = "No scale: these runs do not\nshow hand to be better\nthan random."
        axes.barh(0, 1, color="none")  # keeps the axis from random to hand
        backing = {"color": style.WHITE}
        axes.text(0.5, 0.5, note, ha="center", va="center", bbox=backing, transform=axes.transAxes)
    axes.axvline(1, color=style.GREY, linewidth=0.8, linestyle="--")
    axes.set_xticks([0, 0.5, 1], ["0%\nrandom", "50%", "100%\nhand"])
    axes.tick_params(labelbottom=True)
    axes.set_yticks(range(len(names)), names)
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.margins(x=0.22)


def _learning_curves(results: ComparisonResults) -> Section:
    with _panels(results, 3.6, sharey=True) as (figure, grid):
        for world, axes in _each_world(results, grid):
            rows = [row for row in _gaps(results, world) if row.examples]
            learners = dict.fromkeys(row.controller for row in rows)
            first = len(_gaps(results, world)) - len(rows)  # keeps the colours of the bars
            for index, (learner, marker) in enumerate(zip(learners, cycle(MARKERS)), start=first):
                own = [
                    (r.examples, r.value, r.low, r.high) for r in rows if r.controller == learner
                ]
                sizes, values, lows, highs = np.array(own, dtype=float).T
                axes.plot(sizes, values, marker=marker, label=learner, **line_style(index))
                axes.fill_between(sizes, lows, highs, color=colour(index), alpha=0.15, linewidth=0)
            axes.axhline(1, color=style.GREY, linewidth=0.8, linestyle="--")
            axes.set_xlim(sizes[0] / 1.2, sizes[-1] * 1.2)
            log_scale(axes.xaxis)
            axes.set(xlabel="examples", xticks=sizes)
            axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        grid[0, 0].set_ylabel("gap closed")
        figure.legend(*grid[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=4)
    return Section("Learning curves", ["The same scale, as the training set grows."], figure)


def _meal_against_nip(results: ComparisonResults, world: str, examples: int) -> Section:
    keys = [key for key in results.keys(world) if key[1] in (None, examples)]
    others = [key for key in keys if key not in (HAND, RANDOM)]
    styles: dict[ControllerKey, tuple[str, str]] = {
        HAND: (style.INK, "*"),
        RANDOM: (style.GREY, "X"),
    }
    styles |= {one: (colour(n), MARKERS[n % 5]) for n, one in enumerate(others)}
    with chart(size=(9.5, 4.2)) as (figure, [[axes]]):
        for key in keys:
            nips, meals = (results.scores(world, key, metric) for metric in ("nip", "meal"))
            marker_style = {
                "color": styles[key][0],
                "marker": styles[key][1],
                "clip_on": False,
            }
            axes.scatter(nips, meals, s=16, alpha=0.4, linewidths=0, **marker_style)
            size = 260 if key == HAND else 120
            mean = {"s": size, "edgecolors": style.WHITE, "zorder": 3, "label": key[0]}
            axes.scatter(nips.mean(), meals.mean(), **mean, **marker_style)
        top = max(1, *axes.get_xlim(), *axes.get_ylim())
        axes.plot([0, top], [0, top], color=style.GREY, linewidth=0.8, linestyle="--")
        axes.set(xlabel="nip", ylabel="meal", xlim=(0, top), ylim=(0, top), aspect=1)
        axes.legend(loc="upper left", bbox_to_anchor=(1.04, 1), labelspacing=1)
    text = (
        "Small marks are single runs and large ones their means. The top left corner is perfect. "
        "A controller on the dashed line reaches small and large things equally often."
    )
    return Section(f"Meal against nip: {world}", [text], figure)


def _drives(comparison: "WorldComparison", results: ComparisonResults) -> Section:
    examples, goal = (
        max(comparison.plan.examples),
        next(iter(results.specs[comparison.world].goals)),
    )
    pupils = []
    for learner in comparison.learners[:MAX_PICTURED]:
        scores = results.scores(comparison.world, (learner.label, examples), goal)
        pupils.append(
            comparison.pupil(learner, examples, int(np.argsort(scores)[len(scores) // 2]))
        )
    *fixed, chance = sorted(comparison.factories, key=lambda factory: factory.label == "random")
    figure = trajectories(comparison.setup, [*fixed, *pupils, chance], comparison.plan.seed)
    text = f"Every controller meets the same starts. A learner shows its median run by {goal}."
    return Section(f"Sample trajectories: {comparison.world}", [text], figure)


def _paired(results: ComparisonResults) -> Section:
    tables: dict[str, list[list[str]]] = {}
    for pair in results.pairs():
        if not {pair.first, pair.second} & {"hand", "random"}:
            tables.setdefault(f"{pair.world}: {pair.metric}", []).append(
                [
                    pair.first,
                    pair.second,
                    str(pair.examples or ""),
                    with_interval(pair.difference, pair.low, pair.high),
                    with_interval(pair.first_wins, pair.wins_low, pair.wins_high),
                ]
            )
    header = ["first", "second", "examples", "first − second", "chance that first does better"]
    text = (
        "Learners share each run's starts and training set, so they are compared run by run. "
        "The intervals are not widened for the number of pairs: of twenty differences that are "
        "really nothing, expect one to exclude zero. differences.csv adds hand and random."
    )
    return Section(
        "Paired differences", [text], tables=[Table(t, header, r) for t, r in tables.items()]
    )
