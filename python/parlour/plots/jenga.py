"""The figures of the Jenga studies. Sampled, exact and closed-form values are drawn together."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from ..errors import BadInput
from . import panels, style
from .axis import Array
from .sweep import SEED, Sweep

SAMPLED, EXACT = "jenga.random", "jenga.exact"
BAR_OPACITY = 0.45
Looks = dict[str, dict[str, Any]]
LOOKS: Looks = {
    "sampled": {"linestyle": "", "markerfacecolor": "none"},
    "exact": {"linestyle": "-", "marker": ""},
    "closed form": {"linestyle": "--", "marker": "", "linewidth": 1},
}


def find(
    study: str, dataset: str, point: Sweep, names: Sequence[str], file: Sequence[Sweep]
) -> Sweep | None:
    """A sweep of that study that stores the dataset at this point: its own sweep if it can."""
    if point.study == study and point.stores(dataset):
        return point
    for other in (each for each in file if not each.linked):
        if point.study in (SAMPLED, EXACT) and other.study == study and other.stores(dataset):
            try:
                return other.at({name: point.axes[name].text() for name in names if name != SEED})
            except BadInput:
                continue
    return None


def finish_legend(
    panel: Axes, all_series: Sequence[panels.Series], kinds: set[str], looks: Looks
) -> None:
    """Colours tell the series apart, and line styles the kinds of value."""
    keys = [
        Line2D([], [], color=s.colour, marker=s.marker, label=s.label)
        for s in all_series
        if s.label
    ]
    colour = "black" if keys else all_series[0].colour
    keys += [
        Line2D([], [], color=colour, label=kind, **({"marker": "o"} | look))
        for kind, look in looks.items()
        if kind in kinds
    ]
    panel.legend(handles=keys)


def lengths(sweep: Sweep, file: Sequence[Sweep]) -> Figure:
    names = sweep.dimensions("mean_turns")
    main = panels.main_axis(sweep, names)
    has_curve = len(sweep.axes[main]) > 2
    figure, places = style.new_figure(
        sweep, "The length of a game", 1 + (has_curve or sweep.seeds > 1)
    )
    draw_distributions(places[0], sweep, sorted(names, key=lambda name: name != main), file)
    if has_curve:
        draw_means(places[1], sweep, main, file)
    elif sweep.seeds > 1:
        panels.curves(places[1], sweep, "mean_turns", main, "mean length (turns)")
    return figure


def draw_distributions(
    panel: Axes, sweep: Sweep, names: Sequence[str], file: Sequence[Sweep]
) -> None:
    all_series, kinds = panels.series_of(panel, sweep, names), set()
    for series in all_series:
        sampled = find(SAMPLED, "turns_histogram", series.sweep, names, file)
        exact = find(EXACT, "turns_probability", series.sweep, names, file)
        # Bars and dots, not lines: no game ends just as a row is completed.
        if sampled:
            turns, chances = likely_lengths(sampled, "turns_histogram")
            panels.draw(panel, series, turns, chances, **LOOKS["sampled"])
            if not exact:
                panel.vlines(turns, 0, chances, color=series.colour, linewidth=0.5)
            kinds.add("sampled")
        if exact:
            turns, chances = likely_lengths(exact, "turns_probability")
            panel.bar(turns, chances, color=series.colour, alpha=BAR_OPACITY)
            end = float(exact.values("closed_form_turns")[0])
            panel.axvline(end, color=series.colour, **LOOKS["closed form"])
            kinds |= {"exact", "closed form"}
    panel.set(xlabel="length (turns)", ylabel="chance", ylim=(0, None))
    panel.locator_params("x", integer=True)
    bar = {"marker": "", "linewidth": 7, "alpha": BAR_OPACITY, "solid_capstyle": "butt"}
    finish_legend(panel, all_series, kinds, LOOKS | {"exact": bar})


def likely_lengths(point: Sweep, dataset: str) -> tuple[Array, Array]:
    """The lengths and their chances, less the far tails, which would only stretch the axis."""
    weights = point.pooled(dataset, {"turn": len(point.axes["turn"])})
    turns = np.flatnonzero(weights > 1e-4 * weights.max())
    return turns, weights[turns] / weights.sum()


def draw_means(panel: Axes, sweep: Sweep, main: str, file: Sequence[Sweep]) -> None:
    names = panels.others(sweep, "mean_turns", main)
    own = panels.along(panel, sweep.axes[main])
    note = panels.interval_note(sweep, "mean_turns") if len(own) == len(sweep.axes[main]) else ""
    all_series, kinds = panels.series_of(panel, sweep, names, note), set()
    for series in all_series:
        if note:
            ends = panels.interval(series.sweep, "mean_turns", {main: len(own)})
            panels.draw_interval(panel, series, own, *ends)
        for kind, study, dataset in (
            ("sampled", SAMPLED, "mean_turns"),
            ("exact", EXACT, "mean_turns"),
            ("closed form", EXACT, "closed_form_turns"),
        ):
            if source := find(study, dataset, series.sweep, names, file):
                axis = source.axes[main]
                x = axis.values(axis.bin_starts(style.MOST_POINTS))
                y = source.mean(dataset, {main: style.MOST_POINTS})
                inside = (x >= own.min()) & (x <= own.max())
                # A line needs two points.
                if inside.sum() > (kind != "sampled"):
                    panels.draw(panel, series, x[inside], y[inside], **LOOKS[kind])
                    kinds.add(kind)
    panel.set_ylabel("mean length (turns)")
    finish_legend(panel, all_series, kinds, LOOKS)


def densities(sweep: Sweep, file: Sequence[Sweep]) -> Figure:
    names = sweep.dimensions("mean_turns")
    # Of several heights, the last is usually the tallest, and so has the most to show.
    layers = sweep.axes["layers"]
    (point,) = sweep.narrowed(layers.part(len(layers) - 1, len(layers))).slices(names, 1)
    maps = [
        (kind, source, dataset)
        for kind, study, dataset in (
            ("sampled", SAMPLED, "row_density"),
            ("exact", EXACT, "row_density"),
            ("closed form", EXACT, "closed_form_row_density"),
        )
        if (source := find(study, dataset, point, names, file))
    ]
    figure, places = style.new_figure(sweep, "Row density", len(maps))
    # The dimensions suit the sweep's tallest tower and its least likely game.
    ends = {
        name: max(
            panels.reach(s.pooled(d, {name: len(s.axes[name])}, np.fmax) > 1e-3) for _, s, d in maps
        )
        for name in ("turn", "row")
    }
    fullest = max(float(s.pooled(d, {}, np.fmax)) for _, s, d in maps)
    for panel, (kind, source, dataset) in zip(places, maps, strict=True):
        turn, row = (source.axes[name].part(0, end + 1) for name, end in ends.items())
        cells = source.narrowed(turn, row).mean(dataset, dict.fromkeys(ends, style.MOST_CELLS))
        shown = panels.image(panel, turn, row, cells, cmap="magma_r", vmin=0, vmax=fullest or 1)
        style.set_title(panel, style.describe(point, names))
        panel.text(0.03, 0.97, kind, transform=panel.transAxes, va="top")
    figure.colorbar(shown, ax=places, label="mean blocks still to come out of the row")
    return figure
