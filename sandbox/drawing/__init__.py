"""The one painter of a `Frame`, for the viewer and the reports. It needs no display."""

import os

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")  # read when pygame is first imported

import pygame

from worlds.errors import InputError

if not getattr(pygame, "IS_CE", False):  # Both install as `pygame`, and the later one wins.
    raise InputError(
        "Drawing needs pygame-ce, but plain pygame has taken its place. Run: "
        "pip uninstall -y pygame pygame-ce, and then pip install pygame-ce"
    )
