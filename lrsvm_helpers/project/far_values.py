"""Values far outside a column's bulk: slips of the finger, and codes that stand for a gap.

One slip such as 391 for 39.1, or a code such as -999, would set the column's spread and squeeze
all its other values together.
"""

import numpy as np

from ..solvers.newton import fit_logistic
from ..validation import scaler
from .rows import Rows

Codes = tuple[tuple[int, float], ...]  # each a column and a value


def limits(X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each column's last ordinary value below and above, or infinity where none is wild.

    The last few values at either end are wild if the empty stretch that parts them from the rest
    is over three times as wide as the rest. More than a few are a pattern, and stay.
    """
    low, high = np.full(X.shape[1], -np.inf), np.full(X.shape[1], np.inf)
    for j, (column, known) in enumerate(zip(np.sort(X.T), (~np.isnan(X)).sum(axis=0), strict=True)):
        if known >= 15:
            low[j], high[j] = -_top(-column[known - 1 :: -1]), _top(column[:known])
    return low, high


def _top(ascending: np.ndarray, apart: float = 3, few: int = 2) -> float:
    """The last value before an empty stretch of `apart` times the width of the rest.

    `few` values may lie beyond it, or up to five in a long column.
    """
    count = len(ascending)
    few = min(max(few, count // 50), 5, count - 2)
    end = ascending[-few - 1 :]
    width = end[:-1] - ascending[min(few, count // 4)]
    jumps = (end[1:] - end[:-1] > apart * width) & (width > 0)
    return float(end[jumps.argmax()]) if jumps.any() else np.inf


def find_codes(X: np.ndarray, y: np.ndarray) -> tuple[Codes, Codes]:
    """The far values that three rows or more share: those that mark a gap, and those that are real.

    One that looks like a code, being negative or starting with 99, is a gap unless its column tells
    more about the label with it than without it, by more than luck. Any other, such as 0 or a term
    of 360 months, is real unless the column tells more without it.
    """
    gaps: list[tuple[int, float]] = []
    real: list[tuple[int, float]] = []
    for j, column in enumerate(X.T):
        values, counts = np.unique(column[~np.isnan(column)], return_counts=True)
        if len(values) < 3:
            continue
        apart = 1 if len(values) >= 15 else 10  # a handful, such as doses, often lie far apart
        # Surveys have up to three codes side by side, such as 97, 98 and 99.
        beyond = (values < -_top(-values[::-1], apart, 3)) | (values > _top(values, apart, 3))
        if len(far := values[beyond & (counts >= 3)]):
            without = np.where(np.isin(column, far), np.nan, column)
            kept, dropped = _link(column, y), _link(without, y)
            coded = any(str(value).startswith(("-", "99")) for value in far)
            # Squares of standard errors add up, as log-likelihoods do.
            is_real = kept > np.hypot(dropped, 2.5) if coded else dropped < max(kept, 2.5)
            (real if is_real else gaps).extend((j, value) for value in far.tolist())
    return tuple(gaps), tuple(real)


def _link(x: np.ndarray, y: np.ndarray) -> float:
    """How well logistic regression does on this column alone, in standard errors above luck."""
    filled = np.where(np.isnan(x), np.nanmean(x), x)
    fit, share = fit_logistic(scaler(filled)(filled), y, lam=0.01), np.bincount(y) / len(y)
    return float(np.sqrt(2 * abs(fit.log_likelihood - np.log(share[y]).sum())))


def blanked(X: np.ndarray, codes: Codes) -> np.ndarray:
    """A copy with NaN for each code."""
    X = X.copy()
    for j, value in codes:
        X[X[:, j] == value, j] = np.nan
    return X


def far_notes(rows: Rows, gaps: Codes, real: Codes) -> list[str]:
    """Where the far values are, and what was done with them."""

    def place(i: int, j: int) -> str:
        row = f"row {i} of X" if rows.lines is None else f"line {rows.lines[i]}"
        return f"Check {row}, column “{rows.features[j].column}”"

    shared, single = [], []
    for j, value in gaps + real:
        found = np.flatnonzero(rows.X[:, j] == value)
        shared.append(
            f"{place(found[0], j)}: {len(found):,} rows have {value:.10g}, far from the other "
            + (
                "values. It counts as a gap."
                if (j, value) in gaps
                else f"values. It is used as it is; if it marks a gap, pass missing=[{value:.10g}]."
            )
        )
    X = blanked(rows.X, gaps)
    low, high = limits(X)
    for i, j in np.argwhere((low > X) | (high < X)):
        single.append(
            f"{place(i, j)}: {X[i, j]:.10g} is far from the other values, which stop at "
            f"{np.clip(X[i, j], low[j], high[j]):.10g}."
        )
    reined = ["In training, such a value counts as the nearest ordinary one."] * bool(single)
    return [*_first(shared), *_first(single), *reined]


def _first(notes: list[str]) -> list[str]:
    return notes[:8] + [f"{len(notes) - 8:,} more values are as far out."] * (len(notes) > 8)
