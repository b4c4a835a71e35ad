"""A slice of one sweep. Datasets are read in blocks and pooled, so their size costs no memory."""

import itertools
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import xarray as xr
from matplotlib.figure import Figure

from ..errors import BadInput
from .axis import Array, Axis, gather

BLOCK = 1 << 22
POINT = "point"  # the dimension that linked axes share
SEED = "seed"


def dimensions_of(variable: xr.Variable) -> list[str]:
    """In the file's order, and with those that a selection of one value has removed."""
    return list(dict.fromkeys([*variable.encoding.get("dimensions", ()), *variable.dims]))


@dataclass(frozen=True)
class Sweep:
    name: str
    data: xr.Dataset  # lazy, and without its scales
    axes: Mapping[str, Axis]
    linked: tuple[str, ...] = ()  # the axes that run along POINT, and are narrowed with it
    snapshot: bool = False
    blank_figure: Callable[..., Figure] = Figure
    # For each axis that a figure has no room for: how many values it shows, and out of how many.
    thinned: Mapping[str, tuple[int, int]] = field(default_factory=dict)

    @property
    def study(self) -> str:
        return str(self.data.attrs["study"])

    @property
    def seeds(self) -> int:
        """How many replicates each point has. A linked seed is only a coordinate."""
        return len(self.axes[SEED]) if SEED in self.axes and SEED not in self.linked else 1

    @property
    def sampled(self) -> bool:
        """Whether its values are estimates, and not exact."""
        return any(str(name).endswith(("_low95", "_stderr")) for name in self.data)

    def stores(self, dataset: str) -> bool:
        return dataset in self.data

    def dimensions(self, dataset: str) -> list[str]:
        names = dimensions_of(self.data.variables[dataset])
        return [name for name in names if name in self.axes or name in self.data.dims]

    def varying(self, names: Sequence[str]) -> list[str]:
        return [name for name in names if len(self.axes[name]) > 1]

    def narrowed(self, *axes: Axis) -> "Sweep":
        changed = {axis.name: axis for axis in axes}
        in_step = (POINT, *self.linked) if self.linked else ()
        for axis in axes:
            if axis.name in in_step:
                changed |= {name: replace(self.axes[name], span=axis.span) for name in in_step}
        return replace(self, axes={**self.axes, **changed})

    def at(self, wanted: Mapping[str, str]) -> "Sweep":
        """Chooses values by their text, on those of the axes that this sweep has."""
        sweep, place = self, f"in sweep '{self.name}'"
        for name in filter(self.axes.__contains__, wanted):
            axis = sweep.axes[name]
            choose = axis.choose_all if name in self.linked else axis.choose
            try:
                sweep = sweep.narrowed(choose(wanted[name]))
            except BadInput as error:
                raise BadInput(f"{place}, {error}") from None
            if name in self.linked:
                place += f" at {name}={wanted[name]}"
        return sweep

    def split(self, name: str, positions: Sequence[int]) -> list["Sweep"]:
        """A slice at each of these positions. Each remembers if any are left out."""
        axis, sweep = self.axes[name], self
        if len(positions) < len(axis):
            sweep = replace(self, thinned={**self.thinned, name: (len(positions), len(axis))})
        return [sweep.narrowed(axis.part(position, position + 1)) for position in positions]

    def count(self, names: Sequence[str]) -> int:
        """How many slices these axes have."""
        return math.prod(len(self.axes[name]) for name in self._crossed(names))

    def slices(self, names: Sequence[str], most: int) -> list["Sweep"]:
        """Every slice with one value on each named axis, if there are no more than `most`.

        Otherwise half that many are chosen. The first axes vary first, over evenly spaced values.
        Those that no room is left for stay at their middle number or their first word.
        """
        room = most if self.count(names) <= most else max(most // 2, 1)
        slices = [self]
        for name in self._crossed(names):
            axis = self.axes[name]
            count = min(len(axis), room)
            room //= count
            if count > 1:
                positions = [i * (len(axis) - 1) // (count - 1) for i in range(count)]
            else:
                positions = [len(axis) // 2 if axis.numeric else 0]
            slices = [part for each in slices for part in each.split(name, positions)]
        return slices

    def _crossed(self, names: Sequence[str]) -> list[str]:
        """Linked axes count as one. Seeds stay together, to be pooled."""
        crossed = dict.fromkeys(POINT if name in self.linked else name for name in names)
        return [name for name in crossed if name != SEED]

    def pooled(
        self,
        dataset: str,
        bins: Mapping[str, int],
        combine: Any = np.add,  # a ufunc, whose type lacks reduceat in NumPy 1.24
        of: Callable[[Array], Array] = np.asarray,
    ) -> Array:
        """Sums of(values), or combines them from 0 in another way, into at most so many bins.

        The result has the dimensions of `bins`, in that order. The others are pooled whole.
        """
        names = self.dimensions(dataset)
        starts = [self.axes[name].bin_starts(bins.get(name, 1)) for name in names]
        pool = np.zeros([len(first) for first in starts])
        for corner, block in self._blocks(dataset):
            values, where = of(block), [slice(0)] * len(names)
            for d in reversed(range(len(names))):
                ends = [corner[d], corner[d] + values.shape[d] - 1]
                low, high = np.searchsorted(starts[d], ends, side="right")
                where[d] = slice(low - 1, high)
                cuts = np.maximum(starts[d][where[d]] - corner[d], 0)
                values = combine.reduceat(values, cuts, axis=d, dtype=float)
            pool[tuple(where)] = combine(pool[tuple(where)], values)
        others = {name: 0 for name in names if name not in bins}
        return np.asarray(xr.DataArray(pool, dims=names).isel(others).transpose(*bins))

    def mean(
        self, dataset: str, bins: Mapping[str, int], of: Callable[[Array], Array] = np.asarray
    ) -> Array:
        """As `pooled`, but the mean of each bin: the value itself where a bin holds one.

        NaNs, such as a snapshot's points without samples, are left out.
        """
        sums = self.pooled(dataset, bins, of=of)
        if np.isnan(sums).any():
            sums = self.pooled(dataset, bins, of=lambda values: np.nan_to_num(of(values)))
            known = self.pooled(dataset, bins, of=np.isfinite)
            return np.asarray(sums / np.where(known > 0, known, np.nan))
        counts = np.ones(())
        for name, most in bins.items():
            axis = self.axes[name]
            counts = np.multiply.outer(counts, np.diff(axis.bin_starts(most), append=len(axis)))
        for name in set(self.dimensions(dataset)) - set(bins):
            counts = counts * len(self.axes[name])
        return np.asarray(sums / counts)

    def deviation(self, dataset: str, bins: Mapping[str, int]) -> Array:
        """The sample standard deviation of each bin, or NaN where it has under two values."""
        known = self.pooled(dataset, bins, of=np.isfinite)
        squares = self.mean(dataset, bins, of=lambda values: np.square(values, dtype=float))
        variance = np.maximum(squares - self.mean(dataset, bins) ** 2, 0)
        return np.asarray(np.sqrt(variance * known / np.where(known > 1, known - 1, np.nan)))

    def values(self, dataset: str) -> Array:
        """The whole slice, flattened: for text, and for what is known to be small."""
        spans = {name: self.axes[name].span for name in self.dimensions(dataset)}
        where = {name: slice(s.start, s.stop) for name, s in spans.items() if isinstance(s, range)}

        def read(**more: slice) -> Array:
            part = self.data.variables[dataset].isel(where | more, missing_dims="ignore")
            return np.asarray(part.load().set_dims(list(spans)))

        if len(where) == len(spans):
            return read().ravel()
        longest = max(BLOCK // math.prod(len(spans[name]) for name in where), 1)
        position = list(spans).index(POINT)
        return gather(lambda part: read(**{POINT: part}), spans[POINT], longest, position).ravel()

    def _blocks(self, dataset: str) -> Iterator[tuple[tuple[int, ...], Array]]:
        """Each block with its corner, in the file's order, so that few chunks are read twice."""
        axes = [self.axes[name] for name in self.dimensions(dataset)]
        steps: list[int] = []
        room = BLOCK
        for axis in reversed(axes):
            steps.insert(0, min(len(axis), room))
            room //= steps[0]
        cuts = [range(0, len(axis), step) for axis, step in zip(axes, steps, strict=True)]
        for corner in itertools.product(*cuts):
            parts = [a.part(i, i + n) for a, i, n in zip(axes, corner, steps, strict=True)]
            yield corner, self.narrowed(*parts).values(dataset).reshape([len(p) for p in parts])
