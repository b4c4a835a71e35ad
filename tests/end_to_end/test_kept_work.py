"""No ordinary step loses saved work, or takes a damaged file for a finished one."""

import re
import shutil
import stat

import h5py
import numpy as np
import pytest
from conftest import wait_until
from examples import datasets_in, run_sweep, write_sweep

TOWERS = {"study": "jenga.random", "layers": [6, 9], "towers": 50_000}


def stop_early(parlour, *command):
    """Kills a run once it has saved more, and gives the number of its saved blocks."""
    folder = f"{command[command.index('-o') + 1]}.partial"
    before = parlour.blocks_saved(folder)
    run = parlour.start(*command)
    wait_until(lambda: parlour.blocks_saved(folder) > before, run)
    run.terminate()
    assert run.wait() == 75
    return parlour.blocks_saved(folder)


def drop_the_links(parlour, pattern="reused-*"):
    """As on a file system that has none."""
    for link in parlour.folder.glob(f"*.partial/{pattern}"):
        link.unlink()


@pytest.fixture
def growing(parlour):
    """The command of a stopped run that reused old.h5, less that option."""
    run_sweep(parlour, "old", TOWERS)
    command = ["run", write_sweep(parlour, "more", TOWERS | {"towers": 1e13}), "-o", "new.h5"]
    stop_early(parlour, *command, "--reuse", "old.h5")
    return command


@pytest.mark.parametrize("options", [[], ["--overwrite"], ["--reuse", "old.h5", "--overwrite"]])
def test_a_run_carries_on_after_its_reused_file_is_replaced(parlour, growing, options):
    saved = parlour.blocks_saved("new.h5.partial")
    run_sweep(parlour, "old", TOWERS | {"layers": 12}, "--overwrite")
    log = parlour.run_out_of_time(*growing, *options)
    assert f"{saved} of " in log
    assert parlour.blocks_saved("new.h5.partial") > saved


def test_a_run_whose_reused_file_is_lost_names_it_and_keeps_its_progress(parlour, growing):
    saved = parlour.blocks_saved("new.h5.partial")
    drop_the_links(parlour, "*.kept")
    (parlour.folder / "old.h5").rename(parlour.folder / "moved.h5")
    refusal = parlour(*growing, "--overwrite", status=2).stderr
    assert "old.h5, which is gone" in refusal
    assert "--overwrite" not in refusal
    drop_the_links(parlour)
    assert "--reuse" in parlour(*growing, "--overwrite", status=2).stderr
    parlour(*growing, "--overwrite", "--shard", "0/2", status=2)
    assert parlour.blocks_saved("new.h5.partial") == saved
    assert stop_early(parlour, *growing, "--reuse", "moved.h5") > saved


def test_a_resumed_run_without_its_option_ends_as_a_fresh_one(parlour):
    old = run_sweep(parlour, "old", TOWERS)
    config = write_sweep(parlour, "more", TOWERS | {"towers": 3e7})
    parlour("run", config, "-o", "fresh.h5")
    # A part that has lost its end is carried on as a stopped run is, and no clock decides where.
    shard = ["run", config, "--shard", "0/1", "-o", "0.part"]
    parlour(*shard, "--reuse", old)
    part = parlour.folder / "0.part"
    header = part.read_bytes()[:600]
    part.write_bytes(header)
    assert "--reuse" in parlour(*shard, "--overwrite", status=2).stderr
    assert part.read_bytes() == header
    parlour(*shard, "--reuse", shutil.copy(old, parlour.folder / "copy.h5"))
    assert "finished already" in parlour(*shard).stderr
    parlour("merge", "0.part", "-o", "merged.h5")
    assert parlour.digests("merged.h5") == parlour.digests("fresh.h5")


def test_a_file_that_offers_far_more_than_is_saved_is_not_passed_over(parlour):
    old = run_sweep(parlour, "old", TOWERS)
    command = ["run", write_sweep(parlour, "more", TOWERS | {"towers": 1e13}), "-o", "new.h5"]
    stop_early(parlour, *command)
    assert "is passed over" in parlour(*command, "--reuse", old, "--check").stderr
    with h5py.File(old, "r+") as file:
        file["s"].attrs["cpu_seconds"] = 1e6
    saved = parlour.blocks_saved("new.h5.partial")
    assert "To use both" in parlour(*command, "--reuse", old, "--overwrite", status=2).stderr
    assert parlour.blocks_saved("new.h5.partial") == saved


