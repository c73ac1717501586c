"""CSV in any encoding and with any separator."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence

from rules.sheets.table import Fault, Grid, SheetError

SEPARATORS = ",;\t|"

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_SAMPLE_BYTES = 4096
_NON_LATIN_WORD = re.compile(rb"[\x80-\xff]{4}")
# A spreadsheet program would run these as formulas, so an export puts an apostrophe first.
_FORMULA = re.compile(r"'*\s*[=+\-@]")
_END = "\x00"


def decoded(data: bytes) -> str:
    try:
        text = data.decode(_encoding(data))
    except UnicodeDecodeError as error:
        message = "This file is damaged or cut short. Save it again as CSV or xlsx."
        raise SheetError(message) from error
    if _END in text:
        raise SheetError("This is not a spreadsheet. Use a CSV or xlsx file.")
    return text.rstrip("\x1a")


def _encoding(data: bytes) -> str:
    if marked := next((name for mark, name in _MARKS if data.startswith(mark)), None):
        return marked
    sample = data[:_SAMPLE_BYTES]
    for name, high_bytes in (("utf-16-le", sample[1::2]), ("utf-16-be", sample[::2])):
        if high_bytes.count(0) > len(sample) // 4:
            return name
    if _decodes(data, "utf-8"):
        return "utf-8"
    # Guessing goes wrong on a few accents, so it is kept for other alphabets.
    if _NON_LATIN_WORD.search(data):
        from charset_normalizer import from_bytes

        if guess := from_bytes(data).best():
            return guess.encoding
    return "cp1252" if b"\n" in data and _decodes(data, "cp1252") else "mac-roman"


def _decodes(data: bytes, encoding: str) -> bool:
    try:
        data.decode(encoding)
    except UnicodeDecodeError:
        return False
    return True


def csv_grid(text: str, separator: str) -> Grid:
    # A last line of our own comes back by itself, unless a quotation mark was left open.
    lines = io.StringIO(f"{text}\n{_END}", newline=None)
    number = 0
    try:
        for cells in csv.reader(lines, delimiter=separator, skipinitialspace=True):
            if cells == [_END]:
                return
            if cells and cells[-1].endswith(_END):
                break
            number += 1
            yield number, [_unguarded(cell) if cell[:1] == "'" else cell for cell in cells]
    except csv.Error:
        pass
    message = "A cell here never ends. Look for a quotation mark that is not closed."
    raise SheetError([Fault(message, number + 1)])


def _unguarded(cell: str) -> str:
    return cell[1:] if _FORMULA.match(cell) else cell


def csv_bytes(headings: Sequence[str], rows: Iterable[Sequence[str | int]]) -> bytes:
    """With a byte order mark, without which Excel misreads accents."""

    def guarded(row: Sequence[str | int]) -> Iterator[str | int]:
        return (
            f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row
        )

    text = io.StringIO()
    # Quoting all text keeps a formula inside its cell, whichever separator a program expects.
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(headings)
    writer.writerows(map(guarded, rows))
    return text.getvalue().encode("utf-8-sig")
