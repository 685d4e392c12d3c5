"""For each rule: a random instance, and a test of a complete grid that uses nothing of nonet."""

import random
import re
from itertools import accumulate, combinations, groupby, pairwise, product
from math import prod

from support import is_connected

from nonet import Layout, rules

SHAPES = {
    4: (4, 4, range(1, 5), (2, 2), True),
    6: (6, 6, range(1, 7), (2, 3), True),
    9: (9, 9, range(1, 10), (3, 3), True),
    "zero": (4, 4, range(4), (2, 2), True),
    "wide": (4, 6, range(7), (2, 3), True),
    "free": (3, 4, range(1, 5), None, False),
}
"""Height, width, digits, box, and whether rows and columns are free of repeats."""


class Draw(random.Random):
    """Random places on a board of one of the SHAPES. The tests of grids take digits at face value."""

    def __init__(self, seed, shape):
        super().__init__(seed)
        self.height, self.width, self.digits, box, has_lines = SHAPES[shape]
        self.layout = Layout.rectangle(self.height, self.width, box=box, digits=self.digits, lines=has_lines)
        self.n = len(self.digits)
        self.all = list(product(range(self.height), range(self.width)))
        self.edges = self.apart({(0, 1), (1, 0)})
        self.rows = [[(row, column) for column in range(self.width)] for row in range(self.height)]
        self.columns = [list(column) for column in zip(*self.rows, strict=True)]
        boxes = [self.box_cells(cell) for cell in self.all] if box else []
        houses = boxes + (self.rows + self.columns) * has_lines
        self.peers = {
            cell: {other for house in houses if cell in house for other in house} for cell in self.all
        }

    def digit(self):
        return self.choice(self.digits)

    def apart(self, distances):
        pairs = combinations(self.all, 2)
        return [(a, b) for a, b in pairs if (abs(a[0] - b[0]), abs(a[1] - b[1])) in distances]

    def cells(self, fewest, most=None):
        return self.sample(self.all, self.randint(fewest, most or fewest))

    def path(self, fewest, most):
        path = [self.choice(self.all)]
        for _ in range(self.randint(fewest, most) - 1):
            near = [c for c in self.all if c not in path and max(map(abs, _minus(c, path[-1]))) == 1]
            path.append(self.choice(near or self.all))
        return path

    def line(self):
        return self.choice(self.rows + self.columns)[:: self.choice([1, -1])]

    def slant(self):
        slope, offset = self.choice([1, -1]), self.randrange(self.width - 1)
        return [(row, column) for row, column in self.all if column == offset + slope * row]

    def sight(self):
        return self.line() if self.random() < 0.8 else self.slant()

    def box(self, cell):
        return cell[0] // 2, cell[1] // (self.width // 2)

    def box_cells(self, cell):
        return [other for other in self.all if self.box(other) == self.box(cell)]


def _minus(a, b):
    return a[0] - b[0], a[1] - b[1]


def at(grid, cells):
    return [grid[cell] for cell in cells]


def distinct(digits):
    return len(set(digits)) == len(digits)


def on_cells(kind, cells, holds, *arguments, **options):
    return kind(cells, *arguments, **options), lambda grid: holds(at(grid, cells))


def on_groups(rule, groups, holds=distinct):
    return rule, lambda grid: all(holds(at(grid, group)) for group in groups)


def windows(digits, length):
    return [digits[start : start + length] for start in range(len(digits))]


def cage(d):
    total = d.choice([None, *range(3, 3 * d.n)])
    return on_cells(rules.Cage, d.path(1, 4), lambda x: distinct(x) and total in (None, sum(x)), total)


def weighted_sum(d):
    cells = d.choices(d.all, k=d.randint(1, 7))
    weights = [d.choice([1, 1, 1, -1, -1, 2, -3, 0, 37, -1000]) for _ in cells]
    total = sum(weight * d.digit() for weight in weights)
    return on_cells(
        rules.Sum, cells, lambda x: sum(map(int.__mul__, x, weights)) == total, total, weights=weights
    )


