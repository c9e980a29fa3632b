"""Split CSV and TSV text into cells.

pandas parses the body of a table. The top of the file, and a body with ragged rows, notes or gaps,
go through `csv`, which can tell the line that each row is on.
"""

import csv
import io
import re
import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

import numpy as np

from svmlab._support.record import Labels
from svmlab.datasets._files.numbers import PLAIN, SWAP_MARKS, is_number, read_number
from svmlab.datasets._files.source import MAX_CELLS, Row, Text, check_cells

PIECE = 100_000  # characters
SEPARATORS = "\t;|,"
MISSING = ("", "NA", "N/A", "#N/A", "NaN", "null", "?")
_strip = np.frompyfunc(str.strip, 1, 1)


class Delimited:
    def __init__(self, content: Text, sep: str | None) -> None:
        text = content.text
        if "`" in text:  # pasted from Markdown
            text = re.sub(r"(?m)^```\w*$", "", text)
        if hint := re.match(r'(?i)"?sep=(.)"?[^\w\n]*\n', text):  # Excel's way to say it
            sep, text = sep or hint[1], text[hint.end() - 1 :]
        sep = sep or _guess_separator(text.lstrip("\n")[:1_000_000])
        if not isinstance(sep, str) or len(sep) != 1:
            raise ValueError(f"sep must be a single character, not {sep!r}.")
        if not text[text.rfind("\n", 0, -1) :].strip(f"{sep}\n"):
            # A spreadsheet can export a million empty rows.
            text = text[: text.find("\n", len(text.rstrip(f"{sep}\n"))) + 1] or text
        has_quotes = sep == "\t" and '"' in text
        if has_quotes and len({line.count(sep) for line in text.split("\n") if line}) == 1:
            # Every line is a whole row, so a quotation mark that is left open is just a character.
            text = re.sub(r'(?<![^\t\n])"[^"\t\n]*(?![^\t\n])', r'""\g<0>"', text)
        self.text, self.sep, self.mark = text, sep, "."
        self._path = content.path if text == content.text else None

    def rows(self) -> Iterator[Row]:
        reader, number, sep = _reader(self.text, self.sep), 1, self.sep
        try:
            for cells in reader:
                if reader.line_num > number and self._swallows_rows(cells):
                    raise csv.Error
                yield number, cells[1:] if sep == " " and cells[:1] == [""] else cells
                number = reader.line_num + 1
        except csv.Error:
            raise ValueError(
                f'Row {number} has a quotation mark (") that is not closed on its line, or a cell '
                "too long to read. Remove the mark, or close it."
            ) from None

    def _swallows_rows(self, cells: list[str]) -> bool:
        """A note may have line breaks, but its lines do not look like rows of the table."""
        counts = [line.count(self.sep) for line in self.sep.join(cells).split("\n")]
        held = max(cell.count(self.sep) for cell in cells)
        if len(set(counts)) == 1 and sum(counts) > 2 and held >= counts[0]:
            return True
        inside = max(cell.partition("\n")[2].count(self.sep) for cell in cells)
        return inside >= max(2, len(cells) - 1) and (
            self.sep == "\t" or self.text.count('"') % 2 == 1
        )

    def columns(self, top: list[Row], decimal: str | None) -> list[Labels] | None:
        """Parse from the first of the `top` rows to the end, if each line is a row of one width.

        A column is numbers if it is plainly so, with `self.mark` for decimals, and otherwise text.
        """
        text, sep = self.text, self.sep
        self.first = top[0][0]
        self._start = re.match(rf"(?:.*\n){{{self.first - 1}}}", text).end()  # type: ignore[union-attr]
        line_ends, separators = _counts(text, self._start, "\n" + sep)
        height = line_ends + (text[-1] != "\n")
        width = len(next(_reader(text, sep, self._start)))
        # Judge by the top, so that a file with too many cells is refused at once.
        check_cells(
            sum(len(cells) for _, cells in top[1:]) * height // (top[-1][0] - self.first or 1)
        )
        if not sep.isascii() or height * width > min(separators + height, 2 * MAX_CELLS):
            return None
        # Where 1.234 might be a thousand, a column must show that it is not.
        doubt = sep == ";" or text.find('"' if sep == "," else ",", self._start) >= 0
        no_points = text.find(".", self._start) < 0
        self.mark = "," if doubt and no_points and sep != "," else "."
        dtypes: dict[int, type] = dict.fromkeys(range(width), object)
        for k in range(width if decimal in (None, self.mark) else 0):
            cells = [c[k] for _, c in top[:100] if k < len(c) and c[k] not in MISSING]
            cells = [cell.translate(SWAP_MARKS) for cell in cells] if self.mark == "," else cells
            is_plain = cells and all(map(PLAIN.fullmatch, cells))
            if is_plain and not (doubt and all(np.isfinite(read_number(c)[1]) for c in cells)):
                dtypes[k] = float
        try:
            columns = self.parse(dtypes)
        except ValueError:
            return None
        texts = [column for column in columns if column.dtype == object]
        quoted = sum("".join(column).count(sep) for column in texts)
        if len(columns[0]) != height or separators - quoted != height * (width - 1):
            return None
        return None if any(c.dtype == float and np.isinf(c).any() for c in columns) else columns

    def parse(self, dtypes: dict[int, type], only: list[int] | None = None) -> list[Labels]:
        import pandas as pd

        # Older versions lose the last digit of a number unless they are asked not to.
        is_old = tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1)
        exact = {"float_precision": "round_trip"} if is_old else {}
        # Numbers are read sooner if pandas infers their type. A mixed column is refused below.
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            frame = pd.read_csv(
                # pandas shares the work among the cores only if it opens the file itself.
                self._path or io.BytesIO(self.text[self._start :].encode()),
                skiprows=self.first - 1 if self._path else 0,
                compression=None,
                sep=self.sep,
                engine="c",
                header=None,
                usecols=only,
                dtype={k: kind for k, kind in dtypes.items() if kind is object} or None,
                decimal=self.mark,
                skipinitialspace=" " in self.text,  # it slows pandas by a quarter
                keep_default_na=False,
                na_values={k: MISSING for k, kind in dtypes.items() if kind is float},
                **exact,
            )
        numeric = [k for k, kind in frame.dtypes.items() if kind.kind in "iuf"]
        if list(frame) != list(dtypes) or numeric != [k for k in dtypes if dtypes[k] is float]:
            raise ValueError("The rows differ in width or in kind.")
        columns = [column.to_numpy(dtypes[k]) for k, column in frame.items()]
        return [_strip(column) if column.dtype == object else column for column in columns]


