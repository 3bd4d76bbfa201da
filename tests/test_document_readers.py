import json
import textwrap

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from hypothesis import given
from hypothesis import strategies as st
from sample_files import write_docx, write_pdf

from claimground import InputError
from claimground.documents.readers import Unreadable, passages_of, read_documents, read_draft

PROSE = "Wind output rose by 12% in the north, because three new farms came online."
GRID = [["Region", "2023", "2024"], ["North", "1,200", "1,350"], ["South", "800", "760"]]
ROWS = ["Region: North | 2023: 1,200 | 2024: 1,350", "Region: South | 2023: 800 | 2024: 760"]
MARKDOWN = f"""# Grid Review

March 2025

## Wind

{PROSE}

| Region | 2023 | 2024 |
|---|---|---|
| North | **1,200** | 1,350 |
| South | 800 | 760 |
"""
HTML = f"""<html><head><title>Grid Review</title><meta name="date" content="2025-03">
<style>p {{ color: red }}</style></head><body><nav>Home</nav><script>track()</script>
<h1>Grid Review</h1><h2>Wind</h2><p>{PROSE.replace("12%", "<b>12</b>%")}<!-- draft --></p>
<table>{"".join("<tr>" + "".join(f"<td>{cell}" for cell in row) for row in GRID)}</table>"""


def read(path, content=None):
    if content is not None:
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    (document,) = read_documents(path)
    return document


def lines_of(document):
    return [line for passage in passages_of(document) for line in passage.text.split("\n")]


@pytest.mark.parametrize("suffix", ["md", "html", "docx"])
def test_markup_gives_the_same_passages(tmp_path, suffix):
    path = tmp_path / f"review.{suffix}"
    write_docx(path, ("Grid Review", "Title"), "March 2025", ("Wind", "Heading 2"), PROSE, GRID)
    *_, prose, table = passages_of(read(path, {"md": MARKDOWN, "html": HTML}.get(suffix)))
    assert (prose.text, prose.title, prose.date) == (PROSE, "Grid Review", "2025-03")
    assert prose.headings == table.headings == ("Grid Review", "Wind")
    assert (table.text.split("\n"), table.is_table, table.page) == (ROWS, True, None)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", ["a.md", "a.html", "a.txt"])
def test_files_saved_on_windows_read_alike(tmp_path, name, encoding):
    text = (HTML if name == "a.html" else MARKDOWN).replace("north", "Ardèche")
    clean = read(tmp_path / name, text)
    assert read(tmp_path / name, text.replace("\n", "\r\n").encode(encoding)) == clean
    assert any("Ardèche" in line for line in lines_of(clean))


def test_a_pdf_keeps_pages_labels_headings_and_tables(tmp_path):
    path = write_pdf(
        tmp_path / "review.pdf",
        [("Grid Review", 20), "", "March 2025", "", ("Wind", 14), PROSE, "", *GRID],
        [],
        [
            ("Coal", 14),
            "Coal generation fell for a third year as plants retired. The remaining gen-",
            "eration is concentrated in the south, where two plants signed multi-year",
        ],
        ["contracts for their fuel. Nothing else changed."],
        footer="Grid Review | page {}",
    )
    document = read(path)
    assert (document.title, document.date, document.empty_pages) == ("Grid Review", "2025-03", [2])
    _, wind, table, coal, rest = passages_of(document)
    assert (wind.text, wind.page, wind.page_label, wind.headings[-1]) == (PROSE, 1, "11", "Wind")
    assert "North | 2023: 1,200 | 2024: 1,350" in table.text.split("\n")
    assert coal.text.endswith(
        "The remaining generation is concentrated in the south, where two plants signed "
        "multi-year contracts for their fuel."
    )
    assert (rest.text, rest.page, rest.headings[-1]) == ("Nothing else changed.", 4, "Coal")


def test_a_table_keeps_its_header_over_a_page_break(tmp_path):
    header, north, south = ["Region", "Capacity", "Output"], GRID[1], GRID[2]
    document = read(write_pdf(tmp_path / "a.pdf", [header, north], [south]))
    assert "South | Capacity: 800 | Output: 760" in lines_of(document)


