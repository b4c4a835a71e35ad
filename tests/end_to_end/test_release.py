"""What each release wrote and printed still holds. tests/release/README.md describes the files."""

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


class Release:
    def __init__(self, version, commit, stopped_on):
        self.version = version
        self.commit = commit
        self.stopped_on = stopped_on  # how a result names the machine of the stopped run
        self.folder = ROOT / "tests" / "release" / version
        self.config = self.folder / "all.toml"
        self.sweeps = self.printed_json("info-result.json")["sweeps"]
        self.digests = {name: sweep["digest"] for name, sweep in self.sweeps.items()}
        self.stopped = self.printed_json("info-folder.json")["sweeps"]

    def printed(self, name):
        return (self.folder / "printed" / name).read_bytes()

    def printed_json(self, name):
        return json.loads(self.printed(name))


RELEASES = {
    release.version: release
    for release in (
        Release("1.0.0", "907e7e966bc7", stopped_on="2 ranks of 1 thread"),
        Release("1.1.0", "522a1e15b5e3", stopped_on="portable, 1 thread"),
        Release("1.2.0", "02f96895a7a6", stopped_on="portable, 1 thread"),
    )
}


@pytest.fixture(params=RELEASES)
def release(request, parlour):
    """The program gets copies, so that a fault in it cannot spoil the originals."""
    chosen = RELEASES[request.param]
    ignore = shutil.ignore_patterns("printed", "*.txt")
    shutil.copytree(chosen.folder, parlour.folder, ignore=ignore, dirs_exist_ok=True)
    return chosen


def only(version):
    return pytest.mark.parametrize("release", [version], indirect=True)


def test_the_files_are_the_release_s(release):
    with h5py.File(release.folder / "result.h5") as file:
        assert file.attrs["parlour_version"] == release.version
        assert file.attrs["git_commit"] == release.commit


@only("1.0.0")
def test_the_first_release_saved_some_of_every_sweep(release):
    assert len({sweep["study"] for sweep in release.sweeps.values()}) == 12
    part = release.printed_json("info-part.json")["sweeps"]
    for name in release.sweeps:
        stopped = release.stopped[name]
        assert 0 < stopped["blocks_saved"] < stopped["blocks"]
        assert 0 < part[name]["blocks_saved"] < stopped["blocks"]


def test_every_study_has_been_saved_in_part():
    studies = set()
    for release in RELEASES.values():
        for name, sweep in release.printed_json("info-part.json")["sweeps"].items():
            if 0 < sweep["blocks_saved"] < release.stopped[name]["blocks"]:
                studies.add(sweep["study"])
    assert len(studies) == 13


def test_h5py_and_xarray_open_the_result(release):
    result = release.folder / "result.h5"
    with h5py.File(result) as file:
        assert {name: file[name].attrs["digest"] for name in release.sweeps} == release.digests
        for name in release.sweeps:
            with xr.open_dataset(result, group=name, engine="h5netcdf") as sweep:
                assert set(sweep.variables) == set(file[name])


@only("1.0.0")
def test_xarray_selects_by_text(release):
    result = release.folder / "result.h5"
    with xr.open_dataset(result, group="periods", engine="h5netcdf") as periods:
        assert periods.period.sel(moves="2,5,7", sequence="wins") == 22


@pytest.mark.slow
def test_the_result_verifies_with_every_sample_block_computed_again(parlour, release):
    report = parlour("verify", "result.h5").stdout
    with h5py.File(release.folder / "result.h5") as file:
        samples = [len(file[name].attrs["sample_blocks"].splitlines()) for name in release.sweeps]
    checked = re.findall(r"(\d+) of \d+ blocks computed again", report)
    assert [int(count) for count in checked] == samples
    # The first release's sweeps are so short that every block is a sample.
    if release.version == "1.0.0":
        assert samples == [sweep["blocks"] for sweep in release.stopped.values()]
    assert "passed every check" in report


def test_the_result_and_the_part_count_as_finished(parlour, release):
    assert "finished already" in parlour("run", release.config, "-o", "result.h5").stderr
    shard = ["--shard", "1/3", "-o", "1-of-3.part"]
    assert "finished already" in parlour("run", release.config, *shard).stderr


@pytest.mark.slow
def test_a_fresh_run_gives_the_same_digests_and_names(parlour, release):
    parlour("run", release.config, "-o", "fresh.h5")
    assert parlour.digests("fresh.h5") == release.digests
    with (
        h5py.File(release.folder / "result.h5") as old,
        h5py.File(parlour.folder / "fresh.h5") as new,
    ):
        assert set(old.attrs) <= set(new.attrs)
        for name in release.sweeps:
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


def test_the_stopped_run_resumes_from_its_saved_blocks(parlour, release):
    sweeps = parlour.info("stopped.h5.partial")["sweeps"]
    plain = [sweep for name, sweep in release.stopped.items() if "points" not in sweeps[name]]
    saved = sum(sweep["blocks_saved"] for sweep in plain)
    blocks = sum(sweep["blocks"] for sweep in plain)
    log = parlour("run", release.config, "-o", "stopped.h5", "--threads", 2).stderr
    assert f"{saved:,} of {blocks:,} blocks are saved" in log
    assert "damaged" not in log
    assert parlour.digests("stopped.h5") == release.digests
    assert "stopped.h5.partial" not in parlour.files()
    # A sweep names the machines whose blocks it counts, and only the release ran single threads.
    with h5py.File(parlour.folder / "stopped.h5") as file:
        for name, sweep in release.stopped.items():
            machines = file[name].attrs["machines"]
            assert (release.stopped_on in machines) == (sweep["blocks_saved"] > 0)
            assert ("2 threads" in machines) == (sweep["blocks_saved"] < sweep["blocks"])


