"""scripts/submit and srun, against a real Slurm."""

import os
import re
import shlex
import shutil
import subprocess

import pytest
from conftest import HANG_SECONDS, PROGRAM, ROOT, wait_until
from local_slurm import MISSING, running_slurm

pytestmark = pytest.mark.slow

CONFIG = """
output = "my 100% $result.h5"
[sweep.towers]
study = "jenga.random"
towers = 2e5
store = ["row_density"]
[sweep.starts]
study = "cribbage.map"
multiplier = 3
a = { from = 1, to = 1000 }
b = { from = 1, to = 1000 }
"""
RESULT = "my 100% $result.h5"
ENDLESS = ["--only", "towers", "--set", "sweep.towers.towers=1e13"]


@pytest.fixture(scope="module")
def cluster():
    if MISSING:
        pytest.skip(f"Slurm is not installed: no {', '.join(MISSING)}")
    with running_slurm() as slurm:
        yield slurm


@pytest.fixture
def slurm(cluster, tmp_path):
    yield cluster
    cluster.cancel_all()
    for log in sorted(tmp_path.glob("*.jobs/*.log")):
        print(f"--- {log.name}\n{log.read_text()}")


@pytest.fixture
def submit(slurm, tmp_path):
    (tmp_path / "job.toml").write_text(CONFIG)

    def run(*arguments, status=0, program=PROGRAM, **variables):
        command = [ROOT / "scripts/submit", "job.toml", *arguments]
        env = {**slurm.env, "PARLOUR": str(program), **variables}
        done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
        assert done.returncode == status, done.stderr
        return done

    return run


@pytest.fixture
def matches_a_plain_run(parlour):
    def check():
        parlour("run", "job.toml", "-o", "plain.h5")
        return parlour.digests(RESULT) == parlour.digests("plain.h5")

    return check


def test_shards_and_their_merge_give_the_result_of_one_run(
    submit, slurm, tmp_path, matches_a_plain_run
):
    assert "shards 0-2 of 3" in submit("--shards", "3", "--", "--time=60").stdout
    slurm.drain()
    assert matches_a_plain_run()
    # This Slurm gives each shard one CPU, and would let it use them all.
    assert ", 1 thread\n" in (tmp_path / f"{RESULT}.jobs/shard-0.log").read_text()
    assert not list(tmp_path.glob("*.jobs/saved*"))
    assert "is finished" in submit().stderr
    assert slurm.queue() == []


def test_shards_reuse_an_earlier_result(parlour, submit, slurm, matches_a_plain_run, tmp_path):
    parlour("run", "job.toml", "--set", "sweep.towers.towers=1e5", "-o", "old one.h5")
    submit("--shards", "2", "--reuse", "old one.h5")
    slurm.drain()
    assert matches_a_plain_run()
    assert any("one.h5:/towers has" in log.read_text() for log in tmp_path.glob("*.jobs/*.log"))


def test_a_second_submission_sends_only_what_is_unfinished(
    submit, slurm, tmp_path, matches_a_plain_run
):
    array = submit("--shards", "4", "--", "--hold").stdout.split()[2].rstrip(":")
    queue = slurm.queue()
    assert len(queue) == 5
    assert "Nothing to submit" in submit().stderr
    assert "--shards 4" in submit("--shards", "5", status=2).stderr
    assert "another config" in submit("--set", "seed=2", status=2).stderr
    assert slurm.queue() == queue

    # Shard 0 finishes, 1 and 3 are lost, and 2 still waits.
    slurm("scancel", f"{array}_1", f"{array}_3")
    slurm("scontrol", "release", f"{array}_0")
    wait_until(lambda: len(slurm.queue()) == 2)
    assert "shards 1,3 of 4" in submit().stdout
    # The jobs have their own copy of the config.
    (tmp_path / "job.toml").write_text("seed = 2" + CONFIG)
    slurm("scontrol", "release", f"{array}_2")
    slurm.drain()
    (tmp_path / "job.toml").write_text(CONFIG)
    assert matches_a_plain_run()

    # With the parts in hand only the merge is left, unless the config now means something else.
    (tmp_path / RESULT).unlink()
    assert "seed" in submit("--set", "seed=2", status=2).stderr
    (tmp_path / "job.toml").write_text("# A comment changes nothing." + CONFIG)
    (line,) = submit().stdout.splitlines()
    assert "the merge" in line
    slurm.drain()
    assert matches_a_plain_run()


