"""Numbers and paths as researchers and programs type them, and what limits and estimates say."""

import io
import os
import pty
import re
import resource
import shutil
import subprocess
from fractions import Fraction

import h5py
import numpy as np
import pandas as pd
import pytest
import xarray as xr

SMALL = "[sweep.s]\nstudy = 'jenga.exact'\nlayers = 3\n"
CENSUS = "[sweep.s]\nstudy = 'cribbage.census'\nrounding = 'up'\ntotal = 10\n"


def scale_of(parlour, config, name):
    parlour("run", parlour.write("c.toml", config), "--overwrite")
    with h5py.File(parlour.folder / "c.h5") as file:
        return file["s"][name][()].tolist()


@pytest.mark.parametrize("values", [np.linspace(0, 1, 50), np.logspace(-9, 0, 28)])
def test_a_scale_holds_the_doubles_that_were_typed(parlour, values):
    config = f"{SMALL}side_chance = {values.tolist()}"
    assert scale_of(parlour, config, "side_chance") == values.tolist()
    assert "finished already" in parlour("run", "c.toml").stderr
    parlour("verify", "c.h5")


def test_a_range_may_have_ends_that_a_program_printed(parlour):
    low, high = 0.0021544346900318843, 0.0046415888336127772
    config = f"{SMALL}side_chance = {{ from = {low}, to = {high}, count = 7 }}"
    values = scale_of(parlour, config, "side_chance")
    assert (values[0], values[-1]) == (low, high)
    np.testing.assert_allclose(values, np.linspace(low, high, 7), rtol=1e-15)


@pytest.mark.parametrize(("first", "last"), [(2.000001, 2.00001), (2.00001, 2.000001), ("7/3", 3)])
def test_a_log_range_has_exactly_its_ends(parlour, first, last):
    config = f"{CENSUS}multiplier = {{ from = '{first}', to = {last}, count = 10, scale = 'log' }}"
    values = scale_of(parlour, config, "multiplier")
    ends = float(Fraction(str(first))), last
    assert (values[0], values[-1]) == ends
    assert len(set(values)) == 10
    assert values == sorted(values, reverse=ends[0] > ends[1])
    np.testing.assert_allclose(values, np.geomspace(*ends, 10), rtol=3e-6)


@pytest.mark.parametrize(
    ("config", "axis", "whole"), [(CENSUS, "multiplier", 2), (SMALL, "side_chance", 0)]
)
def test_values_that_are_one_double_get_their_exact_parts(parlour, config, axis, whole):
    typed = [f"{whole}.5", f"{whole}500000000000000001/{10**18}"]
    scale_of(parlour, f"{config}{axis} = {typed}", axis)
    table = pd.read_csv(io.StringIO(parlour("export", "c.h5", "s").stdout))
    with xr.open_dataset(parlour.folder / "c.h5", group="s") as sweep:
        for parts in (table, sweep.coords):
            pairs = parts[f"{axis}_numerator"].values, parts[f"{axis}_denominator"].values
            exact = [Fraction(int(a), int(b)) for a, b in zip(*pairs, strict=True)]
            assert exact == list(map(Fraction, typed))
    assert "not Parlour's" not in parlour("verify", "c.h5").stdout


@pytest.mark.parametrize("start", ["~", "$PLACE", "${PLACE}"])
def test_a_path_may_begin_with_a_home_or_a_variable(parlour, start):
    there = parlour.folder / "there"
    environment = {**os.environ, "HOME": str(there), "PLACE": str(there)}
    there.mkdir()
    parlour.write("c.toml", f"output = '{start}/a.h5'\n{SMALL}")
    parlour("run", "c.toml", f"--log={start}/log", env=environment)
    parlour("run", "c.toml", "--shard", "0/1", f"--output={start}/part", env=environment)
    parlour("merge", there / "part", f"--output={start}/b.h5", env=environment)
    assert sorted(os.listdir(there)) == ["a.h5", "b.h5", "log", "part"]
    assert parlour.files() == ["c.toml", "there"]


def test_an_unset_variable_is_refused(parlour):
    parlour.write("c.toml", f"output = '$NO_SUCH_PLACE/a.h5'\n{SMALL}")
    assert "NO_SUCH_PLACE is not set" in parlour("run", "c.toml", status=2).stderr
    assert parlour.files() == ["c.toml"]


@pytest.mark.parametrize(
    "layers",
    ["{ from = 6, to = 8, }", "{\n  from = 6,  # low\n  to = 8,\n}", "{ from = 6,\nto = 8 }"],
)
def test_a_range_may_be_written_as_toml_1_1_allows(parlour, layers):
    config = SMALL.replace("3", layers)
    assert scale_of(parlour, config, "layers") == [6, 7, 8]
    line = config.count("\n") + 1
    refusal = parlour("run", parlour.write("bad.toml", config + "rules = 'x'"), status=2)
    assert f"bad.toml:{line}:" in refusal.stderr


