"""Frames for each CPU-second at 1280 × 720, without a display. The GIF has one pane of foraging."""

import gc
import os
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from statistics import median

import psutil
from PIL import Image

import sandbox
from benchmarks.processes import ROOT
from benchmarks.tables import Figure
from benchmarks.timing import TURNS, rate
from sandbox.viewer.display import display
from sandbox.viewer.session.config import SessionConfig
from sandbox.viewer.window.window import Window
from worlds.catalogue import WORLDS

FOUR = ["hand", "tree", "nearest-neighbours", "random"]
SWARM = "aggregation,animat.count=200"
PARTICLES = f"{ROOT}/examples/particle_filter.py:ParticleFilter"


@contextmanager
def _window(
    world: str, size: tuple[int, int], controllers: Sequence[str] = FOUR
) -> Iterator[Window]:
    os.environ["SDL_VIDEODRIVER"] = "dummy"
    with display("The benchmark needs SDL's dummy driver.", ends_unaided=True):
        window = Window(SessionConfig.read(world, controllers), size=size)
        yield window
        window.destroy()


def frames_per_second(world: str, controllers: Sequence[str] = FOUR, frames: int = 30) -> float:
    """At 1280 × 720, with a cycle played for every other frame, as at usual speed."""
    with _window(world, (1280, 720), controllers) as window:

        def paint() -> None:
            for frame in range(frames):
                if frame % 2:
                    window.playback.forward()
                window.paint(1 / 60)

        return median(rate((paint, frames)) for _ in range(TURNS))


def memory_growth(world: str = "conditional-approach", cycles: int = 4000) -> float:
    """The factor by which resident memory grows over `cycles`, once the history is full."""

    def bytes_after(count: int) -> int:
        for cycle in range(count):
            window.playback.forward()
            if cycle % 40 == 0:
                window.paint(1 / 60)
        gc.collect()
        return psutil.Process().memory_info().rss

    with _window(world, (640, 480)) as window:
        before = bytes_after(4000)
        return bytes_after(cycles) / before


def gif_frames_per_second(world: str = "foraging", cycles: int = 150) -> float:
    """One pane at 800 × 800, from playing the run to the finished file."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "run.gif")
        sandbox.film(world, cycles=2).save(path)  # loads kernels and fonts
        start = time.process_time()
        sandbox.film(world, cycles=cycles, size=(800, 800)).save(path, force=True)
        seconds = time.process_time() - start
        with Image.open(path) as gif:
            return float(gif.n_frames / seconds)


def measure() -> Iterator[Figure]:
    for world in WORLDS:
        yield Figure("World", f"`{world}`", "One pane", frames_per_second(world, ["hand"]), 60)
        yield Figure("World", f"`{world}`", "Four panes", frames_per_second(world), 60)
    yield Figure("World", "200 robots", "One pane", frames_per_second(SWARM, ["hand"]), 60)
    drawn = frames_per_second("localisation", [PARTICLES])
    yield Figure("World", "1,000 particles, drawn", "One pane", drawn, 60)
    yield Figure("Saving", "A GIF at 800 × 800", "Frames a second", gif_frames_per_second(), 25)
    yield Figure("Watching", "4,000 more cycles", "× the memory", memory_growth(), most=1.05)
