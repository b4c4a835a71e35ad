"""Figures answer their study's question, show how sure they are, and say what they leave out."""

import numpy as np
import pytest
import xarray as xr
from conftest import Parlour
from parlour.plots import intervals
from parlour.plots.figures import drawings_of, figures_of
from parlour.plots.file_names import file_names, made_distinct
from parlour.plots.result import open_result

pytestmark = [
    pytest.mark.slow,
    pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning"),
]

CONFIG = """
seed = 1
[sweep]
rare = { study = "jenga.physical", placement_sd_mm = [0, 0.8, 3], drag_sd_mm = 0.3, tremor_sd_deg = 0.2, towers = 8000 }
thirds = { study = "cribbage.census", multiplier = "3/2", rounding = ["up", "nearest"], total = { from = 10, to = 1e4, count = 12, scale = "log" }, store = ["cycles", "mean_period"] }
lone_total = { study = "cribbage.census", total = 12 }
lone_move = { study = "take.census", largest_move = 7, store = ["period_table"] }
capped = { study = "take.census", family = "symmetric", move_count = 5, largest_move = [14, 24], max_piles = 500 }
near = { study = "cribbage.random", multiplier = [2.001, 2.01, 2.05, 3], rounding = "up", max_amount = 1e18, starts = 300, store = ["mean_games"] }
short = { study = "cribbage.random", together = ["multiplier", "max_amount"], multiplier = [3, 4], max_amount = [1e8, 1e9], starts = 300, histogram_length = 4 }
pruned = { study = "cribbage.pouring", players = 3, total = { from = 3, to = 26 }, min_games = 4 }
many = { study = "cribbage.survivors", multiplier = { from = 3, to = 15 }, max_total = 20 }
periods = { study = "cribbage.map", multiplier = 1.5, rounding = "down", a = [5, 6, 7], b = [8, 9] }
both = { study = "take.piles", convention = ["normal", "misere"], pile = [0, 1, 2], store = ["first_player_wins"] }
solved = { study = "jenga.exact", layers = [3, 4, 5], rules = "open" }
t = { study = "jenga.random", layers = 3, towers = 40, policy = ["block", "row"], store = ["row_density"] }
"t.Density" = { study = "take.periods", moves = [1, 2] }
"t-layers=3" = { study = "take.periods", moves = [1, 2] }
"both.density" = { study = "take.periods", moves = [1, 2] }

[sweep.levels]
study = "jenga.physical"
together = ["placement_sd_mm", "drag_sd_mm"]
placement_sd_mm = [1, 2, 4]
drag_sd_mm = [1, 1, 3]
tremor_sd_deg = 1
layers = 6
thickness_sd_mm = [0.1, 0.2]
first_player = ["random", "feeling", "careful"]
second_player = ["random", "feeling", "careful"]
towers = 30
store = ["fall_turn_histogram"]
"""  # noqa: E501


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    parlour = Parlour(tmp_path_factory.mktemp("answers"))
    parlour("run", parlour.write("r.toml", CONFIG))
    return parlour.folder / "r.h5"


@pytest.fixture(scope="module")
def file(path):
    with open_result(path) as sweeps:
        yield sweeps


def named(file, name):
    return next(sweep for sweep in file if sweep.name == name)


def main_figure(file, name, **at):
    return next(figures_of(named(file, name).at(at), file))[1]


def stored(path, name):
    return xr.load_dataset(path, group=name, engine="h5netcdf").squeeze()


def words(figure):
    """Its titles and its caption."""
    texts = [text.get_text() for text in figure.texts] + [p.get_title() for p in figure.axes]
    return " ".join(texts).replace("\n", " ")


def legend(panel):
    return [text.get_text() for text in panel.get_legend().get_texts()]


def ticks(side):
    return side.get_major_formatter().format_ticks(side.get_majorticklocs())


