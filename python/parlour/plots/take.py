"""The figures of the subtraction games."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from . import panels, style
from .sweep import Sweep

MOST_SETS = 100  # rows of an image that can still be told apart
MOST_PILES = 300
GRUNDY = "Grundy value (normal play)"


def piles(sweep: Sweep) -> Figure:
    figure, places = style.new_figure(sweep, "Who wins each pile", 1 + sweep.stores("grundy"))
    moves = sweep.axes["moves"]
    # Without a dataset that uses it, the file has no pile axis.
    pile_count = len(sweep.axes.get("pile", []))
    small = pile_count <= MOST_PILES and len(moves) <= MOST_SETS
    if sweep.stores("first_player_wins") and small:
        draw_winners(places[0], sweep)
    elif sweep.stores("first_player_wins") and pile_count > len(moves):
        draw_losing_piles(places[0], sweep)
    elif sweep.stores("first_player_wins"):
        panels.curves(
            places[0],
            sweep,
            "first_player_wins",
            "moves",
            "share of piles that the first player wins",
        )
    else:
        panels.curves(
            places[0], sweep, "losing_piles", "moves", "piles that the first player loses"
        )
    for panel in places[1:]:
        if small:
            values = sweep.pooled("grundy", {"pile": MOST_PILES, "moves": MOST_SETS})
            shown = panels.image(panel, sweep.axes["pile"], moves, values, cmap="viridis", vmin=0)
            figure.colorbar(shown, ax=panel, label=GRUNDY, ticks=MaxNLocator(integer=True))
        else:
            mean = "mean " if pile_count > style.MOST_POINTS else ""
            panels.curves(panel, sweep, "grundy", "pile", mean + GRUNDY)
    return figure


def draw_losing_piles(panel: Axes, sweep: Sweep) -> None:
    x = panels.along(panel, sweep.axes["pile"])
    order = np.argsort(x)
    for series in panels.series_of(panel, sweep, ["moves", "convention"]):
        lost = series.sweep.pooled(
            "first_player_wins", {"pile": style.MOST_POINTS}, of=np.logical_not
        )
        panels.draw(panel, series, x[order], np.cumsum(lost[order]))
    panel.set_ylabel("piles so far that the first player loses")
    panels.finish_legend(panel)


def draw_winners(panel: Axes, sweep: Sweep) -> None:
    (sweep,) = sweep.slices(["convention"], 1)
    wins = sweep.pooled("first_player_wins", {"pile": MOST_PILES, "moves": MOST_SETS})
    colours = {"first player loses": style.COLOURS[0], "first player wins": style.PALE}
    palette = ListedColormap(list(colours.values()))
    panels.image(panel, sweep.axes["pile"], sweep.axes["moves"], wins, cmap=palette, vmin=0, vmax=1)
    style.set_title(panel, style.describe(sweep, ["convention"]))
    keys = [Patch(facecolor=c, edgecolor="grey", label=name) for name, c in colours.items()]
    panel.legend(handles=keys, loc="upper center", bbox_to_anchor=(0.5, -0.15), ncols=2)


def periods(sweep: Sweep) -> Figure:
    figure, places = style.new_figure(sweep, "Periods, and the record so far", 2)
    bins = {"moves": style.MOST_POINTS}
    for panel, dataset, noun in zip(
        places, ["period", "preperiod"], ["period", "pre-period"], strict=True
    ):
        x = panels.along(panel, sweep.axes["moves"])
        for i, series in enumerate(panels.series_of(panel, sweep, ["sequence"])):
            # Raised by one, so that undecided (-1) is the 0 that pooling starts from.
            longest = series.sweep.pooled(dataset, bins, np.maximum, lambda v: v + 1) - 1
            longest[longest < 0] = np.nan
            # Sequences often agree, so later dots are smaller and hide none.
            dots = {"linestyle": "", "markersize": 4 / (1 + 1.5 * i)}
            panels.draw(panel, series, x, longest, **dots)
            record = np.fmax.accumulate(longest)
            panels.draw(panel, series, x, record, marker="", drawstyle="steps-post", label="")
        pooled = len(x) < len(sweep.axes["moves"])
        panel.set_ylabel(f"{'longest ' * pooled}{noun} (piles)")
        panels.finish_legend(panel)
    return figure


def census(sweep: Sweep) -> Figure:
    figure, places = style.new_figure(sweep, "Period records", 2)
    main = panels.main_axis(sweep, ["largest_move", "move_count"])
    names, bins = panels.others(sweep, "sets", main), {main: style.MOST_POINTS}
    for panel, dataset, noun in zip(
        places, ["period", "preperiod"], ["period", "pre-period"], strict=True
    ):
        x = panels.along(panel, sweep.axes[main])
        for series in panels.series_of(panel, sweep, names, "longest (solid) and mean (dotted)"):
            each = series.sweep
            decided = each.pooled("sets", bins) - each.pooled("undecided", bins)
            longest = each.pooled(f"longest_{dataset}", bins, np.maximum)
            mean = each.pooled(f"{dataset}_sum", bins) / np.maximum(decided, 1)
            panels.draw(panel, series, x, longest)
            panels.draw(panel, series, x, mean, marker="", linestyle=":", label="")
        if panel.dataLim.ymax > 0:
            panel.set_yscale("log", nonpositive="mask")
        panel.set_ylabel(f"{noun} (piles)")
        panels.finish_legend(panel)
    return figure
