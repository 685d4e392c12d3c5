"""What a cell says of those linked to it: a thermometer's range, a dot's partners, high and low."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import combinations

from nonet.masks import mask_digits
from nonet.techniques.grid import Finding, bit, cell_set, members
from nonet.techniques.step import listed
from nonet.techniques.variants.cases import Marks, union
from nonet.techniques.variants.grid import Lead, VariantGrid
from nonet.techniques.variants.links import Link, Linked
from nonet.techniques.variants.reading import clues_of
from nonet.techniques.variants.telling import confined, described, either, finding

LONE_PARTNER = "lone partner"


def along_links(grid: VariantGrid) -> Iterator[Lead]:
    """The links of one rule by themselves, or from the marks of one cell."""
    for line in clues_of(grid).lines:
        yield from grid.remembered((along_links, line), grid.live & line.span, partial(_along, line))


def lone_partner(grid: VariantGrid) -> Iterator[Lead]:
    """A digit cannot stand between two cells that see each other if it has one partner for both."""
    for first, second in grid.remembered(_forks, None, partial(_forks, grid)):
        cell, ends = first.start, (first.end, second.end)
        if not any(grid.digits[each] for each in (cell, *ends)):
            only = {
                digit: partners
                for digit in mask_digits(grid.masks[cell])
                for partners in [
                    union(link.partners[digit - 1] & grid.masks[link.end] for link in (first, second))
                ]
                if partners.bit_count() == 1
            }
            if only:
                gone = grid.bits_of((cell, digit) for digit in only)
                yield grid.lead(
                    LONE_PARTNER,
                    gone,
                    1 << cell,
                    partial(_told_of_fork, grid, first, second, only),
                    2,
                    cell_set([cell, *ends]),
                )


def _along(line: Linked) -> list[Lead]:
    grid, leads = line.grid, []
    for source in None, *line.cells:
        held = line.unaided if source is None else line.spread(source, grid.masks[source])
        if grid.outside(held):
            effort, marks = (1, 0) if source is None else (grid.masks[source].bit_count(), 1 << source)
            leads.append(
                grid.confining(line.technique, held, partial(_told, line, source, held), effort, marks)
            )
    return leads


def _told(line: Linked, source: int | None, held: Marks, lead: Lead) -> Finding:
    grid, changed = line.grid, line.grid.cells_with(lead.gone)
    sources = 0 if source is None else 1 << source
    is_local = line.name.startswith("the") and len(line.cells) <= 2 * grid.board.size
    reason = line.law() if line.words.law else f"{line.name} links {grid.named(sources | changed)}"
    if source is None:
        reason += _by_itself(line) if is_local or line.technique != "range" else ""
    else:
        if line.technique == "high and low" and _alternates(line, source, changed):
            reason += ", so high and low digits alternate"
        fact, mask = _what_counts(line, source, held, changed)
        reason, held = f"{reason}, and {grid.named(sources)} {fact}", line.unaided | line.spread(source, mask)
    in_order = {cell: held[cell] for cell in line.cells if cell in held}
    conclusion = confined(grid, lead, in_order)
    found = finding(
        lead, reason, [line], cells=sources | changed, pattern=grid.marks(sources), conclusion=conclusion
    )
    return found if is_local else found._replace(where=grid.named(sources or changed), areas=())


def _by_itself(line: Linked) -> str:
    """Why the links remove digits even from an empty grid."""
    grid, link = line.grid, line.links[0]
    if line.technique == "range":
        return f" through {len(line.cells)} cells" * (len(line.cells) > 2)
    pairs = [(first, second) for first in grid.all_digits for second in mask_digits(link.partners[first - 1])]
    if line.words.law:
        pairs = [*dict.fromkeys((min(pair), max(pair)) for pair in pairs)]
    if len(line.cells) == 2 and len(pairs) <= grid.board.size:
        return f" ({listed((f'{grid.shown(first)}-{grid.shown(second)}' for first, second in pairs), 'or')})"
    lonely = union(bit(digit) for digit in grid.all_digits if not link.partners[digit - 1])
    return f", which leaves {either(grid, lonely)} no partner" if lonely else ""


def _what_counts(line: Linked, source: int, held: Marks, changed: int) -> tuple[str, int]:
    """What matters of the source's marks, in words and as a mask: a bound, what it lacks, or what it has."""
    grid, mask = line.grid, line.grid.masks[source]

    def suffices(wider: int) -> bool:
        left = line.unaided | line.spread(source, wider)
        return not any(left[cell] & grid.masks[cell] & ~held[cell] for cell in members(changed))

    low, high = mask & -mask, bit(mask.bit_length())
    if line.technique == "range" and low != high:
        for wider, bound, digit in (grid.every_digit & -low, "least", low), (2 * high - 1, "most", high):
            if suffices(wider):
                return f"is at {bound} {grid.spelled(digit)}", wider
    lacking = union(
        extra for extra in map(bit, mask_digits(grid.every_digit ^ mask)) if not suffices(mask | extra)
    )
    if 0 < lacking.bit_count() < mask.bit_count() - 1 and suffices(grid.every_digit ^ lacking):
        return f"has no {either(grid, lacking)}", grid.every_digit ^ lacking
    return f"is {described(grid, mask)}", mask


def _alternates(line: Linked, source: int, changed: int) -> bool:
    """Whether low digits have only high partners, and the step goes beyond the source's neighbours."""
    low = (1 << (line.grid.board.size + 1) // 2) - 1
    neighbours = cell_set(link.end for link in line.links_from[source])
    return bool(changed & ~neighbours) and not line.links[0].reach(low) & low


def _forks(grid: VariantGrid) -> list[tuple[Link, Link]]:
    """Pairs of links from one cell to two that see each other."""
    leaving: dict[int, list[Link]] = {}
    for link in clues_of(grid).links:
        leaving.setdefault(link.start, []).append(link)
    pairs = (pair for links in leaving.values() for pair in combinations(links, 2))
    return [(first, second) for first, second in pairs if grid.peers[first.end] >> second.end & 1]


def _told_of_fork(grid: VariantGrid, first: Link, second: Link, only: Marks, lead: Lead) -> Finding:
    lines = [Linked(grid, [link, link._replace(start=link.end, end=link.start)]) for link in (first, second)]
    ends = 1 << first.end | 1 << second.end
    lacking = union(link.partners[digit - 1] & ~only[digit] for digit in only for link in (first, second))
    reason = (
        f"by {listed(dict.fromkeys(line.name for line in lines))}, "
        f"{listed(map(grid.shown, only), 'or')} in {grid.named(1 << first.start)} would need "
        f"{listed(map(grid.spelled, dict.fromkeys(only.values())), 'or')} in both {grid.named(ends)}, "
        "which see each other"
    )
    if lacking:
        reason += " and have no other partner among their marks"
    return finding(lead, reason, lines, pattern=grid.marks(ends, union(only.values())))
