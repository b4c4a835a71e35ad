"""scripts/plot, and the values that its figures really hold."""

import argparse
import io
import os
import subprocess
import sys

import h5py
import numpy as np
import pytest
import xarray as xr
from conftest import ROOT
from matplotlib.text import Text
from parlour.plots import cli
from parlour.plots import sweep as sweep_module
from parlour.plots.figures import figures_of
from parlour.plots.result import open_result, sweep_of

pytestmark = pytest.mark.slow

MAP = 'study = "cribbage.map"\n'
SQUARE = "a = {{ from = 1, to = {0} }}\nb = {{ from = 1, to = {0} }}\n"
PHYSICAL = 'study = "jenga.physical"\ntowers = 500\n'

# The smallest sweep of each study with a figure of its own: axes of one value, empty tables, and
# nothing for a log axis.
SMALLEST = {
    "cribbage.map": "a = 1\nb = 1",
    "cribbage.census": "total = 2",
    "cribbage.random": 'multiplier = 1.5\nrounding = "down"\nmax_amount = 9\nstarts = 1',
    "cribbage.survivors": "multiplier = 10\nmax_total = 2",
    "cribbage.pouring": 'players = 2\ntotal = 3\nstore = ["games_histogram"]',
    "jenga.random": 'layers = 2\ntowers = 1\nstore = ["row_density"]',
    "jenga.exact": "layers = 2",
    "jenga.fairness": "layers = 2",
    "jenga.physical": "towers = 1\nplacement_sd_mm = 0\ndrag_sd_mm = 0\ntremor_sd_deg = 0",
    "take.piles": "pile = 0\nstore = []",
    "take.fairness": "pile = 0",
    "take.periods": "moves = [1, 2]",
    "take.census": "largest_move = 1",
}


@pytest.fixture
def make(parlour, tmp_path):
    """Runs these sweeps into made.h5."""

    def run(**sweeps):
        text = "".join(f'[sweep."{name}"]\n{keys}\n' for name, keys in sweeps.items())
        (tmp_path / "made.toml").write_text(text)
        parlour("run", "made.toml")
        return tmp_path / "made.h5"

    return run


@pytest.fixture
def plot(tmp_path):
    def run(*arguments, status=0):
        command = [ROOT / "scripts/plot", *arguments]
        env = {**os.environ, "PARLOUR_PYTHON": sys.executable}
        done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
        assert done.returncode == status, done.stderr
        return done

    return run


def figures(path, name, **at):
    """The sweep's figures by kind, each drawn once."""
    with open_result(path) as file:
        (sweep,) = (each for each in file if each.name == name)
        drawn = dict(figures_of(sweep.at(at), file))
    for figure in drawn.values():
        figure.savefig(io.BytesIO(), format="png", dpi=20)
        assert figure.axes[0].get_xlabel() and figure.axes[0].get_ylabel()
    return drawn


def panels(path, name, **at):
    return figures(path, name, **at)[""].axes


def stored(path, name):
    return xr.load_dataset(path, group=name, engine="h5netcdf").squeeze()


@pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")
@pytest.mark.parametrize("study", SMALLEST)
def test_the_smallest_sweep_of_each_study_has_a_figure(make, study):
    assert "" in figures(make(least=f'study = "{study}"\n{SMALLEST[study]}'), "least")


def test_a_small_map_shows_every_start_with_a_across(make):
    path = make(
        map=MAP + "multiplier = [2, 3]\na = { from = 1, to = 30 }\nb = { from = 5, to = 24 }"
    )
    (panel,) = panels(path, "map", multiplier="3")
    assert "multiplier = 3" in panel.get_title()
    assert list(panel.images[0].get_extent()) == [0.5, 30.5, 4.5, 24.5]
    expected = stored(path, "map").outcome.sel(multiplier=3).transpose("b", "a")
    np.testing.assert_array_equal(panel.images[0].get_array(), expected)


@pytest.mark.parametrize("block", [700, 5000, 1 << 22])
def test_a_large_map_pools_its_starts_as_the_program_bins_them(make, monkeypatch, block):
    keys = MAP + "multiplier = 3\na = { from = 1, to = 30 }\nb = { from = 1, to = 1999 }\n"
    path = make(full=keys, binned=keys + "bins = 800\nstore = []")
    monkeypatch.setattr(sweep_module, "BLOCK", block)
    counts = stored(path, "binned")
    survivors = counts.cleared + counts.cycle
    for name in "full", "binned":
        shown = panels(path, name)[0].images[0].get_array()
        shown = np.nan_to_num(np.ma.filled(shown, 0))
        np.testing.assert_allclose(shown.T, survivors / (survivors + counts.bust))


