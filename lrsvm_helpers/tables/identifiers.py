"""Rows that belong to one individual, whose label a model could learn by heart."""

import numpy as np

from .columns import Values
from .roles import ask


def group_rows(
    values: dict[str, Values], y: np.ndarray, asked: dict[str, str]
) -> tuple[np.ndarray | None, tuple[str, ...]]:
    """The group of each row that has a label, and the identifiers that made the groups."""
    rows, y = ~np.isnan(y), y[~np.isnan(y)]
    found = {name: v.numbers[rows] for name, v in values.items() if len(v.numbers)}
    unused = [name for name in found if values[name].reason]
    ids = [n for n in unused if values[n].role == "identifier" or _labels(found[n], y)]
    sizes = {name: np.bincount(groups([found[name]])) for name in ids}
    by = [name for name in ids if name in asked and sizes[name].max() > 1]
    if not by and (fit := [name for name in ids if 1 < sizes[name].max() <= len(y) / 3]):
        # Only one, since joining patients through their doctors could leave a single group.
        by = [
            max(fit, key=lambda n: (len(sizes[n]) > 10, any(_labels(found[n], y)), -len(sizes[n])))
        ]
    group = groups([found[name] for name in by]) if by else None
    for name, x in found.items():
        if name not in (*unused, *asked) and len(found) > 1 and not np.nansum(x % 1):
            # A repeat within a group does no harm, since the group stays together.
            once = np.sort(np.unique(group + 1j * x, return_index=True)[1]) if by else slice(None)
            if _individuals(x[once], y[once], values[name].levels):
                raise ask(name, "it has many values, each on rows that go together")
    return group, tuple(by)


def _individuals(x: np.ndarray, y: np.ndarray, levels: tuple[str, ...]) -> bool:
    """True if many values each keep to one label, or number blocks of rows. Months do not count."""
    labels, blocks = _labels(x, y), np.count_nonzero(np.diff(x)) + 1
    numbered = levels[0][-1].isdigit() if levels else x[0] == 1 and x[-1] == blocks
    # A measurement can settle the label too, but then the label changes at a threshold or two.
    settles = len(labels) > 10 and (bool(levels) or np.count_nonzero(np.diff(labels)) > 2)
    return bool(settles or (numbered and 12 < blocks == len(np.unique(x)) <= len(x) / 2))


def _labels(x: np.ndarray, y: np.ndarray) -> list[float]:
    """Each value's one label, or [] if any has both, or they repeat too seldom to rule out luck."""
    _, codes, sizes = np.unique(x[~np.isnan(x)], return_inverse=True, return_counts=True)
    labels = np.bincount(codes, y[~np.isnan(x)]) / sizes
    sure = min((sizes - 1)[labels == c].sum() for c in (0, 1)) >= 5 and sizes.mean() >= 2
    return labels.tolist() if sure and not (labels % 1).any() else []


def groups(identifiers: list[np.ndarray]) -> np.ndarray:
    """A number from 0 for each row, equal for rows that any chain of shared identifiers links."""
    group, before = np.arange(len(identifiers[0])), np.empty(0, int)
    while not np.array_equal(group, before):
        before = group
        for values in identifiers:
            codes = np.unique(values, return_inverse=True, equal_nan=False)[1]
            lowest = np.full(len(group), len(group))
            np.minimum.at(lowest, codes, group)
            group = lowest[codes]
    return np.unique(group, return_inverse=True)[1]
