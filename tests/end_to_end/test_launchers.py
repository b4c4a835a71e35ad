"""What a process does under each launcher. tests/end_to_end/test_slurm.py has the real srun."""

import json
import os
import shlex
import subprocess

import pytest
from conftest import PROGRAM

CONFIG = """
[sweep.towers]
study = "jenga.random"
towers = 4e6
store = ["row_density"]
"""
TINY = ["--set", "sweep.towers.towers=100"]
RANK = "${OMPI_COMM_WORLD_RANK:-$PMI_RANK}"


@pytest.fixture(autouse=True)
def config(parlour):
    parlour.write("c.toml", CONFIG)


def under(**variables):
    return {**os.environ, "ASAN_OPTIONS": "detect_leaks=0", **variables}


def launch(parlour, launcher, script, **options):
    """Each rank runs the shell's script, in which `parlour` is the program."""
    command = [*launcher, "bash", "-c", script.replace("parlour", shlex.quote(str(PROGRAM)))]
    return subprocess.run(command, cwd=parlour.folder, capture_output=True, text=True, **options)


@pytest.mark.parametrize("variable", ["PMI_SIZE", "SLURM_STEP_NUM_TASKS"])
def test_tasks_that_cannot_reach_each_other_need_shards_or_no_mpi(parlour, variable):
    tasks = under(**{variable: "4"})
    refusal = parlour("run", "c.toml", *TINY, status=2, env=tasks).stderr
    assert "4 ranks" in refusal
    assert "--shard $SLURM_PROCID/4" in refusal
    assert parlour.files() == ["c.toml"]
    parlour("run", "c.toml", *TINY, "--shard", "1/4", "-o", "part", env=tasks)
    parlour("run", "c.toml", *TINY, "--no-mpi", env=tasks)
    assert parlour.files() == ["c.h5", "c.toml", "part"]


@pytest.mark.slow
def test_ranks_share_a_shard_only_with_those_that_were_given_it(parlour, mpirun):
    script = f"shard=$(({RANK} / 2)); parlour run - --shard $shard/2 -o p$shard"
    done = launch(parlour, mpirun(3), script, input=CONFIG)
    assert done.returncode == 0, done.stderr
    starts = sorted(line for line in done.stderr.splitlines() if line.startswith("computing"))
    assert ["2 ranks" in line for line in starts] == [True, False]
    parlour("merge", "-o", "merged.h5", "p0", "p1")
    parlour("run", "c.toml")
    assert parlour.digests("merged.h5") == parlour.digests("c.h5")


@pytest.mark.slow
def test_ranks_with_runs_of_their_own_need_no_mpi(parlour, mpirun):
    script = f"parlour run c.toml {' '.join(TINY)} --set seed={RANK} -o {RANK}.h5"
    done = launch(parlour, mpirun(2), script)
    assert done.returncode == 2
    assert "--no-mpi" in done.stderr
    assert launch(parlour, mpirun(2), script + " --no-mpi").returncode == 0
    assert parlour.digests("0.h5") != parlour.digests("1.h5")


@pytest.mark.slow
def test_a_fault_that_one_rank_meets_alone_ends_them_all(parlour, mpirun):
    # The main thread starts threads for each rung, and MPI's own come before the first.
    failing = "strace -o /dev/null -e trace=clone3 -e inject=clone3:error=EAGAIN:when=9+"
    rungs = "--set sweep.towers.precision=1e-9 --set sweep.towers.towers=1e13"
    script = f"(({RANK} == 0)) || wrap='{failing}'; $wrap parlour run c.toml {rungs}"
    done = launch(parlour, mpirun(2), script)
    assert done.returncode != 0
    assert "error: rank 1: no more threads" in done.stderr
    assert parlour.blocks_saved("c.h5.partial") > 0


@pytest.mark.parametrize("variable", ["OMP_PROC_BIND=true", "OMP_PLACES=cores"])
def test_openmp_s_binding_takes_no_processors_away(parlour, variable):
    def threads(**options):
        log = parlour("run", "c.toml", *TINY, "-o", f"{len(options)}.h5", **options).stderr
        return log.splitlines()[0].rpartition(", ")[2]

    assert threads(env=under(**dict([variable.split("=")]))) == threads()


HUGE = """
[sweep.pouring]
study = "cribbage.pouring"
players = 4
total = 90000
"""


def test_check_leaves_out_this_machine_s_memory(parlour):
    parlour.write("huge.toml", HUGE)
    assert "of memory" in parlour("run", "huge.toml", "--dry-run", status=2).stderr
    assert "is sound" in parlour("run", "huge.toml", "--check").stdout
    assert (
        "layers"
        in parlour("run", "c.toml", "--check", "--set=sweep.towers.layer=3", status=2).stderr
    )
    assert "contradict" in parlour("run", "c.toml", "--check", "--dry-run", status=2).stderr
    assert parlour.files() == ["c.toml", "huge.toml"]


def test_estimates_as_json_add_up(parlour):
    parlour.write("c.toml", CONFIG + CONFIG.replace("sweep.towers", "sweep.all"))
    report = json.loads(parlour("run", "c.toml", "--dry-run", "--json").stdout)
    assert (report["output"], report["state"]) == ("c.h5", "new")
    assert sorted(report["sweeps"]) == ["all", "towers"]
    costs = report["sweeps"].values()
    for key in "blocks", "processor_seconds", "disk_bytes":
        assert 0 < report["all"][key] == pytest.approx(sum(cost[key] for cost in costs), rel=1e-3)
    for key in "longest_block_seconds", "memory_bytes":
        assert report["all"][key] >= max(cost[key] for cost in costs) > 0
    assert report["all"]["lower_bound"] is False


def test_a_run_as_json_gives_only_events(parlour):
    def events(*options, status=0):
        run = parlour("run", "c.toml", "--json", "-q", *options, status=status)
        return [json.loads(line) for line in run.stdout.splitlines()]

    assert events(*TINY)[-1] == {"event": "done", "output": "c.h5"}
    assert events(*TINY, "--set", "metadata.title='New'")[0]["event"] == "warning"
    (error,) = events(status=2)
    assert error["event"] == "error"
    assert "another config" in error["message"]
    assert json.loads(parlour("run", "c.toml", *TINY, "--check", "--json").stdout) == {
        "output": "c.h5",
        "state": "finished",
    }
