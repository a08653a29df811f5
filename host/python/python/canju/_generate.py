"""Building xiangqi tables."""

from collections.abc import Callable, Iterable

from canju import _native
from canju._types import Metric, PathLike, Rules, folder_or_usual


def generate(
    materials: str | Iterable[str],
    folder: PathLike | None = None,
    *,
    metric: Metric = "dtm",
    rules: Rules = "axf-1",
    threads: int = 0,
    memory: int | None = None,
    needed_only: bool = False,
    progress: Callable[[str, float], object] | None = None,
) -> None:
    """Builds the tables of some materials, and of all that they can become, unless the folder has them.

    `progress` is called on this thread, up to ten times a second, with the table in hand and the share of the job
    that is done. Ctrl-C, or an exception from it, stops the work, and a later call carries on. `threads=0` is one
    for each core, and `memory` is in bytes. `needed_only` leaves out the tables that no game can reach.
    """
    names = [materials] if isinstance(materials, str) else list(materials)
    options = {"metric": metric, "rules": rules, "threads": threads, "memory": memory, "needed_only": needed_only}
    _native.build(names, folder_or_usual(folder), options, progress or (lambda _table, _done: None))
