"""Hosts on this machine, each with its own name, processes and network, and a shared folder.

They have two networks, as cluster nodes do: one for Slurm and one for MPI. Each reaches the shared
folder through a bindfs of its own, which can be made to hang as an NFS mount does.
"""

import json
import os
import signal
import subprocess
from pathlib import Path

from conftest import wait_until

# From the ranges that are set aside for tests. None leaves the namespaces.
NETWORKS = {"slurm": "198.18.0", "mpi": "198.18.1"}
CONTROLLER = f"{NETWORKS['slurm']}.254"


def run(line):
    return subprocess.run(line.split(), check=True, capture_output=True, text=True).stdout


def make_networks(folder, count):
    links = run("ip link show up")
    assert not links, "this must run in namespaces of its own: use scripts/check-hosts"
    run("hostname controller")
    run("ip link set lo up")
    for name in NETWORKS:
        run(f"ip link add {name} up type bridge")
    run(f"ip address add {CONTROLLER}/24 dev slurm")
    names = [f"{NETWORKS['slurm']}.{number} node{number}" for number in range(1, count + 1)]
    lines = ["127.0.0.1 localhost", f"{CONTROLLER} controller", *names]
    (folder / "hosts").write_text("\n".join(lines) + "\n")
    run(f"mount --bind {folder}/hosts /etc/hosts")


class Host:
    def __init__(self, number, shared):
        self.name = f"node{number}"
        self.view = shared.with_name(self.name)
        self.view.mkdir()
        self.file_server = subprocess.Popen(["bindfs", "-f", shared, self.view])
        wait_until(self.view.is_mount, self.file_server)

        apart = ["unshare", "--net", "--uts", "--ipc", "--pid", "--mount-proc", "--kill-child"]
        start = f"hostname {self.name}; mount --bind {self.view} {shared}; echo; sleep inf & wait"
        self.holder = subprocess.Popen([*apart, "bash", "-ec", start], stdout=subprocess.PIPE)
        assert self.holder.stdout.readline()
        pid = self.holder.pid
        self.first_process = int(Path(f"/proc/{pid}/task/{pid}/children").read_text())
        self.entrance = f"nsenter --target {self.first_process} --net --uts --ipc --pid --mount"

        run(f"{self.entrance} ip link set lo up")
        for name, prefix in NETWORKS.items():
            far_end = f"peer {name} netns {self.first_process}"
            run(f"ip link add {name}-{self.name} up master {name} type veth {far_end}")
            run(f"{self.entrance} ip address add {prefix}.{number}/24 dev {name}")
            run(f"{self.entrance} ip link set {name} up")

    def set_link(self, network, state):
        run(f"ip link set {network}-{self.name} {state}")

    def cut_off(self):
        for network in NETWORKS:
            self.set_link(network, "down")
        self.file_server.send_signal(signal.SIGSTOP)

    def reconnect(self):
        self.file_server.send_signal(signal.SIGCONT)
        for network in NETWORKS:
            self.set_link(network, "up")

    def mpi_bytes(self):
        (link,) = json.loads(run(f"ip -json -statistics link show mpi-{self.name}"))
        return sum(link["stats64"][way]["bytes"] for way in ("rx", "tx"))

    def die(self):
        """Its links go first, so that no other host is told."""
        for network in NETWORKS:
            run(f"ip link delete {network}-{self.name}")
        os.kill(self.first_process, signal.SIGKILL)
        self.holder.communicate()

    def close(self):
        self.file_server.send_signal(signal.SIGCONT)
        if self.holder.poll() is None:
            self.die()
        self.file_server.terminate()
        self.file_server.wait()
