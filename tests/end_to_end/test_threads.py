"""OpenMP's threads: where they run, and that every step gives the same on any number of them."""

import json
import os
import resource
import shutil
import signal
import subprocess
from pathlib import Path

import h5py
import netCDF4
import numpy as np
import pytest
from conftest import wait_for_line, wait_until

PROCESSORS = sorted(os.sched_getaffinity(0))
needs_two = pytest.mark.skipif(len(PROCESSORS) < 2, reason="there is only one processor")

ENDLESS = '[sweep.s]\nstudy = "jenga.random"\ntowers = 1e14\n'
# Of many chunks, with negative and wide values, and with some chunks that are all zeros.
MAP = """
[sweep.map]
study = "cribbage.map"
multiplier = [2, 3, "5/2"]
rounding = "down"
a = { from = 1, to = 700 }
b = { from = 1, to = 1100 }
max_games = 12
"""
MANY_TEXTS = """
[sweep.sets]
study = "take.periods"
moves = { move_count = 3, up_to = 50 }
[sweep.pouring]
study = "cribbage.pouring"
multiplier = { from = 2, to = 80 }
total = { from = 3, to = 70 }
"""
# Large enough for its draft to be begun while the blocks run.
LARGE = """
[sweep.first]
study = "jenga.exact"
[sweep.map]
study = "cribbage.map"
multiplier = 2
a = { from = 1, to = 6000 }
b = { from = 1, to = 6000 }
"""


def places_of_workers(pid):
    """Of the threads that have computed for a while."""
    found = []
    for task in Path(f"/proc/{pid}/task").iterdir():
        ticks = int((task / "stat").read_text().rpartition(") ")[2].split()[11])
        if ticks >= 20:
            found.append(sorted(os.sched_getaffinity(int(task.name))))
    return sorted(found)


@needs_two
@pytest.mark.parametrize("binding", ["OMP_PROC_BIND=true", "OMP_PLACES=threads"])
def test_binding_pins_each_thread_to_a_processor_of_its_own(parlour, binding):
    config = parlour.write("c.toml", ENDLESS)
    run = parlour.start("run", config, "--threads", 2, launcher=["env", binding])
    wait_until(lambda: len(places_of_workers(run.pid)) == 2, run)
    first, second = places_of_workers(run.pid)
    assert len(first) == len(second) == 1
    assert first != second


@needs_two
@pytest.mark.parametrize("bound_by_default", [False, True])
def test_ranks_of_a_node_are_pinned_apart(parlour, mpirun, bound_by_default):
    launcher = [
        word for word in mpirun(2) if not bound_by_default or word not in ("--bind-to", "none")
    ]
    noting = ["sh", "-c", 'echo $$ >>pids; exec "$0" "$@"']
    config = parlour.write("c.toml", ENDLESS)
    launcher = ["env", "OMP_PROC_BIND=true", *launcher, *noting]
    run = parlour.start("run", config, "--threads", 1, launcher=launcher)
    wait_for_line(run, "computing")
    pids = (parlour.folder / "pids").read_text().split()
    wait_until(lambda: all(places_of_workers(pid) for pid in pids), run)
    (first,), (second,) = map(places_of_workers, pids)
    os.kill(int(pids[0]), signal.SIGUSR1)
    run.wait()
    assert len(first) == len(second) == 1
    assert first != second


@pytest.mark.parametrize(
    ("variable", "said"),
    [
        (f"OMP_PLACES={{{PROCESSORS[0]}}}", "1 thread"),
        ("OMP_NUM_THREADS=5", "5 threads"),
        ("OMP_THREAD_LIMIT=1", "1 thread"),
    ],
)
def test_openmp_s_variables_set_the_threads(parlour, variable, said):
    config = parlour.write("c.toml", '[sweep.s]\nstudy = "jenga.exact"\n')
    assert f", {said}\n" in parlour("run", config, launcher=["env", variable]).stderr


