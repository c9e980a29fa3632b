"""Find the table among a file's rows: its header, its body, and what is neither."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, repeat, takewhile, zip_longest
from numbers import Integral

import numpy as np

from svmlab._support.record import Flags, Indices, Labels
from svmlab.datasets._files import workbook
from svmlab.datasets._files.delimited import MISSING, Delimited
from svmlab.datasets._files.numbers import is_number, read_number
from svmlab.datasets._files.source import Row, Text, check_cells

Key = str | int
TOP = 100  # rows searched for the header
_SUMMARY = re.compile(r"(grand )?(totals?|sum|mean|average|median):?", re.IGNORECASE)


def folded(text: str) -> str:
    """Return what is left of a label or category without its case, width or stray marks."""
    words = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    return words[:-1] if words[-1:] == "." and words[-2:-1].isalpha() else words


def _loose(name: str) -> str:
    return re.sub(r"[\s_#*:-]+", "", name.casefold())


def listed(items: Sequence[object], most: int = 8) -> str:
    """Quote a few items, so that neither their number nor their length can flood a message."""
    shown = [repr(item[:60]) if isinstance(item, str) else str(item) for item in items[:most]]
    return ", ".join(shown) + (f" and {len(items) - most:,} more" if len(items) > most else "")


@dataclass(frozen=True)
class Table:
    names: list[str]  # empty where a column has none
    has_header: bool
    rows: Indices  # as an editor or a spreadsheet numbers them
    columns: list[Labels]  # of text, or of the numbers that pandas read
    file: Delimited | None

    @property
    def titles(self) -> list[str]:
        return [name or f"column {k}" for k, name in enumerate(self.names)]

    def texts(self, position: int) -> Labels:
        """Return a column as it was written, so that 007 stays 007."""
        if self.file is None or self.columns[position].dtype == object:
            return self.columns[position]
        return self.file.parse({position: object}, [position])[0][self.rows - self.file.first]

    def matches(self, key: Key) -> list[int]:
        if isinstance(key, Integral):
            return [int(key) % len(self.names)] if -len(self.names) <= key < len(self.names) else []
        exact = [k for k, name in enumerate(self.names) if name == key]
        return exact or [k for k, name in enumerate(self.names) if _loose(name) == _loose(str(key))]

    def find(self, key: Key, argument: str) -> int:
        found = self.matches(key)
        if len(found) > 1:
            raise ValueError(
                f"{argument} names {key!r}, and so are the columns at positions {listed(found)} "
                "named. Give the position."
            )
        if not found:
            raise ValueError(
                f"{argument} names {key!r}, but the {len(self.names)} columns are "
                f"{listed(self.titles, 30)}."
            )
        return found[0]


def load(
    content: bytes | Text,
    known: Key | None,
    notes: list[str],
    *,
    header: bool | int | None = None,
    sep: str | None = None,
    decimal: str | None = None,
    sheet: Key | None = None,
) -> Table:
    """Read a workbook's bytes or a file's text. `known`, a column's name, points to the header."""
    if isinstance(content, Text):
        rows = trimmed((file := Delimited(content, sep)).rows())
    else:
        file, rows = None, iter(choose_sheet(content, known, sheet, notes))
    # The top reaches any row that header= names.
    if not (top := list(islice(rows, 3 * TOP + (header if isinstance(header, int) else 0)))):
        raise ValueError("The file is empty.")
    start, has_header = _find_start(top, known, header)
    names, body = top[start][1] if has_header else [], top[start + has_header :]
    if not body:
        raise ValueError("The file has a header but no rows of data.")
    if file and (columns := file.columns(body, decimal)):
        numbers = np.arange(len(columns[0])) + file.first
    else:
        lines, cells = zip(*chain(body, rows), strict=True)
        check_cells(len(cells) * max(map(len, cells)))
        columns = [np.array(column, object) for column in zip_longest(*cells, fillvalue="")]
        numbers = np.array(lines)

    filled = np.array([column != "" for column in columns]).T
    aside = _is_not_data(columns, filled, names)
    if skipped := [number for number, _ in top[:start]] + numbers[aside].tolist():
        notes.append(
            f"Skipped as titles, comments, totals or repeated headers: row {listed(skipped)}."
        )
    if not (keep := filled.any(axis=1) & ~aside).any():
        raise ValueError("The file has a header but no rows of data.")
    if not keep.all():
        numbers, filled, columns = numbers[keep], filled[keep], [c[keep] for c in columns]
    names = _all_names(names, numbers, columns[0], filled, file.sep if file else "")
    check_cells(len(names) * len(numbers))
    columns += [np.full(len(numbers), "", object)] * (len(names) - len(columns))
    return Table(names, has_header, numbers, columns[: len(names)], file)


def trimmed(rows: Iterable[Row]) -> Iterator[Row]:
    """Strip the cells, and drop empty rows and empty cells at the end of a row."""
    count = 0
    for number, raw in rows:
        cells = list(map(str.strip, raw))
        while cells and not cells[-1]:
            cells.pop()
        check_cells(count := count + len(cells))
        if cells:
            yield number, cells


