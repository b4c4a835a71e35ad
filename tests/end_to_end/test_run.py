"""`parlour run`: its options, its refusals, and what it does with files that exist."""

import os
import pty
import re
from contextlib import suppress

import pytest

CONFIG = """
[sweep.stakes]
study = "cribbage.map"
multiplier = 3
a = { from = 1, to = 50 }
b = { from = 1, to = 50 }

[sweep.towers]
study = "jenga.random"
towers = 1000
"""


@pytest.fixture(autouse=True)
def config(parlour):
    parlour.write("c.toml", CONFIG)


def test_results_go_to_standard_output_and_logs_elsewhere(parlour):
    run = parlour("run", "c.toml", "-q", "--log", "run.log")
    assert "digest" in run.stdout
    assert run.stderr == ""
    assert re.match(r"\d{4}-\d\d-\d\d .* computing c.h5", (parlour.folder / "run.log").read_text())
    assert parlour.files() == ["c.h5", "c.toml", "run.log"]


def test_only_and_set_change_the_config(parlour):
    parlour("run", "c.toml")
    parlour("run", "--only", "towers", "c.toml", "-o", "new folder/é.h5")
    parlour("run", "--set", "seed=2", "--set", "output='seeded.h5'", "c.toml")
    plain, seeded = parlour.digests("c.h5"), parlour.digests("seeded.h5")
    assert parlour.digests("new folder/é.h5") == {"towers": plain["towers"]}
    assert seeded["stakes"] == plain["stakes"]
    assert seeded["towers"] != plain["towers"]


def test_threads_default_to_omp_num_threads_then_to_the_usable_processors(parlour):
    environment = {name: value for name, value in os.environ.items() if name != "OMP_NUM_THREADS"}
    three = parlour("run", "c.toml", "-o", "a", env={**environment, "OMP_NUM_THREADS": "3,1"})
    assert "3 threads" in three.stderr
    pin = ["taskset", "-c", str(min(os.sched_getaffinity(0)))]
    assert "1 thread\n" in parlour("run", "c.toml", "-o", "b", launcher=pin, env=environment).stderr


def test_every_simd_target_that_version_lists_runs(parlour):
    targets = re.search(r"SIMD targets: (.*)", parlour("--version").stdout)[1].split(", ")
    assert targets[-1] == "portable"
    for target in targets:
        assert f", {target}, " in parlour("run", "c.toml", "--simd", target, "-o", target).stderr
        assert parlour.digests(target) == parlour.digests(targets[0])


def test_a_dry_run_writes_nothing(parlour):
    table = parlour("run", "c.toml", "--dry-run", "-o", "new/c.h5", "--log", "log").stdout
    assert re.search(r"stakes +cribbage.map +2.5 k starts .* s .* MB .* kB", table)
    assert parlour.files() == ["c.toml"]


def test_a_terminal_gets_a_progress_bar(parlour):
    ours, theirs = pty.openpty()
    process = parlour.start("run", "c.toml", "--set", "sweep.towers.towers=1e14", stderr=theirs)
    os.close(theirs)  # so that a read fails if the program ends
    shown = b""
    while not re.search(rb"towers/s, .* left", shown):
        shown += os.read(ours, 1 << 16)
    assert re.search(r"\[ +\] +\d\.\d%, .* towers/s, .* left", shown.decode())
    process.terminate()
    with suppress(OSError):  # a terminal that nobody reads would hold the program up
        while os.read(ours, 1 << 16):
            pass
    os.close(ours)
    assert process.wait() == 75


HUGE = ["--set", "sweep.stakes.a={from=1,to=5e7}", "--set", "sweep.stakes.b={from=1,to=5e7}"]
PAST_64_BITS = [word.replace("5e7", "1e10") for word in HUGE]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--set", "sweep.towers.layer=3"], "layers"),
        (["--set", "sweep.stakes.a={from=1,to=5,step=0}"], "step"),
        (HUGE, "too large for the disk"),
        (PAST_64_BITS, "64 bits"),
        (["-o", "/proc/new/c.h5"], "cannot write /proc/new/c.h5"),
        (["-o", "c.toml/c.h5"], "not a folder"),
        (["-o", "."], "it is a folder"),
        (["-o", "new/."], "it is a folder"),
        (["-o", "/dev/null", "--overwrite"], "not an ordinary file"),
        (["-o", "c.toml", "--overwrite"], "the config itself"),
        (["-o", "x" * 250], "too long"),
        (["--log", "c.toml"], "--log"),
        (["--threads", "0"], "--threads"),
        (["--simd", "mmx"], "portable"),
        (["--shard", "3/3"], "counts from 0"),
        (["--shard", "3"], "I/N"),
        (["--time-limit", "soon"], "--time-limit"),
        (["--only", "tower"], "towers"),
        (["-q", "-v"], "one of them"),
        (["--thread", "2"], "parlour run --help"),
    ],
)
def test_a_refusal_names_its_cause_and_leaves_nothing(parlour, arguments, cause):
    assert cause in parlour("run", "c.toml", *arguments, status=2).stderr
    assert parlour.files() == ["c.toml"]
    assert (parlour.folder / "c.toml").read_text() == CONFIG


@pytest.mark.parametrize("words", [[], ["rn"], ["cribbage"], ["take", "solv"]])
def test_a_missing_command_lists_the_choices(parlour, words):
    assert "choose from" in parlour(*words, status=2).stderr


def test_a_finished_file_of_the_same_config_is_left_alone(parlour):
    parlour("run", "c.toml")
    before = (parlour.folder / "c.h5").stat()
    respelled = parlour.write("d.toml", "seed = 0  # said\n" + CONFIG.replace("1000", "1e3"))
    assert "finished already" in parlour("run", respelled, "-o", "c.h5").stderr
    assert (parlour.folder / "c.h5").stat().st_mtime_ns == before.st_mtime_ns


def test_another_config_needs_overwrite_and_the_old_file_stays_until_then(parlour):
    parlour("run", "c.toml")
    old = parlour.digests("c.h5")
    endless = ["run", "c.toml", "--set", "sweep.towers.towers=1e13"]
    assert "sweep.towers.towers" in parlour(*endless, status=2).stderr
    parlour.run_out_of_time(*endless, "--overwrite")
    assert parlour.digests("c.h5") == old
    assert "resuming" in parlour.run_out_of_time(*endless, "--overwrite")

    (parlour.folder / "c.h5").unlink()
    (parlour.folder / "c.h5.partial" / "lease.draft").write_text("mine")
    assert "sweep.towers.towers" in parlour("run", "c.toml", status=2).stderr
    parlour("run", "c.toml", "--overwrite")
    assert parlour.digests("c.h5") == old
    assert os.listdir(parlour.folder / "c.h5.partial") == ["lease.draft"]


def test_a_foreign_file_is_never_replaced_unasked(parlour):
    parlour.write("c.h5", "my thesis")
    assert "--overwrite" in parlour("run", "c.toml", status=2).stderr
    assert (parlour.folder / "c.h5").read_text() == "my thesis"


def test_an_output_that_is_a_link_stays_one(parlour):
    (parlour.folder / "c.h5").symlink_to("elsewhere.h5")
    parlour("run", "c.toml")
    assert (parlour.folder / "c.h5").is_symlink()
    assert parlour.digests("elsewhere.h5")
