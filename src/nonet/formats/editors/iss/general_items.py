"""Any rule in ISS's general items: its primitives as givens, sums, pair tables, automata and `Or`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import count, product
from urllib.parse import quote

from nonet.errors import ParseError
from nonet.formats.editors.iss import codes
from nonet.formats.editors.iss.addresses import Addresses
from nonet.formats.editors.iss.items import written_group, written_item
from nonet.formats.editors.iss.quirks import HEAVIEST
from nonet.layout import Position
from nonet.masks import mask_digits
from nonet.model.diagrams import Unroller, as_automaton
from nonet.rules import primitives
from nonet.rules.base import Cells
from nonet.rules.machines import MAX_STATES, Move
from nonet.rules.primitives import Allowed, Automaton, Primitive

NEVER = written_group("Or", [])
"""An item that no grid satisfies."""
_MOST_STATES_VISITED = 10 * MAX_STATES


class GeneralItems:
    """Writes the primitives of one rule. ISS shows `label` as the name of its tables and automata."""

    def __init__(self, addresses: Addresses, label: str, *, within_or: bool) -> None:
        self._addresses = addresses
        self._layout = addresses.layout
        self._ranks = range(1, self._layout.digit_count + 1)
        self._label = label
        self._within_or = within_or

    def all_of(self, parts: Iterable[Primitive]) -> list[str]:
        return [item for part in parts for item in self._items(part)]

    def _items(self, primitive: Primitive) -> list[str]:
        match primitive:
            case Allowed(cell, ranks):
                return [self._given(self._addresses.names([cell]), ranks)]
            case primitives.AllDifferent(cells):
                names = self._addresses.names(cells)
                if len(names) > min(len({*names}), len(self._ranks)):
                    return [NEVER]
                return [written_item("AllDifferent", *names)] if len(names) > 1 else []
            case primitives.DigitSet(cells, sets):
                names = self._addresses.names(cells)
                options = [[self._given(names, ranks)] for ranks in sets if len({*ranks}) == len(cells)]
                return [*self._items(primitives.AllDifferent(cells)), *any_of(options)] if cells else []
            case primitives.AtLeast(cells, rank, times):
                return self._automaton(
                    Automaton(cells, 0, lambda seen, read: min(seen + (read == rank), times), times.__le__)
                )
            case primitives.Linear(cells, total, weights):
                return self._sum(cells, total, weights or [1] * len(cells))
            case primitives.Table([first, second], rows) if first != second:
                return [self._pair(self._addresses.names([first, second]), rows)]
            case primitives.Table():
                return self._automaton(as_automaton(primitive))
            case Automaton():
                return self._automaton(primitive)
            case primitives.If(conditions, then):
                unmet = [Allowed(cell, {*self._ranks} - {*ranks}) for cell, ranks in conditions]
                return self._items(primitives.AnyOf([[option] for option in [*unmet, then]]))
            case primitives.AnyOf(options):
                inner = GeneralItems(self._addresses, self._label, within_or=True)
                return any_of([*map(inner.all_of, options)])
            case primitives.Connected(cells, ranks) if not self._within_or:
                return self._connected(cells, {*ranks})
        raise ParseError("there, a connected area or chaos rule stands in no group, and an offset is 0 or 1")

    def _given(self, names: Sequence[str], ranks: Iterable[int]) -> str:
        digits = "".join(f"_{self._layout.face_value(rank)}" for rank in self._ranks if rank in {*ranks})
        return written_item("", *(name + digits for name in names)) if digits else NEVER

    def _pair(self, names: Sequence[str], rows: Iterable[tuple[int, ...]]) -> str:
        return written_item("Pair", codes.write_pairs(rows, self._ranks), f"_{quote(self._label)}", *names)

    def _sum(self, cells: Cells, total: int, weights: Sequence[int]) -> list[str]:
        merged: Counter[Position] = Counter()
        for (row, column), weight in zip(cells, weights, strict=True):
            merged[row, column] += weight
        cells, weights = [cell for cell in merged if merged[cell]], [*filter(None, merged.values())]
        if not cells or max(map(abs, weights)) > HEAVIEST:
            return self._automaton(_adder(cells, total, weights))
        total += (self._layout.lowest_digit - 1) * sum(weights)
        if self._addresses.hides_sums and {*weights} <= {1, -1}:
            total, weights = 2 * total, [2 * weight for weight in weights]
        listed = "" if {*weights} == {1} else f"_=_{'_'.join(map(str, weights))}"
        return [written_item("Sum", f"{total}{listed}", *self._addresses.names(cells))]

    def _automaton(self, automaton: Automaton) -> list[str]:
        if not automaton.cells:
            return [] if automaton.accepts(automaton.start) else [NEVER]
        visited = 0

        def check(states: int) -> None:
            nonlocal visited
            if (visited := visited + states) > _MOST_STATES_VISITED:
                raise ParseError("its automaton is too large")

        layers = Unroller(automaton).unrolled([(1 << len(self._ranks)) - 1] * len(automaton.cells), check)
        if not layers:
            return [NEVER]
        # Each layer numbers its own nodes, and the last ends in node 0.
        numbers, state_of = count(1), {(0, 0): 0}
        moves: list[Move] = []
        for depth, layer in enumerate(layers):
            for before, after, mask in layer:
                if (depth + 1, after) not in state_of:
                    state_of[depth + 1, after] = next(numbers)
                source, target = state_of[depth, before], state_of[depth + 1, after]
                moves += [(source, rank, target) for rank in mask_digits(mask)]
        if len(state_of) > MAX_STATES:
            raise ParseError("its automaton is too large")
        code = codes.write_machine(
            codes.Machine(tuple(moves), (state_of[len(layers), 0],), (0,)), self._ranks
        )
        return [written_item("NFA", code, f"_{quote(self._label)}", *self._addresses.names(automaton.cells))]

    def _connected(self, cells: Cells, ranks: set[int]) -> list[str]:
        """ISS connects only whole groups, so a new one mirrors the cells. Its lowest digit is the area."""
        if not cells or len(self._ranks) < 2:
            raise ParseError("it needs a cell and two digits")
        rows, columns = (range(min(line), max(line) + 1) for line in zip(*cells, strict=True))
        prefix, names = self._addresses.new_group(len(rows) * len(columns), len(columns))
        marker_of = dict(zip(product(rows, columns), names, strict=True))
        marking = [(rank, 1 if rank in ranks else 2) for rank in self._ranks]
        items = [
            self._pair([*self._addresses.names([cell]), marker_of.pop((cell[0], cell[1]))], marking)
            for cell in cells
        ]
        items += [self._given([*marker_of.values()], [2])] if marker_of else []
        return [*items, written_item("ConnectedValues", prefix, self._layout.lowest_digit)]


def any_of(options: Sequence[Sequence[str]]) -> list[str]:
    """The items that hold if all those of some option do."""
    options = [option for option in options if NEVER not in option]
    if not all(options):
        return []
    return [
        written_group(
            "Or", (items[0] if len(items) == 1 else written_group("And", items) for items in options)
        )
    ]


def _adder(cells: Cells, total: int, weights: Sequence[int]) -> Automaton:
    def step(state: tuple[int, int], rank: int) -> tuple[int, int]:
        read, so_far = state
        return read + 1, so_far + weights[read] * rank

    return Automaton(cells, (0, 0), step, lambda state: state[1] == total)
