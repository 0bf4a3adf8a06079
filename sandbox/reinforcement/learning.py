"""Learning by reinforcement, with no teacher."""

import math
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import joblib
import numpy as np

from controllers.learned.online import PUBLISHED, Learning, reinforcement_of
from learners.online.policy import Policy
from sandbox.jobs.workers import Progress, Workers
from sandbox.names.labels import by_label, label_of, listed
from sandbox.names.worlds import Changes, WorldLike, WorldSetup, find_world
from sandbox.reinforcement.learner_specs import OnlineLearnerSpec, find_online_learner
from sandbox.reinforcement.trials import BALANCED, LearningRun, estimates, train_online
from sandbox.results.rows import Results, Row
from sandbox.simulation.factories import ControllerFactory
from sandbox.storage.models import Model
from worlds.columns import Columns
from worlds.errors import InputError, check_count
from worlds.world import World

MAX_RUNS = 100_000
MAX_STEPS = 10**9
BATCH = 256  # runs in lockstep


class Learned(Results):
    """The rows, with each learner's `runs` and the model of its best run."""

    def __init__(
        self,
        rows: Sequence[Row],
        runs: Mapping[str, list[LearningRun]],
        models: Mapping[str, Model],
    ) -> None:
        super().__init__(rows)
        self.runs, self.models = runs, models

    @property
    def model(self) -> Model:
        """That of the first learner."""
        return next(iter(self.models.values()))


def learn(
    world: WorldLike,
    learners: str | Sequence[str] | Mapping[str, str] = "actor-critic",
    *,
    steps: int | None = None,
    runs: int = 1,
    start_from: Model | str | Path | None = None,
    seed: int = 0,
    changes: Changes = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Learned:
    """Let each learner learn in `world` for `steps`, or until a trial counts as balanced."""
    setup = find_world(world, untimed(world, changes))
    known = Model.load(start_from) if isinstance(start_from, str | Path) else start_from
    named = by_label(listed(learners)).items()
    checked = {label: find_online_learner(given, setup, known) for label, given in named}
    if not checked:
        raise InputError("learn needs at least one learner.")
    reinforcement = reinforcement_of(setup.scene)
    steps = reinforcement.steps if steps is None else steps
    check_count("steps", steps, MAX_STEPS)
    check_count("runs", runs, MAX_RUNS)

    # A cycle costs much the same for one run as for dozens, so batches are as large as can be.
    size = min(math.ceil(runs / (jobs or joblib.cpu_count())), BATCH)
    batches = [range(first, min(first + size, runs)) for first in range(0, runs, size)]
    workers = Workers(jobs, scheduler, progress)
    rows, histories, models = [], {}, {}
    for label, learner in checked.items():
        if len(batches) == 1 and not scheduler:
            done = _train_batch(setup, learner, batches[0], steps, seed, progress)
        else:
            calls = [(setup, learner, batch, steps, seed) for batch in batches]
            parts = workers.stream(_train_batch, calls, label, ordered=True)
            done = [run for part in parts for run in part]
        scores = [run.score() for run in done]
        for metric, estimate in estimates(scores).items():
            if setup.scene.cycles >= BALANCED or metric not in ("balanced", "failures"):
                rows.append(Row(label_of(world), label, metric, *estimate))
        best = int(np.argmax([score.merit(reinforcement.endures) for score in scores]))
        histories[label] = done
        models[label] = _model(learner.label, done[best].policy, setup, seed, best)
    return Learned(rows, histories, models)


def untimed(world: WorldLike, changes: Changes = None) -> dict[str, Any]:
    """`changes`, with a published task's time limit raised so that a trial can be balanced.

    A limit of the user's own is kept.
    """
    setup, asked = find_world(world, changes), dict(changes or {})
    task = setup.scene.task
    usual = task in PUBLISHED and setup.scene.cycles == find_world(task).scene.cycles
    return {"cycles": BALANCED, **asked} if usual else asked


class LearningController(Learning):
    """A controller that learns as it drives, and can hand over what it knows."""

    def __init__(
        self, learner: OnlineLearnerSpec, setup: WorldSetup, seed: int, world: World[Any]
    ) -> None:
        super().__init__(
            learner.label, [learner.policy(seed, run) for run in range(world.size)], world
        )
        self._setup, self._seed = setup, seed

    def model(self) -> Model:
        """What arena 0 has learned so far."""
        return _model(self.label, self.policy(0), self._setup, self._seed, run=0)


def learning_factory(
    label: str, setup: WorldSetup, seed: int, start_from: Model | None = None
) -> ControllerFactory:
    """In a world made with the same seed, episodes 0, 1, 2… repeat the first run of `learn`."""
    return ControllerFactory(
        label,
        partial(LearningController, find_online_learner(label, setup, start_from), setup, seed),
    )


def _train_batch(
    setup: WorldSetup,
    learner: OnlineLearnerSpec,
    runs: range,
    steps: int,
    seed: int,
    progress: Progress | None = None,
) -> list[LearningRun]:
    policies = [learner.policy(seed, run) for run in runs]
    return train_online(setup, learner.label, policies, runs, steps, seed, progress)


def _model(label: str, policy: Policy, setup: WorldSetup, seed: int, run: int) -> Model:
    spec = setup.spec
    origin = {"scene": setup.scene.model_dump(mode="json"), "seed": seed, "run": run}
    channels = Columns(spec.senses, spec.actions)
    return Model(label, spec.sense_names, spec.action_names, policy, origin, channels)
