"""The main job: for each world, learner and run, record, train and drive on fresh starts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from sandbox.experiments.controllers import find_controller, has_hand, with_teams
from sandbox.experiments.evaluation import play
from sandbox.experiments.plans import Plan
from sandbox.experiments.summary import ComparisonResults, Record
from sandbox.experiments.transfer import OtherScene, TransferResults, other_scene, same_channels
from sandbox.experiments.unseen import error, unseen_examples
from sandbox.imitation.sampler import sample
from sandbox.imitation.teaching import dagger, teach
from sandbox.imitation.training import LearnerChoice, Method, find_learner
from sandbox.jobs.workers import Workers
from sandbox.names.labels import readable, split_name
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
    others: Sequence[OtherScene] = ()

    def run(self, run: int) -> list[Record]:
        """One record for each controller, and for each learner and size, in each scene."""
        plan, setup, seed = self.plan, self.setup, self._seed(run)
        records = [self._score(factory, None, run) for factory in self.factories]
        for other in self.others:
            records += [self._score(factory, None, run, other) for factory in other.factories]
        if not self.learners:
            return records
        fresh = cache(partial(unseen_examples, setup, self.teacher, plan.sampling, seed))
        shared = cache(partial(sample, setup, self.teacher))
        for learner in self.learners:
            history = learner.method.history
            for size in sorted(plan.examples):
                data = (
                    dagger(setup, learner, self.teacher, size, seed)
                    if learner.method.dagger
                    else shared(size, plan.sampling, seed, history=history)
                )
                model = learner.fit(data, seed)
                pupil = model_factory(learner.label, model, setup)
                wrong = error(model, fresh(history), data.senses, setup.spec).value
                records.append({**self._score(pupil, size, run), "error": wrong})
                records += [self._score(pupil, size, run, other) for other in self.others]
        return records

    def pupil(self, learner: LearnerChoice, examples: int, run: int) -> ControllerFactory:
        """The model that `run` trained, made again."""
        sampling, seed = self.plan.sampling, self._seed(run)
        model = teach(self.setup, learner, self.teacher, examples, sampling, seed)
        return model_factory(learner.label, model, self.setup)

    def _seed(self, run: int) -> int:
        return derive_seed(self.plan.seed, "run", run)

    def _score(
        self,
        factory: ControllerFactory,
        examples: int | None,
        run: int,
        other: OtherScene | None = None,
    ) -> Record:
        setup = other.setup if other else self.setup
        spec, seed = setup.spec, derive_seed(self._seed(run), "testing")
        episodes = self.plan.episodes or spec.test_episodes
        totals = play(setup, factory, range(episodes), seed).sums()
        names = {"world": self.world, "controller": factory.label, "examples": examples, "run": run}
        if self.plan.test_in:
            names["tested_in"] = other.label if other else self.world
        scores = {metric.name: float(metric.measure(totals)) for metric in spec.metrics}
        return {**names, "episodes": episodes, **scores}


def make_comparisons(plan: Plan, objects: dict[str, Any]) -> list[WorldComparison]:
    """One for each world, with those of the plan's other scenes that its models can drive in."""
    comparisons = [make_comparison(world, plan, objects) for world in plan.worlds]
    for label in plan.test_in:
        setup = _setup(label, plan, objects)
        fitting = [
            n for n, one in enumerate(comparisons) if same_channels(one.setup.spec, setup.spec)
        ]
        if not fitting:
            raise InputError(
                f"--test-in {label}: has other senses or actions than {' and '.join(plan.worlds)}, "
                "so no trained model could drive there. Keep the same sensors; to lose a ray, "
                "write animat.rays.dead=[2]."
            )
        setup.build(1, plan.seed).check_start()
        for index in fitting:
            home = comparisons[index]
            if readable(label) != home.world:
                other = other_scene(readable(label), setup, home.factories)
                comparisons[index] = replace(home, others=(*home.others, other))
    return comparisons


def make_comparison(
    world: str, plan: Plan, objects: dict[str, Any] | None = None
) -> WorldComparison:
    """`objects` holds what a Python caller gave instead of names, by label."""
    objects = objects or {}
    setup = _setup(world, plan, objects)
    method = plan.model_dump(include=set(Method.model_fields))
    learners = [
        replace(find_learner(objects.get(label, label), **method), label=_shown(label))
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
            find_controller(objects.get(label, label), setup, plan.seed), label=_shown(label)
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
    names = [_shown(label) for label in (*factories, *plan.learners)]
    if twice := [name for name in names if names.count(name) > 1]:
        raise InputError(f"name={twice[0]}: is taken. Give each its own name.")
    return WorldComparison(
        readable(world), setup, plan, factories[teacher], list(factories.values()), learners
    )


def _shown(label: str) -> str:
    return readable(split_name(label)[0])


def _setup(world: str, plan: Plan, objects: dict[str, Any]) -> WorldSetup:
    teams = {name: objects.get(label, label) for name, label in plan.teams.items()}
    return with_teams(find_world(objects.get(world, world), plan.set), teams, plan.seed)


def run_all(
    comparisons: Sequence[WorldComparison], workers: Workers, label: str = "runs"
) -> ComparisonResults:
    calls = [(comparison, run) for comparison in comparisons for run in range(comparison.plan.runs)]
    records = [record for run in workers.map(label, WorldComparison.run, calls) for record in run]
    specs = {comparison.world: comparison.setup.spec for comparison in comparisons}
    if not any(comparison.plan.test_in for comparison in comparisons):
        return ComparisonResults(records, specs)
    tested = {
        comparison.world: {other.label: other.setup.spec for other in comparison.others}
        for comparison in comparisons
    }
    return TransferResults(records, specs, tested)
