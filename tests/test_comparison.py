"""compare, against scikit-learn, SciPy and tables whose truth is known."""

import re
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from made_up import as_file, dataset, rings, shifted
from scipy.stats import binomtest, chisquare, mannwhitneyu
from sklearn import metrics
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from lrsvm_helpers import compare, datasets, read_table, sigmoid
from lrsvm_helpers.project import comparison, evidence, report, splits, tuning
from lrsvm_helpers.project.far_values import find_codes, limits
from lrsvm_helpers.project.tuning import CS, GAMMAS
from lrsvm_helpers.tables import table_of
from lrsvm_helpers.validation import confusion, roc

PENGUINS = datasets.FOLDER / "penguins.csv"


def error(result, name):
    return np.mean(result.models[name].predict(result.test.X) != result.test.y)


def auc(result, name):
    return metrics.roc_auc_score(result.test.y, result.test_scores[name])


def rival(name, C, gamma):
    model = {
        "logistic": LogisticRegression(C=C, solver="newton-cholesky", tol=1e-10),
        "SVM": SVC(C=C, kernel="linear", class_weight="balanced", tol=1e-7),
        "RBF SVM": SVC(C=C, gamma=gamma, class_weight="balanced", tol=1e-7),
    }
    return make_pipeline(SimpleImputer(), StandardScaler(), model[name])


@pytest.mark.parametrize("name", ["logistic", "SVM", "RBF SVM"])
def test_matches_scikit_learn_on_our_split_and_folds(name):
    data, shares = read_table(PENGUINS, "species", positive="Chinstrap", drop="island"), []
    result, table = compare(data, shares.append), table_of(data)
    X, y = table.X[result.train_rows], table.y[result.train_rows]
    assert np.isnan(X).any()
    first = 2 if name == "RBF SVM" else 0  # below that b is a wide interval, and SVC takes an end
    for i, C in list(enumerate(CS))[first:]:
        model, folds = rival(name, C, result.gamma), PredefinedSplit(result.fold)
        z = cross_val_predict(model, X, y, cv=folds, method="decision_function")
        if name == "logistic":
            assert result.cv_losses[name][i] == pytest.approx(metrics.log_loss(y, sigmoid(z)), 1e-5)
        else:
            balanced = 1 - metrics.balanced_accuracy_score(y, z >= 0)
            assert result.cv_losses[name][i] == pytest.approx(balanced)
        assert result.cv_errors[name][i] == pytest.approx(np.mean((z >= 0) != y))
    assert result.C[name] == CS[result.cv_losses[name].argmin()]
    final = rival(name, result.C[name], result.gamma).fit(X, y)
    theirs = final.decision_function(table.X[result.test_rows])
    assert result.test_scores[name] == pytest.approx(theirs, abs=1e-3)
    assert np.array_equal(result.scale(table.X[result.test_rows]), result.test.X)
    assert shares == sorted(shares)
    assert shares[-1] == 1


@pytest.mark.parametrize("seed", range(4))
def test_the_fits_made_together_are_the_exact_fits(seed, monkeypatch):
    monkeypatch.setattr(tuning, "MOST_KERNEL_CELLS", 90**2 * 3 * (seed + 1))
    data, fold = shifted(90, 3, 20 + 8 * seed, seed), np.arange(90) % 3
    for number, scores in enumerate(tuning._curved(data.X, data.y, fold)):
        held = fold == number
        X = StandardScaler().fit(data.X[~held]).transform(data.X)
        for (C, gamma), z in zip(tuning.settings("RBF SVM", 3), scores, strict=True):
            exact = tuning.fit("RBF SVM", X[~held], data.y[~held], C, gamma)
            assert z == pytest.approx(exact.decision_function(X[held]), abs=0.15)


def test_the_test_rows_have_no_say():
    data = shifted(80, 3, 30)
    first, spoiled = compare(data), data.X.copy()
    spoiled[first.test_rows] *= -1000
    second = compare(replace(data, X=spoiled))
    for name, model in first.models.items():
        assert np.array_equal(first.cv_losses[name], second.cv_losses[name])
        assert model.b == second.models[name].b
    assert first.curves == second.curves
    assert str(first) != str(second)
    assert set(compare(data, seed=1).test_rows) != set(first.test_rows)


