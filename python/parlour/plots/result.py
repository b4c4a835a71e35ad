"""Opens a result file as its sweeps."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

import h5py
import xarray as xr

from .axis import Axis
from .errors import PlotError
from .sweep import POINT, Sweep

FORMAT_VERSION = 1


@contextmanager
def open_result(path: Path) -> Iterator[list[Sweep]]:
    if Path(f"{path}.partial").is_dir() and not path.exists():
        raise PlotError(f"{path} is not finished: give its `parlour run` command again")
    if not path.exists():
        raise PlotError(f"there is no file {path}")
    if not path.is_file() or not h5py.is_hdf5(path):
        raise PlotError(f"{path} is not a result file: `parlour run` or `parlour merge` makes one")
    with ExitStack() as stack:
        try:
            # Locks fail on Lustre and NFS, and a result file never changes.
            file = stack.enter_context(h5py.File(stack.enter_context(path.open("rb")), "r"))
            check_version(path, file)
            config = file["config"].asstr()[()]
            groups = [item for item in file.values() if is_sweep(item, config)]
            sweeps = [open_sweep(path, group, stack) for group in groups]
        except (OSError, KeyError, RuntimeError, ValueError) as error:
            raise damaged(path) from error
        yield sweeps


def damaged(path: Path) -> PlotError:
    return PlotError(f"{path} is damaged or unreadable: `parlour verify` tells more")


def is_sweep(item: object, config: str) -> bool:
    """Users may add groups of their own, which the config does not name."""
    if not isinstance(item, h5py.Group):
        return False
    name = item.name[1:]
    quoted = name.replace("\\", "\\\\").replace('"', '\\"')
    return f"\n[sweep.{name}]\n" in config or f'\n[sweep."{quoted}"]\n' in config


def check_version(path: Path, file: h5py.File) -> None:
    if "parlour_version" not in file.attrs:
        raise PlotError(f"{path} is an HDF5 file, but not one of Parlour's")
    if file.attrs["format_version"] > FORMAT_VERSION:
        raise PlotError(f"{path} is from a newer Parlour: use that release's parlour-plot")


def open_sweep(path: Path, group: h5py.Group, stack: ExitStack) -> Sweep:
    ours = {name: item for name, item in group.items() if item and "digest" in item.attrs}
    scales = {name: item for name, item in ours.items() if h5py.h5ds.is_scale(item.id)}
    # The survivors' table is sorted by multiplier, so that column serves as the scale of its rows.
    table = group.attrs["study"] == "cribbage.survivors"
    dropped = [*scales, "multiplier"] if table else list(scales)
    linked = linked_axes(ours)
    dropped += linked
    dropped += [name for name in group if name not in ours]
    # xarray would load every scale whole.
    data = xr.open_dataset(
        stack.enter_context(path.open("rb")),
        group=group.name,
        engine="h5netcdf",
        drop_variables=dropped,
        decode_cf=False,
        cache=False,
        phony_dims="sort",  # for a user's own datasets, which have no scales
    )
    stack.enter_context(data)
    if table:
        data, scales = data.rename_dims(row="multiplier"), {"multiplier": group["multiplier"]}
    scales |= {name: ours[name] for name in linked}
    axes = {name: Axis(name, scale, range(len(scale))) for name, scale in scales.items()}
    return Sweep(group.name[1:], data, axes, linked, bool(group.file.attrs.get("snapshot")))


def linked_axes(datasets: Mapping[str, h5py.Dataset]) -> tuple[str, ...]:
    """The datasets along `point` name them as their coordinates."""
    if POINT not in datasets:
        return ()
    names = (name for d in datasets.values() for name in d.attrs.get("coordinates", "").split())
    return tuple(dict.fromkeys(names))
