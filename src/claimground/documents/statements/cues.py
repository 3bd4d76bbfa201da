"""The wordings that say what sort of sentence this is."""

import re

from claimground.documents.periods import MONTH, YEAR, month_number

_SOURCE = (
    r"(?:sources?|reports?|documents?|passages?|excerpts?|contexts?|articles?|texts?|editions?"
    r"|outlooks?|materials?|corpus|papers?|filings?|review|survey|memo|transcripts?)"
)
_WHICH = r"(?:(?:given|provided|available|supplied|retrieved|above|cited|two|three|both) )*"
_NUMBERED = r"(?: \d+(?:(?:,| and|, and| &) (?:passage )?\d+)*)?"
_SOURCES = (
    rf"(?:(?:the|this|these|either|both|any of the) )?{_WHICH}(?:(?:{MONTH} )?{YEAR} )?"
    rf"(?:{_SOURCE}|information){_NUMBERED}(?: (?:given|provided|above))?"
)
_SAY = (
    r"(?:say|state|note|mention|report|explain|suggest|indicate|highlight|emphasi[sz]e|add|show"
    r"|conclude|describe|discuss)s?"
)
_COVER = (
    r"(?:say|state|mention|address|discuss|cover|provide|give|offer|contain|include|specif|consider"
    r"|quantif|report|explain|describe|list|examine|detail|name|identif|publish|present|show|model"
    r"|indicate|analy[sz]e|assess|estimate|forecast|project|make|ha[sv]|break|touch|comment|refer)"
    r"(?:e?[sd]|y|ies|ied|e|n)?(?: (?:out|down))?"
)
_ADVERB = r"(?:\w+ly )?"
_GAPS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?:\b{_SOURCES}|, they) (?:(?:do|does|did) ?n[o']t|never|fails? to) {_ADVERB}{_COVER} "
        r"(?P<topic>.+)",
        rf"\b{_SOURCES} (?:{_COVER} (?:no|nothing(?: to say)?)|(?:is|are) silent) (?P<topic>.+)",
        rf"\b(?:neither|none of the|no|nothing in (?:the|either)) (?:of the )?{_WHICH}"
        rf"(?:\w+ )?{_SOURCE}"
        rf" {_ADVERB}{_COVER} (?P<topic>.+)",
        rf"^(?P<topic>.+?) (?:is|are|was|were|goes|go) (?:not |never |nowhere |un){_ADVERB}{_COVER}"
        rf"(?: anywhere)? (?:in|by) {_SOURCES}",
        rf"^(?P<topic>.+?) (?:(?:is|are) (?:absent|missing) from|do(?:es)? not appear in"
        rf"|(?:is|are) {_COVER} in neither) {_SOURCES}",
        r"^(?:the|this) (?:\w+ ){1,3}do(?:es)? not (?:mention|discuss) (?P<topic>.+)",
        rf"\bthere (?:is|are) no (?P<topic>.+?) in {_SOURCES}(?P<rest>.*)",
        r"\b(?:there is )?no (?:information|mention) (?:is \w+ )?(?:on|of|about) (?P<topic>.+)",
    )
]
_TOPIC_LEAD = re.compile(
    r"^(?:(?:any|anything|an?|the|information|data|figures?|numbers?|details?|mention|discussion"
    r"|estimates?|reference|effects?|impacts?|role"
    r"|on|about|of|for|to|regarding|whether|how much|how many) )+",
    re.IGNORECASE,
)
_TOPIC_TAIL = re.compile(r" (?:counts?|data|figures|levels|numbers|statistics|volumes|at all)$")
_CAUSAL = re.compile(
    r"\b(?:because|due to|owing to|thanks to|as a result|result(?:s|ed|ing)? (?:in|from|of)"
    r"|caus(?:e[sd]?|ing)|(?:leads?|led|leading) to|driv(?:en|es?|ers?|ing)\b(?! (?:a"
    r"|the) car)|drove"
    r"|contribut\w+ to|in response to|stem(?:s|med)? from|attribut\w+ to|trigger\w*|prompt(?:s|ed)"
    r"|spur(?:s|red)?|force[sd]|force behind|explains?|reflect(?:s|ing)|feeds? into|thereby"
    r"|consequently|weigh(?:s|ed|ing)? on|push(?:es|ed|ing)? (?:up|down)|lift(?:s|ed)?"
    r"|boost(?:s|ed)?"
    r"|held back|on the back of|responsible for)\b",
    re.IGNORECASE,
)
_CONCLUSION = re.compile(
    r"\b(?:thus|therefore|thereby|hence|works? out|impl(?:y|ies|ying)|in other words)\b"
    r"|^(?:Together|Altogether|Combined|Taken together|So)\b"
    r"|^(?:That|This) (?:is|was|makes|made|means|meant|amounts|equals|would|puts?|leaves|left"
    r"|takes|brings|represents|translates)\b",
    re.IGNORECASE,
)
_CHATTER = re.compile(
    r"^\W*(?:(?:sure|certainly|of course|okay|great question|thanks|thank you|good luck|enjoy)\b"
    r"[^\d]{0,60}$|here(?:'s| is| are)\b|(?:i )?hope (?:this|that)|let me know|feel free|please let"
    r"|if you (?:have|need) (?:any|more|further)|(?:yes|no)\W*$|sources?:|references?:)"
    r"|\bunable to (?:answer|provide)|\bI(?: (?:can|cannot|can't|am|hope|apologi[sz]e"
    r"|will)|'m|'d|'ll)\b"
    rf"|\b(?:found|described|provided|mentioned|steps) in passages?{_NUMBERED}\W*$",
    re.IGNORECASE,
)
_QUOTED = re.compile(r'(?<=[\w,] )["“][^"“”]*["”]')
_POINTERS = re.compile(
    rf" ?\[(?:\^?\d+(?:[,–-] ?\d+)*)\]| ?\([^()]{{0,30}}\b(?:passages? \d|sources?:"
    rf"|pp?\. ?\d)[^()]{{0,60}}\)"
    rf"|,? ?\b(?:based on|according to|as (?:\w+ed|shown|per) (?:in|by)) {_SOURCES}"
    rf"(?: in {_SOURCES})?(?:,|(?=\W*$))"
    rf"|(?:^|(?<=[:,] )){_SOURCES} (?:also |further )?{_SAY}(?: that\b|(?= (?:the|an?) ))",
    re.IGNORECASE,
)
_OPENERS = re.compile(
    r"^(?:(?:however|additionally|also|moreover|furthermore|meanwhile|overall|finally"
    r"|therefore|thus"
    r"|in (?:addition|summary|conclusion|short|contrast)|by contrast|for (?:example"
    r"|instance|perspective"
    r"|context|comparison)|on the (?:other hand|\w+ side)|notably|similarly|yes|no), "
    r"|(?:(?:step|passage) \d+|note|answer): "
    r"|(?:it is (?:important to note|worth noting)|note|it appears"
    r"|we can (?:see|say|conclude)) that )+",
    re.IGNORECASE,
)
_EDITION = re.compile(
    rf"(?P<month>{MONTH}) (?P<year>{YEAR})(?:'s)?"
    rf"(?= (?:{_SOURCE}|view|forecast|issue|release|update"
    r"|[A-Z]{3,}(?: (?:[a-z]+(?:s|ed)|put|saw|had|gave)|$|(?=[,.:'])))\b"
    r"|, (?:how did )?(?:the )?[A-Z]\w+ (?:said|expect|forecast|projected|reported|saw"
    r"|put|assumed))"
)
_CREDIT = re.compile(
    rf"^(?:(?:[A-Z]\w+'s|The|That|This|Its) (?:{MONTH} {YEAR} \w+|{_SOURCE}|forecast|agency)"
    r"|(?:(?:Back in|In) [^,]{4,20}, )?(?:The )?[A-Z]{3,5}) (?:also |now |then )?"
    r"(?:(?:expect|assume|project|forecast|estimate|show|report|note|say)(?:e?[sd])?"
    r"|said)(?: that)? "
    r"(?!an? )"
)
_AUTHOR = re.compile(
    r"\b(?:[Tt]he )?[A-Z]{3,5}(?:'s(?= [^,]{0,30}\b(?:forecast|outlook|estimate|view|projection))"
    r"|(?= (?:also |now |ha[sd] |then )?(?:expect|forecast|project|estimat|sa[iy]|put|list|see|saw"
    r"|assum|attribut|trim|revis|\w+ its [^,]{0,30}\b(?:forecast|outlook|estimate|call))))"
)
_LEANS_BACK = re.compile(
    r"(?:It|Its|They|Their|He|She|His|Her|This|That|These|Those|Together|However)\b"
    r"|.*\b(?:(?:of|for) (?:it|them|that|those)|[Tt]he (?:same|region|state|country"
    r"|company|group))\b"
)


