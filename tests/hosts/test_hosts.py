"""A real Slurm on three hosts, with MPI over TCP between them. scripts/check-hosts runs these."""

import json
import re
import subprocess
import time
from contextlib import ExitStack

import pytest
from conftest import PROGRAM, ROOT, Parlour, wait_until
from hosts import CONTROLLER, Host, make_networks
from local_slurm import running_slurm

NODES = """
SlurmdTimeout=20
ReturnToService=2
NodeName=node[1-3] CPUs=1
PreemptType=preempt/partition_prio
PreemptMode=REQUEUE
PartitionName=urgent Nodes=ALL PriorityTier=2
PartitionName=DEFAULT GraceTime=5
"""
CONFIG = """
[sweep.towers]
study = "jenga.random"
towers = {towers}
store = ["row_density"]
[sweep.starts]
study = "cribbage.map"
multiplier = 3
a = {{ from = 1, to = 9000 }}
b = {{ from = 1, to = 9000 }}
"""
# Several times as long as a run takes to save for the first time.
PROCESSOR_SECONDS = 14
ENDLESS = ["--only", "towers", "--set", "sweep.towers.towers=1e13"]

# For each kind of job: the submitter's options, those of sbatch, and the folder of its progress.
KINDS = {
    "shard": (["--shards", "1"], ["--cpus-per-task=1"], "job.h5.jobs/part-0.partial"),
    "mpirun": (["--mpi"], ["--nodes=2", "--cpus-per-task=1"], "job.h5.partial"),
    "srun": (
        ["--mpi", "--launcher", "srun --mpi=pmix"],
        ["--nodes=2", "--cpus-per-task=1"],
        "job.h5.partial",
    ),
}


@pytest.fixture(scope="module")
def plain_run(tmp_path_factory):
    """A config that suits this machine's speed, and its digests."""
    parlour = Parlour(tmp_path_factory.mktemp("plain"))
    make_networks(parlour.folder, 3)
    parlour.write("job.toml", CONFIG.format(towers=10**8))
    cost = json.loads(parlour("run", "job.toml", "--dry-run", "--json").stdout)["sweeps"]["towers"]
    config = CONFIG.format(towers=round(10**8 * PROCESSOR_SECONDS / cost["processor_seconds"]))
    parlour("run", parlour.write("job.toml", config))
    return config, parlour.digests("job.h5")


class Cluster:
    def __init__(self, slurm, hosts, shared, digests):
        self.slurm, self.hosts, self.digests = slurm, hosts, digests
        self.parlour = Parlour(shared)

    def submit(self, *arguments):
        """Gives the number of the first job."""
        command = [ROOT / "scripts/submit", "job.toml", *arguments]
        env = {**self.slurm.env, "PARLOUR": str(PROGRAM), "OMPI_MCA_pml": "ob1"}
        env.update(OMPI_MCA_btl="self,tcp", OMPI_MCA_btl_tcp_if_include="mpi")
        env.update(OMPI_MCA_oob_tcp_if_include="slurm")
        said = subprocess.check_output(command, cwd=self.parlour.folder, env=env, text=True)
        return said.split()[2].rstrip(":")

    def start(self, kind, *options, sbatch=()):
        """Gives the job's number, once it has saved some work."""
        own_options, sbatch_options, folder = KINDS[kind]
        job = self.submit(*own_options, *options, "--", *sbatch_options, *sbatch)
        self.holder_in_mid_run(folder)
        return job

    def pre_empt(self):
        self.slurm("sbatch", "--partition=urgent", "--nodes=3", "--output=/dev/null", "--wrap=:")

    def is_requeued(self, job, times=1):
        """Waits until it has been requeued that many times, or has ended."""

        def facts():
            return self.slurm("scontrol", "show", "job", job)

        ended = "JobState=(COMPLETED|FAILED|TIMEOUT|CANCELLED)"
        wait_until(lambda: re.search(f"Restarts={times} |{ended}", facts()))
        return f"Restarts={times} " in facts()

    def holder_of(self, folder):
        """The host whose lease it has, or None."""
        leases = sorted((self.parlour.folder / folder).glob("lease.*"))
        return self.hosts.get(leases[-1].read_text().partition(" ")[0]) if leases else None

    def holder_in_mid_run(self, folder):
        wait_until(lambda: self.parlour.blocks_saved(folder) > 0 or not self.slurm.queue())
        assert self.slurm.queue(), "the job has ended"
        return self.holder_of(folder)

    def logs(self):
        return "".join(log.read_text() for log in self.parlour.folder.glob("*.jobs/*.log"))

    def ends_with_the_plain_run_s_digests(self):
        self.slurm.drain()
        return self.parlour.digests("job.h5") == self.digests


