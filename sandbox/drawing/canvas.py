"""Smooth shapes and type on a pygame surface. Positions are in pixels; sizes of type in units."""

import cmath
import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache, lru_cache
from itertools import pairwise, product

import numpy as np
import pygame
from numpy.typing import NDArray
from PIL import ImageColor
from pygame import Color, Rect, Surface, Vector2, draw
from pygame.typing import SequenceLike

from sandbox import style
from worlds.arrays import Floats
from worlds.errors import InputError
from worlds.frame import Point

Pixel = SequenceLike[float]

LABEL = 11.5  # the smallest type, in units
SMALL = 24  # pixels; a disc of up to this radius is painted once, and then copied
LARGEST_GLOW = 600  # its radius in pixels
FINENESS = 4  # a symbol is drawn this much too large, and then shrunk


def _polar(corners: Sequence[Point], repeats: int) -> list[Point]:
    """An outline that has `corners`, each an angle in degrees and a radius, at equal turns."""
    turns = (360 * repeat / repeats for repeat in range(repeats))
    points = (cmath.rect(r, math.radians(turn + angle)) for turn in turns for angle, r in corners)
    return [(point.real, point.imag) for point in points]


SYMBOLS: dict[str, Sequence[Point]] = {  # outlines about the origin, y up
    "o": _polar([(0, 1)], 24),
    "^": _polar([(90, 1.3)], 3),
    "*": _polar([(90, 1.45), (126, 0.65)], 5),
    "x": _polar([(0, 0.36), (32, 1.15), (58, 1.15)], 4),
    "dart": [(1.3, 0), (-0.9, 0.72), (-0.45, 0), (-0.9, -0.72)],
}


@lru_cache(maxsize=256)
def hex_code(colour: str) -> str:
    """A colour that a world has named, from our palette if it is there."""
    try:
        return Color(ImageColor.getrgb(style.NAMED.get(colour.lower(), colour))).hex[:7]
    except ValueError:
        raise InputError(f"'{colour}' is not a colour. Use a name, or a code as #0072B2.") from None


@lru_cache(maxsize=4096)
def mix(colour: str, other: str, share: float) -> str:
    """`colour`, moved a share of the way to `other`."""
    red, green, blue, _ = Color(colour).lerp(other, share)
    return f"#{red:02X}{green:02X}{blue:02X}"


def pale(colour: str, share: float) -> str:
    return mix(colour, style.WHITE, share)


def unit_for(size: tuple[int, int], enlargement: float = 1) -> float:
    """A unit is a pixel at 1280 × 720, and grows with the surface, but stays legible."""
    return max(enlargement * min(size[0] / 1280, size[1] / 720), 0.85)


