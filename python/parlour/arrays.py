"""The datasets of a result file, as arrays that xarray reads only when it must."""

import math
from typing import Any

import h5py
import numpy as np
from numpy.typing import NDArray
from xarray.backends import BackendArray
from xarray.core import indexing

from .file import File, OpenFile
from .questions import ask

LEAST_FOR_PROGRAM = 1 << 20  # values


def values_of(dataset: h5py.Dataset, key: tuple[Any, ...] = ()) -> NDArray[Any]:
    readable = dataset.asstr() if dataset.dtype.kind == "O" else dataset
    return np.asarray(readable[key], dtype_of(dataset))


def dtype_of(dataset: h5py.Dataset) -> np.dtype[Any]:
    """Without the note that h5py adds to the type of text, which says that it is bytes."""
    return np.dtype(dataset.dtype.str)


class StoredArray(BackendArray):
    def __init__(self, file: File, sweep: str, name: str, dataset: h5py.Dataset) -> None:
        self.file, self.sweep, self.name = file, sweep, name
        self.shape, self.dtype = dataset.shape, dtype_of(dataset)

    def __getitem__(self, key: indexing.ExplicitIndexer) -> Any:
        # HDF5 reads only forwards, and older xarray picks wrong values when it turns a slice round.
        parts = [forwards(part, size) for part, size in zip(key.tuple, self.shape, strict=True)]
        kept = [part for part in key.tuple if not isinstance(part, int)]
        turned = [axis for axis, part in enumerate(kept) if runs_backwards(part)]
        support = indexing.IndexingSupport.OUTER_1VECTOR
        rising = type(key)(tuple(parts))
        values = indexing.explicit_indexing_adapter(rising, self.shape, support, self.read)
        return np.flip(values, turned) if turned else values

    def read(self, key: tuple[Any, ...]) -> NDArray[Any]:
        with self.file.reading(self.sweep) as opened:
            opened.check(self.sweep, self.name)
            values = self.read_by_program(opened, key)
            if values is None:
                return values_of(opened.root[f"{self.sweep}/{self.name}"], key)
            return values

    def read_by_program(self, opened: OpenFile, key: tuple[Any, ...]) -> NDArray[Any] | None:
        """It unpacks chunks on all threads, where h5py has one. None where that cannot serve."""
        if self.dtype.kind == "O" or any(isinstance(part, np.ndarray) for part in key):
            return None
        picked = [range(size)[part] for part, size in zip(key, self.shape, strict=True)]
        shape = [len(part) for part in picked if isinstance(part, range)]
        count = math.prod(shape)
        if count < LEAST_FOR_PROGRAM or not (opened.has_program and opened.is_at_its_path()):
            return None
        corners = [
            (part, part) if isinstance(part, int) else (part[0], part[-1]) for part in picked
        ]
        first, last = np.ravel_multi_index(corners, self.shape)
        if last + 1 - first != count:
            return None
        values = np.zeros(count, self.dtype)
        ask(
            "read",
            str(opened.path),
            self.sweep,
            self.name,
            str(first),
            str(last + 1),
            numbers=values,
        )
        return values.reshape(shape) if opened.is_at_its_path() else None

    def __deepcopy__(self, memo: object) -> "StoredArray":
        """It never changes, and its file's config may be megabytes."""
        return self


def runs_backwards(part: Any) -> bool:
    return isinstance(part, slice) and (part.step or 1) < 0


def forwards(part: Any, size: int) -> Any:
    if isinstance(part, np.ndarray) and part.size == 0:
        return slice(0, 0)
    return narrowed(part, slice(None, None, -1), size) if runs_backwards(part) else part


class Selection(indexing.LazilyIndexedArray):
    """To pick one position from a dimension, older xarray lists them all: 80 GB for 1e10."""

    def __getitem__(self, indexer: indexing.ExplicitIndexer) -> Any:
        if isinstance(indexer, indexing.VectorizedIndexer):
            return indexing.LazilyIndexedArray(self.array, self.key)[indexer]
        wanted = iter(indexer.tuple)
        key = tuple(
            chosen if isinstance(chosen, int) else narrowed(chosen, next(wanted), size)
            for chosen, size in zip(self.key.tuple, self.array.shape, strict=True)
        )
        has_array = any(isinstance(part, np.ndarray) for part in key)
        kind = indexing.OuterIndexer if has_array else indexing.BasicIndexer
        return Selection(self.array, kind(key))


def narrowed(chosen: Any, wanted: Any, size: int) -> Any:
    """One index, slice or array that does what `chosen` and then `wanted` do."""
    if isinstance(chosen, np.ndarray):
        picked = chosen[wanted]
        return picked if picked.size else slice(0, 0)
    if isinstance(wanted, np.ndarray) and wanted.size == 0:
        return slice(0, 0)
    positions = range(size)[chosen]
    if isinstance(wanted, slice):
        kept = positions[wanted] or range(0)
        return slice(kept.start, kept.stop if kept.stop >= 0 else None, kept.step)
    count = len(positions)
    if np.any((wanted < -count) | (wanted >= count)):
        raise IndexError(f"index {wanted} is out of bounds for a dimension of size {count}")
    return positions.start + positions.step * (wanted % count)
