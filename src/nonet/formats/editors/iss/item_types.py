"""ISS's types of item: one table, for reading and for writing.

What a type writes is only a proposal, with positions for cells. The writer keeps it if it reads back as the
rule, which tells, for instance, that a dot joins neighbours or that a clue stands on a row.
"""

from __future__ import annotations

from itertools import accumulate, chain, pairwise
from string import ascii_letters, digits

from nonet import rules
from nonet.board import Board
from nonet.errors import ParseError
from nonet.formats.editors.iss import codes
from nonet.formats.editors.iss.arguments import (
    Scope,
    first,
    joined,
    line_name,
    lines_in,
    little_killer_from,
    numbers_in,
    separated,
)
from nonet.formats.editors.iss.item_forms import (
    ItemType,
    Proposal,
    Rules,
    from_both_ends,
    no_arguments,
    on_cells,
    on_neighbours,
    switch,
    with_clue,
)
from nonet.formats.editors.iss.items import Arguments, padded
from nonet.formats.editors.iss.shape import LABELS, box_for
from nonet.formats.editors.values import as_number
from nonet.layout import Layout, cell_name
from nonet.rules import Rule

_REGION_SYMBOLS = digits + ascii_letters


def _by_boxes(rule: rules.Windoku | rules.DisjointGroups) -> ItemType:
    """These keep their places where the boxes are gone. Windows have a cell for each digit."""

    def read(arguments: Arguments, scope: Scope) -> Rules:
        padded(arguments, 0)
        shape, layout = scope.shape, scope.layout
        usual_size = layout.digit_count if isinstance(rule, rules.Windoku) else shape.region_size
        if not (box := box_for(shape.stated_region_size or usual_size, layout.height, layout.width)):
            scope.warnings.append(f"{rule} says nothing here, as no box of {usual_size} cells tiles the grid")
        elif box == layout.box:
            yield rule
        else:
            boxed = Board(bytes(len(layout.positions)), layout=shape.layout_with(box), rules=[rule])
            yield from map(rules.ExtraRegion, map(rules.primitives.cells_of, rule.primitives(boxed)))

    return ItemType(read, (type(rule),), no_arguments)


def _pair(all_pairs: bool, is_old: bool = False) -> ItemType:
    def read(arguments: Arguments, scope: Scope) -> Rules:
        key = first(arguments).translate(str.maketrans("-_", "_-") if is_old else {})
        pairs = codes.read_pairs(key, scope.layout.digits)
        if all_pairs and pairs != {pair[::-1] for pair in pairs}:
            raise ParseError("its relation must be the same both ways")
        for line in lines_in(arguments[1:]):
            yield rules.Pairwise(scope.cells(line), [*pairs], all_pairs=all_pairs)

    def write(rule: rules.Pairwise, layout: Layout) -> Proposal:
        return codes.write_pairs(rule.pairs, layout.digits), "_", *rule.cells

    return ItemType(read, () if is_old else (rules.Pairwise,), write)


def _given(arguments: Arguments, scope: Scope) -> Rules:
    known = scope.layout.digits
    for name, *listed in (argument.split("_") for argument in arguments if argument):
        cell, allowed = scope.cell(name), [*map(as_number, listed)]
        if strays := [digit for digit in allowed if digit not in known]:
            place = cell_name(cell) if cell in scope.layout else name
            raise ParseError(f"{place}: {strays[0]} is not a digit from {known[0]} to {known[-1]}")
        yield rules.AllowedDigits([cell], allowed)


def _write_jigsaw(rule: rules.Jigsaw, layout: Layout) -> Proposal:
    """The cells in no region share one more symbol."""
    number_of = {cell: number for number, region in enumerate(rule.regions) for cell in region}
    numbers = (number_of.get(cell, len(rule.regions)) for cell in layout.positions)
    return ["".join(_REGION_SYMBOLS[number : number + 1] for number in numbers)]


def _diagonal(arguments: Arguments, _: Scope) -> Rules:
    if arguments not in (["1"], ["-1"]):
        raise ParseError("its argument is 1 or -1")
    yield rules.Diagonal(rising=arguments == ["1"])


def _region_same_values(arguments: Arguments, scope: Scope) -> Rules:
    padded(arguments, 0)
    houses = [tuple(scope.layout.positions[index] for index in house) for house in scope.layout.house_indices]
    regions = [*dict.fromkeys([*houses, *scope.shape.regions])]
    most = max(map(len, regions))
    largest = [region for region in regions if len(region) == most]
    if most < scope.layout.digit_count and len(largest) > 1:
        yield rules.SameDigits(largest)


