"""read_table: a learner's file to a Dataset."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np

from ..datasets import Dataset
from .columns import Values
from .features import encode, features_of
from .grids import Source, read_grid
from .identifiers import group_rows
from .layout import MISSING, Sheet, cut, find_end, find_start, markers
from .recipe import Table, attach, recipe_of
from .roles import assign, classes
from .words import several, some

Names = str | int | Iterable[str | int]


def read_table(
    source: Source,
    label: str | int | None = None,
    *,
    positive: str | float | None = None,
    drop: Names = (),
    keep: Names = (),
    categorical: Names = (),
    identifier: Names = (),
    missing: str | float | Iterable[str | float] = (),
    decimal: str | None = None,
    header: bool | None = None,
    skip: int | Iterable[int] = (),
    sheet: str | None = None,
    encoding: str | None = None,
) -> Dataset:
    """Read delimited text or an .xlsx workbook from a path, bytes or a binary file.

    Columns go by name, or by position from 0. `label` is the one to predict, by default the last,
    and `positive` its value that becomes class 1. docs/your-data.md explains the rest.

    The result's notes say what was left out or encoded. What is ambiguous raises a ValueError that
    names the argument that settles it.
    """
    options = {"decimal": decimal, "skip": skip, "sheet": sheet, "encoding": encoding}
    table = _open(source, missing, header, **options)
    chosen = {"feature": keep, "category": categorical, "identifier": identifier, "left out": drop}
    asked = {table.find(name): role for role, names in chosen.items() for name in several(names)}
    if label is None:
        free = [name for name in table.columns if asked.get(name) not in ("identifier", "left out")]
        label = next((name for name in reversed(free) if table.column(name).cells), -1)
    label, notes = table.find(label), table.notes
    y, class_names = classes(table.column(label), positive, notes)
    values, labelled = assign(table, label, asked, y), ~np.isnan(y)
    notes += [note for name in values if (note := _note(name, values[name]))]
    if not (used := {name: values[name] for name in values if not values[name].reason}):
        raise ValueError(" ".join(["No feature remains.", *notes]))
    features, lines = features_of(used, labelled), table.lines
    recipe = recipe_of(table, label, features)
    del table  # its cells take more memory than X will

    if not labelled.all():
        notes.append(f"Left out line {some(lines[~labelled])}: it has no label.")
    gaps = {name: np.isnan(used[name].numbers) & labelled for name in used}
    if (lost := np.any(list(gaps.values()), axis=0)).any():
        where = some(f"{gap.sum():,} in {name!r}" for name, gap in gaps.items() if gap.any())
        of = (f"{lost[y == c].sum():,} of {np.sum(y == c):,} {class_names[c]!r}" for c in (0, 1))
        notes.append(
            f"Dropped {lost.sum():,} of {labelled.sum():,} rows for missing cells ({where}): "
            f"line {some(lines[lost])}. By class: {some(of)}."
        )
    complete = labelled & ~lost
    kept = (features_of(used, complete) or features) if lost.any() else features
    if lacking := sorted(used.keys() - {feature.column for feature in kept}):
        notes.append(f"X lacks {some(map(repr, lacking))}: it is constant in the rows with no gap.")
    names = tuple(feature.name for feature in kept)
    X = encode(kept, used, complete)
    data = Dataset(X, y[complete].astype(int), names, class_names, tuple(notes))
    X = encode(features, used, labelled) if lost.any() else X
    rows = X, y[labelled].astype(int), lines[labelled], *group_rows(values, y, asked)
    roles = {name: values[name].role for name in values}
    return attach(data, Table(*rows, roles, recipe))


def label_choices(source: Source, drop: Names = (), **options: Any) -> dict[str, list[str]]:
    """Each column that could be the label, with up to 50 values that `positive=` accepts."""
    unused = ("label", "positive", "keep", "categorical", "identifier")
    table = _open(source, **{word: options[word] for word in options if word not in unused})
    choices, dropped = {}, set(map(table.find, several(drop)))
    for column in (table.column(name) for name in table.columns if name not in dropped):
        commonest = Counter(column.codes[column.codes >= 0].tolist()).most_common(50)
        if cells := [column.cells[i] for i, _ in sorted(commonest)]:
            few = column._replace(cells=cells, codes=np.arange(len(cells)))
            choices[column.name] = list(few.categories().levels)
    return choices


def _open(source: Source, missing: Any = (), header: bool | None = None, **options: Any) -> Sheet:
    grid, gaps = read_grid(source, **options), markers(missing)
    start, named = find_start(grid, header, MISSING | gaps)
    return cut(grid, start, find_end(grid, start), named, gaps)


def _note(name: str, values: Values) -> str:
    if values.reason:
        can = values.reason not in ("as asked", "it is empty", "it is constant")
        return f"Left out {name!r}: {values.reason}." + f" Pass keep={[name]} to use it." * can
    if values.levels:
        levels = some(map(repr, values.levels))
        return f"One-hot encoded {name!r}: a 0/1 feature for each of {levels}, but the first."
    return values.unit and f"Read {name!r} as numbers, without the {values.unit!r}."
