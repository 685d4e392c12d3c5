"""Rows typed as arguments, and the habits of Windows."""

import sys

import pytest
from support import P, S
from written_forms import rows


@pytest.mark.parametrize("between", ["", " ", ","])
def test_nine_rows_are_one_puzzle_and_a_mistyped_one_is_named(nonet, between):
    typed = rows(P, "0", between)
    assert nonet("solve", *typed).lines == [S]
    assert "r6c1: 'o'" in nonet("solve", *typed[:5], "o" + typed[5][1:], *typed[6:]).err
    assert "row 6 has 8 cells" in nonet("solve", *typed[:5], typed[5][1 + len(between) :], *typed[6:]).err


@pytest.mark.parametrize("pattern", ["*.txt", "2024-01-*", "2024-01-0?.txt", "*"])
def test_a_pattern_that_the_shell_has_left_is_expanded_in_order(nonet, file, pattern):
    file(S, name="2024-01-02.txt")
    file(P, name="2024-01-01.txt")
    assert nonet("convert", pattern, "--to", "line").lines == [P, S]


def test_a_pattern_that_matches_nothing_is_a_missing_file(nonet):
    assert nonet("solve", "*.txt").is_one_complaint(2, "*.txt: no such file")


def test_a_puzzle_of_stars_is_no_pattern(nonet, file):
    file(P, name="1.txt")
    assert nonet("count", "1" + "*" * 15).lines == ["72"]


@pytest.mark.parametrize("ending", ["\x1a", "\r\n\x1a", "\r\n\x1a\r\n"])
def test_input_may_end_with_ctrl_z(nonet, ending):
    assert nonet("solve", stdin=P + ending) == (0, S + "\n", "")


def test_a_typist_on_windows_is_told_of_ctrl_z(nonet, monkeypatch):
    monkeypatch.setattr("nonet.cli.input.arguments.is_terminal", lambda stream: True)
    monkeypatch.setattr(sys, "platform", "win32")
    assert "then Ctrl-Z and Enter" in nonet("check", stdin=P).err
