"""Fixtures that run the built program as a user would. PARLOUR names another build of it.

No test depends on the machine's speed. Each waits for a state, and only a hang meets a time limit.
"""

import json
import os
import re
import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("PARLOUR", ROOT / "build-release" / "parlour")).resolve()
HANG_SECONDS = 1800


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_protocol():
    """Fails a test that hangs, wherever it waits. It repeats, as cleaning up may hang too."""
    signal.signal(signal.SIGALRM, lambda *_: pytest.fail(f"no end after {HANG_SECONDS} s"))
    signal.setitimer(signal.ITIMER_REAL, HANG_SECONDS, HANG_SECONDS)
    yield
    signal.setitimer(signal.ITIMER_REAL, 0)


def wait_until(condition, process=None):
    """Fails if the process that should bring it about ends first."""
    while not condition():
        assert process is None or process.poll() is None, f"it ended with {process.returncode}"
        time.sleep(0.05)


def wait_for_line(process, pattern):
    """The first line of its log that holds the pattern."""
    log = ""
    for line in process.stderr:
        if re.search(pattern, line):
            return line
        log += line
    pytest.fail(f"the log ended without '{pattern}':\n{log}")


def doubling_seconds():
    """For trying again with more time, until it is enough on this machine."""
    seconds = 0.1
    while seconds < HANG_SECONDS:
        yield seconds
        seconds *= 2
    pytest.fail("no time was enough")


class Parlour:
    """The program, run in a test's own folder."""

    program = PROGRAM
    root = ROOT

    def __init__(self, folder):
        self.folder = folder
        self.started = []

    def __call__(self, *arguments, status=0, input=None, launcher=(), **options):
        """Runs it to the end. `status` is the one expected, or a tuple of those allowed."""
        result = subprocess.run(
            [*launcher, self.program, *map(str, arguments)],
            cwd=self.folder,
            input=input,
            capture_output=True,
            text=True,
            check=False,
            **options,
        )
        allowed = status if isinstance(status, tuple) else (status,)
        assert result.returncode in allowed, result.stdout + result.stderr
        return result

    def start(self, *arguments, launcher=(), stderr=subprocess.PIPE):
        process = subprocess.Popen(
            [*launcher, self.program, *map(str, arguments)],
            cwd=self.folder,
            stdout=subprocess.DEVNULL,
            stderr=stderr,
            text=True,
        )
        self.started.append(process)
        return process

    def run_out_of_time(self, *arguments):
        """Runs an endless config until a time limit lets it save. Gives the logs of all tries."""
        log = ""
        for seconds in doubling_seconds():
            run = self(*arguments, "--time-limit", f"{seconds}s", status=(1, 75))
            log += run.stderr
            if run.returncode == 75:
                return log
            assert "before anything new was saved" in run.stderr

    def write(self, name, text):
        (self.folder / name).write_text(text)
        return name

    def info(self, path):
        return json.loads(self("info", path, "--json").stdout)

    def digests(self, path):
        facts = self.info(path)
        assert facts["complete"]
        return {name: sweep["digest"] for name, sweep in facts["sweeps"].items()}

    def blocks_saved(self, folder):
        info = self("info", folder, "--json", status=(0, 1))
        if info.returncode == 1:  # a run that has only just begun has no journal yet
            assert str(folder) in info.stderr
            return 0
        facts = json.loads(info.stdout)
        assert not facts["complete"]
        return sum(sweep["blocks_saved"] for sweep in facts["sweeps"].values())

    def write_every_example(self, name="all.toml"):
        """A config with the example that each study declares."""
        page = self("studies", "--markdown").stdout
        return self.write(
            name, "seed = 1\n" + "".join(re.findall(r"```toml\n(.*?)```", page, re.S))
        )

    def files(self):
        return sorted(path.name for path in self.folder.iterdir())


@pytest.fixture
def parlour(tmp_path):
    program = Parlour(tmp_path)
    yield program
    for process in program.started:
        process.kill()
        process.communicate()


@pytest.fixture
def mpirun(parlour):
    """The launcher's words for a number of ranks. PARLOUR_MPIRUN names another than `mpirun`."""
    launcher = shutil.which(os.environ.get("PARLOUR_MPIRUN", "mpirun"))
    if "MPI: yes" not in parlour("--version").stdout or not launcher:
        pytest.skip("built without MPI")
    version = subprocess.run([launcher, "--version"], capture_output=True, text=True).stdout
    # Launches that share a folder race to make it. Not pytest's: a socket's path must be short.
    with tempfile.TemporaryDirectory(prefix="mpi") as folder:
        if "HYDRA" in version:
            options = ["-launcher", "fork", "-iface", "lo", "-genv", "UCX_TLS", "self,sm"]
        else:
            options = ["--mca", "btl", "self,vader", "--mca", "oob_tcp_if_include", "lo"]
            options += ["--allow-run-as-root", "--oversubscribe"]
            options += ["--mca", "orte_tmpdir_base", folder]
        yield lambda ranks: [launcher, *options, "--bind-to", "none", "-n", str(ranks)]
