"""Reduce Markdown, LaTeX, HTML, Unicode scripts and JSON escapes to one plain form.

In the plain form a numeric subscript is its digits (`H2O`), any other subscript follows `_`
(`k_B`), a superscript follows `^` (`10^-34`, `^60Co`), and a table row is cells between `|`.
Reasoning blocks, struck-out text and program code are left out: they assert nothing.

A Markdown parser would lose the offsets, and would eat the `\\` and `*` of formulas and SMILES.
"""

import html
import re
from collections.abc import Callable

from claimground.text import latex
from claimground.text.plain import Edit, Plain

SUBSCRIPTS = dict(zip("0123456789", "₀₁₂₃₄₅₆₇₈₉", strict=True))
SUPERSCRIPTS = dict(zip("0123456789+-m", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ᵐ", strict=True))
_LOWERED = "₀₁₂₃₄₅₆₇₈₉₊₋ₓₙₐₑₕₖₚ"
_RAISED = "".join(SUPERSCRIPTS.values())
_UNSCRIPT = str.maketrans(_LOWERED + _RAISED, "0123456789+-xnaehkp" + "".join(SUPERSCRIPTS))

_LOOKALIKES = {
    **dict.fromkeys("\u00a0\u2002\u2003\u2007\u2009\u200a\u202f\u3000\ufeff", " "),
    **dict.fromkeys("−‐‑﹣", "-"),
    **dict.fromkeys("⋅∙•・", "·"),
    "’": "'",
    "“": '"',
    "”": '"',
    "µ": "μ",
    "º": "°",
    "˚": "°",
    "ℏ": "ħ",
    "∆": "Δ",
    "\u2126": "Ω",
    "\u212b": "Å",
    "：": ":",
    "（": "(",
    "）": ")",
    "，": ",",
    "∼": "~",
    "≃": "≈",
    "≅": "≈",
    "ϵ": "ε",
    "\u2028": "\n",
    "İ": "I",  # the dotted I is the one letter whose lower case is longer
}
# Half of a surrogate pair, which a JSON row can hold, cannot be looked up in any table.
_LOOKALIKE = re.compile(f"[{''.join(_LOOKALIKES)}\ud800-\udfff]")
# Emoji only decorate, except for the crosses and stop signs that reject a value.
_PICTURES = "\u2600-\u2712\u2719-\u274b\u274f-\u27bf\u2b50\ufe0f"
_PICTURES += "\U0001f300-\U0001f6aa\U0001f6ac-\U0001faff"
_PICTURE_RUN = re.compile(f"[{_PICTURES}][\u200d{_PICTURES}]*")
_TRIGGER = re.compile(rf"[\\{{}}$*_^<&`~\[\r\t\u200b\u00ad{_LOWERED}{_RAISED}{_PICTURES}]")

_COMMAND = re.compile(
    r"\\{1,2}(?:(?P<unicode>u[0-9a-fA-F]{4})|(?P<name>[A-Za-z]+)\*?(?P<arg> ?\{)?)"
)
_ENVIRONMENT = re.compile(r"\\(?:begin|end)\{[a-z*]+\}(?:\{[lcr| ]+\})?")
_ESCAPE = re.compile(r"\\(?:\\(?=\s|$)|\\?[,;:! ()\[\]%&_#$*{}\"/|-])")
_SCRIPT_RUN = re.compile(rf"[{_LOWERED}]+(?:/[{_LOWERED}]+)?|[{_RAISED}]+")
_DIGIT_SUBSCRIPT = re.compile(r"_(?:\{ ?(\d[\d./]*) ?\}|(\d+))(?: (?=[B-HJ-Z][a-z]?(?![a-z])))?")
_EMPHASIS = re.compile(r"([*_])(?=[^\s*_])(?:(?!\1).){1,200}(?<=\S)\1(?![a-z])")
_TAG = re.compile(r"<(/?)([A-Za-z][\w-]{0,30})(?: [^<>\n]{0,200})?/?>")
_ENTITY = re.compile(r"&#?\w{1,8};")
_FENCE = re.compile(r"```+ *([\w+#-]*) *(?=\r?\n|$)|`+")
_LITERAL = re.compile(r"""\s*\[?\s*\{\s*["']""")  # JSON that is labelled as Python
_LINK = re.compile(r"\[[^\[\]\n]{1,200}(\]\((?:https?:|#|/)[^\s)]{0,500}\))")
_STRUCK = re.compile(r"~~[^~\n]{1,300}~~")
_PANDOC_SUBSCRIPT = re.compile(r"~(\d{1,3})~")
_EXPONENT_START = re.compile(r"[-(\d]")
_DEGREE = re.compile(r"\^(?:\{\\(?:circ|ominus)\}|\\(?:circ|ominus))")
_BEFORE_PRESCRIPT = re.compile(rf"(?:^|[\s(]|\^\{{?\d+m?|[{_RAISED}])$")
_THOUGHT_END = re.compile(r"</(?:think|thinking|reasoning|scratchpad)>")

_THOUGHTS = frozenset(["think", "thinking", "reasoning", "scratchpad"])
_DATA_FENCES = frozenset(
    ",json,jsonc,json5,jsonl,yaml,yml,text,txt,plain,plaintext,smiles,smi,latex,tex,math,"
    "markdown,md,html,csv,tsv,toml,xml,ini".split(",")
)
_TAGS = {
    **dict.fromkeys("b i u em strong span code a small mark var font answer".split(), ("", "")),
    **dict.fromkeys("p div ul ol table dl caption pre".split(), ("\n", "\n")),
    **dict.fromkeys(["thead", "tbody"], ("", "")),
    **dict.fromkeys(["td", "th"], (" ", " |")),
    **{f"h{level}": ("\n" + "#" * level + " ", "\n") for level in range(1, 7)},
    "tr": ("\n|", ""),
    "li": ("\n- ", ""),
    "br": ("; ", ""),
    "sup": ("^", ""),
    "dt": ("\n", ": "),
    "dd": ("", ""),
}
_HTML_ROW_GAP = re.compile(r"\s*(?=</?t[dhr]\b|</?t(?:head|body))")


def reduce_markup(original: str) -> Plain:
    source = (
        original
        if original.isascii()
        else _LOOKALIKE.sub(lambda found: _LOOKALIKES.get(found[0], "\ufffd"), original)
    )
    return Plain(original, _Reducer(source).run(), source)


class _Reducer:
    """One pass over the text. Each handler records edits and returns where to go on."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.edits: list[Edit] = []
        self.closers: list[tuple[str, ...]] = []  # for each open brace, what its end becomes
        self.ahead: dict[int, int] = {}  # closing marks that are already known, to be dropped
        self.fenced = False

    def run(self) -> list[Edit]:
        text, position = self.text, 0
        # Some servers send the reasoning with its closing tag only.
        closer = _THOUGHT_END.search(text) if "</" in text else None
        if closer and closer[0].replace("/", "") not in text:
            position = self.put(0, closer.end(), "")
        while found := _TRIGGER.search(text, position):
            at = found.start()
            if at in self.ahead:
                position = self.put(at, self.ahead.pop(at), "")
            else:
                position = _HANDLERS.get(found[0], _Reducer.picture)(self, at)
        return self.edits

    def put(self, start: int, end: int, replacement: str) -> int:
        self.edits.append((start, end, replacement))
        return end

    def before(self, at: int) -> str:
        return self.text[at - 1] if at else " "

    def drop(self, at: int) -> int:
        return self.put(at, at + 1, "")

    def picture(self, at: int) -> int:
        run = _PICTURE_RUN.match(self.text, at)
        assert run
        if not self.before(at).isspace():
            return self.put(at, run.end(), " ")
        return self.put(at, run.end() + self.text.startswith(" ", run.end()), "")

    def carriage_return(self, at: int) -> int:
        return self.put(at, at + 1, "" if self.text.startswith("\n", at + 1) else "\n")

    def backslash(self, at: int) -> int:
        text = self.text
        if command := _COMMAND.match(text, at):
            return self.command(command)
        if not (escape := _ESCAPE.match(text, at)):
            return at + 1
        mark = escape[0][-1]
        if mark == "[" and re.match(r"[A-Za-z]{1,2}[@H+\]-]", text[at + 2 : at + 5]):
            return at + 2  # a bond before a bracket atom of a SMILES
        if mark == "\\":
            return self.put(at, escape.end(), "" if text[at + 2 : at + 3] in "\r\n" else "\n")
        kept = " " if mark in ",;: " else "" if mark in "!()[]" else "'" if mark == '"' else mark
        return self.put(at, escape.end(), kept)

    def command(self, command: re.Match[str]) -> int:
        at, name = command.start(), command["name"]
        if command["unicode"]:
            return self.decoded(at, command.end(), chr(int(command["unicode"][1:], 16)))
        if name in ("begin", "end") and (environment := _ENVIRONMENT.match(self.text, at)):
            return self.put(at, environment.end(), "")
        if command["arg"] and name in latex.WRAPPERS:
            opener, *closers = latex.WRAPPERS[name]
            self.closers.append(tuple(closers))
            return self.put(at, command.end(), opener)
        if name in ("bar", "overline"):  # over one character, with no braces
            return self.put(at, command.end() + self.text.startswith(" ", command.end()), "-")
        if name == "Delta" and self.text.startswith(" ", command.end("name")):
            return self.put(at, command.end("name") + 1, "Δ")  # TeX's space only ends the name
        if name in latex.SYMBOLS:
            written = latex.SYMBOLS[name]
            is_prefixed = self.text.endswith(latex.PREFIXES, 0, at)
            return self.put(at, command.end("name"), written.lstrip() if is_prefixed else written)
        if command[0][1] == "\\":
            return self.put(at, at + 2, "\\")  # escaped once more by JSON
        if name[0] == "n" and not name[1:2].islower() and self.before(at) in ' .:\\n"':
            return self.put(at, at + 2, "; ")
        return command.end("name")

    def decoded(self, start: int, end: int, character: str) -> int:
        """Put a character that was written as an escape or an entity."""
        plain = _LOOKALIKES.get(character, character).translate(_UNSCRIPT)
        if character in _RAISED and not self.after_superscript(start):
            plain = "^" + plain
        return self.put(start, end, "?" if "\ud800" <= plain <= "\udfff" else plain)

    def after_superscript(self, at: int) -> bool:
        for start, end, replacement in reversed(self.edits[-6:]):
            if end != at:
                return False
            if replacement.startswith("^"):
                return True
            at = start
        return False

    def open_brace(self, at: int) -> int:
        if self.text.startswith("{,}", at):
            return self.put(at, at + 3, ",")
        if self.text.startswith(("{}^", "{}_"), at):
            return self.put(at, at + 2, "")
        self.closers.append(())
        return at + 1

    def close_brace(self, at: int) -> int:
        closers = self.closers.pop() if self.closers else ()
        if not closers:
            return at + 1
        if len(closers) > 1 and self.text.startswith("{", at + 1):
            self.closers.append(closers[1:])
            return self.put(at, at + 2, closers[0])
        return self.put(at, at + 1, closers[-1])

    def asterisk(self, at: int) -> int:
        if not self.text.startswith("**", at):
            return self.emphasis(at)
        if self.text.endswith("10", 0, at) and _EXPONENT_START.match(self.text, at + 2):
            return self.put(at, at + 2, "^")
        return self.put(at, at + 2 + self.text.startswith("*", at + 2), "")

    def emphasis(self, at: int) -> int:
        before = self.before(at)
        if not (before.isalnum() or before in ")`") and (pair := _EMPHASIS.match(self.text, at)):
            self.ahead[pair.end() - 1] = pair.end()
            return self.drop(at)
        return at + 1

    def underscore(self, at: int) -> int:
        if digits := _DIGIT_SUBSCRIPT.match(self.text, at):
            return self.subscript(at, digits.end(), digits[1] or digits[2])
        if self.text.startswith("_{", at):
            self.closers.append(("",))
            return self.put(at, at + 2, "_")
        if self.text.startswith("__", at):
            return self.put(at, at + 2, "")
        return self.emphasis(at)

    def subscript(self, start: int, end: int, content: str) -> int:
        if not content[:1].isdigit():
            return self.put(start, end, "_" + content)
        # The atomic number in front of a nuclide's symbol says nothing that the symbol does not.
        if self.before(start).isalpha():
            return self.put(start, end, content)
        at = start
        for begin, stop, replacement in reversed(self.edits[-4:]):
            at = begin if stop == at and not replacement else at
        lead = self.text[max(0, at - 8) : at]
        return self.put(start, end, "" if _BEFORE_PRESCRIPT.search(lead) else content)

    def caret(self, at: int) -> int:
        if degree := _DEGREE.match(self.text, at):
            return self.put(at, degree.end(), "°")
        if self.text.startswith("^{", at):
            self.closers.append(("",))
            return self.put(at, at + 2, "^")
        return at + 1

    def script(self, at: int) -> int:
        run = _SCRIPT_RUN.match(self.text, at)
        assert run
        content = run[0].translate(_UNSCRIPT)
        if run[0][0] in _RAISED:
            return self.put(at, run.end(), "^" + content)
        return self.subscript(at, run.end(), content)

    def tag(self, at: int) -> int:
        text = self.text
        if not (tag := _TAG.match(text, at)):
            return at + 1
        closing, name, end = bool(tag[1]), tag[2].lower(), tag.end()
        if name in _THOUGHTS and not closing:
            closer = _THOUGHT_END.search(text, end)
            return self.put(at, closer.end() if closer else len(text), "")
        if name == "sub":
            return self.put(at, end, "" if closing or text[end : end + 1].isdigit() else "_")
        if name not in _TAGS:
            return self.element(tag)
        if name[0] == "t" and (gap := _HTML_ROW_GAP.match(text, end)):
            end = gap.end()
        return self.put(at, end, _TAGS[name][closing])

    def element(self, tag: re.Match[str]) -> int:
        """An XML element reads as "name (unit): content"."""
        if tag[1] or (f"</{tag[2]}>" not in self.text[tag.end() : tag.end() + 2000]):
            return self.put(*tag.span(), "") if tag[1] else tag.start() + 1
        attributes = dict(re.findall(r'(\w+)="([^"]*)"', tag[0]))
        unit = f" ({attributes['unit']})" if "unit" in attributes else ""
        named = attributes.get("name")
        return self.put(*tag.span(), f"{named}: " if named else f"{tag[2]}{unit}: ")

    def tab(self, at: int) -> int:
        return self.put(at, at + 1, "  " if self.before(at) in " \t\n-*." else " | ")

    def ampersand(self, at: int) -> int:
        text = self.text
        entity = _ENTITY.match(text, at)
        if entity and len(character := html.unescape(entity[0])) == 1:
            return self.decoded(at, entity.end(), character)
        if text.startswith(("=", "\\approx"), at + 1):
            return self.drop(at)
        line = text[at : at + 400].partition("\n")[0]
        return self.put(at, at + 1, "|") if "\\\\" in line else at + 1

    def backtick(self, at: int) -> int:
        fence = _FENCE.match(self.text, at)
        assert fence
        if fence[1] is not None:
            is_data = fence[1].lower() in _DATA_FENCES or _LITERAL.match(self.text, fence.end())
            if not (self.fenced or is_data):
                closer = self.text.find("```", fence.end())
                return self.put(at, closer + 3 if closer >= 0 else len(self.text), "")
            self.fenced = not self.fenced
        return self.put(at, fence.end(), "")

    def tilde(self, at: int) -> int:
        if struck := _STRUCK.match(self.text, at):
            return self.put(at, struck.end(), "")
        if self.before(at).isalnum() or self.before(at) == "}":
            if subscript := _PANDOC_SUBSCRIPT.match(self.text, at):
                return self.put(at, subscript.end(), subscript[1])
            return self.put(at, at + 1, " ")
        return self.put(at, at + 1, " ") if self.before(at) == "{" else at + 1

    def bracket(self, at: int) -> int:
        if self.text.startswith(("[ANSWER]", "[/ANSWER]"), at):
            return self.put(at, self.text.index("]", at) + 1, " ")
        if link := _LINK.match(self.text, at):
            self.put(at, at + 1, "")
            self.put(*link.span(1), "")
            return link.end()
        return at + 1


_HANDLERS: dict[str, Callable[[_Reducer, int], int]] = {
    **dict.fromkeys(_LOWERED + _RAISED, _Reducer.script),
    **dict.fromkeys("$\u200b\u00ad", _Reducer.drop),
    "\t": _Reducer.tab,
    "\r": _Reducer.carriage_return,
    "\\": _Reducer.backslash,
    "{": _Reducer.open_brace,
    "}": _Reducer.close_brace,
    "*": _Reducer.asterisk,
    "_": _Reducer.underscore,
    "^": _Reducer.caret,
    "<": _Reducer.tag,
    "&": _Reducer.ampersand,
    "`": _Reducer.backtick,
    "~": _Reducer.tilde,
    "[": _Reducer.bracket,
}
