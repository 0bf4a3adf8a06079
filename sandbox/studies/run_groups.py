"""What the two studies of online learning share: groups of runs, their rows and their curves."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, cast

import numpy as np

from controllers.learned.catalogue import ONLINE, members_of
from controllers.learned.online import OnlinePolicy
from controllers.learned.online_learning import OnlineLearning, first_policy
from controllers.learned.reward_learner import LearnerSetup
from sandbox.names.choices import Choice
from sandbox.names.trainers import find_trainer
from sandbox.reinforcement.trainer import estimates
from sandbox.reinforcement.training import Training
from sandbox.report.charts import dashed_style, log_scale
from sandbox.results.intervals import Estimate
from sandbox.results.rows import Row
from sandbox.simulation.setup import WorldSetup
from sandbox.studies.published import Key, Published, printed_values, read_tables
from sandbox.studies.study import Request, run_records
from worlds.arrays import Floats, Ints
from worlds.trials import Score, Trials

LEVEL = 0.99  # of every interval, as elsewhere in the thesis
BINS = 40
ONE_LAYER, TWO_LAYERS = "actor-critic-one-layer", "actor-critic"

Summary = Callable[[Sequence[Score]], Mapping[str, Estimate]]


class Experiment(NamedTuple):
    """One learner in one world. Its `arms` start from different policies, and share a loop."""

    world: str
    setup: WorldSetup
    arms: Mapping[str, Sequence[OnlinePolicy]]  # by label: a policy for each run
    first_run: int = 0  # Runs with the same number meet the same starts.


class GroupRun(NamedTuple):
    lengths: Ints  # of the trials that ended
    unfinished: int  # steps of the one that the end of the run cut short
    score: Score
    policy: OnlinePolicy


@dataclass(frozen=True)
class RunGroup:
    world: str
    label: str
    runs: Sequence[GroupRun]

    @property
    def scores(self) -> list[Score]:
        return [run.score for run in self.runs]

    @property
    def policies(self) -> list[OnlinePolicy]:
        return [run.policy for run in self.runs]

    def rows(self, table: str, metrics: Iterable[str]) -> list[Row]:
        found = score_estimates(self.scores)
        return [Row(self.world, self.label, name, *found[name], table=table) for name in metrics]

    def records(self) -> list[dict[str, Any]]:
        counts = (
            {key: None if count == math.inf else count for key, count in score._asdict().items()}
            for score in self.scores
        )
        return run_records(counts, world=self.world, controller=self.label)

    def curve(self, trials: int) -> tuple[Floats, Floats]:
        """Mean trial length against trial number, in bins that widen.

        As in the thesis, a run that had fewer trials is extended at the length of its last.
        """
        edges = np.unique(np.geomspace(1, trials + 1, BINS + 1).round().astype(np.int64)) - 1
        lengths = np.zeros(trials)
        for run, score in zip(self.runs, self.scores, strict=True):
            lengths[: len(run.lengths)] += run.lengths[:trials]
            lengths[len(run.lengths) :] += score.steps if score.trials else run.unfinished
        means = np.add.reduceat(lengths, edges[:-1]) / np.diff(edges) / len(self.runs)
        return np.sqrt((edges[:-1] + 1) * edges[1:]), means


def with_weights(
    fresh: Sequence[OnlinePolicy], trained: Sequence[OnlinePolicy], names: Sequence[str]
) -> list[OnlinePolicy]:
    """Each fresh policy with the named weights of a trained one."""
    return [
        replace(new, weights={**new.weights, **{name: old.weights[name] for name in names}})
        for new, old in zip(fresh, trained, strict=True)
    ]


def by_world(groups: Sequence[RunGroup]) -> dict[str, list[RunGroup]]:
    return {each.world: [group for group in groups if group.world == each.world] for each in groups}


def count_runs(groups: Sequence[RunGroup], succeeded: Callable[[Score], bool]) -> str:
    """Such as "15 of 30 for actor-critic; 0 of 30 for boxes"."""
    return "; ".join(
        f"{sum(map(succeeded, group.scores))} of {len(group.runs)} for {group.label}"
        for group in groups
    )


def train_groups(
    label: str, experiments: Sequence[Experiment], steps: int, request: Request[Any]
) -> list[RunGroup]:
    """Train every policy, and give a group of runs for each arm of each experiment."""
    calls = [(experiment, steps, request.seed) for experiment in experiments]
    groups, results = [], request.workers.map(label, _job, calls)
    for experiment, records in zip(experiments, results, strict=True):
        done = iter(records)
        for name, policies in experiment.arms.items():
            runs = [_run(next(done), policy, experiment.setup) for policy in policies]
            groups.append(RunGroup(experiment.world, name, runs))
    return groups


def _job(experiment: Experiment, steps: int, seed: int) -> list[dict[str, Any]]:
    policies = [policy for arm in experiment.arms.values() for policy in arm]
    numbers = [
        experiment.first_run + run for arm in experiment.arms.values() for run in range(len(arm))
    ]
    first, setup = policies[0], experiment.setup
    asked = LearnerSetup(next(iter(experiment.arms)), first.name, first.rule, seed)
    context = replace(setup.context, size=len(numbers), seed=seed)
    learner = OnlineLearning(asked, context, numbers, policies)
    for _ in Training(learner, setup, steps, len(numbers)).go_on():
        pass
    return [
        {**run.trials._asdict(), "policy": cast(OnlinePolicy, run.policy).weights}
        for run in learner.runs()
    ]


def _run(record: Mapping[str, Any], first: OnlinePolicy, setup: WorldSetup) -> GroupRun:
    learned, lengths = record["policy"], np.array(record["lengths"], dtype=np.int64)
    weights = {name: np.reshape(learned[name], old.shape) for name, old in first.weights.items()}
    trials = Trials(lengths, tuple(record["timed_out"]), record["unfinished"])
    score = setup.spec.trials.score(trials)
    return GroupRun(lengths, trials.unfinished, score, replace(first, weights=weights))


def fresh_policies(label: str, setup: WorldSetup, seed: int, runs: range) -> list[OnlinePolicy]:
    """What each of the `runs` of an online learner knows at its start."""
    Choice.parse(label).pick(members_of(ONLINE), "an online learner")
    learner = find_trainer(label, setup, seed).learner
    return [first_policy(learner, setup.context, run) for run in runs]


def score_estimates(scores: Sequence[Score]) -> dict[str, Estimate]:
    return estimates([score.measures() for score in scores], LEVEL)


def published_from_runs(package: str, measure: Summary) -> dict[Key, Published]:
    """A study's published values, worked out by `measure` from the runs that the thesis lists.

    It gives no intervals, so a margin is the shorter side of ours. A mean that its text states
    replaces that of the runs.
    """
    tables, found = read_tables(package), {}
    for table in tables:
        for learner, runs in table.get("runs", {}).items():
            scores = list(map(Score, runs["trials"], runs["steps"]))
            for metric, estimate in measure(scores).items():
                value, low, high = np.array(estimate[:3], dtype=float).tolist()
                margin = min(value - low, high - value)
                found[table["table"], table["world"], learner, metric] = Published(value, margin)
    for key, stated in printed_values(*tables).items():
        found[key] = Published(stated.value, found.get(key, stated).margin)
    return found


def plot_curves(ax: Any, groups: Sequence[RunGroup]) -> None:
    trials = max(score.trials + 1 for group in groups for score in group.scores)
    for index, group in enumerate(groups):
        ax.plot(*group.curve(trials), label=group.label, **dashed_style(index))
    log_scale(ax.xaxis)
    log_scale(ax.yaxis)
    ax.set(xlabel="trial", ylabel="steps in a trial")
    ax.grid(visible=True)