@pytest.fixture
def cluster(plain_run, tmp_path):
    config, digests = plain_run
    shared = tmp_path / "shared"
    shared.mkdir()
    (shared / "job.toml").write_text(config)
    with ExitStack() as stack:
        hosts = {}
        for number in 1, 2, 3:
            host = Host(number, shared)
            stack.callback(host.close)
            hosts[host.name] = host
        entrances = [(name, host.entrance.split()) for name, host in hosts.items()]
        slurm = stack.enter_context(running_slurm(NODES, CONTROLLER, entrances))
        cluster = Cluster(slurm, hosts, shared, digests)
        yield cluster
        print(cluster.logs())


def test_a_shard_array(cluster):
    cluster.submit("--shards", "3", "--setup", "hostname")
    assert cluster.ends_with_the_plain_run_s_digests()
    assert all(name in cluster.logs() for name in cluster.hosts)


@pytest.mark.parametrize("launcher", ["mpirun --bind-to none", "srun --mpi=pmix"])
def test_an_mpi_job(cluster, launcher):
    cluster.submit("--mpi", "--launcher", launcher, "--", "--nodes=3")
    lead = cluster.holder_in_mid_run("job.h5.partial")
    before = lead.mpi_bytes()
    time.sleep(2)
    traffic = (lead.mpi_bytes() - before) / 2
    print(f"The lead's MPI link carries {traffic:.0f} bytes a second.")
    assert 0 < traffic < 1e5
    assert cluster.ends_with_the_plain_run_s_digests()
    # Slurm grants each rank one CPU, and would let it use them all.
    assert "3 ranks of 1 thread\n" in cluster.logs()


def test_the_lead_s_node_dies(cluster):
    cluster.submit("--mpi", "--", "--nodes=2", "--cpus-per-task=1")
    cluster.holder_in_mid_run("job.h5.partial").die()
    assert cluster.ends_with_the_plain_run_s_digests()
    assert "resuming" in cluster.logs()


def test_a_shard_s_node_is_cut_off_and_comes_back_after_its_lease_is_taken(cluster):
    folder = "job.h5.jobs/part-0.partial"
    cluster.submit("--shards", "1")
    first = cluster.holder_in_mid_run(folder)
    first.cut_off()
    wait_until(lambda: cluster.holder_of(folder) not in (first, None))
    first.reconnect()
    assert cluster.ends_with_the_plain_run_s_digests()
    assert "resuming" in cluster.logs()


def test_ranks_lose_each_other_and_slurm_sees_nothing_wrong(cluster):
    cluster.submit("--mpi", "--", "--nodes=3", "--cpus-per-task=1")
    lead = cluster.holder_in_mid_run("job.h5.partial")
    lead.set_link("mpi", "down")
    wait_until(lambda: "has not answered" in cluster.logs())
    lead.set_link("mpi", "up")
    assert cluster.ends_with_the_plain_run_s_digests()
    assert "requeueing" in cluster.logs()
    assert "resuming" in cluster.logs()


def test_a_shard_that_is_pre_empted_with_a_grace_time_resumes(cluster):
    """It has no step to be warned, so it computes until its grace time is over."""
    job = cluster.start("shard", *ENDLESS)
    cluster.pre_empt()
    assert cluster.is_requeued(job)
    wait_until(lambda: "resuming" in cluster.logs())


