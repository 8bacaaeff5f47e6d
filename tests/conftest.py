import contextlib
import threading

import pytest

from harness import SOAK, Rig

TEST_LIMIT = 3600 if SOAK else 120


@pytest.fixture
def rigs(tmp_path, request):
    """Makes Rigs that are unmounted at the end, whatever happens."""
    made = []
    limit = request.node.get_closest_marker("limit", pytest.mark.limit(TEST_LIMIT)).args[0]

    def end_daemons():
        # Only this frees a call that waits for an answer; the test then fails.
        for one in made:
            if one.daemon:
                one.daemon.kill()

    with contextlib.ExitStack() as cleanup:
        watchdog = threading.Timer(limit, end_daemons)
        cleanup.callback(watchdog.cancel)
        watchdog.start()

        def make():
            made.append(Rig(tmp_path / f"rig{len(made)}"))
            cleanup.callback(made[-1].close)
            return made[-1]

        yield make


@pytest.fixture
def rig(rigs):
    """Not mounted yet."""
    return rigs()


@pytest.fixture
def fs(rig):
    return rig.mount()
