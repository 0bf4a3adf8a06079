import json
import sys
from dataclasses import dataclass
from itertools import cycle

import pygame
import pytest
from hypothesis import HealthCheck, settings

from sandbox.cli import main
from sandbox.viewer import display

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")


@dataclass
class Finished:
    code: int
    out: str
    err: str

    @property
    def rows(self):
        return json.loads(self.out)

    def value(self, controller, metric):
        (row,) = (r for r in self.rows if (r["controller"], r["metric"]) == (controller, metric))
        return row["value"]


@pytest.fixture
def animat(tmp_path, monkeypatch, capsys):
    """Run the real command in an empty folder. It must exit with `code`."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, code=0):
        monkeypatch.setattr(sys, "argv", ["animat", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        finished = Finished(stop.value.code or 0, *capsys.readouterr())
        assert finished.code == code, finished.err
        return finished

    return run


@pytest.fixture
def scripted_reader(monkeypatch):
    """In each window: hold the up arrow for a moment, and then close it."""
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setattr(display, "INVISIBLE", ())
    up = pygame.Event(pygame.KEYDOWN, key=pygame.K_UP, unicode="")
    ticks = cycle([[up], *[[]] * 8, [pygame.Event(pygame.QUIT)]])
    monkeypatch.setattr(pygame.event, "get", lambda: next(ticks))
