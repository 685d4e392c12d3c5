"""The C++ rater for classic 9x9. A grid is 81 bytes by rows, 0 for empty. Ratings are in tenths."""

from collections.abc import Callable
from typing import Any

_Buffer = Any

def names() -> tuple[str, ...]:
    """The name of every technique. `rate` numbers them in this order."""

def rate(
    grids: _Buffer,
    pencilmarks: _Buffer,
    ceiling: int,
    values: _Buffer,
    hardest: _Buffer,
    used: _Buffer,
    poll: Callable[[], object] | None,
    /,
) -> None:
    """Rate grids that have one solution each. `pencilmarks` is empty, or 81 16-bit masks for all of them.

    For each grid, `values` gets a byte: its rating, 254 if that is above the ceiling, or 255 if no technique
    applies. `hardest` gets a byte for a name, and `used` 64 bits, one for each name.
    `poll` is called about every 20 ms, after any signal handlers, and stops the work by raising.
    """
