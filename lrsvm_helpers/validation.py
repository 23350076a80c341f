"""Honest scores: scaling, folds, cross-validation and the counts behind an ROC curve."""

from collections.abc import Callable, Sequence
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from .solvers.checks import Columns, as_examples, as_features, as_labels


class Classifier(Protocol):
    def predict(self, X: ArrayLike) -> np.ndarray: ...


Fit = Callable[[np.ndarray, np.ndarray, float], Classifier]


def mean_and_spread(X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each column's mean and standard deviation, but a spread of 1 for a constant column."""
    return X.mean(axis=0), np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), 1)


def scaler(X_train: ArrayLike) -> Callable[[ArrayLike], np.ndarray]:
    """A function that scales any rows as the training rows are."""
    columns = Columns.of(X_train)
    mean, spread = mean_and_spread(as_features(X_train))
    return lambda X: (columns.read(X) - mean) / spread


def folds(y: ArrayLike, k: int = 5) -> np.ndarray:
    """Each row's fold, 0 to k - 1: a fixed shuffle that shares each class out evenly."""
    y = as_labels(y)
    rarer = min(np.sum(y == 0), np.sum(y == 1))
    if not 2 <= k <= rarer:
        raise ValueError(f"k is {k}. It must be from 2 to the rarer class's size, {rarer}.")
    random, fold = np.random.RandomState(0), np.empty(len(y), dtype=int)
    turns, first = np.arange(len(y)) % k, np.sum(y == y[0])  # dealt in turn, like cards
    fold[y == y[0]] = random.permutation(np.sort(turns[:first]))
    fold[y != y[0]] = random.permutation(np.sort(turns[first:]))
    return fold


def cross_validate(
    fit: Fit, X: ArrayLike, y: ArrayLike, Cs: Sequence[float], k: int = 5
) -> np.ndarray:
    """For each C, the mean held-out error of fit(X, y, C)."""
    X, y = as_examples(X, y)
    fold, errors = folds(y, k), np.zeros(len(Cs))
    for held in range(k):
        train = fold != held
        scale = scaler(X[train])  # held-out rows have no say
        X_train, X_held = scale(X[train]), scale(X[~train])
        for i, C in enumerate(Cs):
            model = fit(X_train, y[train], C)
            errors[i] += np.mean(model.predict(X_held) != y[~train]) / k
    return errors


def confusion(y: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    """Counts with a row per true class and a column per prediction: [[TN, FP], [FN, TP]]."""
    return np.bincount((2 * y + predicted).astype(int), minlength=4).reshape(2, 2)


def roc(y: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The shares of 0s and of 1s that are flagged, as the threshold falls past each score."""
    order = np.argsort(-scores)
    last_of_tie = np.append(np.diff(scores[order]) != 0, True)
    false, true = (np.append(0, np.cumsum(y[order] == c)[last_of_tie]) for c in (0, 1))
    return false / false[-1], true / true[-1]
