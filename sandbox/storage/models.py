"""A trained model, and its file: plain arrays and JSON, so that opening one runs no code."""

import io
import json
import logging
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from pydantic import BaseModel, ConfigDict

from controllers.controller import Controller
from controllers.learned.fitted import Fitted
from controllers.learned.online import Frozen
from learners.online.policy import Policy
from learners.saved import Arrays
from sandbox.storage.differences import differences
from sandbox.storage.files import atomic_write, check_writable
from worlds.arrays import Floats
from worlds.errors import InputError
from worlds.settings import Scene
from worlds.spec import Spec
from worlds.text import MEGABYTE, read_bytes
from worlds.world import World

if TYPE_CHECKING:
    from learners.imitator import Imitator

FORMAT = 1
MAX_MEGABYTES = 500  # packed or unpacked
METADATA = "metadata"  # the name of the array that holds the JSON

log = logging.getLogger(__name__)


class Header(BaseModel):
    model_config = ConfigDict(protected_namespaces=())  # pydantic 2.9 reserves `model_…`

    model_format: int
    kind: Literal["supervised", "online"] = "supervised"
    learner: str
    senses: tuple[str, ...]
    actions: tuple[str, ...]
    policy: dict[str, Any]
    origin: dict[str, Any]


@dataclass(frozen=True, eq=False)
class Model:
    learner: str  # as the user named it
    sense_names: tuple[str, ...]
    action_names: tuple[str, ...]
    policy: "Imitator | Policy" = field(repr=False)
    origin: Mapping[str, Any] = field(default_factory=dict, repr=False)

    def predict(self, senses: ArrayLike) -> Floats:
        """Actions (n, actions) for senses (n, senses), heedless of legality and past moves."""
        try:
            named: Any = senses  # A DataFrame's columns are taken by name.
            table = named[list(self.sense_names)] if hasattr(named, "columns") else senses
            rows = np.atleast_2d(np.asarray_chkfinite(table, dtype=float))
            return self.policy.predict(rows)
        except (KeyError, ValueError) as error:
            raise InputError(
                f"{self.learner} reads {', '.join(self.sense_names)}: {error}"
            ) from None

    def controller(self, world: World[Any]) -> Controller:
        if isinstance(self.policy, Policy):
            return Frozen([self.policy] * world.size, world)
        return Fitted(self.policy, world.spec)

    def check_fits(self, spec: Spec, name: str) -> None:
        """Refuse a world whose channels are not the model's."""
        if (self.sense_names, self.action_names) == (spec.sense_names, spec.action_names):
            return
        count = len(self.sense_names)
        if self.action_names == spec.action_names == ("d1", "d2"):
            raise InputError(
                f"{name}: was trained on {count} rays, but this world has {len(spec.senses)}. "
                f"Add --set animat.rays.count={count}, or train on data from this world."
            )
        raise InputError(
            f"{name}: was trained on the senses {', '.join(self.sense_names)}, but this world has "
            f"{', '.join(spec.sense_names)}. Use the world that it was trained for."
        )

    def note_differences(self, scene: Scene, name: str) -> None:
        """Log a warning that says how `scene` differs from the one of its training, if known."""
        trained_in = self.origin.get("scene")
        if not isinstance(trained_in, Mapping):
            return
        if changes := "; ".join(differences(trained_in, scene.model_dump(mode="json"))):
            log.warning("Note: %r runs in another scene than it was trained in: %s.", name, changes)

    def save(self, path: str | Path, force: bool = False) -> None:
        path = Path(path)
        check_model_path(path, force)
        try:
            policy, arrays = _to_arrays(self.policy)
        except ValueError as error:
            raise InputError(f"{self.learner}: {error}") from None
        if sum(array.nbytes for array in arrays.values()) > 0.99 * MAX_MEGABYTES * MEGABYTE:
            raise InputError(f"{path}: would pass the limit of {MAX_MEGABYTES} MB. Use fewer rows.")
        header = Header(
            model_format=FORMAT,
            kind="online" if isinstance(self.policy, Policy) else "supervised",
            learner=self.learner,
            senses=self.sense_names,
            actions=self.action_names,
            policy=policy,
            origin=dict(self.origin),
        )
        text = json.dumps(header.model_dump(mode="json"))  # It can escape names that are not UTF-8.
        content: dict[str, Any] = {METADATA: np.array(text), **arrays}
        with atomic_write(path) as draft:
            np.savez_compressed(draft, **content)

    @classmethod
    def load(cls, path: str | Path) -> Self:
        content = read_bytes(Path(path), MAX_MEGABYTES)
        try:
            arrays = _unpack(content)
            header = _header(str(arrays.pop(METADATA, "")))
            policy = _from_arrays(header, arrays)
            if (policy.n_inputs, policy.n_outputs) != (len(header.senses), len(header.actions)):
                raise ValueError("its arrays do not match its channels")
        except ValueError as error:
            fault = str(error).rstrip(".")
            raise InputError(f"{path}: is not a usable model: {fault}. Train it again.") from None
        return cls(header.learner, header.senses, header.actions, policy, header.origin)


def check_model_path(path: Path, force: bool) -> None:
    if path.suffix != ".npz":
        raise InputError(f"{path}: a model is an .npz file. End its name with .npz.")
    check_writable(path, force)


def check_savable(learner: str, estimator: Any, n_examples: int) -> None:
    """Refuse, before it is trained, an estimator that no model file can hold."""
    from learners.storage import imitators

    try:
        imitators.describe(estimator, n_examples)
    except ValueError as error:
        raise InputError(f"{learner}: {error}") from None


def _to_arrays(policy: "Imitator | Policy") -> tuple[dict[str, Any], Arrays]:
    if isinstance(policy, Policy):
        return policy.to_arrays()
    from learners.storage import imitators  # It needs scikit-learn, which is slow to import.

    return imitators.to_arrays(policy)


def _from_arrays(header: Header, arrays: Arrays) -> "Imitator | Policy":
    if header.kind == "online":
        return Policy.from_arrays(header.policy, arrays)
    from learners.storage import imitators

    return imitators.from_arrays(header.policy, arrays)


def _unpack(content: bytes) -> dict[str, Any]:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            members = archive.infolist()
            if sum(member.file_size for member in members) <= MAX_MEGABYTES * MEGABYTE:
                return {
                    member.filename.removesuffix(".npy"): np.lib.format.read_array(
                        io.BytesIO(archive.read(member)), allow_pickle=False
                    )
                    for member in members
                }
    except Exception:  # A damaged archive fails in as many ways as zip, zlib and numpy have.
        raise ValueError("it is cut short, damaged or not an .npz of plain arrays") from None
    raise ValueError(f"it unpacks to more than the limit of {MAX_MEGABYTES} MB")


def _header(text: str) -> Header:
    try:
        header = Header.model_validate(json.loads(text))
    except (ValueError, RecursionError):
        raise ValueError("its description is missing or damaged") from None
    if header.model_format != FORMAT:
        raise ValueError(f"it has format {header.model_format}, and this version reads {FORMAT}")
    return header
