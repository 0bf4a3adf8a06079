"""The kinds of value in an animat's scene. Lengths are in metres."""

import math
from typing import Annotated, Literal

from pydantic import Field

from worlds.settings import or_word

Length = Annotated[float, Field(ge=1e-6, le=1000)]
Mass = Annotated[float, Field(ge=0.01, le=1e6)]  # in animats
Coordinate = Annotated[float, Field(ge=-1e6, le=1e6)]
Position = Annotated[tuple[Coordinate, Coordinate] | Literal["random"], or_word("random")]
Angle = Annotated[Coordinate | Literal["random"], or_word("random")]


def rounded(*lengths: float) -> list[float]:
    """Lengths as a saved scene has them."""
    return [round(length, 6) for length in lengths]


def degrees(angle: float) -> float:
    """An angle as a saved scene has it."""
    return round(math.degrees(angle) % 360, 3)
