import json
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import run_nonet

import nonet
from nonet import Board, NonetWarning, ParseError, rules
from nonet.cli import main
from nonet.formats import records_in_text, write
from nonet.formats.editors import lzstring
from nonet.formats.editors.fpuzzles_rules import KEYS

TOP = [(0, column) for column in range(4)]


def puzzle(size=4, cells=None, **keys):
    grid = [[(cells or {}).get((row, column), {}) for column in range(size)] for row in range(size)]
    return json.dumps({"size": size, "grid": grid, **{key.replace("_", "+"): keys[key] for key in keys}})


def lines(*paths, **fields):
    return [{"lines": [path.split() for path in paths], **fields}]


def marks(cells, **fields):
    return [{"cells": cells.split(), **fields}]


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        (
            {"diagonal_": True, "antiking": False, "renban": [], "mystery": None},
            [rules.Diagonal(rising=True)],
        ),
        ({"killercage": marks("R1C1 R1C2", value="7")}, [rules.Cage(TOP[:2], 7)]),
        ({"killercage": marks("R1C1 R1C2", value=7)}, [rules.Cage(TOP[:2], 7)]),
        (
            {"killercage": marks("R1C1 R1C2", value="0") + marks("R1C3", value="")},
            [rules.Cage(TOP[:2]), rules.Cage(TOP[2:3])],
        ),
        (
            {"thermometer": lines("R1C1 R1C2", "R1C1 R2C1")},
            [rules.Thermo(TOP[:2]), rules.Thermo([(0, 0), (1, 0)])],
        ),
        ({"whispers": lines("R1C1 R1C2", value="1")}, [rules.Whisper(TOP[:2], gap=1)]),
        ({"doublearrow": lines("R1C1 R1C2")}, []),
        ({"arrow": lines("R1C1 R1C2 R1C3", "R1C1", cells=["R1C1"])}, [rules.Arrow(TOP[:3])]),
        ({"arrow": lines("R1C1 R2C1", cells=["R1C1", "R1C2"])}, [rules.PillArrow([(1, 0)], TOP[:2])]),
        ({"arrow": marks("R1C1")}, []),
        ({"sandwichsum": [{"cell": "R1C0", "value": "0"}, {"cell": "R2C0"}]}, [rules.Sandwich(TOP, 0)]),
        ({"xsum": [{"cell": "R1C5", "value": "6"}]}, [rules.XSum(TOP[::-1], 6)]),
        (
            {"skyscraper": [{"cell": "R5C1", "value": 2}]},
            [rules.Skyscraper([(3, 0), (2, 0), (1, 0), (0, 0)], 2)],
        ),
        (
            {"littlekillersum": [{"cell": "R0C2", "direction": "DR", "value": "5"}]},
            [rules.LittleKiller([(0, 2), (1, 3)], 5)],
        ),
        ({"xv": marks("R1C1 R1C2", value="v")}, [rules.XV(TOP[:2], 5)]),
        ({"xv": marks("R1C1 R1C2"), "negative": ["xv"]}, [rules.AntiXV(exempt=[TOP[:2]])]),
        (
            {"ratio": marks("R1C2 R1C1", value="3"), "negative": ["ratio"], "nonconsecutive": True},
            [
                rules.Ratio(TOP[1::-1], 3),
                rules.NonConsecutive(exempt=[TOP[:2]]),
                rules.AntiRatio(3, exempt=[TOP[:2]]),
            ],
        ),
        ({"negative": ["ratio"]}, [rules.AntiRatio(2)]),
        (
            {"minimum": [{"cell": "R1C1"}], "cells": {(0, 1): {"extreme": "Minimum"}}},
            [rules.Minimum(TOP[:2])],
        ),
        (
            {"cells": {(0, 0): {"parity": "Odd", "c": "#FFFFFF", "highlight": "#FFA0A0"}}},
            [rules.Odd(TOP[:1])],
        ),
        ({"negative": ["foglight"], "ruleset": " \n", "id": 7, "source": "a book"}, []),
        ({"cage": marks("R1C1", value="antiknight: true")}, [rules.AntiKnight()]),
        ({"cage": marks("R1C1", value="antiking: false") + marks("R1C2", value="FOW")}, []),
        ({"antiking": True, "ruleset": "anti king"}, [rules.AntiKing()]),
        *(
            ({key: [{"cell": "R0C2", "direction": "DL", "value": value}]}, [])
            for key in ("littlekillersum", "xsum", "skyscraper", "sandwichsum")
            for value in ("?", "0")
            if (key, value) != ("sandwichsum", "0")
        ),
        ({"quadruple": marks("R1C1 R1C2 R2C1 R2C2", values=[])}, []),
        (
            {
                "line": lines("R1C1 R1C2", fromConstraint="Renban"),
                "cage": marks("R1C1", value="msgcorrect: Yes"),
            },
            [],
        ),
    ],
)
@pytest.mark.filterwarnings("error")
def test_keys_become_rules(keys, expected):
    board = Board.parse(puzzle(**keys))
    assert board == Board([0] * 16, rules=expected)
    assert set(Board.parse(write(board, "fpuzzles")).rules) == set(expected)


