"""Scored entries in order of merit, as rows, tables and a report."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from sandbox.experiments.rank.contest import Contest
from sandbox.experiments.rank.entries import Submission
from sandbox.experiments.rank.marks import Scored
from sandbox.experiments.rank.order import Order, ranks
from sandbox.report.page import Section, write_report
from sandbox.report.trajectories import gallery
from sandbox.results.results import Results
from sandbox.results.rows import Row, whose
from sandbox.results.tables import Table, number, with_interval
from sandbox.storage.files import write_csv

PICTURES = 20  # in one figure
NAMED_TWINS = 3


@dataclass(frozen=True)
class RankedRow(Row):
    student: str | None = None  # None for a reference
    rank: int | None = None  # None for a reference, and for an entry that could not be scored
    score: float | None = None
    failed: int = 0  # episodes
    fault: str | None = None
    notes: str | None = None


class Standing(NamedTuple):
    scored: Scored
    entry: Submission | None = None  # None for a reference
    rank: int | None = None

    @property
    def name(self) -> str:
        return self.entry.student if self.entry else self.scored.label


class Leaderboard(Results):
    """The entries from best to worst, with the references among them and the unranked last."""

    def __init__(
        self, contest: Contest, order: Order, scores: Sequence[Scored], references: Sequence[Scored]
    ) -> None:
        world, setup, hand_ins = contest.world, contest.setup, contest.hand_ins
        self.world, self.spec, self.team, self.order = world, setup.spec, setup.team, order
        self.title = world + whose(setup.team)
        self.passed_over = hand_ins.passed_over
        self._twins: dict[str, list[str]] = defaultdict(list)
        for entry in hand_ins.entries:
            self._twins[entry.digest].append(entry.student)

        entries = [Standing(*pair) for pair in zip(scores, hand_ins.entries, strict=True)]
        sound = [each for each in entries if each.scored.estimates]
        places = ranks([order.merit(each.scored.values) for each in sound])
        self.standings = [each._replace(rank=n) for each, n in zip(sound, places, strict=True)]
        self.standings += map(Standing, references)
        self.standings.sort(key=lambda each: order.merit(each.scored.values), reverse=True)
        self.standings += [each for each in entries if not each.scored.estimates]

        no_value = {next(iter(self.spec.goals)): (None, None, None, 0)}
        rows = [
            RankedRow(world, each.scored.label, metric, *estimate, **self._facts(each))
            for each in self.standings
            for metric, estimate in (each.scored.estimates or no_value).items()
        ]
        super().__init__(rows, ("student", "rank", "score", "failed", "fault", "notes", "team"))

    @property
    def rule(self) -> str:
        """How the order is decided, in words."""
        return self.order.rule

    def tables(self) -> list[Table]:
        """The standings, and then whatever else the marker should know."""
        ranked = [each for each in self.standings if each.scored.estimates]
        faults = [[each.name, each.scored.fault or ""] for each in self.standings[len(ranked) :]]
        failures = [
            [each.name, str(len(each.scored.failed)), each.scored.fault]
            for each in ranked
            if each.scored.fault
        ]
        notes = [[each.name, text] for each in self.standings if (text := self._notes(each))]
        tables = [
            self.table_of(ranked),
            Table("Not ranked", ["student", "fault"], faults),
            Table("Ranked, with failed episodes", ["student", "failed", "first fault"], failures),
            Table("Notes", ["student", "note"], notes),
        ]
        return [table for table in tables if table.rows]

    def table_of(self, standings: Sequence[Standing]) -> Table:
        """Some lines of the leaderboard. What decides the order has the digits to show it."""
        values = [{**each.scored.values, **self._columns(each)} for each in standings]
        deciding = ["score"] if self.order.scale else list(self.spec.goals)
        digits = {name: _telling_digits([each[name] for each in values]) for name in deciding}
        names = dict.fromkeys([*deciding[:1], *(metric.name for metric in self.spec.metrics)])

        def cell(scored: Scored, name: str, value: float | None) -> str:
            usual = with_interval(*scored.estimates.get(name, (value, None, None))[:3])
            if value is None or not digits.get(name):
                return usual
            return f"{value:z,.{digits[name]}f}{usual.removeprefix(number(value))}"

        lines = [
            [str(each.rank or ""), each.name, *(cell(each.scored, n, own[n]) for n in names)]
            for each, own in zip(standings, values, strict=True)
        ]
        return Table(self.title, ["rank", "student", *names], lines)

    def write(self, folder: Path, conditions: str) -> None:
        """Save `leaderboard.csv`, with a line for each entry, `summary.csv` and `report.html`."""
        self.folder = folder
        write_csv(folder / "leaderboard.csv", map(self._line, self.standings))
        write_csv(folder / "summary.csv", self.records())

        standings, *remarks = self.tables()
        reading = "Brackets hold 95% intervals. Equal scores share a rank; references have none."
        sections = [Section("Leaderboard", [f"{self.rule} {reading}"], tables=[standings])]
        sections += remark_sections(remarks, self.passed_over)
        drawn = [
            (f"{each.rank}. {each.name}" if each.rank else each.name, each.scored.drawn[0])
            for each in self.standings
            if each.scored.drawn
        ]
        for first in range(0, len(drawn), PICTURES):
            title = "The first episode, continued" if first else "The first episode"
            figure = gallery(drawn[first : first + PICTURES], self.spec)
            sections.append(Section(title, figure=figure))
        write_report(folder / "report.html", f"Leaderboard: {self.title}", conditions, sections)

    def _columns(self, standing: Standing) -> dict[str, float | None]:
        return self.order.columns(standing.scored.values) if standing.scored.estimates else {}

    def _facts(self, standing: Standing) -> dict[str, Any]:
        return {
            "student": standing.entry and standing.entry.student,
            "rank": standing.rank,
            "score": self._columns(standing).get("score"),
            "failed": len(standing.scored.failed),
            "fault": standing.scored.fault,
            "notes": self._notes(standing) or None,
            "team": self.team,
        }

    def _line(self, standing: Standing) -> dict[str, Any]:
        facts = self._facts(standing)
        line = {"rank": standing.rank, "student": facts["student"]}
        line |= {"controller": standing.scored.label, **self._columns(standing)}
        for metric, (value, low, high, _) in standing.scored.estimates.items():
            line |= {metric: value, f"{metric}_low": low, f"{metric}_high": high}
        return line | {name: facts[name] for name in ("failed", "fault", "notes")}

    def _notes(self, standing: Standing) -> str:
        if not (entry := standing.entry):
            return ""
        notes = [*entry.notes, *standing.scored.notes]
        if entry.digest and (twins := [n for n in self._twins[entry.digest] if n != entry.student]):
            more = f" and {len(twins) - NAMED_TWINS} more" if twins[NAMED_TWINS:] else ""
            names = ", ".join(twins[:NAMED_TWINS])
            notes.append(f"{entry.main.name} is identical to the file of {names}{more}.")
        return " ".join(notes)


def remark_sections(remarks: Sequence[Table], passed_over: Sequence[str]) -> list[Section]:
    """What a report tells the marker beside the standings, if anything."""
    sections = [Section("Faults and notes", tables=remarks)] if remarks else []
    if passed_over:
        files = Table("", ["file"], [[name] for name in passed_over])
        unused = "No entry runs, imports or names these files."
        sections.append(Section("Passed over", [unused], tables=[files]))
    return sections


def _telling_digits(values: Iterable[float | None]) -> int:
    """The decimals that keep different values apart, or 0 if the usual ones do."""
    distinct = {value for value in values if value is not None}
    if len(set(map(number, distinct))) == len(distinct):
        return 0
    counts = (
        (digits, len({f"{value:z.{digits}f}" for value in distinct})) for digits in range(1, 9)
    )
    return max(counts, key=lambda pair: pair[1])[0]
