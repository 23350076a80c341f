"""What the labs of chapters 4, 5 and 12 draw and say, against independent answers."""

import itertools
import re
from functools import cache

import numpy as np
import pytest
import statsmodels.api as sm
from lab_helpers import lines, look, number, opened
from matplotlib.collections import PolyCollection
from matplotlib.patches import PathPatch
from matplotlib.text import Text
from scipy.optimize import approx_fprime, minimize
from scipy.special import expit
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.multiclass import OneVsRestClassifier

from lrsvm_helpers import datasets, exercises, fit_logistic, plots, with_ones
from lrsvm_helpers.labs.more_fits import fit_l1, stochastic_path

FLIGHTS = datasets.challenger()
X_HAT, Y = with_ones((FLIGHTS.X - 60) / 10), FLIGHTS.y
_opened = cache(opened)


def lab_at(name, **values):
    lab = _opened(name)
    lab.reset()
    look(lab, **values)
    return lab


def on(lab, panel, **properties):
    """The places on each of the frame's lines in this panel."""
    return [a.get_xydata() for a in lines(lab, **properties) if a.axes is lab.figure.axes[panel]]


def still(lab, label):
    (line,) = [a for ax in lab.figure.axes for a in ax.lines if a.get_label() == label]
    return line.get_xydata()


def cost(beta, X_hat=X_HAT, y=Y):
    z = X_hat @ beta
    return np.mean(np.logaddexp(0, z) - y * z)


def slope(f, beta):
    return (approx_fprime(beta, f, 1e-5) + approx_fprime(beta, f, -1e-5)) / 2


def exact(C):
    return LogisticRegression(C=C, tol=1e-10, max_iter=1000)


def fourteen():
    lab = lab_at("two_basins")
    zeros, ones = (still(lab, f"class {c}")[:, 0] for c in (0, 1))
    return with_ones(np.append(zeros, ones)), np.repeat([0, 1], [len(zeros), len(ones)])


def test_squared_error_has_two_basins_and_cross_entropy_one():
    lab, starts = lab_at("two_basins"), list(itertools.product([-3.5, -1, 0, 1.5], [-1.5, 0, 1.5]))
    for loss, minima in [("squared error", {0.129, 0.628}), ("cross-entropy", {0.368})]:
        assert {number(lab, loss, loss=loss, w=w, b=b) for w, b in starts} == minima


@pytest.mark.parametrize("start", [-1, 1])
def test_the_ball_stops_in_a_true_minimum_and_its_mistakes_are_crossed(start):
    X_hat, y = fourteen()

    def squared(beta):
        return np.mean((expit(X_hat @ beta) - y) ** 2)

    lab = lab_at("two_basins", w=start)
    ((ball,),) = on(lab, 0, marker="o")
    found = minimize(squared, ball + 0.1, method="Nelder-Mead", tol=1e-9)
    assert ball == pytest.approx(found.x, abs=0.005)
    (crosses,) = on(lab, 1, marker="x")
    assert sorted(crosses[:, 0]) == sorted(X_hat[(X_hat @ found.x >= 0) != y, 0])
    look(lab, rolled=0)
    assert on(lab, 0, marker="o")[0].tolist() == [[start, 1]]


def test_the_marked_stretch_is_what_lies_above_the_chord():
    (X_hat, y), lab = fourteen(), lab_at("chord_test", u=-2)
    ((marked,), (chord,)) = on(lab, 0, linewidth=5), on(lab, 0, marker="o")
    heights = np.mean((expit(np.outer(marked[:, 0], X_hat[:, 0])) - y) ** 2, axis=1)
    above = heights > np.interp(marked[:, 0], *chord.T) + 1e-9
    assert above.any() and np.array_equal(above, np.isfinite(marked[:, 1]))
    for u, v in itertools.combinations(np.linspace(-3, 2, 8), 2):
        assert "cross-entropy: passes" in look(lab, u=u, v=v)


