"""Chapter 11: a multiplier as a price, the alphas as forces, and SMO one pair at a time."""

from copy import deepcopy
from dataclasses import replace

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .. import datasets, plots
from ..controls import slider
from ..live import Draw, Lab, Readout, handle, number
from ..logistic import with_ones
from ..solvers.margin import fit_svm
from ..solvers.smo import Dual, smo
from ..svm import objective
from . import streets

__all__ = ["forces", "price_of_a_rule", "smo_steps"]

_ARROW = 6  # an arrow's length for each unit of alpha
_SMO_C = 0.2


def _rounded(value: float) -> str:
    return number(round(value, 3), 4)


def price_of_a_rule() -> Lab:
    """The two-point SVM, with its rule w >= 1 replaced by a price."""

    def lagrangian(w: np.ndarray, alpha: np.ndarray | float) -> np.ndarray:
        return w**2 / 2 + alpha * (2 - 2 * w)

    def setup(fig: Figure) -> Draw:
        left, right = plots.panels(fig, 1.2, 1)
        w = np.linspace(-0.5, 2.5, 61)
        left.axvspan(-0.5, 1, color=plots.PALE, alpha=0.4, lw=0)
        left.text(-0.4, -0.15, "breaks the rule")
        left.plot(w, w**2 / 2, color=plots.GREY, ls="--", label="cost ½w²")
        plots.key(left, "F = cost + fine", color=plots.PURPLE)
        left.plot(1, 0.5, label="lowest cost allowed", **plots.STAR)
        left.set(xlim=(-0.5, 2.5), ylim=(-0.2, 1.6), xlabel="weight w")
        right.axhline(0.5, color=plots.GREEN, lw=1, ls=":")
        right.text(0, 0.52, "lowest cost allowed", color=plots.GREEN)
        right.set(xlim=(-0.04, 1.04), ylim=(-0.05, 0.8), xlabel="price α", ylabel="bottom of F")
        plots.legend(fig)

        def draw(alpha: float) -> Readout:
            prices = np.linspace(0, alpha, 40)
            bottoms = lagrangian(2 * prices, prices)
            plots.line(left, w, lagrangian(w, alpha), plots.PURPLE, lw=2)
            plots.dot(left, 2 * alpha, bottoms[-1], plots.PURPLE)
            plots.line(right, prices, bottoms, plots.PURPLE, lw=2)
            plots.dot(right, alpha, bottoms[-1], plots.PURPLE)
            handle(right, (alpha, bottoms[-1]), x="alpha")
            if alpha < 0.5:
                verdict = "The price is too low: it pays to break the rule."
            elif alpha > 0.5:
                verdict = "The price is too high: it pays to go beyond the rule."
            else:
                verdict = "At this price the best w keeps the rule, with nothing to spare."
            figures = {"bottom of F": _rounded(bottoms[-1]), "at w": _rounded(2 * alpha)}
            return Readout(figures, verdict)

        return draw

    return Lab(
        setup,
        "First: the cost of a two-point SVM, and the same bowl tilted by a fine for breaking the "
        "rule. Second: the height of the tilted bowl's bottom, at each price up to this one.",
        alpha=slider("price α", 0, 1, 0.15, 0.01),
    )


def _frame(ax: Axes, data: datasets.Dataset) -> None:
    plots.points(ax, data, size=6)
    ax.set(xlim=(-0.5, 9), ylim=(-0.7, 6.7))


