"""Evolution so far: where the last generation went, and the best reward against cycles."""

import numpy as np
from pygame import Rect

from sandbox import style
from sandbox.drawing.arena import paint_floor, paint_path
from sandbox.drawing.canvas import Canvas
from sandbox.drawing.colours import pale
from sandbox.drawing.journey import without_senses
from sandbox.drawing.shapes import paint_shapes
from sandbox.drawing.viewport import bounds, extent, fitted
from sandbox.reinforcement.training import Training
from sandbox.results.tables import number
from sandbox.viewer.panes.arrangement import GAP, PAD, split
from sandbox.viewer.panes.cards import BACKGROUND, HEADER
from sandbox.viewer.panes.plots import paint_axes, paint_curve, paint_title
from sandbox.viewer.session.evolving import Paths
from worlds.frame import Frame


def paint_evolution(canvas: Canvas, run: Training, paths: Paths, start: Frame, footer: int) -> None:
    """Paint all but `footer` pixels of the canvas. The paths begin in the frame `start`."""
    canvas.surface.fill(BACKGROUND)
    gap, top = canvas.px(GAP), canvas.px(HEADER)
    card = Rect(0, top, canvas.rect.width - gap, canvas.rect.height - top - gap - footer)
    done = "finished" if run.is_done else f"{run.cycles / run.steps:.0%} of the budget"
    words = f"{'generation' if paths.trails else 'update'} {run.updates:,}, {done}"
    at = card.right - gap, top / 2 + 1
    canvas.text(words, at, 14, bold=True, anchor="midright", room=card.width - gap)
    canvas.box(card, style.WHITE, 8, edge=style.FAINT)
    body = card.inflate(-2 * canvas.px(PAD), -2 * canvas.px(PAD))
    if start.focus and paths.trails:  # A puzzle has no paths.
        above, body = split(body, [2, 1], gap, across=False)
        title = f"{len(paths.trails)} members; darker is better, orange is best"
        _paint_paths(canvas, paint_title(canvas, above, title), paths, without_senses(start))
    title = f"best reward so far: {number(run.merit)}"
    _paint_rewards(canvas, paint_title(canvas, body, title), run)


def _paint_paths(canvas: Canvas, rect: Rect, paths: Paths, start: Frame) -> None:
    viewport = fitted(rect, bounds(np.vstack([extent(start, trail) for trail in paths.trails])))
    with canvas.clipped(rect), canvas.clipped(paint_floor(canvas, viewport, start)):
        paint_shapes(canvas, viewport, start.shapes)
        for rank, trail in enumerate(paths.trails, start=1):
            is_best = rank == len(paths.trails)
            colour = (
                style.ORANGE if is_best else pale(style.BLUE, 0.8 * (1 - rank / len(paths.trails)))
            )
            paint_path(canvas, viewport, trail, colour, canvas.px(2) if is_best else 1)
            canvas.symbol("o", viewport.pixels(trail.positions[-1]), 2.5 * canvas.unit, colour)


def _paint_rewards(canvas: Canvas, rect: Rect, run: Training) -> None:
    cycles, rewards = np.array([*run.curve, run.curve[-1]]).T
    low, high = rewards.min(), rewards.max()
    high = high if high > low else low + 1
    ticks = {level: number(level, trim=True) for level in (low, high)}
    body = paint_axes(canvas, rect, (low, high), ticks, f"{run.cycles:,} cycles")
    across = cycles / max(run.steps, run.cycles)
    paint_curve(canvas, body, across, (rewards - low) / (high - low), style.BLUE)
