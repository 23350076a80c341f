"""What each column is for, and which class is 1. A name alone never decides."""

import re
from typing import Any

import numpy as np

from .columns import Column, Doubt, Values, holds_numbers
from .layout import Sheet
from .words import NO, YES, key, keys, says, some

MAX_CATEGORIES = 60
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
DATE = (
    r"(?i)\d{1,4}([-/.])\d\d?\1\d{1,4}(?:$|[ T])|(?:19|20)\d\d(?:[-/]|[^ -~]+)\d\d?(?![ -~])"
    rf"|\d\d?:\d\d|\d\d?[-. ]+{_MONTH}[-., ]+\d\d|{_MONTH}[-. ]+\d\d"
    r"|(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])$"
)
DATE_NAME = r"day|when|.*(?:(?<!to )\b(?:date|timestamp|datum|fecha)\b|日期).*"
SERIAL_DATE = r"[2-5]\d{4}(?:[.,]\d+)?|1\d{9}"  # a spreadsheet's, or Unix's
MEMBER = "(?:patient|subject|participant|person|student|customer|user|account|sample|case|record)"
NUMBERING = "(?:code|code number|number|num|no|nr|key)"
ID_NAME = rf"id\b.*|.*\b(?:id|uuid)|{MEMBER}id|unnamed \d+|.*(?:编号|序号|学号).*"
ID_HINT = rf"(?:{MEMBER}|row|serial) ?{NUMBERING}?|index|idx|rownames"
COUNT_NAME = rf"|(?:.* )?(?:{NUMBERING}|index|order|obs|observation|n)"
ROW_NUMBERS, COUNTS_UP = "it holds row numbers", "it counts up by one, as row numbers do"


def ask(name: str, reason: str) -> Doubt:
    advice = (
        f"keep={[name]} to use it, drop={[name]}, or identifier={[name]} if it names individuals"
    )
    return Doubt(f"Column {name!r} may be no feature: {reason}. Pass {advice}.", name)


def assign(table: Sheet, label: str, asked: dict[str, str], y: np.ndarray) -> dict[str, Values]:
    """The role and values of each column but the label. `asked` holds the caller's choices."""
    names = [name for name in table.columns if name != label]
    values = {name: _judge(table.column(name), asked.get(name, ""), table.marks) for name in names}
    for name, (_, reason, numbers, _, _) in values.items():
        if not reason and len(np.unique(numbers[~np.isnan(numbers + y)])) < 2:
            values[name] = Values("left out", "it is constant")
    counts = [name for name in names if values[name].reason in (ROW_NUMBERS, COUNTS_UP)]
    if counts and all(v.reason for v in values.values()):  # there is nothing else to learn from
        values[counts[-1]] = values[counts[-1]]._replace(role="feature", reason="")
    if doubtful := [name for name in counts if values[name].reason == COUNTS_UP]:
        raise ask(doubtful[0], COUNTS_UP)
    return values


def _judge(column: Column, asked: str, marks: set[str]) -> Values:
    count, m = len(column.cells), np.sum(column.codes >= 0)
    sample, heading = column.cells[:: count // 500 + 1], column.heading
    if asked == "left out" or not m:
        return Values("left out", "as asked" if m else "it is empty")
    if asked == "identifier":
        return column.identifiers("as asked")
    numeric = asked != "category" and holds_numbers(sample)
    if asked:
        return column.numbers(marks) if numeric else column.categories()
    if 2 * m < len(column.codes):
        return Values("left out", "more than half of its cells are missing")
    serial = says(DATE_NAME, heading) and all(re.fullmatch(SERIAL_DATE, cell) for cell in sample)
    if serial or 2 * sum(bool(re.match(DATE, cell)) for cell in sample) > len(sample):
        return Values("left out", "it holds dates or times")
    named = says(ID_NAME, heading) or (says(ID_HINT, heading) and count > min(10, m / 2))
    if named and count > 2 and not any(re.search(r"\d[.,]\d", key(cell)) for cell in sample):
        return column.identifiers("it holds identifiers")
    if numeric:
        values = column.numbers(marks)
        reason = _numbering(column, values.numbers)
        return values._replace(role="identifier", reason=reason) if reason else values
    ids = column.identifiers("its values seldom repeat, like identifiers")
    if (count := len(np.unique(ids.numbers[column.codes >= 0]))) == m > 2 or count > max(10, m / 2):
        return ids
    if count > MAX_CATEGORIES:
        return Values(
            "left out", f"it has {count:,} categories, over {MAX_CATEGORIES}", ids.numbers
        )
    return column.categories()


def _numbering(column: Column, numbers: np.ndarray) -> str:
    """Why numbers are no feature, if so. Being all different is not enough: incomes are too."""
    x, heading = numbers[rows := np.flatnonzero(~np.isnan(numbers))], column.heading
    count, m = len(np.unique(x)), len(x)
    if count > 4 and 40_000 <= x.min() < 50_000 and np.ptp(x) <= 3 * 365:
        raise ask(column.name, "it could hold a spreadsheet's dates, which count days from 1900")
    if (x % 1).any() or count < 0.9 * m:
        return ""
    if m >= 10 and any(np.all(x == row + one) for row in (rows, np.arange(m)) for one in (0, 1)):
        return ROW_NUMBERS if m >= 100 or says(COUNT_NAME, heading) else COUNTS_UP  # or a dose
    if m == count > max(99, np.ptp(x)) or (says(NUMBERING, heading) and heading != "NO"):  # a gas
        return ROW_NUMBERS
    if says(f".* {NUMBERING}", heading) or (not heading and x.min() >= 10_000):
        raise ask(column.name, "it holds whole numbers that rarely repeat")
    return ""


def classes(label: Column, positive: Any, notes: list[str]) -> tuple[np.ndarray, tuple[str, str]]:
    """The label as 0, 1 or NaN for missing, and the names of the two classes."""
    _, _, codes, _, values = label.categories()
    sizes = np.bincount(codes[codes >= 0].astype(int))
    ones = [i for i, v in enumerate(values) if key(str(positive).strip()) in keys(v)]
    if positive is None and len(values) == 2:
        rare = -sizes * (not all(re.fullmatch(r"[-\d.,]+", value) for value in values))
        one = max(0, 1, key=lambda i: (says(YES, values[i]), not says(NO, values[i]), rare[i], i))
    elif positive is not None and ones and len(values) > 1:
        one = ones[0]
    else:
        raise ValueError(
            f"Two classes are needed, and the label {label.name!r} has {len(values):,} value(s): "
            f"{some(map(repr, values))}. Pass positive= the one to set against the rest, missing= "
            "any that marks a gap, or label= another column."
        )
    # A total or an average, under whatever word, has a label that no example has.
    lone = np.flatnonzero(np.isin(codes, np.flatnonzero(sizes == 1)) & (codes != one))
    if len(values) > 2 and len(lone) and lone[0] >= max(5, len(codes) - 5):
        lines = label.lines[lone[0] :].tolist()
        advice = f"Pass skip={lines} if totals start there, or else move that line up."
        raise ValueError(f"No other row has the label of line {lines[0]}. {advice}")
    rest = values[:one] + values[one + 1 :]
    both = f"class 1 is {values[one]!r}, and class 0 is {some(map(repr, rest))}"
    notes.append(f"The label is {label.name!r}: {both}.")
    zero = rest[0] if len(rest) == 1 else "the rest" if key(values[one]) == "other" else "other"
    return np.where(np.isnan(codes), np.nan, codes == one), (zero, values[one])
