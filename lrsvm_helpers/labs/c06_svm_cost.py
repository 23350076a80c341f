"""Chapter 6: from the log loss to the hinge."""

from functools import lru_cache, partial

import numpy as np
from matplotlib.figure import Figure

from .. import datasets, descent, exercises, plots, svm
from ..controls import slider
from ..exercises.checker import Function
from ..live import Draw, Lab, Readout, handle, number, picture
from ..logistic import log_loss, sigmoid, softplus, with_ones
from ..solvers.margin import fit_svm
from ..solvers.newton import fit_logistic
from . import streets
from .learner import Trainee

__all__ = ["cost_tradeoff", "morph", "show_two_hinges", "subgradient_descent"]


def show_two_hinges() -> None:
    """cost1 and cost0 over the log losses that they replace."""

    def setup(fig: Figure) -> None:
        z = np.linspace(-3, 3, 121)
        for ax, y, name in zip(plots.panels(fig, 1, 1), (1, 0), ("cost₁", "cost₀"), strict=True):
            ax.plot(z, log_loss(z, y), color=plots.GREY, ls="--", label="log loss")
            ax.plot(z, svm.hinge(z, y), color=plots.INK, label="hinge")
            ax.set(title=f"{name}(z), for y = {y}", xlabel="score z", ylabel="loss")
        plots.legend(fig)

    picture(
        setup,
        "For y = 1 the hinge falls in a straight line to zero at z = 1 and stays there, while the "
        "log loss only nears zero. For y = 0 both are mirrored.",
    )


def _fit_blend(A: np.ndarray, C: float, k: float, t: float, start: np.ndarray) -> np.ndarray:
    """Minimise C * sum of softplus(k (t - s z)) / k + 1/2 |w|^2, where A @ beta is s z."""
    is_weight = np.array([1.0, 1.0, 0.0])

    def hessian(beta: np.ndarray) -> np.ndarray:
        p = sigmoid(k * (t - A @ beta))
        return (C * k * p * (1 - p) * A.T) @ A + np.diag(is_weight)

    return descent.newton(
        lambda beta: C * softplus(k * (t - A @ beta)).sum() / k + is_weight @ beta**2 / 2,
        lambda beta: is_weight * beta - C * sigmoid(k * (t - A @ beta)) @ A,
        hessian,
        start,
    ).betas[-1]


def morph() -> Lab:
    """Bend the log loss into the hinge, refitting at each stage."""
    C, sz = 0.01, np.linspace(-2, 4, 91)

    def setup(fig: Figure) -> Draw:
        if plots.narrow(fig):
            fig.set_figheight(7.2)
            left, right = fig.subplots(2, height_ratios=[1, 4])
        else:
            left, right = plots.panels(fig, 1, 2.6)
        left.plot(sz, log_loss(sz, 1), color=plots.PURPLE, ls=":", label="logistic")
        left.plot(sz, svm.hinge(sz, 1), color=plots.GREEN, ls="--", label="SVM")
        left.set(xlabel="signed score sz", ylabel="loss")
        data = plots.long_points(right, datasets.penguins("Gentoo"), pad=0.06, size=3.5)
        A = (2 * data.y - 1)[:, None] * with_ones(data.X)
        soft, hard = fit_logistic(data.X, data.y, 1 / C).beta, fit_svm(data.X, data.y, C).beta
        plots.boundary(right, soft, color=plots.PURPLE, ls=":")
        plots.boundary(right, hard, color=plots.GREEN, ls="--")
        plots.key(left, "blend", color=plots.INK)
        plots.key(right, "pulls on the line", **plots.SMALL_RING)
        plots.legend(fig)

        def draw(t: float) -> Readout:
            k = 100**t
            beta = _fit_blend(A, C, k, t, (1 - t) * soft + t * hard)
            pulling = sigmoid(k * (t - A @ beta)) > 0.001
            plots.line(left, sz, softplus(k * (t - sz)) / k)
            plots.dot(left, t, np.log(2) / k)
            handle(left, (t, np.log(2) / k), x="t")
            plots.sides(right, beta)
            plots.mark(right, data.X[pulling], plots.SMALL_RING)
            return Readout(
                {"birds that pull": f"{pulling.sum()} of {len(A)}"},
                "A bird counts if the loss slopes by more than 0.001 at its score.",
            )

        return draw

    return Lab(
        setup,
        "First: a loss that can be bent from the smooth log loss into the cornered hinge. Second: "
        "the boundary that it fits to the penguins, with a ring on each bird that pulls on it.",
        size=(7, 2.6),
        t=slider("log loss → hinge, τ", 0, 1, 0, 0.02, play=True),
    )


