"""Chapters 11 and 13: their labs, their problems, and the check that judges a fit by its cost."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from lab_helpers import lines, look, number
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from scipy import optimize, stats
from scipy.special import expit
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from lrsvm_helpers import datasets, exercises, fit_logistic, labs, plots
from lrsvm_helpers.exercises import c13_fitting
from lrsvm_helpers.labs import c13_review
from lrsvm_helpers.live import page
from lrsvm_helpers.solvers.smo import Dual, smo

GROUPS = datasets.two_groups()
LOGISTIC, SVM = exercises.logistic_from_nothing, exercises.svm_from_nothing
both = pytest.mark.parametrize("task", [LOGISTIC, SVM], ids=["logistic", "SVM"])


@cache
def _made(name):
    return getattr(labs, name)()


def fresh(name):
    _made(name).reset()
    return _made(name)


def svc(X, y, C):
    return SVC(kernel="linear", C=C, tol=1e-9).fit(X, y)


def beta_of(model):
    return np.append(model.coef_, model.intercept_)


def alphas(model, m):
    alpha = np.zeros(m)
    alpha[model.support_] = abs(model.dual_coef_[0])
    return alpha


def drawn(lab, panel, **properties):
    ax = lab.figure.axes[panel]
    return [line.get_xydata() for line in lines(lab, **properties) if line.axes is ax]


def by_class(lab, panel):
    """The frame's class markers, class 0 first, which is the order of two_groups()."""
    return np.vstack([drawn(lab, panel, color=c, linestyle="None")[0] for c in plots.CLASS_COLOURS])


@pytest.mark.parametrize(("alpha", "words"), [(0.15, "too low"), (0.5, "keeps"), (1, "too high")])
def test_the_priced_bowl_is_the_lagrangian_and_the_dot_is_its_bottom(alpha, words):
    def lagrangian(w, b=0.7):
        return w**2 / 2 + alpha * (1 + (w * 1 + b)) + alpha * (1 - (w * 3 + b))

    lab, bottom = fresh("price_of_a_rule"), optimize.minimize_scalar(lagrangian)
    assert words in look(lab, alpha=alpha)
    (bowl, dot), (trace, _) = drawn(lab, 0), drawn(lab, 1)
    assert np.allclose(bowl[:, 1], lagrangian(bowl[:, 0]))
    assert np.allclose(dot, [bottom.x, bottom.fun])
    assert np.allclose(trace[-1], [alpha, bottom.fun]) and trace[:, 1].max() <= 0.5
    assert [number(lab, "at w"), number(lab, "of F")] == pytest.approx([bottom.x, bottom.fun])
    assert alphas(svc([[1], [3]], [0, 1], 100), 2) == pytest.approx([0.5, 0.5])


@pytest.mark.parametrize(
    ("place", "C"), [((6.5, 4.5), 0.5), ((4.9, 3), 0.5), ((1, 1.3), 0.3), ((6.1, 4.4), 0.02)]
)
def test_the_arrows_and_the_step_show_scikit_learns_alphas(place, C):
    lab = fresh("forces")
    X = np.vstack([np.delete(GROUPS.X, 9, axis=0), place])
    model, s = svc(X, GROUPS.y, C), 2 * GROUPS.y - 1
    alpha, sz, w = alphas(model, 12), s * model.decision_function(X), model.coef_[0]
    assert number(lab, "force α", x1=place[0], x2=place[1], C=C) == pytest.approx(
        alpha[-1], 0, 1e-3
    )
    assert number(lab, "signed score") == pytest.approx(sz[-1], abs=1e-3)
    assert number(lab, "pushes with") == number(lab, "class 1 with")
    assert number(lab, "pushes with") == pytest.approx(alpha.sum() / 2, abs=1e-3)
    assert np.allclose(by_class(lab, 1), np.c_[sz, alpha], atol=1e-4)
    assert np.allclose(drawn(lab, 1, color=plots.GREY)[0][1:3], [(1, C), (1, 0)])
    tails, tips = np.array(drawn(lab, 0, linewidth=2.2))[:, :2].transpose(1, 0, 2)
    pushes = -6 * (alpha * s)[:, None] * w / np.hypot(*w)
    assert np.allclose(tails, X[alpha > 1e-6])
    assert np.allclose(tips - tails, pushes[alpha > 1e-6], atol=1e-3)


