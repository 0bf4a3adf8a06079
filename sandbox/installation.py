"""Two things about where we are installed that must be settled before any kernel is imported."""

import atexit
import os
import shutil
import tempfile
from importlib.util import find_spec
from pathlib import Path

HERE = Path(__file__).parent


def find_room_for_kernels() -> None:
    """numba caches beside our files or else in the user's home, and fails if it can do neither."""
    if os.access(HERE, os.W_OK) or "NUMBA_CACHE_DIR" in os.environ:
        return
    try:
        cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "numba")
        cache.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=cache).close()
    except (OSError, RuntimeError):
        os.environ["NUMBA_CACHE_DIR"] = folder = tempfile.mkdtemp(prefix="animat-kernels-")
        atexit.register(shutil.rmtree, folder, ignore_errors=True)


def refuse_hidden_packages() -> None:
    """Python prefers a user's `controllers.py` to our package, with baffling results."""
    for name in ("worlds", "learners", "controllers"):
        spec = find_spec(name)
        if spec and spec.origin and Path(spec.origin).parent.parent != HERE.parent:
            raise ImportError(f"{spec.origin} hides Animat Sandbox's package '{name}'. Rename it.")
