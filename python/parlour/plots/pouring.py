"""The figure of cribbage.pouring: the least total that needs each number of games."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator

from . import captions, histograms, panels, scales, style
from .axis import Array
from .series import legend, series_of
from .sweep import Sweep

RULES = ["players", "multiplier"]
MOST_LABELS = 60


def figure_of(sweep: Sweep) -> Figure:
    has_histogram = sweep.stores("games_histogram")
    figure, places = style.new_figure(sweep, "Games needed to clear someone", 2 + has_histogram)
    draw_least_totals(places[0], sweep)
    draw_hardest(places[1], sweep)
    if has_histogram:
        draw_games_needed(places[2], sweep)
    return figure


def min_games(sweep: Sweep) -> int:
    return sweep.setting("min_games", 0)


def searched(sweep: Sweep) -> tuple[Array, Array]:
    """The rising totals of one series, less a combination's gaps, and the most games of each."""
    totals, most_games = sweep.axes["total"].all_values(), sweep.values("most_games")
    order = np.argsort(totals)
    order = order[~np.isnan(most_games[order])]
    return totals[order], most_games[order].astype(int)


def least_totals(sweep: Sweep) -> tuple[Array, Array]:
    """Each number of games that some start needs, and the least total that has such a start.

    A start that needs n games leads to one that needs n - 1, so no number is skipped.
    """
    totals, most_games = searched(sweep)
    record = np.maximum.accumulate(most_games)
    games = np.arange(max(min_games(sweep), 1), record[-1] + 1)
    return games, totals[np.searchsorted(record, games)]


def draw_least_totals(panel: Axes, sweep: Sweep) -> None:
    all_series = series_of(panel, sweep, RULES)
    records = [least_totals(series.sweep) for series in all_series]
    labelled = sum(len(games) for games, _ in records) <= MOST_LABELS
    bounds: list[tuple[int, int]] = []
    for series, (games, totals) in zip(all_series, records, strict=True):
        panels.draw(panel, series, games, totals)
        least, last = searched(series.sweep)[0][[0, -1]].tolist()
        players = int(series.sweep.axes["players"].text())
        for count, total in zip(games, totals, strict=True) if labelled else []:
            # A total below those of the sweep may need as many.
            sign = "\N{LESS-THAN OR EQUAL TO} " * bool(total == least > players)
            if (count, total) not in [each.xy for each in panel.texts]:
                label(panel, f"{sign}{total:,}", (count, total), (6, -9), series.colour)
        bound = max(min_games(series.sweep), 1) + len(games), last
        # Series that share a bound have triangles of different sizes, so that each is seen.
        look = {"marker": "^", "fillstyle": "none", "markersize": 7 + 5 * bounds.count(bound)}
        panel.plot(*bound, color=series.colour, linestyle="", **look)
        bounds.append(bound)
    for beyond, last in set(bounds):
        label(panel, f"> {last:,}", (beyond, last), (-12, 8), "black")
    greatest = max(last for _, last in bounds)
    captions.add(panel, f"among {captions.values_of(sweep, 'total')}", "triangles are lower bounds")
    panel.set(xlabel="games", ylabel="least total that needs so many (units)")
    fewest = min(min_games(series.sweep) for series in all_series)
    panel.set_xlim(max(fewest, 1) - 0.5, max(bounds)[0] + 0.7)
    panel.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    if greatest > 10 * scales.heights([panel]).min():
        panel.set(yscale="log", ylim=(0.7 * scales.heights([panel]).min(), 1.7 * greatest))
    else:
        panel.set_ylim(0, 1.12 * greatest)
    legend(panel, all_series)


def label(panel: Axes, text: str, at: tuple[int, int], by: tuple[int, int], colour: str) -> None:
    look = {"color": colour, "size": "small", "bbox": {"color": "white", "alpha": 0.8, "pad": 0}}
    panel.annotate(text, at, by, textcoords="offset points", **look)


def draw_hardest(panel: Axes, sweep: Sweep) -> None:
    """Totals that min_games skipped have their own row, which shows how far the search went."""
    x, bins = scales.along(panel, sweep, "total"), {"total": style.MOST_POINTS}
    fewest = min_games(sweep)
    skipped = fewest - 1 if fewest else np.nan
    all_series = series_of(panel, sweep, RULES)
    for i, series in enumerate(all_series):
        most = series.sweep.pooled("most_games", bins, np.maximum)
        # Each series has its own height within a row, so that it hides no other.
        shift = (i - (len(all_series) - 1) / 2) * min(0.12, 0.6 / len(all_series))
        panels.draw(panel, series, x, np.where(most > 0, most, skipped) + shift, **panels.dots(x))
    panel.set(xlabel=panel.get_xlabel().replace("both", "all"), ylabel="games of the hardest start")
    panel.yaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    if fewest:
        panel.set_ylim(fewest - 1.5, max(panel.dataLim.ymax, fewest) + 0.5)
        words = FuncFormatter(lambda y, _: f"{y:.0f}" if y >= fewest else f"< {fewest}")
        panel.yaxis.set_major_formatter(words)
    legend(panel, all_series)


def draw_games_needed(panel: Axes, sweep: Sweep) -> None:
    histograms.draw(panel, sweep, "games_histogram", "players", logarithmic=True, pooled="total")
    captions.add(panel, "all totals together")
    panel.set(xlabel="games needed", ylabel="share of the starts that can be cleared")