def test_the_chord_lab_opens_on_a_stretch_that_hides_the_answer():
    def reach(**values):
        drawn = lab_at("chord_test", **values).figure.axes[0].lines
        ws = np.concatenate([a.get_xdata() for a in drawn if a.get_color() == plots.GREY])
        return ws.min(), ws.max()

    assert reach() == pytest.approx((-0.1, 0.4))
    assert reach(u=-2) == pytest.approx((-2, 0.4))
    assert reach(whole=True) == pytest.approx((-3, 2))


@pytest.mark.parametrize(("u", "v"), [(-3, 0.4), (2, -0.5)])
def test_each_end_of_the_chord_is_named_inside_its_chart(u, v):
    names = [a for a in lab_at("chord_test", u=u, v=v).artists if isinstance(a, Text)]
    assert [(a.get_text(), a.get_position()[0]) for a in names] == [("u", u), ("v", v)] * 2
    assert all(a.axes.viewLim.contains(*a.get_position()) for a in names)


@pytest.mark.parametrize("beta", [(0, 0), (-2, -2), (-4, 2.4)])
def test_the_arrow_is_the_gradient_and_the_contour_is_level(beta):
    lab = lab_at("gradient_arrow", w=beta[0], b=beta[1])
    ((tail, tip, *_),) = on(lab, 1, linewidth=2.2)
    assert tail == pytest.approx(beta)
    assert (tip - tail) / 2 == pytest.approx(slope(cost, tail), abs=1e-6)
    (contour,) = on(lab, 1, color=plots.PURPLE, linewidth=1)
    heights = [cost(place) for place in contour if np.isfinite(place).all()]
    assert heights == pytest.approx([cost(tail)] * len(heights), abs=0.005)


def test_the_surface_is_the_map_from_above_and_the_cost_from_the_side():
    def dot(**values):
        return on(lab_at("gradient_arrow", **values), 0, marker="o")[0][0]

    moved = dot(w=1, b=2, spin=0, tilt=90) - dot(w=0, b=0, spin=0, tilt=90)
    assert moved / moved[0] == pytest.approx([1, 2])
    places = [(0, 0), (1, 2), (-4, -2)]
    heights = [dot(w=w, b=b, tilt=0)[1] for w, b in places]
    assert np.corrcoef(heights, [cost(place) for place in places])[0, 1] == pytest.approx(1)
    assert dot(w=-1, b=-2.4, spin=10)[0] > dot(w=-1, b=-2.4, spin=0)[0], "near side follows a drag"
    lab = lab_at("gradient_arrow", spin=0, tilt=90)
    (mesh,) = [a for a in lab.artists if isinstance(a, PolyCollection)]
    first, *_, last = mesh.get_paths()
    assert first.vertices[:, 1].mean() > last.vertices[:, 1].mean(), "far tiles are drawn first"


@pytest.mark.parametrize(("c", "shape"), [(0.2, "bowl"), (1, "trough"), (2, "saddle")])
def test_the_curvature_runs_between_the_eigenvalues(c, shape):
    lab = lab_at("bowl_or_saddle", c=c)
    (curve,) = on(lab, 1, marker="None")
    low, high = np.linalg.eigvalsh([[1, c], [c, 1]])
    assert [curve[:, 1].min(), curve[:, 1].max()] == pytest.approx([low, high])
    assert (
        lab.figures["shape"]
        == shape
        == {1: "bowl", 0: "trough", -1: "saddle"}[np.sign(low.round(9))]
    )


@pytest.mark.parametrize("T", [31, 70])
def test_the_interval_is_that_of_statsmodels(T):
    fit = sm.GLM(Y, X_HAT, sm.families.Binomial()).fit()
    (bar,) = on(lab_at("confidence_band", T=T), 1, marker="_")
    wanted = fit.get_prediction([[(T - 60) / 10, 1]]).conf_int()[0]
    assert bar[:, 1] == pytest.approx(wanted, abs=1e-4)


def test_each_step_is_against_the_gradient_and_its_cost_is_charted():
    lab = lab_at("learning_rate", rate=6, step=5, w=-1, b=2)
    (path,), (costs,) = on(lab, 1, linewidth=1.1), on(lab, 2, linewidth=1.1)
    assert len(path) == 6 and path[0].tolist() == [-1, 2]
    assert path[1:] == pytest.approx(np.array([b - 6 * slope(cost, b) for b in path[:-1]]))
    assert costs[:, 1] == pytest.approx([cost(beta) for beta in path])


