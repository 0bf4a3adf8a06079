"""One entry for each student, from what a class handed in. Nothing is run to find them."""

import hashlib
import re
import site
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, partial
from importlib.machinery import PathFinder
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from sandbox.experiments.rank import sources, uploads
from sandbox.experiments.rank.uploads import Listing, Tree
from sandbox.names.labels import readable
from worlds.errors import InputError

MOODLE = re.compile(r"(?P<student>.+)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<name>.*)")
CANVAS = re.compile(
    r"(?P<student>[^_]+)(?P<late>_LATE|_late)?_(?P<id>\d{3,})_"
    r"(?:(?P<upload>\d{3,})_|(?=(?:text|link)\.html$))(?P<name>.+)"
)
REPEAT = re.compile(r"-\d+(?=\.\w+$)")  # Canvas adds it to a name that the student has used before.
OTHER_ARCHIVES = (".rar", ".7z", ".tar", ".gz", ".tgz", ".bz2", ".xz")
OWN_PACKAGES = ("controllers", "learners", "worlds")  # names that a student's module may take too


@dataclass
class Submission:
    """A student's code, with the files that go with it."""

    student: str
    label: str  # the path of the main file or, if there is none, of the hand-in
    files: Tree = field(default_factory=dict)
    main: PurePosixPath = field(default_factory=PurePosixPath)
    digest: str = ""  # of the main file's code
    notes: list[str] = field(default_factory=list)  # about this hand-in alone
    fault: str = ""  # why there is nothing to run

    @property
    def script(self) -> PurePosixPath:
        """The main file's path in a copy, where it is always a .py file."""
        if self.main.suffix == ".py":
            return self.main
        return self.main.with_name(f"{self.main.name.partition('.')[0]}.py")

    def copy_to(self, folder: Path) -> None:
        with uploads.reading():
            for name, file in self.files.items():
                self._write(folder / name, file.read())
            if self.script != self.main:
                main, is_notebook = self.files[self.main], sources.is_notebook(self.main)
                content = sources.notebook_script(main).encode() if is_notebook else main.read()
                self._write(folder / self.script, content)

    def fingerprint(self) -> str:
        """Of all its files, to tell whether a job may be resumed with it."""
        digest = hashlib.sha256(self.fault.encode(errors="replace"))
        with suppress(InputError), uploads.reading():  # It will be refused when it is played.
            for _, file in sorted(self.files.items()):
                digest.update(file.read())
        return digest.hexdigest()

    def _write(self, path: Path, content: bytes) -> None:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        except OSError as error:
            reason = f"{path.name:.80} cannot be copied ({error.strerror})."
            raise InputError(f"{self.label}: {reason}") from None


class HandIns(NamedTuple):
    entries: list[Submission]
    passed_over: list[str]  # files that no entry runs or names


def find_entries(paths: Iterable[Path], function: str) -> HandIns:
    """A folder or a zip holds a class. Any other file is an entry."""
    if not function.isidentifier():
        raise InputError(f"--function {function}: give just a name, like steer.")
    finder, exported = _Finder(function), defaultdict[Path, Listing](dict)
    unique = list({path.resolve(): path for path in paths}.values())
    with uploads.reading():
        for path in unique:
            if not path.exists():
                raise InputError(f"{path}: no such file or folder. Check the name.")
            if _exported(path.name):
                exported[path.parent][path.name] = uploads.tree_at(path)
            elif not (path.is_dir() or uploads.is_zip(path.name)):
                finder.add_file(path)
            elif path.name not in uploads.CLUTTER:  # as `class/*` may name them
                finder.add_class(path, uploads.list_class(path))
        for folder, listing in exported.items():
            finder.add_class(folder, listing)

    entries = list({Path(entry.label).resolve(): entry for entry in finder.entries}.values())
    if not any(entry.files for entry in entries):
        place = f"{unique[0]}: holds" if len(unique) == 1 else "There are"
        advice = entries[0].fault if entries else "Give files, or folders or zips that hold them."
        raise InputError(f"{place} no .py files to rank. {advice}")
    namesakes = Counter(entry.student for entry in entries)
    for entry in entries:
        entry.student = readable(entry.student if namesakes[entry.student] == 1 else entry.label)
        entry.label, entry.fault = readable(entry.label), readable(entry.fault)
    unused = (label for label in finder.seen if label not in finder.used)
    return HandIns(entries, [readable(label) for label in unused])


