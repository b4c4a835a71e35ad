"""The figures of a sweep with linked axes, whatever its study: its points form no grid."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from . import captions, default, intervals, panels, scales, style
from .axis import Array, Axis
from .series import legend, series_of
from .style import Drawing
from .sweep import POINT, SEED, Sweep

MOST_DOTS = 100_000  # of a series


def drawings_of(sweep: Sweep, own_details: Drawing | None) -> dict[str, Drawing]:
    """Quantities against the linked axes, and then the datasets that need another axis."""
    datasets = [name for name in default.datasets_to_draw(sweep) if is_comparable(sweep, name)]
    dotted = [name for name in [*codes(sweep), *datasets] if suits_dots(sweep, name)]
    rest = [name for name in datasets if name not in dotted]
    drawings: dict[str, Drawing] = {}
    if dotted:
        drawings[""] = partial(against_coordinates, datasets=dotted)
    if rest:
        drawings[".details" if dotted else ""] = own_details or partial(details, datasets=rest)
    return drawings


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
    slices = sweep.count(panels.others(sweep, dataset, POINT))
    return slices <= max(style.MOST_SERIES, len(sweep.axes[POINT]))


def against_coordinates(sweep: Sweep, datasets: Sequence[str]) -> Figure:
    """A row of panels for each dataset, and a column for each linked axis."""
    points, title = sweep.axes[POINT], sweep.study
    if len(points) > MOST_DOTS:
        sweep = sweep.narrowed(points.picked(points.bin_starts(MOST_DOTS)))
        title += f", {MOST_DOTS:,} of {len(points):,} points"
    columns = len(sweep.linked)
    figure, places = style.new_figure(
        sweep, title, len(datasets) * columns, columns * (columns > 1)
    )
    for i, panel in enumerate(places):
        row, column = divmod(i, columns)
        x = place_points(panel, sweep.axes[sweep.linked[column]])
        draw_dots(panel, sweep, datasets[row], x)
    return figure


def place_points(panel: Axes, axis: Axis) -> Array:
    """Sets up the horizontal axis for a linked one, and gives the place of each point."""
    panel.set_xlabel(style.label_of(axis.name))
    values = axis.all_values()
    if axis.name != SEED and scales.fits_floats(axis, values):
        return scales.place(panel, axis.name, values)
    # Each distinct value has a place, in the order in which they first come.
    firsts, which = axis.distinct()
    scales.tick_by_position(panel.xaxis, axis.picked(firsts))
    return which


def draw_dots(panel: Axes, sweep: Sweep, dataset: str, x: Array) -> None:
    sweep = default.without_unknown(panel, sweep, dataset)
    bins, attributes = {POINT: len(x)}, sweep.data[dataset].attrs
    is_code, crowded = "flag_meanings" in attributes, len(x) > style.MOST_POINTS
    if is_code and sweep.seeds > 1:  # codes have no mean
        (sweep,) = sweep.split(SEED, [0])
    note = intervals.note(sweep, dataset)
    look = {"markersize": 0.7, "markeredgewidth": 0, "rasterized": True} if crowded else {}
    all_series = series_of(panel, sweep, panels.others(sweep, dataset, POINT))
    for series in all_series:
        panels.draw(panel, series, x, series.sweep.mean(dataset, bins), linestyle="", **look)
        if note and not crowded:
            intervals.bars(panel, series, x, *intervals.of(series.sweep, dataset, bins))
    captions.add(panel, intervals.TOO_MANY if note and crowded else note)
    legend(panel, all_series)
    panel.set_ylabel(default.label_of(dataset, attributes))
    if is_code:
        meanings = style.plain(attributes["flag_meanings"]).replace("_", "\n").split(" ")
        panel.set_yticks(attributes["flag_values"], meanings)
    else:
        scales.fit_heights([panel])


def details(sweep: Sweep, datasets: Sequence[str]) -> Figure:
    """The default panels, with a curve for each of a few points."""
    # A lone bin holds every start, but a title would name it by its first.
    lone = {n: 0 for n, axis in sweep.axes.items() if n.endswith("_bin") and axis.scale.size == 1}
    axes = {name: axis for name, axis in sweep.axes.items() if name not in lone}
    sweep = replace(sweep, data=sweep.data.isel(lone, missing_dims="ignore"), axes=axes)
    return default.figure_of(sweep, datasets)
