"""Which sweeps and datasets of a result file are Parlour's. Users may have added others."""

import warnings
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import h5py

from .attributes import plain
from .errors import Failure
from .program import find_program
from .questions import ask


@dataclass
class Contents:
    """Of one sweep."""

    dimensions: dict[str, list[str]]  # of each dataset
    coordinates: list[str]  # the datasets that label a dimension beside its scale
    unchecked: list[str] = field(default_factory=list)  # those with too much text to check yet


def can_check(path: Path) -> bool:
    """A result also opens where there is no program, as on a laptop that does not run Linux."""
    try:
        find_program()
    except Failure as lacking:
        warnings.warn(f"{path} is not checked for damage: {lacking}", stacklevel=2)
        return False
    return True


def checked_contents(path: Path) -> dict[str, Contents]:
    """The program checks the file's text, which HDF5 cannot, and goes by the file's config."""
    return {name: Contents(**found) for name, found in ask("open", str(path)).items()}


def apparent_contents(root: h5py.File) -> dict[str, Contents]:
    """Going by the attributes, which is exact unless a user has added copies of them."""
    return {
        name: apparent_sweep(item)
        for name, item in sorted(root.items())
        if isinstance(item, h5py.Group) and "sample_blocks" in item.attrs
    }


def apparent_sweep(group: h5py.Group) -> Contents:
    datasets = {
        name: item
        for name, item in group.items()
        if isinstance(item, h5py.Dataset) and item.shape and "digest" in item.attrs
    }
    scales = {item.id: name for name, item in datasets.items() if h5py.h5ds.is_scale(item.id)}
    found = Contents({name: [name] for name in scales.values()}, [])
    for name, item in datasets.items():
        if item.id not in scales:
            found.dimensions[name] = dimensions_of(item, scales)
        if "coordinates" in item.attrs:
            found.coordinates += plain(item.attrs["coordinates"]).split()
    return found


def dimensions_of(dataset: h5py.Dataset, scales: dict[Any, str]) -> list[str]:
    attached = dataset.attrs["DIMENSION_LIST"]
    return [scales[h5py.h5r.dereference(each[0], dataset.id)] for each in attached]
