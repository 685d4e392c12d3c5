from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def examples():
    """For the name of each technique, a puzzle in which that is the hardest step, and its rating."""
    lines = Path(__file__).with_name("examples.txt").read_text().splitlines()[1:]
    rows = (line.split(maxsplit=2) for line in lines)
    return {name: (puzzle, float(value)) for puzzle, value, name in rows}


@pytest.fixture
def without_the_rater(monkeypatch):
    return lambda: monkeypatch.setattr("nonet.native.rating.WHY_MISSING", "it was hidden by a test")