def test_the_forces_that_the_text_quotes():
    lab = fresh("forces")
    for x1, x2, force in [(6, 3.5, 0), (3, 3, 0.5), (2, 2, 0.5), (5, 3, 0.444)]:
        assert number(lab, "force α", x1=x1, x2=x2) == force
    assert by_class(lab, 1)[6, 1] == pytest.approx(0, abs=1e-9), "(5, 4) lets go"


def test_each_frame_of_smo_follows_from_the_pairs_before_it():
    """The learner's own step, on the pairs that the lab names, gives what it draws."""
    lab, X, y = fresh("smo_steps"), GROUPS.X, GROUPS.y
    s, signed, heights = 2 * y - 1, np.zeros(12), [0]
    assert number(lab, "Disagreement", step=0) == 2
    assert np.array_equal(by_class(lab, 1)[:, 1], s)
    for step in lab.controls["step"].steps[1:]:
        i, j = int(number(lab, "Row", step=step)), int(number(lab, "and row"))
        before, signed = signed, exercises.smo_step.answer(signed, X, y, 0.2, i, j)
        w, b = signed @ X, drawn(lab, 1, color=plots.INK, linestyle="-")[0][0, 1]
        heights.append(exercises.dual_value.answer(abs(signed), X, y))
        cost = 0.2 * np.maximum(0, 1 - s * (X @ w + b)).sum() + w @ w / 2
        assert number(lab, "t =") == pytest.approx(signed[i] - before[i], rel=0.05)
        assert [number(lab, "D"), number(lab, "cost")] == pytest.approx(
            [heights[-1], cost], 0, 6e-4
        )
        assert np.allclose(by_class(lab, 1)[:, 1], s - X @ w)
        assert np.array_equal(drawn(lab, 0, color=plots.PURPLE)[0], X[[i, j]])
        assert np.array_equal(drawn(lab, 0, marker="o")[0], X[signed != 0])
        blue, orange, band = (a.get_path().vertices for a in lab.artists if isinstance(a, Patch))
        assert np.isclose(max(blue @ w + b), -1) and np.isclose(min(orange @ w + b), 1)
        assert np.ptp(band[:, 1]) == pytest.approx(number(lab, "Disagreement"), abs=6e-4)
    assert all(np.diff(heights) > 0)
    assert np.allclose([*w, b], beta_of(svc(X, y, 0.2)), atol=0.01)
    assert b == pytest.approx((band[:, 1].min() + band[:, 1].max()) / 2)
    # Finished, each row's stroke passes through the bias, or starts at it.
    starts, ends, _ = drawn(lab, 1, color=plots.GREY)[0][:, 1].reshape(-1, 3).T
    assert len(starts) >= 9 and all((b - starts) * np.sign(ends) > -0.01)


def test_the_steps_that_the_text_quotes():
    lab = fresh("smo_steps")
    assert "Row 6 rose and row 1 fell, by t = 0.2." in look(lab, step=1)
    assert "Row 11 rose and row 0" in look(lab, step=2)
    for step, figures in [(2, "0.231 0.287"), (3, "0.233 0.363"), (99, "0.240 0.241")]:
        look(lab, step=step)
        assert " ".join(lab.figures.values()) == figures


def test_smo_on_the_irises_gives_scikit_learns_scores():
    iris = datasets.iris().standardised()
    K, dual = np.exp(-((iris.X[:, None] - iris.X) ** 2).sum(axis=2)), Dual.start(iris.y, 1)
    list(smo(K, dual))
    theirs = SVC(gamma=1, tol=1e-8).fit(iris.X, iris.y).decision_function(iris.X)
    assert np.allclose(K @ dual.signed + dual.wanted[dual.free()].mean(), theirs, atol=1e-4)


