"""Chapter 7: the streets that the SVM finds."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .. import datasets, exercises, plots
from ..controls import log_slider, menu, slider
from ..descent import subgradient_descent
from ..exercises.checker import Function
from ..live import Draw, Lab, Readout, handle, number
from ..logistic import sigmoid, with_ones
from ..solvers.margin import fit_svm
from ..solvers.newton import fit_logistic
from ..svm import subgradient
from . import streets
from .learner import Trainee

__all__ = ["logistic_meets_svm", "outlier", "penguin_street", "train_svm"]


def _weights(beta: np.ndarray) -> str:
    w1, w2, b = (number(round(value, 3)) for value in beta)
    return f"w = ({w1}, {w2}), b = {b}."


def _penguin_axes(fig: Figure, other: str) -> tuple[Axes, datasets.Dataset]:
    if plots.narrow(fig):
        fig.set_figheight(6)
    ax = fig.subplots()
    return ax, plots.long_points(ax, datasets.penguins(other), pad=0.03)


def outlier() -> Lab:
    """Eight tidy points and one that can be moved."""

    def setup(fig: Figure) -> Draw:
        ax = fig.subplots()
        plots.points(ax, datasets.two_columns(), size=6)
        ax.set(xlim=(-2.5, 8.5), ylim=(-0.4, 6.4))
        streets.status_keys(ax)
        plots.legend(fig)

        def draw(C: float, x1: float, x2: float) -> Readout:
            data = datasets.two_columns((x1, x2))
            fit = fit_svm(data.X, data.y, C)
            plots.street(ax, fit.beta)
            plots.line(ax, x1, x2, **plots.class_style(1, 6))
            ax.text(x1 + 0.4, x2, "outlier", va="center")
            handle(ax, (x1, x2), x="x1", y="x2")
            places = streets.mark_places(ax, data.X, data.y, fit.decision_function(data.X))
            return Readout(
                {"street width": streets.width(fit.w), **places.figure},
                f"{places} {_weights(fit.beta)}",
            )

        return draw

    return Lab(
        setup,
        "Two columns of points and one outlier of class 1 below the left column. At a small C the "
        "street stays wide and upright and the outlier is on the wrong side.",
        size=(7, 3.75),
        C=streets.c_slider(0.01, 0.1),
        x1=slider("outlier x₁", 0, 7, 1, 0.1),
        x2=slider("outlier x₂", 0, 6, 1, 0.1),
    )


def penguin_street() -> Lab:
    """The soft margin on real data."""

    def setup(fig: Figure, other: str) -> Draw:
        ax, data = _penguin_axes(fig, other)
        streets.status_keys(ax)
        plots.legend(fig)

        def draw(C: float) -> Readout:
            fit = fit_svm(data.X, data.y, C)
            z = fit.decision_function(data.X)
            nearest = np.min((2 * data.y - 1) * z) / np.hypot(*fit.w)
            plots.street(ax, fit.beta)
            places = streets.mark_places(ax, data.X, data.y, z)
            return Readout(
                {"street width": f"{streets.width(fit.w)} mm", **places.figure},
                f"{places} Smallest signed distance {number(nearest, 2)} mm.",
            )

        return draw

    return Lab(
        setup,
        "The SVM's street between two penguin species. The birds on its edges, inside it or on "
        "the wrong side are marked. None of the others pulls on it.",
        C=streets.c_slider(0.001, 0.03),
        other=menu("Adelie against", {name: name for name in ("Gentoo", "Chinstrap")}),
    )


def logistic_meets_svm() -> Lab:
    """As the penalty fades, the exact logistic fit turns into the widest street's middle."""

    def setup(fig: Figure) -> Draw:
        ax, data = _penguin_axes(fig, "Gentoo")
        widest = fit_svm(data.X, data.y, 1e4)
        plots.band(ax, widest.beta, -1, 1, plots.GREEN, 0.25)
        plots.key(ax, "widest street", color=plots.GREEN, alpha=0.25, lw=7)
        plots.key(ax, "logistic boundary", color=plots.INK)
        plots.key(ax, "pulls hardest", **plots.SMALL_RING)
        plots.legend(fig)

        def draw(lam: float) -> Readout:
            fit = fit_logistic(data.X, data.y, lam)
            sz = (2 * data.y - 1) * fit.decision_function(data.X)
            nearest, pulls = sz.min() / np.hypot(*fit.w), np.sort(sigmoid(-sz))[::-1]
            count = np.searchsorted(np.cumsum(pulls), 0.9 * pulls.sum()) + 1
            plots.boundary(ax, fit.beta, lw=1.4)
            plots.mark(ax, data.X[np.argsort(sz)[:count]], plots.SMALL_RING)
            verdict = (
                f"That is {nearest * np.hypot(*widest.w):.0%} of the best possible."
                if nearest > 0
                else "It is negative, so some bird is on the wrong side."
            )
            return Readout(
                {"smallest signed distance": f"{number(nearest)} mm"},
                f"{verdict} The {count} ringed birds supply nine tenths of the pull.",
            )

        return draw

    return Lab(
        setup,
        "The logistic boundary between Adelie and Gentoo penguins, crossing the widest street at "
        "an angle. Rings mark the birds that pull on it hardest.",
        lam=log_slider("penalty λ", 1e-6, 1000, 100, per_decade=5),
    )


def train_svm(step: Function | None = None) -> Lab:
    """Train with step(beta, X_hat, y, C, learning_rate), the learner's if it is written."""

    def ours(beta: np.ndarray, X: np.ndarray, y: np.ndarray, C: float, rate: float) -> np.ndarray:
        return beta - rate * subgradient(beta, X, y, C)

    trainee, data = Trainee(exercises.street_step, step, ours), datasets.penguins().standardised()
    X_hat, y = with_ones(data.X), data.y

    def setup(fig: Figure) -> Draw:
        left, right = plots.panels(fig, 1.2, 1, stacked=2.7)
        plots.points(left, data, size=3.5)
        plots.key(left, "pushes on the street: sz < 1", **plots.SMALL_RING)
        right.set(xlim=(-2, streets.MOST_STEPS + 2), xlabel="step")
        right.set(ylim=(0, 230), ylabel="birds that push")
        plots.legend(fig)

        def draw(C: float, rate: float, steps: int) -> Readout:
            move, whose = trainee.adopt()
            betas = subgradient_descent(
                lambda beta, rate: move(beta, X_hat, y, C, rate), np.zeros(3), rate, steps
            )
            pushing = (2 * y - 1) * (betas @ X_hat.T) < 1
            counts = pushing.sum(axis=1)
            plots.street(left, betas[-1])
            plots.mark(left, data.X[pushing[-1]], plots.SMALL_RING)
            plots.line(right, np.arange(steps + 1), counts, lw=1.2)
            plots.dot(right, steps, counts[-1])
            handle(right, (steps, counts[-1]), x="steps")
            return Readout(
                {"birds that push": str(counts[-1]), "street width": streets.width(betas[-1, :2])},
                f"{_weights(betas[-1])}\n{whose}",
            )

        return draw

    return streets.training_lab(
        trainee,
        setup,
        "First: a street in training between two penguin species, with a ring on each bird that "
        "pushes on it. Second: how many birds pushed at each step so far.",
        C=0.1,
    )
