"""A form that takes a learner's file through read_table and compare, and predicts another."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from .. import labs
from ..datasets import FOLDER, Dataset
from ..live import Lab, page
from ..tables import Doubt, label_choices, read_table, table_of
from . import report
from .comparison import Comparison, compare
from .predictions import Predictions
from .rows import rows_of

_DESCRIPTION = (
    "A form for your own table: a path or an upload, menus for the label and for each column, a "
    "button that compares the models, and one that predicts a file. Run the cell to use it."
)
# Both drop a larger upload without a word, so it must be said beforehand.
_START = (
    "Upload a table, or type its path. An upload can fail above 10 MB, or 1 MB on Colab: drop "
    "such a file into the Files pane on the left, and type its name here."
)


class Workbench:
    """Shows itself when it ends a cell. `data`, `result` and `predictions` hold the latest work."""

    def __init__(self) -> None:
        import ipywidgets as widgets  # here, so that the maths can be imported without it

        from . import fields

        self.data: Dataset | None = None
        self.result: Comparison | None = None
        self.predictions: Predictions | None = None
        self._fields, self._busy, self._opened = fields, False, ""
        self._choices: dict[str, list[str]] = {}
        self._labs: list[Lab] = []
        self.summary = widgets.HTML(page.as_html(_START, page.NEUTRAL))
        self.report, self.saved = widgets.HTML(), widgets.HTML()

        self.file = fields.FilePicker(self._guarded(self._open, self.summary))
        self.path, self.options = self.file.path, self.file.options
        self.label = fields.menu("label column", self._guarded(self._use_label, self.summary))
        self.positive = fields.menu("class 1", self._guarded(self._read, self.summary))
        self.columns = fields.ColumnMenus(self._guarded(self._read, self.summary))
        self.example = fields.button("Try the penguins", self._use_example)
        self.button = fields.button("Compare", self._reopen_and_compare, "primary")
        self.progress = widgets.FloatProgress(max=1, layout={"flex": "1 1 90px", "width": "auto"})
        self._pictures = fields.column()

        self.new_file = fields.FilePicker(self._guarded(self._offer, self.saved))
        self.threshold = widgets.FloatText(0.5, step=0.01, **fields.look("threshold"))
        self.predict = fields.button(
            "Predict a file", self._guarded(self._predict, self.saved), "primary"
        )
        self._new_rows = fields.column(
            widgets.HTML(page.as_html("New rows: a file with the same columns, and no label.")),
            self.new_file.widget,
            fields.row(self.threshold, self.predict),
            self.saved,
        ).add_class("lrsvm-predict")
        self._new_rows.layout.display = "none"

        self.widget = fields.column(
            page.furniture(),
            self.file.widget,
            fields.row(self.label, self.positive),
            self.summary,
            self.columns.widget,
            fields.row(self.button, self.progress, self.example),
            self.report,
            self._pictures,
            self._new_rows,
        )
        self.widget.layout.max_width = "672px"
        self.widget.add_class("lrsvm-workbench").add_class("lrsvm-live")
        page.close_on_rerun(self.close)

    @property
    def upload(self) -> Any:
        """The upload button, which is a new one after each use."""
        return self.file.upload

    def close(self) -> None:
        """Release the widgets and figures."""
        self._clear()
        page.close_tree(self.widget)

    def _ipython_display_(self) -> None:
        page.show_widget(self.widget, {"text/plain": _DESCRIPTION})

    def _guarded(self, step: Callable[[], None], box: Any) -> Callable[[], None]:
        """A callback that shows its errors in `box`, and ignores changes that it makes itself."""

        def callback() -> None:
            if self._busy:
                return
            self._busy = self.button.disabled = self.predict.disabled = True
            try:
                step()
            except Exception as error:  # in a callback it would reach only the log
                name = self.new_file.name if box is self.saved else self.file.name
                box.value = page.as_html(f"{name}\n{error}".strip(), page.BAD)
            finally:
                self._busy = self.button.disabled = self.predict.disabled = False

        return callback

    def _use_example(self) -> None:
        self.path.value = str(FOLDER / "penguins.csv")
        self.label.value = "sex"

    def _open(self) -> None:
        """Read the file afresh. The choices last only while its name stays the same."""
        self._clear()
        if self.file.name != self._opened:
            self._opened, self.columns.chosen = self.file.name, {}
            self.label.options = self.positive.options = ()
            self.columns.show({})
        self._choices = {}
        self._choices = label_choices(self.file.source, **self.file.keywords())
        before, names = self.label.value, list(self._choices)
        self.label.options = names
        varied = [name for name in names if len(self._choices[name]) > 1] or names
        self.label.value = before if before in names else next(reversed(varied), None)
        self._use_label(keep=self.label.value == before)

    def _use_label(self, keep: bool = False) -> None:
        values = self._choices.get(self.label.value, [])
        before, first = self.positive.value, "automatic" if len(values) == 2 else "choose one"
        self.positive.options = [(f"({first})", None), *((value, value) for value in values)]
        self.positive.index = values.index(before) + 1 if keep and before in values else 0
        self._read()

    def _read(self) -> None:
        self._clear()
        label, typed = self.label.value, self.file.keywords()
        others = [name for name in self._choices if name != typed.get("label", label)]
        roles: dict[str, str | None] = dict.fromkeys(others)
        many = len(self._choices.get(label, [])) > 2
        if many and self.positive.value is None and not {"label", "positive"} & {*typed}:
            advice = (
                f"{self.file.name}: choose the label column above. “{label}” has more than "
                "two values, so to use it, also choose which one is class 1. If it is a "
                "measurement, first add a yes-or-no column to your file, such as “50 or more”."
            )
            self.summary.value = page.as_html(advice, page.NEUTRAL)
            self.columns.show({})
            return
        keywords = {"label": label, "positive": self.positive.value, **typed}
        for word, names in self.columns.keywords(others).items():
            also = typed.get(word, [])
            keywords[word] = names + ([also] if isinstance(also, str | int) else list(also))
        doubt = None
        try:
            data = read_table(self.file.source, **keywords)
            if table := table_of(data):
                roles = {
                    n: role.replace("left out", "leave out") for n, role in table.roles.items()
                }
            self.summary.value = page.as_html(self._describe(data), page.GOOD)
            self.data = data
        except Doubt as error:
            doubt = error.column
            raise ValueError(f"{error}\nOr choose in the marked menu below.") from None
        finally:
            self.columns.show(roles, doubt)

    def _describe(self, data: Dataset) -> str:
        rows = rows_of(data)
        counts = (
            f"{self.file.name}: {len(rows.y):,} rows, {rows.y.sum():,} of them in class 1, "
            f"and {len(rows.features):,} feature(s)."
        )
        # read_table drops the rows with gaps from X, but compare keeps them.
        notes = [note for note in data.notes if not note.startswith("Dropped ")]
        return "\n".join([counts, *notes, *rows.notes])

    def _reopen_and_compare(self) -> None:
        self._guarded(self._open, self.summary)()
        if self.data is not None:
            self._guarded(self._compare, self.report)()

    def _compare(self) -> None:
        assert self.data is not None
        self.report.value = page.as_html("Tuning three models…")
        self.result = result = compare(self.data, self._advance)
        weights, rest = report.weights(result, 12)
        self.report.value = "".join(
            [
                page.as_html(report.heading(result)),
                self._fields.as_table(report.scores(result)),
                page.as_html("\n".join([*report.verdicts(result), *result.notes]), page.NEUTRAL),
                self._fields.as_table(weights),
                page.as_html("\n".join(rest)),
            ]
        )
        self._labs = [labs.two_features(result), labs.threshold(result)]
        self._pictures.children = [lab.widget for lab in self._labs]
        self._new_rows.layout.display = None

    def _advance(self, share: float) -> None:
        self.progress.value = round(share * 20) / 20  # each change is a message to the page

    def _offer(self) -> None:
        self.predictions, name = None, self.new_file.name
        ready = f"{name}: press Predict a file." if name else "Type a path, or upload a file."
        self.saved.value = page.as_html(ready, page.NEUTRAL)

    def _predict(self) -> None:
        self.predictions = None
        if self.result is None:
            raise ValueError("Press Compare first.")
        keywords = {"threshold": self.threshold.value, **self.new_file.keywords()}
        self.predictions = self.result.predict_file(self.new_file.source, **keywords)
        path = self.predictions.save(f"{Path(self.new_file.name).stem}-predictions.csv")
        where = (
            f"Saved as {path}. On Binder or Colab it goes when the session ends: download it from "
            "the Files pane on the left."
        )
        message = page.as_html(f"{self.predictions}\n{where}", page.GOOD)
        self.saved.value = message + self._fields.download(path.name, path.read_bytes())

    def _clear(self) -> None:
        self.data = self.result = self.predictions = None
        self.summary.value, self.report.value = page.as_html("Reading…"), ""
        self.progress.value, self._pictures.children, self.saved.value = 0, [], ""
        self._new_rows.layout.display = "none"
        while self._labs:
            self._labs.pop().close()
