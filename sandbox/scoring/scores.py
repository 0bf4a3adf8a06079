"""The one table of scores: a controller's metrics in each episode or run, and their intervals."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from sandbox.results.intervals import ANY, Estimate, Interval, constant, ratio
from sandbox.scoring.play import repeats_one_episode
from sandbox.scoring.tally import Totals
from sandbox.simulation.setup import ControllerFactory, WorldSetup
from worlds.arrays import Floats
from worlds.errors import InputError
from worlds.spec import REWARD, Metric, Spec
from worlds.world import ANIMAT

BLOCKS = 1024  # samples behind an interval; further episodes are added to them in turn
KEPT = 100_000  # episodes, beyond which their own scores are dropped, so that memory stays flat


@dataclass(frozen=True)
class Scores:
    """One controller's scores, by metric. A sample is an episode, or else a whole run."""

    samples: Mapping[str, Floats]  # NaN where there was no chance to score
    intervals: Mapping[str, Interval]
    episodes: int | None = None  # if those are the samples
    are_copies: bool = False  # of one episode, which count as one sample

    @classmethod
    def by_episode(
        cls,
        setup: WorldSetup,
        factory: ControllerFactory,
        chunks: Iterable[Totals],
        metrics: Sequence[Metric] = (),
    ) -> Self:
        """From the totals of `play`, of which none may be longer than the first."""
        metrics, episodes, alike = metrics or setup.spec.metrics, 0, True
        blocks: Totals = {}
        kept: dict[str, list[Floats]] = {}
        for totals in chunks:
            for event, amounts in totals.items():
                blocks.setdefault(event, np.zeros(len(amounts)))[: len(amounts)] += amounts
                alike = alike and not np.ptp(amounts)
            episodes += len(totals["episode"])
            measured = measure(metrics, totals)
            for name in measured if episodes <= KEPT else ():
                kept.setdefault(name, []).append(measured[name])
        samples = {name: np.concatenate(kept[name]) for name in kept if episodes <= KEPT}
        if alike and episodes > 1 and repeats_one_episode(setup, factory):
            values = measure_run(metrics, blocks)
            return cls(samples, {name: constant(values[name]) for name in values}, 1, True)
        intervals = {each.name: _interval(each, setup.spec, blocks, episodes) for each in metrics}
        return cls(samples, intervals, episodes)

    @classmethod
    def by_run(
        cls,
        metrics: Iterable[Metric],
        runs: Sequence[Mapping[str, float]],
        fresh_starts: int = 1,
        are_copies: bool = False,
    ) -> Self:
        """From each run's scores.

        A badly trained learner spoils its whole run, but a fixed controller has as many
        `fresh_starts` in a run as episodes.
        """
        samples, intervals = {}, {}
        for metric in metrics:
            scores = samples[metric.name] = np.array([run[metric.name] for run in runs], float)
            # Where chances are events, as few as half of the episodes may offer one.
            offered = 1 if metric.per in ("episode", "cycle", "end") else 0.5
            pooled, measured = max(fresh_starts * offered, 1), np.isfinite(scores)
            interval = ratio(np.where(measured, scores, 0), measured, metric.limits, pooled=pooled)
            intervals[metric.name] = constant(scores[0]) if are_copies else interval
        return cls(samples, intervals, None, are_copies)

    def estimates(self) -> dict[str, Estimate]:
        """Each metric with its interval."""
        return {name: self._counted(each, self) for name, each in self.intervals.items()}

    def minus(self, other: "Scores", metric: str) -> Estimate:
        """The paired difference from another controller that met the same starts."""
        return self._counted(self.intervals[metric] - other.intervals[metric], other)

    def _counted(self, interval: Interval, other: "Scores") -> Estimate:
        episodes = max(self.episodes or 0, other.episodes or 0)
        return interval.estimate()._replace(n=episodes or interval.n)


def require_metrics(setup: WorldSetup) -> None:
    """Refuse a team that its task does not score."""
    if not setup.spec.metrics:
        fix = "metrics" if setup.team == ANIMAT else f'team_metrics["{setup.team}"]'
        raise InputError(
            f"{setup.scene.task}: has no metrics for the team '{setup.team}', so it cannot be "
            f"scored. Give the task {fix}."
        )


def measure(metrics: Iterable[Metric], totals: Totals) -> dict[str, Floats]:
    """Each episode's scores, which must keep within the metrics' limits."""
    scores = {}
    for metric in metrics:
        metric.check(totals)
        scores[metric.name] = metric.measure(totals)
    return scores


def measure_run(metrics: Iterable[Metric], totals: Totals) -> dict[str, float]:
    """The scores of all the episodes together."""
    scores = measure(metrics, {event: amounts.sum() for event, amounts in totals.items()})
    return {name: float(score) for name, score in scores.items()}


def with_reward(spec: Spec) -> tuple[Metric, ...]:
    """The world's metrics, and the reward if it is not one of them."""
    named = any(metric.name == REWARD.name for metric in spec.metrics)
    return spec.metrics if named else (*spec.metrics, REWARD)


def parts(metric: Metric, spec: Spec) -> list[Metric]:
    """A metric or, if it is one score minus another, those two, each with its better way.

    The first has limits only if it is one of the world's metrics too.
    """
    if not metric.minus:
        return [metric]
    known = {(each.event, each.per): each.limits for each in spec.metrics if not each.minus}
    low, high = known.get((metric.event, metric.per), ANY)
    second = replace(metric.minus, better=metric.better and -metric.better)
    return [replace(metric, minus=None, low=low, high=high), second]


def copies_note(world: str, scores: Mapping[str, Scores]) -> list[str]:
    """Why some of these controllers, if any, have no intervals."""
    names = " and ".join(name for name, own in scores.items() if own.are_copies)
    text = "Copies count as one sample, and have no interval."
    return [f"{world}: every episode is the same for {names}. {text}"] if names else []


def _interval(metric: Metric, spec: Spec, blocks: Totals, episodes: int) -> Interval:
    if metric.minus:
        first, second = (_interval(each, spec, blocks, episodes) for each in parts(metric, spec))
        return (first - second).within(metric.limits)
    amounts, per = metric.ratio(blocks)
    # A block holds no more chances of an event than it has episodes, or than `per` counts.
    pooled = min(episodes / len(per), per.sum() / max(np.count_nonzero(per), 1))
    return ratio(amounts, per, metric.limits, pooled=max(pooled, 1))
