"""The C++ kernel. A grid is 81 bytes by rows, 0 for empty; `cells` holds any number of them."""

def scan_lines(data: bytes, start: int, /) -> tuple[bytes, int]:
    """The cells of the run of plain lines at `start`, and the offset just after that run.

    A plain line is exactly 81 of `0`-`9` and `.`, then LF or CRLF.
    """

def format_lines(cells: bytes, /) -> bytes:
    """One line a grid, ended by LF, with `.` for an empty cell."""
