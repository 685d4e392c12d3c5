"""Seeded sets of puzzles that need no download. Each puzzle has a solution.

A results file knows a set by the digest of its puzzles, so the named families stay as they are when
`generate` is tuned.
"""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator
from contextlib import closing
from typing import cast

from nonet.board import Board
from nonet.deadline import Deadline
from nonet.errors import BackendError, ParseError
from nonet.generation import generator
from nonet.generation.boards import complete_grid, generate_many, random_fill
from nonet.generation.clue_removal import RemovalOrder, remove_clues, variation
from nonet.generation.grids import random_grid
from nonet.generation.kinds import KINDS
from nonet.generation.recipes import recipe
from nonet.generation.seeds import SeededRandom
from nonet.literals import Kind
from nonet.solvers import checked
from nonet.solvers.config import choose_backend
from nonet.solvers.probing import open_prober
from nonet.solvers.registry import get_backend, parse_spec

_NAMED = ("easy", "minimal", "hard", "killer", "hard16")
_DEFAULT_COUNTS = {"easy": 100, "minimal": 100}
"""The other families take longer to make or to solve, and get ten."""
_DEFAULT_FILL = "0.45"
_CAGE_SIZES = (2, 2, 3, 3, 3, 4, 4, 5)
_ROUNDS, _CHILDREN = 32, 64


def family(spec: str, seed: int, sample: int | None) -> Iterator[tuple[str, Board]]:
    """The named puzzles of a spec such as `hard:count=100` or `25x25:fill=0.4|0.5`."""
    try:
        name, options = parse_spec(spec)
    except BackendError:
        raise ParseError(f"family {spec!r}: expected NAME[:key=value,...]") from None
    square = re.fullmatch(r"([0-9]{1,3})x\1", name)
    is_kind = name not in _NAMED and all(part in KINDS for part in name.split("+"))
    if not (square or is_kind or name in _NAMED):
        others = "16x16, 25x25, ..., or a kind of nonet generate, such as thermo or killer+x"
        raise ParseError(f"unknown family {name!r}; choose from {', '.join(_NAMED)}, {others}")
    known = ("count", "fill") if square else ("count",)
    if unknown := options.keys() - known:
        raise ParseError(
            f"family {name}: unknown option {min(unknown)!r}; its options are {', '.join(known)}"
        )
    written = options.get("count", str(sample or _DEFAULT_COUNTS.get(name, 10)))
    if not re.fullmatch(r"[1-9][0-9]{0,8}", written):
        raise ParseError(f"family {name}: count must be a whole number above zero, not {written!r}")
    count = int(written)

    if square:
        for fill in _ratios(name, options.get("fill", _DEFAULT_FILL)):
            for number in range(1, count + 1):
                title = f"{name} fill {fill:g} #{number}"
                yield title, random_fill(int(square[1]), fill, seed=f"{seed} {title}")
    elif is_kind:
        for number, board in enumerate(
            generate_many(count, kind=cast(Kind, name), seed=seed, backend="auto"), 1
        ):
            yield f"{name} #{number}", board
    elif name == "killer":
        for number in range(1, count + 1):
            yield f"killer #{number}", _killer(f"{seed} killer #{number}")
    elif name == "hard":
        for number in range(count):
            yield f"hard #{number + 1}", _hard(SeededRandom(seed, number))
    else:
        size = 16 if name == "hard16" else 9  # At that size, minimal is enough to need a long search.
        wanted = recipe(Board(bytes(size * size)), None, None, minimal=name != "easy", hard=False)
        boards = generator.puzzles(wanted, count, seed, choose_backend("auto"), Deadline())
        for number, board in enumerate(boards, 1):
            yield f"{name} #{number}", board


def _ratios(name: str, written: str) -> list[float]:
    try:
        ratios = list(dict.fromkeys(map(float, written.split("|"))))
        if all(0 <= ratio <= 1 for ratio in ratios):
            return ratios
    except ValueError:
        pass
    raise ParseError(f"family {name}: fill must be ratios from 0 to 1, as in 0.4|0.5, not {written!r}")


def _hard(chance: SeededRandom) -> Board:
    """A minimal 9x9. Each round varies the four that have taken the most search so far."""
    from nonet.generation.effort import efforts

    blank, grid, orbits = Board(bytes(81)), random_grid((3, 3), chance), [(index,) for index in range(81)]
    scores: dict[bytes, int] = {}
    with closing(open_prober(get_backend("auto"), blank, Deadline(), keep_givens=False)) as prober:
        parents = [*map(bytes, remove_clues(prober, [RemovalOrder(grid, chance.shuffled(orbits))]))]
        for _ in range(_ROUNDS):
            chosen = itertools.islice(itertools.cycle(parents), _CHILDREN)
            children = remove_clues(prober, [variation(grid, parent, orbits, chance) for parent in chosen])
            new = [child for child in dict.fromkeys(map(bytes, children)) if child not in scores]
            scores.update(zip(new, efforts(new), strict=True))
            parents = sorted(scores, key=scores.__getitem__, reverse=True)[:4]
    return Board(parents[0])


def _killer(seed: str) -> Board:
    """A 9x9 with cages and no givens. Layouts are drawn until one has a single solution."""
    from nonet.rules import Cage

    for attempt in itertools.count():
        grid = complete_grid(9, seed=f"{seed} {attempt}").cells
        cages = [
            Cage([divmod(index, 9) for index in sorted(cage)], sum(grid[index] for index in cage))
            for cage in _cages(grid, SeededRandom(seed, attempt))
        ]
        board = Board(bytes(81), rules=cages)
        if checked.count(get_backend("auto"), board, 2, Deadline()) == 1:
            break
    return board


def _cages(grid: tuple[int, ...], chance: SeededRandom) -> Iterator[list[int]]:
    """Cover the grid with connected groups of cells that repeat no digit."""
    free = set(range(81))
    while free:
        cage = [min(free)]
        free.remove(cage[0])
        for _ in range(chance.pick(_CAGE_SIZES) - 1):
            digits = {grid[index] for index in cage}
            touching = [i for i in sorted(free) if grid[i] not in digits and any(_touch(i, j) for j in cage)]
            if touching:
                cage.append(chance.pick(touching))
                free.remove(cage[-1])
        yield cage


def _touch(one: int, other: int) -> bool:
    return abs(one // 9 - other // 9) + abs(one % 9 - other % 9) == 1
