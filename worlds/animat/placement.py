"""Random places that leave room."""

import numpy as np

from worlds.animat.things import Things
from worlds.arrays import Floats, Ints
from worlds.errors import InputError
from worlds.randomness import RandomStream

TRIES = (4, 64, 2048)  # nearly every search ends in the first round


def free_places(
    things: Things,
    arenas: Ints,
    dice: RandomStream,
    draw: tuple[Ints, Ints],
    room: float,
    name: str,
    keep_from: tuple[Floats, float] | None = None,
) -> Floats:
    """A uniformly random point (n, 2) in each arena, more than `room` from everything.

    `draw` holds the episodes and counters to roll `dice` by. `keep_from` is one more disc in
    each arena to stay clear of, as centres (n, 2) and a radius.
    """
    places = np.empty((len(arenas), 2))
    rows = np.arange(len(arenas))
    for tries in TRIES:
        draws = dice.uniform(draw[0][rows], draw[1][rows], 2 * tries)
        points = draws.reshape(-1, tries, 2) * things.extent
        clear = things.are_clear(points.reshape(-1, 2), np.repeat(arenas[rows], tries), room)
        clear = clear.reshape(-1, tries)
        if keep_from:
            offsets = things.shortest(points - keep_from[0][rows, None])
            clear &= np.linalg.norm(offsets, axis=2) > room + keep_from[1]
        places[rows] = points[np.arange(len(rows)), clear.argmax(axis=1)]
        rows = rows[~clear.any(axis=1)]
        if not len(rows):
            return places
    raise InputError(
        f"there is no room for {name}. Use fewer or smaller objects, a larger arena, "
        "or less physics.clearance."
    )
