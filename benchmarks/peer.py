"""Times a ready-built tdoku from a loop in C, so that it pays for no Python call."""

from __future__ import annotations

import ctypes
import os
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from numpy.typing import NDArray

LOOP = """
#include <stddef.h>
#include <stdint.h>

typedef size_t Solver(const char* puzzle, size_t limit, uint32_t options, char* answer, size_t* guesses);

void count_each(Solver* solve, const char* lines, size_t size, size_t limit, int64_t* counts) {
    char answer[82];
    size_t guesses;
    for (size_t i = 0; i < size; ++i) counts[i] = solve(lines + 82 * i, limit, 0, answer, &guesses);
}
"""


class Tdoku:
    def __init__(self, library: Path) -> None:
        try:
            self._solve = ctypes.CDLL(str(library.resolve())).TdokuSolverDpllTriadSimd
        except (OSError, AttributeError) as error:
            raise SystemExit(f"{library} is not tdoku's shared library: {error}") from None
        with TemporaryDirectory() as folder:
            loop = Path(folder, "loop.so")
            compiler = [os.environ.get("CC", "cc"), "-O2", "-shared", "-fPIC", "-x", "c", "-", "-o", loop]
            subprocess.run(compiler, input=LOOP, text=True, check=True)
            self._count_each = ctypes.CDLL(str(loop)).count_each

    def counts(self, lines: bytes, limit: int) -> NDArray[np.int64]:
        """The solutions of each 82-byte line, up to `limit`."""
        counts = np.zeros(len(lines) // 82, np.int64)
        sizes = ctypes.c_size_t(len(counts)), ctypes.c_size_t(limit)
        self._count_each(self._solve, lines, *sizes, ctypes.c_void_p(counts.ctypes.data))
        return counts
