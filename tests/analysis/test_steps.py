import json
import pickle
import random
from dataclasses import dataclass

import pytest
from support import P, S, all_4x4_grids, changed

import nonet
from nonet import Board, MultipleSolutions, ParseError, TimeLimit, Unsolvable, hint, mistakes, steps
from nonet.generation import complete_grid
from nonet.rules import AntiKnight, Cage, ExtraCells, Rule, Thermo
from nonet.rules.primitives import Table

TWO_WAYS = ".....1..1.43.31."
NEEDS_ELIMINATIONS = "6.....8.3.4.7.................5.4.7.3..2.....1.6.......2.....5.....8.6......1...."


def played(board, solve):
    """The digits after these steps, each of which must make some change."""
    digits, gone = dict(zip(board.layout.positions, board.cells, strict=True)), set()
    for step in solve:
        assert step.placements or step.eliminations
        assert not any(digits[cell] for cell, _ in step.placements + step.eliminations)
        assert gone.isdisjoint(step.placements + step.eliminations)
        gone.update(step.eliminations)
        digits.update(step.placements)
    return tuple(digits.values())


def as_far_as_they_go(board, techniques=None):
    found = []
    try:
        found.extend(steps(board, techniques=techniques))
    except MultipleSolutions:
        return found, False
    return found, True


@pytest.mark.parametrize("puzzle", [P, NEEDS_ELIMINATIONS])
def test_steps_solve_the_puzzle_and_agree_with_its_rating(puzzle):
    board, solve = Board.parse(puzzle), list(steps(puzzle))
    assert played(board, solve) == nonet.solve(board).cells == solve[-1].after.cells
    assert max(step.rating for step in solve) == nonet.rate(puzzle).value


def test_a_hint_is_the_first_step():
    step = hint(P)
    assert step == next(steps(P)) == pickle.loads(pickle.dumps(step))
    assert isinstance(step, nonet.Step)
    assert (step.where, step.technique, step.placements) == ("box 2", "hidden single", (((0, 5), 8),))
    assert str(step) == "Hidden single: 8 has only one place in box 2, so r1c6 is 8."


def test_following_hints_finishes_the_grid():
    progress = Board.parse(P)
    while step := hint(P, progress=progress):
        progress = step.after
    assert str(progress) == S
    assert hint(S) is None and list(steps(S)) == []


def test_a_hint_builds_on_the_players_pencil_marks():
    step = next(step for step in steps(NEEDS_ELIMINATIONS) if step.eliminations)
    before = step.after.with_candidates(None)
    marks = nonet.basic_candidates(before)
    assert hint(NEEDS_ELIMINATIONS, progress=before.with_candidates(marks)) == step
    for (row, column), digit in step.eliminations:
        marks[9 * row + column] -= {digit}
    following = hint(NEEDS_ELIMINATIONS, progress=before.with_candidates(marks))
    assert following == hint(NEEDS_ELIMINATIONS, progress=step.after)
    assert set(following.eliminations).isdisjoint(step.eliminations)


@pytest.mark.parametrize(
    ("digit", "words"), [("1", "clashes with nothing yet"), ("5", "already in row 1 and box 1")]
)
@pytest.mark.parametrize("grid", [P, "." * 81], ids=["with the givens", "entries alone"])
def test_a_mistake_is_found_and_no_given_is_blamed(grid, digit, words):
    progress = changed(changed(grid, 1, 3, digit), 1, 4, "6")
    assert mistakes(progress, P) == [(0, 2)]
    with pytest.raises(Unsolvable, match=f"^the entry in r1c3 is wrong.*{words}$"):
        hint(P, progress=progress)


def test_pencil_marks_without_the_right_digit_are_a_mistake():
    assert mistakes(f"53[12]{P[3:]}", P) == [(0, 2)]
    assert mistakes(f"53[14]{P[3:]}", P) == []


def test_mistakes_are_the_entries_that_no_solution_has():
    rng = random.Random(1)
    for _ in range(60):
        givens = [digit * (rng.random() < 0.25) for digit in rng.choice(all_4x4_grids())]
        grids = [
            grid for grid in all_4x4_grids() if all(g in (0, d) for g, d in zip(givens, grid, strict=True))
        ]
        entries = [given or rng.randint(1, 4) * (rng.random() < 0.3) for given in givens]
        wrong = [i for i, digit in enumerate(entries) if digit and all(grid[i] != digit for grid in grids)]
        assert mistakes(Board(entries), Board(givens)) == [divmod(index, 4) for index in wrong]


