"""Chapter 12: more classes, more rows and more features."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .. import plots
from ..controls import log_slider, menu, slider, switch
from ..exercises.c12_more import my_softmax
from ..live import Draw, Lab, Readout, handle, number
from ..live.lab import picture
from ..logistic import log_loss, sigmoid, with_ones
from ..solvers.newton import fit_logistic
from .more_fits import fit_l1, fit_softmax, stochastic_path
from .surfaces import START, surface

__all__ = ["mini_batches", "show_penalties", "sparse_weights", "three_classes"]

_CLASSES: list[dict[str, Any]] = [
    plots.class_style(0, 5),
    plots.class_style(1, 5),
    {**plots.class_style(0, 5), "marker": "s", "color": plots.PURPLE},
]


def _cut(corners: np.ndarray, beta: np.ndarray) -> np.ndarray:
    """The part of a convex polygon where the score under beta is 0 or more."""
    z, kept = corners @ beta[:2] + beta[2], []
    for i in range(len(corners)):
        if (z[i - 1] >= 0) != (z[i] >= 0):
            kept.append(
                corners[i - 1] + z[i - 1] / (z[i - 1] - z[i]) * (corners[i] - corners[i - 1])
            )
        if z[i] >= 0:
            kept.append(corners[i])
    return np.reshape(kept, (-1, 2))


def _regions(ax: Axes, B: np.ndarray) -> None:
    """Tint and outline the region where each of three classes has the highest score."""
    for k, look in enumerate(_CLASSES):
        region = 6.0 * np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])
        for rival in (k - 1, k - 2):
            region = _cut(region, B[:, k] - B[:, rival])
        if len(region):
            plots.fill(ax, region, look["color"], 0.11)
            plots.line(ax, *np.vstack([region, region[0]]).T, lw=1)


def three_classes() -> Lab:
    """Softmax, or three two-class models, on three clouds of points that can be moved."""
    clouds = np.random.default_rng(3).normal(0, 0.55, (3, 12, 2))
    clouds -= clouds.mean(axis=1, keepdims=True)
    y, homes = np.repeat([0, 1, 2], 12), [(-2, -1), (2, -1), (0, 2)]

    def setup(fig: Figure) -> Draw:
        left, right = plots.panels(fig, 3, 2, stacked=2.7)
        left.set(xlim=(-4.5, 4.5), ylim=(-3.6, 3.6), xlabel="x₁", ylabel="x₂", aspect="equal")
        left.plot(0, 0, ls="", marker="P", ms=9, color=plots.INK, mec="white", label="new point")
        for k, look in enumerate(_CLASSES):
            plots.key(left, f"class {k}", **look)
        plots.key(left, "wrong", **plots.CROSS)
        right.axhline(1, color=plots.PALE, lw=1)
        right.set(xlim=(-0.6, 3.6), ylim=(0, 1.5), title="Probabilities at the new point")
        right.set_yticks([0, 0.5, 1])
        right.set_xticks(range(4), ["class 0", "class 1", "class 2", "total"])
        plots.legend(fig)

        def draw(softmax: bool, **places: float) -> Readout:
            centres = np.array([[places[f"across{k}"], places[f"up{k}"]] for k in range(3)])
            X = (clouds + centres[:, None]).reshape(-1, 2)
            if softmax:
                B = fit_softmax(with_ones(X), y, lam=1)
                p = my_softmax(B[-1:])[0]  # at (0, 0) each score is its bias
            else:
                B = np.column_stack([fit_logistic(X, y == k, lam=1).beta for k in range(3)])
                p = sigmoid(B[-1])
            B = B.round(6)  # or rounding errors would choose between two clouds at one place
            _regions(left, B)
            for k, look in enumerate(_CLASSES):
                plots.line(left, *X[y == k].T, **look)
                plots.line(right, [k, k], [0, p[k]], look["color"], lw=24, solid_capstyle="butt")
                handle(left, centres[k], x=f"across{k}", y=f"up{k}")
            plots.line(right, [3, 3], [0, p.sum()], plots.GREY, lw=24, solid_capstyle="butt")
            wrong = (with_ones(X) @ B).argmax(axis=1) != y
            plots.mark(left, X[wrong], plots.CROSS)
            return Readout(
                {
                    "probabilities": ", ".join(f"{each:.2f}" for each in p),
                    "total": f"{p.sum():.2f}",
                },
                f"It gets {np.sum(~wrong)} of the {len(y)} points right.",
            )

        return draw

    sliders: dict[str, Any] = {}
    for k, (across, up) in enumerate(homes):
        sliders[f"across{k}"] = slider(f"class {k}: x₁", -3, 3, across, 0.1)
        sliders[f"up{k}"] = slider(f"class {k}: x₂", -2, 2, up, 0.1)
    return Lab(
        setup,
        "Three clouds of points, in three regions whose straight borders meet at one place. Bars "
        "show the probability of each class at a new point in the middle, and their total.",
        size=(7, 3.5),
        softmax=menu("model", {"softmax": True, "one against the rest": False}),
        **sliders,
    )


def _made_up(m: int, weights: list[float], seed: int) -> tuple[np.ndarray, np.ndarray]:
    """X and y, where the labels really are drawn from a logistic model with these weights."""
    random = np.random.default_rng(seed)
    X = random.normal(size=(m, len(weights)))
    return X, (random.random(m) < sigmoid(X @ weights)).astype(int)


def mini_batches() -> Lab:
    """Descent on a few rows at a time, against descent on all of them, for the same reading."""
    m, epochs = 200, 4
    X, y = _made_up(m, [1.5], seed=1)
    X_hat, best = with_ones(X), fit_logistic(X, y).beta

    def costs(w: np.ndarray, b: np.ndarray) -> np.ndarray:
        return log_loss(w * X[:, 0] + b, y).mean(axis=-1)

    @lru_cache(maxsize=2)
    def descend(batch: int, rate: float, fade: bool, w: float, b: float) -> tuple[np.ndarray, ...]:
        rates = rate / (2.0 if fade else 1.0) ** np.arange(epochs)
        return stochastic_path(X_hat, y, np.array([w, b]), batch, rates)

    lowest = float(costs(*best[:, None]))
    looks: dict[str, dict[str, Any]] = {
        "all rows at once": {"color": plots.INK, "marker": "s", "ms": 3.5, "lw": 1},
        "in batches": {"color": plots.PURPLE, "lw": 1},
    }

    def setup(fig: Figure) -> Draw:
        left, right = plots.panels(fig, 1, 1)
        surface(left, costs, (-2.2, 4.2), (-2.7, 2.7), [0.53, 0.6, 0.75, 1, 1.4])
        left.plot(*best, label="lowest cost", **plots.STAR)
        plots.key(left, "start", **START)
        for name, look in looks.items():
            plots.key(right, name, **look)
        plots.log_axis(right, "y")
        right.set(xlim=(-0.1, epochs + 0.1), ylim=(8e-5, 20), xticks=range(epochs + 1))
        right.set(xlabel=f"epochs, of {m} rows each", ylabel="cost above the lowest")
        plots.legend(fig)

        def draw(batch: int, rate: float, fade: bool, read: int, w: float, b: float) -> Readout:
            gaps, steps = [], []
            for size, look in zip((m, batch), looks.values(), strict=True):
                betas, rows = descend(size, rate, fade, w, b)
                betas = betas[rows <= read]
                charted = np.linspace(0, len(betas) - 1, min(len(betas), 81)).astype(int)
                above = costs(*betas[charted].T[..., None]) - lowest
                plots.line(left, *betas.T, **look)
                plots.line(right, rows[charted] / m, np.maximum(above, 1e-4), **look)
                gaps.append(number(above[-1], 2))
                steps.append(len(betas) - 1)
            plots.line(left, w, b, **START)
            plots.dot(left, betas[-1, 0], betas[-1, 1], color=plots.PURPLE)
            handle(left, (w, b), x="w", y="b")
            return Readout(
                {"cost above the lowest": gaps[1], "steps": str(steps[1])},
                f"With all rows at once, the same reading gets as far as step {steps[0]}, "
                f"which is {gaps[0]} above the lowest.",
            )

        return draw

    return Lab(
        setup,
        "Two paths down the contours of a cost, one that uses all 200 rows for each step and one "
        "that uses a batch. A chart shows the cost of each against the number of rows read.",
        batch=menu("rows in a batch", {str(size): size for size in (m, 100, 50, 20, 10, 5, 2, 1)}),
        rate=log_slider("learning rate η", 0.01, 5, 0.5),
        fade=switch("halve η after each epoch"),
        read=slider("rows read", 0, m * epochs, m * epochs, 10, play=True),
        w=slider("start w", -2, 4, -1.5, 0.1),
        b=slider("start b", -2.5, 2.5, 2, 0.1),
    )


def sparse_weights() -> Lab:
    """Eight weights against the strength of an L2 or an L1 penalty. Only three features matter."""
    X, y = _made_up(200, [1.5, -1, 0.6, 0, 0, 0, 0, 0], seed=0)
    fits: dict[str, Callable[[float], np.ndarray]] = {
        "L2": lambda lam: fit_logistic(X, y, lam).w,
        "L1": lambda lam: fit_l1(with_ones(X), y, lam)[:-1],
    }
    strength = log_slider("penalty λ", 0.1, 100, 0.1)

    def setup(fig: Figure, penalty: str) -> Draw:
        fit = lru_cache(maxsize=64)(fits[penalty])
        left, right = plots.panels(fig, 1, 1)
        paths = np.array([fit(lam) for lam in strength.steps])
        left.plot(strength.steps, paths[:, :3], color=plots.INK, lw=1.5, label="matters")
        left.plot(strength.steps, paths[:, 3:], color=plots.GREY, lw=1, ls="--", label="noise")
        plots.log_axis(left, "x")
        left.set(xlabel="penalty λ", ylabel="weight", ylim=(-2, 2.5), title="Each weight against λ")
        right.axhline(0, color=plots.PALE, lw=1)
        right.set(xlim=(0.4, 8.6), ylim=(-2, 2.5), xticks=range(1, 9), xlabel="feature")
        right.set_title("The weights at this λ")
        plots.legend(fig)

        def draw(lam: float) -> Readout:
            w, features = fit(lam), np.arange(1, 9)
            plots.line(left, [lam, lam], [-2, 2.5], plots.PURPLE, lw=1)
            plots.dot(left, lam, 2.2, plots.PURPLE)
            handle(left, (lam, 2.2), x="lam")
            for part, colour in [(slice(3), plots.INK), (slice(3, 8), plots.GREY)]:
                plots.segments(right, features[part], 0, features[part], w[part], colour, lw=14)
            for feature in features[w == 0]:
                right.text(feature, 0.08, "0", ha="center", color=plots.PURPLE, weight="bold")
            used = ", ".join(map(str, features[w != 0])) or "none"
            return Readout(
                {"weights at exactly 0": f"{np.sum(w == 0)} of 8"}, f"Features in use: {used}."
            )

        return draw

    return Lab(
        setup,
        "Eight weights, as curves against the penalty's strength and as bars at one strength. "
        "Three belong to features that matter, and five to noise.",
        lam=strength,
        penalty=menu("penalty", {name: name for name in fits}),
    )


def show_penalties() -> None:
    """One weight's cost under each penalty, with its lowest point."""

    def setup(fig: Figure) -> None:
        w = np.linspace(-1, 1.5, 251)
        data = (w - 0.6) ** 2 / 2
        penalties = {"L2: add ½w²": w**2 / 2, "L1: add |w|": np.abs(w)}
        for ax, (title, penalty) in zip(plots.panels(fig, 1, 1), penalties.items(), strict=True):
            total = data + penalty
            ax.axvline(0, color=plots.PALE, lw=1)
            ax.plot(w, data, color=plots.GREY, ls="--", label="cost from the data")
            ax.plot(w, penalty, color=plots.PURPLE, ls=":", label="penalty")
            ax.plot(w, total, color=plots.INK, label="their sum")
            ax.plot(w[total.argmin()], total.min(), label="lowest", **plots.STAR)
            ax.set(ylim=(-0.05, 1.2), xlabel="weight w", ylabel="cost")
            ax.set_title(f"{title}. Lowest at {number(round(w[total.argmin()], 2))}")
        plots.legend(fig)

    picture(
        setup,
        "The data alone would put a weight at 0.6. A squared penalty moves the lowest point to "
        "0.3. An absolute penalty has a corner at 0, and the lowest point sits in that corner.",
    )
