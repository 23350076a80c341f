"""The columns of X: a number as it is, and a category as several columns of 0 and 1."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from .columns import Values
from .words import some

MAX_VALUES = 20_000_000


class Feature(NamedTuple):
    """A number in `unit`, or 1 for the category `level` and 0 for the others."""

    column: str
    unit: str = ""
    level: str | None = None
    baseline: str | None = None  # has no column: all the categories together would repeat the bias

    @property
    def name(self) -> str:
        return self.column if self.level is None else f"{self.column} = {self.level}"


def features_of(used: dict[str, Values], rows: np.ndarray) -> tuple[Feature, ...]:
    """The features that vary among the rows that are marked True."""
    features: list[Feature] = []
    for name, (_, _, numbers, unit, levels) in used.items():
        if len(present := np.unique(numbers[rows & ~np.isnan(numbers)])) > 1:
            first, *others = [levels[int(code)] for code in present] if levels else [None, None]
            features += [Feature(name, unit, level, first) for level in others]
    if len(features) * rows.sum() > MAX_VALUES:
        widest = some(f"{c!r} ({n})" for c, n in Counter(f.column for f in features).most_common())
        limit = f"X would be over the limit of {MAX_VALUES:,} numbers"
        raise ValueError(f"{limit}. Most features come from {widest}. Leave some out with drop=.")
    return tuple(features)


def encode(features: tuple[Feature, ...], used: dict[str, Values], rows: np.ndarray) -> np.ndarray:
    """X for the rows that are marked True, with NaN in the gaps."""
    X = np.empty((rows.sum(), len(features)))
    for j, (name, _, level, _) in enumerate(features):
        x = used[name].numbers[rows]
        X[:, j] = np.where(np.isnan(x), x, x == used[name].levels.index(level)) if level else x
    return X
