"""Cutting a draft into statements. No model is needed."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimground.documents.statements.splitting import split_draft


@pytest.mark.parametrize(
    ("draft", "expected"),
    [
        ("It ran at 25 °C. Demand fell.", ["It ran at 25 °C.", "Demand fell."]),
        ("Prices rose. Demand fell.", ["Prices rose.", "Demand fell."]),
        ("Brent averaged **$74/b** in 2025", ["Brent averaged $74/b in 2025"]),
        ("Gas cost \\$3 and oil \\$70.", ["Gas cost $3 and oil $70."]),
        ("U.S. GDP grew, said J. Smith.", ["U.S. GDP grew, said J. Smith."]),
        (
            "It sells in the U.S. The rest goes abroad.",
            ["It sells in the U.S.", "The rest goes abroad."],
        ),
        (
            "Output rose last year\nand is still rising.",
            ["Output rose last year and is still rising."],
        ),
        (
            "Coal output fell by 5%, while the price of gas doubled.",
            ["Coal output fell by 5%", "the price of gas doubled."],
        ),
        (
            "Acme opened a plant. It employs 400 people.",
            ["Acme opened a plant.", "Acme employs 400 people."],
        ),
        (
            "Prices fell sharply. It rained all week.",
            ["Prices fell sharply.", "It rained all week."],
        ),
        (
            "Sales peaked in 2021. Costs doubled that year.",
            ["Sales peaked in 2021.", "Costs doubled in 2021."],
        ),
        (
            "Sales peak in 2025. In 2022, Acme planned a plant for that year.",
            ["Sales peak in 2025.", "In 2022, Acme planned a plant in 2022."],
        ),
        (
            "Output was 83 t in 3Q24. Ohio led. Utah added 6 t in that quarter.",
            ["Output was 83 t in 3Q24.", "Ohio led.", "Utah added 6 t in 3Q24."],
        ),
        ("## December 2024\n\nOutput will be 5 Mt.", ["Output will be 5 Mt."]),
        ("## Germany in 2023\n\n- Output rose 5%.", ["Germany: Output rose 5% in 2023."]),
        ("| Country | Output |\n|---|---|\n| Chile | 5 Mt |", ["Chile, Output: 5 Mt"]),
        ("According to passage 2, honey kills bacteria [1].", ["Honey kills bacteria."]),
        ("# Title\n\nSure! Here are the points:\n\nI hope this helps. Any questions?", []),
        ("Passage 2: Honey kills bacteria.", ["Honey kills bacteria."]),
        ('Lee said "I will resign" in May.', ['Lee said "I will resign" in May.']),
        ('"Unable to answer from the passages."', []),
        ("Sales rose. [not found in the sources] Costs fell.", ["Sales rose.", "Costs fell."]),
    ],
)
def test_statements_stand_alone(draft, expected):
    assert [each.text for each in split_draft(draft)] == expected


@pytest.mark.parametrize(
    ("sentence", "topic"),
    [
        ("The sources say nothing on coal exports.", "coal exports"),
        (
            "The provided excerpts contain no information about refinery closures.",
            "refinery closures",
        ),
        ("Neither report discusses offshore wind.", "offshore wind"),
        ("Hydrogen is not mentioned in either document.", "Hydrogen"),
        ("The reports do not quantify methane leaks, but they list flaring.", "methane leaks"),
        ("The evaluation does not mention online tutoring.", "online tutoring"),
        ("The review says nothing about the effect of tolls.", "tolls"),
        ("The plant does not report its emissions.", None),
        ("The report says that no plant closed.", None),
    ],
)
def test_gap_claims_name_their_topic(sentence, topic):
    assert [each.gap for each in split_draft(sentence)] == [topic]


def test_causal_claims_are_marked():
    draft = "Prices rose because of the strike. The strike led to layoffs. Prices rose in May."
    assert [each.is_causal for each in split_draft(draft)] == [True, True, False]


def test_an_edition_is_carried_from_its_heading():
    draft = "## The March 2022 outlook\n\nPrices rise.\n\n## Other\n\nPrices rose in March 2022."
    assert [each.edition for each in split_draft(draft)] == ["2022-03", None]


@pytest.mark.parametrize(
    "draft",
    [
        "Output grew 3%, according to the March 2022 edition.",
        "The March 2022 STEO put output at 5 Mt.",
        "## Output in the March 2022 STEO\n\nIt was 5 Mt.",
    ],
)
def test_an_edition_is_found_wherever_it_is_named(draft):
    assert [each.edition for each in split_draft(draft)] == ["2022-03"]


@pytest.mark.parametrize("piece", ["given ", "A. given ", "1 ", "there is no "])
@pytest.mark.parametrize("shape", ["{}", "# {}\n\nSales rose.", "| a | b |\n|-|-|\n| c | {} |"])
def test_no_statement_grows_with_a_hostile_draft(piece, shape):
    """The patterns are run on statements, so this keeps their time linear in the draft."""
    statements = split_draft(shape.format(piece * (20_000 // len(piece)) + "x."))
    assert max(len(each.text) + len(each.setting) for each in statements) < 5_000


PIECES = [
    "Prices rose",
    " 5%",
    ". ",
    "; ",
    "\n",
    "\r\n",
    "**",
    "$",
    "|",
    "# ",
    "- ",
    "It ",
    "é",
    '{"a": ',
    ":",
]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_spans_are_in_order_and_inside_the_draft(draft):
    spans = [each.span for each in split_draft(draft)]
    assert all(0 <= start < end <= len(draft) for start, end in spans)
    edges = [edge for span in spans for edge in span]
    assert edges == sorted(edges)
