"""The window and the films. They draw `Frame`s, and know no world."""

import os

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")  # read when pygame is first imported

import pygame

from worlds.errors import InputError

if not getattr(pygame, "IS_CE", False):  # Both install as `pygame`, and the later one wins.
    raise InputError(
        "The viewer needs pygame-ce, but plain pygame has taken its place. Run: "
        "pip uninstall -y pygame pygame-ce, and then pip install pygame-ce"
    )

from sandbox.viewer.drawing.arena import paint
from sandbox.viewer.export.films import Film, film
from sandbox.viewer.window.learning import watch_learning
from sandbox.viewer.window.recording import record_keyboard
from sandbox.viewer.window.watching import watch

__all__ = ["Film", "film", "paint", "record_keyboard", "watch", "watch_learning"]
