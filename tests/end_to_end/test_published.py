"""The datasets in results/ stay readable and right, and agree with the published terms."""

import itertools
import shutil

import h5py
import numpy as np
import pytest
from conftest import ROOT, wait_for_line

pytestmark = pytest.mark.slow

RESULTS = sorted(ROOT.glob("configs/results/*.toml"))
# One block of these takes too long to compute again here.
LONG_BLOCKS = {"first-piles", "squares-losing", "pouring-hard-totals", "pouring-seven-eight"}


def path_of(name):
    return ROOT / "results" / f"{name}.h5"


def read(name, sweep):
    with h5py.File(path_of(name)) as file:
        return {key: np.squeeze(dataset[()]) for key, dataset in file[sweep].items()}


@pytest.mark.parametrize("config", RESULTS, ids=lambda config: config.stem)
def test_a_dataset_verifies_and_is_of_its_config(parlour, config):
    result = shutil.copy(path_of(config.stem), parlour.folder)
    samples = 0 if config.stem in LONG_BLOCKS else 1
    assert "passed" in parlour("verify", result, "--samples", samples).stdout
    # Started, not run, since computing it again would take hours.
    run = parlour.start("run", config, "-o", result)
    assert "finished already" in wait_for_line(run, "finished already|^computing")
    assert run.wait() == 0
    page = (ROOT / "results" / "README.md").read_text(encoding="utf-8")
    assert all(digest in page for digest in parlour.digests(result).values())


