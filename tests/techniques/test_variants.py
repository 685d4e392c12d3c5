import re
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice, product
from math import prod

import pytest
from rule_cases import CASES, Draw

import nonet
from nonet import Board, ParseError, Unreachable, hint, rules, steps, validator
from nonet.generation import complete_grid
from nonet.rules import Cage, primitives
from nonet.techniques.variants.choosing import Choice, easiest
from nonet.techniques.variants.grid import VariantGrid
from nonet.techniques.variants.table import VARIANT_TIERS


def at(names):
    return [(int(name[0]) - 1, int(name[1]) - 1) for name in names.split()]


def blank(*clues, box=None, **marks):
    """A 9x9 on which `r11="12"` restricts a cell, and `r11=5` gives it."""
    cells, candidates = [0] * 81, [None] * 81
    for name, digits in marks.items():
        index = 9 * int(name[1]) + int(name[2]) - 10
        if isinstance(digits, int):
            cells[index] = digits
        else:
            candidates[index] = [*map(int, digits)]
    return Board(cells, box=box, candidates=candidates, rules=clues)


def killer(pattern, totals):
    cells = "".join(pattern.split())
    return blank(
        *(
            Cage([divmod(index, 9) for index, own in enumerate(cells) if own == letter], total)
            for letter, total in zip(sorted(set(cells)), totals, strict=True)
        )
    )


KILLER = killer(
    "ABBBBCDEE AFFBGCDEE AAFGGHHII JJJKLLLLM NNJKLOOPM QQRKSOPPM QRRSSOTTM UVVWSSTTX UUWWWYYTX",
    [21, 24, 6, 17, 19, 16, 16, 9, 7, 21, 15, 34, 16, 5, 15, 20, 17, 19, 30, 18, 14, 11, 12, 13, 10],
)
ARITHMETIC = re.compile(r"(?<= )(?<![-+] )(-?\d+(?: [-+] \d+)+) = (-?\d+)(?![\d*]| \+)")
BOX_1 = Cage(at("11 12 13"), 10), Cage(at("21 22 23"), 20)
ROW_1 = [(0, column) for column in range(9)]
JIGSAW = "aaabbbccc aaabbbccc aadbbbccc addeeefff dddeeefff dddeeefff ggghhhiii ggghhhiii ggghhhiii".replace(
    " ", ""
)
PIECES = rules.Jigsaw([[divmod(i, 9) for i in range(81) if JIGSAW[i] == letter] for letter in "abcdefghi"])

