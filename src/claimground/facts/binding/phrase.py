"""Read the phrase that a subject stands in, and look for one after the value."""

from claimground.facts.binding import words
from claimground.facts.binding.clause import Clause, Stop, walk_left
from claimground.facts.binding.tokens import Tokens
from claimground.facts.kind import Kind
from claimground.facts.subjects import phases
from claimground.text.units import unit_of

_BEFORE_NAME = (
    (words.LINKS - words.VERBS - {",", ":"})
    | words.STAND_INS
    | {"unstable", "stable", "low", "high", "form", "polymorph", "monolayer"}
    | phases.PROTOTYPES
)
_BEFORE_TRAILING_NAME = (words.LINKS | words.STAND_INS) - set(
    ": with at in as → = each per".split()
)
_BEFORE_ALIAS = phases.ADJECTIVES | {"for", "also", "known", "called", "as", "the"}
_BEFORE_CLAUSE = words.CLAUSE_OPENERS | {",", ":", "its"}
_GOVERNING = words.PREPOSITIONS | {"under", "over", "above", "below", "near", "between"}
_EQUATING = frozenset("is represents corresponds denotes encodes describes".split())
_DERIVATION_REACH = 8
_PERCENT = unit_of("%")


def read_clause(tokens: Tokens, index: int, kind: Kind) -> Clause:
    clause = walk_left(tokens, index, kind)
    if clause.subject >= 0:
        _read_lead(tokens, kind, clause)
    _read_bracket_after(tokens, index, kind, clause)
    _read_phrase_after(tokens, index, kind, clause)
    clause.doubtful |= _is_shorthand(tokens, clause.subject)
    clause.doubtful |= _is_of_a_form(tokens, index, clause)
    clause.doubtful |= (kind.intrinsic or kind.additive) and _is_changed(tokens, index, clause)
    clause.doubtful |= kind.intrinsic and "each" in clause.links
    clause.doubtful |= _is_derived(tokens, clause) or tokens.word(index + 1) in words.THRESHOLDS
    return clause


def _read_lead(tokens: Tokens, kind: Kind, clause: Clause) -> None:
    """What leads up to a name gives its property, or shows that it is not the subject."""
    position = tokens.before(clause.subject)
    if tokens.word(position) in ("(", "[") and tokens[position].partner <= clause.at:
        position = tokens.before(position)
    lead: list[str] = []
    while tokens.word(position) in _BEFORE_NAME:
        lead.append(tokens.word(position))
        position = tokens.before(position)
    first = tokens.at(position)
    is_governed = not _GOVERNING.isdisjoint([*lead, first.word])
    is_governed |= tokens.word(position - 1) in ("that", "which") and first.word.endswith("s")
    is_governed |= lead[-1:] == ["that"] and lead[0].endswith("s")  # "the one that follows X"
    is_example = first.word == "such"
    opens_clause = position < 0 or is_example or first.word in _BEFORE_CLAUSE
    is_attached = clause.is_apposed or clause.is_relative

    if lead == ["→"] and first.fits(kind) and not clause.is_apposed:
        clause.subject = position  # "K-40 → Ar-40: 1.25 Gyr" is about the parent
    elif _is_qualified(tokens, clause.subject) or _is_counted(tokens, clause):
        clause.doubtful = True
    elif first.cues(kind) and (clause.cue < 0 or is_governed):
        clause.cue = position if clause.cue < 0 else clause.cue
        has_moved_on = "so" in clause.links and "," in clause.links
        clause.doubtful |= has_moved_on or tokens.word(position - 1) in words.SHIFTS
    elif clause.cue < 0 and (lead == ["for", "which"] or (first.facets == {} and not is_attached)):
        clause.doubtful = True  # some other property of it
    elif is_class_noun(tokens, clause.subject) or (
        is_governed and "with" in clause.links and not (opens_clause or clause.is_relative)
    ):
        clause.stop, clause.at, clause.subject = Stop.WORD, clause.subject, -1
    elif is_attached and "of" in lead and "similar" in tokens.words(position - 3, position):
        clause.doubtful = True  # "similar to those of water (boiling point ...)"
    elif "of" in lead and (first.word in words.SHIFTS or "base" in lead):
        clause.doubtful = True  # "the sodium salt of X (formula)"
    elif not is_attached and "(" not in clause.links:
        shares_property = first.facets is not None and tokens.word(position - 1) == "and"
        is_object = is_governed and not (opens_clause or shares_property)
        next_word = tokens.word(tokens.after(clause.subject) + 1)
        goes_on = clause.symbol or next_word in words.PREDICATES or next_word == "at"
        is_left_behind = "," in clause.links and not (opens_clause or goes_on)
        # In "natural gas, though mostly methane, has ..." the name closes an aside.
        closes_aside = tokens.word(clause.subject + 1) == "," and next_word in words.VERBS
        is_in_aside = closes_aside and "," in tokens.words(0, position) and first.word != ","
        clause.doubtful |= is_object or is_left_behind or is_in_aside
    if not (is_attached or "(" in clause.links) and _is_coordinated(tokens, clause, kind):
        clause.doubtful = True


