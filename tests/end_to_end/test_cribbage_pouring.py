"""cribbage.pouring, `cribbage solve` and the optional datasets, as a user meets them."""

import json
import re
import subprocess
from itertools import pairwise

import h5py
import pytest

POURING = '[sweep.s]\nstudy = "cribbage.pouring"\n'
RANDOM_MEANS = 'study = "cribbage.random"\nstarts = 5000\nstore = ["mean_games"]\n'
SURVIVORS = '[sweep.s]\nstudy = "cribbage.survivors"\nstore = ["starts"]\n'


def solve(parlour, *arguments):
    return json.loads(parlour("cribbage", "solve", *arguments, "--json").stdout)


@pytest.mark.parametrize(
    ("start", "multiplier", "games"),
    [
        ([13, 5, 9], 2, 6),
        ([7, 7], 2, 1),
        ([1, 8], 3, 2),
        pytest.param([64, 532, 7239, 14074], 2, 12, marks=pytest.mark.slow),
    ],
)
def test_solve_gives_a_way_by_the_rules(parlour, start, multiplier, games):
    way = solve(parlour, *start, "--multiplier", multiplier)
    assert way["games"] == games == len(way["states"]) - 1
    assert way["states"][0] == start
    assert [0 in state for state in way["states"]] == [False] * games + [True]
    for before, after in pairwise(way["states"]):
        (a, won), (b, left) = sorted(
            (pair for pair in zip(before, after, strict=True) if pair[0] != pair[1]),
            key=lambda pair: pair[0] - pair[1],
        )
        assert a <= b
        assert (won, left) == (multiplier * a, b - (multiplier - 1) * a)


@pytest.mark.parametrize("arguments", ["3 4", "4 5 6 --multiplier 3", "1 1e18"])
def test_solve_says_when_it_cannot_be_done(parlour, arguments):
    assert solve(parlour, *arguments.split()) == {"games": None, "states": []}
    assert "Nobody can be cleared" in parlour("cribbage", "solve", *arguments.split()).stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("5 0 13", "B: a holding of 0"),
        ("5", "2 to 8 players"),
        ("1 2 3 4 5 6 7 8 9", "2 to 8 players"),
        ("5 9.5 13", "whole"),
        ("5 9 13 --multiplier 5/2", "whole"),
        ("2^62 2^62 1", "past the limit"),
        pytest.param("1e17 3^35 7^20 11^15", "search's limit", marks=pytest.mark.slow),
    ],
)
def test_solve_refuses(parlour, arguments, cause):
    assert cause in parlour("cribbage", "solve", *arguments.split(), status=2).stderr


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        (POURING + "players = 4\ntotal = 3", "too little for 4 players"),
        (POURING + "multiplier = 2.5\ntotal = 9", "whole"),
        (POURING + "total = 1e9", "31.3 PB of memory"),
        (POURING + 'total = 9\nmin_games = 2\nstore = ["never"]', "min_games"),
    ],
)
def test_a_sweep_is_refused_before_any_work(parlour, config, cause):
    stderr = parlour("run", parlour.write("a.toml", config), status=2).stderr
    assert cause in stderr
    assert parlour.files() == ["a.toml"]


def test_shards_of_a_pruned_search_find_the_record(parlour):
    config = parlour.write(
        "a.toml", POURING + "players = 4\ntotal = { from = 4, to = 390 }\nmin_games = 7"
    )
    for shard in range(2):
        parlour("run", config, "--shard", f"{shard}/2", "-o", f"{shard}.part")
    parlour("merge", "0.part", "1.part", "-o", "a.h5")
    with h5py.File(parlour.folder / "a.h5") as file:
        assert file["s"].attrs["blocks"] > 2
        most, hardest = file["s/most_games"][0, 0], file["s/hardest_start"].asstr()[0, 0]
    assert (set(most[:383]), set(hardest[:383]), most[383]) == ({-1}, {""}, 7)
    assert solve(parlour, *hardest[383].split(","))["games"] == 7
    assert "passed" in parlour("verify", "a.h5").stdout


