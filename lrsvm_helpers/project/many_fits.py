"""The SMO of solvers/smo.py on many small problems at once, for the search.

A step is a dozen NumPy calls on short rows, so nearly all of its time goes on the calls. With a
column for each fit, the same calls take a step in every one.
"""

from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from ..solvers.smo import Dual, smo

TOLERANCE = 0.02  # in units of the score. The search needs only the side of each held-out row.


class _Duals(Dual):
    """Each array has shape (m, fits), and is stored column by column."""

    def highest(self, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return values.argmax(axis=0), np.arange(values.shape[1])


@dataclass(frozen=True, eq=False)
class _Kernels:
    """What smo reads of K, where fit number f uses the matrix K[which[f]]."""

    K: np.ndarray
    which: np.ndarray

    def diagonal(self) -> np.ndarray:
        return self.K.diagonal(axis1=1, axis2=2)[self.which].T

    def __getitem__(self, chosen: tuple[np.ndarray, np.ndarray]) -> np.ndarray:
        return self.K[self.which, chosen[0]].T


def held_out_scores(K: np.ndarray, y: np.ndarray, C: np.ndarray) -> np.ndarray:
    """Every row's score under every fit. K has shape (kernels, m, m).

    C, like the result, has shape (kernels, fits, m). It is the limit on each row's alpha, so a
    row with C = 0 is held out. In each fit, both classes must have the same total of C.
    """
    s, limit = (2 * y - 1).astype(K.dtype), (C * (2 * y - 1)).astype(K.dtype)
    # Under a small C most alphas end at their limit, so they start there.
    start = limit * (C.sum(axis=2, keepdims=True) < len(y) / 2)
    state = np.array([start, s - start @ K, limit.clip(max=0), limit.clip(min=0)])
    state = state.reshape(4, -1, len(y))
    z, fits = np.empty(state.shape[1:]), np.arange(state.shape[1])
    while len(fits):
        duals = _Duals(*state.mT)
        kernels: Any = _Kernels(K, fits // C.shape[1])
        list(islice(smo(kernels, duals, TOLERANCE / 2), 30))
        least, most = duals.rising().max(axis=0), duals.falling().min(axis=0)
        done = least - most <= TOLERANCE
        z[fits[done]] = s - (duals.wanted[:, done] - (least + most)[done] / 2).T
        fits, state = fits[~done], state.compress(~done, axis=1)
    return z.reshape(C.shape)