def long_sum(d):
    cells = d.cells(d.n + 2, 3 * d.n)
    total = len(cells) * sum(d.digits) // d.n + d.randint(-2, 2)
    return on_cells(rules.Sum, cells, lambda x: sum(x) == total, total)


def pill_arrow(d):
    cells = d.cells(7, 12)
    rule = rules.PillArrow(cells[2:], cells[:2])
    return on_groups(rule, [cells], lambda x: 10 * x[0] + x[1] == sum(x[2:]))


def region_sum_line(d):
    path = d.path(3, 7)
    pieces = [list(piece) for _, piece in groupby(path, d.box)]
    return rules.RegionSumLine(path), lambda grid: len({sum(at(grid, piece)) for piece in pieces}) == 1


def zipped(x):
    return len({x[k] if 2 * k + 1 == len(x) else x[k] + x[-1 - k] for k in range(len(x))}) == 1


def little_killer(d):
    total = d.randint(2, 3 * d.n)
    return on_cells(rules.LittleKiller, d.slant(), lambda x: sum(x) == total, total)


def sandwich(d, kind, cells):
    total = d.randint(0, 2 * d.n)

    def holds(x):
        start, end = sorted([x.index(min(x)), x.index(max(x))])
        return distinct(x) and sum(x[start + 1 : end]) == total

    return on_cells(kind, cells, holds, total)


def x_sum(d):
    total = d.randint(0, 3 * d.n)
    return on_cells(rules.XSum, d.sight(), lambda x: x[0] <= len(x) and sum(x[: x[0]]) == total, total)


def skyscraper(d):
    seen = d.randint(1, d.n)
    return on_cells(rules.Skyscraper, d.sight(), lambda x: len(set(accumulate(x, max)) - {0}) == seen, seen)


def numbered_room(d):
    digit = d.digit()
    return on_cells(rules.NumberedRoom, d.sight(), lambda x: dict(enumerate(x, 1)).get(x[0]) == digit, digit)


def hidden_skyscraper(d):
    digit = d.digit()

    def holds(x):
        return [v for k, v in enumerate(x) if v < max(x[: k + 1])][:1] == [digit]

    return on_cells(rules.HiddenSkyscraper, d.sight(), holds, digit)


def numbers(d, grid):
    return [tuple(at(grid, line[::way])) for line in d.rows + d.columns for way in (1, -1)]


def full_rank(d):
    cells, rank, ties = d.line(), d.randint(1, 4 * d.n), d.random() < 0.5

    def holds(grid):
        own, every = tuple(at(grid, cells)), sorted(numbers(d, grid))
        return every.index(own) == rank - 1 and (ties or every.count(own) == 1)

    return rules.FullRank(cells, rank, ties=ties), holds


def whisper(d):
    gap = d.choice([None, 2])
    least = gap or (d.n + 1) // 2
    return on_cells(
        rules.Whisper, d.path(2, 5), lambda x: all(abs(a - b) >= least for a, b in pairwise(x)), gap=gap
    )


