"""The result file as other programs see it, and `info` and `verify` on sound and spoiled ones."""

import fcntl
import os
import re
import shutil
import subprocess

import h5py
import numpy as np
import pytest
import xarray as xr
from conftest import Parlour


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    parlour = Parlour(tmp_path_factory.mktemp("original"))
    report = parlour("run", parlour.write_every_example()).stdout
    return parlour.folder / "all.h5", report


@pytest.fixture
def result(original, parlour):
    return shutil.copy(original[0], parlour.folder)


def groups_of(file):
    return [group for group in file.values() if isinstance(group, h5py.Group)]


def test_every_dataset_is_labelled_and_needs_no_plug_in(result):
    with h5py.File(result) as file:
        assert file.attrs["format_version"] == 1
        assert file.attrs["seed"] == 1
        assert file.attrs["command"] == "parlour run all.toml"
        assert {"parlour_version", "git_commit", "created"} <= set(file.attrs)
        for group in groups_of(file):
            assert {"study", "model_version", "digest", "machines", "cpu_seconds"} <= set(
                group.attrs
            )
            for dataset in group.values():
                assert dataset.attrs["long_name"]
                assert len(dataset.attrs["digest"]) == 16
                assert dataset.dtype in ("int8", "int32", "int64", "float64", object)
                if dataset.dtype != object and dataset.size:
                    assert dataset.compression == "gzip"
                    assert dataset.fletcher32
                assert h5py.h5ds.is_scale(dataset.id) or all(
                    len(scales) == 1 for scales in dataset.dims
                )
        outcome = file["cribbage_map/outcome"].attrs
        assert list(outcome["flag_values"]) == [1, 2, 3, 4]
        assert outcome["flag_meanings"] == "cleared bust cycle undecided"


@pytest.mark.parametrize("engine", ["h5netcdf", "netcdf4"])
def test_xarray_reads_what_h5py_reads(result, engine):
    with h5py.File(result) as file:
        stored = {
            group.name: {name: data[()] for name, data in group.items() if data.dtype != object}
            for group in groups_of(file)
        }
    for group, datasets in stored.items():
        with xr.open_dataset(result, group=group, engine=engine) as sweep:
            assert set(sweep.dims) <= set(sweep.coords)
            for name, values in datasets.items():
                np.testing.assert_array_equal(sweep[name].values, values)


@pytest.mark.parametrize(
    "command", [["h5dump", "-d", "/cribbage_map/cleared"], ["ncdump", "-v", "cleared"]]
)
def test_the_dump_programs_read_it(result, command):
    dump = subprocess.run([*command, result], capture_output=True, text=True, check=True)
    assert "long_name" in dump.stdout
    assert dump.stderr == ""


@pytest.mark.parametrize(
    ("first", "step"), [(2**24 - 200_000, 1), (2**31 + 1000, -7), (2**62 - 1, -(2**40) - 3)]
)
def test_a_long_row_with_constant_bytes_reads_back(parlour, first, step):
    b = first + step * np.arange(300_001)
    config = "[sweep.s]\nstudy = 'cribbage.map'\nmultiplier = 3\n"
    config += f"a = {first // 5}\nb = {{ from = {first}, to = {b[-1]}, step = {step} }}"
    parlour("run", parlour.write("row.toml", config))
    with h5py.File(parlour.folder / "row.h5") as file:
        np.testing.assert_array_equal(file["s/b"], b)
        # A holds between 1/9 and 2/9 of the total, so the second game cannot be paid.
        assert (file["s/outcome"][()] == 2).all()
        assert (file["s/games"][()] == 2).all()


def test_a_table_with_no_rows_opens(parlour):
    config = "[sweep.s]\nstudy = 'cribbage.survivors'\nmultiplier = 9\nmax_total = 5"
    parlour("run", parlour.write("empty.toml", config))
    parlour("verify", "empty.h5")
    for engine in ("h5netcdf", "netcdf4"):
        with xr.open_dataset(parlour.folder / "empty.h5", group="s", engine=engine) as table:
            assert table.total.values.size == 0


