"""The figure of cribbage.pouring: the least total that needs each number of games."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator

from . import captions, histograms, panels, scales, style
from .axis import Array
from .series import legend, series_of
from .sweep import Sweep

TITLE = "Games needed to clear someone"
RULES = ["players", "multiplier"]
MOST_LABELS = 60
BOUND: dict[str, Any] = {"linestyle": "", "fillstyle": "none", "markersize": 6}


def figure_of(sweep: Sweep) -> Figure:
    has_histogram = sweep.stores("games_histogram")
    if has_histogram and not sweep.varying(["total"]):
        figure, (panel,) = style.new_figure(sweep, TITLE)
        draw_games_needed(panel, sweep)
        return figure
    figure, places = style.new_figure(sweep, TITLE, 2 + has_histogram)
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


def searched_in_full_to(sweep: Sweep) -> int:
    """The greatest total such that the sweep skips none up to it that could matter.

    Under doubling, a total too small for all the holdings to differ needs only one game.
    """
    players = int(sweep.axes["players"].text())
    is_doubling = sweep.axes["multiplier"].text() == "2"
    first = players * (players + 1) // 2 if is_doubling else players
    totals = searched(sweep)[0]
    totals = totals[totals >= first]
    return first - 1 + int((totals == first + np.arange(len(totals))).sum())


def draw_least_totals(panel: Axes, sweep: Sweep) -> None:
    all_series = series_of(panel, sweep, RULES)
    records = [least_totals(series.sweep) for series in all_series]
    labelled = sum(len(games) for games, _ in records) <= MOST_LABELS
    captions.add(panel, f"among {captions.values_of(sweep, 'total')}")
    bounds: list[tuple[int, int]] = []
    ends: list[tuple[int, int]] = []
    for series, (games, totals) in zip(all_series, records, strict=True):
        panels.draw(panel, series, games, totals)
        sure_to, last = searched_in_full_to(series.sweep), int(searched(series.sweep)[0][-1])
        players = int(series.sweep.axes["players"].text())
        # A total that the sweep skips may need as many games.
        is_bound = totals > sure_to
        if series.sweep.axes["multiplier"].text() == "2":
            is_bound[games == 1] = totals[games == 1] > players
        if is_bound.any():
            panel.plot(games[is_bound], totals[is_bound], color=series.colour, marker="v", **BOUND)
            captions.add(panel, "▽ is an upper bound, as smaller totals were skipped")
        for count, total, bound in zip(games, totals, is_bound, strict=True) if labelled else []:
            is_repeated = total in totals[games > count]
            if not is_repeated and (count, total) not in [each.xy for each in panel.texts]:
                label(
                    panel, f"{'≤ ' * bool(bound)}{total:,}", (count, total), (4, -8), series.colour
                )
        beyond = max(min_games(series.sweep), 1) + len(games)
        if last <= sure_to:
            # Series that share a bound have triangles of different sizes, so that each is seen.
            look = BOUND | {"markersize": 5 + 3 * bounds.count((beyond, last))}
            panel.plot(beyond, last, color=series.colour, marker="^", **look)
            captions.add(panel, "△ is a lower bound")
            bounds.append((beyond, last))
        ends.append((beyond, last))
    for beyond, last in sorted(set(bounds)):
        label(panel, f"> {last:,}", (beyond, last), (-4, 5), "black")
    greatest = max(last for _, last in ends)
    panel.set(xlabel="games", ylabel="least total that needs so many (units)")
    fewest = min(min_games(series.sweep) for series in all_series)
    panel.set_xlim(max(fewest, 1) - 0.5, max(ends)[0] + 0.7)
    panel.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    least = scales.heights([panel]).min(initial=greatest)
    if greatest > 10 * least:
        panel.set(yscale="log", ylim=(0.4 * least, 2.5 * greatest))
    else:
        panel.set_ylim(0, 1.2 * greatest)
    legend(panel, all_series)


def label(panel: Axes, text: str, at: tuple[int, int], by: tuple[int, int], colour: str) -> None:
    look = {"color": colour, "bbox": {"color": "white", "alpha": 0.8, "pad": 0}}
    panel.annotate(
        text, at, by, textcoords="offset points", ha="left" if by[0] > 0 else "right", **look
    )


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
    captions.add(
        panel,
        "all totals together" if sweep.varying(["total"]) else captions.value_of(sweep, "total"),
    )
    panel.set(xlabel="games needed", ylabel="share of the starts that can be cleared")
