"""The words that stand for choices, and paths."""

import os
from pathlib import Path
from typing import Literal, TypeAlias

from canju import _native
from canju.errors import FileError

Side: TypeAlias = Literal["red", "black"]
Result: TypeAlias = Literal["win", "draw", "loss"]
Metric: TypeAlias = Literal["dtm", "dtc", "wdl"]
Notation: TypeAlias = Literal["iccs", "wxf", "chinese"]
Rules: TypeAlias = Literal["axf-1", "no-fouls"]
PathLike: TypeAlias = str | os.PathLike[str]


def folder_or_usual(folder: PathLike | None) -> PathLike:
    """The folder that is given, or else the one that the command uses."""
    usual: Path | None = _native.usual_dir()
    chosen = folder if folder is not None else os.environ.get("CANJU_DIR") or usual
    if chosen is None:
        raise FileError("this system has no data folder: name one")
    return chosen
