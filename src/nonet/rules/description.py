"""A puzzle in words: its rules for a player, and on request every clue and given."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import fields, is_dataclass
from itertools import chain
from typing import Any

from nonet.board import Board
from nonet.layout import House, Layout, Position, cell_name
from nonet.layout_specs import corners_of, spec_of
from nonet.rules.base import CellsRule, Rule
from nonet.rules.logic import And, Composite, Or, Repeated
from nonet.rules.primitives import cells_of
from nonet.rules.stored import is_built_in
from nonet.rules.wording import Wording, joined
from nonet.unapplied import PROSE

PENCILMARKS = Wording("Pencilmarks", "A cell with small digits holds one of them.")
_CELL_NAMES = "Cells are named by row and column: r2c3 is in row 2 from the top and column 3 from the left."
_CELL_TYPES = ("Cells", "Edge", "Position")
_LONGEST_IN_LINE = 30

Tables = dict[tuple[Any, ...], int]
"""The number of each long list of values, such as a machine's moves. Many clues may share one."""


def description(board: Board, *, clues: bool = False, symbols: Sequence[str] | None = None) -> str:
    """`symbols` are how the digits are written, if not as numbers."""
    paragraphs = [rule_lines(board, symbols), _unapplied_lines(board, clues)]
    if clues:
        symbols = symbols or [*map(str, board.layout.digits)]
        paragraphs += [[_CELL_NAMES, *_house_lines(board.layout.base)], _given_lines(board, symbols)]
        paragraphs += [clue_lines(board.rules, board)]
    return "\n\n".join(filter(None, map("\n".join, paragraphs)))


def rule_lines(
    board: Board, symbols: Sequence[str] | None = None, colours: Mapping[str, str] | None = None
) -> list[str]:
    """A line for the grid, and one for each kind of rule."""
    pencilmarks = [told(PENCILMARKS)] if board.candidates else []
    each_kind = (told(kind, colours) for kind in kinds(board.rules, board))
    return [grid_sentence(board.layout.base, symbols), *pencilmarks, *each_kind]


def told(kind: Wording, colours: Mapping[str, str] | None = None) -> str:
    """`colours` has the colour in which a picture shows each kind, by its name."""
    colour = f" ({colours[kind.name]})" if colours and kind.name in colours else ""
    return f"{kind.name}{colour}: {kind.meaning}"


def grid_sentence(layout: Layout, symbols: Sequence[str] | None = None) -> str:
    """What the layout alone asks of a player."""
    numbers, present = [*map(str, layout.digits)], {house.kind for house in layout.houses}
    digits = f"a digit from {numbers[0]} to {numbers[-1]}"
    if symbols and [*symbols] != numbers:
        digits = f"one of {joined(symbols)}"
    areas = {"row": "a row", "column": "a column", "box": "a {}x{} box".format(*layout.box)}
    houses = [name for kind, name in (areas | {"region": "a shaded house"}).items() if kind in present]
    sentence = f"Put {digits} in every cell"
    if houses:
        sentence += f", so that none repeats in {joined(houses, 'or')}"
    if not layout.is_square and (count := len(corners_of(layout))) > 1:
        side = layout.digit_count
        return f"{sentence} of any of the {count} grids of {side}x{side}. Grids that overlap share cells."
    return f"{sentence}." if "row" in present else f"{sentence}. Rows and columns may repeat digits."


def kinds(listed: Iterable[Rule], board: Board) -> list[Wording]:
    """Each kind of rule once. One that is only an option says so, since it need not hold."""
    found = [*_wordings(listed, board, is_option=False)]
    sure = dict.fromkeys(wording for wording, is_option in found if not is_option)
    options = dict.fromkeys(wording for wording, _ in found if wording not in sure)
    return [*sure, *(wording._replace(name=f"{wording.name}, as an option") for wording in options)]


