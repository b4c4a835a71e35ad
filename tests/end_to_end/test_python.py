"""The Python package: running configs and sweeps, and the commands that answer at once."""

import array
import collections
import enum
import json
import os
import pty
import random
import re
import signal
import subprocess
import sys
import tempfile
import termios
from datetime import timedelta
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import nbclient
import nbformat
import numpy as np
import pandas as pd
import parlour as package
import pytest
import xarray as xr
from conftest import HANG_SECONDS, PROGRAM, ROOT, doubling_seconds, wait_until
from parlour import BadInput, Failure, Stopped, running

pytestmark = pytest.mark.slow

TOWERS = {"study": "jenga.random", "layers": [4, 6], "towers": 100}
ENDLESS = {"study": "jenga.random", "layers": 100, "towers": 1e12}


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    """Temporary files go there too, so that any which is left is seen."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setenv("PARLOUR", str(PROGRAM))
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "python"))


def one(sweep):
    return {"sweep": {"s": sweep}}


def toml_of(config):
    return running.toml_of(config)[0]


def chances(values):
    return package.sweep("jenga.exact", layers=2, side_chance=values).side_chance.values.tolist()


def test_a_sweep_is_the_programs_own_and_leaves_no_file(parlour):
    towers = package.sweep("jenga.random", layers=[4, 6], towers=1e3, seed=7)
    assert parlour.files() == []
    config = 'seed = 7\n[sweep.s]\nstudy = "jenga.random"\nlayers = [4, 6]\ntowers = 1000'
    parlour("run", parlour.write("same.toml", config))
    assert towers.equals(xr.load_dataset("same.h5", group="s", engine="h5netcdf"))
    assert towers.digest == parlour.digests("same.h5")["s"]
    assert list(package.run(towers.config, "again.h5").digests.values()) == [towers.digest]


def test_seed_is_an_axis_only_if_it_is_a_sequence():
    def turns(seed):
        return package.sweep("jenga.random", layers=6, towers=99, seed=seed).mean_turns

    alone = turns(np.int64(2))
    assert "seed" not in alone.dims
    for seeds in [2], range(1, 4), np.array([2, 5]), {"from": 2, "to": 3}:
        assert turns(seeds).sel(seed=2).item() == alone.item()


@pytest.mark.parametrize(
    ("given", "stored"),
    [
        (Fraction(1, 3), [1 / 3]),
        (("1/7", Decimal("0.25"), 1, 1e-07), [1 / 7, 0.25, 1, 1e-07]),
        (np.float32([0.1, 0.7]), [0.1, 0.7]),
        (np.array(0.3), [0.3]),
        (np.array([Fraction(2, 3), 0.5], object), [2 / 3, 0.5]),
        (np.geomspace(1e-5, 1, 7), np.geomspace(1e-5, 1, 7).tolist()),
        (np.linspace(0, 1, 11), np.linspace(0, 1, 11).tolist()),
        (pd.Series([0.5, 0.1], index=[7, 3]), [0.5, 0.1]),
        (xr.DataArray([0.5, 0.1]), [0.5, 0.1]),
        (range(1, -1, -1), [1, 0]),
        ({0.75, 0.5}, [0.5, 0.75]),
        (array.array("f", [0.1, 0.7]), [0.1, 0.7]),
        (collections.UserList([0.5, 0.1]), [0.5, 0.1]),
        (collections.deque([0.5, 0.1]), [0.5, 0.1]),
        (collections.UserDict({"from": 0, "to": 1, "count": 3}), [0, 0.5, 1]),
    ],
    ids=lambda value: type(value).__name__,
)
def test_values_arrive_exactly(given, stored):
    assert chances(given) == stored


def test_a_whole_float_is_the_number_that_was_meant():
    given = [2.0**60, np.float64(2**55), np.float32(2**40), 1e18, 1.23456789012345e18]
    meant = [2**60, 2**55, 2**40, 10**18, 123456789012345 * 10**4]
    assert package.sweep("take.piles", pile=given).pile.values.tolist() == meant
    assert package.cribbage.play(2.0**80, 1e23, max_games=1)["states"][0] == [2**80, 10**23]


def test_a_range_is_never_expanded():
    piles = range(10**18, 5, -3)
    config = toml_of(one({"study": "take.piles", "pile": piles}))
    assert f"pile = {{ from = {10**18}, to = 7, step = -3 }}" in config
    found = package.sweep("take.piles", pile=range(0, 3 * 10**7, 3), store=[])
    assert found.losing_piles.item() == 10**7


def test_sets_of_moves_may_be_lists_ranges_or_sets():
    def moves(value):
        return package.sweep("take.periods", moves=value).moves.values.tolist()

    assert moves(range(1, 4)) == moves(np.array([1, 2, 3])) == moves({3, 1, 2}) == ["1,2,3"]
    assert moves([range(1, 3), (2, 5, 7), np.array([4])]) == ["1,2", "2,5,7", "4"]


def test_truth_values_and_words_of_other_types():
    class Rules(str, enum.Enum):
        OPEN = "open"

    found = package.sweep(
        "jenga.random",
        towers=9,
        rules=Rules.OPEN,
        policy=np.array(["row", "block"]),
        common_random_numbers=np.True_,
    )
    assert "common_random_numbers = " in found.config
    assert found.rules.item() == "open"
    assert found.policy.values.tolist() == ["row", "block"]


@pytest.mark.parametrize(
    "value",
    [
        *(float("nan"), float("inf"), [0.5, np.float32("nan")], Decimal("NaN"), None, 1j, b"1"),
        *(np.ones((2, 2)), pd.DataFrame({"x": [1]}), pd.Series([1, None], dtype="Int64")),
        *(np.ma.array([0, 1], mask=[0, 1]), np.timedelta64(1, "s"), iter([1]), object(), {1, "a"}),
        *(True, [], range(0), [[0.5]], 2, -(10**5000), 1e300, "half", "\ud800", "1\nlayers = 3"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_wrong_value_is_refused_by_its_key(parlour, value):
    with pytest.raises(BadInput, match="side_chance"):
        chances(value)
    assert parlour.files() == []


def test_a_list_that_holds_itself_is_refused():
    endless = []
    endless.append(endless)
    with pytest.raises(BadInput, match="side_chance"):
        chances(endless)


def test_points_are_linked_and_keep_each_columns_type():
    table = pd.DataFrame({"side_chance": [0.5, 0.25, 0.5], "layers": [4, 4, 6]}, index=[9, 8, 7])
    grid = package.sweep("jenga.exact", layers=[4, 6], side_chance=[0.25, 0.5]).mean_turns.squeeze()
    for points in table, table.to_dict("list"):
        found = package.sweep("jenga.exact", points=points).mean_turns.squeeze()
        assert found.dims == ("point",)
        assert found.layers.values.tolist() == [4, 4, 6]
        assert (found.values == grid.sel(layers=found.layers, side_chance=found.side_chance)).all()
    assert package.sweep("jenga.exact", points={"layers": [4, 6]}).sizes["layers"] == 2


DESIGN = pd.DataFrame({"layers": [6, 4, 6, 5, 4], "side_chance": [0.5, 0.25, 0.5, 0.5, 1]})
TABLES = {
    "repeated rows": DESIGN,
    "filtered": DESIGN[DESIGN.layers < 6],
    "sorted": DESIGN.sort_values("side_chance"),
    "named rows": DESIGN.set_axis(list("vwxyz")),
    "repeated labels": pd.concat([DESIGN[:2], DESIGN[3:].reset_index(drop=True)]),
    "one column": DESIGN[["layers"]],
    "one column of distinct values": pd.DataFrame({"layers": [2, 1, 3]}),
    "an axis as the index": DESIGN[1:4].set_index("layers"),
    "only an index": DESIGN[1:4].set_index("layers")[[]],
    "two levels": DESIGN.assign(run=range(5)).set_index(["run", "layers"]),
}


@pytest.mark.parametrize("name", TABLES)
def test_results_align_with_their_table_of_points(name):
    table = TABLES[name]
    rows = table.reset_index().to_dict("records")
    grid = package.sweep("jenga.exact", layers=range(1, 7), side_chance=[0.25, 0.5, 2 / 3, 1])
    points = [{"layers": r["layers"], "side_chance": r.get("side_chance", 2 / 3)} for r in rows]
    expected = [grid.mean_turns.sel(point).item() for point in points]
    lazy = package.run(one({"study": "jenga.exact", "points": table}), "out.h5")["s"]
    for found in package.sweep("jenga.exact", points=table), lazy:
        turns = found.mean_turns.squeeze().to_series()
        assert table.assign(turns=turns).turns.tolist() == pytest.approx(expected, rel=1e-12)


def test_a_repeated_row_is_computed_once():
    found = package.sweep("jenga.random", points=DESIGN.to_dict("list"), towers=10)
    assert found.sizes["point"] == 5
    assert found.attrs["items"] == 4 * 10
    sets = package.sweep("take.periods", points={"moves": [[1, 2], {2, 1}, (1, 3)]})
    assert sets.moves.values.tolist() == ["1,2", "1,2", "1,3"]


def test_a_lone_column_still_selects_by_value():
    found = package.sweep("jenga.exact", points=DESIGN[["layers"]][1:4])
    assert found.sel(layers=5).point.item() == 3


@pytest.mark.parametrize(
    ("keys", "complaint"),
    [
        ({"points": [1, 2]}, "points: cannot take"),
        ({"points": {}}, "points: its columns"),
        ({"points": pd.DataFrame([[2, 3]], columns=["layers"] * 2)}, "points: its columns"),
        ({"points": {"layers": [2, 3]}, "layers": 4}, "layers: `points` sets this too"),
        ({"points": {"layers": [2, 3], "side_chance": [1]}}, "equal lengths"),
        ({"points": DESIGN.set_index("layers").assign(layers=9)}, "its index and its column"),
        ({"layer": 4}, 'did you mean "layers"'),
        ({"study": "jenga.random"}, "first argument"),
        ({"threads": 0}, "threads"),
        ({"time_limit": float("nan")}, "time_limit"),
        ({"reuse": "missing.h5"}, "no file missing.h5"),
    ],
)
def test_a_mistake_is_named(keys, complaint):
    with pytest.raises(BadInput, match=complaint):
        package.sweep("jenga.exact", **keys)


def test_any_name_or_text_stays_text():
    generator = random.Random(1)
    pieces = [*"\"'\\#=[]{}.,$ é“”\u00a0\u2028\u200b\ufeff😀", '"""', "1e6", "true", "\\n"]

    def text(more=()):
        return "".join(generator.choices([*pieces, *more], k=6))

    names = ["1e6", "a.b", "true", "Seed", 'x"]#', *(f"s{text()}{i}" for i in range(30))]
    metadata = {f"key{i}": text("\n\r\t\x01\x7f") for i in range(60)}
    metadata |= {"title": "007", "summary": 'x"\n[sweep.y]\n', "keywords": ["1", "a, b"]}
    sweeps = {name: {"study": "take.periods", "moves": [1]} for name in names}
    result = package.run({"metadata": metadata, "sweep": sweeps, "output": "out.h5", "seed": 3})
    assert sorted(result) == sorted(names)
    assert all(result[name].period.item() == 2 for name in names)
    assert {key: result.attrs[key] for key in metadata} == metadata
    assert result.attrs["seed"] == 3


