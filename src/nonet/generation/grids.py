"""Random complete grids of any size, built without search.

Two steps each split a regular bipartite graph into perfect matchings, which König's theorem says is always
possible. The first chooses the band in which each column holds each digit, and the second the row within that
band. Every grid can come out, though not all equally often.
"""

from __future__ import annotations

from collections.abc import Iterator

from nonet.generation.seeds import SeededRandom
from nonet.layout import Box


def random_grid(box: Box, rng: SeededRandom) -> list[int]:
    """The cells of a complete grid with boxes of this shape."""
    height, width = box
    size = height * width
    # For each band and digit, the columns in which the band holds the digit: one in each stack.
    bands: list[list[list[int]]] = [[[] for _ in range(size)] for _ in range(width)]
    for left in range(0, size, width):
        for band, seats in zip(bands, _matchings(_seats(box, rng), rng), strict=True):
            for seat, digit in enumerate(seats):
                band[digit].append(left + seat // height)
    return [digit + 1 for band in bands for row in _matchings(band, rng) for digit in row]


def _seats(box: Box, rng: SeededRandom) -> list[list[int]]:
    """For each digit, one seat in each column of a stack. A column has a seat for each row of a box."""
    height, width = box
    size = height * width
    seats: list[list[int]] = [[] for _ in range(size)]
    for column in range(width):
        for rank, digit in enumerate(rng.shuffled(range(size))):
            seats[digit].append(column * height + rank // width)
    return seats


def _matchings(places: list[list[int]], rng: SeededRandom) -> Iterator[list[int]]:
    """Use up `places`, the places open to each digit. Each result gives the digit in every place.

    A digit takes a random place, and any digit that it turns out does the same. On a regular graph that
    walk takes O(n log n) steps a matching (Goel, Kapralov and Khanna).
    """
    fraction = rng.fraction
    for choices in range(len(places[0]), 0, -1):
        holders = [-1] * len(places)
        for digit in rng.shuffled(range(len(places))):
            place = places[digit].pop(int(fraction() * choices))
            while (evicted := holders[place]) >= 0:
                holders[place] = digit
                digit, others, choice = evicted, places[evicted], int(fraction() * (choices - 1))
                place, others[choice] = others[choice], place
            holders[place] = digit
        yield holders
