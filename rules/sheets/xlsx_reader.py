"""Reads the cells of an Excel workbook as text.

openpyxl takes several seconds over ten thousand rows, and must read a sheet twice to have both a
formula and its result. So the few parts that matter are read here, straight from their XML.
"""

import io
import posixpath
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, timedelta
from functools import cache
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, XMLParser

from rules.sheets.limits import MEGABYTE, MOST_COLUMNS, MOST_TAGS, MOST_UNPACKED_BYTES
from rules.sheets.table import Grid, SheetError

_BOOK = "xl/workbook.xml"
_CHUNK = 64 * 1024
_BUILT_IN_DATE_FORMATS = frozenset(map(str, (14, 15, 16, 17, 22)))
_LITERALS = re.compile(r'"[^"]*"|\[[^\]]*\]|\\.')
_ESCAPE = re.compile(r"_x(00[0-9A-Fa-f]{2})_")
_SHRINK = "Copy the table into a new workbook, or save it as CSV."
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    ParseError,
    EOFError,
    LookupError,
    OverflowError,
    RuntimeError,
    ValueError,
)


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except SheetError:
        raise
    except _DAMAGE as error:
        message = "This workbook cannot be opened. Save it again as xlsx or CSV."
        raise SheetError(message) from error


class Workbook:
    def __init__(self, data: bytes) -> None:
        with _reading():
            self._archive = zipfile.ZipFile(io.BytesIO(data))
            # Unpacking stops at the size that each entry declares, so the sum can be trusted.
            if sum(entry.file_size for entry in self._archive.infolist()) > MOST_UNPACKED_BYTES:
                limit = MOST_UNPACKED_BYTES // MEGABYTE
                raise SheetError(f"This workbook unpacks to more than {limit} MB. {_SHRINK}")
            if _BOOK not in self._archive.namelist():
                raise SheetError("This is not an xlsx workbook. Save it as xlsx or CSV.")
            self._open()

    def _open(self) -> None:
        paths, by_type = {}, {}
        for link in self._children("xl/_rels/workbook.xml.rels"):
            path = posixpath.normpath(posixpath.join("/xl", link.attrib["Target"])).lstrip("/")
            paths[link.attrib["Id"]] = by_type[posixpath.basename(link.attrib["Type"])] = path
        self.sheets = {
            sheet.attrib["name"]: paths[link_id]
            for sheet in self._children(_BOOK, "*/{*}sheets")
            for attribute, link_id in sheet.items()
            if attribute.endswith("}id") and sheet.get("state", "visible") == "visible"
        }
        from_1904 = any(each.get("date1904") in ("1", "true") for each in self._children(_BOOK))
        self._day_zero = date(1904, 1, 1) if from_1904 else date(1899, 12, 30)
        strings, styles = by_type.get("sharedStrings"), by_type.get("styles")
        self._strings = [_string(item) for item in self._children(strings)] if strings else []
        self._date_styles = set(self._styles_of_dates(styles) if styles else ())

    def _styles_of_dates(self, path: str) -> Iterator[str]:
        formats = _BUILT_IN_DATE_FORMATS | {
            each.get("numFmtId")
            for each in self._children(path, "*/{*}numFmts")
            if {"d", "y"} & set(_LITERALS.sub("", each.get("formatCode", "")[:255]).lower())
        }
        for number, style in enumerate(self._children(path, "*/{*}cellXfs")):
            if style.get("numFmtId") in formats:
                yield str(number)

    def grid(self, title: str) -> Grid:
        number = 0
        with _reading():
            for row in self._children(self.sheets[title], "*/{*}sheetData"):
                number = int(row.get("r", number + 1))
                cells: list[str] = []
                place = -1
                for cell in row:
                    reference = cell.get("r")
                    place = _column(reference.rstrip("0123456789")) if reference else place + 1
                    if len(cell) and place < MOST_COLUMNS:
                        if place != len(cells):
                            cells = (cells + [""] * place)[:place]
                        cells.append(self._text(cell))
                yield number, cells

    def _text(self, cell: Element) -> str:
        """A formula reads as its saved result or, if it has none, as its own text."""
        kind = cell.get("t", "n")
        if kind == "inlineStr":
            return _string(cell[-1])
        if len(cell) == 1 and cell[0].tag.endswith("}v"):
            value = cell[0].text or ""
        elif not (value := cell.findtext("{*}v", "")) and kind != "str":
            return "" if (formula := cell.findtext("{*}f")) is None else f"={formula}"
        if not value:
            return ""
        if kind == "s":
            return self._strings[int(value)]
        if kind == "b":
            return "yes" if value == "1" else "no"
        if kind != "n":
            return value
        if cell.get("s") in self._date_styles:
            return (self._day_zero + timedelta(days=float(value))).isoformat()
        return f"{float(value):.15g}"

    def _children(self, path: str, parent: str = "*") -> Iterator[Element]:
        """Those of the part's root, or of another element, without holding them all at once."""
        xml = self._archive.read(path)
        # No workbook declares entities, with which a small file could swell without limit.
        if b"<!DOCTYPE" in xml or b"\0" in xml:
            raise ParseError(path)
        if xml.count(b"<") > MOST_TAGS:
            raise SheetError(f"This workbook has too many cells. {_SHRINK}")
        builder = TreeBuilder()
        tree = builder.start("part", {})  # a handle on the tree while it grows
        parser = XMLParser(target=builder)  # noqa: S314
        for start in range(0, len(xml), _CHUNK):
            parser.feed(xml[start : start + _CHUNK])
            if (holder := tree.find(parent)) is not None:
                yield from holder[:-1]  # the last may be unfinished
                del holder[:-1]
        parser.close()
        yield from tree.iterfind(f"{parent}/*")


def _string(item: Element) -> str:
    """Plain, or in runs of different styles."""
    if len(item) == 1 and not len(item[0]):
        text = item[0].text or ""
    else:
        text = "".join(
            run.text or "" for run in (*item.iterfind("{*}t"), *item.iterfind("{*}r/{*}t"))
        )
    return _ESCAPE.sub(lambda found: chr(int(found[1], 16)), text) if "_x" in text else text


@cache
def _column(letters: str) -> int:
    """From 0 for A."""
    if not re.fullmatch("[A-Z]{1,3}", letters):
        raise ValueError(letters)
    return sum((ord(letter) - 64) * 26**power for power, letter in enumerate(letters[::-1])) - 1