def test_rare_falls_are_seen_with_their_uncertainty(path, file):
    data, figure = stored(path, "rare"), main_figure(file, "rare")
    falls, means, rows, _ = figure.axes
    none, rare, _ = data.fall_chance.values
    assert none == 0 < rare < 0.02
    assert falls.get_yscale() == "log"
    assert falls.get_ylim()[0] < min(rare, float(data.fall_chance_high95[0]))
    assert falls.collections[-1].get_offsets().tolist() == [[0, 0]]
    assert "triangles on the lower edge are 0" in words(figure)

    low, high = np.array(means.collections[0].get_segments())[:, :, 1].T
    np.testing.assert_allclose(high - low, 2 * 1.96 * data.mean_turns_stderr, rtol=1e-4)

    counts = data.fall_row_histogram.sum("row").values
    assert legend(rows) == [f"{x} (n = {n:,})" for x, n in zip([0, 0.8, 3], counts, strict=True)]
    few, many = (band.get_paths()[0].vertices for band in rows.collections)
    assert np.ptp(few[few[:, 0] == 1, 1]) > 3 * np.ptp(many[many[:, 0] == 1, 1])


def test_the_intervals_of_histograms_are_those_of_the_program(path):
    data = stored(path, "rare")
    ends = intervals.wilson(data.fall_row_histogram.sum("row").values, 8000)
    np.testing.assert_allclose(ends, [data.fall_chance_low95, data.fall_chance_high95], rtol=1e-4)


def test_a_census_without_endings_shows_how_its_cycles_scale(path, file):
    data, figure = stored(path, "thirds").sel(rounding="up"), main_figure(file, "thirds")
    for panel, name in zip(figure.axes, ["longest_period", "mean_period", "cycles"], strict=True):
        np.testing.assert_array_equal(panel.lines[0].get_ydata(), data[name])
    assert "no start ends" in words(figure)
    slope = np.polyfit(np.log10(data.total), data.cycles, 1)[0]
    assert legend(figure.axes[2]) == [f"up ({slope:+.2f} a decade)", "nearest (same as up)"]


def test_a_map_below_doubling_shows_its_periods(path, file):
    shown = main_figure(file, "periods").axes[0].images[0].get_array()
    np.testing.assert_array_equal(shown.T, stored(path, "periods").period)


def test_a_census_of_one_point_promises_no_line(file):
    (panel,) = main_figure(file, "lone_total").axes
    # Of the splits of 12, only 3 : 9, 6 : 6 and 9 : 3 end.
    assert [bar.get_height() for bar in panel.patches] == [3, 0, 8]
    assert "longest period (games): 2" in panel.get_title()

    periods, preperiods, table = main_figure(file, "lone_move").axes
    lines = [*periods.lines, *preperiods.get_legend().get_lines()]
    assert {(line.get_linestyle(), line.get_marker()) for line in lines} == {("None", "o")}
    assert periods.texts[0].get_text() == "22"
    assert table.lines[0].get_ydata().sum() == 2**6


def test_records_that_undecided_sets_may_beat_are_marked(path, file):
    figure = main_figure(file, "capped")
    (panel,) = figure.axes
    assert list(panel.lines[-1].get_xdata()) == [24]
    assert f"undecided sets ({int(stored(path, 'capped').undecided.sum())})" in words(figure)
    assert "no decided set has a pre-period" in words(figure)


def test_mean_games_are_drawn_against_the_distance_from_doubling(path, file):
    panel = main_figure(file, "near").axes[0]
    assert (panel.get_xscale(), panel.get_yscale()) == ("log", "log")
    sampled, law = panel.lines
    np.testing.assert_array_equal(sampled.get_ydata(), stored(path, "near").mean_games)
    np.testing.assert_allclose(law.get_xydata(), [[0.001, 2001], [0.01, 201], [0.05, 41], [1, 3]])


