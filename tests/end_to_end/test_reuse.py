"""A result that grows by --reuse has the digests of a run from nothing."""

import random
import shutil
import subprocess

import h5py
import pytest
import tomllib
from conftest import ROOT, doubling_seconds, wait_until
from examples import EXAMPLES, SAMPLES, SUMMED_OVER, axes_in, each_of, run_sweep, write_sweep

TOWERS = {"study": "jenga.random", "layers": [6, 9], "towers": 50_000}


def growing_configs(keys, axes, chance):
    """Three configs, of which each holds the one before. The last holds all of the axes."""
    orders = {
        name: chance.sample(values, len(values))
        for name, values in axes.items()
        if name not in SUMMED_OVER
    }
    for share in (chance.uniform(0.3, 0.6), chance.uniform(0.6, 0.9), 1):
        config = dict(keys)
        for name, order in orders.items():
            taken = order[: max(1, round(share * len(order)))]
            config[name] = chance.sample(taken, len(taken))
        if samples := SAMPLES.get(keys["study"]):
            config[samples] = round(share * keys[samples])
        yield config


def run_with_kills(parlour, command, output):
    for seconds in doubling_seconds():
        run = parlour.start(*command, "-o", output, stderr=None)
        try:
            assert run.wait(seconds / 4) == 0
            return
        except subprocess.TimeoutExpired:
            run.kill()
            run.wait()


def run_in_shards(parlour, command, output):
    parts = [f"{output}.{shard}.part" for shard in range(3)]
    for shard, part in enumerate(parts):
        parlour(*command, "--shard", f"{shard}/3", "-o", part)
    parlour("merge", *parts, "-o", output)


def grow(parlour, keys, ways, chance):
    axes = axes_in(run_sweep(parlour, "example", keys))
    first, *later = growing_configs(keys, axes, chance)
    last = run_sweep(parlour, "step0", first)
    for step, (config, way) in enumerate(zip(later, ways, strict=True), 1):
        command = ["run", write_sweep(parlour, f"step{step}", config), "--reuse", last]
        last = f"step{step}.h5"
        way(parlour, command, last)
    assert parlour.digests(last) == parlour.digests(run_sweep(parlour, "fresh", later[-1]))
    parlour("verify", last)


@pytest.mark.parametrize("study", each_of(EXAMPLES))
def test_a_chain_of_larger_configs_ends_as_a_fresh_run(parlour, study):
    chance = random.Random(study)
    grow(parlour, EXAMPLES[study], chance.sample([run_with_kills, run_in_shards], 2), chance)


@pytest.mark.parametrize("study", each_of(EXAMPLES))
@pytest.mark.slow
def test_a_chain_on_ranks_ends_as_a_fresh_run(parlour, mpirun, study):
    def run_on_ranks(parlour, command, output):
        parlour(*command, "-o", output, launcher=mpirun(2))

    grow(parlour, EXAMPLES[study], [run_with_kills, run_on_ranks], random.Random(f"{study} ranks"))


def test_a_period_table_grows(parlour):
    keys = EXAMPLES["take.census"] | {"store": ["period_table"], "family": ["all", "symmetric"]}
    grow(parlour, keys, [run_in_shards, run_with_kills], random.Random(1))


def test_a_reused_sweep_keeps_its_cost_and_the_blocks_that_verify_checks(parlour):
    config = write_sweep(parlour, "towers", TOWERS)
    parlour("run", config, "-o", "first.h5")
    parlour("run", config, "-o", "second.h5", "--reuse", "first.h5")
    run_in_shards(parlour, ["run", config, "--reuse", "second.h5"], "third.h5")

    def attributes(name):
        with h5py.File(parlour.folder / name) as file:
            (sweep,) = (each for each in file.values() if isinstance(each, h5py.Group))
            return dict(sweep.attrs)

    first, second, third = map(attributes, ["first.h5", "second.h5", "third.h5"])
    assert "reused_cpu_seconds" not in first
    assert third["reused_cpu_seconds"] == pytest.approx(
        first["cpu_seconds"] + second["cpu_seconds"]
    )
    half = write_sweep(parlour, "half", TOWERS | {"layers": 6})
    parlour("run", half, "-o", "half.h5", "--reuse", "first.h5")
    assert attributes("half.h5")["reused_cpu_seconds"] == pytest.approx(
        first["cpu_seconds"] / 2, abs=1e-6
    )
    assert third["sample_blocks"] == first["sample_blocks"] != ""
    assert "reusing work that took" in parlour("info", "third.h5").stdout
    assert "not Parlour's" not in parlour("verify", "third.h5").stdout