def test_the_stored_config_runs_to_the_same_digests(parlour, result):
    parlour("run", parlour.write("again.toml", parlour("info", result, "--config").stdout))
    assert parlour.digests("again.h5") == parlour.digests(result)


def test_info_prints_the_findings_again(parlour, original, result):
    findings = original[1].split("\n", 1)[1]
    assert "mean_turns" in findings
    assert parlour("info", result).stdout.endswith(findings)


def test_verify_says_what_it_checked(parlour, result):
    report = parlour("verify", result, "--samples", 2).stdout
    assert report.count("blocks computed again") == len(parlour.digests(result))
    assert "literal rules" in report


@pytest.mark.parametrize(
    "name",
    [
        "cribbage_map/games",
        "cribbage_map/cleared",
        "cribbage_map/a",
        "jenga_exact/mean_turns",
        "jenga_exact/policy",
        "config",
    ],
)
def test_verify_names_the_dataset_with_one_changed_value(parlour, result, name):
    with h5py.File(result, "r+") as file:
        dataset = file[name]
        last = tuple(length - 1 for length in dataset.shape)
        value = dataset[last]
        if dataset.dtype == object:
            dataset[last] = value + b" "
        else:
            dataset[last] = np.nextafter(value, 1e9) if dataset.dtype == float else value + 1
    assert f"/{name}:" in parlour("verify", result, "--samples", 0, status=3).stderr


def test_verify_names_the_dataset_with_a_flipped_bit(parlour, result):
    with h5py.File(result) as file:
        chunk = file["cribbage_map/outcome"].id.get_chunk_info(0)
    with open(result, "r+b") as file:
        file.seek(chunk.byte_offset + chunk.size // 2)
        byte = file.read(1)[0]
        file.seek(-1, 1)
        file.write(bytes([byte ^ 1]))
    assert "/cribbage_map/outcome:" in parlour("verify", result, "--samples", 0, status=3).stderr


@pytest.mark.parametrize("command", [["info"], ["verify"], ["export", "cribbage_map"]])
@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("missing", "No such file"),
        ("cut", "damaged"),
        ("text", "not a Parlour result"),
        ("foreign", "not a Parlour result"),
        ("newer", "format version 2"),
    ],
)
def test_an_unreadable_file_gets_one_clear_line(parlour, result, command, fault, cause):
    path = parlour.folder / "all.h5"
    if fault == "missing":
        path.unlink()
    elif fault == "cut":
        path.write_bytes(path.read_bytes()[:5000])
    elif fault == "text":
        path.write_text("a,b\n1,2\n")
    else:
        with h5py.File(path, "w" if fault == "foreign" else "r+") as file:
            file.attrs["format_version"] = 2
    [line] = parlour(command[0], "all.h5", *command[1:], status=1).stderr.splitlines()
    assert "all.h5" in line
    assert cause in line


def test_verify_notices_a_changed_label_but_not_a_user_s_own(parlour, result):
    with h5py.File(result, "r+") as file:
        file["cribbage_map"].attrs["note"] = "for figure 2"
    parlour("verify", result, "--samples", 0)
    with h5py.File(result, "r+") as file:
        file["cribbage_map/outcome"].attrs["flag_meanings"] = "cleared cycle bust undecided"
    assert "text attribute" in parlour("verify", result, "--samples", 0, status=3).stderr


