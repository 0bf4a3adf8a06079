"""`rank`: from files, folders and zips to a leaderboard and its result folder."""

from pathlib import Path
from tempfile import TemporaryDirectory

from controllers.running import timing
from sandbox.experiments.rank.contest import Files, find_contest
from sandbox.experiments.rank.feedback import write_feedback
from sandbox.experiments.rank.leaderboard import Leaderboard
from sandbox.experiments.rank.marks import Starts, score_entry, score_reference
from sandbox.experiments.rank.order import Order
from sandbox.experiments.rank.players import Player
from sandbox.jobs.folders import FEEDBACK, NewFolder, check_unused, open_folder
from sandbox.jobs.workers import Progress, Workers
from sandbox.names.controllers import find_controller, has_hand
from sandbox.names.worlds import Teams, WorldLike
from sandbox.scoring.scores import KEPT
from worlds.errors import check_count
from worlds.loading import Changes
from worlds.world import ANIMAT


def rank(
    world: WorldLike,
    files: Files,
    *,
    function: str = "steer",
    time_limit: float = timing.SECONDS,
    episodes: int | None = None,
    seed: int = 0,
    changes: Changes = None,
    teams: Teams = None,
    of: str = ANIMAT,
    output: str | Path | None = None,
    force: bool = False,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Leaderboard:
    """Score a class's hand-ins on the starts of `evaluate`.

    Each runs in its own process, so that a fault costs only its author, but with your rights.

    Args:
        world: A built-in world's name, a scene (a file, text or a dict) or a `Task` class.
        files: Python files and notebooks, or folders or zips that hold a class's hand-ins.
        function: The name of the function or class that each file should have.
        time_limit: The seconds that a file may fall behind 1,000 decisions a second.
        episodes: How many to score; by default, a number that suits the world.
        seed: Decides everything that is left to chance.
        changes: Scene keys to change, as in `{"animat.rays.count": 9}`.
        teams: Controllers for other teams, as in `{"prey": "random"}`.
        of: The team that is driven and scored.
        output: A folder for the rows, a report and feedback. Without it, nothing is written.
        force: Replace files that exist.
        jobs: The number of worker processes; by default, one for each core.
        progress: Is called with a label, the jobs done and the jobs in all.
    """
    contest = find_contest(world, files, function, time_limit, seed, changes, teams, of)
    setup, entries = contest.setup, contest.hand_ins.entries
    if jobs is not None:
        check_count("jobs", jobs, 10**4)
    episodes = setup.spec.evaluated_episodes if episodes is None else episodes
    check_count("episodes", episodes, KEPT)
    if output and not (force or isinstance(output, NewFolder)):
        check_unused(Path(output), "Add --force to replace it, or choose another folder.")

    others = {team: each.label for team, each in setup.others.items()}
    request = contest.settings(episodes) | {"teams": others, "of": of}
    with open_folder(output, request, force=force) as folder:
        starts = Starts(setup, episodes, seed, are_drawn=bool(folder))
        names = ("hand", "random") if has_hand(setup) else ("random",)
        played = {each: score_reference(find_controller(each, setup), starts) for each in names}
        references = [scored for scored, _ in played.values()]
        order = Order.between(setup.spec.goals, {each.label: each.values for each in references})
        with TemporaryDirectory(prefix="animat-", ignore_cleanup_errors=True) as scratch:
            players = (Player(entry, function, contest.limits, scratch) for entry in entries)
            calls = [(player, starts, order, played["random"][1]) for player in players]
            workers = Workers(jobs, progress=progress)
            scores = list(workers.stream(score_entry, calls, "entries", ordered=True))
        board = Leaderboard(contest, order, scores, references)
        if folder:
            folder.begin()
            conditions = f"Every entry met the same {episodes:,} starts, from seed {seed}."
            board.write(folder.path, conditions)
            watch = contest.watch_command(others)
            write_feedback(folder.path / FEEDBACK, board, conditions, watch)
    return board
