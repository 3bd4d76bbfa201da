"""The melting point at ordinary pressure."""

from claimground.facts.kind import with_plurals
from claimground.facts.kinds.measured import Transition

_NAMES = ("melting point", "melting temperature", "freezing point")


class MeltingPoint(Transition):
    name = "melting_point"
    cues = with_plurals(*_NAMES)
    cues |= dict.fromkeys(
        ["melts", "melt at", "melting at", "freezes", "m.p.", "mp:", "mp (°c)", "solidifies at"], ""
    )
    hints = ("mp", "t m")
    weak_cues = dict.fromkeys(["mp", "t m"], "")
    foreign = (
        "glass transition",
        "flash point",
        "triple point",
        "critical temperature",
        "decomposes",
        "sublimes",
    )
    other_meaning = r"depression|lower(?:s|ed|ing)|supercool|polymorph|form i|your|crude"