def test_a_config_may_come_from_standard_input(parlour):
    assert "-o" in parlour("run", "-", input=SMALL, status=2).stderr
    assert "<stdin>:4" in parlour("run", "-", input=SMALL + "x = 1", status=2).stderr
    parlour("run", "-", "-o", "x.h5", input=SMALL)
    parlour("run", parlour.write("c.toml", SMALL))
    assert parlour.digests("x.h5") == parlour.digests("c.h5")


def test_findings_are_short_and_say_so(parlour):
    config = f"{SMALL}side_chance = {{ from = 0.6, to = 1, count = 41 }}\n"
    config += f"[sweep.t]\nstudy = 'take.periods'\nmoves = [[1], {list(range(1, 1415))}]"
    report = parlour("run", parlour.write("c.toml", config)).stdout
    assert re.search(r"^ +0\.6 ", report, re.MULTILINE)
    assert "8 of 41 rows" in report
    assert ",...,1414 (1,414 numbers)" in report
    assert max(map(len, report.splitlines())) < 120


def test_only_a_near_spelling_is_offered(parlour):
    far = parlour("run", parlour.write("c.toml", CENSUS + "players = 3"), status=2).stderr
    assert "did you mean" not in far
    assert "multiplier, rounding, total" in far
    near = parlour("run", parlour.write("c.toml", CENSUS + "mutliplier = 3"), status=2).stderr
    assert 'did you mean "multiplier"' in near


@pytest.mark.parametrize(("terminal", "has_codes"), [("xterm", True), ("dumb", False)])
def test_a_dumb_terminal_gets_no_escape_codes(parlour, terminal, has_codes):
    parlour.write("c.toml", "[sweep.s]\nstudy = 'jenga.random'\ntowers = 1e13")
    ours, theirs = pty.openpty()
    process = parlour.start("run", "c.toml", launcher=["env", f"TERM={terminal}"], stderr=theirs)
    shown = b""
    while b"%" not in shown:
        shown += os.read(ours, 4096)
    process.terminate()
    assert (b"\x1b" in shown) == has_codes


def test_a_full_log_is_named_and_the_run_goes_on(parlour):
    log = parlour("run", parlour.write("c.toml", SMALL), "--log", "/dev/full").stderr
    assert log.count("No space left on device") == 1
    assert "--log" in log
    assert parlour.info("c.h5")["complete"]


@pytest.mark.slow
def test_running_out_of_threads_names_the_flag(parlour):
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))

    parlour.write("c.toml", SMALL)
    failed = parlour("run", "c.toml", "--threads", 4096, status=1, preexec_fn=limit)
    assert "use fewer --threads" in failed.stderr


@pytest.mark.slow
@pytest.mark.parametrize("call", ["fsync", "close"])
@pytest.mark.parametrize("shard", [[], ["--shard", "0/1"]])
def test_a_late_write_error_publishes_nothing_and_loses_nothing(parlour, call, shard):
    (parlour.folder / "late.c").write_text(f"""
        #include <errno.h>
        #include <fcntl.h>
        #include <stdio.h>
        #include <string.h>
        #include <sys/syscall.h>
        #include <unistd.h>
        int {call}(int descriptor) {{
          char link[64], name[4096] = "";
          sprintf(link, "/proc/self/fd/%d", descriptor);
          int is_draft = readlink(link, name, 4095) > 0 && strstr(name, ".draft");
          int was_written = (fcntl(descriptor, F_GETFL) & O_ACCMODE) != O_RDONLY;
          int status = syscall(SYS_{call}, descriptor);
          if (is_draft && was_written) errno = EDQUOT;
          return is_draft && was_written ? -1 : status;
        }}
    """)
    compile_it = [shutil.which("gcc"), "-shared", "-fPIC", "late.c", "-o", "late.so"]
    subprocess.run(compile_it, cwd=parlour.folder, check=True)
    run = ["run", parlour.write("c.toml", SMALL), "-o", "out", *shard]
    failed = parlour(*run, status=1, env={**os.environ, "LD_PRELOAD": "./late.so"})
    assert "quota" in failed.stderr
    assert "out" not in parlour.files()
    assert "1 of 1 blocks are saved" in parlour(*run).stderr


@pytest.mark.slow
def test_no_file_is_removed_while_it_is_open(parlour):
    """NFS would keep such a file, and with it the folder."""
    trace = ["strace", "-f", "-y", "-o", "trace", "-e", "trace=close,unlink,unlinkat,rmdir"]
    parlour("run", parlour.write("c.toml", SMALL), launcher=trace)
    calls = (parlour.folder / "trace").read_text()
    assert re.search(r"close\(.*all\.totals", calls)
    assert "(deleted)" not in calls
