import pytest
from support import is_connected

import nonet
from nonet import ParseError, rules
from nonet.generation import generate_many


@pytest.mark.parametrize("symmetry", [None, "rotate180"])
def test_a_killer_has_only_cages(symmetry):
    for board in generate_many(3, kind="killer", seed=1, symmetry=symmetry):
        cages = {frozenset(cage.cells) for cage in board.rules}
        assert not any(board.cells) and nonet.count_solutions(board, limit=2) == 1
        assert sorted(cell for cage in cages for cell in cage) == list(board.layout.positions)
        assert all(2 <= len(cage) <= 5 and is_connected(set(cage)) for cage in cages)
        turned = {frozenset((8 - row, 8 - column) for row, column in cage) for cage in cages}
        assert (turned == cages) == bool(symmetry)


@pytest.mark.parametrize("size", [5, 6, 9])
def test_each_jigsaw_has_regions_of_its_own(size):
    boards = list(generate_many(2, size, kind="jigsaw", seed=1))
    assert boards[0].rules != boards[1].rules
    for board in boards:
        [jigsaw] = board.rules
        assert board.box == (1, size) and nonet.redundant_clues(board) == []
        assert all(len(region) == size and is_connected(set(region)) for region in jigsaw.regions)
        assert set(jigsaw.regions).isdisjoint(nonet.Layout.square(size).boxes)


def test_a_samurai_is_unique_and_symmetric():
    board = nonet.generate(kind="samurai", seed=1, symmetry="rotate180")
    givens = [*map(bool, board.cells)]
    assert len(givens) == 369 and givens == givens[::-1] and nonet.count_solutions(board, limit=2) == 1


@pytest.mark.parametrize(("kind", "size"), [("killer", 6), ("jigsaw", 6), ("small-samurai", 4)])
def test_a_seed_gives_the_same_on_any_backend(kind, size):
    made = {nonet.generate(size, kind=kind, seed="a", backend=backend) for backend in ("auto", "sat")}
    assert len(made) == 1 and nonet.generate(size, kind=kind, seed="b") not in made


def test_kinds_take_rules_clues_and_grades():
    killer = nonet.generate(6, kind="killer", rules=[rules.Diagonal()], seed=1)
    assert killer.rules[0] == rules.Diagonal() and nonet.count_solutions(killer, limit=2) == 1
    assert sum(map(bool, nonet.generate(6, kind="jigsaw", clues=12, seed=1).cells)) == 12
    assert nonet.rate(nonet.generate(6, kind="jigsaw", grade="easy", seed=1)).grade == "easy"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"kind": "kakuro"}, "no kind of puzzle is called 'kakuro'"),
        ({"kind": "killer", "clues": 5}, "no givens"),
        ({"kind": "killer", "size": 16}, "from 4 to 12"),
        ({"kind": "jigsaw", "hard": True}, "neither hard"),
        ({"kind": "samurai", "size": 6}, "boxes of 3x3"),
    ],
)
def test_what_does_not_go_with_a_kind(arguments, message):
    with pytest.raises(ParseError, match=message):
        nonet.generate(**arguments)
