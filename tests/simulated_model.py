"""A model with known rates of error and repair, for the chat server to play."""

import random
import re
import threading
from collections import Counter

from claimground.study.question_files import load
from claimground.study.questions import FACT_SETS

QUESTIONS = load(FACT_SETS)


def wrong_value(claim, chance):
    true = claim.truth[0]
    if claim.options:
        return next(each for each in claim.options if each != true)
    if claim.kind == "formula":
        return re.sub(r"^C\d*", f"C{chance.randrange(60, 90)}", true)
    if claim.kind == "space_group":
        return chance.choice(["P6mm", "Fdd2", "I432", "P4cc"])
    number, _, unit = true.partition(" ")
    factor = chance.uniform(6, 9) if claim.kind == "half_life" else chance.uniform(2.6, 3)
    return f"{float(number) * factor:.4g} {unit}"


class Simulated:
    """`hidden` is the share of wrong drafts in which the verifier finds nothing to flag."""

    def __init__(self, e0=0.4, rp=0.8, hidden=0.0, silent=0.0, seed=0):
        self.e0, self.rp, self.hidden, self.silent, self.seed = e0, rp, hidden, silent, seed
        self._asked, self._lock = Counter(), threading.Lock()

    def __call__(self, request):
        turns = [each["content"] for each in request["messages"] if each["role"] != "system"]
        question = next((each for each in QUESTIONS if each.question in turns[0]), None)
        with self._lock:
            self._asked[key := (request["model"], request["temperature"], *turns)] += 1
            chance = random.Random(repr((self.seed, key, self._asked[key])))
        if "response_format" in request:
            return f'{{"items": [{{"id": 1, "probability": {chance.random():.2f}}}]}}'
        if "Confidence:" in turns[-1] or not question:
            return "Confidence: 90%"
        if "checked against references" in turns[-1]:
            return self._answer(question, chance.random() < self.rp, chance)
        if len(turns) > 1:
            return turns[1]
        if "Reference values" in turns[0]:
            return self._answer(question, True, chance)
        return [self._draft(question, chance) for _ in range(request.get("n", 1))]

    def _draft(self, question, chance):
        if chance.random() < self.silent:
            return "I do not know."
        is_right = chance.random() >= self.e0
        if not is_right and chance.random() < self.hidden:
            return f"Some might wonder whether it is {wrong_value(question.claims[0], chance)}?"
        return self._answer(question, is_right, chance)

    def _answer(self, question, is_right, chance):
        if question.claims[0].options:
            claim = question.claims[0]
            return claim.truth[0] if is_right else wrong_value(claim, chance)
        text = " ".join(question.oracle)
        last = question.claims[-1]
        return text if is_right else text.replace(last.truth[0], wrong_value(last, chance))
