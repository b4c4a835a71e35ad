"""Turns a sweep's group into an xarray Dataset.

xr.open_dataset would do, but it loads every scale, and it asks HDF5 for each scale's name, which
searches the whole file every time.
"""

from typing import Any

import h5py
import numpy as np
import xarray as xr

from . import long_axis
from .file import File, lazy_values_of, values_of

# HDF5's own record of which scale belongs to which dimension.
LINKS = ("CLASS", "DIMENSION_LIST", "NAME", "REFERENCE_LIST")


def attributes_of(item: h5py.HLObject) -> dict[str, Any]:
    values = {name: item.attrs[name] for name in item.attrs if name not in LINKS}
    return {name: plain(value) for name, value in values.items()}


def plain(value: Any) -> Any:
    is_texts = isinstance(value, np.ndarray) and value.dtype.kind == "O"
    return value.tolist() if is_texts or isinstance(value, np.generic) else value


def dataset_of(group: h5py.Group, file: File, lazy: bool) -> xr.Dataset:
    # What a user has added to the file has no digest.
    ours = {
        name: item
        for name, item in group.items()
        if isinstance(item, h5py.Dataset) and "digest" in item.attrs
    }
    scales = {item.id: name for name, item in ours.items() if h5py.h5ds.is_scale(item.id)}
    variables: dict[str, xr.Variable] = {}
    unloaded: dict[str, xr.Variable] = {}
    labels: list[str] = []
    for name, item in ours.items():
        is_scale = item.id in scales
        dimensions = (name,) if is_scale else dimensions_of(item, scales)
        is_lazy = lazy and (not is_scale or item.size > long_axis.LONGEST_LOADED)
        values = lazy_values_of(item, file) if is_lazy else values_of(item)
        attributes = attributes_of(item)
        labels += attributes.pop("coordinates", "").split()
        # The plots need to know the dimensions that a selection has since removed.
        variable = xr.Variable(dimensions, values, attributes, {"dimensions": dimensions})
        (unloaded if is_scale and is_lazy else variables)[name] = variable
    coordinates = {
        name: variables.pop(name) for name in [*scales.values(), *labels] if name in variables
    }
    data = xr.Dataset(variables, coordinates, attributes_of(group))
    for name, scale in unloaded.items():
        data = long_axis.with_long_axis(data, name, scale)
    return data


def dimensions_of(dataset: h5py.Dataset, scales: dict[Any, str]) -> tuple[str, ...]:
    attached = dataset.attrs["DIMENSION_LIST"]
    return tuple(scales[h5py.h5r.dereference(each[0], dataset.id)] for each in attached)
