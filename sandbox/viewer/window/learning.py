"""Watching one online learner, in the very run that `learn` would make unwatched."""

from contextlib import suppress
from pathlib import Path
from typing import cast

from controllers.learned.online import COURSES
from sandbox.names.worlds import Changes, find_scene
from sandbox.reinforcement.learning import MAX_STEPS, Apprentice, learning_driver
from sandbox.reinforcement.trials import BALANCED
from sandbox.storage.models import Model
from sandbox.viewer.display import display
from sandbox.viewer.session.config import Lineup
from sandbox.viewer.session.session import Race
from sandbox.viewer.window.window import Window
from worlds.errors import check_count
from worlds.world import HIGH


def watch_learning(
    world: str | Path,
    learner: str,
    *,
    seed: int = 0,
    changes: Changes = None,
    start_from: Model | None = None,
    steps: int | None = None,
) -> Model:
    """What `learner` knows after `steps`, or once it has balanced, or when the window closes."""
    scene = find_scene(world, changes)
    lineup = Lineup(str(world), scene, [learning_driver(learner, scene, seed, start_from)], seed)
    limit = COURSES[scene.task].steps if steps is None else steps
    check_count("steps", limit, MAX_STEPS)

    def is_done(race: Race) -> bool:
        lane = race.lanes[0]
        endured = lane.ending == "time up" and race.spec.goals["steps"] == HIGH
        return race.cycles >= limit or (endured and scene.cycles >= BALANCED)

    with display("Leave out --watch, or film it with: animat watch --save.", ends_unaided=True):
        window = Window(lineup, until=is_done)
        with suppress(KeyboardInterrupt):  # Like closing the window, it keeps what was learned.
            window.run()
    return cast(Apprentice, window.playback.race.lanes[0].controller).model()