@pytest.mark.parametrize("name", ['a"]\n[sweep."b', "a/b", "", 5, "\udc80"], ids=ascii)
def test_a_name_that_a_file_cannot_hold_is_refused(parlour, name):
    with pytest.raises(BadInput, match="sweep"):
        package.run({"sweep": {name: TOWERS}}, "out.h5")
    assert parlour.files() == []


@pytest.mark.parametrize("name", ["-o", "-", "my file é", "$HOME", "[a,b]", "\udcff"], ids=ascii)
def test_any_path_names_that_file(name):
    Path(name).write_text(toml_of(one(TOWERS)))
    with package.run(name, f"{name}.h5") as first:
        assert first.path == Path.cwd() / f"{name}.h5"
        assert first.verify()
    assert package.run(Path(name), "second.h5", reuse=first).complete
    at = {"layers": 4}
    assert package.jenga.replay(f"{name}.h5", "s", tower=0, at=at)["turns"] > 0


def test_a_config_names_its_result_or_is_told_to(parlour):
    parlour.write("job.toml", toml_of(one(TOWERS)))
    assert package.run("job.toml").path == parlour.folder / "job.h5"
    with pytest.raises(BadInput, match="output: this config names no result file"):
        package.run(one(TOWERS))
    assert package.estimate("# no output\n" + toml_of(one(TOWERS)))["output"] is None
    in_a_text = toml_of(one(TOWERS)) + '[metadata]\ntitle = """\noutput = 1"""'
    assert package.estimate(in_a_text)["output"] is None
    escaped = '"\\u006Futput" = "named.h5"\n' + toml_of(one(TOWERS))
    assert package.run(escaped).path.name == "named.h5"
    with pytest.raises(BadInput, match="config: cannot take 5"):
        package.run(5)


