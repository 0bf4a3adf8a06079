"""Gauci, Chen, Li, Dodd and Groß (2014): how long a swarm takes to form one cluster."""

import math
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from sandbox.names.controllers import find_controller
from sandbox.names.worlds import find_world
from sandbox.results.intervals import mean, median, share
from sandbox.results.rows import Row, rows_of
from sandbox.simulation.rollout import scoring_seed
from sandbox.simulation.setup import ControllerFactory, WorldSetup
from sandbox.studies.aggregation import figures
from sandbox.studies.study import Findings, Request, Study, run_records
from worlds.animat.scene.robots import MAX_ROBOTS
from worlds.settings import Settings

CYCLE = 0.1  # seconds
NOTED = 50  # cycles between the points of a run's curve


class AggregationSettings(Settings):
    sizes: tuple[Annotated[int, Field(ge=2, le=MAX_ROBOTS)], ...] = Field(
        default=(10, 30, 100, 300, 1000), min_length=1, description="robots in each swarm"
    )
    spacing: float = Field(default=0.3, ge=0.15, le=10, description="metres of floor each way")
    seconds: float = Field(default=1000, ge=1, le=10**6, description="a run's limit")


def _protocol(request: Request[AggregationSettings]) -> Findings:
    settings, usual = request.settings, find_world("aggregation")
    sizes = sorted(set(settings.sizes))
    labels = [choice.label for choice in request.learners_or(["hand"])]
    groups = [(label, size) for label in labels for size in sizes]
    if "random" not in labels:
        groups.append(("random", sizes[0]))
    factories = {name: find_controller(name, usual, request.seed) for name in {*labels, "random"}}

    rows, records, seed = [], [], scoring_seed(request.seed)
    for label, size in groups:
        setup = _swarm(size, settings)
        calls = [(setup, factories[label], seed, run) for run in range(request.runs)]
        runs = request.workers.map(f"{label}, {size} robots", _gather, calls)
        rows += _rows(f"{size:,} robots", label, runs)
        records += run_records(runs, controller=label, robots=size)
    sections = [figures.gathering(records, NOTED * CYCLE)]
    flat = [{key: value for key, value in run.items() if key != "curve"} for run in records]
    return Findings(rows, flat, sections, _conclusion(rows))


def _swarm(size: int, settings: AggregationSettings) -> WorldSetup:
    side = settings.spacing * math.sqrt(size)
    arena = {"width": side, "height": side, "boundary": "open"}
    cycles = round(settings.seconds / CYCLE)
    return find_world("aggregation", {"animat.count": size, "arena": arena, "cycles": cycles})


def _gather(setup: WorldSetup, factory: ControllerFactory, seed: int, run: int) -> dict[str, Any]:
    """Play one episode until there is one cluster. `seconds` is None if there never is."""
    shares = []
    for cycle in setup.rollout(factory, [[run]], seed):
        shares.append(float(cycle.outcome.events["cluster"][0]))
        if shares[-1] == 1:
            break
    seconds = round(len(shares) * CYCLE, 1) if shares[-1] == 1 else None
    return {"seconds": seconds, "cluster": shares[-1], "curve": shares[::NOTED]}


def _rows(world: str, label: str, runs: list[dict[str, Any]]) -> list[Row]:
    seconds = np.array([run["seconds"] or np.inf for run in runs])
    estimates = {
        "seconds": median(seconds),
        "gathered": share(np.isfinite(seconds)),
        "cluster": mean([run["cluster"] for run in runs], (0, 1)),
    }
    return rows_of(world, label, estimates, table="swarms")


def _conclusion(rows: list[Row]) -> list[str]:
    """A paragraph for each controller."""
    seconds = {(row.controller, row.world): row.value for row in rows if row.metric == "seconds"}
    findings: dict[str, list[str]] = {}
    for row in rows:
        if row.metric == "gathered":
            found = f"{row.world} formed one cluster in {row.value:.0%} of runs"
            if time := seconds[row.controller, row.world]:
                found += f", after a median of {time:,.0f} s"
            findings.setdefault(row.controller, []).append(found)
    return [f"Driven by {label}: {'; '.join(found)}." for label, found in findings.items()]


STUDY = Study(
    title="Aggregation without computation",
    method=(
        "Gauci, Chen, Li, Dodd and Groß (2014) report that a rule of four numbers gathers 1,000 "
        "simulated e-pucks into one cluster. Here each swarm starts scattered at the same density "
        "on a floor without walls. Robots whose centres are within two body lengths belong "
        "together. seconds is the median time until all first do, gathered is the share of runs "
        "in which they did within the limit, and cluster is the share of robots in the largest "
        "cluster when a run ended. Intervals are 95%. The start and the measure are ours, so no "
        "published time stands beside them."
    ),
    runs=6,
    settings=AggregationSettings,
    protocol=_protocol,
)
