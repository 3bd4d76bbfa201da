"""Both pages in headless Chromium."""

import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright
from sample_files import write_pdf
from served import served

from claimground import check, fix
from claimground.render.html import page as report_page

ANSWER = (Path(__file__).parents[1] / "examples" / "answer.md").read_text("utf-8")
SMILES = "The SMILES of aspirin is CC(=O)Oc1ccccc1C(=O)OC."
MARKUP = (
    "<img src=x onerror=\"document.title='run'\"> '></div><script>document.title='run'</script>"
)
PHONE = {"width": 360, "height": 740}


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, ["chromium", "chromium-browser"])), None)
    if path is None:
        pytest.skip("Chromium is not on the PATH")
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=path)


@pytest.fixture(scope="module")
def server():
    with served() as running:
        yield running


@pytest.fixture
def page(browser):
    faults = []
    with browser.new_context(permissions=["clipboard-read", "clipboard-write"]) as context:
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda said: "Security" in said.text and faults.append(said.text))
        yield page
    assert not faults


@pytest.fixture
def show(page, tmp_path):
    def open_report(*texts):
        entries = [(f"row-{at}", text, fix(text)) for at, text in enumerate(texts)]
        (tmp_path / "report.html").write_text("".join(report_page(entries)), "utf-8")
        page.goto((tmp_path / "report.html").as_uri())

    return open_report


def review(page, server, text):
    page.goto(server.url)
    page.get_by_label("What the model wrote").fill(text)


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_the_report_loads_nothing_and_a_click_shows_the_record(page, show):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    show(f"{ANSWER}\n{SMILES}\n\n{MARKUP}")
    record = page.get_by_text("UNII R16CO5Y76E")
    expect(record).to_be_hidden()
    page.get_by_role("link", name="CC(=O)Oc1ccccc1C(=O)OC").click()
    expect(record).to_be_in_viewport()
    assert page.evaluate("[...document.images].map((each) => each.naturalWidth)") == [300, 300]
    assert [url for url in requests if not url.startswith("data:")] == [page.url]
    assert page.title() == "row-0 · claimground"
    expect(page.locator(".reading")).to_contain_text(MARKUP)


def test_verdicts_differ_without_colour(page, show):
    show(f"{ANSWER}\nThe molar mass of zorbatinib is 410.2 g/mol.")
    signs = page.locator(".mark .sign").evaluate_all(
        "(all) => all.map((each) => getComputedStyle(each, '::before').content)"
    )
    assert set(signs) == {'"✓"', '"✕"', '"?"'}


def test_the_keyboard_goes_from_a_mark_to_its_claim_and_back(page, show):
    show(ANSWER)
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator(".claim[open] summary")).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.locator(".mark").first).to_be_focused()
    expect(page.locator(".claim[open]")).to_have_count(0)


def test_a_batch_narrows_to_what_needs_a_look_and_fits_a_phone(page, show):
    page.set_viewport_size(PHONE)
    show("Caffeine is C8H10N4O2.", f"{ANSWER}\n{SMILES} {'x' * 200}")
    page.get_by_label("Only those that need a look").check()
    expect(page.get_by_text("row-0")).to_be_hidden()
    page.get_by_text("row-1").click()
    page.get_by_role("link", name="12.3 days").click()
    expect(page.locator(".claim[open] .source").first).to_be_in_viewport()
    assert fits(page)


def test_repairs_are_accepted_or_rejected_and_copied(page, server):
    text = f"😀 {MARKUP}\n\n{ANSWER}"
    review(page, server, text)
    page.keyboard.press("Control+Enter")
    expect(page.get_by_label("Result")).to_have_value(fix(text).repaired)
    expect(page.get_by_role("heading", level=1)).to_be_focused()
    page.get_by_role("radio", name="Accept").last.press("ArrowRight")
    expect(page.get_by_text(f"2 of {len(check(text).flags)} accepted")).to_be_visible()
    page.get_by_role("button", name="Copy").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    copied = page.evaluate("navigator.clipboard.readText()")
    assert copied == fix(text).repaired.replace("8.0 days", "12.3 days")
    assert page.title() == "Review · claimground"
    page.set_viewport_size(PHONE)
    assert fits(page)


def test_a_quote_names_its_document_and_page(page, server, tmp_path):
    pages = ["The outlook covers one region."], ["Wholesale prices averaged $64/MWh in 2024."]
    review(page, server, "Wholesale prices averaged $46/MWh in 2024.")
    page.locator("#documents").set_input_files(write_pdf(tmp_path / "outlook.pdf", *pages))
    page.get_by_role("button", name="Check").click()
    page.get_by_role("link", name="Wholesale prices").click(timeout=120_000)
    expect(page.locator(".claim[open] figcaption")).to_contain_text("outlook.pdf · page 2")
    expect(page.get_by_label("Result")).to_have_value(pages[1][0])


def test_a_dropped_file_that_cannot_be_read_is_explained_and_can_be_removed(page, server):
    review(page, server, SMILES)
    dropped = page.evaluate_handle(
        "() => { const d = new DataTransfer(); d.items.add(new File(['x'], '<b>.pdf')); return d }"
    )
    page.dispatch_event("body", "drop", {"dataTransfer": dropped})
    page.get_by_role("button", name="Check").click()
    expect(page.get_by_role("alert")).to_contain_text("<b>.pdf could not be read", timeout=60_000)
    page.get_by_role("button", name="Remove").click()
    page.get_by_role("button", name="Check").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("1 of 1 claim is flagged")


def test_the_page_works_behind_a_token(browser):
    login = {"username": "", "password": "s3cret"}
    with served("--token", "s3cret") as server, browser.new_context(http_credentials=login) as user:
        page = user.new_page()
        page.goto(server.url)
        page.get_by_role("button", name="Try an example").click()
        expect(page.get_by_role("heading", level=1)).to_contain_text("flagged")