def test_a_result_is_replaced_only_on_request_and_can_grow():
    more = one(TOWERS | {"layers": [4, 6, 8]})
    first = package.run(one(TOWERS), "out.h5", threads=1)
    with pytest.raises(BadInput, match="overwrite"):
        package.run(more, "out.h5")
    assert package.run(more, "out.h5", reuse=[first])["s"].sizes["layers"] == 3
    assert first["s"].mean_turns.size == 2  # it still reads the file that it opened
    assert package.run(one(TOWERS), "out.h5", overwrite=True).digests == first.digests


def test_the_programs_warnings_are_pythons(capfd):
    other = package.run(one({"study": "take.periods", "moves": [1]}), "other.h5")
    with pytest.warns(UserWarning, match="other.h5") as caught:
        package.sweep("jenga.exact", reuse=other)
    assert caught[0].filename == __file__
    assert capfd.readouterr() == ("", "")


def test_an_estimate_writes_nothing(parlour):
    report = package.estimate(one(TOWERS))
    assert report["sweeps"]["s"]["blocks"] == report["all"]["blocks"] > 0
    assert report["output"] is None
    assert package.estimate(one(TOWERS), "1" * 20)["output"] == "1" * 20
    assert package.estimate(one(TOWERS), "out.h5")["output"] == "out.h5"
    assert parlour.files() == []
    with pytest.raises(BadInput, match="towers"):
        package.estimate(one(TOWERS | {"towers": 0.5}))