def test_givens_and_pencilmarks():
    cells = {
        (0, 0): {"value": 3, "given": True},
        (0, 1): {"givenPencilMarks": [1, 2]},
        (0, 2): {"givenPencilMarks": None},
    }
    board = Board.parse(puzzle(cells=cells))
    assert str(board) == "3[12].............."
    assert Board.parse(write(board, "link")) == board


def test_a_jigsaw_stores_only_the_cells_that_moved():
    board = Board.parse(
        puzzle(cells={(0, 2): {"region": 0}, (1, 1): {"region": 1}}, regionsumline=lines("R1C3 R1C4"))
    )
    jigsaw, line = board.rules
    assert board.box == (1, 4)
    assert jigsaw.regions[:2] == (((0, 0), (0, 1), (0, 2), (1, 0)), ((0, 3), (1, 1), (1, 2), (1, 3)))
    assert line.regions == jigsaw.regions
    assert Board.parse(write(board, "link")) == board


def test_no_regions_is_a_latin_square():
    board = Board.parse(
        puzzle(cells={(row, column): {"region": None} for row in range(4) for column in range(4)})
    )
    assert nonet.count_solutions(board, limit=1000) == 576


@pytest.mark.parametrize(
    "board", [Board([0] * 36, box=(3, 2)), Board([0] * 25), Board([0] * 36, box=(1, 6)), Board([1])]
)
def test_box_shapes_survive_export(board):
    assert Board.parse(write(board, "link")) == board


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"arrow": lines("R1C1 R2C1", cells=["R1C2", "R1C1"])}, "not reading order"),
        ({"cells": {(0, 0): {"region": None}}}, "has 3 cells, not 4"),
        ({"cells": {(0, 2): {"region": 0}, (1, 1): {"region": 1}}, "disjointgroups": True}, "usual boxes"),
    ],
)
def test_doubtful_input_gives_a_warning(keys, message):
    with pytest.warns(NonetWarning, match=message):
        assert not any(Board.parse(puzzle(**keys)).cells)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"cage": marks("R1C1", value="norowcol: true")}, "'norowcol' lifts the rule"),
        ({"cells": {(1, 0): {"value": 5, "given": True}}}, "r2c1: 5 is not a digit from 1 to 4"),
        ({"renban": lines("R1C1") + lines("R1C4 R1C5")}, "renban 2: r1c5 is off a 4x4 board"),
        ({"odd": [{"cell": "A1"}]}, "odd 1: expected a cell such as R1C1, found 'A1'"),
        ({"xsum": [{"cell": "R0C0", "value": 3}]}, "R0C0 is not just outside a row or column"),
        ({"littlekillersum": [{"cell": "R0C1", "direction": "UL", "value": 3}]}, "does not enter the board"),
    ],
)
def test_bad_input_names_the_place_and_the_cause(keys, message):
    with pytest.raises(ParseError, match=message):
        Board.parse(puzzle(**keys))


JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-2, 7)
    | st.floats()
    | st.sampled_from(["", "X", "3", "DR", "R1C1", "R2C2", "R0C1"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from(["cell", "cells", "lines", "value", "values", "direction", "cloneCells"]), inner
        )
    ),
    max_leaves=8,
)


@given(JSON)
@pytest.mark.filterwarnings("ignore::nonet.NonetWarning")
def test_no_value_gets_past_with_another_error(value):
    for key in [*KEYS, "line", "circle", "cage", "title", "solution", "ruleset"]:
        try:
            board = Board.parse(json.dumps({"size": 2, "grid": [[{}, {}], [{}, {}]], key: [value]}))
        except ParseError as error:
            assert key in str(error)
        else:
            assert board.size == 2
            if board.unapplied:
                assert Board.parse(write(board, "fpuzzles")) == board


BOARD = Board.parse("1" + "." * 15).with_rules(
    rules.Thermo(TOP), rules.Cage([(1, 0), (2, 0)], 7), rules.Diagonal()
)
PAYLOAD = write(BOARD, "link").partition("?load=")[2]


@pytest.mark.parametrize(
    "link",
    [
        f"https://f-puzzles.com/?load={PAYLOAD}",
        f"f-puzzles.com/?load={quote(PAYLOAD, safe='')}%3D%3D",
        f"https://sudokupad.app/fpuzzles{PAYLOAD}?setting-nogrid=1",
        f"https://sudokupad.app/fpuz{PAYLOAD}",
        f"https://app.crackingthecryptic.com/sudoku/?puzzleid=fpuzzles{PAYLOAD}&x=1",
        f"  {PAYLOAD.replace('+', ' ')}==\n",
    ],
)
def test_forms_of_a_link(link):
    board = Board.parse(link)
    assert (board.cells, set(board.rules)) == (BOARD.cells, set(BOARD.rules))


