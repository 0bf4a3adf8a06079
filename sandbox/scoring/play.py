"""Playing numbered episodes, for every command and study that scores a controller."""

from collections.abc import Sequence

import numpy as np

from controllers.controller import SideBySide
from controllers.user.clipping import counting_clips
from sandbox.scoring.tally import Totals, total
from sandbox.simulation.rollout import Rollout, deal
from sandbox.simulation.setup import ControllerFactory, WorldSetup
from sandbox.simulation.trajectories import Recorder
from worlds.randomness import SPAN, joined

BATCH = 1024  # robots in lockstep
REPLAYED = 8  # episodes that are compared cycle by cycle, to tell whether they are copies


def play(
    setup: WorldSetup,
    factories: Sequence[ControllerFactory],
    episodes: range,
    seed: int | Sequence[int],
    batch: int = BATCH,
    recorder: Recorder | None = None,
) -> list[Totals]:
    """The event totals of each controller, which drives the team in each of the same episodes.

    Each may have its own `seed`. A step of few arenas is wasteful, so they share a batch wherever
    that changes nothing.
    """
    seeds = seed if isinstance(seed, Sequence) else [seed] * len(factories)
    arenas = max(batch // setup.spec.robots, 1)
    shares = not recorder and setup.can_share(factories, len(set(seeds)))
    together = max(arenas // len(episodes), 1) if shares else 1
    groups = (slice(first, first + together) for first in range(0, len(factories), together))
    return [
        totals
        for group in groups
        for totals in _play(setup, factories[group], episodes, seeds[group], arenas, recorder)
    ]


@counting_clips()  # These episodes are not scored, so their clipped answers are left out.
def repeats_one_episode(setup: WorldSetup, factory: ControllerFactory) -> bool:
    """Whether the controller senses, does and meets the same in every cycle of several episodes."""
    for cycle in setup.rollout(factory, deal(range(REPLAYED), REPLAYED), seed=0):
        seen = (cycle.percept.values, cycle.actions, cycle.ended, *cycle.outcome.events.values())
        by_arena = (np.reshape(each, (REPLAYED, -1)) for each in seen)
        if any((each != each[0]).any() for each in by_arena):
            return False
    return True


def _play(
    setup: WorldSetup,
    factories: Sequence[ControllerFactory],
    episodes: range,
    seeds: Sequence[int],
    arenas: int,
    recorder: Recorder | None,
) -> list[Totals]:
    """One controller in at most `arenas`, or several with an arena for each of their episodes."""
    spec, count, alone = setup.spec, len(episodes), len(factories) == 1
    distinct = list(dict.fromkeys(seeds))
    world = setup.build(min(arenas, len(factories) * count), joined(distinct))
    context = world.context(setup.team)
    built = {key: each.build(context) for key, each in {id(f): f for f in factories}.items()}
    drivers = [built[id(each)] for each in factories]
    own = drivers[0] if alone else SideBySide(drivers, count)
    controllers = setup.controllers(world, own)
    room = min(each.max_robots // world.specs[team].robots for team, each in controllers.items())
    if alone:
        rollout = Rollout(world, controllers, deal(episodes, min(max(room, 1), world.size)))
        cycles = recorder.follow(rollout, factories[0].label) if recorder else rollout
        return [total(spec, cycles, episodes)]
    if room < world.size:
        return play(setup, factories, episodes, seeds, room * spec.robots)
    offsets = [distinct.index(seed) * SPAN for seed in seeds]
    rollout = Rollout(world, controllers, [[offset + n] for offset in offsets for n in episodes])
    totals = total(spec, rollout, range(world.size), by_arena=True)
    firsts = range(0, world.size, count)
    return [{event: each[first:][:count] for event, each in totals.items()} for first in firsts]