def forces() -> Lab:
    """Each alpha as a push on the street, and against its point's signed score."""
    groups = datasets.two_groups()
    moving = (groups.X == (6.5, 4.5)).all(axis=1)
    fixed = replace(groups, X=groups.X[~moving], y=groups.y[~moving])

    def setup(fig: Figure) -> Draw:
        left, right = plots.panels(fig, 1.35, 1)
        _frame(left, fixed)
        streets.status_keys(left)
        plots.key(left, "push", color=plots.PURPLE, lw=2.2)
        right.set(xlim=(-3, 5), ylim=(-0.04, 0.56), xlabel="signed score sz", ylabel="force α")
        right.set(xticks=range(-3, 6))
        plots.legend(fig, 6)

        def draw(C: float, x1: float, x2: float) -> Readout:
            X, y = np.vstack([fixed.X, (x1, x2)]), np.append(fixed.y, 1)
            fit, s = fit_svm(X, y, C), 2 * y - 1
            z, alpha, across = fit.decision_function(X), fit.alpha, fit.w / np.hypot(*fit.w)
            plots.street(left, fit.beta)
            for i in np.flatnonzero(alpha > 1e-6):
                push = -_ARROW * alpha[i] * s[i] * across
                plots.arrow(left, X[i], push, plots.PURPLE)  # an orange head would pass for a point
            plots.line(left, x1, x2, **plots.class_style(1, 6))
            streets.mark_places(left, X, y, z)
            handle(left, (x1, x2), x="x1", y="x2")
            plots.line(right, [-3, 1, 1, 5], [C, C, 0, 0], plots.GREY, lw=1)
            plots.examples(right, np.column_stack([s * z, alpha]), y)
            left.text(x1 + 0.35, x2 + 0.35, "A")
            right.text(s[-1] * z[-1] + 0.15, alpha[-1] + 0.015, "A", clip_on=True)
            totals = [_rounded(alpha[y == c].sum()) for c in (0, 1)]
            return Readout(
                {"A's force α": _rounded(alpha[-1]), "A's signed score": _rounded(z[-1])},
                f"Class 0 pushes with {totals[0]} in all, and class 1 with {totals[1]}.",
            )

        return draw

    return Lab(
        setup,
        "First: twelve points and their street, with an arrow for each point's push on it. Second: "
        "each point's force against its signed score. They all lie on one step.",
        C=streets.c_slider(0.02, 0.5, 0.5),
        x1=slider("A's x₁", 0, 8.5, 6.5, 0.1),
        x2=slider("A's x₂", 0, 6, 4.5, 0.1),
    )


def _draw_wishes(ax: Axes, dual: Dual, y: np.ndarray) -> None:
    """Each row's wanted bias, and a stroke over the other biases that would also content it."""
    rows, free = np.arange(len(y)), dual.free()
    far = np.where(dual.signed < dual.high, 100, -100)
    plots.segments(ax, rows[~free], dual.wanted[~free], rows[~free], far[~free], plots.GREY, lw=1)
    plots.examples(ax, np.column_stack([rows, dual.wanted]), y)
    plots.mark(ax, np.column_stack([rows, dual.wanted])[dual.signed != 0], plots.RING)
    low, high = dual.falling().min(), dual.rising().max()
    plots.fill(ax, np.array([(-1, low), (12, low), (12, high), (-1, high)]), plots.PURPLE, 0.15)


def smo_steps() -> Lab:
    """The course's own SMO, stopped after any number of steps."""
    data = datasets.two_groups()
    X, y = data.X, data.y
    live = Dual.start(y, _SMO_C)
    history: list[tuple[list[int], Dual]] = [([], deepcopy(live))]
    history += [(list(pair), deepcopy(live)) for pair in smo(X @ X.T, live, tolerance=0.01)]

    def setup(fig: Figure) -> Draw:
        left, right = plots.panels(fig, 1.2, 1)
        _frame(left, data)
        for row, place in enumerate(X):
            left.annotate(str(row), place, (7.5, -1), textcoords="offset points", size=8)
        plots.key(left, "α > 0", **plots.RING)
        plots.key(left, "latest pair", color=plots.PURPLE)
        plots.key(right, "disagreement", color=plots.PURPLE, alpha=0.15, lw=7)
        right.set(xlim=(-0.7, 11.7), ylim=(-6, 1.6), xticks=range(len(y)))
        right.set(xlabel="row", ylabel="bias wanted")
        plots.legend(fig)

        def draw(step: int) -> Readout:
            pair, dual = history[step]
            w, b = dual.signed @ X, (dual.rising().max() + dual.falling().min()) / 2
            beta, value = np.append(w, b), np.abs(dual.signed).sum() - w @ w / 2
            plots.street(left, beta)
            plots.line(left, X[pair, 0], X[pair, 1], plots.PURPLE, lw=2)
            plots.mark(left, X[dual.signed != 0], plots.RING)
            _draw_wishes(right, dual, y)
            plots.line(right, [-1, 12], [b, b], lw=1)
            said = "Every α is 0, so w = 0 and there is no street yet."
            if pair:
                moved = dual.signed[pair[0]] - history[step - 1][1].signed[pair[0]]
                said = f"Row {pair[0]} rose and row {pair[1]} fell, by t = {number(moved, 2)}."
            cost = objective(beta, with_ones(X), y, _SMO_C)
            return Readout(
                {"dual D": f"{value:.3f}", "cost": f"{cost:.3f}"},
                f"{said} Disagreement: {_rounded(max(dual.disagreement(), 0))}.",
            )

        return draw

    return Lab(
        setup,
        "First: twelve numbered points, the pair that SMO last changed, and the street so far. "
        "Second: the bias that each row wants, with a band that shows how far they disagree.",
        step=slider("step", 0, len(history) - 1, 1, 1, play=True),
    )
