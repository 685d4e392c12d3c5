"""Published puzzles. The slow ones are only read here; benchmarks/variants.py solves them all."""

import json

import pytest

import nonet
from nonet import Board
from nonet.formats import write

pytestmark = pytest.mark.filterwarnings("ignore::nonet.NonetWarning")


def rows_of(shared, name):
    return [
        json.loads(line) for line in (shared / "corpus" / "variants" / name).read_text("utf-8").splitlines()
    ]


def answer(row, board):
    symbols = row["solution"]
    return board.with_cells(
        int(symbol) if board.size <= 9 else ord(symbol) - ord("A") + 1 for symbol in symbols
    )


def test_fpuzzles_links_give_their_recorded_solutions(shared):
    for row in rows_of(shared, "fpuzzles.jsonl"):
        board = Board.parse(row["url"])
        assert board == Board.parse(json.dumps(row["puzzle"])), row["name"]
        assert Board.parse(write(board, "link")) == board, row["name"]
        board = board.applied
        assert nonet.is_solution(answer(row, board), board), row["name"]
        if row["unique"] and row["name"] != "Solver needs SET":
            assert nonet.solve(board, unique=True) == answer(row, board), row["name"]


def test_iss_texts_accept_their_recorded_solutions(shared):
    for row in rows_of(shared, "iss.jsonl"):
        board = Board.parse(row["canonical"])
        if row["solution"]:
            assert nonet.is_solution(answer(row, board), board), row["name"]
        if any(mark in row["input"] for mark in "~<`:"):
            original = Board.parse(row["input"])
            assert (str(original), len(original.rules)) == (str(board), len(board.rules)), row["name"]


def test_iss_texts_are_written_with_their_own_rules(shared):
    rows = rows_of(shared, "iss.jsonl")
    boards = [Board.parse(row["canonical"]) for row in rows]
    restated = [board for board in boards if Board.parse(write(board, "iss")) != board]
    assert len(restated) == 1  # It lists a cell twice in a sum.