def _counts(text: str, start: int, characters: str) -> list[int]:
    """Count each ASCII character from `start` on, several times as fast as `str.count`."""
    pieces = (text[k : k + PIECE].encode() for k in range(start, len(text), PIECE))
    codes = (np.frombuffer(piece, np.uint8) for piece in pieces)
    found = [[np.count_nonzero(piece == ord(c)) for c in characters] for piece in codes]
    return list(map(int, np.sum(found, axis=0)))


def _reader(text: str, sep: str, start: int = 0) -> Any:
    lines = (line[0] for line in re.compile(r".*\n|.+").finditer(text, start))
    lines = (line.replace("\t", " ") for line in lines) if sep == " " else lines
    return csv.reader(lines, delimiter=sep, skipinitialspace=True)


def _guess_separator(sample: str) -> str:
    """Take the separator that uncovers the most numbers in the most regular rows."""

    def merit(sep: str) -> tuple[float, float]:
        rows: list[list[str]] = []
        with suppress(csv.Error):
            rows.extend(islice(filter(any, _reader(sample, sep)), 200))
        wide = [cells for cells in rows if len(cells) > 1]
        regularity = max(Counter(map(len, wide)).values()) / len(rows) if wide else 0
        numbers = sum(is_number(cell.strip()) for cells in wide for cell in cells[:50])
        return (numbers + 1) * regularity, regularity

    merits = {sep: merit(sep) for sep in SEPARATORS}
    # Commas in messages uncover numbers too, but in less regular rows than the true separator.
    enough = max(merits["\t"][1], *(regularity / 2 for _, regularity in merits.values()))
    best = max(merits, key=lambda sep: (merits[sep][1] >= enough, merits[sep]))
    # Spaces separate cells only where any other separator is a decimal comma, or pads the columns.
    rest = re.sub(r",(?<=\d,)(?=\d)", "", "\n".join(sample.split("\n", 200)[1:200]))
    if len(re.findall(r"[\d.] {2,}-?\d", rest)) > rest.count("\n"):
        rest = re.sub(r'\t|"[^"\n]*"', "", rest)
    if not any(sep in rest for sep in SEPARATORS) and merit(" ")[0] > max(1, merits[best][0]):
        return " "
    return best if merits[best][0] else ","
