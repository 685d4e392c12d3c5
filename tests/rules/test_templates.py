"""The limits on what templates make."""

import json

import pytest
from support import P, run_nonet

from nonet import Board, Layout, ParseError, TimeLimit
from nonet.deadline import Deadline, within
from nonet.formats import write
from nonet.rules import AllowedDigits, And, Or, Repeated, Thermo

ODD = AllowedDigits([(0, 0)], [1, 3, 5, 7, 9])
LINK = write(Board([0] * 16), "link")


def nested(rule, depth, shifts=None):
    return Repeated([nested(rule, depth - 1, shifts)], shifts) if depth else rule


@pytest.mark.parametrize(
    "listed",
    [
        [nested(And([]), 5)],
        [nested(Repeated([]), 2)],
        [nested(ODD, 2, [(0, 0)] * 200)] * 2,
        [Repeated([ODD])] * 618,
        [Or([nested(ODD, 2, [(0, 0)] * 200)] * 2)],
        [Repeated([nested(ODD, 3, [(0, 0)] * 200)], [])],
    ],
)
def test_all_templates_count_together_and_empty_ones_too(listed):
    with pytest.raises(ParseError, match="templates make more rules than the limit of 50,000"):
        Board([0] * 81, rules=listed)


def test_a_template_within_a_template_is_copied_where_all_of_it_fits():
    rising = nested(Thermo([(0, 0), (0, 1)]), 5)
    assert rising.copy_count(Board([0] * 81, rules=[rising])) == 72


@pytest.mark.parametrize(
    "build",
    [
        lambda: Board([0] * 81, rules=[Repeated([ODD])]),
        lambda: Layout.overlapping([(0, 0), (6, 6)]),
        lambda: Board.parse(".Replicate~D.~R1C1_1.End"),
        lambda: Board.parse(LINK),
        lambda: Board.parse(json.dumps({"formatVersion": "1.5.0", "puzzle": {"constraints": [{"type": 0}]}})),
    ],
)
def test_reading_and_building_watch_the_ambient_deadline(build):
    with pytest.raises(TimeLimit):
        within(Deadline(0), build)
    build()


def test_a_puzzle_that_is_read_too_slowly_fails_alone(tmp_path):
    lines = [{"lines": [["R1C1", "R1C2"]]}] * 99 + [{"lines": [["R1C1", "R5C5"]]}]
    faulty_at_its_end = json.dumps({"size": 4, "grid": [[{}] * 4] * 4, "thermometer": lines})
    (tmp_path / "two.txt").write_text(f"{faulty_at_its_end}\n{P[1:]}\n")
    for timeout, first in [("1e-9", "timeout"), ("60", "unreadable")]:
        done = run_nonet("count", "--timeout", timeout, "--json", tmp_path / "two.txt")
        assert [json.loads(line)["status"] for line in done.stdout.splitlines()] == [first, "unreadable"]
