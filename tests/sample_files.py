"""Small PDF and DOCX files, written by the libraries that users' files come from."""

import docx
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Paragraph, SimpleDocTemplate, Spacer, Table


def write_pdf(path, *pages, footer=None, **options):
    """A line is its text, `(text, size)` for a heading, a list for a row, or "" for a gap."""
    canvas = Canvas(str(path), **options)
    for number, lines in enumerate(pages, 1):
        canvas.rect(20, 300, 10, 10)
        for at, line in enumerate(lines):
            text, size = line if isinstance(line, tuple) else (line, 10)
            canvas.setFont("Helvetica-Bold" if size > 10 else "Helvetica", size)
            for column, cell in enumerate(text if isinstance(text, list) else [text]):
                canvas.drawString(72 + 120 * column, 740 - 13 * at, cell)
        if footer:
            canvas.setFont("Helvetica", 8)
            canvas.drawString(72, 30, footer.format(number + 10))
        canvas.showPage()
    canvas.save()
    return path


def write_flowing_pdf(path, *parts, widths=None, header=1, cells=2, upright="TOP", spans=()):
    """A part is a paragraph, or a table whose cells wrap. Alignments are 0, 1, 2 from the left."""
    story = []
    for part in parts:
        if isinstance(part, list):
            data = [
                [
                    Paragraph(
                        text, ParagraphStyle("", alignment=column and (cells if at else header))
                    )
                    for column, text in enumerate(row)
                ]
                for at, row in enumerate(part)
            ]
            style = [("VALIGN", (0, 0), (-1, -1), upright), *(("SPAN", *each) for each in spans)]
            story.append(Table(data, widths, style=style))
        else:
            story.append(Paragraph(part))
        story.append(Spacer(1, 8))
    SimpleDocTemplate(str(path)).build(story)
    return path


def write_docx(path, *parts):
    """A part is a paragraph, `(text, style)`, or a table as a list of rows."""
    file = docx.Document()
    for part in parts:
        if isinstance(part, list):
            table = file.add_table(len(part), len(part[0]))
            for row, texts in zip(table.rows, part, strict=True):
                for cell, text in zip(row.cells, texts, strict=True):
                    cell.text = text
        else:
            file.add_paragraph(*(part if isinstance(part, tuple) else [part]))
    file.save(path)
    return path
