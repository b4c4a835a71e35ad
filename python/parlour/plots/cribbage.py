"""The figures of cribbage.map, cribbage.random and cribbage.survivors."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap, LogNorm
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from . import captions, histograms, panels, scales, style
from .axis import Array
from .keys import ask_for_colours, ask_for_legend
from .series import key, legend, series_of
from .sweep import Sweep

# In the order of their codes, from 1. They differ in lightness too.
OUTCOMES = {"cleared": "#003F7D", "bust": style.PALE, "cycle": "#E69F00", "undecided": "#CC79A7"}
UNLIKE = {
    "cleared": "do not clear",
    "bust": "do not go bust",
    "cycle": "do not cycle",
    "undecided": "are decided",
}
# Without the pale end, which would be lost on white.
SHADES = ListedColormap(colormaps["magma"](np.linspace(0.65, 0, 256)))
RULES = ["multiplier", "rounding"]
MOST_BAR_CHARTS = 4  # of multipliers, beyond which a curve says more


def outcome_map(sweep: Sweep) -> Figure:
    has_picture = sweep.stores("outcome") or sweep.varying(["a_bin", "b_bin"])
    if not has_picture and len(sweep.axes["multiplier"]) > MOST_BAR_CHARTS:
        figure, (panel,) = style.new_figure(sweep, "The share of starts that end")
        draw_ending_shares(panel, sweep, "multiplier", ["rounding"])
        return figure
    slices = sweep.slices(RULES, style.MOST_PANELS)
    figure, places = style.new_figure(sweep, "How each start ends", len(slices))
    for panel, each in zip(places, slices, strict=True):
        captions.describe(panel, each, RULES)
        panel.set_box_aspect(1)
        if each.stores("period") and each.axes["multiplier"].all_values()[0] < 2:
            draw_periods(panel, each)
        elif each.stores("outcome") and max(len(each.axes[n]) for n in "ab") <= style.MOST_CELLS:
            draw_outcomes(panel, each)
        elif has_picture:
            draw_exceptions(panel, each)
        else:
            draw_counts(panel, each)
    return figure


def draw_counts(panel: Axes, sweep: Sweep) -> None:
    names = [name for name in OUTCOMES if sweep.stores(name)]
    counts = [sum(sweep.values(name).tolist()) for name in names]
    panel.bar(names, counts, color=[OUTCOMES[name] for name in names], edgecolor="k", linewidth=0.6)
    panel.bar_label(panel.containers[0], [f"{int(n):,}" if np.isfinite(n) else "" for n in counts])
    panel.set(xlabel="outcome", ylabel="starts")
    panel.margins(y=0.2)


def draw_outcomes(panel: Axes, sweep: Sweep) -> None:
    codes = sweep.pooled("outcome", {"a": style.MOST_CELLS, "b": style.MOST_CELLS})
    colours = ListedColormap(list(OUTCOMES.values()))
    panels.image(panel, sweep.axes["a"], sweep.axes["b"], codes, cmap=colours, vmin=0.5, vmax=4.5)
    keys = [
        Patch(facecolor=colour, edgecolor="grey", label=name)
        for code, (name, colour) in enumerate(OUTCOMES.items(), start=1)
        if (codes == code).any()
    ]
    ask_for_legend(panel, keys)


def draw_periods(panel: Axes, sweep: Sweep) -> None:
    """Below doubling almost every start cycles, so a map of outcomes would be of one colour."""
    bins = {"a": style.MOST_CELLS, "b": style.MOST_CELLS}
    longest = sweep.pooled("period", bins, np.maximum)
    scale = LogNorm(1, np.nanmax(longest, initial=10))
    cells = np.where(longest > 0, longest, np.nan)
    shown = panels.image(panel, sweep.axes["a"], sweep.axes["b"], cells, norm=scale, cmap="viridis")
    pooling = "longest " * (max(len(sweep.axes[name]) for name in bins) > style.MOST_CELLS)
    ask_for_colours(shown, f"{pooling}period (games; white: no cycle found)")
    ended = sweep.pooled("period", {}, of=np.logical_not)
    captions.add(panel, f"starts that end: {ended:,.0f}")


def draw_exceptions(panel: Axes, sweep: Sweep) -> None:
    """With many starts to a cell, shades the share that lack the commonest outcome.

    Showing one start of each cell, or its commonest outcome, would lose the thin rays.
    """
    usual = max(OUTCOMES, key=lambda name: count_of(sweep, name))
    if sweep.stores("outcome"):
        bins = {"a": style.MOST_CELLS, "b": style.MOST_CELLS}
        code = list(OUTCOMES).index(usual) + 1
        share = sweep.mean("outcome", bins, of=lambda codes: codes != code)
    else:
        bins = {"a_bin": style.MOST_CELLS, "b_bin": style.MOST_CELLS}
        counts = {name: sweep.pooled(name, bins) for name in OUTCOMES}
        starts = np.sum(list(counts.values()), axis=0)
        share = (starts - counts[usual]) / starts
    most = np.nanmax(share, initial=0) or 1
    scale = LogNorm(share[share > 0].min(initial=most / 10), most)
    across, up = (sweep.axes[name] for name in bins)
    shown = panels.image(
        panel, across, up, np.where(share > 0, share, np.nan), norm=scale, cmap=SHADES
    )
    ask_for_colours(shown, f"share of starts that {UNLIKE[usual]} (white: none)")


def count_of(sweep: Sweep, outcome: str) -> float:
    if sweep.stores(outcome):
        return float(sweep.pooled(outcome, {}))
    code = list(OUTCOMES).index(outcome) + 1
    return float(sweep.pooled("outcome", {}, of=lambda codes: codes == code))


def draw_ending_shares(panel: Axes, sweep: Sweep, name: str, rules: Sequence[str]) -> None:
    """Along one axis, with a series for each slice of `rules`. Any other axis is pooled."""
    x, bins = scales.along(panel, sweep, name), {name: style.MOST_POINTS}
    outcomes = [outcome for outcome in OUTCOMES if sweep.stores(outcome)]
    all_series = series_of(panel, sweep, rules)
    for series in all_series:
        cleared, bust, *others = (series.sweep.pooled(n, bins) for n in outcomes)
        share = (cleared + bust) / np.maximum(cleared + bust + sum(others), 1)
        panels.draw(panel, series, x, share, **(panels.dots(x) if name == "total" else {}))
    panel.set_ylabel("share of starts that end (cleared or bust)")
    note_undecided(panel, sweep)
    scales.fit_shares([panel])
    legend(panel, all_series)


def note_undecided(panel: Axes, sweep: Sweep) -> None:
    if sweep.stores("undecided") and (count := float(sweep.pooled("undecided", {}))):
        captions.add(panel, f"undecided starts ({count:,.0f}) count as not ending")


def random_starts(sweep: Sweep) -> Figure:
    has_means = sweep.stores("mean_games")
    all_end = not (sweep.pooled("cycle", {}) or sweep.pooled("undecided", {}))
    figure, places = style.new_figure(sweep, "Random starts", 2 - all_end + has_means)
    name = panels.main_axis(sweep, ["multiplier", "max_amount"])
    if all_end:
        for panel in places:
            captions.add(panel, "every start that was drawn ends")
    else:
        panels.curves(places[0], sweep, "ending_chance", name, "chance of ending (cleared or bust)")
        note_undecided(places[0], sweep)
        scales.fit_shares(places[:1])
    if has_means:
        draw_mean_games(places[-2], sweep, name)
    histograms.draw(places[-1], sweep, "games_histogram", name, logarithmic=True)
    places[-1].set_ylabel("share of the starts that end, per game")
    return figure


def draw_mean_games(panel: Axes, sweep: Sweep, name: str) -> None:
    label = "mean length of the starts that end (games)"
    all_series = panels.curves(panel, sweep, "mean_games", name, label)
    multipliers = sweep.axes["multiplier"]
    m = multipliers.values(scales.middles(multipliers))
    if name == "multiplier" and len(m) > 1 and 2 < m.min() < 2.5:
        x, order = panel.lines[0].get_xdata(), np.argsort(m)
        look = {"color": "black", "linestyle": "--", "linewidth": 0.8, "marker": ""}
        panel.plot(x, (m / (m - 2))[order], **look)
        legend(panel, all_series, [key("m/(m \N{MINUS SIGN} 2)", all_series, **look)])
    scales.fit_heights([panel])


def survivors(sweep: Sweep) -> Figure:
    figure, (left, right) = style.new_figure(sweep, "Coprime starts that never go bust", 2)
    left.set(xlabel=style.label_of("total"), ylabel="starts with this total or less")
    right.set(xlabel=style.label_of("total"), ylabel="starts with this total")
    totals = sweep.values("total")
    if not len(totals):
        for panel in left, right:
            captions.add(panel, "every start goes bust")
        return figure
    counts = sweep.values("cleared") + sweep.values("cycle")
    column = sweep.axes["multiplier"]
    multipliers = column.all_values()
    distinct = column.picked(np.unique(multipliers, return_index=True)[1])
    for panel in left, right:
        all_series = series_of(panel, replace(sweep, axes={"multiplier": distinct}), ["multiplier"])
        for series in all_series:
            rows: Array = multipliers == series.sweep.axes["multiplier"].all_values()
            x, y = totals[rows], counts[rows]
            if panel is left:
                panels.draw(panel, series, x, np.cumsum(y), drawstyle="steps-post")
            else:
                panels.draw(panel, series, x, y, **panels.dots(x))
        panel.set(xscale="log", yscale="log")
        legend(panel, all_series)
    return figure
