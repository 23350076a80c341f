"""The whole job on one table: split, prepare, tune three models, and judge them on test rows."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..datasets import Dataset
from ..logistic import sigmoid
from ..tables import Feature, Recipe
from ..tables.grids import Source
from . import report, tuning
from .far_values import blanked, far_notes, find_codes, limits
from .predictions import Predictions, remark_on_far_values
from .preparing import Preparation, preparation
from .probabilities import Curve, choose, platt
from .rows import rows_of
from .splits import deal, groups_per_class, hold_out, sample
from .tuning import LOGISTIC, RBF, SVM

MOST_KERNEL_ROWS = 2000


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """The dicts are keyed "logistic", "SVM" and "RBF SVM". docs/comparing.md lists the fields.

    The models take prepared rows: `train` and `test` are, and `scale` converts new ones.
    """

    train: Dataset
    test: Dataset
    train_rows: np.ndarray
    test_rows: np.ndarray
    fold: np.ndarray
    groups: np.ndarray
    cv_errors: dict[str, np.ndarray]
    cv_losses: dict[str, np.ndarray]
    C: dict[str, float]
    gamma: float
    models: dict[str, Any]
    test_scores: dict[str, np.ndarray]
    curves: dict[str, Curve]
    chosen: str
    scale: Preparation
    features: tuple[Feature, ...]
    yes_or_no: np.ndarray
    recipe: Recipe | None
    notes: tuple[str, ...]

    def __repr__(self) -> str:
        table = report.as_text(report.scores(self))
        return "\n".join([report.heading(self), "", table, "", *report.verdicts(self), *self.notes])

    def weights(self, most: int = 12) -> str:
        """A table of the largest weights per standard deviation, with their odds ratios."""
        table, rest = report.weights(self, most)
        return "\n".join([report.as_text(table), *rest])

    def probability(self, X: ArrayLike, model: str | None = None) -> np.ndarray:
        """P(y = 1) for prepared rows, from the model of this name, or else the chosen one."""
        name = model or self.chosen
        if name not in self.models:
            raise ValueError(f"model is {model!r}. Choose from {list(self.models)}.")
        slope, shift = self.curves[name]
        return sigmoid(slope * self.models[name].decision_function(X) + shift)

    def refit(self, columns: list[int]) -> dict[str, Any]:
        """The two straight models, fitted again on these features alone."""
        X, y = self.train.X[:, columns], self.train.y
        return {name: tuning.fit(name, X, y, self.C[name]) for name in (LOGISTIC, SVM)}

    def predict_file(
        self, source: Source, *, model: str | None = None, threshold: float = 0.5, **options: Any
    ) -> Predictions:
        """Classify each row of a file that has the same columns. It needs no label.

        A row is class 1 if its probability reaches `threshold`. `options` say how to read the
        file, as in read_table: missing, decimal, header, skip, sheet and encoding.
        """
        if self.recipe is None:
            raise ValueError(
                "This data did not come from read_table, or was changed afterwards, so a file's "
                "columns cannot be matched to it. Use result.probability(result.scale(X))."
            )
        if not 0 <= threshold <= 1:
            raise ValueError(f"threshold is {threshold}. It must be from 0 to 1.")
        rows = remark_on_far_values(self.recipe.read(source, **options), self)
        p = self.probability(self.scale(rows.X), model)
        return Predictions(p, threshold, model or self.chosen, self.train.class_names, rows)


def compare(
    data: Dataset, progress: Callable[[float], None] = lambda share: None, *, seed: int = 0
) -> Comparison:
    """Hold out a quarter of the rows, tune each model on the rest, and fit it there.

    `progress` is called with the share of the work done. Another `seed` gives another split.
    """
    rows, random = rows_of(data), np.random.RandomState(seed)
    order = random.permutation(len(rows.y))
    tested = hold_out(rows.y, rows.groups, random)[order]
    train, test = order[~tested], order[tested]
    X, y, groups = rows.X[train], rows.y[train], rows.groups[train]
    k = min(5, *groups_per_class(y, groups))
    fold, share = deal(y, groups, k, random), float(y.mean())
    codes, real = find_codes(X, y)
    low, high = limits(X := blanked(X, codes))
    X = X.clip(low, high)  # even when held out, one wild row would rule the log loss
    names = tuple(feature.name for feature in rows.features)
    scale = replace(preparation(X), low=low, high=high, codes=codes, names=names)
    training = Dataset(scale(X), y, names, data.class_names, data.notes)
    testing = Dataset(scale(rows.X[test]), rows.y[test], names, data.class_names, data.notes)

    few = sample(y, fold, MOST_KERNEL_ROWS)
    used: dict[str, Any] = {LOGISTIC: slice(None), SVM: slice(None), RBF: few}
    done = iter(np.linspace(0, 1, len(used) * (k + 1) + 1)[1:].tolist())
    found, models, curves, log_odds = {}, {}, {}, {}
    for name, part in used.items():
        best = tuning.search(name, X[part], y[part], fold[part], lambda: progress(next(done)))
        found[name] = best
        models[name] = tuning.fit(name, training.X[part], y[part], best.C, best.gamma)
        curves[name] = (1.0, 0.0) if name == LOGISTIC else platt(best.held_out, y[part], share)
        log_odds[name] = np.polyval(
            curves[name], best.held_out[slice(None) if name == RBF else few]
        )
        progress(next(done))

    sampled = (
        f"The RBF SVM learned from a sample of {len(few):,} of the training rows, "
        f"with {y[few].sum():,} in class 1."
    )
    return Comparison(
        train=training,
        test=testing,
        train_rows=train,
        test_rows=test,
        fold=fold,
        groups=rows.groups,
        cv_errors={name: best.errors @ [1 - share, share] for name, best in found.items()},
        cv_losses={name: best.losses for name, best in found.items()},
        C={name: best.C for name, best in found.items()},
        gamma=found[RBF].gamma,
        models=models,
        test_scores={name: model.decision_function(testing.X) for name, model in models.items()},
        curves=curves,
        chosen=choose(log_odds, y[few], groups[few], share),
        scale=scale,
        features=rows.features,
        yes_or_no=((X == 0) | (X == 1) | np.isnan(X)).all(axis=0),
        recipe=rows.recipe,
        notes=(*rows.notes, *far_notes(rows, codes, real)) + (sampled,) * (len(few) < len(y)),
    )
