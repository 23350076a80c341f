"""The three models, and the search for each one's settings by cross-validation."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..kernels import rbf_kernel
from ..logistic import log_loss
from ..solvers.gram import Gram
from ..solvers.margin import fit_svm
from ..solvers.newton import fit_logistic
from .many_fits import held_out_scores
from .preparing import preparation

LOGISTIC, SVM, RBF = "logistic", "SVM", "RBF SVM"
CS = (0.01, 0.1, 1.0, 10.0, 100.0)
GAMMAS = (0.1, 1.0, 10.0)  # over the number of features, with which squared distances grow
MOST_KERNEL_CELLS = 16_000_000


def balanced(y: np.ndarray) -> np.ndarray:
    """Row weights that average 1 and give each class the same total."""
    return (len(y) / (2 * np.bincount(y)))[y]


def fit(name: str, X: np.ndarray, y: np.ndarray, C: float, gamma: float = 0) -> Any:
    """Logistic regression has no class weights, since they would falsify its probabilities."""
    if name == LOGISTIC:
        return fit_logistic(X, y, lam=1 / C)
    if name == SVM:
        return fit_svm(X, y, C, weights=balanced(y))
    return fit_svm(X, y, C, kernel=rbf_kernel(gamma), weights=balanced(y))


@dataclass(frozen=True, eq=False)
class Search:
    """The best setting, and the score that it gave each row while that row was held out.

    `losses` and `errors` have an entry for each C, at the best gamma. `errors` has a column for
    each class. Only the RBF SVM has a gamma above 0.
    """

    C: float
    gamma: float
    losses: np.ndarray
    errors: np.ndarray
    held_out: np.ndarray


def settings(name: str, features: int) -> list[tuple[float, float]]:
    """Each (C, gamma) to try, smoothest first."""
    gammas = [gamma / features for gamma in GAMMAS] if name == RBF else [0.0]
    return [(C, gamma) for gamma in gammas for C in CS]


def search(
    name: str, X: np.ndarray, y: np.ndarray, fold: np.ndarray, tick: Callable[[], None]
) -> Search:
    """Find the setting with the least loss on held-out rows. A tie goes to the smoothest.

    The error rate hardly sees a rare class. So the loss is the log loss for logistic regression,
    and for an SVM the balanced error: the mean of the two classes' error rates.
    """
    tried = settings(name, X.shape[1])
    z = np.empty((len(tried), len(y)))
    by_fold = _curved(X, y, fold) if name == RBF else _straight(name, X, y, fold)
    for number, scores in enumerate(by_fold):
        z[:, fold == number] = scores
        tick()
    errors = np.column_stack([np.mean((z[:, y == c] >= 0) != c, axis=1) for c in (0, 1)])
    losses = (log_loss(z, y) if name == LOGISTIC else errors).mean(axis=1)
    best = int(losses.round(12).argmin())
    same_gamma = [gamma == tried[best][1] for _, gamma in tried]
    return Search(*tried[best], losses[same_gamma], errors[same_gamma], z[best])


def _straight(name: str, X: np.ndarray, y: np.ndarray, fold: np.ndarray) -> Iterator[np.ndarray]:
    """For each fold, its rows' scores under each setting, from fits to the other folds."""
    for held in (fold == number for number in range(fold.max() + 1)):
        prepare = preparation(X[~held])  # held-out rows have no say
        X_train, X_held = prepare(X[~held]), prepare(X[held])
        yield np.array([fit(name, X_train, y[~held], C).decision_function(X_held) for C in CS])


def _curved(X: np.ndarray, y: np.ndarray, fold: np.ndarray) -> Iterator[np.ndarray]:
    """The same for the RBF SVM, with as many folds fitted at once as memory allows."""
    (m, n), k = X.shape, fold.max() + 1
    together = max(1, MOST_KERNEL_CELLS // (len(GAMMAS) * m * m))
    for first in range(0, k, together):
        helds = [fold == number for number in range(first, min(k, first + together))]
        K = np.empty((len(helds), len(GAMMAS), m, m), dtype=np.float32)
        limits = np.zeros((len(helds), len(GAMMAS), len(CS), m))
        for f, held in enumerate(helds):
            Z = preparation(X[~held])(X)
            for g, gamma in enumerate(GAMMAS):
                K[f, g] = Gram(rbf_kernel(gamma / n), Z, Z).matrix(np.arange(m), np.float32)
            limits[f][..., ~held] = np.outer(CS, balanced(y[~held]))
        z = held_out_scores(K.reshape(-1, m, m), y, limits.reshape(-1, len(CS), m))
        del K  # before the next is made
        for scores, held in zip(z.reshape(len(helds), -1, m), helds, strict=True):
            yield scores[:, held]
