"""Reads a table from JSON, JSON Lines, CSV, Parquet or HDF5: one file, or all such files in a folder."""

import codecs
import csv
import io
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, Optional

Record = dict[str, Any]


def read_text(path: Path) -> str:
    raw = path.read_bytes()
    try:
        return raw.decode("utf-16" if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig")
    except UnicodeDecodeError as error:
        raise SystemExit(f"{path} is not in UTF-8: see its byte {error.start}. Save it as UTF-8.") from error


def read_json(path: Path) -> list[Record]:
    text = read_text(path).rstrip()
    records: list[Record] = []
    decoder = json.JSONDecoder()
    at = 0
    while at < len(text):
        if text[at].isspace():
            at += 1
            continue
        try:
            value, at = decoder.raw_decode(text, at)
        except json.JSONDecodeError as error:
            raise SystemExit(f"{path}, line {error.lineno}: {error.msg}.") from error
        records += value if isinstance(value, list) else [value]
    if not all(isinstance(record, dict) for record in records):
        raise SystemExit(f"{path} must hold objects with named fields.")
    return records


def read_csv(path: Path) -> list[Record]:
    text = read_text(path).lstrip("\r\n")
    header = text.partition("\n")[0]
    if header.startswith("sep="):  # Excel's own note of the delimiter
        text = text.partition("\n")[2]
    csv.field_size_limit(1 << 30)
    rows = csv.DictReader(io.StringIO(text, newline=""), delimiter=max(",;\t", key=header.count), restkey="")
    return [row for row in rows if any(row.values())]


def read_parquet(path: Path) -> list[Record]:
    from pyarrow import parquet

    return list(parquet.read_table(path).to_pylist())


def read_hdf5(path: Path) -> list[Record]:
    """Each data set at the top of the file is a column."""
    import h5py

    with h5py.File(path, "r") as file:
        columns = {
            name: (column.asstr("utf-8") if h5py.check_string_dtype(column.dtype) else column)[()]
            for name, column in file.items()
            if isinstance(column, h5py.Dataset) and column.shape
        }
    return [dict(zip(columns, values)) for values in zip(*columns.values())]


READERS: dict[str, Callable[[Path], list[Record]]] = {
    **dict.fromkeys([".json", ".jsonl", ".ndjson"], read_json),
    **dict.fromkeys([".csv", ".tsv"], read_csv),
    **dict.fromkeys([".parquet", ".pq"], read_parquet),
    **dict.fromkeys([".h5", ".hdf5"], read_hdf5),
}


def files_below(path: Path) -> list[Path]:
    """Follows links to folders, and leaves out what is hidden."""
    if not path.is_dir():
        return [path]
    return [file for entry in sorted(path.iterdir()) if not entry.name.startswith(".") for file in files_below(entry)]


def readers_for(files: list[Path], data_format: Optional[str]) -> dict[Path, Callable[[Path], list[Record]]]:
    """A format picks among files of several, and says how to read a lone file whose name tells nothing."""
    known = {file: READERS[file.suffix.lower()] for file in files if file.suffix.lower() in READERS}
    if not data_format:
        return known
    wanted = READERS["." + data_format]
    if len(files) == 1 and not known:
        return {files[0]: wanted}
    return {file: reader for file, reader in known.items() if reader is wanted} or known


def read_records(files: list[Path], needed: list[str], data_format: Optional[str] = None) -> list[Record]:
    """Reads those of the files that are tables with the needed columns.

    Columns are named in lower case, and a plural is taken for its singular. The column `.folder` is the file's folder.
    """
    records: list[Record] = []
    passed_over = []
    for file, read in readers_for(files, data_format).items():
        rows = [
            {key.strip().lower().removesuffix("s"): value for key, value in row.items()} | {".folder": file.parent}
            for row in read(file)
        ]
        if not rows or any(column not in rows[0] for column in needed):
            passed_over.append(file.name)
            continue
        for number, row in enumerate(rows, 1):
            for column in needed:
                if row.get(column) is None:
                    raise SystemExit(f"{file}: record {number} has no {column}.")
        records += rows
    if records and passed_over:
        print(f"Left out, for want of the columns {' and '.join(needed)}: {', '.join(passed_over)}")
    return records
