"""NumPy's `.npy`, which is one array, and `.npz`, a zip archive of them. `np.load` would read them whole."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from math import isqrt, prod
from shutil import copyfileobj
from tempfile import TemporaryFile
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from nonet.formats.limits import MAX_RECORD
from nonet.formats.source.columns import BYTES_AT_ONCE, ROWS_AT_ONCE, Rows, blaming_damage
from nonet.formats.source.lines import InputError
from nonet.layout import MAX_SIZE
from nonet.messages import quoted

_UNNEEDED = (None, "note", "title", "solution", "prediction")


class NumpyColumns:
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
            if not is_zipped and self._arrays[""].is_followed():
                raise InputError.of(name, "has a second array after its first; join them, or use np.savez")
        self.names = list(self._arrays)

    def may_hold_grids(self, name: str) -> bool:
        array = self._arrays[name]
        return array.dtype.kind in "OSU" or prod(array.shape[1:]) >= 16 or array.shape == (9, 9)

    def holds_objects(self, name: str) -> bool:
        return bool(self._arrays[name].dtype.hasobject)

    def constants(self, puzzle: str, role_of: Callable[[str], str | None]) -> dict[str, Any]:
        """A box or a map is one, even if it has as many rows as there are puzzles."""
        first = self._arrays[puzzle]
        count = () if first.is_one_grid() else first.shape[:1]
        return {
            name: array.whole().tolist()
            if array.is_small() or role_of(name) not in _UNNEEDED
            else [array.shape]
            for name, array in self._arrays.items()
            if not count
            or array.shape[:1] != count
            or array.shape == 2 * count != first.shape
            or (array.shape == (2,) and array.dtype.kind in "iu" and role_of(name) == "box")
        }

    def parts(self, grids: Sequence[str], others: Sequence[str]) -> Iterator[Sequence[Rows]]:
        arrays = [self._arrays[name] for name in (*grids, *others)]
        if arrays[0].is_one_grid():
            yield [array.whole()[np.newaxis] for array in arrays]
            return
        for array in arrays[: len(grids)]:
            array.check_grids(arrays[0])
        if wide := [array for array in arrays if array.row_bytes > MAX_RECORD]:
            raise wide[0].fault(f"whose rows are over the limit of {MAX_RECORD >> 20} MiB")
        step = max(1, min(ROWS_AT_ONCE, BYTES_AT_ONCE // (sum(array.row_bytes for array in arrays) or 1)))
        for parts in zip(*(array.parts(step) for array in arrays), strict=True):
            yield [part.tolist() if part.dtype.kind in "SU" else part for part in parts]

    def copy(self, keep: NDArray[np.bool_], columns: Collection[str], target: IO[bytes]) -> None:
        if not any(array.shape[:1] == keep.shape for array in self._arrays.values()):
            raise InputError.of(self._name, "is a single grid, and has no rows to choose from")
        if not self._archive:
            return self._arrays[""].copy(keep, target)
        is_packed = any(member.compress_type for member in self._archive.infolist())
        with new_archive(target, is_packed=is_packed) as archive, blaming_damage(self._name, "NumPy"):
            archive.comment = self._archive.comment
            for name in self._archive.namelist():
                with archive.open(name, "w", force_zip64=True) as member:
                    if name.endswith(".npy") and name[:-4] in columns:
                        self._arrays[name[:-4]].copy(keep, member)
                    else:
                        copyfileobj(self._archive.open(name), member)
        return None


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
        self.row_bytes = self.dtype.itemsize * prod(self.shape[1:])

    def is_one_grid(self) -> bool:
        """Sixteen rows of sixteen are 4x4 puzzles if they have no digit above 4, and so on."""
        if self.dtype.kind not in "biuf" or not self.shape:
            return False
        length = self.shape[0]
        if self.shape in ((81, 9), (81, 10), (9, 9, 9), (9, 9, 10)):  # One-hot, or else a batch.
            return bool(self.whole().max() == 1)
        if len(self.shape) == 1:
            return 16 <= length <= MAX_SIZE**2 and isqrt(length) ** 2 == length
        if self.shape != (length, length) or not 0 < length <= MAX_SIZE:
            return False
        return length < 16 or isqrt(length) ** 2 != length or bool((self.whole() > isqrt(length)).any())

    def is_small(self) -> bool:
        size = prod(self.shape)
        return size <= MAX_SIZE**2 and size * self.dtype.itemsize <= MAX_RECORD and not self.dtype.hasobject

    def is_followed(self) -> bool:
        """Whether `np.save` has been called on this file again."""
        self._stream.seek(self._start + self.dtype.itemsize * prod(self.shape))
        return not self.dtype.hasobject and self._stream.read(len(npy.MAGIC_PREFIX)) == npy.MAGIC_PREFIX

    def check_grids(self, first: _Array) -> None:
        """Raise unless there is a grid for each row of `first`."""
        self._check_not_pickled()
        is_text = self.dtype.kind in "SU"
        has_cells = self.dtype.kind in "biuf" and prod(self.shape[1:]) > 1
        if not self.shape or not (is_text or has_cells):
            raise self.fault(
                f"of {self.dtype} and shape {self.shape}; expected (n, 81) or (n, 9, 9) digits, or strings"
            )
        if self.shape[0] != first.shape[0]:
            raise self.fault(f"with {self.shape[0]:,} rows, but {first._called} with {first.shape[0]:,}")

    def whole(self) -> NDArray[Any]:
        self._check_not_pickled()
        if not self.is_small():
            raise self.fault(f"of shape {self.shape}, where one grid is expected")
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
                data = self._stream.read(rows * self.row_bytes)
                if len(data) < rows * self.row_bytes:
                    raise ValueError("it ends too early")
                yield np.frombuffer(data, self.dtype).reshape(rows, *self.shape[1:])

    def copy(self, keep: NDArray[np.bool_], target: IO[bytes]) -> None:
        step = max(1, BYTES_AT_ONCE // (self.row_bytes or 1))
        kept = (part[keep[at * step : (at + 1) * step]].tobytes() for at, part in enumerate(self.parts(step)))
        return write_array(target, self.dtype, (int(keep.sum()), *self.shape[1:]), kept)

    def _check_not_pickled(self) -> None:
        if self.dtype.hasobject:
            raise self.fault(
                "of pickled objects, which could run code; save it with .astype(str) or as numbers"
            )

    def fault(self, cause: str) -> InputError:
        return InputError.of(self._file_name, f"has {self._called} {cause}")
