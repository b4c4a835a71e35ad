"""Linked axes, seeds, common random numbers and metadata."""

import csv
import json
import random

import h5py
import numpy as np
import pytest
import xarray as xr
from examples import (
    EXAMPLES,
    SAMPLES,
    SUMMED_OVER,
    assert_same,
    axes_in,
    datasets_in,
    each_of,
    run_sweep,
    write_sweep,
)

NOISY = {
    "study": "jenga.physical",
    "placement_sd_mm": 1,
    "drag_sd_mm": 1,
    "tremor_sd_deg": 0.5,
    "towers": 2000,
}


def assert_works_everywhere(parlour, name):
    """Shards, `verify`, `export` and the stored config all agree with NAME.h5."""
    digests = parlour.digests(f"{name}.h5")
    for shard in range(3):
        parlour("run", f"{name}.toml", "--shard", f"{shard}/3", "-o", f"{shard}.part")
    parlour("merge", "2.part", "0.part", "1.part", "-o", "merged.h5")
    assert parlour.digests("merged.h5") == digests
    parlour("verify", f"{name}.h5")
    with h5py.File(parlour.folder / f"{name}.h5") as file:
        parlour.write("stored.toml", file["config"].asstr()[()])
    parlour("run", "stored.toml", "-o", "stored.h5", "--threads", 3)
    assert parlour.digests("stored.h5") == digests


@pytest.mark.parametrize("study", each_of(EXAMPLES))
def test_each_linked_point_is_the_grid_s(parlour, study):
    grid = run_sweep(parlour, "grid", EXAMPLES[study])
    axes = {name: values for name, values in axes_in(grid).items() if name not in SUMMED_OVER}
    if len(axes) < 2:
        keys = EXAMPLES[study] | {"together": list(axes)}
        assert "together" in parlour("run", write_sweep(parlour, "one", keys), status=2).stderr
        return
    first, second = sorted(axes, key=lambda name: -len(axes[name]))[:2]
    pairs = [(i, j) for i in range(len(axes[first])) for j in range(len(axes[second]))]
    pairs = random.Random(1).sample(pairs, min(5, len(pairs)))
    design = {
        "together": [second, first],
        first: [axes[first][i] for i, _ in pairs],
        second: [axes[second][j] for _, j in pairs],
    }
    linked = run_sweep(parlour, "linked", EXAMPLES[study] | design)
    on_grid, compared = datasets_in(grid), 0
    for name, (values, dimensions) in datasets_in(linked).items():
        if name not in on_grid or "point" not in dimensions:
            continue
        whole, grid_dimensions = on_grid[name]
        for point, (i, j) in enumerate(pairs):
            at = xr.DataArray(whole, dims=grid_dimensions)
            at = at.isel({first: i, second: j}, missing_dims="ignore").values
            found = np.take(values, point, dimensions.index("point"))
            # A table such as a histogram is as long as its longest point needs.
            assert_same(found, at[tuple(map(slice, np.shape(found)))], name)
            compared += 1
    assert compared > 0
    with xr.open_dataset(linked, group="s", engine="h5netcdf") as data:
        assert data[first].dims == ("point",)
        assert {first, second} <= set(data.coords)
    assert_works_everywhere(parlour, "linked")


def test_a_list_of_starts_has_the_map_s_outcomes(parlour):
    keys = {"study": "cribbage.map", "multiplier": [2, 3], "bins": 1}
    span = {"from": 1, "to": 9}
    grid = datasets_in(run_sweep(parlour, "grid", keys | {"a": span, "b": span}))
    a, b = np.array([1, 9, 3, 3]), np.array([3, 7, 5, 6])
    starts = {"together": ["a", "b"], "a": a.tolist(), "b": b.tolist()}
    linked = datasets_in(run_sweep(parlour, "linked", keys | starts))
    assert_same(linked["games"][0], grid["games"][0][..., a - 1, b - 1], "games")
    assert_works_everywhere(parlour, "linked")


@pytest.mark.parametrize("study", each_of(SAMPLES))
@pytest.mark.parametrize("common", [False, True])
def test_each_seed_s_slice_is_the_plain_run(parlour, study, common):
    keys = EXAMPLES[study] | {SAMPLES[study]: 5000, "common_random_numbers": common}
    seeds = datasets_in(run_sweep(parlour, "seeds", keys | {"seed": [7, 3]}))
    for index, seed in enumerate([7, 3]):
        plain = datasets_in(run_sweep(parlour, f"plain{seed}", keys, top=f"seed = {seed}"))
        sliced = [name for name in plain if seeds[name][1][0] == "seed"]
        assert len(sliced) > 3
        for name in sliced:
            assert_same(seeds[name][0][index], plain[name][0], name)
    assert_works_everywhere(parlour, "seeds")