def three_points():
    model = svc([[0, 0], [0, 2], [2, 1]], [0, 0, 1], 1)
    assert alphas(model, 3)[:2] == pytest.approx([0.25, 0.25])
    return model.decision_function([[4, 7]])[0]


def gap_on_paper():
    x, s = np.array([1, 3]), np.array([-1, 1])
    w = 0.25 * s @ x
    return w**2 / 2 + np.maximum(0, 1 - s * (w * x - 1)).sum() - (0.5 - w**2 / 2)


def first_step():
    def cost(beta):
        p = expit(beta[0] * np.array([1, 2, 3, 6]) + beta[1])
        return -stats.bernoulli.logpmf([0, 0, 1, 1], p).mean()

    return expit(-0.4 * optimize.approx_fprime([0, 0], cost) @ [2, 1])


def whole_cost():
    sz = [1, 1, -1] * (np.array([(2, 0), (1, 1), (1.5, 1)]) @ [1, -2] + 1)
    return 3 * np.maximum(0, 1 - sz).sum() + np.hypot(1, -2) ** 2 / 2


def celsius():
    flights = datasets.challenger()
    model = LogisticRegression(C=1e12, tol=1e-9).fit((flights.X - 32) / 1.8, flights.y)
    return np.exp(-model.coef_[0, 0])


def resampled():
    kept = np.array([9, 1])  # frauds and honest payments that look like this one
    return kept[0] / (kept @ [1, 99])


WORKED = {
    "two_points": lambda: alphas(svc([[1], [5]], [0, 1], 100), 2)[0],
    "kernel_pair": lambda: alphas(SVC(C=1e3, gamma=np.log(5)).fit([[0], [1]], [0, 1]), 2)[0],
    **{
        f.__name__: f
        for f in (three_points, gap_on_paper, first_step, whole_cost, celsius, resampled)
    },
}


@pytest.mark.parametrize("name", WORKED)
def test_a_problem_accepts_the_number_found_another_way(name):
    right, words = getattr(exercises, name).judge(WORKED[name]())
    assert right, words


def descent(slope, rate, steps):
    def fit(X, y, strength):
        X_hat, beta = np.c_[X, np.ones(len(y))], np.zeros(X.shape[1] + 1)
        for t in range(1, steps + 1):
            beta -= rate(t) * slope(beta, X_hat, y, strength)
        return beta

    return fit


def log_slope(beta, X_hat, y, lam):
    return (X_hat.T @ (expit(X_hat @ beta) - y) + lam * np.append(beta[:-1], 0)) / len(y)


def hinge_slope(beta, X_hat, y, C):
    s = 2 * y - 1
    return np.append(beta[:-1], 0) - C * (s * (s * (X_hat @ beta) < 1)) @ X_hat


def by_smo(X, y, C):
    dual = Dual.start(y, C)
    list(smo(X @ X.T, dual, 1e-3))
    return [*(dual.signed @ X), (dual.rising().max() + dual.falling().min()) / 2]


@pytest.mark.parametrize(
    ("task", "fit"),
    [
        (LOGISTIC, LOGISTIC.answer),
        (LOGISTIC, lambda X, y, lam: beta_of(LogisticRegression(C=1 / lam).fit(X, y))),
        (LOGISTIC, descent(log_slope, lambda t: 0.1, 1000)),
        (LOGISTIC, descent(log_slope, lambda t: 1, 100)),
        (SVM, SVM.answer),
        (SVM, lambda X, y, C: beta_of(SVC(kernel="linear", C=C).fit(X, y))),
        (SVM, descent(hinge_slope, lambda t: 1 / t, 2000)),
        (SVM, descent(hinge_slope, lambda t: 0.003, 1000)),
        (SVM, by_smo),
    ],
)
def test_any_sound_method_passes(task, fit):
    verdict = task.judge(fit)
    assert verdict.message.startswith("✓ Correct"), verdict.message