def _exported(name: str) -> re.Match[str] | None:
    """The parts of a name that Moodle or Canvas has made."""
    return MOODLE.fullmatch(name) or CANVAS.fullmatch(name)


class _Finder:
    def __init__(self, function: str) -> None:
        self.function = function
        self.entries: list[Submission] = []
        self.seen: dict[str, None] = {}  # every file's label, in order
        self.used: set[str] = set()
        self.code = cache(partial(sources.code_of, function=function))

    def add_file(self, path: Path) -> None:
        """A file that is named, in a folder that may hold anything."""
        beside = {each.name: each for each in path.parent.iterdir() if not uploads.is_clutter(each)}
        if own := uploads.tree_at(path):
            self._add_loose(
                own, lambda name: uploads.tree_at(beside[name]) if name in beside else {}
            )
        else:
            self.entries.append(Submission(path.stem, str(path), fault=f"{path}: is not a file."))

    def add_class(self, path: Path, listing: Listing) -> None:
        """Loose files, a folder or a zip for each student, or an export."""
        self.seen |= {file.label: None for tree in listing.values() for file in tree.values()}
        exported: dict[tuple[str, str], list[re.Match[str]]] = defaultdict(list)
        plain = {}
        for name, tree in listing.items():
            if match := _exported(name):
                exported[match["student"], match["id"]].append(match)
            elif not self._add_if_class(path / name, tree, is_alone=len(listing) == 1):
                plain[name] = tree
        for (student, _), matches in exported.items():
            self._add_student(student, str(path / matches[0][0]), *_renamed(matches, listing))
        self._add_plain(path, plain)

    def _add_if_class(self, path: Path, tree: Tree, is_alone: bool) -> bool:
        """A folder or a zip may hold an export or, if it lies alone, the whole class."""
        inner = uploads.list_inside(tree)
        is_export = bool(inner) and all(map(_exported, inner))
        handed_in = (
            name for name, own in inner.items() if uploads.is_zip(name) or self._offering(own)
        )
        if is_class := is_export or (is_alone and len(list(handed_in)) > 1):
            self.used.add(str(path))
            self.add_class(path, inner)
        return is_class

    def _add_plain(self, path: Path, listing: Listing) -> None:
        """Each file and folder is a student's, unless it only serves a loose file of code."""

        def beside(name: str) -> Tree:
            return listing.get(name, {})

        files = {name: tree for name, tree in listing.items() if PurePosixPath(name) in tree}
        loose = {name: tree for name, tree in files.items() if self._codes(tree)}
        serving = {
            other.parts[0]
            for name, tree in loose.items()
            for other in self._needs(tree, beside)
            if other.parts[0] != name
        }
        folders: dict[str, Tree] = defaultdict(dict)
        for name, tree in listing.items():
            if name in serving and not self._offering(tree):
                continue
            if name in loose:
                self._add_loose(tree, beside)
            elif name not in files:
                folders[name] |= tree
            elif name.lower().endswith((".zip", *OTHER_ARCHIVES)):
                folders[Path(name).stem] |= tree
        for student, tree in folders.items():
            self._add_student(
                student, str(path / next(iter(tree), Path(student)).parts[0]), tree, []
            )

    def _add_loose(self, own: Tree, beside: Callable[[str], Tree]) -> None:
        ((main, file),) = own.items()
        files = self._needs(own, beside)
        shared = sorted({name.parts[0] for name in files} - {main.name})
        notes = [f"Uses {', '.join(shared)}, from beside it."] if shared else []
        self._add(main.name.partition(".py")[0].removesuffix(".ipynb"), files, main, notes, files)
        try:
            uploads.check_size(files, file.label)
        except InputError as error:
            self.entries[-1].fault = str(error)

    def _add_student(self, student: str, label: str, tree: Tree, notes: list[str]) -> None:
        try:
            tree, faults = uploads.with_zips_opened(tree, label)
        except InputError as error:
            tree, faults = {}, [str(error)]
        self.seen |= {file.label: None for file in tree.values()}
        self.used |= {file.archive.label for file in tree.values() if file.archive}
        if not (codes := self._codes(tree)):
            fault = (
                " ".join(faults) or f"{label}: has no .py file or notebook. Only zips are opened."
            )
            self.entries.append(Submission(student, label, notes=notes, fault=fault))
            self.used.add(label)  # The fault names it, if it is one file.
            return

        main = self._main(tree, codes)
        near = (name for name in tree if name.is_relative_to(main.parent))
        beside = uploads.listing_of({name.relative_to(main.parent): tree[name] for name in near})
        needed = self._needs(beside[main.name], lambda name: beside.get(name, {}), are_own=True)
        spare = {name: file for name, file in tree.items() if file not in needed.values()}
        if rivals := [name for name in self._offering(spare) if self._defines(codes[name])]:
            labels = ", ".join(tree[name].label for name in rivals)
            notes = [*notes, f"Several files define {self.function}. Not marked: {labels}."]
        self._add(student, tree, main, notes + faults, needed)

    def _add(
        self, student: str, files: Tree, main: PurePosixPath, notes: list[str], needed: Tree
    ) -> None:
        lines = (self.code(main, files[main]) or "").strip().splitlines()
        digest = hashlib.sha256(ascii(lines).encode()).hexdigest() if lines else ""
        self.entries.append(Submission(student, files[main].label, files, main, digest, notes))
        self.used |= {file.label for file in needed.values()}

    def _main(self, tree: Tree, codes: dict[PurePosixPath, str]) -> PurePosixPath:
        """The file to run, among those of one student."""
        candidates = self._offering(tree) or list(codes)
        rivals = [name for name in candidates if self._defines(codes[name])] or candidates
        imported = {each for name in rivals for each in sources.imports(codes[name]) - {name.stem}}

        def claim(name: PurePosixPath) -> tuple[object, ...]:
            is_top = name.stem not in imported
            return -len(name.parts), name in rivals, is_top, tree[name].date, name

        return max(candidates, key=claim)

    def _needs(self, own: Tree, beside: Callable[[str], Tree], are_own: bool = False) -> Tree:
        """Some files, with all beside them that they import or name, directly or not.

        Unless those `are_own`, they cannot stand in for a library: they may be somebody else's.
        """
        needed, unread = dict(own), own
        while codes := self._codes(unread).values():
            modules = {name for code in codes for name in sources.imports(code)}
            names = {name for code in codes for name in sources.quoted_names(code)}
            names |= modules | {f"{name}.py" for name in modules}
            found = (pair for name in sorted(names) for pair in beside(name).items())
            allowed = (pair for pair in found if are_own or not _hides_a_library(pair[0]))
            unread = {name: file for name, file in allowed if name not in needed}
            needed |= unread
            if len(needed) > uploads.MAX_FILES:
                break
        return needed

    def _codes(self, tree: Tree) -> dict[PurePosixPath, str]:
        codes = {name: self.code(name, file) for name, file in tree.items()}
        return {name: code for name, code in codes.items() if code is not None}

    def _defines(self, code: str) -> bool:
        return sources.defines(code, self.function)

    def _offering(self, tree: Tree) -> list[PurePosixPath]:
        codes = self._codes(tree).items()
        return [name for name, code in codes if sources.offers(code, self.function)]


