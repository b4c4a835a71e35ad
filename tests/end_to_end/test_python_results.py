"""The Python package: opening results, and drawing them."""

import multiprocessing
import pickle
import random
import shutil
import subprocess
import sys

import h5py
import matplotlib.pyplot as plt
import numpy as np
import parlour as package
import pytest
import xarray as xr
from conftest import PROGRAM, ROOT
from parlour import BadInput, Failure, long_axis

pytestmark = pytest.mark.slow

RELEASED = ROOT / "tests/release/1.0.0/result.h5"
FALLS = {"study": "jenga.physical", "tremor_sd_deg": 0.5, "towers": 50}
LINKED = FALLS | {"points": {"placement_sd_mm": [1, 1, 2], "drag_sd_mm": [1, 2, 2]}}


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PARLOUR", str(PROGRAM))
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "python"))
    plt.switch_backend("agg")
    yield
    plt.close("all")


def made(**sweeps):
    return package.run({"sweep": sweeps}, "made.h5")


def test_datasets_are_those_that_xarray_reads():
    twins = {"study": "jenga.exact", "layers": 2, "side_chance": ["1/2", f"{2**61 + 1}/{2**62}"]}
    empty = {"study": "cribbage.survivors", "multiplier": 10, "max_total": 2}
    result = made(linked=LINKED, twins=twins, empty=empty)
    for name, ours in result.items():
        theirs = xr.load_dataset("made.h5", group=name, engine="h5netcdf")
        xr.testing.assert_identical(ours, theirs.assign_attrs(sweep=name))
    assert result["linked"].drag_sd_mm.units == "mm"
    assert result["linked"].fall_chance.long_name == "share of towers that fell"


@pytest.mark.parametrize(
    "path", [RELEASED, *sorted(ROOT.glob("results/*.h5"))], ids=lambda p: p.name
)
def test_released_files_open_with_their_values_and_text(parlour, path):
    with package.open(path) as result, h5py.File(path) as file:
        assert result.complete
        assert result.digests == parlour.digests(path)
        assert result.config == parlour("info", path, "--config").stdout
        for name, data in result.items():
            assert set(data.variables) == set(file[name])
            for key, variable in data.variables.items():
                stored = file[name][key]
                is_text = stored.dtype.kind == "O"
                np.testing.assert_array_equal(variable, (stored.asstr() if is_text else stored)[()])
                assert not is_text or all(type(text) is str for text in variable.values.flat)
                assert variable.attrs["long_name"]


def test_a_result_is_a_read_only_mapping_that_closes():
    with made(a=LINKED, b=LINKED) as result:
        assert (list(result), len(result), "a" in result) == (["a", "b"], 2, True)
        assert "a: digest" in repr(result)
        with pytest.raises(KeyError, match="the file has a, b"):
            result["config"]
        with pytest.raises(TypeError):
            result["c"] = None
        changed = result["a"]
        changed.mean_turns[:] = 0
        assert changed.mean_turns.sum() == 0 < result["a"].mean_turns.sum()
        lazy, loaded = result["a"].copy(deep=True), result["a"].load()
    assert pickle.loads(pickle.dumps(loaded)).identical(loaded)
    with pytest.raises(Failure, match="is closed"):
        lazy.mean_turns.load()


def test_a_dataset_outlives_its_result_and_the_program(monkeypatch):
    monkeypatch.setenv("PARLOUR", "nowhere")
    assert package.open(RELEASED)["periods"].period.max() > 0


def test_forked_processes_can_read_at_once():
    def read():
        for _ in range(30):
            assert result["map_binned"].equals(expected)

    result = package.open(RELEASED)
    expected = result.load("map_binned")
    readers = [multiprocessing.get_context("fork").Process(target=read) for _ in range(2)]
    for step in "start", "join":
        for reader in readers:
            getattr(reader, step)()
    assert [reader.exitcode for reader in readers] == [0, 0]


def test_what_is_not_a_sound_result_is_a_failure(tmp_path):
    made(s=LINKED).close()
    with h5py.File("made.h5", "r+") as file:
        file["s/mean_turns"][...] = 1
        start = file["s/fall_chance"].id.get_chunk_info(0).byte_offset
    with pytest.raises(Failure, match="mean_turns"):
        package.open("made.h5").verify(samples=0)
    whole = bytearray((tmp_path / "made.h5").read_bytes())
    whole[start + 3] ^= 1
    (tmp_path / "flipped.h5").write_bytes(whole)
    data = package.open("flipped.h5")["s"]
    with pytest.raises(Failure, match="damaged"):
        data.fall_chance.load()
    for path, complaint in ("none.h5", "no file"), (RELEASED.with_name("1-of-3.part"), "merge"):
        with pytest.raises(Failure, match=complaint):
            package.open(path)


def test_a_snapshot_says_that_it_is_unfinished(parlour):
    shutil.copytree(RELEASED.with_name("stopped.h5.partial"), "stopped.h5.partial")
    parlour("snapshot", "stopped.h5", "-o", "peek.h5")
    facts = parlour.info("peek.h5")
    result = package.open("peek.h5")
    assert facts["left_out"] and not result.complete
    assert result.digests == {name: sweep["digest"] for name, sweep in facts["sweeps"].items()}
    unfinished = next(data for data in result.values() if data.attrs.get("snapshot"))
    assert "snapshot" in package.plot(unfinished)[0].texts[0].get_text()