def test_a_sweep_too_large_for_memory_is_refused_at_once(parlour):
    side = range(1, 10**6)
    with pytest.raises(BadInput, match=r"in memory.*parlour\.run"):
        package.sweep("cribbage.map", a=side, b=side)
    assert parlour.files() == []


def test_a_result_that_cannot_be_loaded_after_all_is_kept(parlour, monkeypatch):
    def run_out(*_, **__):
        raise MemoryError

    monkeypatch.setattr(running, "dataset_of", run_out)
    with pytest.raises(Failure, match="is kept as") as caught:
        package.sweep("jenga.exact")
    (kept,) = parlour.files()
    assert kept in str(caught.value)
    assert package.open(kept).verify()


def test_other_faults_are_failures(monkeypatch, tmp_path):
    Path("file").touch()
    with pytest.raises((Failure, BadInput), match="file"):
        package.run(one(TOWERS), "file/out.h5")
    crashing = tmp_path / "crashing"
    crashing.write_text("#!/bin/sh\necho last words >&2\nkill -9 $$\n")
    crashing.chmod(0o755)
    monkeypatch.setenv("PARLOUR", str(crashing))
    with pytest.raises(Failure, match="signal 9\nlast words"):
        package.sweep("jenga.exact")
    monkeypatch.setenv("PARLOUR", "nowhere")
    with pytest.raises(Failure, match="cannot find the parlour program at nowhere"):
        package.studies()


