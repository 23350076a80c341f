"""Chapter 2: how probable the data is."""

import numpy as np
from matplotlib.figure import Figure

from .. import plots
from ..controls import menu, slider
from ..live import Draw, Lab, Readout, handle, number
from ..logistic import sigmoid
from .flights import Flights, w_and_b
from .surfaces import surface

__all__ = ["coin", "likelihood_surface"]


def coin() -> Lab:
    """The likelihood of a coin's chance of heads, and its logarithm."""
    ps = np.linspace(0.001, 0.999, 500)

    def setup(fig: Figure, tosses: tuple[int, int]) -> Draw:
        heads, tails = tosses
        left, right = plots.panels(fig, 1, 1)

        def log_likelihood(p: np.ndarray | float) -> np.ndarray:
            return np.asarray(heads * np.log(p) + tails * np.log(1 - p))

        curve = log_likelihood(ps)
        left.plot(ps, np.exp(curve), color=plots.GREY)
        right.plot(ps, curve, color=plots.GREY)
        left.set(title="Likelihood", ylabel="probability of these tosses")
        left.yaxis.set_major_formatter(lambda value, _: number(value))
        right.set(title="Log-likelihood", ylabel="its natural logarithm")
        right.set_ylim(1.05 * log_likelihood(np.array([0.02, 0.98])).min(), 0.02 * sum(tosses))
        for ax in (left, right):
            ax.set(xlim=(0, 1), xlabel="chance of heads p")

        def draw(p: float) -> Readout:
            value = float(log_likelihood(p))
            for ax, height in [(left, np.exp(value)), (right, value)]:
                plots.line(ax, [p, p], [ax.get_ylim()[0], height], ls=":", lw=1)
                plots.dot(ax, p, height, ms=9)
                handle(ax, (p, height), x="p")
            return Readout(
                {"likelihood": number(np.exp(value)), "log-likelihood": number(value, 4)},
                f"That is {heads} factors of {number(p)} and {tails} of {number(1 - p)}.",
            )

        return draw

    tosses = {f"{h} heads, {t} tails": (h, t) for h, t in [(7, 3), (70, 30), (2, 8), (3, 0)]}
    return Lab(
        setup,
        "The likelihood of a run of coin tosses, and its logarithm, against the chance of heads. "
        "A dot on each marks the chosen chance.",
        size=(7, 2.75),
        p=slider("chance of heads p", 0.02, 0.98, 0.5, 0.01),
        tosses=menu("tosses", tosses),
    )


def likelihood_surface() -> Lab:
    """One curve in the first panel is one point in the second."""
    flights = Flights()
    degrees, y = flights.data.X[:, 0], flights.y

    def setup(fig: Figure) -> Draw:
        left, right = plots.panels(fig, 5, 4)
        flights.draw_outcomes(left)
        left.set_title("A stick for each flight's outcome")
        levels = [-60, -35, -22, -15, -12, -10.5]
        surface(
            right, lambda w, b: -len(y) * flights.costs(w, b), flights.wlim, flights.blim, levels
        )
        right.set_title("Log-likelihood ℓ(w, b)")
        right.plot(*flights.best, label="the peak", **plots.STAR)
        plots.key(left, "shortest stick", color=plots.PURPLE, lw=6, alpha=0.4)
        plots.legend(fig)

        def draw(w: float, b: float) -> Readout:
            p = sigmoid(flights.score((w, b), degrees))
            happened, at = np.where(y == 1, p, 1 - p), degrees + 0.3 * (y - 0.5)
            i = happened.argmin()
            plots.segments(left, at[i], 1 - y[i], at[i], p[i], plots.PURPLE, lw=7, alpha=0.4)
            for c, style in [(0, ":"), (1, "-")]:
                x, colour = at[y == c], plots.CLASS_COLOURS[c]
                plots.segments(left, x, 1 - c, x, p[y == c], colour, lw=1.4, ls=style)
            flights.draw_curve(left, (w, b))
            plots.dot(right, w, b, ms=9)
            handle(right, (w, b), x="w", y="b")
            flights.draw_grips(left, w, b)
            return Readout(
                {
                    "log-likelihood": number(np.log(happened).sum(), 4),
                    "likelihood": number(happened.prod()),
                },
                f"The shortest stick is {number(happened[i])}, for a flight at "
                f"{degrees[i]:.0f} °F.",
            )

        return draw

    return Lab(
        setup,
        "First: a sigmoid over the flights, with a stick for the probability that it gives each "
        "flight's outcome. Second: a map of the log-likelihood, one hill, with a dot at (w, b).",
        **w_and_b(-0.5, -0.5),
    )
