"""What release 1.0.0 wrote and printed still holds. tests/release/README.md describes the files."""

import hashlib
import json
import re
import shutil
import signal
import subprocess

import h5py
import numpy as np
import pytest
import xarray as xr
from conftest import ROOT, wait_for_line

RELEASE = ROOT / "tests" / "release" / "1.0.0"
CONFIG = RELEASE / "all.toml"


def printed_json(name):
    return json.loads((RELEASE / "printed" / name).read_text())


SWEEPS = printed_json("info-result.json")["sweeps"]
DIGESTS = {name: sweep["digest"] for name, sweep in SWEEPS.items()}


@pytest.fixture(autouse=True)
def copies(parlour):
    """The program gets copies, so that a fault in it cannot spoil the originals."""
    for name in ("result.h5", "1-of-3.part"):
        shutil.copy(RELEASE / name, parlour.folder)
    shutil.copytree(RELEASE / "stopped.h5.partial", parlour.folder / "stopped.h5.partial")


def test_the_files_are_the_release_s_and_cover_its_studies():
    with h5py.File(RELEASE / "result.h5") as file:
        assert file.attrs["git_commit"] == "907e7e966bc7"
    assert len({sweep["study"] for sweep in SWEEPS.values()}) == 12
    stopped = printed_json("info-folder.json")["sweeps"]
    part = printed_json("info-part.json")["sweeps"]
    for name in SWEEPS:
        assert 0 < stopped[name]["blocks_saved"] < stopped[name]["blocks"]
        assert 0 < part[name]["blocks_saved"] < stopped[name]["blocks"]


def test_h5py_and_xarray_open_the_result():
    with h5py.File(RELEASE / "result.h5") as file:
        assert {name: file[name].attrs["digest"] for name in SWEEPS} == DIGESTS
        for name in SWEEPS:
            with xr.open_dataset(RELEASE / "result.h5", group=name, engine="h5netcdf") as sweep:
                assert set(sweep.variables) == set(file[name])
    with xr.open_dataset(RELEASE / "result.h5", group="periods", engine="h5netcdf") as periods:
        assert periods.period.sel(moves="2,5,7", sequence="wins") == 22


@pytest.mark.slow
def test_the_result_verifies_with_every_block_computed_again(parlour):
    report = parlour("verify", "result.h5").stdout
    blocks = [sweep["blocks"] for sweep in printed_json("info-folder.json")["sweeps"].values()]
    checked = re.findall(r"(\d+) of \d+ blocks computed again", report)
    assert [int(count) for count in checked] == blocks
    assert "passed every check" in report


def test_the_result_and_the_part_count_as_finished(parlour):
    assert "finished already" in parlour("run", CONFIG, "-o", "result.h5").stderr
    shard = ["--shard", "1/3", "-o", "1-of-3.part"]
    assert "finished already" in parlour("run", CONFIG, *shard).stderr


@pytest.mark.slow
def test_a_fresh_run_gives_the_same_digests_and_names(parlour):
    parlour("run", CONFIG, "-o", "fresh.h5")
    assert parlour.digests("fresh.h5") == DIGESTS
    with h5py.File(RELEASE / "result.h5") as old, h5py.File(parlour.folder / "fresh.h5") as new:
        assert set(old.attrs) <= set(new.attrs)
        for name in SWEEPS:
            assert set(old[name].attrs) <= set(new[name].attrs)
            assert new[name].attrs["blocks"] == old[name].attrs["blocks"]
            # A digest covers neither the type nor the order of dimensions of equal length.
            for dataset in old[name].values():
                twin = new[dataset.name]
                assert twin.dtype == dataset.dtype
                assert scales_of(twin) == scales_of(dataset)
                assert set(dataset.attrs) <= set(twin.attrs)


def scales_of(dataset):
    return [scale.name for dimension in dataset.dims for scale in dimension.values()]


def test_the_stopped_run_resumes_from_its_saved_blocks(parlour):
    sweeps = printed_json("info-folder.json")["sweeps"].values()
    saved = sum(sweep["blocks_saved"] for sweep in sweeps)
    blocks = sum(sweep["blocks"] for sweep in sweeps)
    log = parlour("run", CONFIG, "-o", "stopped.h5", "--threads", 2).stderr
    assert f"{saved} of {blocks} blocks are saved" in log
    assert "damaged" not in log
    assert parlour.digests("stopped.h5") == DIGESTS
    assert "stopped.h5.partial" not in parlour.files()
    # A sweep names the machines whose blocks it counts, and only the release ran on two ranks.
    with h5py.File(parlour.folder / "stopped.h5") as file:
        for name in SWEEPS:
            assert "2 ranks of 1 thread" in file[name].attrs["machines"]
            assert "2 threads" in file[name].attrs["machines"]


