"""A cart-pole as a `Frame`. The hinge runs along y = 0."""

import math
from collections.abc import Sequence

from worlds.cartpole.scene import CartPoleScene
from worlds.frame import Disc, Frame, Line, Point, Polygon, Shape

HALF_WIDTH, HEIGHT, WHEEL = 0.25, 0.18, 0.06  # of the cart
GROUND = -HEIGHT - WHEEL
THICKNESS = 0.025  # of the pole, either side of its axis
ARROW = 0.45  # the length of a full push
HINGES = (0, None), (0.17, "purple")  # where on the cart each pole is drawn, and in what colour
CIRCLE = [step * math.tau / 48 for step in range(49)]


def picture(
    scene: CartPoleScene,
    x: float,
    poles: Sequence[tuple[float, float]],
    goal: float,
    force: float,
    wind: float,
) -> Frame:
    """Describe one cart-pole for drawing. `poles` holds the angle and the length of each."""
    (theta, length), end = poles[0], scene.limits.x + HALF_WIDTH
    edge = end + ARROW + 0.1

    def on_pole(along: float, across: float = 0.0, angle: float = theta) -> Point:
        sin, cos = math.sin(angle), math.cos(angle)
        return x + along * sin + across * cos, along * cos - across * sin

    shapes: list[Shape] = [Line("wall", ((-edge, GROUND), (edge, GROUND)))]
    shapes.append(Line("guide", ((0, GROUND), (0, GROUND - 0.1))))
    for side in (-1, 1):
        shapes.append(Polygon("hazard", _box(side * end, GROUND, side * (end + 0.06), 0.05)))
    if scene.swings:
        shapes.append(Line("guide", tuple(on_pole(length, angle=angle) for angle in CIRCLE)))
    else:
        tips = (on_pole(length, angle=side * scene.max_lean) for side in (-1, 1))
        shapes += [Line("guide", ((x, 0), tip)) for tip in tips]
    if scene.goal.range:
        base = GROUND - 0.2
        shapes.append(Polygon("goal", ((goal, GROUND), (goal - 0.1, base), (goal + 0.1, base))))
    shapes.append(Polygon("agent", _box(x - HALF_WIDTH, -HEIGHT, x + HALF_WIDTH, 0)))
    shapes += [Disc("wall", (x + side * HALF_WIDTH * 0.6, -HEIGHT), WHEEL) for side in (-1, 1)]
    for (angle, reach), (offset, colour) in zip(poles, HINGES, strict=False):
        outline = (on_pole(*corner, angle) for corner in _box(0, -THICKNESS, reach, THICKNESS))
        shapes.append(Polygon("pole", tuple((u + offset, v) for u, v in outline), colour=colour))
        shapes.append(Disc("wall", (x + offset, 0), 1.4 * THICKNESS))
    if force:
        back = x - math.copysign(HALF_WIDTH, force)
        shapes.append(_arrow((back, -HEIGHT / 2), ARROW * force / scene.force))
    if wind:
        strongest = abs(scene.wind.steady) + scene.wind.gusts
        middle = on_pole(length / 2, -math.copysign(THICKNESS, wind))
        shapes.append(_arrow(middle, ARROW / 2 * wind / strongest))

    longest = max(pole.length for pole in scene.poles) * (1 + scene.drift.length)
    lowest = min(GROUND, longest * math.cos(min(scene.max_lean, math.pi)))
    view = (-edge, lowest - 0.35, edge, longest + 0.35)
    return Frame(view, tuple(shapes), focus=on_pole(length))


def _box(left: float, bottom: float, right: float, top: float) -> tuple[Point, ...]:
    return (left, bottom), (right, bottom), (right, top), (left, top)


def _arrow(tip: Point, reach: float) -> Polygon:
    """A level arrow that ends at `tip`. It points right if `reach` is positive."""
    half = ((0.35, 0.16), (0.35, 0.05), (1, 0.05))
    outline = ((0, 0), *half, *((back, -up) for back, up in reversed(half)))
    return Polygon("force", tuple((tip[0] - u * reach, tip[1] + v * reach) for u, v in outline))
