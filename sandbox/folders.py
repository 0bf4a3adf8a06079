"""A result folder: what was asked for, and each finished piece of work as soon as it is done."""

import hashlib
import json
import os
import platform
from collections.abc import Mapping
from importlib.metadata import version
from itertools import count, takewhile
from pathlib import Path
from typing import Any

from sandbox.files import claim, write_text
from worlds.errors import InputError

FORMAT = 1
OUTPUTS: tuple[str, ...] = ("settings.json", "journal.jsonl", "comparison.yaml", "report.html")
OUTPUTS += ("summary.csv", "runs.csv", "differences.csv")
LIBRARIES = ("animat-sandbox", "numba", "numpy", "pymunk", "scikit-learn", "scipy")


class ResultFolder:
    """Holds `settings.json`, which says how to rerun the job, and `journal.jsonl`.

    Nothing in it is touched until the first result arrives, so a mistyped job destroys nothing.
    """

    def __init__(
        self, path: Path, settings: Mapping[str, Any], *, resume: bool = False, force: bool = False
    ) -> None:
        self.path, self._force = path, force
        self._settings_file, self._journal = path / "settings.json", path / "journal.jsonl"
        self.finished: dict[str, Any] = {}
        versions = {name: version(name) for name in LIBRARIES}
        versions["python"] = ".".join(platform.python_version_tuple()[:2])
        self._settings = json.dumps({"format": FORMAT, **settings, "versions": versions}, indent=2)
        self._begun = resume and self._settings_file.exists()
        if self._begun:
            _require_same(self._settings_file, json.loads(self._settings))
            self._read_journal()
        else:
            claim(self._settings_file, force=True)
            self._in_the_way()
            path.mkdir(parents=True, exist_ok=True)

    def _in_the_way(self) -> list[Path]:
        files = [self.path / name for name in OUTPUTS if (self.path / name).exists()]
        if files and not self._force:
            raise InputError(
                f"{self.path}: already holds {files[0].name}. Add --resume to finish that job, "
                "--force to replace it, or choose another folder."
            )
        return files

    def record(self, key: str, result: str) -> None:
        """Append one result, given as JSON, and wait until it is on disk."""
        if not self._begun:
            for file in self._in_the_way():
                file.unlink()
            write_text(self._settings_file, self._settings + "\n")
            self._begun = True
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
        raise InputError(f"{record}: is damaged, so the job cannot be resumed.") from None
    if changed := [key for key in {**wanted, **found} if found.get(key) != wanted.get(key)]:
        raise InputError(
            f"{record.parent}: cannot be resumed, because its {' and '.join(changed)} changed "
            f"(see {record.name}). Repeat the first command, or start afresh in another folder."
        )
