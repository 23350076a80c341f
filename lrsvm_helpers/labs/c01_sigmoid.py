"""Chapter 1: from a score to a probability."""

import numpy as np
from matplotlib.cm import ScalarMappable
from matplotlib.colors import BoundaryNorm, ListedColormap, to_rgba_array
from matplotlib.figure import Figure

from .. import datasets, plots
from ..controls import slider
from ..live import Draw, Lab, Readout, handle, number, picture
from ..logistic import sigmoid, with_ones
from .flights import DEGREES, Flights, w_and_b

__all__ = [
    "odds",
    "probability_field",
    "show_sigmoid",
    "show_straight_line",
    "sigmoid_curve",
    "two_bells",
]


def show_straight_line() -> None:
    """Least squares on 0/1 labels."""

    def setup(fig: Figure) -> None:
        ax, data, ends = fig.subplots(), datasets.challenger(), np.array([28, 90])
        plots.outcomes(ax, data, (28, 90))
        ax.plot(ends, np.polyval(np.polyfit(data.X[:, 0], data.y, 1), ends), color=plots.INK)
        for span in [(1, 1.9), (-0.6, 0)]:
            ax.axhspan(*span, color=plots.PALE, alpha=0.3, lw=0)
        ax.text(89, 1.55, "above 1: not a probability", color="#555555", ha="right")
        ax.text(34, -0.38, "below 0: not a probability", color="#555555")
        ax.axvline(31, color=plots.GREY, ls=":")
        ax.text(31.6, 0.3, "the forecast,\n31 °F")
        ax.set(ylim=(-0.6, 1.9), ylabel="label, and the line's value")
        plots.legend(fig)

    picture(
        setup,
        "Distress (1) or none (0) against launch temperature for 23 flights. The least-squares "
        "line rises above 1 in the cold and falls below 0 in the warmth.",
    )


def show_sigmoid() -> None:
    """The curve and its slope."""

    def setup(fig: Figure) -> None:
        ax, z, marked = fig.subplots(), np.linspace(-7, 7, 141), np.array([-6, -2, 0, 2, 6])
        for level in (0, 0.5, 1):
            ax.axhline(level, color=plots.PALE, lw=1)
        ax.plot(z, sigmoid(z) * sigmoid(-z), color=plots.GREEN, ls="--", label="its slope")
        ax.plot(z, sigmoid(z), color=plots.INK, label="the sigmoid σ(z)")
        plots.dot(ax, marked, sigmoid(marked), label="the five values above")
        ax.set(xlim=(-7, 7), yticks=np.linspace(0, 1, 5), xlabel="score z", ylabel="height")
        plots.legend(fig)

    picture(
        setup,
        "The sigmoid rises in an S from nearly 0 to nearly 1, and passes 0.5 at z = 0. Its slope "
        "peaks there, at 0.25, and fades on both sides.",
    )


def sigmoid_curve() -> Lab:
    """The straight score and the curved probability, side by side."""
    flights = Flights()

    def setup(fig: Figure) -> Draw:
        left, right = plots.panels(fig, 2, 3)
        flights.draw_outcomes(right)
        right.axhline(0.5, color=plots.PALE, lw=1)
        right.set_title("The probability p = σ(z)")
        left.axhline(0, color=plots.PALE, lw=1)
        left.set(
            xlim=right.get_xlim(), ylim=(-7.5, 7.5), xlabel=right.get_xlabel(), ylabel="score z"
        )
        left.set_title("The score z = wx + b")
        plots.key(right, "boundary: z = 0, p = 0.5", color=plots.INK, ls="--", lw=1.2)
        plots.legend(fig)

        def draw(w: float, b: float) -> Readout:
            plots.line(left, DEGREES[[0, -1]], flights.score((w, b), DEGREES[[0, -1]]))
            plots.dot(left, [60, 70], [b, w + b])
            handle(left, (60, b), y="b")
            handle(left, (70, w + b), to=lambda _, z: {"w": z - b})
            flights.draw_curve(right, (w, b))
            flights.draw_grips(right, w, b)
            cold, warm = sigmoid(flights.score((w, b), np.array([53, 75])))
            figures = {"p at 53 °F": f"{cold:.2f}", "p at 75 °F": f"{warm:.2f}"}
            if abs(w) < 1e-9:
                return Readout(figures, "With w = 0 temperature is ignored: there is no boundary.")
            crossing = 60 - 10 * b / w
            for ax in (left, right):
                plots.line(ax, [crossing] * 2, ax.get_ylim(), ls="--", lw=1.2)
            return Readout(figures, f"The boundary is at {number(round(crossing, 1), 4)} °F.")

        return draw

    return Lab(
        setup,
        "First: the score is a straight line in temperature. Second: the sigmoid bends it into a "
        "curve between 0 and 1, which passes 0.5 where the score passes 0.",
        **w_and_b(-1.0, 0.5),
    )