def test_the_part_merges_with_new_ones(parlour):
    for shard in (0, 2):
        parlour("run", CONFIG, "--shard", f"{shard}/3", "-o", f"{shard}-of-3.part")
    parlour("merge", "-o", "merged.h5", "0-of-3.part", "1-of-3.part", "2-of-3.part")
    assert parlour.digests("merged.h5") == DIGESTS


def commands(*suffixes):
    lines = (RELEASE / "commands.txt").read_text().splitlines()
    pairs = [line.split(": ") for line in lines if not line.startswith("#")]
    chosen = [(name, words.split()) for name, words in pairs if name.endswith(suffixes)]
    assert chosen
    return [pytest.param(name, words, id=name) for name, words in chosen]


def assert_keeps(new, old, place="$"):
    """A later release may add keys, but never drops or changes one."""
    if isinstance(old, dict):
        assert isinstance(new, dict), place
        assert set(old) <= set(new), place
        for key in old:
            assert_keeps(new[key], old[key], f"{place}.{key}")
    elif isinstance(old, list):
        assert isinstance(new, list), place
        assert len(new) == len(old), place
        for index in range(len(old)):
            assert_keeps(new[index], old[index], f"{place}[{index}]")
    else:
        assert new == old, place
        assert isinstance(new, bool) == isinstance(old, bool), place  # Python takes True for 1


@pytest.mark.parametrize(("name", "arguments"), commands(".json"))
def test_json_keeps_every_key_and_value(parlour, name, arguments):
    assert_keeps(json.loads(parlour(*arguments).stdout), printed_json(name))


@pytest.mark.parametrize(("name", "arguments"), commands(".csv", ".toml"))
def test_tables_and_configs_are_printed_byte_for_byte(parlour, name, arguments):
    printed = subprocess.check_output([parlour.program, *arguments], cwd=parlour.folder)
    assert printed == (RELEASE / "printed" / name).read_bytes()


@pytest.mark.slow
@pytest.mark.parametrize(("name", "arguments"), commands(".sha256"))
def test_long_tables_are_printed_byte_for_byte(parlour, name, arguments):
    digest = hashlib.sha256()
    command = [parlour.program, *arguments]
    with subprocess.Popen(command, cwd=parlour.folder, stdout=subprocess.PIPE) as process:
        while piece := process.stdout.read(1 << 20):
            digest.update(piece)
    assert process.returncode == 0
    assert digest.hexdigest() == (RELEASE / "printed" / name).read_text().strip()


FLAGS = {
    "": "-h --help --version",
    "run": "-o --output --set --only --threads --simd --shard --time-limit --dry-run --overwrite "
    "--log -q --quiet -v --verbose",
    "merge": "-o --output --threads --overwrite",
    "info": "--json --config",
    "verify": "--samples --threads",
    "export": "-h --help",
    "studies": "--markdown",
    "cribbage play": "--multiplier --rounding --max-games --json",
    "cribbage rewind": "--winners --multiplier --json",
    "jenga replay": "--tower --at --json",
    "take solve": "--moves --misere --max-piles --json",
    "take play": "--moves --misere --max-piles --second",
}


@pytest.mark.parametrize("command", FLAGS)
def test_every_command_keeps_its_flags(parlour, command):
    text = parlour(*command.split(), "--help").stdout
    assert f"Usage: parlour {command}" in text
    listed = ",".join(re.findall(r"^ +(-[-\w,]+)", text, re.M)).split(",")
    assert set(FLAGS[command].split()) <= set(listed)


def test_the_exit_codes_keep_their_meanings(parlour):
    assert "missing.h5" in parlour("info", "missing.h5", status=1).stderr
    assert "--threads" in parlour("run", CONFIG, "--threads", 0, status=2).stderr

    with h5py.File(parlour.folder / "result.h5", "r+") as file:
        file["periods/period"][...] = np.ones((7, 2))
    assert "/periods/period" in parlour("verify", "result.h5", "--samples", 0, status=3).stderr

    endless = parlour.write("endless.toml", "[sweep.s]\nstudy = 'jenga.random'\ntowers = 1e15")
    process = parlour.start("run", endless)
    wait_for_line(process, "^computing")
    process.send_signal(signal.SIGTERM)
    assert process.wait() == 75
