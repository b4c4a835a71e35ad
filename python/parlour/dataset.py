"""Turns a sweep's group into an xarray Dataset.

xarray's own back ends would do, but they load every scale, and they ask HDF5 for each scale's name,
which searches the whole file every time.
"""

from typing import Any

import xarray as xr
from xarray.backends import BackendEntrypoint

from . import long_axis
from .arrays import Selection, StoredArray, values_of
from .attributes import BOOKKEEPING, attributes_of
from .file import File
from .stored import SEED, as_stored

# Arithmetic keeps a variable's attributes, and would pass its digest on to other values.
LEFT_OUT = {*BOOKKEEPING, "digest"}


def lazy_dataset(file: File, sweep: str) -> xr.Dataset:
    return xr.open_dataset(file.path, engine=Backend, file=file, group=sweep)


class Backend(BackendEntrypoint):
    """xarray adds the caching of values, and copies them before they are changed."""

    open_dataset_parameters = ("filename_or_obj", "file", "group")

    def open_dataset(
        self, filename_or_obj: Any, drop_variables: Any = None, **options: Any
    ) -> xr.Dataset:
        data = dataset_of(options["file"], options["group"], lazy=True)
        data.set_close(options["file"].close)
        return data


def dataset_of(file: File, sweep: str, lazy: bool) -> xr.Dataset:
    variables: dict[str, xr.Variable] = {}
    coordinates: dict[str, xr.Variable] = {}
    unloaded: dict[str, xr.Variable] = {}
    with file.reading(sweep) as opened:
        group, contents = opened.root[sweep], opened.contents[sweep]
        for name in filter(contents.dimensions.__contains__, group):
            stored, dimensions = group[name], tuple(contents.dimensions[name])
            is_scale = dimensions == (name,)
            is_lazy = lazy and (not is_scale or stored.size > long_axis.LONGEST_LOADED)
            if is_lazy:
                values: Any = Selection(StoredArray(file, sweep, name, stored))
            else:
                opened.check(sweep, name)
                values = values_of(stored)
            attributes = attributes_of(stored, LEFT_OUT)
            variable = as_stored(dimensions, values, attributes)
            if is_scale:
                (unloaded if is_lazy else coordinates)[name] = variable
            else:
                (coordinates if name in contents.coordinates else variables)[name] = variable
        attributes = attributes_of(group, BOOKKEEPING)
    data = xr.Dataset(variables, coordinates, attributes | {"sweep": sweep})
    for name, scale in unloaded.items():
        data = long_axis.with_long_axis(data, name, scale)
    if is_sampled(data) and SEED not in data.coords:
        data.attrs[SEED] = file.attrs[SEED]
    return data


def is_sampled(data: xr.Dataset) -> bool:
    """Whether its values are estimates, and not exact."""
    return any(str(name).endswith(("_low95", "_stderr")) for name in data)
