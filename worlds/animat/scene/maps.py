"""A map as a scene holds it: the pixels themselves, so that it needs no file once it is loaded."""

import base64
import io
from typing import Self

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from pydantic import Field, model_validator

from worlds.settings import Settings

WALL, UNKNOWN, FLOOR = 0, 128, 255  # Nothing starts on unknown ground, but it is not solid.
MAX_PIXELS = 4096**2
MAX_EDGES = 400_000  # between a pixel of wall and one of floor
MAX_TEXT = 600_000  # so that a scene which holds a map is within the limit for scenes

Levels = NDArray[np.uint8]


class Map(Settings):
    name: str = Field(max_length=255, description="to change it, write only `map: FILE` instead")
    smooth: bool = Field(True, description="or else walls follow the edges of the pixels")
    pixels: str = Field(max_length=MAX_TEXT, description="a grey PNG, in base 64")

    def levels(self) -> Levels:
        """`WALL`, `UNKNOWN` or `FLOOR` for each pixel (rows, columns), from the top left."""
        with Image.open(io.BytesIO(base64.b64decode(self.pixels)), formats=["PNG"]) as picture:
            if picture.width * picture.height > MAX_PIXELS:
                raise ValueError("too many pixels")
            return np.asarray(picture.convert("L"))

    @model_validator(mode="after")
    def _is_usable(self) -> Self:
        try:
            levels = self.levels()
        except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
            raise ValueError("has damaged pixels. Write `map: FILE` in its place") from None
        if fault := fault_in(levels):
            raise ValueError(fault)
        return self


def encode(levels: Levels) -> str:
    buffer = io.BytesIO()
    Image.fromarray(levels).save(buffer, "PNG")
    return base64.b64encode(buffer.getvalue()).decode()


def fault_in(levels: Levels) -> str | None:
    """Why these pixels make no map, if they do not."""
    walls = levels == WALL
    if not walls.any():
        return "is blank. Draw the walls in a dark colour on a light or transparent ground"
    if not (levels == FLOOR).any():
        return "is all wall. Dark is wall, so make the floor light (in a ROS map, check `negate`)"
    if sum(np.count_nonzero(np.diff(walls, axis=axis)) for axis in (0, 1)) > MAX_EDGES:
        return (
            f"is too detailed: its walls have over {MAX_EDGES:,} pixel edges. "
            "Scale it down, or remove its speckle or dithering"
        )
    return None
