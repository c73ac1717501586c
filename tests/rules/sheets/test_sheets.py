import io
import re
import zipfile
from contextlib import suppress
from datetime import datetime

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.sheets.cells import CellError, whole_number
from rules.sheets.reader import read_table
from rules.sheets.table import Column, SheetError
from rules.sheets.writer import Format, write_table

COLUMNS = (Column("name", required=True), Column("armour", ("armor",)), Column("notes"))
CLEAN = "name,armour,notes\nLéopard,3,fast\nFox,1,\n"
ROWS = [{"name": "Léopard", "armour": "3", "notes": "fast"}, {"name": "Fox", "armour": "1"}]


def table_of(data):
    table = read_table(io.BytesIO(data.encode() if isinstance(data, str) else data), COLUMNS)
    table.check()
    return table


def cells(data):
    return [row.cells for row in table_of(data).rows]


def refusal(data):
    with pytest.raises(SheetError) as raised:
        table_of(data)
    return str(raised.value)


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    stream = io.BytesIO()
    book.save(stream)
    return stream.getvalue()


def repacked(data, change):
    stream = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(data)) as old,
        zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if "sheet1" in name else old.read(name))
    return stream.getvalue()


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
@pytest.mark.parametrize("separator", ",;\t|")
def test_encodings_and_separators(encoding, separator):
    assert cells(CLEAN.replace(",", separator).replace("\n", "\r\n").encode(encoding)) == ROWS


@pytest.mark.parametrize(
    "data",
    [
        "Our army, 2nd edition\n\n" + CLEAN,
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace("\nFox", "\n\n,,\n# light\nname,armour,notes\nFox"),
        CLEAN.replace(",", " ,\u00a0"),
        CLEAN.replace("\n", "\r").encode("mac-roman"),
        "NOTES,Armor (front),,Name\nfast,3,,Le\u0301opard\n,1,,Fox",
        workbook(
            Cover=[["Club army"]],
            Army=[
                ["Tanks"],
                [],
                [None, "Name", "Armor", "Notes"],
                [None, "Léopard", 3.0, "fast"],
                [],
                [None, "Fox", 1],
            ],
        ),
    ],
    ids=["title", "sep line", "gaps", "padding", "old mac", "other order", "workbook"],
)
def test_files_as_people_keep_them(data):
    assert cells(data) == ROWS


def test_another_alphabet_in_a_windows_code_page():
    text = "name,notes\n" + "Тяжёлый танк прорыва, Основной боевой танк гвардейской дивизии"
    assert cells(text.encode("cp1251"))[0]["name"] == "Тяжёлый танк прорыва"


def test_what_is_left_unread_is_said():
    assert table_of("name,armour,painted\nFox,1,yes").warnings == ('Columns not read: "painted".',)
    rows = [["name", "armour"], ["Fox", 1]]
    assert table_of(workbook(Red=rows, Blue=rows)).warnings == (
        'Only sheet "Red" was read, not "Blue".',
    )


def test_rows_are_numbered_as_a_spreadsheet_shows_them():
    assert [row.number for row in table_of('Title\n\nname,notes\nA,"two\nlines"\n\nB,').rows] == [
        4,
        6,
    ]


def test_a_formula_reads_as_its_saved_result_or_else_as_text():
    data = workbook(A=[["name", "armour", "notes"], ["=1+1", "=1+2", datetime(2031, 5, 4)]])  # noqa: DTZ001
    saved = repacked(
        data, lambda xml: re.sub(rb"<f>1\+2</f><v ?/?>(</v>)?", b"<f>1+2</f><v>3</v>", xml)
    )
    assert cells(saved) == [{"name": "=1+1", "armour": "3", "notes": "2031-05-04"}]