EXAMPLES = [
    (
        blank(Cage(at("11 12 13"), 15), r11=2, r12=9),
        "Last cell: the 15 cage at r1c1 needs 15 - 2 - 9 = 4 from r1c3, so r1c3 is 4.",
    ),
    (
        blank(*BOX_1, Cage(at("31 32"), 8)),
        "Innie: box 1 totals 45, and the cages 10, 20 and 8 leave 45 - 10 - 20 - 8 = 7 for r3c3, so r3c3 is"
        " 7.",
    ),
    (
        blank(*BOX_1, Cage(at("31 32 33 34"), 19)),
        "Outie: box 1 totals 45, and the cages 10, 20 and 19 stick out by 10 + 20 + 19 - 45 = 4 in r3c4, so"
        " r3c4 is 4.",
    ),
    (
        blank(*BOX_1, rules.Arrow(at("41 31 32")), r33=9),
        "Outie: box 1 totals 45, and taking away the cages 10 and 20 and the arrow from the circle r4c1 to "
        "r3c2, plus the 9 in r3c3, gives r4c1 = 45 - 10 - 20 - 9 = 6, so r4c1 is 6.",
    ),
    (
        blank(Cage(at("11 12 13 14"), 10), Cage(at("15 16 17"), 18)),
        "Hidden cage: row 1 totals 45, and the cages 10 and 18 leave 45 - 10 - 18 = 17 for r1c8 and r1c9, "
        "which leaves only 8+9, so r1c8 and r1c9 hold 8 and 9, and no other cell of box 3 or row 1 can be 8"
        " or 9.",
    ),
    (
        blank(Cage(at("11 12 13 14"), 12), Cage(at("21 22 23"), 18), Cage(at("31 32 33 41"), 18)),
        "Hidden sum: box 1 totals 45, and the cages 12, 18 and 18 stick out by 12 + 18 + 18 - 45 = 3 in "
        "r1c4 and r4c1; by the marks, r1c4 and r4c1 are each at least 1, which leaves 1 to spare, so r1c4 "
        "and r4c1 are 1 or 2.",
    ),
    (
        blank(*BOX_1, Cage(at("31 32 41"), 8)),
        "Innie-outie difference: box 1 totals 45, and taking away the cages 10, 20 and 8 gives r3c3 - r4c1 "
        "= 45 - 10 - 20 - 8 = 7; by the marks, r3c3 is at most 9 and r4c1 is at least 1, which leaves 1 to "
        "spare, so r3c3 is 8 or 9, and r4c1 is 1 or 2.",
    ),
    (
        blank(Cage(at("11 12 13"), 10), r11="234567", r12="234567", r13="234567"),
        "Cage combinations: the 10 cage at r1c1 needs 10 from 3 cells; with no 1 left, that leaves only "
        "2+3+5, so r1c1, r1c2 and r1c3 hold 2, 3 and 5, and no other cell of box 1 or row 1 can be 2, 3 or "
        "5.",
    ),
    (
        blank(Cage(at("11 12 13"), 22)),
        "Locked in a cage: the 22 cage at r1c1 needs 22 from 3 cells, which leaves 5+8+9 or 6+7+9, always "
        "with 9, so no other cell of box 1 or row 1 can be 9.",
    ),
    (
        blank(Cage(at("11 12"), 10), r25=3, r38=3, r53=3),
        "Confined digit: in box 1, the digit 3 fits only in r1c1 or r1c2, and the 10 cage at r1c1 needs 10 "
        "from 2 cells, which leaves 3+7 with a 3 there, so r1c1 and r1c2 must be 3 or 7.",
    ),
    (
        blank(Cage(at("11 12"), 14), r19="59"),
        "Blocked combination: the 14 cage at r1c1 needs 14 from 2 cells, which leaves 5+9 or 6+8, but 5+9 "
        "would empty r1c9 (5 or 9), so r1c1 and r1c2 must be 6 or 8.",
    ),
    (
        blank(Cage(at("11 12"), 13), Cage(at("18 19"), 14)),
        "Blocked combination: the 13 cage at r1c1 needs 13 from 2 cells, which leaves 4+9, 5+8 or 6+7, but "
        "5+8 would clash with the 14 cage at r1c8 (5+9 or 6+8), so r1c1 and r1c2 must be 4, 6, 7 or 9.",
    ),
    (
        blank(Cage(at("11 12"), 5), r19="12"),
        "Killer pair: in row 1, the 5 cage at r1c1 (1+4 or 2+3) and r1c9 (1 or 2) each need one of 1 and 2,"
        " and use them up, so no other cell of row 1 can be 1 or 2.",
    ),
    (
        blank(rules.Arrow(at("11 12 13 14"))),
        "Least and greatest totals: the arrow from the circle r1c1 to r1c4 makes r1c2 + r1c3 + r1c4 = r1c1;"
        " by the marks, r1c2, r1c3 and r1c4 see each other and total at least 1 + 2 + 3 = 6, and r1c1 is at"
        " most 9, which leaves 3 to spare, so r1c2, r1c3 and r1c4 are at most 6, and r1c1 is at least 6.",
    ),
    (
        blank(rules.Arrow(at("11 12 13")), r11="7", r12="13"),
        "Sum combinations: the arrow from the circle r1c1 to r1c3 makes r1c2 + r1c3 = r1c1; with only 7 in "
        "r1c1 and only 1 or 3 in r1c2, that leaves 1+6 = 7 or 3+4 = 7, so r1c3 must be 4 or 6.",
    ),
    (
        blank(rules.Thermo(at("11 12 13 14 15"))),
        "Range: the thermometer from r1c1 to r1c5 rises from its bulb through 5 cells, so r1c1 is at most "
        "5, r1c2 is 2 to 6, r1c3 is 3 to 7, r1c4 is 4 to 8 and r1c5 is at least 5.",
    ),
    (
        blank(rules.Between(at("11 12 13")), r11=3, r13=6),
        "Range: the between line from r1c1 to r1c3 lies strictly between its circles, and has 3 in r1c1 and"
        " 6 in r1c3, so r1c2 must be 4 or 5.",
    ),
    (
        blank(rules.Ratio(at("11 12"))),
        "Partners: the black dot between r1c1 and r1c2 joins a digit and its double (1-2, 2-4, 3-6 or 4-8),"
        " so r1c1 and r1c2 are 1 to 4, 6 or 8.",
    ),
    (
        blank(rules.Difference(at("11 12")), r11=4, r52=3),
        "Partners: the white dot between r1c1 and r1c2 joins consecutive digits, and r1c1 is 4, so r1c2 is "
        "3 or 5, and of its marks only 5 fits.",
    ),
    (
        blank(rules.XV(at("11 12"), 5)),
        "Partners: the V between r1c1 and r1c2 needs 5 from 2 cells, which leaves 1+4 or 2+3, so r1c1 and "
        "r1c2 must be 1 to 4.",
    ),
    (
        blank(rules.Ratio(at("11 12")), rules.Ratio(at("12 13"))),
        "Chain of partners: the black dots at r1c1-r1c2, r1c2-r1c3 link r1c1, r1c2 and r1c3, which leaves "
        "1-2-4, 2-4-8, 4-2-1 or 8-4-2 for r1c1, r1c2 and r1c3, so r1c1 and r1c3 must be 1, 2, 4 or 8, and "
        "r1c2 must be 2 or 4.",
    ),
    (
        blank(rules.Whisper(at("11 22 33 44")), r11=2),
        "High and low: the German whisper from r1c1 to r4c4 has neighbours 5 or more apart, so high and low"
        " digits alternate, and r1c1 is 2, so r2c2 is at least 7, r3c3 is at most 4 and r4c4 is at least 6.",
    ),
    (
        blank(rules.Whisper(at("11 12 13"))),
        "Lone partner: by the German whisper from r1c1 to r1c3, 4 or 6 in r1c2 would need 9 or 1 in both "
        "r1c1 and r1c3, which see each other, so r1c2 cannot be 4 or 6.",
    ),
    (
        blank(rules.Renban(at("11 12 13 14 15"))),
        "Must hold: the renban from r1c1 to r1c5 holds an unbroken run of digits, which leaves 1 to 5, 2 to"
        " 6, 3 to 7, 4 to 8 or 5 to 9, always with 5, so no other cell of row 1 can be 5.",
    ),
    (
        blank(rules.Sandwich(ROW_1, 35)),
        "Crusts: the sandwich 35 in row 1 adds the filling between the crusts 1 and 9, which leaves only "
        "2+3+4+5+6+7+8 between r1c1 and r1c9, so r1c1 and r1c9 must be 1 or 9, and r1c2, r1c3, r1c4, r1c5, "
        "r1c6, r1c7 and r1c8 cannot be 1 or 9.",
    ),
    (
        blank(rules.Sandwich(ROW_1, 30)),
        "Crusts: the sandwich 30 in row 1 adds the filling between the crusts 1 and 9, which leaves 5 or 6 "
        "cells (4+5+6+7+8 or 2+3+4+6+7+8), so r1c1 and r1c9 cannot be 4, 6, 7 or 8, and r1c4, r1c5 and r1c6"
        " cannot be 1 or 9.",
    ),
    (
        blank(rules.XSum(ROW_1, 8)),
        "Sum length: the X-sum 8 at r1c1 in row 1 adds as many cells as its first digit, which leaves 2+6 "
        "or 3+1+4, so r1c1 must be 2 or 3; r1c2 must be 1, 4 or 6; and r1c3 cannot be 2 or 6.",
    ),
    (
        blank(rules.Palindrome(at("11 23 45")), r11=7),
        "Equal cells: the palindrome from r1c1 to r4c5 reads the same both ways, and r1c1 is 7, so r4c5 is "
        "7.",
    ),
    (
        blank(rules.ColumnIndexer(at("15")), r15="12456789", r87=5),
        "Indexing: the index cell r1c5 gives the place of the 5 in row 1, with no 3 in r1c5 and no 5 in r1c7,"
        " so r1c3 cannot be 5 and r1c5 cannot be 7.",
    ),
    (
        blank(rules.RowIndexer(at("12")), r12=4),
        "Indexing: the index cell r1c2 gives the place of the 1 in column 2, which leaves only r4c2, so r4c2 "
        "is 1.",
    ),
    (
        blank(rules.AntiKing(), Cage(at("13 23"), 17)),
        "Cage combinations: the 17 cage at r1c3 needs 17 from 2 cells, which leaves only 8+9, so r1c3 and "
        "r2c3 hold 8 and 9, and no cell that sees r1c3 and r2c3 can be 8 or 9.",
    ),
    (
        blank(rules.AntiKing(), r11=2, r12=3, r21=4, r22=5, r31=6, r32=7, r33=8),
        "Common peer elimination: in box 1, the digit 1 fits only in r1c3 or r2c3, so r1c4, r2c4, r4c3, "
        "r5c3, r6c3, r7c3, r8c3 and r9c3 cannot be 1.",
    ),
    (
        blank(rules.Quadruple(at("13 14 23 24"), [1, 2]), r13="13456", r23="13456", r14="23456", r24="23456"),
        "Must hold: the quadruple at r1c3 must hold 1 and 2; with no 1 in r1c4 or r2c4, that always puts 1 in"
        " r1c3 or r2c3, so no other cell of box 1 or column 3 can be 1.",
    ),
    (
        blank(rules.Whisper(at("33 34 44 43 33"))),
        "High and low: the German whisper loop through r3c3 has neighbours 5 or more apart, which leaves 5 "
        "no partner, so r3c3, r3c4, r4c3 and r4c4 are not 5.",
    ),
    (
        blank(rules.Arrow(at("13 24")), r13="58"),
        "Sum combinations: the arrow from the circle r1c3 to r2c4 makes r2c4 = r1c3; with only 5 or 8 in "
        "r1c3, that leaves 5 or 8, so r2c4 must be 5 or 8.",
    ),
    (
        blank(PIECES, box=(1, 9), r41=6),
        "Law of leftovers: rows 1 to 3 and regions 1 to 3 overlap but for r3c3 on one side and r4c1 on the "
        "other, which must hold the same digits; there is only 6 in r4c1, so r3c3 is 6.",
    ),
]


