"""Tells a sweep's own values, and selections of them, from values that were computed from those.

xarray may keep attributes through arithmetic, so they cannot tell. But it drops a variable's
`encoding`, which every back end fills.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import xarray as xr

POINT = "point"  # the dimension that linked axes share
SEED = "seed"
PARTS = ("_numerator", "_denominator")  # after an axis's name, for its exact values
SETTING = {"role": "setting"}  # marks a variable that `combine` has made of a setting


def as_stored(dimensions: Sequence[Any], values: Any, attributes: Mapping[Any, Any]) -> xr.Variable:
    encoding = {"dimensions": tuple(dimensions), "original_shape": values.shape}
    return xr.Variable(dimensions, values, attributes, encoding)


def computed_in(data: xr.Dataset) -> list[str]:
    return [str(name) for name in data if not data.variables[name].encoding]


def is_whole(variable: xr.Variable) -> bool:
    """Whether no selection has left any of it out."""
    return bool(variable.encoding.get("original_shape") == variable.shape)


def dimensions_of(variable: xr.Variable) -> list[str]:
    """In the file's order, and with those that a selection of one value has removed."""
    return list(dict.fromkeys([*variable.encoding.get("dimensions", ()), *variable.dims]))


def is_setting(variable: xr.Variable | xr.DataArray) -> bool:
    return SETTING.items() <= variable.attrs.items()