def test_counts_and_curves_match_scikit_learn():
    data = shifted(200, 1, 60)
    z = data.X[:, 0].round(1)
    assert np.array_equal(confusion(data.y, z > 0), metrics.confusion_matrix(data.y, z > 0))
    assert np.allclose(roc(data.y, z), metrics.roc_curve(data.y, z, drop_intermediate=False)[:2])
    assert evidence.auc(data.y, 1 + 1e-13 * z) == 0.5


def test_the_printed_table_matches_scikit_learn_and_scipy():
    result = compare(shifted(300, 2, 90))
    table, y = {name: cells for name, *cells in report.scores(result)}, result.test.y
    for k, name in enumerate(result.models, 1):
        said = result.models[name].predict(result.test.X)
        low, high = binomtest(np.sum(said != y), len(y)).proportion_ci(method="wilson")
        assert table["test error"][k] == f"{np.mean(said != y):.1%}"
        assert table["95% interval"][k] == f"{100 * low:.1f}–{high:.1%}"
        assert table["recall"][k] == f"{metrics.recall_score(y, said):.1%}"
        assert table["precision"][k] == f"{metrics.precision_score(y, said):.1%}"
        assert table["AUC"][k] == f"{auc(result, name):.3f}"


def test_the_tests_for_luck_are_mcnemars_and_mann_and_whitneys():
    random, rows, seen = np.random.default_rng(0), np.arange(60), set()
    for _ in range(100):
        gain = random.choice([-1, 0, 1], 60, p=[0.1, 0.6, 0.3])
        won, lost = np.sum(gain > 0), np.sum(gain < 0)
        square = chisquare([won, lost]).statistic
        assert evidence.gains_beyond_luck(gain, rows) == (won > lost and square > 2.5**2)
        y = (rows < 20).astype(int)
        z = random.normal(size=60) + 0.7 * y
        p = mannwhitneyu(z[:20], z[20:], False, "greater", method="asymptotic").pvalue
        seen.add(clear := evidence.ranks_beyond_luck(evidence.auc(y, z), y, rows))
        assert clear == (p < 0.0062097)
    assert seen == {True, False}


@pytest.mark.parametrize("seed", range(3))
def test_a_rare_class_is_found(seed):
    result = compare(shifted(1000, 3, 50, seed, by=0.9))  # the best possible AUC is 0.865
    assert result.probability(result.test.X).max() > 0.25
    for name in result.models:
        assert auc(result, name) > 0.72
    for name in ("SVM", "RBF SVM"):
        said = result.models[name].predict(result.test.X)
        assert metrics.balanced_accuracy_score(result.test.y, said) > 0.62
    assert "One class is rare" in str(result)


@pytest.mark.parametrize("seed", range(3))
def test_rings_get_a_curved_boundary(seed):
    result = compare(rings(300, seed))
    assert error(result, "RBF SVM") < 0.03 < 0.25 < error(result, "logistic")
    assert "Fewest mistakes: RBF SVM. The lead is more than luck." in str(result)
    assert result.chosen == "RBF SVM"
    inner, outer = result.probability(result.scale([[1, 0], [0, -2]]))
    assert inner < 0.1 < 0.9 < outer


def test_where_the_truth_is_logistic_so_is_the_chosen_model():
    assert {compare(shifted(200, 3, 100, seed)).chosen for seed in range(12)} == {"logistic"}


def test_a_sample_keeps_the_rare_class_and_its_probabilities_stay_true(monkeypatch):
    monkeypatch.setattr(comparison, "MOST_KERNEL_ROWS", 400)
    X = np.random.default_rng(0).normal(size=(6000, 2))
    truth = sigmoid(2 * (X**2).sum(axis=1) - 12)
    result = compare(dataset(X, np.random.default_rng(1).random(6000) < truth))
    assert "a sample of 400 of the training rows, with 200 in class 1" in str(result)
    p = result.probability(result.test.X)
    assert p.mean() == pytest.approx(truth.mean(), abs=0.02)
    assert np.abs(p - truth[result.test_rows]).mean() < 0.04
    assert np.isclose(result.gamma * 2, GAMMAS).any()


