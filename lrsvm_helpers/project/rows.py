"""The rows that compare works on, what it refuses, and what it says about them."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from ..datasets import Dataset
from ..solvers.checks import as_examples
from ..tables import Feature, Recipe, table_of
from .splits import find_groups, groups_per_class

# Every step of a fit builds and solves a matrix with a row per feature.
MANY_FEATURES, MOST_WORK = 250, 1e9


@dataclass(frozen=True, eq=False)
class Rows:
    """Every labelled row, with NaN in its gaps. Only a file gives a `recipe` and `lines`."""

    X: np.ndarray
    y: np.ndarray
    groups: np.ndarray
    features: tuple[Feature, ...]
    recipe: Recipe | None
    lines: np.ndarray | None
    notes: tuple[str, ...]


def rows_of(data: Dataset) -> Rows:
    """Gather the rows, or raise a ValueError if they cannot be compared."""
    if table := table_of(data):
        X, y, features = table.X, table.y.astype(int), table.features
    else:
        X, y = as_examples(data.X, data.y)
        if len(data.feature_names) != X.shape[1]:
            raise ValueError(
                f"X has {X.shape[1]} column(s), but there are {len(data.feature_names)} feature "
                "names. Give one name to each column."
            )
        y, features = y.astype(int), tuple(Feature(name) for name in data.feature_names)
    _refuse_wide(len(y), features)
    groups = find_groups(X, table.groups if table else None)
    shared = " or ".join(f"“{name}”" for name in table.grouped_by) if table else ""
    _refuse_rare(y, groups, data.class_names, shared)
    notes = (*_gaps(X, y, data.class_names), *_grouped(groups, shared))
    recipe, lines = (table.recipe, table.lines) if table else (None, None)
    return Rows(X, y, groups, features, recipe, lines, notes)


def _refuse_wide(m: int, features: tuple[Feature, ...]) -> None:
    n = len(features)
    if n <= MANY_FEATURES or m * n * min(m, n) <= MOST_WORK:
        return
    most = int(max(MANY_FEATURES, np.sqrt(MOST_WORK / m), MOST_WORK / m**2))
    widths = Counter(feature.column for feature in features).most_common()
    wide = [f"“{column}” ({width})" for column, width in widths if width > 1]
    more = f" and {len(wide) - 10} more columns" if len(wide) > 10 else ""
    cause = f"Categories become a feature each, and the most come from {', '.join(wide[:10])}"
    raise ValueError(
        f"{n:,} features are too many to compare: with {m:,} rows the limit is {most:,}. "
        + f"{cause}{more}. " * bool(wide)
        + "Leave some columns out, in the form or with read_table's drop=."
    )


def _refuse_rare(y: np.ndarray, groups: np.ndarray, names: tuple[str, str], shared: str) -> None:
    for c, count in enumerate(groups_per_class(y, groups)):
        if count < 4:
            rows = int(np.sum(y == c))
            why = f"share a value of {shared}" if shared else "are copies of each other"
            raise ValueError(
                f"The class “{names[c]}” has {rows:,} row(s)"
                + f", but they count as {count}, since some {why}" * (count < rows)
                + ". Training, choosing C and testing need at least 4 of each class between them."
            )


def _gaps(X: np.ndarray, y: np.ndarray, names: tuple[str, str]) -> list[str]:
    zeros, ones = np.bincount(y[np.isnan(X).any(axis=1)], minlength=2)
    note = (
        f"{zeros + ones:,} row(s) have gaps: {zeros:,} of “{names[0]}” and {ones:,} of "
        f"“{names[1]}”. They are kept, and each gap is filled with the training rows' mean."
    )
    return [note] if zeros + ones else []


def _grouped(groups: np.ndarray, shared: str) -> list[str]:
    which = f"Rows with the same {shared}, and identical rows," if shared else "Identical rows"
    note = (
        f"{which} stay on one side of every split. "
        f"The {len(groups):,} rows make {groups.max() + 1:,} groups."
    )
    return [note] if groups.max() + 1 < len(groups) else []
