"""The figures of the Jenga studies. Sampled, exact and closed-form values are drawn together."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from . import captions, histograms, intervals, panels, scales, style
from .axis import Array
from .keys import ask_for_colours
from .series import Series, key, legend, series_of
from .sweep import SEED, Sweep

SAMPLED, EXACT = "jenga.random", "jenga.exact"
BAR_OPACITY = 0.45
MOST_DENSITIES = 4  # rows of heat maps
RAREST = 1e-4  # the least chance of a length that is drawn, as a share of the likeliest's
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
            axes = [other.axes[name].same_as(point.axes[name]) for name in names if name != SEED]
            if all(axes):
                return other.narrowed(*axes)
    return None


def finish_legend(panel: Axes, all_series: Sequence[Series], kinds: set[str], looks: Looks) -> None:
    """Colours tell the series apart, and line styles the kinds of value."""
    keys = [key(kind, all_series, **look) for kind, look in looks.items() if kind in kinds]
    legend(panel, all_series, keys)


def lengths(sweep: Sweep, file: Sequence[Sweep]) -> Figure:
    names = sweep.dimensions("mean_turns")
    main = panels.main_axis(sweep, sweep.varying([n for n in names if n != SEED]) or names)
    has_curve = sweep.axes[main].numeric and len(sweep.axes[main]) > 2
    has_means = has_curve or sweep.seeds > 1 or sweep.count(names) > 1
    (first,) = sweep.slices(others := panels.others(sweep, "mean_turns", main), 1)
    has_errors = has_curve and bool(find(EXACT, "mean_turns", first, others, file))
    count = 1 + has_means + has_errors
    figure, places = style.new_figure(sweep, "The length of a game", count)
    draw_distributions(places[0], sweep, sorted(names, key=lambda name: name != main), file)
    if has_curve:
        draw_means(places[1], sweep, main, file)
    elif has_means:
        panels.curves(places[1], sweep, "mean_turns", main, "mean length (turns)")
    if has_errors:
        draw_errors(places[2], sweep, main, file)
    return figure


def draw_distributions(
    panel: Axes, sweep: Sweep, names: Sequence[str], file: Sequence[Sweep]
) -> None:
    all_series, kinds = series_of(panel, sweep, names), set()
    for series in all_series:
        sampled = find(SAMPLED, "turns_histogram", series.sweep, names, file)
        exact = find(EXACT, "turns_probability", series.sweep, names, file)
        # Bars and dots, not lines: no game ends just as a row is completed.
        if sampled:
            turns, counts, towers = likely_lengths(sampled, "turns_histogram")
            panels.draw(panel, series, turns, counts / towers, **LOOKS["sampled"])
            intervals.bars(panel, series, turns, *intervals.wilson(counts, towers))
            captions.add(panel, intervals.NOTE)
            if not exact:
                panel.bar(turns, counts / towers, color=series.colour, alpha=0.15)
            kinds.add("sampled")
        if exact:
            turns, chances, _ = likely_lengths(exact, "turns_probability")
            panel.bar(turns, chances, 0.65 * series.size, color=series.colour, alpha=BAR_OPACITY)
            end = float(exact.values("closed_form_turns")[0])
            panel.axvline(end, color=series.colour, **LOOKS["closed form"])
            kinds |= {"exact", "closed form"}
    panel.set(xlabel="length (turns)", ylabel="chance", ylim=(0, None))
    panel.locator_params("x", integer=True)
    captions.add(panel, f"without lengths under 1/{1 / RAREST:,.0f} as likely as the peak")
    bar = {"marker": "", "linewidth": 5, "alpha": BAR_OPACITY, "solid_capstyle": "butt"}
    finish_legend(panel, all_series, kinds, LOOKS | {"exact": bar})


def likely_lengths(point: Sweep, dataset: str) -> tuple[Array, Array, float]:
    """The lengths and their weights, less the far tails, and the weight of all lengths."""
    turn = point.axes["turn"]
    weights = point.pooled(dataset, {"turn": len(turn)})
    likely = weights > RAREST * weights.max()
    return turn.all_values()[likely], weights[likely], histograms.total(point, dataset)


def draw_means(panel: Axes, sweep: Sweep, main: str, file: Sequence[Sweep]) -> None:
    names = panels.others(sweep, "mean_turns", main)
    own = scales.along(panel, sweep, main)
    all_series, kinds = series_of(panel, sweep, names), set()
    for series in all_series:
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
                    intervals.draw(panel, replace(series, sweep=source), dataset, main, x, inside)
    panel.set_ylabel("mean length (turns)")
    finish_legend(panel, all_series, kinds, LOOKS)


def draw_errors(panel: Axes, sweep: Sweep, main: str, file: Sequence[Sweep]) -> None:
    """The means are too close to tell apart, so this takes the exact one from the others."""
    names = panels.others(sweep, "mean_turns", main)
    scales.along(panel, sweep, main)
    all_series, kinds = series_of(panel, sweep, names), set()
    for series in all_series:
        own = series.sweep
        if not (exact := find(EXACT, "mean_turns", own, names, file)):
            continue
        values = [each.axes[main].all_values() for each in (own, exact)]
        x, here, there = np.intersect1d(values[0], values[1], return_indices=True)
        own_bins, bins = ({main: len(each)} for each in values)
        truth = exact.mean("mean_turns", bins)[there]
        errors = {"closed form": exact.mean("closed_form_turns", bins)[there] - truth}
        if own.study == SAMPLED:
            errors["sampled"] = own.mean("mean_turns", own_bins)[here] - truth
            ends = [end[here] - truth for end in intervals.of(own, "mean_turns", own_bins)]
            intervals.bars(panel, series, x, *ends)
            captions.add(panel, intervals.note(own, "mean_turns"))
        for kind, error in errors.items():
            if len(x) > (kind != "sampled"):  # a line needs two points
                panels.draw(panel, series, x, error, **LOOKS[kind])
                kinds.add(kind)
    panel.axhline(0, color="grey", linewidth=0.6, zorder=0)
    panel.set_ylabel("mean length less the exact mean (turns)")
    finish_legend(panel, all_series, kinds, LOOKS)


def density_maps(
    point: Sweep, names: Sequence[str], file: Sequence[Sweep]
) -> list[tuple[Sweep, str, Sweep, str]]:
    """The point with each kind of density that the file has for it, its sweep and its dataset."""
    return [
        (point, kind, source, dataset)
        for kind, study, dataset in (
            ("sampled", SAMPLED, "row_density"),
            ("exact", EXACT, "row_density"),
            ("closed form", EXACT, "closed_form_row_density"),
        )
        if (source := find(study, dataset, point, names, file))
    ]


def densities(sweep: Sweep, file: Sequence[Sweep]) -> Figure:
    names = sweep.dimensions("mean_turns")
    # Of several heights, the last is usually the tallest, and so has the most to show.
    (tallest,) = sweep.split("layers", [len(sweep.axes["layers"]) - 1])
    rows = [density_maps(point, names, file) for point in tallest.slices(names, MOST_DENSITIES)]
    maps = [each for row in rows for each in row]
    columns = max(map(len, rows)) if len(maps) > len(rows) else 0
    figure, places = style.new_figure(sweep, "Row density", len(maps), columns=columns)
    # The dimensions suit the sweep's tallest tower and its least likely game.
    ends = {
        name: max(
            histograms.reach(s.pooled(d, {name: len(s.axes[name])}, np.fmax) > 1e-3)
            for _, _, s, d in maps
        )
        for name in ("turn", "row")
    }
    fullest = max(float(s.pooled(d, {}, np.fmax)) for _, _, s, d in maps)
    for panel, (point, kind, source, dataset) in zip(places, maps, strict=True):
        turn, row = (source.axes[name].part(0, end + 1) for name, end in ends.items())
        cells = source.narrowed(turn, row).mean(dataset, dict.fromkeys(ends, style.MOST_CELLS))
        shown = panels.image(panel, turn, row, cells, cmap="magma_r", vmin=0, vmax=fullest or 1)
        captions.describe(panel, point, names)
        if kind == "sampled":
            error = float(source.pooled("row_density_stderr", {}, np.fmax))
            whose = "each seed's " if source.seeds > 1 else ""
            captions.add(panel, f"{whose}standard errors are at most {error:.2g}" if error else "")
        panel.text(0.03, 0.97, kind, transform=panel.transAxes, va="top")
    ask_for_colours(shown, "mean blocks still to come out of the row", is_for_all=True)
    return figure