def until_stopped(call):
    for seconds in doubling_seconds():
        with pytest.raises((Stopped, Failure)) as caught:
            call(seconds)
        if caught.type is Stopped:
            return
        assert "before anything new was saved" in str(caught.value)


def test_a_time_limit_saves_a_run(parlour):
    until_stopped(lambda s: package.run(one(ENDLESS), "out.h5", time_limit=timedelta(seconds=s)))
    assert parlour.blocks_saved("out.h5.partial") > 0
    with pytest.raises(Failure, match="is not finished"):
        package.open("out.h5")


def test_a_stopped_sweep_carries_on_from_memory(parlour, monkeypatch):
    def endless(seconds):
        package.sweep("jenga.random", towers=1e13, time_limit=seconds)

    def count_and_follow(arguments, *others):
        (folder,) = parlour.folder.glob("*/*.partial")
        saved_at_start.append(parlour.blocks_saved(folder))
        return follow(arguments, *others)

    until_stopped(endless)
    assert parlour.files() == []
    saved_at_start, follow = [], running.follow
    monkeypatch.setattr(running, "follow", count_and_follow)
    for _ in range(2):
        until_stopped(endless)
    assert 0 < saved_at_start[0] < saved_at_start[-1]


def start_python(parlour, code, **options):
    # As a terminal would have it, even if the tests run in the background.
    code = f"import signal, parlour; signal.signal(2, signal.default_int_handler)\n{code}"
    process = subprocess.Popen([sys.executable, "-c", code], start_new_session=True, **options)
    parlour.started.append(process)
    return process


def others_in_session(leader):
    def is_member(stat):
        try:
            state, _, _, session = stat.read_text().rpartition(")")[2].split()[:4]
        except OSError:
            return False
        return state != "Z" and int(session) == leader != int(stat.parent.name)

    return [stat for stat in Path("/proc").glob("[0-9]*/stat") if is_member(stat)]


@pytest.mark.parametrize("send", [os.killpg, os.kill], ids=["terminal", "python alone"])
def test_ctrl_c_saves_the_run_and_leaves_no_process(parlour, send):
    code = f"""
try:
    parlour.run({one(ENDLESS)}, "out.h5", threads=1)
except KeyboardInterrupt:
    print("interrupted", flush=True)
    input()
"""
    python = start_python(parlour, code, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    wait_until(lambda: parlour.blocks_saved("out.h5.partial"), python)
    assert others_in_session(python.pid)
    send(python.pid, signal.SIGINT)
    assert python.stdout.readline() == b"interrupted\n"
    assert not others_in_session(python.pid)
    assert not list(Path("out.h5.partial").glob("*lease*"))  # as a kill would have left


def test_a_run_saves_and_stops_when_python_is_killed(parlour):
    python = start_python(parlour, f"parlour.run({one(ENDLESS)}, 'out.h5', threads=1)")
    wait_until(lambda: parlour.blocks_saved("out.h5.partial"), python)
    assert list(Path("out.h5.partial").glob("*lease*"))
    python.kill()
    wait_until(lambda: not others_in_session(python.pid))
    assert not list(Path("out.h5.partial").glob("*lease*"))  # as a kill would have left


def test_a_terminal_shows_a_bar(parlour):
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 100))
    python = start_python(parlour, f"parlour.run({one(ENDLESS)}, 'out.h5')", stderr=terminal)
    shown = b""
    while not re.search(rb"\rs: +\d+%\|", shown):
        shown += os.read(screen, 1000)
        assert b"Traceback" not in shown
    python.send_signal(signal.SIGINT)
    assert python.wait() == -signal.SIGINT
    os.close(screen)
    os.close(terminal)


def test_a_bar_can_be_asked_for(capfd):
    package.sweep("jenga.exact", progress=True)
    assert "done: 100%|" in capfd.readouterr().err


