"""jenga.physical from config to replay, against a Python tower that follows the methods page."""

import ctypes
import ctypes.util
import json
import math

import h5py
import numpy as np
import pytest
from parlour.plots.figures import figures_of
from parlour.plots.result import open_result

CONFIG = """
seed = 1
[sweep.shaky]
study = "jenga.physical"
placement_sd_mm = 1
drag_sd_mm = 1
tremor_sd_deg = 0.5
towers = 100
store = ["turns", "fall_row"]
"""
KEY, SALT = 0xF55E7BE64492E6C5, 0xDE6081F8D8FD782D  # of that point, as on the methods page
WORD = 2**32


@pytest.fixture
def replay(parlour):
    def run(tower, *options):
        arguments = ("jenga", "replay", "shaky.h5", "shaky", "--tower", tower, *options)
        return parlour(*arguments).stdout

    parlour("run", parlour.write("shaky.toml", CONFIG))
    return run


def random_words(tower, key=KEY, salt=SALT):
    (k1, k0), (d, c), (b, a) = divmod(key, WORD), divmod(salt, WORD), divmod(tower, WORD)
    for _ in range(10):
        (high_a, low_a), (high_c, low_c) = (
            divmod(x, WORD) for x in (0xD2511F53 * a, 0xCD9E8D57 * c)
        )
        a, b, c, d = high_c ^ b ^ k0, low_c, high_a ^ d ^ k1, low_a
        k0, k1 = (k0 + 0x9E3779B9) % WORD, (k1 + 0xBB67AE85) % WORD

    def rotate(word, bits):
        return sum(divmod(word % WORD << bits, WORD))

    while True:
        yield (rotate(a + d, 7) + a) % WORD
        a, b, c, d = a ^ d ^ b, b ^ c ^ a, c ^ a ^ (b << 9) % WORD, rotate(d ^ b, 11)


