import mmap
import time

from sandbox.jobs import isolation


def hoard_at_once(count):
    hoard = mmap.mmap(-1, 10**8)  # Plain bytes could reuse what earlier tests have freed.
    hoard.write(b"x" * 10**8)
    time.sleep(3)
    return len(hoard)


def test_memory_taken_before_the_first_look_is_counted(monkeypatch):
    monkeypatch.setattr(isolation, "TICK", 1)
    limits = isolation.Limits(seconds=60, memory_megabytes=50)
    ((_, stopped),) = isolation.isolated([hoard_at_once], limits, jobs=1)
    assert stopped.reason == "took more than 50 MB of memory."