def cost_tradeoff() -> Lab:
    """C sets the exchange rate between small weights and small hinge losses."""
    data, price = datasets.penguins().standardised(), streets.c_slider(0.001, 0.1, 100)

    @lru_cache(maxsize=100)
    def fitted(C: float) -> tuple[np.ndarray, float, float]:
        fit = fit_svm(data.X, data.y, C)
        return fit.beta, svm.hinge(fit.decision_function(data.X), data.y).sum(), fit.w @ fit.w / 2

    def setup(fig: Figure) -> Draw:
        left, right = plots.panels(fig, 1, 1, stacked=2.7)
        plots.points(left, data, size=3.5)
        plots.key(left, "misclassified", **plots.CROSS)
        _, hinges, penalties = zip(*map(fitted, price.steps), strict=True)
        right.plot(price.steps, hinges, color=plots.PURPLE, label="sum of hinges")
        right.plot(price.steps, penalties, color=plots.GREEN, ls="--", label="½‖w‖²")
        plots.log_axis(right, "x")
        plots.log_axis(right, "y")
        right.set(xlabel="C", ylabel="size at the optimum")
        plots.legend(fig)

        def draw(C: float) -> Readout:
            beta, hinges, penalty = fitted(C)
            wrong = streets.misclassified(data.y, with_ones(data.X) @ beta)
            plots.street(left, beta)
            plots.mark(left, data.X[wrong], {**plots.CROSS, "ms": 6, "mew": 0.8})
            plots.dot(right, [C, C], [penalty, hinges], ls=":", lw=1)
            handle(right, (C, hinges), x="C")
            return Readout(
                {"sum of hinges": f"{hinges:.1f}", "½‖w‖²": number(penalty)},
                f"The cost is {number(C * hinges + penalty)}. "
                f"{wrong.sum()} of {len(wrong)} birds are misclassified.",
            )

        return draw

    return Lab(
        setup,
        "First: the SVM's boundary on the penguins, between dashed lines at z = −1 and z = 1. "
        "Second: the sum of hinges and the penalty term against C. One falls as the other rises.",
        C=price,
    )


def subgradient_descent(subgradient: Function | None = None) -> Lab:
    """Train with subgradient(beta, X_hat, y, C), the learner's if it is written."""
    trainee = Trainee(exercises.subgradient, subgradient, svm.subgradient)
    data = datasets.penguins().standardised()
    X_hat, y = with_ones(data.X), data.y
    exact = lru_cache(maxsize=100)(partial(fit_svm, data.X, y))

    def setup(fig: Figure) -> Draw:
        left, right = plots.panels(fig, 1, 1, stacked=2.7)
        plots.points(left, data, size=3.5)
        plots.log_axis(right, "y")
        right.axhline(1, color=plots.GREEN, ls="-.", label="exact optimum")
        right.set(xlim=(-2, streets.MOST_STEPS + 2), xlabel="step")
        right.set(ylim=(0.8, 300), ylabel="cost ÷ lowest cost")
        plots.key(right, "descent", color=plots.INK)
        plots.legend(fig)

        def draw(C: float, rate: float, steps: int) -> Readout:
            slope, whose = trainee.adopt()
            betas = descent.subgradient_descent(
                lambda beta, rate: beta - rate * slope(beta, X_hat, y, C), np.zeros(3), rate, steps
            )
            best = exact(C)
            costs = np.array([svm.objective(beta, X_hat, y, C) for beta in betas])
            ratios = costs / best.objective
            plots.street(left, betas[-1])
            plots.boundary(left, best.beta, color=plots.GREEN, ls="-.")
            plots.line(right, np.arange(steps + 1), ratios, lw=1.2)
            plots.dot(right, steps, ratios[-1])
            handle(right, (steps, ratios[-1]), x="steps")
            uphill = np.sum(np.diff(costs) > 1e-12)
            return Readout(
                {"cost": number(costs[-1]), "lowest cost": number(best.objective)},
                f"Steps that went uphill: {uphill} of {steps}.\n{whose}",
            )

        return draw

    return streets.training_lab(
        trainee,
        setup,
        "Subgradient descent on two penguin species. First: its boundary beside the exact one. "
        "Second: its cost at each step so far, closing in on the lowest.",
        C=0.1,
    )
