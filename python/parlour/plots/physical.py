"""The figures of jenga.physical."""

from collections.abc import Iterator

import numpy as np
from matplotlib.figure import Figure

from . import fairness, panels, style
from .sweep import SEED, Sweep

PLAYERS = ["first_player", "second_player"]
FALLS = "fall_turn_histogram"
FEWEST_TOWERS = 100  # in play, for a turn's chance to be more than noise


def figures_of(sweep: Sweep) -> Iterator[tuple[str, Figure]]:
    yield "", falls(sweep)
    if sweep.stores(FALLS):
        yield ".turns", falls_by_turn(sweep)
    if sweep.varying([name for name in PLAYERS if name in sweep.axes]):
        yield ".players", players(sweep)


def main_axis(sweep: Sweep) -> str:
    names = panels.others(sweep, "fall_chance", SEED)
    return panels.main_axis(sweep, sweep.varying(names) or names)


def falls(sweep: Sweep) -> Figure:
    figure, places = style.new_figure(sweep, "Towers that fall", 4)
    main = main_axis(sweep)
    panels.curves(places[0], sweep, "fall_chance", main, "chance that the tower falls")
    panels.curves(places[1], sweep, "mean_turns", main, "mean length (turns)")
    panels.histograms(places[2], sweep, "fall_row_histogram", "share of falls", main)
    panels.histograms(
        places[3], sweep, "turns_histogram", "share of games that are over", main, np.cumsum
    )
    return figure


def falls_by_turn(sweep: Sweep) -> Figure:
    figure, (panel,) = style.new_figure(sweep, "When towers fall", size=(8, 5.2))
    main = main_axis(sweep)
    names = sorted(sweep.dimensions("fall_chance"), key=lambda name: name != main)
    bins = {"turn": len(sweep.axes["turn"])}
    for series in panels.series_of(panel, sweep, names):
        ended, fell = (series.sweep.pooled(name, bins) for name in ("turns_histogram", FALLS))
        # A turn is begun by the towers that complete it and by those that fall in it.
        began = ended.sum() - np.cumsum(ended) + fell
        turns = np.flatnonzero(began >= min(FEWEST_TOWERS, max(began[0], 1)))
        panels.draw(panel, series, turns + 1, fell[turns] / began[turns])
    panel.set(xlabel="turn", ylabel="chance of a fall in a turn that is begun", ylim=(0, None))
    panel.locator_params("x", integer=True)
    panels.finish_legend(panel)
    return figure


def players(sweep: Sweep) -> Figure:
    """One player lies along each panel, and the other has a series for each kind."""
    along = sweep.varying([name for name in PLAYERS if name in sweep.axes])[0]
    names = panels.others(sweep, fairness.CHANCE, *PLAYERS)
    slices = sweep.slices(names, style.MOST_PANELS)
    figure, places = style.new_figure(sweep, "What skill is worth", len(slices))
    for panel, each in zip(places, slices, strict=True):
        panels.curves(panel, each, fairness.CHANCE, along, fairness.LABEL)
        panel.axhline(0.5, color="grey", linewidth=0.6, zorder=0)
        panel.margins(x=0.2)
    return figure
