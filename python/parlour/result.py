"""A result file as a mapping of its sweeps. Reading one does not need the program."""

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import h5py
import xarray as xr

from .commands import call, options_for
from .dataset import attributes_of, dataset_of
from .errors import Failure
from .file import File
from .values import FilePath, argument_for

FORMAT_VERSION = 1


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
    """

    def __init__(self, path: FilePath) -> None:
        given = Path(argument_for(path, "path"))
        check_is_hdf5(given)
        self.path = given.absolute()
        self._file = File(given)
        root = self._file.root
        with self._file.reading():
            self.attrs: dict[str, Any] = attributes_of(root)
        if "parlour_version" not in self.attrs:
            raise Failure(f"{given} is an HDF5 file, but not one of Parlour's")
        if self.attrs.get("format_version", 0) > FORMAT_VERSION:
            raise Failure(f"{given} is from a newer Parlour: open it with that release")
        self.complete = not self.attrs.get("snapshot")
        with self._file.reading():
            self.config: str = root["config"].asstr()[()]
            # A snapshot leaves some sweeps out.
            names = [name for name in sweeps_in(self.config) if self.complete or name in root]
            self.digests: dict[str, str] = {name: root[name].attrs["digest"] for name in names}
        self._names = dict.fromkeys(names)

    def __getitem__(self, name: str) -> xr.Dataset:
        return self._read(name, lazy=True)

    def load(self, name: str) -> xr.Dataset:
        """One sweep, read whole into memory."""
        return self._read(name, lazy=False)

    def _read(self, name: str, lazy: bool) -> xr.Dataset:
        if name not in self:
            raise KeyError(f"there is no sweep {name!r}: the file has {', '.join(self) or 'none'}")
        with self._file.reading():
            data = dataset_of(self._file.root[name], self._file, lazy)
        data.attrs["sweep"] = name
        return data

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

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
        """Values that have not been read by now can no longer be."""
        self._file.close()

    def __enter__(self) -> "Result":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def check_is_hdf5(path: Path) -> None:
    if Path(f"{path}.partial").is_dir() and not path.exists():
        raise Failure(f"{path} is not finished: run its config again, or use `parlour snapshot`")
    if not path.exists():
        raise Failure(f"there is no file {path}")
    if not path.is_file() or not h5py.is_hdf5(path):
        raise Failure(f"{path} is not a result file: `parlour run` or `parlour merge` makes one")


def sweeps_in(config: str) -> list[str]:
    """Users may add groups of their own, which the config does not name."""
    headings = re.findall(r'^\[sweep\.(?:"(.*)"|(.*))\]$', config, re.MULTILINE)
    return [bare or re.sub(r"\\(.)", r"\1", quoted) for quoted, bare in headings]
