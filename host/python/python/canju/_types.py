"""The words that stand for choices, and paths."""

import os
from typing import Literal, TypeAlias

from canju import _native
from canju.errors import FileError

Side: TypeAlias = Literal["red", "black"]
Result: TypeAlias = Literal["win", "draw", "loss"]
Metric: TypeAlias = Literal["dtm", "dtc", "wdl"]
Notation: TypeAlias = Literal["iccs", "wxf", "chinese", "vietnamese"]
Rules: TypeAlias = Literal["axf-1", "no-fouls"]
PathLike: TypeAlias = str | os.PathLike[str]


def usual_folders() -> list[PathLike]:
    """The folders and packs that the command uses: those in `CANJU_DIR`, or else the platform's."""
    listed = os.environ.get("CANJU_DIR", "")
    # A name may have the separator in it.
    named: list[PathLike] = [listed] if os.path.exists(listed) else [it for it in listed.split(os.pathsep) if it]
    folders: list[PathLike] = named or [*_native.usual_dirs()]
    if not folders:
        raise FileError("this system has no data folder: name one")
    return folders


def folder_or_usual(folder: PathLike | None) -> PathLike:
    """The folder that is given, or else the first that the command uses."""
    return folder if folder is not None else usual_folders()[0]
