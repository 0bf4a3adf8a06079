"""Colours in a scene: a CSS name or a hex code, and what a camera makes of them."""

import re
from typing import Annotated

from PIL import ImageColor
from pydantic import AfterValidator

from worlds.errors import suggest

AUTO = "auto"  # the colour of its role
# What a camera sees of things that are given no colour. Any other role is grey.
USUAL = {"food": "green", "hazard": "red", "movable": "orange", "agent": "blue"}
PURE = {"green": "lime"}  # CSS's own green is only half bright


def _checked(given: str) -> str:
    colour = given.lower()
    if colour == AUTO or colour in ImageColor.colormap:
        return colour
    if re.fullmatch(r"#([0-9a-f]{3}){1,2}", colour):
        return "#{:02x}{:02x}{:02x}".format(*ImageColor.getrgb(colour))
    if not colour:
        raise ValueError("is empty. A # begins a comment, so put a hex code in quotes: '#ff8800'")
    hint = suggest(colour, ImageColor.colormap)
    if not hint.startswith("Did"):
        hint = "Use a name such as red, or a hex code such as '#ff8800'."
    raise ValueError(f"cannot be {given!r:.40}. {hint}")


Colour = Annotated[str, AfterValidator(_checked)]


def chosen(colour: str) -> str | None:
    """A colour as a `Frame` takes it."""
    return None if colour == AUTO else colour


def rgb(colour: str, role: str) -> list[float]:
    """The red, green and blue, each from 0 to 1, of something with this colour and role."""
    name = chosen(colour) or USUAL.get(role, "grey")
    return [level / 255 for level in ImageColor.getrgb(PURE.get(name, name))]


def darkness(colour: str) -> float:
    """How dark paint of this colour is, from 0 to 1. Paint with no colour is black."""
    return 1 - ImageColor.getcolor(chosen(colour) or "black", "L") / 255  # type: ignore[operator]
