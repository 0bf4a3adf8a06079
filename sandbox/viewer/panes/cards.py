"""A session on a canvas: a title bar, and a card for each run with its counts."""

import re
from typing import NamedTuple

from pygame import Rect

from sandbox import style
from sandbox.drawing.arena import colour_in_focus, paint_arena
from sandbox.drawing.canvas import LABEL, Canvas, unit_for
from sandbox.drawing.colours import hex_code, mix
from sandbox.drawing.viewport import Viewport
from sandbox.results.tables import number
from sandbox.viewer.panes.arrangement import GAP, Pane, arrange
from sandbox.viewer.panes.camera import PaneCamera
from sandbox.viewer.panes.inspection import Inspection
from sandbox.viewer.panes.instruments import paint_instruments
from sandbox.viewer.session.run import Run, Snapshot
from sandbox.viewer.session.session import Moment, Session
from worlds.frame import Frame
from worlds.spec import Mark, Metric

HEADER = 34  # units
FIRST_COUNTS = 4  # Type shrinks to make this many fit.
ENLARGEMENTS = (1.5, 1.3, 1.25, 1.1)  # of all type, for one pane, for two…
BACKGROUND = mix(style.PAPER, style.FAINT, 0.4)


class Count(NamedTuple):
    name: str
    value: str
    mark: Mark | None = None  # as in the arena


def run_colour(index: int) -> str:
    return style.RUNS[index % len(style.RUNS)]


def team_colour(run: Run, index: int) -> str:
    """That of the robots which are scored in this pane."""
    return hex_code(run.colour) if run.colour else run_colour(index)


def unit_of(size: tuple[int, int], session: Session) -> float:
    """The canvas's unit: as large as the number of panes allows, so that a hall can read it."""
    panes = len(session.runs)
    return unit_for(size, ENLARGEMENTS[panes - 1] if panes <= len(ENLARGEMENTS) else 1)


def aspect_of(frame: Frame) -> float:
    left, bottom, right, top = frame.view
    return 1 if frame.boundless else (right - left) / (top - bottom)


def paint_session(
    canvas: Canvas,
    session: Session,
    moment: Moment,
    camera: PaneCamera,
    footer: int = 0,
    inspection: Inspection | None = None,
    held: int | None = None,
) -> tuple[list[Viewport], Rect]:
    """Paint all but `footer` pixels of the canvas. Return the viewports, and the header's room."""
    first = moment.snapshots[0]
    cycle = max(shot.cycle for shot in moment.snapshots if shot.episode == first.episode)
    progress = f"episode {first.episode:,}   cycle {cycle:,}"
    area, spare = paint_header(canvas, session.title, progress, moment.interfered)
    area.height -= footer
    box = (area.left, area.top, area.width, area.height)
    inspection = inspection or Inspection()
    inspection.targets, inspection.tip = [], ""
    need = 1.4 if session.learns else 1  # A learner's plot gets more room.
    panes = arrange(
        box, len(session.runs), aspect_of(first.frame), canvas.unit, need * inspection.shows_panels
    )
    viewports = []
    for index, (pane, run, shot) in enumerate(
        zip(panes, session.runs, moment.snapshots, strict=True)
    ):
        colour, viewport = run_colour(index), camera.viewport(pane.arena, shot.frame)
        with canvas.clipped(pane.card):
            paint_card(canvas, pane, run, shot, team_colour(run, index))
            paint_arena(canvas, viewport, shot.frame, colour, shot.trail, held)
            paint_instruments(
                canvas, pane.instruments, run, shot, colour_in_focus(shot.frame, colour), inspection
            )
            paint_ending(canvas, pane.arena, shot)
        viewports.append(viewport)
    return viewports, spare


def paint_header(
    canvas: Canvas, title: str, progress: str, interfered: bool = False
) -> tuple[Rect, Rect]:
    """Clear the canvas, title it, and return the room that is left for panes, and in the header."""
    canvas.surface.fill(BACKGROUND)
    gap, height = canvas.px(GAP), canvas.px(HEADER)
    # Measured with wide numbers, so that it does not shuffle as they grow.
    width = canvas.width_of(re.sub(r"\d+$", lambda digits: digits[0].zfill(3), progress), 14)
    right = canvas.rect.right - 2 * gap - width
    canvas.text(progress, (right, height / 2 + 1), 14, style.GREY)
    if interfered:
        at = (right - gap, height / 2 + 1)
        right = pill(canvas, "interfered with", at, style.VERMILION, "midright").left
    left = canvas.text(title, (2 * gap, height / 2 + 1), 18, bold=True, room=right - 3 * gap).right
    area = Rect(gap, height, canvas.rect.width - 2 * gap, canvas.rect.height - height - gap)
    return area, Rect(left + gap, 2, right - left - 2 * gap, height)


