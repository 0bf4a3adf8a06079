"""Faults in users' code, described by the line where they happened."""

import traceback

PREFIX = "_animat_user_"  # of the names under which users' files run


def blame(error: BaseException, fallback: str) -> str:
    """An exception in words, at the innermost line of the user's own code that it passed."""
    place = fallback
    for frame, line in traceback.walk_tb(error.__traceback__):
        if str(frame.f_globals.get("__name__")).startswith((PREFIX, "__main__")):
            place = f"{frame.f_code.co_filename}, line {line}"
    return f"{place}: {type(error).__name__}: {error}"
