"""Decide what a column holds."""

import re
from collections import Counter
from collections.abc import Collection
from functools import cached_property, reduce

import numpy as np

from svmlab._support.record import Flags, Floats, Indices, Labels
from svmlab.datasets._files.numbers import is_number, read_number
from svmlab.datasets._files.table import folded, listed

MAX_GUESSED_CATEGORIES = 100
# These can be real categories, so they count as missing only among numbers.
BLANKS_AMONG_NUMBERS = {"-", "--", "–", "—", ".", "none"}

_THINGS = (
    "account|animal|case|client|customer|employee|entry|image|individual|invoice|item|member|"
    "observation|order|participant|passenger|patient|person|phone|product|record|respondent|row|"
    "sample|serial|specimen|student|study|subject|ticket|transaction|user"
)
_ID_WORD = re.compile(r"(^| )(id|ids|uuid|guid|identifier)$|^id ")
_ID_NAME = re.compile(
    rf"({_THINGS})(code)?(id|no|nr|num|number|code|index|key|name)|(first|last|full|file)?names?|"
    r"index|idx|no|nr|row|rownames?|serial|unnamed\d+|participant|patient|sample|specimen|subject"
)
_DATE_WORD = re.compile(r"(^| )(date|datetime|timestamp)( |$)")
_PROSE_NAME = re.compile(r"comments?|notes?|remarks?|description")
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = re.compile(
    rf"(\d{{1,4}}([-/.])\d{{1,2}}\2\d{{1,4}}|\d{{1,2}}[- ]{_MONTH}[- ,]+\d{{2,4}}|"
    rf"{_MONTH} \d{{1,2}},? \d{{4}})([t ,].*)?|\d{{1,2}}:\d\d(:\d\d(\.\d+)?)?( ?[ap]m)?",
    re.IGNORECASE,
)
_WITH_UNIT = re.compile(r"([-+−]?[0-9][0-9.,]{0,30}) ?([^\W\d][^\s\d]{0,7}|°\w?)")