@pytest.mark.parametrize(
    ("text", "row"),
    [
        (
            "Q1 Q2 Q1 Q2 2023 2024\nPrices ($/b)\n Brent ..... 81 78 83 85 80 84\n",
            "Prices ($/b) > Brent | Q1 2023: 81 | Q2 2023: 78 | Q1 2024: 83 | Q2 2024: 85"
            " | 2023: 80 | 2024: 84",
        ),
        (
            "Area 2023 2024\nZone 5 3.1 3.4\nCoast 2.0 2.2\nHill 1 2\n",
            "Zone 5 | 2023: 3.1 | 2024: 3.4",
        ),
        (
            "2023 2024\nGas (dollars per\nunit) 2.5 2.2\n",
            "Gas (dollars per unit) | 2023: 2.5 | 2024: 2.2",
        ),
        ("2022 2023 2024\nCoal 1 2 3\nOil 7 8 9\nGas 4 5\n", "Gas | 4 | 5"),
        ("Plant   Owner\nAsh     Volt\nElm     Amp\n", "Plant: Elm | Owner: Amp"),
    ],
)
def test_tables_in_plain_text(tmp_path, text, row):
    assert row in lines_of(read(tmp_path / "a.txt", text))


@pytest.mark.parametrize(
    ("broken", "mended"),
    [
        ("consump-\ntion", "consumption"),
        ("five-\nyear", "five-year"),
        ("non-\nOPEC", "non-OPEC"),
        ("record-\nhigh and record-high", "record-high and record-high"),
        ("short-\nand long-term", "short- and long-term"),
        ("2019–\n2023", "2019–2023"),
        ("mid-\n2020", "mid-2020"),
        ("eﬃ\u00ad\ncient", "efficient"),
    ],
)
def test_hyphenation_is_mended(tmp_path, broken, mended):
    opening = "The agency wrote at some length about the"
    assert lines_of(read(tmp_path / "a.txt", f"{opening} {broken} case.")) == [
        f"{opening} {mended} case."
    ]


def test_merged_cells_and_footnote_marks_in_html(tmp_path):
    page = """<p>Output was 40<sup>2</sup> units.<del> It was 30.</del></p><table>
    <caption>Prices</caption><tr><th rowspan=2>Fuel<th colspan=2>2024<tr><th>Low<th>High
    <tr><td>Gas<td>2<td>3</table>"""
    prose, table = passages_of(read(tmp_path / "a.html", page))
    assert prose.text == "Output was 40² units."
    assert (table.text, table.headings) == ("Fuel: Gas | 2024 Low: 2 | 2024 High: 3", ("Prices",))


def test_tracked_changes_read_as_accepted(tmp_path):
    file = docx.Document()
    paragraph = file.add_paragraph("Output rose ")._p
    paragraph.append(
        parse_xml(f"<w:del {nsdecls('w')}><w:r><w:delText>5%.</w:delText></w:r></w:del>")
    )
    paragraph.append(parse_xml(f"<w:ins {nsdecls('w')}><w:r><w:t>7%.</w:t></w:r></w:ins>"))
    file.save(tmp_path / "a.docx")
    assert lines_of(read(tmp_path / "a.docx")) == ["Output rose 7%."]


@pytest.mark.parametrize(
    ("name", "text", "date"),
    [
        ("a.md", "---\ntitle: Review\ndate: 2024-12-10\n---\nText.", "2024-12-10"),
        ("a.txt", "Review\n\nPublished: 3 March 2022\n\nText.", "2022-03-03"),
        ("review_2021-07.txt", "Text.", "2021-07"),
        ("a.txt", "Date: 05.03.2024\n\nText.", "2024-03-05"),
        ("a.txt", "3/25/2024\n\nText.", "2024-03-25"),
        ("a.txt", "03/05/2024\n\nText.", "2024"),
        ("a.txt", "The plant closed in March 2019.", None),
    ],
)
def test_dates(tmp_path, name, text, date):
    assert read(tmp_path / name, text).date == date


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pdf", b"%PDF-1.7 cut short", "damaged"),
        ("a.docx", b"PK\x03\x04", "damaged"),
        ("a.docx", b"\xd0\xcf\x11\xe0", "encrypted"),
        ("a.txt", b"caf\xe9", "UTF-8"),
        ("a.html", b"\x89PNG\0\0", "binary"),
        ("a.md", b" \n", "no text"),
        ("a.xlsx", b"PK", "not PDF, DOCX"),
    ],
)
def test_an_unreadable_file_gives_its_cause(tmp_path, name, content, cause):
    fault = read(tmp_path / name, content)
    assert isinstance(fault, Unreadable) and cause in str(fault)


