"""Chapter 8: too stiff, too supple, and in between."""

from collections.abc import Callable
from functools import lru_cache
from itertools import product
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .. import datasets, plots
from ..controls import log_slider, slider
from ..kernels import polynomial_features
from ..live import Draw, Lab, Readout, handle, picture
from ..solvers.margin import fit_svm
from ..validation import folds, scaler
from . import streets

__all__ = ["degree_and_c", "five_folds", "show_bias_and_variance", "show_error_curves"]

_Scorer = Callable[[np.ndarray], np.ndarray]
_TRUTH: dict[str, Any] = {"color": plots.GREEN, "ls": "-.", "lw": 1.2}


def _scorer(F: np.ndarray, y: np.ndarray, C: float) -> _Scorer:
    """Scale the features F and fit them. Return the function that scores other rows."""
    scale = scaler(F)
    fit = fit_svm(scale(F), y, C)
    return lambda rows: fit.decision_function(scale(rows))


def _true_wave(ax: Axes) -> None:
    x1 = np.linspace(-1, 1, 80)
    ax.plot(x1, datasets.true_wave(x1), label="true boundary", **_TRUTH)


def degree_and_c() -> Lab:
    """A polynomial SVM, judged on the rows it was fitted to and on fresh ones."""
    train, held = datasets.wave(80, seed=6), datasets.wave(400, seed=100)
    price = log_slider("price of error C", 0.001, 10_000, 1, per_decade=2)
    floor = np.mean((held.X[:, 1] > datasets.true_wave(held.X[:, 0])) != held.y)
    degrees = range(1, 10)
    features = {d: [polynomial_features(X, d) for X in (train.X, held.X)] for d in degrees}

    @lru_cache(maxsize=200)
    def fitted(degree: int, C: float) -> tuple[np.ndarray, np.ndarray, _Scorer]:
        """The two errors in per cent, the training mistakes, and the fit."""
        score = _scorer(features[degree][0], train.y, C)
        z_train, z_held = map(score, features[degree])
        wrong = streets.misclassified(train.y, z_train)
        errors = np.array([wrong.mean(), streets.misclassified(held.y, z_held).mean()])
        return 100 * errors, wrong, score

    # A degree's curves take a fit at every C, which would stall its first frame.
    for degree, C in product(degrees, price.steps):
        fitted(degree, C)

    def setup(fig: Figure) -> Draw:
        left, right = plots.panels(fig, 1, 1, stacked=2.7)
        plots.points(left, train, pad=0.03, size=5.5)
        _true_wave(left)
        plots.key(left, "misclassified", **plots.CROSS)
        plots.log_axis(right, "x")
        right.set(xlim=(0.0006, 16_000), ylim=(-2, 55), xlabel="C", ylabel="error (%)")
        right.set_xticks([0.001, 0.1, 10, 1000])
        right.axhline(100 * floor, **_TRUTH)
        plots.key(right, "training", color=plots.GREY, ls="--")
        plots.key(right, "validation", color=plots.PURPLE)
        plots.legend(fig)
        at = plots.grid(left, 64)

        on_grid = {degree: polynomial_features(at, degree) for degree in degrees}

        def draw(degree: int, C: float) -> Readout:
            errors, wrong, score = fitted(degree, C)
            Cs = sorted({*price.steps, C})
            training, validation = np.transpose([fitted(degree, each)[0] for each in Cs])
            plots.curved_sides(left, at, score(on_grid[degree]))
            plots.mark(left, train.X[wrong], plots.CROSS)
            plots.line(right, Cs, training, plots.GREY, ls="--")
            plots.line(right, Cs, validation, plots.PURPLE)
            plots.dot(right, [C, C], errors, ls=":", lw=1)
            handle(right, (C, errors[1]), x="C")
            return Readout(
                {"training error": f"{errors[0]:.1f}%", "validation error": f"{errors[1]:.1f}%"},
                f"{features[degree][0].shape[1]} features. "
                f"The true boundary's own validation error is {floor:.1%}.",
            )

        return draw

    return Lab(
        setup,
        "First: a boundary fitted to 80 noisy points, and the wave that they really follow. "
        "Second: its error against C, on those points and on 400 others.",
        size=(7, 3.5),
        degree=slider("degree", degrees[0], degrees[-1], 1, 1, play=True),
        C=price,
    )