def test_a_part_that_was_cut_short_is_submitted_again(submit, slurm, tmp_path, matches_a_plain_run):
    submit("--shards", "3")
    slurm.drain()
    (tmp_path / RESULT).unlink()
    parts = sorted(tmp_path.glob("*.jobs/part-?"))
    os.truncate(parts[0], 0)
    os.truncate(parts[2], parts[2].stat().st_size // 2)
    with open(tmp_path / "job.toml", "a") as config:
        config.write("# This changes nothing.\n")
    assert "shards 0,2 of 3" in submit().stdout
    slurm.drain()
    assert matches_a_plain_run()


def write_program(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text("#!/bin/bash\n" + text)
    path.chmod(0o755)


# Real clusters need a database to know of each other. So these stand in for the commands of a
# login node whose own cluster has no jobs, and pass --clusters=far on to the real ones.
ON_ANOTHER_CLUSTER = """
words=()
for word; do
  if [[ $word == --clusters=* ]]; then cluster=${{word#*=}}; else words+=("$word"); fi
done
[[ $cluster == *far ]] || exit 0
case ${{0##*/}} in
  sbatch) echo "$({program} "${{words[@]}}");far" ;;
  squeue) echo "CLUSTER: far"; {program} "${{words[@]}}" ;;
  scancel) {program} "${{words[@]}}" ;;
esac
"""


def test_jobs_on_another_cluster_are_found_again(submit, slurm, tmp_path):
    for name in "sbatch", "squeue", "scancel":
        text = ON_ANOTHER_CLUSTER.format(program=shutil.which(name))
        write_program(tmp_path / "login" / name, text)
    login = {"PATH": f"{tmp_path}/login:{slurm.env['PATH']}"}
    said = submit("--shards", "2", "--", "--clusters=near,far", "--hold", **login)
    assert "Nothing to submit" in submit(**login).stderr
    assert "another config" in submit("--set", "seed=2", status=2, **login).stderr
    slurm("scancel", said.stdout.split()[2].rstrip(":") + "_1")
    wait_until(lambda: len(slurm.queue()) == 2)
    assert "shards 1 of 2" in submit("--", "--hold", **login).stdout
    wait_until(lambda: len(slurm.queue()) == 3)


def test_a_job_may_need_more_memory_than_the_login_node_has(submit, tmp_path):
    text = "[sweep.s]\nstudy = 'cribbage.pouring'\nplayers = 4\ntotal = 90000"
    (tmp_path / "job.toml").write_text(text)
    assert "--mem=8T" in submit("--print", "--", "--mem=8T").stdout


@pytest.fixture
def with_mpi(parlour):
    if "MPI: no" in parlour("--version").stdout or not shutil.which("mpirun"):
        pytest.skip("this build has no MPI")


def test_an_mpi_job_needs_nothing_from_the_login_shell(
    with_mpi, submit, slurm, tmp_path, matches_a_plain_run
):
    write_program(
        tmp_path / "module/mpirun", f'echo "of the module"; {shutil.which("mpirun")} "$@"'
    )
    settings = " ".join(f"{name}={value}" for name, value in slurm.env.items() if "OMPI_" in name)
    path = f"{tmp_path}/module:{slurm.env['PATH']}"
    submit("--mpi", "--setup", f"export {settings}", "--", "--ntasks=2", "--export=NONE", PATH=path)
    slurm.drain()
    log = (tmp_path / f"{RESULT}.jobs/mpi.log").read_text()
    assert "of the module" in log
    assert "2 ranks" in log
    assert matches_a_plain_run()


# Each shows the CPUs of a step of one task. That is how an mpirun starts all the ranks of a node.
@pytest.mark.parametrize(("name", "cpus"), [("mpirun", 4), ("srun", 2)])
def test_a_launcher_s_tasks_get_the_cpus_of_their_ranks(submit, slurm, tmp_path, name, cpus):
    write_program(tmp_path / "bin" / name, "srun --ntasks=1 printenv SLURM_CPUS_ON_NODE")
    submit("--mpi", "--launcher", f"bin/{name}", "--", "--ntasks=2", "--cpus-per-task=2")
    slurm.drain()
    assert (tmp_path / f"{RESULT}.jobs/mpi.log").read_text() == f"{cpus}\n"


@pytest.mark.parametrize(
    ("options", "is_bound"),
    [
        ("", False),
        ("--map-by ppr:1:node", False),
        ("--bind-to hwthread", True),
        ("--map-by node:PE=1", True),
        ("--cpu-set 0", True),
        (f"taskset -c {min(os.sched_getaffinity(0))}", True),
    ],
)
def test_open_mpi_4_binds_a_rank_only_if_asked(
    with_mpi, submit, slurm, tmp_path, options, is_bound
):
    if "(Open MPI) 4." not in slurm("mpirun", "--version"):
        pytest.skip("this is not Open MPI 4")

    def threads(result, launcher):
        submit("--mpi", "-o", result, "--launcher", launcher, "--", "--ntasks=1", "--exclusive")
        slurm.drain()
        return int(re.search(r"(\d+) thread", (tmp_path / f"{result}.jobs/mpi.log").read_text())[1])

    expected = 1 if is_bound else threads("free", "mpirun -n 1 --bind-to none")
    assert threads("tried", f"mpirun -n 1 --use-hwthread-cpus {options}") == expected


@pytest.mark.parametrize("manager", ["none", "pmi2", "pmix"])
def test_tasks_of_one_srun_compute_their_own_shards(
    parlour, submit, slurm, matches_a_plain_run, manager
):
    script = '"$0" run job.toml --shard $SLURM_PROCID/3 -o p$SLURM_PROCID'
    srun = ["srun", f"--mpi={manager}", "-n3", "bash", "-c", script]
    parlour(launcher=srun, env=slurm.env)
    parlour("merge", "-o", RESULT, "p0", "p1", "p2")
    assert matches_a_plain_run()


def test_ranks_that_cannot_start_mpi_are_told_what_to_do(parlour, submit, slurm):
    srun = ["srun", "--mpi=none", "-n2"]
    run = parlour("run", "job.toml", launcher=srun, env=slurm.env, status=2)
    assert "--shard $SLURM_PROCID/2" in run.stderr
    assert parlour.files() == ["job.toml"]


IN_A_SHELL = """
((SLURM_PROCID == 0)) || exit 0
"$PARLOUR" run job.toml -o typed.h5 --log typed.log
srun --overlap --mpi=pmix -n2 "$PARLOUR" run job.toml -o step.h5 --log step.log
sbatch -n2 --wrap '
  "$PARLOUR" run job.toml -o batch.h5 --log batch.log
  srun --mpi=pmix "$PARLOUR" run job.toml -o batch-step.h5 --log batch-step.log'
"$SUBMIT" job.toml --mpi -- -n2
"""


@pytest.mark.parametrize("manager", ["none", "pmix"])
def test_commands_work_in_a_shell_of_several_tasks_and_in_its_jobs(
    with_mpi, submit, slurm, tmp_path, matches_a_plain_run, manager
):
    env = {**slurm.env, "PARLOUR": str(PROGRAM), "SUBMIT": str(ROOT / "scripts/submit")}
    srun = ["srun", f"--mpi={manager}", "-n2", "--pty", "bash", "-c", IN_A_SHELL]
    on_a_terminal = ["script", "--quiet", "--return", "--command", shlex.join(srun), "/dev/null"]
    subprocess.run(on_a_terminal, cwd=tmp_path, env=env, input="", check=True)
    slurm.drain()
    logs = {log.stem: log.read_text() for log in tmp_path.glob("**/*.log")}
    assert all("done in" in log for log in logs.values())
    assert {name: "2 ranks" in log for name, log in logs.items()} == {
        "typed": False,
        "step": True,
        "batch": False,
        "batch-step": True,
        "mpi": True,
    }
    assert matches_a_plain_run()


def wait_for_requeue(slurm, job):
    def is_requeued():
        state = slurm("scontrol", "show", "job", job)
        assert "JobState=FAILED" not in state
        return "Restarts=1" in state and "JobState=PENDING" in state

    wait_until(is_requeued)


# No amount of work outlasts a time limit on every machine and also finishes on every machine. So
# this stands in for a first run that meets its limit, and is the real program otherwise.
OUT_OF_TIME_ONCE = """#!/bin/bash
if [[ $* == *--time-limit* && -z $SLURM_RESTART_COUNT ]]; then
  echo "out of time: $*"
  while [[ $1 != --mark ]]; do shift; done
  touch "$2"
  exit 75
fi
exec "{program}" "$@"
"""


def test_a_job_that_runs_out_of_time_is_requeued_and_finishes(
    submit, slurm, tmp_path, matches_a_plain_run
):
    program = tmp_path / "parlour"
    program.write_text(OUT_OF_TIME_ONCE.format(program=PROGRAM))
    program.chmod(0o755)
    said = submit("--shards", "1", "--margin", "3600", "--", "--time=3:00:00", program=program)
    job = said.stdout.split()[2].rstrip(":") + "_0"
    wait_for_requeue(slurm, job)
    assert not (tmp_path / RESULT).exists()
    log = (tmp_path / f"{RESULT}.jobs/shard-0.log").read_text()
    assert "requeueing" in log
    assert 7200 - HANG_SECONDS < int(re.search(r"--time-limit (\d+)s", log)[1]) <= 7200

    # Slurm would wait two minutes. It refuses a start in the very second of the requeue.
    slurm("scontrol", "update", f"JobId={job}", "StartTime=now+2")
    slurm.drain()
    assert matches_a_plain_run()


def test_a_merge_goes_on_after_a_warning_to_its_script(
    submit, slurm, tmp_path, matches_a_plain_run
):
    warns = '[[ $1 != merge ]] || kill -USR1 "$SLURM_TASK_PID"'
    write_program(tmp_path / "parlour", f'{warns}\nexec "{PROGRAM}" "$@"')
    submit("--shards", "1", program=tmp_path / "parlour")
    slurm.drain()
    assert matches_a_plain_run()


def start_endless_job(parlour, submit):
    job = submit("--shards", "1", *ENDLESS).stdout.split()[2].rstrip(":") + "_0"
    wait_until(lambda: parlour.blocks_saved(f"{RESULT}.jobs/part-0.partial") > 0)
    return job


def test_a_job_that_is_warned_by_a_signal_saves_and_is_requeued(parlour, submit, slurm, tmp_path):
    job = start_endless_job(parlour, submit)
    slurm("scancel", "--full", "--signal=USR1", job)
    wait_for_requeue(slurm, job)
    log = (tmp_path / f"{RESULT}.jobs/shard-0.log").read_text()
    assert "blocks are saved" in log
    assert "requeueing" in log


def test_a_requeued_job_goes_on_from_the_checkpoint_of_a_long_block(submit, slurm, tmp_path):
    endless = "[sweep.s]\nstudy = 'take.fairness'\npile = 1e14\nmax_piles = 1e14"
    (tmp_path / "job.toml").write_text(endless)
    often = {"PARLOUR_CHECKPOINT_SECONDS": "2"}
    job = submit("--shards", "1", **often).stdout.split()[2].rstrip(":") + "_0"
    newest = tmp_path / "job.h5.jobs/part-0.partial/block-0-0.checkpoint"
    wait_until(newest.exists)
    slurm("scancel", "--full", "--signal=USR1", job)
    wait_for_requeue(slurm, job)
    saved = newest.read_bytes()
    slurm("scontrol", "update", f"JobId={job}", "StartTime=now+2")
    previous = newest.with_suffix(".previous")
    wait_until(lambda: previous.exists() and previous.read_bytes() == saved)
    log = (tmp_path / "job.h5.jobs/shard-0.log").read_text()
    assert "1 part way" in log
    assert "passed over" not in log


def test_a_cancelled_job_saves_and_is_not_requeued(parlour, submit, slurm, tmp_path):
    slurm("scancel", start_endless_job(parlour, submit))
    slurm.drain()
    log = (tmp_path / f"{RESULT}.jobs/shard-0.log").read_text()
    assert "blocks are saved" in log
    assert "requeueing" not in log
    assert not (tmp_path / RESULT).exists()


def test_print_shows_valid_scripts_and_changes_nothing(submit, slurm, tmp_path):
    scripts = submit("--shards", "7", "--max-running", "2", "--print", "--", "-A", "games").stdout
    assert "-A games --array=0-6%2" in scripts
    assert "part-{0..6}" in scripts
    subprocess.run(["bash", "-n"], input=scripts, text=True, check=True)
    assert [path.name for path in tmp_path.iterdir()] == ["job.toml"]
    assert slurm.queue() == []


@pytest.mark.parametrize(
    ("arguments", "status", "complaint"),
    [
        (["--set", "sweep.towers.layer=9"], 2, "layers"),
        (["--shards", "0"], 2, "from 1"),
        (["--time=5"], 2, "after --"),
        (["--", "--array=1-3"], 2, "leave out --array"),
        (["--", "--partition=none"], 1, "partition"),
    ],
)
def test_a_mistake_is_refused_before_anything_is_queued(
    submit, slurm, arguments, status, complaint
):
    assert complaint in submit(*arguments, status=status).stderr
    assert slurm.queue() == []