def test_the_notebook_finds_the_noise_at_which_half_fall(monkeypatch, tmp_path):
    for name in "IPYTHONDIR", "JUPYTER_RUNTIME_DIR":
        monkeypatch.setenv(name, str(tmp_path))
    notebook = nbformat.read(ROOT / "docs/half-the-towers.ipynb", as_version=4)
    checks = [
        "print(float(half), float(low), float(high), check.fall_chance.item())",
        "parlour.progress.QUIET_SECONDS = 0\nparlour.sweep('jenga.exact');",
    ]
    notebook.cells += map(nbformat.v4.new_code_cell, checks)
    client = nbclient.NotebookClient(notebook, timeout=HANG_SECONDS)
    client.km = client.create_kernel_manager()
    client.km.kernel_spec.argv[0] = sys.executable
    *cells, numbers, bar = client.execute().cells
    half, low, high, chance = map(float, numbers.outputs[0].text.split())
    assert low < half < high < low + 0.05
    assert chance == pytest.approx(0.5, abs=0.02)
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    assert sum("image/png" in output.get("data", {}) for output in outputs) == 2
    assert "100%|" in "".join(output.text for output in bar.outputs)


def test_the_studies_come_with_their_parameters_and_datasets(parlour):
    studies = package.studies()
    assert list(studies) == list(json.loads(parlour("studies", "--json").stdout))
    assert studies["take.piles"]["parameters"]["pile"]["most"] == 2**63 - 1
    assert studies["cribbage.map"]["datasets"]["outcome"]["flags"][0] == "cleared"


def test_single_games_take_and_give_python_values():
    cribbage, take = package.cribbage, package.take
    assert cribbage.rewind(180, 180, winners="AB")["states"][0] == [135, 225]
    bust = cribbage.play(10, np.int8(27), multiplier=Fraction(5, 2), rounding="nearest")
    assert (bust["outcome"], bust["games"]) == ("bust", 4)
    assert cribbage.play(3, 4, multiplier=1.5, rounding="up", max_games=3)["games"] == 3
    assert cribbage.play(1, 10**30 + 56)["period"] == 5 * 10**29 + 28
    huge = 10**5000  # more digits than Python will print
    assert cribbage.play(huge, huge)["states"][0] == [huge, huge]
    assert 0 in cribbage.solve(5, 9, 13)["states"][-1]
    assert take.solve(10**18, moves=[2, 5, 7])["period"] == 22
    assert take.solve(21, moves=range(1, 4), misere=False)["first_player_wins"]
    assert not take.solve(21, moves=(1, 2, 3), misere=True)["first_player_wins"]
    assert take.solve(3, 4, 5)["grundy"] == 0 ^ 1 ^ 2


@pytest.mark.parametrize(
    ("arguments", "flags", "complaint"),
    [
        ((-1, 2), {}, "A"),
        (("--help", 2), {}, "A"),
        ((1, float("nan")), {}, "b: nan"),
        ((1, 2), {"colour": "red"}, "colour"),
        ((1, 2), {"multiplier": np.eye(2)}, "multiplier"),
        ((1, 2), {"rounding": ""}, "rounding"),
        ((1, 2), {"json": 3}, "json"),
        ((1, "2\0"), {}, "NUL"),
        ((1, "1" * 200_000), {}, "too long"),
    ],
)
def test_a_single_game_refuses_what_is_wrong(arguments, flags, complaint):
    with pytest.raises(BadInput, match=complaint):
        package.cribbage.play(*arguments, **flags)


def test_a_replay_is_the_stored_tower():
    result = package.run(one(TOWERS | {"store": ["turns"]}), "out.h5")
    stored = result["s"].turns.sel(layers=6, tower=41).item()
    for at in {"layers": 6, "side_chance": Fraction(2, 3)}, ["layers=6"], "layers=6":
        assert package.jenga.replay(result, "s", tower=41, at=at)["turns"] == stored


def test_the_submitter_imports_only_the_standard_library():
    code = "import sys, parlour.submit; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-S", "-c", code], text=True).split()
    outside = {name.partition(".")[0] for name in loaded} - sys.stdlib_module_names
    assert outside == {"__main__", "parlour"}
