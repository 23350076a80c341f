"""The sure Newton step on the free alphas of the dual in smo.py, while the others stay put.

With Q the free rows' kernel matrix, the best change solves  Q change + b = wanted  and sums to 0.
It may carry some alphas past their limits. Those are held at the limit, and the rest go on.
"""

import numpy as np

from .smo import Dual


def walk(Q: np.ndarray, dual: Dual, ridge: float) -> np.ndarray:
    """Better values of `signed`: stop at the first limit, hold that alpha there, turn, and go on.

    Q is used up. Its diagonal is raised by the share `ridge`, since rows may repeat.
    """
    Q.flat[:: len(Q) + 1] = (1 + ridge) * Q.diagonal() + 1e-100
    try:
        root = _invert_root(Q)
    except np.linalg.LinAlgError:  # the ridge is smaller than the kernel's rounding
        return dual.signed
    signed, step = dual.signed, root @ (dual.wanted - dual.wanted.mean()) @ root
    inverse, held, moving = root.T @ root, root, np.ones(len(Q))
    # Among the steps that keep the rules so far, Q's inverse is inverse - held' held.
    column = inverse.sum(axis=0)
    pivot, excess = column.sum(), step.sum()  # the first rule is that the step sums to 0
    for count in range(1, len(Q)):
        if not pivot > 0:
            break
        held[count - 1] = column / np.sqrt(pivot)
        step -= excess / pivot * column
        step = moving * (step - step @ moving / (len(Q) + 1 - count))  # undo rounding in its sum
        limit = np.where(step > 0, dual.high, dual.low)
        room = np.where(step == 0, np.inf, (limit - signed) / step)
        k = room.argmin()
        signed = signed + min(room[k], 1) * step
        if room[k] >= 1:
            break
        signed[k], moving[k], step = limit[k], 0, (1 - room[k]) * step
        column = inverse[k] - held[:count, k] @ held[:count]
        pivot, excess = column[k], step[k]
    return signed.clip(dual.low, dual.high)


def _invert_root(Q: np.ndarray) -> np.ndarray:
    """Turn Q into R with R'R = Q^-1. By halves it is all products, and far quicker than inv."""
    if len(Q) <= 48:
        Q[:] = np.linalg.inv(np.linalg.cholesky(Q))
        return Q
    half = len(Q) // 2
    first = _invert_root(Q[:half, :half])
    link = Q[half:, :half] @ first.T
    Q[half:, half:] -= link @ link.T
    Q[half:, :half], Q[:half, half:] = _invert_root(Q[half:, half:]) @ (link @ -first), 0
    return Q
