"""The one trainer for reward. It shares runs among workers, and sees that none of them is lost."""

import math
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from threading import Event, Thread
from typing import Any, Protocol

from controllers.learned.policy import Policy
from controllers.learned.reward_learner import LearnerSetup, LearningRun, RewardLearner, Update
from sandbox.jobs.interrupts import is_interrupt
from sandbox.jobs.workers import Workers
from sandbox.reinforcement.checkpoints import Checkpoint
from sandbox.reinforcement.training import Training
from sandbox.results.intervals import POSITIVE, Estimate, mean, median, share
from sandbox.simulation.setup import WorldSetup
from sandbox.storage.models import Model
from worlds.columns import Columns
from worlds.trials import Measure
from worlds.world import Context

MAX_STEPS = 10**10
SAVE_EVERY = 2.0  # seconds
SAVING_SHARE = 0.05  # of the time, at most; a large state is saved less often
REPORT_EVERY = 0.5  # seconds

Runs = dict[int, LearningRun]  # by number


class Learning(Protocol):
    """What the trainer takes from update to update, and saves in between."""

    @property
    def cycles(self) -> int: ...

    @property
    def is_done(self) -> bool: ...

    def go_on(self) -> Iterator[Update]: ...

    def runs(self) -> list[LearningRun]: ...


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during learning. `model` is the best of the `runs` so far."""

    def __init__(self, model: Model, runs: Runs) -> None:
        super().__init__()
        self.model, self.runs = model, runs


@dataclass(frozen=True)
class Trainer:
    """A learner in a world, with its settings checked and its budget fixed."""

    learner_type: type[RewardLearner]
    learner: LearnerSetup
    setup: WorldSetup
    steps: int  # cycles in a run

    @property
    def label(self) -> str:
        return self.learner.label

    @property
    def seed(self) -> int:
        return self.learner.seed

    @property
    def together(self) -> int:
        """How many runs are best made at once, by one worker."""
        return self.learner_type.together(self.setup.spec)

    def context(self, runs: int) -> Context:
        return replace(self.setup.context, size=runs, seed=self.seed)

    def start(self, runs: Sequence[int]) -> Training:
        learner = self.learner_type(self.learner, self.context(len(runs)), runs)
        return Training(learner, self.setup, self.steps, len(runs))

    def stages(self, runs: range, budgets: Sequence[int]) -> Iterator[list[LearningRun]]:
        """Make the `runs` once, and give them as they stand after each of the rising `budgets`."""
        training = self.start(runs)
        for budget in budgets:
            for _ in training.go_on(budget):
                pass
            yield training.runs(as_if_ended=True)

    def train(self, count: int, workers: Workers, checkpoint: Checkpoint) -> Runs:
        """Make runs 0 to `count` − 1, going on from whatever the checkpoint holds."""
        size = checkpoint.batch_size(min(math.ceil(count / workers.count), self.together))
        batches = [range(count)[first : first + size] for first in range(0, count, size)]
        done = self._saved(batches, checkpoint, unfinished=False)
        pending = [batch for batch in batches if batch.start not in done]
        is_here = min(workers.count, len(pending)) <= 1 and not workers.scheduler

        def report() -> None:
            if workers.progress:
                total = count * self.steps
                workers.progress(self.label, min(checkpoint.cycles(), total), total)

        # Other processes cannot report, so a thread reads what they have saved.
        calls = [(batch, checkpoint, report if is_here else None) for batch in pending]
        quiet = replace(workers, progress=None)
        with (
            self.keeping(lambda: self._saved(batches, checkpoint) | done),
            _repeating(None if is_here else report),
        ):
            report()
            for batch, runs in quiet.stream(self._train_batch, calls, self.label):
                done |= zip(batch, runs, strict=True)
                checkpoint.save(batch, runs, len(batch) * self.steps)
            report()
        return dict(sorted(done.items()))

    def model(self, policy: Policy, run: int) -> Model:
        spec = self.setup.spec
        origin = {**self.setup.origin, "seed": self.seed, "run": run}
        channels = Columns(spec.senses, spec.actions)
        return Model(self.label, spec.sense_names, spec.action_names, policy, origin, channels)

    def best_model(self, runs: Runs) -> Model:
        best = best_of(runs)
        return self.model(runs[best].policy, best)

    @contextmanager
    def keeping(self, so_far: Callable[[], Runs]) -> Iterator[None]:
        """Turn Ctrl-C into `Interrupted`, with the runs `so_far`, if there are any."""
        try:
            yield
        except (KeyboardInterrupt, SystemError) as error:
            if not (is_interrupt(error) and (runs := so_far())):
                raise
            raise Interrupted(self.best_model(runs), runs) from None

    def _begin(self, runs: range) -> Learning:
        return self.start(runs)

    def _train_batch(
        self, batch: range, checkpoint: Checkpoint, report: Callable[[], None] | None
    ) -> tuple[range, list[LearningRun]]:
        training = checkpoint.load(batch, self.setup) or self._begin(batch)
        due = -math.inf
        for _ in training.go_on():
            if (began := time.monotonic()) >= due and not training.is_done:
                checkpoint.save(batch, training, len(batch) * training.cycles)
                due = began + max(SAVE_EVERY, (time.monotonic() - began) / SAVING_SHARE)
                if report:
                    report()
        return batch, training.runs()

    def _saved(self, batches: list[range], checkpoint: Checkpoint, unfinished: bool = True) -> Runs:
        found: Runs = {}
        for batch in batches:
            saved = checkpoint.load(batch, self.setup)
            if saved and not isinstance(saved, list):
                saved = saved.runs() if unfinished else None
            found |= zip(batch, saved or (), strict=False)
        return found


def best_of(runs: Runs) -> int:
    return max(sorted(runs), key=lambda run: runs[run].merit)


def estimates(runs: Sequence[Mapping[str, Measure]], level: float = 0.95) -> dict[str, Estimate]:
    """Each of the runs' measures, summed up with its interval."""
    summaries: dict[str, Callable[[Any], Estimate]] = {
        "mean": lambda values: mean(values, POSITIVE, level),
        "median": lambda values: median(values, level),
        "share": lambda values: share(values, level),
    }
    return {
        name: summaries[measure.summary]([run[name].value for run in runs])
        for name, measure in runs[0].items()
    }


@contextmanager
def _repeating(function: Callable[[], None] | None) -> Iterator[None]:
    """Call `function` now and then from a thread, until the block ends."""
    ended = Event()

    def repeat() -> None:
        while function and not ended.wait(REPORT_EVERY):
            function()

    thread = Thread(target=repeat, daemon=True)
    thread.start()
    try:
        yield
    finally:
        ended.set()
        thread.join()
