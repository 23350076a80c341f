"""Where the table lies in a grid: its names and its rows, without titles, footnotes or totals."""

import re
from collections import defaultdict
from itertools import count
from numbers import Integral
from statistics import mode
from typing import Any, NamedTuple

import numpy as np

from .columns import Column, holds_numbers, marks_of, split
from .grids import Grid
from .words import YES, key, keys, says, several, some, spelling

MISSING = {"", "?", "NA", "na", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null"}
TOTAL = r"(?:(?:grand |sub)?totals?|sum|mean|average|summe|gesamt|合计|总计|平均):?"


class Sheet(NamedTuple):
    """The rows that are data. `columns` has each column's heading and cells, by name."""

    columns: dict[str, tuple[str, np.ndarray]]
    lines: np.ndarray
    missing: set[str]  # the cells that mark a gap, besides the usual ones
    marks: set[str]  # the decimal mark that its numbers show, or both if there is reason to doubt
    separator: str
    notes: list[str]

    def find(self, wanted: str | int) -> str:
        names = list(self.columns)
        if isinstance(wanted, Integral) and -len(names) <= int(wanted) < len(names):
            return names[int(wanted)]
        if found := [name for name in names if {*keys(name)} & {*keys(str(wanted))}]:
            return str(wanted) if str(wanted) in found else found[0]
        raise ValueError(f"There is no column {wanted!r} among {some(map(repr, names), 40)}.")

    def column(self, name: str, keep_na: bool | None = None) -> Column:
        """Unless `keep_na` says, NA is a value where it is common among codes such as EU."""
        heading, rows = self.columns[name]
        gaps = (MISSING - {"NA"} if keep_na else MISSING) | self.missing
        position = defaultdict(count().__next__, dict.fromkeys(gaps, -1))
        codes = np.fromiter(map(position.__getitem__, rows.tolist()), np.int32)
        cells = list(position)[len(gaps) :]
        if keep_na is None and np.mean(rows == "NA") >= 0.1:
            coded = 2 * sum(bool(re.fullmatch("[A-Z]{2,5}", cell)) for cell in cells) > len(cells)
            return self.column(name, coded and not any(says(YES, cell) for cell in cells))
        words = re.sub(r"(?<=[a-z])(?=[A-Z])|[ -/:-@\[-`{-~]+", " ", heading.replace("#", " no"))
        return Column(name, words.strip(), cells, codes, self.lines)


def markers(missing: Any) -> set[str]:
    """The cells that `missing=` names, also as programs pad them: -999 is -999.00 too."""
    cells = {form(str(cell).strip()) for cell in several(missing) for form in (str, spelling)}
    return cells | {f"{cell}{mark}{'0' * n}" for cell in cells for mark in ".," for n in range(7)}


def find_start(grid: Grid, header: bool | None, gaps: set[str]) -> tuple[int, bool]:
    """The table's first row, and whether it holds names. Later rows show what data looks like."""
    rows, filled = grid.cells[:200].tolist(), np.sum(grid.cells[:200] != "", axis=1)
    wide = [i for i in range(len(rows)) if filled[i] > 1]
    if len(rows) < 2 or 4 * len(wide) < len(rows):
        advice = "If the separator was missed, name it on a first line such as sep=;"
        raise ValueError(f"The table has only one row or only one column. {advice}")
    later = wide[len(wide) // 2 :][:50]
    usual, width = mode(filled[later]), mode(grid.widths[later])
    seen = enumerate({*cells} - gaps for cells in grid.cells[later].T)
    units = {j: {split(cell)[1] for cell in cells} for j, cells in seen if holds_numbers(cells)}

    def numbers(i: int) -> dict[int, bool]:
        """For each column of numbers, whether this row has a number there or a word."""
        parts = {j: split(rows[i][j]) for j in units if rows[i][j] not in gaps}
        return {j: bool(number) and unit in units[j] for j, (number, unit) in parts.items()}

    def rank(i: int) -> tuple[int, ...]:
        """Names are words, fill the row, are no comment, and follow any empty line."""
        fits = usual <= filled[i] <= width or not rows[i][0].startswith("#")
        words = set(numbers(i).values()) == {False} and fits and header is not False
        comment = f"{rows[i][0]} ".startswith("#" if words else "# ")
        return words, filled[i] * (words and filled[i] <= width), not comment, grid.lines[i] - i

    top = [i for i in wide if filled[i] > usual / 2]
    data = (i for i in top if usual <= filled[i] <= width and rank(i)[:3] == (False, 0, True))
    start = max(top[: top.index(next(data, top[-1])) + 1], key=rank)
    if header is not None or rank(start)[0]:
        return start, header is not False
    # A name does not come up again in its own column, but a category does.
    first, number, new = rows[start], numbers(start), []
    for j in (j for j, cell in enumerate(first) if cell not in gaps and not number.get(j)):
        below = set(grid.cells[start + 1 :, j].tolist())
        if j in units or 2 * len(below) < len(grid.lines) - start:
            new.append(key(first[j]) not in map(key, below))
    *names, last = filter(None, first)
    counts = len(names) > 1 and names == list(map(str, range(len(names))))  # as pandas names them
    named = all(new) and (not units or (len(new) > 1 and not all(number.values())))
    named |= counts and last not in grid.cells[start + 1 :, first.index(last)]
    if any(new) and not named:
        advice = "could be column names or data. Pass header=True or header=False."
        raise ValueError(f"Line {grid.lines[start]} ({some([*names, last])}) {advice}")
    return start, named


def find_end(grid: Grid, start: int) -> int:
    """The row below the data. A footnote has one cell, and a total starts with its own word."""
    for i in range(len(grid.lines) - 1, start, -1):
        j, *others = np.flatnonzero(grid.cells[i] != "")
        total = says(TOTAL, word := grid.cells[i, j]) and word not in grid.cells[start + 1 : i, j]
        if not total and (j or others or marks_of([word])):
            return i + 1
    return start + 1


def cut(grid: Grid, start: int, end: int, named: bool, missing: set[str]) -> Sheet:
    """The table in these rows of the grid, which must all be as wide as the first."""
    cells, lines, widths = (part[start + named : end] for part in grid[:3])
    first, line = grid.cells[start, : grid.widths[start]].tolist(), grid.lines[start]
    if outside := [*range(start), *range(end, len(grid.lines))]:
        quoted = (f"{grid.lines[i]} ({next(filter(None, grid.cells[i]))[:40]!r})" for i in outside)
        grid.notes.append(f"Left out line {some(quoted)}: above or below the table.")
    if not named:
        grid.notes.append(f"Line {line} is data, so the columns are named by number.")
    if not len(lines):
        raise ValueError(f"There are no rows of data below line {line}.")
    if named and widths.min() > len(first) > 1 and all(cells[:, len(first)]):
        rows = set(cells[:, 0].tolist())  # R writes no name above its row names
        if len(rows) == len(lines) and (not holds_numbers(rows) or {"1", str(len(rows))} <= rows):
            first.insert(0, "")
    width = max(j + 1 for j, cell in enumerate(first) if cell)
    ragged = (widths < width) | np.any(cells[:, len(first) :] != "", axis=1)
    if ragged[i := ragged.argmax()]:
        counts = f"Line {lines[i]} has {widths[i]} cells, but line {line} has {width}"
        raise ValueError(f"{counts}. Correct one of them, or pass skip=[{lines[i]}].")
    columns: dict[str, tuple[str, np.ndarray]] = {}
    for j, heading in enumerate(first if named else [""] * len(first)):
        name = spelling(heading) or f"column {j + 1}"
        while name in columns:
            name += f" #{j + 1}"
        if heading or any(cells[:, j]):  # pandas gives its index no name
            columns[name] = heading or ("index" if named and j == 0 else ""), cells[:, j]
    marks = {grid.decimal} if grid.decimal else _marks(cells, grid.separator, MISSING | missing)
    return Sheet(columns, lines, missing, marks, grid.separator, grid.notes)


def _marks(cells: np.ndarray, separator: str, gaps: set[str]) -> set[str]:
    fits = (marks_of([split(cell)[0] for cell in {*top} - gaps]) for top in cells[:100].T)
    shown = {mark for marks in fits if len(marks) == 1 for mark in marks}
    if not separator:  # a workbook's own numbers have a point, whatever its text cells have
        return {".", ","} if "," in shown else set()
    return shown or ({".", ","} if separator == ";" else set())
