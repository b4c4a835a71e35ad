"""No computed work is lost, and nothing half-written passes for a result."""

import os
import random
import resource
import signal
import subprocess
import time
from contextlib import suppress

import pytest
from conftest import doubling_seconds, wait_for_line, wait_until

# scripts/check-kills raises this.
KILLS = int(os.environ.get("PARLOUR_KILLS", "30"))

CONFIG = """
[sweep.stakes]
study = "cribbage.map"
multiplier = [2, 3]
a = { from = 1, to = 3000 }
b = { from = 1, to = 3000 }

[sweep.towers]
study = "jenga.random"
towers = 4e6
store = ["row_density"]
"""
ENDLESS = ["run", "c.toml", "--only", "towers", "--set", "sweep.towers.towers=1e13"]


@pytest.fixture(autouse=True)
def config(parlour):
    parlour.write("c.toml", CONFIG)


def start_endless(parlour):
    process = parlour.start(*ENDLESS)
    wait_for_line(process, "^computing|^resuming")
    return process


@pytest.mark.parametrize(
    "number", [signal.SIGINT, signal.SIGTERM, signal.SIGUSR1, signal.SIGUSR2, signal.SIGXCPU]
)
def test_a_signal_saves_and_exits_75(parlour, number):
    # It is paused while its blocks are counted, so that a gain is the signal's doing.
    for seconds in doubling_seconds():
        process = start_endless(parlour)
        time.sleep(seconds)
        process.send_signal(signal.SIGSTOP)
        before = parlour.blocks_saved("c.h5.partial")
        process.send_signal(number)
        process.send_signal(signal.SIGCONT)
        assert process.wait() == 75
        if parlour.blocks_saved("c.h5.partial") > before:
            break
    assert parlour.files() == ["c.h5.partial", "c.toml"]
    assert "not finished" in parlour("verify", "c.h5", status=1).stderr


def test_a_time_limit_that_saves_nothing_exits_1(parlour):
    assert "--time-limit" in parlour(*ENDLESS, "--time-limit", "0.000001s", status=1).stderr


def test_the_mark_appears_only_once_new_work_is_saved(parlour):
    parlour(*ENDLESS, "--mark", "mark", "--time-limit", "0.000001s", status=1)
    assert "mark" not in parlour.files()
    process = parlour.start(*ENDLESS, "--mark", "mark")
    wait_until(lambda: "mark" in parlour.files(), process)
    process.kill()
    process.wait()
    assert parlour.blocks_saved("c.h5.partial") > 0
    for name in "mark", "c.toml", "c.h5", "no/folder", "":
        assert "--mark" in parlour(*ENDLESS, "--mark", name, status=2).stderr


def test_a_second_writer_is_refused_and_a_dead_one_holds_nobody_up(parlour):
    first = start_endless(parlour)
    assert f"process {first.pid}" in parlour(*ENDLESS, status=2).stderr
    assert f"process {first.pid}" in parlour("run", "c.toml", "--overwrite", status=2).stderr
    wait_until(lambda: parlour.blocks_saved("c.h5.partial") > 0, first)
    first.kill()
    assert first.wait() == -signal.SIGKILL
    saved = parlour.blocks_saved("c.h5.partial")
    assert "waiting" not in parlour.run_out_of_time(*ENDLESS)
    assert parlour.blocks_saved("c.h5.partial") > saved


def test_a_writer_on_another_host_counts_as_alive_while_its_lease_is_touched(parlour):
    lease = parlour.folder / "c.h5.partial" / "lease.1"
    lease.parent.mkdir()
    lease.write_text("node7 123 system birth\n")
    second = parlour.start(*ENDLESS)
    while second.poll() is None:
        time.sleep(0.2)
        lease.touch()
    assert second.returncode == 2
    assert "process 123 on node7" in second.stderr.read()

    os.utime(lease, (time.time() - 29,) * 2)
    parlour("run", "c.toml", "--set", "sweep.towers.towers=10", "--only", "towers")
    assert parlour.files() == ["c.h5", "c.toml"]