def _wordings(listed: Iterable[Rule], board: Board, *, is_option: bool) -> Iterator[tuple[Wording, bool]]:
    for rule in _taken_apart(listed, board):
        wording = rule.wording(board)
        if type(rule).wording is Rule.wording and not _details(rule, board, {})[1]:
            # Its docstring cannot give its values, and no clue will.
            wording = wording._replace(name=clue_text(rule, board))
        yield Wording(wording.name, wording.meaning), is_option
        if isinstance(rule, Composite):
            yield from _wordings(rule.rules, board, is_option=is_option or isinstance(rule, Or))


def _taken_apart(listed: Iterable[Rule], board: Board) -> Iterator[Rule]:
    for rule in (_copied(rule, board) for rule in listed):
        yield from _taken_apart(rule.rules, board) if type(rule) is And else [rule]


def _copied(rule: Rule, board: Board) -> Rule:
    """A template with listed shifts is clearer as its copies."""
    return rule.expanded(board.expanded) if type(rule) is Repeated and rule.shifts is not None else rule


def clue_lines(listed: Iterable[Rule], board: Board) -> list[str]:
    """A line for each rule that its kind's sentence does not tell in full, and for each long table."""
    tables: Tables = {}
    lines = [
        f"{clue_text(rule, board, tables)}." for rule in _taken_apart(listed, board) if _has_clue(rule, board)
    ]
    return lines + [f"Table {number}: {_listed(table, False)}." for table, number in tables.items()]


def _has_clue(rule: Rule, board: Board) -> bool:
    _, _, order, is_whole = rule.wording(board)
    return bool(order or isinstance(rule, Composite) or (not is_whole and _details(rule, board, {})[1]))


def clue_text(rule: Rule, board: Board, tables: Tables | None = None) -> str:
    """One rule with all its values and cells: `Killer cage, total 3: r1c1 r1c2`."""
    rule = _copied(rule, board)
    name, _, order, is_whole = rule.wording(board)
    if isinstance(rule, Composite):
        parts = [f"({clue_text(part, board, tables)})" for part in rule.rules] or ["nothing"]
        return f"{name}: {(' or ' if isinstance(rule, Or) else ' and ').join(parts)}"
    values, places = _details(rule, board, tables)
    head = ", ".join(filter(None, [name, *values, order]))
    return f"{head}: {'; '.join(places)}" if places and not is_whole else head


def _details(rule: Rule, board: Board, tables: Tables | None) -> tuple[list[str], list[str]]:
    """The rule's values, and its lists of cells."""
    values, places = [], []
    for field, value, holds_cells in _values(rule, board):
        label = field.strip("_").replace("_", " ")
        if holds_cells:
            places.append(f"{label} {_listed(value, True)}")
        elif (
            tables is not None
            and is_built_in(rule)
            and isinstance(value, tuple)
            and len(value) > _LONGEST_IN_LINE
        ):
            values.append(f"{label} in table {tables.setdefault(value, len(tables) + 1)}")
        else:
            values.append(label if value is True else f"{label} {_listed(value, False)}")
    if not places and type(rule).wording is Rule.wording:
        cells = named_cells(rule, board)
        return values, [_listed(cells, True)] if 0 < len(cells) < len(board.cells) else []
    return values, [places[0].removeprefix("cells ").removeprefix("cell ")] if len(places) == 1 else places


def _values(rule: Rule, board: Board) -> Iterator[tuple[str, Any, bool]]:
    """The name and value of each field that says something, and whether it holds cells."""
    is_own = not is_built_in(rule)
    # In a rule of the user's, a pair of numbers is taken for a cell if the rule speaks of that cell.
    own = set(named_cells(rule, board)) if is_own else set()
    declared: dict[str, Any] = {field.name: field for field in fields(rule)} if is_dataclass(rule) else {}
    for name in declared or [name for name in getattr(rule, "__dict__", ()) if not name.startswith("_")]:
        value, field = getattr(rule, name), declared.get(name)
        if value is None or callable(value) or (field and not is_own and value == field.default):
            continue
        is_declared = field and not is_own and any(word in str(field.type) for word in _CELL_TYPES)
        pairs = [*_pairs_in(value)] if own else []
        yield name, value, bool(is_declared or (pairs and ("cell" in name or own.issuperset(pairs))))


