"""What a Dataset remembers of its file, and the same steps for a file of new rows."""

import zlib
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ..datasets import Dataset
from .columns import Doubt, Values
from .features import Feature, encode
from .grids import Source, read_grid
from .layout import Sheet, cut, markers
from .words import keys, some


class NewRows(NamedTuple):
    """A file's rows as X, and as the file has them. Each remark marks the rows that it is about."""

    X: np.ndarray
    table: Sheet
    remarks: dict[str, np.ndarray]


class Recipe(NamedTuple):
    """The features that were made from a file, and how that file was written."""

    features: tuple[Feature, ...]
    unnamed: list[list[str]]  # if the file had no header, its columns without and with the label
    missing: set[str]
    marks: set[str]
    separator: str

    def read(
        self, source: Source, missing: Any = (), header: Any = None, **options: Any
    ) -> NewRows:
        """Take another file through the same columns, with NaN for a gap or an unseen category."""
        grid, wanted = read_grid(source, **options), {f.column: f for f in self.features}
        known, gaps = {k for name in wanted for k in keys(name)}, markers(missing) | self.missing
        hits = [sum(not known.isdisjoint(keys(cell)) for cell in row) for row in grid.cells[:50]]
        named = any(hits) or not self.unnamed or bool(header)
        table = cut(grid, int(np.argmax(hits)), len(grid.lines), named, gaps)
        if self.unnamed and not any(hits):
            if not (ours := [names for names in self.unnamed if len(names) == len(table.columns)]):
                raise ValueError(f"With no names, the columns must be {some(self.unnamed[0])}.")
            table = table._replace(columns=dict(zip(ours[0], table.columns.values(), strict=True)))
        # One row shows little, so the first file's decimal mark holds for a file saved like it.
        if len(table.marks) != 1 and table.separator == self.separator:
            table = table._replace(marks=self.marks)
        elif not table.marks and table.separator and "," in self.marks:
            table = table._replace(marks={".", ","})
        values, remarks = {}, {}
        for name, feature in wanted.items():
            values[name], empty = self._values(table, feature)
            unseen = np.isnan(values[name].numbers) & ~empty
            cells = some(map(repr, dict.fromkeys(table.columns[table.find(name)][1][unseen])))
            remarks[f"{name!r} is missing"] = empty
            remarks[f"{name!r} has a value that the first file did not have ({cells})"] = unseen
        return NewRows(encode(self.features, values, table.lines > 0), table, remarks)

    def _values(self, table: Sheet, feature: Feature) -> tuple[Values, np.ndarray]:
        """A column's values in the first file's terms, and which rows have a gap."""
        name, unit, _, baseline = feature
        levels = (*filter(None, [baseline, *(f.level for f in self.features if f.column == name)]),)
        column = table.column(table.find(name), "NA" in levels)
        if levels:
            at = {k: i for i, level in enumerate(levels) for k in keys(level)}
            found = [next((at[k] for k in keys(cell) if k in at), np.nan) for cell in column.cells]
            return Values("category", "", column.spread(found), "", levels), column.codes < 0
        try:
            values = column.numbers(table.marks)
        except Doubt as doubt:  # a trained model cannot drop the column or make categories of it
            raise ValueError(str(doubt).partition(" Or pass categorical=")[0]) from None
        # A bare number is taken to be in the same unit, but a bare 0.05 may or may not be 5%.
        same = {*keys(values.unit)} & {*keys(unit)} or (not values.unit and unit != "%")
        if column.cells and not same:
            raise column.doubt(0, f"but the first file's unit was {unit or None!r}.")
        return values, column.codes < 0


def recipe_of(table: Sheet, label: str, features: tuple[Feature, ...]) -> Recipe:
    named = any(heading for heading, _ in table.columns.values())
    unnamed = [] if named else [[name for name in table.columns if name != label], [*table.columns]]
    return Recipe(features, unnamed, table.missing, table.marks, table.separator)


class Table(NamedTuple):
    """Every row of a file that has a label, with NaN in the gaps of X."""

    X: np.ndarray
    y: np.ndarray
    lines: np.ndarray
    groups: np.ndarray | None  # equal for rows that share an identifier, if any do
    grouped_by: tuple[str, ...]
    roles: dict[str, str]
    recipe: Recipe

    @property
    def features(self) -> tuple[Feature, ...]:
        return self.recipe.features


def attach(data: Dataset, table: Table) -> Dataset:
    return replace(data, _table=(_fingerprint(data), table))


def table_of(data: Dataset) -> Table | None:
    """All that read_table found, or None if X and y did not come from it or have changed since."""
    if isinstance(data._table, tuple) and data._table[0] == _fingerprint(data):
        return data._table[1]
    return None


def _fingerprint(data: Dataset) -> list[tuple[tuple[int, ...], int]]:
    return [(np.shape(a), zlib.crc32(np.ascontiguousarray(a).data)) for a in (data.X, data.y)]
