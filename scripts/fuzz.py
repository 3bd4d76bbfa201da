"""Fuzz the parsers with atheris: `pip install atheris`, then

    python scripts/fuzz.py TARGET [libFuzzer's options, such as -max_total_time=120]

TARGET is markup, numbers, formulas, symbols or fix. The texts of benchmarks/cases.jsonl seed it.
"""

import json
import math
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["claimground"]):
    import claimground
    from claimground.facts.chemistry import formulas, structures, symmetry, writing
    from claimground.facts.subjects import names, nuclides
    from claimground.text import numbers
    from claimground.text.layout import Layout
    from claimground.text.markup import reduce_markup

# Coverage sees nothing inside a regular expression, so the fuzzer is told what they look for.
WORDS = r"""0 00 0.0 1e-200 9e199 ×10^ ± (3) 1/ π million -0 ½ · ^ ^{ _{ } $ ** \frac{ \bar{ \ce{
<sub> </sub> <td> &#x85; \u0000 ``` ~~ | ": [{ ₂ ⁻ ² ٣ ℃ [ ] [Na+] @@ %10 H2O ·0H2O D0 (No. 0)
P-1 Fm-3m -99m zero g/mol eV/atom kDa years respectively""".split()
CASES = Path(__file__).parents[1] / "benchmarks" / "cases.jsonl"


def markup(text):
    plain = reduce_markup(text)
    for block in Layout(plain.text).all_blocks():
        if block.start < block.end:
            start, end = plain.span(block.start, block.end)
            assert 0 <= start < end <= len(text)


def quantities(text):
    numbers.find_measurements(text)
    for found in numbers.find_quantities(text, 0, len(text)):
        assert 0 <= found.start < found.end <= len(text)
        assert math.isfinite(found.value)


def compositions(text):
    for start, end in formulas.find_formulas(text, 0, len(text)):
        if formula := formulas.parse(text[start:end]):
            assert min(formula.counts.values()) > 0
            writing.write_like(formula.counts, text[start:end])


def symbols(text):
    for start, end in symmetry.find_groups(text, 0, len(text)):
        assert 1 <= symmetry.read_group(text[start:end]).number <= symmetry.GROUPS
    for start, end, _ in structures.find_smiles(text, 0, len(text)):
        structures.fault_in(text[start:end]) or structures.formula_of(text[start:end])
    list(nuclides.find_nuclides(text, 0, len(text), True))
    list(names.find_names(text, 0, len(text)))


def fix(text):
    question, _, answer = text.partition("\f")
    report = claimground.fix(answer, question=question)
    assert all(answer[slice(*claim.span)] == claim.stated for claim in report.claims)
    json.dumps(report.to_dict(), allow_nan=False)
    assert claimground.fix(report.repaired, question=question).repaired == report.repaired


def _escaped(word):
    return "".join(f"\\x{byte:02x}" for byte in word.encode())


TARGETS = {
    "markup": markup,
    "numbers": quantities,
    "formulas": compositions,
    "symbols": symbols,
    "fix": fix,
}

if __name__ == "__main__":
    program, name, *options = sys.argv
    with tempfile.TemporaryDirectory() as seeds:
        for number, line in enumerate(CASES.read_text("utf-8").split("\n")[:-1]):
            row = json.loads(line)
            seed = f"{row.get('question') or ''}\f{row['answer']}"
            Path(seeds, str(number)).write_text(seed, "utf-8")
        words = Path(seeds, "words")
        words.write_text("".join(f'"{_escaped(word)}"\n' for word in WORDS))
        arguments = [program, seeds, f"-dict={words}", "-max_len=600", "-timeout=10", *options]
        atheris.Setup(arguments, lambda data: TARGETS[name](data.decode("utf-8", "replace")))
        atheris.Fuzz()
