"""Read each flag in the light of what else the text says of the same subject."""

import re
from collections.abc import Hashable

from claimground.facts.assertion import Grip, Symbol
from claimground.facts.binding.binding import Binding
from claimground.facts.binding.stance import RETRACTION
from claimground.facts.judged import Judged

_TODAY = re.compile(r"\b(?:modern|today|now|nowadays|revised)\b(?!,| we| let)")
_RETRACTION_REACH = 2000  # characters


def reconcile(entries: list[Judged]) -> list[Judged]:
    """The entries are of one kind. A wrong value that is taken back is dropped."""
    last = {entry.subject: entry.binding for entry in entries}
    confirmed = {
        entry.binding: entry.subject
        for entry in entries
        if entry.is_right and entry.binding.grip and "would" not in entry.binding.sentence.words
    }
    settled = set(confirmed.values())
    up_to_date = {confirmed[each] for each in confirmed if _TODAY.search(each.lead)}
    kept = []
    for entry in entries:
        binding = entry.binding
        if not entry.is_wrong:
            kept.append(entry)
        elif _is_taken_back(binding, last[entry.subject]):
            continue
        elif binding.restates in confirmed and _is_fair_conversion(binding):
            kept.append(entry.doubted("it is converted from a rounded value"))
        elif entry.subject in up_to_date:
            kept.append(entry.doubted("the text sets it against today's value"))
        elif entry.subject in settled and _may_be_of_something_else(binding):
            reason = "the text gives the right value elsewhere, so this may be of something else"
            kept.append(entry.doubted(reason))
        else:
            kept.append(entry)
    return kept


def _is_taken_back(binding: Binding, final: Binding) -> bool:
    start, lowered = binding.value.end, binding.sentence.passage.lowered
    end = min(final.value.start, start + _RETRACTION_REACH)
    return final.written != binding.written and bool(RETRACTION.search(lowered, start, end))


def _may_be_of_something_else(binding: Binding) -> bool:
    return binding.grip is Grip.INHERITED and not (binding.restates or binding.clause.names_frame)


def _is_fair_conversion(binding: Binding) -> bool:
    first = binding.restates
    if not first or isinstance(first.value, Symbol) or isinstance(binding.value, Symbol):
        return False
    sizes = [each.kind.size_of(each.unit) for each in (first, binding)]
    gap = abs(first.value.value * sizes[0] - binding.value.value * sizes[1])
    return gap <= binding.value.round_step * sizes[1]


def with_repetitions(entries: list[Judged], bindings: list[Binding]) -> list[Judged]:
    """A wrong value is wrong too where it is repeated with no other subject or property."""
    wrong: dict[Hashable, Judged] = {
        entry.binding.written: entry for entry in entries if entry.is_wrong
    }
    by_binding = {entry.binding: entry for entry in entries}
    for binding in bindings if wrong else ():
        original, own = wrong.get(binding.written), by_binding.get(binding)
        if (
            original
            and not (own and own.subject)
            and not binding.grip
            and binding.clause.subject < 0
            and not any(token.facets == {} for token in binding.tokens[: binding.index])
        ):
            by_binding[binding] = original._replace(binding=binding)
    return list(by_binding.values())
