from itertools import islice

import pytest
from support import P, S, rule_backends

import nonet
from nonet import Board, ParseError, count_solutions, estimate_solutions, minimize, rules, suggest_clues
from nonet.generation import complete_grid

DRAFT = Board.parse("1.34.6.5.1.3......5..2.13.2...6.....")
EMPTY = Board(bytes(81))
RULE_OF = {
    "kropki": {rules.Difference, rules.Ratio},
    "xv": {rules.XV},
    "cage": {rules.Cage},
    "thermo": {rules.Thermo},
    "arrow": {rules.Arrow},
    "whisper": {rules.Whisper},
    "renban": {rules.Renban},
    "sandwich": {rules.Sandwich},
    "little-killer": {rules.LittleKiller},
}


def with_given(board, index, digit):
    return board.with_cells([*board.cells[:index], digit, *board.cells[index + 1 :]])


def test_every_given_that_narrows_is_suggested_with_the_fewest_solutions_first():
    total = count_solutions(DRAFT)
    every = [with_given(DRAFT, at, digit) for at in range(36) if not DRAFT.cells[at] for digit in range(1, 7)]
    found = list(suggest_clues(DRAFT, kinds="givens"))
    counts = [*map(count_solutions, found)]
    assert set(found) == {board for board in every if 0 < count_solutions(board) < total}
    assert counts == sorted(counts) and counts[0] < counts[-1]


@pytest.mark.parametrize("kind", RULE_OF)
@pytest.mark.parametrize("layout", [None, nonet.Layout.rectangle(6, 6, digits=range(6))], ids=["1-6", "0-5"])
def test_each_kind_narrows_by_as_much_as_its_place_in_the_order_says(kind, layout):
    draft = Board(DRAFT.cells, layout=layout)
    found = list(suggest_clues(draft, kinds=[kind]))
    counts = [count_solutions(board) for board in found[:: len(found) // 30 + 1]]
    assert counts == sorted(counts) and counts[0] > 0 and counts[-1] < count_solutions(draft)
    assert {type(rule) for board in found for rule in board.rules} == RULE_OF[kind]
    assert {(board.cells, len(board.rules)) for board in found} == {(draft.cells, 1)}


def test_suggestions_keep_clear_of_the_drafts_own_clues_and_include_their_kind():
    cage, thermo = rules.Cage([(2, 0), (2, 1)]), rules.Thermo([(4, 4), (5, 5)])
    added = [board.rules[2] for board in suggest_clues(DRAFT.with_rules(cage, thermo)) if board.rules[2:]]
    assert {*map(type, added)} - {rules.Ratio} == {rules.Difference, rules.Cage, rules.Thermo}
    for rule in added:
        assert not (type(rule) is rules.Cage and {*rule.cells} & {*cage.cells})
        if type(rule) is rules.Thermo:
            assert not {*rule.cells} & {*thermo.cells} and {*rule.cells} != {(4, 5), (5, 4)}


def test_a_draft_with_too_many_solutions_to_list_is_narrowed_well():
    draft = Board([1, 2, 3, 4, 5, 6, 4, 5, 6, *[0] * 27])
    best = next(suggest_clues(draft, kinds="cage"))
    assert count_solutions(draft) > 5000 and 0 < count_solutions(best) < count_solutions(draft) / 20


def test_what_cannot_be_suggested_for():
    assert list(suggest_clues(P)) == []
    with pytest.raises(nonet.Unsolvable):
        suggest_clues("11" + "." * 14)
    with pytest.raises(ParseError, match="no kind of clue is called 'fog'"):
        suggest_clues(DRAFT, kinds="dots, fog")
    with pytest.raises(nonet.TimeLimit):
        list(islice(suggest_clues(EMPTY, timeout=0), 1))


@pytest.mark.parametrize("tool", [suggest_clues, estimate_solutions, minimize])
def test_a_draft_with_rules_that_are_not_applied_is_refused(tool):
    draft = {"size": 4, "grid": [[{}] * 4] * 4, "ruleset": "Digits on a snake differ by two."}
    with pytest.raises(nonet.UnappliedRules):
        tool(draft)


def test_few_solutions_are_counted():
    assert estimate_solutions("." * 16) == (288, 288, 288) and str(estimate_solutions(P)) == "1"
    assert estimate_solutions("11" + "." * 14) == (0, 0, 0)


def test_the_number_of_sudoku_grids_is_estimated():
    found = estimate_solutions(EMPTY, seed=1)
    assert found.low < 6_670_903_752_021_072_936_960 < found.high < 2 * found.low and not found.is_exact


def test_the_interval_holds_the_count_of_a_variant_about_as_often_as_it_claims():
    board = Board(bytes(36)).with_rules(
        rules.Thermo([(0, 0), (1, 1), (2, 2), (3, 3)]), rules.XV([(5, 0), (5, 1)], 5)
    )
    count = count_solutions(board, limit=10**7)
    found = [estimate_solutions(board, seed=seed, samples=64) for seed in range(20)]
    assert sum(each.low <= count <= each.high for each in found) >= 17
    assert len(set(found)) == 20 and found[0] == estimate_solutions(board, seed=0, samples=64)


def dotted(seed):
    """A full 6x6 with all its white dots."""
    grid = complete_grid(6, seed=seed)
    edges = rules.geometry.pairs_apart(grid.layout, rules.geometry.SIDEWAYS)
    return grid.with_rules(
        *(rules.Difference(edge) for edge in edges if abs(grid[edge[0]] - grid[edge[1]]) == 1)
    )


def test_minimize_leaves_no_spare_rule_or_given_on_any_backend():
    full = dotted(1)
    [thin] = {
        minimize(full, rules=True, seed=3, backend=name) for name in {"auto", "sat"} & {*rule_backends()}
    }
    assert nonet.redundant_clues(thin) == nonet.redundant_rules(thin) == []
    assert nonet.solve(thin).cells == full.cells and set(thin.rules) < set(full.rules)
    assert minimize(full, seed=3).rules == full.rules


def test_a_dot_stays_while_a_rule_says_that_all_dots_are_shown():
    full = dotted(1)
    strict = full.with_rules(rules.NonConsecutive(exempt=[dot.cells for dot in full.rules]))
    assert minimize(strict, rules=True).rules == strict.rules


def test_symmetric_rules_go_together():
    cages = [rules.Cage([(0, 0), (0, 1)], 8), rules.Cage([(8, 7), (8, 8)], 16)]
    board = Board.parse(P).with_rules(*cages)
    assert len(minimize(board, rules=True, symmetry="rotate180").rules) in (0, 2)


def test_minimize_stays_within_a_grade():
    seed = next(seed for seed in range(50) if nonet.rate(minimize(S, seed=seed)).grade == "expert")
    assert nonet.rate(minimize(S, seed=seed, grade="easy")).grade == "easy"
    assert sum(map(bool, minimize(S, seed=seed, grade="easy").cells)) < 35
    assert nonet.rate(minimize(dotted(2), rules=True, grade="medium")).grade in ("easy", "medium")
    with pytest.raises(nonet.Unreachable, match="harder than easy already"):
        minimize(minimize(S, seed=seed), grade="easy")
    with pytest.raises(ParseError, match="no grade is called 'gentle'"):
        minimize(S, grade="gentle")
