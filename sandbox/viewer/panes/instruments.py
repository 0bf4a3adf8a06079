"""The panels beside an arena: what was sensed, what was done, and why."""

from collections.abc import Sequence

import numpy as np
from pygame import Rect

from learners.explanation import Explanation
from sandbox import style
from sandbox.drawing.canvas import Canvas, pale
from sandbox.results.tables import number
from sandbox.viewer.panes.arrangement import BELOW, split
from sandbox.viewer.panes.plots import TRACK, paint_plot, paint_title
from sandbox.viewer.session.run import Run, Snapshot
from worlds.arrays import Floats
from worlds.spec import Channel, Spec

LINE = 17  # the height of a line of text, in units
METERS = 74  # of the senses and the actions


def paint_instruments(canvas: Canvas, rect: Rect, run: Run, shot: Snapshot, colour: str) -> None:
    gap, height = canvas.px(12), rect.height / canvas.unit
    spec, decision, plot = run.world.spec, shot.decision, None
    more = min(len(spec.groups) - 1, 3)  # Further groups of senses widen the meters.
    if height < 50:
        _paint_caption(canvas, rect, shot)
        return
    if rect.width > 2.8 * rect.height:
        weights = [3 + more, 2.2, 5] if run.learns else [3.4 + more, 3, 2.6]
        meters, why, plot = split(rect, weights, 2 * gap, across=True)
    elif height > BELOW[0] + 70 or run.learns:
        tall = min(height / 4, 130) if height > 4 * METERS else METERS
        rest = height - tall
        shares = [0.35, 0.65] if run.learns else [0.6, 0.4]
        meters, why, plot = split(rect, [tall, *(rest * s for s in shares)], gap // 2, across=False)
    else:
        meters, why = split(rect, [METERS, height - METERS], gap // 2, across=False)

    senses, actions = split(meters, [5 + 1.2 * more, 2], gap, across=True)
    example = np.array(decision.why.example) if decision and decision.why.example else None
    _paint_senses(canvas, senses, spec, shot.senses, example)
    done, wanted = (decision.actions, decision.wanted) if decision else (None, None)
    _paint_meters(
        canvas, paint_title(canvas, actions, "action"), spec.actions, done, wanted, colour
    )
    _paint_why(canvas, why, run, shot, colour)
    if plot:
        paint_plot(canvas, plot, run, shot, colour)


def _paint_senses(
    canvas: Canvas, rect: Rect, spec: Spec, values: Floats, example: Floats | None
) -> None:
    """Meters for each group of senses, under its name if there are several."""
    groups = spec.groups
    widths = [4 + len(columns) ** 0.5 for columns in groups.values()]  # A lone one needs a title.
    parts = split(rect, widths, canvas.px(8), across=True)
    for part, (group, columns) in zip(parts, groups.items(), strict=True):
        title = group if len(groups) > 1 else "senses"
        if example is not None and part.width > 120 * canvas.unit:
            title += "  ▬ example"
        channels = [spec.senses[column] for column in columns]
        ticks = None if example is None else example[columns]
        body = paint_title(canvas, part, title)
        _paint_meters(canvas, body, channels, values[columns], ticks, style.SKY)


def _paint_meters(
    canvas: Canvas,
    rect: Rect,
    channels: Sequence[Channel],
    values: Floats | None,
    others: Floats | None,
    colour: str,
) -> None:
    """A bar for each channel, rising from zero, and a tick for each of `others`."""
    pitch = rect.width / len(channels)
    named = pitch > 15 * canvas.unit
    numbered = pitch > 27 * canvas.unit and values is not None
    label = canvas.px(13)
    top = rect.top + label if numbered else rect.top
    height = rect.bottom - label - top
    gap = max(pitch // 5, 1) if pitch > 3 else 0
    width = max(min(pitch - gap, 30 * canvas.unit), 1)

    def level(channel: Channel, value: float) -> int:
        share = (value - channel.low) / (channel.high - channel.low or 1)
        return round(top + height * (1 - min(max(share, 0), 1)))

    for index, channel in enumerate(channels):
        middle = rect.left + (index + 0.5) * pitch
        left = middle - width / 2
        canvas.surface.fill(TRACK, (left, top, width, height))
        if values is not None:
            value = float(values[index])
            high, low = sorted((level(channel, 0), level(channel, value)))
            canvas.surface.fill(colour, (left, high, width, low - high))
            if numbered:
                at = (middle, rect.top + label / 2 - 1)
                canvas.text(number(value, 2, trim=True), at, 10.5, anchor="center")
        if others is not None:
            tick = level(channel, others[index]) - 1
            canvas.surface.fill(style.INK, (left - 1, tick, width + 2, canvas.px(2)))
        if named:
            at = (middle, rect.bottom - label / 2 + 1)
            name = channel.label or channel.name
            canvas.text(name, at, 10.5, style.GREY, anchor="center", room=pitch + 6)
    if not named and rect.width > 60 * canvas.unit:
        row = rect.bottom - label / 2 + 1
        canvas.text(channels[0].name, (rect.left, row), 10.5, style.GREY)
        canvas.text(channels[-1].name, (rect.right, row), 10.5, style.GREY, anchor="midright")


def _paint_why(canvas: Canvas, rect: Rect, run: Run, shot: Snapshot, colour: str) -> None:
    decision, body = shot.decision, paint_title(canvas, rect, "why")
    if decision is None:
        return
    if decision.wanted is not None:
        words = f"{run.teacher_label} would do {', '.join(f'{x:g}' for x in decision.wanted)}"
        flag = Rect(0, 0, canvas.width_of(words, 11) + canvas.px(12), canvas.px(16))
        flag.topright = rect.topright
        canvas.box(flag, style.DISAGREEMENT, 4)
        canvas.text(words, flag.center, 11, anchor="center")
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
    """The last line is the verdict, so it is bold, and the last to be cut."""
    if not why.lines:
        canvas.text("It does not say.", rect.topleft, 13, style.GREY, anchor="topleft")
        return
    *reasons, verdict = why.lines
    stress = not why.layers  # A network ends with a line for each output, not with a verdict.
    for size in (17 if rect.height > 150 * canvas.unit else 14, 13, 11.5):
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
