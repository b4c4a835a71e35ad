"""The figures of linked axes, seeds, precision and snapshots, and the values that they hold."""

import io

import h5py
import numpy as np
import pytest
import xarray as xr
from parlour import BadInput
from parlour.plots import default, linked
from parlour.plots import sweep as sweep_module
from parlour.plots.figures import figures_of
from parlour.plots.result import open_result

pytestmark = [
    pytest.mark.slow,
    pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning"),
]

PHYSICAL = 'study = "jenga.physical"\ntremor_sd_deg = 0.5\n'
DESIGN = (
    PHYSICAL + 'together = ["placement_sd_mm", "drag_sd_mm"]\ntowers = 200\n'
    "placement_sd_mm = [1, 0.5, 1, 1]\ndrag_sd_mm = [2, 1, 0.5, 1]\n"
)
# A sampled study's keys, the panel that shows its seeds' spread, and the dataset there.
SEEDED = {
    "jenga.random": ("layers = [4, 5, 6]\ntowers = 50", 1, "mean_turns"),
    "jenga.physical": (
        "placement_sd_mm = 1\ndrag_sd_mm = [1, 2]\ntremor_sd_deg = 0.5\ntowers = 50",
        0,
        "fall_chance",
    ),
    "cribbage.random": ("max_amount = [8, 16]\nstarts = 50", 0, "ending_chance"),
}
LINKED = [
    ("cribbage.map", {"a": [1, 7, 7], "b": [3, 9, 2]}, "multiplier = [2, 3]"),
    ("cribbage.map", {"a": [1, 7], "b": [3, 9]}, "store = []"),
    ("cribbage.map", {"multiplier": [1.5, 2.5], "rounding": ["up", "down"]}, "a = [1, 2]\nb = 3"),
    ("cribbage.census", {"multiplier": [2, 3], "total": [8, 9]}, ""),
    ("cribbage.random", {"seed": [7, 3], "max_amount": [9, 99]}, "starts = 9\nprecision = 0.5"),
    ("jenga.random", {"seed": [1, 2], "layers": [3, 4]}, 'towers = 9\nstore = ["row_density"]'),
    ("jenga.exact", {"layers": [3, 4], "rules": ["open", "official"]}, ""),
    ("jenga.fairness", {"random_move_first": [0, 1], "random_move_second": [1, 0]}, ""),
    ("take.piles", {"moves": [[1, 2], [2, 5]], "convention": ["normal", "misere"]}, "pile = 9"),
    ("take.fairness", {"random_move_first": [0, 1], "random_move_second": [1, 0]}, "pile = 9"),
    ("take.periods", {"moves": [[1, 2], [2, 5]], "sequence": ["wins", "grundy"]}, ""),
    ("take.census", {"move_count": [1, 2], "largest_move": [4, 5]}, ""),
]


@pytest.fixture
def make(parlour):
    def run(keys):
        parlour("run", parlour.write("made.toml", f"[sweep.s]\n{keys}\n"))
        return parlour.folder / "made.h5"

    return run


def figures(path, name="s", **at):
    with open_result(path) as file:
        (sweep,) = (each for each in file if each.name == name)
        return dict(figures_of(sweep.at(at), file))


def stored(path, name="s"):
    return xr.load_dataset(path, group=name, engine="h5netcdf").squeeze()


def row_of(figure, label):
    return [panel for panel in figure.axes if panel.get_ylabel().startswith(label)]


def caption(figure):
    return figure.texts[-1].get_text()


def dots(panel):
    return sorted(map(tuple, panel.lines[0].get_xydata()))


def bars(panel):
    """The low and the high end of each."""
    return np.array(panel.collections[0].get_segments())[:, :, 1].T


@pytest.mark.parametrize(("study", "together", "keys"), LINKED)
def test_every_study_draws_a_linked_sweep(make, study, together, keys):
    lists = "".join(f"{name} = {values}\n" for name, values in together.items())
    assert "" in figures(make(f'study = "{study}"\ntogether = {list(together)}\n{lists}{keys}'))


def test_linked_points_are_drawn_against_each_coordinate_with_their_intervals(make):
    path = make(DESIGN)
    data, figure = stored(path), figures(path)[""]
    row = row_of(figure, "fall chance")
    for panel, name in zip(row, ["placement_sd_mm", "drag_sd_mm"], strict=True):
        assert dots(panel) == sorted(zip(data[name].values, data.fall_chance.values, strict=True))
        np.testing.assert_allclose(bars(panel), [data.fall_chance_low95, data.fall_chance_high95])
    low, high = bars(row_of(figure, "mean turns")[0])
    np.testing.assert_allclose(high - low, 2 * 1.96 * data.mean_turns_stderr, rtol=1e-4)