@pytest.mark.parametrize(
    ("board", "sentence"), EXAMPLES, ids=[text.partition(":")[0] for _, text in EXAMPLES]
)
def test_a_technique_gives_its_reason(board, sentence):
    assert str(hint(board, techniques=sentence.partition(":")[0])) == sentence


def test_a_killer_starts_as_a_player_would():
    first, second, *others = steps(KILLER)
    assert str(first) == (
        "Innie: box 3 totals 45, and the cages 17, 19 and 7 leave 45 - 17 - 19 - 7 = 2 for r3c7, "
        "so r3c7 is 2."
    )
    assert first.where == "box 3" and [rule.total for rule in first.rules] == [17, 19, 7]
    assert second.technique == "last cell"
    assert others[-1].after.cells == nonet.solve(KILLER).cells
    assert sum(not step.placements for step in others) < 15


def test_a_rating_is_that_of_the_steps_and_stops_at_a_ceiling():
    solve, rating = list(steps(KILLER)), nonet.rate(KILLER)
    assert (rating.value, rating.grade) == (max(step.rating for step in solve), "medium")
    assert rating.techniques == {step.technique for step in solve}
    values = [nonet.rate_many([KILLER], ceiling=ceiling)[0] for ceiling in (1.5, 2.1, rating.value)]
    assert values == [float("inf"), float("inf"), rating.value]


