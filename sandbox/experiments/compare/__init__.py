"""`compare`: from its options to a plan, its runs and its result folder."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from pydantic_core import to_jsonable_python

from controllers.catalogue import CONTROLLERS
from sandbox.experiments.compare.plans import WORLDS, Plan, make_plan
from sandbox.experiments.compare.results import ComparisonResults
from sandbox.experiments.compare.runs import WorldComparison, make_comparisons, run_all
from sandbox.imitation.sampler import Sampling
from sandbox.imitation.training import LearnerChoice, Recode
from sandbox.jobs.folders import open_folder
from sandbox.jobs.workers import Progress, Workers
from sandbox.names.controllers import ControllerLike
from sandbox.names.labels import by_label, digest_of, label_of
from sandbox.names.worlds import Teams, WorldLike, task_digest
from sandbox.simulation.setup import ControllerFactory
from sandbox.storage.files import write_csv
from worlds.arrays import listed
from worlds.documents import is_written_out, write_document, written_document
from worlds.loading import Changes, check_changes


def compare(
    worlds: WorldLike | Sequence[WorldLike] | None = None,
    learners: Any = None,
    *,
    controllers: Sequence[ControllerLike] | Mapping[str, ControllerLike] | None = None,
    test_in: WorldLike | Sequence[WorldLike] | None = None,
    examples: int | Sequence[int] | None = None,
    steps: int | None = None,
    runs: int | None = None,
    episodes: int | None = None,
    teacher: "ControllerLike | None" = None,
    sampling: Sampling | None = None,
    recode: Recode | None = None,
    dagger: bool | None = None,
    seed: int | None = None,
    changes: Changes = None,
    teams: Teams = None,
    of: str | None = None,
    plan: str | Path | None = None,
    output: str | Path | None = None,
    resume: bool = False,
    force: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> ComparisonResults:
    """Compare learners over many runs, with `hand` and `random` beside them.

    What is left as None comes from `plan`, or else from the command's defaults.

    Args:
        worlds: One world or several; by default Thornton's three.
        learners: Names or scikit-learn estimators: one, a list, or a dict by label. By
            default Thornton's four, or none if there are `controllers`.
        controllers: Further controllers, which are scored as they are.
        test_in: Other scenes in which each trained model is scored too.
        examples: The size of a training set (80). Several give a learning curve.
        steps: Cycles for a learner from reward; by default, as many as in `learn`.
        runs: How often to record, train and score (30).
        episodes: How many score each run; by default, a number that suits the world.
        teacher: The controller that gives the examples ("hand").
        sampling: "balanced", "random" or "consecutive".
        recode: "auto" gives the learner recodings of its inputs.
        dagger: Spend the labels in rounds, on states that the learner itself reaches.
        seed: Decides everything that is left to chance.
        changes: Scene keys to change, as in `{"animat.rays.count": 9}`.
        teams: Controllers for other teams, as in `{"prey": "random"}`.
        of: The team that is driven and scored ("animat").
        plan: A YAML file of these settings.
        output: A folder for the rows and a report. Without it, nothing is written.
        resume: Go on with the unfinished job in `output`.
        force: Replace files that exist.
        jobs: The number of worker processes; by default, one for each core.
        scheduler: The address of a Dask scheduler, whose workers then do the work.
        progress: Is called with a label, the jobs done and the jobs in all.
    """
    check_changes(changes)
    options = {
        "worlds": worlds,
        "test_in": test_in,
        "examples": examples,
        "steps": steps,
        "runs": runs,
        "episodes": episodes,
        "sampling": sampling,
        "recode": recode,
        "dagger": dagger,
        "seed": seed,
        "set": _plain(changes),
        "of": of,
    }
    given = {"learners": learners, "controllers": controllers, "teacher": teacher}
    wanted, objects = _labelled_plan(Path(plan) if plan else None, options, given, teams)
    comparisons = make_comparisons(wanted, objects)
    request = _request(comparisons, objects)
    with open_folder(output, request, write_document(wanted), resume=resume, force=force) as folder:
        workers = Workers(jobs, scheduler, progress, folder)
        results = run_all(comparisons, workers)
        if folder:
            # Starting another worker would take longer than its share of the report.
            started = min(workers.count, len(comparisons) * wanted.runs)
            _write_results(folder.path, comparisons, results, Workers(started, scheduler, progress))
    return results


def _labelled_plan(
    path: Path | None, options: dict[str, Any], given: dict[str, Any], teams: Teams
) -> tuple[Plan, dict[str, Any]]:
    """The plan, with a label for each learner and controller `given`, and those by label."""
    given = {key: things for key, things in given.items() if things is not None}
    blanks = {key: "hand" if key == "teacher" else [] for key in given}
    for key in ("worlds", "test_in"):
        if any(map(_needs_label, worlds := listed(options[key]))):
            given[key] = [_labelled(each) if _needs_label(each) else each for each in worlds]
            blanks[key] = list(WORLDS)
    rest = make_plan(path, options | blanks)
    names = (*CONTROLLERS, *rest.learners, *rest.controllers, rest.teacher, *rest.teams.values())
    objects: dict[str, Any] = {name: name for name in (*names, *rest.scenes)}
    for key, things in given.items():
        labels = _labels(things, objects)
        options = options | {key: labels[0] if key == "teacher" else labels}
    if teams:
        labelled = {name: _labels(each, objects)[0] for name, each in teams.items()}
        options = options | {"teams": labelled}
    scenes = {  # They have no file, so the folder's plan must hold them.
        label: written_document(objects[label], label).content
        for key in ("worlds", "test_in")
        if key in given
        for label in options[key]
        if is_written_out(objects[label])
    }
    return make_plan(path, options | {"scenes": scenes or None}), objects


def _needs_label(world: Any) -> bool:
    """A dict with a `name` is no scene, but a plan's list of changes."""
    is_sweep = isinstance(world, dict) and "name" in world
    return isinstance(world, type) or (is_written_out(world) and not is_sweep)


