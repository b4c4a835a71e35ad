"""A real Slurm on this machine, with all of its files in one folder."""

import getpass
import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

from conftest import HANG_SECONDS, wait_until

PATH = os.environ["PATH"] + ":/usr/sbin"
MISSING = [p for p in ("munged", "slurmctld", "slurmd", "sbatch") if not shutil.which(p, path=PATH)]

CONFIG = """
ClusterName=test
SlurmctldHost={host}({address})
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
SlurmUser={user}
SlurmdUser={user}
AuthInfo=socket={folder}/munge/socket,cred_expire=10
BatchStartTimeout={patience}
KillWait={patience}
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool/%n
TmpFS={folder}/spool/%n
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd-%n.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1,batch_sched_delay=0
SlurmdParameters=config_overrides
{nodes}
PartitionName=main Nodes=ALL Default=YES
"""

ONE_NODE_ON_LOOPBACK = """
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
MessageTimeout=100
SlurmdTimeout=0
NodeName=node NodeHostname={host} NodeAddr=127.0.0.1 CPUs=4
"""


def free_ports():
    with socket.socket() as first, socket.socket() as second:
        first.bind(("127.0.0.1", 0))
        second.bind(("127.0.0.1", 0))
        return first.getsockname()[1], second.getsockname()[1]


class Slurm:
    def __init__(self, folder):
        # Nothing of a surrounding job or cluster may reach these commands.
        prefixes = ("SLURM", "SBATCH", "SQUEUE", "SRUN", "SCANCEL")
        self.env = {name: v for name, v in os.environ.items() if not name.startswith(prefixes)}
        self.env.update(PATH=PATH, SLURM_CONF=str(folder / "slurm.conf"))
        # Open MPI stays on loopback too, and runs as root if the tests do.
        self.env.update(OMPI_MCA_btl="self,vader", OMPI_MCA_oob_tcp_if_include="lo")
        self.env.update(OMPI_MCA_orte_tmpdir_base=str(folder))
        self.env.update(OMPI_ALLOW_RUN_AS_ROOT="1", OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1")

    def __call__(self, *command, check=True):
        return subprocess.run(
            command, env=self.env, check=check, capture_output=True, text=True
        ).stdout

    def queue(self):
        return self("squeue", "--noheader", "--array", "--format=%i").split()

    def drain(self):
        wait_until(lambda: not self.queue())

    def cancel_all(self):
        self("scancel", "--me")
        self.drain()


@contextmanager
def running_slurm(nodes=ONE_NODE_ON_LOOPBACK, address="127.0.0.1", entrances=(("node", ()),)):
    """`entrances` has each node's name, and the command that runs a program on that node."""
    with ExitStack() as stack:
        # Not pytest's folder: a socket's path must be short.
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="slurm")))
        host = socket.gethostname().partition(".")[0]
        text = CONFIG.format(
            folder=folder,
            host=host,
            address=address,
            nodes=nodes.format(host=host),
            ports=free_ports(),
            user=getpass.getuser(),
            patience=HANG_SECONDS,
        )
        (folder / "slurm.conf").write_text(text)
        (folder / "munge.key").touch(0o600)
        (folder / "munge.key").write_bytes(os.urandom(128))
        for name in "munge", "state", "spool":
            (folder / name).mkdir()
        folder.chmod(0o755)  # munged insists that its socket can be reached
        slurm = Slurm(folder)

        # The daemons' logs go to standard error, which pytest shows after a failure.
        def start(*command):
            daemon = subprocess.Popen(command, env=slurm.env, stdin=subprocess.DEVNULL)
            stack.callback(daemon.wait)
            stack.callback(daemon.terminate)
            return daemon

        def start_munge(*entrance):
            files = [f"--{kind}-file={folder}/munge/{kind}" for kind in ("pid", "seed")]
            files += [f"--key-file={folder}/munge.key", f"--socket={folder}/munge/socket"]
            munged = start(*entrance, "munged", "--foreground", *files)
            is_there = [*entrance, "test", "-S", folder / "munge/socket"]
            wait_until(lambda: subprocess.run(is_there).returncode == 0, munged)

        start_munge()
        start("slurmctld", "-D")
        for name, entrance in entrances:
            if entrance:  # One munged would take a message to several nodes for a replay.
                slurm(*entrance, "mount", "-t", "tmpfs", "-o", "mode=755", "none", folder / "munge")
                start_munge(*entrance)
            slurmd = start(*entrance, "slurmd", "-D", "-N", name)
        wait_until(lambda: slurm("sinfo", "-h", "-o%T", check=False).strip() == "idle", slurmd)
        stack.callback(slurm.cancel_all)
        yield slurm
