"""Probing and searching xiangqi tables."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, Self

from canju import _native
from canju._board import Board
from canju._native import Answer, Move, Position, Record
from canju._types import Metric, Notation, PathLike, Result, Rules, Side, usual_folders
from canju.errors import InvalidInputError, TooLargeError

# NumPy is imported only when it is needed, so that the command starts quickly.
if TYPE_CHECKING:
    import numpy
    from numpy.typing import NDArray


def set_cache_limit(size: int) -> None:
    """Sets the most bytes that this process keeps of its tables: by default 1 GiB. Call it before probing."""
    _native.set_cache_limit(size)


@dataclass(frozen=True)
class Note:
    """A move that has earned a mark."""

    ply: int
    position: Position
    move: Move
    mark: Literal["blunder", "slow", "only", "dual"]
    before: Result
    after: Result
    better: list[Move]
    main_line: bool


@dataclass(frozen=True)
class Annotation:
    """What the tables say of a game."""

    notes: list[Note]
    enters: int | None
    """The plies after which the main line enters the tables."""
    wrong_result: bool
    missing: list[str]
    """The tables that would mark more of its moves."""
    pgn: str
    """The game with its marks."""


@dataclass(frozen=True)
class Results:
    """Every result of one material."""

    array: NDArray[numpy.uint8]
    """By the side to move (0 is Red) and each piece's square: 0 for no position, 1 a loss, 2 a draw, 3 a win."""
    pieces: list[str]
    """The FEN letter of the piece on each axis after the first. Like pieces come only in ascending order."""
    squares: list[list[str]]
    """The squares along each of those axes."""


def _note(found: dict[str, Any]) -> Note:
    better = [Move(move) for move in found["better"]]
    position, move = Position(found["fen"]), Move(found["move"])
    return Note(
        found["ply"], position, move, found["mark"], found["before"], found["after"], better, found["main_line"]
    )


def _position(given: Position | Board | str) -> Position | str:
    return given.position if isinstance(given, Board) else given


def _game(given: Position | Board | str) -> _native.Game:
    return given._game if isinstance(given, Board) else _native.Game(given)


def _many(positions: Iterable[Position | str]) -> Iterable[Position | str]:
    if isinstance(positions, str):
        raise TypeError("give a list of positions, not one text")
    return positions


class Tablebase:
    """The xiangqi tables in a folder or a pack, or in several; by default those of the command.

    Threads can share it. A table is found as soon as it has been generated.
    """

    def __init__(self, paths: PathLike | Iterable[PathLike] | None = None, *, rules: Rules = "axf-1") -> None:
        given = usual_folders() if paths is None else paths
        every = [given] if isinstance(given, str | os.PathLike) else list(given)
        self._open: _native.Tables | None = _native.Tables(every, rules)

    def close(self) -> None:
        """Closes the files, and frees what was cached of them."""
        self._open = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def _tables(self) -> _native.Tables:
        if self._open is None:
            raise InvalidInputError("the tablebase has been closed")
        return self._open

    def materials(self) -> list[str]:
        return self._tables.materials()

    def probe(
        self, position: Position | Board | str, *, metric: Metric | None = None, limit: int | None = None
    ) -> Answer:
        """A position's value, and every move's, in the game as it stands: its moves and its clock count.

        `limit` is the plies without a capture that draw the game: 120 unless it is given, and 0 for none.
        With no `metric` it gives the most that the tables have: "dtm", else "dtc", else "wdl", which is results alone.
        """
        return self._tables.probe(_game(position), metric, limit)

    def probe_many(
        self, positions: Iterable[Position | str], *, metric: Metric | None = None, limit: int | None = None
    ) -> list[Answer]:
        """As `probe` for each, with the GIL released."""
        return self._tables.probe_many(_many(positions), metric, limit)

    def wdl(self, position: Position | Board | str) -> Result:
        """The table's result alone, for the side to move. It is hundreds of times quicker than `probe`."""
        return self._tables.wdl(_position(position))

    def wdl_many(self, positions: Iterable[Position | str]) -> NDArray[numpy.int8]:
        """The result of each, with the GIL released: 1 for a win, 0 for a draw and -1 for a loss."""
        import numpy

        return numpy.frombuffer(self._tables.wdl_many(_many(positions)), numpy.int8)

    def line(
        self, position: Position | Board | str, *, metric: Metric | None = None, limit: int | None = None
    ) -> list[Move]:
        """Best play to the end of the game. A draw has none. It takes distances, all the way."""
        return self._tables.line(_game(position), metric, limit)

    def results(self, material: str) -> Results:
        """A whole table as an array, which has a byte for every combination of squares."""
        import numpy

        axes = _native.Tables.axes(material)
        try:
            array = numpy.empty((2, *(len(squares) for _, squares in axes)), numpy.uint8)
        except (MemoryError, ValueError) as error:
            raise TooLargeError(f"the results of {material} do not fit in memory") from error
        rest = array.reshape(-1)

        def take(piece: bytes) -> None:
            nonlocal rest
            rest[: len(piece)] = numpy.frombuffer(piece, numpy.uint8)
            rest = rest[len(piece) :]

        self._tables.export(material, take)
        return Results(array, [letter for letter, _ in axes], [squares for _, squares in axes])

    def annotate(
        self,
        game: Record | Board,
        *,
        metric: Metric | None = None,
        limit: int | None = None,
        notation: Notation = "iccs",
    ) -> Annotation:
        """Marks the moves of the main line and of every variation. A missing table is listed, and is no error."""
        record = Record._of(game._game) if isinstance(game, Board) else game
        text, pgn = self._tables.annotate(record, metric, limit, notation)
        found = json.loads(text)
        enters = found["enters"] and found["enters"]["ply"]
        return Annotation(
            [_note(note) for note in found["notes"]], enters, found["wrong_result"], found["missing"], pgn
        )

    def find(
        self,
        material: str,
        *,
        result: Result | None = None,
        plies: int | tuple[int, int] | None = None,
        turn: Side | None = None,
        unique: bool = False,
        quiet: bool = False,
        zugzwang: bool = False,
        places: Iterable[str] = (),
        count: int | None = 20,
        seed: int = 0,
        metric: Metric = "dtm",
    ) -> list[Position]:
        """`count` random positions that meet all the conditions, which are those of `canju find`; with None, all.

        `plies` is one distance, or the least and the most.
        """
        conditions = {
            "result": result,
            "plies": (plies, plies) if isinstance(plies, int) else plies,
            "turn": turn,
            "unique": unique,
            "quiet": quiet,
            "zugzwang": zugzwang,
            "places": [places] if isinstance(places, str) else list(places),
            "count": count,
            "seed": seed,
            "metric": metric,
        }
        return self._tables.find(material, conditions)
