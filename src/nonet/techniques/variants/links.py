"""Rules that relate cells two at a time: dots, thermometers, whispers, clones."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from nonet.masks import mask_digits
from nonet.techniques.grid import bit
from nonet.techniques.step import listed
from nonet.techniques.variants.cases import Case, Marks, union, way
from nonet.techniques.variants.clues import MOST_CASES, Clue
from nonet.techniques.variants.grid import VariantGrid
from nonet.techniques.variants.names import words_for

if TYPE_CHECKING:
    from nonet.rules import Rule

_MOST_TRIES = 20 * MOST_CASES


class Link(NamedTuple):
    """One direction of a relation between two cells."""

    start: int
    end: int
    partners: tuple[int, ...]
    """For each digit at the start, from 1 up, the digits that the end may then hold."""
    rule: Rule

    def reach(self, mask: int) -> int:
        """The partners of any of these digits."""
        return _reach(self.partners, mask)


@lru_cache(maxsize=1 << 14)
def _reach(partners: tuple[int, ...], mask: int) -> int:
    return union(partners[digit - 1] for digit in mask_digits(mask))


class Linked(Clue):
    """Cells that links join, of one rule or of several. Each case gives every cell a digit."""

    def __init__(self, grid: VariantGrid, links: Sequence[Link]) -> None:
        """`links` has both directions of each."""
        rules = [*{id(link.rule): link.rule for link in links}.values()]
        super().__init__(grid, rules, (link.start for link in links))
        self.links = links
        self._spread: dict[tuple[int, int], Marks] = {}

    @cached_property
    def links_from(self) -> dict[int, list[Link]]:
        found: dict[int, list[Link]] = {cell: [] for cell in self.cells}
        for link in self.links:
            found[link.start].append(link)
        return found

    @cached_property
    def unaided(self) -> Marks:
        """What the links allow each cell on an empty grid."""
        return self._propagated(dict.fromkeys(self.cells, self.grid.every_digit), [*self.cells])

    def spread(self, source: int, mask: int) -> Marks:
        """What the other cells are held to if this one has these digits, beyond `unaided`."""
        if (source, mask) not in self._spread:
            left = self._propagated(self.unaided | {source: mask & self.unaided[source]}, [source])
            self._spread[source, mask] = {
                cell: digits
                for cell, digits in left.items()
                if digits != self.unaided[cell] and cell != source
            }
        return self._spread[source, mask]

    def cases(self, marks: Marks) -> list[Case] | None:
        masks = {cell: marks.get(cell) or self.grid.masks[cell] for cell in self.cells}
        left = self._propagated(masks, [*self.cells])
        tries = [*islice(self._tries({cell: left[cell] for cell in marks}, [*marks]), _MOST_TRIES)]
        ways = [way(digits) for digits in tries if digits]
        return ways if len(tries) < _MOST_TRIES and (len(ways) <= MOST_CASES or len(marks) <= 2) else None

    @property
    def name(self) -> str:
        if len(self.rules) > 1:
            return f"the chain of {self.grid.named(self.area)}"
        return self.words.noun

    @property
    def technique(self) -> str:
        return "chain of partners" if len(self.rules) > 1 else self.words.technique or "partners"

    def law(self) -> str:
        if len({words_for(rule, self.grid.board) for rule in self.rules}) == 1:
            return super().law() if self.words.law else f"{self.name} links {self.grid.named(self.area)}"
        kinds: dict[str, list[str]] = {}
        for rule in self.rules:
            kind, _, edge = words_for(rule, self.grid.board).noun.partition(" between ")
            kinds.setdefault(kind, []).extend([edge.replace(" and ", "-")] if edge else [])
        named = (
            f"{kind}{'s' * (len(edges) > 1)}{' at ' * bool(edges)}{', '.join(edges)}"
            for kind, edges in kinds.items()
        )
        return f"{listed(named)} link {self.grid.named(self.area)}"

    def label(self, case: Case) -> str:
        return self._dashed(case)

    def summary(self, cases: Sequence[Case]) -> str | None:
        return self._in_order(cases)

    def _propagated(self, masks: Marks, changed: list[int]) -> Marks:
        for cell in changed:
            for link in self.links_from[cell]:
                if (left := masks[link.end] & link.reach(masks[cell])) != masks[link.end]:
                    masks[link.end] = left
                    changed.append(link.end)
        return masks

    def _tries(self, marks: Marks, waiting: Sequence[int]) -> Iterator[Marks | None]:
        """Each way to fill the waiting cells, and None for each dead end."""
        if not waiting:
            yield marks
            return
        cell, *later = waiting
        peers = [other for other in later if self.grid.peers[cell] >> other & 1]
        for digit in mask_digits(marks[cell]):
            trial = marks | {cell: bit(digit)}
            for other in peers:
                trial[other] &= ~bit(digit)
            for link in self.links_from[cell]:
                if link.end in trial:
                    trial[link.end] &= link.partners[digit - 1]
            yield from self._tries(trial, later) if all(trial.values()) else [None]
