"""Shards and MPI ranks give the file that one process does."""

import os
import re
import shutil
import signal
from pathlib import Path

import pytest
from conftest import HANG_SECONDS, wait_for_line, wait_until

CONFIG = """
[sweep.stakes]
study = "cribbage.map"
multiplier = 3
a = { from = 1, to = 6000 }
b = { from = 1, to = 6000 }
"""


@pytest.fixture
def parts(parlour):
    parlour.write("c.toml", CONFIG)
    for shard in range(3):
        parlour("run", "c.toml", "--shard", f"{shard}/3", "-o", f"p{shard}")
    return ["p0", "p1", "p2"]


def test_a_part_cannot_pass_for_a_result(parlour, parts):
    assert parlour.info("p0")["complete"] is False
    assert "complete: false" in parlour("info", "p0").stdout
    assert "parlour merge" in parlour("verify", "p0", status=1).stderr
    assert "shard 0/3" in parlour("run", "c.toml", "-o", "p0", status=2).stderr
    assert "finished already" in parlour("run", "c.toml", "--shard", "0/3", "-o", "p0").stderr


def test_merge_names_each_part_at_fault(parlour, parts):
    parlour("run", "c.toml", "--shard", "2/3", "-o", "seeded", "--set", "seed=5")
    parlour("run", "c.toml", "--shard", "2/4", "-o", "quarter")
    parlour("run", "c.toml", "--shard", "2/3", "-o", "late", "--time-limit", "0.000001s", status=1)
    shutil.copy(parlour.folder / "p1", parlour.folder / "copy")
    before = parlour.files()
    for last, complaint in {
        (): "shard 2/3 is missing",
        ("p9",): "p9 is missing",
        ("p2", "copy"): "repeated, as p1 and copy",
        ("seeded",): "seeded is of another config: seed",
        ("quarter",): "quarter is shard 2/4",
        ("late",): "late is unfinished",
        ("late.partial",): "late.partial is unfinished",
        ("c.toml",): "c.toml is not a shard's part",
    }.items():
        assert complaint in parlour("merge", "-o", "m.h5", "p0", "p1", *last, status=2).stderr
    assert "both a part" in parlour("merge", "-o", "p0", "--overwrite", *parts, status=2).stderr
    assert parlour.files() == before


def test_a_damaged_part_is_named_and_its_shard_mends_it(parlour, parts):
    part = parlour.folder / "p1"
    damaged = bytearray(part.read_bytes())
    damaged[len(damaged) // 2] ^= 1
    part.write_bytes(damaged)
    assert "p1 is damaged" in parlour("merge", "-o", "m.h5", *parts, status=1).stderr
    log = parlour("run", "c.toml", "--shard", "1/3", "-o", "p1").stderr
    saved, due = re.search(r"(\d+) of (\d+) blocks are saved", log).groups()
    assert int(saved) == int(due) - 1
    parlour("merge", "-o", "m.h5", *parts)
    parlour("run", "c.toml")
    assert parlour.digests("m.h5") == parlour.digests("c.h5")


@pytest.mark.slow
def test_every_study_has_one_digest_for_any_ranks_and_resumes(parlour, mpirun):
    config = parlour.write_every_example()
    parlour("run", config)
    for ranks in (2, 3):
        run = parlour("run", config, "-o", f"{ranks}.h5", launcher=mpirun(ranks))
        assert run.stderr.count("computing") == 1
        threads = int(re.search(rf"{ranks} ranks of (\d+) thread", run.stderr)[1])
        assert threads * ranks <= max(ranks, len(os.sched_getaffinity(0)))
        assert parlour.digests(f"{ranks}.h5") == parlour.digests("all.h5")

    # Short runs, by turns on threads and on ranks, stop at many places among the studies.
    # The limit grows until it is enough for any machine.
    limit = 0.02
    for crew in range(100):
        limit *= 1.25
        launcher, start_up = (mpirun(2 + crew % 3 // 2), 0.3) if crew % 3 else ((), 0)
        options = ["--threads", 1 + crew % 2, "--time-limit", f"{start_up + limit:.3f}s"]
        run = parlour("run", config, "-o", "r.h5", *options, launcher=launcher, status=(0, 1, 75))
        if run.returncode == 0:
            break
        if run.returncode == 1:
            assert "raise --time-limit" in run.stderr
    assert parlour.digests("r.h5") == parlour.digests("all.h5")


def youngest_descendant(process):
    files = Path(f"/proc/{process}/task").glob("*/children")
    children = " ".join(file.read_text() for file in files).split()
    return youngest_descendant(int(children[-1])) if children else process


@pytest.mark.slow
def test_a_rank_that_dies_loses_no_saved_work(parlour, mpirun):
    parlour.write("c.toml", "[sweep.s]\nstudy = 'jenga.random'\ntowers = 1e13")

    def saved():
        return parlour.blocks_saved("c.h5.partial")

    before = 0
    for number, statuses in ((signal.SIGKILL, (9, 128 + 9)), (signal.SIGUSR1, (75,))):
        # The limit ends any rank that a failed test leaves behind.
        limit = ["--time-limit", f"{HANG_SECONDS}s"]
        launcher = parlour.start("run", "c.toml", *limit, launcher=mpirun(2))
        wait_for_line(launcher, "^computing|^resuming")
        wait_until(lambda before=before: saved() > before, launcher)
        now = saved()
        os.kill(youngest_descendant(launcher.pid), number)
        assert launcher.wait() in statuses
        before = saved()
        assert before >= now


@pytest.mark.slow
def test_a_bad_config_is_refused_once_for_all_ranks(parlour, mpirun):
    parlour.write("c.toml", CONFIG.replace("multiplier", "multiplyer"))
    assert parlour("run", "c.toml", launcher=mpirun(3), status=2).stderr.count("multiplyer") == 1


def test_overwrite_never_trades_this_config_s_work_for_another_share(parlour, parts):
    parlour("merge", "-o", "c.h5", *parts)
    for output in ("c.h5", "p1"):
        again = ["run", "c.toml", "--shard", "0/3", "-o", output, "--overwrite"]
        assert "this config's work" in parlour(*again, status=2).stderr
    assert "a part" in parlour("run", "c.toml", "--log", "p0", status=2).stderr
