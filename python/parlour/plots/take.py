"""The figures of the subtraction games."""

from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from . import captions, panels, scales, style
from .keys import ask_for_colours, ask_for_legend
from .series import key, legend, series_of
from .sweep import Sweep

MOST_SETS = 100  # rows of an image that can still be told apart
MOST_PILES = 300
LEAST_FITTED_POWER = 10
GRUNDY = "Grundy value (normal play)"
NOUNS = {"period": "period", "preperiod": "pre-period"}
UNSURE: dict[str, Any] = {"linestyle": "", "marker": "^", "markersize": 6, "fillstyle": "none"}


def piles(sweep: Sweep) -> Figure:
    moves, has_wins = sweep.axes["moves"], sweep.stores("first_player_wins")
    # Without a dataset that uses it, the file has no pile axis.
    pile_count = len(sweep.axes.get("pile", []))
    small = pile_count <= MOST_PILES and len(moves) <= MOST_SETS
    parts = sweep.slices(["convention"], style.MOST_PANELS) if has_wins and small else [sweep]
    if not has_wins and not sweep.stores("losing_piles"):  # as sweeps of other piles combine
        parts = []
    records = [draw for name, draw in RECORDS.items() if sweep.stores(name)]
    if records and not has_wins:  # the count among the swept piles says less than these
        parts = []
    count = len(parts) + sweep.stores("grundy")
    figure, places = style.new_figure(sweep, "Who wins each pile", count + len(records))
    for panel, draw in zip(places[count:], records, strict=True):
        draw(panel, sweep)
    for panel, part in zip(places, parts, strict=False):
        if has_wins and small:
            draw_winners(panel, part)
        elif has_wins and pile_count > len(moves):
            draw_losing_piles(panel, part)
        elif has_wins:
            label = "share of the swept piles that the first player wins"
            panels.curves(panel, part, "first_player_wins", "moves", label)
        else:
            panels.curves(
                panel, part, "losing_piles", "moves", "swept piles that the first player loses"
            )
    for panel in places[len(parts) : count]:
        if small:
            values = sweep.pooled("grundy", {"pile": MOST_PILES, "moves": MOST_SETS})
            shown = panels.image(panel, sweep.axes["pile"], moves, values, cmap="viridis", vmin=0)
            ask_for_colours(shown, GRUNDY, ticks=MaxNLocator(integer=True))
        else:
            mean = "mean " if pile_count > style.MOST_POINTS else ""
            panels.curves(panel, sweep, "grundy", "pile", mean + GRUNDY, joined=False)
    return figure


def draw_first_piles(panel: Axes, sweep: Sweep) -> None:
    all_series = series_of(panel, sweep, ["moves"])
    for series in all_series:
        first = series.sweep.values("first_pile")
        values = series.sweep.axes["grundy_value"].all_values()
        panels.draw(panel, series, values[first >= 0], first[first >= 0])
    panel.set(xlabel=GRUNDY, ylabel="least pile with that value")
    panel.xaxis.set_major_locator(MaxNLocator(integer=True))
    scales.fit_heights([panel])
    legend(panel, all_series)


def draw_losing_piles_below(panel: Axes, sweep: Sweep) -> None:
    all_series = series_of(panel, sweep, ["moves", "convention"])
    for i, series in enumerate(all_series):
        powers = series.sweep.axes["power"].all_values()
        counts = series.sweep.values("losing_piles_below")
        panels.draw(panel, series, powers, counts)
        fitted = (powers >= max(powers.max() / 2, LEAST_FITTED_POWER)) & (counts > 0)
        if fitted.sum() >= 3:
            slope = np.polyfit(powers[fitted], np.log2(counts[fitted]), 1)[0]
            all_series[i] = replace(
                series, remark=f"exponent {slope:.3f} from k = {powers[fitted].min()}"
            )
    panel.set(xlabel="power k", ylabel="piles below 2ᵏ that the first player loses")
    panel.xaxis.set_major_locator(MaxNLocator(integer=True))
    scales.fit_heights([panel])
    legend(panel, all_series)


RECORDS = {"first_pile": draw_first_piles, "losing_piles_below": draw_losing_piles_below}


def draw_losing_piles(panel: Axes, sweep: Sweep) -> None:
    x = scales.along(panel, sweep, "pile")
    order = np.argsort(x)
    all_series = series_of(panel, sweep, ["moves", "convention"])
    for series in all_series:
        lost = series.sweep.pooled(
            "first_player_wins", {"pile": style.MOST_POINTS}, of=np.logical_not
        )
        so_far = np.where(np.isnan(lost[order]), np.nan, np.nancumsum(lost[order]))
        panels.draw(panel, series, x[order], so_far)
    pile = sweep.axes["pile"]
    ends = sorted(pile.values(np.array([0, len(pile) - 1])).tolist())
    if ends == [0, len(pile) - 1] and sweep.axes["pile"].has_unit_steps():
        panel.set_ylabel("piles so far that the first player loses")
    else:
        panel.set_ylabel("swept piles so far that the first player loses")
        captions.add(panel, f"among only {captions.values_of(sweep, 'pile')}")
    legend(panel, all_series)