def test_entries_from_different_solutions_are_named_together():
    with pytest.raises(Unsolvable, match="r1c1 and r1c3 each fit some solution"):
        hint(TWO_WAYS, progress="2.2." + "." * 12)


def test_a_saved_game_supplies_its_progress():
    assert hint(f":0000:x:{P[:5]}+8{P[6:]}:::") == hint(P, progress=changed(P, 1, 6, "8")) != hint(P)
    assert mistakes(f":0000:x:{P[:2]}+1{P[3:]}:::", P) == [(0, 2)]


def test_progress_is_read_in_the_puzzles_symbols():
    solution = complete_grid(16, seed=1)
    text = "".join("0123456789ABCDEF"[digit - 1] for digit in solution.cells)
    cell = text.index("5")
    puzzle = text[:cell] + "." + text[cell + 1 :]
    assert mistakes("." * cell + "5" + "." * (255 - cell), puzzle) == []


@pytest.mark.parametrize(
    ("progress", "words"),
    [
        (changed(P, 1, 1, "1"), "changes the given in r1c1"),
        ("." * 16, "has 16 cells"),
        ("53!", "the progress: "),
    ],
)
def test_progress_of_another_puzzle_is_refused(progress, words):
    with pytest.raises(ParseError, match=words):
        mistakes(progress, P)


@pytest.mark.parametrize("digit", "15")
def test_an_unsolvable_puzzle_is_no_fault_of_the_player(digit):
    with pytest.raises(Unsolvable, match="the puzzle itself has no solution"):
        mistakes(changed(P, 1, 3, digit), changed(P, 1, 3, digit))


def test_steps_stop_where_solutions_part():
    solve, is_finished = as_far_as_they_go(TWO_WAYS)
    assert (str(solve[-1].after), is_finished) == (".4.1.1.412434312", False)
    with pytest.raises(MultipleSolutions, match="differ in r1c1, r1c3, r2c1 and r2c3"):
        hint(solve[-1].after)


def test_a_timeout_stops_a_solve():
    with pytest.raises(TimeLimit):
        list(steps(P, timeout=0))


def test_basic_candidates_look_no_further_than_the_cells_in_sight():
    assert nonet.basic_candidates(P)[:4] == [{5}, {3}, {1, 2, 4}, {2, 6}]
    assert nonet.basic_candidates(Board([1] + [0] * 15, rules=[AntiKnight()]))[6] == {2, 3, 4}


def test_every_rule_is_followed_to_the_true_candidates(every_rule):
    rng = random.Random(2)
    for rule in every_rule:
        grids = [solution.cells for solution in nonet.iter_solutions(Board([0] * 16, rules=[rule]))]
        if not grids:
            continue
        board = Board([digit * (rng.random() < 0.15) for digit in rng.choice(grids)], rules=[rule])
        true = dict(zip(board.layout.positions, nonet.true_candidates(board), strict=True))
        solve, _ = as_far_as_they_go(board)
        assert not any(digit in true[cell] for step in solve for cell, digit in step.eliminations), rule
        assert played(board, solve) == tuple(min(each) * (len(each) == 1) for each in true.values()), rule


def test_a_step_names_the_rule_that_forces_it():
    step = hint(Board([0] * 81, rules=[Cage([(0, 0), (0, 1)], 4)]))
    assert str(step) == (
        "Cage combinations: the 4 cage at r1c1 needs 4 from 2 cells, which leaves only 1+3, "
        "so r1c1 and r1c2 hold 1 and 3, and no other cell of box 1 or row 1 can be 1 or 3."
    )
    assert step.rules == (Cage([(0, 0), (0, 1)], 4),)


