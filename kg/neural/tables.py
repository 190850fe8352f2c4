"""Tables of vectors stored in four bits a value, with one scale for each row."""

from pathlib import Path

import numpy as np

# Lloyd and Max's sixteen levels for normally distributed values. They lose 1% of the variance.
_POSITIVE = np.array([0.128, 0.388, 0.657, 0.942, 1.256, 1.618, 2.069, 2.733], np.float32)
_LEVELS = np.concatenate([-_POSITIVE[::-1], _POSITIVE])
_PAIR_OF_BYTE = np.stack([_LEVELS.repeat(16), np.tile(_LEVELS, 16)], axis=1)


def save_table(path: Path, matrix: np.ndarray, outliers: int = 0) -> None:
    """The matrix needs an even number of columns. Each row's largest `outliers` are kept in 16 bits."""
    fields = [
        ("codes", "u1", (matrix.shape[1] // 2,)),
        ("at", "<u2", (outliers,)),
        ("kept", "<f2", (outliers,)),
    ]
    table = np.zeros(len(matrix), [("scale", "<f4"), *fields])
    table["at"] = np.argsort(-np.abs(matrix), axis=1)[:, :outliers]
    table["kept"] = np.take_along_axis(matrix, table["at"], axis=1)
    matrix = matrix.copy()
    np.put_along_axis(matrix, table["at"], 0, axis=1)
    spread, least = np.sqrt((matrix**2).mean(axis=1)) + 1e-12, np.full(len(matrix), np.inf)
    for stretch in 0.95, 1.0, 1.05, 1.15, 1.3, 1.6:
        scales = spread * stretch
        codes = ((_LEVELS[1:] + _LEVELS[:-1]) / 2).searchsorted(matrix / scales[:, None]).astype(np.uint8)
        errors = ((_LEVELS[codes] * scales[:, None] - matrix) ** 2).sum(axis=1)
        better, least = errors < least, np.minimum(errors, least)
        table["scale"][better] = scales[better]
        table["codes"][better] = codes[better, ::2] << 4 | codes[better, 1::2]
    np.save(path, table)


class Table:
    def __init__(self, path: Path) -> None:
        self._rows = np.asarray(np.load(path, mmap_mode="r"))
        self.width: int = 2 * self._rows["codes"].shape[1]

    def __getitem__(self, numbers: np.ndarray) -> np.ndarray:
        rows = self._rows.take(numbers)
        vectors = _PAIR_OF_BYTE.take(rows["codes"], axis=0).reshape(-1, self.width) * rows["scale"][:, None]
        vectors[np.arange(len(rows))[:, None], rows["at"]] = rows["kept"]
        return vectors
