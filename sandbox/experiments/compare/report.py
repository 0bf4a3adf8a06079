"""The report of a comparison."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.ticker import EngFormatter, PercentFormatter

from sandbox import style
from sandbox.experiments.compare.results import (
    CONSUMED,
    HAND,
    RANDOM,
    ComparisonResults,
    ControllerKey,
)
from sandbox.experiments.compare.runs import WorldComparison
from sandbox.experiments.compare.transfer_report import other_scenes
from sandbox.imitation.training import Method
from sandbox.jobs.workers import Workers
from sandbox.report.charts import MARKERS, chart, colour, legend_below, log_scale
from sandbox.report.page import Section, rendered, write_report
from sandbox.results.rows import Row
from sandbox.results.tables import Table, tabulate, with_interval
from sandbox.scoring.mistakes import ERROR
from sandbox.scoring.scale import GAP_CLOSED
from worlds.errors import InputError
from worlds.spec import REWARD, Metric
from worlds.world import ANIMAT

MAX_PICTURED = 6  # worlds, and learners in each, that get trajectories


def write_comparison_report(
    path: Path, comparisons: Sequence[WorldComparison], results: ComparisonResults, workers: Workers
) -> None:
    plan, examples = comparisons[0].plan, max(comparisons[0].plan.examples)
    parts: list[Callable[[], Section]] = [partial(_common_scale, results, examples)]
    if comparisons[0].trainers or (len(plan.examples) > 1 and plan.learners):
        parts.append(partial(learning_curves, results))
    for world, spec in results.specs.items() if plan.test_in else ():
        rows = [row for row in results if row.world == world and row.examples in (None, examples)]
        parts.append(partial(other_scenes, world, spec, rows, _looks(results, world)))
    parts.append(partial(Section, "Scores", results.notes, tables=tabulate(results.rows)))
    for world, spec in results.specs.items():
        for metric in spec.metrics:
            if metric.minus and metric.minus in spec.metrics:
                parts.append(partial(_two_parts, results, world, metric, metric.minus, examples))
    parts += [partial(_trajectories, each, results) for each in comparisons[:MAX_PICTURED]]
    parts.append(partial(_paired, results))
    sections = workers.stream(_rendered_part, [(part,) for part in parts], "report", ordered=True)
    shown = [section for section in sections if section.text or section.tables]
    write_report(path, "Which learners manage which task?", _lead(comparisons[0]), shown)


def _rendered_part(part: Callable[[], Section]) -> Section:
    return rendered(part())


def _lead(comparison: WorldComparison) -> str:
    plan = comparison.plan
    sizes = ", ".join(map(str, sorted(plan.examples)))
    drawn = "gathered by DAgger" if plan.dagger else f"by {plan.sampling} sampling"
    method = plan.model_dump(include=set(Method.model_fields) - {"dagger"}, exclude_defaults=True)
    changes = "".join(f", with {key}={value}" for key, value in (method | plan.set).items())
    changes += "".join(f", with {team} driven by '{name}'" for team, name in plan.teams.items())
    text = f"{plan.runs} runs from seed {plan.seed}{changes}. "
    if plan.of != ANIMAT:
        text += f"The team that is driven and scored is '{plan.of}'. "
    if comparison.learners:
        text += f"A learner from examples gets {sizes} labels from '{plan.teacher}', {drawn}. "
    if comparison.trainers:
        budget = f"{plan.steps:,} cycles" if plan.steps else "its usual budget of cycles"
        text += f"A learner from reward gets {budget}. "
    return text + "All then drive the same test episodes. Intervals are 95%, over runs."


def _rows(results: ComparisonResults, world: str, metric: str) -> list[Row]:
    """A metric's rows in the scene where the learners were trained."""
    at_home = (row for row in results if row.tested_in in (None, world))
    return [row for row in at_home if (row.world, row.metric) == (world, metric)]


