"""Have each kind judge its bindings, and weigh each verdict against how sure the binding is."""

from claimground.claims import Tier
from claimground.errors import Unavailable
from claimground.facts.assertion import Assertion, Grip, Inquiry, Subject, Symbol, Value
from claimground.facts.binding.binding import Binding
from claimground.facts.binding.clause import Stop
from claimground.facts.binding.passage import Passage
from claimground.facts.binding.question import Question
from claimground.facts.binding.stance import Stance
from claimground.facts.binding.topics import Topics
from claimground.facts.doubts import doubt_on_flag, doubt_on_patch
from claimground.facts.finding import Finding, unavailable
from claimground.facts.judged import Judged
from claimground.facts.reconciling import reconcile, with_repetitions
from claimground.facts.sources.ladder import Climb
from claimground.facts.subjects.substances import is_element, names_phase, rests_on_hearsay
from claimground.text.layout import Role
from claimground.text.numbers import Quantity

_MOST_RIVALS = 8
_NOBODY = Subject("compound", "", "", known=False)


class Judge:
    def __init__(self, answer: Passage, question: Question, references: Climb) -> None:
        self.answer = answer
        self.references = references
        self.question = question
        self._said: dict[str, dict[str, tuple[Value, Finding]]] = {}
        self._meant: dict[str, Subject] = {}  # a wrong formula, and the name that it was given for

    def run(self, bindings: list[Binding]) -> list[Judged]:
        judged: list[Judged] = []
        for kind in self.answer.catalogue.kinds if bindings else ():
            own = [
                each
                for each in bindings
                if each.kind is kind and each.stance is not Stance.WITHHELD
            ]
            if own:
                self._qualify(own)
                entries = reconcile([entry for each in own if (entry := self._weigh(each))])
                self._remember(entries)
                judged += with_repetitions(entries, own)
        return judged

    def inquire(self, subject: Subject) -> Inquiry:
        subject = self._meant.get(subject.key, subject)
        return Inquiry(subject, self.references, Grip.NAMED, self._said.get(subject.key, {}))

    def _remember(self, entries: list[Judged]) -> None:
        for binding, subject, finding in entries:
            if subject:
                said = self._said.setdefault(subject.key, {})
                said.setdefault(binding.kind.name, (binding.value, finding))
                if finding.is_wrong and isinstance(binding.value, Symbol) and binding.value.subject:
                    self._meant[binding.value.subject.key] = subject

    def _qualify(self, bindings: list[Binding]) -> None:
        """An answer's one value for "TiO2" has the phase and frame that the question asked for."""
        kind = bindings[0].kind
        request = self.question.short_request(kind) if kind.intrinsic else None
        if not request or len(request.subjects) != 1:
            return
        (asked,) = request.subjects
        own = [each for each in bindings if each.grip and self._are_alike(each.subject, asked)]
        if len({each.written for each in own if not each.restates}) == 1:
            for each in own:
                each.sources.append(request.source)
                if each.subject and names_phase(asked) and not names_phase(each.subject):
                    each.subject = asked

    def _are_alike(self, one: Subject | None, other: Subject) -> bool:
        """Whether they are the same, or a phase and a substance of its formula."""
        if not one or one.key == other.key or not (names_phase(one) or names_phase(other)):
            return one is not None and one.key == other.key
        first, second = (self.inquire(each).material().formula for each in (one, other))
        return bool(first) and first == second

    def _ask_kind(self, binding: Binding, subject: Subject, grip: Grip) -> Judged | None:
        if not binding.kind.names_subjects:
            subject = self._meant.get(subject.key, subject)
        assertion = Assertion(
            value=binding.value,
            subject=subject,
            references=self.references,
            grip=grip,
            text=self.answer.text,
            sentence=binding.sentence.lowered,
            sentence_start=binding.sentence.start,
            surroundings=" | ".join(source.lowered for source in binding.sources),
            asked=self.question.passage.lowered if self.question.is_short else "",
            earlier=binding.sentence.previous.lowered if binding.sentence.previous else "",
            facet=binding.facet,
            unit=binding.unit,
            worked=binding.clause.worked,
            companions=self._said.get(subject.key, {}),
        )
        try:
            finding = binding.kind.judge(assertion)
        except Unavailable as failure:
            finding = unavailable(str(failure))
        if finding and finding.is_wrong and rests_on_hearsay(finding.evidence):
            finding = finding.doubting("its one source is too often wrong to write from")
        if (
            finding
            and finding.is_wrong
            and (doubt := doubt_on_patch(Judged(binding, subject, finding)))
        ):
            finding = finding.doubting(doubt)
        if finding and finding.tier is Tier.USER:
            finding = finding._replace(
                reason=f"{finding.reason}, by your own table, which overrules the others"
            )
        return Judged(binding, subject, finding) if finding else None

    def _weigh(self, binding: Binding) -> Judged | None:
        entry = None
        if binding.subject and binding.grip:
            entry = self._ask_kind(binding, binding.subject, binding.grip)
            if not entry or entry.is_right:
                return entry
        if not entry and binding.checks_itself and binding.stance is Stance.ASSERTED:
            entry = self._ask_kind(binding, _NOBODY, Grip.LOOSE)
            return entry and entry._replace(subject=None)
        if entry and entry.is_wrong and binding.kind.additive and _is_written_out(entry.subject):
            # The mass may be right for a name nearby, and the formula the thing that is wrong.
            topics = Topics(binding.kind, lambda token: token.subject or _NOBODY)
            nearby: list[Subject] = []
            topics.around(binding.sentence, nearby)
            binding.rivals = binding.rivals + [each for each in nearby if each.type == "compound"]
        match = self._matching_rival(binding)
        if match and not (entry and (entry.is_wrong or binding.kind.intrinsic)):
            binding.subject, binding.grip = match.subject, binding.grip or Grip.INHERITED
            return match
        if binding.stance is Stance.BORROWED:
            return None
        if entry and entry.is_wrong:
            if doubt := doubt_on_flag(entry, self.question):
                return entry.doubted(doubt)
            if match and match.subject and not self._is_the_answer(binding):
                return entry.doubted(
                    f"this is the value for {match.subject.name}, which may be meant"
                )
            return self._allow_for_question(entry)
        if entry:
            return entry if binding.is_symbol or self.question.offers(binding.value) < 0 else None
        is_labelled = binding.facet is not None and binding.sentence.block.role is Role.CELL
        is_claim = binding.clause.cue >= 0 or (is_labelled and binding.kind.intrinsic)
        if is_claim and self.question.offers(binding.value) < 0:
            guess = None if binding.is_symbol else binding.subject
            entry = self._ask_kind(binding, guess or _NOBODY, Grip.LOOSE)
        return entry and entry._replace(subject=None).doubted(
            "it is not clear what this is a value of", cited=False
        )

    def _matching_rival(self, binding: Binding) -> Judged | None:
        """A nearby subject whose reference has this very value, which is seldom chance."""
        value = binding.value
        if not isinstance(value, Symbol) and _could_match_by_chance(value, self.answer.text):
            return None
        tried = (
            value.subject if isinstance(value, Symbol) else None,
            binding.subject if binding.grip else None,
        )
        rivals = [
            rival
            for rival in (binding.subject, *binding.rivals)
            if rival and rival.known and rival not in tried
        ]
        if binding.kind.intrinsic:
            # Tolerances are wide and space groups few, so one of many would match by chance.
            is_compound = binding.subject is not None and not is_element(binding.subject)
            rivals = [rival for rival in rivals if not (is_compound and is_element(rival))]
        for rival in list(dict.fromkeys(rivals))[:_MOST_RIVALS]:
            entry = self._ask_kind(binding, rival, Grip.LOOSE)
            if entry and entry.is_right and not self._only_says_less(rival, binding):
                return entry
        return None

    def _is_the_answer(self, binding: Binding) -> bool:
        """Whether it is of just what was asked for, so that another's value is a mix-up."""
        request = self.question.short_request(binding.kind)
        asked = [subject.key for subject in request.subjects] if request else []
        is_own = binding.clause.cue >= 0 and binding.clause.stop is Stop.PRONOUN
        return is_own and binding.subject is not None and asked == [binding.subject.key]

    def _only_says_less(self, rival: Subject, binding: Binding) -> bool:
        """Beside brookite, "titanium dioxide" is the same thing with its phase left out."""
        if not (binding.kind.phased and binding.grip and binding.subject) or names_phase(rival):
            return False
        return names_phase(binding.subject) and self._are_alike(rival, binding.subject)

    def _allow_for_question(self, entry: Judged) -> Judged | None:
        """An exercise's givens and its results are not the answer's errors."""
        binding, question = entry.binding, self.question
        offered = question.offers(binding.value)
        if offered < 0:
            is_result = not binding.is_symbol and not binding.kind.additive and question.has_data
            if is_result and question.request(binding.kind):
                return entry.doubted("it is worked out from the question's own data")
            return entry
        is_chosen = binding.clause.subject >= 0 or "answer" in binding.sentence.words
        if (
            binding.kind.names_subjects
            and entry.subject
            and entry.subject.name.lower() not in question.passage.lowered
        ):
            why = "the value is the question's own, so it may be the name that is wrong"
            finding = entry.finding.doubting(why)
        elif is_chosen and question.puts_to_the_test(offered):
            finding = entry.finding._replace(held="the answer's conclusion rests on it")
        else:
            return None
        return entry._replace(finding=finding)


def _is_written_out(subject: Subject | None) -> bool:
    return subject is not None and subject.type in ("formula", "smiles")


def _could_match_by_chance(quantity: Quantity, text: str) -> bool:
    is_count = not quantity.unit and quantity.step == 1 and abs(quantity.value) < 100
    return is_count or quantity.upper is not None or bool(quantity.bound(text))
