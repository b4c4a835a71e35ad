"""The limits that a shared machine sets: on files, quota, memory and what /proc shows."""

import re
import signal
import subprocess

import pytest
from conftest import wait_for_line

CONFIG = "[sweep.s]\nstudy = 'jenga.random'\ntowers = 1000\n"
RUN = ["run", "c.toml"]
ENDLESS = [*RUN, "--set", "sweep.s.towers=1e13", "--threads", 1]


@pytest.fixture(autouse=True)
def config(parlour):
    parlour.write("c.toml", CONFIG)


@pytest.fixture
def sources(parlour):
    parlour(*RUN)
    parlour(*RUN, "--shard", "0/1", "-o", "part")


def injecting(fault, *filters):
    """A launcher that tampers with system calls. LeakSanitizer cannot work under it."""
    tracing = ["strace", "--follow-forks", "--output=/dev/null", *filters, f"--inject={fault}"]
    return ["env", "LSAN_OPTIONS=detect_leaks=0", *tracing]


@pytest.mark.parametrize(
    "command",
    [
        [*RUN, "--set", "sweep.s.towers=2000", "--reuse", "c.h5"],
        ["snapshot", "c.h5"],
        ["snapshot", "part"],
        ["merge", "part"],
    ],
    ids=["reuse", "snapshot of a result", "snapshot of a part", "merge"],
)
def test_a_file_size_limit_fails_as_a_full_disk_does(parlour, sources, command):
    for size in 2000, 9000, 15000:
        limit = ["prlimit", f"--fsize={size}"]
        failed = parlour(*command, "-o", "new.h5", launcher=limit, status=1)
        assert re.search(r"new\.h5.*: File too large", failed.stderr)
        assert "new.h5" not in parlour.files()
        assert not list(parlour.folder.glob("**/*.draft"))
    parlour(*command, "-o", "new.h5")


def test_an_export_that_meets_a_file_size_limit_fails(parlour, sources):
    to_a_file = ["prlimit", "--fsize=10", "sh", "-c", 'exec "$0" "$@" >s.csv']
    assert "File too large" in parlour("export", "c.h5", "s", launcher=to_a_file, status=1).stderr


@pytest.mark.parametrize("source", ["c.h5", "part"])
def test_a_snapshot_that_a_signal_ends_leaves_no_draft(parlour, sources, source):
    before = parlour.files()
    launcher = injecting("fsync:signal=TERM")
    parlour("snapshot", source, "-o", "peek.h5", launcher=launcher, status=-signal.SIGTERM)
    assert parlour.files() == before


@pytest.mark.parametrize("error", ["ENOSPC", "EDQUOT"])
def test_being_over_quota_fails_as_a_full_disk_does(parlour, error):
    for launcher in (
        injecting(f"?mkdir,mkdirat:error={error}"),
        injecting(f"openat:error={error}", "--trace-path=run.log"),
        injecting(f"fsync:error={error}"),
    ):
        failed = parlour(*RUN, "--log", "run.log", launcher=launcher, status=1)
        assert re.search("No space left|quota exceeded", failed.stderr)
    assert "resuming" in parlour(*RUN).stderr


@pytest.mark.parametrize("limit", ["--as", "--data"])
def test_each_rank_has_the_whole_of_a_limit_on_its_own_memory(parlour, mpirun, limit):
    launcher = [*mpirun(2), "prlimit", f"{limit}=2000000000"]
    if subprocess.run([*launcher[-2:], parlour.program, "--version"]).returncode != 0:
        pytest.skip("a sanitizer needs more address space")
    parlour.write("c.toml", "[sweep.s]\nstudy = 'cribbage.pouring'\nplayers = 4\ntotal = 90000")
    assert re.search(r"may use 2(\.0*)? GB", parlour(*RUN, launcher=launcher, status=2).stderr)


def test_a_writer_that_proc_hides_is_not_taken_for_dead(parlour):
    first = parlour.start(*ENDLESS)
    wait_for_line(first, "^computing")
    private = ["unshare", "--mount", "--map-root-user"]
    hide = f"mount -t tmpfs none /proc/{first.pid}"
    if subprocess.call([*private, "sh", "-c", hide]) != 0:
        pytest.skip("this user cannot hide a process")
    hiding = [*private, "sh", "-c", f'{hide} && exec "$0" "$@"']
    second = parlour(*ENDLESS, "--time-limit", "60s", launcher=hiding, status=2)
    assert f"process {first.pid}" in second.stderr
    assert first.poll() is None


def test_a_writer_whose_lease_cannot_be_read_is_not_taken_for_dead(parlour):
    lease = "c.h5.partial/lease.1"
    (parlour.folder / lease).parent.mkdir()
    parlour.write(lease, "node7 123 system birth\n")
    launcher = injecting("openat:error=EACCES", f"--trace-path={lease}")
    assert f"cannot read {lease}" in parlour(*RUN, launcher=launcher, status=1).stderr
    assert (parlour.folder / lease).exists()
