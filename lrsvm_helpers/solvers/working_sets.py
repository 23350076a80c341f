"""The exact kernel fit, on a few hundred rows at a time where the table is long."""

import numpy as np

from .climbing import Climb
from .gram import Gram, rounding
from .smo import Dual
from .ties import snapped

ALL_AT_ONCE = 1200  # rows, up to which one working set holds them all
NEWCOMERS = 150  # to a working set, from each side
FULL_DIGITS = 5000  # rows, above which a working set's matrix is kept in single precision
MOST_FREE, MOST_ROWS = 10_500, 12_000  # in a working set, which bounds it to 580 MB


def solve_dual(gram: Gram, y: np.ndarray, C: np.ndarray) -> Dual:
    """The dual's optimum, where the rows agree on a bias to within 1e-9 or rounding."""
    dual, own, alike = Dual.start(y, C), np.zeros(len(y)), False
    for _ in range(5000):
        noise = rounding(own, dual.signed)
        if (disagreement := dual.disagreement()) <= 1e-9 + 2 * noise:
            return _dusted(dual, (1e-9 + 10 * noise) / own.max())
        rows = _working_set(dual)
        K = gram.matrix(rows, np.float64 if len(rows) <= FULL_DIGITS else np.float32)
        own[rows] = K.diagonal()
        if len(rows) > FULL_DIGITS:  # the next round makes up for the digits that K lacks
            share = np.clip(disagreement / 30, 1e-3, 0.1)
        elif len(rows) == len(y):
            share = 0
        else:  # the rows outside will shift the answer, so a set is not worth solving well
            share = 0.25 if len(rows) < 1000 else 0.1 * min(disagreement, 1)
        part = dual.part(rows)
        alike = Climb(gram, rows, K, part, max(share * disagreement, 1e-10 + noise)).run(alike)
        change = part.signed - dual.signed[rows]
        if not change.any():
            break
        dual.signed[rows] = part.signed
        dual.wanted -= gram.sums(rows[change != 0], change[change != 0]) if share else K @ change
        del K  # before the next one is made
    raise ValueError("The fit did not settle. Standardise the features, or bring C nearer to 1.")


def _dusted(dual: Dual, harmless: float) -> Dual:
    """Put alphas that are within rounding of a limit at it, unless that would move a score."""
    tidy = np.sign(dual.signed) * snapped(np.abs(dual.signed), dual.high - dual.low)
    dual.signed = np.where(np.abs(tidy - dual.signed) < harmless, tidy, dual.signed)
    return dual


def _working_set(dual: Dual) -> np.ndarray:
    """The free rows, and a spread of the others that disagree with them."""
    m, free = len(dual.signed), dual.free()
    if m <= ALL_AT_ONCE:
        return np.arange(m)
    rising, falling, chosen = dual.rising(), dual.falling(), free.copy()
    bias = dual.bias()
    if free.sum() > MOST_FREE:
        chosen[np.argpartition(-np.abs(dual.wanted - bias) * free, MOST_FREE)[MOST_FREE:]] = False
    # With many free rows each set is dear, so it takes in more of those that may soon disagree.
    count, margin = (NEWCOMERS, 0.1) if chosen.sum() < 500 else (chosen.sum() // 2, 3)
    count = min(count, (MOST_ROWS - chosen.sum()) // 2)
    for eagerness in (rising - bias, bias - falling):
        chosen[eagerness.argmax()] = True
        eager = np.flatnonzero(~free & (eagerness > -margin * eagerness.max()))
        eager = eager[np.argsort(-eagerness[eager])]
        # The most eager rows are much alike, and one step would satisfy them all.
        chosen[eager[:: np.sum(eagerness[eager] > 0) // count + 1][:count]] = True
    return np.arange(m) if chosen.sum() > 0.6 * m and m <= FULL_DIGITS else np.flatnonzero(chosen)
