"""`parlour jenga replay`, and the promises of docs/methods/jenga.md."""

import json
import re
from fractions import Fraction

import h5py
import numpy as np
import pytest

CONFIG = """
seed = 7

[sweep.towers]
study = "jenga.random"
layers = [1, 4, 18]
rules = ["official", "open"]
policy = ["block", "row", "remaining"]
side_chance = [0.1, "2/3"]
towers = 700
store = ["turns"]

[sweep.walls]
study = "jenga.random"
layers = [86, 87]
towers = 2

[sweep.single]
study = "jenga.random"
layers = 4
towers = 3
store = ["row_density"]

[sweep.falling]
study = "jenga.physical"
placement_sd_mm = 1
drag_sd_mm = 1
tremor_sd_deg = [0, 0.5]
towers = 20
store = ["turns"]

[sweep.truth]
study = "jenga.exact"
"""

POINT = {"layers": 18, "rules": "official", "policy": "block", "side_chance": "2/3"}


@pytest.fixture
def result(parlour, tmp_path):
    parlour("run", parlour.write("jenga.toml", CONFIG))
    with h5py.File(tmp_path / "jenga.h5") as file:
        yield file


def at(point):
    return [word for axis, value in point.items() for word in ("--at", f"{axis}={value}")]


def replay(parlour, sweep, tower, point):
    done = parlour("jenga", "replay", "jenga.h5", sweep, "--tower", tower, *at(point), "--json")
    return json.loads(done.stdout)


def test_the_longest_and_shortest_towers_replay_to_their_stored_lengths(parlour, result):
    turns = result["towers/turns"][2, 0, 0, 1]
    for tower in (turns.argmin(), turns.argmax(), 699):
        game = replay(parlour, "towers", tower, POINT)
        assert game["turns"] == len(game["moves"]) == turns[tower]


def test_replayed_moves_add_up_to_the_stored_densities(parlour, result):
    density = np.zeros_like(result["single/row_density"][0, 0, 0, 0])
    for tower in range(3):
        rows = [{0, 1, 2} for _ in range(3)]
        for turn, move in enumerate(replay(parlour, "single", tower, {})["moves"]):
            for row, slots in enumerate(rows):
                if 1 in slots and len(slots) > 1:
                    density[turn, row] += 5 / 3 if len(slots) == 3 else 1
            rows[move["row"]].remove(move["slot"])
            if turn % 3 == 2:
                rows.append({0, 1, 2})
        assert all(slots in ({1}, {0, 2}) for slots in rows)
    np.testing.assert_allclose(result["single/row_density"][0, 0, 0, 0], density / 3, atol=1e-15)


def test_the_drawing_shows_each_move_and_keeps_every_block(parlour, result):
    text = parlour("jenga", "replay", "jenga.h5", "towers", "--tower", 5, *at(POINT)).stdout
    moves = replay(parlour, "towers", 5, POINT)["moves"]
    lines = text.splitlines()[4:-2]
    drawn = {int(line[32:37]): line[38:] for line in lines if len(line) > 32}
    for turn, move in enumerate(moves, start=1):
        assert lines[turn - 1][:32].split()[2:] == [str(move["row"]), str(move["slot"])]
        assert int(drawn[move["row"]][5 * move["slot"] :][:5]) == turn
    assert "".join(lines).count("[###]") == 54
    assert f"The {'first' if len(moves) % 2 else 'second'} player wins" in text


def test_a_physical_sweep_replays_too(parlour, result):
    game = replay(parlour, "falling", 19, {"tremor_sd_deg": 0.5})
    assert game["turns"] == result["falling/turns"][...].flat[-1]
    assert "fell" in game


def test_the_program_in_the_docs_reproduces_towers(parlour, result):
    page = (parlour.root / "docs/methods/jenga.md").read_text()
    program = {}
    exec(re.search(r"### Random numbers.*?```python\n(.*?)```", page, re.S)[1], program)
    for tower, point in [
        (0, POINT),
        (63, {**POINT, "policy": "row", "layers": 4}),
        (64, {**POINT, "rules": "open", "side_chance": "0.1"}),
        (699, {**POINT, "policy": "remaining"}),
        (5, {**POINT, "layers": 1}),
    ]:
        moves = replay(parlour, "towers", tower, point)["moves"]
        exact_point = {**point, "side_chance": Fraction(point["side_chance"])}
        assert program["play"](7, tower, **exact_point) == [(m["row"], m["slot"]) for m in moves]
    for layers in (86, 87):  # on both sides of the height at which the lists lose their order
        moves = replay(parlour, "walls", 1, {"layers": layers})["moves"]
        expected = program["play"](7, 1, layers, "official", "block", Fraction(2, 3))
        assert expected == [(m["row"], m["slot"]) for m in moves]


def test_what_the_file_does_not_have_is_refused_with_the_choices(parlour, result):
    for arguments, expected in [
        (["tower", "--tower", 0], "falling, single, towers, walls"),
        (["truth", "--tower", 0], "falling, single, towers, walls"),
        (["single", "--tower", 3], "0 to 2"),
        (["single", "--tower", -1], "0 to 2"),
        (["towers", "--tower", 0], "official, open"),
        (["towers", "--tower", 0, *at({**POINT, "layers": 17})], "1, 4, 18"),
        (["towers", "--tower", 0, *at({**POINT, "layers": 0})], "1, 4, 18"),
        (["towers", "--tower", 0, *at({**POINT, "side_chance": 0.667})], "1/10, 2/3"),
        (["single", "--tower", 0, "--at", "height=4"], "layers, rules, policy, side_chance"),
        (["single", "--tower", 0, "--at", "layers"], "AXIS=VALUE"),
        (["single", "--tower", 0, "--at", "layers=4", "--at", "layers=4"], "twice"),
    ]:
        refusal = parlour("jenga", "replay", "jenga.h5", *arguments, status=2)
        assert expected in refusal.stderr
        assert refusal.stdout == ""


def test_a_file_of_another_model_version_is_refused(parlour, tmp_path):
    parlour("run", parlour.write("jenga.toml", CONFIG), "--only", "single")
    with h5py.File(tmp_path / "jenga.h5", "r+") as file:
        file["single"].attrs.modify("model_version", 99)
    refusal = parlour("jenga", "replay", "jenga.h5", "single", "--tower", 0, status=2)
    assert "model_version 99" in refusal.stderr
