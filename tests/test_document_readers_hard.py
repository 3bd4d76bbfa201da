"""What would be misread silently: empty and wrapped cells, raised digits, and absurd sizes."""

import io
import random
import zipfile

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from reportlab.pdfgen.canvas import Canvas
from sample_files import write_docx, write_flowing_pdf, write_pdf
from test_document_readers import GRID, PROSE, lines_of, read

from claimground.documents.readers import Unreadable, passages_of

NAMES = ["Installed capacity (MW)", "Net generation in 2024 (GWh)", "Staff", "Change from 2023"]
LABELS = [
    "Ash Fork",
    "Elm Creek combined cycle station",
    "North Sea Offshore Wind Partners",
    "Unit 3",
]


def rows_of(document):
    return [line for line in lines_of(document) if " | " in line]


@pytest.mark.parametrize("seed", range(40))
def test_a_pdf_table_keeps_each_figure_under_its_header(tmp_path, seed):
    seeded = random.Random(seed)
    pick, count = seeded.choice, seeded.randint(2, 4)
    names = pick([seeded.sample(NAMES, count), [str(2020 + at) for at in range(count)]])
    forms = ["{}", "{}.5", "1,{}", "({})", "$ {}", "{} %"]
    rows = [
        [label, *(pick(forms).format(seeded.randrange(100, 999)) for _ in names)]
        for label in seeded.sample(LABELS, 4)
    ]
    for row in seeded.sample(rows, 2):
        row[seeded.randint(1, count)] = ""
    path = write_flowing_pdf(
        tmp_path / "a.pdf",
        PROSE,
        [[pick(["", "Name of the generating plant"]), *names], *rows],
        PROSE,
        widths=[pick([100, 200]), *[pick([66, 80])] * count],
        header=pick([0, 1, 2]),
        cells=pick([0, 1, 2]),
        upright=pick(["TOP", "MIDDLE", "BOTTOM"]),
    )
    assert rows_of(read(path)) == [
        " | ".join([label, *(f"{a}: {b}" for a, b in zip(names, cells, strict=True) if b)])
        for label, *cells in rows
    ]


def test_a_header_that_spans_columns_reaches_each(tmp_path):
    table = [
        ["", "Revenue", "", "", "Staff", "", ""],
        ["Segment", *["2022", "2023", "2024"] * 2],
        ["Homes", *"123456"],
    ]
    path = write_flowing_pdf(
        tmp_path / "a.pdf", table, widths=[60] * 7, spans=[((1, 0), (3, 0)), ((4, 0), (6, 0))]
    )
    assert rows_of(read(path)) == [
        "Homes | Revenue 2022: 1 | Revenue 2023: 2 | Revenue 2024: 3"
        " | Staff 2022: 4 | Staff 2023: 5 | Staff 2024: 6"
    ]


def test_a_wrapped_header_goes_on_over_pages(tmp_path):
    rows = [[f"Plant {at}", f"{at}.1", f"{at}.2"] for at in range(90)]
    path = write_flowing_pdf(tmp_path / "a.pdf", [["Plant", *NAMES[:2]], *rows], widths=[80] * 3)
    passages = passages_of(read(path))
    assert passages[-1].page == 3
    assert rows_of(read(path)) == [f"{a} | {NAMES[0]}: {b} | {NAMES[1]}: {c}" for a, b, c in rows]


def test_a_table_set_sideways(tmp_path):
    canvas = Canvas(str(tmp_path / "a.pdf"))
    canvas.setPageRotation(90)
    canvas.rotate(90)
    for at, row in enumerate([GRID[0], ["North", "", "1,350"], GRID[2]]):
        for column, cell in enumerate(row):
            canvas.drawString(100 + 90 * column, -200 - 16 * at, cell)
    canvas.save()
    assert rows_of(read(tmp_path / "a.pdf")) == [
        "North | 2024: 1,350",
        "South | 2023: 800 | 2024: 760",
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Plant   2022   2023   2024\nAsh        3      4\nElm        5             7\n",
        "Plant\t2022\t2023\t2024\nAsh\t3\t4\t\nElm\t5\t\t7\n",
        "| Plant | 2022 | 2023 | 2024 |\n|---|---|---|---|\n| Ash | 3 | 4 | |\n| Elm | 5 | | 7 |\n",
    ],
)
def test_empty_cells_in_plain_text(tmp_path, text):
    rows = ["Ash | 2022: 3 | 2023: 4", "Elm | 2022: 5 | 2024: 7"]
    assert rows_of(read(tmp_path / "a.txt", text)) == rows


def test_a_currency_sign_goes_with_its_own_figure(tmp_path):
    text = "Plant       2023      2024\nAsh     $    300 $     400\nElm              $      70\n"
    rows = ["Ash | 2023: $300 | 2024: $400", "Elm | 2024: $70"]
    assert rows_of(read(tmp_path / "a.txt", text)) == rows