@pytest.mark.parametrize(("name", "kind", "last"), [("near", "", 255), ("short", ".details", 3)])
def test_an_overflow_cell_stands_apart_with_a_label(path, file, name, kind, last):
    sweep = named(file, name)
    draw = drawings_of(sweep, file)[kind]
    panel, counts = draw(sweep).axes[-1], stored(path, name).games_histogram.values[0]
    curve, overflow = panel.lines[:2]
    assert curve.get_xdata().max() < last
    assert (overflow.get_linestyle(), *overflow.get_ydata()) == ("None", counts[-1] / counts.sum())
    assert panel.texts[0].get_text().startswith(f"{last} or more")
    # Choosing cells changes no share, and makes no other cell the overflow.
    panel = draw(sweep.at({"game": "1..2"})).axes[-1]
    assert not panel.texts
    np.testing.assert_allclose(
        np.nan_to_num(panel.lines[0].get_ydata()), counts[1:3] / counts.sum()
    )


def test_a_pruned_search_shows_its_least_totals_and_how_far_it_went(file):
    least, hardest = main_figure(file, "pruned").axes
    # OEIS A256001 has 15, 23 and 27.
    assert [text.get_text() for text in least.texts] == ["15", "23", "> 26"]
    assert [text.xy[0] for text in least.texts] == [4, 5, 6]
    assert np.isfinite(hardest.lines[0].get_ydata()).sum() == 24
    assert "< 4" in ticks(hardest.yaxis)


def test_linked_levels_show_every_pair_of_players(path, file):
    figures, data = dict(figures_of(named(file, "levels"), file)), stored(path, "levels")
    for kind, dataset in ("", "fall_chance"), (".players", "first_player_win_chance"):
        values = data[dataset].transpose("thickness_sd_mm", ..., "point").values.reshape(2, 9, 3)
        shown = [[line.get_ydata() for line in p.lines[:9]] for p in figures[kind].axes]
        np.testing.assert_array_equal(np.nan_to_num(shown), values)
        assert "only" not in words(figures[kind])
    panel = figures[""].axes[-1]
    assert len({line.get_color() for line in panel.lines}) == len(legend(panel)) == 9
    assert ticks(panel.xaxis) == ["1\n1", "2\n1", "4\n3"]

    turns = figures[".turns"]
    assert [len(panel.lines) for panel in turns.axes] == [3, 3, 3]
    assert all(len(panel.collections) >= 3 for panel in turns.axes)
    assert "only 1 of 3 linked points" in words(turns)
    assert "only 1 of 2 values of thickness_sd_mm" in words(turns)


def test_a_figure_shows_every_value_or_says_that_it_does_not(file):
    assert "only 6 of 13 values of multiplier" in words(main_figure(file, "many"))
    figure = main_figure(file, "many", multiplier="3..14")
    assert len(figure.axes[0].lines) == 12
    assert "only" not in words(figure)

    shown = [panel.images[0].get_array().tolist() for panel in main_figure(file, "both").axes]
    assert shown == [[[0, 1, 1]], [[1, 0, 1]]]

    densities = dict(figures_of(named(file, "t"), file))[".density"]
    assert "policy = block" in words(densities) and "policy = row" in words(densities)


def test_sampled_lengths_have_intervals_and_the_closed_form_its_error(path, file):
    panel = main_figure(file, "t").axes[0]
    low, high = np.array(panel.collections[0].get_segments())[:, :, 1].T
    assert ((low < panel.lines[0].get_ydata()) & (panel.lines[0].get_ydata() < high)).all()

    data, errors = stored(path, "solved"), main_figure(file, "solved").axes[2]
    np.testing.assert_allclose(
        errors.lines[0].get_ydata(), data.closed_form_turns - data.mean_turns
    )


def test_no_two_figures_share_a_file(file):
    names = file_names("r", file, {})
    assert names["t.Density"] == {"": "r-t.Density"}
    assert names["t"] == {"": "r-t", ".density": "r-t.density~2"}
    assert names["both.density"] == {"": "r-both.density"}
    assert file_names("r", file, {"layers": "3"})["t"] == {
        "": "r-t-layers=3~2",
        ".density": "r-t-layers=3.density",
    }
    accents = ["\u00e9", "e\u0301", "\u00c9~2"]
    assert made_distinct(accents) == ["\u00e9", "e\u0301~3", "\u00c9~2"]
