"""The figures of a sweep with linked axes, whatever its study: its points form no grid."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from . import default, panels, style
from .axis import Array, Axis
from .sweep import POINT, SEED, Sweep

MOST_DOTS = 100_000  # of a series


def figures_of(
    sweep: Sweep, own_details: Callable[[Sweep], Figure] | None
) -> Iterator[tuple[str, Figure]]:
    """Quantities against the linked axes, and then the datasets that need another axis."""
    datasets = [name for name in default.datasets_to_draw(sweep) if is_comparable(sweep, name)]
    dotted = [name for name in [*codes(sweep), *datasets] if suits_dots(sweep, name)]
    rest = [name for name in datasets if name not in dotted]
    if dotted:
        yield "", against_coordinates(sweep, dotted)
    if rest:
        figure = own_details(sweep) if own_details else details(sweep, rest)
        yield ".details" if dotted else "", figure


def codes(sweep: Sweep) -> list[str]:
    return [str(name) for name, data in sweep.data.items() if "flag_meanings" in data.attrs]


def is_comparable(sweep: Sweep, dataset: str) -> bool:
    """A count of samples says little where each point has its own number of them."""
    if not sweep.stores("samples") or dataset in ("samples", "precision_met"):
        return True
    return sweep.data[dataset].dtype.kind == "f" or bool(default.table_dimensions(sweep, dataset))


def suits_dots(sweep: Sweep, dataset: str) -> bool:
    """Whether it has one value a point, and no axis that would make a better curve."""
    if POINT not in sweep.dimensions(dataset) or default.table_dimensions(sweep, dataset):
        return False
    lengths = [len(sweep.axes[name]) for name in panels.others(sweep, dataset, POINT, SEED)]
    return math.prod(lengths) <= max(style.MOST_SERIES, len(sweep.axes[POINT]))


def against_coordinates(sweep: Sweep, datasets: Sequence[str]) -> Figure:
    """A row of panels for each dataset, and a column for each linked axis."""
    points, title = sweep.axes[POINT], sweep.study
    if len(points) > MOST_DOTS:
        sweep = sweep.narrowed(points.picked(points.bin_starts(MOST_DOTS)))
        title += f", {MOST_DOTS:,} of {len(points):,} points"
    columns = len(sweep.linked)
    figure, places = style.new_figure(sweep, title, len(datasets) * columns, (5.8, 3), columns)
    for i, panel in enumerate(places):
        row, column = divmod(i, columns)
        x = place_points(panel, sweep.axes[sweep.linked[column]])
        draw_dots(panel, sweep, datasets[row], x)
        if column == columns - 1:
            scale = 4 if len(x) > style.MOST_POINTS else 1  # as crowded dots are tiny
            panels.finish_legend(panel, loc="upper left", bbox_to_anchor=(1, 1), markerscale=scale)
    return figure


def place_points(panel: Axes, axis: Axis) -> Array:
    """Sets up the horizontal axis for a linked one, and gives the place of each point."""
    panel.set_xlabel(style.label_of(axis.name))
    values = axis.all_values()
    if axis.name != SEED and panels.fits_floats(axis, values):
        panels.fit_scale(panel, values)
        return values.astype(float)
    # Each distinct value has a place, in the order in which they first come.
    _, firsts, which = np.unique(values, return_index=True, return_inverse=True)
    panels.tick_by_position(panel.xaxis, axis.picked(np.sort(firsts)))
    return np.asarray(firsts.argsort().argsort()[which])


def draw_dots(panel: Axes, sweep: Sweep, dataset: str, x: Array) -> None:
    bins, attributes = {POINT: len(x)}, sweep.data[dataset].attrs
    is_code, crowded = "flag_meanings" in attributes, len(x) > style.MOST_POINTS
    if is_code and sweep.seeds > 1:  # codes have no mean
        sweep = sweep.narrowed(sweep.axes[SEED].part(0, 1))
    note = panels.interval_note(sweep, dataset)
    from_stderr = not note and sweep.stores(f"{dataset}_stderr")
    note = "" if crowded else panels.INTERVALS if from_stderr else note
    look = {"markersize": 1, "markeredgewidth": 0, "rasterized": True} if crowded else {}
    for series in panels.series_of(panel, sweep, panels.others(sweep, dataset, POINT), note):
        y = series.sweep.mean(dataset, bins)
        panels.draw(panel, series, x, y, linestyle="", **look)
        if note:
            if from_stderr:
                half = 1.96 * series.sweep.mean(f"{dataset}_stderr", bins)
                low, high = y - half, y + half
            else:
                low, high = panels.interval(series.sweep, dataset, bins)
            panels.draw_interval(panel, series, x, low, high, most_bars=len(x))
    panel.set_ylabel(default.label_of(dataset, attributes))
    if is_code:
        meanings = style.plain(attributes["flag_meanings"]).replace("_", "\n").split(" ")
        panel.set_yticks(attributes["flag_values"], meanings)


def details(sweep: Sweep, datasets: Sequence[str]) -> Figure:
    """The default panels, with a curve for each of a few points."""
    # A lone bin holds every start, but a title would name it by its first.
    lone = {n: 0 for n, axis in sweep.axes.items() if n.endswith("_bin") and axis.scale.size == 1}
    axes = {name: axis for name, axis in sweep.axes.items() if name not in lone}
    sweep = replace(sweep, data=sweep.data.isel(lone, missing_dims="ignore"), axes=axes)
    figure, places = style.new_figure(sweep, sweep.study, len(datasets))
    for panel, dataset in zip(places, datasets, strict=True):
        if dataset.endswith("_histogram"):
            label = f"{dataset.replace('_', ' ')} (share of its total)"
            panels.histograms(panel, sweep, dataset, label, POINT)
        else:
            default.draw_dataset(figure, panel, sweep, dataset)
    return figure