def _labelled(world: Any) -> dict[str, Any]:
    return {label_of(world): _plain(world) if isinstance(world, Mapping) else world}


def _plain(settings: Mapping[str, Any] | None) -> Any:
    """The same as a plan can hold them, with plain numbers and lists in place of numpy's."""

    def convert(value: Any) -> Any:
        is_numeric = isinstance(value, np.ndarray | np.generic | range)
        return np.asarray(value).tolist() if is_numeric else str(value)

    return to_jsonable_python(settings and dict(settings), fallback=convert)


def _labels(things: Any, objects: dict[str, Any]) -> list[str]:
    """Text stays as it was typed, with any `name=`, so that the folder's plan can be run again."""
    typed = [{each: each} if isinstance(each, str) else each for each in listed(things)]
    return list(by_label(typed, objects))


def _write_results(
    folder: Path,
    comparisons: Sequence[WorldComparison],
    results: ComparisonResults,
    workers: Workers,
) -> None:
    from sandbox.experiments.compare.report import write_comparison_report  # matplotlib is slow

    results.folder = folder
    write_csv(folder / "runs.csv", results.run_records)
    write_csv(folder / "summary.csv", results.records())
    write_csv(folder / "differences.csv", results.pair_records())
    if curves := results.curve_records():
        write_csv(folder / "curves.csv", curves)
    write_comparison_report(folder / "report.html", comparisons, results, workers)


def _request(comparisons: Sequence[WorldComparison], objects: dict[str, Any]) -> dict[str, Any]:
    """All that decides the rows, so that a job is resumed only if none of it has changed."""
    named: list[ControllerFactory | LearnerChoice] = [
        *comparisons[0].setup.others.values(),
        *comparisons[0].factories,
        *comparisons[0].learners,
    ]
    code = {item.label: digest for item in named if (digest := digest_of(item.source))}
    setups = {each.world: each.setup for each in comparisons}
    setups |= {other.label: other.setup for each in comparisons for other in each.others}
    code |= {label: digest for label, setup in setups.items() if (digest := task_digest(setup))}
    for label, given in objects.items():
        if isinstance(given, str) and given != label:  # A dict gave it another name.
            code[label] = code.get(label, "") + given
    plan = comparisons[0].plan
    newer = ("teams", "of", "test_in", "history", "steps")  # Older folders lack these keys.
    unused = {key for key in newer if getattr(plan, key) == getattr(Plan(), key)}
    return {
        "settings": plan.model_dump(mode="json", exclude={*unused, "scenes"}),
        "scenes": {label: setup.scene.model_dump(mode="json") for label, setup in setups.items()},
        "code": code,
    }
