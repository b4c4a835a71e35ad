import csv
import io
import json

import h5py
import pytest


def solve(parlour, *arguments):
    return json.loads(parlour("take", "solve", *arguments, "--json").stdout)


@pytest.mark.parametrize(
    ("pile", "winning_moves", "line"),
    [(5, [2], [2, 1, 2]), (7, [1], [1, 1, 2, 1, 2]), (11, [2], [2, 1, 2, 1, 2, 1, 2])],
)
def test_the_classroom_piles(parlour, pile, winning_moves, line):
    assert solve(parlour, pile) == {
        "first_player_wins": True,
        "winning_moves": winning_moves,
        "grundy": pile % 3,
        "preperiod": 0,
        "period": 3,
        "line": line,
    }


def test_solve_gives_the_strategy_the_verdict_and_a_game(parlour):
    text = parlour("take", "solve", 5).stdout
    assert "The first player wins, by taking 2." in text
    assert "leave a multiple of 3" in text
    assert "not fair" in text
    assert "56.25%" in text
    assert text.splitlines()[-1].split() == ["3", "first", "2", "2", "0"]
    assert "The second player wins" in parlour("take", "solve", 6).stdout


def test_misere_play(parlour):
    assert not solve(parlour, 7, "--misere")["first_player_wins"]
    assert "leave 1 more than a multiple of 3" in parlour("take", "solve", 7, "--misere").stdout
    stuck = solve(parlour, 1, "--moves", "2,5", "--misere")
    assert (stuck["first_player_wins"], stuck["winning_moves"], stuck["line"]) == (True, [], [])


def test_a_period_reaches_the_greatest_pile(parlour):
    found = solve(parlour, "2^63-1", "--moves", "2,5,7")
    small = solve(parlour, 2200 + (2**63 - 1) % 22, "--moves", "2,5,7")
    assert (found["preperiod"], found["period"], len(found["line"])) == (0, 22, 1000)
    assert found["line"][:100] == small["line"][:100]
    assert found["grundy"] == small["grundy"]


def test_a_period_out_of_reach_is_null_and_a_pile_beyond_it_refused(parlour):
    options = ["--moves", "2,5,7", "--max-piles", 21]
    found = solve(parlour, 21, *options)
    assert (found["preperiod"], found["period"]) == (None, None)
    assert "--max-piles" in parlour("take", "solve", 22, *options, status=2).stderr


def test_a_named_set(parlour):
    assert not solve(parlour, 34, "--moves", "squares")["first_player_wins"]
    assert "0, 2, 5, 7, 10, 12" in parlour("take", "solve", 40, "--moves", "squares").stdout


@pytest.mark.parametrize(("moves", "winning_moves"), [("cubes", [8]), ("triangular", [6])])
def test_cubes_and_triangular_numbers(parlour, moves, winning_moves):
    assert solve(parlour, 8, "--moves", moves)["winning_moves"] == winning_moves


def test_several_heaps(parlour):
    assert solve(parlour, 3, 4, 5) == {
        "first_player_wins": True,
        "grundy": 3,
        "winning_moves": [[1, 2], [2, 1]],
    }
    assert "by taking 2 from heap 1" in parlour("take", "solve", 3, 4, 5).stdout
    lost = {"first_player_wins": False, "grundy": 0, "winning_moves": []}
    assert solve(parlour, "2^63-1", 2200 + (2**63 - 1) % 22, "--moves", "2,5,7") == lost


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([3, 4, "--misere"], "only under normal play"),
        ([3, "1e9", "--moves", "triangular"], "use smaller heaps"),
        ([3, 22, "--moves", "2,5,7", "--max-piles", 21], "raise --max-piles"),
        ([3, "four"], "PILE"),
    ],
)
def test_several_heaps_name_what_they_cannot_do(parlour, arguments, cause):
    assert cause in parlour("take", "solve", *arguments, status=2).stderr


@pytest.mark.parametrize("large_moves", [[99_999_989, 10**8], [38, 101, 1099, 1162, 1197, 1200]])
def test_a_tiny_pile_does_not_wait_for_a_long_period(parlour, large_moves):
    moves = ",".join(map(str, [3, *large_moves]))
    found = solve(parlour, 5, "--moves", moves)
    assert (found["winning_moves"], found["grundy"], found["period"]) == ([3], 1, None)
    assert "give --max-piles" in parlour("take", "solve", 5, "--moves", moves).stdout


def test_a_brief_search_reaches_as_far_on_every_machine(parlour):
    assert solve(parlour, 5, "--moves", "3501,8403,11904")["period"] == 21_247_569
    beyond = ["--moves", "2701,6483,9184"]
    assert solve(parlour, 5, *beyond)["period"] is None
    assert solve(parlour, 5, *beyond, "--max-piles", "1e9")["period"] == 37_940_947


def test_a_brief_search_finds_the_period_of_many_moves(parlour):
    moves = ",".join(map(str, [3, *range(10_000, 25_000)]))
    assert solve(parlour, 5, "--moves", moves)["period"] == 34_998


def test_a_tiny_pile_gets_a_period_that_is_quick_or_asked_for(parlour):
    assert solve(parlour, 5, "--moves", "7,32,38,63,70")["period"] == 13_443_110
    assert solve(parlour, 5, "--moves", "3e6", "--max-piles", "1e9")["period"] == 6_000_000


