"""Read your own data."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from svmlab._support.errors import DataWarning, warn_caller
from svmlab.datasets._dataset import Dataset
from svmlab.datasets._files import libsvm, source, table
from svmlab.datasets._files.delimited import MISSING
from svmlab.datasets._files.encoding import Encoder, TableRecipe
from svmlab.datasets._files.table import Key


def read(
    path: str | os.PathLike[str],
    label: Key | None = None,
    columns: Sequence[Key] | None = None,
    *,
    like: Dataset | None = None,
    categorical: Sequence[Key] = (),
    missing: Sequence[str] = (),
    header: bool | int | None = None,
    sep: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: Key | None = None,
    merge: bool = True,
    sparse: bool = False,
) -> Dataset:
    """Read a CSV, TSV, xlsx or LIBSVM file into points and labels.

    The format, encoding, separator, decimal mark and header are worked out from the file. Where
    that cannot be done, the error names the argument that settles it.

    Text columns are one-hot encoded. Identifiers, dates, free text and columns that are over half
    empty are left out. Rows with a missing value (empty, NA, N/A, NaN, null or ?) are dropped.
    Labels and categories that differ only in case or spaces are merged. One `DataWarning` lists
    all that was done. A word in a column of numbers is an error that gives its row.

    The limits are 100 MB a file, 200 MB for an unpacked workbook, and 10 million cells. A dense X
    may hold 100 million numbers, from LIBSVM indices below a million.

    Args:
        path: The file.
        label: The label column: its name in any letter case, or its position counting from 0.
            LIBSVM files need none.
        columns: The feature columns, by name or position; for LIBSVM, by the file's own indices.
            Any column named here is used, dates as days since 1970.
        like: The result of reading a training file. This file gets the same columns and
            categories. If it has no labels, y is None.
        categorical: Columns to one-hot encode although they hold numbers.
        missing: More words or codes that mean "missing", such as "-999".
        header: Whether there is a header, or the number of its row counting from 1.
        sep: The character between cells.
        decimal: "." or ",".
        encoding: The text encoding, such as "cp1251". Unicode and Windows-1252 need none.
        sheet: A workbook's sheet, by name or position.
        merge: False keeps labels and categories as they are written, so that AA, Aa and aa are
            three. A file that is read `like` this one follows it.
        sparse: Return a LIBSVM file's X as a SciPy `csr_array`, which is never made dense. For
            a table it is an error.
    """
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal must be '.' or ',', not {decimal!r}.")
    recipe = getattr(like, "_recipe", None)
    if like is not None and recipe is None:
        raise ValueError(
            "like must be the Dataset that datasets.read returned for the training file."
        )
    if like is not None and (columns is not None or _several(categorical)):
        raise ValueError("like already fixes the columns. Leave out columns= and categorical=.")
    columns, notes = None if columns is None else _several(columns), list[str]()
    if columns == []:
        raise ValueError("columns is empty. Name at least one, or leave it out.")
    try:
        content = source.load(path, encoding, notes)
        text = content.text if isinstance(content, source.Text) else ""
        is_libsvm = sep is None and libsvm.is_libsvm(text)
        if recipe is not None and is_libsvm == isinstance(recipe, TableRecipe):
            raise ValueError("like needs both files to be tables, or both to be in LIBSVM format.")
        if is_libsvm:
            result = libsvm.read(text, columns, recipe, sparse, notes)
        elif sparse:
            raise ValueError("sparse=True is for LIBSVM files, and this is a table. Leave it out.")
        else:
            blanks = frozenset(table.folded(str(word)) for word in (*MISSING, *_several(missing)))
            if recipe:
                blanks, merge = blanks | recipe.missing, merge and recipe.merge
                header = False if header is None and not recipe.has_header else header
            if recipe and label is not None:
                recipe = replace(recipe, label=replace(recipe.label, key=label, title=str(label)))
            known = recipe.fields[0].key if recipe else label
            found = table.load(
                content, known, notes, header=header, sep=sep, decimal=decimal, sheet=sheet
            )
            del content, text  # the table has its own copy
            encoder = Encoder(found, blanks, decimal, merge, notes)
            plan = recipe or encoder.plan(label, columns, _several(categorical))
            result = encoder.apply(plan, learn=recipe is None)
    except ValueError as error:
        name = Path(path).name if isinstance(path, str | os.PathLike) else "the data"
        raise ValueError(f"Cannot read {name}. {error}") from None
    if notes:
        summary = "Read {:,} rows and {:,} features from {}.".format(
            *result.X.shape, Path(path).name
        )
        warn_caller("\n- ".join([summary, *notes]), DataWarning)
    return result


def _several(keys: Iterable[Key] | Key) -> list[Key]:
    return list(keys) if isinstance(keys, Iterable) and not isinstance(keys, str) else [keys]