def test_a_core_holds_by_the_rules_and_houses_that_it_names():
    board = nonet.generate(
        6, seed=3, rules=[Thermo([(0, 0), (1, 1), (2, 2)]), Thermo([(5, 0), (4, 1), (4, 2), (4, 3)])]
    )
    cages = [Cage([(0, 0), (0, 1), (0, 2)], 9), Cage([(0, 3), (0, 4)], 8)]
    known = ["hidden single", "naked single", "combined rules", "combined houses", "large core", "trial"]
    solves = [*steps(board, techniques=known), *as_far_as_they_go(Board([0] * 36, rules=cages), known)[0]]
    combined = [step for step in solves if step.technique == "combined rules"]
    assert combined
    for step in combined:
        puzzle, _, masks = step.before
        assert all(house.name in str(step) for house in step.houses) and "last resort" in str(step)
        named = nonet.Layout(puzzle.layout.positions, 6, (1, 6), step.houses)
        marks = [[digit for digit in range(1, 7) if mask >> (digit - 1) & 1] for mask in masks]
        true = nonet.true_candidates(Board([0] * 36, layout=named, candidates=marks, rules=step.rules))
        assert not any(digit in true[6 * row + column] for (row, column), digit in step.eliminations)
        assert all(true[6 * row + column] == {digit} for (row, column), digit in step.placements)


@dataclass(frozen=True)
class SquareOf(Rule):
    def violations(self, board):
        if board[0, 0] and board[0, 1] and board[0, 0] ** 2 != board[0, 1]:
            yield [(0, 0), (0, 1)]

    def primitives(self, board):
        yield Table([(0, 0), (0, 1)], [(2, 4), (3, 9)])


def test_a_users_own_rule_gets_steps():
    step = hint(Board([0] * 81, rules=[SquareOf()]))
    assert str(step) == (
        "Partners: the rule square of links r1c1 and r1c2 (2-4 or 3-9), "
        "so r1c1 is 2 or 3, and r1c2 is 4 or 9."
    )


def test_overlapping_grids_get_steps():
    blank = Board([0] * 28, layout=nonet.Layout.overlapping([(0, 0), (2, 2)], 4))
    solution = nonet.solve(blank)
    puzzle = nonet.minimize(solution, seed=1)
    assert played(puzzle, steps(puzzle)) == solution.cells


@pytest.mark.filterwarnings("ignore::nonet.NonetWarning")
def test_hints_for_published_variants_are_right(shared):
    with (shared / "corpus" / "variants" / "fpuzzles.jsonl").open() as lines:
        rows = [row for row in map(json.loads, lines) if row["unique"]][:80:4]
    for row in rows:
        board = Board.parse(row["puzzle"])
        solution, step = Board.parse(row["solution"], box=board.box), hint(board)
        assert all(solution[cell] == digit for cell, digit in step.placements)
        assert all(solution[cell] != digit for cell, digit in step.eliminations)


class AddsUpToOne(SquareOf):
    def allows_zero(self):
        return True

    def violations(self, board):
        if board[0, 0] and board[0, 1] and {board[0, 0], board[0, 1]} != {1, 2}:
            yield [(0, 0), (0, 1)]

    def primitives(self, board):
        yield Table([(0, 0), (0, 1)], [(1, 2), (2, 1)])


def test_sentences_show_digits_from_zero_at_face_value():
    step = hint(Board([0] * 8, layout=nonet.Layout.rectangle(2, 4, digits=range(4)), rules=[AddsUpToOne()]))
    assert "needs 1 from 2 cells, which leaves only 0+1, so r1c1 and r1c2 hold 0 and 1" in str(step)
    assert step.move.startswith("r1c1 and r1c2 cannot be 2 or 3") and ((0, 0), 4) in step.eliminations
    assert ">0</text>" in nonet.render(step) and ">4</text>" not in nonet.render(step)


def test_steps_reason_through_extra_cells_and_speak_only_of_the_grid():
    extra = (5, 0)
    rules = [ExtraCells([extra]), Thermo([(0, 0), extra]), Thermo([extra, (3, 3)]), Thermo([(3, 3), (3, 2)])]
    board = Board([0] * 16, rules=rules)
    solve, _ = as_far_as_they_go(board)
    true = nonet.true_candidates(board)
    assert played(board, solve) == tuple(min(each) * (len(each) == 1) for each in true)
    assert solve[-1].after[0, 0] == 1
    assert not any(extra in step.cells for step in solve)
    assert nonet.render(solve, to="html") and len(nonet.basic_candidates(board)) == 16
