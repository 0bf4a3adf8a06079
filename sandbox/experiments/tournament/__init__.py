"""`tournament`: from hand-ins to a round robin, its table and its result folder."""

from pathlib import Path
from tempfile import TemporaryDirectory

from controllers.running import timing
from sandbox.experiments.rank.contest import Files, find_contest
from sandbox.experiments.tournament.league import League
from sandbox.experiments.tournament.matches import Half, Referee, TryOut
from sandbox.jobs.folders import open_folder
from sandbox.jobs.workers import Progress, Workers
from sandbox.names.labels import digest_of
from sandbox.names.worlds import Teams, WorldLike, task_digest
from worlds.errors import InputError, check_count
from worlds.loading import Changes

EPISODES = 4
TOGETHER = 10  # halves in one batch, since a step of few arenas is wasteful
MAX_EPISODES, MAX_ENTRIES = 10_000, 200


def tournament(
    world: WorldLike,
    files: Files,
    *,
    function: str = "steer",
    time_limit: float = timing.SECONDS,
    episodes: int = EPISODES,
    seed: int = 0,
    changes: Changes = None,
    teams: Teams = None,
    output: str | Path | None = None,
    resume: bool = False,
    force: bool = False,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> League:
    """Let every entry meet every other, from both sides and on the same starts.

    Each runs in its own process, as in `rank`, but with your rights.

    Args:
        world: A world with two teams: a built-in one's name, a scene's file or a `Task` class.
        files: Python files and notebooks, or folders or zips that hold a class's hand-ins.
        function: The name of the function or class that each file should have.
        time_limit: The seconds that a file may fall behind 1,000 decisions a second.
        episodes: How many a match has from each side.
        seed: Decides everything that is left to chance.
        changes: Scene keys to change, as in `{"animat.rays.count": 9}`.
        teams: Controllers for any further teams, as in `{"crowd": "random"}`.
        output: A folder for the results and a report. Without it, nothing is written.
        resume: Go on with the unfinished job in `output`.
        force: Replace files that exist.
        jobs: The number of worker processes; by default, one for each core.
        progress: Is called with a label, the jobs done and the jobs in all.
    """
    check_count("episodes", episodes, MAX_EPISODES)
    contest = find_contest(world, files, function, time_limit, seed, changes, teams)
    name, setup, entries = contest.world, contest.setup, contest.hand_ins.entries
    free = [team for team in setup.others if team not in (teams or {})]
    if len(free) != 1:
        fix = "Drive all but one with --team." if free else "Try football or predator-prey."
        raise InputError(
            f"{name}: a tournament needs one team beside the animats, and here there are "
            f"{len(free)}. {fix}"
        )
    if not 2 <= len(entries) <= MAX_ENTRIES:
        raise InputError(f"A tournament takes from 2 to {MAX_ENTRIES} entries, not {len(entries)}.")

    fixed = {team: each for team, each in setup.others.items() if team not in free}
    request = contest.settings(episodes) | {
        "teams": {team: [each.label, digest_of(each.source)] for team, each in fixed.items()},
        "entries": [[entry.student, entry.fingerprint()] for entry in entries],
        "code": task_digest(setup),
    }
    with (
        open_folder(output, request, resume=resume, force=force) as folder,
        TemporaryDirectory(prefix="animat-", ignore_cleanup_errors=True) as scratch,
    ):
        referee = Referee(setup, free[0], episodes, seed, function, contest.limits, scratch)
        workers = Workers(jobs, progress=progress, folder=folder)
        tried = workers.map("entries", referee.try_out, [(entry,) for entry in entries])
        try_outs = [TryOut(*each) for each in tried]
        groups = _groups([n for n, try_out in enumerate(try_outs) if not try_out.fault])
        calls = [([entries[n] for n in homes], entries[away]) for homes, away in groups]
        played = zip(groups, workers.map("matches", referee.halves, calls), strict=True)
        halves = {
            (home, away): Half(*half)
            for (homes, away), results in played
            for home, half in zip(homes, results, strict=True)
        }
        league = League(name, referee, contest.hand_ins, try_outs, halves)
        if folder:
            league.write(folder.path, contest.watch_command(fixed))
    return league


def _groups(entries: list[int]) -> list[tuple[list[int], int]]:
    """The halves to play, as some entries that drive the animats and the one that they meet."""
    groups = []
    for away in entries:
        homes = [entry for entry in entries if entry != away]
        groups += [(homes[first:][:TOGETHER], away) for first in range(0, len(homes), TOGETHER)]
    return groups
