"""Backgammon bearoff databases, in canju's format or GNU Backgammon's."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal, Self

from canju import _native
from canju._types import PathLike, usual_folders
from canju.errors import InvalidInputError

__all__ = ["Answer", "Database", "generate"]


@dataclass(frozen=True)
class Answer:
    """The chances of the side that is to roll. What no table gives is None."""

    win: float | None
    equity: float | None
    """For money, with no cube."""
    exact: bool
    plays: list[str]
    """The plays of the roll, best first."""
    details: dict[str, Any] = field(repr=False)
    """All that `canju bearoff probe --json` prints: gammons, the cube, each side's rolls and each play's chances."""


class Database:
    """Some files, or all in a folder; by default the command's. In a folder, three small ones are built at first."""

    def __init__(self, paths: PathLike | Iterable[PathLike] | None = None) -> None:
        self._open: _native.BearoffTables | None
        if paths is not None and not isinstance(paths, str | os.PathLike):
            self._open = _native.BearoffTables.of_files(list(paths))
        elif paths is not None and (os.path.isfile(paths) or os.fspath(paths).endswith((".bd", ".bearoff"))):
            self._open = _native.BearoffTables.of_files([paths])
        else:
            self._open = _native.BearoffTables.of_folders(usual_folders() if paths is None else [paths])

    def close(self) -> None:
        self._open = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def probe(
        self, position: str, roll: str | int | None = None, *, exact: bool | None = None, met: PathLike | None = None
    ) -> Answer:
        """Takes a Position ID, an XGID, an OGID, or chequers per point as in "0,1,0,0,1/0,1,1"; and a roll such as 65.

        A small race is solved exactly, and a large one estimated. `exact=True` solves a large one too, and with
        `exact=False` the tables alone answer. `met` is a match equity table in gnubg's XML or XG's .met.
        """
        if self._open is None:
            raise InvalidInputError("the database has been closed")
        found = json.loads(self._open.probe_json(position, None if roll is None else str(roll), exact, met))
        plays = [ranked["play"] for ranked in found.get("plays", [])]
        return Answer(found["win"], found["equity"], found["exact"], plays, found)


def generate(
    path: PathLike, *, points: int, chequers: int | None = None, format: Literal["canju", "gnubg"] = "canju"
) -> None:
    """Writes a one-sided table of so many points; or with `chequers`, a two-sided one."""
    _native.write_bearoff(path, points, chequers, format)