def test_replay_and_export_find_a_linked_point(parlour):
    design = {"together": ["seed", "drag_sd_mm"], "seed": [4, 4, 5], "drag_sd_mm": [1, 2, 2]}
    path = run_sweep(parlour, "d", NOISY | design | {"store": ["turns"]})
    found = datasets_in(path)
    turns = found["turns"][0].reshape(3, -1)
    replay = ["jenga", "replay", path, "s", "--json", "--at", "drag_sd_mm=2", "--tower"]
    for tower in range(5):
        game = json.loads(parlour(*replay, tower, "--at", "seed=5").stdout)
        assert game["turns"] == turns[2, tower]
    assert "seed" in parlour(*replay, 0, status=2).stderr
    rows = csv.DictReader(parlour("export", path, "s", "mean_turns").stdout.splitlines())
    exported = [[float(row[name]) for name in ("seed", "drag_sd_mm", "mean_turns")] for row in rows]
    assert_same(exported, np.transpose([[4, 4, 5], [1, 2, 2], turns.mean(axis=1)]), "the table")


def test_common_random_numbers_keep_each_point_s_distribution(parlour):
    keys = {"layers": [6, 9, 18], "policy": ["block", "remaining"]}
    exact = datasets_in(run_sweep(parlour, "exact", keys | {"study": "jenga.exact"}))
    keys |= {"study": "jenga.random", "towers": 200_000, "common_random_numbers": True}
    found = datasets_in(run_sweep(parlour, "common", keys))
    errors = (found["mean_turns"][0] - exact["mean_turns"][0]) / found["mean_turns_stderr"][0]
    assert np.abs(errors).max() < 4


@pytest.mark.slow
def test_common_random_numbers_make_a_difference_precise(parlour):
    def chances(common):
        keys = {"drag_sd_mm": [1, 1.001], "seed": list(range(20)), "common_random_numbers": common}
        found = datasets_in(run_sweep(parlour, f"c{common}", NOISY | keys))
        return found["mean_turns"][0].reshape(20, 2)

    apart, paired = chances(False), chances(True)
    assert np.diff(paired).std() < np.diff(apart).std() / 3
    assert abs(paired.mean() - apart.mean()) < 4 * apart.std() * np.sqrt(1 / 20 + 1 / 40)


@pytest.mark.parametrize(
    ("keys", "top", "cause"),
    [
        ({"drag_sd_mm": [1, 2], "tremor_sd_deg": [1, 2, 3]}, "", "3"),
        ({"drag_sd_mm": [1, 2, 1], "tremor_sd_deg": [1, 2, 1]}, "", "twice|repeat|same"),
        ({"together": ["drag_sd_mm", "towers"]}, "", "towers"),
        ({}, "[metadata]\nparlour_version = '7'", "parlour_version"),
        ({}, "seed = [1, 2]", "sweep"),
    ],
)
def test_a_bad_design_is_refused_with_its_cause(parlour, keys, top, cause):
    keys = NOISY | {"together": ["drag_sd_mm", "tremor_sd_deg"]} | keys
    message = parlour("run", write_sweep(parlour, "bad", keys, top), status=2).stderr
    assert any(word in message for word in cause.split("|")), message
    assert parlour.files() == ["bad.toml"]


def test_metadata_stays_text_and_is_no_part_of_a_result_s_identity(parlour):
    top = "seed = 1\n[metadata]\ntitle = '=1+1 $x$'\nkeywords = ['007', 'é']"
    plain = run_sweep(parlour, "plain", NOISY)
    titled = run_sweep(parlour, "titled", NOISY, top=top)
    assert parlour.digests(plain) == parlour.digests(titled)
    parlour("verify", titled)
    before = plain.read_bytes()
    assert "metadata" in parlour("run", "titled.toml", "-o", plain).stderr
    assert plain.read_bytes() == before
    parlour("run", "titled.toml", "-o", plain, "--reuse", plain)
    for shard in range(2):
        parlour("run", "titled.toml", "--shard", f"{shard}/2", "-o", f"{shard}.part")
    parlour("merge", "1.part", "0.part", "-o", "merged.h5")
    for path in (titled, plain, parlour.folder / "merged.h5"):
        with h5py.File(path) as file:
            assert file.attrs["title"] == "=1+1 $x$"
            assert list(file.attrs["keywords"]) == ["007", "é"]
