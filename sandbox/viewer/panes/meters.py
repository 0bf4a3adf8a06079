"""Senses and actions as bars, and a group of colours as the strip of pixels that it is."""

import math
from collections.abc import Sequence

import numpy as np
import pygame
from pygame import Rect

from sandbox import style
from sandbox.drawing.canvas import LABEL, Canvas
from sandbox.results.tables import number
from sandbox.viewer.panes.arrangement import split
from sandbox.viewer.panes.plots import TRACK, paint_title
from sandbox.viewer.session.run import Snapshot
from worlds.arrays import Floats
from worlds.spec import Channel, Spec, ranges

ROW = (56, 80)  # the least and the usual height of a row of meters, in units


def rows_of_meters(spec: Spec, width: float) -> int:
    """How many rows the senses and the actions would like, in a `width` of units."""
    widths = panel_widths(spec)
    return min(math.ceil(sum(widths) / (1.15 * width)), max(len(widths) - 1, 1))


def paint_senses_and_actions(canvas: Canvas, rect: Rect, shot: Snapshot, colour: str) -> None:
    """A panel for each group of senses and one for the actions, in as many rows as fit."""
    spec, decision, widths = shot.spec, shot.decision, panel_widths(shot.spec)
    wanted = rows_of_meters(spec, rect.width / canvas.unit)
    count = max(min(wanted, rect.height // canvas.px(ROW[0])), 1)
    middles = (np.cumsum(widths) - np.divide(widths, 2)) / sum(widths)
    places = (middles * count).astype(int)
    rows = [np.compress(places == row, widths).tolist() for row in np.unique(places)]
    strips = split(rect, [1] * len(rows), canvas.px(3), across=False)
    *panels, last = (
        panel
        for strip, row in zip(strips, rows, strict=True)
        for panel in split(strip, row, canvas.px(12), across=True)
    )
    example = np.array(decision.why.example) if decision and decision.why.example else None
    for panel, (group, columns) in zip(panels, spec.groups.items(), strict=True):
        title = group if len(panels) > 1 else "senses"
        if example is not None and panel.width > 150 * canvas.unit:
            title += "  ▬ example"
        channels, body = [spec.senses[n] for n in columns], paint_title(canvas, panel, title)
        if all(channel.primary for channel in channels):
            _paint_pixels(canvas, body, channels, shot.senses[columns])
        else:
            ticks = None if example is None else example[columns]
            _paint_bars(canvas, body, channels, shot.senses[columns], ticks, style.SKY)
    done, taught = (decision.actions, decision.wanted) if decision else (None, None)
    _paint_bars(canvas, paint_title(canvas, last, "action"), spec.actions, done, taught, colour)


def panel_widths(spec: Spec) -> list[float]:
    """The units that each group of senses would like, and then the actions."""
    senses = [min(max(40 * len(columns), 60), 190) for columns in spec.groups.values()]
    return [*senses, max(48 * len(spec.actions), 60)]


def _paint_pixels(canvas: Canvas, rect: Rect, channels: Sequence[Channel], values: Floats) -> None:
    lows, highs = ranges(channels)
    levels = 255 * ((values - lows) / (highs - lows)).clip(0, 1)
    primaries = np.array([channel.primary for channel in channels])
    pixels = np.column_stack([levels[primaries == each] for each in ("red", "green", "blue")])
    strip = pygame.surfarray.make_surface(pixels[:, None].round().astype(np.uint8))
    size = max(rect.width, 1), max(rect.height - canvas.px(8), 1)
    canvas.box(Rect(rect.topleft, size).inflate(2, 2), style.GREY)
    canvas.surface.blit(pygame.transform.scale(strip, size), rect)


def _short_names(canvas: Canvas, channels: Sequence[Channel], room: float) -> list[str]:
    """Names that fit: in full, or else without the group's own, which is in the title."""
    full = [channel.label or channel.name for channel in channels]
    short = [
        name.removeprefix(channel.group).strip("_ ") or name
        for name, channel in zip(full, channels, strict=True)
    ]
    if room > 10 * canvas.unit:
        for names in (full, short):
            if all(canvas.width_of(name, LABEL) < room - 3 * canvas.unit for name in names):
                return names
    return short if room > 26 * canvas.unit else []


def _paint_bars(
    canvas: Canvas,
    rect: Rect,
    channels: Sequence[Channel],
    values: Floats | None,
    others: Floats | None,
    colour: str,
) -> None:
    """A bar for each channel, rising from zero, and a tick for each of `others`."""
    pitch = rect.width / len(channels)
    names, label = _short_names(canvas, channels, pitch), canvas.px(14)
    widest = "-0.00" if any(channel.low < 0 for channel in channels) else "0.00"
    numbered = (
        pitch > canvas.width_of(widest, LABEL) + 3
        and rect.height > 3.2 * label
        and values is not None
    )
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
                canvas.text(number(value, 2, trim=True), at, LABEL, anchor="center")
        if others is not None:
            tick = level(channel, others[index]) - 1
            canvas.surface.fill(style.INK, (left - 1, tick, width + 2, canvas.px(2)))
        if names:
            at = (middle, rect.bottom - label / 2 + 1)
            canvas.text(names[index], at, LABEL, style.GREY, anchor="center", room=pitch + 6)
    ends = [channel.label or channel.name for channel in (channels[0], channels[-1])]
    if not names and rect.width > canvas.width_of(" ".join(ends), LABEL):
        row = rect.bottom - label / 2 + 1
        canvas.text(ends[0], (rect.left, row), LABEL, style.GREY)
        canvas.text(ends[1], (rect.right, row), LABEL, style.GREY, anchor="midright")
