"""A result file, which xarray's file manager opens whenever it is needed, in any process."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import h5py
from xarray.backends import CachingFileManager
from xarray.backends.locks import HDF5_LOCK

from .attributes import attributes_of, plain
from .contents import apparent_contents, can_check, checked_contents
from .errors import Failure
from .questions import ask

FORMAT_VERSION = 1


class File:
    """It holds no handle of its own, so it can be pickled, and thousands can exist at once.

    `is_fresh` says that the program has only just written it, so that it needs no check.
    """

    def __init__(self, path: Path, is_fresh: bool = False) -> None:
        self.path = path
        self.manager = CachingFileManager(OpenFile, path, is_fresh, mode="r")
        with naming_damage(path), HDF5_LOCK:
            opened = self.manager.acquire()
            self.attrs: dict[str, Any] = opened.attrs
            self.digests: dict[str, str] = opened.digests
            self.config: str = opened.root["config"].asstr()[()]

    @contextmanager
    def reading(self, sweep: str) -> Iterator["OpenFile"]:
        with naming_damage(self.path), HDF5_LOCK:
            opened = self.manager.acquire()
            if opened.digests.get(sweep) != self.digests[sweep]:
                raise replaced(self.path)
            yield opened

    def close(self) -> None:
        self.manager.close()


class OpenFile:
    """HDF5 can crash or hang on damaged text, so it reads none before the program has."""

    def __init__(self, path: Path, is_fresh: bool, mode: str) -> None:
        require_hdf5(path)
        self.path = path
        status = path.stat()
        self.has_program = can_check(path)
        is_checked = self.has_program and not is_fresh
        contents = checked_contents(path) if is_checked else {}
        self.root = open_without_lock(path, mode)
        self.require_same(status)
        self.attrs = root_attributes(self.root, path)
        self.contents = contents if is_checked else apparent_contents(self.root)
        self.digests = {name: plain(self.root[name].attrs["digest"]) for name in self.contents}

    def check(self, sweep: str, name: str) -> None:
        """Comes before a dataset's values are read."""
        unchecked = self.contents[sweep].unchecked
        if name in unchecked:
            self.require_same(self.path.stat())
            ask("check", str(self.path), sweep, name)
            unchecked.remove(name)

    def is_at_its_path(self) -> bool:
        with suppress(OSError):
            return os.path.samestat(self.path.stat(), os.fstat(self.root.id.get_vfd_handle()))
        return False

    def require_same(self, status: os.stat_result) -> None:
        """The program checks a file by its name, which may have passed to another."""
        if not os.path.samestat(status, os.fstat(self.root.id.get_vfd_handle())):
            raise replaced(self.path)

    def close(self) -> None:
        self.root.close()


def open_without_lock(path: Path, mode: str) -> h5py.File:
    """HDF5 refuses to overwrite a file that it has open by name, so `to_netcdf` cannot destroy it.

    Its lock is no help: a writer in another process empties the file before it meets that. But a
    file that is opened with locking=False is refused to the other readers of this process.
    """
    try:
        root = h5py.File(path, mode)
    except OSError:  # as where Lustre or NFS has no locks
        return h5py.File(path, mode, locking=False)
    with suppress(OSError):
        fcntl.flock(root.id.get_vfd_handle(), fcntl.LOCK_UN)
    return root


def require_hdf5(path: Path) -> None:
    if Path(f"{path}.partial").is_dir() and not path.exists():
        raise Failure(f"{path} is not finished: run its config again, or use `parlour snapshot`")
    if not path.exists():
        raise Failure(f"there is no file {path}")
    if not path.is_file() or not h5py.is_hdf5(path):
        raise Failure(f"{path} is not a result file: `parlour run` or `parlour merge` makes one")


def root_attributes(root: h5py.File, path: Path) -> dict[str, Any]:
    metadata = list(root.attrs.get("metadata_keys", []))
    attrs = attributes_of(root, ["_NCProperties"], lists=["metadata_keys", *metadata])
    if "parlour_version" not in attrs:
        raise Failure(f"{path} is an HDF5 file, but not a Parlour result")
    if attrs.get("format_version", 0) > FORMAT_VERSION:
        raise Failure(f"{path} is from a newer Parlour: open it with that release")
    return attrs


def replaced(path: Path) -> Failure:
    return Failure(f"{path} has been replaced since it was opened: open it again")


@contextmanager
def naming_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except Failure:
        raise
    except (OSError, KeyError, RuntimeError, UnicodeError) as error:
        raise Failure(f"{path} is damaged or unreadable: `parlour verify` tells more") from error
