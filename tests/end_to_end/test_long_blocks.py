"""One hard point, which is saved part way and goes on from there."""

import json
import os
import resource
import signal
import time

import h5py
import parlour as package
import pytest
from conftest import wait_until

pytestmark = pytest.mark.slow

POINTS = {
    "sieve": "take.piles; moves = 'squares'; pile = {from=0, to=2e7}; store = ['winning_move']",
    "grundy": "take.piles; moves = ['cubes', 'primes']; convention = ['misere', 'normal']; "
    "pile = {from=0, to=8e6}; store = ['grundy', 'first_pile', 'losing_piles_below']",
    "period": "take.periods; moves = [5, 41, 58, 94, 99]; max_piles = 2e9",
    "grundy period": "take.periods; moves = [5, 41, 58, 94, 99]; sequence = 'grundy'; "
    "max_piles = 3e8",
    "fairness": "take.fairness; random_move_first = 0.1; pile = {from=0, to=3e8, step=1000}",
    "pouring": "cribbage.pouring; total = 40001; store = ['games_histogram']",
    "census": "cribbage.census; multiplier = '3/2'; rounding = 'down'; total = 2e9",
    "census table": "cribbage.census; multiplier = '3/2'; rounding = 'down'; total = 5e7; "
    "store = ['cycles']",
    "map": "cribbage.map; multiplier = '3/2'; rounding = 'down'; a = 1e18; b = '2^61+1'; "
    "max_games = 5e7",
    "densities": "jenga.exact; layers = 150; store = ['row_density']",
}
OFTEN = ["env", "PARLOUR_CHECKPOINT_SECONDS=0.1"]


def write(parlour, name):
    study, *keys = POINTS[name].split("; ")
    return parlour.write("c.toml", "\n".join(["[sweep.s]", f"study = '{study}'", *keys]))


def checkpoints(parlour):
    """Each with the number of its file, which is new whenever it is saved again."""
    folders = [path for path in parlour.folder.glob("*.partial") if path.is_dir()]
    try:
        return {
            (entry.name, entry.inode())
            for folder in folders
            for entry in os.scandir(folder)
            if entry.name.endswith(".checkpoint")
        }
    except FileNotFoundError:  # the run has just ended
        return set()


def stop_at_a_new_checkpoint(parlour, *arguments, how=signal.SIGKILL, launcher=OFTEN):
    before = checkpoints(parlour)
    run = parlour.start("run", "c.toml", *arguments, launcher=launcher)
    while run.poll() is None and not checkpoints(parlour) - before:
        time.sleep(0.01)
    run.send_signal(how)
    run.log = run.stderr.read()
    run.wait()
    return run


def is_as_a_plain_run(parlour, path="c.h5"):
    parlour("run", "c.toml", "-o", "plain.h5")
    return parlour.digests(path) == parlour.digests("plain.h5")


@pytest.mark.parametrize("name", POINTS)
def test_a_point_that_is_killed_after_every_checkpoint_ends_with_the_same_digest(parlour, name):
    """It would never end if it did not go on from them."""
    write(parlour, name)
    kills = 0
    while "c.h5" not in parlour.files():
        run = stop_at_a_new_checkpoint(parlour, "--threads", 1 + kills % 3)
        assert run.returncode in (0, -signal.SIGKILL), run.log
        assert "passed over" not in run.log
        kills += run.returncode != 0
    assert kills > 0
    assert is_as_a_plain_run(parlour)


def test_a_time_limit_saves_a_checkpoint_which_counts_as_progress(parlour):
    parlour.write("c.toml", "[sweep.s]\nstudy = 'take.fairness'\npile = 1e14\nmax_piles = 1e14")
    assert "1 part way" in parlour.run_out_of_time("run", "c.toml")
    before = checkpoints(parlour)
    assert len(before) == 1
    parlour.run_out_of_time("run", "c.toml")
    assert checkpoints(parlour) != before


def test_a_shard_goes_on_from_its_checkpoint_and_its_part_has_none(parlour):
    write(parlour, "grundy")
    for shard in 0, 1:
        options = ["--shard", f"{shard}/2", "-o", f"part{shard}"]
        while f"part{shard}" not in parlour.files():
            stop_at_a_new_checkpoint(parlour, *options)
    parlour("merge", "-o", "c.h5", "part0", "part1")
    assert is_as_a_plain_run(parlour)


