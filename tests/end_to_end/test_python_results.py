"""The Python package: opening results, and drawing them."""

import copy
import multiprocessing
import os
import pickle
import random
import re
import shutil
import subprocess
import sys
from pathlib import Path

import h5py
import matplotlib.pyplot as plt
import numpy as np
import parlour as package
import pytest
import xarray as xr
from conftest import PROGRAM, ROOT
from parlour import BadInput, Failure, long_axis
from parlour.plots.result import sweep_of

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
        for variable in theirs.variables.values():
            del variable.attrs["digest"]
        seed = {"seed": result.attrs["seed"]} if name == "linked" else {}
        xr.testing.assert_identical(ours, theirs.assign_attrs(sweep=name, **seed))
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
    h5py.File("made.h5", "r+").close()  # which HDF5 refuses while it is open
    assert lazy.identical(loaded)


def test_results_are_equal_if_their_sweeps_are():
    def run(path, name, towers):
        return package.run({"sweep": {name: LINKED | {"towers": towers}}}, path)

    first = run("first.h5", "s", 50)
    assert first == run("same.h5", "s", 50)
    assert first != run("more.h5", "s", 51)
    assert first != run("renamed.h5", "t", 50)


def total_of(data):
    return data["s"].mean_turns.sum().item() if "s" in data else data.mean_turns.sum().item()


def test_results_and_lazy_datasets_go_to_other_processes():
    result = made(s=LINKED)
    expected = total_of(result.load("s"))
    sent = [result, result["s"], result["s"].isel(point=[2, 0, 1])]
    copies = [way(each) for each in sent for way in (copy.copy, copy.deepcopy)]
    assert list(map(total_of, copies)) == pytest.approx([expected] * 6)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.map(total_of, sent) == pytest.approx([expected] * 3)


def test_a_dataset_never_reads_another_result_under_its_name():
    sent = pickle.dumps(made(s=LINKED)["s"])
    package.run({"sweep": {"s": LINKED | {"towers": 9}}}, "made.h5", overwrite=True)
    with pytest.raises(Failure, match="has been replaced"):
        pickle.loads(sent).load()


def test_open_results_share_a_few_file_handles():
    made(s={"study": "take.periods", "moves": [1, 2]}).close()
    before = len(os.listdir("/proc/self/fd"))
    with xr.set_options(file_cache_maxsize=3):
        opened = [package.open(shutil.copy("made.h5", f"{i}.h5"))["s"] for i in range(30)]
        assert [data.period.item() for data in opened] == [3] * 30
        assert len(os.listdir("/proc/self/fd")) <= before + 3


@pytest.mark.parametrize("engine", ["netcdf4", "h5netcdf"])
def test_saving_over_an_open_result_is_refused(engine):
    data = made(s=LINKED)["s"]
    whole = Path("made.h5").read_bytes()
    with pytest.raises(OSError):
        data.assign(twice=data.mean_turns * 2).to_netcdf("made.h5", engine=engine)
    assert Path("made.h5").read_bytes() == whole


@pytest.mark.parametrize("engine", ["netcdf4", "h5netcdf"])
def test_a_result_stays_sound_when_derived_values_are_appended(parlour, engine):
    config = {"sweep": {"s": LINKED}, "metadata": {"title": "é", "keywords": ["one"]}}
    with package.run(config, "made.h5") as result:
        data, attributes = result.load("s"), result.attrs
    table = parlour("export", "made.h5", "s").stdout
    with xr.set_options(keep_attrs=True):
        mean, twice = data.mean_turns.mean(), data.mean_turns * 2
        derived = [mean.rename("mean"), twice.rename("twice"), data.assign(again=twice)[["again"]]]
    assert "digest" not in mean.attrs
    for each in derived:
        each.to_netcdf("made.h5", group="s", mode="a", engine=engine)
    with package.open("made.h5") as appended:
        xr.testing.assert_identical(appended["s"], data)
        assert appended.attrs == attributes
        assert appended.verify()
    assert parlour("export", "made.h5", "s").stdout == table
    assert parlour.digests("made.h5") == result.digests
    assert package.run(config, "again.h5", reuse="made.h5")["s"].reused_cpu_seconds > 0


@pytest.mark.parametrize(
    ("found", "offset"),
    [
        *((b"1,3,4", 4), (b"[sweep.s]", 3), (b"max_piles = ", 12), (b"the least pile", 0)),
        *((b"true" + bytes(4), 0), (b"GCOL", 9), (b"GCOL", 24), (b"GCOL", 25)),
    ],
    ids=repr,
)
def test_one_flipped_bit_in_any_text_is_damage(found, offset):
    periods = {"study": "take.periods", "moves": {"move_count": 3, "up_to": 4}}
    towers = {"study": "jenga.random", "towers": 9, "common_random_numbers": True}
    made(s=periods, t=towers).close()
    whole = Path("made.h5").read_bytes()
    places = [match.start() + offset for match in re.finditer(re.escape(found), whole)]
    assert places
    for place in places:
        Path("flipped.h5").write_bytes(
            whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :]
        )
        with pytest.raises(Failure, match="damaged"):
            package.open("flipped.h5")
    assert package.open("made.h5")["s"].moves.size == 4


