"""The first player's chance when both sometimes move at random, in Jenga and in take alike."""

from matplotlib.figure import Figure

from . import panels, style
from .sweep import Sweep

CHANCE = "first_player_win_chance"
LABEL = "chance that the first player wins"
RATES = ["random_move_first", "random_move_second"]


def by_size(sweep: Sweep) -> Figure:
    size = "pile" if "pile" in sweep.axes else "layers"
    main = size if sweep.varying([size]) else panels.main_axis(sweep, [size, *RATES])
    figure, (panel,) = style.new_figure(sweep, "How fair the game is", size=(8, 5.2))
    panels.curves(panel, sweep, CHANCE, main, LABEL)
    panel.axhline(0.5, color="grey", linewidth=0.6, zorder=0)
    panel.set_ylim(-0.03, 1.03)
    panels.finish_legend(panel, loc="upper center", bbox_to_anchor=(0.5, -0.13), ncols=2)
    return figure


def by_rates(sweep: Sweep) -> Figure:
    names = panels.others(sweep, CHANCE, *RATES)
    slices = sweep.slices(
        sorted(names, key=lambda n: n not in ("pile", "layers")), style.MOST_PANELS
    )
    figure, places = style.new_figure(sweep, "What random moves cost", len(slices))
    first, second = (sweep.axes[name] for name in RATES)
    for panel, each in zip(places, slices, strict=True):
        cells = each.mean(CHANCE, dict.fromkeys(RATES, style.MOST_CELLS))
        shown = panels.image(panel, first, second, cells, cmap="PuOr", vmin=0, vmax=1)
        style.set_title(panel, style.describe(each, names))
    figure.colorbar(shown, ax=places, label=LABEL)
    return figure
