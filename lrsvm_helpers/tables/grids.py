"""From the bytes of a text file or a workbook to a grid of text cells."""

import csv
import io
import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from statistics import mode
from typing import Any, BinaryIO, NamedTuple
from zipfile import BadZipFile, ZipFile

import numpy as np

from .columns import split
from .words import several, some

Source = str | Path | bytes | bytearray | memoryview | BinaryIO
Records = Iterator[tuple[int, list[str]]]

MAX_MB, MAX_UNPACKED_MB, MAX_ROWS, MAX_CELLS = 100, 250, 1_100_000, 10_000_000
TOO_LARGE = "The file is over the limit of {}. Save a sample of its rows as CSV."
# GB2312 is the everyday part of GBK. The whole of it would also fit words such as Zürich.
ENCODINGS = ["ascii", "utf_8", "utf_16", "cp1252", "gb2312"]
# A table is not prose: judge by its first words, and rule no reading out for looking untidy.
TUNING: dict[str, Any] = {"steps": 1, "chunk_size": 192, "threshold": 99, "language_threshold": 1}
QUOTED = re.compile(r'(?<![^,;\t| \n])"(?:[^"]++|"")*+"')
MIXED = re.compile(r'[;\t|"]|,(?! )|^[\d.]+ [-\d ]+$')  # but "Smith, Mr" is only prose
UNSAVED = re.compile(rb'<c r="(\w+)"(?: s="\d+")?><f>[^<]*</f>(?:<v ?/>|<v></v>)?</c>')


class Grid(NamedTuple):
    """The rows that are not empty, padded to one length. A workbook has no separator."""

    cells: np.ndarray
    lines: np.ndarray
    widths: np.ndarray  # before padding
    separator: str
    decimal: str | None
    notes: list[str]


