"""One item of `combine`, in one form however its sweep was written or selected."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from .errors import BadInput
from .stored import PARTS, POINT, SEED, SETTING, computed_in, dimensions_of, is_setting

Study = Mapping[str, Any]  # as `studies` gives it


@dataclass(eq=False)
class Piece:
    name: str  # for messages
    labels: dict[str, pd.DataFrame]  # of each dimension: a row for each position
    values: dict[str, xr.Variable]  # each with all its dimensions

    def put_setting(self, name: str, value: Any, axes: Sequence[str]) -> None:
        """As a variable along the axes."""
        sizes = {
            dimension: len(self.labels[dimension])
            for dimension in dimensions_with(axes, list(self.labels.get(POINT, [])))
            if dimension in self.labels
        }
        if not isinstance(value, xr.Variable):
            value = xr.Variable((), np.array(value, object if isinstance(value, str) else None))
        self.values[name] = xr.Variable(list(sizes), value.set_dims(sizes).values, SETTING)

    def uses_last_cell(self, dimension: str) -> bool:
        along = [each for each in self.values.values() if dimension in each.dims]
        return any((each[{dimension: -1}] > 0).any() for each in along)

    def resize(self, dimension: str, length: int) -> None:
        """Pads its histograms with 0, or adds the cells that they lose to their last."""
        for name, variable in self.values.items():
            if dimension not in variable.dims:
                continue
            along = variable.get_axis_num(dimension)
            cells = np.moveaxis(variable.values, along, -1)
            resized = np.repeat(cells[..., :1] * 0, length, -1)  # which leaves a gap NaN
            kept = min(length, cells.shape[-1])
            resized[..., :kept] = cells[..., :kept]
            resized[..., -1] += cells[..., kept:].sum(-1)
            self.values[name] = xr.Variable(variable.dims, np.moveaxis(resized, -1, along))
        self.labels[dimension] = pd.DataFrame({dimension: np.arange(length)})


def names_of(study: Study, role: str) -> list[str]:
    return [name for name, each in study["parameters"].items() if each["role"] == role]


def default_of(study: Study, name: str) -> Any:
    """As a file would hold it, or None if there is none."""
    parameter = study["parameters"][name]
    default, kind = parameter["default"], parameter["kind"]
    if default is None:
        return None
    if kind in ("whole", "fraction"):
        return int(default) if kind == "whole" else float(Fraction(default))
    return ",".join(map(str, default)) if isinstance(default, list) else str(default).lower()


def linked_axes(data: xr.Dataset, study: Study) -> list[str]:
    present = [axis for axis in names_of(study, "axis") if axis in data.coords]
    return [axis for axis in present if POINT in dimensions_of(data.variables[axis])]


def piece_of(name: str, data: xr.Dataset, study: Study, axes: Sequence[str]) -> Piece:
    """It has each of `axes` that has a default, and every dimension that a selection removed."""
    for computed in computed_in(data):
        raise BadInput(
            f"combine: {computed} of {name} has been computed from a sweep's values; combine the "
            "sweeps first, and then compute"
        )
    linked = linked_axes(data, study)
    columns = {
        column: np.atleast_1d(variable.values)
        for column, variable in data.variables.items()
        if column in data.coords or str(column).endswith(PARTS)
    }
    for axis in axes:
        default = data.attrs.get(SEED) if axis == SEED else default_of(study, axis)
        if axis not in columns and default is not None:
            columns[axis] = np.array([default], object if isinstance(default, str) else None)

    def labels_of(names: Sequence[str]) -> pd.DataFrame:
        exact = [each + ending for each in names for ending in ("", *PARTS)]
        return pd.DataFrame({each: columns[each] for each in exact if each in columns})

    piece = Piece(name, {axis: labels_of([axis]) for axis in axes if axis in columns}, {})
    if linked:
        piece.labels = {axis: each for axis, each in piece.labels.items() if axis not in linked}
        piece.labels[POINT] = labels_of(linked)
    for dataset in filter(study["datasets"].__contains__, map(str, data)):
        variable = data.variables[dataset].compute()
        declared = study["datasets"][dataset]["dimensions"]
        wanted = [each for each in declared if each in axes or each not in study["parameters"]]
        for dimension in wanted:
            was_removed = dimension in dimensions_of(variable) and dimension not in data.coords
            if was_removed or dimension not in columns:
                raise BadInput(
                    f"combine: {name} does not say at which {dimension} its values are; select "
                    "with sel or isel, and drop no coordinate"
                )
            if dimension not in axes:
                piece.labels[dimension] = labels_of([dimension])
        dimensions = dimensions_with(wanted, linked)
        for strange in set(variable.dims).difference(dimensions):
            raise BadInput(
                f"combine: {name} has a dimension {strange}, which its study has not; give the "
                "sweeps as they were made, or selections along their own axes"
            )
        piece.values[dataset] = variable.set_dims(dimensions)
    return piece


def dimensions_with(names: Sequence[Any], linked: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(POINT if name in linked else name for name in names))


def settings_of(data: xr.Dataset, study: Study, axes: Sequence[str]) -> dict[str, Any]:
    """And its seed, unless that is an axis. Each is one value, or a variable after a `combine`."""
    settings = {name: default_of(study, name) for name in names_of(study, "setting")}
    if SEED in study["parameters"] and SEED not in axes:
        settings[SEED] = np.nan  # a Dataset that xarray has opened by itself does not say
    for name in settings:
        is_variable = name in data and is_setting(data[name])
        settings[name] = (
            data.variables[name] if is_variable else data.attrs.get(name, settings[name])
        )
    return settings


def differing(settings: Sequence[Mapping[str, Any]]) -> list[str]:
    def is_shared(values: list[Any]) -> bool:
        is_variable = any(isinstance(value, xr.Variable) for value in values)
        return not is_variable and len(set(values)) == 1

    return [name for name in settings[0] if not is_shared([each[name] for each in settings])]


def link(piece: Piece, linked: Sequence[str]) -> None:
    """Makes a point of each combination of its values on these axes, some of which it may link."""
    crossed = [name for name in piece.labels if name == POINT or name in linked]
    grid = np.indices([len(piece.labels[name]) for name in crossed]).reshape(len(crossed), -1)
    positions = dict(zip(crossed, grid, strict=True))
    columns = [piece.labels.pop(name).take(positions[name]) for name in crossed]
    piece.labels[POINT] = pd.concat([each.reset_index(drop=True) for each in columns], axis=1)
    for name, variable in piece.values.items():
        chosen = {d: xr.Variable(POINT, positions[d]) for d in crossed if d in variable.dims}
        order = dimensions_with(variable.dims, linked)
        piece.values[name] = variable.isel(chosen).transpose(*order)
