"""From rows as they were read to rows that a model can take: rein in, fill, standardise."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..solvers.checks import Columns
from ..validation import mean_and_spread
from .far_values import Codes, blanked


@dataclass(frozen=True, eq=False)
class Preparation:
    """What the training rows say of each column. Call it on any rows, with NaN for a gap."""

    mean: np.ndarray
    spread: np.ndarray
    low: np.ndarray | float = -np.inf
    high: np.ndarray | float = np.inf
    codes: Codes = ()
    names: tuple[str, ...] = ()

    def __call__(self, X: ArrayLike) -> np.ndarray:
        columns = Columns(len(self.mean), self.names)
        X = columns.in_order(X)
        gaps = np.isnan(np.asarray(X, dtype=float))
        X = blanked(columns.read(np.where(gaps, 0, X)), self.codes)
        scaled = (X.clip(self.low, self.high) - self.mean) / self.spread
        scaled[gaps.reshape(X.shape) | np.isnan(X)] = 0  # which is the training mean
        return scaled


def preparation(X_train: np.ndarray) -> Preparation:
    """Learn the means and spreads from these rows alone, with their gaps filled."""
    known = ~np.isnan(X_train)
    # Counted up from the least value, a constant column's mean is that value to the last digit.
    least = np.nan_to_num(np.fmin.reduce(X_train))
    mean = least + np.nansum(X_train - least, axis=0) / np.maximum(known.sum(axis=0), 1)
    return Preparation(*mean_and_spread(np.where(known, X_train, mean)))