def test_under_two_over_l_the_cost_never_rises_and_every_cost_is_on_the_chart():
    lab, rose = lab_at("learning_rate"), []
    for flights in lab.controls["flights"].steps:
        for rate in lab.controls["rate"].steps[::2]:
            in_units_of_l = number(lab, "η =", flights=flights, rate=rate)
            rose += [in_units_of_l] * ("never rose" not in lab.readout)
            (costs,), (low, high) = on(lab, 2, linewidth=1.1), lab.figure.axes[2].get_ylim()
            assert low < costs[:, 1].min() and costs[:, 1].max() < high
    assert len(rose) > 10
    assert min(rose) >= 2


def test_raw_degrees_stall_and_standardising_is_quick():
    _, standardised, raw = _opened("learning_rate").controls["flights"].steps
    assert (
        "at step 12" in lab_at("learning_rate", flights=standardised, rate=4).figures["converged"]
    )
    assert "rose on" in lab_at("learning_rate", flights=raw, rate=0.01).readout
    assert re.search(
        "(?s)not in 100.*never", lab_at("learning_rate", flights=raw, rate=0.001).readout
    )


@pytest.mark.parametrize("lam", [0.1, 1, 100])
def test_the_penalised_weight_ends_at_scikit_learns(lam):
    data = datasets.six_points()
    weights, _ = on(lab_at("runaway", lam=lam), 0, color=plots.PURPLE)
    assert weights[-1, 1] == pytest.approx(
        exact(1 / lam).fit(data.X, data.y).coef_[0, 0], abs=0.005
    )


def test_training_ends_at_scikit_learns_cost():
    data = datasets.penguins().standardised()
    fit = exact(1 / 3).fit(data.X, data.y)
    lowest = cost(np.append(fit.coef_, fit.intercept_), with_ones(data.X), data.y)
    lowest += 3 * np.sum(fit.coef_**2) / 2 / len(data.y)
    costs, level = on(lab_at("train_logistic", rate=10, lam=3, step=50), 1)
    assert [costs[-1, 1], level[0, 1]] == pytest.approx([lowest, lowest], abs=1e-5)


@pytest.mark.parametrize("start", [(0, 0), (-2, 1.5)])
def test_the_cost_lies_between_the_tangent_and_the_parabola(start):
    lab, g = lab_at("parabola_above", start=start, rate=8), slope(cost, np.array(start, float))
    below, above = (still(lab, name)[::2] for name in ("slope alone", "parabola"))
    (true,) = on(lab, 0, color=plots.INK, marker="None")
    rates, L = true[:, 0], np.linalg.norm(X_HAT, 2) ** 2 / 4 / len(Y)
    assert true[:, 1] == pytest.approx([cost(start - r * g) - cost(start) for r in rates], abs=1e-7)
    assert np.all(below[1:, 1] < true[1:, 1]) and np.all(true[1:, 1] < above[1:, 1])
    assert np.array_equal(above[1:, 1] < 0, rates[1:] < 2 / L)


def test_newton_leaves_the_map_and_ends_at_the_optimum():
    lab = lab_at("newton_race", w=1.4, b=3.4)
    (path,) = on(lab, 0, marker="s")
    assert not lab.figure.axes[0].viewLim.contains(*path[1])
    assert path[-1] == pytest.approx(sm.Logit(Y, X_HAT).fit(disp=0).params, abs=1e-4)


IN_A_ROW = {"across0": -3, "across1": 3, "up0": 0, "up1": 0, "up2": 0}