def test_values_that_look_like_years_are_no_header(tmp_path):
    text = "Plant   Low    High\nAsh     900    1100\nElm     1950   2040\nOak     700    800\n"
    assert rows_of(read(tmp_path / "a.txt", text))[1:] == [
        "Elm | Low: 1950 | High: 2040",
        "Oak | Low: 700 | High: 800",
    ]


def test_raised_digits_in_a_pdf_join_no_figure(tmp_path):
    text = (
        "Its 840<super>2</super> staff moved 4.2 × 10<super>6</super> t of CO<sub>2</sub> by sea."
    )
    assert lines_of(read(write_flowing_pdf(tmp_path / "a.pdf", text))) == [
        "Its 840² staff moved 4.2 × 10⁶ t of CO2 by sea."
    ]


def test_contents_are_left_out_for_as_long_as_they_run(tmp_path):
    entries = [f"Chapter {at} . . . . . . . . {at}" for at in range(1, 4)]
    path = write_pdf(tmp_path / "a.pdf", ["Contents", *entries], entries, [PROSE])
    assert not any("Chapter" in line for line in lines_of(read(path)))


@pytest.mark.parametrize(
    ("page", "line"),
    [
        (
            "<p>Sales were $<ix:nonFraction>412</ix:nonFraction> million.",
            "Sales were $412 million.",
        ),
        ("<p>It had 840<span style='vertical-align: super'>2</span> staff.", "It had 840² staff."),
        ("<table><tr><th>Site<th>Staff<tr><td>Ash<td>3<tr><td><td>7", "Staff: 7"),
        ("<table><tr><td>Output<td><td><tr><td><td>Q1<td>Q2<tr><td>Ash<td><td>5", "Ash | Q2: 5"),
        ("<table><tr><td>Sales<td>$412 million<tr><td>Staff<td>840", "Staff | 840"),
        ("<table><tr><th colspan=2>Ash<tr><th>Owner<td>Volt<tr><th>Staff<td>840", "Staff | 840"),
        (
            "<table><tr><th><th colspan=3>2024<tr><td>Loss<td>$<td>(565<td>)",
            "Loss | 2024: $(565)",
        ),
        ("<table><tr><th><th colspan=2>2024<tr><td>Sales<td colspan=2>12", "Sales | 2024: 12"),
    ],
)
def test_html_as_filings_write_it(tmp_path, page, line):
    assert line in lines_of(read(tmp_path / "a.html", page))


def test_symbols_and_equations_in_docx(tmp_path):
    file = docx.Document()
    paragraph = file.add_paragraph("It holds ")._p
    power = "<m:e><m:r><m:t>10</m:t></m:r></m:e><m:sup><m:r><m:t>6</m:t></m:r></m:sup>"
    paragraph.append(parse_xml(f"<m:oMath {nsdecls('m')}><m:sSup>{power}</m:sSup></m:oMath>"))
    micro = '<w:t xml:space="preserve"> </w:t><w:sym w:font="Symbol" w:char="F06D"/><w:t>g.</w:t>'
    paragraph.append(parse_xml(f"<w:r {nsdecls('w')}>{micro}</w:r>"))
    file.save(tmp_path / "a.docx")
    assert lines_of(read(tmp_path / "a.docx")) == ["It holds 10⁶ µg."]


def test_a_deep_list_keeps_every_item(tmp_path):
    text = "".join(f"{'  ' * at}- item {at}\n" for at in range(30))
    assert lines_of(read(tmp_path / "a.md", text)) == [f"item {at}" for at in range(30)]


@pytest.mark.parametrize(
    ("name", "parts"),
    [
        ("a.html", [("<div>", 20_000), ("text", 1)]),
        ("a.md", [("> ", 20_000), ("text", 1)]),
        ("a.html", [("<table><tr><td>a<td>", 1), ("word ", 50_000), ("<tr><td>r<td>1", 2000)]),
        ("a.html", [("<table><tr>", 1), ("<td>1", 600)]),
    ],
)
def test_markup_past_a_limit_is_refused(tmp_path, name, parts):
    fault = read(tmp_path / name, "".join(part * times for part, times in parts))
    assert isinstance(fault, Unreadable) and "over the limit" in str(fault)


def test_a_zip_bomb_is_refused(tmp_path):
    packed = io.BytesIO(write_docx(tmp_path / "a.docx", PROSE).read_bytes())
    with zipfile.ZipFile(packed, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("word/footnotes.xml", bytes(110_000_000))
    assert "unpacks to over the limit" in str(read(tmp_path / "a.docx", packed.getvalue()))
