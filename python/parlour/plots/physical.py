"""The figures of jenga.physical."""

from dataclasses import replace

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from . import captions, fairness, histograms, intervals, panels, scales, style
from .series import legend, series_of
from .style import Drawing
from .sweep import POINT, SEED, Sweep

PLAYERS = ["first_player", "second_player"]
FALLS = "fall_turn_histogram"
FALL_LABEL = "chance that the tower falls"
FEWEST_TOWERS = 100  # in play, for a turn's chance to be more than noise


def suits(sweep: Sweep) -> bool:
    """Whether its linked points, if it has several, are levels that a curve can run along."""
    return not sweep.linked or len(sweep.axes[POINT]) == 1 or bool(scales.leader_of_path(sweep))


def drawings_of(sweep: Sweep) -> dict[str, Drawing]:
    drawings: dict[str, Drawing] = {"": overview}
    if axes_apart(sweep):
        drawings = {"": fall_chances, ".details": overview}
    if sweep.stores(FALLS):
        drawings[".turns"] = falls_by_turn
    if varying_players(sweep):
        drawings[".players"] = first_player_chances
    return drawings


def varying_players(sweep: Sweep) -> list[str]:
    return sweep.varying([name for name in PLAYERS if name in sweep.axes])


def main_axis(sweep: Sweep) -> str:
    if sweep.linked and sweep.varying([POINT]):
        return POINT
    names = panels.others(sweep, "fall_chance", SEED, POINT)
    return panels.main_axis(sweep, sweep.varying(names) or names)


def axes_apart(sweep: Sweep) -> list[str]:
    """Those that get a panel for each value. The pairs of players stay together, to be compared."""
    main = main_axis(sweep)
    players = [name for name in varying_players(sweep) if name != main]
    return panels.apart(sweep, panels.others(sweep, "fall_chance", main), players)


def fall_chances(sweep: Sweep) -> Figure:
    figure, parts = panels.grid(sweep, "Towers that fall", axes_apart(sweep))
    for panel, part in parts:
        panels.curves(panel, part, "fall_chance", main_axis(sweep), FALL_LABEL)
    scales.fit_heights([panel for panel, _ in parts])
    return figure


def first_player_chances(sweep: Sweep) -> Figure:
    figure, parts = panels.grid(sweep, "What skill is worth", axes_apart(sweep))
    for panel, part in parts:
        panels.curves(panel, part, fairness.CHANCE, main_axis(sweep), fairness.LABEL)
        fairness.mark_even_chance(panel)
    return figure


def overview(sweep: Sweep) -> Figure:
    figure, (falls, means, rows, lengths) = style.new_figure(sweep, "Towers that fall", 4)
    main = main_axis(sweep)
    (sweep,) = sweep.slices(axes_apart(sweep), 1)
    panels.curves(falls, sweep, "fall_chance", main, FALL_LABEL)
    scales.fit_heights([falls])
    panels.curves(means, sweep, "mean_turns", main, "mean length (turns)")
    histograms.draw(rows, sweep, "fall_row_histogram", main)
    rows.set(ylabel="share of falls that begin at the row", ylim=(0, None))
    histograms.draw(lengths, sweep, "turns_histogram", main, cumulative=True)
    lengths.set_ylabel("share of games that are over")
    return figure


def falls_by_turn(sweep: Sweep) -> Figure:
    """If both players vary, each kind of first player has a panel."""
    main, players = main_axis(sweep), varying_players(sweep)
    names = sorted(sweep.dimensions("fall_chance"), key=lambda name: name != main)
    if players and sweep.count(names) > style.MOST_SERIES:
        (sweep,) = sweep.slices([name for name in names if name not in players], 1)
    figure, parts = panels.grid(sweep, "When towers fall", players[:-1])
    for panel, part in parts:
        draw_falls_by_turn(panel, part, names)
    # The wide intervals of the last turns would otherwise set the scale.
    highest = scales.heights([panel for panel, _ in parts]).max(initial=0)
    parts[0][0].set_ylim(0, 1.2 * highest or None)
    return figure


def draw_falls_by_turn(panel: Axes, sweep: Sweep, names: list[str]) -> None:
    entries, chosen = [], np.array(sweep.axes["turn"].span)
    for series in series_of(panel, sweep, names):
        ended, fell = (histograms.every_count(series.sweep, n) for n in ("turns_histogram", FALLS))
        # A turn is begun by the towers that complete it and by those that fall in it.
        began = ended.sum() - np.cumsum(ended) + fell
        enough = began[chosen] >= min(FEWEST_TOWERS, max(began[0], 1))
        x, turns = sweep.axes["turn"].all_values()[enough] + 1, chosen[enough]
        panels.draw(panel, series, x, fell[turns] / began[turns], markersize=1.6, linewidth=0.8)
        intervals.band(panel, series, x, *intervals.wilson(fell[turns], began[turns]))
        entries.append(replace(series, remark=f"{fell.sum():,.0f} falls"))
    captions.add(panel, intervals.NOTE, f"until fewer than {FEWEST_TOWERS} towers are in play")
    panel.set(xlabel="turn", ylabel="chance of a fall, if the turn begins")
    panel.locator_params("x", integer=True)
    legend(panel, entries)