@pytest.mark.parametrize(
    ("link", "message"),
    [
        ("https://f-puzzles.com/?id=abcd1234", "works offline; pass the setter's long link"),
        ("https://sudokupad.app/abcd1234", "works offline; pass the setter's long link"),
        ("https://sudokupad.app/fpuzzler-of-the-week", "holds no puzzle in a form that nonet reads"),
        ("https://sudokupad.app/sclerosis-of-the-killer-cage", "holds no puzzle in a form that nonet reads"),
        ("https://example.org/play?load=my-save", "holds no puzzle in a form that nonet reads"),
        ("https://sudokupad.app/scf" + "Ab3" * 12, "is in a packed form that nonet does not read"),
        ("https://f-puzzles.com/?load=" + lzstring.compress("{ce:[[,,]]}"), "or holds another format"),
        ("https://tinyurl.com/abcd1234", "works offline; pass the setter's long link"),
        (f"https://sudokupad.app/scl{PAYLOAD}", "a drawing, not the rules; pass the setter's long link"),
        (f"https://f-puzzles.com/?load={PAYLOAD[:-20]}", "damaged: it ends too soon"),
        (f"https://f-puzzles.com/?load={PAYLOAD[:30]}{PAYLOAD[31:]}", "damaged"),
        (f"https://f-puzzles.com/?load={PAYLOAD[:30]}!", "damaged: it holds the character '!'"),
        ("N4IgHiBcDMC+Q===", "a 'size' and a 'grid'"),
    ],
)
def test_a_link_that_cannot_be_read_says_what_to_do(link, message):
    with pytest.raises(ParseError, match=message):
        Board.parse(link)


def test_decompression_is_capped():
    # Each code repeats the last piece and one more character, so 8 kB unpack to 12 MB.
    codes = [(0, 2), (ord("x"), 8), *((length, length.bit_length()) for length in range(4, 5004))]
    bits = "".join(f"{code:0{width}b}"[::-1] for code, width in codes)
    alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
    payload = "".join(alphabet[int(bits[start : start + 6], 2)] for start in range(0, len(bits), 6))
    with pytest.raises(ParseError, match="unpacks to more than 8,000,000 characters"):
        Board.parse(f"https://f-puzzles.com/?load={payload}")


@given(st.text("ab{", max_size=200))
def test_compression_round_trip(text):
    assert lzstring.decompress(lzstring.compress(text)) == text


def test_compression_matches_the_editor():
    assert lzstring.compress('{"x":3}').rstrip("A") == "N4IgHiBcDMC+Q"


@pytest.mark.parametrize(
    ("extra", "message"),
    [
        ([rules.Sum(TOP[:2], 5)], r"no form for sum 5 \(r1c1 r1c2\)"),
        ([rules.NonConsecutive(), rules.Ratio(TOP[:2])], "exactly the pairs with a dot are exempt"),
        ([rules.AntiRatio(3)], "forbidden ratios are those on the dots"),
        ([rules.AntiXV(), rules.XV(TOP[:2], 5)], "every X and V is exempt"),
        ([rules.AntiRatio(2), rules.Ratio(TOP[:2]), rules.Ratio(TOP[2:], 3)], "no form for anti ratio 2"),
        ([rules.XSum(TOP, 0)], "no form for X sum 0"),
        ([rules.Modular(TOP, modulus=2)], "there the modulus is 3"),
        ([rules.Maximum(TOP[:1]), rules.Maximum(TOP[1:2])], "would merge"),
        ([rules.RegionSumLine(TOP, regions=[TOP[:1], TOP[1:]])], "the board's own regions"),
    ],
)
def test_export_refuses_what_would_change_the_puzzle(extra, message):
    with pytest.raises(ParseError, match=message):
        write(Board([0] * 16, rules=extra), "fpuzzles")


def test_the_command_takes_a_link_and_writes_one():
    link = run_nonet(
        "convert", "--to", "link", stdin=json.dumps(json.loads(write(BOARD, "fpuzzles")), indent=2)
    ).stdout
    assert run_nonet("count", link.strip()).stdout.split() == [str(nonet.count_solutions(BOARD))]


@pytest.mark.parametrize(("gap", "vanishes"), [(None, False), (5, False), (4, False), (3, True), (6, True)])
def test_a_whisper_that_the_editor_would_drop_is_written_with_a_warning(gap, vanishes, recwarn):
    board = Board([0] * 81, rules=[rules.Whisper(TOP, gap=gap)])
    assert Board.parse(write(board, "link")) == board
    assert ["will vanish" in str(warning.message) for warning in recwarn] == [True] * vanishes


@pytest.mark.parametrize("form", ["link", "fpuzzles"])
def test_an_export_keeps_its_title_author_and_rules(form, tmp_path, capsys):
    (path := tmp_path / "mine.json").write_text(puzzle(title="Tête", author="Me", ruleset="Be odd."))
    assert main(["convert", str(path), "--to", form]) == 0
    (record,) = records_in_text(capsys.readouterr().out)
    assert (record.title, record.author, record.rules_text) == ("Tête", "Me", "Be odd.")
