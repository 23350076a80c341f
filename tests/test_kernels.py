"""Kernel fits against scikit-learn, and their refusals."""

from dataclasses import replace
from itertools import islice

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.preprocessing import PolynomialFeatures
from sklearn.svm import SVC
from test_fits import sample
from test_solvers import assert_optimal, spy

from lrsvm_helpers import datasets, fit_svm, polynomial_kernel, rbf_kernel
from lrsvm_helpers.kernels import polynomial_features
from lrsvm_helpers.solvers import climbing, margin, working_sets
from lrsvm_helpers.solvers.margin import MAX_KERNEL_ROWS
from lrsvm_helpers.solvers.smo import Dual, smo

KERNELS = [(rbf_kernel(g), {"gamma": g}) for g in (0.05, 1, 30)] + [
    (polynomial_kernel(d), {"kernel": "poly", "degree": d, "gamma": 1, "coef0": 1})
    for d in (1, 2, 4)
]


@pytest.mark.parametrize("data", [datasets.iris().standardised(), datasets.wave(200, 0)])
@pytest.mark.parametrize(("kernel", "settings"), KERNELS)
@pytest.mark.parametrize("C", [0.3, 20])
def test_agrees_with_svc(data, kernel, settings, C):
    ours = fit_svm(data.X, data.y, C, kernel=kernel)
    theirs = SVC(C=C, tol=1e-7, **settings).fit(data.X, data.y)
    signed, vectors = theirs.dual_coef_[0], theirs.support_vectors_
    dual = np.abs(signed).sum() - signed @ kernel(vectors, vectors) @ signed / 2
    assert ours.objective == pytest.approx(dual, rel=1e-5)
    new = np.vstack([data.X, datasets.wave(3000, 1).X])
    z = theirs.decision_function(new)
    assert ours.decision_function(new) == pytest.approx(z, abs=0.01, rel=0.01)
    assert np.array_equal(ours.predict(new)[np.abs(z) > 0.01], z[np.abs(z) > 0.01] > 0)


def test_the_plain_dot_product_gives_the_linear_fit():
    data = datasets.penguins()
    linear, plain = fit_svm(data.X, data.y), fit_svm(data.X, data.y, kernel=lambda U, V: U @ V.T)
    assert plain.decision_function(data.X) == pytest.approx(
        linear.decision_function(data.X), abs=1e-4
    )


def test_polynomial_features_match_scikit_learn():
    X = np.random.default_rng(0).normal(size=(5, 3))
    theirs = PolynomialFeatures(4, include_bias=False).fit_transform(X)
    assert polynomial_features(X, 4) == pytest.approx(theirs)


def test_too_many_rows_are_refused_before_any_work():
    data = datasets.wave(MAX_KERNEL_ROWS + 1, 0)
    with pytest.raises(ValueError, match="at most 50,000 rows"):
        fit_svm(data.X, data.y, kernel=lambda U, V: pytest.fail("the kernel was called"))


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: "rbf", "Pass a function"),
        (lambda: lambda U, V: np.tanh(U @ V.T - 20), "not a kernel"),
        (lambda: lambda U, V: U, "each pair"),
        (lambda: rbf_kernel(0), "gamma is 0"),
        (lambda: polynomial_kernel(2.5), "degree is 2.5"),
        (lambda: polynomial_kernel(9), "Standardise"),
    ],
)
def test_a_bad_kernel_is_named(make, cause):
    data = datasets.iris()
    with pytest.raises(ValueError, match=cause):
        fit_svm(data.X, data.y, kernel=make())


