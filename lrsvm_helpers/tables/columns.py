"""What the text cells of a column mean, as numbers or as categories."""

import re
from collections import Counter
from collections.abc import Collection
from statistics import mode
from typing import Any, NamedTuple

import numpy as np

from .words import key, spelling

SPACERS = " \u00a0\u202f'’"
# A number whose decimal mark is M. The other mark, T, may then separate thousands, or lakhs.
_WHOLE = r"\d+|[1-9]\d{0,2}(?:[T]\d{3})+|[1-9]\d?(?:[T]\d\d)+[T]\d{3}"
_FORM = rf"[-+−]?(?:(?:{_WHOLE})(?:[M]\d*)?|[M]\d+)(?:[eE][-+]?\d+)?"
_POINT, _COMMA = (_FORM.replace("M", m).replace("T", t + SPACERS) for m, t in (".,", ",."))
NUMBER = {".": re.compile(_POINT), ",": re.compile(_COMMA)}
MONEY = r"[$¢-¥₠-₿￠-￦元]"
# In front of a number only a currency or % is a unit: R$ 12, USD 12 and Rs. 12, but not Q1.
_BEFORE = rf"[A-Z]{{0,3}}{MONEY}+|%|[A-Z]{{3}} |(?!N[or]|ID)[A-Za-z]{{2}}\.? |\w+ (?=\d+[.,]\d)|"
_AFTER = r"(?!(?:st|nd|rd|th)$)[^\d.,;\t|)][^\d,;\t|]{0,30}?(?:(?<=m)[23])?|"
QUANTITY = re.compile(rf"([-−(]?)({_BEFORE})\s*(\(?)({_POINT}|{_COMMA})\s*({_AFTER})(\)?)")
NIL = re.compile(rf"^-\s*(?={MONEY}$)|(?<={MONEY})\s*-$")  # a spreadsheet's accounting format for 0
CODE = re.compile(r"^[A-Za-z]|\d(?:[a-z]|[A-Z]+)$")  # PC 17, 1a or 4WD
UNCLEAR = "which could have decimals or thousands. Pass the file's mark: decimal='.' or ','."
STRAY = (
    "which is not a number like the others. Correct it, or pass missing={0} if it marks a gap, or "
    "skip= that line if it is not data. Or pass categorical={1} or drop={1}."
)


class Doubt(ValueError):
    """A question about one column, which keep=, categorical=, identifier= or drop= settles."""

    def __init__(self, message: str, column: str = "") -> None:
        super().__init__(message)
        self.column = column


class Values(NamedTuple):
    """A column's role, and its rows as numbers or as positions in `levels`, with NaN in gaps."""

    role: str  # feature, category, identifier or left out
    reason: str = ""  # why it is not in X
    numbers: np.ndarray = np.empty(0)
    unit: str = ""
    levels: tuple[str, ...] = ()


def split(cell: str) -> tuple[str, str]:
    """The number, if any, and the unit of 5, 5 kg, $5 or ($5), which is negative."""
    if not (found := QUANTITY.fullmatch(cell) or QUANTITY.fullmatch(NIL.sub("0", cell))):
        return "", ""
    sign, before, bracket, number, after, closed = found.groups()
    sign = "-" if "(" in sign + bracket and closed else sign + bracket
    return sign + number, before.strip() + re.sub(r"(?<=...)s$", "", after)  # 1 year, 2 years


def holds_numbers(cells: Collection[str]) -> bool:
    """True if nearly all these different cells share a unit, or most have a short one or none."""
    units = {cell: unit for cell in cells for number, unit in [split(cell)] if number}
    short = [cell for cell in units if len(units[cell]) < 4 and not CODE.search(cell)]
    shared = max(Counter(units.values()).values(), default=0)
    codes = sum(bool(re.match(r"[A-Za-z].*\d", cell)) for cell in cells)  # too many to be strays
    return shared > 0.85 * len(cells) or (2 * len(short) > len(cells) and codes <= 10)


def marks_of(numbers: Collection[str]) -> set[str]:
    """The decimal marks that fit all of these numbers: one for 2.5, but both for 2.500."""
    return {mark for mark, form in NUMBER.items() if all(map(form.fullmatch, numbers))}


class Column(NamedTuple):
    """A column's different cells, in the order in which they first appear."""

    name: str
    heading: str  # as words, so that PassengerId and passenger_id read alike
    cells: list[str]
    codes: np.ndarray  # each row's position in cells, or -1 for a gap
    lines: np.ndarray

    def spread(self, values: Any) -> np.ndarray:
        """From a value for each different cell to one for each row, with NaN in the gaps."""
        return np.append(values, np.nan)[self.codes]

    def doubt(self, i: Any, trouble: str) -> Doubt:
        where = f"{self.cells[i]!r} on line {self.lines[np.argmax(self.codes == i)]}"
        return Doubt(f"Column {self.name!r} has {where}, {trouble}", self.name)

    def categories(self) -> Values:
        first = {key(cell): spelling(cell) for cell in reversed(self.cells)}
        order = list(dict.fromkeys(map(key, self.cells)))
        if "." in marks_of(order):
            order.sort(key=lambda k: _floats([k], ".")[0])
        else:  # a wrong encoding keeps only a word's ASCII start, so first come settles the rest
            order.sort(key=lambda k: re.sub(r"[^\0-\x7f].*", "\x80", first[k]).lower())
        position = {k: i for i, k in enumerate(order)}
        codes = self.spread([position[key(cell)] for cell in self.cells])
        return Values("category", "", codes, "", tuple(first[k] for k in order))

    def identifiers(self, reason: str) -> Values:
        """Like categories, but with no order or names, which take long for a million values."""
        _, first, codes = np.unique(np.strings.lower(np.array(self.cells, "T")), True, True)
        return Values("identifier", reason, self.spread(first[codes]))

    def numbers(self, marks: set[str]) -> Values:
        """`marks` holds the file's decimal mark, or both if it is in doubt."""
        bare, unit = self.cells, ""
        if not (fits := marks_of(bare)):
            unit = mode([own for number, own in map(split, bare[:500]) if number] or [""])
            bare = [number if own == unit else "" for number, own in map(split, bare)]
            fits = marks_of(bare)
        if not fits:
            matches = max(([bool(f.fullmatch(n)) for n in bare] for f in NUMBER.values()), key=sum)
            raise self.doubt(i := matches.index(False), STRAY.format([self.cells[i]], [self.name]))
        if len(fits) == 2 and (signs := [i for i, n in enumerate(bare) if "." in n or "," in n]):
            # Prices seldom have three decimals, so $1,200 is clear and 1.200 € is not.
            clear = ("," in bare[signs[0]]) == bool(re.search(MONEY, unit))
            if len(fits := marks or ({"."} if clear else fits)) == 2:
                raise self.doubt(signs[0], UNCLEAR)
        if np.isinf(values := _floats(bare, min(fits))).any():
            raise self.doubt(np.isinf(values).argmax(), "which is too large.")
        return Values("feature", "", self.spread(values), unit)


def _floats(cells: list[str], mark: str) -> np.ndarray:
    plain = str.maketrans(mark + "−", ".-", ".,".replace(mark, "") + SPACERS)
    return np.fromiter(map(float, "\n".join(cells).translate(plain).split()), float)