def choose_sheet(data: bytes, known: Key | None, sheet: Key | None, notes: list[str]) -> list[Row]:
    sheets = {name: list(trimmed(rows)) for name, rows in workbook.sheets(data, sheet).items()}
    if len(fitting := (used := [name for name in sheets if sheets[name]])) > 1:
        fitting = [
            name
            for name, rows in sheets.items()
            if len(rows) > 1
            and max(_filled(cells) for _, cells in rows) > 1
            and (not isinstance(known, str) or _rows_naming(rows, known))
        ]
        if len(fitting) != 1:
            raise ValueError(f"The workbook has the sheets {listed(used)}. Choose one with sheet=.")
        notes.append(f"Read only the sheet {fitting[0]!r}.")
    rows = sheets[fitting[0]] if fitting else []
    # The table need not start in column A.
    margin = min((cells.index(next(filter(None, cells))) for _, cells in rows), default=0)
    return [(number, cells[margin:]) for number, cells in rows]


def _filled(cells: list[str]) -> int:
    return len(cells) - cells.count("")


def _rows_naming(rows: list[Row], name: str) -> list[int]:
    return [k for k, (_, cells) in enumerate(rows[:TOP]) if _loose(name) in map(_loose, cells)]


def _find_start(top: list[Row], known: Key | None, header: bool | int | None) -> tuple[int, bool]:
    """Return where the table starts, and whether that row is a header."""
    numbers, rows = zip(*top, strict=True)
    if header is not None and not isinstance(header, bool):
        if header not in numbers:
            raise ValueError(f"header={header!r} is not a row with any cells. Rows count from 1.")
        return numbers.index(header), True
    sizes = list(map(_filled, rows))
    if isinstance(known, str) and header is not False and (naming := _rows_naming(top, known)):
        # A title or a class may have that name too. A title is short, and data has numbers.
        merit = {k: sizes[k] + (not rows[k][0]) - any(map(is_number, rows[k])) for k in naming}
        return max(naming, key=merit.__getitem__), True

    width = max(Counter(sizes).items(), key=lambda pair: pair[0] * pair[1])[0]
    wide = [k for k, size in enumerate(sizes) if size > width / 2]
    votes = Counter(c for k in wide for c, cell in enumerate(rows[k]) if is_number(cell))
    numeric = {c for c, count in votes.items() if count >= len(wide) / 2}
    blanks = set(map(folded, MISSING))

    def in_numeric(k: int) -> list[str]:
        return [cell for c, cell in enumerate(rows[k]) if c in numeric and cell]

    def words(k: int) -> int:
        return sum(not is_number(cell) and folded(cell) not in blanks for cell in in_numeric(k))

    wordy = list(takewhile(lambda k: words(k) > len(numeric) / 2, wide))
    if wordy and header is not False:
        return max(wordy, key=sizes.__getitem__), True
    # A sparse first row with numbers in it is data, and must not pass for a title.
    data = (k for k in range(wide[0]) if sizes[k] > 1 and in_numeric(k))
    start = next((k for k in data if all(map(is_number, in_numeric(k)))), wide[0])
    if header is not None or isinstance(known, str):
        return start, header is not False

    # The first row is data if its categories come again further down.
    first, recurs = rows[start], []
    for c in set(range(len(first))) - numeric:
        below = Counter(folded(cells[c]) for cells in rows[start + 1 :] if c < len(cells))
        if first[c] and below and min(below.values()) > 1:
            recurs.append(folded(first[c]) in below)
    is_new = bool(recurs) and not any(recurs)
    if is_new and not numeric:
        return start, True
    counts_up = len(first) > 2 and first == list(map(str, range(len(first))))
    if words(start) or counts_up or is_new or not (numeric or recurs):
        raise ValueError(
            f"Row {numbers[start]} ({listed(first)}) could be a header or data. "
            "Pass header=True or header=False."
        )
    return start, False


def _is_not_data(columns: list[Labels], filled: Flags, header: list[str]) -> Flags:
    """Mark repeated headers, comments and a closing total."""
    aside = np.full(len(filled), 0 < len(header) <= len(columns))
    for column, name in zip(columns, chain(header, repeat("")), strict=False):
        aside &= column == (name if column.dtype == object else read_number(name)[0])
    if (first := columns[0]).dtype == object:
        starts = first.astype("U2")
        if (hashed := np.strings.startswith(starts, "#")).mean() < 0.5:
            aside |= (starts == "# ") | (hashed & (filled.sum(axis=1) == 1))
        for k in range(len(first))[-3:]:
            aside[k] |= bool(_SUMMARY.fullmatch(first[k])) and (first == first[k]).sum() == 1
    return aside


def _all_names(
    names: list[str], rows: Indices, first: Labels, filled: Flags, sep: str
) -> list[str]:
    """Return a name, perhaps empty, for every column, and refuse a row whose cells have shifted."""
    names = [" ".join(name.split()) for name in names]
    lengths = filled.shape[1] - filled[:, ::-1].argmax(axis=1)
    width = len(names) or int(lengths[np.bincount(lengths)[lengths].argmax()])  # the commonest
    if not sep or (not names and np.mean(lengths == lengths.max()) > 0.1):
        width = int(lengths.max())  # the last column is often empty
    if width > 1 and (lengths == width + 1).all() and len(set(first)) == len(first):
        return ["", *names]  # R writes no name above the row names
    if lengths[k := np.argmax(lengths > width)] > width:
        raise ValueError(
            f"Row {rows[k]} has {lengths[k]} cells, where {width} are expected. "
            f"Quote any cell that contains {sep!r}, or pass the right sep= or header=."
        )
    return names + [""] * (width - len(names))
