"""What --dry-run says of memory, disk and shards. `scripts/bench --table estimates` tries times."""

import json
import re

import pytest

SMALL = "[sweep.s]\nstudy = 'jenga.exact'\nlayers = 3\n"
PRECISE = "[sweep.s]\nstudy = 'jenga.random'\nprecision = 1e-3\ntowers = 1e12\n"


def estimate(parlour, config, *options):
    report = parlour("run", parlour.write("c.toml", config), "--dry-run", "--json", *options)
    return json.loads(report.stdout)["all"]


def peak_of_run(parlour):
    parlour("run", "c.toml", "--threads", 2, launcher=["/usr/bin/time", "-f", "%M", "-o", "peak"])
    return 1024 * int((parlour.folder / "peak").read_text())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("config", "most_bytes"),
    [
        ("".join(SMALL.replace(".s]", f".s{i}]") for i in range(1000)), 100e6),
        (
            "[sweep.s]\nstudy = 'cribbage.census'\nrounding = 'up'\n"
            f"total = {[3 * i + i % 2 + 2 for i in range(300_000)]}",
            200e6,
        ),
    ],
    ids=["sweeps", "list"],
)
def test_many_sweeps_and_long_lists_take_the_memory_that_was_estimated(parlour, config, most_bytes):
    said = estimate(parlour, config, "--threads", 2)
    peak = peak_of_run(parlour)
    assert peak < most_bytes
    assert 1 / 2 < said["memory_bytes"] / peak < 2


@pytest.mark.slow
@pytest.mark.parametrize(
    "keys",
    [
        "study = 'jenga.random'\nlayers = [3, 4, 5, 6, 7, 8, 9, 10, 90]\ntowers = 2e4\n"
        "store = ['row_density']",
        "study = 'cribbage.map'\na = { from = 1, to = 2e4 }\nb = { from = 1, to = 2e4 }\n"
        "bins = 1500\nstore = []",
    ],
    ids=["padding", "bins"],
)
def test_the_estimate_of_disk_knows_that_zeros_are_cheap(parlour, keys):
    said = estimate(parlour, f"[sweep.s]\n{keys}")
    parlour("run", "c.toml")
    assert 1 / 2 < said["disk_bytes"] / (parlour.folder / "c.h5").stat().st_size < 2


@pytest.mark.slow
def test_a_table_that_is_stored_only_at_its_end_counts_in_full(parlour):
    config = "[sweep.s]\nstudy = 'take.piles'\nmoves = 'primes'\npile = { from = 0, to = 1e8 }"
    said = estimate(parlour, config)
    assert (said["lower_bound"], said["upper_bounds"]) == (False, [])
    assert 1 / 2 < said["disk_bytes"] / 106e6 < 2


@pytest.mark.slow
def test_a_search_of_unknown_length_is_estimated_as_at_least(parlour):
    config = "[sweep.s]\nstudy = 'cribbage.map'\nmultiplier = 1.999999\nrounding = 'up'\n"
    config += "a = 1e18\nb = { from = 1, to = 32 }\nmax_games = '2^31-1'"
    report = parlour("run", parlour.write("c.toml", config), "--dry-run").stdout
    assert re.search(r"at least [\d.]+ s of processor time", report)


def test_a_table_of_unknown_length_is_estimated_as_at_most(parlour):
    config = "[sweep.s]\nstudy = 'take.census'\nlargest_move = 16\nstore = ['period_table']"
    said = estimate(parlour, config)
    assert "disk_bytes" in said["upper_bounds"]
    assert re.search(r"at most [\d.]+ kB\n", parlour("run", "c.toml", "--dry-run").stdout)
    parlour("run", "c.toml")
    assert (parlour.folder / "c.h5").stat().st_size < said["disk_bytes"]


def test_one_shard_does_all_of_a_point_with_a_precision(parlour):
    whole = estimate(parlour, PRECISE)["blocks"]
    shards = [estimate(parlour, PRECISE, "--shard", f"{i}/3") for i in range(3)]
    assert sorted(shard["blocks"] for shard in shards) == [0, 0, whole]
    for i, shard in enumerate(shards):
        assert (shard["longest_block_seconds"] > 0) == (shard["blocks"] > 0)
        report = parlour("run", "c.toml", "--dry-run", "--shard", f"{i}/3").stdout
        assert "sweep.s has work for only 1 of the 3 shards" in report


def test_a_precision_counts_the_blocks_that_it_needs_and_not_those_of_its_cap(parlour):
    far, near = (estimate(parlour, PRECISE.replace("1e12", cap)) for cap in ("1e12", "1e6"))
    assert 0 < far["blocks"] == near["blocks"]
