"""HDF5's attributes as Python's values, also after netCDF has rewritten them in its own way."""

from collections.abc import Container
from typing import Any

import h5py
import numpy as np

# The records that HDF5 and netCDF keep of dimensions and coordinates.
BOOKKEEPING = {
    *("CLASS", "DIMENSION_LIST", "NAME", "REFERENCE_LIST"),
    *("coordinates", "_NCProperties", "_Netcdf4Coordinates", "_Netcdf4Dimid"),
}


def attributes_of(
    item: h5py.HLObject, left_out: Container[str] = (), lists: Container[str] = ()
) -> dict[str, Any]:
    """netCDF makes a list of one from a single value, so only `lists` stay lists of one."""
    stored = item.attrs
    names = [name for name in stored if name not in left_out]
    return {name: plain(stored[name], name in lists) for name in names}


def plain(value: Any, is_list: bool = False) -> Any:
    if isinstance(value, np.ndarray) and value.shape == (1,) and not is_list:
        value = value[0]
    if isinstance(value, h5py.Empty):
        return ""
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    is_texts = isinstance(value, np.ndarray) and value.dtype.kind == "O"
    return value.tolist() if is_texts or isinstance(value, np.generic) else value
