"""The quick Newton step on the dual in smo.py, for many free rows that are unlike each other.

Guess which alphas move, and solve for them by conjugate gradients. Hold all that overshoot at
their limits, release all that want to move, and solve again. Where rows are much alike the guesses
swing about, and walks.py takes over.
"""

import numpy as np

from .gram import MOST_BYTES, among, times
from .smo import Dual


def leap(K: np.ndarray, dual: Dual, caution: float, share: float) -> tuple[np.ndarray, int]:
    """New values of `signed` and the number of guesses made, or the old values and 0.

    Each solve leaves this `share` of the slope. A spring pulls each alpha back to where it was,
    so that a typical one changes by under 1 / `caution` of its size.
    """
    own, slope = K.diagonal() + 1e-100, dual.wanted - dual.bias()
    moving = dual.free() | _eager(dual, slope)
    size = dual.signed**2 @ own / np.count_nonzero(dual.signed)
    spring = own * max(1e-11, caution * np.sqrt(np.mean((slope**2 / own)[moving]) / size))
    rows, Q = np.arange(len(K)), K
    if K.dtype == float or moving.sum() ** 2 < min(0.7 * K.size, (MOST_BYTES - K.nbytes) / 4):
        rows = np.flatnonzero(moving)  # each product is then quicker
        Q = among(K, rows, np.float32)
    part, slope, spring, moving = dual.part(rows), slope[rows], spring[rows], moving[rows]
    for guess in range(1, 17):
        if moving.sum() < 2 + dual.free().sum() / 2:
            break
        owed = (dual.signed[rows] - part.signed).sum()
        if (step := _conjugate_gradients(Q, spring, moving, slope, owed, share)) is None:
            break
        aim = part.signed + step
        part.signed = aim.clip(part.low, part.high)
        within = part.signed == aim
        # Late guesses release nothing, so that they come to an end.
        released = ~moving & _eager(part, slope) & (guess <= 3)
        if within.all() and not released.any():
            signed = dual.signed.copy()
            signed[rows] = aim
            return signed, guess
        slope += times(Q, aim - part.signed) + spring * (aim - part.signed)
        moving = moving & within | released
    return dual.signed, 0


def _eager(dual: Dual, slope: np.ndarray) -> np.ndarray:
    """True where a row has room to go the way that it wants to."""
    return (slope > 1e-11) & (dual.signed < dual.high) | (slope < -1e-11) & (dual.signed > dual.low)


def _conjugate_gradients(
    Q: np.ndarray,
    spring: np.ndarray,
    moving: np.ndarray,
    slope: np.ndarray,
    owed: float,
    share: float,
) -> np.ndarray | None:
    """The Newton step that sums to `owed`, or None once elimination would be quicker.

    `slope` becomes the slope after that step, less the bias that the moving rows then want.
    """
    ease = moving / (Q.diagonal() + spring)  # a polynomial kernel's rows differ greatly in size
    mean = ease / ease.sum()
    step = owed * mean
    slope -= times(Q, step) + spring * step
    direction, size, goal = np.zeros(len(Q)), np.inf, 0.0
    for _ in range(30 + len(Q) // 8):
        slope -= slope @ mean
        size, before = slope @ (eased := ease * slope), size
        if size <= (goal := goal or share**2 * size):
            return step
        direction = eased + size / before * direction
        bend = Q @ direction.astype(Q.dtype) + spring * direction
        length = size / (direction @ bend)
        step += length * direction
        slope -= length * bend
    return None