@pytest.mark.slow
@only("1.2.0")
def test_a_run_that_stopped_inside_a_block_resumes(parlour, release):
    log = parlour("run", "long.toml", "-o", "long.h5").stderr
    assert log.startswith("resuming")
    assert "1 part way" in log
    # A release that raises checkpoint_version may pass it over, and no other may.
    assert "passed over" not in log
    assert "5074081436" in parlour("export", "long.h5", "period").stdout


def test_the_part_merges_with_new_ones(parlour, release):
    for shard in (0, 2):
        parlour("run", release.config, "--shard", f"{shard}/3", "-o", f"{shard}-of-3.part")
    parlour("merge", "-o", "merged.h5", "0-of-3.part", "1-of-3.part", "2-of-3.part")
    assert parlour.digests("merged.h5") == release.digests


@only("1.1.0")
def test_a_part_that_reused_work_merges_with_a_new_one(parlour, release):
    grow = ["run", "all.toml", "--only", "towers_paired", "--set=sweep.towers_paired.towers=2e7"]
    parlour(*grow, "--reuse", "result.h5", "--shard", "1/2", "-o", "new.part")
    parlour("merge", "-o", "merged.h5", "reused-0-of-2.part", "new.part")
    parlour(*grow, "-o", "fresh.h5")
    assert parlour.digests("merged.h5") == parlour.digests("fresh.h5")


@only("1.1.0")
@pytest.mark.parametrize(
    ("name", "dataset"), [("undecided", "ending_chance_high95"), ("agreeing", "precision_met")]
)
def test_a_corrected_value_is_named_and_reuse_mends_it(parlour, release, name, dataset):
    path = f"{name}.h5"
    parlour("info", path)
    report = parlour("verify", path, status=3).stdout
    assert re.search(f"WRONG: {dataset}: .* has since been corrected", report)
    config = parlour.write("c.toml", parlour("info", path, "--config").stdout)
    assert f"--reuse {path}" in parlour("run", config, "-o", path, status=2).stderr
    log = parlour("run", config, "-o", path, "--reuse", path).stderr
    assert re.search(r"has (\d) of \1 points", log)
    parlour("run", config, "-o", "fresh.h5")
    assert parlour.digests(path) == parlour.digests("fresh.h5")
    parlour("verify", path)


def commands(*suffixes):
    """Runs a test on each command of each release whose printed file has such a suffix."""
    cases = []
    for version, release in RELEASES.items():
        lines = (release.folder / "commands.txt").read_text().splitlines()
        pairs = [line.split(": ") for line in lines if not line.startswith("#")]
        chosen = [(name, words.split()) for name, words in pairs if name.endswith(suffixes)]
        assert chosen
        cases += [pytest.param(version, *case, id=f"{version}-{case[0]}") for case in chosen]
    return pytest.mark.parametrize(("release", "name", "arguments"), cases, indirect=["release"])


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


@commands(".json")
def test_json_keeps_every_key_and_value(parlour, release, name, arguments):
    assert_keeps(json.loads(parlour(*arguments).stdout), release.printed_json(name))


@commands(".csv", ".toml")
def test_tables_and_configs_are_printed_byte_for_byte(parlour, release, name, arguments):
    printed = subprocess.check_output([parlour.program, *arguments], cwd=parlour.folder)
    assert printed == release.printed(name)


@pytest.mark.slow
@commands(".sha256")
def test_long_tables_are_printed_byte_for_byte(parlour, release, name, arguments):
    digest = hashlib.sha256()
    command = [parlour.program, *arguments]
    with subprocess.Popen(command, cwd=parlour.folder, stdout=subprocess.PIPE) as process:
        while piece := process.stdout.read(1 << 20):
            digest.update(piece)
    assert process.returncode == 0
    assert digest.hexdigest() == release.printed(name).decode().strip()


FLAGS = {
    "": "-h --help --version",
    "run": "-o --output --set --only --threads --simd --shard --time-limit --dry-run --overwrite "
    "--log -q --quiet -v --verbose --reuse --check --json --no-mpi",
    "merge": "-o --output --threads --overwrite",
    "snapshot": "-o --output --threads --overwrite",
    "info": "--json --config",
    "verify": "--samples --threads",
    "export": "-h --help",
    "studies": "--markdown --json",
    "cribbage play": "--multiplier --rounding --max-games --json",
    "cribbage rewind": "--winners --multiplier --json",
    "cribbage solve": "--multiplier --json",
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


@only("1.0.0")
def test_the_exit_codes_keep_their_meanings(parlour, release):
    assert "missing.h5" in parlour("info", "missing.h5", status=1).stderr
    assert "--threads" in parlour("run", release.config, "--threads", 0, status=2).stderr

    with h5py.File(parlour.folder / "result.h5", "r+") as file:
        file["periods/period"][...] = np.ones((7, 2))
    assert "/periods/period" in parlour("verify", "result.h5", "--samples", 0, status=3).stderr

    endless = parlour.write("endless.toml", "[sweep.s]\nstudy = 'jenga.random'\ntowers = 1e15")
    process = parlour.start("run", endless)
    wait_for_line(process, "^computing")
    process.send_signal(signal.SIGTERM)
    assert process.wait() == 75