def test_noise_seldom_beats_the_baseline_and_a_real_signal_does():
    def wins(by, runs):
        texts = [str(compare(shifted(120, 4, 40 + seed % 21, seed, by))) for seed in range(runs)]
        assert all(("any lead could be luck" in text) != ("by more than" in text) for text in texts)
        return sum(bool(re.search("beats? the baseline", text)) for text in texts)

    assert wins(0, 40) <= 2
    assert wins(1, 8) == 8


@pytest.mark.parametrize("named", [True, False], ids=["an identifier", "exact copies"])
def test_forty_patients_with_random_labels_score_a_half(named):
    errors, covered = [], 0
    for seed in range(10):
        random, who = np.random.default_rng(seed), np.repeat(np.arange(40), 10)
        X = random.normal(size=(40, 20))[who] + named * random.normal(0, 0.05, (400, 20))
        names = {"patient_id": [f"P{k:03}" for k in who]} if named else {}
        columns = {f"x{j}": column for j, column in enumerate(X.T)}
        label = random.permutation(40)[who] % 2
        result = compare(read_table(as_file(**names, **columns, label=label)))
        assert not set(who[result.train_rows]) & set(who[result.test_rows])
        assert len(set(zip(who[result.train_rows], result.fold, strict=True))) == 30
        assert "400 rows make 40 groups" in str(result)
        errors += [error(result, name) for name in result.models]
        low, high = map(float, report.scores(result)[2][2].rstrip("%").split("–"))
        covered += low < 50 < high
    assert np.mean(errors) == pytest.approx(0.5, abs=0.08)
    assert covered >= 9


def test_rows_that_are_equal_by_chance_are_not_copies():
    random = np.random.default_rng(0)
    town, sex = random.integers(20, size=1200), random.integers(2, size=1200)
    label = (random.random(1200) < np.where(town % 2, 0.9, 0.1)).astype(int)
    data = read_table(as_file(town=[f"town {chr(97 + t)}" for t in town], sex=sex, label=label))
    result = compare(data)
    assert result.groups.max() == 1199
    assert error(result, "logistic") < 0.15


def test_a_copy_under_another_identifier_joins_the_two_groups():
    X, who = np.random.default_rng(0).normal(size=(60, 3)), np.arange(60) // 2
    X[2], X[4] = X[1], X[3]
    X[[1, 2], 0] = np.nan
    groups = splits.find_groups(X, who)
    assert groups.tolist() == [0] * 6 + (who[6:] - 2).tolist()


def test_every_part_has_both_classes_and_whole_groups():
    for seed in range(200):
        random = np.random.RandomState(seed)
        groups = random.zipf(1.5, 80) % 25
        y = (random.rand(80) < random.beta(0.3, 0.6, 25)[groups]).astype(int)
        if min(splits.groups_per_class(y, groups)) >= 4:
            test = splits.hold_out(y, groups, random)
            assert set(y[test]) == {0, 1}
            assert not set(groups[test]) & set(groups[~test])
            k = min(5, *splits.groups_per_class(y[~test], groups[~test]))
            fold = splits.deal(y[~test], groups[~test], k, random)
            assert len(set(zip(fold, y[~test], strict=True))) == 2 * k >= 6


def test_odds_ratios_are_in_the_files_units(monkeypatch):
    monkeypatch.setattr(comparison, "MOST_KERNEL_ROWS", 100)
    random, m = np.random.default_rng(0), 20_000
    rare, mass, ward = random.random(m) < 0.02, random.normal(4000, 800, m), random.random(m) < 0.5
    z = np.log(10) * rare + np.log(2) * (mass - 4000) / 1000 + np.log(0.25) * ward
    label = 1 * (random.random(m) < sigmoid(z))
    file = as_file(
        rare=1 * rare, mass=[f"{v:.1f} g" for v in mass], ward=np.where(ward, "b", "a"), label=label
    )
    result = compare(read_table(file))
    rows = {
        name: (float(ratio), per) for name, _, _, ratio, per in report.weights(result, 3)[0][1:]
    }
    assert rows == {
        "ward = b": (pytest.approx(0.25, rel=0.1), "against a"),
        "mass": (pytest.approx(2, rel=0.1), "per 1000 g"),
        "rare": (pytest.approx(10, rel=0.35), "per 1"),
    }
    assert "Of those, rare has an odds ratio of" in result.weights(2)


