"""`evaluate`: the scores of controllers on the same fresh episodes."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sandbox.imitation.unseen import error, training_senses, unseen_examples
from sandbox.jobs.workers import Progress, Workers
from sandbox.names.controllers import ControllerLike, find_controller, find_controllers, teacher_of
from sandbox.names.labels import label_of
from sandbox.names.worlds import Teams, WorldLike, find_world
from sandbox.results.intervals import Estimate
from sandbox.results.results import Results
from sandbox.results.rows import Row, rows_of
from sandbox.results.tables import Table, tabulate
from sandbox.scoring.play import BATCH, play
from sandbox.scoring.scores import BLOCKS, KEPT, Scores, copies_note, require_metrics
from sandbox.scoring.tally import Totals
from sandbox.simulation.rollout import scoring_seed
from sandbox.simulation.setup import ControllerFactory, WorldSetup
from sandbox.simulation.trajectories import (
    TrajectoryWriter,
    check_trajectory_path,
    write_trajectories,
)
from worlds.errors import InputError, check_count
from worlds.loading import Changes
from worlds.world import ANIMAT

if TYPE_CHECKING:
    import pandas as pd

MAX_EPISODES = 10**8
PAIR_COLUMNS = ("world", "metric", "first", "second", "difference", "low", "high", "n")


class EvaluationResults(Results):
    """Each controller's scores over the same episodes."""

    is_sweep = False

    def __init__(
        self, world: str, rows: Sequence[Row], scores: Mapping[str, Scores], path: Path | None
    ) -> None:
        super().__init__(rows, ("team",))
        self._world, self._scores, self._path = world, scores, path and path.absolute()
        self.notes = copies_note(world, scores)

    def episodes(self) -> "pd.DataFrame":
        """Each metric, in a row for each controller and episode."""
        import pandas as pd

        if not all(own.samples for own in self._scores.values()):
            raise InputError(f"Each episode's scores are kept for at most {KEPT:,} episodes.")
        frames = {label: pd.DataFrame(own.samples) for label, own in self._scores.items()}
        return pd.concat(frames, names=["controller", "episode"]).reset_index()

    def trajectories(self) -> "pd.DataFrame":
        """The file of trajectories, with a row for each robot and cycle."""
        from sandbox.simulation.trajectory_file import read_whole

        if self._path is None:
            raise InputError('No trajectories were kept. Give evaluate trajectories="out.csv".')
        return read_whole(self._path)

    def differences(self) -> "pd.DataFrame":
        """A row for each metric and each two controllers: the first minus the second."""
        import pandas as pd

        return pd.DataFrame(self._pairs(), columns=PAIR_COLUMNS)

    def difference_rows(self) -> list[Row]:
        """The same as rows, whose controller is "first − second"."""
        return [
            Row(world, f"{first} − {second}", metric, value, low, high, n, team=self.rows[0].team)
            for world, metric, first, second, value, low, high, n in self._pairs()
        ]

    def tables(self) -> list[Table]:
        rows = self.difference_rows()
        if self.is_sweep:  # All its pairs would fill many screens.
            rows = [
                row for row in rows if row.controller.startswith(f"{self.rows[0].controller} − ")
            ]
        paired = tabulate(rows)
        title = "Paired differences, on the same starts"
        return [*super().tables(), *(replace(table, title=title) for table in paired)]

    def _pairs(self) -> list[tuple[Any, ...]]:
        return [
            (self._world, metric, first, second, *mine.minus(theirs, metric))
            for (first, mine), (second, theirs) in combinations(self._scores.items(), 2)
            for metric in mine.intervals
        ]


