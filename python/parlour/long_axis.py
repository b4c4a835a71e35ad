"""Selection by value along an axis that is too long to load.

A list in a config is shorter than that, so such an axis is a range, or every set of some size in
order. Either way it is sorted, and bisection finds a value in a few dozen reads.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Hashable, Mapping
from typing import Any

import numpy as np
import xarray as xr
from xarray.core.indexing import IndexSelResult
from xarray.indexes import Index, PandasIndex

LONGEST_LOADED = 1 << 22


def with_long_axis(data: xr.Dataset, name: str, scale: xr.Variable) -> xr.Dataset:
    # Under its dimension's name, the scale would be loaded as it was assigned.
    alias = f"{name} (unloaded)"
    indexed = data.assign_coords({alias: scale}).set_xindex(alias, LongAxis)
    return indexed.rename_vars({alias: name})


def rank_of(value: Any) -> tuple[Any, ...]:
    return tuple(map(int, value.split(","))) if isinstance(value, str) else (value,)


class LongAxis(Index):
    def __init__(self, name: Hashable, scale: xr.Variable) -> None:
        self.name, self.scale = name, scale

    @classmethod
    def from_variables(cls, variables: Mapping[Any, xr.Variable], **_: Any) -> "LongAxis":
        ((name, scale),) = variables.items()
        return cls(name, scale)

    def create_variables(self, variables: Any = None) -> dict[Any, xr.Variable]:
        return {self.name: self.scale}

    def rename(self, name_dict: Mapping[Any, Hashable], dims_dict: Any) -> "LongAxis":
        scale = self.scale.copy(deep=False)
        scale.dims = tuple(dims_dict.get(name, name) for name in scale.dims)
        return LongAxis(name_dict.get(self.name, self.name), scale)

    def equals(self, other: Any, **_: Any) -> bool:
        return isinstance(other, LongAxis) and bool(self.scale.equals(other.scale))

    def to_pandas_index(self) -> Any:
        return self.scale.to_index()

    def isel(self, indexers: Mapping[Any, Any]) -> Index | None:
        """A part that is short enough becomes an ordinary axis."""
        (indexer,) = indexers.values()
        part = self.scale[indexer]
        if part.dims != self.scale.dims:
            return None
        if isinstance(indexer, slice) and part.size > LONGEST_LOADED:
            return LongAxis(self.name, part)
        return self.ordinary(part)

    def ordinary(self, part: xr.Variable) -> PandasIndex:
        # Older xarray would look through a lazy part to the whole scale.
        return PandasIndex.from_variables({self.name: part.compute()}, options={})

    def sel(self, labels: dict[Any, Any], **options: Any) -> IndexSelResult:
        (label,) = labels.values()
        (dimension,) = self.scale.dims
        if isinstance(label, slice):
            start = None if label.start is None else self.place_of(label.start, bisect_left)
            stop = None if label.stop is None else self.place_of(label.stop, bisect_right)
            return IndexSelResult({dimension: slice(start, stop, label.step)})
        # The neighbours of each label are all that an ordinary index needs, for any `method`.
        places = np.array([self.place_of(each, bisect_left) for each in np.ravel(label).tolist()])
        near = np.unique(np.clip([places - 1, places], 0, self.scale.size - 1)).astype(int)
        found = self.ordinary(self.scale[near]).sel(labels, **options).dim_indexers[dimension]
        positions = near[np.asarray(found)]
        has_dimensions = isinstance(found, (xr.Variable, xr.DataArray))
        return IndexSelResult(
            {dimension: found.copy(data=positions) if has_dimensions else positions}
        )

    def place_of(self, label: Any, bisect: Callable[..., int]) -> int:
        def rank_at(position: int) -> tuple[Any, ...]:
            return rank_of(self.scale[position].values.item())

        sign = 1 if rank_at(0) <= rank_at(-1) else -1
        wanted = [sign * part for part in rank_of(label)]
        positions = range(self.scale.size)
        return bisect(positions, wanted, key=lambda at: [sign * part for part in rank_at(at)])