def test_scanned_and_encrypted_pdfs(tmp_path):
    assert "OCR" in str(read(write_pdf(tmp_path / "scan.pdf", [])))
    with pytest.raises(InputError, match="encrypted"):
        read_draft(write_pdf(tmp_path / "locked.pdf", [PROSE], encrypt="secret"))


def test_a_broken_row_leaves_the_others(tmp_path):
    rows = [{"id": 7, "title": "Wind", "text": PROSE}, {"text": "x"}, {"id": "7", "text": "x"}]
    (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, rows)) + '\n\n{"id": \n')
    first, *faults = read_documents(tmp_path / "a.jsonl")
    assert (first.name, first.title) == ("7", "Wind")
    assert [str(fault) for fault in faults] == [
        'line 2: it has no "id"',
        "line 3: it has the same id as line 1",
        "line 5: not valid JSON (Expecting value)",
    ]


def test_a_draft_comes_as_markdown(tmp_path):
    path = write_docx(
        tmp_path / "a.docx", ("Wind", "Heading 2"), PROSE, ("It rose.", "List Bullet")
    )
    assert read_draft(path) == f"## Wind\n\n{PROSE}\n\n- It rose.\n"


def test_check_takes_a_docx_or_pdf_draft(tmp_path, run):
    claim = "The molecular formula of caffeine is C8H10N4O3."
    for path in (write_docx(tmp_path / "a.docx", claim), write_pdf(tmp_path / "a.pdf", [claim])):
        (found,) = json.loads(run("check", path, "--format", "json").stdout)["claims"]
        assert (found["verdict"], found["correction"]) == ("contradicted", "C8H10N4O2")


sentences = st.lists(
    st.sampled_from(PROSE.lower().rstrip(".").split()), min_size=4, max_size=30
).map(lambda words: f"The {' '.join(words)} grew.")


@given(
    st.lists(st.lists(sentences, min_size=1, max_size=20), min_size=1, max_size=4),
    st.integers(50, 110),
)
def test_wrapped_prose_keeps_every_sentence_whole(tmp_path_factory, paragraphs, width):
    text = "\n\n".join(textwrap.fill(" ".join(each), width) for each in paragraphs)
    passages = passages_of(read(tmp_path_factory.getbasetemp() / "wrapped.txt", text))
    assert " ".join(each.text for each in passages).split() == text.split()
    assert all(len(each.text) < 2500 for each in passages)
    assert all(line.endswith(".") for each in passages for line in each.text.split("\n"))


@given(
    st.sampled_from(["txt", "md", "html"]),
    st.lists(
        st.text(max_size=5)
        | st.sampled_from(
            [
                *"\n\n\n\f\t|-#•(",
                "  ",
                " 12 ",
                " 2024 ",
                "Q1 ",
                "Table 1. ",
                "<table>",
                "<tr>",
                "<td>",
                "<thead>",
            ]
        )
    ),
)
def test_no_text_breaks_a_reader(tmp_path_factory, suffix, pieces):
    document = read(tmp_path_factory.getbasetemp() / f"any.{suffix}", "".join(pieces))
    assert isinstance(document, Unreadable) or all(each.text for each in passages_of(document))


def test_a_transcript_without_stops_is_cut_between_words(tmp_path):
    text = "output was 1,234,567 tonnes and " * 300
    passages = passages_of(read(tmp_path / "a.txt", text))
    assert len(passages) > 1 and " ".join(each.text for each in passages) == text.strip()
