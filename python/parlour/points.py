"""A table of points. The program computes its distinct rows, and each row then gets its values."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import NDArray

from .commands import studies
from .errors import BadInput
from .stored import POINT, dimensions_of
from .values import members_of, refusal


@dataclass(frozen=True)
class Rows:
    """How the rows of a table follow from the points that were computed."""

    dimension: str  # of those points
    positions: NDArray[np.intp]  # of each row along it
    labels: pd.Index

    def of(self, data: xr.Dataset) -> xr.Dataset:
        """Gives the Dataset one point for each row."""
        if self.dimension not in data.dims:  # no stored dataset has these axes
            return data
        is_in_order = np.array_equal(self.positions, np.arange(len(self.positions)))
        rows = data if is_in_order else data.isel({self.dimension: self.positions})
        if self.dimension != POINT:
            rows = self.along_points(rows)
        rows = rows.assign_coords({POINT: (POINT, self.labels, {"long_name": POINT})})
        rows.set_close(data.close)
        return rows

    def along_points(self, data: xr.Dataset) -> xr.Dataset:
        """The program makes a lone column an ordinary axis. `sel` still takes its values."""
        data = data.swap_dims({self.dimension: POINT}).set_xindex(self.dimension)
        for variable in data.variables.values():
            names = [POINT if name == self.dimension else name for name in dimensions_of(variable)]
            variable.encoding["dimensions"] = tuple(dict.fromkeys(names))
        return data


def with_points_as_axes(
    sweep: Mapping[Any, Any], place: str, spelling: Callable[[Any, str], str]
) -> tuple[dict[Any, Any], Rows | None]:
    """The keys with linked axes in place of `points`, and its rows unless they are just those."""
    keys = dict(sweep)
    table = keys.pop("points")
    columns = columns_of(table, f"{place}points")
    index = index_of(table)
    levels = {} if index is None else axes_in(index, keys.get("study"), columns, f"{place}points")
    columns = levels | columns
    if not columns:
        raise BadInput(f"{place}points: its columns are []; give one column for each linked axis")
    for key in filter(keys.__contains__, [*columns, "together"]):
        raise BadInput(f"{place}{key}: `points` sets this too; give it in one place only")
    if len(columns) > 1:
        keys["together"] = list(columns)

    lists = {name: listed(column, f"{place}{name}", index) for name, column in columns.items()}
    if len({len(each) for each in lists.values()}) > 1 or not all(lists.values()):
        return keys | columns, None  # a range, which repeats no row, or a mistake for the program
    spelt = [[spelling(value, f"{place}{name}") for value in lists[name]] for name in lists]
    positions, firsts = distinct(list(zip(*spelt, strict=True)))
    keys |= {name: [values[row] for row in firsts] for name, values in lists.items()}

    # A lone column that is its own index aligns with its table as an ordinary axis.
    needs_labels = index is not None and not (len(columns) == len(levels) == index.nlevels == 1)
    if len(firsts) == len(positions) and not needs_labels:
        return keys, None
    dimension = POINT if len(columns) > 1 else axis_name(next(iter(columns)))
    labels = pd.RangeIndex(len(positions)) if index is None else index.to_flat_index()
    return keys, Rows(dimension, positions, labels.rename(POINT))


def columns_of(table: Any, key: str) -> dict[Any, Any]:
    if not isinstance(table, Mapping) and not hasattr(table, "columns"):
        raise refusal(key, table, "give a DataFrame, or a dict with a list for each axis")
    names = list(table if isinstance(table, Mapping) else table.columns)
    if len(set(names)) < len(names):
        raise BadInput(f"{key}: its columns are {names}; give one column for each linked axis")
    return {name: table[name] for name in names}


def index_of(table: Any) -> pd.Index | None:
    """A DataFrame's, or the one that all the Series in a dict share."""
    if isinstance(table, pd.DataFrame):
        return table.index
    columns = table.values() if isinstance(table, Mapping) else []
    indexes = [column.index for column in columns if isinstance(column, pd.Series)]
    return indexes[0] if indexes and all(map(indexes[0].equals, indexes)) else None


def axes_in(index: pd.Index, study: object, columns: Mapping[Any, Any], key: str) -> dict[str, Any]:
    """The levels of the index that are named after axes."""
    levels = {}
    for level, name in enumerate(index.names):
        if not isinstance(name, str) or not is_axis_of(study, name):
            continue
        levels[name] = index.get_level_values(level)
        if name in columns and list(columns[name]) != list(levels[name]):
            raise BadInput(f"{key}: its index and its column differ in {name}; drop one of them")
    return levels


def is_axis_of(study: object, name: str) -> bool:
    parameters = studies().get(str(study), {}).get("parameters", {})
    return bool(parameters.get(axis_name(name), {}).get("role") == "axis")


def axis_name(key: object) -> str:
    """A config's keys may have any case, and stray spaces."""
    return str(key).strip().lower()


def listed(column: Any, key: str, index: pd.Index | None) -> list[Any]:
    """Nothing for a single value. A range may be far too long to list, unless rows have labels."""
    if isinstance(column, range) and (index is None or column[len(index) :]):
        return []
    return members_of(column, key) or []


def distinct(rows: list[Hashable]) -> tuple[NDArray[np.intp], list[int]]:
    """The position of each row among the distinct ones, and where each of those first comes."""
    places: dict[Hashable, int] = {}
    positions = np.array([places.setdefault(row, len(places)) for row in rows], np.intp)
    return positions, np.unique(positions, return_index=True)[1].tolist()
