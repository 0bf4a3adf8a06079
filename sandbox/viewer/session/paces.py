"""How fast each world plays."""

from typing import NamedTuple


class Pace(NamedTuple):
    """Cycles a second."""

    watched: float = 30
    driven: float = 15  # slow enough for a person at the keys


PACES = {"cart-pole": Pace(50, 6.25), "hanoi": Pace(2, 4)}  # by task, where the usual is wrong
