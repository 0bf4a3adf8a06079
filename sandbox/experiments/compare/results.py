"""What the runs of a comparison add up to: means, the common scale, and paired differences."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from sandbox.results.intervals import Estimate, constant, share
from sandbox.results.results import Results
from sandbox.results.rows import Row
from sandbox.scoring.mistakes import ERROR
from sandbox.scoring.scale import GAP_CLOSED, gap_closed, goals_with_a_gap
from sandbox.scoring.scores import Scores, copies_note
from worlds.arrays import Floats
from worlds.spec import REWARD, Spec
from worlds.world import ANIMAT

if TYPE_CHECKING:
    import pandas as pd

Record = dict[str, Any]  # one controller's scores in one run
ControllerKey = tuple[str, int | None]  # a controller, and a learner's number of examples
Copies = Collection[tuple[str, str]]  # scenes and controllers for which every episode is the same
HAND, RANDOM = ("hand", None), ("random", None)
CONSUMED = ("labels", "cycles")  # in learning from examples, and from reward


class RewardRun(NamedTuple):
    """One run of a learner from reward, in plain values that a result folder can keep."""

    curve: list[Record]  # its scores as it learned; the last are its result
    elsewhere: list[Record]  # its final scores in the other scenes
    policy: tuple[dict[str, Any], dict[str, Any]]  # the final one, from `to_arrays`


@dataclass(frozen=True)
class Pair:
    """Two controllers, run by run on the same starts and training sets."""

    world: str
    metric: str
    examples: int | None
    first: str
    second: str
    difference: float | None  # first minus second
    low: float | None
    high: float | None
    first_wins: float | None  # the chance that it does better in a run; a tie counts as half
    wins_low: float | None
    wins_high: float | None
    n: int


class SceneScores:
    """The scores in one scene, of what was trained in `world`."""

    def __init__(self, records: Sequence[Record], spec: Spec, copies: Copies, team: str) -> None:
        self.records, self.spec, self._team = records, spec, team
        self.world = records[0]["world"]
        self.tested_in = records[0].get("tested_in")
        self._name = self.tested_in or self.world
        self._runs: dict[ControllerKey, list[Record]] = {}
        for record in sorted(records, key=lambda record: _key(record) == RANDOM):
            self._runs.setdefault(_key(record), []).append(record)
        self.scores = {key: self._scores(key, runs, copies) for key, runs in self._runs.items()}
        self.counted: list[str] = []  # the goals of `gap_closed`
        if HAND in self.scores:
            self.counted = goals_with_a_gap(self.scores[RANDOM], self.scores[HAND], spec.goals)

    def rows(self, label: str, examples: int | None) -> Iterator[Row]:
        key = label, examples
        runs, found = self._runs[key], self.scores[key].estimates()
        if key not in (HAND, RANDOM):
            found[GAP_CLOSED] = Estimate(None, None, None, len(runs))
            if self.counted:
                ends = self.scores[RANDOM], self.scores[HAND]
                found[GAP_CLOSED] = gap_closed(self.scores[key], *ends, self.counted)
        for unit in CONSUMED:
            if unit in runs[0] and unit not in found:
                found[unit] = Estimate(fmean(run[unit] for run in runs), None, None, len(runs))
        where: Record = {"tested_in": self.tested_in, "team": self._team}
        for name, estimate in found.items():
            yield Row(self.world, label, name, *estimate, examples, **where)

    def pairs(self) -> Iterator[Pair]:
        """Every two controllers with the same budget, on each goal."""
        for goal, way in self.spec.goals.items():
            for (first, mine), (second, theirs) in combinations(self.scores.items(), 2):
                if first[1] == second[1] or None in (first[1], second[1]):
                    wins = (np.sign((mine.samples[goal] - theirs.samples[goal]) * way) + 1) / 2
                    are_copies = mine.are_copies and theirs.are_copies
                    chance = constant(wins[0]).estimate() if are_copies else share(wins)
                    names = self.world, goal, first[1] or second[1], first[0], second[0]
                    difference, low, high, _ = mine.minus(theirs, goal)
                    yield Pair(*names, difference, low, high, *chance)

    def notes(self) -> Iterator[str]:
        yield from copies_note(self._name, {key[0]: own for key, own in self.scores.items()})
        if self.scores.keys() <= {HAND, RANDOM}:
            return
        goals = self.spec.goals
        if HAND not in self.scores or not goals:
            missing = "hand" if goals else "goal"
            yield f"{self._name}: gap_closed is blank, as there is no {missing}."
        elif left_out := " or ".join(goal for goal in goals if goal not in self.counted):
            state = f"counts only {' and '.join(self.counted)}" if self.counted else "is blank"
            yield (
                f"{self._name}: gap_closed {state}, as these runs do not show hand to be "
                f"clearly better than random in {left_out}."
            )

    def _scores(self, key: ControllerKey, runs: Sequence[Record], copies: Copies) -> Scores:
        metrics = {each.name: each for each in (*self.spec.metrics, ERROR)}
        metrics.setdefault(REWARD.name, REWARD)
        measured = [each for name, each in metrics.items() if name in runs[0]]
        fresh_starts = 1 if key[1] or "cycles" in runs[0] else runs[0]["episodes"]
        return Scores.by_run(measured, runs, fresh_starts, (self._name, key[0]) in copies)


class ComparisonResults(Results):
    """Each controller's scores over all the runs of a comparison."""

    def __init__(
        self,
        run_records: Sequence[Record],
        specs: Mapping[str, Spec],  # of each world, and of each scene that it is tested in
        reward_runs: Sequence[RewardRun] = (),
        copies: Copies = (),
        team: str = ANIMAT,
    ) -> None:
        self.run_records, self.team = run_records, team
        self._reward_runs, self._copies = reward_runs, copies
        groups: dict[str, dict[str, list[Record]]] = {}
        for record in run_records:
            scenes = groups.setdefault(record["world"], {})
            scenes.setdefault(record.get("tested_in") or record["world"], []).append(record)
        self._scenes = [
            SceneScores(records, specs[scene], copies, team)
            for scenes in groups.values()
            for scene, records in scenes.items()
        ]
        # By world, the scene in which its learners were trained.
        self.homes = {one.world: one for one in self._scenes if one.tested_in in (None, one.world)}
        self.specs = {world: home.spec for world, home in self.homes.items()}
        rows = (row for one in self._scenes for key in one.scores for row in one.rows(*key))
        travelled = ["tested_in"] if "tested_in" in run_records[0] else []
        super().__init__(rows, ("examples", *travelled, "team"))
        self.notes = [note for scene in self._scenes for note in scene.notes()]

    def runs(self) -> "pd.DataFrame":
        """A row for each world, controller, number of examples and run."""
        import pandas as pd

        return pd.DataFrame(self.run_records)

    def differences(self) -> "pd.DataFrame":
        """The paired difference between each two controllers, on each goal of each world."""
        import pandas as pd

        return pd.DataFrame(self.pair_records())

    def pair_records(self) -> list[dict[str, Any]]:
        return [
            vars(pair) | ({"tested_in": scene.tested_in} if scene.tested_in else {})
            for scene in self._scenes
            for pair in scene.pairs()
        ]

    def curves(self) -> "pd.DataFrame":
        """A row for each stage of each run of a learner from reward."""
        import pandas as pd

        return pd.DataFrame(self.curve_records())

    def curve_records(self) -> list[Record]:
        """Each stage, but for those in which a run had nothing left to do."""
        return [
            stage
            for run in self._reward_runs
            for before, stage in zip([None, *run.curve], run.curve, strict=False)
            if before is None or stage["cycles"] != before["cycles"]
        ]

    def reward_runs(self, world: str, label: str) -> list[RewardRun]:
        """A learner's runs from reward, in order."""
        names = (
            (run, run.curve[0]["world"], run.curve[0]["controller"]) for run in self._reward_runs
        )
        return [run for run, *name in names if name == [world, label]]

    def learning_curve(self, world: str, label: str, metric: str) -> list[tuple[float, Row]]:
        """A learner's row of `metric` at each stage, after the labels or mean cycles consumed."""
        home = self.homes[world]
        if not (runs := self.reward_runs(world, label)):
            sizes = [size for name, size in home.scores if name == label and size]
            return [(n, row) for n in sizes for row in home.rows(label, n) if row.metric == metric]
        baselines = [record for record in home.records if _key(record) in (HAND, RANDOM)]
        curve = []
        for stage in zip(*(run.curve for run in runs), strict=True):
            then = SceneScores([*baselines, *stage], home.spec, self._copies, self.team)
            found = {row.metric: row for row in then.rows(label, None)}
            curve.append((found["cycles"].value or 0, found[metric]))
        return curve

    def keys(self, world: str) -> list[ControllerKey]:
        """The fixed controllers, then the learners, then `random`."""
        return list(self.homes[world].scores)

    def scores(self, world: str, key: ControllerKey, metric: str) -> Floats:
        """A metric's value in each run, in the scene of the training."""
        return self.homes[world].scores[key].samples[metric]

    def pairs(self) -> list[Pair]:
        """Every two controllers with the same budget, on each metric that a world is judged by."""
        return [pair for home in self.homes.values() for pair in home.pairs()]


def _key(record: Record) -> ControllerKey:
    return record["controller"], record["examples"]
