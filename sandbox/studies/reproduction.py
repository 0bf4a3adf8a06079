"""The one way to run, judge and report a study."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from controllers.running.scripts import Script, names_script
from sandbox.jobs.folders import open_folder
from sandbox.jobs.workers import Progress, Workers
from sandbox.names.choices import Choice
from sandbox.report.page import Section, write_report
from sandbox.results.results import Results
from sandbox.results.rows import Row
from sandbox.storage.files import write_csv
from sandbox.studies.catalogue import STUDIES
from sandbox.studies.published import Key, Published
from sandbox.studies.study import Findings, Request, Study
from worlds.documents import Document
from worlds.errors import InputError, check_count, suggest
from worlds.settings import check

MAX_RUNS = 10_000
LEAST_RUNS = 5  # With fewer, an interval is so wide that it meets anything.
UNJUDGED = "too few runs"
VERDICTS = (
    "A row agrees if its measured interval meets the published interval, or the published value "
    "where none was given. Otherwise it does not reproduce: ours is higher or lower."
)


def reproduce(
    name: str,
    *,
    runs: int | None = None,
    seed: int = 0,
    learners: str | Sequence[str] = (),
    changes: Mapping[str, Any] | None = None,
    output: str | Path | None = None,
    resume: bool = False,
    force: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Results:
    """Rerun a study.

    Args:
        name: The study, as `animat list` names it.
        runs: How many; by default the study's own number.
        seed: Decides everything that is left to chance.
        learners: Run only these, each with any settings after its name.
        changes: The study's settings to change, which its page lists.
        output: A folder for the rows and a report. Without it, nothing is written.
        resume: Go on with the unfinished job in `output`.
        force: Replace files that exist.
        jobs: The number of worker processes; by default, one for each core.
        scheduler: The address of a Dask scheduler, whose workers then do the work.
        progress: Is called with a label, the jobs done and the jobs in all.
    """
    study = find_study(name)
    document = Document(name)
    for key, value in (changes or {}).items():
        document.set(key, value)
    settings = check(study.settings, document.content, document.source)
    runs = study.runs if runs is None else runs
    check_count("runs", runs, MAX_RUNS)
    if isinstance(learners, Mapping):
        raise InputError("learners: published rows go by a learner's own name. Give a list.")
    labels = [learners] if isinstance(learners, str) else list(learners)
    choices = [Choice.parse(label) for label in dict.fromkeys(labels)]

    asked = {"study": name, "runs": runs, "seed": seed, "learners": labels}
    asked["settings"] = settings.model_dump(mode="json")
    asked["code"] = {c.name: Script.read(c.name).digest for c in choices if names_script(c.name)}
    with open_folder(output, asked, resume=resume, force=force) as folder:
        workers = Workers(jobs, scheduler, progress, folder)
        findings = study.protocol(Request(runs, seed, settings, choices, workers))

        # A changed protocol is no longer the published experiment.
        published = study.published if settings == study.settings() else {}
        rows = [judge(row, published) for row in findings.rows]
        results = Results(rows, ("table", "published", "verdict"), folder.path if folder else None)
        if folder:
            changed = "".join(f", {key}={value}" for key, value in (changes or {}).items())
            _write(folder.path, study, f"{runs} runs from seed {seed}{changed}.", results, findings)
    return results


def find_study(name: str) -> Study[Any]:
    if name not in STUDIES:
        raise InputError(f"'{name}' is not a study. {suggest(name, STUDIES)}")
    study: Study[Any] = STUDIES[name].load()
    return study


def judge(row: Row, published: Mapping[Key, Published]) -> Row:
    """Set a row beside its published value. A numbered table holds published rows only."""
    table = row.table or ""
    claim = published.get((table, row.world, row.controller, row.metric))
    if claim is None:
        return replace(row, table="unpublished") if table[-1:].isdigit() else row
    least, most = claim.value - claim.margin, claim.value + claim.margin
    if row.value is None or row.n < LEAST_RUNS:
        verdict = UNJUDGED
    elif least <= row.value <= most:  # Runs that all score the same have no interval.
        verdict = "agrees"
    elif row.low is None or row.high is None:
        verdict = UNJUDGED
    else:
        verdict = "higher" if row.low > most else "lower" if row.high < least else "agrees"
    return replace(row, published=claim.value, verdict=verdict, margin=claim.margin)


def _write(folder: Path, study: Study[Any], lead: str, results: Results, found: Findings) -> None:
    write_csv(folder / "summary.csv", results.records())
    write_csv(folder / "runs.csv", found.runs)
    conclusion = [*found.conclusion, *_summary(results.rows)]
    opening = [Section("Conclusion", conclusion)] if conclusion else []
    charts_first = sorted(found.sections, key=lambda section: section.figure is None)
    method = [study.method, VERDICTS] if any(row.verdict for row in results) else [study.method]
    tables = Section("Method and results", method, tables=results.tables())
    write_report(folder / "report.html", study.title, lead, [*opening, *charts_first, tables])


def _summary(rows: Sequence[Row]) -> list[str]:
    verdicts = [row.verdict for row in rows if row.verdict]
    unjudged = verdicts.count(UNJUDGED)
    judged, text = len(verdicts) - unjudged, []
    if judged:
        text.append(f"{verdicts.count('agrees')} of {judged} published values agree.")
    if unjudged:
        text.append(f"There are too few runs to judge {unjudged} of the published values.")
    return text
