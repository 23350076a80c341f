"""Chapter 10: pictures of any comparison. Names from a learner's file are drawn by the frames,
whose text the browser renders, so that any script shows."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .. import plots
from ..controls import log_slider, menu, slider
from ..datasets import Dataset
from ..live import Draw, Lab, Readout, handle, picture
from ..validation import confusion, roc

if TYPE_CHECKING:
    from ..project.comparison import Comparison

__all__ = ["show_calibration", "threshold", "two_features"]

_MOST_PER_CLASS = 400


def two_features(result: "Comparison", start: tuple[str, str] | None = None) -> Lab:
    """Both straight models refitted on two features: at first the `start`, or the strongest."""
    train, test = result.train, result.test
    ranked = np.argsort(-np.abs(result.models["logistic"].w), kind="stable").tolist()
    names = {train.feature_names[j]: j for j in ranked}
    first, second = [names[name] for name in start] if start else (ranked * 2)[:2]
    rows, key = _drawn(test)
    looks = {"logistic": (plots.INK, "-"), "SVM": (plots.GREEN, "--")}

    def setup(fig: Figure, across: int, up: int) -> Draw:
        ax, pair = fig.subplots(), [across, up]
        # On a 0/1 feature the rows would hide each other.
        heaped = result.yes_or_no[pair]
        shake = np.random.default_rng(0).uniform(-0.08, 0.08, (len(rows), 2))
        places = test.X[rows][:, pair] + heaped * shake / result.scale.spread[pair]
        plots.points(ax, Dataset(places, test.y[rows], (" ", " ")), pad=0.05)
        ax.set_aspect("auto")
        fits = result.refit(pair)
        for name, (colour, dashes) in looks.items():
            plots.key(ax, name, color=colour, ls=dashes)
        plots.legend(fig)
        errors = {
            f"{name} error": f"{np.mean(fit.predict(test.X[:, pair]) != test.y):.1%}"
            for name, fit in fits.items()
        }

        def draw() -> Readout:
            for name, (colour, dashes) in looks.items():
                plots.boundary(ax, fits[name].beta.round(9), color=colour, ls=dashes)
            for j, place, turn, coordinates in [
                (across, (0.5, 8), 0, ("axes fraction", "figure points")),
                (up, (13, 0.5), 90, ("figure points", "axes fraction")),
            ]:
                ax.annotate(
                    f"{train.feature_names[j]:.28} (standardised)",
                    place,
                    xycoords=coordinates,
                    rotation=turn,
                    rotation_mode="anchor",
                    ha="center",
                    parse_math=False,
                )
            spread = " Points on a 0/1 feature are spread a little." if heaped.any() else ""
            return Readout(errors, f"On the {len(test.y):,} test rows. {key}{spread}")

        return draw

    return Lab(
        setup,
        "The test rows on two chosen features, with the straight boundaries of logistic "
        "regression and the SVM refitted on those two alone.",
        size=(7, 3.75),
        across=menu("across", names, first),
        up=menu("up", names, second),
    )


def threshold(result: "Comparison") -> Lab:
    """Trade missed cases against false alarms, on the test rows, with the chosen model."""
    y, p = result.test.y, result.probability(result.test.X)
    rows, key = _drawn(result.test)
    # A rare class gets small probabilities, which an even scale would heap up at its left end.
    rare = result.train.y.mean() < 0.15
    low = 0.001 if result.train.y.mean() > 0.01 else 0.0001
    even = slider("threshold", 0.01, 0.99, 0.5, 0.01)
    even = replace(even, steps=(0.001, 0.002, 0.005, *even.steps))

    def setup(fig: Figure) -> Draw:
        left, right = plots.panels(fig, 4, 3)
        heights = y[rows] + np.random.default_rng(0).uniform(-0.35, 0.35, len(rows))
        places = p[rows].clip(low if rare else 0)
        for c in (0, 1):
            ours = y[rows] == c
            left.plot(places[ours], heights[ours], **plots.class_style(c, 5))
        if rare:
            plots.log_axis(left, "x")
        left.set(xlim=(0.8 * low, 1.2) if rare else (-0.03, 1.03), xlabel="probability of class 1")
        left.set(ylim=(-0.5, 1.5), yticks=[0, 1], ylabel="true class")
        left.set(title="Rows in the shaded part are flagged")
        _diagonal(right, "guessing")
        right.plot(*roc(y, p), color=plots.INK, lw=1.4)
        right.set(xlabel="false-alarm rate", ylabel="recall", title="ROC curve")

        def draw(cut: float) -> Readout:
            (cleared, alarms), (missed, found) = confusion(y, p >= cut)
            plots.fill(left, np.array([[cut, -1], [2, -1], [2, 2], [cut, 2]]), plots.ORANGE, 0.1)
            plots.line(left, [cut, cut], [-1, 2])
            plots.dot(left, cut, 0.5, plots.PURPLE, ms=9)
            handle(left, (cut, 0.5), x="cut")
            plots.dot(right, alarms / (alarms + cleared), found / y.sum(), plots.PURPLE, ms=9)
            precision = f"{found / (found + alarms):.1%}" if found + alarms else "no alarms"
            return Readout(
                {"recall": f"{found / y.sum():.1%}", "precision": precision},
                f"Found {found:,}, missed {missed:,}. False alarms {alarms:,}, cleared "
                f"{cleared:,}. The model is {result.chosen}. {key}",
            )

        return draw

    return Lab(
        setup,
        "First: the probabilities given to each class, with a line at the threshold. Second: the "
        "ROC curve, with a dot for that threshold.",
        cut=log_slider("threshold", low, 0.99, 0.5) if rare else even,
    )


def show_calibration(result: "Comparison") -> None:
    """What the chosen model said against what happened, in five equal groups of test rows."""
    y, p = result.test.y, result.probability(result.test.X)
    groups = np.array_split(np.argsort(p), min(5, len(p)))
    said, was = (np.array([values[group].mean() for group in groups]) for values in (p, y))
    # If the probabilities are true, a group's count of 1s has the variance sum of p(1 - p).
    luck = [2 * np.sqrt(p[group] @ (1 - p[group])) / len(group) for group in groups]

    def setup(fig: Figure) -> None:
        ax = fig.subplots()
        _diagonal(ax, "")
        ax.errorbar(said, said, luck, ls="", color=plots.PALE, lw=7, label="what luck allows")
        ax.plot(said, was, "o-", color=plots.INK, lw=1, label="a fifth of the test rows")
        ax.set(xlabel="mean probability given", ylabel="share that were class 1")
        plots.legend(fig)

    picture(
        setup,
        "A calibration plot: for five groups of test rows, the share in class 1 against the mean "
        "probability that they were given. Grey bars reach two standard errors each way.",
        size=(4.6, 3.8),
    )


def _diagonal(ax: Axes, name: str) -> None:
    ax.plot([0, 1], [0, 1], color=plots.GREY, ls=":", lw=1)
    ax.text(0.62, 0.53, name, color=plots.GREY, rotation=45, rotation_mode="anchor", ha="center")
    ax.set(xlim=(-0.04, 1.04), ylim=(-0.04, 1.04), aspect="equal")


def _drawn(test: Dataset) -> tuple[np.ndarray, str]:
    """The rows to draw, and words for the readout that name the classes and any sampling."""
    # The split has shuffled the rows, so the first few of each class are a random sample.
    rows = np.concatenate([np.flatnonzero(test.y == c)[:_MOST_PER_CLASS] for c in (0, 1)])
    key = f"Class 0 is “{test.class_names[0]:.30}”, and class 1 is “{test.class_names[1]:.30}”."
    return rows, key + f" A sample of {len(rows)} rows is drawn." * (len(rows) < len(test.y))
