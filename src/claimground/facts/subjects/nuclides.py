"""Find nuclides in any spelling: cobalt-60, Co-60, ^60Co, Co^60, 60Co, 99mTc."""

import math
import re
from collections.abc import Iterator
from functools import lru_cache

from claimground.facts.assertion import Subject
from claimground.facts.chemistry.nomenclature import element_named
from claimground.facts.pack import nuclides
from claimground.facts.pack.elements import elements
from claimground.facts.pack.names import word_key
from claimground.facts.pack.nuclides import Nuclide

_NUCLIDE = re.compile(
    r"(?<![\w.])(?![2346][HC]-[A-Z][a-z]?[A-Z])(?:"  # 4H-SiC is a polytype
    r"(?P<lead>\^\(?)?(?P<mass>\d{1,3})(?P<state>m[1-4]?|g)?(?(lead)\)? ?|-?)"
    r"(?P<element>[A-Z][a-z]?)"
    r"|(?P<name>[A-Za-z]{1,13})(?P<joint>[-–^ ]?)(?P<number>\d{1,3})(?P<isomer>\^?m[1-4]?|g)?"
    r"|(?i:(?P<trivial>tritium|deuterium|protium|radiocarbon|thoron))"
    r")(?!\w|[.,]\d|\^\d?[+-])"
)
_TRIVIAL = {"tritium": ("H", 3), "deuterium": ("H", 2), "protium": ("H", 1)}
_TRIVIAL |= {"radiocarbon": ("C", 14), "thoron": ("Rn", 220)}
_BY_NAME = re.compile(r"ium\b|adon\b|statine|horon|adiocarbon")
_BESIDE_LETTER = re.compile(
    r"\d(?:(?<=[A-Za-z^]\d)|(?<=[A-Za-z][-– ]\d)|\d{0,2}(?=m?\d?-?[A-Z]))\d*"
)
_WORDS = frozenset("In As At No Be He Am".split())


def may_name_nuclide(text: str) -> bool:
    """A quick test, which also passes the name of a radioactive element."""
    return bool(_BY_NAME.search(text)) or any(
        next(find_nuclides(text, max(0, digits.start() - 15), digits.end() + 6, True), None)
        for digits in _BESIDE_LETTER.finditer(text)
    )


def find_nuclides(
    text: str, start: int, end: int, terse: bool
) -> Iterator[tuple[int, int, Subject]]:
    """`terse` also admits `C14`, `14C` and `carbon 14`, which can mean other things."""
    while found := _NUCLIDE.search(text, start, end):
        start = found.end()
        if found["trivial"]:
            subject = _subject(*_TRIVIAL[found["trivial"].lower()], "")
        elif found["mass"]:
            plain = found["lead"] or terse
            subject = (
                _subject(found["element"], int(found["mass"]), found["state"]) if plain else None
            )
        else:
            name, spaced = found["name"], found["joint"] == " "
            plain = (terse or found["joint"].strip()) and not (
                spaced and (name in _WORDS or len(name) < 2)
            )
            subject = _subject(name, int(found["number"]), found["isomer"]) if plain else None
            start = start if subject else found.end("name")
        if subject and (
            subject.known
            or found["lead"]
            or (len(found["name"] or "") > 2 and found["joint"] == "-")
        ):
            yield found.start(), found.end(), subject


@lru_cache(maxsize=4096)
def _subject(written: str, mass_number: int, state: str | None) -> Subject | None:
    element = elements().get(written) or element_named(word_key(written))
    if not element or mass_number < element.number:
        return None
    state = (state or "").lstrip("^").replace("g", "")
    key = f"{element.symbol}-{mass_number}-{state}"
    name = f"{element.name.lower()}-{mass_number}{state}"
    return Subject("nuclide", name, key, bool(nuclides.states(element.symbol, mass_number)))


def states_of(subject: Subject) -> tuple[Nuclide | None, tuple[Nuclide, ...]]:
    """The state that is named, and all states of that nucleus.

    A bare "m" is by custom the long-lived isomer, however many brief ones lie below it.
    """
    symbol, mass_number, state = subject.key.split("-")
    states = nuclides.states(symbol, int(mass_number))
    if state == "m":
        return max(states[1:], key=_longest_life, default=None), states
    state = state.replace("m1", "m")
    return next((nuclide for nuclide in states if nuclide.state == state), None), states


def _longest_life(nuclide: Nuclide) -> float:
    return max(
        (math.inf if life.stable else life.seconds or 0.0 for life in nuclide.half_lives),
        default=0.0,
    )
