"""Sharing a rectangle among panes, and each pane among its parts."""

import math
from functools import lru_cache
from typing import NamedTuple

from pygame import Rect

# In units.
GAP, PAD = 10, 10
TITLE, COUNTS = 30, 42
BESIDE = (230, 340)  # the least and the most width of instruments beside the arena
BESIDE_IN_A_ROW = (500, 640)
BELOW = (165, 330)  # and their height below it
BELOW_IN_A_ROW = (110, 210)
ROW = 430  # from this width, instruments below the arena stand in a row
CAPTION = 22  # all that is left of them where there is no room


class Pane(NamedTuple):
    card: Rect
    title: Rect
    counts: Rect
    arena: Rect
    instruments: Rect


@lru_cache(maxsize=16)
def arrange(
    area: tuple[int, int, int, int], count: int, aspect: float, unit: float, need: float
) -> tuple[Pane, ...]:
    """The grid of panes that shows a view of `aspect`, its width over its height, largest.

    `need` scales the room that instruments must have: 1 is usual, and 0 leaves only a caption.
    """
    options = []
    for columns in range(1, count + 1):
        if -count % columns > count / 5:  # It would leave a large hole.
            continue
        cards = _grid(Rect(area), count, columns, round(GAP * unit))
        for place in ("beside", "beside in a row", "below", "caption") if need else ("caption",):
            panes = tuple(_divide(card, place, aspect, unit, need) for card in cards)
            arena = panes[0].arena
            side = min(arena.width / aspect, arena.height) * math.sqrt(aspect)
            needs = {"beside": BELOW[0], "beside in a row": 75}.get(place, 0)
            bare = (
                place == "caption"
                or panes[0].instruments.height < needs * need * unit
                or side < 150 * unit
            )
            options.append((side * (0.6 if bare else 1), panes))
    return max(options, key=lambda option: option[0])[1]


def split(rect: Rect, weights: list[float], gap: int, across: bool) -> list[Rect]:
    """Cut `rect` into columns, or else rows, in proportion to `weights`."""
    length = (rect.width if across else rect.height) - gap * (len(weights) - 1)
    parts, start = [], float(rect.left if across else rect.top)
    for weight in weights:
        size = length * weight / sum(weights)
        box = (
            (start, rect.top, size, rect.height) if across else (rect.left, start, rect.width, size)
        )
        parts.append(Rect(box))
        start += size + gap
    return parts


def _grid(area: Rect, count: int, columns: int, gap: int) -> list[Rect]:
    """The cards, row by row. A last row that is short is centred."""
    rows = split(area, [1] * math.ceil(count / columns), gap, across=False)
    rows[-1].left += (-count % columns) * (area.width + gap) // (2 * columns)
    return [card for row in rows for card in split(row, [1] * columns, gap, across=True)][:count]


def _divide(card: Rect, place: str, aspect: float, unit: float, need: float) -> Pane:
    pad = round(PAD * unit)
    body = card.inflate(-2 * pad, -pad)
    title = Rect(body.topleft, (body.width, TITLE * unit))
    counts = Rect(title.bottomleft, (body.width, COUNTS * unit))
    if place.startswith("beside"):
        least, most = (limit * unit for limit in (BESIDE if place == "beside" else BESIDE_IN_A_ROW))
        height = body.bottom - title.bottom - pad // 2
        width = int(min(max(body.width - height * aspect - pad, least * need), most))
        arena = Rect(title.bottomleft, (body.width - width - pad, height))
        counts = Rect(arena.right + pad, arena.top, width, counts.height)
        below = Rect(counts.left, counts.bottom + pad, width, height - counts.height - pad)
        return Pane(card, title, counts, arena, below)
    if body.width > ROW * unit:  # There is room for the counts beside the title.
        title.size = body.width * 2 // 5, counts.height
        counts = Rect(title.topright, (body.width - title.width, counts.height))
    free = body.bottom - counts.bottom - pad
    limits = BELOW_IN_A_ROW if body.width > ROW * unit else BELOW
    least, most = (unit * (limit * need if place == "below" else CAPTION) for limit in limits)
    height = int(min(max(free - body.width / aspect, least), most))
    arena = Rect(body.left, counts.bottom, body.width, free - height)
    gap = pad if place == "below" else pad // 2
    below = Rect(body.left, arena.bottom + gap, body.width, height - pad // 2)
    return Pane(card, title, counts, arena, below)
