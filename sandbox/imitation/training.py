"""A learner from examples with its settings, and fitting it to a dataset."""

import copy
import inspect
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from controllers.learned.history import MAX_HISTORY
from controllers.running.errors import describe_error
from controllers.running.scripts import Script
from learners.catalogue import configure, make_estimator
from learners.imitator import Imitator
from sandbox.imitation.history import with_history
from sandbox.imitation.mirror import with_mirror_images
from sandbox.storage.datasets import Dataset
from sandbox.storage.models import Model
from sandbox.storage.models.imitators import ImitatorPolicy
from worlds.errors import InputError
from worlds.randomness import derive_seed
from worlds.settings import Settings

Recode = Literal["none", "auto"]
Ask = Literal["random", "disputed"]


class Method(Settings):
    """How a learner is taught, whatever its algorithm. Any learner takes these as settings."""

    recode: Annotated[Recode, BeforeValidator(lambda word: word or "none")] = "none"
    mirror: bool = Field(False, description="also learn each example's mirror image")
    history: int = Field(1, ge=1, le=MAX_HISTORY, description="the last readings that it sees")
    dagger: bool = False
    rounds: int = Field(4, ge=1, le=1000, description="among which DAgger shares its labels")
    ask: Ask = Field("random", description="which of the visited states DAgger has labelled")


@dataclass(frozen=True)
class LearnerChoice:
    label: str  # as the user typed it
    source: Any  # a catalogue name, a user's `Script`, or an estimator to copy
    settings: Mapping[str, Any] = field(default_factory=dict)
    method: Method = field(default_factory=Method)

    def estimator(self, seed: int) -> Any:
        source = self.source.load() if isinstance(self.source, Script) else self.source
        try:
            if isinstance(source, str):
                estimator = make_estimator(source)
            else:
                estimator = source() if inspect.isclass(source) else copy.deepcopy(source)
            if not (hasattr(estimator, "fit") and hasattr(estimator, "predict")):
                raise ValueError("a learner needs the methods fit(X, y) and predict(X)")
            return configure(estimator, self.settings, derive_seed(seed, "training") % 2**32)
        except (Exception, SystemExit) as error:
            raise self._failure(error) from None

    def fit(self, data: Dataset, seed: int) -> Model:
        data = with_history(data, self.method.history)
        words = data.words_of(data.sense_names), data.words_of(data.action_names)
        imitator = Imitator(self.estimator(seed), self.method.recode == "auto", words)
        try:
            examples = with_mirror_images(data) if self.method.mirror else data
            imitator.fit(examples.senses, examples.actions)
            imitator.predict(data.senses[:1])  # Some faults show only in the first prediction.
        except (Exception, SystemExit) as error:
            raise self._failure(error) from None
        origin = {**data.origin, "examples": len(data), "training_seed": seed}
        names = self.label, data.sense_names, data.action_names
        return Model(*names, ImitatorPolicy(imitator), origin, data.channels, data.history)

    def _failure(self, error: BaseException) -> InputError:
        plain = isinstance(self.source, str) and isinstance(error, ValueError)
        return InputError(f"{self.label}: {error}" if plain else describe_error(error, self.label))
