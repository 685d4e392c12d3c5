"""Write, disturb harmlessly, read: the same Board. Any bytes at all: Boards or a ParseError."""

import csv
import gzip
import io
import json
import random
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import STORED, P, S

import nonet
from nonet import Board, NonetError, ParseError
from nonet.formats import Failure, Record, records, records_in_text, write
from nonet.rules import AntiKnight

pytestmark = pytest.mark.filterwarnings("ignore::nonet.NonetWarning")

FORMS = ("line", "rows", "grid", "csv", "json", "pencilmarks")
BOXES = [(1, 1), (1, 2), (3, 1), (1, 3), (2, 2), (1, 4), (1, 5), (2, 3), (3, 2), (1, 7), (2, 4), (9, 1)]
BOXES += [(3, 3)] * 4 + [(2, 5), (3, 4), (2, 6), (4, 4), (4, 4), (8, 2), (5, 5), (3, 9), (5, 7), (6, 6)]


def random_board(rng, box):
    """Empty, sparse, full, clashing or pencilmarked."""
    height, width = box
    size = height * width
    fill, noise, marked = (
        rng.choice([0, 0.02, 0.4, 0.4, 1]),
        rng.choice([0, 0, 0.2]),
        rng.choice([0, 0, 0.2, 1]),
    )
    symbols = rng.sample(range(1, size + 1), size)
    cells = [
        symbols[(row * width + row // height + column) % size]
        for row in range(size)
        for column in range(size)
    ]
    cells = [rng.choice(symbols) if rng.random() < noise else digit for digit in cells]
    cells = [digit if rng.random() < fill else 0 for digit in cells]
    candidates = [
        rng.sample(symbols, rng.randint(size == 1, min(size, 9))) if rng.random() < marked else None
        for _ in cells
    ]
    return Board(cells, box=box, candidates=candidates)


boards = st.builds(random_board, st.integers().map(random.Random), st.sampled_from(BOXES))

DISTURBANCES = {
    "title": lambda text: f"Sunday's puzzle no. 12 (2024)\n{text}",
    "comment": lambda text: f"# {P}\n{text}\n# 1 2 3",
    "empty lines": lambda text: f"\n\n{text}\n\n \n",
    "double spacing": lambda text: text.replace("\n", "\n\n"),
    "trailing spaces": lambda text: text.replace("\n", "  \n") + "  ",
    "indent": lambda text: "  " + text.replace("\n", "\n  "),
    "lower case": str.lower,
    "hard spaces": lambda text: text.replace(" ", "\xa0"),
    "full width": lambda text: text.translate({ord("0") + digit: 0xFF10 + digit for digit in range(10)}),
}


@given(boards)
@settings(max_examples=150)
def test_str_reads_back(board):
    assert Board.parse(str(board)) == board


@pytest.mark.parametrize("form", FORMS)
@given(
    board=boards,
    disturbances=st.lists(st.sampled_from(list(DISTURBANCES)), unique=True, max_size=3),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"]),
    packed=st.booleans(),
)
def test_what_is_written_reads_back(form, board, disturbances, line_end, encoding, packed):
    text = write(board, form)
    for name in disturbances:
        text = DISTURBANCES[name](text)
    data = text.replace("\n", line_end).encode(encoding)
    assert list(nonet.read(io.BytesIO(gzip.compress(data) if packed else data))) == [board]


@pytest.mark.parametrize("form", FORMS)
@given(several=st.lists(boards, min_size=2, max_size=3))
@settings(max_examples=20)
def test_several_read_back(form, several):
    between = "\n" if form in ("line", "json") else "\n\n"
    assert list(nonet.read(io.StringIO(between.join(write(board, form) for board in several)))) == several


@pytest.mark.parametrize("form", FORMS)
@given(seed=st.integers(), alphabet=st.sampled_from(["0-F", "A-P", "1-16", "0-15", "QWERTYUIOPASDFGH"]))
@settings(max_examples=20)
def test_other_alphabets_read_back(form, seed, alphabet):
    board = random_board(random.Random(seed), (4, 4))
    assert Board.parse(write(board, form, alphabet=alphabet)) == board


@pytest.mark.parametrize("form", ["line", "grid", "json"])
def test_the_largest_board_reads_back(form):
    board = Board([index % 257 for index in range(256 * 256)])
    assert Board.parse(write(board, form)) == board


def test_how_each_form_looks():
    board = Board.parse("1.3..4.2.1.34.2[14]")
    assert write(board, "line") == "1.3..4.2.1.34.2[14]"
    assert write(board, "rows").split("\n") == ["1.3.", ".4.2", ".1.3", "4.2[14]"]
    assert write(board, "csv").split("\n") == ["1,0,3,0", "0,4,0,2", "0,1,0,3", "4,0,2,[14]"]
    assert write(board, "grid").split("\n")[:2] == ["+-----+--------+", "| 1 . | 3    . |"]
    assert write(board, "pencilmarks").split("\n")[-2] == "| 4    1234 | 2    14   |"
    assert json.loads(write(board, "json"))["grid"][0] == [1, 0, 3, 0]


def test_a_rule_is_never_dropped():
    with pytest.raises(NonetError, match="cannot hold this puzzle's extra rules"):
        write(Board.parse(P).with_rules(AntiKnight()), "line")
    assert write(Board.parse(S).with_rules(AntiKnight()), "line") == S
    puzzle = Board.parse(P).with_rules(AntiKnight())
    assert [Board.parse(write(puzzle, form)) for form in ("fpuzzles", "link")] == [puzzle] * 2


def test_f_puzzles_json_over_several_lines():
    puzzle = Board.parse(P).with_rules(AntiKnight())
    assert Board.parse(json.dumps(json.loads(write(puzzle, "fpuzzles")), indent=1)) == puzzle


def test_version_1_of_our_json_keeps_opening():
    text = (STORED / "board_version_1.json").read_text()
    assert Board.parse(text) == Board.parse("1.3..4.2.1.34.2[14] box=1x4")
    with pytest.raises(ParseError, match="newer nonet"):
        Board.parse(text.replace('"version":1', '"version":4'))


def read_anything(data):
    with suppress(ParseError):
        for item in records(io.BytesIO(data)):
            assert isinstance(item, Record | Failure)
            assert isinstance(item, Record) or str(item.error).isprintable()


@given(st.binary() | st.text('0123456789.,;|-+[]{}"\n\t :#<>=AGx').map(str.encode))
@settings(max_examples=300)
def test_arbitrary_bytes(data):
    read_anything(data)


@given(st.integers().map(random.Random), st.sampled_from(FORMS))
@settings(max_examples=300)
def test_damaged_files(rng, form):
    data = bytearray(write(random_board(rng, rng.choice(BOXES[:16])), form).encode())
    for _ in range(rng.randint(1, 4)):
        at = rng.randrange(len(data) + 1)
        data[at : at + rng.randint(0, 3)] = rng.choices(b'0159.,|-[]{}":\n\t \x00\xff', k=rng.randint(0, 3))
    read_anything(bytes(data))


NOTES = st.text(st.sampled_from('ab5 ,;"\n#%/='), max_size=6)


@given(
    st.permutations(["puzzle", "solution", "source", "remark"]),
    st.lists(st.tuples(NOTES, NOTES), min_size=1, max_size=4),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_any_text_may_stand_in_the_other_columns_of_a_table(names, notes, delimiter, quoting):
    file = io.StringIO()
    table = csv.DictWriter(file, names, delimiter=delimiter, quoting=quoting)
    table.writeheader()
    table.writerows({"puzzle": P, "solution": S, "source": one, "remark": other} for one, other in notes)
    found = [(str(record.board), str(record.answer)) for record in records_in_text(file.getvalue())]
    assert found == [(P, S)] * len(notes)
