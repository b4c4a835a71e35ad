import csv
import ctypes
import ctypes.util
import io
import itertools
import subprocess

import h5py
import pandas as pd
import pytest

CONFIG = """
[sweep.map]
study = "cribbage.map"
multiplier = [3, "4/3"]
rounding = ["up", "down"]
a = { from = 1, to = 5 }
b = [1, 3, "2^61-1"]

[sweep.picture]
study = "cribbage.map"
a = { from = 1, to = 8 }
b = { from = 1, to = 8 }
bins = 2
store = []

[sweep.long]
study = "cribbage.map"
multiplier = 3
a = [1, 2]
b = { from = 1, to = 140_000 }
store = ["games"]

[sweep."tours élevées"]
study = "jenga.random"
layers = [4, 6]
side_chance = [0, "2/3"]
towers = 999

[sweep.sets]
study = "take.periods"
moves = [[1, 2], [2, 5, 7]]

[sweep.survivors]
study = "cribbage.survivors"
max_total = 4
"""


@pytest.fixture
def export(parlour, tmp_path):
    def run_and_export(sweep, *datasets, status=0):
        (tmp_path / "c.toml").write_text(CONFIG, encoding="utf-8")
        parlour("run", "c.toml", "--only", sweep, "-o", "c.h5")
        return parlour("export", "c.h5", sweep, *datasets, status=status)

    return run_and_export


def table(result):
    return pd.read_csv(io.StringIO(result.stdout), float_precision="round_trip")


def test_a_map_has_a_row_for_each_start_with_outcomes_as_words(export, tmp_path):
    rows = table(export("map"))
    assert list(rows) == ["multiplier", "rounding", "a", "b", "outcome", "games", "period"]
    points = itertools.product([3, 4 / 3], ["up", "down"], range(1, 6), [1, 3, 2**61 - 1])
    assert list(rows.iloc[:, :4].itertuples(index=False, name=None)) == list(points)
    words = {1: "cleared", 2: "bust", 3: "cycle", 4: "undecided"}
    with h5py.File(tmp_path / "c.h5") as file:
        assert list(rows.outcome) == [words[code] for code in file["map/outcome"][...].flat]
        assert list(rows.period) == list(file["map/period"][...].flat)


def test_floats_read_back_to_the_bit(export, tmp_path):
    rows = table(export("tours élevées"))
    assert list(rows.side_chance) == [0, 2 / 3] * 2
    with h5py.File(tmp_path / "c.h5") as file:
        for name in ["mean_turns", "mean_turns_stderr", "first_player_win_chance_low95"]:
            assert list(rows[name]) == list(file["tours élevées"][name][...].flat)


def test_a_named_dataset_brings_its_own_dimensions(export):
    rows = table(export("tours élevées", "Turns_Histogram"))
    assert list(rows)[-2:] == ["turn", "turns_histogram"]
    assert list(rows.groupby(["layers", "side_chance"]).turns_histogram.sum()) == [999] * 4


def test_a_scale_longer_than_one_read_stays_in_step(export, tmp_path):
    rows = table(export("long"))
    assert list(rows.b) == list(range(1, 140_001)) * 2
    with h5py.File(tmp_path / "c.h5") as file:
        assert list(rows.games) == list(file["long/games"][...].flat)


def test_the_bare_command_falls_back_on_bins(export):
    rows = table(export("picture"))
    assert list(rows)[2:] == ["a_bin", "b_bin", "cleared", "bust", "cycle", "undecided"]
    assert list(rows.iloc[:, 4:].sum(axis=1)) == [16] * 4


def test_the_bare_command_falls_back_on_rows(export):
    rows = table(export("survivors"))
    assert list(rows) == ["row", "multiplier", "total", "cleared", "cycle", "smallest"]
    # 1/3 and 2/3 are ends of the Cantor set's intervals; 1/4 and 3/4 lie within it.
    assert rows.values.tolist() == [[0, 3, 3, 2, 0, 1], [1, 3, 4, 0, 2, 1]]


def forged_digest(texts):
    """As docs/format.md defines it. Anyone who passes a file on can do this."""
    xxh3 = ctypes.CDLL(ctypes.util.find_library("xxhash")).XXH3_64bits
    xxh3.argtypes = [ctypes.c_char_p, ctypes.c_size_t]
    xxh3.restype = ctypes.c_uint64

    def mix(x):
        x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        x = (x ^ x >> 27) * 0x94D049BB133111EB % 2**64
        return x ^ x >> 31

    columns = (ctypes.c_int32(mix(i + 1)).value >> 1 | 1 for i in range(len(texts)))
    line = sum(xxh3(text, len(text)) * column for text, column in zip(texts, columns, strict=True))
    summary = f"{len(texts)} {line * (mix(2**64 - 1) | 1) % 2**64:016x}".encode()
    return f"{xxh3(summary, len(summary)):016x}"


def test_text_is_quoted_and_never_a_formula(export, parlour, tmp_path):
    assert export("sets").stdout.splitlines()[:2] == [
        "moves,sequence,preperiod,period",
        '"1,2","wins",0,3',
    ]
    with h5py.File(tmp_path / "c.h5", "r+") as file:
        file["sets/moves"][0] = '=HYPERLINK("x")'
        file["sets/moves"].attrs["digest"] = forged_digest(file["sets/moves"][()])
    rows = list(csv.reader(io.StringIO(parlour("export", "c.h5", "sets").stdout)))
    assert rows[1][0] == '\'=HYPERLINK("x")'


@pytest.mark.parametrize(
    ("datasets", "message"),
    [
        (["mean_turns", "turns_histogram"], "side_chance, turn] share no shape"),
        (["row_density_stderr"], 'add "row_density" to the sweep\'s `store`'),
        (["mean_turn"], 'did you mean "mean_turns"'),
    ],
)
def test_a_request_that_makes_no_table_is_explained(export, datasets, message):
    result = export("tours élevées", *datasets, status=2)
    assert message in result.stderr
    assert result.stdout == ""


def test_a_wrong_sweep_or_file_gets_one_line(export, parlour, tmp_path):
    export("map")
    assert 'did you mean "map"' in parlour("export", "c.h5", "mpa", status=2).stderr
    (tmp_path / "cut.h5").write_bytes((tmp_path / "c.h5").read_bytes()[:3000])
    for name in ["cut.h5", "c.toml", "missing.h5"]:
        (line,) = parlour("export", name, "map", status=1).stderr.splitlines()
        assert name in line


def test_it_ends_quietly_when_its_pipe_closes(export, tmp_path):
    command = export("long").args
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, cwd=tmp_path, **pipes) as process:
        assert process.stdout.readline() == b"multiplier,rounding,a,b,games\n"
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 0


def test_a_full_disk_is_a_failure(export, tmp_path):
    command = export("map").args
    with open("/dev/full", "w") as full:
        result = subprocess.run(
            command, cwd=tmp_path, stdout=full, stderr=subprocess.PIPE, check=False
        )
    assert result.returncode == 1
    assert b"No space left" in result.stderr