def test_settled_points_outlive_one_that_never_settles(parlour):
    keys = {"study": "jenga.random", "layers": 3, "side_chance": [0, 0.5, 0.75], "towers": 1e13}
    keys |= {"precision": 0.01, "precision_of": "first_player_win_chance"}
    config = write_sweep(parlour, "c", keys)
    run = parlour.start("run", config)

    def settled():
        is_saved = parlour.blocks_saved("c.h5.partial") > 0
        return is_saved and parlour.info("c.h5.partial")["sweeps"]["s"]["points_settled"] == 2

    wait_until(settled, run)
    run.terminate()
    assert "stopped: 2 of 3 points are settled" in run.stderr.read()
    assert "2 of 3 points settled" in parlour("info", "c.h5.partial").stdout
    parlour("snapshot", "c.h5", "-o", "kept.h5")
    stopping = ["run", config, "--set", "sweep.s.absolute_precision=1e-4"]
    log = parlour(*stopping, "--reuse", "kept.h5", "--overwrite").stderr
    assert "kept.h5:/s has 2 of 3 points" in log
    parlour(*stopping, "-o", "fresh.h5")
    assert parlour.digests("c.h5") == parlour.digests("fresh.h5")
    assert "c.h5.partial" not in parlour.files()


@pytest.mark.parametrize("shard", ["0/3", "1/3", "2/3"])
def test_samples_with_gaps_in_a_snapshot_are_not_carried_on(parlour, shard):
    config = write_sweep(parlour, "c", TOWERS | {"layers": [30, 33, 36, 39], "towers": 5e6})
    parlour("run", config, "--shard", shard, "-o", "part")
    parlour("snapshot", "part", "-o", "peek.h5")
    with h5py.File(parlour.folder / "peek.h5") as file:
        assert "gaps " in file["s"].attrs["reuse_notes"]
    parlour("run", config, "--reuse", "peek.h5")
    parlour("run", config, "-o", "fresh.h5")
    assert parlour.digests("c.h5") == parlour.digests("fresh.h5")
    assert "not Parlour's" not in parlour("verify", "peek.h5").stdout
    with h5py.File(parlour.folder / "peek.h5", "r+") as file:
        file["s"].attrs["reuse_notes"] = file["s"].attrs["reuse_notes"].split("\n", 1)[1]
    assert "damaged" in parlour("run", config, "--reuse", "peek.h5", "-o", "x.h5", status=1).stderr


def test_a_snapshot_replaces_only_an_older_look_at_the_same_run(parlour):
    one = run_sweep(parlour, "one", TOWERS)
    other = run_sweep(parlour, "other", TOWERS | {"layers": 12})
    for _ in range(2):
        parlour("snapshot", one, "-o", "peek.h5")
    assert "another config" in parlour("snapshot", other, "-o", "peek.h5", status=2).stderr
    parlour("snapshot", other, "-o", "peek.h5", "--overwrite")
    with h5py.File(parlour.folder / "peek.h5", "r+") as file:
        file["notes"] = [1, 2]
    assert "/notes" in parlour("snapshot", other, "-o", "peek.h5", status=2).stderr


def test_a_file_keeps_its_metadata_and_its_mode_as_it_grows(parlour):
    table = 'seed = 1\n[metadata]\ntitle = "Towers"\nkeywords = ["Jenga"]'
    old = run_sweep(parlour, "old", TOWERS, top=table)
    old.chmod(0o600)
    config = parlour.write("again.toml", parlour("info", old, "--config").stdout)
    assert "warning" not in parlour("run", config, "-o", old).stderr
    for output in ("copy.h5", old):
        parlour("run", config, "--set", "sweep.s.towers=60000", "--reuse", old, "-o", output)
        with h5py.File(parlour.folder / output) as file:
            assert file.attrs["title"] == "Towers"
            assert file.attrs["keywords"].tolist() == ["Jenga"]
    assert stat.S_IMODE(old.stat().st_mode) == 0o600
    endless = ["run", config, "--set", "sweep.s.towers=1e13", "--reuse", old, "-o", "old.h5"]
    stop_early(parlour, *endless)
    assert (parlour.folder / "old.h5.partial").stat().st_mode & 0o077 == 0

    bare = run_sweep(
        parlour, "bare", TOWERS | {"towers": 7e4}, "--reuse", old, top="seed = 1\n[metadata]"
    )
    with h5py.File(bare) as file:
        assert "title" not in file.attrs


LONG_GAMES = {"study": "cribbage.random", "multiplier": 2.001, "max_amount": 1e15}
LONG_GAMES |= {"rounding": "nearest", "store": ["mean_games"], "histogram_length": 10}