def test_what_a_user_adds_is_passed_over_and_named(parlour, result):
    printed = [("info", result, "--json"), ("export", result, "jenga_exact")]
    before = [parlour(*command).stdout for command in printed]
    with h5py.File(result, "r+") as file:
        file.create_group("notes").attrs["study"] = 5
        file.create_group("copy").attrs["study"] = "take.census"
        file["link"] = h5py.SoftLink("/nowhere")
        file["jenga_exact/fit"] = [1.5, 2.5]
        file["jenga_exact/fit"].attrs["units"] = "turns"
        file["jenga_exact/mean_turns"].attrs["units"] = "turns"
        file.attrs["item"] = np.bytes_("fixed")
    assert [parlour(*command).stdout for command in printed] == before
    assert "finished already" in parlour("run", parlour.write_every_example()).stderr
    report = parlour("verify", result, "--samples", 0).stdout
    assert re.findall("not Parlour's.*: (.*)", report) == [
        "the attribute item of /",
        "/copy",
        "/jenga_exact/fit",
        "the attribute units of /jenga_exact/mean_turns",
        "/link",
        "/notes",
    ]


def test_a_file_that_is_open_for_writing_is_not_called_damaged(parlour, result):
    with h5py.File(result, "r+", libver="latest") as file:
        file.flush()
        for command in (["info", result], ["run", parlour.write_every_example(), "--overwrite"]):
            assert "open for writing" in parlour(*command, status=1).stderr


def test_no_lock_is_taken_even_if_the_environment_asks_for_one(parlour, result):
    with open(result, "rb") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        parlour("info", result, env={**os.environ, "HDF5_USE_FILE_LOCKING": "TRUE"})


def test_text_whose_digest_fails_is_never_printed(parlour):
    config = "[sweep.s]\nstudy = 'take.periods'\nmoves = { move_count = 2, up_to = 40 }"
    parlour("run", parlour.write("c.toml", config))
    path = parlour.folder / "c.h5"
    sound = path.read_bytes()
    for old, new, command in [
        (b"17,31", b"17,33", ["export", path, "s"]),
        (b"39,40  ", b"39,41  ", ["info", path]),
        (b"39,40  ", b"39,41  ", ["run", "c.toml"]),
    ]:
        assert old in sound
        path.write_bytes(sound.replace(old, new))
        refusal = parlour(*command, status=1)
        assert "damaged" in refusal.stderr
        assert refusal.stdout == ""


def test_a_damaged_length_deep_in_a_long_text_dataset_gets_one_line(parlour):
    config = "[sweep.s]\nstudy = 'take.periods'\nmoves = { move_count = 3, up_to = 50 }"
    parlour("run", parlour.write("c.toml", config))
    path = parlour.folder / "c.h5"
    sound = path.read_bytes()
    with h5py.File(path) as file:
        reference = file["s/moves"].id.get_offset() + 16 * 19_000
    in_heap = sound.index(b"44,45,46") - 8
    for at in (reference, reference + 2, reference + 3, reference + 13, in_heap, in_heap + 3):
        path.write_bytes(sound[:at] + bytes([sound[at] ^ 0x40]) + sound[at + 1 :])
        for command, status in ((["verify", path], 3), (["export", path, "s"], 1)):
            [line] = parlour(*command, status=status).stderr.splitlines()
            assert "moves is damaged" in line


def test_a_damaged_config_is_not_taken_for_another(parlour, result):
    path = parlour.folder / "all.h5"
    path.write_bytes(path.read_bytes().replace(b"seed = 1", b"seed = 7"))
    config = parlour.write_every_example()
    assert "damaged" in parlour("run", config, "--set", "seed=7", status=1).stderr


@pytest.mark.slow
def test_damage_to_hdf5_s_text_heap_never_crashes_or_hangs(parlour):
    parlour("run", parlour.write("c.toml", "[sweep.s]\nstudy = 'take.periods'\nmoves = [1, 2]"))
    path = parlour.folder / "c.h5"
    sound = path.read_bytes()
    heap = sound.index(b"GCOL")
    for at in range(heap, heap + 96):
        path.write_bytes(sound[:at] + bytes([sound[at] ^ 0x40]) + sound[at + 1 :])
        check = parlour("verify", "c.h5", "--samples", 0, status=(0, 1, 3))
        assert len(check.stderr.splitlines()) == min(check.returncode, 1)
