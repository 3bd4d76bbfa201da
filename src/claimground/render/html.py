"""Reports as one page that needs nothing but a browser."""

import re
from base64 import b64encode
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from hashlib import sha256
from importlib.resources import files
from itertools import count
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from claimground.claims import Claim, Quote, Report
from claimground.render import html_entry
from claimground.render.html_entry import Counts, Entry
from claimground.render.structures import Drawing, drawings
from claimground.render.terminal import counted, printable, title_of

# What a browser still opens in a second or two. Texts that need a look have their own allowance,
# so that those which pass cannot crowd them out.
_MOST_TEXTS = {True: 500, False: 200}
_MOST_BYTES = {True: 8_000_000, False: 2_000_000}
_BYTES_A_CLAIM = 1500
_MOST_DRAWN = 100
_SURROGATE = re.compile("[\ud800-\udfff]")


def page(entries: Iterable[tuple[str, str, Report]]) -> Iterator[str]:
    """The page for one text or a batch, in chunks. An entry is a name, a text and its report."""
    counts, shown = Counts(), []
    texts: Counter[bool] = Counter()
    size: Counter[bool] = Counter()
    for entry in (Entry(*each) for each in entries):
        counts.add(entry)
        urgent = entry.state in ("flagged", "broken")
        if texts[urgent] < _MOST_TEXTS[urgent] and size[urgent] < _MOST_BYTES[urgent]:
            shown.append(entry)
            texts[urgent] += 1
            size[urgent] += 3 * len(entry.text) + _BYTES_A_CLAIM * len(entry.report.claims)
    left_out = counts.texts - Counter(entry.state for entry in shown)
    return _render("report.html", entries=shown, counts=counts, left_out=left_out)


def review_page(**settings: Any) -> str:
    return "".join(_render("review.html", **settings))


def review_result(text: str, report: Report, notes: list[str]) -> str:
    """What the review page shows below its form."""
    return "".join(_render("result.html", entry=Entry("Your text", text, report), notes=notes))


def _render(template: str, **values: Any) -> Iterator[str]:
    drawn = count()

    def draw(claim: Claim) -> list[Drawing]:
        is_wanted = claim.kind == "smiles" and claim.flagged and next(drawn) < _MOST_DRAWN
        return drawings(claim) if is_wanted else []

    return _templates().get_template(template).generate(draw=draw, **values)


def _harmless(value: Any) -> Any:
    """Escaping leaves control codes, direction marks and halves of surrogate pairs."""
    if isinstance(value, Markup) or not isinstance(value, str) or value.isprintable():
        return value
    return printable(_SURROGATE.sub("\ufffd", value))


def _asset(*names: str) -> Markup:
    folder = files(__package__) / "templates"
    return Markup("".join((folder / name).read_text("utf-8") for name in names))


@cache
def _templates() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        finalize=_harmless,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.tests["quote"] = lambda evidence: isinstance(evidence, Quote)
    environment.filters["number"] = "{:,}".format
    environment.filters["digest"] = lambda code: b64encode(sha256(code.encode()).digest()).decode()
    environment.globals.update(
        VERDICTS=["contradicted", "unsupported", "unchecked", "inferred", "supported"],
        MOST_CHARACTERS=html_entry.MOST_CHARACTERS,
        MOST_CLAIMS=html_entry.MOST_CLAIMS,
        asset=_asset,
        counted=counted,
        title_of=title_of,
        records_of=html_entry.records_of,
        file_of=html_entry.file_of,
    )
    return environment
