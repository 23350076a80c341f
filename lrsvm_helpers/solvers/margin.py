"""The exact SVM fit, with or without a kernel."""

from typing import overload

import numpy as np
from numpy.typing import ArrayLike

from ..kernels import Kernel
from ..svm import hinge
from .checks import Columns, as_examples, as_prices
from .coordinates import WorkingCopy
from .gram import Gram, few_features, recognise, refuse_false_kernel, rounding
from .long_tables import solve_long
from .models import KernelSVM, LinearSVM
from .working_sets import solve_dual

MAX_KERNEL_ROWS = 50_000


@overload
def fit_svm(
    X: ArrayLike,
    y: ArrayLike,
    C: float = 1.0,
    kernel: None = None,
    weights: ArrayLike | None = None,
) -> LinearSVM: ...
@overload
def fit_svm(
    X: ArrayLike, y: ArrayLike, C: float = 1.0, *, kernel: Kernel, weights: ArrayLike | None = None
) -> KernelSVM: ...
def fit_svm(
    X: ArrayLike,
    y: ArrayLike,
    C: float = 1.0,
    kernel: Kernel | None = None,
    weights: ArrayLike | None = None,
) -> LinearSVM | KernelSVM:
    """Minimise C * sum of weight * hinge + 1/2 |w|^2 exactly. Each row's weight is 1 by default.

    Where a whole interval of b is best, take its midpoint.
    """
    given, (X, y) = X, as_examples(X, y)
    columns, prices = Columns.of(given), as_prices(C, weights, len(y))
    if kernel is None:
        return _fit_linear(columns, X, y, prices)
    return _fit_kernel(columns, X, y, prices, kernel)


def _fit_linear(columns: Columns, X: np.ndarray, y: np.ndarray, C: np.ndarray) -> LinearSVM:
    work, s = WorkingCopy(X), 2 * y - 1
    A = np.multiply(work.X_hat, s[:, None], out=work.X_hat)
    beta, alpha = solve_long(A, C)
    w = beta[:-1]
    stretch, b, value = _finish(s * (A[:, :-1] @ w), w @ w, y, C)
    b, w = work.restore(np.append(stretch * w, b))
    return LinearSVM(columns, float(b), w, alpha, value)


def _fit_kernel(
    columns: Columns, X: np.ndarray, y: np.ndarray, C: np.ndarray, kernel: Kernel
) -> KernelSVM:
    if len(X) > MAX_KERNEL_ROWS:
        raise ValueError(
            f"A kernel fit takes at most {MAX_KERNEL_ROWS:,} rows and X has {len(X):,}: it "
            "compares rows in pairs, so twice the rows take about four times as long. "
            "Fit a sample, or leave the kernel out."
        )
    if not (settings := recognise(kernel)):
        refuse_false_kernel(kernel, X)
    with np.errstate(all="ignore"):  # an overflow is refused in words
        alpha, stretch, b, value = _by_features(X, y, C, settings.get("degree")) or _by_smo(
            kernel, X, y, C
        )
    signed = (stretch * alpha * (2 * y - 1))[alpha > 0]
    return KernelSVM(columns, b, alpha, value, kernel, X[alpha > 0], signed)


def _by_smo(
    kernel: Kernel, X: np.ndarray, y: np.ndarray, C: np.ndarray
) -> tuple[np.ndarray, float, float, float]:
    """alpha, and what _finish gives."""
    first, place = _distinct(X, y)
    total = np.bincount(place, C)
    dual = solve_dual(Gram(kernel, X[first], X[first]), y[first], total)
    z = 2 * y[first] - 1 - dual.wanted
    return C * (np.abs(dual.signed) / total)[place], *_finish(z, dual.signed @ z, y[first], total)


def _distinct(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """One row to stand for each lot of copies, and each row's lot. A short table is left as it is.

    Copies act as one row with their total C. Kept apart, they would make the dual flat.
    """
    if len(X) <= 500 or len(np.unique(X @ np.cos(np.arange(X.shape[1])))) == len(X):
        return np.arange(len(X)), np.arange(len(X))
    found = np.unique(np.column_stack([X, y]), axis=0, return_index=True, return_inverse=True)
    return found[1], found[2].ravel()


def _by_features(
    X: np.ndarray, y: np.ndarray, C: np.ndarray, degree: int | None
) -> tuple[np.ndarray, float, float, float] | None:
    """The same from a linear fit, if the kernel has few features and their sums keep the digits."""
    F = few_features(X, degree)
    if F is None or not np.abs(F).max() < 1e6:
        return None
    fit = _fit_linear(Columns.of(F), F, y, C)
    noise = rounding(1 + np.vecdot(F, F), fit.alpha)
    error = np.abs(F @ ((fit.alpha * (2 * y - 1)) @ F - fit.w)).max()
    return (fit.alpha, 1, fit.b, fit.objective) if error < 1e-8 + 10 * noise else None


def _finish(
    z: np.ndarray, w_squared: float, y: np.ndarray, C: np.ndarray
) -> tuple[float, float, float]:
    """For scores that have no bias yet: a factor for w, the bias and the cost."""
    b = _middle_bias(z, y, C)

    def cost(stretch: float) -> float:
        return float(C @ hinge(stretch * (z + b), y) + stretch**2 * w_squared / 2)

    # A vast C would charge for rounding at s z = 1. A hair's more w takes those rows clear.
    plain, stretched = cost(1), cost(1 + 1e-11)
    if stretched < plain * (1 - 1e-9):
        return 1 + 1e-11, b * (1 + 1e-11), stretched
    return 1, b, plain


def _middle_bias(z: np.ndarray, y: np.ndarray, C: np.ndarray) -> float:
    """The middle of the best biases.

    As b rises, the cost starts with slope -(the total C of class 1), and gains each row's C at
    that row's corner, b = s - z. The best biases are where the slope passes 0.
    """
    corners = 2 * y - 1 - z
    order = np.argsort(corners)
    gained, needed = np.cumsum(C[order]), C @ y
    dust = min(1e-11 * needed, C.min() / 2)
    first, last = np.searchsorted(gained, [needed - dust, needed + dust]).clip(max=len(y) - 1)
    return float(corners[order[first]] + corners[order[last]]) / 2
