"""Chapter 3: the price of a prediction."""

from functools import lru_cache

import numpy as np
from matplotlib.figure import Figure

from .. import plots
from ..controls import menu, slider, switch
from ..live import Draw, Lab, Readout, handle, number
from ..logistic import log_loss, sigmoid
from .flights import Flights, w_and_b
from .surfaces import START

__all__ = ["cost_shares", "entropy_bars", "loss_race", "price_of_a_prediction", "surprise"]

_LOOKS = {  # each loss's colour and dashes, in the order of _losses
    "cross-entropy": (plots.INK, "-"),
    "squared error": (plots.PURPLE, "--"),
    "absolute error": (plots.GREY, ":"),
}
_RACE_STEPS = 220


def _losses(z: np.ndarray, y: int) -> tuple[np.ndarray, np.ndarray]:
    """Cross-entropy, squared error and absolute error; then their slopes in z."""
    p = sigmoid(z)
    error, bend = p - y, p * (1 - p)
    prices = np.array([log_loss(z, y), error**2, np.abs(error)])
    return prices, np.array([error, 2 * error * bend, (1 - 2 * y) * bend])


def surprise() -> Lab:
    """The price of one forecast, -ln of the probability that it gave to what happened."""

    def setup(fig: Figure, y: int) -> Draw:
        def price(p: np.ndarray | float) -> np.ndarray:
            return -np.log(p if y == 1 else 1 - p)

        ax, ps = fig.subplots(), sigmoid(np.linspace(-9, 9, 200))
        colour = plots.CLASS_COLOURS[y]
        ax.plot(ps, price(ps), color=colour)
        ax.set(title="It rained: the price is −ln p" if y else "It stayed dry: −ln(1 − p)")
        ax.set(xlim=(-0.02, 1.02), ylim=(0, 8.5), xlabel="forecast chance of rain p")
        ax.set_ylabel("price")

        def draw(p: float) -> Readout:
            plots.segments(ax, p, 0, p, price(p), colour, lw=8, alpha=0.4)
            plots.dot(ax, p, price(p), ms=9)
            handle(ax, (p, float(price(p))), x="p")
            given = number(p if y == 1 else 1 - p)
            return Readout({"price": f"{price(p):.2f}"}, f"The forecast gave {given} to the truth.")

        return draw

    return Lab(
        setup,
        "The price of a forecast against its chance of rain. It is zero for a forecast that is "
        "certain and right, and climbs without limit towards one that is certain and wrong.",
        size=(7, 2.6),
        p=slider("chance of rain p", 0.001, 0.999, 0.8, 0.001),
        y=menu("what happened", {"rain (y = 1)": 1, "dry (y = 0)": 0}),
    )


def entropy_bars() -> Lab:
    """The average surprise is the weather's entropy, plus the forecaster's KL divergence."""

    def setup(fig: Figure) -> Draw:
        left, right = plots.panels(fig, 1, 1)
        left.set(title="The surprise on each day", xlabel="share of all days", ylabel="surprise")
        right.set(title="Its average, in two parts", xlabel="forecast p", ylabel="cross-entropy")
        for ax in (left, right):
            ax.set(xlim=(0, 1), ylim=(0, 2.4))
        parts = {"rainy days": plots.ORANGE, "dry days": plots.BLUE}
        for label, colour in (parts | {"entropy": plots.GREY, "KL": plots.PURPLE}).items():
            plots.key(left, label, color=colour, lw=8, alpha=0.5)
        plots.key(left, "average", color=plots.INK, ls="--", lw=1.2)
        plots.legend(fig)

        def draw(q: float, p: float) -> Readout:
            wet, dry = -np.log([p, 1 - p])
            cross = q * wet + (1 - q) * dry
            entropy = -q * np.log(q) - (1 - q) * np.log(1 - q)
            for ax, x0, x1, y0, y1, colour in [
                (left, 0, q, 0, wet, plots.ORANGE),
                (left, q, 1, 0, dry, plots.BLUE),
                (right, p - 0.08, p + 0.08, 0, entropy, plots.GREY),
                (right, p - 0.08, p + 0.08, entropy, cross, plots.PURPLE),
            ]:
                plots.fill(ax, np.array([[x0, y0], [x1, y0], [x1, y1], [x0, y1]]), colour, 0.5)
            for ax, x, name in [(left, q, "q"), (right, p, "p")]:
                plots.line(ax, [0, 1], [cross, cross], ls="--", lw=1.2)
                plots.dot(ax, x, cross)
                handle(ax, (x, cross), x=name)
            figures = {"cross-entropy": cross, "entropy": entropy, "KL": cross - entropy}
            return Readout(
                {label: f"{value:z.3f}" for label, value in figures.items()},
                f"A rainy day's surprise is {wet:.2f}, and a dry day's is {dry:.2f}.",
            )

        return draw

    return Lab(
        setup,
        "First: a block for rainy days and one for dry days, as wide as their share and as tall as "
        "their surprise. Second: the average height, as a bar of entropy with KL on top.",
        size=(7, 2.9),
        q=slider("share of rainy days q", 0.1, 0.9, 0.7, 0.01),
        p=slider("forecast p", 0.1, 0.9, 0.3, 0.01),
    )


