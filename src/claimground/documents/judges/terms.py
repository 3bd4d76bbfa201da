"""The words of a text that carry its content."""

import re
from functools import cache, lru_cache
from itertools import combinations
from typing import NamedTuple

from claimground.documents.models import require
from claimground.documents.periods import MONTHS
from claimground.documents.retrieval.words import STOP_WORDS

_STOP = (STOP_WORDS - {"one"}) | set(
    """nor onto within up down out off having shall must theirs him hers us i my me here too very
    just either less yet still thus therefore thereby nevertheless nonetheless per through around
    roughly nearly almost approximately including include includes s t now alone""".split()
)
_SPELLED = "zero one two three four five six seven eight nine ten eleven twelve".split()
_SAME = {word: str(value) for value, word in enumerate(_SPELLED)}
_SAME |= {month[:3].lower(): month.lower() for month in MONTHS} | {"sept": "september"}
_REGIONS = {
    "USA": re.compile(r"\bU\.S\.(?:A\.)?|\bUS\b|\bUnited States\b"),
    "UK": re.compile(r"\bU\.K\.|\bUnited Kingdom\b"),
    "World": re.compile(r"\b(?:[Gg]lobal(?:ly)?|^World|[Ww]orldwide)\b"),
}
# What reports and their readers call the same thing. Word vectors put "coal" and "gas" as close.
_SYNONYMS = """production output produce pump generation, consumption demand consume use burn,
inventory stock stockpile storage, revenue sales turnover, profit earnings, price cost,
employee employ staff worker headcount workforce, residential household home, average mean,
electricity power, death die died mortality, oil petroleum""".split(",")
_WORD = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_][^\W_]*")
_TITLE = re.compile(r"\b[A-Z][a-z]+(?: (?:(?:of|and|for|the) )?[A-Z][a-z]+)+")


class Term(NamedTuple):
    stem: str
    word: str
    is_name: bool

    @property
    def is_number(self) -> bool:
        return self.stem[0].isdigit()


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    # A stemmer holds state, so threads cannot share one.
    return str(require("snowballstemmer").stemmer("english").stemWord(word[:60]))


@lru_cache(maxsize=20_000)
def terms(text: str) -> tuple[Term, ...]:
    for region, forms in _REGIONS.items():
        text = forms.sub(f" {region} ", text)
    found = []
    for match in _WORD.finditer(text):
        word = match[0].lower()
        is_acronym = len(word) > 1 and match[0][1:] != word[1:]
        if word in _STOP and not is_acronym:
            continue
        opens = not match.start() or text[max(0, match.start() - 2)] in ".:!?>"
        word = _SAME.get(word, word).replace(",", "")
        is_capital = match[0][0].isupper() and len(word) > 1 and word.title() not in MONTHS
        is_name = is_acronym or (is_capital and not opens)
        found.append(Term(stem(word), match[0] if is_name else word, is_name))
    return tuple(found)


@cache
def synonyms() -> dict[str, list[str]]:
    """By stem."""
    groups = [list(map(stem, group.split())) for group in _SYNONYMS]
    return {each: group for group in groups for each in group}


def acronyms(text: str) -> set[str]:
    """The initials of any three or four words in a row, in capitals so that no stem is one."""
    letters = "".join(t.word if t.word.isupper() else t.word[0] for t in terms(text)).upper()
    return {letters[at : at + size] for size in (3, 4) for at in range(len(letters) - size + 1)}


def initials(text: str) -> dict[str, list[str]]:
    """What its names may be shortened to, as stems: `gom` and `gm` for "Gulf of Mexico"."""
    found = {}
    for title in _TITLE.findall(text):
        words = title.split()[:8]
        for first, last in combinations(range(len(words)), 2):
            name = words[first : last + 1]
            letters = "".join(word[0] for word in name)
            if name[0][0].isupper() and name[-1][0].isupper():
                for short in (letters, re.sub("[a-z]", "", letters)):
                    found[stem(short.lower())] = [stem(word.lower()) for word in name]
    return found