def test_a_long_text_axis_is_checked_before_it_is_read():
    made(s={"study": "take.periods", "moves": {"move_count": 2, "up_to": 190}}).close()
    whole = Path("made.h5").read_bytes()
    Path("flipped.h5").write_bytes(whole.replace(b"101,177", b"101,176"))
    result = package.open("flipped.h5")
    with pytest.raises(Failure, match="moves is damaged"):
        result["s"]


def test_a_dataset_outlives_its_result_and_the_program(monkeypatch):
    monkeypatch.setenv("PARLOUR", "nowhere")
    with pytest.warns(UserWarning, match="not checked for damage"):
        result = package.open(RELEASED)
    assert result["periods"].period.max() > 0
    assert package.plot(result["periods"])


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
            labels = {key: group[name].attrs[key] for key in ("digest", "long_name")}
            del group[name]
            group.create_dataset(name, shape, "i8", chunks=(*shape[:-1], 1000))
            group[name].attrs.update(labels)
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


def test_computed_values_are_never_drawn_as_the_sweeps_own():
    towers = package.sweep("jenga.random", layers=[4, 5], towers=9, seed=[1, 2])
    with xr.set_options(keep_attrs=True):
        twice = towers.mean_turns * 2
        for wrong in towers.sum("seed"), towers * 2, towers.assign(mean_turns=twice):
            with pytest.raises(BadInput, match="has been computed"):
                package.plot(wrong)
    towers.to_netcdf("saved.nc")
    for same in towers.assign(twice=twice), xr.load_dataset("saved.nc"):
        assert drawn(package.plot(same)) == drawn(package.plot(towers))


def test_multipliers_that_are_the_same_float_have_their_own_labels():
    near = f"{10**17 + 1}/{3 * 10**16}"
    both = package.sweep("cribbage.census", multiplier=["10/3", near], rounding="up", total=1000)
    titles = [f"multiplier = {text}" for text in ("10/3", near)]
    assert [panel.get_title().split(",")[0] for panel in package.plot(both)[0].axes] == titles
    alone = package.plot(both.isel(multiplier=1))[0].axes[0].get_title()
    assert near in alone.replace("\n", "")
    for position, text in enumerate(["10/3", near]):
        assert sweep_of(both, False).at({"multiplier": text}).axes["multiplier"].span[0] == position
    linked = package.sweep(
        "cribbage.census", points={"multiplier": ["10/3", near], "total": [9, 10]}, rounding="up"
    )
    ticks = package.plot(linked)[0].axes[0].get_xticklabels()
    assert [tick.get_text().replace("\n", "") for tick in ticks] == ["10/3", near]


def test_a_slice_is_chosen_in_the_grammar_of_configs():
    exact = sweep_of(package.sweep("jenga.exact", layers=2, side_chance=[0, "1/2^10"]), False)
    assert exact.at({"side_chance": "1/2^10"}).axes["side_chance"].span == range(1, 2)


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


def test_a_large_read_gives_what_h5py_gives(tmp_path):
    """The program unpacks those of a million values or more that lie in one stretch."""
    starts = {"a": range(1, 1201), "b": range(1, 1501), "rounding": "down", "max_games": 12}
    sweeps = {
        "map": {"study": "cribbage.map", "multiplier": [2, 3, "5/2"], **starts},
        "chances": {"study": "take.fairness", "random_move_first": 0.1, "pile": range(2_000_000)},
    }
    path = tmp_path / "large.h5"
    keys = [np.s_[...], np.s_[1], np.s_[1:], np.s_[2, 0, 7:1111], np.s_[::2], np.s_[..., :1400]]
    with package.run({"sweep": sweeps}, path) as result, h5py.File(path) as file:
        for name in ["outcome", "games", "period"]:
            for key in keys:
                found, wanted = result["map"][name][key].values, file["map"][name][key]
                assert found.dtype == wanted.dtype
                assert np.array_equal(found, wanted)
        name = "first_player_win_chance"
        assert np.array_equal(result["chances"][name], file["chances"][name])
        lazy, wanted = result["map"]["games"][:2], file["map/games"][:2]
        path.rename(tmp_path / "moved.h5")
        assert np.array_equal(lazy, wanted)
