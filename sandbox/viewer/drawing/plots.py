"""A pane's plot: the latest readings, or for a learner the length of every trial so far."""

import math

import numpy as np
from pygame import Rect

from sandbox import style
from sandbox.viewer.drawing.canvas import Canvas, pale
from sandbox.viewer.session.run import READINGS, Run, Snapshot
from worlds.spec import ranges

TRACK = pale(style.FAINT, 0.55)
MAX_LINES = 4


def brief(channel: str) -> str:
    return channel.replace("theta", "θ").replace("_dot", "′")


def heading(canvas: Canvas, rect: Rect, words: str) -> Rect:
    """Title a panel, and return the room that is left."""
    height = canvas.px(18)
    at = (rect.left, rect.top + canvas.px(8))
    canvas.text(words.upper(), at, 10, style.GREY, bold=True, room=rect.width + canvas.px(8))
    return Rect(rect.left, rect.top + height, rect.width, rect.height - height)


def paint_plot(canvas: Canvas, rect: Rect, run: Run, shot: Snapshot, colour: str) -> None:
    pictured = shot.frame.robot or len(shot.senses) <= MAX_LINES  # A puzzle's bits are not.
    if run.learns or not pictured:
        _paint_trials(canvas, heading(canvas, rect, "steps in each trial"), shot, colour)
        return
    names, (lows, highs) = run.world.spec.sense_names, ranges(run.world.spec.senses)
    shares = ((shot.readings - lows) / np.subtract(highs, lows)).clip(0, 1)
    if len(names) > MAX_LINES:
        names, shares = ("highest", "mean"), np.column_stack([shares.max(1), shares.mean(1)])
    body = heading(canvas, rect, "lately")
    canvas.box(body, style.PAPER, 3)
    right, least = rect.right, rect.left + canvas.px(50)
    across = body.right - 2 - np.arange(len(shares))[::-1] * (body.width - 4) / (READINGS - 1)
    # Rates of change flicker with every push, and would hide the rest.
    shown = [index for index, name in enumerate(names) if not name.endswith("_dot")]
    for index, ink in reversed(list(zip(shown, style.SERIES, strict=False))):
        if right - canvas.width_of(brief(names[index]), 10.5, True) > least:
            at = (right, rect.top + canvas.px(8))
            key = canvas.text(brief(names[index]), at, 10.5, ink, bold=True, anchor="midright")
            right = key.left - canvas.px(7)
        if len(shares) > 1:
            heights = body.bottom - 3 - shares[:, index] * (body.height - 6)
            canvas.line(np.column_stack([across, heights]).tolist(), ink)


def _paint_trials(canvas: Canvas, rect: Rect, shot: Snapshot, colour: str) -> None:
    """On a logarithmic scale. The trial under way is the dot at the end."""
    curve, running = shot.lengths, [] if shot.ending else [max(shot.cycle, 1)]
    lengths = np.concatenate([curve.means, running])
    decades = max(math.ceil(math.log10(lengths.max())), 2)
    margin, foot = canvas.width_of(f"{10**decades:,}", 10.5) + canvas.px(6), canvas.px(15)
    body = Rect(rect.left + margin, rect.top + 4, rect.width - margin, rect.height - foot - 4)
    canvas.box(body, style.PAPER)
    for power in range(decades, -1, -math.ceil(decades * canvas.px(14) / max(body.height, 1))):
        row = body.bottom - body.height * power / decades
        canvas.surface.fill(style.FAINT, (body.left, row, body.width, 1))
        canvas.text(f"{10**power:,}", (body.left - 4, row), 10.5, style.GREY, anchor="midright")
    trials = "1 trial" if curve.size == 1 else f"{curve.size:,} trials"
    if curve.width > 1:
        trials += f", in means of {curve.width}"
    canvas.text(trials, rect.bottomright, 10.5, style.GREY, anchor="bottomright", room=body.width)

    across = body.left + 3 + np.arange(len(lengths)) * (body.width - 9) / max(len(lengths) - 1, 20)
    heights = body.bottom - body.height * np.log10(lengths) / decades
    points = np.column_stack([across, heights]).tolist()
    canvas.line(points, colour, canvas.px(2 if len(points) < body.width / 3 else 1))
    canvas.symbol("o", points[-1], 3.5 * canvas.unit, colour, edge=style.WHITE)