@pytest.mark.parametrize("kind", ["mpirun", "srun"])
def test_a_job_that_is_pre_empted_with_a_grace_time_finishes_later(cluster, kind):
    job = cluster.start(kind)
    cluster.pre_empt()
    assert cluster.is_requeued(job)
    assert cluster.ends_with_the_plain_run_s_digests()
    assert "resuming" in cluster.logs()


def start_without_saving(cluster, kind):
    """The run waits for half a minute, to see whether another host's lease is touched."""
    own_options, sbatch_options, folder = KINDS[kind]
    (cluster.parlour.folder / folder).mkdir()
    setup = f"echo far 1 system birth >{folder}/lease.1"
    job = cluster.submit(*own_options, "--setup", setup, "--", *sbatch_options)
    wait_until(lambda: "waiting to see" in cluster.logs())
    return job


@pytest.mark.parametrize("kind", ["mpirun", "srun"])
def test_a_job_that_saves_nothing_ends_when_it_is_warned(cluster, kind):
    job = start_without_saving(cluster, kind)
    cluster.slurm("scancel", "--signal=USR1", job)  # as --signal=USR1@N does
    assert not cluster.is_requeued(job)
    assert "saved nothing" in cluster.logs()


@pytest.mark.parametrize("kind", ["mpirun", "srun"])
def test_a_job_that_saves_nothing_is_requeued_once_for_one_pre_emption(cluster, kind):
    job = start_without_saving(cluster, kind)
    cluster.pre_empt()
    assert cluster.is_requeued(job)

    wait_until(lambda: cluster.logs().count("waiting to see") == 2)
    cluster.slurm("scancel", "--signal=USR1", job)
    assert not cluster.is_requeued(job, times=2)


@pytest.mark.parametrize(
    ("kind", "signal"),
    [
        ("shard", "B:TERM"),
        ("mpirun", "B:TERM"),
        ("mpirun", "TERM"),
        ("mpirun", "USR1"),
        ("srun", "B:TERM"),
        ("srun", "USR1"),
    ],
)
def test_a_job_that_has_saved_is_requeued_after_a_warning(cluster, kind, signal):
    job = cluster.start(kind, *ENDLESS, sbatch=["--time=10:00:00", f"--signal={signal}@600"])
    cluster.slurm("scontrol", "update", f"JobId={job}", "TimeLimit=10")
    assert cluster.is_requeued(job)
    assert "TIME LIMIT" not in cluster.logs()


def test_a_job_learns_its_time_limit_though_slurm_is_slow_to_answer(cluster):
    fails_once = 'squeue() { ! mkdir asked 2>/dev/null && command squeue "$@"; }'
    options = [*ENDLESS, "--setup", fails_once, "--margin", "110"]
    assert cluster.is_requeued(cluster.start("shard", *options, sbatch=["--time=2"]))
    assert "TIME LIMIT" not in cluster.logs()


@pytest.mark.parametrize("kind", ["shard", "mpirun"])
def test_a_job_that_overruns_its_time_limit_is_requeued(cluster, kind):
    job = cluster.start(kind, *ENDLESS)
    cluster.slurm("scontrol", "update", f"JobId={job}", "TimeLimit=1")
    assert cluster.is_requeued(job)
    assert "TIME LIMIT" in cluster.logs()


@pytest.mark.parametrize(
    ("kind", "merge_too"), [("shard", True), ("shard", False), ("mpirun", False)]
)
def test_submitting_again_just_after_scancel(cluster, kind, merge_too):
    job = cluster.start(kind, "--setup", "trap 'sleep 5' EXIT")
    cluster.slurm("scancel", "--me" if merge_too else job)
    own_options, sbatch_options, _ = KINDS[kind]
    cluster.submit(*own_options, "--", *sbatch_options)
    assert not cluster.is_requeued(job)
    assert cluster.ends_with_the_plain_run_s_digests()
    assert "resuming" in cluster.logs()
