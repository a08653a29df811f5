"""Reading files of games."""

import os
import warnings
from pathlib import Path

from canju import _native
from canju._native import Record
from canju._types import PathLike
from canju.errors import FileError, RecordError, RecordWarning


def _records(contents: bytes, name: str, strict: bool) -> list[Record]:
    records = []
    for record, sentence, is_lost in _native.read(contents):
        remarks = record.problems if record else [sentence]
        if strict and (is_lost or (record and remarks)):
            raise RecordError(f"{name}: {remarks[0]}")
        for remark in remarks:
            warnings.warn(f"{name}: {remark}", RecordWarning, stacklevel=3)
        if record:
            records.append(record)
    return records


def read_records(path: PathLike, *, strict: bool = True) -> list[Record]:
    """The games in a file of any format that the command reads: XQF, CCBridge, PGN, DhtmlXQ and others.

    What cannot be read is a `RecordError`; or without `strict` a `RecordWarning`, and the rest is still given.
    """
    try:
        contents = Path(path).read_bytes()
    except OSError as error:
        raise FileError(error.errno, error.strerror, os.fspath(path)) from error
    return _records(contents, os.fspath(path), strict)


def parse_records(contents: str | bytes, *, strict: bool = True) -> list[Record]:
    """As `read_records`, from a file's contents."""
    return _records(contents.encode() if isinstance(contents, str) else contents, "the text", strict)
