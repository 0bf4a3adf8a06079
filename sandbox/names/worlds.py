"""A world as users name it, with its teams and their controllers."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NoReturn, TypeAlias

from controllers.catalogue import CONTROLLERS
from controllers.running.scripts import Script, names_script
from controllers.running.timing import time_limit
from sandbox.names.choices import Choice
from sandbox.names.controllers import ControllerLike, built_in, find_controller
from sandbox.names.labels import digest_of
from sandbox.simulation.setup import ControllerFactory, WorldSetup
from sandbox.user_tasks.task import UserTask
from worlds.animat.tasks.task import Task
from worlds.documents import is_written_out
from worlds.errors import InputError, suggest
from worlds.loading import Changes, check_changes, load_scene
from worlds.world import ANIMAT, Context

# A built-in name, a scene's file or `my_task.py:MyTask`; in Python, also the class or the scene.
WorldLike = str | Path | Mapping[str, Any] | type[Task]
Teams: TypeAlias = "Mapping[str, ControllerLike] | None"  # by team, as with --team


def find_world(
    world: WorldLike,
    changes: Changes = None,
    teams: Teams = None,
    of: str | None = ANIMAT,
    seed: int = 0,
    find: Callable[[Any, WorldSetup, int], ControllerFactory] = find_controller,
) -> WorldSetup:
    """Resolve a world as it is now, for driving the team `of`, or the first that `teams` leaves.

    A name may carry changes: `pursuit,cycles=100`. The other teams are driven as `teams` says, or
    else as the scene does. A learner among them is trained from `seed`.
    """
    check_changes(changes)
    setup = _read(world, changes)
    names = {name: team.controller for name, team in getattr(setup.scene, "teams", {}).items()}
    names = {ANIMAT: "hand", **names}
    teams = {} if teams is None else teams
    if not isinstance(teams, Mapping):
        raise InputError(f'teams must be a dict like {{"prey": "random"}}, not {teams!r:.40}.')
    if of is None and (of := next((team for team in names if team not in teams), None)) is None:
        raise InputError("teams drives every team, which leaves no agents. Leave one out.")
    for team in (of, *teams):
        if team not in names:
            advice = suggest(str(team), names) if len(names) > 1 else "It has only the animats."
            raise InputError(f"{setup.scene.task} has no team called '{team}'. {advice}")
    if of in teams:
        raise InputError(f"--team {of}: that team is driven by -c. Name another with --of.")

    usual = {team: _usual(name, replace(setup, team=team)) for team, name in names.items()}
    setup = replace(setup, factories=usual)
    given = {team: find(each, replace(setup, team=team), seed) for team, each in teams.items()}
    return replace(setup, factories=usual | given, team=of)


def task_digest(setup: WorldSetup) -> str | None:
    """A fingerprint of the user's task, if the world has one."""
    if setup.rules is None or isinstance(setup.rules.source, Script):
        return digest_of(setup.rules and setup.rules.source)
    kind = setup.rules.kind
    parts = *kind.__mro__, *kind.sensors, *kind.actuators, kind.hand
    return "".join(str(digest_of(part)) for part in parts)


def _read(world: WorldLike, changes: Changes) -> WorldSetup:
    source: Script | type[Task]
    if isinstance(world, Mapping) or is_written_out(world):
        return WorldSetup(load_scene(world, changes))
    if isinstance(world, str | Path):
        choice = Choice.parse(str(world))
        changes = {**(changes or {}), **choice.written}
        if not names_script(choice.name):
            return WorldSetup(load_scene(choice.name, changes))
        source = Script.read(choice.name)
    else:
        source = world
    rules = UserTask(source, time_limit())
    return WorldSetup(rules.load_scene(changes), rules)


def _usual(name: str, setup: WorldSetup) -> ControllerFactory:
    """The controller that a scene names. One that does not suit is an error only if it is used."""
    option = f"--team {setup.team}=CONTROLLER"
    if name not in CONTROLLERS:
        raise InputError(
            f"teams.{setup.team}.controller cannot be '{name:.60}'. {suggest(name, CONTROLLERS)} "
            f"A scene names only built-in ones; give any other as {option}."
        )
    try:
        return built_in(name, setup)
    except InputError as error:
        return ControllerFactory(name, partial(_refuse, f"{setup.team}: {error} Or use {option}."))


def _refuse(message: str, context: Context) -> NoReturn:
    raise InputError(message)
