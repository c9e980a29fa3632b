"""From a table to points and labels."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from svmlab._support.record import Flags, Floats, Indices, Labels
from svmlab.datasets._dataset import Dataset
from svmlab.datasets._files.columns import Column
from svmlab.datasets._files.table import Key, Table, folded, listed

MAX_VALUES = 100_000_000
ROWS_IN_CACHE = 2_000
_TEXT_TO_FEATURES = """To classify by a column of text, count its words, for example:
    table = pandas.{load}, header={header}, keep_default_na=False)
    X = sklearn.feature_extraction.text.TfidfVectorizer().fit_transform(table.iloc[:, {text}])
    y = table.iloc[:, {label}]"""


@dataclass(frozen=True)
class Field:
    key: Key
    title: str
    kind: Literal["number", "date", "category"]
    categories: tuple[str, ...] = ()


@dataclass(frozen=True)
class TableRecipe:
    """How a training file was read, so that another can be read alike."""

    label: Field
    fields: tuple[Field, ...]
    has_header: bool
    missing: frozenset[str]
    decimal: str | None
    merge: bool = True


def check_values(rows: int, features: int, cure: str) -> None:
    if rows * features > MAX_VALUES:
        raise ValueError(
            f"X would hold {rows:,} × {features:,} numbers; the limit is {MAX_VALUES:,}. {cure}"
        )


@dataclass
class Encoder:
    table: Table
    missing: frozenset[str]
    decimal: str | None
    merge: bool
    notes: list[str]

    def __post_init__(self) -> None:
        self._titles, self._kept = self.table.titles, np.ones(len(self.table.rows), bool)
        self._columns: dict[int, Column] = {}

    def _column(self, k: int) -> Column:
        return self._columns.get(k) or self._columns.setdefault(k, self._read_column(k))

    def _read_column(self, k: int, as_text: bool = False, keep: Flags | None = None) -> Column:
        table = self.table
        cells, rows = table.texts(k) if as_text else table.columns[k], table.rows
        for flags in (self._kept, keep):
            if flags is not None and not flags.all():
                cells, rows = cells[flags], rows[flags]
        mark = table.file.mark if table.file else "."
        return Column(self._titles[k], cells, rows, self.missing, mark)

    def _drop_unlabelled(self, position: int) -> None:
        """Do this first: footnotes and rows of units have no label, and would confuse the types."""
        if (column := self._column(position)).blank.any():
            self._note_dropped(column.rows[column.blank], f"with no label in {column.title!r}")
            self._kept, self._columns = ~column.blank, {}

    def _note_dropped(self, rows: Indices, why: str) -> None:
        count = f"{len(rows):,} row{'s' * (len(rows) != 1)}"
        self.notes.append(f"Dropped {count} {why}: row {listed(rows.tolist(), 30)}.")

    def plan(
        self, label: Key | None, columns: Sequence[Key] | None, categorical: Sequence[Key]
    ) -> TableRecipe:
        """Choose the features and their kinds."""
        table, titles = self.table, self._titles
        if label is None:
            raise ValueError(
                f"Say which column holds the classes, with label=. They are {listed(titles, 30)}."
            )
        if self._column(target := table.find(label, "label")).blank.all():
            raise ValueError(f"The label column {titles[target]!r} is empty.")
        self._drop_unlabelled(target)
        forced = {table.find(key, "categorical") for key in categorical}
        others = [k for k in range(len(titles)) if k != target]
        if columns is None:
            chosen = [k for k in others if k in forced or self._is_usable(k)]
        elif target in (chosen := [table.find(key, "columns") for key in columns]):
            raise ValueError(f"columns includes the label, {titles[target]!r}. Remove it.")
        if not chosen:
            advice = ["Choose some with columns=, or check sep=.", *self._on_text(target, others)]
            raise ValueError(" ".join(["No column is left as a feature.", *self.notes, *advice]))
        repeated = {name for name, count in Counter(table.names).items() if count > 1}

        def field(k: int, is_number: bool, is_date: bool = False) -> Field:
            key = table.names[k] if table.names[k] and table.names[k] not in repeated else k
            if k in forced or not (is_number or is_date):
                return Field(key, titles[k], "category")
            return Field(key, titles[k], "number" if is_number else "date")

        found = {k: self._column(k) for k in chosen}
        fields = [field(k, n := found[k].is_numeric, not n and found[k].is_date) for k in chosen]
        # A footnote under a first column of labels is no reason to read numeric labels as text.
        incomplete = np.any([column.blank for column in found.values()], axis=0)
        labels = self._column(target)
        are_numbers = bool((labels.is_number | incomplete).all()) and not labels.unit
        label_field = field(target, are_numbers)
        return TableRecipe(
            label_field, tuple(fields), table.has_header, self.missing, None, self.merge
        )

    def _is_usable(self, position: int) -> bool:
        column = self._column(position)
        reason = column.reason_to_leave_out(self.merge)
        unnamed = self.table.has_header and not self.table.names[position]
        if not reason and unnamed and position == 0 and len(set(column.cells)) == len(column.rows):
            reason = "an identifier: a first column with no name"
        if not reason and len(self._titles) > 2 and column.counts_rows(position == 0):
            reason = "an identifier: it numbers the rows"
        if reason and not (unnamed and reason == "empty"):
            self.notes.append(
                f"Left out {column.title!r}: {reason}. To keep it, name it in columns=."
            )
        return reason is None

    def _on_text(self, target: int, others: list[int]) -> list[str]:
        """Return advice if some column holds sentences."""
        spaces = {k: sum(str(cell).count(" ") for cell in self._column(k).cells) for k in others}
        if sum(spaces.values()) < self._kept.sum() / 2:
            return []
        header, load = 0 if self.table.has_header else None, "read_excel(path"
        if file := self.table.file:
            quoting = ", quoting=3" * (file.sep == "\t")
            load = f"read_csv(path, sep={file.sep!r}{quoting}"
        text = max(spaces, key=spaces.__getitem__)
        return [_TEXT_TO_FEATURES.format(load=load, header=header, text=text, label=target)]

    def apply(self, recipe: TableRecipe, *, learn: bool) -> Dataset:
        """Encode the table. With `learn`, the categories are those found in it."""
        table, fields, label = self.table, recipe.fields, recipe.label
        target = table.find(label.key, "label") if table.matches(label.key) else None
        if target is None or self._column(target).blank.all():
            target = None
            self.notes.append(f"There are no labels in {label.title!r}, so y is None.")
        else:
            self._drop_unlabelled(target)
        positions = [table.find(field.key, "like") for field in fields]
        columns = [
            self._column(k) if field.kind == "number" else self._read_column(k, as_text=True)
            for k, field in zip(positions, fields, strict=True)
        ]
        pairs = list(zip(columns, fields, strict=True))
        usual = self._usual_mark([c for c, field in pairs if field.kind == "number"], recipe)
        values = [self._values(column, field, usual) for column, field in pairs]
        keep = self._complete_rows(columns, values)
        values = values if keep.all() else [found[keep] for found in values]
        y = None if target is None else self._labels(target, label, keep, usual)
        if learn and y is not None:
            fields = tuple(map(_with_categories, fields, values))
            recipe = replace(recipe, label=_with_categories(label, y), fields=fields, decimal=usual)

        names = [n for f in fields for n in [f"{f.title}={c}" for c in f.categories] or [f.title]]
        check_values(int(keep.sum()), len(names), "Leave out columns with many categories.")
        pieces = zip(fields, values, strict=True)
        blocks = [
            self._one_hot(f, found) if f.categories else found[:, None] for f, found in pieces
        ]
        X = np.empty((keep.sum(), len(names)))
        for rows in (slice(k, k + ROWS_IN_CACHE) for k in range(0, len(X), ROWS_IN_CACHE)):
            np.concatenate([block[rows] for block in blocks], axis=1, out=X[rows])
        return Dataset(X, y, tuple(names), columns[0].rows[keep], recipe)  # type: ignore[arg-type]

    def _usual_mark(self, columns: list[Column], recipe: TableRecipe) -> str | None:
        marks = set().union(*(column.marks for column in columns))
        if self.decimal or marks:
            return self.decimal or (marks.pop() if len(marks) == 1 else None)
        has_commas = any("," in cell for column in columns for cell in map(str, column.cells))
        has_semicolons = self.table.file and self.table.file.sep == ";"
        return recipe.decimal if has_commas or has_semicolons else "."

    def _values(self, column: Column, field: Field, usual: str | None) -> Labels:
        if field.kind == "category":
            return column.merged(field.categories, self.notes) if self.merge else column.cells
        if field.kind == "date":
            self.notes.append(f"Read {field.title!r} as days since 1970.")
            return column.days()
        if column.unit:
            self.notes.append(f"Read {field.title!r} without its unit, {column.unit!r}.")
        return column.numbers(self.decimal, usual)

    def _complete_rows(self, columns: list[Column], values: list[Labels]) -> Flags:
        pairs = zip(columns, values, strict=True)
        gaps = np.array([c.blank if v.dtype == object else np.isnan(v) for c, v in pairs])
        where = listed([columns[k].title for k in np.flatnonzero(gaps.any(axis=1))], 12)
        if (incomplete := gaps.any(axis=0)).all():
            raise ValueError(f"Every row lacks a value in one of {where}. Choose other columns=.")
        if incomplete.any():
            self._note_dropped(columns[0].rows[incomplete], f"with a missing value in {where}")
        return np.asarray(~incomplete)

    def _one_hot(self, field: Field, values: Labels) -> Labels:
        position = {category: k for k, category in enumerate(field.categories)}
        codes = np.array([position.get(value, -1) for value in values])
        self.notes.append(
            f"One-hot encoded {field.title!r}, which holds categories: {listed(field.categories)}."
        )
        if unseen := sorted(set(values[codes < 0])):
            self.notes.append(
                f"In {field.title!r}, training had no {listed(unseen)}: encoded as all zeros."
            )
        return np.asarray(codes[:, None] == np.arange(len(position)))

    def _labels(self, position: int, field: Field, keep: Flags, usual: str | None) -> Labels:
        column = self._read_column(position, field.kind != "number", keep)
        if field.kind == "number":
            return whole_if_possible(column.numbers(self.decimal, usual or "."))
        if max(map(len, column.cells)) > 200:
            raise ValueError(f"The label {column.title!r} is long text. Choose another label=.")
        y = self._values(column, field, usual).tolist()
        if field.categories and (unseen := sorted(set(y) - set(field.categories))):
            self.notes.append(f"Training had no label {listed(unseen)}.")
        if column.is_numeric and not column.unit and (words := ~column.is_number).any():
            self.notes.append(f"{column.first(words)} among numbers, so the labels are text.")
        return np.array(y)


def _with_categories(field: Field, values: Labels) -> Field:
    if field.kind != "category":
        return field
    return replace(field, categories=tuple(sorted(sorted(set(values.tolist())), key=folded)))


def whole_if_possible(labels: Floats) -> Labels:
    is_whole = np.all(labels == labels.round()) and np.all(np.abs(labels) < 2**53)
    return labels.astype(np.int64) if is_whole else labels
