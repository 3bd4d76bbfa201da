"""The boiling point at one atmosphere."""

from claimground.facts.kind import with_plurals
from claimground.facts.kinds.measured import Transition

_NAMES = ("boiling point", "boiling temperature")


class BoilingPoint(Transition):
    name = "boiling_point"
    cues = with_plurals(*_NAMES)
    cues |= dict.fromkeys(["boils", "boil at", "boiling at", "b.p.", "bp:", "bp (°c)"], "")
    hints = ("bp", "t b")
    weak_cues = dict.fromkeys(["bp", "t b"], "")
    other_meaning = (
        r"elevation|raise[sd]|altitude|everest|denver|summit|vacuum|cooker|autoclave|superheat"
        r"|(?<![\d.])(?!(?:1|1\.0+|760|101\.?3\d*|100|1013\S*) ?[a-z])[\d.]+ ?"
        r"(?:mm ?hg|torr|[khm]?pa|m?bar|atm|psi)"
    )