def odds() -> Lab:
    """A step in the score multiplies the odds by the same factor, wherever it starts."""

    def setup(fig: Figure) -> Draw:
        left, right = plots.panels(fig, 1, 1)
        left.set(title="The probability", ylabel="p", ylim=(0, 1))
        right.set(title="The odds", ylabel="p / (1 − p)", ylim=(0, 21))
        for ax in (left, right):
            ax.set(xlim=(-3.2, 3.2), xlabel="score z")
        plots.key(left, "at z", color=plots.INK, lw=6, alpha=0.5)
        plots.key(left, "at z + 1", color=plots.PURPLE, lw=6, alpha=0.5)
        plots.legend(fig)

        def draw(z: float) -> Readout:
            zs = np.linspace(-3.2, z + 1, 50)  # no further: what lies ahead is to be predicted
            plots.line(left, zs, sigmoid(zs), plots.GREY)
            plots.line(right, zs, np.exp(zs), plots.GREY)
            p = sigmoid([z, z + 1])
            ratio = p / (1 - p)
            for ax, (before, after) in [(left, p), (right, ratio)]:
                plots.segments(ax, z, 0, z, before, lw=10, alpha=0.5)
                plots.segments(ax, z + 1, 0, z + 1, after, plots.PURPLE, lw=10, alpha=0.5)
                plots.dot(ax, z, before)
                handle(ax, (z, before), x="z")
            return Readout(
                {"p": f"{p[0]:.2f} → {p[1]:.2f}", "odds": f"{ratio[0]:.2f} → {ratio[1]:.2f}"},
                f"The probability rises by {p[1] - p[0]:.2f}. "
                f"The odds are multiplied by {ratio[1] / ratio[0]:.2f}.",
            )

        return draw

    return Lab(
        setup,
        "The probability and the odds against the score, each drawn as far as a pair of bars, "
        "at z and at z + 1.",
        size=(7, 2.75),
        z=slider("score z", -3, 2, 0, 0.1),
    )


