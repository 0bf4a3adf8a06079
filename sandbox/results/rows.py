"""One result: a metric of a controller in a world."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from sandbox.results.intervals import Estimate
from worlds.world import ANIMAT


@dataclass(frozen=True)
class Row:
    """Usually built as `Row(world, controller, metric, *estimate)`."""

    world: str
    controller: str
    metric: str
    value: float | None
    low: float | None
    high: float | None
    n: int
    examples: int | None = None
    table: str | None = None
    published: float | None = None
    verdict: str | None = None
    margin: float = 0.0  # of the published value
    tested_in: str | None = None  # the scene of the score, where `world` is that of the training
    team: str = ANIMAT  # that was scored


def rows_of(world: str, controller: str, found: Mapping[str, Estimate], **more: Any) -> list[Row]:
    """A row for each metric that was `found`."""
    return [Row(world, controller, metric, *each, **more) for metric, each in found.items()]


def whose(team: str) -> str:
    """What to add to a title, to say which team was scored if it is not the animats."""
    return "" if team == ANIMAT else f", team {team}"
