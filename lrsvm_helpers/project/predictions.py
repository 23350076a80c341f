"""The classes and probabilities of a new file's rows, and the CSV that holds them."""

import csv
import re
from dataclasses import dataclass
from io import StringIO
from itertools import count
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ..tables import NewRows
from ..tables.words import some
from .far_values import blanked

if TYPE_CHECKING:
    from .comparison import Comparison

_SIGNED_NUMBER = re.compile(r"[+-][\d.,]*\d(?:[eE][+-]?\d+)?%?")


@dataclass(frozen=True, eq=False, repr=False)
class Predictions:
    """`probability` is that of class 1, for every row of the file in its order."""

    probability: np.ndarray
    threshold: float
    model: str
    class_names: tuple[str, str]
    rows: NewRows

    @property
    def predicted(self) -> np.ndarray:
        """Each row's class, by name."""
        return np.array(self.class_names)[(self.probability >= self.threshold).astype(int)]

    @property
    def remarks(self) -> list[str]:
        """For each row, any reasons to doubt its prediction."""
        said: list[list[str]] = [[] for _ in self.probability]
        for remark, rows in self.rows.remarks.items():
            for i in np.flatnonzero(rows):
                said[i].append(remark)
        return ["; ".join(remarks) for remarks in said]

    def __repr__(self) -> str:
        ones, (zero, one) = np.sum(self.probability >= self.threshold), self.class_names
        counts = (
            f"Of {len(self.probability):,} row(s), the {self.model} model calls {ones:,} “{one}” "
            f"and {len(self.probability) - ones:,} “{zero}”, at a threshold of {self.threshold:g}."
        )
        table, remarks = self.rows.table, self.rows.remarks.items()
        where = [f"{said}: line {some(table.lines[rows])}." for said, rows in remarks if rows.any()]
        return "\n".join([counts, *table.notes, *where])

    def as_csv(self) -> bytes:
        """The file's own rows, each followed by its class, its probability and any remark."""
        table = self.rows.table
        decimal = "," if table.marks == {","} else "."
        added = {
            "predicted": self.predicted.tolist(),
            f"probability of {self.class_names[1]}": [
                f"{p:.6f}".replace(".", decimal) for p in self.probability
            ],
        }
        if any(remarks := self.remarks):
            added["remarks"] = remarks
        header = list(table.columns)
        for name in added:
            while name in header:
                name = f"new {name}"
            header.append(name)
        # Where the decimal mark is a comma, spreadsheets expect semicolons.
        text, semicolons = StringIO(), decimal == "," or table.separator == ";"
        writer = csv.writer(text, delimiter=";" if semicolons else ",", quoting=csv.QUOTE_ALL)
        writer.writerow(map(_as_text, header))
        columns = [*(cells for _, cells in table.columns.values()), *added.values()]
        writer.writerows(map(_as_text, row) for row in zip(*columns, strict=True))
        return text.getvalue().encode("utf-8-sig")  # without the mark, Excel guesses the encoding

    def save(self, path: str | PathLike[str] = "predictions.csv") -> Path:
        """Write the CSV, and return its full path. If the name is taken, a number is added."""
        wanted, content = Path(path).expanduser().absolute(), self.as_csv()
        if wanted.suffix.lower() not in (".csv", ".txt"):
            raise ValueError(f"The predictions are a CSV file, so “{path}” should end in .csv.")
        names = (wanted.with_stem(f"{wanted.stem} ({n})") if n > 1 else wanted for n in count(1))
        free = next(name for name in names if not name.exists())
        with free.open("xb") as file:
            file.write(content)
        return free


def remark_on_far_values(rows: NewRows, result: "Comparison") -> NewRows:
    """A typo or another unit gets a confident answer, so point at values that lie beyond the
    training rows by more than those rows' whole range."""
    low, high = result.train.X.min(axis=0), result.train.X.max(axis=0)
    X = blanked(rows.X, result.scale.codes)
    scaled = (X - result.scale.mean) / result.scale.spread  # not reined in
    far = ((scaled < 2 * low - high) | (scaled > 2 * high - low)) & ~result.yes_or_no
    remarks, names = dict(rows.remarks), [feature.column for feature in result.features]
    for j, code in result.scale.codes:
        remarks[f"{names[j]!r} is {code:.10g}, which marks a gap"] = rows.X[:, j] == code
    for name, outside in zip(names, far.T, strict=True):
        remarks[f"{name!r} is far outside the training rows' range"] = outside
    return rows._replace(remarks=remarks)


def _as_text(cell: str) -> str:
    """An apostrophe stops a spreadsheet from running a cell as a formula."""
    formula = cell.lstrip().startswith(("=", "+", "-", "@")) and len(cell.strip()) > 1
    return f"'{cell}" if formula and not _SIGNED_NUMBER.fullmatch(cell.strip()) else cell