@pytest.mark.parametrize("softmax", [True, False])
@pytest.mark.parametrize("places", [{}, IN_A_ROW, {"across2": 1.5, "up2": -0.5}])
def test_three_classes_are_fitted_as_scikit_learn_fits_them(softmax, places):
    lab = lab_at("three_classes", softmax=softmax, **places)
    X, y = np.vstack([on(lab, 0, marker=shape)[0] for shape in "o^s"]), np.repeat([0, 1, 2], 12)
    fit = (exact(1) if softmax else OneVsRestClassifier(exact(1))).fit(X, y)
    p = fit.predict_proba([[0, 0]])[0] if softmax else expit(fit.decision_function([[0, 0]])[0])
    assert [bar[1, 1] for bar in on(lab, 1)] == pytest.approx([*p, p.sum()], abs=1e-5)
    assert np.array_equal(on(lab, 0, marker="x")[0], X[fit.predict(X) != y])
    probes = np.random.default_rng(0).uniform(-3.5, 3.5, (200, 2))
    regions = [a.get_path() for a in lab.artists if isinstance(a, PathPatch)]
    inside = np.transpose([region.contains_points(probes) for region in regions])
    assert np.array_equal(inside, np.eye(3)[fit.predict(probes)])


def test_batches_of_one_are_scikit_learns_sgd():
    order = np.random.default_rng(0).permutation(len(Y))
    theirs = SGDClassifier(
        "log_loss", penalty=None, learning_rate="constant", eta0=0.3, shuffle=False
    )
    theirs.partial_fit(X_HAT[order, :1], Y[order], classes=[0, 1])
    betas, _ = stochastic_path(X_HAT, Y, np.zeros(2), 1, [0.3])
    assert betas[-1] == pytest.approx(np.append(theirs.coef_, theirs.intercept_))


def test_one_batch_of_every_row_is_plain_descent_and_a_short_batch_counts():
    betas, _ = stochastic_path(X_HAT, Y, np.zeros(2), 100, [2])
    assert betas[-1] == pytest.approx(-2 * slope(cost, np.zeros(2)))
    assert stochastic_path(X_HAT, Y, np.zeros(2), 10, [1, 1])[1].tolist() == [
        0,
        10,
        20,
        23,
        33,
        43,
        46,
    ]


@pytest.mark.parametrize("lam", [0.5, 5, 30])
def test_the_l1_fit_is_scikit_learns(lam):
    birds = datasets.penguins().standardised()
    X = np.column_stack([birds.X, np.random.default_rng(1).normal(size=(len(birds.y), 3))])
    # scikit-learn 1.8 moved the choice of penalty to l1_ratio.
    older = {"penalty": "elasticnet"} if LogisticRegression().l1_ratio is None else {}
    theirs = LogisticRegression(
        C=1 / lam, l1_ratio=1, solver="saga", tol=1e-9, max_iter=20_000, random_state=0, **older
    ).fit(X, birds.y)
    ours = fit_l1(with_ones(X), birds.y, lam)
    assert ours == pytest.approx(np.append(theirs.coef_, theirs.intercept_), abs=0.002)
    assert np.array_equal(ours[:-1] == 0, theirs.coef_[0] == 0)


def test_l2_shrinks_the_weights_as_a_whole_though_one_may_grow():
    random = np.random.default_rng(0)
    x = random.normal(size=2000)
    X = np.column_stack([x, x + 0.3 * random.normal(size=2000)])
    y = random.random(2000) < expit(2 * x)
    weak, strong = (np.abs(fit_logistic(X, y, lam).w) for lam in (0.1, 30))
    assert np.linalg.norm(strong) < np.linalg.norm(weak) and strong[1] > weak[1]


def test_the_problems_have_the_answers_that_numbers_give():
    by_hand = slope(lambda beta: cost(beta, with_ones([1, 3]), np.array([0, 1])), np.zeros(2))
    assert exercises.gradient_by_hand.answer == pytest.approx(by_hand[0])
    step = exercises.largest_rate.answer * slope(lambda w: 5 * w[0] ** 2, np.ones(1))
    assert 1 - step == pytest.approx(-1)
    slopes = slope(lambda z: np.logaddexp.reduce(z) - z[1], np.log([6, 3, 1]))
    assert exercises.softmax_slope.answer == pytest.approx(slopes[1])
    betas, _ = stochastic_path(np.ones((1000, 1)), np.ones(1000), np.zeros(1), 64, [1] * 5)
    assert exercises.steps_in_training.answer == len(betas) - 1


def test_the_epoch_in_the_task_is_as_printed():
    X_hat, y = with_ones([1, 2, 4, 5]), np.array([0, 1, 1, 1])
    assert exercises.epoch.answer(np.zeros(2), X_hat, y, 1, 2).round(3).tolist() == [1.345, 0.246]


