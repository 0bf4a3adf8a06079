"""Telling Ctrl-C from a fault."""


def is_interrupt(error: BaseException | None) -> bool:
    """Whether `error` is Ctrl-C, which leaves a compiled kernel as the cause of a SystemError."""
    while isinstance(error, SystemError):
        error = error.__cause__
    return isinstance(error, KeyboardInterrupt)