def _global_mod(arguments: Arguments, scope: Scope) -> Rules:
    padded(arguments, 0)
    if len(known := scope.layout.digits) != 9:
        raise ParseError("it needs nine digits")
    yield rules.GlobalEntropy([known[start::3] for start in range(3)])


def _cage(arguments: Arguments, scope: Scope) -> list[Rule]:
    total, cells = as_number(first(arguments) or 0) or None, scope.cells(arguments[1:])
    if len(set(cells)) == len(cells):
        return [rules.Cage(cells, total)]
    # ISS counts a cell as often as it is listed, and published puzzles rely on that.
    return [rules.Cage([*dict.fromkeys(cells)]), *([rules.Sum(cells, total)] if total else [])]


def _sum(arguments: Arguments, scope: Scope) -> Rules:
    total, has_weights, listed = first(arguments).partition("_=_")
    weights = numbers_in(listed) if has_weights else None
    yield rules.Sum(scope.cells(arguments[1:]), as_number(total), weights=weights)


def _write_sum(rule: rules.Sum, _: Layout) -> Proposal:
    return f"{rule.total}_=_{joined(rule.weights)}" if rule.weights else rule.total, *rule.cells


def _sum_line(arguments: Arguments, scope: Scope) -> Rules:
    loop = arguments[-1:] == ["LOOP"]
    cells = (Scope.distinct_cells if loop else Scope.cells)(scope, arguments[1 : len(arguments) - loop])
    yield rules.SumLine(cells, as_number(first(arguments)), loop=loop)
    if loop and 0 in scope.layout.digits:  # In ISS a loop has at least one run.
        yield rules.Or([rules.AllowedDigits([cell], scope.layout.digits[1:]) for cell in cells])


def _forbidden_total(text: str) -> int:
    if not (total := as_number(text)):
        raise ParseError("its total is 0, which in ISS rules out every grid")
    return total


def _whisper(arguments: Arguments, scope: Scope) -> Rules:
    gap, *names = ["5", *arguments] if first(arguments)[:1].isalpha() else arguments or [""]
    yield rules.Whisper(scope.cells(names), gap=as_number(gap or 0))


def _region_sum_line(arguments: Arguments, scope: Scope) -> Rules:
    cells, regions = scope.cells(arguments), scope.layout.boxes or scope.shape.regions
    if LABELS in scope.shape.groups:
        raise ParseError("its regions are not defined in a chaos construction")
    if not regions:
        scope.warnings.append("a region sum line says nothing on a board without boxes or regions")
    elif outside := tuple(sorted(set(cells).difference(*regions))):
        # ISS counts a run of cells in no region as a piece of the line, where f-puzzles skips it.
        yield rules.RegionSumLine(cells, regions=[*regions, outside])
    else:
        yield rules.RegionSumLine(cells, regions=None if scope.layout.boxes else regions)


def _pill_arrow(arguments: Arguments, scope: Scope) -> Rules:
    length, cells = as_number(first(arguments)), scope.cells(arguments[1:])
    if length not in (2, 3):
        raise ParseError(f"a pill has 2 or 3 cells, not {length}")
    yield rules.PillArrow(cells[length:], pill := sorted(cells[:length]))
    if 10 in scope.layout.digits:  # ISS allows one figure in each place but the first.
        yield rules.AllowedDigits(pill[1:], range(scope.layout.lowest_digit, 10))


def _quad(arguments: Arguments, scope: Scope) -> Rules:
    row, column = scope.cell(first(arguments))
    cells = [(row + down, column + right) for down in (0, 1) for right in (0, 1)]
    yield rules.Quadruple(cells, [*map(as_number, arguments[1:])])


def _same_values(arguments: Arguments, scope: Scope) -> Rules:
    count, cells = as_number(first(arguments)), scope.cells(arguments[1:])
    if count < 1 or not cells or len(cells) % count:
        raise ParseError(f"{len(cells)} cells do not make {count} equal parts")
    length = len(cells) // count
    yield rules.SameDigits([cells[start : start + length] for start in range(0, len(cells), length)])


def _indexing(arguments: Arguments, scope: Scope) -> Rules:
    if arguments[:1] not in (["R"], ["C"]):
        raise ParseError("its first argument is R or C")
    yield (rules.RowIndexer if arguments[0] == "R" else rules.ColumnIndexer)(scope.cells(arguments[1:]))


def _sandwich(arguments: Arguments, scope: Scope) -> Rules:
    total, name = padded(arguments, 2)
    yield rules.Sandwich(scope.line(name), as_number(total))