def read_grid(
    source: Source, decimal: Any = None, encoding: Any = None, sheet: Any = None, skip: Any = ()
) -> Grid:
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal is {decimal!r}. Choose '.' or ','.")
    data, skipped = _bytes(source), set(several(skip))
    notes = [f"Left out line {some(sorted(skipped))}: as asked."] if skipped else []
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        records, height, separator = *_workbook(data, sheet, decimal or ".", notes), ""
    else:
        records, height, separator = _text(_decode(data, encoding, notes))
    rows, lines, width = [], [], 0
    for line, record in records:
        if any(row := list(map(str.strip, record))) and line not in skipped:
            rows.append("\0".join(row))  # a str for each cell would take ten times the file's size
            lines.append(line)
            width = max(width, len(row))
            # The first rows foretell the rest, so a file that is too large is refused unread.
            _check_size(len(rows) if len(rows) % 100 else len(rows) * height // line, width)
    if not rows:
        raise ValueError("The file is empty.")
    cells, widths = np.zeros((len(rows), width), "T"), [row.count("\0") + 1 for row in rows]
    for i, joined in enumerate(rows):
        cells[i, : widths[i]] = joined.split("\0")
    return Grid(cells, np.array(lines), np.array(widths), separator, decimal, notes)


def _check_size(height: int, width: int) -> None:
    if height > MAX_ROWS or height * width > MAX_CELLS:
        raise ValueError(TOO_LARGE.format(f"{MAX_ROWS:,} rows or {MAX_CELLS:,} cells"))


def _bytes(source: Source) -> bytes:
    if isinstance(source, str | Path):
        if not (path := Path(source).expanduser().absolute()).is_file():
            raise FileNotFoundError(f"There is no file at {path}.")
        with path.open("rb") as file:
            return _bytes(file)
    data = source.read(MAX_MB * 10**6 + 1) if hasattr(source, "read") else source
    if not isinstance(data, bytes | bytearray | memoryview):
        raise ValueError("source must be a path, bytes, or a file opened with mode 'rb'.")
    if len(data) > MAX_MB * 10**6:
        raise ValueError(TOO_LARGE.format(f"{MAX_MB} MB"))
    return bytes(data)


def _decode(data: bytes, encoding: str | None, notes: list[str]) -> str:
    from charset_normalizer import from_bytes

    candidates = [re.sub(r"(?i).sig$", "", encoding)] if encoding else ENCODINGS
    fits = from_bytes(data, cp_isolation=candidates, **TUNING)  # the likeliest first
    best = min(fits, key=lambda fit: fit.encoding != "utf_8", default=None)
    if best is None or "\0" in str(best):
        advice = "Save it as UTF-8 CSV, or pass its encoding=, such as 'gbk' or 'cp932'."
        raise ValueError(f"The file has bytes that are not text in {some(candidates)}. {advice}")
    if not encoding and best.encoding in ("cp1252", "gb2312"):
        notes.append(f"Read the text as {best.encoding}. If it looks wrong, pass encoding=.")
    return str(best)


def _text(text: str) -> tuple[Records, int, str]:
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if re.search(r"(?m)^[-+.\d]+(?:[ \t]+\w+:[-+.\deE]+){2,} *(?:#.*)?$", text[:100_000]):
        raise ValueError("This is sparse LIBSVM text. Read it with sklearn's load_svmlight_file.")
    declared = re.match(r'(?i)"?sep=(.)"?[,;\t ]*\n', text)
    # The last comment on top may hold the names, so it stays unless it has quotation marks.
    if top := declared or re.match(r'(?:\s*# (?:.* ".*\n|.*\n(?=\s*#)))+', text):
        text = "\n" * top[0].count("\n") + text[top.end() :]
    sample = QUOTED.sub('"x"', text[:1_000_000])  # a quoted cell may hold any mark, or many lines
    head = [line[:100_000] for line in sample.split("\n") if line.strip()][:100]
    # One name above numbers such as 1,5 is a single column, as a file of new rows can be.
    single = head and all(split(line)[0] for line in head[1:])
    choices = [s for s in ";\t,| " if not single or s in ";" + head[0]]
    separator = declared[1] if declared else max(choices, key=lambda s: _tidiness(head, s))
    return _records(text, separator), text.rstrip(separator + "\n").count("\n") + 1, separator


def _tidiness(head: list[str], separator: str) -> float:
    """High if the separator gives rows of one width, whose cells hold no other separator."""
    lines = (line.strip(" ") for line in head)
    rows = [next(csv.reader([line], delimiter=separator, skipinitialspace=True)) for line in lines]
    width = mode(map(len, reversed(rows or [[]])))
    even = [[cell.strip(" ") for cell in row[:50]] for row in rows if len(row) == width > 1]
    mixed = (any(MIXED.search(cell) and not split(cell)[0] for cell in row) for row in even)
    return len(even) - sum(mixed) / 2


def _records(text: str, separator: str) -> Records:
    # Only a strict reader reports a quote that is never closed, but it allows no padding after one.
    text, line = re.sub(rf'" +(?=[{re.escape(separator)}\n]|\Z)', '"', text), 1
    lines = (found[0] for found in re.finditer(r".*\n|.+", text))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        for record in reader:
            yield line, record
            line = reader.line_num + 1
    except csv.Error as error:
        raise ValueError(f"Check the quotation marks of line {line}: {error}.") from None


def _workbook(data: bytes, sheet: Any, mark: str, notes: list[str]) -> tuple[Records, int]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        archive = ZipFile(io.BytesIO(data))
        archive.getinfo("xl/workbook.xml")
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_MB * 10**6:
            raise ValueError(TOO_LARGE.format(f"{MAX_UNPACKED_MB} MB when unpacked"))
        for part in archive.namelist():
            if unsaved := UNSAVED.search(archive.read(part)):  # it would pass for an empty cell
                advice = "has no saved result. Open the workbook and save it again."
                raise ValueError(f"The formula in cell {unsaved[1].decode()} {advice}")
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        names = [name for name in book.sheet_names if name in ([sheet] if sheet else shown)]
        sheets = [book.get_sheet_by_name(name, load_merged_cells=True) for name in names]
    except (BadZipFile, KeyError, CalamineError, zlib.error, RuntimeError) as error:
        advice = "An old .xls, an .ods, an archive or a locked file must be saved as CSV or .xlsx."
        raise ValueError(f"This cannot be read as a workbook ({error}). {advice}") from None
    if len(tables := [s for s in sheets if s.height > 1 and s.width > 1] or sheets) != 1:
        raise ValueError(f"Which sheet holds the table? Pass sheet= one of {book.sheet_names}.")
    notes += [f"Read the sheet {tables[0].name!r}."] * (len(book.sheet_names) > 1)
    _check_size(tables[0].total_height, tables[0].total_width)
    rows: Any = tables[0].to_python(skip_empty_area=False, preserve_errors=True)
    for (top, left), (bottom, _) in tables[0].merged_cell_ranges:
        for row in rows[top + 1 : bottom + 1]:  # a merged cell speaks for each of its rows
            row[left : left + 1] = rows[top][left : left + 1]

    def spell(cell: object) -> str:
        if isinstance(cell, float):
            return repr(cell).removesuffix(".0").replace(".", mark)
        return str(getattr(cell, "value", cell))  # an error has a value such as #DIV/0!

    return enumerate(([*map(spell, row)] for row in rows), 1), len(rows)