def gap_topic(sentence: str) -> str | None:
    """What the sentence says that the sources leave out."""
    for pattern in _GAPS:
        if found := pattern.search(sentence):
            topic = found["topic"] + found.groupdict().get("rest", "")
            topic = re.split(r",? (?:but|so|although|though|only)\b|;", topic)[0]
            return _TOPIC_TAIL.sub("", _TOPIC_LEAD.sub("", topic).strip(" .")) or None
    return None


def is_causal(sentence: str) -> bool:
    return bool(_CAUSAL.search(sentence))


def is_conclusion(sentence: str) -> bool:
    return bool(_CONCLUSION.search(sentence))


def has_figure(sentence: str) -> bool:
    """A share, a price or a decimal. A whole number may only count steps or passages."""
    return bool(re.search(r"\d ?%|[$€£]\d|\d\.\d", sentence))


def is_chatter(sentence: str) -> bool:
    """A greeting, an offer, a question or a refusal. With a figure, only a question is.

    The words of someone whom the sentence quotes are not the writer's own.
    """
    if sentence.rstrip("\"')").endswith("?"):
        return True
    own = _QUOTED.sub("quoted", sentence)
    return bool(_CHATTER.search(own)) and not has_figure(sentence)


def without_framing(sentence: str) -> str:
    """Less its citations and its "according to the passage", which no source can bear out."""
    bare = _OPENERS.sub("", sentence)
    bare = _OPENERS.sub("", " ".join(_POINTERS.sub("", bare).split()))
    return bare[:1].upper() + bare[1:] if not sentence.startswith(bare[:20]) else bare


def without_credit(sentence: str) -> str:
    """Less its "the agency expects that". A report speaks of itself as "we"."""
    return _CREDIT.sub("", sentence)


def as_its_author(sentence: str) -> str:
    """ "We" for the initials of whoever forecasts or estimates, as their own text has it."""
    return _AUTHOR.sub(lambda found: "our" if found[0].endswith("'s") else "we", sentence)


def leans_back(sentence: str) -> bool:
    """It cannot be understood without the sentence before."""
    return bool(_LEANS_BACK.match(sentence))


def editions(text: str) -> dict[tuple[int, int], str]:
    """Where the text names a document by its date, and that date."""
    return {
        found.span(): f"{found['year']}-{month_number(found['month']):02}"
        for found in _EDITION.finditer(text)
    }