def normal_pair(words, sd):
    first, second = next(words), next(words)
    radius = sd * math.sqrt(-2 * math.log((first // 2 + 0.5) / 2**31)) * (-1) ** (second % 2)
    angle = (second - WORD * (second >= 2**31)) * math.pi / 2**33
    pair = [radius * math.cos(angle), radius * math.sin(angle)]
    return pair[::-1] if second & 2 else pair


def blocks_of(masses, offsets):
    centre = [0, 0]
    for row, (row_masses, offset) in enumerate(zip(masses, offsets, strict=True)):
        centre = [centre[0] + offset[0], centre[1] + offset[1]]
        for slot, mass in enumerate(row_masses):
            x, y = (0, 25 * (slot - 1)) if row % 2 == 0 else (25 * (slot - 1), 0)
            if mass:
                yield {
                    "row": row,
                    "slot": slot,
                    "x": centre[0] + x,
                    "y": centre[1] + y,
                    "mass": mass,
                }


def extent(block, axis):
    half = 37.5 if block["row"] % 2 == "xy".index(axis) else 12.5
    return block[axis] - half, block[axis] + half


def lowest_falling_row(blocks, tilt_degrees):
    for row in range(blocks[-1]["row"] + 1):
        load = [block for block in blocks if block["row"] >= row]
        upper = [block for block in load if block["row"] == row]
        lower = [block for block in blocks if block["row"] == max(row - 1, 0)]
        for axis, tilt in zip("xy", map(math.radians, tilt_degrees), strict=True):
            moment = sum(b["mass"] * (b[axis] + tilt * 15 * (b["row"] - row + 0.5)) for b in load)
            line = moment / sum(block["mass"] for block in load)
            pairs = [(extent(a, axis), extent(b, axis)) for a in upper for b in lower]
            overlaps = [(max(a[0], b[0]), min(a[1], b[1])) for a, b in pairs]
            edges = [edge for low, high in overlaps if low < high for edge in (low, high)]
            if not edges or not min(edges) <= line <= max(edges):
                return row
    return -1


def positions(tower):
    """Yields the moves, blocks and tilt at each check, whether or not the tower has fallen."""
    words = random_words(tower)
    masses, offsets, moves = [], [], []
    for row in range(18):
        errors = normal_pair(words, 0.07) + normal_pair(words, 0.07)
        masses.append([max(1 + error, 0.1) for error in errors[:3]])
        offsets.append(normal_pair(words, 1) if row > 0 else [0, 0])
    while True:
        playable = masses[: 17 + len(moves) // 3]
        full = [row for row, m in enumerate(playable) if all(m)]
        side_gone = [row for row, m in enumerate(playable) if m[1] and m.count(0) == 1]
        if not full + side_gone:
            return
        is_full = next(words) // 2 / 2**31 * (3 * len(full) + len(side_gone)) < 3 * len(full)
        choices = full if is_full else side_gone
        row = choices[next(words) * len(choices) // WORD]
        side_word = next(words)
        if is_full:
            slot = 2 * (side_word % 2) if side_word // 2 < 2**32 // 3 else 1
        else:
            slot = 0 if masses[row][0] else 2
        moves.append({"row": row, "slot": slot})
        mass, masses[row][slot] = masses[row][slot], 0
        offsets[row + 1][row % 2] += normal_pair(words, 1)[0]
        yield moves, list(blocks_of(masses, offsets)), normal_pair(words, 0.5)
        if all(masses[-1]):
            masses.append([0, 0, 0])
            offsets.append(normal_pair(words, 1))
        free = [slot for slot in range(3) if not masses[-1][slot]]
        masses[-1][free[next(words) * len(free) // WORD]] = mass
        yield moves, list(blocks_of(masses, offsets)), normal_pair(words, 0.5)


def last_position(tower):
    for moves, blocks, tilt in positions(tower):
        fall_row = lowest_falling_row(blocks, tilt)
        last = moves, blocks, tilt, fall_row
        if fall_row >= 0:
            break
    return last


def test_the_file_the_replay_and_the_python_tower_agree(replay, tmp_path):
    with h5py.File(tmp_path / "shaky.h5") as result:
        turns, fall_rows = (result["shaky"][name][()].ravel() for name in ("turns", "fall_row"))
    assert min(fall_rows[:8]) == -1 < max(fall_rows[:8])
    for tower in range(8):
        game = json.loads(replay(tower, "--json"))
        moves, blocks, tilt, fall_row = last_position(tower)
        assert game["moves"] == moves
        assert game["fall_row"] == fall_rows[tower] == fall_row
        assert game["fell"] == (fall_row >= 0) == (game["margin"] < 0)
        assert game["turns"] == turns[tower] == len(moves) - game["fell"]
        assert game["tilt"] == pytest.approx(tilt, abs=1e-4)
        even = {"thickness": 15, "loose": False}
        assert game["blocks"] == [pytest.approx(block | even, abs=1e-4) for block in blocks]
        assert len(blocks) == 54 - game["block_in_hand"]


def test_a_replay_says_where_and_why(replay):
    assert "The tower stood" in replay(0)
    game = json.loads(replay(1, "--json"))
    low, line = game["contact"]["y"][0], game["line_of_gravity"][1]
    text = replay(1)
    assert f"fell at row {game['fall_row']} in turn {game['turns'] + 1}" in text
    assert f"y = {line:.2f} mm,\n{low - line:.3g} mm outside its contact" in text


def test_rows_that_miss_each_other_fall_and_give_no_nan(parlour):
    config = parlour.write("wild.toml", CONFIG)
    parlour("run", config, "--set", "sweep.shaky.placement_sd_mm=1e18")
    arguments = ("jenga", "replay", "wild.h5", "shaky", "--tower", 0)
    game = json.loads(parlour(*arguments, "--json").stdout)
    assert (game["fell"], game["turns"]) == (True, 0)
    numbers = [game["margin"], *game["line_of_gravity"], *(b["x"] for b in game["blocks"])]
    assert all(map(math.isfinite, numbers))
    assert "no contact" in parlour(*arguments).stdout
    parlour("verify", "wild.h5")


@pytest.mark.parametrize("level", ["-0.5", "nan", "inf"])
def test_impossible_noise_is_refused(parlour, level):
    config = parlour.write("shaky.toml", CONFIG)
    refusal = parlour("run", config, "--set", f"sweep.shaky.tremor_sd_deg={level}", status=2)
    assert "tremor_sd_deg" in refusal.stderr
    assert "needs quotes" not in refusal.stderr


UNEVEN = """
seed = 1
[sweep.real]
study = "jenga.physical"
layers = 8
placement_sd_mm = 2
drag_sd_mm = 2
tremor_sd_deg = 1
thickness_sd_mm = 0.3
first_player = ["random", "careful"]
second_player = ["random", "feeling"]
towers = 400
store = ["turns", "fall_row", "fall_turn_histogram", "looseness_histogram"]
"""
SKILLED = ("--at", "first_player=careful", "--at", "second_player=feeling")


@pytest.fixture
def uneven(parlour, tmp_path):
    parlour("run", parlour.write("real.toml", UNEVEN))
    return tmp_path / "real.h5"


def resting(thicknesses):
    """The slope towards slot 2 and the gaps, by the table on the methods page."""
    first, centre, last = (thicknesses.get(slot, -math.inf) for slot in range(3))
    high, low = max(first, last), min(first, last)
    away, thinner = (1, 2) if first > last else (-1, 0)
    if centre >= high:
        return 0, {0: centre - first, 2: centre - last}
    if centre <= (high + low) / 2:
        return away * (high - low) / 50, {1: (high + low) / 2 - centre}
    return away * (high - centre) / 25, {thinner: 2 * centre - high - low}


def test_a_replay_marks_loose_blocks_and_gives_the_lean(parlour, uneven):
    command = ("jenga", "replay", uneven, "real", *SKILLED, "--tower", 3)
    game = json.loads(parlour(*command, "--json").stdout)
    for position in (game, game["start"]):
        lean = [0, 0]
        for row, shown in enumerate(position["lean"]):
            assert shown == pytest.approx(lean, abs=1e-5)
            blocks = [block for block in position["blocks"] if block["row"] == row]
            slope, gaps = resting({block["slot"]: block["thickness"] for block in blocks})
            is_covered = row < len(position["lean"]) - 1
            for block in blocks:
                assert block["loose"] == (is_covered and gaps.get(block["slot"], 0) >= 0.05)
            lean[1 - row % 2] += math.degrees(slope)
    assert any(block["loose"] for block in game["start"]["blocks"])

    lines = [line.split() for line in parlour(*command).stdout.splitlines()]
    rows = [words for words in lines if len(words) == 7 and set(words[1]) <= set("#o.")]
    assert sum(words[1].count("o") for words in rows) == sum(b["loose"] for b in game["blocks"])
    assert list(map(float, rows[0][-2:])) == pytest.approx(game["lean"][-1], abs=0.005)


class Hash(ctypes.Structure):
    _fields_ = (("low", ctypes.c_uint64), ("high", ctypes.c_uint64))


def test_thicknesses_come_from_the_second_generator(parlour, uneven):
    text = (
        b"jenga.physical seed=1 layers=8 policy=block side_chance=2/3 mass_sd=7/100 "
        b"placement_sd_mm=2 drag_sd_mm=2 tremor_sd_deg=1 thickness_sd_mm=3/10 "
        b"first_player=careful second_player=feeling"
    )
    xxh3 = ctypes.CDLL(ctypes.util.find_library("xxhash") or "libxxhash.so.0").XXH3_128bits
    xxh3.restype = Hash
    key = xxh3(text, ctypes.c_size_t(len(text)))
    words = random_words(5, key.low, key.high ^ WORD)
    rows = [normal_pair(words, 0.3) + normal_pair(words, 0.3) for _ in range(8)]
    replay = parlour("jenga", "replay", uneven, "real", *SKILLED, "--tower", 5, "--json")
    shown = [block["thickness"] for block in json.loads(replay.stdout)["start"]["blocks"]]
    assert shown == pytest.approx([15 + error for row in rows for error in row[:3]], abs=1e-5)


def test_histograms_count_the_falls_and_the_starting_rows(parlour, uneven):
    with h5py.File(uneven) as result:
        sweep = {name: dataset[()] for name, dataset in result["real"].items()}
    assert "clearance_mm" not in sweep
    assert list(sweep["looseness"]) == [b"none", b"one_side", b"centre", b"both_sides"]
    assert (sweep["looseness_histogram"].sum(axis=-1) == 7 * 400).all()
    points = (sweep[name].reshape(4, -1) for name in ("turns", "fall_row", "fall_turn_histogram"))
    for turns, fall_rows, counts in zip(*points, strict=True):
        assert counts.sum() > 0
        assert list(np.bincount(turns[fall_rows >= 0], minlength=len(counts))) == list(counts)
    parlour("verify", uneven)


def test_the_figures_show_falls_by_turn_and_each_pair_of_players(uneven):
    with h5py.File(uneven) as result:
        turns, fall_rows = (result["real"][n][()].reshape(4, -1)[0] for n in ("turns", "fall_row"))
        wins = result["real/first_player_win_chance"][()].reshape(2, 2)
    with open_result(uneven) as file:
        figures = dict(figures_of(file[0], file))
    began = turns + (fall_rows >= 0)
    shown = figures[".turns"].axes[0].lines[0].get_xydata()
    assert len(shown) > 10
    for turn, chance in shown:
        assert chance == np.sum((began == turn) & (fall_rows >= 0)) / np.sum(began >= turn)
    lines = {line.get_label(): line.get_ydata() for line in figures[".players"].axes[0].lines}
    assert list(lines["second_player = feeling"]) == list(wins[:, 1])


def test_the_falls_of_several_seeds_are_pooled(parlour, tmp_path):
    config = UNEVEN.replace("towers = 400", "towers = 400\nseed = [1, 2]")
    parlour("run", parlour.write("seeds.toml", config))
    with h5py.File(tmp_path / "seeds.h5") as result:
        sweep = result["real"]
        seed_axis = [dimension[0].name for dimension in sweep["fall_chance"].dims].index(
            "/real/seed"
        )
        falls = sweep["fall_turn_histogram"][()].sum(axis=seed_axis).reshape(4, -1)[0]
        ends = sweep["turns_histogram"][()].sum(axis=seed_axis).reshape(4, -1)[0]
    with open_result(tmp_path / "seeds.h5") as file:
        shown = dict(figures_of(file[0], file))[".turns"].axes[0].lines[0].get_ydata()
    assert falls[12] > 0
    assert shown[12] == falls[12] / (ends[13:].sum() + falls[12])


@pytest.mark.parametrize(
    "key", ["thickness_sd_mm=2.01", "thickness_sd_mm=-1", "clearance_mm=0", 'first_player="wise"']
)
def test_impossible_blocks_and_players_are_refused(parlour, key):
    refusal = parlour(
        "run", parlour.write("a.toml", UNEVEN), "--set", f"sweep.real.{key}", status=2
    )
    assert key.partition("=")[0] in refusal.stderr