def _is_pair(value: Any) -> bool:
    return isinstance(value, tuple | list) and [*map(type, value)] == [int, int]


def _pairs_in(value: Any) -> Iterator[Position]:
    if _is_pair(value):
        yield value[0], value[1]
    elif isinstance(value, tuple | list | frozenset):
        yield from chain.from_iterable(map(_pairs_in, value))


def _listed(value: Any, holds_cells: bool, depth: int = 0) -> str:
    """Lists within lists stand in brackets."""
    if holds_cells and _is_pair(value):
        return cell_name(value)
    if isinstance(value, Mapping):
        value = [*value.items()]
    if not isinstance(value, tuple | list | frozenset | range):
        return str(value)
    items = sorted(value, key=str) if isinstance(value, frozenset) else value
    text = " ".join(_listed(item, holds_cells, depth + 1) for item in items) or "none"
    return f"({text})" if depth else text


def named_cells(rule: Rule, board: Board) -> Sequence[Position]:
    """The cells that a rule speaks of; none for one that holds everywhere."""
    if rule.is_global_rule():
        return ()
    if isinstance(rule, CellsRule):
        return rule.cells
    if isinstance(rule, Composite):
        parts = (named_cells(part, board) for part in rule.rules)
    else:
        parts = (cells_of(primitive) for primitive in rule.primitives(board.expanded))
    return [*dict.fromkeys(chain.from_iterable(parts))]


def _house_lines(layout: Layout) -> Iterator[str]:
    """Where the grids lie, and the houses that the sentence about the grid leaves open."""
    usual = layout.rehoused(house for house in layout.houses if house.kind != "region")
    if len(corners := corners_of(layout)) > 1:
        yield f"The grids have their top left corners at {joined(map(cell_name, corners))}."
    is_regular = layout.is_square or spec_of(usual)
    listed: Iterable[House] = (house for house in layout.houses if house.kind == "region" or not is_regular)
    for house in listed:
        yield f"No digit repeats in {house.name}: {' '.join(map(layout.name_of, house.indices))}."


def _given_lines(board: Board, symbols: Sequence[str]) -> list[str]:
    layout, shown = board.layout, [".", *symbols]
    holes = " and # where there is no cell" if len(layout.positions) < layout.height * layout.width else ""
    lines = [f"The givens in {layout.height} rows of {layout.width}, with . for an empty cell{holes}:"]
    for row in range(layout.height):
        cells = ((row, column) for column in range(layout.width))
        lines.append(f"Row {row + 1}: {' '.join(shown[board[at]] if at in layout else '#' for at in cells)}")
    return lines + [
        f"Pencilmarks in {layout.name_of(index)}: {_listed([shown[rank] for rank in sorted(ranks)], False)}."
        for index, ranks in enumerate(board.candidates or ())
        if ranks is not None
    ]


def _unapplied_lines(board: Board, clues: bool) -> list[str]:
    """They may be rules, so a description without them would be of another puzzle."""
    lines, marks = [], []
    for part in board.unapplied_parts:
        if part.kind == PROSE:
            lines += ["The setter's own words, which nonet does not apply:", part.text.strip()]
        else:
            text = f' "{part.text}"' if part.text and (clues or not part.cells) else ""
            marks.append(
                part.kind + text + (f" at {_listed(part.cells, True)}" if clues and part.cells else "")
            )
    if marks:
        lines.append(
            f"The puzzle also has parts that nonet does not apply: {'; '.join(dict.fromkeys(marks))}."
        )
    return lines
