"""A point stops at a precision, with one digest however the run came about."""

import numpy as np
import pytest
from examples import EXAMPLES, SAMPLES, assert_same, datasets_in, each_of, run_sweep, write_sweep

TOWERS = {"study": "jenga.random", "layers": [6, 18], "towers": 1e7, "precision": 0.001}


def precise(study, precision):
    keys = {key: value for key, value in EXAMPLES[study].items() if key != "store"}
    return keys | {SAMPLES[study]: 100_000, "precision": precision}


@pytest.mark.parametrize("study", each_of(SAMPLES))
def test_one_digest_for_any_threads_shards_and_reuse(parlour, study):
    digests = parlour.digests(run_sweep(parlour, "one", precise(study, 0.01), "--threads", 1))
    parlour("verify", "one.h5")
    parlour("run", "one.toml", "-o", "five.h5", "--threads", 5)
    for shard in range(3):
        parlour("run", "one.toml", "--shard", f"{shard}/3", "-o", f"{shard}.part")
    parlour("merge", "0.part", "1.part", "2.part", "-o", "merged.h5")
    loose = run_sweep(parlour, "loose", precise(study, 0.02))
    assert " has " in parlour("run", "one.toml", "--reuse", loose, "-o", "tightened.h5").stderr
    for name in ("five.h5", "merged.h5", "tightened.h5"):
        assert parlour.digests(name) == digests, name
    before = datasets_in(loose)["samples"][0]
    after = datasets_in(parlour.folder / "one.h5")["samples"][0]
    assert (after >= before).all()
    assert (after > before).any()
    parlour("run", "loose.toml", "--reuse", "one.h5", "-o", "loosened.h5")
    assert parlour.digests("loosened.h5") == parlour.digests(loose)


@pytest.mark.slow
def test_one_digest_for_any_ranks_and_stops(parlour, mpirun):
    keys = TOWERS | {"precision": 0.0003, "towers": 1e9}
    digests = parlour.digests(run_sweep(parlour, "one", keys))
    parlour("run", "one.toml", "-o", "ranks.h5", launcher=mpirun(3))
    assert parlour.digests("ranks.h5") == digests
    limit = 0.02
    command = ["run", "one.toml", "-o", "stops.h5", "--time-limit"]
    while parlour(*command, f"{limit}s", status=(0, 1, 75)).returncode != 0:
        limit *= 1.5
        assert limit < 1000
    assert parlour.digests("stops.h5") == digests


def test_a_point_has_the_values_of_a_plain_sweep(parlour):
    found = datasets_in(run_sweep(parlour, "precise", TOWERS))
    assert found["precision_met"][0].all()
    assert (1.96 * found["mean_turns_stderr"][0] <= 0.001 * found["mean_turns"][0]).all()
    for index, towers in enumerate(found["samples"][0].ravel().tolist()):
        keys = {"study": "jenga.random", "layers": [6, 18], "towers": towers}
        for name, (values, _) in datasets_in(run_sweep(parlour, f"plain{index}", keys)).items():
            assert_same(found[name][0][index], values[index], name)


def test_intervals_cover_the_exact_value(parlour):
    exact = datasets_in(run_sweep(parlour, "exact", {"study": "jenga.exact", "layers": 6}))
    keys = TOWERS | {"layers": 6, "precision": 0.01, "seed": {"from": 1, "to": 2000}}
    found = datasets_in(run_sweep(parlour, "seeds", keys))
    errors = (found["mean_turns"][0] - exact["mean_turns"][0]) / found["mean_turns_stderr"][0]
    assert 0.93 < np.mean(np.abs(errors) <= 1.96) < 0.97


def test_the_cap_is_named_and_a_dry_run_estimates(parlour):
    config = write_sweep(parlour, "capped", TOWERS | {"towers": 5000})
    assert "pilot" in parlour("run", config, "--dry-run").stdout
    report = parlour("run", config, "-o", "capped.h5").stdout
    assert "layers=18" in report
    found = datasets_in(parlour.folder / "capped.h5")
    assert (found["samples"][0] == 5000).all()
    assert not found["precision_met"][0].any()


def test_a_value_for_each_sample_is_refused(parlour):
    config = write_sweep(parlour, "bad", TOWERS | {"store": ["turns"]})
    assert "turns" in parlour("run", config, status=2).stderr
