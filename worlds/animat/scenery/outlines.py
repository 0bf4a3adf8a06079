"""From pixels to the few straight lines that go round the walls."""

import numpy as np

from worlds.arrays import Bools, Floats

TOLERANCE = 0.7  # pixels: enough to straighten the steps of a slanting line
LEVEL = 0.49  # Below a half, pixels that meet only at a corner are joined.


def trace(walls: Bools, smooth: bool) -> list[Floats]:
    """Closed outlines (corners, 2) of `walls` (rows, columns), in pixels from the lower left.

    Unless they are `smooth`, they follow each pixel's edges.
    """
    from contourpy import contour_generator

    padded = np.pad(walls[::-1], 1)
    y, x = (np.arange(count) - 0.5 for count in padded.shape)
    if not smooth:  # Each pixel is sampled just inside its four corners.
        padded = padded.repeat(2, axis=0).repeat(2, axis=1)
        x, y = ((centres[:, None] + [-0.5 + 1e-9, 0.5 - 1e-9]).ravel() for centres in (x, y))
    loops = contour_generator(x, y, padded, line_type="Separate").lines(LEVEL)
    tolerance = TOLERANCE if smooth else 1e-6
    return [_simplified(np.asarray(loop).round(6), tolerance) for loop in loops]


def _simplified(loop: Floats, tolerance: float) -> Floats:
    """Douglas and Peucker's (1973) method, from a point that is sure to be a corner.

    Distances are to a chord itself. pymunk's are to its whole line, which loses thin spurs.
    """
    points = np.roll(loop[:-1] @ [1, 1j], -int(loop[:-1].sum(axis=1).argmin()))
    points = np.append(points, points[0])
    kept, spans = [0], [(0, len(points) - 1)]
    while spans:
        first, last = spans.pop()
        offsets, chord = points[first:last] - points[first], points[last] - points[first]
        along = (offsets / chord).real.clip(0, 1) if chord else 0
        errors = np.abs(offsets - along * chord)
        if errors.max() > tolerance:
            kept.append(worst := first + int(errors.argmax()))
            spans += [(first, worst), (worst, last)]
    if len(kept) < 3:  # A speck or a thin line would have no inside.
        return _simplified(loop, tolerance / 2)
    corners = points[sorted(kept)]
    return np.column_stack([corners.real, corners.imag])
