"""A bundle of datasets as the groups of one NetCDF file, with notes in its root attributes."""

import io
import json
import re
from pathlib import Path
from typing import Any

import h5netcdf
import h5py
import xarray as xr
from xarray.backends import H5NetCDFStore

from mirrorlab.pipeline.store.files import atomic
from mirrorlab.pipeline.store.provenance import FORMAT


class Hdf5File(h5py.File):
    """Keeps its objects open, or h5netcdf would spend half its time on opening them again."""

    def __init__(self, source: Path | io.BytesIO, mode: str) -> None:
        super().__init__(source, mode, track_order=True)
        self.opened: dict[object, h5py.HLObject] = {}

    def __getitem__(self, name: object) -> h5py.HLObject:
        if name not in self.opened or not self.opened[name].name:  # A deleted one has no name.
            self.opened[name] = super().__getitem__(name)
        return self.opened[name]


def write(path: Path, bundle: dict[str, xr.Dataset], **notes: object) -> None:
    """Each note is stored as JSON. A name that cannot be a group's is replaced by its position."""
    groups = {
        name: name if re.fullmatch(r"[A-Za-z][\w.-]*", name, re.ASCII) else str(index)
        for index, name in enumerate(bundle)
    }
    # HDF5 can crash on a full disk, so it only ever writes to memory.
    image = io.BytesIO()
    with Hdf5File(image, "w") as raw, h5netcdf.File(raw, "w") as file:
        file.attrs["format"] = FORMAT
        for key, note in {"groups": groups, **notes}.items():
            file.attrs[key] = json.dumps(note)
        for name, dataset in bundle.items():
            try:
                store = H5NetCDFStore(file.create_group(groups[name]), mode="w")
                dataset.drop_encoding().dump_to_store(store)
            except (TypeError, ValueError, h5netcdf.CompatibilityError) as error:
                raise ValueError(f"the dataset {name!r} cannot be stored: {error}") from error
    with atomic(path) as partial:
        partial.write_bytes(image.getbuffer())


def read(path: Path) -> dict[str, xr.Dataset]:
    """The whole bundle, in memory and in the order in which it was written."""
    with Hdf5File(path, "r") as raw, h5netcdf.File(raw, "r", decode_vlen_strings=True) as file:
        return {
            name: xr.open_dataset(H5NetCDFStore(file[group]), engine="store").load().drop_encoding()
            for name, group in _note(raw, "groups").items()
        }


def read_note(path: Path, key: str) -> Any:
    with h5py.File(path, "r") as file:
        return _note(file, key)


def _note(file: h5py.File, key: str) -> Any:
    if (found := file.attrs["format"].item()) > FORMAT:
        name = file.filename
        raise ValueError(f"{name} has format {found}, and this version reads up to {FORMAT}")
    return json.loads(file.attrs[key])
