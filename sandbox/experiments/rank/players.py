"""An entry as a controller that runs in a process of its own, on a copy of its files.

The world stays in this process. So its time is never the student's, and two entries can meet in it.
"""

import inspect
import math
import os
import re
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple, NoReturn, TypeVar

import numpy as np

from controllers.controller import Controller
from controllers.running.errors import describe_error
from controllers.running.scripts import Script
from controllers.user import clipping
from controllers.user.batched import is_batched
from controllers.user.controller import user_controller
from sandbox.experiments.rank import sources
from sandbox.experiments.rank.entries import Submission
from sandbox.jobs.isolation import Isolated, ProcessLimits, Stopped
from sandbox.names.labels import readable
from sandbox.simulation.setup import ControllerFactory
from worlds.arrays import Floats, Ints
from worlds.errors import InputError
from worlds.spec import Spec
from worlds.world import Context, Percept

MAX_FAULT = 600  # characters
MAX_STOPS = 5  # Each costs a replay, so an entry that always hangs must not go on for ever.
LATER_SHARE = 0.1  # of the time limit, once a process has been stopped
SHORTEST = 1.0  # seconds to which that may cut it, since a busy machine stalls for less

T = TypeVar("T")


class Fault(NamedTuple):
    cycle: int
    text: str


class Disqualified(Exception):
    """An entry that cannot be played at all."""

    def __init__(self, entry: Submission, fault: str) -> None:
        super().__init__(fault)
        self.entry = entry


class _PlayAgain(Exception):
    """A fault has spoiled episodes other than its own."""


def play_with(players: Sequence["Player"], play: Callable[[], T]) -> T:
    """The result of `play`, which builds a world and these players' controllers, and runs them.

    It is called again after a fault, for as long as that spoils other episodes than its own.
    """
    while True:
        try:
            return play()
        except _PlayAgain:
            continue
        finally:
            for player in players:
                player.close()


class Player(Controller):
    """An entry's robots stand still from a fault to the end of that episode. See `play_with`.

    It is asked about all arenas at once until its first fault, and then about each in turn, which
    is slower but shows whose episode a fault belongs to. Unless it `forgives`, a fault raises
    `Disqualified` instead.
    """

    def __init__(
        self,
        entry: Submission,
        function: str,
        limits: ProcessLimits,
        scratch: str | None = None,
        forgives: bool = True,
    ) -> None:
        self._forgives = forgives
        self.entry, self._limits, self._scratch = entry, limits, scratch
        self.function = function  # or the class that is found in its place
        self.faults: dict[int, Fault] = {}  # by episode
        self.notes: list[str] = []  # on the last play, once that is over
        self._in_turn = self._was_stopped = False
        self._stops = 0  # that cost an episode
        self._process: Isolated | None = None

    @property
    def factory(self) -> ControllerFactory:
        return ControllerFactory(self.entry.label, self._start)

    def act(self, percept: Percept) -> Floats:
        assert self._process
        episodes, cycles = percept.batch.episodes.tolist(), percept.batch.cycles.tolist()
        arenas = None
        if self._in_turn:
            faults = enumerate(map(self.faults.get, episodes))
            arenas = [arena for arena, fault in faults if not fault or cycles[arena] < fault.cycle]
        decisions = len(percept.values) if arenas is None else len(arenas) * self._robots
        try:
            reply: _Reply = self._process.ask((percept, arenas), decisions)
        except Stopped as stopped:
            fault, arena, self._was_stopped = self._stopped(stopped), stopped.place, True
            self._stops += self._in_turn
            if self._stops == MAX_STOPS or not self._forgives:
                raise Disqualified(self.entry, fault) from None
            if self._in_turn and arena < len(episodes):
                when = f"(cycle {cycles[arena]} of episode {episodes[arena]})"
                self.faults[episodes[arena]] = Fault(cycles[arena], f"{fault} {when}")
            self._play_again()
        if reply.faults and not self._forgives:
            raise Disqualified(self.entry, self._in_own_names(reply.faults[0]))
        if reply.faults and not self._in_turn:
            self._play_again()
        for arena, text in reply.faults.items():
            self.faults[episodes[arena]] = Fault(cycles[arena], self._in_own_names(text))
        self._raw_notes = reply.notes
        return reply.actions

    def close(self) -> None:
        if self._process:
            self.notes = [self._in_own_names(note) for note in self._raw_notes]
            self._process.close()
            self._process = None

    def _start(self, context: Context) -> Controller:
        if self.entry.fault:
            raise Disqualified(self.entry, self.entry.fault)
        self.close()
        self._robots, self._raw_notes = context.spec.robots, list[str]()
        self._process = process = Isolated(
            _Host(self.function, context), self._limits, self._scratch
        )
        self._folder = process.folder
        try:
            self.entry.copy_to(process.folder)
            self.function, self.max_robots, fault = process.ask(process.folder / self.entry.script)
        except InputError as error:
            fault = str(error)
        except Stopped as stopped:
            raise Disqualified(self.entry, self._stopped(stopped)) from None
        if fault:
            raise Disqualified(self.entry, self._in_own_names(fault))
        if self._was_stopped:
            seconds = self._limits.seconds
            later = max(seconds * LATER_SHARE, min(seconds, SHORTEST))
            process.limits = replace(self._limits, seconds=later)
        return self

    def _play_again(self) -> NoReturn:
        self._in_turn = True
        raise _PlayAgain

    def _stopped(self, stopped: Stopped) -> str:
        """Its reason, at the last line of the student's own code."""
        folder = str(self._folder)
        places = (f"{file}, line {line}" for file, line in stopped.stack if file.startswith(folder))
        return self._in_own_names(f"{next(places, self.entry.label)}: {stopped}")

    def _in_own_names(self, text: str) -> str:
        """A fault that starts with its file, and names the files that were handed in."""
        entry, script = self.entry, self._folder / self.entry.script
        if sources.is_notebook(entry.main) and script.is_file():
            code = script.read_text("utf-8")
            text = re.sub(
                rf"(?<={re.escape(str(script))}, )line (\d+)",
                lambda match: sources.place_in_notebook(code, int(match[1])),
                text,
            )
        labels = {str(self._folder / name): file.label for name, file in entry.files.items()}
        labels[str(script)] = entry.label
        for copy in sorted(labels, key=len, reverse=True):
            text = text.replace(copy, labels[copy])
        text = readable(text.replace(f"{self._folder}{os.sep}", ""))
        if not text.startswith(tuple(map(readable, labels.values()))):
            text = f"{entry.label}: {text}"
        return text if len(text) <= MAX_FAULT else f"{text[:MAX_FAULT]}…"