QUOTED = [  # what the chapters' "Try this" steps promise
    ("two_basins", {}, "10 of 14.*0.129"),
    ("two_basins", {"w": -1}, ": 4 of 14.*0.628"),
    ("two_basins", {"w": -1, "loss": "cross-entropy"}, "10 of 14.*w = 0.37"),
    ("chord_test", {}, "Neither"),
    ("chord_test", {"u": -2}, "squared error: fails.*up to 0.33"),
    ("chord_test", {"u": 0.5, "v": 2}, "squared error: fails"),
    ("gradient_arrow", {}, "slope in w: 0.365"),
    ("gradient_arrow", {"w": -2.3, "b": 1.1}, "length is 0.001"),
    ("bowl_or_saddle", {"c": 1, "angle": 135}, "along v: 0\n"),
    ("bowl_or_saddle", {"c": 2, "angle": 135}, "along v: −1\n"),
    ("bowl_or_saddle", {"c": 2, "angle": 45}, "along v: 3\n"),
    ("confidence_band", {}, "0.09 to 0.49"),
    ("confidence_band", {"T": 31}, "0.9996.*0.48 to 1.00"),
    ("learning_rate", {"rate": 0.1}, "not in 100.*never rose"),
    ("learning_rate", {"rate": 3}, "converged: at step 52"),
    ("learning_rate", {"rate": 5}, "converged: at step 30"),
    ("learning_rate", {"rate": 6, "step": 1}, "converged: at step.*step 1: 0.714"),
    ("learning_rate", {"rate": 10}, "not in 100.*rose on"),
    ("runaway", {}, "300 both are still growing"),
    ("runaway", {"lam": 0.1}, "penalty: 2.67.*converged"),
    ("train_logistic", {"rate": 30, "step": 50}, "50: 0.125\nlowest cost: 0.125"),
    ("train_logistic", {"rate": 30, "lam": 30, "step": 50}, r"50: [\d.]+ × 10"),
    ("parabola_above", {"rate": 1.84}, "change: −0.173.*: −0.158"),
    ("parabola_above", {"rate": 5}, "change: −.*no fall"),
    ("parabola_above", {"rate": 6}, "change: 0"),
    ("newton_race", {}, "method: 5 steps"),
    ("newton_race", {"w": 1.4, "b": 3.4}, "descent: 236 steps.*method: 7 steps"),
    ("three_classes", IN_A_ROW, "0.89\ntotal: 1.00"),
    ("three_classes", {**IN_A_ROW, "softmax": False}, "0.33\ntotal: 0.44"),
    ("mini_batches", {}, "lowest: 0.56\nsteps: 4\n"),
    ("mini_batches", {"batch": 10}, "lowest: 0.0011\nsteps: 80\n"),
    ("mini_batches", {"batch": 1}, "lowest: 0.027\n"),
    ("mini_batches", {"batch": 1, "fade": True}, "lowest: 0.0018\n"),
    ("mini_batches", {"rate": 5}, "lowest: 0.000"),
    ("sparse_weights", {"lam": 100}, ": 0 of 8"),
    ("sparse_weights", {"lam": 15, "penalty": "L1"}, r"5 of 8.*use: 1, 2, 3\."),
]


@pytest.mark.parametrize(("name", "values", "pattern"), QUOTED)
def test_the_text_agrees_with_the_lab(name, values, pattern):
    assert re.search(pattern, lab_at(name, **values).readout, re.DOTALL)


@pytest.mark.parametrize("softmax", [True, False])
def test_of_clouds_at_one_place_the_first_class_wins_whatever_the_rounding(softmax):
    for x in (-3, -1.3, 0.7, 2.9):
        lab = lab_at("three_classes", softmax=softmax, across0=x, across1=x, up2=2, across2=-x)
        (discs,), (triangles,), (crosses,) = (on(lab, 0, marker=shape) for shape in "o^x")
        crossed = {tuple(point) for point in crosses}
        assert {tuple(point) for point in triangles} <= crossed
        assert len({tuple(point) for point in discs} & crossed) < 3
