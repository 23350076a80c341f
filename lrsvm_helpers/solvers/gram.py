"""Kernel values a block at a time, since the whole m x m matrix need not fit in memory."""

from itertools import combinations_with_replacement
from math import comb, factorial, prod
from typing import Any

import numpy as np

from ..kernels import Kernel, polynomial, polynomial_features, rbf

MOST_BYTES = 830e6  # for all the large matrices of a fit together


def recognise(kernel: Kernel) -> dict[str, Any]:
    """The degree or the gamma of one of the course's kernels. Empty for any other."""
    ours = getattr(kernel, "func", None) in (rbf, polynomial)
    return getattr(kernel, "keywords", {}) if ours else {}


class Gram:
    """K(u, v) for the rows of U and V. For the course's kernels, a block is one matrix product."""

    def __init__(self, kernel: Kernel, U: np.ndarray, V: np.ndarray) -> None:
        self.U, self.V, self._block = U, V, kernel
        settings = recognise(kernel)
        if degree := settings.get("degree"):
            self._block = lambda U, V: _power(U @ V.T + 1, degree)
        elif settings:
            # -gamma |u - v|^2 = 2 gamma u.v - gamma |u|^2 - gamma |v|^2
            centre, root = V.mean(axis=0), np.sqrt(2 * settings["gamma"])
            U, V = root * (U - centre), root * (V - centre)
            u, v = -np.vecdot(U, U) / 2, -np.vecdot(V, V) / 2
            if v.min() > -1e4:  # with larger terms, the sum would lose its digits
                self.U = np.column_stack([U, u, np.ones(len(U))])
                self.V = np.column_stack([V, np.ones(len(V)), v])
                self._block = _exp_of_products

    def matrix(self, rows: np.ndarray, kind: type = float) -> np.ndarray:
        """K among these rows, as this kind of float, with no full-sized copy on the way."""
        K: np.ndarray = np.empty((len(rows), len(rows)), kind)
        U, V = self.U[rows], self.V[rows]
        for run in _runs(len(U), len(V)):
            K[run] = self._block(U[run], V)
        return K

    def sums(self, columns: np.ndarray, amounts: np.ndarray) -> np.ndarray:
        """For each row u of U, the sum of amount * K(u, v) over these rows of V."""
        V, total = self.V[columns], np.empty(len(self.U))
        for run in _runs(len(total), len(V)):
            total[run] = self._block(self.U[run], V) @ amounts
        return total


def among(K: np.ndarray, rows: np.ndarray, kind: type = float) -> np.ndarray:
    """K[np.ix_(rows, rows)], several times sooner."""
    Q: np.ndarray = np.empty((len(rows), len(rows)), kind)
    for run in _runs(len(rows), len(K)):
        Q[run] = K[rows[run]].take(rows, axis=1)
    return Q


def _runs(m: int, n: int) -> list[slice]:
    """The rows of an m x n matrix, in runs that stay in the processor's cache."""
    run = max(32, 60_000 // n)
    return [slice(first, first + run) for first in range(0, m, run)]


def times(K: np.ndarray, v: np.ndarray) -> np.ndarray:
    """K @ v for a symmetric K, which keeps its precision and is read only where v is not 0."""
    rows = np.flatnonzero(v)
    used = rows if 6 * len(rows) < min(len(v), 6000) else slice(None)
    return (v[used].astype(K.dtype) @ K[used]).astype(float, copy=False)


def _exp_of_products(U: np.ndarray, V: np.ndarray) -> np.ndarray:
    K = U @ V.T
    # Arithmetic that underflows is many times slower, and e^-50 is as good as 0.
    return np.exp(np.maximum(K, -50, out=K), out=K)


def _power(base: np.ndarray, degree: int) -> np.ndarray:
    """base ** degree, which NumPy would find by logarithms."""
    if degree == 1:
        return base
    even = _power(base * base, degree // 2)
    return even * base if degree % 2 else even


def rounding(own: np.ndarray, signed: np.ndarray) -> float:
    """About the most that rounding puts into a score, if that is bearable. `own` holds K(x, x)."""
    lengths = np.sqrt(np.abs(own))
    noise = float(1e-16 * lengths.max() * (lengths @ np.abs(signed)))
    if not noise < 1e-3:
        raise ValueError(
            "Rounding in the kernel's large values hides the optimum. "
            "Standardise the features, or lower C or the degree."
        )
    return noise


def few_features(X: np.ndarray, degree: int | None) -> np.ndarray | None:
    """F with 1 + F F' equal to the polynomial kernel's matrix, if F has few enough columns."""
    m, n = X.shape
    if degree is None or comb(n + degree, degree) > min(m, 8 * m**0.5):
        return None
    # How often each product appears when (1 + u.v)^degree is multiplied out.
    times = [
        factorial(degree) / prod(map(factorial, [degree - count, *np.bincount(factors)]))
        for count in range(1, degree + 1)
        for factors in combinations_with_replacement(range(n), count)
    ]
    return polynomial_features(X, degree) * np.sqrt(times)


def refuse_false_kernel(kernel: Kernel, X: np.ndarray) -> None:
    """Raise unless the kernel gives inner products, judged on up to 2,000 rows."""
    if not callable(kernel):
        raise ValueError(f"kernel is {kernel!r}. Pass a function, such as rbf_kernel(1.0).")
    X = X[:: (len(X) - 1) // 2000 + 1]
    K = np.asarray(kernel(X, X), dtype=float)
    if K.shape != (len(X), len(X)) or not np.isfinite(K).all():
        raise ValueError("kernel(U, V) must give a finite number for each pair of rows of U and V.")
    values = np.linalg.eigvalsh(K)
    noise = 1e-9 * np.abs(values).max()
    if values[0] < -noise or np.abs(K - K.T).max() > noise:
        raise ValueError(
            "This is not a kernel: its matrix is not symmetric and positive semidefinite, "
            "so no features have these inner products. Try rbf_kernel or polynomial_kernel."
        )
