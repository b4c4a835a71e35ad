"""An open result file, and its datasets as arrays that xarray reads only when it must."""

import io
import os
import weakref
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from numpy.typing import NDArray
from xarray.backends import BackendArray
from xarray.core import indexing

from .errors import Failure


class PrivateReader(io.FileIO):
    """Keeps its own position, as forked processes would move each other's."""

    position = 0

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self.position = offset if whence == os.SEEK_SET else super().seek(offset, whence)
        return self.position

    def tell(self) -> int:
        return self.position

    def readinto(self, buffer: Any) -> int:
        count = os.preadv(self.fileno(), [buffer], self.position)
        self.position += count
        return count


class File:
    """It stays open while any array uses it, unless it is closed."""

    def __init__(self, path: Path) -> None:
        self.path = path
        opened = ExitStack()
        self.close = weakref.finalize(self, opened.close)
        with self.reading():
            # Given a path, HDF5 would take a lock, which fails on Lustre and NFS.
            reader = opened.enter_context(PrivateReader(path))
            self.root = opened.enter_context(h5py.File(reader, "r"))

    @contextmanager
    def reading(self) -> Iterator[None]:
        if not self.close.alive:
            raise Failure(f"{self.path} is closed: read or load() its datasets before closing it")
        try:
            yield
        except (OSError, KeyError, RuntimeError, UnicodeError) as error:
            message = f"{self.path} is damaged or unreadable: `parlour verify` tells more"
            raise Failure(message) from error


def values_of(dataset: h5py.Dataset, key: tuple[Any, ...] = ()) -> NDArray[Any]:
    readable = dataset.asstr() if dataset.dtype.kind == "O" else dataset
    return np.asarray(readable[key], dtype_of(dataset))


def dtype_of(dataset: h5py.Dataset) -> np.dtype[Any]:
    """Without the note that h5py adds to the type of text, which says that it is bytes."""
    return np.dtype(dataset.dtype.str)


def lazy_values_of(dataset: h5py.Dataset, file: File) -> Any:
    selection = Selection(StoredArray(dataset, file))
    return indexing.MemoryCachedArray(indexing.CopyOnWriteArray(selection))


class StoredArray(BackendArray):
    def __init__(self, dataset: h5py.Dataset, file: File) -> None:
        self.dataset, self.file = dataset, file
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
        with self.file.reading():
            return values_of(self.dataset, key)

    def __deepcopy__(self, memo: object) -> "StoredArray":
        return self


def runs_backwards(part: Any) -> bool:
    return isinstance(part, slice) and (part.step or 1) < 0


def forwards(part: Any, size: int) -> Any:
    return narrowed(part, slice(None, None, -1), size) if runs_backwards(part) else part


class Selection(indexing.LazilyIndexedArray):
    """To pick one position from a dimension, xarray's own class lists them all: 80 GB for 1e10."""

    def _updated_key(self, new_key: Any) -> Any:
        wanted = iter(indexing.expanded_indexer(new_key.tuple, self.ndim))
        key = tuple(
            chosen if isinstance(chosen, int) else narrowed(chosen, next(wanted), size)
            for chosen, size in zip(self.key.tuple, self.array.shape, strict=True)
        )
        has_array = any(isinstance(part, np.ndarray) for part in key)
        return indexing.OuterIndexer(key) if has_array else indexing.BasicIndexer(key)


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