def _renamed(matches: list[re.Match[str]], listing: Listing) -> tuple[Tree, list[str]]:
    """A student's exported files under the names that the student gave them, with notes."""
    tree: Tree = {}
    if matches[0].re is MOODLE:  # It puts them in a folder, or else puts its name before theirs.
        for match in matches:
            for name, file in listing[match[0]].items():
                tree[PurePosixPath(match["name"], *name.parts[1:])] = file
        return tree, []

    notes = ["Late."] if any(match["late"] for match in matches) else []
    for match in sorted(matches, key=lambda match: int(match["upload"] or 0)):
        own = REPEAT.sub("", match["name"])
        if own != match["name"] or PurePosixPath(own) in tree:
            notes.append(f"Repeated: the last upload of {own} counts.")
        is_data = not own.endswith((".py", ".ipynb", ".zip"))  # `gains-1.csv` may be a real name.
        for name, file in listing[match[0]].items():
            for top in (own, match["name"]) if is_data else (own,):
                dated = file._replace(date=(int(match["upload"] or 0),))
                tree[PurePosixPath(top, *name.parts[1:])] = dated
    return tree, list(dict.fromkeys(notes))


def _hides_a_library(name: PurePosixPath) -> bool:
    module = name.parts[0].removesuffix(".py")
    if name.suffix != ".py" or module in OWN_PACKAGES:
        return False
    installed = PathFinder.find_spec(module, [*site.getsitepackages(), site.getusersitepackages()])
    return module in (*sys.stdlib_module_names, "sandbox") or installed is not None
