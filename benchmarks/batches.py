"""Time `claimground check BATCH --output FILE` on generated answers, no two of them alike.

    python benchmarks/batches.py workers [--answers N]   # 2 workers against 1
    python benchmarks/batches.py ray [--answers N]       # Ray against 2 local workers
    python benchmarks/batches.py long [--answers N]      # one run, with its memory as it goes

Each run is the whole command, start-up included. Processor time and memory are sampled from every
process of the run, four times a second.
"""

import argparse
import hashlib
import json
import random
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from claimground.facts.pack import nuclides
from claimground.facts.pack.files import mapped

SIZES = {"workers": 30_000, "ray": 180_000, "long": 1_000_000}
ON_COMPOUNDS = [
    "The molecular formula of {name} is {formula}.",
    "**{name}** ({formula}) was dosed at {number} mg/kg for {count} days.",
    "| Compound | Formula | SMILES |\n|---|---|---|\n| {name} | {formula} | `{smiles}` |\n",
    "- Name: {name}\n- Formula: {formula}\n- Molar mass: {number} g/mol\n",
    "The SMILES of {name} is {smiles}, and it melts at about {number} °C.",
]
OTHERS = [
    "{nuclide} has a half-life of {half_life}.",
    "With a half-life of {number} days, {nuclide} suits studies that last {count} weeks.",
    "Rutile has space group P42/mnm and a band gap of {count}.0 eV.",
    "The yield rose to {count}% when the mixture was stirred overnight, as was expected.",
    "I could not confirm this in the {count} papers that I know, so please check a primary source.",
    "In short, the choice depends on cost, on purity and on how the sample will be stored.",
]


def answers(count):
    chance = random.Random(8)
    rows = (line.split("\t") for line in mapped("compounds.tsv")[:].decode().splitlines() if line)
    compounds = [(row[0], row[1], row[3]) for row in rows if row[3] and len(row[0]) < 40]
    decaying = [
        (f"{each.symbol}-{each.mass_number}", f"{each.half_lives[0].seconds:.3g} s")
        for each in nuclides.every_state()
        if not each.state and each.half_lives and each.half_lives[0].seconds
    ]

    def sentence(template):
        name, formula, smiles = chance.choice(compounds)
        if chance.random() < 0.15:
            formula = chance.choice(compounds)[1]
        nuclide, half_life = chance.choice(decaying)
        figures = {"number": round(chance.uniform(20, 400), 1), "count": chance.randint(2, 9)}
        facts = {"name": name, "formula": formula, "smiles": smiles}
        return template.format(**facts, **figures, nuclide=nuclide, half_life=half_life)

    for number in range(count):
        templates = [chance.choice(ON_COMPOUNDS), *chance.sample(OTHERS, chance.randint(0, 1))]
        text = "\n\n".join([*map(sentence, templates), f"This is note {number}."])
        yield {"id": number, "answer": text, "model": chance.choice("ABC")}


class Run(NamedTuple):
    seconds: float
    processor_seconds: float
    parent_megabytes: float
    child_megabytes: list[float]
    """The largest other process, at each sample."""
    digest: str


def run(batch, *options):
    output = batch.with_name("reports.jsonl")
    command = [sys.executable, "-m", "claimground", "check", batch, "-o", output, *options]
    started, parent = time.perf_counter(), psutil.Popen(command, stderr=subprocess.PIPE)
    spent, own, largest = {}, 0, []
    while True:
        sizes = {}
        with suppress(psutil.Error):
            for process in [parent, *parent.children(recursive=True)]:
                spent[process.pid] = sum(process.cpu_times()[:2])
                sizes[process.pid] = process.memory_info().rss / 2**20
        own = max(own, sizes.pop(parent.pid, 0))
        largest.append(max(sizes.values(), default=0))
        with suppress(subprocess.TimeoutExpired):
            _, notes = parent.communicate(timeout=0.25)
            break
    seconds = time.perf_counter() - started
    if parent.returncode > 1:
        sys.exit(notes.decode())
    with output.open("rb") as stream:
        digest = hashlib.file_digest(stream, "sha256").hexdigest()
    output.unlink()
    print(f"{' '.join(options) or 'default'}: {notes.decode().splitlines()[-1]}")
    return Run(seconds, sum(spent.values()), own, largest, digest)


def show(result, count):
    print(
        f"  {result.seconds:.1f} s, {count / result.seconds:,.0f} answers a second; "
        f"{result.processor_seconds:.1f} s of processor time; at most "
        f"{result.parent_megabytes:.0f} MB in the parent, {max(result.child_megabytes):.0f} MB in "
        "any other process",
        flush=True,
    )
    return result


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("what", choices=SIZES)
    parser.add_argument("--answers", type=int)
    asked = parser.parse_args()
    count = asked.answers or SIZES[asked.what]
    with tempfile.TemporaryDirectory() as folder:
        batch = Path(folder, "answers.jsonl")
        with batch.open("w", encoding="utf-8") as stream:
            stream.writelines(f"{json.dumps(row)}\n" for row in answers(count))
        if asked.what == "long":
            sizes = show(run(batch), count).child_megabytes
            quarters = [max(sizes[: len(sizes) * part // 4 + 1]) for part in range(1, 5)]
            print("  a worker's peak by each quarter, in MB:", *map(round, quarters))
        else:
            more = ["--engine", "ray"] if asked.what == "ray" else []
            base = show(run(batch, "--workers", "2" if more else "1"), count)
            other = show(run(batch, "--workers", "2", *more), count)
            print(
                f"{base.seconds / other.seconds:.2f} times the throughput, for "
                f"{other.processor_seconds / base.processor_seconds:.2f} times the processor time; "
                f"the output is {'the same' if base.digest == other.digest else 'DIFFERENT'}"
            )