def test_rows_with_gaps_are_kept_and_counted_by_class():
    data = shifted(300, 2, 102)
    X = data.X.copy()
    X[:72, 1] = X[-5:, 1] = np.nan
    read = read_table(as_file(a=X[:, 0], b=X[:, 1], ill=np.where(data.y, "yes", "no")))
    assert read.y.mean() == pytest.approx(0.13, abs=0.01)
    result = compare(read)
    assert (len(result.train.y) + len(result.test.y), result.train.y.mean()) == (
        300,
        pytest.approx(0.34, abs=0.01),
    )
    assert "77 row(s) have gaps: 5 of “no” and 72 of “yes”" in str(result)
    assert result.scale.mean[1] == pytest.approx(np.nanmean(X[result.train_rows, 1]), abs=1e-4)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("typo", [391.0, 39100.0, -999.0])
def test_one_typo_is_pointed_at_and_does_no_harm(seed, typo):
    birds = datasets.penguins()
    length = birds.X[:, 0].copy()
    length[7] = typo
    file = as_file(bill=length, depth=birds.X[:, 1], label=birds.y)
    result = compare(read_table(file), seed=seed)
    assert f"Check line 9, column “bill”: {typo:g} is far" in str(result)
    assert max(error(result, name) for name in result.models) < 0.12


