from collections import Counter
from itertools import pairwise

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


@pytest.mark.parametrize(
    ("kind", "size", "grade"),
    [
        ("killer", 6, None),
        ("jigsaw", 6, None),
        ("small-samurai", 4, None),
        ("thermo+xv", 6, None),
        ("renban+x", 6, "hard"),
    ],
)
def test_a_seed_gives_the_same_on_any_backend(kind, size, grade):
    made = {nonet.generate(size, kind=kind, grade=grade, seed="a", backend=name) for name in ("auto", "sat")}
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
        ({"kind": "killer+"}, "no kind of puzzle is called ''"),
        ({"kind": "samurai+sandwich"}, "do not go together"),
    ],
)
def test_what_does_not_go_with_a_kind(arguments, message):
    with pytest.raises(ParseError, match=message):
        nonet.generate(**arguments)


RULES_OF = {
    "killer": {rules.Cage},
    "thermo": {rules.Thermo},
    "arrow": {rules.Arrow},
    "kropki": {rules.Difference, rules.Ratio},
    "xv": {rules.XV},
    "sandwich": {rules.Sandwich},
    "little-killer": {rules.LittleKiller},
    "whisper": {rules.Whisper},
    "renban": {rules.Renban},
    "x": {rules.Diagonal},
    "anti-knight": {rules.AntiKnight},
    "jigsaw": {rules.Jigsaw},
}
LINES = (rules.Thermo, rules.Arrow, rules.Whisper, rules.Renban)


def givens(board):
    return sum(map(bool, board.cells))


@pytest.mark.parametrize("kind", [*RULES_OF, "killer+x", "jigsaw+kropki", "arrow+whisper+xv+x"])
def test_an_easy_one_of_each_kind_has_its_rules_and_few_givens(kind):
    board = nonet.generate(kind=kind, grade="easy", seed=1)
    assert {*map(type, board.rules)} == set().union(*(RULES_OF[name] for name in kind.split("+")))
    assert nonet.rate(board).grade == "easy"
    assert givens(board) <= (0 if "killer" in kind.split("+") else 28 if kind in [*RULES_OF][-3:] else 15)


@pytest.mark.parametrize(
    ("kind", "size", "grade"),
    [
        ("killer", 9, "medium"),
        ("killer", 6, "hard"),
        ("kropki", 9, "hard"),
        ("arrow", 6, "medium"),
        ("x", 6, "hard"),
    ],
)
def test_a_kind_has_the_grade_that_was_asked_for(kind, size, grade):
    assert nonet.rate(nonet.generate(size, kind=kind, grade=grade, seed=1)).grade == grade


def test_clues_neither_overlap_nor_cross():
    for board in generate_many(3, kind="thermo+arrow+whisper+renban+kropki+xv+x", grade="easy", seed=1):
        lines = [rule.cells for rule in board.rules if isinstance(rule, LINES)]
        marks = [
            rule.cells for rule in board.rules if isinstance(rule, rules.Difference | rules.Ratio | rules.XV)
        ]
        diagonals = [[(step, step) for step in range(9)], [(8 - step, step) for step in range(9)]]
        middles = Counter(
            (a[0] + b[0], a[1] + b[1]) for path in lines + marks + diagonals for a, b in pairwise(path)
        )
        assert max(middles.values()) == max(Counter(cell for line in lines for cell in line).values()) == 1


def test_a_mixture_is_the_same_in_any_order_and_another_kind_has_other_answers():
    first, second, other = (
        nonet.generate(6, kind=kind, seed=1, grade="easy") for kind in ("xv+thermo", "Thermo + XV", "thermo")
    )
    assert first == second and nonet.solve(first).cells != nonet.solve(other).cells


@pytest.mark.parametrize(
    ("kind", "grade", "clues"),
    [
        ("killer", "medium", 0),
        ("thermo", None, 0),
        ("thermo", "easy", 0),
        ("xv", "easy", 9),
        ("arrow", None, 7),
    ],
)
def test_a_number_of_givens_is_met_exactly(kind, grade, clues):
    board = nonet.generate(6, kind=kind, grade=grade, clues=clues, seed=1)
    assert givens(board) == clues and grade in (None, nonet.rate(board).grade)


@pytest.mark.parametrize(("kind", "clues"), [("whisper", 0), ("x", 7)])
def test_too_few_givens_are_refused(kind, clues):
    with pytest.raises(nonet.Unreachable, match=f"needs {clues + 1} or more givens"):
        nonet.generate(kind=kind, clues=clues)


def test_a_kind_takes_symmetry_and_minimal():
    pattern = [*map(bool, nonet.generate(kind="whisper", grade="easy", symmetry="rotate180", seed=1).cells)]
    assert any(pattern) and pattern == pattern[::-1]
    assert nonet.redundant_clues(nonet.generate(6, kind="renban", minimal=True, seed=1)) == []


@pytest.mark.parametrize("grade", [None, "easy"])
def test_rules_that_make_one_puzzle_do_not_give_it_twice(grade):
    supply = generate_many(
        4, 4, rules=nonet.generate(4, kind="killer", grade="easy", seed=1).rules, grade=grade
    )
    next(supply)
    with pytest.raises(nonet.Unreachable, match="just one puzzle"):
        next(supply)


def test_small_boards_never_repeat():
    assert len(set(generate_many(200, 4, clues=16, seed=1))) == 200


@pytest.mark.parametrize("kind", [None, "jigsaw"])
def test_an_easy_6x6_suits_a_child(kind):
    for board in generate_many(3, 6, kind=kind, grade="easy", seed=1):
        assert givens(board) == 20 and nonet.rate(board).grade == "easy"
        assert all(0 < sum(bool(board.cells[at]) for at in house) < 6 for house in board.layout.house_indices)
    assert givens(nonet.generate(6, kind=kind, grade="easy", minimal=True, seed=1)) < 14