@pytest.mark.parametrize(
    ("task", "slope", "words"),
    [
        (LOGISTIC, lambda b, X, y, lam: log_slope(b, X, y, 0), "no penalty"),
        (LOGISTIC, lambda b, X, y, lam: log_slope(b, X, y, 0) + lam * b / len(y), "penalised too"),
        (LOGISTIC, lambda b, X, y, lam: log_slope(b, X, y, 2 * lam), "twice the penalty"),
        (LOGISTIC, lambda b, X, y, lam: log_slope(b, X, 1 - y, lam), "signs flipped"),
        (LOGISTIC, lambda *c: np.append(log_slope(*c)[:-1], 0), "bias of 0"),
        (LOGISTIC, lambda *c: -log_slope(*c) / 100, "worse than all zeros"),
        (LOGISTIC, lambda *c: log_slope(*c) / 200, "still falling"),
        (LOGISTIC, lambda b, X, y, lam: log_slope(b, X, y, lam * len(y)) / 5, "m times too"),
        (SVM, lambda b, X, y, C: hinge_slope(b, X, y, C / len(y)), "sum or a mean"),
        (SVM, lambda b, *c: hinge_slope(b, *c) + np.append(0 * b[:-1], b[-1]), "penalised too"),
    ],
)
def test_a_slip_in_the_loop_is_named(task, slope, words):
    rate = (lambda t: 1) if task is LOGISTIC else (lambda t: 0.2 / t**0.5)
    verdict = task.judge(descent(slope, rate, 600))
    assert verdict.message.startswith("Not yet") and words in verdict.message, verdict.message


@both
def test_each_wrong_cost_gets_its_own_sentence_and_the_other_model_fails(task):
    for sentence, wrong in task.mistakes.items():
        assert sentence in task.judge(wrong).message
    assert task.judge((SVM if task is LOGISTIC else LOGISTIC).best).status == "wrong"


@both
def test_the_pass_mark_is_one_per_cent_on_every_table(task):
    def off_by(share):
        def fit(X, y, strength):
            best = task.best(X, y, strength)

            def excess(shift):
                costs = [task.cost(best + k, np.c_[X, 0 * y + 1], y, strength) for k in (shift, 0)]
                return costs[0] / costs[1] - 1 - share

            return best + (optimize.brentq(excess, 0, 5) if len(y) == 40 else 0)

        return task.judge(fit)

    assert "0.90% above" in off_by(0.009).message
    assert ".cases[2]" in off_by(0.011).message


@both
def test_the_tables_are_as_the_task_says(task):
    tables, labels, strengths = zip(*task.cases, strict=True)
    assert [f([X.shape for X in tables], axis=0).tolist() for f in (np.min, np.max)] == [
        [12, 1],
        [80, 5],
    ]
    assert (min(strengths), max(strengths)) == ((0.5, 8) if task is LOGISTIC else (0.05, 2))
    for X, y in zip(tables, labels, strict=True):
        assert np.allclose(StandardScaler().fit_transform(X), X)
        assert np.linalg.norm(fit_logistic(X, y).beta) < 10, "the classes must overlap"


@both
def test_a_fitting_checks_hints_and_shows_like_any_exercise(task, monkeypatch):
    shown = []
    for name in ("say", "show_code"):
        monkeypatch.setattr(page, name, lambda text, *_: shown.append(text))
    task.check(task.best)
    task.hint(2)
    task.solution()
    verdict, hint, source = shown
    assert verdict.startswith("✓ Correct on all 5 tables")
    assert hint == f"Hint 2 of 3. {task.hints[1]}"
    assert source.startswith(f"def {task.answer.__name__}(")


def never_ends(X, y, C):
    while True:
        y = 1 - y