class _Reply(NamedTuple):
    actions: Floats
    faults: dict[int, str]  # by the arena's place in the batch
    notes: list[str]


@dataclass
class _Host:
    """The side of a `Player` that lives in the entry's process. Its first request is the file."""

    function: str
    context: Context
    clips: clipping.Clips = field(default_factory=dict)

    def __call__(self, request: Any, note_place: Callable[[int], None]) -> Any:
        if isinstance(request, Path):
            return self._load(request)
        percept, arenas = request
        spec, faults = self.context.spec, {}
        actions = _at_rest(spec, percept)
        self._forget(percept.batch.arenas[percept.batch.cycles == 0])
        for arena in [0] if arenas is None else arenas:
            note_place(arena)
            asked = percept if arenas is None else percept.take(slice(arena, arena + 1))
            rows = slice(arena * spec.robots, arena * spec.robots + len(asked.values))
            try:
                with clipping.counting_clips(self.clips):
                    actions[rows] = self._controller.act(asked)
            except BaseException as error:  # A file may raise even KeyboardInterrupt.
                faults[arena] = self._describe(error)
        return _Reply(actions, faults, clipping.notes(self.clips))

    def _load(self, file: Path) -> tuple[str, int, str]:
        """The name of what will be run, how many robots fit in memory, and any fault."""
        self._file = file
        os.chdir(file.parent)
        for viewer in ("watch", "replay"):  # Students leave these at the end of their files.
            setattr(sys.modules["sandbox"], viewer, lambda *_, **__: None)
        try:
            script = Script.copy_of(str(file), self.function, math.inf)
            script = _or_its_like(script, self.context.team)
            self._controller = user_controller(script, script.attribute, math.inf, self.context)
        except BaseException as error:
            return self.function, 1, self._describe(error)
        return script.attribute, self._controller.max_robots, ""

    def _forget(self, arenas: Ints) -> None:
        """End the programs of past episodes. Those are scored, so a fault here costs nothing."""
        for _ in range(len(arenas) * self.context.spec.robots):
            with suppress(BaseException):  # The program that failed is gone, and the rest follow.
                self._controller.forget(arenas)
                return

    def _describe(self, error: BaseException) -> str:
        return (
            str(error) if isinstance(error, InputError) else describe_error(error, str(self._file))
        )


def _at_rest(spec: Spec, percept: Percept) -> Floats:
    """Doing nothing or, where a world allows only some choices, the least."""
    if not spec.choices:
        return np.tile(spec.rest, (len(percept.values), 1))
    sizes = np.tile(np.abs(spec.choices), (len(percept.values), 1))
    allowed = sizes if percept.legal is None else np.where(percept.legal, sizes, np.inf)
    return np.array(spec.choices, dtype=float)[allowed.argmin(axis=1), None]


def _or_its_like(script: Script, team: str) -> Script:
    """The team's own function, like `prey_steer`, or the usual one, or the one class with it."""
    module = script.first_run().modules.main
    for name in (f"{team}_{script.attribute}", script.attribute):
        if hasattr(module, name):
            return replace(script, attribute=name)
    classes = {
        name: kind
        for name, kind in vars(module).items()
        if inspect.isclass(kind) and not inspect.isabstract(kind)
        if is_batched(kind) or (script.attribute == "steer" and hasattr(kind, "steer"))
    }
    parents = {parent for kind in classes.values() for parent in kind.__mro__[1:]}
    names = [name for name, kind in classes.items() if kind not in parents]
    return replace(script, attribute=names[0]) if len(names) == 1 else script
