import os
from pathlib import Path

import pytest
from hypothesis import settings

pytest_plugins = ["variant_fixtures"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def no_backend_from_the_environment(monkeypatch):
    monkeypatch.delenv("NONET_BACKEND", raising=False)


@pytest.fixture(scope="session")
def shared():
    """The folder of public puzzle sets (`corpus/`) and sample files (`formats/forms/`)."""
    folder = os.environ.get("NONET_TEST_DATA")
    if not folder:
        pytest.skip("set NONET_TEST_DATA to a folder with corpus/ and formats/ to run this")
    if not Path(folder, "corpus").is_dir():
        pytest.fail(f"NONET_TEST_DATA is {folder}, which has no corpus/")
    return Path(folder).resolve()
