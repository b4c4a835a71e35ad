"""The cribbage commands, and the map and random studies against outside referees."""

import ctypes
import ctypes.util
import json
import math
import subprocess
from collections import Counter

import h5py
import pytest


def play(parlour, a, b, *options):
    return json.loads(parlour("cribbage", "play", a, b, *options, "--json").stdout)


def rewind(parlour, a, b, winners, *options):
    result = parlour("cribbage", "rewind", a, b, "--winners", winners, *options, "--json")
    return json.loads(result.stdout)


def pari_periods(starts):
    odd_parts = []
    for a, b in starts:
        reduced = (a + b) // math.gcd(a, b)
        odd_parts.append(reduced // (reduced & -reduced))
    script = "".join(f"print(if({q} == 1, 0, znorder(Mod(2, {q}))))\n" for q in odd_parts)
    answer = subprocess.run(["gp", "-qf"], input=script, capture_output=True, text=True, check=True)
    return [int(line) for line in answer.stdout.split()]


@pytest.mark.parametrize(
    ("arguments", "outcome", "games", "period", "last_state"),
    [
        ("3 4", "cycle", 0, 3, [3, 4]),
        ("1 11", "cycle", 2, 2, [4, 8]),
        ("135 225", "cleared", 3, 0, [360, 0]),
        ("1 3 --multiplier 3", "cycle", 0, 2, [1, 3]),
        ("2 7 --multiplier 3", "cleared", 2, 0, [0, 9]),
        ("4 5 --multiplier 3", "bust", 1, 0, [4, 5]),
        ("3 4 --multiplier 3/2 --rounding down", "cycle", 0, 2, [3, 4]),
        ("3 4 --multiplier 1.5 --rounding UP", "cycle", 0, 4, [3, 4]),
        ("3 4 --multiplier 1.5 --rounding up --max-games 3", "undecided", 3, -1, [2, 5]),
        ("10 27 --multiplier 5/2 --rounding nearest", "bust", 4, 0, [18, 19]),
        ("0 0", "cleared", 0, 0, [0, 0]),
        ("5 0", "cleared", 0, 0, [5, 0]),
    ],
)
def test_play_gives_the_known_fates(parlour, arguments, outcome, games, period, last_state):
    answer = play(parlour, *arguments.split())
    assert (answer["outcome"], answer["games"], answer["period"]) == (outcome, games, period)
    assert len(answer["states"]) == games + max(period, 0) + (outcome != "bust")
    assert answer["states"][-1] == last_state
    assert f"\n{outcome}: " in parlour("cribbage", "play", *arguments.split()).stdout


def test_a_late_bust_is_not_taken_for_a_survivor(parlour):
    answer = play(parlour, 34676, 16493, "--multiplier", 3)
    assert (answer["outcome"], answer["games"]) == ("bust", 49)


def test_the_first_puzzle(parlour):
    assert rewind(parlour, 180, 180, "AB") == {
        "a": 135,
        "b": 225,
        "states": [[135, 225], [270, 90], [180, 180]],
    }
    text = parlour("cribbage", "rewind", 180, 180, "--winners", "ab").stdout
    assert "A started with 135 and B with 225" in text


def test_the_second_puzzle(parlour):
    assert "7 is not a power of two" in parlour("cribbage", "play", 30, 40).stdout
    assert "8 is a power of two" in parlour("cribbage", "play", 135, 225).stdout


@pytest.mark.parametrize(
    ("a", "b", "multiplier"), [(12345, 2**200 - 12345, 2), (2, 3**90 - 2, 3), (17, 10**30, 2)]
)
def test_rewind_undoes_play(parlour, a, b, multiplier):
    states = play(parlour, a, b, "--multiplier", multiplier)["states"]
    winners = "".join("A" if int(x) <= int(y) else "B" for x, y in states[:-1])
    assert len(winners) >= 90
    assert rewind(parlour, *states[-1], winners, "--multiplier", multiplier)["states"] == states


def test_json_lists_1000_states_and_quotes_what_a_double_would_round(parlour):
    answer = play(parlour, "2^53", "2^53+1")
    assert answer["states"][0] == [2**53, str(2**53 + 1)]
    assert len(play(parlour, 1, 1018)["states"]) == 1000


def test_periods_of_any_size_agree_with_pari(parlour):
    totals = [10**40, 2**89 - 1, 10**30 + 57, 1093**9, (2**61 - 1) ** 3 * 9, 10**25 + 1, 3**70 + 2]
    periods = [int(play(parlour, 1, total - 1)["period"]) for total in totals]
    assert periods == pari_periods((1, total - 1) for total in totals)


def test_a_period_out_of_reach_still_gives_the_outcome(parlour):
    total = 8 * (10**49 + 9) * (10**59 + 19)  # two primes
    answer = play(parlour, 1, total - 1)
    assert (answer["outcome"], answer["games"], answer["period"]) == ("cycle", 3, None)
    assert "out of reach" in parlour("cribbage", "play", 1, "10^5000+6").stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("play 3 4 --multiplier 1", "above 1"),
        ("play 3 4 --multiplier 1/2 --rounding up", "above 1"),
        ("play 3 4 --multiplier 3/0", "divides by zero"),
        ("play 3 4 --multiplier 3/2", "--rounding"),
        ("play 3 4 --multiplier 3/2 --rounding neerest", "nearest"),
        ("play -3 4", "negative"),
        ("play 3 4.5", "whole"),
        ("play 3 4 --max-games 0", "--max-games"),
        ("rewind 180 180 --winners ABAB", "game 2"),
        ("rewind 6 8 --winners AA", "game 1"),
        ("rewind 0 8 --winners A", "has nothing"),
        ("rewind 8 8 --winners AC", "an A or a B"),
        ("rewind 9 9 --winners A --multiplier 3/2", "not whole"),
    ],
)
def test_bad_input_is_refused_with_its_cause(parlour, arguments, cause):
    result = parlour("cribbage", *arguments.split(), status=2)
    assert cause in result.stderr
    assert result.stdout == ""


