"""The main job: for each world, learner and run, train and then drive on fresh starts."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from controllers.catalogue import CONTROLLERS
from controllers.learned.reward_learner import LearningRun
from sandbox.experiments.compare.plans import Plan
from sandbox.experiments.compare.results import ComparisonResults, Record, RewardRun
from sandbox.imitation.sampler import samples
from sandbox.imitation.teaching import dagger, teach
from sandbox.imitation.training import LearnerChoice, Method
from sandbox.imitation.unseen import FRESH, error_rate, unseen_examples
from sandbox.jobs.workers import Workers
from sandbox.names.choices import Choice
from sandbox.names.controllers import find_controller, has_built_in, has_hand
from sandbox.names.labels import readable, split_name
from sandbox.names.learners import find_learner
from sandbox.names.trainers import find_trainer, learns_from_reward, setup_to_learn_in
from sandbox.names.worlds import find_world
from sandbox.reinforcement.trainer import Trainer
from sandbox.scoring.play import play, repeats_one_episode
from sandbox.scoring.scores import measure_run, require_metrics, with_reward
from sandbox.simulation.rollout import scoring_seed
from sandbox.simulation.setup import ControllerFactory, WorldSetup, model_factory
from sandbox.storage.models import Model
from worlds.errors import InputError
from worlds.loading import load_scene
from worlds.randomness import derive_seed

MOST_TOGETHER = 10  # runs
JOBS_EACH = 4  # at least, so that workers finish at about the same time
BATCH = 4096  # robots in lockstep
STAGES = (243, 81, 27, 9, 3, 1)  # A learner from reward is scored at its budget over each of these.


@dataclass(frozen=True)
class ScoredScene:
    """A scene in which models are scored, with the fixed controllers for it."""

    label: str
    setup: WorldSetup
    factories: Sequence[ControllerFactory]


@dataclass(frozen=True)
class WorldComparison:
    """One world of a plan, with every name resolved: all that a worker needs."""

    world: str
    setup: WorldSetup
    plan: Plan
    teacher: ControllerFactory
    factories: Sequence[ControllerFactory]
    learners: Sequence[LearnerChoice]  # from examples
    trainers: Mapping[str, Trainer] = field(default_factory=dict)  # from reward, by label
    others: Sequence[ScoredScene] = ()

    @property
    def scenes(self) -> list[ScoredScene]:
        """Where models are scored. The first is where they are trained."""
        return [ScoredScene(self.world, self.setup, self.factories), *self.others]

    @property
    def most_together(self) -> int:
        """The runs that may be made together, which is quicker and changes no score."""
        drivers = [each for scene in self.scenes for each in scene.factories]
        shares = all(scene.setup.can_share(drivers, MOST_TOGETHER) for scene in self.scenes)
        small = max(self.plan.examples) <= FRESH and self.setup.spec.robots == 1
        return MOST_TOGETHER if shares and small else 1

    def run(self, runs: Sequence[int]) -> list[list[Record]]:
        """For each run, a record for each scene and controller, or learner and size."""
        fixed = [self._score(scene, list(product(scene.factories, runs))) for scene in self.scenes]
        trained = list(self._train(runs))
        pupils = [(pupil, run) for pupil, run, _ in trained]
        tested = [self._score(scene, pupils) for scene in self.scenes]
        records = [record for scene in fixed for record in scene]
        for (*_, facts), home, *away in zip(trained, *tested, strict=True):
            records += [home | facts, *(each | {"examples": facts["examples"]} for each in away)]
        return [[record for record in records if record["run"] == run] for run in runs]

    def learn(self, label: str, runs: range) -> list[RewardRun]:
        """Make some runs of a learner from reward, which are those of `learn`, and score them."""
        trainer = self.trainers[label]
        budgets = sorted({max(trainer.steps // part, 1) for part in STAGES})
        stages = []
        for budget, stage in zip(budgets, trainer.stages(runs, budgets), strict=True):
            drivers = [(self._driver(label, run, n), n) for n, run in zip(runs, stage, strict=True)]
            scores = zip(self._score(self.scenes[0], drivers), stage, strict=True)
            stages.append([own | {"budget": budget, "cycles": run.cycles} for own, run in scores])
        elsewhere = [self._score(other, drivers) for other in self.others]
        return [
            RewardRun(
                [scores[index] for scores in stages],
                [scores[index] | {"cycles": run.cycles} for scores in elsewhere],
                run.policy.to_arrays(),
            )
            for index, run in enumerate(stage)
        ]

    def copies(self, records: Sequence[Record]) -> Iterator[tuple[str, str]]:
        """Each scene and fixed controller for which every episode of every run is the same."""
        for scene in self.scenes:
            for factory in scene.factories:
                name = scene.label, factory.label
                runs = [
                    [record[metric.name] for metric in scene.setup.spec.metrics]
                    for record in records
                    if (record.get("tested_in", record["world"]), record["controller"]) == name
                ]
                alike = all(np.array_equal(run, runs[0], equal_nan=True) for run in runs)
                if alike and repeats_one_episode(scene.setup, factory):
                    yield name

    def learned(self, run: RewardRun) -> ControllerFactory:
        """The model that a run of `learn` ended with."""
        label, (settings, lists) = run.curve[-1]["controller"], run.policy
        trainer = self.trainers[label]
        arrays = {name: np.array(values) for name, values in lists.items()}
        policy = trainer.learner_type.policy_type.from_arrays(settings, arrays)
        return ControllerFactory(label, trainer.model(policy, run.curve[-1]["run"]).controller)

    def pupil(self, learner: LearnerChoice, examples: int, run: int) -> ControllerFactory:
        """The model that `run` trained, made again."""
        sampling, seed = self.plan.sampling, self._seed(run)
        model = teach(self.setup, learner, self.teacher, examples, sampling, seed)
        return model_factory(learner.label, model, self.setup)

    def _driver(self, label: str, run: LearningRun, number: int) -> ControllerFactory:
        return ControllerFactory(label, self.trainers[label].model(run.policy, number).controller)

    def _seed(self, run: int) -> int:
        return derive_seed(self.plan.seed, "run", run)

    def _train(self, runs: Sequence[int]) -> Iterator[tuple[ControllerFactory, int, Record]]:
        """A model for each learner, size and run, with what its record says of its training."""
        plan, setup, seeds = self.plan, self.setup, [self._seed(run) for run in runs]
        fresh = cache(partial(unseen_examples, setup, self.teacher, plan.sampling, seeds))
        shared = cache(partial(samples, setup, self.teacher, sampling=plan.sampling, seeds=seeds))
        for learner, size in product(self.learners, sorted(plan.examples)):
            history = learner.method.history
            for index, (run, seed) in enumerate(zip(runs, seeds, strict=True)):
                data = (
                    dagger(setup, learner, self.teacher, size, seed)
                    if learner.method.dagger
                    else shared(size, history=history)[index]
                )
                model = learner.fit(data, seed)
                pupil = model_factory(learner.label, model, setup)
                wrong = error_rate(model, fresh(history)[index], data.senses, setup.spec)
                consumed = {"labels": len(data.senses)} if self.trainers else {}
                yield pupil, run, {"examples": size, "error": wrong, **consumed}

    def _score(
        self, scene: ScoredScene, drivers: Sequence[tuple[ControllerFactory, int]]
    ) -> list[Record]:
        """A record for each controller, on the test episodes of the run that comes with it."""
        spec, records = scene.setup.spec, []
        episodes = self.plan.episodes or spec.test_episodes
        metrics = with_reward(spec) if self.trainers else spec.metrics
        seeds = [scoring_seed(self._seed(run)) for _, run in drivers]
        played = play(scene.setup, [each for each, _ in drivers], range(episodes), seeds, BATCH)
        for (factory, run), totals in zip(drivers, played, strict=True):
            names = {"world": self.world, "controller": factory.label, "examples": None, "run": run}
            if self.plan.test_in:
                names["tested_in"] = scene.label
            records.append({**names, "episodes": episodes, **measure_run(metrics, totals)})
        return records


def make_comparisons(plan: Plan, objects: dict[str, Any]) -> list[WorldComparison]:
    """One for each world, with those of the plan's other scenes that its models can drive in."""
    comparisons = [make_comparison(world, plan, objects) for world in plan.worlds]
    for label in plan.test_in:
        setup = _setup(label, plan, objects)
        fitting = [
            n for n, one in enumerate(comparisons) if _channels(one.setup) == _channels(setup)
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
                other = ScoredScene(readable(label), setup, _taken_to(setup, home.factories))
                comparisons[index] = replace(home, others=(*home.others, other))
    return comparisons


def make_comparison(
    world: str, plan: Plan, objects: dict[str, Any] | None = None
) -> WorldComparison:
    """`objects` holds what a Python caller gave instead of names, by label."""
    objects = objects or {}
    setup = _setup(world, plan, objects)
    method = plan.model_dump(include=set(Method.model_fields))
    learners, trainers = [], {}
    for label in plan.learners:
        given = objects.get(label, label)
        if learns_from_reward(given):
            trainer = find_trainer(
                split_name(given)[1], setup_to_learn_in(setup), plan.seed, plan.steps or None
            )
            trainers[_shown(label)] = trainer
        else:
            learners.append(replace(find_learner(given, **method), label=_shown(label)))
    if plan.steps and not trainers:
        raise InputError(
            "--steps is the budget of a learner from reward, such as -l cma-es. "
            "Name one, or give the others --examples."
        )
    baselines = ["hand"] if has_hand(setup) else []
    teacher = plan.teacher
    if teacher == "hand" and not baselines:
        if learners:
            raise InputError(
                f"{world}: has no hand rule for the learners to copy. Name a --teacher, learn from "
                "reward with -l cma-es, or score controllers alone with animat evaluate."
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
    fixed = list(factories.values())
    return WorldComparison(
        readable(world), setup, plan, factories[teacher], fixed, learners, trainers
    )


def _shown(label: str) -> str:
    return readable(split_name(label)[0])


def _setup(world: str, plan: Plan, objects: dict[str, Any]) -> WorldSetup:
    teams = {name: objects.get(label, label) for name, label in plan.teams.items()}
    given, changes = objects.get(world, world), plan.set
    if given == world and world.partition(",")[0] in plan.scenes:
        choice = Choice.parse(world)
        given, changes = plan.scenes[choice.name], {**changes, **choice.written}
        load_scene(given, changes, f"scenes.{choice.name}")  # so that a mistake names it
    setup = find_world(given, changes, teams, plan.of, plan.seed)
    require_metrics(setup)
    return setup


def _channels(setup: WorldSetup) -> tuple[tuple[str, ...], ...]:
    return setup.spec.sense_names, setup.spec.action_names


def _taken_to(setup: WorldSetup, factories: Sequence[ControllerFactory]) -> list[ControllerFactory]:
    """A scene brings its own built-in controllers, such as `hand`. Any others travel to it."""
    return [
        find_controller(factory.label, setup) if factory.label in CONTROLLERS else factory
        for factory in factories
        if factory.label not in CONTROLLERS or has_built_in(factory.label, setup)
    ]


def run_all(
    comparisons: Sequence[WorldComparison], workers: Workers, label: str = "runs"
) -> ComparisonResults:
    total = sum(each.plan.runs for each in comparisons)
    share = 1 if workers.scheduler else math.ceil(total / (JOBS_EACH * workers.count))
    series = [(each, each.plan.runs, min(each.most_together, share)) for each in comparisons]
    runs = workers.map_runs(label, WorldComparison.run, series)
    records = [record for run in runs for record in run]
    learned = _learn_from_reward(comparisons, workers, f"{label} from reward")
    for run in learned:
        last = {key: value for key, value in run.curve[-1].items() if key != "budget"}
        records += [last, *run.elsewhere]
    copies = {name for comparison in comparisons for name in comparison.copies(records)}
    specs = {other.label: other.setup.spec for each in comparisons for other in each.others}
    specs |= {each.world: each.setup.spec for each in comparisons}
    return ComparisonResults(records, specs, learned, copies, comparisons[0].setup.team)


def _learn_from_reward(
    comparisons: Sequence[WorldComparison], workers: Workers, label: str
) -> list[RewardRun]:
    calls = [
        (each, name, range(each.plan.runs)[first : first + trainer.together])
        for each in comparisons
        for name, trainer in each.trainers.items()
        for first in range(0, each.plan.runs, trainer.together)
    ]
    parts = workers.map(label, WorldComparison.learn, calls) if calls else []
    return [RewardRun(*run) for part in parts for run in part]
