"""A result folder: what was asked for, and each finished piece of work as soon as it is done."""

import hashlib
import json
import os
import platform
from collections.abc import Mapping
from importlib.metadata import version
from itertools import count, takewhile
from pathlib import Path
from typing import Any, Self

from sandbox.files import claim, write_text
from worlds.errors import InputError

FORMAT = 1
LIBRARIES = ("animat-sandbox", "numba", "numpy", "pymunk", "scikit-learn", "scipy")


class ResultFolder:
    """Holds `settings.json`, which says how to rerun the job, and `journal.jsonl`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._journal = path / "journal.jsonl"
        self.finished: dict[str, Any] = {}

    @classmethod
    def open(
        cls, path: Path, settings: Mapping[str, Any], *, resume: bool = False, force: bool = False
    ) -> Self:
        """Start the job that `settings` describe, or take up its journal if asked to resume."""
        folder, record = cls(path), path / "settings.json"
        versions = {name: version(name) for name in LIBRARIES}
        versions["python"] = ".".join(platform.python_version_tuple()[:2])
        text = json.dumps({"format": FORMAT, **settings, "versions": versions}, indent=2)
        if resume:
            _require_same(record, json.loads(text))
            folder._read_journal()
            return folder
        claim(record, force=True)
        outputs = [record, folder._journal, *(path / name for name in OUTPUTS)]
        if not force and (taken := next((file for file in outputs if file.exists()), None)):
            raise InputError(
                f"{path}: already holds {taken.name}. Add --resume to finish that job, "
                "--force to replace it, or choose another folder."
            )
        for file in outputs:
            file.unlink(missing_ok=True)
        write_text(record, text + "\n")
        return folder

    def record(self, key: str, result: str) -> None:
        """Append one result, given as JSON, and wait until it is on disk."""
        entry = f"[{json.dumps(key)}, {result}]"
        with self._journal.open("a", encoding="utf-8") as journal:
            # The line starts afresh, in case a crash cut the last one short.
            journal.write(f'\n{{"check": "{_digest(entry)}", "entry": {entry}}}')
            journal.flush()
            os.fsync(journal.fileno())

    def _read_journal(self) -> None:
        """Lines that were cut short or altered are passed over, and so are run again."""
        text = self._journal.read_text("utf-8", "replace") if self._journal.exists() else ""
        for line in text.splitlines():
            head, _, entry = line[:-1].partition(', "entry": ')
            if head == f'{{"check": "{_digest(entry)}"':
                key, result = json.loads(entry)
                self.finished[key] = result


OUTPUTS = ("summary.csv", "runs.csv", "differences.csv", "comparison.yaml", "report.html")


def default_folder(name: str, resume: bool = False) -> Path:
    """The first free of results/NAME, results/NAME-2 and so on; to resume, the last in use."""
    paths = (Path("results", name if n == 1 else f"{name}-{n}") for n in count(1))
    used = list(takewhile(Path.exists, paths))
    if not used:
        return Path("results", name)
    return used[-1] if resume else Path("results", f"{name}-{len(used) + 1}")


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _require_same(record: Path, wanted: dict[str, Any]) -> None:
    try:
        found = dict(json.loads(record.read_text(encoding="utf-8")))
    except (OSError, ValueError, TypeError):
        raise InputError(f"{record.parent}: holds no job to resume. Leave out --resume.") from None
    if changed := [key for key in {**wanted, **found} if found.get(key) != wanted.get(key)]:
        raise InputError(
            f"{record.parent}: cannot be resumed, because its {' and '.join(changed)} changed "
            f"(see {record.name}). Repeat the first command, or start afresh in another folder."
        )