def draw_winners(panel: Axes, sweep: Sweep) -> None:
    wins = sweep.pooled("first_player_wins", {"pile": MOST_PILES, "moves": MOST_SETS})
    colours = {"loses": style.COLOURS[0], "wins": style.PALE}
    palette = ListedColormap(list(colours.values()))
    panels.image(panel, sweep.axes["pile"], sweep.axes["moves"], wins, cmap=palette, vmin=0, vmax=1)
    captions.describe(panel, sweep, ["convention"])
    keys = [Patch(facecolor=c, edgecolor="grey", label=name) for name, c in colours.items()]
    ask_for_legend(panel, keys, "first player")


def periods(sweep: Sweep) -> Figure:
    figure, places = style.new_figure(sweep, "Periods of subtraction games", 2)
    bins = {"moves": style.MOST_POINTS}
    undecided = float(sweep.pooled("period", {}, of=lambda values: values < 0))
    for panel, (dataset, noun) in zip(places, NOUNS.items(), strict=True):
        x = scales.along(panel, sweep, "moves")
        all_series = series_of(panel, sweep, ["sequence"])
        for series in all_series:
            # Raised by one, so that undecided (-1) is the 0 that pooling starts from.
            longest = series.sweep.pooled(dataset, bins, np.maximum, lambda v: v + 1) - 1
            longest[longest < 0] = np.nan
            panels.draw(panel, series, x, longest, **panels.dots(x))
            if len(x) > 1:
                record = np.fmax.accumulate(longest)
                panels.draw(panel, series, x, record, marker="", drawstyle="steps-post", label="")
                captions.add(panel, "lines show the record so far")
        if undecided:
            captions.add(panel, f"without {undecided:,.0f} undecided")
        pooled = len(x) < len(sweep.axes["moves"])
        panel.set_ylabel(f"{'longest ' * pooled}{noun} (piles)")
        scales.fit_heights([panel])
        legend(panel, all_series)
    return figure


def census(sweep: Sweep) -> Figure:
    has_preperiods = bool(sweep.pooled("longest_preperiod", {}))
    datasets = list(NOUNS) if has_preperiods else ["period"]
    count = len(datasets) + sweep.stores("period_table")
    figure, places = style.new_figure(sweep, "Period records", count)
    main = panels.main_axis(sweep, ["largest_move", "move_count"])
    for panel, dataset in zip(places, datasets, strict=False):
        draw_records(panel, sweep, dataset, main)
    if not has_preperiods:
        captions.add(places[0], "no decided set has a pre-period")
    if sweep.stores("period_table"):
        draw_period_table(places[-1], sweep)
    return figure


def draw_records(panel: Axes, sweep: Sweep, dataset: str, main: str) -> None:
    x, bins = scales.along(panel, sweep, main), {main: style.MOST_POINTS}
    all_series = series_of(panel, sweep, panels.others(sweep, "sets", main))
    line = len(x) > 1
    looks: dict[str, dict[str, Any]] = {
        "longest": {"linestyle": "-" * line},
        "mean": {"linestyle": ":" * line, "markerfacecolor": "white"},
    }
    keys = [key(name, all_series, **look) for name, look in looks.items()]
    for series in all_series:
        each = series.sweep
        undecided = each.pooled("undecided", bins)
        decided = each.pooled("sets", bins) - undecided
        decided[decided == 0] = np.nan
        longest = np.where(decided > 0, each.pooled(f"longest_{dataset}", bins, np.maximum), np.nan)
        mean = each.pooled(f"{dataset}_sum", bins) / decided
        panels.draw(panel, series, x, longest, **looks["longest"])
        panels.draw(panel, series, x, mean, label="", **looks["mean"])
        if len(all_series) == 1:
            panels.print_lone_value(panel, x, longest)
            panels.print_lone_value(panel, x, mean)
        if (unsure := undecided > 0).any():
            panel.plot(x[unsure], longest[unsure], color=series.colour, **UNSURE)
    if count := float(sweep.pooled("undecided", {})):
        keys.append(key("some sets\nundecided", all_series, **UNSURE))
        captions.add(panel, f"without the undecided sets ({count:,.0f}), which may be longer")
    panel.set_ylabel(f"{NOUNS[dataset]} (piles)")
    scales.fit_heights([panel])
    legend(panel, all_series, keys)


def draw_period_table(panel: Axes, sweep: Sweep) -> None:
    names = sorted(sweep.dimensions("sets"), key=lambda name: name != "largest_move")
    columns = {
        name: sweep.values(f"entry_{name}") for name in names if sweep.stores(f"entry_{name}")
    }
    periods, sets = sweep.values("entry_period"), sweep.values("entry_sets")
    all_series = series_of(panel, sweep, names)
    for series in all_series:
        matches = [column == series.sweep.axes[n].all_values() for n, column in columns.items()]
        rows = np.all(matches, axis=0)
        panels.draw(panel, series, periods[rows], sets[rows], **panels.dots(periods[rows]))
    panel.set(xlabel="period (piles)", ylabel="sets with this period")
    if panel.dataLim.ymax > 0:
        panel.set(xscale="log", yscale="log")
    legend(panel, all_series)