def test_a_dry_run_says_what_is_taken(parlour):
    old = run_sweep(parlour, "old", TOWERS)
    config = write_sweep(parlour, "more", TOWERS | {"layers": [9, 12, 6], "towers": 70_001})
    log = parlour("run", config, "--reuse", old, "--dry-run")
    assert "2 of 3 points" in log.stdout + log.stderr
    parlour("run", config, "--reuse", old, "-o", "grown.h5")
    parlour("run", config, "-o", "fresh.h5")
    assert parlour.digests("grown.h5") == parlour.digests("fresh.h5")


@pytest.mark.slow
def test_a_file_of_the_release_grows(parlour):
    release = ROOT / "tests" / "release" / "1.0.0"
    shutil.copy(release / "result.h5", parlour.folder)
    sweeps = tomllib.loads((release / "all.toml").read_text())["sweep"]
    counts = {
        name: SAMPLES[keys["study"]] for name, keys in sweeps.items() if keys["study"] in SAMPLES
    }
    edits = [
        f"--set=sweep.{name}.{key}={sweeps[name][key] + 77:.0f}" for name, key in counts.items()
    ]
    log = parlour("run", release / "all.toml", *edits, "--reuse", "result.h5", "-o", "grown.h5")
    for name in counts:
        assert f"{name}: result.h5:/{name} has" in log.stderr
    parlour("run", release / "all.toml", *edits, "-o", "fresh.h5")
    assert parlour.digests("grown.h5") == parlour.digests("fresh.h5")


def change_the_model(file):
    file["s"].attrs["model_version"] += 1


@pytest.mark.parametrize(("seed", "spoil"), [(1, change_the_model), (2, lambda _: None)])
def test_a_foreign_file_gives_nothing(parlour, seed, spoil):
    old = run_sweep(parlour, "old", TOWERS, top=f"seed = {seed}")
    with h5py.File(old, "r+") as file:
        spoil(file)
    fresh = run_sweep(parlour, "fresh", TOWERS | {"towers": 60_000})
    assert "gives nothing" in parlour("run", "fresh.toml", "--reuse", old, "-o", "new.h5").stderr
    assert parlour.digests("new.h5") == parlour.digests(fresh)


def test_the_reused_file_is_replaced_only_if_nothing_is_lost(parlour):
    old = run_sweep(parlour, "old", TOWERS)
    before = old.read_bytes()
    fewer = write_sweep(parlour, "fewer", TOWERS | {"layers": [6, 12]})
    assert "--overwrite" in parlour("run", fewer, "--reuse", old, "-o", old, status=(1, 2)).stderr
    assert old.read_bytes() == before
    fresh = run_sweep(parlour, "more", TOWERS | {"layers": [6, 9, 12], "towers": 60_000})
    for _ in range(2):
        parlour("run", "more.toml", "--reuse", old, "-o", old)
        assert parlour.digests(old) == parlour.digests(fresh)


def test_an_annotated_copy_of_the_reused_file_is_not_replaced(parlour):
    plain = run_sweep(parlour, "plain", TOWERS)
    shutil.copy(plain, parlour.folder / "noted.h5")
    with h5py.File(parlour.folder / "noted.h5", "r+") as file:
        file.attrs["note"] = "for figure 2"
    more = write_sweep(parlour, "more", TOWERS | {"towers": 80_000})
    refusal = parlour("run", more, "--reuse", plain, "-o", "noted.h5", status=2)
    assert "some of it would be lost" in refusal.stderr


def test_a_kill_while_the_reused_file_is_replaced_loses_neither(parlour):
    old = run_sweep(parlour, "old", TOWERS)
    before = old.read_bytes()
    command = ["run", write_sweep(parlour, "endless", TOWERS | {"towers": 1e13}), "-o", old]
    run = parlour.start(*command, "--reuse", old)
    wait_until(lambda: parlour.blocks_saved("old.h5.partial") > 0, run)
    run.kill()
    run.wait()
    assert old.read_bytes() == before
    saved = parlour.blocks_saved("old.h5.partial")
    parlour.run_out_of_time(*command)
    assert parlour.blocks_saved("old.h5.partial") > saved


def test_shards_that_reused_other_files_are_not_merged(parlour):
    old = run_sweep(parlour, "old", TOWERS)
    config = write_sweep(parlour, "more", TOWERS | {"towers": 500_000})
    parlour("run", config, "--shard", "0/2", "-o", "0.part", "--reuse", old)
    parlour("run", config, "--shard", "1/2", "-o", "1.part")
    assert "reuse" in parlour("merge", "0.part", "1.part", "-o", "x.h5", status=(1, 2)).stderr
