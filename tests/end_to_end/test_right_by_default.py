"""No default gives a misleading number, and a value that looks like another is not taken for it."""

import h5py
import numpy as np
import pytest
from examples import datasets_in, run_sweep, write_sweep

NEAR_DOUBLING = {"study": "cribbage.random", "rounding": "nearest", "max_amount": 1e18}


def only_values(path):
    return {
        name: values.item() for name, (values, _) in datasets_in(path).items() if values.size == 1
    }


def attribute(path, name):
    with h5py.File(path) as file:
        return file["s"].attrs[name]


@pytest.mark.slow
def test_the_default_limit_decides_long_games(parlour):
    keys = NEAR_DOUBLING | {"multiplier": 2.000002, "starts": 128, "store": ["mean_games"]}
    found = only_values(run_sweep(parlour, "long", keys))
    assert found["ending_chance"] == 1
    assert abs(found["mean_games"] - 1_000_001) < 4 * found["mean_games_stderr"]


@pytest.mark.parametrize(
    ("multiplier", "limit"),
    [
        ([1.999999, 2, 3], 1_000_000),
        ([3, 2.000001, 2.5], 80_000_040),
        ({"from": 2.00003, "to": 1.9, "step": -0.00002}, 8_000_040),
        ("2000000001/1000000000", 2**31 - 1),
    ],
)
def test_the_default_limit_follows_the_multiplier_nearest_above_doubling(
    parlour, multiplier, limit
):
    keys = {"study": "cribbage.map", "multiplier": multiplier, "a": 1, "b": 2, "rounding": "down"}
    assert attribute(run_sweep(parlour, "map", keys), "max_games") == limit


def test_undecided_starts_widen_the_interval_and_leave_no_mean(parlour):
    keys = NEAR_DOUBLING | {"multiplier": 2.001, "starts": 1024, "max_games": 1000}
    path = run_sweep(parlour, "short", keys | {"store": ["mean_games"]})
    found = only_values(path)
    assert found["ending_chance_low95"] < found["ending_chance"] < 0.5
    assert found["ending_chance_high95"] == 1
    assert np.isnan([found["mean_games"], found["mean_games_stderr"]]).all()
    findings = attribute(path, "findings")
    assert f"{found['undecided']} starts are undecided within max_games = 1,000" in findings
    parlour("verify", path)
    precise = only_values(run_sweep(parlour, "precise", keys | {"starts": 2048, "precision": 0.2}))
    assert (precise["samples"], precise["precision_met"]) == (2048, 0)


def test_undecided_starts_that_cannot_end_change_nothing(parlour):
    keys = NEAR_DOUBLING | {"multiplier": 1.5, "starts": 1024, "max_games": 100}
    found = only_values(run_sweep(parlour, "below", keys))
    assert found["undecided"] == 1024
    assert found["ending_chance_high95"] < 0.005


def test_undecided_sets_are_named_in_the_findings(parlour):
    keys = {"study": "take.census", "move_count": 3, "largest_move": 12, "max_piles": 20}
    assert "max_piles = 20 leaves" in attribute(run_sweep(parlour, "sets", keys), "findings")


def test_a_mean_does_not_stop_because_its_first_samples_agree(parlour):
    tower = {"layers": 2, "side_chance": 0.0005}
    exact = only_values(run_sweep(parlour, "exact", tower | {"study": "jenga.exact"}))["mean_turns"]
    keys = {"study": "jenga.random", "precision": 0.0005, "towers": 1e9}
    found = datasets_in(run_sweep(parlour, "rare", tower | keys | {"seed": {"from": 1, "to": 400}}))
    errors = np.abs(found["mean_turns"][0] - exact)
    assert (found["mean_turns_stderr"][0] > 0).all()
    assert np.mean(errors <= 1.96 * found["mean_turns_stderr"][0]) > 0.91


@pytest.mark.parametrize("precision", [1, 5])
def test_a_precision_that_reads_as_a_percentage_is_refused(parlour, precision):
    config = write_sweep(
        parlour, "c", {"study": "jenga.random", "towers": 1, "precision": precision}
    )
    assert "write 0.05 for 5%" in parlour("run", config, status=2).stderr


def census(multiplier):
    return {"study": "cribbage.census", "multiplier": multiplier, "rounding": "up", "total": 1000}


def test_a_printed_float_means_its_fraction(parlour):
    printed = run_sweep(parlour, "printed", census(10 / 3))
    assert only_values(printed)["cleared"] == 22
    assert parlour.digests(printed) == parlour.digests(run_sweep(parlour, "exact", census("10/3")))
    quoted = run_sweep(parlour, "quoted", census("33333333333333335/10000000000000000"))
    assert only_values(quoted)["cleared"] == 0
    parlour("verify", quoted)


@pytest.mark.parametrize(
    "multiplier", [[1.5, 2.0000000000000004], {"from": 2.0000000000000004, "to": 3, "step": 0.5}]
)
def test_a_float_that_just_misses_a_fraction_is_refused(parlour, multiplier):
    refusal = parlour("run", write_sweep(parlour, "c", census(multiplier)), status=2).stderr
    assert "2.0000000000000004 is almost 2" in refusal
    assert "round" in refusal


def test_a_seed_that_would_change_nothing_is_refused_and_not_shown(parlour):
    config = write_sweep(parlour, "c", {"study": "jenga.random", "seed": 1, "towers": 100})
    assert "--set sweep.s.seed=2" in parlour("run", config, "--set", "seed=2", status=2).stderr
    parlour("run", config, "--set", "sweep.s.seed=2")
    assert "with seed" not in parlour("info", "c.h5").stdout
    plain = run_sweep(parlour, "plain", {"study": "jenga.random", "towers": 100}, "--set", "seed=2")
    assert "with seed 2" in parlour("info", plain).stdout


@pytest.mark.parametrize(("thickness", "is_said"), [(0, True), ([0, 0.1], True), (0.1, False)])
def test_the_findings_say_where_feeling_is_random(parlour, thickness, is_said):
    hand = {"placement_sd_mm": 1, "drag_sd_mm": 1, "tremor_sd_deg": 1, "layers": 3, "towers": 16}
    keys = {"study": "jenga.physical", "first_player": "feeling", "thickness_sd_mm": thickness}
    findings = attribute(run_sweep(parlour, "feel", hand | keys), "findings")
    assert ("`feeling` plays exactly as `random` does" in findings) == is_said
