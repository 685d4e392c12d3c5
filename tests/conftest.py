import os
import signal
from importlib.util import find_spec
from itertools import count
from pathlib import Path

import pytest
from hypothesis import settings

from nonet import BackendError

pytest_plugins = ["variant_fixtures"]

NEED_ORTOOLS = (
    "cpsat",
    "test_the_lp_removes",
    "test_a_released_rule_counts",
    "test_the_experiment_in_the_manual",
    "test_the_file_records_settings",
    "test_the_example_rule_runs",
)

# Hundreds of tests start a Python, and without cached bytecode each would first compile nonet.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

# A shell starts a background job with Ctrl-C ignored. Children inherit that, and would outlast their tests.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def no_backend_from_the_environment(monkeypatch):
    monkeypatch.delenv("NONET_BACKEND", raising=False)


@pytest.fixture
def counting_clock(monkeypatch):
    """Each look at a deadline takes a millisecond, and nothing else takes any time.

    So `timeout=0.05` runs out at the fiftieth look, however quick or busy the machine is.
    """
    looks = count()
    monkeypatch.setattr("nonet.deadline.monotonic", lambda: next(looks) / 1000)


@pytest.fixture(scope="session")
def shared():
    """The folder of public puzzle sets (`corpus/`) and sample files (`formats/forms/`)."""
    folder = os.environ.get("NONET_TEST_DATA")
    if not folder:
        pytest.skip("set NONET_TEST_DATA to a folder with corpus/ and formats/ to run this")
    if not Path(folder, "corpus").is_dir():
        pytest.fail(f"NONET_TEST_DATA is {folder}, which has no corpus/")
    return Path(folder).resolve()


if not find_spec("ortools"):  # As on a Python for which it has no build.
    collect_ignore_glob = ["solvers/cpsat", "solvers/mip"]

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(item):
        if any(name in item.nodeid for name in NEED_ORTOOLS):
            pytest.skip("needs OR-Tools")
        try:
            return (yield)
        except BackendError as error:
            if "needs OR-Tools" in str(error):
                pytest.skip("needs OR-Tools")
            raise
