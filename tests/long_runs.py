"""Batches that run long enough to be interrupted, and the means to do that."""

import json
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import psutil

TEXTS = ["Toluene is C7H{}.", "Iodine-131 has a half-life of {} days.", "It was {} mg."]


def save_batch(path, count):
    rows = ({"answer": TEXTS[n % 3].format(n % 11 + 1), "n": n} for n in range(count))
    path.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    return path


def until(condition):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return found


def saved_rows(target):
    with suppress(FileNotFoundError):
        return json.loads((target.parent / f"{target.name}.part/progress.json").read_text())["rows"]
    return 0


def have_ended(processes):
    def is_running(process):
        with suppress(psutil.NoSuchProcess):
            return process.status() != psutil.STATUS_ZOMBIE

    return not any(map(is_running, processes))


@contextmanager
def running(folder, *arguments, env=None):
    command = [sys.executable, "-m", "claimground", *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with psutil.Popen(command, cwd=folder, env=env, **pipes) as process:
        try:
            yield process
        finally:
            with suppress(psutil.NoSuchProcess):
                process.kill()
