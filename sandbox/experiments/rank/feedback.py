"""A page for each student, which shows nothing of the others but the class's spread."""

import re
import shlex
from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from pathlib import Path

import numpy as np

from sandbox.experiments.rank.entries import Submission
from sandbox.experiments.rank.leaderboard import Leaderboard, Standing
from sandbox.experiments.rank.marks import Scored
from sandbox.report.page import Section, write_page
from sandbox.report.trajectories import gallery
from sandbox.results.tables import Table, number

SUFFIX = ".feedback.html"
QUARTILES = {"lower quartile": 0.25, "median": 0.5, "upper quartile": 0.75}
FEWEST_FOR_SPREAD = 5  # The quartiles of fewer students would give their scores away.
MAX_FAULTS = 10
WHEN = re.compile(r" \([^()]*cycle \d+ of episode \d+\)$")


def write_feedback(folder: Path, board: Leaderboard, conditions: str, watch: list[str]) -> None:
    for outdated in folder.glob(f"*{SUFFIX}"):
        outdated.unlink()
    ranked = [each for each in board.standings if each.rank]
    references = [each for each in board.standings if not each.entry]
    spread, taken = _spread(board, ranked), set[str]()
    for standing in board.standings:
        scored, entry, rank = standing
        if not entry:
            continue
        sections = _remarks(entry, scored)
        if rank:
            text = f"You are number {rank} of {len(ranked)}. {board.rule}"
            tables = [board.table_of([standing, *references]), *spread]
            sections = [Section("Your scores", [text], tables=tables), *sections]
        if scored.function:
            sections.append(_worst_episode(board, entry, scored, watch))
        path = folder / _file_name(entry.student, taken)
        lead = f"You handed in {entry.label} for {board.title}. {conditions}"
        write_page(path, f"Feedback for {entry.student}", lead, sections)


def _spread(board: Leaderboard, ranked: Sequence[Standing]) -> list[Table]:
    if len(ranked) < FEWEST_FOR_SPREAD:
        return []
    names = [*(["score"] if board.order.scale else []), *ranked[0].scored.estimates]
    rows = [{**each.scored.values, **board.order.columns(each.scored.values)} for each in ranked]
    columns = [[row[name] for row in rows if row[name] is not None] or [np.nan] for name in names]
    lines = [
        [label, *(number(np.quantile(np.array(column), share)) for column in columns)]
        for label, share in QUARTILES.items()
    ]
    return [Table("The class", ["", *names], lines)]


def _remarks(entry: Submission, scored: Scored) -> list[Section]:
    sections = []
    if scored.failed:
        episodes = defaultdict(list)
        for episode, fault in scored.failed.items():
            episodes[WHEN.sub("", fault)].append(episode)
        lines = [
            [str(len(own)), scored.failed[own[0]]] for own in list(episodes.values())[:MAX_FAULTS]
        ]
        cost = "Each failed episode got the worst score. The others count as usual."
        text = cost if scored.estimates else "Every episode failed, so your entry is not ranked."
        sections.append(Section("Faults", [text], tables=[Table("", ["episodes", "fault"], lines)]))
    elif scored.fault:
        sections.append(Section("Faults", ["Your entry could not be scored.", scored.fault]))
    if notes := [*entry.notes, *scored.notes]:
        sections.append(Section("Notes", notes))
    return sections


def _worst_episode(
    board: Leaderboard, entry: Submission, scored: Scored, watch: list[str]
) -> Section:
    episode, script = scored.worst or 0, entry.script.name
    words = [*watch, "-c", f"{script}:{scored.function}", "--episode", str(episode)]
    first = "" if entry.script == entry.main else f"save your code as {script}, and "
    text = f"To watch it, {first}run this command in the folder of your file."
    panels = [(f"Episode {episode}", drawn) for drawn in scored.drawn[1:]]
    figure = gallery(panels, board.spec, columns=1, side=3.2) if panels else None
    return Section("Your worst episode", [text], figure, command=shlex.join(words))


def _file_name(student: str, taken: set[str]) -> str:
    """A name that any system allows, and that no other page has, even if case is ignored."""
    stem = re.sub(r"[^\w-]+", "_", student).strip("_")[-50:] or "student"
    names = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    name = next(name for name in names if name.casefold() not in taken)
    taken.add(name.casefold())
    return name + SUFFIX
