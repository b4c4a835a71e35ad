"""The figures of the cribbage studies."""

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap, LogNorm
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from . import panels, style
from .axis import Array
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


def outcome_map(sweep: Sweep) -> Figure:
    has_picture = sweep.stores("outcome") or sweep.varying(["a_bin", "b_bin"])
    if not has_picture and len(sweep.axes["multiplier"]) > style.MOST_PANELS:
        return ending_shares(sweep, ["multiplier"], "")
    slices = sweep.slices(RULES, style.MOST_PANELS)
    figure, places = style.new_figure(sweep, "How each start ends", len(slices), size=(6.6, 5.4))
    for panel, each in zip(places, slices, strict=True):
        style.set_title(panel, style.describe(each, RULES))
        panel.set_box_aspect(1)
        if each.stores("outcome") and max(len(each.axes[n]) for n in "ab") <= style.MOST_CELLS:
            draw_outcomes(panel, each)
        elif has_picture:
            draw_exceptions(figure, panel, each)
        else:
            counts = [float(each.pooled(name, {})) for name in OUTCOMES]
            bars = panel.bar(list(OUTCOMES), counts, color=list(OUTCOMES.values()), edgecolor="k")
            panel.bar_label(bars, [f"{count:,.0f}" for count in counts])
            panel.set(xlabel="outcome", ylabel="starts")
    return figure


def draw_outcomes(panel: Axes, sweep: Sweep) -> None:
    codes = sweep.pooled("outcome", {"a": style.MOST_CELLS, "b": style.MOST_CELLS})
    colours = ListedColormap(list(OUTCOMES.values()))
    panels.image(panel, sweep.axes["a"], sweep.axes["b"], codes, cmap=colours, vmin=0.5, vmax=4.5)
    keys = [
        Patch(facecolor=colour, edgecolor="grey", label=name)
        for code, (name, colour) in enumerate(OUTCOMES.items(), start=1)
        if (codes == code).any()
    ]
    panel.legend(handles=keys, loc="upper left", bbox_to_anchor=(1, 1))


def draw_exceptions(figure: Figure, panel: Axes, sweep: Sweep) -> None:
    """With many starts to a cell, shades the share that lack the commonest outcome.

    Showing one start of each cell, or its commonest outcome, would lose the thin rays.
    """
    usual = max(OUTCOMES, key=lambda name: float(sweep.pooled(name, {})))
    if sweep.stores("outcome"):
        bins = {"a": style.MOST_CELLS, "b": style.MOST_CELLS}
        code = list(OUTCOMES).index(usual) + 1
        share = sweep.mean("outcome", bins, of=lambda codes: codes != code)
    else:
        bins = {"a_bin": style.MOST_CELLS, "b_bin": style.MOST_CELLS}
        counts = {name: sweep.pooled(name, bins) for name in OUTCOMES}
        starts = np.sum(list(counts.values()), axis=0)
        share = (starts - counts[usual]) / starts
    most = float(share.max()) or 1
    scale = LogNorm(share[share > 0].min(initial=most / 10), most)
    across, up = (sweep.axes[name] for name in bins)
    shown = panels.image(
        panel, across, up, np.where(share > 0, share, np.nan), norm=scale, cmap=SHADES
    )
    figure.colorbar(shown, ax=panel, label=f"share of starts that {UNLIKE[usual]} (white: none)")


def census(sweep: Sweep) -> Figure:
    """Against the multiplier, over all totals, and against the total."""
    totals = sweep.axes["total"]
    pooled = f"totals {totals.text()} to {totals.text(len(totals) - 1)}"
    note = pooled if len(totals) > 1 else style.describe(sweep, ["total"])
    return ending_shares(sweep, sweep.varying(["multiplier", "total"]) or ["multiplier"], note)