def five_folds() -> Lab:
    """Each fold in turn is held out, and judges a model of degree 9 trained on the other four."""
    data = datasets.wave(80, seed=6)
    F, fold_of = polynomial_features(data.X, 9), folds(data.y)

    def setup(fig: Figure) -> Draw:
        left, right = plots.panels(fig, 1, 1.15, stacked=2.7)
        plots.points(left, data, pad=0.03, size=3)
        left.set_title("Held-out points are drawn large")
        plots.key(left, "held out and misclassified", **plots.CROSS)
        for f in range(5):
            blocks = [plots.PURPLE if k == f else plots.PALE for k in range(5)]
            right.barh(f, 15.4, 0.6, left=16 * np.arange(5) - 0.2, color=blocks, alpha=0.45)
        right.set(xlim=(-2, 81), ylim=(4.6, -0.6), xticks=16 * np.arange(5) + 7.5)
        right.set(xticklabels=range(5), xlabel="the 80 rows, in five folds", ylabel="round")
        right.set_title("Grey folds train, the purple one judges")
        plots.legend(fig)
        at = plots.grid(left, 64)
        F_grid = polynomial_features(at, 9)

        @lru_cache(maxsize=100)
        def judged(f: int, C: float) -> tuple[np.ndarray, np.ndarray]:
            """The held-out mistakes, and the grid's scores."""
            held = fold_of == f
            score = _scorer(F[~held], data.y[~held], C)
            return held & streets.misclassified(data.y, score(F)), score(F_grid)

        def draw(fold: int, C: float) -> Readout:
            (wrong, z), held = judged(fold, C), fold_of == fold
            counts = [judged(f, C)[0].sum() for f in range(fold + 1)]
            tally = [
                (16 * f + 15 * (k + 0.5) / n, f) for f, n in enumerate(counts) for k in range(n)
            ]
            plots.curved_sides(left, at, z)
            plots.examples(left, data.X[held], data.y[held], size=8)
            plots.mark(left, data.X[wrong], {**plots.CROSS, "ms": 11})
            plots.mark(right, np.reshape(tally, (-1, 2)), {**plots.CROSS, "ms": 5})
            plots.dot(right, -2, fold, clip_on=False)
            handle(right, (-2, fold), y="fold")
            seen = np.sum(fold_of <= fold)
            return Readout(
                {
                    "wrong in this fold": f"{wrong.sum()} of {held.sum()}",
                    "wrong so far": f"{len(tally)} of {seen}",
                },
                f"That is an error of {len(tally) / seen:.1%} so far.",
            )

        return draw

    return Lab(
        setup,
        "First: a boundary trained on four folds, and the points of the fifth that judge it. "
        "Second: five rounds, each holding out another fold, with a cross for each mistake so far.",
        size=(7, 3.5),
        fold=slider("held-out fold", 0, 4, 0, 1, play=True),
        C=log_slider("price of error C", 0.001, 1000, 10, per_decade=1),
    )


def show_bias_and_variance() -> None:
    """The boundaries that three models draw from each of eight training sets."""
    models = [("high bias", 1, 10), ("in between", 3, 10), ("high variance", 9, 10_000)]

    def setup(fig: Figure) -> None:
        for ax, (name, degree, C) in zip(plots.panels(fig, 1, 1, 1), models, strict=True):
            ax.set(xlim=(-1, 1), ylim=(-1, 1), xticks=[], yticks=[])
            ax.set_title(f"{name}\ndegree {degree}, C = {C:,}")
            at = plots.grid(ax, 90)
            F_grid = polynomial_features(at, degree)
            for seed in range(8):
                data = datasets.wave(80, seed)
                score = _scorer(polynomial_features(data.X, degree), data.y, C)
                plots.curve(ax, at, score(F_grid), lw=0.8, alpha=0.6)
            _true_wave(ax)
        plots.key(ax, "fitted to one training set", color=plots.INK, lw=0.8)
        plots.legend(fig)

    picture(
        setup,
        "Eight boundaries in each of three panels. Straight ones all miss the wave in much the "
        "same way. At degree 3 they follow it. At degree 9 each swerves in its own way.",
        size=(7, 2.9),
    )


def show_error_curves(Cs: list[float], training: np.ndarray, held_out: np.ndarray) -> None:
    """Training and cross-validation error against C."""

    def setup(fig: Figure) -> None:
        ax = fig.subplots()
        ax.plot(Cs, 100 * np.asarray(training), "s--", color=plots.GREY, label="training")
        ax.plot(Cs, 100 * held_out, "o-", color=plots.PURPLE, label="cross-validation")
        ax.plot(Cs[held_out.argmin()], 100 * held_out.min(), label="chosen", **plots.STAR)
        plots.log_axis(ax, "x")
        ax.set(xlabel="C", ylabel="error (%)")
        plots.legend(fig)

    picture(
        setup,
        "Two error curves against C. Training error falls as C grows. Cross-validation error "
        "falls and then rises again, and a star marks its lowest point.",
    )