def two_bells() -> Lab:
    """Bayes' rule turns two normal densities into a sigmoid, if they are equally wide."""
    x = np.linspace(-6, 6, 81)

    def setup(fig: Figure) -> Draw:
        left, right = plots.panels(fig, 1, 1)
        left.set(xlim=(-6, 6), ylim=(0, 0.47), xlabel="x", ylabel="share × density")
        right.set(xlim=(-6, 6), ylim=(-0.05, 1.05), xlabel="x", ylabel="P(y = 1 | x)")
        left.set_title("Where each class lies")
        right.set_title("Class 1's part of the total height")
        plots.key(left, "class 0", color=plots.BLUE, ls="--")
        plots.key(left, "class 1", color=plots.ORANGE)
        plots.key(left, "Bayes' rule", color=plots.INK)
        plots.key(left, "σ(wx + b)", color=plots.GREEN, lw=6, alpha=0.3)
        plots.legend(fig)

        def draw(gap: float, share: float, width: float) -> Readout:
            def top_at(centre: float, height: float) -> dict[str, float]:
                return {"gap": 2 * centre, "share": height * width * np.sqrt(2 * np.pi)}

            bell0 = (1 - share) * np.exp(-((x + gap / 2) ** 2) / 2) / np.sqrt(2 * np.pi)
            bell1 = share * np.exp(-(((x - gap / 2) / width) ** 2) / 2) / np.sqrt(2 * np.pi) / width
            plots.line(left, x, bell0, plots.BLUE, ls="--")
            plots.line(left, x, bell1, plots.ORANGE)
            w, b = gap, np.log(share / (1 - share))
            plots.line(right, x, sigmoid(w * x + b), plots.GREEN, lw=6, alpha=0.3)
            plots.line(right, x, bell1 / (bell0 + bell1))
            top = gap / 2, share / width / np.sqrt(2 * np.pi)
            plots.dot(left, *top)
            handle(left, top, to=top_at)
            miss = np.abs(bell1 / (bell0 + bell1) - sigmoid(w * x + b)).max()
            return Readout(
                {"Bayes' rule leaves the sigmoid by": f"{miss:.3f}"},
                f"For equal widths the formula gives w = {number(w)} and b = {number(b, 2)}.",
            )

        return draw

    return Lab(
        setup,
        "First: a bell curve for each class. Second: the probability of class 1 by Bayes' rule, "
        "which lies exactly on a sigmoid while the bells are equally wide.",
        gap=slider("gap between centres d", 0, 5, 2, 0.1),
        share=slider("share of class 1", 0.2, 0.8, 0.5, 0.05),
        width=slider("width of bell 1", 0.7, 2, 1, 0.1),
    )


def probability_field() -> Lab:
    """With two features, every line of equal probability is straight."""
    data = datasets.penguins().standardised()
    X_hat = with_ones(data.X)

    def setup(fig: Figure) -> Draw:
        ax = fig.subplots()
        plots.points(ax, data)
        ax.set_xlim((-3.2, 3.2) if plots.narrow(fig) else (-4.5, 4.5))
        plots.key(ax, "boundary", color=plots.INK)
        plots.key(ax, "mistake", **plots.CROSS)
        plots.key(ax, "w, at half size", color=plots.PURPLE, lw=2.2)
        tints = [(plots.BLUE, a) for a in (0.22, 0.15, 0.08)]
        tints += [(plots.ORANGE, a) for a in (0.08, 0.15, 0.22)]
        edges = [0, 0.1, 0.3, 0.5, 0.7, 0.9, 1]
        scale = ScalarMappable(BoundaryNorm(edges, 6), ListedColormap(to_rgba_array(tints)))
        fig.colorbar(scale, ax=ax, label="probability of Chinstrap p")
        plots.legend(fig)

        def draw(w1: float, w2: float, b: float, threshold: float) -> Readout:
            beta, cut = np.array([w1, w2, b]), np.log(threshold / (1 - threshold))
            for z in np.log([1, 7 / 3, 9]):
                plots.band(ax, beta, z, np.inf, plots.ORANGE, 0.08)
                plots.band(ax, beta, -np.inf, -z, plots.BLUE, 0.08)
            plots.boundary(ax, beta, cut)
            said = X_hat @ beta >= cut
            plots.mark(ax, data.X[said != data.y], plots.CROSS)
            plots.arrow(ax, np.zeros(2), beta[:2] / 2, plots.PURPLE)
            handle(ax, beta[:2] / 2, to=lambda x, y: {"w1": 2 * x, "w2": 2 * y})
            return Readout(
                {
                    "Chinstraps missed": f"{np.sum(~said & (data.y == 1))}",
                    "Adelies called Chinstrap": f"{np.sum(said & (data.y == 0))}",
                },
                f"Predict Chinstrap where p ≥ {number(threshold)}, "
                f"that is, where z ≥ {number(cut)}.",
            )

        return draw

    return Lab(
        setup,
        "Two penguin species over straight, parallel bands of probability. The boundary is the "
        "line on which the probability equals the threshold.",
        size=(7, 3.75),
        w1=slider("w₁ (bill length)", -4, 4, 2, 0.1),
        w2=slider("w₂ (bill depth)", -4, 4, -0.5, 0.1),
        b=slider("bias b", -4, 4, 0, 0.1),
        threshold=slider("threshold", 0.05, 0.95, 0.5, 0.05),
    )
