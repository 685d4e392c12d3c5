"""What a link tells a player, and that those words are no rule when it is read again."""

import json
import re
from urllib.parse import unquote

import pytest
from rule_cases import CASES, Draw
from support import STORED, P, S

import nonet
from nonet import Board, NonetWarning, rules
from nonet.api.writing import relabelled, written
from nonet.formats import Record, write
from nonet.formats.editors import lzstring, writing
from nonet.formats.editors.links import read_link
from nonet.unapplied import PROSE, UnappliedPart

pytestmark = pytest.mark.filterwarnings("ignore::nonet.NonetWarning")

A, B, C, D = TOP = [(0, column) for column in range(4)]
EMPTY = Board([0] * 16)
KNIGHT = "Anti-knight: Cells a knight's move apart"


def link_of(board, **texts):
    return written(Record(board, **texts), "sudokupad")


def unpacked(link):
    payload = re.match(r"https://sudokupad.app/(?:fpuzzles|scl)([^?/]+)", link)[1]
    return json.loads(lzstring.decompress(unquote(payload)))


def told(link):
    puzzle = unpacked(link)
    return puzzle.get("ruleset") or puzzle["metadata"]["rules"]


@pytest.mark.parametrize("name", CASES)
def test_every_rule_is_told_and_the_words_read_back_as_no_part(name):
    board = Board([0] * 36, rules=[CASES[name](Draw(1, 6))[0]])
    link = link_of(board, answer=Board([1, 2] * 18))
    assert len(told(link).splitlines()) > 1
    if "/fpuzzles" in link:
        again = read_link(link)
        assert not again.board.unapplied and again.rules_text is None
        assert re.sub(r" \([a-z ]+\):", ":", told(link)).startswith(nonet.describe(again.board))


def test_words_that_are_not_true_of_the_board_are_a_part():
    words = nonet.describe(EMPTY.with_rules(rules.AntiKnight()))
    assert not read_link(
        write(EMPTY.with_rules(rules.AntiKnight()), "link", rules_text=words)
    ).board.unapplied
    for text in (words, f"{nonet.describe(EMPTY)}\nLines are magic.", "greater than (r4c1 r4c2)"):
        assert read_link(write(EMPTY, "link", rules_text=text)).board.unapplied


def test_undrawn_rules_are_told_beside_a_setters_prose():
    board = EMPTY.with_rules(rules.AntiKnight(), rules.Thermo(TOP)).with_unapplied(
        UnappliedPart(PROSE, "Go! ")
    )
    link = link_of(board)
    assert told(link).startswith("Go! \n\n") and KNIGHT in told(link) and "Thermo" not in told(link)
    again = read_link(link)
    assert (again.board, again.rules_text) == (board, "Go! ")
    assert told(writing.write_sudokupad(again)) == told(link)


def test_lines_are_named_by_their_colours():
    board = Board([0] * 81, rules=[rules.Whisper(TOP), rules.Whisper(TOP, gap=4), rules.Renban(TOP)])
    for link in link_of(board), link_of(board.with_rules(rules.AntiTaxicab())):
        assert re.findall(r"\((\w+)\):", told(link)) == ["green", "orange", "pink"]
    assert len({line["outlineC"] for line in unpacked(link_of(board))["line"]}) == 3


def test_a_drawn_link_lists_the_clues_that_its_marks_do_not_convey():
    text = told(link_of(EMPTY.with_rules(rules.SumLine(TOP, 5), rules.Thermo(TOP[:2])), rules_text="Enjoy."))
    assert text.endswith("Sum line, total 5, from end to end: r1c1 r1c2 r1c3 r1c4.") and "Thermo" not in text


def test_a_link_has_the_solution():
    assert str(read_link(write(Board.parse(P), "sudokupad")).answer) == S
    samurai = nonet.generate(kind="small-samurai", seed=1)
    rows = "".join(nonet.solve(samurai).rows()).replace("#", ".")
    assert unpacked(link_of(samurai))["metadata"]["solution"] == rows


def test_a_wrong_stored_solution_is_replaced():
    with pytest.warns(NonetWarning, match="stored solution breaks a rule"):
        assert str(read_link(link_of(Board.parse(P), answer=Board.parse(S[::-1]))).answer) == S


@pytest.mark.parametrize("board", [EMPTY, EMPTY.with_unapplied(UnappliedPart(PROSE, "Magic."))])
def test_one_of_several_solutions_is_not_passed_off_as_the_answer(board):
    with pytest.warns(NonetWarning, match="no solution to check against"):
        assert "solution" not in unpacked(link_of(board))


def test_new_prose_for_an_unapplied_rule_is_unapplied_too():
    record = Record(EMPTY.with_unapplied(UnappliedPart(PROSE, "Magic.")), title="Old", author="Ann")
    again = Board.parse(written(record := relabelled(record, "New", None, "Lines are magic."), "json"))
    assert again.unapplied_parts == (UnappliedPart(PROSE, "Lines are magic."),)
    assert (record.title, record.author) == ("New", "Ann")


@pytest.mark.parametrize("name", ["players-links-1.txt", "players-links-2.txt"])
def test_the_words_in_released_links_stay_known(name):
    links = (STORED / name).read_text().split()
    assert links and all(told(link) and not read_link(link).board.unapplied for link in links)
