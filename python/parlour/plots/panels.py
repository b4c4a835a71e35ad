"""The two kinds of panel that figures are made of: curves along one axis, and images over two."""

from collections.abc import Sequence
from typing import Any

import matplotlib.axis
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.ticker import MaxNLocator

from . import intervals, scales, style
from .axis import Array, Axis
from .series import Series, legend, series_of
from .sweep import SEED, Sweep


def main_axis(sweep: Sweep, names: Sequence[str]) -> str:
    """The axis to draw along: the longest numeric one, and the first named among equals."""
    return max(names, key=lambda n: (n != SEED, sweep.axes[n].numeric, len(sweep.axes[n])))


def others(sweep: Sweep, dataset: str, *drawn: str) -> list[str]:
    return [name for name in sweep.dimensions(dataset) if name not in drawn]


def dots(x: Array) -> dict[str, Any]:
    """The look of values that have too little in common with their neighbours to be joined."""
    size = 1.6 if len(x) > style.MOST_MARKERS else 3.2
    look = {"linestyle": "", "markersize": size, "markeredgewidth": 0}
    return look | {"rasterized": len(x) >= style.MOST_POINTS}


def draw(
    panel: Axes, series: Series, x: Array, y: Array, markersize: float = 2.4, **look: Any
) -> None:
    order = np.argsort(x)
    marked = len(x) <= style.MOST_MARKERS or look.get("linestyle") == ""
    usual = {"marker": series.marker if marked else "", "label": series.label}
    size = (
        markersize * series.size * (0.85 if series.marker == "D" else 1)
    )  # a diamond looks larger
    panel.plot(x[order], y[order], color=series.colour, markersize=size, **(usual | look))


def print_lone_value(panel: Axes, x: Array, y: Array) -> None:
    """A curve of one point has no shape to see, so its number is all that it has to say."""
    if len(x) == 1 and np.isfinite(y[0]):
        text = f"{y[0]:,.0f}" if abs(y[0]) >= 1e4 else f"{y[0]:.5g}"
        panel.annotate(text, (x[0], y[0]), (6, 0), textcoords="offset points", va="center")


def curves(
    panel: Axes, sweep: Sweep, dataset: str, axis: str, label: str, joined: bool = True
) -> list[Series]:
    """A dataset along one axis, with its intervals if it is sampled."""
    x, numeric = scales.along(panel, sweep, axis), sweep.axes[axis].numeric
    all_series = series_of(panel, sweep, others(sweep, dataset, axis))
    # Series stand side by side at each word, so that their intervals hide none.
    shifts = (np.arange(len(all_series)) - (len(all_series) - 1) / 2) * (0 if numeric else 0.06)
    for series, shift in zip(all_series, shifts, strict=True):
        y = series.sweep.mean(dataset, {axis: style.MOST_POINTS})
        draw(panel, series, x + shift, y, **({} if joined and numeric else dots(x)))
        intervals.draw(panel, series, dataset, axis, x + shift)
        if len(all_series) == 1:
            print_lone_value(panel, x, y)
    if not numeric:
        panel.set_xlim(-0.5, len(sweep.axes[axis]) - 0.5)
    panel.set_ylabel(label)
    legend(panel, all_series)
    return all_series


def apart(sweep: Sweep, names: Sequence[str], preferred: Sequence[str]) -> list[str]:
    """Which of these axes need panels of their own: none if one panel holds all their slices.

    Otherwise the preferred axes give the series of each panel, or else the longest does.
    """
    if sweep.count(names) <= style.MOST_SERIES:
        return []
    kept = preferred or [max(names, key=lambda name: sweep.count([name]))]
    return [name for name in names if name not in kept]


def grid(sweep: Sweep, title: str, names: Sequence[str]) -> tuple[Figure, list[tuple[Axes, Sweep]]]:
    """A figure with a panel for each slice of these axes. The panels share one vertical scale."""
    slices = sweep.slices(names, style.MOST_PANELS)
    figure, places = style.new_figure(sweep, title, len(slices))
    for panel in places[1:]:
        panel.sharey(places[0])
    for panel in places[: -places[0].get_gridspec().ncols]:
        panel.xaxis.label.set_visible(False)  # the panel below it has the same
    return figure, list(zip(places, slices, strict=True))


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
    if axis.numeric and scales.fits_floats(axis, values := axis.values(positions)):
        first, last = float(values[0]), float(values[-1])
        step = (last - first) / (len(axis) - 1)
        if np.abs(values - first - positions * step).max() <= abs(step) / 4:
            whole = values.dtype.kind == "i"
            side.set_major_locator(MaxNLocator("auto", integer=whole, steps=[1, 2, 5, 10]))
            return first - step / 2, last + step / 2
    scales.tick_by_position(side, axis)
    return -0.5, len(axis) - 0.5
