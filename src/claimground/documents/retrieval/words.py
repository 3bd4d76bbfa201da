"""Words in the one spelling by which keywords and names are matched."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

_IDEOGRAPH = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(
    rf"(?:[^\W\d_]\.){{2,}}|\d{{1,3}}(?:,\d{{3}})+(?!\d)(?:\.\d+)?|\d+\.\d+|[{_IDEOGRAPH}]|&"
    rf"|([^\W_{_IDEOGRAPH}²³¹⁰-⁹]+(?:&[A-Z]\w*|&[a-z]\b|\+(?![\w+]))?)(?:['’][sS]\b)?"
)
_QUARTER = re.compile(r"\b(?:([1-4])Q|Q([1-4])['’-])(?:20)?(\d\d)\b")
STOP_WORDS = frozenset(
    """a about after all also am an and any are as at be been before being between both but by can
    could did do does during each for from had has have he her his how however if in into is it its
    may might more most no not of on once one only or other our she should so some such than that
    the their them then there these they this those to under until was we were what when where
    whether which while who whom whose why will with would you your""".split()
)


@dataclass(slots=True)
class Word:
    text: str
    key: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def is_capital(self) -> bool:
        return self.text[0].isupper()

    @property
    def is_abbreviation(self) -> bool:
        return _is_abbreviation(self.text)

    @property
    def is_stop(self) -> bool:
        """WHO and IT are not."""
        return self.key in STOP_WORDS and not self.is_abbreviation


@lru_cache(maxsize=1 << 16)
def _is_abbreviation(word: str) -> bool:
    return sum(map(str.isupper, word)) > max(1, len(word) // 3)


@lru_cache(maxsize=1 << 16)
def _key(word: str) -> str:
    if word == "&":
        return "and"
    if word[0].isdigit():
        return (
            re.sub(r"(_\d*?)0+$", r"\1", word.replace(",", "").replace(".", "_"))
            .rstrip("_")
            .lower()
        )
    letters = unicodedata.normalize("NFKD", word.replace(".", "").replace("&", "_").casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter)) or word


def words(text: str) -> list[Word]:
    return [
        Word(word := match[1] or match[0], _key(word), match.start())
        for match in _WORD.finditer(text)
    ]


def content_words(text: str) -> list[Word]:
    """What keywords are matched on. 2Q22 is Q2 2022."""
    return [word for word in words(_QUARTER.sub(r"Q\1\2 20\3", text)) if not word.is_stop]


def keywords(text: str) -> list[str]:
    return [word.key for word in content_words(text)]
