"""A result file as a mapping of its sweeps."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import xarray as xr

from .commands import call, options_for
from .dataset import dataset_of, lazy_dataset
from .file import File
from .points import Rows
from .values import FilePath, argument_for


def open(path: FilePath) -> "Result":
    """Opens a result or a snapshot. Values are read from it only when they are used."""
    return Result(path)


class Result(Mapping[str, xr.Dataset]):
    """The sweeps of a result file by name, each as a lazy Dataset. It also serves as its path.

    path: where the file is.
    config: its resolved config, as TOML that `parlour.run` takes.
    digests: the digest of each sweep.
    complete: False for a snapshot.
    attrs: the file's own attributes, such as `seed`, `git_commit` and those of [metadata].

    Two results are equal if they have the same sweep names and digests.
    """

    def __init__(self, path: FilePath, rows: Mapping[str, Rows] | None = None) -> None:
        """`rows` are those of the sweeps that `run` was given as tables of points."""
        self.path = Path(argument_for(path, "path")).absolute()
        self._file = File(self.path)
        self._rows = rows or {}
        self.attrs: dict[str, Any] = dict(self._file.attrs)
        self.config = self._file.config
        self.digests = dict(self._file.digests)
        self.complete = not self.attrs.get("snapshot")

    def __getitem__(self, name: str) -> xr.Dataset:
        return self._read(name, lazy=True)

    def load(self, name: str) -> xr.Dataset:
        """One sweep, read whole into memory."""
        return self._read(name, lazy=False)

    def _read(self, name: str, lazy: bool) -> xr.Dataset:
        if name not in self:
            raise KeyError(f"there is no sweep {name!r}: the file has {', '.join(self) or 'none'}")
        data = lazy_dataset(self._file, name) if lazy else dataset_of(self._file, name, lazy=False)
        return self._rows[name].of(data) if name in self._rows else data

    def __contains__(self, name: object) -> bool:
        return name in self._file.digests

    def __iter__(self) -> Iterator[str]:
        return iter(self._file.digests)

    def __len__(self) -> int:
        return len(self._file.digests)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Result) and self.digests == other.digests

    def __fspath__(self) -> str:
        return os.fspath(self.path)

    def __repr__(self) -> str:
        lines = [f"<parlour.Result {self.path}{'' if self.complete else ' (a snapshot)'}>"]
        return "\n".join(lines + [f"  {name}: digest {self.digests[name]}" for name in self])

    def verify(self, *, samples: int | None = None, threads: int | None = None) -> bool:
        """Checks the file as `parlour verify` does. Gives True, or else raises Failure."""
        call("verify", os.fspath(self), *options_for({"samples": samples, "threads": threads}))
        return True

    def close(self) -> None:
        """Lets go of the file. A value that is read later opens it again."""
        self._file.close()

    def __enter__(self) -> "Result":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
