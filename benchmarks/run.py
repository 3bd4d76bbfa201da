"""Run the benchmarks of speed and memory, one after another. docs/speed.md has their results.

    python benchmarks/run.py [PART...] [--data DIR] [--torch PYTHON]

With no part named, all that can run do, which takes about half an hour. `--data` is the
folder of public evaluation sets, and `--torch` a Python that has transformers.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

PARTS = {
    "doors": "doors.py",
    "start-up": "start_up.py",
    "growth": "growth.py",
    "workers": "batches.py workers",
    "ray": "batches.py ray",
    "proxy": "proxy.py",
    "facts": "speed.py {data}/facts/recorded_answers.jsonl {data}/facts/offtopic.jsonl",
    "corpus": "corpus_scale.py {data} --work {work}",
    "judge": "judge_speed.py --python {torch} {data}/statements/ragtruth.jsonl"
    " {data}/statements/wice.jsonl --keep {work}",
}

parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
parser.add_argument("--data", metavar="DIR")
parser.add_argument("--torch", metavar="PYTHON")
parser.add_argument("--work", metavar="DIR", default=Path(tempfile.gettempdir(), "claimground"))
given = vars(parser.parse_args())
if unknown := set(given["parts"]) - set(PARTS):
    parser.error(f"there is no part named {unknown.pop()}")

failed = False
for part in given["parts"] or PARTS:
    print(f"\n## {part}", flush=True)
    if missing := [name for name in given if f"{{{name}}}" in PARTS[part] and not given[name]]:
        print(f"skipped: it needs --{' and --'.join(missing)}")
        continue
    script, *arguments = (word.format(**given) for word in PARTS[part].split())
    command = [sys.executable, Path(__file__).with_name(script), *arguments]
    failed |= bool(subprocess.run(command).returncode)
sys.exit(failed)
