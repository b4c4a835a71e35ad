"""Each study's example as keys that a test can vary, so that a new study needs no new test."""

import json
import re
import subprocess

import h5py
import numpy as np
import pytest
import tomllib
from conftest import PROGRAM

PAGE = subprocess.check_output([PROGRAM, "studies", "--markdown"], text=True)
EXAMPLES = {
    keys["study"]: keys
    for block in re.findall(r"```toml\n(.*?)```", PAGE, re.S)
    for keys in tomllib.loads(block)["sweep"].values()
}
SAMPLES = {"cribbage.random": "starts", "jenga.random": "towers", "jenga.physical": "towers"}
SUMMED_OVER = ("pile", "a", "b")


def each_of(studies):
    """As parameters of a test. Falling towers take minutes under the sanitizers."""
    slow = pytest.param("jenga.physical", marks=pytest.mark.slow)
    return [slow if study in slow.values else study for study in studies]


def toml_of(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {toml_of(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(toml_of, value)) + "]"
    return json.dumps(value)


def write_sweep(parlour, name, keys, top="seed = 1"):
    lines = [f"{key} = {toml_of(value)}" for key, value in keys.items()]
    return parlour.write(f"{name}.toml", "\n".join([top, "[sweep.s]", *lines, ""]))


def run_sweep(parlour, name, keys, *arguments, top="seed = 1"):
    """Runs one sweep, named s, and gives its file."""
    parlour("run", write_sweep(parlour, name, keys, top), "-o", f"{name}.h5", *arguments)
    return parlour.folder / f"{name}.h5"


def values_in(dataset):
    return dataset.asstr()[()] if dataset.dtype.kind in "OS" else dataset[()]


def datasets_in(path):
    """The values and the dimensions of each dataset that is no scale."""
    with h5py.File(path) as file:
        return {
            name: (values_in(dataset), [each[0].name.split("/")[-1] for each in dataset.dims])
            for name, dataset in file["s"].items()
            if not h5py.h5ds.is_scale(dataset.id) and all(len(each) for each in dataset.dims)
        }


def axes_in(path):
    """The values of each axis, in the form that a config takes."""
    with h5py.File(path) as file:
        keys = tomllib.loads(file["config"].asstr()[()])["sweep"]["s"]
        columns = {name: values_in(file["s"][name]).tolist() for name in keys if name in file["s"]}
    axes = {name: list(dict.fromkeys(values)) for name, values in columns.items()}
    if "moves" in axes:
        axes["moves"] = [[*map(int, re.findall(r"\d+", text))] or text for text in axes["moves"]]
    return axes


def assert_same(found, expected, name):
    np.testing.assert_array_equal(found, expected, err_msg=name)
