import numpy as np
import pytest

from sandbox.reinforcement.training import Training


@pytest.fixture
def interrupt_after(monkeypatch):
    """Ctrl-C comes once, after so many updates, each of which is saved."""

    def arrange(updates):
        left, update = iter(range(updates, -1, -1)), Training._update

        def interrupted(training, cycles):
            if next(left, None) == 0:
                raise KeyboardInterrupt
            return update(training, cycles)

        monkeypatch.setattr(Training, "_update", interrupted)
        monkeypatch.setattr("sandbox.reinforcement.trainer.SAVE_EVERY", 0)
        monkeypatch.setattr("sandbox.reinforcement.trainer.SAVING_SHARE", np.inf)

    return arrange