def paint_card(canvas: Canvas, pane: Pane, run: Run, shot: Snapshot, colour: str) -> None:
    canvas.box(pane.card, style.WHITE, 8, edge=style.FAINT)
    left, middle = pane.title.midleft
    canvas.symbol("o", (left + canvas.px(6), middle), 6 * canvas.unit, colour)
    indent = canvas.px(19)
    room = pane.title.width - 1.5 * indent
    title = canvas.text(run.label, (left + indent, middle), 17, bold=True, room=room)
    past = f"going on after: {shot.ending}" if shot.ending and shot.goes_on else ""
    note = ", ".join(filter(None, [shot.who, past]))
    if note and (room := room - title.width - indent) > 3 * indent:
        canvas.text(note, (title.right + indent, middle + 1), 13, style.GREY, room=room)
    _paint_counts(canvas, pane.counts, counts(run, shot), pane.counts.top == pane.title.top)


def paint_ending(canvas: Canvas, arena: Rect, shot: Snapshot) -> None:
    if shot.ending and not shot.goes_on:  # It would hide that corner for good.
        mark, margin = shot.trail.marks.get(shot.ending), canvas.px(8)
        colour = hex_code(mark.colour) if mark else style.GREY
        pill(canvas, shot.ending, (arena.left + margin, arena.top + margin), colour, "topleft", 14)


def pill(
    canvas: Canvas, words: str, at: tuple[float, float], colour: str, anchor: str, size: float = 12
) -> Rect:
    width = min(canvas.width_of(words, size, True) + canvas.px(22), canvas.rect.width)
    rect = Rect(0, 0, width, canvas.px(size + 11))
    setattr(rect, anchor, at)
    canvas.box(rect, colour, 6)
    room = width - canvas.px(16)
    canvas.text(words, rect.center, size, style.WHITE, bold=True, anchor="center", room=room)
    return rect


def counts(run: Run, shot: Snapshot) -> list[Count]:
    """The world's metrics so far, as `evaluate` defines them, and how often a teacher differs."""
    totals = shot.totals
    cycles = totals.get("cycle", 0)
    spec = run.spec
    unseen = {event for event in spec.dormant if not totals.get(event)}
    metrics = [
        _count(metric, shot, spec.robots)
        for metric in spec.metrics
        if unseen.isdisjoint([metric.event, (metric.minus or metric).event])
    ]
    if run.teacher_label:
        share = f"{totals['disagreement'] / cycles:.0%}" if cycles else "–"
        differs = Count(f"≠ {run.teacher_label}", share, Mark(style.DISAGREEMENT, "o"))
        metrics.insert(FIRST_COUNTS - 1, differs)
    if run.learns:
        metrics += [
            Count("trials", f"{shot.curve.size:,}"),
            Count("steps in all", f"{cycles:,.0f}"),
        ]
    return metrics


def _count(metric: Metric, shot: Snapshot, robots: int) -> Count:
    """A metric over the finished episodes, as half of one would drag it down; a rate is live."""
    totals = shot.totals if metric.per == "cycle" or not shot.settled else shot.settled
    value = number(metric.measure(totals) if "cycle" in totals else None, trim=True)
    mark = shot.trail.marks.get(metric.event)
    if metric.minus:
        mark = None
    if not mark or robots > 1:  # A swarm's amounts are means over its robots, not counts.
        return Count(metric.name, value, mark)
    return Count(f"{metric.name} ×{shot.totals.get(metric.event, 0):.0f}", value, mark)


def _paint_counts(canvas: Canvas, rect: Rect, shown: list[Count], flush_right: bool) -> None:
    """Paint counts in a row, in smaller type if that makes them fit, and else as many as do."""
    indent, gap = canvas.px(12), canvas.px(8)
    for small, large in ((LABEL, 17), (LABEL - 1, 14)):
        widths = [
            max(
                canvas.width_of(name, small) + (indent if mark else 0),
                canvas.width_of("0" * max(len(value), 4), large, True) - gap // 2,
            )
            for name, value, mark in shown
        ]
        if sum(widths[:FIRST_COUNTS]) + (FIRST_COUNTS - 1) * gap <= rect.width:
            break
    while len(widths) > 1 and sum(widths) + gap * (len(widths) - 1) > rect.width:
        widths.pop()
    spare = min((rect.width - sum(widths)) / max(len(widths) - 1, 1), canvas.px(28))
    slack = rect.width - sum(widths) - spare * (len(widths) - 1)
    left, row = rect.left + slack if flush_right else rect.left, rect.top + canvas.px(8)
    for (name, value, mark), width in zip(shown, widths, strict=False):
        if mark:
            at = (left + canvas.px(4), row)
            canvas.symbol(mark.symbol, at, 4 * canvas.unit, hex_code(mark.colour))
        canvas.text(name, (left + (indent if mark else 0), row), small, style.GREY)
        canvas.text(value, (left, rect.top + canvas.px(26)), large, bold=True)
        left += width + spare