def _looks(results: ComparisonResults, world: str) -> dict[str, dict[str, str]]:
    """Each controller's colour and marker."""
    labels = dict.fromkeys(label for label, _ in results.keys(world))
    looks = {HAND[0]: (style.INK, "*"), RANDOM[0]: (style.GREY, "X")}
    others = [label for label in labels if label not in looks]
    looks |= {label: (colour(n), MARKERS[n % 5]) for n, label in enumerate(others)}
    return {label: {"color": looks[label][0], "marker": looks[label][1]} for label in labels}


def _has_scale(results: ComparisonResults, world: str) -> bool:
    """Whether there is a gap from random to hand to be closed."""
    measurable = HAND in results.keys(world) and results.specs[world].goals
    return bool(measurable and _rows(results, world, GAP_CLOSED))


def _chief_metric(results: ComparisonResults, world: str) -> str:
    """The first goal; without one, the reward if any learn from it, or else how well they copy."""
    fallback = REWARD if _rows(results, world, REWARD.name) else ERROR
    return next(iter(results.specs[world].goals), fallback.name)


@contextmanager
def _panels(
    worlds: Sequence[str], height: float, **options: Any
) -> Iterator[tuple[Any, dict[str, Any]]]:
    """A figure, and titled axes for each world, three to a row."""
    columns = min(len(worlds), 3)
    rows = math.ceil(len(worlds) / columns)
    with chart(rows, columns, (9.5, height * rows), **options) as (figure, grid):
        panels = dict(zip(worlds, grid.flat, strict=False))
        for world, axes in panels.items():
            axes.set_title(world.replace(",", "\n"))
        for spare in grid.flat[len(worlds) :]:
            spare.set_visible(False)
        yield figure, panels


def _common_scale(results: ComparisonResults, examples: int) -> Section:
    title = "The tasks on one scale"
    gaps = {
        world: [
            row for row in _rows(results, world, GAP_CLOSED) if row.examples in (None, examples)
        ]
        for world in results.specs
        if _has_scale(results, world)
    }
    if not gaps:
        return Section(title)
    height = 1.1 + 0.42 * max(map(len, gaps.values()))
    with _panels(list(gaps), height, sharex=True, sharey=True) as (figure, panels):
        for world, axes in panels.items():
            plot_gaps(axes, gaps[world])
    text = "The share of the gap from random to hand that was closed."
    if any(row.examples for rows in gaps.values() for row in rows):
        text += f" Learners from examples had {examples}."
    for world, spec in results.specs.items():
        if world not in gaps:
            text += f" {world} is left out, as it has no {'hand' if spec.goals else 'goal'}."
        elif len(counted := results.homes[world].counted) > 1:
            text += f" {world} counts the worse of {' and '.join(counted)}."
        elif counted and len(spec.goals) > 1:
            text += f" {world} counts only {counted[0]}."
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


def learning_curves(results: ComparisonResults) -> Section:
    """Each learner's score against the labels or the cycles that it consumed."""
    metrics = {
        world: GAP_CLOSED
        if any(row.value is not None for row in _rows(results, world, GAP_CLOSED))
        else _chief_metric(results, world)
        for world in results.specs
    }
    units = " or ".join(unit for unit in CONSUMED if any(row.metric == unit for row in results))
    with _panels(list(metrics), 3.6, sharey=set(metrics.values()) == {GAP_CLOSED}) as (
        figure,
        panels,
    ):
        for world, axes in panels.items():
            amounts = []
            for label, look in _looks(results, world).items():
                curve = results.learning_curve(world, label, metrics[world])
                line = {"linestyle": "--" if results.reward_runs(world, label) else "-", **look}
                _plot_curve(axes, curve, label=label, markersize=4, **line)
                amounts += [amount for amount, _ in curve]
            axes.set_xlim(min(amounts) / 1.3, max(amounts) * 1.3)
            log_scale(axes.xaxis)
            axes.xaxis.set_major_formatter(EngFormatter(sep=""))
            axes.set(xlabel=units or "examples", ylabel=metrics[world].replace("_", " "))
            if metrics[world] == GAP_CLOSED:
                axes.axhline(1, color=style.GREY, linewidth=0.8, linestyle="--")
                axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
            if not units:
                axes.set_xticks(sorted(set(amounts)))
        legend_below(figure)
    text = "The scores as the training set grows."
    if units:
        text = "Test scores, against labels (solid) and cycles of reward (dashed)."
    return Section("Learning curves", [text], figure)


