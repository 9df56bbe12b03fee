"""The cells of a file. Its name says whether it is an array, a workbook or text, and how packed."""

import csv
import io
import lzma
import re
import sys
import tarfile
import warnings
import zipfile
import zlib
from bisect import bisect_left
from contextlib import suppress
from itertools import chain
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

import numpy as np
import pandas as pd
from pandas.io.common import get_handle, infer_compression

from mirrorlab.tables import size
from mirrorlab.tables.cells import decimal_mark
from mirrorlab.tables.header import find_header, is_comment
from mirrorlab.tables.sheet import Sheet, listed
from mirrorlab.tables.spec import STANDARD_INPUT, TableSpec

HEAD_SIZE, HEAD_ROWS = 2**21, 500
"""So many characters and rows show how a file is written."""
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1252"]
# pandas 3.0 misreads last digits without this option, which 3.1 deprecates.
_EXACT = {"float_precision": "round_trip"} if pd.__version__.startswith("3.0.") else {}
_PAIRS = re.compile(r"\s*[-+\d.e]+\s+(qid:\d+\s+)?\d+:[-+\d.e]+(\s|$)", re.I)
_COMMA_NUMBER = re.compile(r'[^\w",.]*(\d+|[1-9]\d{0,2}(\.\d{3})+),\d+(e[-+]?\d+)?[^\w",]*', re.I)
_UNREADABLE = OSError, EOFError, ImportError, csv.Error
_DAMAGED = zipfile.BadZipFile, zlib.error, lzma.LZMAError, tarfile.TarError


def load(spec: TableSpec) -> Sheet:
    suffix = spec.file.suffix.lower()
    if spec.sheet is not None and suffix != ".xlsx":
        raise ValueError("--sheet is for .xlsx workbooks")
    try:
        if suffix == ".npy":
            return _load_array(spec.file)
        with _opened(spec.file) as stored:
            return (_load_workbook if suffix == ".xlsx" else _load_text)(stored, spec)
    except (*_UNREADABLE, *_DAMAGED) as error:
        raise ValueError(f"cannot read it: {getattr(error, 'strerror', None) or error}") from None


def _opened(file: Path) -> IO[bytes]:
    """The file itself, or a temporary copy of standard input or of a pipe."""
    if file != STANDARD_INPUT and not file.is_fifo():
        return file.open("rb")
    copy, rows = TemporaryFile(), 0  # noqa: SIM115
    with sys.stdin.buffer if file == STANDARD_INPUT else file.open("rb") as stream:
        while copy.write(chunk := stream.read(HEAD_SIZE)):
            size.check_size(rows := rows + chunk.count(b"\n"), 1)
            if copy.tell() > size.MAX_STREAM_BYTES:
                raise ValueError(f"too large: a stream may have {size.MAX_STREAM_BYTES:,} bytes")
    copy.seek(0)
    return copy


def _load_array(file: Path) -> Sheet:
    try:
        array = np.lib.format.open_memmap(file, mode="r")
    except ValueError as error:
        raise ValueError(f"it is not a NumPy array of numbers: {error}") from None
    if array.ndim != 2 or array.dtype.kind not in "biuf":
        raise ValueError(
            f"expected real numbers with one row a round, got {array.dtype} of shape {array.shape}"
        )
    size.check_size(*array.shape)
    cells = pd.DataFrame(array, range(1, len(array) + 1), copy=False)
    return Sheet(cells, [""] * array.shape[1])