def test_shared_and_styled_text_and_errors_as_excel_saves_them():
    rows = (
        '<row r="3"><c r="B3" t="s"><v>0</v></c><c t="s"><v>1</v></c><c r="XFD3" s="0"/></row>'
        '<row r="900"><c r="B900" t="s"><v>2</v></c><c t="e"><f>Z1</f><v>#REF!</v></c></row>'
    )
    strings = (
        "<si><t>name</t></si><si><t>armour</t></si><si><r><t>Big </t></r><r><t>Fox</t></r></si>"
    )
    main = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
    link = '<Relationship Id="{0}" Type="x/{0}" Target="{0}.xml"/>'.format
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        sheets = '<sheets><sheet name="A" xmlns:r="r" r:id="worksheet"/></sheets>'
        archive.writestr("xl/workbook.xml", f"<workbook {main}>{sheets}</workbook>")
        links = link("worksheet") + link("sharedStrings")
        archive.writestr("xl/_rels/workbook.xml.rels", f'<all xmlns="r">{links}</all>')
        archive.writestr("xl/sharedStrings.xml", f"<sst {main}>{strings}</sst>")
        archive.writestr("xl/worksheet.xml", f"<a {main}><sheetData>{rows}</sheetData></a>")
    (row,) = table_of(stream.getvalue()).rows
    assert (row.number, row.cells) == (900, {"name": "Big Fox", "armour": "#REF!"})


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("", "empty"),
        ("name,armour\n", "no rows"),
        ("a,b\n1,2\n", "No row of headings"),
        ("armour,notes\n1,x\n", 'no "name" column'),
        ("name,armour,armor\nA,1,2\n", "Two columns mean armour"),
        ("name,armuor,notes\nA,1,\n", 'Did you mean "armour"?'),
        ("name,armour\nA,1\nBig, bad,2\n", "Row 3: It has more cells"),
        ('name,armour\nA,1\n"B,2\nC,3\n', "Row 3: A cell here never ends"),
        (b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR" + bytes(range(256)), "not a spreadsheet"),
        (repacked(workbook(A=[]), lambda xml: b"<!DOCTYPE a []>" + xml), "cannot be opened"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "old or password-protected"),
        (workbook(A=[["name", "armour"]])[:900], "cannot be opened"),
        (
            repacked(workbook(A=[["name", "armour"], ["A", 1]]), lambda xml: xml[:-200]),
            "cannot be opened",
        ),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "binary",
)
def test_a_bad_file_is_refused_with_the_cause(data, message):
    assert message in refusal(data)


def test_the_limits():
    assert len(cells("name,armour\n" + "A,1\n" * 10_000)) == 10_000
    assert "more than 10,000 rows" in refusal("name,armour\n" + "A,1\n" * 10_001)
    assert "Row 2, column notes: A cell holds" in refusal("name,notes\nA," + "x" * 5001)
    assert "over 5 MB" in refusal(b"x" * (5 * 1024 * 1024 + 1))
    assert "more than 50 MB" in refusal(
        repacked(workbook(A=[]), lambda xml: b" " * 51 * 1024 * 1024)
    )


def test_reading_stops_when_there_are_too_many_faults():
    table = table_of("name,armour\n" + "A,thick\n" * 6000)
    for row in table:
        row.fault("armour", "Wrong.")
    with pytest.raises(
        SheetError, match=r"Row 5002: With so many errors above, reading stopped here\.$"
    ):
        table.check()


AWKWARD = [
    "=1+1",
    "+1",
    "-x",
    "@SUM(A1)",
    "'=1",
    "''+",
    "'Tis",
    "<b>",
    'a,"b";=c',
    "#1",
    "two\nlines",
    "007",
    "_x0041_",
]


@pytest.mark.parametrize("form", Format)
def test_awkward_text_comes_back_unchanged(form):
    rows = [{"name": name, "armour": "1"} for name in AWKWARD]
    assert cells(write_table(COLUMNS, rows, form, "Test")) == rows


def test_no_export_holds_a_formula():
    rows = [{"name": "=1+1", "armour": 3}]
    assert write_table(COLUMNS, rows, Format.CSV, "").splitlines()[1] == b'"\'=1+1",3,""'
    sheet = openpyxl.load_workbook(
        io.BytesIO(write_table(COLUMNS, rows, Format.XLSX, "Test"))
    ).active
    assert (sheet["A2"].value, sheet["A2"].data_type, sheet["B2"].value) == ("=1+1", "s", 3)


@given(st.sampled_from([b"", b"name,armour\n", b"PK\x03\x04", b"\xff\xfe"]), st.binary(max_size=60))
def test_any_bytes_are_read_or_refused(start, rest):
    with suppress(SheetError):
        assert table_of(start + rest).rows


@pytest.mark.parametrize(
    "text",
    ["1.5", "1,000", "1.000", "nan", "1e9", "-1", "1_0", "two", "9" * 5000],
    ids=lambda t: t[:6],
)
def test_a_whole_number_is_never_guessed(text):
    with pytest.raises(CellError):
        whole_number(text, 0, 5000)