def test_survivors_begin_as_published():
    table = read("tripling-survivors", "survivors")
    # OEIS A173931 and A173933
    listed = (table["total"] % 3 != 0) & (table["total"] <= 797_161)
    assert listed.sum() == 185
    assert table["total"][listed][-1] == 797_161
    assert list(table["total"][listed][:12]) == [4, 10, 13, 28, 40, 82, 91, 121, 146, 182, 205, 244]
    assert list(table["cycle"][listed][:12] // 2) == [1, 2, 3, 3, 4, 8, 6, 15, 6, 6, 8, 15]
    # The fractions of the Cantor set, with 0 and 1, whose denominators are at most 3^k
    starts = table["cleared"] + table["cycle"]
    assert [2 + starts[table["total"] <= 3**k].sum() for k in range(1, 14)] == [
        4, 10, 30, 74, 246, 614, 1606, 3970, 9986, 22730, 52896, 117180, 283130,
    ]  # fmt: skip


def test_each_total_s_smallest_survivor_survives_by_the_rules():
    table = read("tripling-survivors", "survivors")
    for a, total in zip(table["smallest"].tolist(), table["total"].tolist(), strict=True):
        seen = set()
        while 0 < a < total and a not in seen:
            seen.add(a)
            a = 3 * a if 2 * a <= total else total - 3 * (total - a)
        assert 0 <= a <= total


# OEIS A389689 and A389690
LONGEST_PERIODS = {
    "wins": [2, 4, 6, 8, 10, 12, 22, 25, 28, 45, 54, 61, 76, 94, 168, 168, 204, 314, 309, 266, 444,
             516, 446],
    "grundy": [2, 4, 6, 8, 10, 12, 22, 25, 28, 58, 54, 87, 114, 144, 189, 336, 306, 456, 728, 1178,
               1180, 4464],
}  # fmt: skip


def period_by_the_rules(moves, sequence):
    """A pile's value depends on the last max(moves) values alone, so they recur with the period."""
    values, first_seen = [], {}
    while True:
        options = {values[-move] for move in moves if move <= len(values)}
        least_missing = min(set(range(len(moves) + 1)) - options)
        values.append(least_missing if sequence == "grundy" else min(least_missing, 1))
        if len(values) >= max(moves):
            first = first_seen.setdefault(bytes(values[-max(moves) :]), len(values))
            if first < len(values):
                return len(values) - first


@pytest.mark.parametrize("sequence", LONGEST_PERIODS)
def test_period_records_begin_as_published_and_hold_by_the_rules(sequence):
    census = read(f"periods-{sequence}", sequence)
    published = LONGEST_PERIODS[sequence]
    assert list(census["longest_period"][: len(published)]) == published
    assert not census["undecided"].any()
    assert list(census["sets"]) == list(2 ** (census["largest_move"] - 1))
    for moves, period in zip(census["longest_period_moves"], census["longest_period"], strict=True):
        assert period_by_the_rules([int(move) for move in moves.split(b",")], sequence) == period


def test_symmetric_records_agree_with_the_published_table_and_the_full_census():
    five = read("periods-symmetric", "symmetric")
    longest = dict(zip(five["largest_move"], five["longest_period"], strict=True))
    assert not five["undecided"].any()
    assert [longest[largest] for largest in (50, 56, 66)] == [394_814, 1_400_106, 8_265_820]
    every = read("periods-wins", "wins")
    for largest, period in zip(every["largest_move"][4:], every["longest_period"][4:], strict=True):
        assert longest[largest] <= period
    for moves, period in zip(five["longest_period_moves"], five["longest_period"], strict=True):
        if period < 40_000:
            assert period_by_the_rules([int(move) for move in moves.split(b",")], "wins") == period


def games_by_the_rules(start):
    states = {tuple(start)}
    for games in itertools.count(1):
        if any(len(set(state)) < len(state) for state in states):
            return games  # the next game clears one of two equal holdings
        states = {
            tuple(
                sorted(
                    [*held[:i], 2 * held[i], *held[i + 1 : j], held[j] - held[i], *held[j + 1 :]]
                )
            )
            for held in states
            for i, j in itertools.combinations(range(len(held)), 2)
        }


# OEIS A383587 and A383588, each with our next term
@pytest.mark.parametrize(
    ("sweep", "least_totals"),
    [("five", [5, 15, 31, 71, 176, 444, 1287]), ("six", [6, 21, 45, 123, 335, 1044])],
)
def test_pouring_records_begin_as_published_and_hold_by_the_rules(sweep, least_totals):
    for games, total in enumerate(least_totals, 1):
        table = read("pouring-records", sweep if games == len(least_totals) else f"{sweep}_known")
        first = np.flatnonzero(table["most_games"] >= games)[0]
        start = [int(amount) for amount in table["hardest_start"][first].split(b",")]
        assert table["total"][first] == sum(start) == total
        assert games_by_the_rules(start) == games


@pytest.mark.parametrize(
    ("sweep", "games", "total"),
    [
        *[("seven_all", *record) for record in enumerate([7, 28, 61, 204], 1)],
        ("seven_5", 5, 594),
        *[("eight_all", *record) for record in enumerate([8, 36, 80], 1)],
        ("eight_4", 4, 295),
        ("eight_5", 5, 956),
    ],
)
def test_records_of_seven_and_eight_players_hold_by_the_rules(sweep, games, total):
    table = read("pouring-seven-eight", sweep)
    first = np.flatnonzero(table["most_games"] >= games)[0]
    start = [int(amount) for amount in table["hardest_start"][first].split(b",")]
    assert table["total"][first] == sum(start) == total
    assert games_by_the_rules(start) == games


# The 24th term of OEIS A256001, and the 11th of A383586
@pytest.mark.parametrize(("sweep", "games", "players"), [("three", 24, 3), ("four", 11, 4)])
def test_hard_totals_need_the_published_games(sweep, games, players):
    table = read("pouring-hard-totals", sweep)
    assert table["most_games"] == games == np.flatnonzero(table["games_histogram"])[-1]
    # The ways to split the total into at most that many parts, once each player has a unit.
    ways = np.ones(table["total"] - players + 1, dtype=np.int64)
    for part in range(2, players + 1):
        for rest in range(part):
            ways[rest::part] = np.cumsum(ways[rest::part])
    assert table["games_histogram"].sum() == ways[-1]


def test_first_piles_begin_as_published():
    factorials, fibonacci = read("first-piles", "first")["first_pile"].tolist()
    # OEIS A355556
    assert factorials == [
        0, 1, 2, 6, 5050, 5056, 5064, 40520, 40696, 630373, 40348521, 483383076, 6302798387,
        *[-1] * 7,
    ]  # fmt: skip
    # OEIS A019307, and our next term
    assert fibonacci == [
        0, 1, 2, 3, 8, 9, 144, 145, 167, 627, 2677, 2725, 2726, 12071, 48652, 206025, 63331966,
        307304209, 1357691960, 5751518039,
    ]  # fmt: skip


def test_losing_squares_begin_by_the_rules_and_grow_as_published():
    below = read("squares-losing", "squares")["losing_piles_below"]
    wins, squares = np.zeros(2**21, dtype=bool), np.arange(1, 2**10) ** 2
    for pile in range(2**20):
        if not wins[pile]:
            wins[pile + squares] = True
    assert list(below[:21]) == [np.count_nonzero(~wins[: 2**power]) for power in range(21)]
    exponent = np.polyfit(np.arange(17, 34), np.log2(below[17:]), 1)[0]
    assert round(exponent, 3) == 0.699  # Eppstein gives about 0.7


@pytest.mark.parametrize(
    ("sweep", "chance"), [("falls", "fall_chance"), ("wins", "first_player_win_chance")]
)
def test_every_chance_of_uneven_towers_is_known_to_a_twentieth(sweep, chance):
    table = read("uneven-towers", sweep)
    margins = (table[f"{chance}_high95"] - table[f"{chance}_low95"]) / 2
    assert margins.size == 225
    assert (margins <= 0.05 * table[chance]).all()


def test_ten_billion_towers_agree_with_the_exact_lengths():
    counts = read("jenga-lengths", "sampled")["turns_histogram"]
    expected = 1e10 * read("jenga-lengths", "exact")["turns_probability"][0]
    assert counts.sum() == 1e10
    assert not counts[expected == 0].any()
    common = expected >= 10
    chi_square = ((counts - expected)[common] ** 2 / expected[common]).sum()
    assert chi_square < common.sum() + 4 * np.sqrt(2 * common.sum())
