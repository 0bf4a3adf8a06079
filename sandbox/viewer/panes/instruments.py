"""The panels beside an arena: what was sensed, what was done, and why."""

from collections.abc import Sequence

from pygame import Rect

from learners.explanation import Explanation
from sandbox import style
from sandbox.drawing.canvas import LABEL, Canvas
from sandbox.drawing.colours import pale
from sandbox.viewer.panes.arrangement import split
from sandbox.viewer.panes.meters import ROW, paint_senses_and_actions, panel_widths, rows_of_meters
from sandbox.viewer.panes.plots import paint_plot, paint_title
from sandbox.viewer.session.run import Run, Snapshot

# Heights in units.
LINE = 17  # of a line of text
LEAST_PLOT = 56


def paint_instruments(canvas: Canvas, rect: Rect, run: Run, shot: Snapshot, colour: str) -> None:
    if rect.height < 50 * canvas.unit:
        _paint_caption(canvas, rect, shot)
        return
    if rect.width > 2.8 * rect.height:
        widths = _widths(rect.width / canvas.unit, run, shot)
        meters, why, *plot = split(rect, widths, canvas.px(18), across=True)
    else:
        heights = _heights(rect.width / canvas.unit, rect.height / canvas.unit, run, shot)
        meters, why, *plot = split(rect, heights, canvas.px(4), across=False)
    paint_senses_and_actions(canvas, meters, shot, colour)
    _paint_why(canvas, why, run, shot, colour)
    if plot:
        paint_plot(canvas, plot[0], run, shot, colour)


def _widths(width: float, run: Run, shot: Snapshot) -> list[float]:
    """The widths of the meters, the reasons and any plot. Many senses crowd out the plot."""
    meters = min(sum(panel_widths(shot.spec)), width * (0.4 if run.learns else 0.74))
    rest = width - meters
    if run.learns:
        return [meters, 0.38 * rest, 0.62 * rest]
    return [meters, 0.55 * rest, 0.45 * rest] if rest > 320 else [meters, rest]


def _heights(width: float, height: float, run: Run, shot: Snapshot) -> list[float]:
    """The heights of the same. The reasons take what they have needed so far, and no more."""
    rows = rows_of_meters(shot.spec, width)
    why = 2 * LINE * 1.2 + LINE * 1.1 * max(run.longest_why, 1)
    meters = min(rows * ROW[1], max(height - why, height / 2.4, ROW[0]))
    if run.learns:
        why = min(why, 0.4 * (height - meters))
    spare = height - meters - why
    if spare < LEAST_PLOT and not run.learns:
        return [meters + max(spare, 0), why + min(spare, 0)]
    more = 0 if run.learns else (spare - LEAST_PLOT) / 3
    return [meters + more, why, spare - more]


def _paint_why(canvas: Canvas, rect: Rect, run: Run, shot: Snapshot, colour: str) -> None:
    decision, body = shot.decision, paint_title(canvas, rect, "why")
    if decision is None:
        return
    if decision.wanted is not None:
        words = f"{run.teacher_label} would do {', '.join(f'{x:g}' for x in decision.wanted)}"
        flag = Rect(0, 0, canvas.width_of(words, LABEL) + canvas.px(12), canvas.px(16))
        flag.topright = rect.topright
        canvas.box(flag, style.DISAGREEMENT, 4)
        canvas.text(words, flag.center, LABEL, anchor="center")
    why = decision.why
    pitch = min(canvas.px(20), body.height // (len(why.layers) + 2))
    if pitch >= 9:
        for layer in why.layers:
            _paint_units(canvas, Rect(body.topleft, (body.width, pitch)), layer, colour)
            body.top, body.height = body.top + pitch, body.height - pitch
    _paint_reasons(canvas, body, why)


def _paint_units(canvas: Canvas, rect: Rect, layer: Sequence[float], colour: str) -> None:
    """A network's layer: the more active a unit, the deeper its colour."""
    pitch = min(rect.height, rect.width / len(layer))
    for index, activity in enumerate(layer):
        fill = pale(colour, 1 - round(min(max(activity, 0), 1), 1))
        centre = (rect.left + (index + 0.5) * pitch, rect.centery)
        canvas.symbol("o", centre, max(pitch * 0.33, 1), fill, edge=pale(style.GREY, 0.3))


def _paint_reasons(canvas: Canvas, rect: Rect, why: Explanation) -> None:
    """Paint the lines of an explanation. The last is its verdict: bold, and the last to be cut."""
    if not why.lines:
        canvas.text("It does not say.", rect.topleft, 13, style.GREY, anchor="topleft")
        return
    *reasons, verdict = why.lines
    stress = not why.layers  # A network ends with a line for each output, not with a verdict.
    for size in (14, 13, LABEL):
        pitch = canvas.px(size * LINE / 13)
        room = max(rect.height // pitch, 1)
        last = [(line, stress) for line in canvas.wrap(verdict, rect.width, size, stress)][:room]
        lines = [(part, False) for line in reasons for part in canvas.wrap(line, rect.width, size)]
        if len(lines) + len(last) <= room:
            break
    else:
        run_on = canvas.wrap(" · ".join(reasons[:100]), rect.width, size, gap=" · ")
        lines = [(line, False) for line in run_on][: room - len(last)]
        if 0 < len(lines) < len(run_on):
            lines[-1] = f"{lines[-1][0][:-2]} …", False
    for row, (line, bold) in enumerate(lines + last):
        at = (rect.left, rect.top + (row + 0.5) * pitch)
        canvas.text(line, at, size, bold=bold, room=rect.width)


def _paint_caption(canvas: Canvas, rect: Rect, shot: Snapshot) -> None:
    if shot.decision and shot.decision.why.lines:
        verdict = shot.decision.why.lines[-1]
        canvas.text(verdict, rect.center, 13, style.GREY, anchor="center", room=rect.width)