def test_amounts_that_floats_cannot_tell_apart_keep_their_digits(make):
    path = make(map=MAP + 'a = { from = "2^61", to = "2^61+3" }\nb = [1, 2, 50]')
    (panel,) = panels(path, "map", a="2^61+1..2^61+2")
    assert [int(tick.get_text()) - 2**61 for tick in panel.get_xticklabels()] == [1, 2]
    assert [tick.get_text() for tick in panel.get_yticklabels()] == ["1", "2", "50"]


def test_the_census_pools_all_totals_for_each_multiplier(make):
    path = make(census='study = "cribbage.census"\nmultiplier = [3, 2]\ntotal = [4, 5]')
    # Doubling ends the 3 starts of total 4. Tripling ends 2 : 2, and the 4 starts of total 5.
    np.testing.assert_allclose(
        panels(path, "census")[0].lines[0].get_xydata(), [[2, 3 / 7], [3, 5 / 7]]
    )


def test_counts_over_many_multipliers_are_drawn_as_shares(make):
    keys = "multiplier = { from = 2, to = 6 }\na = 1\nb = [1, 2, 3, 4]\nstore = []"
    path = make(counts=f'study = "cribbage.map"\n{keys}')
    # 1 : 2 and 1 : 4 cycle under doubling. From then on only 1 : m does.
    np.testing.assert_allclose(
        panels(path, "counts")[0].lines[0].get_ydata(), [0.5, 0.75, 0.75, 1, 1]
    )


def test_pouring_shows_the_hardest_starts_their_least_totals_and_all_starts(make):
    keys = 'players = 2\ntotal = [8, 2, 3, 6]\nstore = ["games_histogram"]'
    least, hardest, shares = panels(make(jugs=f'study = "cribbage.pouring"\n{keys}'), "jugs")
    np.testing.assert_array_equal(least.lines[0].get_xydata(), [[1, 2], [2, 8], [3, 8]])
    (dots,) = hardest.lines
    np.testing.assert_array_equal(dots.get_xydata(), [[2, 1], [3, np.nan], [6, 1], [8, 3]])
    # The three ties take one game, 2 : 6 takes two, and 1 : 7 and 3 : 5 take three.
    np.testing.assert_allclose(shares.lines[0].get_ydata(), [np.nan, 3 / 6, 1 / 6, 2 / 6])


def test_survivors_accumulate_on_log_axes(make):
    path = make(table='study = "cribbage.survivors"\nmultiplier = [3, 4]\nmax_total = 10')
    assert len(panels(path, "table")[0].lines) == 2
    panel = panels(path, "table", multiplier="3")[0]
    assert (panel.get_xscale(), panel.get_yscale()) == ("log", "log")
    (line,) = panel.lines
    np.testing.assert_array_equal(line.get_xydata(), [[3, 2], [4, 4], [9, 8], [10, 12]])


def test_sampled_exact_and_closed_form_are_drawn_together_at_the_same_point(make):
    path = make(
        sampled='study = "jenga.random"\nlayers = 3\ntowers = 1e5\nstore = ["row_density"]',
        other='study = "jenga.exact"\nlayers = 3\nrules = "open"',
        solved='study = "jenga.exact"\nlayers = [2, 3]\n'
        'store = ["row_density", "closed_form_row_density"]',
    )
    drawn = figures(path, "sampled")
    sampled, closed_form = drawn[""].axes[0].lines
    bars = drawn[""].axes[0].patches
    assert sum(bar.get_center()[0] * bar.get_height() for bar in bars) == pytest.approx(430 / 81)
    assert np.dot(*sampled.get_data()) == pytest.approx(430 / 81, abs=0.02)
    assert closed_form.get_xdata()[0] == 7.5
    maps = drawn[".density"].axes[:3]
    assert [m.texts[0].get_text() for m in maps] == ["sampled", "exact", "closed form"]
    np.testing.assert_allclose(
        maps[0].images[0].get_array(), maps[1].images[0].get_array(), atol=0.02
    )


def test_fall_chances_carry_their_intervals(make):
    path = make(
        falls=PHYSICAL + "placement_sd_mm = 1\ndrag_sd_mm = [0.5, 1, 2]\ntremor_sd_deg = 0.5"
    )
    panel, data = panels(path, "falls")[0], stored(path, "falls")
    assert "(mm)" in panel.get_xlabel()
    np.testing.assert_array_equal(panel.lines[0].get_ydata(), data.fall_chance)
    bars = np.array(panel.collections[0].get_segments())[:, :, 1]
    np.testing.assert_allclose(bars.T, [data.fall_chance_low95, data.fall_chance_high95])


