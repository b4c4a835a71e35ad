"""The first player's chance when both sometimes move at random, in Jenga and in take alike."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from . import captions, panels, style
from .keys import ask_for_colours
from .sweep import Sweep

CHANCE = "first_player_win_chance"
LABEL = "chance that the first player wins"
RATES = ["random_move_first", "random_move_second"]
MOST_JOINED = 50  # sizes, beyond which the zigzag of a line through them fills the panel
MAPS = 4


def size_of(sweep: Sweep) -> str:
    return "pile" if "pile" in sweep.axes else "layers"


def mark_even_chance(panel: Axes) -> None:
    panel.axhline(0.5, color="grey", linewidth=0.6, zorder=0)


def by_size(sweep: Sweep) -> Figure:
    size = size_of(sweep)
    main = size if sweep.varying([size]) else panels.main_axis(sweep, [size, *RATES])
    names = panels.others(sweep, CHANCE, main)
    apart = panels.apart(sweep, names, sweep.varying([name for name in RATES if name != main])[:1])
    figure, parts = panels.grid(sweep, "How fair the game is", apart)
    for panel, part in parts:
        joined = main != size or len(sweep.axes[size]) <= MOST_JOINED
        panels.curves(panel, part, CHANCE, main, LABEL, joined)
        mark_even_chance(panel)
        panel.set_ylim(-0.03, 1.03)
    return figure


def by_rates(sweep: Sweep) -> Figure:
    names, size = panels.others(sweep, CHANCE, *RATES), size_of(sweep)
    if sweep.count(names) <= style.MOST_PANELS or len(sweep.axes[size]) <= MAPS:
        slices = sweep.slices(sorted(names, key=lambda name: name != size), style.MOST_PANELS)
    else:
        # Not the first size, which is often too small for a move to matter.
        positions = [(i + 1) * len(sweep.axes[size]) // MAPS - 1 for i in range(MAPS)]
        slices = [each.slices(names, 1)[0] for each in sweep.split(size, positions)]
    figure, places = style.new_figure(sweep, "What random moves cost", len(slices))
    first, second = (sweep.axes[name] for name in RATES)
    for panel, each in zip(places, slices, strict=True):
        cells = each.mean(CHANCE, dict.fromkeys(RATES, style.MOST_CELLS))
        shown = panels.image(panel, first, second, cells, cmap="PuOr", vmin=0, vmax=1)
        captions.describe(panel, each, names)
    ask_for_colours(shown, LABEL, is_for_all=True)
    return figure