@pytest.mark.parametrize(
    ("fit", "status"),
    [
        (lambda X, y, C: ..., "not started"),
        (lambda X, y, C: None, "no result"),
        (lambda X, y, C: np.zeros(X.shape[1]), "wrong shape"),
        (lambda X, y, C: (np.zeros(X.shape[1]), 0), "wrong shape"),
        (lambda X, y, C: np.full(X.shape[1] + 1, np.nan), "not finite"),
        (lambda X, y: 0, "crashed"),
        (np.zeros(2), "crashed"),
        (never_ends, "endless"),
    ],
)
def test_a_fit_that_gives_no_beta(fit, status, monkeypatch):
    monkeypatch.setattr(c13_fitting, "PATIENCE", 0.2)
    assert replace(SVM, mistakes={}).judge(fit).status == status


def test_the_learners_models_are_judged_on_held_out_birds(monkeypatch):
    def shown(*functions):
        fig = Figure()
        monkeypatch.setattr(c13_review, "picture", lambda setup, *_, **__: setup(fig))
        labs.show_your_models(*functions)
        return [ax.get_title() or ax.get_title("left") for ax in fig.axes]

    birds, predict = datasets.penguins(), exercises.predict.answer
    train = np.resize([True, True, False, False], 219)
    X, y = StandardScaler().fit(birds.X[train]).transform(birds.X), birds.y
    assert abs(X[~train].mean(axis=0)).max() < 0.25, "the halves must be alike"
    models = LogisticRegression().fit(X[train], y[train]), svc(X[train], y[train], 1)
    wrong = [sum(model.predict(X[~train]) != y[~train]) for model in models]
    titles = [f"logistic: {wrong[0]} of 109 wrong", f"SVM: {wrong[1]} of 109 wrong"]
    assert shown(LOGISTIC.answer, SVM.answer, predict) == titles
    assert shown(lambda *_: ..., lambda *c: -SVM.best(*c), predict) == [
        "logistic: your fit is not ready",
        f"SVM: {109 - wrong[1]} of 109 wrong",
    ]
    assert "predict is not ready" in shown(LOGISTIC.best, SVM.best, lambda *_: 1 / 0)[0]


def test_each_loss_is_drawn_under_its_own_name(monkeypatch):
    fig = Figure()
    monkeypatch.setattr(c13_review, "picture", lambda setup, *_: setup(fig))
    labs.show_losses()
    at = {c.get_label(): np.interp([-1, 0.5, 2], *c.get_data()) for c in fig.axes[0].lines}
    assert np.allclose(at.pop("log loss"), -np.log(expit([-1, 0.5, 2])))
    assert np.allclose([at["a mistake"], at["perceptron"]], [1, 0, 0])
    assert np.allclose(at["hinge"], [2, 0.5, 0])


def test_the_reviews_playground():
    def mistakes(**values):
        look(lab, **values)
        return [number(lab, "SVM's mistakes"), number(lab, "logistic mistakes")]

    lab = labs.playground("XOR", model="both")
    assert mistakes()[0] == 28 and min(mistakes(C=100) + mistakes(C=0.01)) > 10
    assert mistakes(kernel="quadratic", C=1) == [0, 0]
    assert min(mistakes(rows=[(k - 2, 0, k % 2) for k in range(4)], C=100)) > 0
    assert min(mistakes(rows="moons", kernel="RBF", gamma=0.2, C=1)) > 0
    assert mistakes(C=100) == mistakes(C=1, gamma=1) == [0, 0]


def test_the_reference_pages_alpha_for_stochastic_descent():
    X, y, lam = LOGISTIC.cases[-1]
    settings = {"learning_rate": "constant", "eta0": 0.001, "tol": None, "random_state": 0}
    model = SGDClassifier("log_loss", alpha=lam / len(y), max_iter=2000, **settings).fit(X, y)
    assert np.allclose(beta_of(model), LOGISTIC.best(X, y, lam), atol=0.01)
