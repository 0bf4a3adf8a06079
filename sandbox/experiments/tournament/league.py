"""A round robin's matches as a table of points, a matrix of results and a report."""

import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from sandbox import style
from sandbox.experiments.rank.entries import HandIns
from sandbox.experiments.rank.leaderboard import RankedRow, remark_sections
from sandbox.experiments.rank.order import ranks
from sandbox.experiments.tournament.matches import Half, Referee, TryOut
from sandbox.jobs.folders import ENTRIES
from sandbox.report.page import Section, write_report
from sandbox.results.results import Results
from sandbox.results.tables import Table, number
from sandbox.storage.files import write_csv
from worlds.spec import HIGH

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

POINTS = {"won": 3, "drawn": 1, "lost": 0}
COLUMNS = ("points", *POINTS, "margin")
MOST_WITH_NUMBERS = 16  # entries, in the matrix


class League(Results):
    """The entries from best to worst, each with its points and its matches won, drawn and lost."""

    def __init__(
        self,
        world: str,
        referee: Referee,
        hand_ins: HandIns,
        try_outs: Sequence[TryOut],
        halves: Mapping[tuple[int, int], Half],  # by the animats' entry and the other
    ) -> None:
        self.world, self._referee, self._try_outs, self._halves = world, referee, try_outs, halves
        self._entries, self.passed_over = hand_ins
        count = len(self._entries)
        # By how much each row's entry outscored each column's. It is NaN after a forfeit.
        self._margins = np.full((count, count), np.nan)
        self._results = np.full((count, count), "lost", dtype=object)
        np.fill_diagonal(self._results, "")
        self._faults: list[list[str]] = [[] for _ in try_outs]  # of each match that it forfeited
        for pair in combinations(range(count), 2):
            self._settle(*pair)

        self._lines = lines = [self._line(entry) for entry in range(count)]
        self._ranks = ranks([[line["points"], line["margin"]] for line in lines])
        self._order = sorted(range(count), key=self._ranks.__getitem__)
        rows = [
            RankedRow(world, self._entries[n].label, name, value, None, None, count - 1, **facts)
            for n in self._order
            for facts in [self._facts(n)]
            for name, value in lines[n].items()
        ]
        super().__init__(rows, ("student", "rank", "failed", "fault", "notes", "team"))

    @property
    def rule(self) -> str:
        """How matches are won and the order is decided, in words."""
        goal, episodes = self._referee.goal, self._referee.episodes
        return (
            f"In a match, each entry drives the animats against the other on the same {episodes:,} "
            f"starts, and the one with the {'higher' if goal.better == HIGH else 'lower'} "
            f"{goal.name} wins. A win earns {POINTS['won']} points and a draw {POINTS['drawn']}. "
            "Equal points are ordered by margin, the total by which an entry outscored the others."
        )

    def matrix(self) -> "pd.DataFrame":
        """The margin of each row's entry over each column's, which is NaN after a forfeit."""
        import pandas as pd

        names = [self._entries[n].student for n in self._order]
        return pd.DataFrame(self._margins[np.ix_(self._order, self._order)], names, names)

    def tables(self) -> list[Table]:
        """The points, and then whatever else the organiser should know."""
        points, faults, notes = [], [], []
        for n in self._order:
            facts, (*counts, margin) = self._facts(n), self._lines[n].values()
            points += [[str(facts["rank"]), facts["student"], *map(str, counts), number(margin, 2)]]
            if facts["fault"]:
                faults += [[facts["student"], str(facts["failed"]), facts["fault"]]]
            if facts["notes"]:
                notes += [[facts["student"], facts["notes"]]]
        tables = [
            Table(self.world, ["rank", "student", *COLUMNS], points),
            Table("Forfeits", ["student", "matches", "first fault"], faults),
            Table("Notes", ["student", "note"], notes),
        ]
        return [table for table in tables if table.rows]

    def write(self, folder: Path, watch: Sequence[str]) -> None:
        """Save the tables and the report, with a copy of each entry for its `watch` commands."""
        self.folder = folder
        for n, try_out in enumerate(self._try_outs):
            if not try_out.fault:
                self._entries[n].copy_to(self._copy(folder, n))
        lines = list(self._half_lines(folder, watch))
        write_csv(
            folder / "leaderboard.csv", (self._facts(n) | self._lines[n] for n in self._order)
        )
        write_csv(folder / "summary.csv", self.records())
        if lines:
            write_csv(folder / "matches.csv", lines)

        points, *remarks = self.tables()
        reading = "Read along a row: blue is a win and orange a loss. A cross marks a forfeit."
        sections = [
            Section("Points", [self.rule], tables=[points]),
            Section("Results", [reading], self._figure()),
        ]
        if lines:
            text = "This shows the two best entries. matches.csv has the command for every match."
            sections.append(Section("Watch a match", [text], command=lines[0]["watch"]))
        sections += remark_sections(remarks, self.passed_over)
        lead = f"{len(self._entries)} entries, from seed {self._referee.seed}."
        write_report(folder / "report.html", f"Tournament: {self.world}", lead, sections)

    def _settle(self, first: int, second: int) -> None:
        sides = (first, second), (second, first)
        faults = {n: self._try_outs[n].fault for n in sides[0] if self._try_outs[n].fault}
        for home, away in () if faults else sides:
            if (half := self._halves[home, away]).fault:
                faults.setdefault(home if half.by_animats else away, half.fault)
        for own, other in sides:
            if own in faults:
                self._faults[own].append(faults[own])
            elif faults:
                self._results[own, other] = "won"
            else:
                lead = (self._halves[own, other].score or 0) - (self._halves[other, own].score or 0)
                lead = round(float(np.nan_to_num(lead)), 9)  # A goal may have had no chance.
                self._margins[own, other] = margin = lead * (self._referee.goal.better or 0)
                self._results[own, other] = ("lost", "drawn", "won")[int(np.sign(margin)) + 1]

    def _line(self, entry: int) -> dict[str, float]:
        counts = {name: int(np.sum(self._results[entry] == name)) for name in POINTS}
        points = sum(POINTS[name] * count for name, count in counts.items())
        margin = round(float(np.nansum(self._margins[entry])), 9)
        return {"points": points, **counts, "margin": margin}

    def _facts(self, number: int) -> dict[str, Any]:
        entry, faults = self._entries[number], self._faults[number]
        return {
            "rank": self._ranks[number],
            "student": entry.student,
            "failed": len(faults),
            "fault": faults[0] if faults else None,
            "notes": " ".join([*entry.notes, *self._try_outs[number].notes]) or None,
        }

    def _copy(self, folder: Path, entry: int) -> Path:
        words = re.findall(r"\w+", self._entries[entry].student)
        return folder / ENTRIES / "-".join([str(entry + 1), *words])[:60]

    def _controller(self, folder: Path, entry: int, side: int) -> str:
        file = self._copy(folder, entry) / self._entries[entry].script
        return f"{file}:{self._try_outs[entry].functions[side]}"

    def _half_lines(self, folder: Path, watch: Sequence[str]) -> Iterator[dict[str, Any]]:
        """A line for each half that was played, the best entries first."""
        team, goal = self._referee.opponents, self._referee.goal.name
        for pair in combinations(self._order, 2):
            for home, away in (pair, pair[::-1]) if pair in self._halves else ():
                own, other = self._controller(folder, home, 0), self._controller(folder, away, 1)
                yield {
                    "animat": self._entries[home].student,
                    team: self._entries[away].student,
                    goal: self._halves[home, away].score,
                    "match": self._results[home, away],
                    "fault": self._halves[home, away].fault,
                    "watch": shlex.join([*watch, "-c", own, "--team", f"{team}={other}"]),
                }

    def _figure(self) -> "Figure":
        from matplotlib.colors import LinearSegmentedColormap

        from sandbox.report.charts import chart

        margins, order = self.matrix(), np.ix_(self._order, self._order)
        names, count = [f"{name:.28}" for name in margins.index], len(margins)
        widest = float(np.nan_to_num(margins.abs()).max()) or 1
        colours = LinearSegmentedColormap.from_list("", [style.ORANGE, style.WHITE, style.BLUE])
        side, font = min(2.5 + 0.35 * count, 9), min(9, 330 / count)
        with chart(size=(side + 1, side)) as (figure, ((axes,),)):
            shown = axes.imshow(
                margins, colours.with_extremes(bad=style.FAINT), vmin=-widest, vmax=widest
            )
            figure.colorbar(shown, shrink=0.6, label=f"margin in {self._referee.goal.name}")
            axes.set_xticks(range(count), names, rotation=90, fontsize=font)
            axes.set_yticks(range(count), names, fontsize=font)
            axes.spines[:].set_visible(False)
            for (row, column), margin in np.ndenumerate(margins):
                if np.isnan(margin) and row != column:
                    won = self._results[order][row, column] == "won"
                    axes.plot(
                        column, row, "x", color=style.BLUE if won else style.ORANGE, ms=font / 2
                    )
                elif row != column and count <= MOST_WITH_NUMBERS:
                    text = number(margin, 1, trim=True)
                    ink = style.WHITE if margin > 0.6 * widest else style.INK  # on dark blue
                    axes.text(column, row, text, ha="center", va="center", fontsize=7, color=ink)
        return figure