def random_indexer(generator, size):
    def end():
        return generator.choice([None, generator.randint(-size - 2, size + 2)])

    positions = [generator.randrange(-size, size) for _ in range(generator.randint(1, 9))]
    return generator.choice(
        [positions[0], positions, *[slice(end(), end(), generator.choice([1, 3, -1, -2]))] * 3]
    )


def test_lazy_selections_are_those_of_loaded_values(monkeypatch):
    monkeypatch.setattr(long_axis, "LONGEST_LOADED", 5)
    result = made(s={"study": "cribbage.map", "a": range(1, 40), "b": range(90, 0, -3)})
    generator = random.Random(1)
    whole, opened = result.load("s").games, result["s"].games
    for _ in range(150):
        lazy, loaded = opened, whole
        while loaded.size > 4 and generator.random() < 0.8:
            name = generator.choice([name for name in ("a", "b") if name in loaded.dims])
            indexer = {name: random_indexer(generator, loaded.sizes[name])}
            lazy, loaded = lazy.isel(indexer), loaded.isel(indexer)
        for name in "a", "b":
            np.testing.assert_array_equal(lazy[name], loaded[name])
        np.testing.assert_array_equal(lazy.copy(), loaded)
    assert opened.isel(a=[]).values.size == 0
    with pytest.raises(IndexError):
        opened.isel(a=39)


def test_a_long_axis_selects_by_value_as_a_short_one_does(monkeypatch):
    monkeypatch.setattr(long_axis, "LONGEST_LOADED", 5)
    result = made(
        map={"study": "cribbage.map", "a": range(1, 40), "b": range(90, 0, -3)},
        sets={"study": "take.periods", "moves": {"move_count": 2, "up_to": 12}},
    )
    assert isinstance(result["map"].xindexes["b"], long_axis.LongAxis)
    for name, choice in [
        ("map", {"a": 1, "b": 3}),
        ("map", {"a": [39, 2], "b": slice(80, 70)}),
        ("map", {"a": slice(36.5, None), "b": slice(None, 84)}),
        ("map", {"a": xr.DataArray([5, 6], dims="z"), "b": xr.DataArray([9, 3], dims="z")}),
        ("map", {"a": 99, "b": [4, 5], "method": "nearest"}),
        ("sets", {"moves": ["1,10", "2,3", "11,12"]}),
    ]:
        xr.testing.assert_identical(result[name].sel(**choice), result.load(name).sel(**choice))
    with pytest.raises(KeyError):
        result["map"].sel(b=4)


def test_an_axis_of_ten_billion_values_is_not_loaded():
    made(s={"study": "take.piles", "pile": range(3), "store": ["grundy"]}).close()
    with h5py.File("made.h5", "r+") as file:  # chunks that are never written take no room
        group = file["s"]
        for name, shape in ("pile", (10**10,)), ("grundy", (1, 10**10)):
            del group[name]
            group.create_dataset(name, shape, "i8", chunks=(*shape[:-1], 1000))
            group[name].attrs["digest"] = ""
            group[name][..., -2:] = [7, 8]
        group["pile"].make_scale()
        for place, name in enumerate(["moves", "pile"]):
            group["grundy"].dims[place].attach_scale(group[name])
    code = """
import resource, parlour
data = parlour.open("made.h5")["s"].squeeze()
repr(data), data._repr_html_()
print(data.sizes["pile"], data.grundy[-1].item(), data.grundy.sel(pile=[7]).item())
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)"""
    limit = ["prlimit", f"--as={16 << 30}"]  # so that a fault cannot take the machine's memory
    *found, kilobytes = subprocess.check_output([*limit, sys.executable, "-c", code]).split()
    assert list(map(int, found)) == [10**10, 8, 7]
    assert int(kilobytes) < 1_000_000


def drawn(figures):
    return [
        [line.get_xydata().tolist() for line in panel.lines]
        + [image.get_array().tolist() for image in panel.images]
        + [panel.get_title()]
        for figure in figures
        for panel in figure.axes
    ]


def test_a_result_and_its_datasets_give_the_same_pyplot_figures():
    result = made(a=LINKED, b={"study": "cribbage.survivors", "max_total": 30})
    settings = dict(plt.rcParams)
    figures = package.plot(result)
    assert [figure.number for figure in figures] == plt.get_fignums()
    assert len(figures) == 3
    assert drawn(figures) == drawn(f for name in result for f in package.plot(result.load(name)))
    assert dict(plt.rcParams) == settings


def test_a_selection_is_drawn_as_a_sweep_of_those_values_is():
    def starts(multiplier, a):
        return package.sweep("cribbage.map", multiplier=multiplier, a=a, b=range(1, 6))

    chosen = starts([2, 3], range(1, 20)).sel(multiplier=3, a=slice(4, 9)).squeeze().transpose()
    assert drawn(package.plot(chosen)) == drawn(package.plot(starts(3, range(4, 10))))
    linked = made(s=LINKED)["s"]
    assert drawn(package.plot(linked.isel(point=1))) == drawn(package.plot(linked.isel(point=[1])))


def test_what_cannot_be_drawn_is_refused():
    towers = package.sweep("jenga.random", towers=9)
    for wrong, complaint in [
        (towers.mean_turns, "give a Result"),
        (xr.Dataset(), "give a Result"),
        (towers[["mean_turns_stderr"]], "which this Dataset lacks"),
        (towers.isel(layers=[]), "no values"),
    ]:
        with pytest.raises(BadInput, match=complaint):
            package.plot(wrong)
    assert plt.get_fignums() == []
