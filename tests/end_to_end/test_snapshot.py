"""A snapshot shows a run in progress, disturbs nothing, and never passes for a result."""

import random
import time

import h5py
import numpy as np
from conftest import wait_until

CONFIG = """seed = 1
[sweep.slow]
study = "jenga.random"
layers = [6, 18]
towers = {towers}
[sweep.quick]
study = "jenga.exact"
layers = [6, 18]
"""


def test_a_snapshot_has_finished_sweeps_whole_and_estimates_of_the_rest(parlour):
    config = parlour.write("endless.toml", CONFIG.format(towers=1e13))
    run = parlour.start("run", config, "-o", "out.h5")
    wait_until(lambda: parlour.blocks_saved("out.h5.partial") > 20, run)
    parlour("snapshot", "out.h5", "-o", "peek.h5")
    assert run.poll() is None
    run.kill()
    assert parlour.info("peek.h5")["complete"] is False
    with h5py.File(parlour.folder / "peek.h5") as file:
        assert file.attrs["snapshot"] == 1
        assert (file["slow/samples"][()] > 0).all()
        error = file["slow/mean_turns"][()] - file["quick/mean_turns"][()]
        assert (np.abs(error) < 5 * file["slow/mean_turns_stderr"][()]).all()
        digest = file["quick"].attrs["digest"]
    assert "mean_turns" in parlour("export", "peek.h5", "slow", "mean_turns").stdout
    parlour("run", config, "-o", "peek.h5", status=(1, 2))
    small = parlour.write("small.toml", CONFIG.format(towers=1000))
    log = parlour("run", small, "--reuse", "peek.h5", "-o", "small.h5").stderr
    assert "peek.h5:/quick has" in log
    assert "unfinished" in log
    assert parlour.digests("small.h5")["quick"] == digest


def test_snapshots_at_random_moments_leave_the_run_alone(parlour):
    config = parlour.write("long.toml", CONFIG.format(towers=2e7))
    parlour("run", config, "-o", "calm.h5")
    run = parlour.start("run", config, "-o", "out.h5", stderr=None)
    chance = random.Random(1)
    while run.poll() is None:
        time.sleep(chance.uniform(0, 0.05))
        # Before the first save and after the end there is no run to look at.
        peek = parlour("snapshot", "out.h5", "-o", "peek.h5", status=(0, 1, 2))
        if peek.returncode == 0:
            assert parlour.info("peek.h5")["complete"] is False
    assert run.returncode == 0
    assert parlour.digests("out.h5") == parlour.digests("calm.h5")


def test_parts_give_a_snapshot_but_a_result_is_not_overwritten(parlour):
    config = parlour.write("config.toml", CONFIG.format(towers=4e7))
    parlour("run", config, "--shard", "0/2", "-o", "0.part")
    parlour("snapshot", "0.part", "-o", "peek.h5")
    with h5py.File(parlour.folder / "peek.h5") as file:
        assert 0 < file["slow/samples"][()].sum() < 8e7
    parlour("run", config, "-o", "result.h5")
    digests = parlour.digests("result.h5")
    parlour("snapshot", "0.part", "-o", "result.h5", status=(1, 2))
    assert parlour.digests("result.h5") == digests


def test_a_refusal_in_mid_run_says_how_to_keep_the_finished_sweeps(parlour):
    piles = '[sweep.piles]\nstudy = "take.piles"\nmoves = [[3000000, 5000001]]\npile = 1e12\n'
    config = parlour.write("c.toml", CONFIG.format(towers=100) + piles + "max_piles = 6e6")
    advice = "`parlour snapshot c.h5.partial -o kept.h5`"
    refusal = parlour("run", config, "--threads", 1, status=2).stderr
    assert "raise max_piles" in refusal
    assert advice in refusal
    raised = ["run", config, "--set", "sweep.piles.max_piles=1e8"]
    assert advice in parlour(*raised, status=2).stderr
    parlour("snapshot", "c.h5.partial", "-o", "kept.h5")
    assert (
        "kept.h5:/slow has 2 of 2" in parlour(*raised, "--reuse", "kept.h5", "--overwrite").stderr
    )
    parlour(*raised, "-o", "fresh.h5")
    assert parlour.digests("c.h5") == parlour.digests("fresh.h5")
