"""The two kinds of panel that figures are made of: curves along one axis, and images over two."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import matplotlib.axis
import numpy as np
from matplotlib.axes import Axes
from matplotlib.image import AxesImage
from matplotlib.ticker import MaxNLocator

from . import style
from .axis import Array, Axis
from .sweep import SEED, Sweep

MOST_MARKERS = 100
SEED_SPREAD = "mean ± standard deviation of the seeds"
INTERVALS = "with 95% intervals"


@dataclass(frozen=True)
class Series:
    sweep: Sweep
    label: str
    colour: str
    marker: str


def series_of(panel: Axes, sweep: Sweep, names: Sequence[str], note: str = "") -> list[Series]:
    """One series for each slice of these axes. The title names the values that they all share."""
    slices = sweep.slices(names, style.MOST_SERIES)
    varied = [name for name in names if len({each.axes[name].span for each in slices}) > 1]
    style.set_title(panel, style.describe(slices[0], [n for n in names if n not in varied]), note)
    return [
        Series(each, style.describe(each, varied), style.COLOURS[i], style.MARKERS[i])
        for i, each in enumerate(slices)
    ]


def main_axis(sweep: Sweep, names: Sequence[str]) -> str:
    """The axis to draw along: the longest numeric one, and the first named among equals."""
    return max(names, key=lambda n: (n != SEED, sweep.axes[n].numeric, len(sweep.axes[n])))


def others(sweep: Sweep, dataset: str, *drawn: str) -> list[str]:
    return [name for name in sweep.dimensions(dataset) if name not in drawn]


def finish_legend(panel: Axes, **options: Any) -> None:
    if panel.get_legend_handles_labels()[0]:
        panel.legend(**options)


def tick_by_position(side: matplotlib.axis.Axis, axis: Axis) -> None:
    """For words, and for numbers that a linear scale cannot place."""
    positions = axis.bin_starts(8 if side.axis_name == "x" else 24)
    texts = [style.plain(axis.text(position)) for position in positions]
    slanted = side.axis_name == "x" and sum(map(len, texts)) > 48
    side.set_ticks(positions, texts, **({"rotation": 30, "ha": "right"} if slanted else {}))


def fits_floats(axis: Axis, values: Array) -> bool:
    """Whether the values are numbers whose spread is not lost beside their size."""
    return axis.numeric and float(np.ptp(values)) > 1e-12 * float(np.abs(values).max())


def along(panel: Axes, axis: Axis) -> Array:
    """Sets up the horizontal axis for curves, and gives the place of each bin."""
    starts = axis.bin_starts(style.MOST_POINTS)
    pooling = f", in {len(starts):,} bins" if len(axis) > len(starts) else ""
    panel.set_xlabel(style.label_of(axis.name) + pooling)
    middles = (starts + np.append(starts[1:], len(axis)) - 1) // 2
    if not axis.numeric or not fits_floats(axis, values := axis.values(middles)):
        tick_by_position(panel.xaxis, axis)
        return np.asarray(middles)
    fit_scale(panel, values)
    return values.astype(float)


def fit_scale(panel: Axes, values: Array) -> None:
    if values.min() > 0 and values.max() > 8 * np.median(values):
        panel.set_xscale("log")
    elif values.dtype.kind == "i":
        panel.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))


def draw(panel: Axes, series: Series, x: Array, y: Array, **look: Any) -> None:
    order = np.argsort(x)
    marked = len(x) <= MOST_MARKERS or look.get("linestyle") == ""
    usual = {"marker": series.marker if marked else "", "label": series.label}
    panel.plot(x[order], y[order], color=series.colour, **(usual | look))


def interval_note(sweep: Sweep, dataset: str) -> str:
    """What `interval` gives for this dataset, or nothing if it has none."""
    if sweep.seeds > 1 and SEED in sweep.dimensions(dataset):
        return SEED_SPREAD
    return INTERVALS if sweep.stores(f"{dataset}_low95") else ""


def interval(sweep: Sweep, dataset: str, bins: Mapping[str, int]) -> tuple[Array, Array]:
    """The spread of the seeds if there are several, and otherwise the Wilson interval."""
    if interval_note(sweep, dataset) == SEED_SPREAD:
        mean, spread = sweep.mean(dataset, bins), sweep.deviation(dataset, bins)
        return mean - spread, mean + spread
    return sweep.mean(f"{dataset}_low95", bins), sweep.mean(f"{dataset}_high95", bins)


def draw_interval(
    panel: Axes, series: Series, x: Array, low: Array, high: Array, most_bars: int = MOST_MARKERS
) -> None:
    order = np.argsort(x)
    if np.isnan(high - low).all():  # which Matplotlib 3.6 fails on
        return
    if len(x) <= most_bars:
        panel.errorbar(
            x,
            (low + high) / 2,
            (high - low) / 2,
            fmt="none",
            ecolor=series.colour,
            capsize=3 if len(x) <= MOST_MARKERS else 0,
            elinewidth=1,
        )
    else:
        panel.fill_between(
            x[order], low[order], high[order], color=series.colour, alpha=0.25, linewidth=0
        )


def curves(panel: Axes, sweep: Sweep, dataset: str, axis: str, label: str) -> None:
    """A dataset along one axis, with its interval if it has one."""
    x, bins = along(panel, sweep.axes[axis]), {axis: style.MOST_POINTS}
    note = interval_note(sweep, dataset) if len(x) == len(sweep.axes[axis]) else ""
    for series in series_of(panel, sweep, others(sweep, dataset, axis), note):
        joined = "-" if sweep.axes[axis].numeric else ""
        draw(panel, series, x, series.sweep.mean(dataset, bins), linestyle=joined)
        if note:
            draw_interval(panel, series, x, *interval(series.sweep, dataset, bins))
    panel.set_ylabel(label)
    finish_legend(panel)


def reach(counts: Array) -> int:
    """How many cells there are up to the last that is not zero."""
    return int(np.flatnonzero(counts).max(initial=0)) + 1


def histograms(
    panel: Axes,
    sweep: Sweep,
    dataset: str,
    label: str,
    first: str,
    then: Callable[[Array], Array] = np.asarray,
) -> None:
    """Shares along a dataset's last dimension, for slices along `first` before other axes."""
    *names, last = sweep.dimensions(dataset)
    end = reach(sweep.pooled(dataset, {last: len(sweep.axes[last])}))
    sweep = sweep.narrowed(sweep.axes[last].part(0, end + 1))
    x = along(panel, sweep.axes[last])
    for series in series_of(panel, sweep, sorted(names, key=lambda name: name != first)):
        total = float(series.sweep.pooled(dataset, {}))
        if total > 0:
            draw(
                panel,
                series,
                x,
                then(series.sweep.pooled(dataset, {last: style.MOST_POINTS}) / total),
            )
    panel.set_ylabel(label)
    finish_legend(panel)


def image(panel: Axes, across: Axis, up: Axis, cells: Array, **look: Any) -> AxesImage:
    """Draws cells[across, up]."""
    extent = (*edges(panel.xaxis, across), *edges(panel.yaxis, up))
    return panel.imshow(
        cells.T, origin="lower", extent=extent, aspect="auto", interpolation="none", **look
    )


def edges(side: matplotlib.axis.Axis, axis: Axis) -> tuple[float, float]:
    """Sets up one side of an image, and gives the outer edges of its cells."""
    side.set_label_text(style.label_of(axis.name))
    positions = np.union1d(axis.bin_starts(100), [len(axis) - 1])
    if axis.numeric and fits_floats(axis, values := axis.values(positions)):
        first, last = float(values[0]), float(values[-1])
        step = (last - first) / (len(axis) - 1)
        if np.abs(values - first - positions * step).max() <= abs(step) / 4:
            whole = values.dtype.kind == "i"
            side.set_major_locator(MaxNLocator("auto", integer=whole, steps=[1, 2, 5, 10]))
            return first - step / 2, last + step / 2
    tick_by_position(side, axis)
    return -0.5, len(axis) - 0.5
