"""The main job: for each world, learner and run, record, train and drive on fresh starts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from controllers.catalogue import CONTROLLERS
from sandbox.experiments.controllers import ControllerLike, find_controller, has_hand
from sandbox.experiments.evaluation import play
from sandbox.experiments.plans import WORLDS, Plan, make_plan
from sandbox.experiments.summary import ComparisonResults, Record
from sandbox.experiments.unseen import error, unseen_examples
from sandbox.imitation.sampler import Sampling, sample
from sandbox.imitation.teaching import dagger, teach
from sandbox.imitation.training import LearnerChoice, Method, Recode, find_learner
from sandbox.jobs.folders import open_folder
from sandbox.jobs.workers import Progress, Workers
from sandbox.names.labels import by_label, digest_of, listed, readable
from sandbox.names.worlds import Changes, WorldLike, WorldSetup, find_world
from sandbox.simulation.factories import ControllerFactory, model_factory
from sandbox.storage.files import write_csv
from sandbox.storage.models import Model
from worlds.documents import write_document
from worlds.errors import InputError
from worlds.randomness import derive_seed


@dataclass(frozen=True)
class WorldComparison:
    """One world of a plan, with every name resolved: all that a worker needs."""

    world: str
    setup: WorldSetup
    plan: Plan
    teacher: ControllerFactory
    factories: Sequence[ControllerFactory]
    learners: Sequence[LearnerChoice]

    def run(self, run: int) -> list[Record]:
        """One record for each controller, and for each learner and number of examples."""
        plan, setup, seed = self.plan, self.setup, self._seed(run)
        records = [self._score(factory, None, run) for factory in self.factories]
        if not self.learners:
            return records
        fresh, spec = unseen_examples(setup, self.teacher, plan.sampling, seed), setup.spec
        shared = cache(lambda size: sample(setup, self.teacher, size, plan.sampling, seed))
        for learner in self.learners:
            for size in sorted(plan.examples):
                data = (
                    dagger(setup, learner, self.teacher, size, seed)
                    if learner.method.dagger
                    else shared(size)
                )
                model = learner.fit(data, seed)
                record = self._score(model_factory(learner.label, model, setup), size, run)
                wrong = error(model, fresh, data.senses, spec).value
                records.append({**record, "error": wrong})
        return records

    def pupil(self, learner: LearnerChoice, examples: int, run: int) -> ControllerFactory:
        """The very model that `run` trained."""
        sampling, seed = self.plan.sampling, self._seed(run)
        model = teach(self.setup, learner, self.teacher, examples, sampling, seed)
        return model_factory(learner.label, model, self.setup)

    def _seed(self, run: int) -> int:
        return derive_seed(self.plan.seed, "run", run)

    def _score(self, factory: ControllerFactory, examples: int | None, run: int) -> Record:
        spec = self.setup.spec
        episodes = self.plan.episodes or spec.test_episodes
        totals = play(
            self.setup, factory, range(episodes), derive_seed(self._seed(run), "testing")
        ).sums()
        names = {"world": self.world, "controller": factory.label, "examples": examples, "run": run}
        scores = {metric.name: float(metric.measure(totals)) for metric in spec.metrics}
        return {**names, "episodes": episodes, **scores}


def compare(
    worlds: WorldLike | Sequence[WorldLike] | None = None,
    learners: Any = None,
    *,
    controllers: Sequence[ControllerLike] | Mapping[str, ControllerLike] | None = None,
    examples: int | Sequence[int] | None = None,
    runs: int | None = None,
    episodes: int | None = None,
    teacher: "ControllerLike | None" = None,
    sampling: Sampling | None = None,
    recode: Recode | None = None,
    dagger: bool | None = None,
    seed: int | None = None,
    changes: Changes = None,
    plan: str | Path | None = None,
    output: str | Path | None = None,
    resume: bool = False,
    force: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> ComparisonResults:
    """Compare learners, with `hand` and `random` beside them.

    What is left as None comes from the YAML file `plan`, or else from the defaults in `Plan`.
    With `output`, the rows and a report are kept in that folder.
    """
    options = {
        "worlds": worlds,
        "examples": examples,
        "runs": runs,
        "episodes": episodes,
        "sampling": sampling,
        "recode": recode,
        "dagger": dagger,
        "seed": seed,
        "set": changes,
    }
    given = {"learners": learners, "controllers": controllers, "teacher": teacher}
    wanted, objects = _labelled_plan(Path(plan) if plan else None, options, given)
    comparisons = [make_comparison(world, wanted, objects) for world in wanted.worlds]
    request = _request(comparisons, objects)
    with open_folder(output, request, write_document(wanted), resume=resume, force=force) as folder:
        results = run_all(comparisons, Workers(jobs, scheduler, progress, folder))
        if folder:
            _write_results(folder.path, comparisons, results)
    return results


def _labelled_plan(
    path: Path | None, options: dict[str, Any], given: dict[str, Any]
) -> tuple[Plan, dict[str, Any]]:
    """The plan, with a label for each learner and controller `given`, and those by label."""
    given = {key: things for key, things in given.items() if things is not None}
    blanks = {key: "hand" if key == "teacher" else [] for key in given}
    if any(isinstance(world, type) for world in listed(options["worlds"])):  # These need labels.
        given["worlds"], blanks["worlds"] = options["worlds"], list(WORLDS)
    rest = make_plan(path, options | blanks)
    names = (*CONTROLLERS, *rest.learners, *rest.controllers, rest.teacher)
    objects: dict[str, Any] = {name: name for name in names}
    for key, things in given.items():
        labels = list(by_label(listed(things), objects))
        options = options | {key: labels[0] if key == "teacher" else labels}
    return make_plan(path, options), objects


def _write_results(
    folder: Path, comparisons: Sequence[WorldComparison], results: ComparisonResults
) -> None:
    from sandbox.experiments.report import write_comparison_report

    results.folder = folder
    write_csv(folder / "runs.csv", results.run_records)
    write_csv(folder / "summary.csv", results.records())
    write_csv(folder / "differences.csv", map(vars, results.pairs()))
    write_comparison_report(folder / "report.html", comparisons, results)


def make_comparison(
    world: str, plan: Plan, objects: dict[str, Any] | None = None
) -> WorldComparison:
    """`objects` holds what a Python caller gave instead of names, by label."""
    objects = objects or {}
    setup = find_world(objects.get(world, world), plan.set)
    method = plan.model_dump(include=set(Method.model_fields))
    learners = [
        replace(find_learner(objects.get(label, label), **method), label=readable(label))
        for label in plan.learners
    ]
    baselines = ["hand"] if has_hand(setup) else []
    teacher = plan.teacher
    if teacher == "hand" and not baselines:
        if learners:
            raise InputError(
                f"{world}: has no hand rule for the learners to copy. Name a --teacher, or score "
                "controllers alone with animat evaluate."
            )
        teacher = "random"  # It has nobody to teach.
    factories = {
        label: replace(
            find_controller(objects.get(label, label), setup, plan.seed), label=readable(label)
        )
        for label in dict.fromkeys([*baselines, teacher, *plan.controllers, "random"])
    }
    for label in plan.controllers:
        if factories[label].model and not isinstance(factories[label].source, Path | Model):
            raise InputError(
                f"-c {label}: would be trained just once, and its intervals would mislead. "
                f"Give a learner as -l {label}."
            )
    if both := set(factories) & set(plan.learners):
        raise InputError(f"'{both.pop()}' is both a learner and a controller. Give it as one.")
    return WorldComparison(
        readable(world), setup, plan, factories[teacher], list(factories.values()), learners
    )


def run_all(
    comparisons: Sequence[WorldComparison], workers: Workers, label: str = "runs"
) -> ComparisonResults:
    calls = [(comparison, run) for comparison in comparisons for run in range(comparison.plan.runs)]
    records = [record for run in workers.map(label, WorldComparison.run, calls) for record in run]
    return ComparisonResults(
        records, {comparison.world: comparison.setup.spec for comparison in comparisons}
    )


def _request(comparisons: Sequence[WorldComparison], objects: dict[str, Any]) -> dict[str, Any]:
    """All that decides the rows, so that a job is resumed only if none of it has changed."""
    named: list[ControllerFactory | LearnerChoice] = [
        *comparisons[0].factories,
        *comparisons[0].learners,
    ]
    code = {item.label: digest for item in named if (digest := digest_of(item.source))}
    code |= {each.world: digest for each in comparisons if (digest := each.setup.digest)}
    for label, given in objects.items():
        if isinstance(given, str) and given != label:  # A dict gave it another name.
            code[label] = code.get(label, "") + given
    return {
        "settings": comparisons[0].plan.model_dump(mode="json"),
        "scenes": {
            comparison.world: comparison.setup.scene.model_dump(mode="json")
            for comparison in comparisons
        },
        "code": code,
    }