def price_of_a_prediction() -> Lab:
    """What one prediction costs under three losses, and how hard each pushes back."""

    def setup(fig: Figure, y: int, curves: bool) -> Draw:
        left, right = plots.panels(fig, 1, 1)
        zs = np.linspace(-6.3, 6.3, 200)
        for (name, (colour, dashes)), price, slope in zip(
            _LOOKS.items(), *_losses(zs, y), strict=True
        ):
            left.plot(zs, price, color=colour, ls=dashes, label=name)
            right.plot(zs, slope, color=colour, ls=dashes, visible=curves)
        right.axhline(0, color=plots.PALE, lw=1, zorder=0)
        left.set(title=f"The price when y = {y}", ylabel="loss", xlabel="score z")
        right.set(title="Its slope: how hard it pushes", ylabel="d loss / dz", xlabel="score z")
        plots.legend(fig)

        def draw(z: float) -> Readout:
            prices, slopes = _losses(np.array(z), y)
            for (colour, _), price, slope, width in zip(
                _LOOKS.values(), prices, slopes, [12, 7, 2.5], strict=True
            ):
                plots.dot(left, z, price, colour)
                plots.segments(right, z, 0, z, slope, colour, lw=width)
                plots.dot(right, z, slope, colour)
            handle(left, (z, prices[0]), x="z")
            shown = [number(round(slope, 3)) for slope in slopes]
            return Readout(
                {"cross-entropy's slope": shown[0], "squared error's slope": shown[1]},
                f"Absolute error's slope is {shown[2]}. At p = {sigmoid(z):.3f} the three prices "
                "are {:.3f}, {:.3f} and {:.3f}.".format(*prices),
            )

        return draw

    return Lab(
        setup,
        "First: three losses against the score. Second: a bar for the slope of each at the chosen "
        "score. Cross-entropy has no ceiling, while squared and absolute error never pass 1.",
        size=(7, 3),
        z=slider("score z", -6, 6, -1, 0.1),
        y=menu("true label", {"y = 1": 1, "y = 0": 0}),
        curves=switch("show every slope"),
    )


@lru_cache(maxsize=1)
def _race(start: float) -> np.ndarray:
    """The score after each step, for a label of 1: a row for each of the two losses."""
    z = np.full((_RACE_STEPS + 1, 2), float(start))
    for step in range(_RACE_STEPS):
        _, slopes = _losses(z[step], 1)
        z[step + 1] = z[step] - slopes.diagonal()  # each loss's slope, at its own score
    return z.T