class Canvas:
    def __init__(self, surface: Surface, unit: float | None = None) -> None:
        """Everything but the world itself is measured in units, so that it grows together."""
        self.surface, self.rect = surface, surface.get_rect()
        self.unit = unit or unit_for(surface.get_size())

    def px(self, units: float) -> int:
        return max(round(units * self.unit), 1)

    @contextmanager
    def clipped(self, rect: Rect) -> Iterator[None]:
        before = self.surface.get_clip()
        self.surface.set_clip(rect.clip(before))
        try:
            yield
        finally:
            self.surface.set_clip(before)

    def box(self, rect: Rect, colour: str, rounding: float = 0, edge: str | None = None) -> None:
        """Fills and four corners: pygame's own rounded boxes are jagged, and far slower."""
        radius = max(min(round(rounding * self.unit), rect.width // 2, rect.height // 2), 0)
        tall, wide = rect.inflate(-2 * radius, 0), rect.inflate(0, -2 * radius)
        if edge:
            draw.rect(self.surface, edge, tall, 1)
            draw.rect(self.surface, edge, wide, 1)
            tall, wide = tall.inflate(0, -2), wide.inflate(-2, 0)
        self.surface.fill(colour, tall.clip(self.rect))
        if radius:
            for left in (wide.left, wide.right - radius):
                self.surface.fill(colour, Rect(left, wide.top, radius, wide.height).clip(self.rect))
            disc = _disc(2 * radius, colour, edge or colour, 1)
            for right, low in product((0, 1), repeat=2):
                at = rect.x + right * (rect.width - radius), rect.y + low * (rect.height - radius)
                self.surface.blit(disc, at, (right * radius, low * radius, radius, radius))

    def veil(self, colour: str, opacity: float) -> None:
        sheet = Surface(self.rect.size)
        sheet.fill(colour)
        sheet.set_alpha(round(255 * opacity))
        self.surface.blit(sheet)

    def line(self, points: Sequence[Pixel], colour: str, width: int = 1) -> None:
        if width == 1 and len(points) > 2:
            draw.aalines(self.surface, colour, False, points)
            return
        ink = Color(colour)
        for start, end in pairwise(points):
            draw.aaline(self.surface, ink, start, end, width)

    def band(self, points: Sequence[Pixel], colour: str, width: int) -> None:
        """A wide line with round ends and corners."""
        for start, end in pairwise(map(Vector2, points)):
            if start != end:
                aside = (end - start).normalize().rotate(90) * (width - 1) / 2
                sides = [start + aside, end + aside, end - aside, start - aside]
                self.polygon(sides, colour, colour, 1)
        for point in points:
            draw.aacircle(self.surface, colour, point, width / 2)

    def glow(self, centre: Pixel, radius: float, colour: str) -> None:
        sprite = _glow(min(round(radius / 4) * 4, LARGEST_GLOW), colour)
        self.surface.blit(sprite, sprite.get_rect(center=centre))

    def polygon(self, points: Sequence[Pixel], fill: str, edge: str, width: int) -> None:
        draw.polygon(self.surface, fill, [(round(p[0]), round(p[1])) for p in points])
        self.line([*points, points[0]], edge, width)

    def disc(self, centre: Pixel, radius: float, fill: str, edge: str, width: int) -> None:
        if radius > SMALL:
            draw.aacircle(self.surface, edge, centre, radius)
            draw.aacircle(self.surface, fill, centre, radius - width)
            return
        half = max(round(radius), 1)
        corner = int(centre[0]) - half, int(centre[1]) - half
        self.surface.blit(_disc(2 * half + 1, fill, edge, width), corner)

    def ring(self, centre: Pixel, radius: float, colour: str, width: int) -> None:
        draw.aacircle(self.surface, colour, centre, max(radius, 1), width)

    def symbol(
        self,
        name: str,
        centre: Pixel,
        radius: float,
        colour: str,
        angle: float = 0,
        edge: str | None = None,
    ) -> None:
        """One of the SYMBOLS, which stays crisp however small it is."""
        degrees = round(math.degrees(angle) / 4) * 4 % 360
        sprite = _sprite(name, round(2 * radius) / 2, colour, degrees, edge)
        half = sprite.width // 2
        self.surface.blit(sprite, (int(centre[0]) - half, int(centre[1]) - half))

    def symbols(
        self, name: str, centres: Floats, radius: float, colour: str, edge: str | None = None
    ) -> None:
        """The same symbol at many `centres` (n, 2), at a fraction of the cost."""
        sprite = _sprite(name, round(2 * radius) / 2, colour, 0, edge)
        corners = (centres.astype(int) - sprite.width // 2).tolist()
        self.surface.fblits([(sprite, corner) for corner in corners])

    def text(
        self,
        words: str,
        at: Pixel,
        size: float = 13,
        colour: str = style.INK,
        *,
        bold: bool = False,
        anchor: str = "midleft",
        room: float = 10_000,
    ) -> Rect:
        """Write one line, shortened if it is wider than `room`, and say where it went."""
        image = _lettering(words, self.px(size), bold, colour, int(room))
        rect = image.get_rect(**{anchor: (round(at[0]), round(at[1]))})
        self.surface.blit(image, rect)
        return rect

    def width_of(self, words: str, size: float = 13, bold: bool = False) -> int:
        return _lettering(words, self.px(size), bold, style.INK, 10_000).width

    def wrap(
        self, words: str, room: int, size: float = 13, bold: bool = False, gap: str = " "
    ) -> tuple[str, ...]:
        """Lines that are no wider than `room`, broken only at a `gap`."""
        return _wrapped(words, self.px(size), bold, room, gap)

    def pixels(self) -> NDArray[np.uint8]:
        """A copy as RGB, (height, width, 3)."""
        return np.ascontiguousarray(pygame.surfarray.pixels3d(self.surface).swapaxes(0, 1))


def blank(size: tuple[int, int], unit: float | None = None) -> Canvas:
    """A canvas that needs no display."""
    return Canvas(Surface(size, depth=32), unit)


@lru_cache(maxsize=1024)
def _sprite(name: str, radius: float, colour: str, degrees: int, edge: str | None) -> Surface:
    side = 2 * math.ceil(1.75 * radius + 2) + 1
    large = Surface((side * FINENESS, side * FINENESS), pygame.SRCALPHA)
    large.fill((*Color(edge or colour)[:3], 0))  # so that no dark fringe is blended in
    outline = [Vector2(x, -y).rotate(-degrees) for x, y in SYMBOLS[name]]
    for paint, size in ((edge, radius + max(1.3, radius / 5)), (colour, radius)):
        if paint:
            points = [(point * size + (side / 2, side / 2)) * FINENESS for point in outline]
            draw.polygon(large, paint, points)
    return pygame.transform.smoothscale(large, (side, side))


@lru_cache(maxsize=256)
def _disc(side: int, fill: str, edge: str, width: int) -> Surface:
    large = Surface((side * FINENESS, side * FINENESS), pygame.SRCALPHA)
    large.fill((*Color(edge)[:3], 0))
    draw.ellipse(large, edge, large.get_rect())
    draw.ellipse(large, fill, large.get_rect().inflate([-2 * width * FINENESS] * 2))
    return pygame.transform.smoothscale(large, (side, side))


@lru_cache(maxsize=16)
def _glow(radius: int, colour: str) -> Surface:
    sprite = Surface((2 * radius, 2 * radius), pygame.SRCALPHA)
    sprite.fill(colour)
    across = np.linspace(-1, 1, 2 * radius)
    nearness = (1 - np.hypot(across, across[:, None])).clip(0)
    pygame.surfarray.pixels_alpha(sprite)[:] = 230 * nearness**2
    return sprite


@cache
def _font(pixels: int, bold: bool) -> pygame.font.Font:
    if not pygame.font.get_init():
        pygame.font.init()
    pygame.register_quit(_font.cache_clear)  # A font does not outlive `pygame.quit`.
    return pygame.font.Font(_font_file(bold), pixels)


def _font_file(bold: bool) -> str:
    from matplotlib.font_manager import FontProperties, findfont

    return str(findfont(FontProperties(family=style.FONT, weight="bold" if bold else "normal")))


def _plain(words: str) -> str:
    """A user's text, without control characters, and short enough to measure quickly."""
    return "".join(letter if letter.isprintable() else " " for letter in words[:1000])


@lru_cache(maxsize=1024)
def _lettering(words: str, pixels: int, bold: bool, colour: str, room: int) -> Surface:
    font, words = _font(pixels, bold), _plain(words)
    if (width := font.size(words)[0]) > room:
        # Cut from the middle: paths and settings differ at their ends.
        for kept in range(len(words) * max(room, 0) // width + 1, -1, -1):
            short = f"{words[: (kept + 1) // 2]}…{words[len(words) - kept // 2 :]}"
            if font.size(short)[0] <= room:
                break
        words = short
    return font.render(words if font.size(words)[0] else " ", True, colour)


@lru_cache(maxsize=256)
def _wrapped(words: str, pixels: int, bold: bool, room: int, gap: str) -> tuple[str, ...]:
    font, lines = _font(pixels, bold), [""]
    for word in _plain(words).split(gap):
        longer = f"{lines[-1]}{gap}{word}" if lines[-1] else word
        if lines[-1] and font.size(longer)[0] > room:
            lines.append(word)
        else:
            lines[-1] = longer
    return tuple(lines)