class Column:
    """One column, given as text, or as numbers that were read with the decimal `mark`."""

    def __init__(
        self, title: str, cells: Labels, rows: Indices, missing: Collection[str], mark: str = "."
    ) -> None:
        self.title, self.cells, self.rows, self.unit = title, cells, rows, ""
        self.readings = {mark: cells}  # by the decimal mark that each assumes
        if cells.dtype == object:
            self._read_text(missing)
        else:
            self.blank, self.is_word = np.isnan(cells), np.zeros(len(rows), bool)
        # A code such as -999 is missing however it is written.
        for code in filter(is_number, missing):
            for values in self.readings.values():
                self.blank |= values == read_number(code)[0]
        self.values = reduce(np.fmax, self.readings.values())
        self.is_number = ~(np.isnan(self.values) | self.blank)

    def _read_text(self, missing: Collection[str]) -> None:
        import pandas as pd

        at, distinct = pd.factorize(self.cells)  # each different cell is examined once
        keys = pd.Index(map(folded, distinct), dtype=object)
        blank = keys.isin(missing)
        matches = map(_WITH_UNIT.fullmatch, distinct[~blank])
        if len(units := {match and match[2] for match in matches}) == 1:
            self.unit = units.pop() or ""
        readings = np.array([read_number(c.removesuffix(self.unit).strip()) for c in distinct])
        is_word = np.isnan(readings).all(axis=1) & ~blank & ~keys.isin(BLANKS_AMONG_NUMBERS)
        self.readings = {".": readings[at, 0], ",": readings[at, 1]}
        self.keys, self.blank, self.is_word = keys.to_numpy()[at], blank[at], is_word[at]

    @cached_property
    def is_numeric(self) -> bool:
        """Whether this is a column of numbers, even if a few words have strayed into it."""
        numbers, words = np.count_nonzero(self.is_number), np.count_nonzero(self.is_word)
        kinds = len(set(self.cells[self.is_word]))
        if not numbers or (kinds > 20 and words > numbers / 10):
            return False
        return bool(numbers >= words or len(set(self.cells[self.is_number])) > kinds)

    @property
    def is_date(self) -> bool:
        cells = Counter(self.cells[~self.blank])
        return sum(n for cell, n in cells.items() if _DATE.fullmatch(cell)) > cells.total() / 2

    @property
    def marks(self) -> set[str]:
        """The decimal marks that some cell can only be read with."""
        if self.cells.dtype != object:
            return set(self.readings) if self.is_number.any() else set()
        others = zip(",.", (self.readings["."], self.readings[","]), strict=True)
        return {mark for mark, other in others if (np.isnan(other) & self.is_number).any()}

    def counts_rows(self, is_first: bool) -> bool:
        """Whether these are serial numbers: all different, and mostly one more than the last."""
        values, steps = self.values, np.diff(self.values)
        runs = max(np.count_nonzero(steps == k) for k in (1, -1)) >= max(10, 0.75 * len(steps))
        if not runs and not (is_first and len(values) >= 8):
            return False
        gaps = np.diff(np.sort(values[self.is_number]))
        # A first column may have been shuffled, by sorting the rows on another.
        return bool((gaps >= 1).all() and (runs or (self.is_number.all() and (gaps == 1).all())))

    def reason_to_leave_out(self, merge: bool) -> str | None:
        words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", self.title)
        words = " ".join(re.findall(r"[^\W_]+", words.casefold()))
        present, is_numeric = np.count_nonzero(~self.blank), self.is_numeric
        if present < len(self.rows) / 2:
            return "mostly empty" if present else "empty"
        if _ID_WORD.search(words) or (
            (self.title == "#" or _ID_NAME.fullmatch(words.replace(" ", "")))
            and not (is_numeric and any((v % 1 > 0).any() for v in self.readings.values()))
        ):
            return "an identifier, by its name"
        if _DATE_WORD.search(words) or (not is_numeric and self.is_date):
            return "dates or times"
        if is_numeric:
            return None
        kinds = len(set((self.keys if merge else self.cells)[~self.blank]))
        nearly_all_differ = kinds > max(10, present / 2) or kinds == present > 3
        if _PROSE_NAME.fullmatch(words) or nearly_all_differ or kinds > MAX_GUESSED_CATEGORIES:
            return f"free text or an identifier, with {kinds:,} different values"
        return "the same text in every row" if kinds == 1 else None

    def first(self, flags: Flags) -> str:
        rows, cell = self.rows[flags].tolist(), listed([self.cells[flags][0]])
        also = f" (and in row {listed(rows[1:], 5)} likewise)" if rows[1:] else ""
        return f"The column {self.title!r} has {cell} in row {rows[0]}{also}"

    def numbers(self, decimal: str | None, usual: str | None) -> Floats:
        """Return the values, NaN where missing. `usual` is the mark of the file's other numbers."""
        if self.cells.dtype != object:
            return np.where(self.blank, np.nan, self.cells) if self.blank.any() else self.cells
        point, comma = self.readings["."], self.readings[","]
        values = self.readings[decimal] if decimal else self.values
        if (stray := self.is_word | (self.is_number & np.isnan(values))).any():
            raise ValueError(
                f"{self.first(stray)}, which is not a number. Correct it, list it in missing= to "
                "drop such rows, or name the column in categorical=."
            )
        if decimal is None and (unsure := self.is_number & (np.abs(point - comma) > 0)).any():
            if len(marks := self.marks or set(usual or "")) != 1:
                raise ValueError(
                    f"{self.first(unsure)}, where the mark could separate decimals or thousands. "
                    "Pass decimal='.' or decimal=','."
                )
            values = np.where(unsure, self.readings[marks.pop()], values)
        return np.where(self.blank, np.nan, values)

    def days(self) -> Floats:
        """Return dates as days since 1970, NaN where missing."""
        import pandas as pd

        cells = pd.Series(self.cells).mask(self.blank)
        iso = cells.str.match(r"\d{4}", na=True).all()
        first, second = (
            pd.to_datetime(cells, format="mixed", dayfirst=order, errors="coerce", utc=True)
            for order in (False, not iso)
        )
        dated = pd.Series(self.keys).str.contains(r"\d[-/. ]+\w+[-/., ]+\d|[a-z]{3} \d")
        if (unsure := ~self.blank & ((first != second) | ~dated).to_numpy()).any():
            raise ValueError(
                f"{self.first(unsure)}, which is not one definite date. Write dates as "
                "YYYY-MM-DD, or name the column in categorical=."
            )
        return np.asarray((first - pd.Timestamp(0, tz="UTC")) / pd.Timedelta(days=1))

    def merged(self, known: Collection[str], notes: list[str]) -> Labels:
        """Return the cells, with one spelling for all that differ only in case or spaces."""
        spellings = Counter(zip(self.keys[~self.blank], self.cells[~self.blank], strict=True))
        chosen = {key: " ".join(cell.split()) for (key, cell), _ in spellings.most_common()[::-1]}
        chosen |= {folded(text): text for text in known}
        if changed := [f"{c!r} as {chosen[key]!r}" for key, c in spellings if c != chosen[key]]:
            more = f" and {len(changed) - 8} more" if len(changed) > 8 else ""
            notes.append(
                f"In {self.title!r}, ignoring case and spaces, read {', '.join(changed[:8])}"
                f"{more}. To keep them apart, pass merge=False."
            )
        return np.array([chosen.get(key, "") for key in self.keys], dtype=object)
