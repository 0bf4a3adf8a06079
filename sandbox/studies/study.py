"""What a study is: a protocol, its published values and its figures. The rest is shared."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic

from sandbox.jobs.workers import Workers
from sandbox.names.choices import Choice
from sandbox.report.page import Section
from sandbox.results.rows import Row
from sandbox.studies.published import Key, Published
from worlds.settings import SettingsT


@dataclass(frozen=True)
class Request(Generic[SettingsT]):
    """What the user asked for."""

    runs: int
    seed: int
    settings: SettingsT  # the study's own, changed by --set
    learners: Sequence[Choice]  # from -l and --sweep; empty for the study's own list
    workers: Workers

    def learners_or(self, usual: Iterable[str]) -> list[Choice]:
        """The learners that were asked for, or else the study's `usual` ones."""
        return list(self.learners or map(Choice.parse, usual))


@dataclass(frozen=True)
class Findings:
    rows: Sequence[Row]  # each with its `table`
    runs: Sequence[Mapping[str, Any]]  # a flat record for each run, for runs.csv
    sections: Sequence[Section] = ()  # figures and remarks, before the tables in the report
    conclusion: Sequence[str] = ()  # paragraphs that open the report, worked out from the results


@dataclass(frozen=True)
class Study(Generic[SettingsT]):
    title: str
    method: str  # a paragraph: the source, the protocol and the kind of interval
    runs: int
    settings: type[SettingsT]
    protocol: Callable[[Request[SettingsT]], Findings]
    # For display and verdicts. No protocol reads them.
    published: Mapping[Key, Published] = field(default_factory=dict)


def run_records(
    runs: Iterable[Mapping[str, Any]], without: str = "", **shared: Any
) -> list[dict[str, Any]]:
    """Some runs, numbered, for runs.csv. It is `without` a key that only a figure needs."""
    return [
        {**shared, "run": number, **{key: run[key] for key in run if key != without}}
        for number, run in enumerate(runs)
    ]
