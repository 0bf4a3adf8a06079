"""Writing a GIF a picture at a time. Pillow's own `save_all` keeps every picture in memory."""

import math
from collections.abc import Iterable
from functools import cache
from typing import BinaryIO

import numpy as np
import pygame
from PIL import GifImagePlugin, Image

from sandbox import look
from sandbox.viewer.canvas import mix, pale
from sandbox.viewer.panes import BACKGROUND
from sandbox.viewer.plots import TRACK

UNCHANGED = 255  # the transparent index
KEEP = 1  # the disposal method that leaves a picture in place under the next


def write_gif(file: BinaryIO, pictures: Iterable[tuple[pygame.Surface, float]]) -> None:
    """Each picture comes with its seconds on show. Only the pixels that changed are stored."""
    shown = None
    for surface, seconds in pictures:
        pixels = np.frombuffer(surface.get_buffer().raw, np.uint32).reshape(surface.height, -1)
        if shown is None:
            blank = Image.new("P", surface.size)
            blank.putpalette([*(_palette().getpalette() or ()), 0, 0, 0])
            file.writelines(GifImagePlugin.getheader(blank, info={"loop": 0})[0])
            shown = ~pixels
        changed = pixels != shown
        changed[0, 0] |= not changed.any()  # A picture cannot be empty.
        rows, columns = (np.flatnonzero(changed.any(axis=axis)) for axis in (1, 0))
        box = np.s_[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
        fresh = pixels[box][changed[box]]
        strip = Image.frombytes("RGB", (len(fresh), 1), fresh.tobytes(), "raw", "BGRX")
        patch = np.full(changed[box].shape, UNCHANGED, dtype=np.uint8)
        patch[changed[box]] = np.asarray(
            strip.quantize(palette=_palette(), dither=Image.Dither.NONE)
        )[0]
        file.writelines(
            GifImagePlugin.getdata(
                Image.fromarray(patch),
                (int(columns[0]), int(rows[0])),
                duration=10 * min(max(round(100 * seconds), 2), 60_000),  # Browsers ignore less.
                transparency=UNCHANGED,
                disposal=KEEP,
            )
        )
        shown = pixels
    file.write(b";")


@cache
def _palette() -> Image.Image:
    """The look's colours, and the blends of them that smooth edges and faded trails need."""
    inks = (*look.SERIES, look.YELLOW, look.INK, look.GREY, look.ROLES["obstacle"])
    colours = [pale(ink, step / 10) for ink in inks for step in range(10)]
    colours += [mix(ink, look.INK, share) for ink in inks[:7] for share in (0.2, 0.45, 0.7)]
    colours += [
        pale(mix(ink, other, share), paleness)
        for ink in look.SERIES
        for other in (look.YELLOW, look.SKY)
        for share in (0.3, 0.65)
        for paleness in (0.1, 0.35, 0.6)
    ]
    # Pillow matches colours coarsely, so a near twin could take over a large flat area.
    flats = [look.WHITE, look.PAPER, look.FAINT, BACKGROUND, TRACK]
    colours = flats + [
        colour
        for colour in colours
        if all(math.dist(pygame.Color(colour), pygame.Color(flat)) > 14 for flat in flats)
    ]
    palette = Image.new("P", (1, 1))
    colours += [look.INK] * (UNCHANGED - len(colours))
    palette.putpalette([part for colour in colours for part in pygame.Color(colour)[:3]])
    return palette
