"""YAML as people type it.

Every value stays text until a `Settings` field says what it should be. That avoids YAML 1.1's
guesses, by which `1e-3` is a word, `010` is eight and `no` is false.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from worlds.errors import InputError
from worlds.settings import Place, Settings, dotted
from worlds.text import read_text

MAX_MEGABYTES = 1
MAX_DEPTH = 12
MAX_VALUES = 50_000


@dataclass
class Document:
    """Nested dicts, lists and strings, and where each was written."""

    name: str
    content: dict[str, Any] = field(default_factory=dict)
    origins: dict[Place, str] = field(default_factory=dict)

    def source(self, place: Place) -> str:
        """The file and line of `place`, or of the nearest thing that holds it."""
        holders = (place[:length] for length in range(len(place), 0, -1))
        return next((self.origins[at] for at in holders if at in self.origins), self.name)

    def fill_in(self, defaults: Mapping[str, Any]) -> None:
        self.content = _merged(defaults, self.content)

    def set(self, key: str, value: Any) -> None:
        """Change one value by its dotted key, as `--set` does."""
        place = tuple(int(part) if part.isdecimal() else part for part in key.split("."))
        holder: Any = self.content
        try:
            for depth, part in enumerate(place[:-1], start=1):
                if isinstance(holder, dict) and part not in holder:
                    holder[part], self.origins[place[:depth]] = {}, f"--set {key}"
                holder = holder[part]
            holder[place[-1]] = value
        except (IndexError, TypeError):
            raise InputError(f"--set {key}: {self.name} has no such place.") from None
        self.origins = {at: text for at, text in self.origins.items() if at[: len(place)] != place}
        self.origins[place] = f"--set {key}"


def read_document(path: Path) -> Document:
    document = Document(str(path))
    text = _without_tabs(read_text(path, MAX_MEGABYTES), document.name)
    content = _parse(text, document)
    if not content:
        raise InputError(f"{path}: is empty. It should hold 'key: value' lines.")
    if not isinstance(content, dict):
        raise InputError(f"{path}: should hold 'key: value' lines, with a space after the colon.")
    document.content = content
    return document


def parse_assignment(text: str) -> tuple[str, Any]:
    """Split `key=value`, where the value is YAML: `animat.position=[1, 1]`."""
    key, equals, value = text.partition("=")
    if not (equals and key.strip()):
        raise InputError(f"--set {text}: write it as key=value, like animat.rays.count=9.")
    return key.strip(), _parse(value, Document(f"--set {text}"))


def write_document(settings: Settings, indent: str = "") -> str:
    """YAML that reads back as `settings`, with each field's description as a comment."""
    lines = []
    plain = settings.model_dump(mode="json")
    for name, info in type(settings).model_fields.items():
        value, head, below = getattr(settings, name), f"{indent}{name}:", ""
        if isinstance(value, Settings):
            below = write_document(value, indent + "  ")
        elif isinstance(value, tuple) and value and isinstance(value[0], Settings):
            entries = (item.model_dump(mode="json", exclude_defaults=True) for item in value)
            below = "".join(f"{indent}  - {_inline(entry)}\n" for entry in entries)
        else:
            head += f" {_inline(plain[name])}"
        lines.append(f"{head:<33} # {info.description}" if info.description else head)
        lines.append("\n" + below)
    return "".join(lines)


def _inline(value: Any) -> str:
    listed = yaml.safe_dump([value], default_flow_style=True, sort_keys=False, width=10_000)
    return listed.strip()[1:-1]


def _merged(defaults: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(defaults)
    for key, value in given.items():
        both = isinstance(value, dict) and isinstance(merged.get(key), dict)
        merged[key] = _merged(merged[key], value) if both else value
    return merged


def _without_tabs(text: str, name: str) -> str:
    """Tabs are as good as spaces, unless both begin lines: then the nesting is anyone's guess."""
    text = "\n".join(text.replace("\N{NO-BREAK SPACE}", " ").splitlines())
    tabbed, spaced = (re.search(rf"^{blank}[ \t]*[^\s#]", text, re.MULTILINE) for blank in "\t ")
    if tabbed and spaced:
        line = text.count("\n", 0, tabbed.start()) + 1
        raise InputError(
            f"{name}, line {line}: is indented with a tab, and other lines with spaces, so its "
            "depth is unclear. Use spaces throughout."
        )
    return text.expandtabs(4)


def _parse(text: str, document: Document) -> Any:
    """Build from the parser's events, so that limits apply before any work is wasted."""

    def build(event: Any, events: Iterator[Any], place: Place) -> Any:
        here = f"{document.name}, line {event.start_mark.line + 1}"
        document.origins.setdefault(place, here)
        if len(place) > MAX_DEPTH or len(document.origins) > MAX_VALUES:
            raise InputError(
                f"{here}: passes the limit of {MAX_DEPTH} levels or {MAX_VALUES} values."
            )
        if isinstance(event, yaml.AliasEvent) or event.tag:
            raise InputError(f"{here}: aliases (*) and tags (!) are not read. Write the value out.")
        if isinstance(event, yaml.ScalarEvent):
            return event.value
        built: dict[Any, Any] = {}
        while not isinstance(inner := next(events), yaml.CollectionEndEvent):
            key: str | int = len(built)
            if isinstance(event, yaml.MappingStartEvent):
                here = f"{document.name}, line {inner.start_mark.line + 1}"
                if not isinstance(inner, yaml.ScalarEvent):
                    raise InputError(f"{here}: a key must be a plain word.")
                key, inner = inner.value, next(events)
                if key in built:
                    raise InputError(f"{here}: {dotted((*place, key))} is given twice. Keep one.")
                document.origins[(*place, key)] = here
            built[key] = build(inner, events, (*place, key))
        return built if isinstance(event, yaml.MappingStartEvent) else list(built.values())

    try:
        events = yaml.parse(text, yaml.BaseLoader)
        found = [build(event, events, ()) for event in events if isinstance(event, yaml.NodeEvent)]
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        line = f", line {mark.line + 1}" if mark else ""
        problem = getattr(error, "problem", None) or "it holds a control character"
        raise InputError(
            f"{document.name}{line}: is not valid YAML ({problem}). "
            "Check the indentation, colons and brackets."
        ) from None
    found = [content for content in found if content != ""]
    if len(found) > 1:
        raise InputError(f"{document.name}: holds several documents split by '---'. Keep one.")
    return found[0] if found else ""