def test_combinations_and_single_innies_make_an_easy_killer():
    puzzle = KILLER.with_cells({0: 9, 78: 6}.get(index, 0) for index in range(81))
    singles = ["last cell", "full house", "hidden single", "naked single", "innie", "outie"]
    assert 0 not in list(steps(puzzle, techniques=[*singles, "cage combinations"]))[-1].after.cells
    assert nonet.rate(puzzle).grade == "easy"


def test_following_hints_moves_on_through_eliminations():
    progress, told = None, []
    while step := hint(KILLER, progress=progress):
        assert step not in told
        progress, told = step.after, [*told, step]
    assert progress == nonet.solve(KILLER) and any(step.eliminations for step in told)


def test_a_solve_can_be_limited_to_known_techniques():
    solve = []
    with pytest.raises(Unreachable, match="the chosen techniques go no further, with 78 cells left"):
        solve.extend(steps(KILLER, techniques="easy"))
    assert max(step.rating for step in solve) <= 1.5
    assert 0 not in list(steps(KILLER, techniques="Easy, hidden-cage"))[-1].after.cells
    with pytest.raises(ParseError, match="no technique is called 'guessing'"):
        steps(KILLER, techniques=["guessing"])


@pytest.mark.parametrize("cell", [(8, 2), (7, 8)])
def test_steps_for_one_cell_are_few_and_each_follows_from_those_before(cell):
    whole = list(steps(KILLER))
    usual = next(number for number, step in enumerate(whole, 1) if cell in dict(step.placements))
    solve = list(steps(KILLER, cell=cell))
    assert dict(solve[-1].placements)[cell] == nonet.solve(KILLER)[cell]
    assert len(solve) < usual and solve[0] == hint(KILLER, cell=cell)
    assert hint(KILLER, progress=solve[-1].after, cell=cell) is None
    for step in solve:
        assert_follows_from_what_it_names(step)