def _little_killer(arguments: Arguments, scope: Scope) -> Rules:
    total, name = padded(arguments, 2)
    if not (diagonal := little_killer_from(start := scope.cell(name), scope.layout)):
        raise ParseError(f"{cell_name(start)} is not on the edge of the board")
    yield rules.LittleKiller(diagonal, as_number(total))


def _regex(arguments: Arguments, scope: Scope) -> Rules:
    pattern = codes.read_pattern(first(arguments))
    return (rules.Regex(scope.cells(line), pattern) for line in lines_in(arguments[1:]))


def _nfa(arguments: Arguments, scope: Scope) -> Rules:
    moves, accepting, starts = codes.read_machine(first(arguments), scope.layout.digits)
    for parts in map(scope.parts, lines_in(arguments[1:])):
        breaks = [*accumulate(map(len, parts[:-1]))]
        yield rules.StateMachine([*chain(*parts)], moves, accepting, starts=starts, breaks=breaks)


def _write_nfa(rule: rules.StateMachine, layout: Layout) -> Proposal:
    machine = codes.Machine(rule.moves, rule.accepting, rule.starts)
    parts = [rule.cells[start:stop] for start, stop in pairwise([0, *rule.breaks, len(rule.cells)])]
    return codes.write_machine(machine, layout.digits, with_breaks=bool(rule.breaks)), "_", *separated(parts)


def _connected_values(arguments: Arguments, scope: Scope) -> Rules:
    prefix, listed, size = padded(arguments, 3)
    if prefix not in scope.shape.groups:
        raise ParseError(f"no item declares the group {prefix!r:.20}")
    yield rules.ConnectedArea(
        scope.shape.groups[prefix], numbers_in(listed), size=as_number(size or 0) or None
    )


def _chaos_construction(arguments: Arguments, scope: Scope) -> Rules:
    padded(arguments, 0)
    is_usual = scope.shape.region_size == max(scope.layout.height, scope.layout.width)
    yield rules.ChaosConstruction(size=None if is_usual else scope.shape.region_size)


def _chaos_count(arguments: Arguments, scope: Scope) -> Rules:
    cell, offset = padded(arguments[:2], 2)
    counted = scope.labelled(scope.cells(arguments[2:])) or None
    yield rules.ChaosCount(scope.cell(cell), counted, offset=as_number(offset or 0))


def _chaos_arrow(arguments: Arguments, scope: Scope) -> Rules:
    cell, offset = padded(arguments[:2], 2)
    arms = [*map(scope.labelled, scope.parts(arguments[2:]))] if any(arguments[2:]) else None
    covered = [*arms[0][:1], *(other for arm in arms for other in arm[1:])] if arms else []
    if len({*covered}) < len(covered):
        raise ParseError("its arms share a cell, and ISS gives that no meaning")
    yield rules.ChaosArrow(scope.cell(cell), arms, offset=as_number(offset or 0))


def _write_chaos_clue(rule: rules.ChaosCount | rules.ChaosArrow, layout: Layout) -> Proposal:
    lists = rule.arms or () if isinstance(rule, rules.ChaosArrow) else [rule.cells or ()]
    labels = [[rules.ChaosConstruction.label_of(cell, layout) for cell in cells] for cells in lists]
    return rule.cell, rule.offset, *separated(labels)


