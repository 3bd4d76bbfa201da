"""The characters of a PDF page: where each lies, how large it is, and which are raised."""

import ctypes
import math
import re
from typing import Any, NamedTuple

from claimground.documents.models import require
from claimground.documents.readers.blocks import raised

_BREAK = re.compile(r"(?<=\S) ?\r\n ?(?=\S)")
_DIGITS = re.compile(r"[-−+]?\d(?:[\d,]*\d)?")


class Frame(NamedTuple):
    """How a line of text lies, which may be sideways."""

    across: float
    up: float
    """These two are its direction, as a unit vector."""
    size: float
    depth: float


class Glyphs:
    def __init__(self, characters: Any) -> None:
        self._raw, self._characters = require("pypdfium2.raw"), characters
        count = characters.count_chars()
        codes = (self._raw.FPDFText_GetUnicode(characters, at) for at in range(count))
        self.text = _BREAK.sub(self._mended, "".join(chr(min(code, 0x10FFFF)) for code in codes))
        """With a character for each glyph."""

    def _mended(self, found: re.Match[str]) -> str:
        """PDFium breaks a line at a superscript or a subscript."""
        _, bottom, right, top = self.box(found.start() - 1)
        left, next_bottom, _, next_top = self.box(found.end())
        gap = (left - right) / (max(top - bottom, next_top - next_bottom) or 1)
        shared = min(top, next_top) - max(bottom, next_bottom)
        if not (-0.1 < gap < 0.6 and shared > 0.3 * min(top - bottom, next_top - next_bottom)):
            return found[0]
        return (" " if gap > 0.1 else "\0") * len(found[0])

    def box(self, at: int) -> tuple[float, float, float, float]:
        left, bottom, right, top = self._characters.get_charbox(at, loose=True)
        return left, bottom, right, top

    def frame(self, at: int) -> Frame:
        matrix = self._raw.FS_MATRIX()
        self._raw.FPDFText_GetMatrix(self._characters, at, matrix)
        size = self._raw.FPDFText_GetFontSize(self._characters, at) * math.hypot(matrix.c, matrix.d)
        length = math.hypot(matrix.a, matrix.b) or 1
        across, up = matrix.a / length, matrix.b / length
        return Frame(across, up, size or 1, self._depth(at, across, up))

    def _depth(self, at: int, across: float, up: float) -> float:
        x, y = ctypes.c_double(), ctypes.c_double()
        self._raw.FPDFText_GetCharOrigin(self._characters, at, x, y)
        return x.value * up - y.value * across

    def extent(self, first: int, last: int, frame: Frame) -> tuple[float, float]:
        """Where these characters begin and end, along their line."""
        boxes = self.box(first), self.box(last)
        ends = [box[at] * frame.across + box[at + 1] * frame.up for box in boxes for at in (0, 2)]
        return min(ends), max(ends)

    def written(self, word: re.Match[str], frame: Frame) -> str:
        """With its raised digits kept so: 10⁶ is not 106, and a footnote's mark is no digit."""

        def is_raised(at: int) -> bool:
            rise = frame.depth - self._depth(word.start() + at, frame.across, frame.up)
            return rise > 0.2 * frame.size and self.frame(word.start() + at).size < 0.9 * frame.size

        def marked(digits: re.Match[str]) -> str:
            if not is_raised(digits.end() - 1):
                return digits[0]
            places = range(*digits.span())
            return "".join(raised(word[0][at]) if is_raised(at) else word[0][at] for at in places)

        return _DIGITS.sub(marked, word[0]).replace("\0", "")

    def is_bold(self, at: int) -> bool:
        font = ctypes.create_string_buffer(128)
        self._raw.FPDFText_GetFontInfo(self._characters, at, font, len(font), None)
        weight = self._raw.FPDFText_GetFontWeight(self._characters, at)
        return b"bold" in font.value.lower() or weight >= 700