def ending_shares(sweep: Sweep, names: list[str], note: str) -> Figure:
    """A panel for each named axis. `note` says what the multiplier's panel pools."""
    figure, places = style.new_figure(sweep, "The share of starts that end", len(names))
    outcomes = [outcome for outcome in OUTCOMES if sweep.stores(outcome)]
    for panel, name in zip(places, names, strict=True):
        x, bins = panels.along(panel, sweep.axes[name]), {name: style.MOST_POINTS}
        if name == "total":
            all_series = panels.series_of(panel, sweep, RULES)
        else:
            all_series = panels.series_of(panel, sweep, ["rounding"], note)
        for series in all_series:
            cleared, bust, *others = (series.sweep.pooled(n, bins) for n in outcomes)
            share = (cleared + bust) / np.maximum(cleared + bust + sum(others), 1)
            # Neighbouring totals have little in common, so no line joins them.
            dots = {"linestyle": "", "markersize": 2}
            panels.draw(panel, series, x, share, **(dots if name == "total" else {}))
        panel.set(ylabel="share of starts that end (cleared or bust)", ylim=(-0.03, 1.03))
        panels.finish_legend(panel)
    return figure


def random_starts(sweep: Sweep) -> Figure:
    figure, (left, right) = style.new_figure(sweep, "Random starts", 2)
    name = panels.main_axis(sweep, ["multiplier", "max_amount"])
    panels.curves(left, sweep, "ending_chance", name, "chance of ending (cleared or bust)")
    panels.histograms(right, sweep, "games_histogram", "share of the starts that end", name)
    if right.lines:
        right.set_yscale("log", nonpositive="mask")
    return figure


def survivors(sweep: Sweep) -> Figure:
    figure, (left, right) = style.new_figure(sweep, "Coprime starts that never go bust", 2)
    totals = sweep.values("total")
    multipliers = sweep.axes["multiplier"].values(np.arange(len(totals)))
    counts = sweep.values("cleared") + sweep.values("cycle")
    shown = np.unique(multipliers)[: style.MOST_SERIES]
    for multiplier, colour, marker in zip(shown, style.COLOURS, style.MARKERS, strict=False):
        rows: Array = multipliers == multiplier
        look = {"color": colour, "label": f"multiplier = {multiplier}"}
        left.plot(totals[rows], np.cumsum(counts[rows]), drawstyle="steps-post", **look)
        right.plot(totals[rows], counts[rows], marker, markersize=2, rasterized=True, **look)
    for panel, label in (left, "starts with this total or less"), (right, "starts with this total"):
        panel.set(xlabel=style.label_of("total"), ylabel=label)
        if len(totals):
            panel.set(xscale="log", yscale="log")
        panels.finish_legend(panel, loc="upper left")
    return figure


def pouring(sweep: Sweep) -> Figure:
    """The games of each total's hardest start with the record so far, and all starts by games."""
    has_histogram = sweep.stores("games_histogram")
    figure, places = style.new_figure(sweep, "Games needed to clear someone", 1 + has_histogram)
    panel = places[0]
    x, bins = panels.along(panel, sweep.axes["total"]), {"total": style.MOST_POINTS}
    order = np.argsort(x)
    note = "lines show the record so far"
    for series in panels.series_of(panel, sweep, ["players", "multiplier"], note):
        most = series.sweep.pooled("most_games", bins, np.maximum)
        most = np.where(most > 0, most, np.nan)
        panels.draw(panel, series, x, most, linestyle="", markersize=2)
        record = np.fmax.accumulate(most[order])
        panel.plot(x[order], record, color=series.colour, drawstyle="steps-post", linewidth=1)
    panel.set(xlabel=panel.get_xlabel().replace("both", "all"), ylabel="games of the hardest start")
    panel.yaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    panels.finish_legend(panel, loc="upper left", markerscale=3)
    if has_histogram:
        draw_games_needed(places[1], sweep)
    return figure


def draw_games_needed(panel: Axes, sweep: Sweep) -> None:
    x, bins = panels.along(panel, sweep.axes["game"]), {"game": style.MOST_POINTS}
    for series in panels.series_of(panel, sweep, ["players", "multiplier"], "all totals pooled"):
        counts = series.sweep.pooled("games_histogram", bins)
        if counts.any():
            panels.draw(panel, series, x, np.where(counts > 0, counts / counts.sum(), np.nan))
    panel.set(xlabel="games needed", ylabel="share of the starts that can be cleared")
    if panel.lines:
        panel.set_yscale("log")
    panels.finish_legend(panel)