@pytest.mark.parametrize("block", [2, 1 << 22])
def test_at_selects_linked_points_that_are_not_neighbours(make, monkeypatch, block):
    path = make(DESIGN + "seed = [4, 5]")
    monkeypatch.setattr(sweep_module, "BLOCK", block)
    chosen = stored(path).sel(seed=5).isel(point=[0, 2, 3])
    with open_result(path) as file:  # only the first figure, as small blocks are slow
        _, figure = next(figures_of(file[0].at({"placement_sd_mm": "1", "seed": "5"}), file))
    panel = row_of(figure, "fall chance")[1]
    assert dots(panel) == sorted(zip([2, 0.5, 1], chosen.fall_chance.values, strict=True))
    assert "seed = 5" in caption(figure)
    with pytest.raises(BadInput, match=r"at placement_sd_mm=0.5, drag_sd_mm has no value 2"):
        figures(path, placement_sd_mm="0.5", drag_sd_mm="2")


def test_a_long_list_of_starts_is_thinned_and_says_so(make, monkeypatch):
    ranges = "a = { from = 1, to = 90 }\nb = { from = 11, to = 100 }"
    path = make(f'study = "cribbage.map"\ntogether = ["a", "b"]\n{ranges}')
    monkeypatch.setattr(linked, "MOST_DOTS", 30)
    figure, data = figures(path)[""], stored(path).isel(point=slice(0, None, 3))
    assert "30 of 90 points" in figure.texts[0].get_text()
    panel = row_of(figure, "outcome")[1]
    assert dots(panel) == list(zip(data.b.values, data.outcome.values, strict=True))
    assert panel.get_yticklabels()[0].get_text() == "cleared"


@pytest.mark.parametrize("study", SEEDED)
def test_seeds_are_drawn_as_a_mean_and_its_spread(make, study):
    keys, place, dataset = SEEDED[study]
    path = make(f'study = "{study}"\nseed = [1, 2, 3, 4]\n{keys}')
    values, panel = stored(path)[dataset], figures(path)[""].axes[place]
    mean, spread = values.mean("seed"), values.std("seed", ddof=1)
    np.testing.assert_allclose(panel.lines[-1 if place else 0].get_ydata(), mean)
    np.testing.assert_allclose(bars(panel), [mean - spread, mean + spread], atol=1e-6)
    assert "standard deviation of the seeds" in panel.get_title().replace("\n", " ")
    assert "seed = 3" in caption(figures(path, seed="3")[""])


def test_the_default_figure_pools_seeds_even_if_they_are_the_longest_axis(make):
    path = make('study = "jenga.random"\nseed = [1, 2, 3]\nlayers = [4, 5]\ntowers = 50')
    with open_result(path) as (sweep,):
        (panel,) = default.figure_of(sweep, ["mean_turns"]).axes
    np.testing.assert_allclose(panel.lines[0].get_ydata(), stored(path).mean_turns.mean("seed"))


def test_a_seed_without_samples_is_left_out_of_the_mean(make):
    path = make(PHYSICAL + "seed = [1, 2, 3]\nplacement_sd_mm = 1\ndrag_sd_mm = 1\ntowers = 50")
    with h5py.File(path, "r+") as file:
        file["s/mean_turns"][0] = np.nan  # as in an early snapshot
    rest = stored(path).mean_turns.values[1:]
    with open_result(path) as (sweep,):
        assert sweep.mean("mean_turns", {}) == pytest.approx(rest.mean())
        assert sweep.deviation("mean_turns", {}) == pytest.approx(rest.std(ddof=1))


def test_counts_of_unequal_samples_give_way_to_the_chance(make):
    keys = 'together = ["multiplier", "max_amount"]\nmultiplier = [2, 3]\nmax_amount = [9, 99]'
    path = make(f'study = "cribbage.random"\n{keys}\nstarts = 1e5\nprecision = 0.05')
    labels = {panel.get_ylabel() for panel in figures(path)[""].axes}
    assert labels == {"ending chance", "precision met", "samples"}


def test_lengths_are_chances_when_seeds_stop_at_different_samples(make):
    keys = "seed = [1, 2, 3]\nlayers = [3, 9]\ntowers = 1e5\nabsolute_precision = 0.03"
    path = make(f'study = "jenga.random"\n{keys}')
    data = stored(path)
    assert len(np.unique(data.samples)) > 1
    chances = data.turns_histogram.sum("seed") / data.samples.sum("seed")
    for line, expected in zip(figures(path)[""].axes[0].lines, chances.values, strict=True):
        np.testing.assert_allclose(line.get_ydata(), expected[line.get_xdata()])


def test_every_figure_of_a_snapshot_says_so(parlour):
    config = (
        '[sweep.s]\nstudy = "jenga.random"\nseed = [1, 2]\nlayers = [4, 5, 6]\ntowers = 1e12\n'
        'store = ["row_density"]\n'
    )
    parlour.run_out_of_time("run", parlour.write("long.toml", config), "--threads", 1)
    parlour("snapshot", "long.h5", "-o", "peek.h5")
    drawn = figures(parlour.folder / "peek.h5")
    assert list(drawn) == ["", ".density"]
    for figure in drawn.values():
        figure.savefig(io.BytesIO(), format="png", dpi=20)
        assert "snapshot" in figure.texts[0].get_text()
