"""Scored entries in order of merit, as rows, a table and a report."""

import math
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sandbox.experiments.marking.scoring import Scored
from sandbox.report.page import Section, write_report
from sandbox.report.trajectories import gallery
from sandbox.results.row import Row
from sandbox.results.rows import Results
from sandbox.results.tables import Table, number, tables_html, with_interval
from sandbox.storage.files import write_csv
from worlds.spec import HIGH, Spec

PICTURES = 20  # in one figure


@dataclass(frozen=True)
class RankedRow(Row):
    rank: int | None = None  # None for a reference, and for a file with a fault
    fault: str | None = None


class Leaderboard(Results):
    """The entries from best to worst, with the references among them and the faults last."""

    def __init__(
        self,
        world: str,
        spec: Spec,
        entries: Sequence[Scored],
        references: Sequence[Scored],
        others: Sequence[str] = (),
    ) -> None:
        self.world, self.others, self._spec = world, others, spec
        self._scale = self._find_scale({each.label: each for each in references})
        sound = [entry for entry in entries if not entry.fault]
        merits = [self._merit(entry) for entry in sound]
        ranked: list[tuple[Scored, int | None]] = [
            (entry, 1 + sum(other > merit for other in merits))
            for entry, merit in zip(sound, merits, strict=True)
        ]
        ranked += [(reference, None) for reference in references]
        self._ranked = sorted(ranked, key=lambda pair: self._merit(pair[0]), reverse=True)
        self._failed = [entry for entry in entries if entry.fault]
        rows = [
            RankedRow(world, entry.label, metric, *estimate, rank=rank)
            for entry, rank in self._ranked
            for metric, estimate in entry.estimates.items()
        ]
        chief = next(iter(spec.goals))
        rows += [
            RankedRow(world, entry.label, chief, None, None, None, 0, fault=entry.fault)
            for entry in self._failed
        ]
        super().__init__(rows, ("rank", "fault"))

    @property
    def rule(self) -> str:
        """How the order is decided, in words."""
        goals = self._spec.goals
        if self._scale:
            return (
                f"Ranked by gap_closed: the worse of {' and '.join(goals)}, on a scale from random "
                "(0) to hand (1)."
            )
        ways = (f"{'most' if way == HIGH else 'least'} {goal}" for goal, way in goals.items())
        return f"Ranked by {', then '.join(ways)}."

    def tables(self) -> list[Table]:
        """The standings, then the faults if there are any."""
        metrics = [metric.name for metric in self._spec.metrics]
        header = ["rank", "controller", *(["gap_closed"] if self._scale else []), *metrics]
        lines = [
            [
                str(rank or ""),
                entry.label,
                *([number(self._gap_closed(entry))] if self._scale else []),
                *(with_interval(*entry.estimates[metric][:3]) for metric in metrics),
            ]
            for entry, rank in self._ranked
        ]
        faults = [[entry.fault or ""] for entry in self._failed]
        tables = [Table(self.world, header, lines), Table("Not ranked", ["fault"], faults)]
        return [table for table in tables if table.rows]

    def write(self, folder: Path, conditions: str) -> None:
        """Save `leaderboard.csv`, with a line for each entry, `summary.csv` and `report.html`."""
        self.folder = folder
        lines = [self._line(*pair) for pair in self._ranked]
        lines += [self._line(entry, None) for entry in self._failed]
        write_csv(folder / "leaderboard.csv", lines)
        write_csv(folder / "summary.csv", self.records())

        reading = "Brackets hold 95% intervals. Equal scores share a rank; references have none."
        sections = [Section("Leaderboard", [f"{self.rule} {reading}"], tables=self.tables())]
        folders = (Path(entry.label).parents for entry, rank in self._ranked if rank)
        shared = _shared_folder([set(each) for each in folders])
        drawn = [
            (f"{rank}. {entry.label.removeprefix(shared)}" if rank else entry.label, entry.episode)
            for entry, rank in self._ranked
            if entry.episode
        ]
        for first in range(0, len(drawn), PICTURES):
            title = "The first episode, continued" if first else "The first episode"
            figure = gallery(drawn[first : first + PICTURES], self._spec)
            sections.append(Section(title, figure=figure))
        if self.others:
            unused = "These lie beside a student's entry, and were not ranked."
            sections.append(Section("Other files", [unused, ", ".join(self.others)]))
        write_report(folder / "report.html", f"Leaderboard: {self.world}", conditions, sections)

    def _repr_html_(self) -> str:
        return tables_html(self.tables())

    def _line(self, entry: Scored, rank: int | None) -> dict[str, Any]:
        line: dict[str, Any] = {"rank": rank, "controller": entry.label}
        if self._scale and not entry.fault:
            line["gap_closed"] = self._gap_closed(entry)
        for metric, (value, low, high, _) in entry.estimates.items():
            line |= {metric: value, f"{metric}_low": low, f"{metric}_high": high}
        return line | {"fault": entry.fault}

    def _signed(self, entry: Scored) -> list[float]:
        """Its score on each goal, signed so that more is better. To have none is worst."""
        scores = ((entry.estimates[goal].value, way) for goal, way in self._spec.goals.items())
        return [-math.inf if value is None else value * way for value, way in scores]

    def _find_scale(self, references: dict[str, Scored]) -> list[tuple[float, float]]:
        """`random`'s and `hand`'s score on each of several goals, if `hand` wins them all."""
        if len(self._spec.goals) < 2 or "hand" not in references:
            return []
        ends = list(zip(*(self._signed(references[n]) for n in ("random", "hand")), strict=True))
        return ends if all(-math.inf < low < high for low, high in ends) else []

    def _merit(self, entry: Scored) -> list[float]:
        """What entries are sorted by. The worst goal comes first, or standing still could win."""
        scores = self._signed(entry)
        if not self._scale:
            return scores
        pairs = zip(scores, self._scale, strict=True)
        return sorted((score - low) / (high - low) for score, (low, high) in pairs)

    def _gap_closed(self, entry: Scored) -> float | None:
        worst = self._merit(entry)[0]
        return worst if math.isfinite(worst) else None


def _shared_folder(parents: list[set[Path]]) -> str:
    """The start of all the entries' names, which a picture's title can do without."""
    common = set.intersection(*parents) if parents else set()
    return f"{max(common)}{os.sep}" if common else ""