def _is_qualified(tokens: Tokens, index: int) -> bool:
    """Whether an adjective makes a constant another, as in "the conduction-band electron mass"."""
    subject, word = tokens[index].subject, tokens.word(index - 1)
    if not subject or subject.type not in ("constant", "particle"):
        return False
    is_adjective = tokens.word(index - 2) in words.ARTICLES and word[:1].isalpha()
    return is_adjective and word not in words.LINKS and word not in words.PRAISE


def _is_counted(tokens: Tokens, clause: Clause) -> bool:
    """Whether the name is the last term of a sum, as in "K + Mn + 4 O (64.00) gives 158"."""
    count = tokens.at(clause.subject - 1).quantity
    is_multiple = count is not None and not count.unit and count.step == 1 and 1 < count.value < 99
    is_term = tokens.word(clause.subject - 1 - is_multiple) in ("+", "plus")
    return "(" not in clause.links and not clause.is_apposed and (is_term or is_multiple)


def _is_changed(tokens: Tokens, index: int, clause: Clause) -> bool:
    """As in "Once heated, it ...", "With 4% carbon, iron ..." or "X then boils at"."""
    opener = tokens.word(tokens.word(0) == "but")
    lead = tokens[:index]
    is_fronted = any(token.word == "," for token in lead) and (
        opener in ("after", "once", "when") or (opener in words.TREATMENTS)
    )
    has_share = any(token.quantity and token.quantity.unit == _PERCENT for token in lead)
    is_solvent = clause.subject > 0 and tokens.word(clause.subject - 1) == "from"
    is_then = tokens.word(clause.cue - 1) in ("then", "there") if clause.cue > 0 else False
    return is_fronted or is_then or is_solvent or (has_share and not clause.is_apposed)


def _is_of_a_form(tokens: Tokens, index: int, clause: Clause) -> bool:
    """As in "melts at 155 °C as its hydrochloride", or "urea has 28 g/mol of nitrogen"."""
    at = tokens.after(index)
    if tokens.word(at) == "of" and tokens.at(at + 1).subject and 0 <= clause.subject < index:
        return tokens[at + 1].subject != tokens[clause.subject].subject
    if tokens.word(at) != "as" or tokens.word(at + 1) not in ("its", "the", "a", "an"):
        return False
    return any(
        each.subject or each.word in words.SHIFTS or each.word.endswith(("ide", "ate"))
        for each in tokens[at + 2 : at + 4]
    )


def _is_shorthand(tokens: Tokens, index: int) -> bool:
    """ "The carbonate" is some carbonate that was named before, and not the ion."""
    subject = tokens.at(index).subject
    is_anion = (
        subject is not None and subject.key.isalpha() and subject.key.endswith(("ate", "ide"))
    )
    return (
        is_anion and tokens.word(index - 1) == "the" and not tokens.word(index + 1).endswith("ion")
    )


def _is_coordinated(tokens: Tokens, clause: Clause, kind: Kind) -> bool:
    """Whether the name is the last of "A and B", so that the value may be of both together."""
    joint = clause.subject - 1 - (tokens.word(clause.subject - 1) == "the")
    if tokens.word(joint) not in ("and", "or", "/", "+"):
        return False
    if tokens.word(joint - 1) == ",":
        return False if "with" in clause.links else _is_listed(tokens, joint - 1, kind)
    return _is_listed(tokens, joint, kind)


