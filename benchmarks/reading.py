"""Time and peak memory of read_table on large files, and the time it takes to refuse larger ones.

Run it with `python benchmarks/reading.py`. Each file is read in a process of its own, whose peak
includes Python and the imports. Needs Linux or macOS.
"""

import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from lrsvm_helpers import read_table

RANDOM = np.random.default_rng(0)


def measurements(m: int) -> list[str]:
    return [f"{x:.3f}" for x in RANDOM.normal(50, 20, m)]


def digits(m: int) -> list[str]:
    return [str(x) for x in RANDOM.integers(0, 10, m)]


def towns(m: int) -> list[str]:
    return [str(x) for x in RANDOM.choice(["Zürich", "Bern", "Genève", "Basel"], m)]


def prices(m: int) -> list[str]:
    return [f"${x:.2f}" for x in RANDOM.uniform(1, 900, m)]


def names(m: int) -> list[str]:
    return [f"user{x:x}" for x in RANDOM.integers(0, 2**40, m)]


Maker = Callable[[int], list[str]]
# Megabytes, the kinds of column, and the encoding.
FILES: dict[str, tuple[int, list[Maker], str]] = {
    "20 measurements": (34, [measurements] * 20, "utf-8"),
    "5 measurements": (34, [measurements] * 5, "utf-8"),
    "500 measurements": (34, [measurements] * 500, "utf-8"),
    "mixed, Windows-1252": (34, [measurements, digits, towns, prices] * 4, "cp1252"),
    "a name for each row": (34, [names, measurements, measurements], "utf-8"),
    "too many cells": (90, [digits] * 50, "utf-8"),
    "too many rows, Windows-1252": (90, [measurements, towns], "cp1252"),
    "too many bytes": (150, [measurements] * 20, "utf-8"),
}


def write(path: Path, megabytes: int, makers: list[Maker], encoding: str) -> None:
    """Fresh rows up to 34 MB. Beyond that the file is only to be refused, so rows repeat."""
    with path.open("w", encoding=encoding) as file:
        file.write(",".join(f"x{j}" for j in range(len(makers))) + ",y\n")
        rows = ""
        while file.tell() < megabytes * 10**6:
            if megabytes <= 34 or not rows:
                m = 50_000 // len(makers)
                columns = [*(make(m) for make in makers), RANDOM.choice(["no", "yes"], m)]
                rows = "".join(",".join(row) + "\n" for row in zip(*columns, strict=True))
            file.write(rows)


def read(path: str) -> None:
    start = time.perf_counter()
    try:
        outcome = "X is {:,} by {:,}".format(*read_table(path).X.shape)
    except ValueError:
        outcome = "refused"
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    megabytes = peak / 10**6 * (1 if sys.platform == "darwin" else 1024)
    print(f"{time.perf_counter() - start:.1f} s | {megabytes:,.0f} MB | {outcome} |")


def main() -> None:
    print("| File | Size | Time | Peak memory | Outcome |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        for name, (megabytes, makers, encoding) in FILES.items():
            write(path, megabytes, makers, encoding)
            print(f"| {name} | {megabytes} MB | ", end="", flush=True)
            subprocess.run([sys.executable, __file__, str(path)], check=True)


if __name__ == "__main__":
    if len(sys.argv) > 1:
        read(sys.argv[1])
    else:
        main()