@pytest.mark.parametrize(
    ("first", "then"),
    [
        (LONG_GAMES | {"starts": 300}, {"starts": 700}),
        (LONG_GAMES | {"starts": 300, "max_games": 1000}, {"starts": 700}),
        (LONG_GAMES | {"starts": 300}, {"multiplier": [2.001, 2.00003], "starts": 300}),
        (
            LONG_GAMES | {"starts": 9, "multiplier": [3.5, 2.001], "max_games": 99},
            {"max_games": 1e5},
        ),
        ({"study": "take.census", "largest_move": [4, 12], "max_piles": 20}, {"max_piles": 1e4}),
    ],
)
def test_reuse_takes_what_it_has(parlour, first, then):
    old = run_sweep(parlour, "old", first)
    config = write_sweep(parlour, "more", first | then)
    log = parlour("run", config, "--reuse", old, "-o", old).stderr
    assert re.search("old.h5:/s has 1 of", log)
    parlour("run", config, "-o", "fresh.h5")
    assert parlour.digests(old) == parlour.digests("fresh.h5")


def test_a_fixed_count_serves_a_precision_that_it_cannot_have_met(parlour):
    keys = TOWERS | {"layers": 18, "towers": 5000}
    old = run_sweep(parlour, "old", keys)
    config = write_sweep(parlour, "more", keys | {"towers": 1e6, "precision": 0.0005})
    assert "old.h5:/s has 1 of" in parlour("run", config, "--reuse", old, "-o", "new.h5").stderr
    parlour("run", config, "-o", "fresh.h5")
    assert parlour.digests("new.h5") == parlour.digests("fresh.h5")


def test_a_looser_precision_takes_no_samples_that_it_would_not_have_drawn(parlour):
    keys = TOWERS | {"towers": 1e6, "precision": 0.001}
    old = run_sweep(parlour, "old", keys)
    looser = run_sweep(parlour, "looser", keys | {"precision": 0.0012}, "--reuse", old)
    parlour("run", "looser.toml", "-o", "fresh.h5")
    assert parlour.digests(looser) == parlour.digests("fresh.h5")
    assert (datasets_in(looser)["samples"][0] < datasets_in(old)["samples"][0]).all()


def test_an_exact_study_is_reused_whatever_the_seed(parlour):
    keys = {"study": "jenga.exact", "layers": [6, 9]}
    old = run_sweep(parlour, "old", keys)
    config = write_sweep(parlour, "reseeded", keys, top="seed = 2")
    assert "has 2 of 2 points" in parlour("run", config, "--reuse", old, "-o", old).stderr


def test_each_of_many_sweeps_finds_its_points_under_any_name(parlour):
    def config(name, order, towers):
        sweep = (
            '[sweep.s{}]\nstudy = "jenga.random"\nlayers = {}\nside_chance = 0.{}\ntowers = {}\n'
        )
        sweeps = (sweep.format(i, 3 + n % 7, 1 + n // 7, towers) for i, n in enumerate(order))
        return parlour.write(name, "".join(sweeps))

    parlour("run", config("old.toml", range(42), 100))
    more = config("more.toml", reversed(range(42)), 200)
    log = parlour("run", more, "--reuse", "old.h5", "-o", "old.h5").stderr
    assert log.count("has 1 of 1 points") == 42
    parlour("run", more)
    assert parlour.digests("old.h5") == parlour.digests("more.h5")


def spoil_a_count(path):
    with h5py.File(path, "r+") as file:
        file["s/turns_histogram"][..., 15] += 1


@pytest.mark.parametrize("spoil", [spoil_a_count, lambda path: path.write_text("no result")])
def test_a_damaged_file_stops_a_run_that_would_reuse_it(parlour, spoil):
    old = run_sweep(parlour, "old", TOWERS)
    spoil(old)
    failure = parlour("run", "old.toml", "--reuse", old, "-o", "new.h5", status=1).stderr
    assert "leave that --reuse out" in failure
    assert parlour.files() == ["old.h5", "old.toml"]


def test_a_damaged_file_is_not_finished(parlour):
    old = run_sweep(parlour, "old", TOWERS)
    parlour("run", "old.toml", "--shard", "0/1", "-o", "0.part")
    sound = datasets_in(old)["turns_histogram"][0]
    for command in (["run", "old.toml"], ["merge", "0.part", "-o", old]):
        spoil_a_count(old)
        failure = parlour(*command, status=1).stderr
        assert "turns_histogram is damaged" in failure
        assert "--overwrite" in failure
        parlour(*command, "--overwrite")
        assert np.array_equal(datasets_in(old)["turns_histogram"][0], sound)