def test_map_periods_near_the_largest_amount_agree_with_pari(parlour):
    top = 2**62 - 1
    config = f"""[sweep.top]
        study = "cribbage.map"
        a = {{ from = {top - 15}, to = {top} }}
        b = {{ from = {top - 59}, to = {top} }}"""
    parlour("run", parlour.write("top.toml", config))
    with h5py.File(parlour.folder / "top.h5") as file:
        starts = [(int(a), int(b)) for a in file["top/a"] for b in file["top/b"]]
        assert file["top/period"][...].ravel().tolist() == pari_periods(starts)


def philox(counter, key):
    for _ in range(10):
        first, second = 0xD2511F53 * counter[0], 0xCD9E8D57 * counter[2]
        counter = [
            (second >> 32) ^ counter[1] ^ key[0],
            second % 2**32,
            (first >> 32) ^ counter[3] ^ key[1],
            first % 2**32,
        ]
        key = [(key[0] + 0x9E3779B9) % 2**32, (key[1] + 0xBB67AE85) % 2**32]
    return counter


def xxh3_128(text):
    class Halves(ctypes.Structure):
        _fields_ = (("low", ctypes.c_uint64), ("high", ctypes.c_uint64))

    function = ctypes.CDLL(ctypes.util.find_library("xxhash")).XXH3_128bits
    function.restype = Halves
    halves = function(text.encode(), ctypes.c_size_t(len(text)))
    return halves.low, halves.high


def reference_start(key, salt, n, k):
    """Start k, by the steps in docs/methods/cribbage.md."""
    for draw in range(2**32):
        counter = [k % 2**32, k >> 32, draw ^ (salt % 2**32), salt >> 32]
        w = philox(counter, [key % 2**32, key >> 32])
        u, v = (w[0] + (w[1] << 32)) * n, (w[2] + (w[3] << 32)) * n
        if min(u % 2**64, v % 2**64) >= 2**64 % n:
            return (u >> 64) + 1, (v >> 64) + 1


def test_the_documented_stream_reproduces_a_random_sweep(parlour):
    n = 4 * 10**18
    config = f"""seed = 5
        [sweep.some]
        study = "cribbage.random"
        multiplier = 2.5
        rounding = "down"
        max_amount = {n}
        starts = 2000"""
    parlour("run", parlour.write("some.toml", config))
    key, salt = xxh3_128(f"cribbage.random seed=5 multiplier=5/2 rounding=down max_amount={n}")
    lengths = Counter()
    for k in range(2000):
        poorer, richer = sorted(reference_start(key, salt, n, k))
        games = 0
        while poorer > 0:
            grown = poorer * 5 // 2
            poorer, richer = sorted((grown, poorer + richer - grown))
            games += 1
        lengths[games] += 1
    with h5py.File(parlour.folder / "some.h5") as file:
        assert file["some/games_histogram"][...].ravel().tolist() == [
            lengths[g] for g in range(256)
        ]


@pytest.mark.parametrize(("first", "is_taken"), [(2**24, False), (2**50, True)])
def test_a_map_reuses_only_the_periods_that_are_slow_to_compute(parlour, first, is_taken):
    sweep = f"[sweep.s]\nstudy = 'cribbage.map'\na = 1\nb = {{ from = {first}, to = %d }}"
    parlour("run", parlour.write("old.toml", sweep % (first + 99)))
    config = parlour.write("new.toml", sweep % (first + 199))
    log = parlour("run", config, "--reuse", "old.h5", "--dry-run")
    assert ("100 of 200" in log.stdout + log.stderr) == is_taken
