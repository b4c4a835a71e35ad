"""`parlour.combine`. Its outcomes are compared with sweeps that were made in one piece."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import parlour as package
import pytest
import xarray as xr
from parlour import BadInput, combine, sweep
from test_python_results import drawn, in_a_folder_of_its_own  # noqa: F401

pytestmark = pytest.mark.slow

FALLS = {"placement_sd_mm": 2, "drag_sd_mm": 1, "tremor_sd_deg": 0.5, "towers": 50, "layers": 6}
# A study, an axis, its values in each of two items, and the keys that the items share.
HALVES = [
    ("cribbage.map", "multiplier", [3], [2], {"a": range(1, 9), "b": range(1, 9), "bins": 2}),
    ("cribbage.census", "total", [9, 2**61], [9, 12], {}),
    ("cribbage.survivors", "multiplier", [4], [3, 4], {"max_total": 99, "store": ["starts"]}),
    ("cribbage.pouring", "total", [5, 6], [27], {"store": ["games_histogram"]}),
    ("jenga.random", "layers", [3], [7], {"towers": 20, "store": ["row_density", "turns"]}),
    ("jenga.exact", "layers", [3], [7], {"store": ["closed_form_row_density"]}),
    ("jenga.fairness", "random_move_first", [0.5], [0.25], {"layers": [3, 4]}),
    ("jenga.physical", "thickness_sd_mm", [0], [0.1], FALLS),
    (
        "take.census",
        "family",
        ["all"],
        ["symmetric"],
        {"largest_move": 5, "store": ["period_table"]},
    ),
]


@pytest.mark.parametrize(("study", "axis", "first", "second", "keys"), HALVES)
def test_two_halves_give_the_whole(study, axis, first, second, keys):
    halves = [sweep(study, **{axis: values}, **keys) for values in (first, second)]
    whole = sweep(study, **{axis: sorted({*first, *second})}, **keys)
    found = combine(halves)
    xr.testing.assert_equal(found, whole)
    assert [found[name].dtype for name in whole] == [whole[name].dtype for name in whole]
    assert "digest" not in found.attrs
    assert found.attrs.items() <= whole.attrs.items()
    xr.testing.assert_identical(combine([found, halves[0]]), found)


def towers(**keys):
    return sweep("jenga.random", **{"towers": 20} | keys)


def test_a_setting_or_seed_that_differs_becomes_a_variable():
    seed = 2**62 + 1
    items = [towers(layers=4, seed=seed), towers(layers=6, rules="open", towers=30, seed=2)]
    found = combine(items)
    grid = found.squeeze()
    np.testing.assert_array_equal(grid.towers, [[20, np.nan], [np.nan, 30]])
    assert [int(each) for each in np.diag(grid.seed)] == [seed, 2]
    np.testing.assert_array_equal(grid.turns_histogram.sum("turn", skipna=False), grid.towers)
    assert not {"towers", "seed"} & set(found.attrs)
    filled = combine([found, towers(layers=6, seed=3)]).squeeze()
    np.testing.assert_array_equal(filled.towers, [[20, np.nan], [20, 30]])


def test_a_config_seed_joins_an_axis_of_seeds():
    found = combine([towers(layers=4, seed=1), towers(layers=4, seed=[2, 3])])
    xr.testing.assert_equal(found, towers(layers=4, seed=[1, 2, 3]))


def test_results_paths_and_selections_are_items():
    halves = {name: {"study": "jenga.exact", "layers": n} for name, n in (("a", 3), ("b", [4, 5]))}
    result = package.run({"sweep": halves}, "made.h5")
    whole = sweep("jenga.exact", layers=[3, 4, 5])
    selections = [result["a"].squeeze(), *(result["b"].sel(layers=n).transpose() for n in (5, 4))]
    for items in result, [result], ["made.h5"], result.values(), selections:
        xr.testing.assert_equal(combine(items), whole)


def test_a_histogram_that_a_selection_has_cut_is_not_padded():
    cut = towers(layers=4).isel(turn=slice(3))
    assert combine([cut, towers(layers=5)]).turns_histogram.sel(layers=4, turn=3).isnull()


def test_a_last_cell_keeps_its_meaning():
    def starts(multiplier, length):
        keys = {"max_amount": 10**6, "starts": 200, "histogram_length": length}
        return sweep("cribbage.random", multiplier=multiplier, **keys)

    for short, kept in (3, 3), (60, 99):
        found = combine([starts(3, short), starts(4, 99)])
        xr.testing.assert_equal(found, starts([3, 4], kept))
        assert found.histogram_length == kept


def test_sums_over_other_values_are_left_out():
    found = combine(sweep("take.piles", pile=piles) for piles in (range(6), range(6, 12)))
    xr.testing.assert_equal(found, sweep("take.piles", pile=range(12)).drop_vars("losing_piles"))


def test_survivors_say_how_far_each_multiplier_was_searched():
    limits = (3, 30), (3, 90), (4, 20)
    found = combine(sweep("cribbage.survivors", multiplier=m, max_total=n) for m, n in limits)
    assert set(zip(found.multiplier.values, found.max_total.values, strict=True)) == set(limits[1:])


def test_multipliers_that_are_the_same_float_stay_apart():
    def census(multiplier):
        return sweep("cribbage.census", multiplier=multiplier, rounding="up", total=1000)

    both = ["10/3", f"{10**17 + 1}/{3 * 10**16}"]
    np.testing.assert_array_equal(combine(map(census, both)).cleared, census(both).cleared)


def test_linked_points_join_each_other_and_grids():
    table = pd.DataFrame({"layers": [4, 6, 4, 5], "side_chance": [1, 0.5, 1, 1]}, list("wxyz"))
    found = combine([towers(points=table[:1]), towers(points=table[1:])])
    xr.testing.assert_equal(found, towers(points=table))
    more = combine([towers(points=table), towers(layers=[6, 7], side_chance=0.5)])
    points = {"layers": [4, 6, 5, 7], "side_chance": [1, 0.5, 1, 0.5]}
    xr.testing.assert_equal(more, towers(points=points))
    assert package.plot(more)


def test_what_cannot_be_joined_is_refused():
    first = towers(layers=[4, 5], seed=1)
    with xr.set_options(keep_attrs=True):
        twice = first * 2
    for other, complaint in [
        (towers(layers=5, seed=2), "disagree at layers = 5, .* in item 1"),
        (sweep("jenga.exact"), "the study of item 0"),
        (first.assign_attrs(model_version=9), "model_version"),
        (twice, "has been computed"),
        (first.sel(layers=4, drop=True), "at which layers"),
        (xr.concat([first, first], "run"), "dimension run"),
        (first.mean_turns, "give a Result"),
    ]:
        with pytest.raises(BadInput, match=complaint):
            combine([first, other])
    with pytest.raises(BadInput, match="nothing to join"):
        combine([])


def test_a_combination_is_drawn_as_the_whole_is():
    found = combine([towers(layers=[3, 4]), towers(layers=5)])
    assert drawn(package.plot(found)) == drawn(package.plot(towers(layers=[3, 4, 5])))


def test_a_gap_is_drawn_as_no_value():
    keys = {"b": range(1, 5)}
    maps = [sweep("cribbage.map", multiplier=m, a=a, **keys) for m, a in ((2, [1, 2]), (3, [3]))]
    (figure,) = package.plot(combine(maps))
    gaps = [np.ma.getmaskarray(panel.images[0].get_array())[0].tolist() for panel in figure.axes]
    assert gaps == [[False, False, True], [True, True, False]]

    totals = (3, range(3, 9)), (4, range(4, 20))
    (figure,) = package.plot(
        combine(sweep("cribbage.pouring", players=n, total=t) for n, t in totals)
    )
    assert {"> 8", "> 19"} <= {text.get_text() for text in figure.axes[0].texts}

    plt.close("all")
    apart = [towers(layers=4), towers(layers=6, rules="open")]
    (figure,) = package.plot(combine(apart))
    labels = {text.get_text() for text in figure.axes[0].get_legend().texts}
    assert labels - {"sampled"} == {"4, official", "6, open"}
