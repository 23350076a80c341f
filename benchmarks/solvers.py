"""The fits against scikit-learn: `python -m benchmarks.solvers [svm] [long] [kernel] ...`."""

import argparse
import warnings
from collections.abc import Callable
from functools import partial
from itertools import product
from statistics import geometric_mean
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC, LinearSVC

from lrsvm_helpers import (
    fit_logistic,
    fit_svm,
    logistic,
    polynomial_kernel,
    rbf_kernel,
    svm,
    with_ones,
)

from . import problem, row, seconds

CAP = 200_000  # of SVC's iterations; without one it runs for hours on raw features at a large C
KERNEL_CAP = 2_000_000  # about two minutes, on 20,000 rows
KERNEL_HEADER = "rows", "features", "kernel", "C", "ours, ms", "SVC, ms", "ratio", "its error", ""


def _beta(model: Any) -> np.ndarray:
    return np.append(model.coef_, model.intercept_)


def _race(m: int, n: int, raw: bool, C: float, seed: int, rival: Any, cap: int) -> float:
    X, y = problem(m, n, raw, seed)
    ours, theirs = seconds(partial(fit_svm, X, y, C)), seconds(partial(rival.fit, X, y))
    excess = svm.objective(_beta(rival), with_ones(X), y, C) / fit_svm(X, y, C).objective - 1
    capped = "capped" if np.max(rival.n_iter_) >= cap else ""
    times = f"{1e3 * ours:.1f}", f"{1e3 * theirs:.1f}", f"{theirs / ours:.1f}x"
    row(m, n, "raw" if raw else "scaled", f"{C:g}", *times, f"{excess:.0e}", capped)
    return theirs / ours


def against_svc(seed: int) -> list[float]:
    row("rows", "features", "units", "C", "ours, ms", "SVC, ms", "ratio", "its excess cost", "")
    return [
        _race(m, n, raw, C, seed, SVC(kernel="linear", C=C, max_iter=CAP), CAP)
        for m, n, raw, C in product(
            [100, 1000, 10_000], [2, 30], [False, True], [0.01, 1, 100, 1e4]
        )
    ]


def against_linear_svc(seed: int) -> list[float]:
    row("rows", "features", "units", "C", "ours, ms", "LinearSVC, ms", "ratio", "its excess", "")
    return [
        _race(100_000, n, False, C, seed, LinearSVC(loss="hinge", C=C, random_state=0), 1000)
        for n, C in product([2, 20], [0.01, 1, 100])
    ]


def against_kernel_svc(seed: int) -> list[float]:
    """gamma is 1 / n, but 10 / n where the kernel is narrow and 0.1 / n where it is wide."""
    row(*KERNEL_HEADER)
    cases: list[tuple[int, str, float]] = [(2, "rbf", 1), (2, "narrow", 10)]
    cases += [(8, "rbf", 1), (8, "rbf", 100), (8, "narrow", 1)]
    cases += [(25, "rbf", 1), (25, "rbf", 30), (8, "degree 2", 1), (25, "degree 3", 0.01)]
    return [
        _race_kernel(*problem(m, n, seed=seed), name, C)
        for m, (n, name, C) in product([1000, 5000, 20_000], cases)
    ]


def against_kernel_svc_on_a_rare_class(seed: int, tol: float = 1e-3) -> list[float]:
    """Nine in ten of class 1 are relabelled. The dual is then all but flat: our worst kind."""
    row(*KERNEL_HEADER)
    cases: list[tuple[int, str, float]] = [(2, "rbf", 1), (2, "narrow", 1), (3, "wide", 0.1)]
    cases += [(10, "rbf", 0.01), (10, "rbf", 1), (30, "rbf", 100)]
    ratios = []
    for m, (n, name, C) in product([1000, 5000], cases):
        X, y = problem(m, n, seed=seed)
        ratios.append(_race_kernel(X, y * (np.arange(m) % 10 == 0), name, C, tol))
    return ratios


def _race_kernel(X: np.ndarray, y: np.ndarray, name: str, C: float, tol: float = 1e-3) -> float:
    if name.startswith("degree"):
        kernel = polynomial_kernel(int(name[-1]))
        settings: dict[str, Any] = {"kernel": "poly", "degree": int(name[-1]), "coef0": 1}
        rival = SVC(C=C, gamma=1, tol=tol, max_iter=KERNEL_CAP, **settings)
    else:
        gamma = {"wide": 0.1, "rbf": 1, "narrow": 10}[name] / X.shape[1]
        kernel, rival = rbf_kernel(gamma), SVC(C=C, gamma=gamma, tol=tol, max_iter=KERNEL_CAP)
    fits = []
    ours = seconds(lambda: fits.append(fit_svm(X, y, C, kernel=kernel)))
    theirs = seconds(partial(rival.fit, X, y))
    error = np.abs(rival.decision_function(X[:200]) - fits[0].decision_function(X[:200])).max()
    times = f"{1e3 * ours:.0f}", f"{1e3 * theirs:.0f}", f"{theirs / ours:.2f}x"
    row(*X.shape, name, C, *times, f"{error:.0e}", "capped" * bool(rival.fit_status_))
    return theirs / ours


def against_logistic_regression(seed: int) -> list[float]:
    row("rows", "features", "units", "ours, ms", "fastest solver", "its ms", "ratio")
    ratios = []
    for m, n, raw in product([100, 1000, 10_000, 100_000, 1_000_000], [2, 30], [False, True]):
        X, y = problem(m, n, raw, seed)
        cost = partial(logistic.cost, X_hat=with_ones(X), y=y, lam=1)
        lowest, times = cost(fit_logistic(X, y, 1).beta), {}
        for solver in ("newton-cholesky",) if raw else ("lbfgs", "newton-cholesky", "newton-cg"):
            for tol in 10.0 ** -np.arange(4, 13):  # the loosest that reaches our cost to 1e-9
                rival = LogisticRegression(solver=solver, tol=tol, max_iter=1000)
                if cost(_beta(rival.fit(X, y))) <= lowest * (1 + 1e-9):
                    times[solver] = seconds(partial(rival.fit, X, y))
                    break
        ours, best = seconds(partial(fit_logistic, X, y, 1)), min(times, key=times.__getitem__)
        ratios.append(times[best] / ours)
        units = "raw" if raw else "scaled"
        row(
            m, n, units, f"{1e3 * ours:.2f}", best, f"{1e3 * times[best]:.2f}", f"{ratios[-1]:.1f}x"
        )
    return ratios


if __name__ == "__main__":
    parts: dict[str, Callable[[int], list[float]]] = {
        "svm": against_svc,
        "long": against_linear_svc,
        "kernel": against_kernel_svc,
        "rare": against_kernel_svc_on_a_rare_class,
        "rare-exact": partial(against_kernel_svc_on_a_rare_class, tol=1e-7),
        "logistic": against_logistic_regression,
    }
    parser = argparse.ArgumentParser()
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--seed", type=int, default=0, help="another seed gives fresh inputs")
    options = parser.parse_args()
    warnings.simplefilter("ignore")  # the rivals warn when they are capped; the table says so
    for part in options.parts:
        found = parts[part](options.seed)
        print(f"\n{part}: geometric mean {geometric_mean(found):.1f}x, least {min(found):.2f}x\n")
