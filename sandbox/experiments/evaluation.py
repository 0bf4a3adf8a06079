"""Scoring controllers on fresh episodes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from sandbox.experiments.controllers import (
    ControllerLike,
    Teams,
    find_controller,
    teacher_of,
    with_teams,
)
from sandbox.experiments.unseen import error, training_senses, unseen_examples
from sandbox.jobs.workers import Progress, Workers
from sandbox.names.labels import by_label, label_of, listed
from sandbox.names.worlds import Changes, WorldLike, WorldSetup, find_world
from sandbox.results.intervals import Draws, Estimate, draw
from sandbox.results.rows import Results, Row
from sandbox.simulation.factories import ControllerFactory
from sandbox.simulation.metrics import Tally
from sandbox.simulation.rollout import Rollout, deal
from worlds.arrays import Floats
from worlds.errors import InputError, check_count
from worlds.randomness import derive_seed
from worlds.spec import Metric

BATCH = 1024  # robots in lockstep
CHUNK = 1024  # episodes in one job
MAX_EPISODES = 10**8


def evaluate(
    world: WorldLike,
    controllers: "ControllerLike | Sequence[ControllerLike]" = "hand",
    *,
    episodes: int | None = None,
    teacher: "ControllerLike | None" = None,
    seed: int = 0,
    changes: Changes = None,
    teams: Teams = None,
    batch: int = BATCH,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Results:
    """The world's metrics for each controller, on the same starts, with 95% intervals.

    A model trained on examples also gets its `error` against `teacher`, which is by default the
    built-in rule that taught it.
    """
    setup = with_teams(find_world(world, changes), teams, seed)
    spec = setup.spec
    episodes = spec.evaluated_episodes if episodes is None else episodes
    check_count("episodes", episodes, MAX_EPISODES)
    named = by_label(listed(controllers)).items()
    factories = [
        replace(find_controller(given, setup, seed), label=label) for label, given in named
    ]
    given_teacher = find_controller(teacher, setup, seed) if teacher else None
    if given_teacher and not any(map(_imitates, factories)):
        raise InputError("--teacher measures the error of a model trained on examples. Give one.")
    workers = Workers(jobs, scheduler, progress)

    rows = []
    for factory in factories:
        totals = _blocks(setup, factory, episodes, derive_seed(seed, "testing"), batch, workers)
        for name, estimate in episode_estimates(spec.metrics, totals, episodes).items():
            rows.append(Row(label_of(world), factory.label, name, *estimate))
        if (
            factory.model
            and _imitates(factory)
            and (reference := given_teacher or teacher_of(factory, setup))
        ):
            sampling = factory.model.origin.get("sampling", "balanced")
            fresh = unseen_examples(setup, reference, sampling, seed)
            seen = training_senses(factory.model, setup, teacher_of(factory, setup) or reference)
            estimate = error(factory.model, fresh, seen, spec)
            rows.append(Row(label_of(world), factory.label, "error", *estimate))
    return Results(rows)


def score(
    setup: WorldSetup, factory: ControllerFactory, episodes: int, seed: int
) -> dict[str, Estimate]:
    """The metrics that `evaluate` gives one controller, worked out in this process."""
    totals = _blocks(setup, factory, episodes, derive_seed(seed, "testing"), BATCH, Workers(1))
    return episode_estimates(setup.spec.metrics, totals, episodes)


def play(
    setup: WorldSetup, factory: ControllerFactory, episodes: range, seed: int, batch: int = BATCH
) -> Tally:
    """Play the numbered episodes, and total the events of each."""
    quotas = deal(episodes, max(batch // setup.spec.robots, 1))
    world, tally = setup.build(len(quotas), seed), Tally(setup.spec, episodes)
    for cycle in Rollout(world, factory.build(world), quotas):
        tally.add(cycle)
    return tally


def episode_estimates(
    metrics: Iterable[Metric], totals: dict[str, Floats], episodes: int
) -> dict[str, Estimate]:
    """Each metric with its interval, from the event totals of episodes or of blocks of them."""
    return {
        metric.name: _draws(metric, totals, episodes).estimate()._replace(n=episodes)
        for metric in metrics
    }


def _imitates(factory: ControllerFactory) -> bool:
    return factory.model is not None and factory.model.imitates


def _blocks(
    setup: WorldSetup,
    factory: ControllerFactory,
    episodes: int,
    seed: int,
    batch: int,
    workers: Workers,
) -> dict[str, Floats]:
    """Event totals in at most CHUNK blocks of episodes, so that memory stays flat."""
    firsts = range(0, episodes, CHUNK)
    calls = [(setup, factory, range(n, min(n + CHUNK, episodes)), seed, batch) for n in firsts]
    tallies: Iterator[Tally] = workers.stream(play, calls, label=factory.label, ordered=True)
    blocks = dict(next(tallies).totals)
    for tally in tallies:
        for event, amounts in tally.totals.items():
            blocks[event][: len(amounts)] += amounts
    return blocks


def _draws(metric: Metric, blocks: dict[str, Floats], episodes: int) -> Draws:
    if metric.minus:  # Its two parts are alike, and so have the same limits.
        first = replace(metric, minus=None, low=metric.minus.low, high=metric.minus.high)
        return _draws(first, blocks, episodes) - _draws(metric.minus, blocks, episodes)
    amounts, per = metric.ratio(blocks)
    return draw(amounts, metric.limits, per=per, pooled=episodes / len(per))