def test_ranks_go_on_from_a_checkpoint_and_save_their_own(parlour, mpirun):
    write(parlour, "grundy")
    stop_at_a_new_checkpoint(parlour)
    before = checkpoints(parlour)
    noting = ["sh", "-c", 'echo $$ >>pids; exec "$0" "$@"']
    run = parlour.start("run", "c.toml", launcher=[*mpirun(2), *OFTEN, *noting])
    wait_until(lambda: checkpoints(parlour) - before, run)
    os.kill(int((parlour.folder / "pids").read_text().split()[0]), signal.SIGUSR1)
    assert "passed over" not in run.stderr.read()
    run.wait()
    assert "passed over" not in parlour("run", "c.toml", launcher=mpirun(2)).stderr
    assert is_as_a_plain_run(parlour)


@pytest.mark.parametrize("harm", ["cut", "changed", "emptied"])
def test_a_damaged_checkpoint_is_passed_over_for_the_one_before(parlour, harm):
    write(parlour, "pouring")
    stop_at_a_new_checkpoint(parlour)
    stop_at_a_new_checkpoint(parlour)
    newest = parlour.folder / "c.h5.partial/block-0-0.checkpoint"
    assert newest.with_suffix(".previous").exists()
    data = bytearray(newest.read_bytes())
    data[len(data) // 2] ^= 1
    newest.write_bytes({"cut": data[: len(data) // 3], "changed": data, "emptied": b""}[harm])
    log = parlour("run", "c.toml").stderr
    assert log.count("passed over") == 1
    assert "block-0-0.checkpoint" in log
    assert is_as_a_plain_run(parlour)


def test_a_checkpoint_that_has_no_room_keeps_the_last_and_stops_nothing(parlour):
    write(parlour, "pouring")
    stop_at_a_new_checkpoint(parlour)
    room = (1 << 20, 1 << 20)
    run = parlour(
        "run",
        "c.toml",
        launcher=OFTEN,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, room),
    )
    assert "cannot be saved part way" in run.stderr
    assert "passed over" not in run.stderr
    assert is_as_a_plain_run(parlour)


def test_progress_moves_inside_a_block(parlour):
    write(parlour, "pouring")
    events = parlour("run", "c.toml", "--json").stdout.splitlines()
    shares = {json.loads(event).get("share") for event in events}
    assert len({share for share in shares if share and share < 0.99}) >= 2


def test_a_table_that_cannot_fit_is_refused_with_its_size(parlour):
    keys = "moves = 'squares'\npile = '2^40'\nmax_piles = 2e12\nstore = ['first_pile']"
    parlour.write("c.toml", f"[sweep.s]\nstudy = 'take.piles'\n{keys}")
    assert " TB" in parlour("run", "c.toml", status=2).stderr


def test_winning_moves_are_wide_only_where_they_need_to_be(parlour):
    keys = "study = 'take.piles'\npile = '2^31'\nmax_piles = 1e10\nstore = ['winning_move']"
    parlour.write("c.toml", f"[sweep.named]\nmoves = 'factorials'\n{keys}\n[sweep.listed]\n{keys}")
    parlour("run", "c.toml")
    with h5py.File(parlour.folder / "c.h5") as file:
        assert [file[name]["winning_move"].dtype for name in ("named", "listed")] == ["i8", "i4"]
    parlour("verify", "c.h5")


def test_the_records_of_piles_are_reused_verified_and_drawn(parlour):
    keys = """
study = "take.piles"
convention = ["normal", "misere"]
pile = { from = 0, to = 5e6 }
store = ["first_pile", "losing_piles_below", "first_player_wins"]
"""
    parlour.write("old.toml", f"[sweep.s]\nmoves = ['fibonacci', [1, 2]]{keys}")
    parlour.write("c.toml", f"[sweep.s]\nmoves = [[1, 2], [2, 5, 7], 'factorials']{keys}")
    parlour("run", "old.toml")
    assert "old.h5:/s has" in parlour("run", "c.toml", "--reuse", "old.h5").stderr
    assert is_as_a_plain_run(parlour)
    parlour("run", "c.toml", "--reuse", "c.h5", "-o", "twin.h5")
    assert parlour.digests("twin.h5") == parlour.digests("c.h5")
    parlour("verify", "c.h5")

    with package.open(parlour.folder / "c.h5") as result:
        *_, firsts, counts = package.plot(result["s"])[0].axes
    # A pile of 0 is drawn at the edge of the logarithmic scale.
    assert list(firsts.lines[0].get_ydata())[1:] == [1, 2]
    assert list(firsts.lines[2].get_ydata())[-2:] == [40696, 630373]
    assert list(counts.lines[0].get_ydata())[:5] == [1, 1, 2, 3, 6]
