"""Histograms, as shares of their totals, with the uncertainty of those that are sampled."""

from dataclasses import replace

import numpy as np
from matplotlib.axes import Axes

from . import captions, intervals, panels, scales, style
from .axis import Array, Axis
from .series import Series, legend, series_of
from .sweep import Sweep

LOG_BINS = 40
FEWEST_SAMPLES = 30  # with fewer, the shares are mostly noise, and their intervals hide the rest


def reach(counts: Array) -> int:
    """How many cells there are up to the last that is not zero."""
    return int(np.flatnonzero(counts).max(initial=0)) + 1


def cells_of(sweep: Sweep, dataset: str) -> Axis:
    return sweep.axes[sweep.dimensions(dataset)[-1]]


def every_count(sweep: Sweep, dataset: str) -> Array:
    """Of all cells, even if only some are chosen, since choosing must change no share."""
    cells = cells_of(sweep, dataset)
    whole = replace(cells, span=range(cells.scale.size))
    return np.nan_to_num(sweep.narrowed(whole).pooled(dataset, {whole.name: len(whole)}))


def total(sweep: Sweep, dataset: str) -> float:
    return float(every_count(sweep, dataset).sum())


def has_open_ends(sweep: Sweep, dataset: str) -> bool:
    """Whether it is a user's histogram, whose first and last cells hold all values beyond them."""
    return "cells also hold" in sweep.data[dataset].attrs.get("long_name", "")


def ends_in_overflow(sweep: Sweep, dataset: str) -> bool:
    """Whether the last of the chosen cells also holds everything beyond it."""
    cells = cells_of(sweep, dataset)
    if "the last cell holds" not in sweep.data[dataset].attrs["long_name"]:
        return False
    return cells.text(len(cells) - 1) == str(sweep.setting("histogram_length", 256) - 1)


def draw(
    panel: Axes,
    sweep: Sweep,
    dataset: str,
    first: str,
    cumulative: bool = False,
    logarithmic: bool = False,
    pooled: str = "",
) -> None:
    """Shares along a dataset's last dimension, for slices along `first` before other axes.

    The counts along the axis `pooled` are added up.
    """
    *names, last = panels.others(sweep, dataset, pooled)
    all_series = series_of(panel, sweep, sorted(names, key=lambda name: name != first))
    rows = np.array([every_count(series.sweep, dataset) for series in all_series])
    totals, chosen = rows.sum(axis=1), sweep.axes[last]
    is_drawn = totals >= (FEWEST_SAMPLES if sweep.sampled and totals.max() >= FEWEST_SAMPLES else 1)
    rows[~is_drawn] = 0
    used = rows[:, chosen.span].any(axis=0)
    rows = (np.cumsum(rows, axis=1) if cumulative else rows)[:, chosen.span]
    overflows = ends_in_overflow(sweep, dataset) and bool(used[-1])
    cells = chosen.part(0, max(min(reach(used) + 1, len(chosen) - overflows), 1))
    starts, x = bins_along(panel, sweep.narrowed(cells), last, logarithmic and not used[0])
    widths = np.diff(starts, append=len(cells))
    beside = mark_overflow(panel, x, chosen) if overflows else None
    for series, row, count in zip(all_series, rows, totals * is_drawn, strict=True):
        if count and len(chosen) > overflows:
            binned = row[starts] if cumulative else np.add.reduceat(row[: len(cells)], starts)
            if logarithmic:  # where an empty bin is a gap
                binned[binned == 0] = np.nan
            joined = cells.numeric and len(x) > 1
            draw_shares(panel, series, x, binned, count, 1 if cumulative else widths, joined)
        if beside is not None and row[-1]:
            draw_shares(panel, series, beside, row[-1:], count, 1, joined=False)
    if logarithmic and len(scales.heights([panel])):
        scales.stretch([panel], "log")
    captions.add(panel, "" if totals.any() else "there are none to count")
    if totals[~is_drawn].any():
        captions.add(panel, f"without those of n under {FEWEST_SAMPLES}")
    if has_open_ends(sweep, dataset) and used[-1]:
        captions.add(panel, "the histogram's last cell also holds all greater values")
    remarks = [f"n = {count:,.0f}" for count in totals]
    legend(panel, [replace(s, remark=r) for s, r in zip(all_series, remarks, strict=True)])


def bins_along(panel: Axes, sweep: Sweep, name: str, may_widen: bool) -> tuple[Array, Array]:
    """Sets up the horizontal axis, and gives the first cell and the place of each bin.

    Bins that widen along a log scale show short and long histograms together, and calm their tails.
    """
    cells = sweep.axes[name]
    if not may_widen or len(cells) <= style.MOST_MARKERS:
        return cells.bin_starts(style.MOST_POINTS), scales.along(panel, sweep, name)
    edges = np.unique(np.geomspace(1, len(cells), LOG_BINS).round().astype(int))
    values = cells.all_values()
    panel.set(xscale="log", xlabel=f"{style.label_of(name)}, in bins that widen")
    return edges[:-1], (values[edges[:-1]] + values[edges[1:] - 1]) / 2


def mark_overflow(panel: Axes, x: Array, cells: Axis) -> Array:
    """Sets a labelled strip apart for the overflow cell, and gives the place of its middle."""
    scale = panel.xaxis.get_transform()
    across = scale.transform(x.astype(float))
    step = 0.04 * max(float(np.ptp(across)), 1)
    left, middle, right = scale.inverted().transform(across[-1] + step * np.arange(1, 4))
    panel.axvspan(left, right, color=style.PALE, zorder=0)
    words = f"{int(cells.text(len(cells) - 1)):,} or more, in all"
    where = {"transform": panel.get_xaxis_transform(), "rotation": 90, "ha": "center"}
    panel.text(middle, 0.03, words, va="bottom", **where)
    return np.array([middle])


def draw_shares(
    panel: Axes,
    series: Series,
    x: Array,
    counts: Array,
    trials: float,
    widths: Array | int,
    joined: bool,
) -> None:
    """Each bin's share, divided by the number of cells in it."""
    look = {"markersize": 1.6} if joined else {"linestyle": "", "markersize": 3.5}
    panels.draw(panel, series, x, counts / trials / widths, **look)
    if series.sweep.sampled:
        low, high = intervals.wilson(counts, trials)
        mark = intervals.band if joined else intervals.bars
        mark(panel, series, x, low / widths, high / widths)
        captions.add(panel, intervals.NOTE)
