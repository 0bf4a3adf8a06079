"""The main job: for each world, learner and run, record, train and drive on fresh starts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from sandbox.experiments.controllers import find_controller, has_hand, with_teams
from sandbox.experiments.evaluation import play
from sandbox.experiments.plans import Plan
from sandbox.experiments.summary import ComparisonResults, Record
from sandbox.experiments.unseen import error, unseen_examples
from sandbox.imitation.sampler import sample
from sandbox.imitation.teaching import dagger, teach
from sandbox.imitation.training import LearnerChoice, Method, find_learner
from sandbox.jobs.workers import Workers
from sandbox.names.labels import readable
from sandbox.names.worlds import WorldSetup, find_world
from sandbox.simulation.factories import ControllerFactory, model_factory
from sandbox.storage.models import Model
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
        """The model that `run` trained, made again."""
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


def make_comparison(
    world: str, plan: Plan, objects: dict[str, Any] | None = None
) -> WorldComparison:
    """`objects` holds what a Python caller gave instead of names, by label."""
    objects = objects or {}
    teams = {name: objects.get(label, label) for name, label in plan.teams.items()}
    setup = with_teams(find_world(objects.get(world, world), plan.set), teams, plan.seed)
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
