"""The cells of a text file, workbook or NumPy array, below any title and header."""

import csv
import gzip
import warnings
import zipfile
import zlib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from mirrorlab.tables import size
from mirrorlab.tables.layout import Layout, find_layout, split
from mirrorlab.tables.spec import TableSpec

HEAD_ROWS = 500
HEAD_CHARACTERS = 2**20


def load(spec: TableSpec) -> tuple[pd.DataFrame, Layout]:
    """The cells, with columns numbered from 0 and rows numbered as an editor shows them."""
    suffix = spec.file.suffix.lower()
    if not spec.file.is_file():
        raise ValueError("it is not a regular file" if spec.file.exists() else "no such file")
    if spec.sheet is not None and suffix != ".xlsx":
        raise ValueError("--sheet is for .xlsx workbooks")
    try:
        cells, layout = {".npy": _array, ".xlsx": _workbook}.get(suffix, _text)(spec)
    except UnicodeDecodeError:
        raise ValueError("it is not UTF-8 text. Save it as CSV UTF-8, .xlsx or .npy") from None
    except (OSError, EOFError, csv.Error, zipfile.BadZipFile, zlib.error) as error:
        raise ValueError(f"cannot read it: {getattr(error, 'strerror', None) or error}") from None
    cells.index = pd.RangeIndex(layout.start + 1, layout.start + 1 + len(cells))
    return cells, replace(layout, names=layout.names + [""] * (cells.shape[1] - len(layout.names)))


def _array(spec: TableSpec) -> tuple[pd.DataFrame, Layout]:
    try:
        array = np.lib.format.open_memmap(spec.file, mode="r")
    except ValueError as error:
        raise ValueError(f"it is not a NumPy array of numbers: {error}") from None
    if array.ndim != 2 or array.dtype.kind not in "biuf":
        raise ValueError(
            f"expected real numbers with one row a round, got {array.dtype} of shape {array.shape}"
        )
    size.check_size(*array.shape)
    return pd.DataFrame(np.array(array, dtype=float), copy=False), Layout(0, [], ".")


def _workbook(spec: TableSpec) -> tuple[pd.DataFrame, Layout]:
    with zipfile.ZipFile(spec.file) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise ValueError("it is not an Excel workbook")
        # A cell takes about 40 bytes of XML.
        size.check_workbook_size(sum(part.file_size for part in archive.infolist()) / 40)
    with pd.ExcelFile(spec.file, engine="openpyxl") as workbook:
        extents = {
            s.title: (s.max_row or 0) * (s.max_column or 0) for s in workbook.book.worksheets
        }
        size.check_workbook_size(sum(extents.values()))
        names = list(extents) if spec.sheet is None else [spec.sheet]
        if names[0] not in extents:
            raise ValueError(f"it has no sheet {spec.sheet!r}, only {', '.join(extents)}")
        if len(names) > 1:
            heads = pd.read_excel(workbook, names, header=None, nrows=HEAD_ROWS)
            names = [name for name in names if _count_numbers(heads[name]) > 3] or names[:1]
        if len(names) > 1:
            raise ValueError(f"the sheets {', '.join(names)} hold numbers. Choose one with --sheet")
        cells = pd.read_excel(workbook, names[0], header=None, dtype=object)
    layout = find_layout(cells.head(HEAD_ROWS).fillna("").map(str).to_numpy().tolist(), spec)
    return cells.iloc[layout.start :].infer_objects(), layout


def _count_numbers(cells: pd.DataFrame) -> int:
    return sum(
        isinstance(cell, int | float) and cell == cell for cell in cells.to_numpy(object).flat
    )


def _text(spec: TableSpec) -> tuple[pd.DataFrame, Layout]:
    opener = gzip.open if _is_gzip(spec.file) else open
    with opener(spec.file, "rt", encoding="utf-8-sig") as text:
        lines = text.read(HEAD_CHARACTERS).split("\n")
        if text.read(1):
            size.check_size(1, max(map(lines[0].count, "\t;,")))
            lines.pop()  # It is cut short.
        separator, head = split(lines[:HEAD_ROWS])
        layout = find_layout(head, spec, usual_decimal="," if separator == ";" else ".")
        width = len(layout.names)
        size.check_size(_estimate_rows(spec.file), width)
        for number, row in enumerate(head[layout.start :], layout.start + 1):
            if any(map(str.strip, row[width:])) and not row[0].startswith("#"):
                raise ValueError(f"row {number} has {len(row)} fields, but the table has {width}")

        text.seek(0)
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            cells = pd.read_csv(
                text,
                sep=r"\s+" if separator == " " else separator,
                decimal=layout.decimal,
                names=range(max([width, *map(len, head[layout.start :])])),
                skiprows=layout.start,
                skip_blank_lines=False,
                skipinitialspace=True,
                nrows=min(size.MAX_CELLS // width, size.MAX_ROWS) + 1,  # If the estimate was low.
            )
    size.check_size(len(cells), width)
    return cells.iloc[:, :width], layout


def _is_gzip(file: Path) -> bool:
    return file.suffix.lower() == ".gz"


def _estimate_rows(file: Path) -> float:
    """The lines in the first quarter megabyte on disk, scaled to the whole file."""
    with file.open("rb") as stored:
        stream = gzip.GzipFile(fileobj=stored) if _is_gzip(file) else stored
        lines = 0
        while stored.tell() < 2**18 and (chunk := stream.read(2**18)):
            lines += max(chunk.count(b"\n"), chunk.count(b"\r"))
        return lines * file.stat().st_size / stored.tell()
