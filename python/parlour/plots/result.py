"""Turns results and their Datasets into the sweeps that figures are drawn from."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import xarray as xr

from ..result import Result
from .axis import Axis
from .sweep import POINT, Sweep, dimensions_of


@contextmanager
def open_result(path: Path) -> Iterator[list[Sweep]]:
    with Result(path) as result:
        yield sweeps_of(result)


def sweeps_of(result: Result) -> list[Sweep]:
    return [sweep_of(data, snapshot=not result.complete) for data in result.values()]


def sweep_of(data: xr.Dataset, snapshot: bool) -> Sweep:
    scales = {str(name): data.variables[name] for name in data.coords}
    own_dimensions = {name: dimensions_of(scale) for name, scale in scales.items()}
    linked = tuple(name for name in scales if name != POINT and own_dimensions[name] == [POINT])
    data = data.drop_vars(list(scales))
    # The survivors' table is sorted by multiplier, so that column serves as the scale of its rows.
    if data.attrs["study"] == "cribbage.survivors":
        data = data if "row" in data.dims else data.expand_dims("row")
        scales = {"multiplier": data.variables["multiplier"]}
        data = data.drop_vars("multiplier").rename_dims(row="multiplier")
    # A selection of one value leaves it without a dimension.
    scales = {name: scale if scale.ndim else scale.set_dims(name) for name, scale in scales.items()}
    axes = {name: Axis(name, scale, range(scale.size)) for name, scale in scales.items()}
    return Sweep(data.attrs.get("sweep", ""), data, axes, linked, snapshot)