TYPES: dict[str, ItemType] = {
    "AllDifferent": on_cells(rules.ExtraRegion, lambda scope, names: [*dict.fromkeys(scope.cells(names))]),
    "AntiConsecutive": switch(rules.NonConsecutive()),
    "AntiKing": switch(rules.AntiKing()),
    "AntiKnight": switch(rules.AntiKnight()),
    "AntiTaxicab": switch(rules.AntiTaxicab()),
    "Arrow": on_cells(rules.Arrow),
    "Between": on_cells(rules.Between),
    "Binary": _pair(all_pairs=False, is_old=True),
    "BinaryX": _pair(all_pairs=True, is_old=True),
    "BlackDot": on_neighbours(rules.Ratio),
    "Cage": with_clue(rules.Cage, "total")._replace(read=_cage),
    "ChaosArrow": ItemType(_chaos_arrow, (rules.ChaosArrow,), _write_chaos_clue),
    "ChaosConstruction": ItemType(_chaos_construction),
    "ChaosCount": ItemType(_chaos_count, (rules.ChaosCount,), _write_chaos_clue),
    "ConnectedValues": ItemType(_connected_values),
    "ContainAtLeast": with_clue(rules.Contains, "digits", numbers_in),
    "ContainExact": with_clue(rules.ContainsExactly, "digits", numbers_in),
    "CountDistinct": on_cells(rules.CountDistinct),
    "CountingCircles": on_cells(rules.CountingCircles),
    "Diagonal": ItemType(_diagonal, (rules.Diagonal,), lambda rule, _: [1 if rule.rising else -1]),
    "DisjointSets": _by_boxes(rules.DisjointGroups()),
    "Doppelganger": switch(rules.Doppelganger()),
    "DoubleArrow": on_cells(rules.DoubleArrow),
    "DutchFlatmates": switch(rules.DutchFlatmates(), needs_one_to_nine=True),
    "Entropic": on_cells(rules.Entropic),
    "EqualSum": ItemType(
        lambda arguments, scope: [rules.EqualSums(scope.parts(arguments))],
        (rules.EqualSums,),
        lambda rule, _: separated(rule.groups),
    ),
    "EqualityCage": on_cells(rules.EqualityCage),
    "FullRank": from_both_ends(rules.FullRank, "rank"),
    "Given": ItemType(_given),
    "GlobalEntropy": switch(rules.GlobalEntropy(), needs_one_to_nine=True),
    "GlobalMod": ItemType(_global_mod, (rules.GlobalEntropy,), no_arguments),
    "GreaterThan": on_neighbours(rules.GreaterThan),
    "HiddenSkyscraper": from_both_ends(rules.HiddenSkyscraper, "digit"),
    "Indexing": ItemType(
        _indexing,
        (rules.RowIndexer, rules.ColumnIndexer),
        lambda rule, _: ["R" if isinstance(rule, rules.RowIndexer) else "C", *rule.cells],
    ),
    "Jigsaw": ItemType(
        lambda arguments, scope: [rules.Jigsaw(scope.shape.pieces(arguments))], (rules.Jigsaw,), _write_jigsaw
    ),
    "LittleKiller": ItemType(
        _little_killer, (rules.LittleKiller,), lambda rule, _: [rule.total, rule.cells[0]]
    ),
    # In ISS the ends differ even where the gap is 0.
    "Lockout": with_clue(rules.Lockout, "gap", lambda gap: max(as_number(gap or 0), 1), Scope.distinct_cells),
    "LookAndSay": with_clue(rules.LookAndSay, "clue", str),
    "Lunchbox": with_clue(rules.Lunchbox, "total"),
    "Modular": with_clue(rules.Modular, "modulus"),
    "NFA": ItemType(_nfa, (rules.StateMachine,), _write_nfa),
    "NumberedRoom": from_both_ends(rules.NumberedRoom, "digit"),
    "Pair": _pair(all_pairs=False),
    "PairX": _pair(all_pairs=True),
    "Palindrome": on_cells(rules.Palindrome),
    "PillArrow": ItemType(
        _pill_arrow, (rules.PillArrow,), lambda rule, _: [len(rule.pill), *rule.pill, *rule.cells]
    ),
    "Quad": ItemType(_quad, (rules.Quadruple,), lambda rule, _: [rule.cells[0], *rule.digits]),
    "Regex": ItemType(
        _regex, (rules.Regex,), lambda rule, _: [codes.write_pattern(rule.pattern), *rule.cells]
    ),
    "RegionSameValues": ItemType(_region_same_values),
    "RegionSumLine": ItemType(_region_sum_line, (rules.RegionSumLine,)),
    "RellikCage": with_clue(rules.RellikCage, "total", _forbidden_total),
    "Renban": on_cells(rules.Renban, Scope.distinct_cells),
    "SameValues": ItemType(
        _same_values, (rules.SameDigits,), lambda rule, _: [len(rule.groups), *chain(*rule.groups)]
    ),
    "Sandwich": ItemType(_sandwich, (rules.Sandwich,), lambda rule, _: [rule.total, line_name(rule.cells)]),
    "Skyscraper": from_both_ends(rules.Skyscraper, "visible"),
    "Sum": ItemType(_sum, (rules.Sum,), _write_sum),
    "SumLine": ItemType(
        _sum_line, (rules.SumLine,), lambda rule, _: [rule.total, *rule.cells, *["LOOP"] * rule.loop]
    ),
    "Thermo": on_cells(rules.Thermo),
    "V": on_neighbours(rules.XV, 5),
    "ValueIndexing": on_cells(rules.ValueIndexer),
    "Whisper": with_clue(rules.Whisper, "gap")._replace(read=_whisper),
    "WhiteDot": on_neighbours(rules.Difference),
    "Windoku": _by_boxes(rules.Windoku()),
    "X": on_neighbours(rules.XV, 10),
    "XSum": from_both_ends(rules.XSum, "total"),
    "Zipper": on_cells(rules.Zipper),
}
