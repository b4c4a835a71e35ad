"""Turns results and their Datasets into the sweeps that figures are drawn from."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import xarray as xr

from ..result import Result
from ..stored import PARTS, POINT, dimensions_of
from .axis import Axis
from .sweep import Sweep


@contextmanager
def open_result(path: Path) -> Iterator[list[Sweep]]:
    with Result(path) as result:
        yield sweeps_of(result)


def sweeps_of(result: Result) -> list[Sweep]:
    return [sweep_of(data, snapshot=not result.complete) for data in result.values()]


def sweep_of(data: xr.Dataset, snapshot: bool) -> Sweep:
    scales = {str(name): data.variables[name] for name in data.coords}
    parts = {name: parts_of(data, name) for name in scales}
    data = data.drop_vars(list(scales))
    scales = {name: scale for name, scale in scales.items() if not name.endswith(PARTS)}
    own_dimensions = {name: dimensions_of(scale) for name, scale in scales.items()}
    linked = tuple(name for name in scales if name != POINT and own_dimensions[name] == [POINT])
    # The survivors' table is sorted by multiplier, so that column serves as the scale of its rows.
    if data.attrs["study"] == "cribbage.survivors":
        data = data if "row" in data.dims else data.expand_dims("row")
        scales = {"multiplier": data.variables["multiplier"]}
        data = data.drop_vars("multiplier").rename_dims(row="multiplier")
    axes = {
        name: Axis(name, as_list(scale), range(scale.size), parts.get(name))
        for name, scale in scales.items()
    }
    return Sweep(data.attrs.get("sweep", ""), data, axes, linked, snapshot)


def parts_of(data: xr.Dataset, name: str) -> tuple[xr.Variable, xr.Variable] | None:
    if not all(name + part in data.variables for part in PARTS):
        return None
    numerators, denominators = (as_list(data.variables[name + part]) for part in PARTS)
    return numerators, denominators


def as_list(scale: xr.Variable) -> xr.Variable:
    """A selection of one value leaves it without a dimension."""
    return scale if scale.ndim else scale.set_dims("only")
