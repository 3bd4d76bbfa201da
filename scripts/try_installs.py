"""Install the core and each extra alone, outside the checkout, and have each do its main job.

    python scripts/try_installs.py [core|compute|documents|ray|serve|study ...]

The core is installed from this repository's git address, and so at its last commit. The others come
from a wheel. Each runs with a home that it cannot write to, and `documents` then again offline.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import urllib.request
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
WRONG, RIGHT = "Toluene is C6H6.", "Toluene is C7H8."


class Installed:
    def __init__(self, folder, requirement):
        venv.create(folder / "env", with_pip=True)
        self.folder = folder
        self.scripts = folder / "env" / ("Scripts" if os.name == "nt" else "bin")
        subprocess.run([self.scripts / "pip", "install", "--quiet", requirement], check=True)
        shutil.copytree(ROOT / "examples" / "briefing", folder, dirs_exist_ok=True)
        (folder / "rows.jsonl").write_text(json.dumps({"answer": WRONG}) + "\n")
        (folder / "file").touch()  # nothing can be made under a file, even by root
        names = ("HOME", "USERPROFILE", "CLAIMGROUND_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME")
        self.environment = {**os.environ, **dict.fromkeys(names, str(folder / "file" / "home"))}
        self.environment.setdefault("CLAIMGROUND_MODELS", str(folder / "models"))

    def start(self, *arguments):
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        command = [self.scripts / "claimground", *arguments]
        return subprocess.Popen(
            command, cwd=self.folder, env=self.environment, encoding="utf-8", **pipes
        )

    def expect(self, words, *arguments, stdin=""):
        printed = "".join(self.start(*arguments).communicate(stdin))
        if words not in printed or "Traceback" in printed:
            sys.exit(f"claimground {' '.join(arguments)} did not print {words!r}:\n{printed}")


def core(installed):
    installed.expect(RIGHT, "fix", stdin=WRONG)
    installed.expect("C7H8", "fix", "rows.jsonl", "--format", "html")
    installed.expect("P42/mnm", "lookup", "rutile")
    dipole = "The dipole moment of CC(F)C#N is 9 D."
    installed.expect('".[compute]"', "check", "--compute", stdin=dipole)
    installed.expect('".[documents]"', "index", "reports", "--corpus", "corpus")
    installed.expect('".[ray]"', "check", "rows.jsonl", "--engine", "ray")
    installed.expect('".[serve]"', "serve")
    installed.expect('".[serve]"', "mcp")
    installed.expect('".[study]"', "study", "report", "out")


def compute(installed):
    text = "The dipole moment of CC(F)C#N is 9 D."
    installed.expect('"tier": "computed"', "check", "--compute", "-f", "json", stdin=text)


def documents(installed):
    installed.expect("added", "index", "reports", "--corpus", "corpus")
    installed.expect("$64/MWh in 2024", "fix", "draft.md", "--corpus", "corpus")
    installed.environment["HF_HUB_OFFLINE"] = "1"
    installed.expect("$64/MWh in 2024", "fix", "draft.md", "--corpus", "corpus")


def ray(installed):
    installed.expect(RIGHT, "fix", "rows.jsonl", "--engine", "ray", "--format", "jsonl")


def serve(installed):
    with installed.start("serve", "--port", "0") as server:
        try:
            address = server.stderr.readline().split()[-1]
            with urllib.request.urlopen(address) as page:
                assert b"<textarea" in page.read()
            body = json.dumps({"text": WRONG}).encode()
            with urllib.request.urlopen(f"{address}/v1/fix", body) as reply:
                assert json.load(reply)["repaired"] == RIGHT
        finally:
            server.terminate()


def study(installed):
    row = {"question": "What is the formula of aspirin?", "answer": "C9H8O4", "truth": "C9H8O4"}
    (installed.folder / "answers.jsonl").write_text(json.dumps(row) + "\n")
    installed.expect("report.html", "study", "grade", "answers.jsonl", "--out", "out")


JOBS = {job.__name__: job for job in (core, compute, documents, ray, serve, study)}

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        build = [sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "-w", scratch, ROOT]
        subprocess.run(build, check=True)
        (wheel,) = Path(scratch).glob("*.whl")
        for name in sys.argv[1:] or JOBS:
            source = f"git+{ROOT.as_uri()}" if name == "core" else f"{wheel}[{name}]"
            with tempfile.TemporaryDirectory() as folder:
                JOBS[name](Installed(Path(folder), source))
            print(f"{name}: ok", flush=True)