def test_a_refusal_shortens_a_long_set(parlour):
    moves = ",".join(map(str, range(1, 1415)))
    refusal = parlour("take", "solve", 100, "--moves", moves, "--max-piles", 10, status=2).stderr
    assert ",...,1414 (1,414 numbers)" in refusal


def census(parlour, keys):
    parlour.write("c.toml", f'[sweep.s]\nstudy = "take.census"\n{keys}\n')
    parlour("run", "c.toml", "-o", "c.h5", "--overwrite")
    return exported(parlour)


def exported(parlour, *datasets):
    return list(csv.DictReader(io.StringIO(parlour("export", "c.h5", "s", *datasets).stdout)))


@pytest.mark.slow
def test_the_known_censuses_of_few_moves(parlour):
    (three,) = census(parlour, 'sequence = "grundy"\nmove_count = 3\nlargest_move = 500')
    assert (three["period_sum"], three["preperiod_sum"]) == ("93823441", "296162315")
    (five,) = census(parlour, "move_count = 5\nlargest_move = 70")
    assert (five["longest_period"], five["longest_period_moves"]) == ("13443110", "7,32,38,63,70")


@pytest.mark.parametrize("family", ["all", "symmetric"])
def test_the_period_table_has_a_family_only_with_that_axis(parlour, family):
    census(parlour, f'largest_move = 3\nfamily = "{family}"\nstore = ["period_table"]')
    parlour("verify", "c.h5")
    rows = exported(parlour, "entry_period", "entry_sets", "entry_moves")
    found = [(row["entry_period"], row["entry_sets"], row["entry_moves"]) for row in rows]
    symmetric = [("4", "1", "1,2,3"), ("6", "1", "3")]
    others = [("2", "1", "1,3"), ("5", "1", "2,3")]
    assert found == sorted(symmetric + others if family == "all" else symmetric)
    with h5py.File(parlour.folder / "c.h5") as file:
        assert ("entry_family" in file["s"]) == ("family" in file["s"]) == (family != "all")


def test_a_period_table_may_be_empty(parlour):
    (point,) = census(parlour, 'largest_move = 9\nmax_piles = 1\nstore = ["period_table"]')
    assert point["period_table"] == "0"
    assert exported(parlour, "entry_period", "entry_moves") == []
    assert "sets `family`" in parlour("export", "c.h5", "s", "entry_family", status=2).stderr
    parlour("verify", "c.h5")


@pytest.mark.parametrize("command", ["solve", "play"])
@pytest.mark.parametrize(
    ("pile", "moves", "cause"),
    [
        (5, "", "empty"),
        (5, "0,1", "the least is 1"),
        (5, "2,2", "repeated"),
        (-5, "1,2", "the least is 0"),
    ],
)
def test_bad_input_names_its_cause(parlour, command, pile, moves, cause):
    assert cause in parlour("take", command, pile, "--moves", moves, status=2, input="").stderr


@pytest.mark.parametrize(
    ("pile", "moves", "cause"),
    [
        (5, [], "empty"),
        (5, [0, 1], "the least is 1"),
        (5, [2, 2], "repeated"),
        (-5, [1, 2], "the least is 0"),
    ],
)
def test_a_bad_config_names_its_cause(parlour, pile, moves, cause):
    parlour.write("bad.toml", f'[sweep.s]\nstudy = "take.piles"\nmoves = {moves}\npile = {pile}\n')
    assert cause in parlour("run", "bad.toml", status=2).stderr
    assert parlour.files() == ["bad.toml"]


def test_a_person_who_plays_well_wins(parlour):
    assert parlour("take", "play", 5, input="2\n2\n").stdout.endswith("You win.\n")
    assert parlour("take", "play", 3, "--second", input="2\n").stdout.endswith("You win.\n")
    assert parlour("take", "play", 2, "--misere", input="1\n").stdout.endswith("You win.\n")


def test_one_slip_loses(parlour):
    assert parlour("take", "play", 5, input="1\n1\n").stdout.endswith("Parlour wins.\n")


def test_play_asks_again_after_an_illegal_move(parlour):
    wrong = ["3", "0", "-1", "two", "", "1 1", "1.5", "9" * 30]
    text = parlour("take", "play", 5, input="\n".join([*wrong, " 2 \r", "2\n"])).stdout
    assert text.count("not a legal move") == len(wrong)
    assert text.endswith("You win.\n")
    assert "not a legal move" in parlour("take", "play", 1, input="2\n1\n").stdout


def test_play_ends_cleanly_at_the_end_of_input(parlour):
    assert parlour("take", "play", 5, input="2\n").stdout.endswith("with 2 counters left.\n")


def test_the_classroom_config_runs_and_verifies(parlour):
    parlour("run", parlour.root / "configs" / "take-classroom.toml", "-o", "out.h5")
    parlour("verify", "out.h5")
    table = parlour("export", "out.h5", "puzzle", "winning_move").stdout
    moves = [row["winning_move"] for row in csv.DictReader(io.StringIO(table))]
    assert moves == ["2", "1", "2", "1", "0", "1"]