def test_fairness_by_pile_and_by_rates(make):
    rates = "random_move_first = [0, 0.5, 1]\nrandom_move_second = [0, 0.5, 1]"
    path = make(fair=f'study = "take.fairness"\npile = {{ from = 0, to = 4 }}\n{rates}')
    panel = panels(path, "fair", random_move_first="1", random_move_second="1")[0]
    np.testing.assert_allclose(panel.lines[0].get_ydata(), [0, 1, 1 / 2, 1 / 4, 5 / 8])
    # From a pile of 2 only the first player's rate matters.
    cells = figures(path, "fair", pile="2")[".rates"].axes[0].images[0].get_array()
    np.testing.assert_allclose(cells, [[1, 0.75, 0.5]] * 3)


def test_take_figures_show_the_known_values(make):
    path = make(
        piles='study = "take.piles"\npile = { from = 0, to = 6 }',
        squares='study = "take.piles"\nmoves = "squares"\npile = { from = 0, to = 65535 }',
        periods='study = "take.periods"\nmoves = [[1, 2], [2, 5, 7], [1, 4, 10]]',
        census='study = "take.census"\nlargest_move = { from = 1, to = 8 }',
    )
    assert panels(path, "piles")[0].images[0].get_array().tolist() == [[0, 1, 1, 0, 1, 1, 0]]
    assert panels(path, "squares")[0].lines[0].get_ydata()[-1] == 2053
    each, record = panels(path, "periods")[0].lines
    assert (list(each.get_ydata()), list(record.get_ydata())) == ([3, 22, 11], [3, 22, 22])
    assert list(panels(path, "periods", moves="[2, 5, 7]")[0].lines[0].get_ydata()) == [22]
    assert list(panels(path, "census")[0].lines[0].get_ydata()) == [2, 4, 6, 8, 10, 12, 22, 25]


@pytest.mark.filterwarnings("error:.*layout")
@pytest.mark.parametrize(
    ("study", "keys"),
    [
        ("piles", "pile = { from = 0, to = 50 }"),
        ("piles", "pile = { from = 0, to = 5000 }"),
        ("fairness", "pile = { from = 0, to = 50 }"),
        ("periods", ""),
    ],
)
def test_long_sets_get_short_labels(make, study, keys):
    moves = [[1, 2], list(range(1, 47)), list(range(1, 1415))]
    path = make(long=f'study = "take.{study}"\nmoves = {moves}\n{keys}')
    figure = figures(path, "long")[""]
    texts = [text.get_text().replace("\n", " ") for text in figure.findobj(Text)]
    assert any("1,2,3,...,1414 (1,414 moves)" in text for text in texts)
    figure.draw_without_rendering()  # at full resolution, since tiny text is rounded up to pixels
    assert all(panel.get_position().width > 0.2 for panel in figure.axes if panel.get_xlabel())


@pytest.fixture
def as_new_studies(monkeypatch):
    """Renames each sweep's study as it is opened, so that it has no figure of its own."""

    def renamed(data, snapshot):
        return sweep_of(data.assign_attrs(study=f"new.{data.study}"), snapshot)

    monkeypatch.setattr("parlour.plots.result.sweep_of", renamed)


def default_panels(path, name, **at):
    return {panel.get_ylabel().replace("\n", " "): panel for panel in panels(path, name, **at)}


@pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")
def test_the_example_of_every_study_has_a_default_figure(parlour, as_new_studies):
    parlour("run", parlour.write_every_example())
    with open_result(parlour.folder / "all.h5") as file:
        assert len(file) >= len(SMALLEST)
        for sweep in file:
            ((kind, figure),) = figures_of(sweep, file)
            assert kind == ""
            assert figure.axes[0].lines or figure.axes[0].images


def test_the_default_figure_draws_points_along_the_longest_axis(make, as_new_studies):
    keys = "placement_sd_mm = [1, 2]\ndrag_sd_mm = [0.5, 1, 2]\ntremor_sd_deg = 0.5"
    path = make(falls=PHYSICAL + keys)
    drawn = default_panels(path, "falls")
    data = stored(path, "falls")
    points = ["fall chance", "first player win chance", "mean turns"]
    histograms = [f"{name} histogram (share of its total)" for name in ("fall row", "turns")]
    assert list(drawn) == [*points, *histograms]

    means = drawn["mean turns"]
    assert means.get_xlabel() == "drag sd mm (mm)"
    assert [line.get_label() for line in means.lines] == [f"placement_sd_mm = {n}" for n in (1, 2)]
    np.testing.assert_array_equal([line.get_ydata() for line in means.lines], data.mean_turns)
    bars = np.array(drawn["fall chance"].collections[0].get_segments())[:, :, 1]
    np.testing.assert_allclose(bars.T, [data.fall_chance_low95[0], data.fall_chance_high95[0]])

    rows = drawn[histograms[0]]
    assert rows.get_xlabel() == "row"
    counts, shown = data.fall_row_histogram[0, 0], rows.lines[0].get_ydata()
    np.testing.assert_allclose(shown * int(counts.sum()), counts[: len(shown)])
    assert shown.sum() == pytest.approx(1)


