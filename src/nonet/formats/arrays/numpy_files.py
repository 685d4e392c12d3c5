"""NumPy's `.npy`, which is one array, and `.npz`, a zip archive of them. `np.load` would read them whole."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from math import isqrt, prod
from shutil import copyfileobj
from tempfile import TemporaryFile
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from nonet.formats.arrays.table import ROWS_AT_ONCE, Rows, blaming_damage
from nonet.formats.extras.maps import is_map, labels_in
from nonet.formats.extras.names import Role, role_of
from nonet.formats.files.lines import InputError
from nonet.formats.limits import MAX_RECORD
from nonet.layout import MAX_SIZE
from nonet.messages import quoted


class NumpyTable:
    def __init__(self, file: IO[bytes], name: str, *, is_zipped: bool) -> None:
        self._name = name
        with blaming_damage(name, "NumPy"):
            self._archive = ZipFile(file) if is_zipped else None
            members = (
                [(member, self._archive.open(member)) for member in self._archive.namelist()]
                if self._archive
                else []
            )
            streams = [(member[:-4], stream) for member, stream in members if member.endswith(".npy")]
            self._arrays = {key: _Array(stream, key, name) for key, stream in streams or [("", file)]}
        self.names = list(self._arrays)

    def may_hold_grids(self, name: str) -> bool:
        array = self._arrays[name]
        return array.dtype.kind in "OSU" or prod(array.shape[1:]) >= 16 or array.shape == (9, 9)

    def beside(self, puzzle: str, names: Sequence[str]) -> tuple[list[str], dict[str, Any]]:
        first = self._arrays[puzzle]
        rows = None if first.is_one_grid() else first.shape[:1]
        columns, constants = [], {}
        for name in names:
            array = self._arrays[name]
            if array.dtype.hasobject and not role_of(name):
                continue
            if array.shape[:1] == rows and not self._is_box(name) and not array.is_one_map():
                columns.append(name)
            elif role_of(name) or prod(array.shape) <= MAX_SIZE**2:
                constants[name] = array.whole().tolist()
        return columns, constants

    def parts(self, grids: Sequence[str], others: Sequence[str]) -> Iterator[Sequence[Rows]]:
        arrays = [self._arrays[name] for name in (*grids, *others)]
        if arrays[0].is_one_grid():
            yield [[array.whole().tolist()] for array in arrays]
            return
        for array in arrays[: len(grids)]:
            array.check_grids(arrays[0])
        step = min(array.rows_at_once for array in arrays)
        for parts in zip(*(array.parts(step) for array in arrays), strict=True):
            yield [part.tolist() if part.dtype.kind in "SU" else part for part in parts]

    def copy(self, keep: NDArray[np.bool_], target: IO[bytes]) -> None:
        if not any(array.shape[:1] == keep.shape for array in self._arrays.values()):
            raise InputError.of(self._name, "is a single grid, and has no rows to choose from")
        if not self._archive:
            return self._arrays[""].copy(keep, target)
        is_packed = any(member.compress_type for member in self._archive.infolist())
        with new_archive(target, is_packed=is_packed) as archive:
            for key, array in self._arrays.items():
                with archive.open(f"{key}.npy", "w", force_zip64=True) as member:
                    array.copy(None if self._is_box(key) or array.is_one_map() else keep, member)
        return None

    def _is_box(self, name: str) -> bool:
        """Whether two numbers are the sides of a box, even in a file of two puzzles."""
        array = self._arrays[name]
        return role_of(name) is Role.BOX and array.shape == (2,) and array.dtype.kind in "iu"


def new_archive(target: IO[bytes], *, is_packed: bool) -> ZipFile:
    return ZipFile(target, "w", ZIP_DEFLATED if is_packed else ZIP_STORED, compresslevel=1)


def write_array(target: IO[bytes], dtype: np.dtype[Any], shape: Sequence[int], data: Iterable[bytes]) -> None:
    """One `.npy`, whose rows need never be in memory together."""
    npy.write_array_header_1_0(
        target, {"descr": npy.dtype_to_descr(dtype), "fortran_order": False, "shape": tuple(shape)}
    )
    for some in data:
        target.write(some)


class _Array:
    """One `.npy` in a stream that can seek."""

    def __init__(self, stream: IO[bytes], key: str, file_name: str) -> None:
        self._stream, self._file_name = stream, file_name
        self._called = f"the array {quoted(key)}" if key else "an array"
        read_header = (
            npy.read_array_header_1_0 if npy.read_magic(stream) == (1, 0) else npy.read_array_header_2_0
        )
        self.shape, self._is_by_columns, self.dtype = read_header(stream)
        self._start = stream.tell()
        if min(self.shape, default=0) < 0:
            raise ValueError(f"its shape is {self.shape}")
        self._row_bytes = self.dtype.itemsize * prod(self.shape[1:])
        self.rows_at_once = max(1, min(ROWS_AT_ONCE, MAX_RECORD // max(1, self._row_bytes)))

    def is_one_grid(self) -> bool:
        """Sixteen rows of sixteen are 4x4 puzzles if they have no digit above 4, and so on."""
        if self.dtype.kind not in "iuf" or not self.shape:
            return False
        length = self.shape[0]
        if len(self.shape) == 1:
            return 16 <= length <= MAX_SIZE**2 and isqrt(length) ** 2 == length
        if self.shape != (length, length) or not 0 < length <= MAX_SIZE:
            return False
        return length < 16 or isqrt(length) ** 2 != length or bool((self.whole() > isqrt(length)).any())

    def is_one_map(self) -> bool:
        """Whether this is one map of regions, even if it has as many rows as there are puzzles."""
        labels = labels_in(self.whole()) if self.is_one_grid() else None
        return labels is not None and len(labels) == prod(self.shape) and is_map(labels)

    def check_grids(self, first: _Array) -> None:
        """Raise unless there is a grid for each row of `first`."""
        self._check_not_pickled()
        row = tuple(side for side in self.shape[1:] if side != 1)
        side = isqrt(prod(row))
        is_grid = row in ((side * side,), (side, side)) and side <= MAX_SIZE
        is_text = self.dtype.kind in "SU" and self._row_bytes <= MAX_RECORD
        if not self.shape or not (is_text or (is_grid and self.dtype.kind in "iuf")):
            raise self._fault(
                f"of {self.dtype} and shape {self.shape}; expected (n, 81) or (n, 9, 9) digits, or strings"
            )
        if self.shape[0] != first.shape[0]:
            raise self._fault(f"with {self.shape[0]:,} rows, but {first._called} with {first.shape[0]:,}")

    def whole(self) -> NDArray[Any]:
        self._check_not_pickled()
        if prod(self.shape) > MAX_SIZE**2:
            raise self._fault(f"of shape {self.shape}, where one grid is expected")
        self._stream.seek(0)
        with blaming_damage(self._file_name, "NumPy"):
            return npy.read_array(self._stream, allow_pickle=False)

    def parts(self, step: int) -> Iterator[NDArray[Any]]:
        self._check_not_pickled()
        count = self.shape[0]
        with blaming_damage(self._file_name, "NumPy"):
            self._stream.seek(self._start)
            if self._is_by_columns:  # As pandas gives them. A row's cells are then all over the file.
                with TemporaryFile() as unpacked:
                    copyfileobj(self._stream, unpacked)
                    for start in range(0, count, step):
                        # A fresh map each time keeps what has been read from counting as memory in use.
                        yield np.array(
                            np.memmap(unpacked, self.dtype, "r", 0, self.shape, "F")[start : start + step],
                            order="C",
                        )
                return
            for start in range(0, count, step):
                rows = min(step, count - start)
                data = self._stream.read(rows * self._row_bytes)
                if len(data) < rows * self._row_bytes:
                    raise ValueError("it ends too early")
                yield np.frombuffer(data, self.dtype).reshape(rows, *self.shape[1:])

    def copy(self, keep: NDArray[np.bool_] | None, target: IO[bytes]) -> None:
        """An array that has no row for each puzzle is copied as it is."""
        if keep is None or self.shape[:1] != keep.shape:
            self._stream.seek(0)
            return copyfileobj(self._stream, target)
        step = self.rows_at_once
        kept = (part[keep[at * step : (at + 1) * step]].tobytes() for at, part in enumerate(self.parts(step)))
        return write_array(target, self.dtype, (int(keep.sum()), *self.shape[1:]), kept)

    def _check_not_pickled(self) -> None:
        if self.dtype.hasobject:
            raise self._fault(
                "of pickled objects, which could run code; save it with .astype(str) or as numbers"
            )

    def _fault(self, cause: str) -> InputError:
        return InputError.of(self._file_name, f"has {self._called} {cause}")
