"""When two cells say the same, however they are spelt and whichever encoding was guessed."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import product
from typing import Any

PAGES = ("utf-8", "cp1250", "cp1251", "cp1252", "gbk", "cp932", "cp949", "cp950")
YES = r"1|\+|y|yes|t|true|pos|positive|ja|wahr|oui|vrai|s[iíì]|sim|verdadero|да|是|有|阳性"
NO = r"0|n|no|none|false|absent|nein|non|não|нет|否"
NO += r"|(?:.+[ _-])?negative|(?:not?|non)[ _-].+|(?:[不非无未]|没有).*"


def spelling(cell: str) -> str:
    """One spelling for 1, +1 and 1.0, and for text however its accents and spaces are stored."""
    if number := re.fullmatch(r"([-+−]?\d{1,15})(?:\.0*|,0{1,2})?", cell):
        return str(int(number[1].replace("−", "-")))
    return " ".join(unicodedata.normalize("NFC", cell).split())


def key(cell: str) -> str:
    """Equal for cells that mean the same, such as yes, YES, "Yes." and full-width letters."""
    return re.sub(r"(?<=\w)\.$", "", unicodedata.normalize("NFKC", spelling(cell)).casefold())


def keys(cell: str) -> list[str]:
    """A cell's key, then those that its bytes have in other encodings, since a guess can miss."""
    pairs = product(() if cell.isascii() else ("cp1252", "gb2312"), PAGES)
    forms = (cell.encode(guess, "replace").decode(page, "replace") for guess, page in pairs)
    whole = (form for form in forms if "\ufffd" not in form and form.count("?") == cell.count("?"))
    return [key(cell), *map(key, whole)]


def says(pattern: str, cell: str) -> bool:
    return any(re.fullmatch(pattern, form) for form in keys(cell))


def some(items: Iterable[Any], most: int = 8) -> str:
    """A list for a message, cut short."""
    more = len(listed := list(items)) - most
    return ", ".join(map(str, listed[:most])) + f" and {more:,} more" * (more > 0)


def several(given: Any) -> list[Any]:
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