@pytest.mark.parametrize("seed", range(36))
def test_optimality_on_awkward_data(seed):
    random = np.random.default_rng(seed)
    m, n = random.choice([5, 60, 400, 1400]), random.choice([1, 2, 8])
    X, y = sample(seed, m, n)
    y[:2] = 0, 1
    X = [X, X.round(), X[np.arange(m) % (m // 3 + 1)]][seed % 3]
    C, degree = 10 ** random.uniform(-2, 4), random.integers(1, 5)
    kernel = rbf_kernel(10 ** random.uniform(-2, 1)) if seed % 4 else polynomial_kernel(degree)
    fit = fit_svm(X, y, C, kernel=kernel)
    assert_optimal(fit, X, y, C, within=1e-6)
    signed = fit.alpha * (2 * y - 1)
    assert fit.decision_function(X) == pytest.approx(kernel(X, X) @ signed + fit.b, abs=1e-6)
    dual = fit.alpha.sum() - signed @ kernel(X, X) @ signed / 2
    assert fit.objective == pytest.approx(dual, rel=1e-5)


@pytest.mark.parametrize("kernel", [polynomial_kernel(2), lambda U, V: (1 + U @ V.T) ** 2])
@pytest.mark.parametrize("copies", [1, 3])
def test_a_vast_c_on_overlapping_penguins(kernel, copies):
    data = datasets.penguins().standardised()
    X, y = np.tile(data.X, (copies, 1)), np.tile(data.y, copies)
    assert_optimal(fit_svm(X, y, 1e5, kernel=kernel), X, y, 1e5, within=1e-6)


def test_more_free_rows_than_a_working_set_holds(monkeypatch):
    monkeypatch.setattr(working_sets, "MOST_FREE", 300)
    X, y = sample(0, 1300, 8)
    fit = fit_svm(X, y, 3, kernel=rbf_kernel(1))
    assert np.sum((fit.alpha > 0) & (fit.alpha < 3)) > 1000
    assert_optimal(fit, X, y, 3)


def test_newton_spares_smo_most_of_its_steps(monkeypatch):
    X, y = sample(0, 300, 2)
    choices = spy(monkeypatch, Dual, "highest")
    fit_svm(X, y, 100, kernel=rbf_kernel(1))
    ours, alone = len(choices) // 2, smo(rbf_kernel(1)(X, X), Dual.start(y, 100))
    assert len(list(islice(alone, 5 * ours))) == 5 * ours


def test_a_polynomial_kernel_with_few_products_needs_no_smo(monkeypatch):
    rounds = spy(monkeypatch, Dual, "rising")
    fit_svm(*sample(0, 300), kernel=polynomial_kernel(3))
    assert rounds == []


def test_each_smo_step_climbs_and_the_last_agrees_with_svc():
    X, y = sample(0, 40)
    K, s, dual, heights = rbf_kernel(0.5)(X, X), 2 * y - 1, Dual.start(y, 2), [0]
    before = dual.signed.copy()
    for pair in smo(K, dual, 1e-6):
        assert set(np.flatnonzero(dual.signed != before)) == set(pair)
        before = dual.signed.copy()
        heights.append(s @ before - before @ K @ before / 2)
    assert np.all(np.diff(heights) > 0)
    theirs = SVC(C=2, gamma=0.5, tol=1e-9).fit(X, y)
    assert before[theirs.support_] == pytest.approx(theirs.dual_coef_[0], abs=1e-4)


def test_the_rbf_kernel_keeps_small_distances_between_distant_rows():
    X, y = sample(0, 60, 2)
    X[::2] += 1e9
    assert rbf_kernel(2)(X, X) == pytest.approx(np.exp(-2 * cdist(X, X, "sqeuclidean")))
    fit = fit_svm(X, y, kernel=rbf_kernel(2))
    signed = fit.alpha * (2 * y - 1)
    assert fit.decision_function(X) == pytest.approx(rbf_kernel(2)(X, X) @ signed + fit.b)


def test_many_free_rows_need_no_factorisation_if_the_kernel_is_narrow(monkeypatch):
    factorised, choices = spy(monkeypatch, climbing, "walk"), spy(monkeypatch, Dual, "highest")
    X, y = sample(0, 700, 8)
    fit = fit_svm(X, y, 3, kernel=rbf_kernel(1))
    assert np.sum((fit.alpha > 0) & (fit.alpha < 3)) > 600
    assert factorised == []
    assert len(choices) < 200
    assert_optimal(fit, X, y, 3)


def test_alphas_within_rounding_of_a_limit_are_at_it():
    dusty = replace(Dual.start(np.array([0, 1, 1]), 2), signed=np.array([-2 + 4e-16, 2, 1e-17]))
    assert working_sets._dusted(dusty, 1e-9).signed.tolist() == [-2, 2, 0]


def test_tiny_alphas_that_carry_the_scores_are_kept():
    """Twins of opposite classes sit at C. The other alphas are 1e-12 of that, times a vast K."""
    X, y = sample(0, 12, 30)
    X[1], y[:2] = X[0], (0, 1)
    fit = fit_svm(X, y, 2e4, kernel=polynomial_kernel(5))
    assert np.any((fit.alpha > 0) & (fit.alpha < 2e-8))
    assert_optimal(fit, X, y, 2e4, within=1e-2)


def test_copies_in_a_long_table_are_fitted_as_one_row(monkeypatch):
    solved, (X, y) = spy(monkeypatch, margin, "solve_dual"), sample(0, 900, 3)
    X, weights = X[np.arange(900) % 100], 1 + np.arange(900) % 7
    fit = fit_svm(X, y, 30, kernel=rbf_kernel(1), weights=weights)
    assert len(solved[0][1]) == len({(*row, label) for row, label in zip(X, y, strict=True)})
    assert_optimal(fit, X, y, 30 * weights)
    signed = fit.alpha * (2 * y - 1)
    dual = fit.alpha.sum() - signed @ rbf_kernel(1)(X, X) @ signed / 2
    assert fit.objective == pytest.approx(dual)


@pytest.mark.parametrize("digits", [200, 5000])
def test_about_as_many_free_rows_as_the_kernel_has_features(monkeypatch, digits):
    """Their matrix is then all but singular, and only a factorisation finishes in good time."""
    monkeypatch.setattr(working_sets, "FULL_DIGITS", digits)
    choices, (X, y) = spy(monkeypatch, Dual, "highest"), sample(0, 1500, 11)
    fit = fit_svm(X, y, 0.1, kernel=polynomial_kernel(3))  # which has 364 features
    assert 300 < np.sum((fit.alpha > 0) & (fit.alpha < 0.1)) <= 364
    assert len(choices) < 40_000
    sz = (2 * y - 1) * ((1 + X @ X.T) ** 3 @ (fit.alpha * (2 * y - 1)) + fit.b)
    assert sz[fit.alpha < 0.1].min() > 1 - 1e-8
    assert sz[fit.alpha > 0].max() < 1 + 1e-8


def test_features_whose_alphas_lose_their_digits_give_way_to_smo(monkeypatch):
    real = margin._fit_linear
    monkeypatch.setattr(
        margin, "_fit_linear", lambda *a: replace(fit := real(*a), alpha=fit.alpha.round(3))
    )
    X, y = sample(0, 60, 2)
    assert_optimal(fit_svm(X, y, kernel=polynomial_kernel(2)), X, y, 1)


@pytest.mark.parametrize(("n", "gamma", "C"), [(8, 1, 3), (12, 0.1, 30), (2, 3, 10)])
def test_working_sets_in_single_precision_still_reach_the_optimum(monkeypatch, n, gamma, C):
    monkeypatch.setattr(working_sets, "FULL_DIGITS", 200)
    X, y = sample(0, 1300, n)
    assert_optimal(fit_svm(X, y, C, kernel=rbf_kernel(gamma)), X, y, C)
