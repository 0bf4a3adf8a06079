"""What only the window has: the bar of buttons with its timeline, the help, and errors."""

from collections.abc import Sequence
from typing import NamedTuple

from pygame import Rect

from sandbox import style
from sandbox.drawing.canvas import Canvas
from sandbox.drawing.colours import pale
from sandbox.viewer.panes.arrangement import GAP, split
from sandbox.viewer.session.playback import Playback
from sandbox.viewer.window.controls import ADDING, CONTROLS

FOOTER = 36  # units
HELP_COLUMNS = (("Time",), ("View", "Files"), ("Mouse", ADDING))


class Bar(NamedTuple):
    buttons: dict[str, Rect]  # by the key that each stands for
    timeline: Rect


def paint_bar(canvas: Canvas, playback: Playback) -> Bar:
    gap, height = canvas.px(GAP), canvas.px(FOOTER - 8)
    bar = Rect(gap, canvas.rect.bottom - canvas.px(FOOTER + 1), canvas.rect.width - 2 * gap, height)
    faces = {",": "◂❙", "space": "▶" if playback.paused else "❚❚", ".": "❙▸"}
    faces |= {"[": "−", "t": _speed_label(playback), "]": "+", "n": "next", "h": "help"}
    buttons, left = {}, bar.left
    for key, face in faces.items():
        rect = Rect(left, bar.top, canvas.px(54 if key in ("t", "n", "h") else 32), height)
        if key == "h":
            rect.right = bar.right
        else:
            left = rect.right + canvas.px(12 if key in (".", "]") else 3)
        lit = (key == "space" and playback.paused) or (key == "t" and playback.at_top_speed)
        canvas.box(rect, style.BLUE if lit else style.WHITE, 6, edge=None if lit else style.FAINT)
        canvas.text(face, rect.center, 13, style.WHITE if lit else style.INK, anchor="center")
        buttons[key] = rect

    timeline = Rect(left + 2 * gap, bar.top, buttons["h"].left - left - 4 * gap, height)
    track = Rect(timeline.left, timeline.centery - canvas.px(2), timeline.width, canvas.px(5))
    canvas.box(track, pale(style.GREY, 0.6), 3)
    track.width = round(
        track.width * (1 - playback.behind / max(len(playback.session.history) - 1, 1))
    )
    canvas.box(track, style.BLUE, 3)
    canvas.symbol("o", track.midright, 6.5 * canvas.unit, style.BLUE, edge=style.WHITE)
    return Bar(buttons, timeline)


def _speed_label(playback: Playback) -> str:
    if playback.at_top_speed:
        return "top"
    return f"×{playback.speed:g}" if playback.speed >= 1 else f"×1/{1 / playback.speed:.3g}"


def paint_help(canvas: Canvas, kinds: Sequence[str]) -> None:
    """Every key, in type as large as fits. The number keys add the world's `kinds` of thing."""
    canvas.veil(style.INK, 0.45)
    canvas = Canvas(canvas.surface, min(canvas.rect.width / 1030, canvas.rect.height / 480))
    adding = [
        key._replace(meaning=kind) for key, kind in zip(CONTROLS[ADDING], kinds, strict=False)
    ]
    controls = {**CONTROLS, ADDING: adding}
    rows = max(sum(len(CONTROLS[name]) + 1.6 for name in column) for column in HELP_COLUMNS)
    pitch = canvas.px(25)
    card = Rect(0, 0, canvas.px(1000), round(pitch * (rows + 1)))
    card.center = canvas.rect.center
    canvas.box(card, style.WHITE, 12)
    body = card.inflate(-canvas.px(56), -2 * pitch)
    columns = split(body, [1, 1, 1.15], canvas.px(20), across=True)
    for column, names in zip(columns, HELP_COLUMNS, strict=True):
        row = column.top + 0.3 * pitch
        keys = (control.shown for name in names for control in controls[name])
        indent = max(canvas.width_of(key, 14, bold=True) for key in keys) + canvas.px(14)
        for name in filter(controls.get, names):
            canvas.text(name.upper(), (column.left, row), 12, style.BLUE, bold=True)
            for control in controls[name]:
                row += pitch
                canvas.text(control.shown, (column.left, row), 14, bold=True)
                canvas.text(control.meaning, (column.left + indent, row), 14)
            row += 1.6 * pitch


def paint_error(canvas: Canvas, message: str, advice: str) -> None:
    pad, pitch = canvas.px(18), canvas.px(22)
    width = min(canvas.px(820), canvas.rect.width - 2 * pad)
    room = width - 2 * pad
    lines = [part for line in message.splitlines() for part in canvas.wrap(line, room, 15)][:10]
    card = Rect(0, 0, width, pitch * (len(lines) + 1) + 2 * pad)
    card.midtop = canvas.rect.centerx, canvas.px(130)
    canvas.box(card.inflate(canvas.px(6), canvas.px(6)), style.VERMILION, 12)
    canvas.box(card, style.WHITE, 9)
    for row, line in enumerate(lines):
        canvas.text(line, (card.left + pad, card.top + pad + (row + 0.3) * pitch), 15, room=room)
    at = (card.left + pad, card.bottom - pad - 0.3 * pitch)
    canvas.text(advice, at, 14, style.VERMILION, bold=True, room=room)
