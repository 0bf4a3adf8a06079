"""A pane's plot: the latest readings, or for a learner the score of every trial so far."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from pygame import Rect

from sandbox import style
from sandbox.drawing.canvas import LABEL, Canvas
from sandbox.drawing.colours import pale
from sandbox.drawing.viewport import round_up
from sandbox.results.tables import number
from sandbox.viewer.panes.inspection import MAX_CURVES, Inspection, Plottable
from sandbox.viewer.session.readings import READINGS
from sandbox.viewer.session.run import Run, Snapshot
from worlds.arrays import Floats

TRACK = pale(style.FAINT, 0.55)
PAGE = 100  # cycles by which a plot moves on; one that slid all the time would be hard to read


class Series(NamedTuple):
    name: str
    values: Floats
    signal: Plottable | None = None  # unless it sums up many


def paint_title(canvas: Canvas, rect: Rect, words: str) -> Rect:
    """Title a panel, and return the room that is left."""
    height = canvas.px(18)
    at = (rect.left, rect.top + canvas.px(8))
    canvas.text(words.upper(), at, LABEL - 1, style.GREY, bold=True, room=rect.width + canvas.px(8))
    return Rect(rect.left, rect.top + height, rect.width, rect.height - height)


def paint_plot(
    canvas: Canvas, rect: Rect, run: Run, shot: Snapshot, colour: str, inspection: Inspection
) -> None:
    is_asked_for = inspection.chosen or run.plots
    if (run.learns or not shot.frame.focus) and not is_asked_for:  # A puzzle's senses say little.
        title = "steps in each trial" if run.judged_by_length else "reward in each trial"
        _paint_trials(canvas, paint_title(canvas, rect, title), run, shot, colour)
        return
    series = _series(shot, inspection.chosen) or _series(shot, _usual(shot))
    body, last = _paint_legend(canvas, rect, series, inspection), shot.readings.last
    first = max(last // PAGE * PAGE + PAGE - READINGS, 0)
    _paint_series(canvas, body, series, last, range(first, first + READINGS, PAGE))


def paint_whole_plot(canvas: Canvas, rect: Rect, shot: Snapshot) -> None:
    """All that the controller has plotted in this episode."""
    series, last = _series(shot, _usual(shot)), shot.readings.last
    step = max(round(_round_levels(np.array([0.0, last]), most=5)[1]), 1)
    body = _paint_legend(canvas, rect, series, Inspection())
    _paint_series(canvas, body, series, last, range(0, last + 1, step))


def paint_axes(
    canvas: Canvas, rect: Rect, limits: tuple[float, float], ticks: dict[float, str], caption: str
) -> Rect:
    """Paint labelled levels between `limits` over a caption, and return the area to plot in."""
    low, high = limits
    widest = max(canvas.width_of(label, LABEL) for label in ("-0.5", *ticks.values()))
    margin = widest + canvas.px(6)
    body = Rect(rect.left + margin, rect.top + 4, rect.width - margin, rect.height - canvas.px(19))
    canvas.box(body, style.PAPER)
    for level, label in ticks.items():
        row = body.bottom - body.height * (level - low) / (high - low)
        canvas.surface.fill(style.FAINT, (body.left, row, body.width, 1))
        canvas.text(label, (body.left - 4, row), LABEL, style.GREY, anchor="midright")
    canvas.text(caption, rect.bottomright, LABEL, style.GREY, anchor="bottomright", room=body.width)
    return body


def paint_curve(canvas: Canvas, body: Rect, across: Floats, up: Floats, colour: str) -> None:
    """A line with a dot at its end. Its points are shares of the width and the height."""
    places = body.left + 3 + across * (body.width - 9), body.bottom - body.height * up
    if points := np.column_stack(places).tolist():
        canvas.line(points, colour, canvas.px(2 if len(points) < body.width / 3 else 1))
        canvas.symbol("o", points[-1], 3.5 * canvas.unit, colour, edge=style.WHITE)


def _usual(shot: Snapshot) -> list[Plottable]:
    """What the controller plots, or else its first group of senses."""
    if shot.readings.plotted:
        return [Plottable("plotted", name) for name in shot.readings.plotted]
    channels = (shot.spec.senses[n] for n in next(iter(shot.spec.groups.values()), []))
    return [Plottable("sense", channel.name) for channel in channels if not channel.is_rate]


def _series(shot: Snapshot, signals: Sequence[Plottable]) -> list[Series]:
    """Those of the signals that this robot has. Too many senses are summed up."""
    spec, readings, wanted = shot.spec, shot.readings, set(signals)
    found = [
        Series(name, values, Plottable("plotted", name))
        for name, values in readings.plotted.items()
        if ("plotted", name) in wanted
    ]
    found += [
        Series(channel.name, readings.actions[:, n], Plottable("action", channel.name))
        for n, channel in enumerate(spec.actions)
        if ("action", channel.name) in wanted
    ]
    sensed = {n: each for n, each in enumerate(spec.senses) if ("sense", each.name) in wanted}
    if len(sensed) > MAX_CURVES:
        table, group = readings.senses[:, list(sensed)], sensed[min(sensed)].group
        return [Series(f"{group} max", table.max(axis=1)), Series("mean", table.mean(axis=1))]
    return found + [
        Series(channel.name, readings.senses[:, n], Plottable("sense", channel.name))
        for n, channel in sensed.items()
    ]


def _paint_legend(
    canvas: Canvas, rect: Rect, series: Sequence[Series], inspection: Inspection
) -> Rect:
    """Name each curve, with its latest value if there is room. Return the room that is left."""
    pitch, gap = canvas.px(15), canvas.px(10)
    most = max(rect.height // (4 * pitch), 1)  # rows
    for digits in (" -0.000", ""):  # Places are fixed, so that they do not shuffle.
        widths = [canvas.width_of(each.name + digits, LABEL, True) + gap for each in series]
        if len(rows := _flow(widths, rect.width + gap)) <= most:
            break
    for row, places in enumerate(rows[:most]):
        for index, left in places.items():
            name, values, signal = series[index]
            known = values[np.isfinite(values)]
            words = f"{name} {_short(known[-1])}" if digits and len(known) else name
            at, ink = (rect.left + left, rect.top + (row + 0.5) * pitch), _ink(index)
            key = canvas.text(words, at, LABEL, ink, bold=True, room=rect.width - left + gap // 2)
            if signal:
                inspection.targets.append((key, signal))
    top = min(len(rows), most) * pitch + canvas.px(3)
    return Rect(rect.left, rect.top + top, rect.width, rect.height - top)


def _flow(widths: Sequence[int], room: int) -> list[dict[int, int]]:
    """Rows of things, each with its place in `widths` and its left edge."""
    rows: list[dict[int, int]] = [{}]
    left = 0
    for index, width in enumerate(widths):
        if left and left + width > room:
            rows.append({})
            left = 0
        rows[-1][index] = left
        left += width
    return rows


def _paint_series(
    canvas: Canvas, rect: Rect, series: Sequence[Series], last: int, cycles: range
) -> None:
    """Curves that end at the cycle `last`, on one scale. The axis spans and marks `cycles`."""
    if rect.height <= canvas.px(24):
        return
    first = cycles.start
    shown = [each.values[first - last - 1 :] for each in series]
    values = np.concatenate([np.empty(0), *shown])
    levels = _round_levels(values[np.isfinite(values)], most=rect.height // canvas.px(28))
    low, high = levels[0], levels[-1]
    is_cramped = rect.height < canvas.px(19 + 13 * (len(levels) - 1))
    ticks = {level: f"{level:.6g}" for level in ((low, high) if is_cramped else levels)}
    body = paint_axes(canvas, rect, (low, high), ticks, "")
    pitch = (body.width - 1) / (cycles.stop - first)
    caption = canvas.text(
        "cycle", (body.right, rect.bottom), LABEL, style.GREY, anchor="bottomright"
    )
    has_room = cycles.step * pitch > canvas.width_of(f"{last:,}00", LABEL)
    for cycle in cycles if has_room else cycles[::3]:
        x, label = body.left + (cycle - first) * pitch, f"{cycle:,}"
        canvas.surface.fill(style.FAINT, (x, body.top, 1, body.height))
        if x + canvas.width_of(label, LABEL) / 2 + 4 < caption.left:
            canvas.text(label, (x, rect.bottom), LABEL, style.GREY, anchor="midbottom")
    for index, values in reversed(list(enumerate(shown))):
        known = np.flatnonzero(np.isfinite(values))
        across = body.left + (known + last + 1 - len(values) - first) * pitch
        heights = body.bottom - body.height * ((values[known] - low) / (high - low)).clip(0, 1)
        if points := np.column_stack([across, heights]).tolist():
            canvas.line(points, _ink(index), canvas.px(1.1))
            canvas.symbol("o", points[-1], 2.2 * canvas.unit, _ink(index))


def _round_levels(values: Floats, most: int) -> list[float]:
    """Evenly spaced round numbers that span `values`: about `most` steps, and at least one."""
    values = values.clip(-1e300, 1e300)
    low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 0.0)
    if high - low <= max(1e-4 * abs(high), 1e-12):  # A steady value is shown against zero.
        low, high = (min(low, 0), max(high, 0)) if abs(high) > 1e-12 else (0, 1)
    step = round_up(0.999 * (high - low) / min(max(most, 1), 5))
    return [n * step for n in range(math.floor(low / step), math.ceil(high / step) + 1)]


def _short(value: float) -> str:
    """In about six letters."""
    if abs(value) >= 1e5:
        return f"{value:.0e}"
    return f"{value:.{max(4 - len(f'{abs(value):.0f}'), 0)}f}"


def _ink(index: int) -> str:
    return style.SERIES[index % len(style.SERIES)]


def _paint_trials(canvas: Canvas, rect: Rect, run: Run, shot: Snapshot, colour: str) -> None:
    """Rewards, or lengths on a logarithmic scale with the trial under way as the last."""
    curve, values = shot.curve, shot.curve.means
    if run.judged_by_length:
        values = np.log10(values if shot.ending else np.append(values, max(shot.cycle, 1)))
        low, high = 0.0, float(max(math.ceil(values.max()), 2))
        stride = math.ceil(high * canvas.px(14) / max(rect.height - canvas.px(19), 1))
        ticks = {float(power): f"{10**power:,}" for power in range(int(high), -1, -stride)}
    else:
        low, high = values.min(initial=0), values.max(initial=0)
        high = high if high > low else low + 1
        ticks = {level: number(level, trim=True) for level in (low, high)}
    trials = "1 trial" if curve.size == 1 else f"{curve.size:,} trials"
    if curve.width > 1:
        trials += f", in means of {curve.width}"
    body = paint_axes(canvas, rect, (low, high), ticks, trials)
    across = np.arange(len(values)) / max(len(values) - 1, 20)
    paint_curve(canvas, body, across, (values - low) / (high - low), colour)
