"""The viewer's speed and memory, in CPU time."""

import gc
import os
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import psutil
from PIL import Image

import sandbox
from benchmarks.speed import Line
from sandbox.viewer.display import display
from sandbox.viewer.session.config import SessionConfig
from sandbox.viewer.window.window import Window

FOUR = ["hand", "tree", "nearest-neighbours", "random"]
SWARM = "aggregation,animat.count=200"


@contextmanager
def _window(
    world: str, size: tuple[int, int], controllers: Sequence[str] = FOUR
) -> Iterator[Window]:
    os.environ["SDL_VIDEODRIVER"] = "dummy"
    with display("The benchmark needs SDL's dummy driver.", ends_unaided=True):
        window = Window(SessionConfig.read(world, controllers), size=size)
        yield window
        window.destroy()


def frames_per_second(world: str, controllers: Sequence[str] = FOUR, frames: int = 1200) -> float:
    """At 1280 × 720, with a cycle played for every other frame, as at usual speed."""
    with _window(world, (1280, 720), controllers) as window:
        for frame in range(-20, frames):
            if frame == 0:  # by when kernels and fonts are loaded
                start = time.process_time()
            if frame % 2:
                window.playback.forward()
            window.paint(1 / 60)
        return frames / (time.process_time() - start)


def memory_growth(world: str = "conditional-approach", cycles: int = 8000) -> float:
    """The share by which resident memory grows over `cycles`, once the history is full."""

    def bytes_after(count: int) -> int:
        for cycle in range(count):
            window.playback.forward()
            if cycle % 10 == 0:
                window.paint(1 / 60)
        gc.collect()
        return psutil.Process().memory_info().rss

    with _window(world, (640, 480)) as window:
        before = bytes_after(4000)
        return bytes_after(cycles) / before - 1


def gif_frames_per_second(world: str = "foraging", cycles: int = 300) -> float:
    """One pane at 800 × 800, from playing the run to the finished file."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "run.gif")
        sandbox.film(world, cycles=2).save(path)  # loads kernels and fonts
        start = time.process_time()
        sandbox.film(world, cycles=cycles, size=(800, 800)).save(path, force=True)
        seconds = time.process_time() - start
        with Image.open(path) as gif:
            return float(gif.n_frames / seconds)


def measure() -> Iterator[Line]:
    for world in ("conditional-approach", "obstacle-avoidance", "foraging"):
        yield f"four panes, {world}", f"{frames_per_second(world):.0f} frames/s", "", "60"
    swarm = frames_per_second(SWARM, ["hand"], frames=400)
    yield "one pane, 200 robots", f"{swarm:.0f} frames/s", "", "60"
    yield "memory over 8,000 cycles", f"{memory_growth():+.1%}", "", "flat"
    yield "GIF at 800 × 800", f"{gif_frames_per_second():.0f} frames/s", "", "25"
