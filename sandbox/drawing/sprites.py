"""Small pictures that are painted once, smoothly, and then copied: symbols, discs and glows."""

import cmath
import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import pygame
from pygame import Color, Surface, Vector2, draw

from worlds.frame import Point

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


@lru_cache(maxsize=1024)
def symbol(name: str, radius: float, colour: str, degrees: int, edge: str | None) -> Surface:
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
def disc(side: int, fill: str, edge: str, width: int) -> Surface:
    large = Surface((side * FINENESS, side * FINENESS), pygame.SRCALPHA)
    large.fill((*Color(edge)[:3], 0))
    draw.ellipse(large, edge, large.get_rect())
    draw.ellipse(large, fill, large.get_rect().inflate([-2 * width * FINENESS] * 2))
    return pygame.transform.smoothscale(large, (side, side))


@lru_cache(maxsize=16)
def glow(radius: int, colour: str) -> Surface:
    sprite = Surface((2 * radius, 2 * radius), pygame.SRCALPHA)
    sprite.fill(colour)
    across = np.linspace(-1, 1, 2 * radius)
    nearness = (1 - np.hypot(across, across[:, None])).clip(0)
    pygame.surfarray.pixels_alpha(sprite)[:] = 230 * nearness**2
    return sprite