@pytest.mark.parametrize(("threads", "stack"), [(4000, "8M"), (8, "2G")])
def test_a_thread_that_cannot_start_is_explained(parlour, threads, stack):
    if "libasan" in subprocess.check_output(["ldd", parlour.program], text=True):
        pytest.skip("the sanitizer needs a vast address space")
    parlour.write("c.toml", MAP)
    run = parlour(
        *("run", "c.toml", "--threads", threads),
        launcher=["env", f"OMP_STACKSIZE={stack}"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30)),
        status=1,
    )
    assert run.stderr.startswith("error: no more threads can be started; use fewer --threads")
    assert parlour.files() == ["c.toml"]


def test_every_step_gives_the_same_on_any_threads(parlour):
    config = parlour.write("c.toml", MAP + MANY_TEXTS)
    parlour("run", config, "--threads", 1)
    many = ["--threads", 7]
    for shard in range(3):
        parlour("run", config, "--shard", f"{shard}/3", "-o", f"part{shard}", *many)
    parts = ["part0", "part1", "part2"]
    parlour("run", config, "-o", "run.h5", *many)
    parlour("run", config, "-o", "reused.h5", "--reuse", "c.h5", *many)
    parlour("merge", "-o", "merged.h5", *parts, *many)
    parlour("snapshot", "-o", "snapshot.h5", *parts, *many)
    checked = parlour("verify", "c.h5", "--threads", 1).stdout
    for name in ["run.h5", "reused.h5", "merged.h5"]:
        assert parlour.digests(name) == parlour.digests("c.h5")
        assert parlour("verify", name, *many).stdout == checked.replace("c.h5", name)
    for sweep in ["map", "sets", "pouring"]:
        table = parlour("export", "c.h5", sweep, "--threads", 1).stdout
        assert parlour("export", "snapshot.h5", sweep, *many).stdout == table


def test_export_gives_each_row_of_many_pieces_as_h5py_reads_it(parlour):
    parlour("run", parlour.write("c.toml", MAP))
    lines = parlour("export", "c.h5", "map", "period", "--threads", 5).stdout.splitlines()
    a, b, period = np.array([line.split(",")[-3:] for line in lines[1:]], dtype=np.int64).T
    with h5py.File(parlour.folder / "c.h5") as file:
        assert np.array_equal(period, file["map/period"][...].ravel())
    assert np.array_equal(a, np.tile(np.repeat(np.arange(1, 701), 1100), 3))
    assert np.array_equal(b, np.tile(np.arange(1, 1101), 3 * 700))


def test_many_texts_are_ordinary_to_other_programs(parlour):
    parlour("run", parlour.write("c.toml", MANY_TEXTS), "--threads", 3)
    path = parlour.folder / "c.h5"
    exported = parlour("export", path, "pouring", "hardest_start").stdout.splitlines()[1:]
    with h5py.File(path, "a") as file:
        sets = list(file["sets/moves"].asstr())
        starts = file["pouring/hardest_start"].asstr()[...].ravel()
        file["notes"] = ["written beside ours"] * 1000
    assert (len(sets), len(set(sets))) == (19_600, 19_600)
    assert "" in starts
    assert [line.split('"')[1] for line in exported] == list(starts)
    with netCDF4.Dataset(path) as file:
        assert list(file["sets"]["moves"][:]) == sets
    subprocess.run(["h5dump", path], stdout=subprocess.DEVNULL, check=True)
    parlour("verify", path)


@pytest.mark.parametrize(
    "options", [{}, {"compression": "gzip", "shuffle": True, "fletcher32": True}]
)
@pytest.mark.parametrize("chunks", ["the same", (2, 1, 100, 300), None])
def test_a_dataset_that_another_program_stored_again_is_still_read(parlour, options, chunks):
    parlour("run", parlour.write("c.toml", MAP))
    shutil.copy(parlour.folder / "c.h5", parlour.folder / "copy.h5")
    with h5py.File(parlour.folder / "copy.h5", "a") as file:
        group = file["map"]
        for name in ["games", "period"]:
            values, ours = group[name][...], group[name].chunks
            labels = {key: group[name].attrs[key] for key in ["digest", "long_name"]}
            del group[name]
            shape = ours if chunks == "the same" else chunks
            group.create_dataset(name, data=values, chunks=shape, **options).attrs.update(labels)
    parlour("verify", "copy.h5")
    parlour("run", "c.toml", "-o", "reused.h5", "--reuse", "copy.h5")
    assert parlour.digests("reused.h5") == parlour.digests("c.h5")
    parlour("verify", "reused.h5")


