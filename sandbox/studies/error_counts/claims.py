"""The thesis's tables, kept in a study's `published.yaml`, and the rows that they speak about."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple, TypeVar

from learners.settings import Parameters
from sandbox.names.choices import Choice
from sandbox.results.rows import Row
from sandbox.studies.published import Key, Published, printed_values, read_tables
from sandbox.studies.reproduction import judge

SWEEP = "sweep"  # the table of learners whose settings were changed
LAST_DIGIT = 0.005  # what a printed "± 0.00" may hide

LearnerT = TypeVar("LearnerT", bound=Parameters)


class Claim(NamedTuple):
    table: str
    world: str
    steps: int
    label: str
    metric: str
    published: Published


class Matches(dict[tuple[str, str, str], Claim]):
    """Claims by the world, label and metric of a measured row."""

    def about(self, row: Row) -> Claim | None:
        return self.get((row.world, row.controller, row.metric))

    def beside(self, row: Row) -> Row:
        """A sweep's row with its published value and verdict, if it has them."""
        if row.table != SWEEP or not (claim := self.about(row)):
            return row
        return judge(row, {(SWEEP, row.world, row.controller, row.metric): claim.published})


class Claims:
    def __init__(self, package: str, kinds: Mapping[str, type[Parameters]]) -> None:
        self.all = [
            Claim(name, world, table["steps"], label, metric, _with_margin(*printed))
            for table in read_tables(package)
            for (name, world, label, metric), printed in printed_values(table).items()
        ]
        self._learners = make_learners((Choice.parse(claim.label) for claim in self.all), kinds)

    def by_key(self, *tables: str) -> dict[Key, Published]:
        """These tables, as `Study.published` wants them."""
        return {
            (claim.table, claim.world, claim.label, claim.metric): claim.published
            for claim in self.all
            if claim.table in tables
        }

    def matching(self, learners: Mapping[str, Parameters], steps: Mapping[str, int]) -> Matches:
        """What the thesis found with the same settings, however typed, and each world's `steps`.

        Where it ran one setting twice, the table listed last is used.
        """
        return Matches(
            ((claim.world, label, claim.metric), claim)
            for claim in self.all
            for label, learner in learners.items()
            if steps.get(claim.world) == claim.steps and self._learners[claim.label] == learner
        )


def make_learners(
    choices: Iterable[Choice], kinds: Mapping[str, type[LearnerT]]
) -> dict[str, LearnerT]:
    """The learners by label, checked before any work is done."""
    return {each.label: each.checked(each.pick(kinds, "a rule here")) for each in choices}


def _with_margin(value: float, margin: float) -> Published:
    return Published(float(value), margin or LAST_DIGIT)