def _plot_curve(axes: Any, curve: Sequence[tuple[float, Row]], **line: Any) -> None:
    points = [(amount, row.value, row.low, row.high) for amount, row in curve]
    if points:
        amounts, values, lows, highs = np.array(points, dtype=float).T
        axes.plot(amounts, values, **line)
        axes.fill_between(amounts, lows, highs, color=line["color"], alpha=0.15, linewidth=0)
        axes.vlines(amounts, lows, highs, color=line["color"], alpha=0.4, linewidth=1)


def _two_parts(
    results: ComparisonResults, world: str, metric: Metric, minus: Metric, examples: int
) -> Section:
    """A metric that is one score minus another, as the first against the second."""
    keys = [key for key in results.keys(world) if key[1] in (None, examples)]
    looks = _looks(results, world)
    with chart(size=(9.5, 4.2)) as (figure, [[axes]]):
        for key in keys:
            xs = results.scores(world, key, minus.name)
            ys = results.scores(world, key, metric.name) + xs
            marker_style = {**looks[key[0]], "clip_on": False}
            axes.scatter(xs, ys, s=16, alpha=0.4, linewidths=0, **marker_style)
            size = 260 if key == HAND else 120
            mean = {"s": size, "edgecolors": style.WHITE, "zorder": 3, "label": key[0]}
            axes.scatter(xs.mean(), ys.mean(), **mean, **marker_style)
        edges = (0, 1, *axes.get_xlim(), *axes.get_ylim())
        limits = max(min(edges), minus.low), min(max(edges), minus.high)
        limits = min(limits[0], axes.dataLim.y0), max(limits[1], axes.dataLim.y1)
        axes.plot(limits, limits, color=style.GREY, linewidth=0.8, linestyle="--")
        axes.set(xlabel=minus.name, ylabel=metric.event, xlim=limits, ylim=limits, aspect=1)
        axes.legend(loc="upper left", bbox_to_anchor=(1.04, 1), labelspacing=1)
    text = (
        "Small marks are single runs and large ones their means. "
        f"On the dashed line {metric.name} is zero, and it grows towards the top left."
    )
    return Section(f"{metric.event.capitalize()} against {minus.name}: {world}", [text], figure)


def _trajectories(comparison: WorldComparison, results: ComparisonResults) -> Section:
    title = f"Sample trajectories: {comparison.world}"
    try:
        from sandbox.report.trajectories import trajectories
    except InputError as error:  # The wrong pygame must not cost the rest of the report.
        return Section(title, [str(error)])
    examples, metric = max(comparison.plan.examples), _chief_metric(results, comparison.world)
    world = comparison.world

    def median_run(key: ControllerKey) -> int:
        scores = results.scores(world, key, metric)
        return int(np.argsort(scores)[len(scores) // 2])

    pupils = [
        comparison.pupil(learner, examples, median_run((learner.label, examples)))
        for learner in comparison.learners[:MAX_PICTURED]
    ]
    pupils += [
        comparison.learned(results.reward_runs(world, label)[median_run((label, None))])
        for label in list(comparison.trainers)[:MAX_PICTURED]
    ]
    factories = sorted([*comparison.factories, *pupils], key=lambda each: each.label == "random")
    figure = trajectories(comparison.setup, factories, comparison.plan.seed)
    text = f"Every controller meets the same starts. A learner shows its median run by {metric}."
    return Section(title, [text] if figure else [], figure)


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
        "Learners share each run's starts, and any training set, so they are compared run by run. "
        "The intervals are not widened for the number of pairs: of twenty differences that are "
        "really nothing, expect one to exclude zero. differences.csv adds the baselines."
    )
    shown = [Table(title, header, rows) for title, rows in tables.items()]
    return Section("Paired differences", [text] if shown else [], tables=shown)
