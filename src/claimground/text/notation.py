"""Write a value back in the notation, unit and precision that its writer used."""

import math
import re

from claimground.text.markup import SUBSCRIPTS, SUPERSCRIPTS
from claimground.text.numbers import Quantity
from claimground.text.plain import Edit, Plain

_PLAIN_RANGE = (1e-5, 1e12)  # beyond it a number is unreadable without an exponent


def rewrite_number(plain: Plain, quantity: Quantity, value: float, known_to: float) -> str | None:
    """The quantity's original text, with `value` in place of its number.

    `known_to` is the reference's own precision, which the result does not exceed.
    """
    if quantity.digits is None or not value:
        return None
    value, known_to, step = (size / quantity.scale for size in (value, known_to, quantity.step))
    stated = quantity.value / quantity.scale
    place = _last_place(stated, step, quantity.round_step / quantity.scale, value)
    place = min(max(place, _magnitude(known_to) if known_to else place), _magnitude(value) - 1)
    if place > 0 and not quantity.exponent and abs(value) < _PLAIN_RANGE[1]:
        # The zero of 110 would pass for a figure, where 112 is meant.
        place = min(place, max(0, _magnitude(value) - 2, _magnitude(known_to)))
    if quantity.uncertainty and (place, _magnitude(value)) != (
        _magnitude(step),
        _magnitude(stated),
    ):
        return None  # the stated uncertainty belongs to another number
    value = round(value, -place)

    start, end = plain.bare_span(*quantity.digits)
    old = plain.original[start:end]
    edits: list[Edit] = []
    if quantity.exponent:
        power = _magnitude(value)
        edits.append((start, end, _digits(value / 10.0**power, power - place, old)))
        edits.append(_exponent(plain, quantity, power))
    elif _PLAIN_RANGE[0] <= abs(value) < _PLAIN_RANGE[1]:
        edits.append((start, end, _digits(value, -place, old)))
    else:
        edits.append((start, end, f"{value:.{max(0, _magnitude(value) - place)}e}"))

    start, end = plain.span(quantity.start, quantity.end)
    shifted = [(begin - start, stop - start, new) for begin, stop, new in edits]
    return Plain(plain.original[start:end], shifted).text


def _magnitude(value: float) -> int:
    return math.floor(math.log10(abs(value)) + 1e-12) if value else 0


def _last_place(stated: float, step: float, round_step: float, value: float) -> int:
    """Keep the decimals where the size is about right, and else the significant figures."""
    shift = _magnitude(value) - _magnitude(stated)
    if step != round_step:
        return max(
            _magnitude(step) + shift, min(_magnitude(round_step) + shift, _magnitude(value) - 2)
        )
    return _magnitude(step) + (
        0 if abs(shift) < 2 and 0.3 < abs(value / (stated or 1)) < 3 else shift
    )


def _digits(value: float, decimals: int, like: str) -> str:
    whole, _, fraction = f"{abs(value):,.{max(0, decimals)}f}".partition(".")
    gap = re.search(r"(?<=\d)(\\,|[ \u00a0\u2009\u202f])(?=\d)", like)
    comma = re.search(r"(?<=[1-9])\d{0,2}(\{,\}|,)\d{3}(?!\d)", like)
    point = "," if "," in like and not comma else "."
    whole = whole.replace(",", gap[1] if gap else comma[1] if comma else "")
    if gap:
        fraction = gap[1].join(re.findall(r"\d{1,3}", fraction))
    sign = "" if value > 0 else like[0] if like[0] in "−–" else "-"
    return sign + whole + (point + fraction if fraction else "")


def _exponent(plain: Plain, quantity: Quantity, power: int) -> Edit:
    assert quantity.exponent
    start, end = plain.bare_span(*quantity.exponent)
    old, new = plain.original[start:end], str(power)
    if old[-1] in SUPERSCRIPTS.values():
        return start, end, "".join(SUPERSCRIPTS[character] for character in new)
    if old[0] in "−–":
        new = new.replace("-", old[0])
    elif old[0] == "+" and power >= 0:
        new = "+" + new
    if plain.original[start - 1] == "^" and len(old) == 1 < len(new) and "\\" in plain.original:
        new = f"{{{new}}}"  # TeX raises one character only
    elif plain.original[start - 1] == "0" and power >= 0:
        new = "^" + new  # the old exponent was marked by its minus sign alone
    return start, end, new


def rewrite_subscripts(formula: str, like: str) -> str:
    """A plain formula, with its counts set as those of `like` are."""
    subscript, superscript = "{}", "^{}"
    if "<sub>" in like or "<sup>" in like:
        subscript, superscript = "<sub>{}</sub>", "<sup>{}</sup>"
    elif "\\textsubscript" in like:
        subscript, superscript = "\\textsubscript{{{}}}", "\\textsuperscript{{{}}}"
    elif "$_" in like:
        subscript, superscript = "$_{{{}}}$", "$^{{{}}}$"
    elif "_" in like or "^{" in like:
        subscript, superscript = "_{{{}}}" if "_" in like else "{}", "^{{{}}}"
    elif re.search(r"~\d+~", like):
        subscript = "~{}~"
    unicode = any(character in like for character in (*SUBSCRIPTS.values(), "⁺", "⁻", "\\u208"))
    wrapper = re.match(r"\\(?:text|mathrm)\{(?=[A-Za-z()]+\})", like)

    def set_part(part: re.Match[str]) -> str:
        if part["letters"]:
            return f"{wrapper[0]}{part[0]}}}" if wrapper else part[0]
        if part["charge"]:
            raised = "".join(SUPERSCRIPTS[character] for character in part["charge"])
            return raised if unicode else superscript.format(part["charge"])
        if unicode:
            return "".join(SUBSCRIPTS.get(digit, digit) for digit in part[0])
        if len(part[0]) == 1 and re.search(r"_\d", like) and "$" not in like:
            return "_" + part[0]
        return subscript.format(part[0])

    parts = r"(?P<letters>[A-Za-z]+)|\^(?P<charge>\d*[+-])|(?<=[A-Za-z)\]])\d+"
    written = re.sub(parts, set_part, formula)
    dot = re.search(r" ?(?:\\cdot ?|[·•⋅∙*]|\.(?=\d*\\?[A-Zt])) ?", like)
    return written.replace("·", dot[0]) if dot else written
