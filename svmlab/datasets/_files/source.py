"""From a file to its text, or to the bytes of a workbook."""

import codecs
import os
import re
import unicodedata
from pathlib import Path
from typing import NamedTuple

MAX_BYTES = 100_000_000
TOP_BYTES = 200_000
MAX_CELLS = 10_000_000
# A table has too few words to tell one old code page from another, so only the commonest is here.
ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
_UNREADABLE: dict[bytes | tuple[bytes, ...], str] = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Excel file. Save it as .xlsx or CSV",
    (b"\x1f\x8b", b"BZh9"): "compressed. Unpack it first",
    b"%PDF": "a PDF. Export the table as CSV",
}
_NOT_TEXT = (
    "This is not a text file: it holds NUL or other control characters. CSV, TSV, xlsx and LIBSVM "
    "files can be read. If it is one, remove those characters or pass encoding=."
)

# A row's number, as an editor or a spreadsheet shows it, and its cells.
Row = tuple[int, list[str]]


class Text(NamedTuple):
    text: str
    path: Path | None  # a UTF-8 file that holds just this text, with LF or CRLF line ends


def load(path: str | os.PathLike[str], encoding: str | None, notes: list[str]) -> Text | bytes:
    if not isinstance(path, str | os.PathLike):
        raise ValueError(f"path must be the name of a file, not a {type(path).__name__}.")
    file = Path(path).expanduser()
    if file.is_dir():
        raise ValueError("This is a folder. Give the name of a file in it.")
    with file.open("rb") as stream:
        if file.stat().st_size > MAX_BYTES or len(data := stream.read(MAX_BYTES + 1)) > MAX_BYTES:
            raise ValueError(f"The limit is {MAX_BYTES // 10**6} MB. Save a sample of the rows.")
    for signature, verdict in _UNREADABLE.items():
        if data.startswith(signature):
            raise ValueError(f"This file is {verdict}.")
    if data.startswith(b"PK\x03\x04"):
        return data
    saved, codec = _decode(data, encoding, notes)
    if "\x00" in (text := tidy(saved).rstrip("\x00")):
        raise ValueError(_NOT_TEXT)
    is_as_saved = text == saved and codec in ("ascii", "utf-8", "utf-8-sig") and file.is_file()
    if "\r" in text:
        is_as_saved &= not re.search(r"\r(?!\n)", text)  # after a lone CR, pandas can shift cells
        text = re.sub(r"\r(?:\r?\n)?", "\n", text)
    return Text(text, file.absolute() if is_as_saved else None)


def _decode(data: bytes, encoding: str | None, notes: list[str]) -> tuple[str, str]:
    import chardet

    is_padded = data.endswith((b"\x1a", bytes(4)))  # which would pass for binary data
    sample = data.rstrip(b"\x00\x1a") if is_padded else data
    size = TOP_BYTES if data.isascii() else MAX_BYTES  # in ASCII, the top says it all
    name = (
        encoding or chardet.detect(sample, max_bytes=size, include_encodings=ENCODINGS)["encoding"]
    )
    if not name:
        raise ValueError(_NOT_TEXT)
    if not encoding and name.lower() == "windows-1252":
        notes.append(
            "Read as Windows-1252. If letters look wrong, pass encoding=, such as 'cp1250' for "
            "Central European or 'cp1251' for Cyrillic."
        )
    try:
        return data.decode(name), codecs.lookup(name).name
    except (LookupError, UnicodeError) as error:
        raise ValueError(
            f"It cannot be decoded as {name} ({error}). Pass the right encoding=."
        ) from None


def tidy(text: str) -> str:
    """Write each accented letter in one way, and remove invisible characters."""
    if text.isascii():
        return text.replace("\x1a", "") if "\x1a" in text else text  # `in` is far quicker
    return re.sub("[\ufeff\u200b\u200e\u200f\x1a]", "", unicodedata.normalize("NFC", text))


def check_cells(count: int) -> None:
    if count > MAX_CELLS:
        raise ValueError(f"The limit is {MAX_CELLS:,} cells. Save a sample of the rows or columns.")
