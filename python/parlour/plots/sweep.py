"""A slice of one sweep. Datasets are read in blocks and pooled, so their size costs no memory."""

import itertools
import math
from collections.abc import Callable, Iterator, Mapping, Sequence, Sized
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import xarray as xr
from matplotlib.figure import Figure

from ..dataset import is_sampled
from ..errors import BadInput
from ..stored import POINT as POINT
from ..stored import SEED as SEED
from ..stored import dimensions_of
from .axis import Array, Axis, gather

BLOCK = 1 << 22


def spread(positions: Sequence[int], most: int, numeric: bool) -> list[int]:
    """Evenly spaced ones. A single one is the middle number, or the first word."""
    count = min(len(positions), most)
    if count == 1:
        return [positions[len(positions) // 2 if numeric else 0]]
    return [positions[i * (len(positions) - 1) // (count - 1)] for i in range(count)]


@dataclass(frozen=True)
class Sweep:
    name: str
    data: xr.Dataset  # lazy, and without its scales
    axes: Mapping[str, Axis]
    linked: tuple[str, ...] = ()  # the axes that run along POINT, and are narrowed with it
    snapshot: bool = False
    blank_figure: Callable[..., Figure] = Figure
    width: float | None = None  # of its figures in mm, unless that is the usual one
    # For some datasets, the number that stands for no value, and is read as a gap.
    hidden: Mapping[str, int] = field(default_factory=dict)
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
        return is_sampled(self.data)

    @property
    def combined(self) -> bool:
        """Whether `combine` made it, so that it may have gaps."""
        return "digest" not in self.data.attrs

    def stores(self, dataset: str) -> bool:
        return dataset in self.data

    def setting(self, name: str, default: int) -> int:
        """Where combined sweeps differ in it, the greatest. A file may leave out a default."""
        if self.stores(name):
            return int(np.nan_to_num(self.pooled(name, {}, np.maximum)))
        return int(self.data.attrs.get(name, default))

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

    def split(self, name: str, positions: Sequence[int], among: Sized = ()) -> list["Sweep"]:
        """A slice at each of these positions. Each remembers if any of the others are left out."""
        axis, sweep = self.axes[name], self
        if len(positions) < (count := len(among or axis)):
            sweep = replace(self, thinned={**self.thinned, name: (len(positions), count)})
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
            choices = [each._filled(name, names) for each in slices]
            count = min(max(map(len, choices)), room)
            room //= count
            slices = [
                part
                for each, among in zip(slices, choices, strict=True)
                for part in each.split(name, spread(among, count, self.axes[name].numeric), among)
            ]
        return slices

    def _filled(self, name: str, names: Sequence[str]) -> Sequence[int]:
        """The positions along one of these axes, less those at which a combination has nothing."""
        every = range(len(self.axes[name]))
        if not self.combined:
            return every
        is_filled = np.zeros(len(every), bool)
        for dataset, variable in self.data.variables.items():
            if set(self._crossed(names)) <= set(self.dimensions(str(dataset))):
                if variable.dtype.kind == "i":
                    return every
                if variable.dtype.kind == "f":
                    is_filled |= ~np.isnan(self.pooled(str(dataset), {name: len(every)}))
        return np.flatnonzero(is_filled).tolist() or every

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
        NaNs, such as a combination's gaps, are left out, and a bin of only those is NaN.
        """
        names = self.dimensions(dataset)
        starts = [self.axes[name].bin_starts(bins.get(name, 1)) for name in names]
        pool = np.zeros([len(first) for first in starts])
        is_known = np.zeros(pool.shape, bool)
        for corner, block in self._blocks(dataset):
            values, where = of(block), [slice(0)] * len(names)
            known = ~np.isnan(block) if block.dtype.kind == "f" else None
            if known is not None:
                values = np.where(known, values, 0)
            for d in reversed(range(len(names))):
                ends = [corner[d], corner[d] + values.shape[d] - 1]
                low, high = np.searchsorted(starts[d], ends, side="right")
                where[d] = slice(low - 1, high)
                cuts = np.maximum(starts[d][where[d]] - corner[d], 0)
                values = combine.reduceat(values, cuts, axis=d, dtype=float)
                known = None if known is None else np.logical_or.reduceat(known, cuts, axis=d)
            pool[tuple(where)] = combine(pool[tuple(where)], values)
            is_known[tuple(where)] |= True if known is None else known
        pool[~is_known] = np.nan
        others = {name: 0 for name in names if name not in bins}
        return np.asarray(xr.DataArray(pool, dims=names).isel(others).transpose(*bins))

    def mean(
        self, dataset: str, bins: Mapping[str, int], of: Callable[[Array], Array] = np.asarray
    ) -> Array:
        """As `pooled`, but the mean of each bin: the value itself where a bin holds one."""
        sums = self.pooled(dataset, bins, of=of)
        if self.data.variables[dataset].dtype.kind == "f" or dataset in self.hidden:
            return np.asarray(sums / self.pooled(dataset, bins, of=np.ones_like))
        counts = np.ones(())
        for name, most in bins.items():
            axis = self.axes[name]
            counts = np.multiply.outer(counts, np.diff(axis.bin_starts(most), append=len(axis)))
        for name in set(self.dimensions(dataset)) - set(bins):
            counts = counts * len(self.axes[name])
        return np.asarray(sums / counts)

    def deviation(self, dataset: str, bins: Mapping[str, int]) -> Array:
        """The sample standard deviation of each bin, or NaN where it has under two values."""
        known = self.pooled(dataset, bins, of=np.ones_like)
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
            block = self.narrowed(*parts).values(dataset).reshape([len(p) for p in parts])
            if dataset in self.hidden:
                block = np.where(block == self.hidden[dataset], np.nan, block)
            yield corner, block
