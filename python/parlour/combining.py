"""`parlour.combine`, which joins sweeps of one study that were made apart."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from .commands import studies
from .errors import BadInput
from .joining import Grid, joined_tables
from .pieces import Piece, Study, differing, link, linked_axes, names_of, piece_of, settings_of
from .points import Rows
from .result import Result
from .stored import PARTS, POINT, SETTING, as_stored, is_whole
from .values import FilePath, refusal

Item = xr.Dataset | FilePath

# Along these, a sweep is as long as its longest game, and holds 0 beyond each point's own.
PADDED = ("game", "turn", "row")
LENGTH = "histogram_length"


def combine(items: Iterable[Item]) -> xr.Dataset:
    """One Dataset from several of one study, joined along the axes in which they differ.

    An item is a sweep's Dataset or a selection of it, or a Result or a path for all its sweeps.
    A setting or seed that differs becomes a variable along the axes. Points that no item has are
    NaN, and items that disagree at a point raise BadInput.
    """
    named = datasets_in(items)
    datasets = list(named.values())
    study = study_of(named)
    axes = [name for name in names_of(study, "axis") if any(name in d.coords for d in datasets)]
    linked = [name for name in axes if any(name in linked_axes(d, study) for d in datasets)]
    pieces = [piece_of(name, data, study, axes) for name, data in named.items()]
    settings = [settings_of(data, study, axes) for data in datasets]

    tables = joined_tables(pieces, settings, study)
    drop_sums_over_other_values(pieces, study, axes)
    fit_histograms(pieces, datasets, settings)
    for name in differing(settings):
        for piece, each in zip(pieces, settings, strict=True):
            if name not in tables:
                piece.put_setting(name, each[name], axes)
    for piece in pieces if linked else []:
        link(piece, linked)

    grid = Grid(pieces)
    data = described(grid.variables() | tables, datasets, study, linked)
    data.attrs = shared_attributes(datasets, settings)
    return with_rows(data, datasets, grid) if linked else data


def datasets_in(items: Any) -> dict[str, xr.Dataset]:
    """By the names that messages give them."""
    if isinstance(items, (xr.Dataset, str, os.PathLike)):
        items = [items]
    if isinstance(items, xr.DataArray) or not isinstance(items, Iterable):
        raise refusal("combine", items, "give a list of Datasets or Results")
    named: dict[str, xr.Dataset] = {}
    for key, item in items.items() if isinstance(items, Mapping) else enumerate(items):
        if isinstance(item, (str, os.PathLike)):
            result = item if isinstance(item, Result) else Result(item)
            named |= {f"sweep {name!r} of item {key}": result.load(name) for name in result}
        elif isinstance(item, xr.Dataset) and {"study", "model_version"} <= set(item.attrs):
            named[f"item {key}"] = item
        else:
            raise refusal("combine", item, "give a Result, or a sweep's Dataset with its attrs")
    if not named:
        raise BadInput("combine: there is nothing to join; give at least one sweep")
    return named


def study_of(named: Mapping[str, xr.Dataset]) -> Study:
    (first_name, first), *others = named.items()
    for name, data in others:
        for key in "study", "model_version":
            if data.attrs[key] != first.attrs[key]:
                raise BadInput(
                    f"combine: the {key} of {first_name} is {first.attrs[key]}, and that of {name} "
                    f"is {data.attrs[key]}; give only sweeps that have the same"
                )
    known = studies()
    if first.attrs["study"] not in known:
        raise BadInput(
            f"combine: this program has no study {first.attrs['study']}; "
            "set PARLOUR to the path of the program that made it"
        )
    return dict(known[first.attrs["study"]])


def drop_sums_over_other_values(pieces: Sequence[Piece], study: Study, axes: Sequence[str]) -> None:
    """A dataset that lacks a required axis, as a map's counts do, sums over all its values.

    Where the items differ in those, no item's sum is that of the whole.
    """
    for axis in (name for name in axes if study["parameters"][name]["required"]):
        columns = [each[axis] for piece in pieces for each in piece.labels.values() if axis in each]
        if all(column.equals(columns[0]) for column in columns):
            continue
        for name, dataset in study["datasets"].items():
            if axis not in dataset["dimensions"]:
                for piece in pieces:
                    piece.values.pop(name, None)


def fit_histograms(
    pieces: Sequence[Piece], datasets: Sequence[xr.Dataset], settings: Sequence[dict[str, Any]]
) -> None:
    """Gives them one length. Where a selection has cut one, what lies beyond is unknown."""
    for dimension in PADDED:
        whole = [
            piece
            for piece, data in zip(pieces, datasets, strict=True)
            if dimension in piece.labels and is_whole(data.variables[dimension])
        ]
        if not whole:
            continue
        length = max(len(piece.labels[dimension]) for piece in whole)
        if LENGTH in settings[0]:
            # A last cell also holds all longer games, so a histogram that uses it cannot grow.
            full = [piece for piece in whole if piece.uses_last_cell(dimension)]
            length = min((len(piece.labels[dimension]) for piece in full), default=length)
            for piece, each in zip(pieces, settings, strict=True):
                each[LENGTH] = length if piece in whole else each[LENGTH]
        for piece in whole:
            piece.resize(dimension, length)


def described(
    variables: Mapping[str, xr.Variable],
    datasets: Sequence[xr.Dataset],
    study: Study,
    linked: Sequence[str],
) -> xr.Dataset:
    """Each variable has the attributes that it had in the items, and may be combined again."""
    known = {name: each.attrs for data in datasets[::-1] for name, each in data.variables.items()}
    stored = {}
    for name, variable in variables.items():
        attributes = {"long_name": name} | known.get(name, {})
        if name in study["parameters"] and name not in study["datasets"]:
            is_axis = name in linked or variable.dims == (name,)
            attributes["long_name"] = study["parameters"][name]["help"]
            attributes |= {} if is_axis else SETTING
        attributes.pop("digest", None)
        stored[name] = as_stored(variable.dims, variable.values, attributes)
    labels = {name for data in datasets for name in data.coords if str(name).endswith(PARTS)}
    return xr.Dataset(stored).set_coords([*linked, *labels.intersection(stored)])


def shared_attributes(
    datasets: Sequence[xr.Dataset], settings: Sequence[Mapping[str, Any]]
) -> dict[str, Any]:
    """Those that are true of the whole, which a digest or a processor time is not."""
    given = {name: value for data in datasets for name, value in data.attrs.items()}
    shared = {name: given[name] for name in ("study", "model_version", "snapshot") if name in given}
    same = [name for name in settings[0] if name in given and name not in differing(settings)]
    return shared | {name: settings[0][name] for name in same}


def with_rows(data: xr.Dataset, datasets: Sequence[xr.Dataset], grid: Grid) -> xr.Dataset:
    """Parts of one table of points give its rows again, with their labels."""
    positions = [places[POINT] for places in grid.places]
    if any(
        each.sizes.get(POINT) != len(own) for each, own in zip(datasets, positions, strict=True)
    ):
        return data
    first, *others = (each.get_index(POINT) for each in datasets)
    labels: pd.Index = first.append(others)
    return Rows(POINT, np.concatenate(positions), labels).of(data) if labels.is_unique else data
