"""Watching one online learner, in the very run that `learn` would make unwatched."""

from contextlib import suppress
from typing import cast

from controllers.learned.recipes import recipe_of
from sandbox.experiments.controllers import Teams, with_teams
from sandbox.names.labels import label_of
from sandbox.names.worlds import Changes, WorldLike, find_world
from sandbox.reinforcement.online import LearningController, learning_factory
from sandbox.reinforcement.training import BALANCED, MAX_STEPS
from sandbox.storage.models import Model
from sandbox.viewer.display import display
from sandbox.viewer.session.config import SessionConfig
from sandbox.viewer.session.session import Session
from sandbox.viewer.window.window import Window
from worlds.errors import check_count


def watch_learning(
    world: WorldLike,
    learner: str,
    *,
    seed: int = 0,
    changes: Changes = None,
    teams: Teams = None,
    start_from: Model | None = None,
    steps: int | None = None,
) -> Model:
    """What `learner` knows after `steps`, or once it has balanced, or when the window closes."""
    setup = with_teams(find_world(world, changes), teams, seed)
    factory = learning_factory(learner, setup, seed, start_from)
    config = SessionConfig(label_of(world), setup, [factory], seed)
    recipe = recipe_of(setup.scene)
    limit = recipe.online_steps if steps is None else steps
    check_count("steps", limit, MAX_STEPS)

    def is_done(session: Session) -> bool:
        run = session.runs[0]
        endured = run.ending == "time up" and recipe.endures
        return session.cycles >= limit or (endured and setup.scene.cycles >= BALANCED)

    with display("Leave out --watch, or film it with: animat watch --save.", ends_unaided=True):
        window = Window(config, until=is_done)
        with suppress(KeyboardInterrupt):  # Like closing the window, it keeps what was learned.
            window.run()
    return cast(LearningController, window.playback.session.runs[0].controller).model()
