"""Puts the pieces of `combine` into one grid, or one table. No value is rounded or replaced."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import NDArray

from .errors import BadInput
from .pieces import Piece, Study, default_of, differing, names_of
from .stored import PARTS, POINT, SEED, is_setting


class Grid:
    """Every label that some piece has, along each dimension."""

    def __init__(self, pieces: Sequence[Piece]) -> None:
        self.pieces = pieces
        self.labels: dict[str, pd.DataFrame] = {}
        # For each piece and dimension, where its positions lie in the grid.
        self.places: list[dict[str, NDArray[np.intp]]] = [{} for _ in pieces]
        used = [name for piece in pieces for each in piece.values.values() for name in each.dims]
        for dimension in map(str, dict.fromkeys(used)):
            self.add(dimension)

    def add(self, dimension: str) -> None:
        """Numbers rise, unless all pieces have the same. Others keep their order."""
        holders = [i for i, piece in enumerate(self.pieces) if dimension in piece.labels]
        frames = [self.pieces[i].labels[dimension] for i in holders]
        rows = pd.concat(frames, join="inner", ignore_index=True)
        is_numeric = dimension != POINT and pd.api.types.is_numeric_dtype(rows[dimension])
        is_sorted = is_numeric and not all(map(frames[0].equals, frames))
        places = rows.groupby(list(rows), sort=is_sorted).ngroup().to_numpy()
        self.labels[dimension] = rows.take(np.unique(places, return_index=True)[1])
        ends = np.cumsum([len(frame) for frame in frames])
        for i, own in zip(holders, np.split(places, ends[:-1]), strict=True):
            self.places[i][dimension] = own

    def variables(self) -> dict[str, xr.Variable]:
        names = dict.fromkeys(name for piece in self.pieces for name in piece.values)
        variables = {name: self.joined(name) for name in names}
        for dimension, labels in self.labels.items():
            variables[dimension] = xr.Variable(dimension, np.arange(len(labels)))
            variables |= {name: xr.Variable(dimension, labels[name].to_numpy()) for name in labels}
        return variables

    def joined(self, name: str) -> xr.Variable:
        holders = [i for i, piece in enumerate(self.pieces) if name in piece.values]
        given = [self.pieces[i].values[name] for i in holders]
        dimensions = list(map(str, given[0].dims))
        shape = [len(self.labels[dimension]) for dimension in dimensions]
        values = np.zeros(shape, np.result_type(*(each.dtype for each in given)))
        is_known = np.zeros(shape, bool)
        for i, variable in zip(holders, given, strict=True):
            places = [self.places[i][dimension] for dimension in dimensions]
            where, new = np.ix_(*places), variable.values
            old, is_old, is_new = values[where], is_known[where], ~pd.isna(new)
            # Where the values agree, either item's settings give them.
            if not is_setting(variable) and (clashes := is_old & is_new & (old != new)).any():
                first = tuple(np.argwhere(clashes)[0])
                point = {d: own[at] for d, own, at in zip(dimensions, places, first, strict=True)}
                raise self.disagreement(self.pieces[i], name, point, old[first], new[first])
            values[where] = np.where(is_old, old, new)
            is_known[where] = is_old | is_new
        return xr.Variable(dimensions, with_gaps(values, is_known))

    def disagreement(
        self, piece: Piece, name: str, point: Mapping[str, int], old: Any, new: Any
    ) -> BadInput:
        place = [
            f"{column} = {self.labels[dimension][column].iloc[position]}"
            for dimension, position in point.items()
            for column in self.labels[dimension]
            if not column.endswith(PARTS)
        ]
        return BadInput(
            f"combine: the items disagree at {', '.join(place)}: {name} is {new} in {piece.name}, "
            f"and {old} in an earlier one; leave that point out of one of them, or if they are "
            f"replicates, compute them with the axis {SEED}, as in {SEED}=[1]"
        )


def with_gaps(values: NDArray[Any], is_known: NDArray[np.bool_]) -> NDArray[Any]:
    """NaN where no value is known, in a type that still holds every other exactly."""
    if is_known.all():
        return values
    if values.dtype.kind == "i":
        values = values.astype(np.longdouble if values.max() > 2**53 else np.float64)
    values[~is_known] = np.nan
    return values


def joined_tables(
    pieces: Sequence[Piece], settings: Sequence[Mapping[str, Any]], study: Study
) -> dict[str, xr.Variable]:
    """Takes out of the pieces the datasets that have no axis. They are the columns of tables."""
    tables: dict[str, list[str]] = {}
    for name, dataset in study["datasets"].items():
        if not set(dataset["dimensions"]) & set(study["parameters"]):
            tables.setdefault(dataset["dimensions"][0], []).append(name)
    variables = {}
    for dimension, names in tables.items():
        frames = [table_of(piece, names) for piece in pieces]
        if any(frame.columns.empty for frame in frames):
            continue  # it would seem to list all rows, and lack some
        for axis in names_of(study, "axis"):
            name = f"{dimension}_{axis}"
            if any(name in frame for frame in frames):
                frames = [
                    f if name in f else f.assign(**{name: default_of(study, axis)}) for f in frames
                ]
        rows = pd.concat(frames, join="inner")
        columns = [name for name in names if name in rows]
        rows = rows[columns].drop_duplicates().sort_values(columns)
        for axis in filter(rows.__contains__, names_of(study, "axis")):
            rows = rows.assign(**limits_along(rows[axis], frames, settings))
        variables[dimension] = xr.Variable(dimension, np.arange(len(rows)))
        variables |= {name: xr.Variable(dimension, rows[name].to_numpy()) for name in rows}
    return variables


def table_of(piece: Piece, names: Sequence[str]) -> pd.DataFrame:
    present = [name for name in names if name in piece.values]
    return pd.DataFrame({name: piece.values.pop(name).values for name in present})


def limits_along(
    axis: pd.Series, frames: Sequence[pd.DataFrame], settings: Sequence[Mapping[str, Any]]
) -> dict[str, Any]:
    """Where an axis is a column, the settings limit the search, and the greatest of them counts."""
    limits = {}
    for name in differing(settings):
        own = [
            frame[[axis.name]].assign(limit=np.asarray(each[name]))
            for frame, each in zip(frames, settings, strict=True)
        ]
        limits[name] = axis.map(pd.concat(own).groupby(axis.name)["limit"].max()).to_numpy()
    return limits