def test_the_default_figure_draws_words_rows_and_grids(make, as_new_studies):
    path = make(
        sets='study = "take.periods"\nmoves = [[1, 2], [2, 5, 7], [1, 4, 10]]',
        table='study = "cribbage.survivors"\nmax_total = 10',
        grid='study = "jenga.exact"\nlayers = [3, 4]\nstore = ["row_density"]',
    )
    periods = default_panels(path, "sets")["period"]
    assert [tick.get_text() for tick in periods.get_xticklabels()] == ["1,2", "2,5,7", "1,4,10"]
    assert list(periods.lines[0].get_ydata()) == [3, 22, 11]

    assert list(default_panels(path, "table")["total"].lines[0].get_ydata()) == [3, 4, 9, 10]

    grid = default_panels(path, "grid", layers="4")["row"]
    assert "layers = 4" in grid.get_title()
    expected = stored(path, "grid").row_density.sel(layers=4).transpose("row", "turn")
    np.testing.assert_array_equal(grid.images[0].get_array(), expected)


def test_the_default_figure_leaves_out_codes_and_exact_scales(make, as_new_studies):
    path = make(map=MAP + "multiplier = [2, 3]\n" + SQUARE.format(3))
    counts = {"cleared", "bust", "cycle", "undecided"}
    assert {label.split()[0] for label in default_panels(path, "map")} == counts | {
        "games",
        "period",
    }


def test_a_sweep_with_nothing_to_draw_is_named_and_the_rest_are_drawn(make, as_new_studies, capsys):
    path = make(
        empty='study = "cribbage.survivors"\n' + SMALLEST["cribbage.survivors"],
        single='study = "take.periods"\n' + SMALLEST["take.periods"],
    )
    cli.plot(
        argparse.Namespace(file=path, sweep=None, at=[], output=None, format="pdf,png", width=None)
    )
    printed, warned = capsys.readouterr()
    (line,) = warned.splitlines()
    assert "sweep 'empty' has no figure" in line
    assert printed.split() == [str(path.with_name(f"made-single.{end}")) for end in ("pdf", "png")]


def test_the_command_writes_pdf_and_png_and_takes_names_as_text(make, plot, tmp_path):
    name = "é $x^^2$"
    make(**{name: MAP + 'multiplier = ["4/3", 2]\nrounding = "up"\n' + SQUARE.format(9)})
    done = plot("made.h5", "--at", "multiplier=4/3", name, "-o", "my figures")
    stem = f"my figures/made-{name}-multiplier=4_3"
    assert done.stdout.splitlines() == [f"{stem}.pdf", f"{stem}.png"]
    assert (tmp_path / f"{stem}.pdf").read_bytes().startswith(b"%PDF")
    assert (tmp_path / f"{stem}.png").read_bytes().startswith(b"\x89PNG")


def test_what_a_user_adds_to_the_file_is_passed_over(make, plot):
    path = make(s=MAP + SQUARE.format(3))
    with h5py.File(path, "r+") as file:
        file.create_group("notes")
        file["s/fit"] = np.ones((2, 5))
    assert plot(path).stdout.count("made-s.") == 2


def test_mistakes_get_one_line_with_the_choices(make, plot, tmp_path):
    whole = make(map=MAP + "multiplier = [2, 3]\n" + SQUARE.format(9)).read_bytes()
    (tmp_path / "cut.h5").write_bytes(whole[: len(whole) // 2])
    h5py.File(tmp_path / "foreign.h5", "w").close()
    for arguments, status, complaint in [
        (["made.h5", "mop"], 2, "the file has map"),
        (["made.h5", "--at", "multiplier=5"], 2, "it has 2, 3"),
        (["made.h5", "--at", "layers=5"], 2, "multiplier"),
        (["made.toml"], 1, "not a result file"),
        (["cut.h5"], 1, "damaged"),
        (["foreign.h5"], 1, "not a Parlour result"),
    ]:
        (line,) = plot(*arguments, status=status).stderr.splitlines()
        assert complaint in line
    assert not list(tmp_path.glob("*.png"))


def test_memory_does_not_grow_with_a_map_or_its_scales(make, tmp_path):
    # Loaded whole, the scale of b alone would be 400 MB.
    make(map=MAP + 'multiplier = 3\na = 1\nb = { from = 1, to = 5e7 }\nstore = ["outcome"]')
    # In a fresh process, whose only child is the plot.
    measure = (
        "import resource as r, subprocess as s, sys; s.run(sys.argv[1:], check=True);"
        "print(r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss)"
    )
    command = [sys.executable, "-c", measure, ROOT / "scripts/plot", "made.h5"]
    kilobytes = int(subprocess.check_output(command, cwd=tmp_path).split()[-1])
    assert kilobytes < 400_000