def lockout(d):
    gap = d.choice([None, 1])

    def holds(x):
        low, high = sorted([x[0], x[-1]])
        return high - low >= (gap or d.n // 2) and not any(low <= digit <= high for digit in x[1:-1])

    return on_cells(rules.Lockout, d.path(2, 5), holds, gap=gap)


def entropic(d):
    level = dict(zip(d.digits, {4: "LMMH", 6: "LLMMHH", 7: "LLMMMHH", 9: "LLLMMMHHH"}[d.n], strict=True))
    return on_cells(
        rules.Entropic, d.path(2, 5), lambda x: all(map(distinct, windows([level[v] for v in x], 3)))
    )


def modular(d):
    m = d.choice([2, 3])
    return on_cells(
        rules.Modular, d.path(2, 5), lambda x: all(map(distinct, windows([v % m for v in x], m))), modulus=m
    )


def negative(d, kind, is_forbidden, *arguments):
    exempt = d.sample(d.edges, len(d.edges) - d.randint(1, 6))
    rule = kind(*arguments, exempt=[pair[:: d.choice([1, -1])] for pair in exempt])
    return on_groups(rule, set(d.edges) - set(exempt), lambda x: not is_forbidden(*sorted(x)))


def extreme(d, kind, sign):
    cells = d.path(1, 3)
    borders = [(a, b) for edge in d.edges for a, b in (edge, edge[::-1]) if a in cells and b not in cells]
    return on_groups(kind(cells), borders, lambda x: sign * x[0] > sign * x[1])


def indexer(d, kind, line_of):
    cells = d.cells(1, 3)
    lines = {cell: line_of(cell) for cell in cells}

    def holds(g):
        return all(
            dict(enumerate(at(g, line), 1)).get(g[c]) == line.index(c) + 1 for c, line in lines.items()
        )

    return kind(cells), holds


def contains(d, kind, cells):
    digits = d.choices(d.digits, k=d.randint(1, 4))
    return on_cells(kind, cells, lambda x: all(x.count(v) >= digits.count(v) for v in digits), digits)


def quadruple(d):
    row, column = d.randrange(d.height - 1), d.randrange(d.width - 1)
    return contains(d, rules.Quadruple, list(product([row, row + 1], [column, column + 1])))


def clone(d):
    cells, copy = d.cells(2), d.cells(2)
    return rules.Clone(cells, copy), lambda grid: at(grid, cells) == at(grid, copy)


def same_digits(d):
    length = d.randint(1, 3)
    groups = [d.cells(length) for _ in range(d.randint(2, 3))]
    return rules.SameDigits(groups), lambda g: len({tuple(sorted(at(g, group))) for group in groups}) == 1


def jigsaw(d):
    cells = d.cells(d.n + 2)
    return on_groups(rules.Jigsaw([cells[: d.n], cells[d.n :]]), [cells[: d.n], cells[d.n :]])


def diagonal(d):
    rising = d.random() < 0.5
    return on_groups(rules.Diagonal(rising=rising), [[(k, d.n - 1 - k if rising else k) for k in range(d.n)]])


def disjoint_groups(d):
    pairs = [
        (a, b) for a, b in combinations(d.all, 2) if (a[0] - b[0]) % 2 == (a[1] - b[1]) % (d.width // 2) == 0
    ]
    return on_groups(rules.DisjointGroups(), pairs)


def dot(d, kind, values, holds):
    value = d.choice(values)
    return on_cells(kind, d.choice(d.edges), lambda x: holds(*sorted(x), value), value)


def composite(d, kind, combine):
    names = ["Arrow", "Cage", "Contains", "Even", "GreaterThan", "Renban", "Sum", "Whisper"]
    parts = [CASES[name](d) for name in d.choices(names + ["And", "Or"] * (d.random() < 0.3), k=2)]
    return kind([rule for rule, _ in parts]), lambda grid: combine(holds(grid) for _, holds in parts)


def connected_area(d):
    cells, digits = d.all[: d.randint(2, 3) * d.n], d.sample(d.digits, d.n - 2)
    size = d.choice([None, len(digits) * len(cells) // d.n])

    def holds(grid):
        inside = [cell for cell in cells if grid[cell] in digits]
        return is_connected(inside) and size in (None, len(inside))

    return rules.ConnectedArea(cells, digits, size=size), holds


def allowed_digits(d):
    digits = d.sample(d.digits, d.randint(1, 3))
    return on_cells(rules.AllowedDigits, d.cells(1, 2), lambda x: set(x) <= set(digits), digits)


def any_pairs(d):
    pairs, all_pairs = {pair for pair in product(d.digits, repeat=2) if d.random() < 0.7}, d.random() < 0.5
    if d.random() < 0.5:
        pairs = {(a, b) for a, b in pairs if a != b and (b, a) in pairs}

    def holds(x):
        return pairs.issuperset(combinations(x, 2) if all_pairs else pairwise(x))

    return on_cells(rules.Pairwise, d.path(2, 4), holds, pairs, all_pairs=all_pairs)


def pattern(d, depth=2):
    """One that means the same to `re`."""
    parts = []
    for _ in range(d.randint(1, 3)):
        low, high = sorted([d.digit(), d.digit()])
        part = d.choice([".", f"{low}", f"[{low}-{high}]", f"[^{low}{high}]"])
        if depth and d.random() < 0.4:
            part = f"({pattern(d, depth - 1)}|{pattern(d, depth - 1) * d.randint(0, 1)})"
        parts.append(part + d.choice(["", "", "*", "+", "?", "{2}", "{1,}", "{0,2}", "{1,3}", "{0}"]))
    return "".join(parts)


def regex(d):
    text = pattern(d)
    return on_cells(rules.Regex, d.path(2, 5), lambda x: bool(re.fullmatch(text, "".join(map(str, x)))), text)


def state_machine(d):
    cells, mark = d.path(2, 4), rules.StateMachine.BREAK
    if d.random() < 0.3:
        rule = rules.StateMachine.where(cells, lambda *x: prod(x) % 3 == x[0] % 2, d.digits)
        return on_groups(rule, [cells], lambda x: prod(x) % 3 == x[0] % 2)
    moves = [move for move in product(range(3), [mark, *d.digits], range(3)) if d.random() < 0.3]
    starts, breaks = d.sample(range(3), 2), d.choices(range(len(cells) + 1), k=d.randint(0, 2))

    def holds(x):
        word = [s for k in range(len(x) + 1) for s in [mark] * breaks.count(k) + x[k : k + 1]]
        states = starts
        for symbol in word:
            states = [after for before, read, after in moves if before in states and read == symbol]
        return 2 in states

    return on_cells(rules.StateMachine, cells, holds, moves, [2], starts=starts, breaks=breaks)


def repeated(d):
    step, total = d.choice([(0, 1), (1, 1), (2, 1), (1, 2)]), d.randint(2, d.n + 2)
    fitting = [(row, column) for row, column in d.all if (row + step[0], column + step[1]) in d.all]
    shifts = d.choice([None, d.sample(fitting, 3)])
    template = rules.Pairwise.where([(0, 0), step], lambda a, b: a + b != total, d.digits)
    pairs = [[(row, column), (row + step[0], column + step[1])] for row, column in shifts or fitting]
    return on_groups(rules.Repeated([template], shifts), pairs, lambda x: sum(x) != total)


def sum_line(d):
    total, loop = d.randint(3, 2 * d.n), d.random() < 0.5

    def can_cut(x):
        return not any(x) or any(sum(x[:k]) == total and can_cut(x[k:]) for k in range(len(x) + 1))

    def holds(x):
        return any(can_cut(x[k:] + x[:k]) for k in range(len(x) if loop else 1))

    return on_cells(rules.SumLine, d.path(3, 6), holds, total, loop=loop)


def equal_sums(d):
    groups = [d.cells(1, 3) for _ in range(d.randint(2, 3))]
    return rules.EqualSums(groups), lambda grid: len({sum(at(grid, group)) for group in groups}) == 1


def contains_exactly(d):
    digits = d.choices(d.digits, k=d.randint(1, 3))
    return on_cells(
        rules.ContainsExactly,
        d.cells(3, 6),
        lambda x: all(x.count(v) == digits.count(v) for v in digits),
        digits,
    )


def look_and_say(d):
    counts = {digit: d.randint(0, 2) for digit in d.sample(d.digits, 2)}
    clue = "".join(f"{times}{digit}" for digit, times in counts.items())
    return on_cells(
        rules.LookAndSay, d.path(2, 6), lambda x: all(x.count(v) == counts[v] for v in counts), clue
    )


def rellik_cage(d):
    total = d.randint(0, 2 * d.n)

    def holds(x):
        return distinct(x) and all(
            sum(some) != total for k in range(len(x)) for some in combinations(x, k + 1)
        )

    return on_cells(rules.RellikCage, d.path(1, 4), holds, total)


def equality_cage(d):
    halves = [d.digits[::2], d.digits[1::2], d.digits[: d.n // 2], d.digits[-(d.n // 2) :]]

    def holds(x):
        return distinct(x) and all(2 * len(set(x) & set(half)) == len(x) for half in halves)

    return on_cells(rules.EqualityCage, d.cells(d.choice([2, 4])), holds)


def group_cycle(d):
    digits, count = d.sample(d.digits, d.n - d.randint(0, 1)), d.choice([2, 3])

    def holds(x):
        return set(x) <= set(digits) and all(
            map(distinct, windows([digits.index(v) % count for v in x], count))
        )

    return on_cells(rules.GroupCycle, d.path(2, 5), holds, [digits[k::count] for k in range(count)])


def global_entropy(d):
    groups = [d.sample(d.digits, d.n // 2) for _ in range(2)]
    squares = [list(product([r, r + 1], [c, c + 1])) for r in range(d.height - 1) for c in range(d.width - 1)]
    return on_groups(rules.GlobalEntropy(groups), squares, lambda x: all(set(x) & set(g) for g in groups))


def dutch_flatmates(d):
    low, middle, high = d.digits[0], d.digits[(d.n - 1) // 2], d.digits[-1]

    def holds(g):
        return all(g.get((r - 1, c)) == low or g.get((r + 1, c)) == high for r, c in g if g[r, c] == middle)

    return rules.DutchFlatmates(), holds


def anti_taxicab(d):
    pairs = [(a, b, sum(map(abs, _minus(a, b)))) for a, b in combinations(d.all, 2)]
    return rules.AntiTaxicab(), lambda g: not any(g[a] == g[b] == steps for a, b, steps in pairs)


CASES = {
    "AllowedDigits": allowed_digits,
    "AntiDifference": lambda d: negative(d, rules.AntiDifference, lambda a, b: b == a + 2, 2),
    "AntiSum": lambda d: negative(d, rules.AntiSum, lambda a, b: a + b == 4, 4),
    "AntiTaxicab": anti_taxicab,
    "ContainsExactly": contains_exactly,
    "CountDistinct": lambda d: on_cells(
        rules.CountDistinct, d.cells(2, 6), lambda x: x[0] == len(set(x[1:]))
    ),
    "CountingCircles": lambda d: on_cells(
        rules.CountingCircles, d.cells(2, 7), lambda x: all(x.count(v) == v for v in x)
    ),
    "DutchFlatmates": dutch_flatmates,
    "EqualSums": equal_sums,
    "EqualityCage": equality_cage,
    "FullRank": full_rank,
    "GlobalEntropy": global_entropy,
    "GroupCycle": group_cycle,
    "HiddenSkyscraper": hidden_skyscraper,
    "LookAndSay": look_and_say,
    "Lunchbox": lambda d: sandwich(d, rules.Lunchbox, d.path(2, 5)),
    "NoRankTies": lambda d: (rules.NoRankTies(), lambda grid: distinct(numbers(d, grid))),
    "NumberedRoom": numbered_room,
    "Pairwise": any_pairs,
    "Regex": regex,
    "RellikCage": rellik_cage,
    "Repeated": repeated,
    "SequenceLine": lambda d: on_cells(
        rules.SequenceLine, d.path(3, 4), lambda x: len({b - a for a, b in pairwise(x)}) == 1
    ),
    "StateMachine": state_machine,
    "SumLine": sum_line,
    "ValueIndexer": lambda d: on_cells(
        rules.ValueIndexer, d.cells(3, 7), lambda x: dict(enumerate(x[2:], 1)).get(x[1]) == x[0]
    ),
    "And": lambda d: composite(d, rules.And, all),
    "ConnectedArea": connected_area,
    "Or": lambda d: composite(d, rules.Or, any),
    "AntiKing": lambda d: on_groups(rules.AntiKing(), d.apart({(1, 1)})),
    "AntiKnight": lambda d: on_groups(rules.AntiKnight(), d.apart({(1, 2), (2, 1)})),
    "AntiRatio": lambda d: negative(d, rules.AntiRatio, lambda a, b: b == 2 * a),
    "AntiXV": lambda d: negative(d, rules.AntiXV, lambda a, b: a + b in (5, 10)),
    "Arrow": lambda d: on_cells(rules.Arrow, d.path(2, 4), lambda x: x[0] == sum(x[1:])),
    "Between": lambda d: on_cells(
        rules.Between, d.path(3, 5), lambda x: all(x[0] < v < x[-1] or x[0] > v > x[-1] for v in x[1:-1])
    ),
    "BoxIndexer": lambda d: indexer(d, rules.BoxIndexer, d.box_cells),
    "Cage": cage,
    "Clone": clone,
    "ColumnIndexer": lambda d: indexer(d, rules.ColumnIndexer, lambda c: d.rows[c[0]]),
    "Contains": lambda d: contains(d, rules.Contains, d.cells(2, 6)),
    "Diagonal": diagonal,
    "Difference": lambda d: dot(d, rules.Difference, [1, 2], lambda a, b, value: b - a == value),
    "DisjointGroups": disjoint_groups,
    "DoubleArrow": lambda d: on_cells(
        rules.DoubleArrow, d.path(3, 6), lambda x: x[0] + x[-1] == sum(x[1:-1])
    ),
    "Entropic": entropic,
    "Even": lambda d: on_cells(rules.Even, d.cells(1, 3), lambda x: all(v in (0, 2, 4, 6) for v in x)),
    "ExtraRegion": lambda d: on_cells(rules.ExtraRegion, d.cells(2, d.n), distinct),
    "GreaterThan": lambda d: on_cells(rules.GreaterThan, d.cells(2), lambda x: x[0] > x[1]),
    "Jigsaw": jigsaw,
    "LittleKiller": little_killer,
    "Lockout": lockout,
    "Maximum": lambda d: extreme(d, rules.Maximum, 1),
    "Minimum": lambda d: extreme(d, rules.Minimum, -1),
    "Modular": modular,
    "Nabner": lambda d: on_cells(
        rules.Nabner, d.path(2, 3), lambda x: all(b - a > 1 for a, b in pairwise(sorted(x)))
    ),
    "NonConsecutive": lambda d: negative(d, rules.NonConsecutive, lambda a, b: b == a + 1),
    "Odd": lambda d: on_cells(rules.Odd, d.cells(1, 3), lambda x: all(v in (1, 3, 5) for v in x)),
    "Palindrome": lambda d: on_cells(rules.Palindrome, d.path(2, 5), lambda x: x == x[::-1]),
    "PillArrow": pill_arrow,
    "Quadruple": quadruple,
    "Ratio": lambda d: dot(d, rules.Ratio, [2, 3], lambda a, b, value: b == a * value),
    "RegionSumLine": region_sum_line,
    "Renban": lambda d: on_cells(
        rules.Renban, d.path(2, 4), lambda x: all(b - a == 1 for a, b in pairwise(sorted(x)))
    ),
    "RowIndexer": lambda d: indexer(d, rules.RowIndexer, lambda c: d.columns[c[1]]),
    "SameDigits": same_digits,
    "Sandwich": lambda d: sandwich(d, rules.Sandwich, d.line()),
    "Skyscraper": skyscraper,
    "SlowThermo": lambda d: on_cells(rules.SlowThermo, d.path(2, 5), lambda x: x == sorted(x)),
    "Sum": lambda d: d.choice([weighted_sum, long_sum])(d),
    "Thermo": lambda d: on_cells(rules.Thermo, d.path(2, 4), lambda x: x == sorted(set(x))),
    "Whisper": whisper,
    "Windoku": lambda d: on_groups(rules.Windoku(), [list(product([1, 2], range(1, 1 + d.width // 2)))]),
    "XSum": x_sum,
    "XV": lambda d: dot(d, rules.XV, [5, 10], lambda a, b, value: a + b == value),
    "Zipper": lambda d: on_cells(rules.Zipper, d.path(3, 6), zipped),
}