@pytest.mark.parametrize("code", [-999, 9999, 0])
@pytest.mark.parametrize("kind", ["measured", "short", "ratings", "more often ill"])
def test_a_code_for_a_gap_is_pointed_at_and_fitted_as_a_gap(code, kind):
    m = 80 if kind == "short" else 400
    data, random = shifted(m, 1, m // 2, by=3), np.random.default_rng(0)
    x = 100 + (data.X[:, 0].round().clip(-1, 3) if kind == "ratings" else data.X[:, 0])
    coded = random.random(m) < (0.02 + 0.12 * data.y if kind == "more often ill" else 0.08)
    file = as_file(
        x=np.where(coded, code, x), other=random.normal(size=m), ill=np.where(data.y, "yes", "no")
    )
    result, told = compare(read_table(file)), compare(read_table(file, missing=[code]))
    line = coded.argmax() + 2
    assert f"line {line}, column “x”: {coded.sum()} rows have {code}, far" in str(result)
    assert "It counts as a gap" in str(result) and "Check" not in str(told)
    for name in result.models:
        assert result.test_scores[name] == pytest.approx(told.test_scores[name])
        assert auc(result, name) > 0.85
    assert result.scale([[code, 1]]) == pytest.approx(told.scale([[np.nan, 1]]))


@pytest.mark.parametrize("far", [0, 999])
def test_a_far_value_that_tells_the_label_is_kept(far):
    random = np.random.default_rng(0)
    none = random.random(400) < 0.4
    x, y = np.where(none, far, random.normal(100, 3, 400)), none ^ (random.random(400) < 0.05)
    result = compare(dataset(np.c_[x, random.normal(size=400)], y))
    assert f"rows have {far}, far from the other values. It is used as it is" in str(result)
    assert max(error(result, name) for name in result.models) < 0.12


def test_a_code_not_far_below_a_wide_column():
    data = shifted(400, 1, 200, by=3)
    x = np.where(np.arange(400) % 12, 300 + 70 * data.X[:, 0], -999)
    assert np.ptp(x[x > -999]) > 500
    assert find_codes(x[:, None], data.y) == (((0, -999),), ())


def test_a_far_zero_that_continues_the_trend_is_kept():
    random = np.random.default_rng(0)
    x = random.normal(100, 3, 400) * (random.random(400) < 0.7)
    result = compare(dataset(np.c_[x, random.normal(size=400)], x > 100))
    assert max(error(result, name) for name in ("logistic", "SVM")) < 0.05


def test_a_far_zero_stays_where_the_labels_cannot_tell():
    x, y = np.tile([0, 0, 100, 100, 101, 101, 102, 102.0], 9)[:, None], np.arange(72) % 2
    assert find_codes(x, y) == ((), ((0, 0),))
    assert find_codes(x - 1, y) == (((0, -1),), ())


def test_a_few_codes_that_fall_in_one_class_by_luck_are_still_gaps():
    data = shifted(120, 1, 40)
    x = 70 + 9 * data.X
    x[np.flatnonzero(data.y == 0)[:7]] = -999
    assert find_codes(x, data.y) == (((0, -999),), ())


def test_a_far_value_that_looks_like_no_code_stays_where_the_labels_cannot_tell():
    months, y = np.tile([6, 12, 18, 24, 360.0], 20)[:, None], np.arange(100) % 2
    assert find_codes(months, y) == ((), ((0, 360),))


def test_three_codes_side_by_side():
    data = shifted(400, 1, 200, by=3)
    x = (50 + 8 * data.X).round()
    x[::13, 0] = np.resize([997, 998, 999], 31)
    assert find_codes(x, data.y) == (((0, 997), (0, 998), (0, 999)), ())


def test_ordinary_and_skewed_columns_are_left_alone():
    random = np.random.default_rng(0)
    for X in [
        read_table(datasets.FOLDER / "wdbc.csv").X,
        random.normal(size=(40, 200)),
        random.exponential(size=(500, 200)),
        random.poisson(0.3, (500, 200)),
        random.choice([0, 1, 10, 100, 1000], (500, 5)),
        1.0 * (random.random((500, 50)) < 0.004),
        random.exponential(size=(500, 200)) * (random.random((500, 200)) < 0.3),
    ]:
        assert np.isinf(limits(X)).all()
        assert find_codes(X, np.arange(len(X)) % 2) == ((), ())


@pytest.mark.parametrize(
    ("shape", "words"),
    [
        ((17, 3, 6), "figures are rough"),
        ((8, 1, 4), "figures are rough"),
        ((600, 2, 4), "only 1 separate test case"),
        ((30, 400, 15), "Trained on 22 rows"),
    ],
)
def test_awkward_shapes_with_a_repeated_and_a_constant_column(shape, words):
    data = shifted(*shape)
    result = compare(dataset(np.c_[data.X, np.full(len(data.y), 0.1), data.X[:, 0]], data.y))
    assert words in str(result)
    assert "nan" not in str(result) + result.weights(500)
    for name in ("logistic", "SVM"):
        assert result.models[name].w[0] == pytest.approx(result.models[name].w[-1], abs=1e-6)


def test_what_cannot_be_compared_is_refused_with_the_cause():
    with pytest.raises(ValueError, match="“class 1” has 3 row"):
        compare(shifted(50, 2, 3))
    data, who = shifted(200, 2, 30), [f"P{i // 10}" for i in range(200)]
    with pytest.raises(ValueError, match="30 row.*count as 3, since some share a value of “who”"):
        compare(read_table(as_file(who=who, x=data.X[:, 0], y=data.y), identifier="who"))
    codes = np.random.default_rng(0).integers(55, size=(30, 1200))
    columns = {f"q{j}": [f"v{code}" for code in column] for j, column in enumerate(codes)}
    with pytest.raises(ValueError, match=r"1,620 features are too many.*“q0” \(54\).*20 more"):
        compare(read_table(as_file(**columns, label=np.arange(1200) % 2)), pytest.fail)


def test_comparing_imports_no_heavy_library():
    code = (
        "import sys, lrsvm_helpers as h\n"
        "str(h.compare(h.datasets.penguins()))\n"
        "print(*{'sklearn', 'scipy', 'ipywidgets', 'IPython'} & {*sys.modules}, end='')"
    )
    assert subprocess.check_output([sys.executable, "-c", code]) == b""


def test_scale_matches_a_dataframes_columns_by_name():
    pd = pytest.importorskip("pandas")
    data = datasets.penguins()
    scale, X = compare(data).scale, data.X.copy()
    X[0, 1] = np.nan
    frame = pd.DataFrame(X, columns=data.feature_names)
    for same in (frame, frame.iloc[:, ::-1], frame.assign(note="text"), pd.DataFrame(X)):
        assert scale(same) == pytest.approx(scale(X))
    with pytest.raises(ValueError, match="is not in X"):
        scale(frame.set_axis(["a", "b"], axis=1))