def _load_workbook(stored: IO[bytes], spec: TableSpec) -> Sheet:
    """The sheet that was asked for, or else the one visible sheet with numbers."""
    from openpyxl import load_workbook

    if sum(part.file_size for part in zipfile.ZipFile(stored).infolist()) > size.MAX_WORKBOOK_BYTES:
        raise ValueError(f"too large: a workbook may unpack to {size.MAX_WORKBOOK_BYTES:,} bytes")
    found = []
    try:
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            book = load_workbook(stored, read_only=True, data_only=True)
            for sheet in book.worksheets:
                if sheet.title == spec.sheet if spec.sheet else sheet.sheet_state == "visible":
                    sheet.reset_dimensions()  # Its stated extent counts cells with only a format.
                    found.append({i: row for i, row in enumerate(sheet.values) if {*row} - {None}})
    except (SyntaxError, LookupError, TypeError) as error:  # Broken XML, or a part is missing.
        raise ValueError(f"the workbook is damaged ({error}). Save it as CSV") from None
    numeric = [rows for rows in found if {int, float} & {*map(type, chain(*rows.values()))}]
    if not book.sheetnames:
        raise ValueError("it has no sheets, or is Strict Open XML. Save it as CSV")
    if len(found := numeric or [*filter(None, found)]) != 1:
        raise ValueError(f"of its sheets, {listed(book.sheetnames)}, name the table's with --sheet")
    rows = found[0]
    size.check_size(height := max(rows) + 1, width := max(map(len, rows.values())))
    padded = ([*rows.get(i, ()), *[None] * width][:width] for i in range(height))
    csv.writer(text := io.StringIO(newline=None)).writerows(padded)
    return _load_cells(text, ",", spec)


def _load_text(stored: IO[bytes], spec: TableSpec) -> Sheet:
    import chardet

    length = stored.seek(0, io.SEEK_END)
    stored.seek(0)
    packing = infer_compression(spec.file, "infer")
    with get_handle(stored, "rb", compression=packing, is_text=False) as unpacked:
        head = unpacked.handle.read(HEAD_SIZE)
        rows = head.count(b"\n") * length / max(stored.tell(), 1)
        encoding = chardet.detect(head, include_encodings=ENCODINGS)["encoding"]
        with io.TextIOWrapper(unpacked.handle, encoding or "ascii", errors="replace") as text:
            lines = [line for line in _head(text) if line.strip() and line[0] != "#"]
            if not encoding or any("\0" in line or line[:5].lower() == "@attr" for line in lines):
                raise ValueError(
                    "it is not a table in plain text. Save Parquet, ARFF, .xls and other formats "
                    "as CSV, .xlsx or .npy, in a file whose name ends so"
                )
            several = [line for line in lines if len(line.split("#")[0].split(maxsplit=1)) > 1]
            if 2 * sum(bool(_PAIRS.match(line)) for line in several) > len(several):
                size.check_size(rows, several[0].count(":"))
                return _load_libsvm(text.read().encode().splitlines(keepends=True), spec)
            separator = _separator(lines, "\t;,| ")
            if separator == "," and _commas_mark_decimals(lines, spec):
                separator = _separator(lines, "| ")
            return _load_cells(text, separator, spec, rows)


def _head(text: IO[str]) -> list[str]:
    """The first lines, which are left to be read again."""
    text.seek(0)
    head = text.read(HEAD_SIZE) + text.readline(HEAD_SIZE)
    text.seek(0)
    return head.split("\n")[:HEAD_ROWS]