def _is_listed(tokens: Tokens, joint: int, kind: Kind) -> bool:
    other = tokens.before(joint)
    is_a_value = tokens.word(other - 1) in words.COPULAS or any(
        token.quantity and token.quantity.unit and kind.measures(token.quantity.unit)
        for token in tokens[other:joint]
    )
    return tokens.at(other).fits(kind) and not is_a_value


def is_class_noun(tokens: Tokens, index: int) -> bool:
    """In "is a substituted pyridine" the name stands for a family."""
    subject = tokens[index].subject
    is_one = tokens.word(index + 1) in ("molecule", "atom", "ion", "crystal")
    if not subject or subject.type != "compound" or is_one:
        return False
    for word in reversed(tokens.words(index - 5, index)):
        if word in ("a", "an"):
            return True
        is_verb = word.endswith("s") and not word.endswith(("ous", "ss"))
        is_mark = word not in ("", "–", "-") and not word[0].isalnum()
        if is_verb or is_mark or word in words.PHRASE_STARTS:
            break
    return False


def _is_derived(tokens: Tokens, clause: Clause) -> bool:
    """Whether the value is "the difference between ..." or "half the ..."."""
    found = [position for position in (clause.cue, clause.subject) if position >= 0]
    first = min(found, default=-1)
    if clause.cue >= 0 and tokens.word(clause.cue - 1) in words.COUNTS:
        return True  # "ten half-lives of"
    for position in range(first - 1, max(-1, first - _DERIVATION_REACH), -1):
        word = tokens.word(position)
        if word in words.DERIVATIONS:
            return True
        if word in (",", ";", ":", "(") or word in words.VERBS:
            break
    return False


def _read_bracket_after(tokens: Tokens, index: int, kind: Kind, clause: Clause) -> None:
    """The subject of "Fe2O3 (hematite)"."""
    if clause.subject >= 0 or tokens.word(index + 1) != "(":
        return
    position = index + 2
    while tokens.word(position) in _BEFORE_ALIAS:
        position += 1
    name = tokens.at(position)
    is_name = (
        name.fits(kind) and not name.is_letter and not _is_same_sort(tokens, position, index, kind)
    )
    if is_name and tokens.word(position + 1) in (")", ","):
        clause.subject, clause.trailing = position, True


def _read_phrase_after(tokens: Tokens, index: int, kind: Kind, clause: Clause) -> None:
    """The subject of "8 days for I-131" or "CCO is ethanol"."""
    position, cue, passed = tokens.after(index), -1, []
    while not tokens.at(position).fits(kind):
        if tokens.at(position).cues(kind):
            cue = position
        elif tokens.word(position) not in _BEFORE_TRAILING_NAME:
            return
        passed.append(tokens.word(position))
        position = tokens.after(position)
    follower = tokens.word(tokens.after(position))
    is_whole_name = follower in words.FOLLOWERS or (
        kind.intrinsic and cue >= 0 and follower not in words.OTHER_THINGS
    )
    if not is_whole_name or ("," in passed and "which" not in passed):
        return
    if _is_same_sort(tokens, position, index, kind) or is_class_noun(tokens, position):
        return
    is_symbol = bool(tokens[index].symbols)
    is_owned = "of" in passed and (cue >= 0 or (passed == ["of"] and clause.links[:1] == ["the"]))
    is_for = passed[:1] == ["for"] and not (is_symbol and clause.subject >= 0)
    is_equated = is_symbol and clause.subject < 0 and not _EQUATING.isdisjoint(passed)
    if is_owned or is_for or (is_equated and clause.links[:1] not in (["of"], ["for"])):
        clause.subject, clause.trailing, clause.doubtful = (
            position,
            True,
            clause.worked and clause.doubtful,
        )
        clause.cue = cue if clause.cue < 0 else clause.cue


def _is_same_sort(tokens: Tokens, name: int, value: int, kind: Kind) -> bool:
    """One formula is not the subject of another."""
    return bool(tokens[value].symbols) and kind.name in (tokens[name].symbols or ())