def assert_follows_from_what_it_names(step):
    """By a solver that has only the step's rules, and the marks of the grid before it."""
    _, digits, masks = step.before
    marks = [[digit for digit in range(1, 10) if mask >> digit - 1 & 1] for mask in masks]
    for (row, column), digit in step.placements + step.eliminations:
        others = set(marks[9 * row + column]) - {digit} if step.placements else {digit}
        denial = [others if index == 9 * row + column else own for index, own in enumerate(marks)]
        assert not nonet.count_solutions(Board(digits, candidates=denial, rules=step.rules), limit=1), step


@pytest.mark.parametrize("cell", [(9, 0), "r1c1", (1,)])
def test_a_cell_that_the_puzzle_lacks_is_refused(cell):
    with pytest.raises(ParseError, match="the cell: "):
        hint(KILLER, cell=cell)


def test_a_rule_without_words_says_that_it_is_one_rule():
    step = hint(blank(rules.Skyscraper(ROW_1, 5)))
    assert step.technique == "one rule" and "skyscraper 5" in str(step)


@dataclass(frozen=True)
class Product(rules.Rule):
    cells: tuple
    target: int

    def violations(self, board):
        if prod(board[cell] for cell in self.cells) not in (0, self.target):
            yield self.cells

    def primitives(self, board):
        rows = product(range(1, 10), repeat=len(self.cells))
        yield primitives.Table(self.cells, [row for row in rows if prod(row) == self.target])


@dataclass(frozen=True)
class Basket(rules.Rule):
    cells: tuple
    total: int

    def violations(self, board):
        digits = [board[cell] for cell in self.cells]
        if all(digits) and sum(digits) != self.total:
            yield self.cells

    def primitives(self, board):
        yield primitives.Linear(self.cells, self.total)


def test_a_users_own_rule_is_named_and_reasoned_about():
    assert str(hint(blank(Product(tuple(at("11 12 13")), 72)))) == (
        "Combinations: the product 72 at r1c1 applies, which leaves 1/8/9, 2/4/9 or 3/4/6 in some order, so "
        "r1c1, r1c2 and r1c3 cannot be 5 or 7."
    )
    assert str(hint(blank(*BOX_1, Basket(tuple(at("31 32")), 8)))) == (
        "Innie: box 1 totals 45, and the cages 10 and 20 and the basket 8 at r3c1 leave 45 - 10 - 20 - 8 = 7 "
        "for r3c3, so r3c3 is 7."
    )


def random_variant(seed, shape):
    """A draft with several solutions, so that agreeing with one of them cannot pass for logic."""
    draw = Draw(seed, shape)
    empty = Board([0] * len(draw.all), layout=draw.layout)
    grid = (
        complete_grid(6, seed=seed)
        if shape == 6
        else draw.choice([*islice(nonet.iter_solutions(empty), 200)])
    )
    clues = []
    kinds = draw.sample(sorted(CASES), 4) + draw.sample(["Cage", "Cage", "Arrow", "LittleKiller", "Ratio"], 2)
    for name in kinds * 25:
        with suppress(ParseError):
            clue = CASES[name](draw)[0]
            if len(clues) < 10 and not validator.fault(grid.cells, empty.with_rules(clue)):
                clues.append(clue)
    return empty.with_rules(*clues).with_cells(digit * (draw.random() < 0.12) for digit in grid.cells)


def check_every_lead(board):
    """At some points of a solve, each technique's first leads keep every solution, and their sums add up."""
    grid, names = VariantGrid(board), set()
    true = grid.bits_of((cell, d) for cell, digits in enumerate(nonet.true_candidates(board)) for d in digits)
    for turn in range(200):
        for technique in (each for tier in VARIANT_TIERS for each in tier) if turn % 7 == 0 else ():
            for lead in islice(technique.find(grid), 2):
                step = Choice(lead, technique.rating).step(grid)
                filled = grid.candidates(sum(1 << cell for cell, _ in lead.placements))
                assert not (lead.gone | filled ^ grid.bits_of(lead.placements)) & true, (board, step)
                assert (step.placements or step.eliminations) and lead.name in technique.names, step
                for terms, result in ARITHMETIC.findall(str(step)):
                    assert sum(map(int, re.findall(r"-?\d+", terms.replace(" ", "")))) == int(result), step
                names.add(lead.name)
        if not grid.unsolved or not (choice := easiest(grid, VARIANT_TIERS, None)):
            return names
        grid.take(choice.lead)
    raise AssertionError("the solve does not end")


@pytest.mark.parametrize("shape", [6, "zero", "wide", "free"])
def test_no_technique_loses_a_solution(shape):
    names = set().union(*(check_every_lead(random_variant(seed, shape)) for seed in range(2)))
    assert len(names) > 3
