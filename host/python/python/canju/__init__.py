"""Exact xiangqi tablebases and backgammon bearoff databases.

>>> import canju
>>> canju.generate("KNKB", "tables")
>>> answer = canju.Tablebase("tables").probe("3k5/9/5N3/9/2b6/9/9/9/4K4/9 w")
>>> print(answer.result, answer.plies, answer.best)
win 9 f7d6
"""

from canju import _native, bearoff
from canju._board import Board, End, Verdict
from canju._generate import generate
from canju._native import Answer, Move, Node, Position, RankedMove, Record
from canju._records import parse_records, read_records
from canju._tablebase import Annotation, Note, Results, Tablebase, set_cache_limit
from canju.errors import (
    CanjuError,
    ContactError,
    DamagedTableError,
    FileError,
    IllegalMoveError,
    InvalidInputError,
    InvalidPositionError,
    MissingTableError,
    RecordError,
    RecordWarning,
    TooLargeError,
)

__version__: str = _native.version()

__all__ = [
    "Annotation",
    "Answer",
    "Board",
    "CanjuError",
    "ContactError",
    "DamagedTableError",
    "End",
    "FileError",
    "IllegalMoveError",
    "InvalidInputError",
    "InvalidPositionError",
    "MissingTableError",
    "Move",
    "Node",
    "Note",
    "Position",
    "RankedMove",
    "Record",
    "RecordError",
    "RecordWarning",
    "Results",
    "Tablebase",
    "TooLargeError",
    "Verdict",
    "bearoff",
    "generate",
    "parse_records",
    "read_records",
    "set_cache_limit",
]