def _separator(lines: list[str], candidates: str) -> str:
    """That of a typical line. A single column has none, and any would do."""
    later = sorted(lines[len(lines) // 2 :], key=lambda line: sum(map(line.count, "\t;,|")))
    sniffer = csv.Sniffer()
    sniffer.preferred = [*candidates]
    with suppress(csv.Error, IndexError):
        return sniffer.sniff(later[len(later) // 2][:1000].replace("'", ""), candidates).delimiter
    return "\t"


def _commas_mark_decimals(lines: list[str], spec: TableSpec) -> bool:
    """`101,25` is two numbers below names such as `a,b`, and so are pairs of 0 and 1 alone."""
    rows = [line for line in lines if "," in line and re.match(r"\W*\d", line)]
    pairs = {part for row in rows for part in row.replace("|", " ").split() if "," in part}
    if pairs <= {"0,0", "0,1", "1,0", "1,1"} or not all(map(_COMMA_NUMBER.fullmatch, pairs)):
        return False
    above = lines[: lines.index(rows[0])]
    is_named = rows[0].count(",") in (line.count(",") for line in above)
    if is_named and spec.decimal == "comma":
        raise ValueError(
            "commas seem to separate its names, and then cannot mark decimals. "
            "Take them out of the names, or give --decimal point"
        )
    needs_two = spec.header or spec.target or "2" in ",".join(spec.columns or []).split(",")
    if spec.decimal or is_named or (needs_two and not above):
        return spec.decimal == "comma"
    raise ValueError(
        f"{min(pairs)!r} could be one number or two. "
        "If commas mark decimals, give --decimal comma, and if not, --decimal point"
    )


def _load_cells(text: IO[str], separator: str, spec: TableSpec, rows: float = 0) -> Sheet:
    """`rows` is an estimate of their number, by which too large a table is refused unread."""
    lines = [line.strip(" ") for line in _head(text)]
    head = list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
    header = find_header(head, spec.header)
    stated = {"point": ".", "comma": ",", None: ""}[spec.decimal]
    decimal = stated or decimal_mark(chain(*head[header.start :]), ".,"[separator == ";"])
    size.check_size(rows, width := len(header.names))
    fields = range(max([width, *map(len, head[header.start :])]))
    # The commonest gaps. Others make a column text, which is slower. Among words, NA may be a name.
    gaps = {i: ["", "NA", "NaN", "?"] for i, held in enumerate(header.usual) if held == "number"}
    with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
        cells = pd.read_csv(
            text,
            sep=r"\s+" if separator == " " else separator,
            decimal=decimal,
            names=fields,
            skiprows=header.start,
            skip_blank_lines=False,
            skipinitialspace=True,
            keep_default_na=False,
            na_values={i: gaps.get(i, [""]) for i in fields},
            nrows=min(size.MAX_CELLS // width, size.MAX_ROWS) + 1,
            **_EXACT,
        )
    size.check_size(len(cells), width)
    cells.index += header.start + 1
    is_skipped = cells.isna().all(axis=1)
    if cells[0].dtype.kind not in "biuf":
        for row in cells.index[cells[0].to_numpy("U1", na_value="") == "#"]:
            is_skipped[row] = is_comment([*cells.loc[row].dropna().astype(str)])
    cells = cells[~is_skipped]
    for i in reversed(fields[width:]):
        for row in cells.pop(i).dropna().index:
            raise ValueError(f"row {row} has {i + 1} fields, but the table has {width}")
    sheet = Sheet(cells, header.names, decimal)
    if skipped := header.skipped + is_skipped.loc[: cells.index.max()].sum():
        sheet.notes.append(f"titles, comments and empty rows skipped: {skipped:,}")
    return sheet


def _load_libsvm(lines: list[bytes], spec: TableSpec) -> Sheet:
    """Each line has a label, and then `feature:value` for what is not 0."""
    if not spec.is_prediction:
        raise ValueError("it is in LIBSVM's format, which holds examples with a target to predict")
    from sklearn.datasets import load_svmlight_file

    def read(count: int) -> tuple | Exception:
        try:
            return load_svmlight_file(io.BytesIO(b"".join(lines[:count])), zero_based=True)
        except (ValueError, OverflowError) as error:
            return error

    if isinstance(found := read(len(lines)), Exception):
        line = bisect_left(range(len(lines)), True, key=lambda n: isinstance(read(n), Exception))
        raise ValueError(f"line {line} is not in LIBSVM's format: {found}")
    (features, labels), first = found, int(0 not in found[0].indices)
    size.check_size(len(labels), features.shape[1] - first + 1)
    cells = pd.DataFrame(np.c_[features[:, first:].toarray(), labels], range(1, len(labels) + 1))
    sheet = Sheet(cells, [*map(str, range(first, features.shape[1])), "label"])
    sheet.is_libsvm = True
    return sheet