def limit_files_to(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


@pytest.mark.slow
def test_a_write_that_fails_at_any_stage_exits_1_and_the_run_finishes_later(parlour):
    parlour("run", "c.toml", "-o", "plain.h5")
    size = (parlour.folder / "plain.h5").stat().st_size
    # The file records its timings, so its size varies a little from run to run.
    for room in (10, 1000, size // 3, size - 4096):
        failed = parlour("run", "c.toml", "-q", status=1, preexec_fn=limit_files_to(room))
        assert "File too large" in failed.stderr.splitlines()[-1]
        assert "c.h5" not in parlour.files()
    assert "resuming" in parlour("run", "c.toml").stderr
    assert parlour.digests("c.h5") == parlour.digests("plain.h5")


@pytest.mark.slow
def test_a_full_disk_exits_1_and_the_run_finishes_once_there_is_room(parlour):
    parlour("run", "c.toml", "-o", "plain.h5")
    size = (parlour.folder / "plain.h5").stat().st_size
    (parlour.folder / "disk").mkdir()
    private = ["unshare", "--mount", "--map-root-user"]
    if subprocess.call([*private, "mount", "-t", "tmpfs", "none", parlour.folder / "disk"]) != 0:
        pytest.skip("this user cannot mount a small file system")
    script = f"""
        mount -t tmpfs -o size={size * 3 // 2} none disk || exit
        "$0" run c.toml -q -o disk/c.h5; echo "exit $?"; ls disk
        mount -o remount,size={size * 3} disk && "$0" run c.toml -o disk/c.h5 && cp disk/c.h5 .
    """
    run = parlour(launcher=[*private, "sh", "-c", script])
    assert "exit 1\nc.h5.partial\n" in run.stdout
    assert "No space left on device" in run.stderr
    assert "resuming" in run.stderr
    assert parlour.digests("c.h5") == parlour.digests("plain.h5")


@pytest.mark.slow
def test_kills_at_random_moments_never_leave_a_wrong_or_partial_result(parlour):
    parlour("run", "c.toml", "-o", "plain.h5")
    expected = parlour.digests("plain.h5")
    chance = random.Random(1)
    kills = 0

    def finish_despite_kills(output, *command):
        nonlocal kills
        patience, saved = 0.1, 0
        while True:
            threads = ["--threads", chance.randint(1, 3)]
            process = parlour.start(*command, "-o", output, *threads)
            if chance.random() < 0.4:  # aim at publishing, which is brief
                while process.poll() is None and not any(parlour.folder.glob("*/*.draft")):
                    time.sleep(0.001)
                time.sleep(chance.uniform(0, 0.02))
            else:
                time.sleep(chance.uniform(0, patience))
            process.kill()
            assert process.wait() in (0, -signal.SIGKILL), process.stderr.read()
            if process.returncode == 0:
                return
            kills += 1
            patience *= 1.5
            if not (parlour.folder / output).exists():
                before = saved
                saved = parlour.blocks_saved(output + ".partial")
                assert saved >= before
            elif output.endswith(".h5"):
                assert parlour.digests(output) == expected

    while kills < KILLS:
        finish_despite_kills("run.h5", "run", "c.toml")
        for shard in range(2):
            finish_despite_kills(f"part{shard}", "run", "c.toml", "--shard", f"{shard}/2")
        finish_despite_kills("merged.h5", "merge", "part0", "part1")
        for result in ("run.h5", "merged.h5"):
            assert parlour.digests(result) == expected
            parlour("verify", result, "--samples", 0)
        assert parlour.files() == ["c.toml", "merged.h5", "part0", "part1", "plain.h5", "run.h5"]
        for name in ("run.h5", "merged.h5", "part0", "part1"):
            (parlour.folder / name).unlink()


def full_pipe():
    """Its two ends. A write to it waits until it is read."""
    reading, writing = os.pipe()
    os.set_blocking(writing, False)
    with suppress(BlockingIOError):
        while True:
            os.write(writing, b"\n" * 4096)
    os.set_blocking(writing, True)
    return reading, writing


def test_a_file_that_appears_during_the_run_is_not_replaced(parlour):
    command = ["run", "c.toml", "--only", "towers", "--set", "sweep.towers.towers=1000"]
    # The run looks for the file, opens its journal, and is then held at its first line of log.
    reading, writing = full_pipe()
    process = parlour.start(*command, stderr=writing)
    os.close(writing)
    wait_until(lambda: any(parlour.folder.glob("c.h5.partial/*.totals")), process)
    parlour.write("c.h5", "my thesis")
    with open(reading) as pipe:
        log = pipe.read().strip()
    assert process.wait() == 2, log
    assert log.startswith("computing")
    assert "--overwrite" in log
    assert (parlour.folder / "c.h5").read_text() == "my thesis"
    assert "resuming" in parlour(*command, "--overwrite").stderr
