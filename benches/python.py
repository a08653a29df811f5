"""Many probes through Python, beside the same loops in Rust.

cargo build --release -p canju-benches --bin many-probes && pip install ./host/python
python benches/python.py target/release/many-probes
"""

import subprocess
import sys
import tempfile
import timeit
from collections.abc import Callable

import canju

ROUNDS = 7


def main(rust: str, folder: str) -> None:
    canju.generate("KRCKR", folder, needed_only=True)
    tables = canju.Tablebase(folder)
    positions = tables.find("KRCKR", count=200_000)
    fens = [position.fen for position in positions]
    jobs: dict[str, tuple[int, Callable[[], object]]] = {
        "wdl": (len(fens), lambda: tables.wdl_many(positions)),
        "wdl-of-fens": (len(fens), lambda: tables.wdl_many(fens)),
        "probe": (2000, lambda: tables.probe_many(positions[:2000])),
    }
    for name, (count, job) in jobs.items():
        in_python = min(timeit.repeat(job, number=1, repeat=ROUNDS))
        printed = subprocess.check_output([rust, folder, name, str(ROUNDS)], input="\n".join(fens[:count]), text=True)
        in_rust = float(printed)
        each = [f"{seconds / count * 1e6:.2f} µs" for seconds in (in_rust, in_python)]
        print(f"{name}: Rust {each[0]}, Python {each[1]}, ratio {in_python / in_rust:.2f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], scratch)
