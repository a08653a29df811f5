"""A game that is being played."""

import json
from dataclasses import dataclass
from typing import Literal

from canju import _native
from canju._native import Move, Position, Record
from canju._types import Side
from canju.errors import RecordError


@dataclass(frozen=True)
class End:
    """How a game has ended. A draw has no winner."""

    reason: Literal["checkmate", "stalemate", "repetition", "move limit", "no attackers"]
    winner: Side | None


@dataclass(frozen=True)
class Verdict:
    """What an arbiter rules if the last cycle of moves goes on for ever."""

    result: Literal["red", "black", "draw", "none"]
    """The winner, or "none" if the position is new."""
    reason: str
    fouls: dict[Side, dict[str, str] | None]
    occurrences: int


class Board:
    """A starting position and the moves since, which the repetition rule and the move limit need.

    It starts from a position, from any text that `canju probe` takes, or as a record's main line.
    """

    def __init__(self, start: Position | Record | str = "startpos") -> None:
        self._game = start._main_line() if isinstance(start, Record) else _native.Game(start)
        if isinstance(start, Record) and (cut := start._cut()):
            raise RecordError(f"the main line stops short: {cut}")

    @property
    def start(self) -> Position:
        return self._game.start()

    @property
    def position(self) -> Position:
        """The position after the last move."""
        return self._game.position()

    @property
    def move_stack(self) -> list[Move]:
        return self._game.moves()

    @property
    def legal_moves(self) -> list[Move]:
        return self.position.legal_moves

    @property
    def clock(self) -> int:
        """The plies since the last capture."""
        return self._game.clock()

    def push(self, move: Move | str) -> Move:
        """Plays a move, which may be written in any notation."""
        self._game = self._game.after(move)
        return self.move_stack[-1]

    def pop(self) -> Move:
        """Takes back the last move."""
        before = self._game.before()
        if before is None:
            raise IndexError("no move has been played")
        self._game, move = before
        return move

    def end(self, limit: int | None = None) -> End | None:
        """How the game has ended, if it has. `limit` is the plies without a capture that draw it."""
        end = self._game.end(limit)
        return End(*end) if end else None

    def judge(self, rules: Literal["axf-1", "wxf"] = "axf-1") -> Verdict:
        found = json.loads(self._game.verdict_json(rules))
        return Verdict(found["result"], found["reason"], found["fouls"], found["occurrences"])

    def _text(self) -> str:
        moves = ["moves", *map(str, self.move_stack)] if self.move_stack else []
        return " ".join([f"{self.start} - - {self._game.first_clock()} 1", *moves])

    def __reduce__(self) -> tuple[type["Board"], tuple[str]]:
        return type(self), (self._text(),)

    def __repr__(self) -> str:
        return f"Board({self._text()!r})"

    def __str__(self) -> str:
        return self.position.diagram()

    def _repr_svg_(self) -> str:
        return self.position.svg(self.move_stack[-1] if self.move_stack else None)