def evaluate(
    world: WorldLike,
    controllers: "ControllerLike | Sequence[ControllerLike]" = "hand",
    *,
    sweep: Mapping[str, Sequence[Any]] | None = None,
    episodes: int | None = None,
    teacher: "ControllerLike | None" = None,
    seed: int = 0,
    changes: Changes = None,
    teams: Teams = None,
    of: str = ANIMAT,
    trajectories: str | Path | None = None,
    force: bool = False,
    batch: int = BATCH,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> EvaluationResults:
    """The world's metrics for each controller, on the same starts, with 95% intervals.

    Args:
        world: A built-in world's name, a scene (a file, text or a dict) or a `Task` class.
        controllers: Names, functions, classes or models: one, a list, or a dict by label.
        sweep: Values to try for their parameters, as in `{"kp": [0.2, 0.5]}`.
        episodes: How many to score; by default, a number that suits the world.
        teacher: What a model's `error` is measured against; by default the rule that taught it.
        seed: Decides everything that is left to chance.
        changes: Scene keys to change, as in `{"animat.rays.count": 9}`.
        teams: Controllers for other teams, as in `{"prey": "random"}`.
        of: The team that is driven and scored.
        trajectories: A CSV file to which every cycle is written.
        force: Replace files that exist.
        batch: The most arenas that a process plays at once. It changes no result.
        jobs: The number of worker processes; by default, one for each core.
        scheduler: The address of a Dask scheduler, whose workers then do the work.
        progress: Is called with a label, the jobs done and the jobs in all.
    """
    path = Path(trajectories) if trajectories else None
    if path:
        check_trajectory_path(path, force)
        if scheduler:
            raise InputError("--trajectories are written on this machine. Leave out --scheduler.")
    setup = find_world(world, changes, teams, of, seed)
    require_metrics(setup)
    episodes = setup.spec.evaluated_episodes if episodes is None else episodes
    check_count("episodes", episodes, MAX_EPISODES)
    factories = find_controllers(controllers, setup, seed, sweep)
    given_teacher = find_controller(teacher, setup, seed) if teacher else None
    if given_teacher and not any(map(_imitates, factories)):
        raise InputError("--teacher measures the error of a model trained on examples. Give one.")
    workers = Workers(jobs, scheduler, progress)

    rows, scores, name = [], {}, label_of(world)
    with write_trajectories(path, setup, seed, force) if path else nullcontext() as writer:
        for factory in factories:
            chunks = _event_totals(setup, factory, episodes, seed, workers, batch, writer)
            scores[factory.label] = own = Scores.by_episode(setup, factory, chunks)
            found = own.estimates() | _error(setup, factory, given_teacher, seed)
            rows += rows_of(name, factory.label, found, team=of)
    results = EvaluationResults(name, rows, scores, path)
    results.is_sweep = bool(sweep)
    return results


def _imitates(factory: ControllerFactory) -> bool:
    return factory.model is not None and factory.model.imitates


def _error(
    setup: WorldSetup, factory: ControllerFactory, teacher: ControllerFactory | None, seed: int
) -> dict[str, Estimate]:
    """A model's `error`, if it was trained on examples and there is a teacher to measure it by."""
    model = factory.model
    if not (model and model.imitates and (reference := teacher or teacher_of(factory, setup))):
        return {}
    sampling = model.origin.get("sampling", "balanced")
    (fresh,) = unseen_examples(setup, reference, sampling, [seed], model.history)
    seen = training_senses(model, setup, teacher_of(factory, setup) or reference)
    return {"error": error(model, fresh, seen, setup.spec)}


def _event_totals(
    setup: WorldSetup,
    factory: ControllerFactory,
    episodes: int,
    seed: int,
    workers: Workers,
    batch: int,
    writer: TrajectoryWriter | None,
) -> Iterator[Totals]:
    """Each episode's event totals, a job at a time."""
    recorder = writer.recorder if writer else None
    parts = [range(episodes)[first:][:BLOCKS] for first in range(0, episodes, BLOCKS)]
    calls = [(setup, [factory], part, scoring_seed(seed), batch, recorder) for part in parts]
    for job, (totals,) in enumerate(workers.stream(play, calls, factory.label, ordered=True)):
        if writer:
            writer.collect(parts[job])
        yield totals
