import pytest

import nonet
from nonet import ParseError, TimeLimit, Unreachable, generate, rate
from nonet.generation import generate_many, generator
from nonet.rules import AntiKnight, Thermo

GRADES = ["easy", "medium", "hard", "expert", "extreme"]


def test_grades_get_equal_shares_of_minimal_symmetric_puzzles():
    puzzles = list(generate_many(7, seed=1, grade="all", symmetry="rotate180"))
    assert [rate(puzzle).grade for puzzle in puzzles] == ["easy", "easy", "medium", *GRADES[1:]]
    for puzzle in puzzles:
        assert [*map(bool, puzzle.cells)] == [*map(bool, puzzle.cells[::-1])]
        assert nonet.minimize(puzzle, symmetry="rotate180") == puzzle


@pytest.mark.parametrize("rating", [(1, 1), (2.55, 2.85), (6.5, 6.7), (8.3, 8.5), (7.2, float("inf"))])
def test_a_range_of_ratings(rating):
    assert rating[0] <= rate(generate(seed=1, rating=rating)).value <= rating[1]


@pytest.mark.parametrize(
    ("asked", "name"), [("x_wing", "X-wing"), ("kite", "two-string kite"), ("Naked Pair", "naked pair")]
)
def test_a_technique_alone_is_the_hardest_step(asked, name):
    solve = nonet.steps(generate(seed=1, technique=asked))
    assert max(solve, key=lambda step: step.rating).technique == name


def test_a_technique_within_a_grade():
    puzzle = generate(seed=1, grade="expert", technique="hidden pair")
    assert rate(puzzle).grade == "expert"
    assert "hidden pair" in {step.technique for step in nonet.steps(puzzle)}


def test_an_order_keeps_to_a_number_of_clues():
    puzzle = generate(seed=1, grade="hard", clues=28)
    assert (81 - puzzle.cells.count(0), rate(puzzle).grade) == (28, "hard")


@pytest.mark.parametrize(
    "options",
    [
        {"size": 6, "grade": "hard"},
        {"size": 12, "grade": "easy"},
        {"rules": [AntiKnight()], "grade": "medium"},
    ],
)
def test_other_boards_are_graded_by_their_steps(options):
    puzzle = generate(seed=1, **options)
    low, high = {"easy": (1, 1.5), "medium": (1.6, 2.5), "hard": (2.6, 4.4)}[options["grade"]]
    assert low <= max(step.rating for step in nonet.steps(puzzle)) <= high


def test_a_variant_can_be_made_to_need_its_rules():
    puzzle = generate(6, seed=1, rules=[Thermo([(0, 0), (1, 1), (2, 2)])], technique="range")
    assert "range" in {step.technique for step in nonet.steps(puzzle)}


def test_one_seed_gives_each_order_its_own_solutions():
    orders = [{}, {"rating": (1, 1.5)}, {"technique": "pointing"}, {"grade": "easy", "symmetry": "mirror"}]
    orders += [{"grade": grade} for grade in GRADES]
    assert len({nonet.solve(generate(seed=7, **order)) for order in orders}) == len(orders)


def test_a_seed_gives_the_same_on_any_backend_and_among_any_others():
    first, _, third, _ = generate_many(4, seed="spring", grade=["easy", "hard"])
    assert first == generate(seed="spring", grade="easy", backend="sat")
    assert third == generate(seed="spring", grade="hard")


def test_an_order_never_repeats_a_class():
    puzzles = list(generate_many(15, 4, seed=1, grade="easy"))
    assert len({nonet.canonical(puzzle) for puzzle in puzzles}) == 15


@pytest.mark.parametrize(
    "order",
    [
        {"grade": "easy", "technique": "X-wing"},
        {"grade": "easy", "rating": (3, 4)},
        {"grade": "hard", "minimal": False},
        {"rating": (1.3, 1.4)},
        {"rating": (12, 13)},
        {"technique": "direct claiming"},
        {"technique": "one rule"},
    ],
)
def test_an_impossible_order_is_refused_before_any_search(order):
    with pytest.raises(Unreachable, match="no puzzle has"):
        generate(timeout=0, **order)


def test_a_search_gives_up(monkeypatch, counting_clock):
    with pytest.raises(Unreachable, match="puzzles that were tried has grade extreme"):
        generate(2, seed=1, grade="extreme")
    with pytest.raises(TimeLimit):
        generate(seed=1, rating=(11.5, 11.9), timeout=0.05)
    monkeypatch.setattr(generator, "PATIENCE", 0.05)
    with pytest.raises(Unreachable, match="widen the order"):
        generate(seed=1, rating=(11.5, 11.9))


@pytest.mark.parametrize(
    ("order", "words"),
    [
        ({"grade": "evil"}, "choose from easy"),
        ({"technique": "pair"}, "choose from direct hidden pair, naked pair"),
        ({"rating": 3}, "two numbers"),
        ({"rating": (4, 3)}, "must rise"),
        ({"rating": (float("nan"), 3)}, "must rise"),
    ],
)
def test_a_malformed_order_is_named(order, words):
    with pytest.raises(ParseError, match=words):
        generate(**order)


@pytest.mark.parametrize(("kind", "grade"), [("killer", "easy"), ("killer", "hard"), ("jigsaw", "medium")])
def test_a_kind_is_graded_with_its_own_rules(kind, grade):
    puzzle = generate(6, seed=1, kind=kind, grade=grade)
    assert puzzle.rules and rate(puzzle).grade == grade
