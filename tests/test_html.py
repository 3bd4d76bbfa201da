"""The HTML report, as text."""

import re
from dataclasses import replace
from html import unescape

from hypothesis import given
from hypothesis import strategies as st

from claimground import Claim, Quote, Report, StatementClaim, Verdict, check, fix
from claimground.render.html import page

WRONG = "Caffeine is C8H10N4O3."


def html_of(text, report=None):
    return "".join(page([("answer.md", text, report or check(text))]))


def words_of(html):
    return " ".join(unescape(re.sub(r"<[^>]*>", "", html.partition("<main>")[2])).split())


def marks_in(html):
    return re.findall(r'class="mark (\w+)[^>]*>([^<]*)', html)


def test_a_fact_inside_a_statement_has_its_own_mark():
    text = f"😀 {WRONG}"
    quote = Quote("/home/me/a.pdf", "", "It is so.", "/home/me/a.pdf", 4, "It is so.")
    sentence = StatementClaim("statement", None, (2, 24), WRONG, Verdict.SUPPORTED, "the source")
    html = html_of(text, Report((*check(text).claims, replace(sentence, evidence=(quote,)))))
    assert marks_in(html) == [
        ("supported", "Caffeine is "),
        ("contradicted", "C8H10N4O3"),
        ("supported", "."),
    ]
    assert "“It is so.” a.pdf · page 4" in words_of(html)
    assert "/home/me" not in html


def test_before_and_after():
    for report, title in ((check(WRONG), "Proposed repair"), (fix(WRONG), "Repair")):
        words = words_of(html_of(WRONG, report))
        assert f"{title} Before {WRONG} After Caffeine is C8H10N4O2." in words


def test_a_waiver_is_shown_and_proposes_no_repair():
    (claim,) = check(WRONG).claims
    words = words_of(html_of(WRONG, Report((replace(claim, waived="a quiz's wrong option"),))))
    assert "Waived: a quiz's wrong option" in words
    assert "Proposed repair" not in words


def test_what_was_not_checked_is_never_a_pass():
    words = words_of(html_of("The molar mass of zorbatinib is 410.2 g/mol. Take 40 mg."))
    assert "No claim could be checked" in words
    assert "410.2 g/mol: the references have no formula of zorbatinib" in words
    assert "1 other quantity" in words
    assert "Trust" not in words


def test_only_a_wrong_smiles_is_drawn():
    def drawn(smiles):
        return html_of(f"The SMILES of aspirin is {smiles}.").count("<img ")

    assert drawn("CC(=O)Oc1ccccc1C(=O)OC") == 2
    assert drawn("CC(=O)Oc1ccccc1C(=O") == 1
    assert drawn("CC(=O)Oc1ccccc1C(=O)O") == 0


def test_a_smiles_is_not_read_as_markdown():
    text = r"**Two:** C[C@H](N)C(=O)O and C/C=C\C or *CC*"
    assert text.replace("**", "") in words_of(html_of(text))


def test_a_large_batch_counts_every_text_and_says_what_it_left_out():
    right = "Caffeine is C8H10N4O2."
    rows = [(right, check(right))] * 5000 + [(WRONG, check(WRONG))] * 600
    html = "".join(page((f"row-{at}", *row) for at, row in enumerate(rows)))
    words = words_of(html)
    assert "600 of 5,600 texts are flagged" in words
    assert "left out below: 4,800 with no flag, 100 flagged" in words
    assert len(html) < 3_000_000


def test_a_long_text_keeps_its_flags():
    text = "Caffeine is C8H10N4O2.\n" * 2100 + WRONG
    html = html_of(text)
    assert marks_in(html)[-1] == ("contradicted", "C8H10N4O3")
    assert "101 more claims" in words_of(html)


def test_an_empty_batch_and_a_broken_row():
    assert "0 of 0 texts" in words_of("".join(page([])))
    assert "line 3: no answer" in words_of(html_of("", Report(error="line 3: no answer")))


SNIPPETS = ["<x>", "\x1b", "\u202e", "\ud83d", "**", "`", "```", "|", "# ", "\n", "\r", "a", "😀"]


@given(st.lists(st.sampled_from(SNIPPETS)).map("".join), st.data())
def test_any_text_and_spans_give_an_escaped_page(text, data):
    spans = data.draw(st.lists(st.tuples(*[st.integers(0, len(text))] * 2).map(sorted), max_size=4))
    quote = Quote(text, text, text, text, None, text)
    claims = tuple(
        Claim("smiles", text, tuple(span), text, Verdict.CONTRADICTED, text, text, (quote,))
        for span in spans
    )
    html = "".join(page([(text, text, Report(claims))]))
    assert not re.search("<x>|[\x1b\u202e\ud83d]", html)
    assert html.count("<a ") == html.count("</a>")
    assert words_of(html).count("😀") >= text.count("😀")
