"""For each rule: a random instance, and a test of a complete grid that uses nothing of nonet."""

import random
from itertools import combinations, groupby, pairwise, product

from support import is_connected

from nonet import rules


class Draw(random.Random):
    """Random places on a board with the usual boxes."""

    def __init__(self, seed, size):
        super().__init__(seed)
        self.n = size
        self.all = list(product(range(size), repeat=2))
        self.edges = self.apart({(0, 1), (1, 0)})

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
        number, turned = self.randrange(self.n), self.random() < 0.5
        return [(k, number) if turned else (number, k) for k in range(self.n)][:: self.choice([1, -1])]

    def box(self, cell):
        return cell[0] // 2, cell[1] // (self.n // 2)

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
    total = sum(weight * d.randint(1, d.n) for weight in weights)
    return on_cells(
        rules.Sum, cells, lambda x: sum(map(int.__mul__, x, weights)) == total, total, weights=weights
    )


def long_sum(d):
    cells = d.cells(d.n + 2, 3 * d.n)
    total = len(cells) * (d.n + 1) // 2 + d.randint(-2, 2)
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
    slope, offset, total = d.choice([1, -1]), d.randrange(d.n - 1), d.randint(2, 3 * d.n)
    cells = [(row, column) for row, column in d.all if column == offset + slope * row]
    return on_cells(rules.LittleKiller, cells, lambda x: sum(x) == total, total)


def sandwich(d):
    total = d.randint(0, 2 * d.n)

    def holds(x):
        start, end = sorted([x.index(1), x.index(d.n)])
        return sum(x[start + 1 : end]) == total

    return on_cells(rules.Sandwich, d.line(), holds, total)


def x_sum(d):
    total = d.randint(1, 3 * d.n)
    return on_cells(rules.XSum, d.line(), lambda x: sum(x[: x[0]]) == total, total)


def skyscraper(d):
    seen = d.randint(1, d.n)
    return on_cells(
        rules.Skyscraper, d.line(), lambda x: len({max(x[: k + 1]) for k in range(d.n)}) == seen, seen
    )


def whisper(d):
    gap = d.choice([None, 2])
    least = gap or d.n // 2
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
    level = {4: " LMMH", 6: " LLMMHH"}[d.n]
    return on_cells(
        rules.Entropic, d.path(2, 5), lambda x: all(map(distinct, windows([level[v] for v in x], 3)))
    )


def modular(d):
    m = d.choice([2, 3])
    return on_cells(
        rules.Modular, d.path(2, 5), lambda x: all(map(distinct, windows([v % m for v in x], m))), modulus=m
    )


def negative(d, kind, is_forbidden):
    exempt = d.sample(d.edges, len(d.edges) - d.randint(1, 6))
    rule = kind(exempt=[pair[:: d.choice([1, -1])] for pair in exempt])
    return on_groups(rule, set(d.edges) - set(exempt), lambda x: not is_forbidden(*sorted(x)))


def extreme(d, kind, sign):
    cells = d.path(1, 3)
    borders = [(a, b) for edge in d.edges for a, b in (edge, edge[::-1]) if a in cells and b not in cells]
    return on_groups(kind(cells), borders, lambda x: sign * x[0] > sign * x[1])


def indexer(d, kind, line_of):
    cells = d.cells(1, 3)
    lines = {cell: line_of(cell) for cell in cells}
    return kind(cells), lambda g: all(g[line[g[c] - 1]] == line.index(c) + 1 for c, line in lines.items())


def contains(d, kind, cells):
    digits = d.choices(range(1, d.n + 1), k=d.randint(1, 4))
    return on_cells(kind, cells, lambda x: all(x.count(v) >= digits.count(v) for v in digits), digits)


def quadruple(d):
    row, column = d.randrange(d.n - 1), d.randrange(d.n - 1)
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
        (a, b) for a, b in combinations(d.all, 2) if (a[0] - b[0]) % 2 == (a[1] - b[1]) % (d.n // 2) == 0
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
    cells, digits = d.all[: d.randint(2, 3) * d.n], d.sample(range(1, d.n + 1), d.n - 2)
    size = d.choice([None, len(digits) * len(cells) // d.n])

    def holds(grid):
        inside = [cell for cell in cells if grid[cell] in digits]
        return is_connected(inside) and size in (None, len(inside))

    return rules.ConnectedArea(cells, digits, size=size), holds


CASES = {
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
    "ColumnIndexer": lambda d: indexer(d, rules.ColumnIndexer, lambda c: [(c[0], k) for k in range(d.n)]),
    "Contains": lambda d: contains(d, rules.Contains, d.cells(2, 6)),
    "Diagonal": diagonal,
    "Difference": lambda d: dot(d, rules.Difference, [1, 2], lambda a, b, value: b - a == value),
    "DisjointGroups": disjoint_groups,
    "DoubleArrow": lambda d: on_cells(
        rules.DoubleArrow, d.path(3, 6), lambda x: x[0] + x[-1] == sum(x[1:-1])
    ),
    "Entropic": entropic,
    "Even": lambda d: on_cells(rules.Even, d.cells(1, 3), lambda x: all(v in (2, 4, 6) for v in x)),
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
    "RowIndexer": lambda d: indexer(d, rules.RowIndexer, lambda c: [(k, c[1]) for k in range(d.n)]),
    "SameDigits": same_digits,
    "Sandwich": sandwich,
    "Skyscraper": skyscraper,
    "SlowThermo": lambda d: on_cells(rules.SlowThermo, d.path(2, 5), lambda x: x == sorted(x)),
    "Sum": lambda d: d.choice([weighted_sum, long_sum])(d),
    "Thermo": lambda d: on_cells(rules.Thermo, d.path(2, 4), lambda x: x == sorted(set(x))),
    "Whisper": whisper,
    "Windoku": lambda d: on_groups(rules.Windoku(), [list(product([1, 2], range(1, 1 + d.n // 2)))]),
    "XSum": x_sum,
    "XV": lambda d: dot(d, rules.XV, [5, 10], lambda a, b, value: a + b == value),
    "Zipper": lambda d: on_cells(rules.Zipper, d.path(3, 6), zipped),
}
