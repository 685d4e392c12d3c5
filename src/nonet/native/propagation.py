"""The C++ propagation engine, on a Model. docs/engine.md describes it."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache, partial
from struct import iter_unpack
from typing import TYPE_CHECKING, Any, NamedTuple

from nonet.board import Board
from nonet.errors import BackendError, ModelRefused
from nonet.layout import Layout
from nonet.limits import thread_count
from nonet.model import Model

if TYPE_CHECKING:
    from nonet.rules.primitives import Automaton

WHY_MISSING = None
try:
    import nonet.native._engine as extension
except ModuleNotFoundError:
    WHY_MISSING = "the C++ engine was not built, as the install found no working GCC or Clang"
except ImportError as error:
    WHY_MISSING = f"the C++ engine does not load: {error}"

MOST_DIGITS = 64
MOST_CELLS = 8192
WORK_A_SLICE = 4_000_000
"""In the engine's units, a few milliseconds. Then Python can look at the clock and at Ctrl-C."""
_SLICES_TOGETHER = 3
"""Threads are started for each slice, so theirs are longer."""
LEARNING = ("auto", "never", "always")
"""When a search learns: where it stalls, never, or from the first guess. In the order of the C++ `Style`."""
_MOST_DIGITS_FOR_A_QUICK_TRY = 16
_WORK_FOR_A_QUICK_TRY = 40_000
"""Enough for an easy 16x16, and little to lose on a hard one."""


class Slice(NamedTuple):
    """What one stretch of search found."""

    solutions: int
    grids: bytes
    is_exhausted: bool
    guesses: int
    conflicts: int
    propagations: int
    work: int


def check_available() -> None:
    if WHY_MISSING:
        raise BackendError(f"backend 'propagate' is not available: {WHY_MISSING}")


def takes(layout: Layout) -> bool:
    return layout.digit_count <= MOST_DIGITS and len(layout.positions) <= MOST_CELLS


def quick_solver(layout: Layout) -> Callable[[Any, int], bytes | None] | None:
    """A function of givens and a limit: the solution, if a moment's search up to the limit finds exactly one.

    None for a layout too large for that. Threads can share the function, as it keeps the GIL.
    """
    if layout.digit_count > _MOST_DIGITS_FOR_A_QUICK_TRY:
        return None
    return partial(extension.solve_one, _without_rules(layout), _WORK_FOR_A_QUICK_TRY)


def checker(layout: Layout) -> Callable[[Any, Any], bytearray]:
    houses = array("H", [number for house in layout.house_indices for number in (len(house), *house)])
    return partial(extension.check, extension.checker(layout.digit_count, len(layout.positions), houses))


class PackedLayers(Sequence[Any]):
    """A diagram as the engine reads it, with the nodes numbered throughout. Python unpacks it on demand."""

    def __init__(self, packed: bytes, depth: int) -> None:
        self.packed, self._depth = packed, depth if packed else 0

    def __len__(self) -> int:
        return self._depth

    def __getitem__(self, place: Any) -> Any:
        return self._layers[place]

    @cached_property
    def _layers(self) -> list[list[tuple[int, int, int]]]:
        layers: list[list[tuple[int, int, int]]] = [[] for _ in range(self._depth)]
        place_of = {0: 0}
        for before, after, digits in iter_unpack("IIQ", self.packed):
            layers[place_of[before]].append((before, after, digits))
            place_of[after] = place_of[before] + 1
        return layers


class EngineUnroller:
    """`diagrams.Unroller` with its loops in C++."""

    def __init__(self, automaton: Automaton) -> None:
        from nonet.rules.primitives import Branches

        self._unroller = extension.unroller(*automaton[1:], Branches)

    def unrolled(self, masks: Sequence[int], check: Callable[[int], None]) -> PackedLayers:
        return PackedLayers(extension.unroll(self._unroller, masks, check), len(masks))


def engine_model(board: Board, check: Callable[[], None]) -> Model:
    return Model(board, check, compact=True, unroller=EngineUnroller)


class EngineSearch:
    """A search on the houses and constraints of an `engine_model`, for one thread at a time.

    Long calls free the GIL.
    """

    def __init__(self, layout: Layout, model: Model | None = None, learning: str = "auto") -> None:
        self._cell_count, self._work, style = len(layout.positions), 0, LEARNING.index(learning)
        constraints = [*model.constraints, *_confinements(model)] if model else []
        if model is None or not (model.groups or constraints):
            self._search = extension.twin(_without_rules(layout), style)
            return
        try:
            self._search = _built(layout, model.houses, constraints, style)
        except (TypeError, ValueError, IndexError) as error:
            raise ModelRefused(f"backend 'propagate' cannot take this board: {error}") from None

    def start(
        self, givens: Sequence[int], restrictions: Sequence[tuple[int, int]], *, for_good: bool
    ) -> None:
        """Begin on a puzzle, with all that earlier ones taught.

        Givens and restrictions that hold `for_good` are part of every later puzzle too.
        """
        extension.start(
            self._search, bytearray(givens).ljust(self._cell_count, b"\0"), restrictions, for_good
        )

    def prefer(self, masks: Sequence[int]) -> None:
        extension.prefer(self._search, masks)

    def advance(self, wanted: int, *, keep: bool, threads: int | None = 1) -> Slice:
        """More threads than one join only after a slice's worth of work, on this puzzle and earlier ones."""
        threads = thread_count(threads) if self._work >= WORK_A_SLICE else 1
        work = WORK_A_SLICE * (_SLICES_TOGETHER if threads > 1 else 1)
        found = Slice._make(extension.advance(self._search, wanted, work, keep, threads))
        self._work += found.work
        return found

    def solve_run(self, puzzles: Any, answers: Any, counts: Any, limit: int) -> int:
        """Solve packed puzzles for about a slice, and return how many. One that outlasts it gets count -1."""
        return extension.solve_run(self._search, puzzles, answers, counts, limit, WORK_A_SLICE)


def _confinements(model: Model) -> Sequence[object]:
    """The cells' masks as constraints, where they may show that a short house is full."""
    if not model.pencilmarks or all(len(house) == model.digit_count for house in model.layout.house_indices):
        return ()
    from nonet.model.constraints import Allowed

    return [Allowed(cell, mask) for cell, mask in enumerate(model.masks) if mask != model.every_digit]


def _built(
    layout: Layout, houses: Sequence[Sequence[int]], constraints: Sequence[object], style: int = 0
) -> object:
    cells, grid = len(layout.positions), len(layout.grid.positions)
    return extension.build(layout.digit_count, cells, grid, houses, constraints, style)


@lru_cache(maxsize=8)
def _without_rules(layout: Layout) -> object:
    return _built(layout, layout.house_indices, ())