def loss_race() -> Lab:
    """Two losses correct the same wrong score, each by stepping down its own slope."""
    runners = list(_LOOKS.items())[:2]

    def setup(fig: Figure) -> Draw:
        left, right = plots.panels(fig, 1, 1)
        zs = np.linspace(-6.3, 6.3, 200)
        for (name, (colour, dashes)), price in zip(runners, _losses(zs, 1)[0], strict=False):
            left.plot(zs, price, color=colour, ls=dashes, label=name)
        left.set(title="Each rolls down its own loss", xlabel="score z", ylabel="loss")
        right.axhline(0.5, color=plots.PALE, lw=1)
        right.set(title="The probability given to the truth", xlabel="step", ylabel="p")
        right.set(xlim=(-5, _RACE_STEPS + 5), ylim=(-0.05, 1.05))
        plots.key(left, "start", **START)
        plots.legend(fig)

        def draw(start: float, step: int) -> Readout:
            figures, news = {}, []
            for k, (name, (colour, dashes)) in enumerate(runners):
                z = _race(start)[k, : step + 1]
                p, (first, last) = sigmoid(z), _losses(z[[0, -1]], 1)[0][k]
                plots.line(left, start, first, **START)
                plots.dot(left, z[-1], last, colour, ms=9)
                handle(left, (start, first), x="start")
                plots.line(right, np.arange(step + 1), p, colour, ls=dashes)
                plots.dot(right, step, p[-1], colour)
                figures[f"p by {name}"] = f"{p[-1]:.3f}"
                done = f"passed 0.5 at step {np.argmax(z >= 0)}" if z[-1] >= 0 else "is still wrong"
                news.append(f"{name.capitalize()} {done}.")
            return Readout(figures, " ".join(news))

        return draw

    return Lab(
        setup,
        "First: a ball on the cross-entropy and one on the squared error, from the same wrong "
        "score. Second: the probability that each gives to the true label, step by step.",
        size=(7, 3),
        start=slider("starting score", -6, -0.5, -5, 0.1),
        step=slider("step", 0, _RACE_STEPS, 10, 1, play=True),
    )


def cost_shares() -> Lab:
    """Which flights the cost comes from."""
    flights = Flights()
    order = np.argsort(flights.data.X[:, 0], kind="stable")
    degrees, y, place = flights.data.X[order, 0], flights.y[order], np.arange(len(order))

    def setup(fig: Figure) -> Draw:
        left, right = plots.panels(fig, 2, 3)
        flights.draw_outcomes(left)
        for c in (0, 1):
            right.plot(place[y == c], np.full(np.sum(y == c), -0.22), **plots.class_style(c, 5))
        right.set_xticks(place[::2], [f"{t:.0f}" for t in degrees[::2]])
        right.set(xlim=(-1, 23), ylim=(-0.45, 5), ylabel="cross-entropy (cut off at 5)")
        right.set_xlabel("flights from coldest to warmest (°F)")
        plots.key(right, "mean: the cost J", color=plots.INK, ls="--", lw=1.2)
        plots.legend(fig)

        def draw(w: float, b: float) -> Readout:
            losses = log_loss(flights.score((w, b), degrees), y)
            flights.draw_curve(left, (w, b))
            flights.draw_grips(left, w, b)
            for c, colour in enumerate(plots.CLASS_COLOURS):
                plots.segments(right, place[y == c], 0, place[y == c], losses[y == c], colour, lw=7)
            plots.line(right, [-1, 23], [losses.mean()] * 2, ls="--", lw=1.2)
            dearest = losses.argmax()
            tied = np.isclose(losses, losses[dearest], rtol=1e-9).sum()
            who = (
                f"The dearest flight, at {degrees[dearest]:.0f} °F, pays"
                if tied == 1
                else f"{tied} flights tie as the dearest. Each pays"
            )
            return Readout(
                {"cost J": f"{losses.mean():.3f}"},
                f"{who} {losses.max():.2f}: {losses.max() / losses.sum():.0%} of the total.",
            )

        return draw

    return Lab(
        setup,
        "First: a sigmoid over the flights. Second: a bar for each flight's cross-entropy, with "
        "a dashed line at their mean, which is the cost.",
        **w_and_b(0, 0),
    )
