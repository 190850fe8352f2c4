"""Small tools for keeping tables in plain arrays."""

from array import array
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Arrays = Mapping[str, Array]


def frozen(arrays: Arrays) -> dict[str, Array]:
    """Read-only, as mapped arrays are: numba would otherwise compile each kernel for both kinds."""
    result = {name: np.ascontiguousarray(array).view() for name, array in arrays.items()}
    for view in result.values():
        view.flags.writeable = False
    return result


def pointers(lengths: Array) -> NDArray[np.int64]:
    """Where each of a run of groups begins, and where the last one ends."""
    result = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=result[1:])
    return result


def group_pointers(groups: Array, count: int) -> NDArray[np.int64]:
    """`pointers` for rows that are sorted by their group's number."""
    return pointers(np.bincount(groups, minlength=count))


def owners(starts: Array) -> NDArray[np.int32]:
    """The group of each row: the inverse of `group_pointers`."""
    return np.repeat(np.arange(len(starts) - 1, dtype=np.int32), np.diff(starts))


def ranges(starts: Array, lengths: Array) -> NDArray[np.int64]:
    """`range(start, start + length)` for each pair, end to end."""
    offsets = pointers(lengths)
    return np.repeat(starts - offsets[:-1], lengths) + np.arange(offsets[-1])


def find(ordered: Array, wanted: Array) -> NDArray[np.int32]:
    """The first position of each wanted value in a sorted array, or -1."""
    if not len(ordered):
        return np.full(len(wanted), -1, np.int32)
    at = np.minimum(ordered.searchsorted(wanted), len(ordered) - 1)
    return np.where(ordered[at] == wanted, at, -1).astype(np.int32)


class Packed(Sequence[str]):
    """Strings in one buffer. Half a million small objects would pin several times their size in memory."""

    def __init__(self, items: Iterable[bytes] = ()) -> None:
        self._blob, self._at = bytearray(), array("q", [0])
        for item in items:
            self.append(item)

    def append(self, item: bytes) -> None:
        self._blob += item
        self._at.append(len(self._blob))

    def __len__(self) -> int:
        return len(self._at) - 1

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [self[i] for i in range(len(self))[index]]
        return self._blob[self._at[index] : self._at[index + 1]].decode()

    def arrays(self, name: str) -> dict[str, Array]:
        """Two arrays for `unpack`. Nothing can be appended after this."""
        return {name: np.frombuffer(self._blob, np.uint8), f"{name}_at": np.frombuffer(self._at, np.int64)}


def pack(name: str, items: Iterable[bytes]) -> dict[str, Array]:
    return Packed(items).arrays(name)


def unpack(arrays: Arrays, name: str, index: int) -> bytes:
    at = arrays[f"{name}_at"]
    return arrays[name][at[index] : at[index + 1]].tobytes()


def quantised(vectors: Array) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """Rows in 8 bits, and the scale that restores each."""
    vectors = vectors.astype(np.float32, copy=False)
    scales = (np.abs(vectors).max(axis=1, initial=0) / 127).astype(np.float32)
    return np.rint(vectors / np.maximum(scales, 1e-30)[:, None]).astype(np.int8), scales


def unpack_all(arrays: Arrays, name: str) -> list[bytes]:
    return [unpack(arrays, name, index) for index in range(len(arrays[f"{name}_at"]) - 1)]


def quantised_in_parts(vectors: Callable[[slice], Array], count: int, width: int) -> tuple[Array, Array]:
    """`quantised`, for rows that are too many to hold as floats all at once."""
    rows, scales = np.empty((count, width), np.int8), np.empty(count, np.float32)
    for first in range(0, count, 20_000):
        part = slice(first, min(first + 20_000, count))
        rows[part], scales[part] = quantised(vectors(part))
    return rows, scales