def test_the_very_same_sweep_is_copied_even_where_its_points_are_cheap(parlour):
    config = parlour.write_every_example()
    parlour("run", config)
    log = parlour("run", config, "-o", "again.h5", "--reuse", "all.h5").stderr
    assert "less to compute" not in log
    assert parlour.digests("again.h5") == parlour.digests("all.h5")


def test_a_draft_that_is_begun_early_gives_the_same_file(parlour):
    config = parlour.write("c.toml", LARGE)
    parlour("run", config, "--threads", 1)
    parlour("run", config, "-o", "early.h5", "--threads", 3)
    assert parlour.digests("early.h5") == parlour.digests("c.h5")
    parlour("verify", "early.h5", "--samples", 0)
    with h5py.File(parlour.folder / "early.h5") as file:
        assert list(file) == ["config", "first", "map"]


@pytest.mark.slow
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_a_run_that_ends_beside_an_early_draft_keeps_its_work(parlour, ending):
    config = parlour.write("c.toml", LARGE + ENDLESS)
    folder = parlour.folder / "c.h5.partial"
    run = parlour.start("run", config, "--threads", 2)
    wait_until(lambda: any(folder.glob("*.draft")), run)
    wait_until(lambda: parlour.blocks_saved(folder) > 300, run)
    run.send_signal(ending)
    assert run.wait() == (75 if ending == signal.SIGINT else -ending)
    assert any(folder.glob("*.draft")) == (ending == signal.SIGKILL)
    saved = parlour.blocks_saved(folder)
    parlour.run_out_of_time("run", config)
    assert parlour.blocks_saved(folder) > saved > 300
    assert not any(folder.glob("*.draft"))


def test_a_file_in_memory_is_written_rightly_by_many_threads(parlour):
    config = parlour.write("c.toml", LARGE)
    parlour("run", config, "--threads", 1)
    private = ["unshare", "--mount", "--map-root-user"]
    (parlour.folder / "disk").mkdir()
    if subprocess.call([*private, "mount", "-t", "tmpfs", "none", parlour.folder / "disk"]) != 0:
        pytest.skip("a tmpfs cannot be mounted here")
    script = """mount -t tmpfs none disk && cd disk && export OMP_NUM_THREADS=8 &&
        "$0" run ../c.toml --shard 0/1 -o part && "$0" merge -o merged.h5 part &&
        "$0" snapshot merged.h5 -o copied.h5 && cp merged.h5 copied.h5 .."""
    parlour(launcher=[*private, "sh", "-c", script])
    assert parlour.digests("merged.h5") == parlour.digests("c.h5")
    for name in ["merged.h5", "copied.h5"]:
        parlour("verify", name, "--samples", 0)
    sizes = [(parlour.folder / name).stat().st_size for name in ["merged.h5", "c.h5"]]
    assert sizes[0] == pytest.approx(sizes[1], rel=0.01)


def test_an_estimate_for_a_large_node_counts_its_serial_steps(parlour):
    def estimate(config):
        options = ["--dry-run", "--json", "--threads", 4096]
        return json.loads(parlour("run", parlour.write("c.toml", config), *options).stdout)["all"]

    counted = estimate(ENDLESS)
    assert counted["seconds"] == pytest.approx(counted["processor_seconds"] / 4096, rel=0.1)
    assert counted["seconds_here"] >= counted["processor_seconds"] / len(PROCESSORS) * 0.99
    stored = estimate(LARGE.replace("6000", "20000"))
    assert stored["seconds"] > stored["disk_bytes"] / 3e9
