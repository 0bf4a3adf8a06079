"""Colours as hex codes: looked up by name, mixed and paled."""

from functools import lru_cache

from PIL import ImageColor
from pygame import Color

from sandbox import style
from worlds.errors import InputError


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