@pytest.mark.slow
def test_a_long_list_of_survivors_is_sized_before_the_search(parlour):
    config = parlour.write("a.toml", SURVIVORS + "multiplier = 10\nmax_total = 1e13")
    estimate = re.search(
        r"survivors .* ([\d.]+) kB$", parlour("run", config, "--dry-run").stdout, re.M
    )
    parlour("run", config)
    assert 0.7 < 1000 * float(estimate[1]) / (parlour.folder / "a.h5").stat().st_size < 2

    config = parlour.write("b.toml", SURVIVORS + "max_total = 5e13")
    refusal = parlour("run", config, status=2, launcher=("prlimit", "--as=4000000000"))
    assert "of memory" in refusal.stderr


@pytest.mark.slow
def test_a_list_of_survivors_that_outgrows_the_disk_is_refused(parlour):
    (parlour.folder / "disk").mkdir()
    private = ["unshare", "--mount", "--map-root-user"]
    if subprocess.call([*private, "mount", "-t", "tmpfs", "none", parlour.folder / "disk"]) != 0:
        pytest.skip("this user cannot mount a small file system")
    parlour.write("list.toml", SURVIVORS + "max_total = 1e9")
    script = """
        mount -t tmpfs -o size=2m none disk || exit
        "$0" run list.toml -o disk/a.h5; echo "exit $?"; ls disk
        "$0" run list.toml -o disk/a.h5 --set sweep.s.max_total=1e5 -q >/dev/null; echo "exit $?"
    """
    run = parlour(launcher=[*private, "sh", "-c", script])
    assert run.stdout == "exit 2\nexit 0\n"
    assert "too large for the disk" in run.stderr


def test_survivors_are_listed_and_exported(parlour):
    parlour("run", parlour.write("a.toml", SURVIVORS + "max_total = 4"))
    with h5py.File(parlour.folder / "a.h5") as file:
        columns = [list(file[f"s/start_{name}"]) for name in ("total", "a", "games", "period")]
    assert columns == [[3, 3, 4, 4], [1, 2, 1, 3], [1, 1, 0, 0], [0, 0, 2, 2]]
    assert len(parlour("export", "a.h5", "s", "start_a").stdout.splitlines()) == 5


@pytest.mark.parametrize(
    ("keys", "axis"),
    [
        ('study = "cribbage.pouring"\nstore = ["games_histogram", "never"]', "total"),
        ('study = "cribbage.pouring"\nmin_games = 6', "total"),
        ('study = "cribbage.census"\nstore = ["mean_period", "cycles"]', "total"),
        (RANDOM_MEANS, "max_amount"),
        (RANDOM_MEANS + "histogram_length = 3", "max_amount"),
    ],
)
def test_reuse_gives_the_digests_of_a_fresh_run(parlour, keys, axis):
    sweep = f"[sweep.s]\nmultiplier = [2, 3]\n{keys}\n{axis} = "
    parlour("run", parlour.write("few.toml", sweep + "[27, 16, 105]"))
    config = parlour.write("more.toml", sweep + "[16, 27, 40]")
    parlour("run", config, "-o", "fresh.h5")
    log = parlour("run", config, "--reuse", "few.h5").stderr
    assert "warning" not in log
    assert parlour.digests("more.h5") == parlour.digests("fresh.h5")


def test_a_pruned_search_grows_by_reuse(parlour):
    sweep = '[sweep.s]\nstudy = "cribbage.pouring"\nplayers = 5\nmin_games = 4\ntotal = '
    parlour("run", parlour.write("few.toml", sweep + "{ from = 100, to = 160 }"))
    for name, totals in [("more", "{ from = 60, to = 180 }"), ("less", "{ from = 110, to = 150 }")]:
        config = parlour.write(f"{name}.toml", sweep + totals)
        assert "few.h5:/s has" in parlour("run", config, "--reuse", "few.h5").stderr
        parlour("run", config, "-o", f"{name}-fresh.h5")
        assert parlour.digests(f"{name}.h5") == parlour.digests(f"{name}-fresh.h5")
