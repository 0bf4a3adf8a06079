"""A pane's plot: the latest readings, or for a learner the score of every trial so far."""

import math

import numpy as np
from pygame import Rect

from sandbox import style
from sandbox.drawing.canvas import LABEL, Canvas
from sandbox.drawing.colours import pale
from sandbox.results.tables import number
from sandbox.viewer.session.run import READINGS, Run, Snapshot
from worlds.arrays import Floats
from worlds.spec import Spec, ranges

TRACK = pale(style.FAINT, 0.55)
MAX_LINES = 4


def paint_title(canvas: Canvas, rect: Rect, words: str) -> Rect:
    """Title a panel, and return the room that is left."""
    height = canvas.px(18)
    at = (rect.left, rect.top + canvas.px(8))
    canvas.text(words.upper(), at, LABEL - 1, style.GREY, bold=True, room=rect.width + canvas.px(8))
    return Rect(rect.left, rect.top + height, rect.width, rect.height - height)


def paint_plot(canvas: Canvas, rect: Rect, run: Run, shot: Snapshot, colour: str) -> None:
    if run.learns or not shot.frame.focus:  # A puzzle's senses make no picture.
        title = "steps in each trial" if run.judged_by_length else "reward in each trial"
        _paint_trials(canvas, paint_title(canvas, rect, title), run, shot, colour)
        return
    body = paint_title(canvas, rect, "lately")
    canvas.box(body, style.PAPER, 3)
    right, least = rect.right, rect.left + canvas.px(50)
    ages = np.arange(len(shot.readings))[::-1]
    across = body.right - 2 - ages * (body.width - 4) / (READINGS - 1)
    lines = _lines(shot.spec, shot.readings)
    for (name, shares), ink in reversed(list(zip(lines, style.SERIES, strict=False))):
        if right - canvas.width_of(name, LABEL, True) > least:
            at = (right, rect.top + canvas.px(8))
            key = canvas.text(name, at, LABEL, ink, bold=True, anchor="midright")
            right = key.left - canvas.px(7)
        if len(shares) > 1:
            heights = body.bottom - 3 - shares * (body.height - 6)
            canvas.line(np.column_stack([across, heights]).tolist(), ink, canvas.px(1.1))


def paint_axes(
    canvas: Canvas, rect: Rect, limits: tuple[float, float], ticks: dict[float, str], caption: str
) -> Rect:
    """Paint labelled levels between `limits` over a caption, and return the area to plot in."""
    low, high = limits
    margin = max(canvas.width_of(label, LABEL) for label in ticks.values()) + canvas.px(6)
    body = Rect(rect.left + margin, rect.top + 4, rect.width - margin, rect.height - canvas.px(19))
    canvas.box(body, style.PAPER)
    for level, label in ticks.items():
        row = body.bottom - body.height * (level - low) / (high - low)
        canvas.surface.fill(style.FAINT, (body.left, row, body.width, 1))
        canvas.text(label, (body.left - 4, row), LABEL, style.GREY, anchor="midright")
    canvas.text(caption, rect.bottomright, LABEL, style.GREY, anchor="bottomright", room=body.width)
    return body


def _lines(spec: Spec, readings: Floats) -> list[tuple[str, Floats]]:
    """Named series from 0 to 1: a few channels themselves, or else summaries of them."""
    lows, highs = ranges(spec.senses)
    shares = ((readings - lows) / np.where(highs > lows, highs - lows, 1)).clip(0, 1)
    steady = [column for column, channel in enumerate(spec.senses) if not channel.is_rate]
    if len(steady) <= MAX_LINES:
        return [(spec.senses[n].label or spec.senses[n].name, shares[:, n]) for n in steady]
    if len(groups := spec.groups) > 1:
        return [(group, shares[:, columns].mean(axis=1)) for group, columns in groups.items()]
    return [("highest", shares[:, steady].max(axis=1)), ("mean", shares[:, steady].mean(axis=1))]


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

    across = body.left + 3 + np.arange(len(values)) * (body.width - 9) / max(len(values) - 1, 20)
    heights = body.bottom - body.height * (values - low) / (high - low)
    if points := np.column_stack([across, heights]).tolist():
        canvas.line(points, colour, canvas.px(2 if len(points) < body.width / 3 else 1))
        canvas.symbol("o", points[-1], 3.5 * canvas.unit, colour, edge=style.WHITE)
