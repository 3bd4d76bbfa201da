"""Time each feature through each door, on small and large generated inputs.

    python benchmarks/doors.py

A cell is the median milliseconds for one input and, in brackets, the megabytes of the process that
did the work: a command's peak, and otherwise what it holds at the end. Every door has a new
process, which first answers one input that is not timed; a command's time includes its start.
No input is seen twice.
"""

import asyncio
import json
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from itertools import islice
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from typing import NamedTuple

import httpx
import psutil
from batches import answers
from mcp import Client, StdioServerParameters

import claimground

COMMAND = [sys.executable, "-m", "claimground"]
MOST_COMMANDS = 3
GOODS = "copper wheat cement timber nickel cotton diesel steel coffee rubber".split()
PLACES = "Chile Kenya Norway Vietnam Canada Poland Egypt Peru Japan Ghana".split()


class Work(NamedTuple):
    feature: str
    size: str
    inputs: list[dict]
    corpus: str | None = None

    @property
    def options(self):
        return ["--corpus", self.corpus] if self.corpus else []


def finding(chance):
    return (
        f"Exports of {chance.choice(GOODS)} from {chance.choice(PLACES)} "
        f"{chance.choice(['rose', 'fell'])} by {chance.randint(2, 60)}% "
        f"in {chance.randint(1990, 2024)} as shipping costs changed."
    )


def workloads(folder):
    chance, texts = random.Random(3), (row["answer"] for row in answers(10**6))
    for feature in ("check", "fix"):
        for size, length, count in (("1 answer", 1, 300), ("300 answers as one text", 300, 4)):
            joined = ("\n\n".join(islice(texts, length)) for _ in range(count))
            yield Work(feature, size, [{"text": text} for text in joined])
    names = (re.match(r"The molecular formula of (.+?) is ", text) for text in texts)
    subjects = [{"subject": found[1]} for found in islice(filter(None, names), 300)]
    yield Work("lookup", "1 compound", subjects)
    for size, length, count in (("1 statement, 10 sources", 1, 12), ("20 statements, 200", 20, 3)):
        sources = ([finding(chance) for _ in range(10 * length)] for _ in range(count))
        drafts = [{"text": " ".join(each[::10]), "contexts": each} for each in sources]
        yield Work("check", size, drafts)
    for count in (100, 3000):
        rows = ({"id": n, "title": f"Note {n}", "text": finding(chance)} for n in range(count))
        claimground.Corpus(corpus := str(folder / f"{count}")).index([saved(rows, folder)])
        queries = [{"query": finding(chance)} for _ in range(50)]
        yield Work("search", f"{count:,} passages", queries, corpus)


def saved(rows, folder):
    path = folder / "rows.jsonl"
    path.write_text("".join(f"{json.dumps(row)}\n" for row in rows), "utf-8")
    return path


def timed(call, inputs):
    call(inputs[0])
    seconds = []
    for each in inputs[1:]:
        started = time.perf_counter()
        call(each)
        seconds.append(time.perf_counter() - started)
    return median(seconds)


def megabytes(process=None):
    return (process or psutil.Process()).memory_info().rss / 2**20


def peak_of(process):
    """Sampled, since the system's own figure for a child starts from its parent's."""
    peak = 0
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, megabytes(process))
        time.sleep(0.005)
    return peak


def in_process(work):
    job = getattr(claimground.Verifier(corpus=work.corpus), work.feature)
    return timed(lambda given: job(**given), work.inputs), megabytes()


def by_peer(work):
    if work.feature == "lookup":
        import chemicals

        def call(given):
            with suppress(ValueError):  # it has searched for the name, and does not know it
                chemicals.search_chemical(given["subject"])
    else:

        def call(given):
            re.findall(r"\w+", given["text"])

    return timed(call, work.inputs), megabytes()


def apart(job, work):
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(job, work).result()


def python(work, folder):
    return apart(in_process, work)


def floor(work, folder):
    """The bare pass over a text's words, or a look-up in `chemicals`."""
    has_peer = work.feature != "search" and "contexts" not in work.inputs[0]
    return apart(by_peer, work) if has_peer else None


def launched(*arguments):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    return peak_of(psutil.Popen([*COMMAND, *map(str, arguments), "-f", "jsonl"], **quiet))


def command(work, folder):
    peaks = []

    def call(given):
        target = given.get("subject") or given.get("query") or folder / "answer.md"
        if "contexts" in given:
            target = saved([{"answer": given["text"], "contexts": given["contexts"]}], folder)
        elif "text" in given:
            target.write_text(given["text"], "utf-8")
        peaks.append(launched(work.feature, target, *work.options))

    return timed(call, work.inputs[: MOST_COMMANDS + 1]), max(peaks)


def batch(work, folder):
    """The whole command over all the inputs, for each of them."""
    if work.feature == "lookup":
        return None
    rows = ({"id": n, "answer": each.get("text"), **each} for n, each in enumerate(work.inputs))
    source = [*["--queries"] * (work.feature == "search"), saved(rows, folder)]
    started = time.perf_counter()
    peak = launched(work.feature, *source, *work.options)
    return (time.perf_counter() - started) / len(work.inputs), peak


def http(work, folder):
    if work.feature == "lookup":
        return None
    arguments = [*COMMAND, "serve", "--port", "0", *work.options]
    server = psutil.Popen(arguments, stderr=subprocess.PIPE, text=True)
    with server.stderr, httpx.Client(timeout=300) as client:
        address = f"{server.stderr.readline().split()[-1]}/v1/{work.feature}"
        try:
            seconds = timed(
                lambda row: client.post(address, json=row).raise_for_status(), work.inputs
            )
            return seconds, megabytes(server)
        finally:
            server.terminate()
            server.wait()


def mcp(work, folder):
    arguments = [*COMMAND[1:], "mcp", *work.options]
    tools = StdioServerParameters(command=COMMAND[0], args=arguments, env=dict(os.environ))

    async def session():
        async with Client(tools) as client:
            loop = asyncio.get_running_loop()

            def call(given):
                asked = client.call_tool(work.feature, given)
                assert not asyncio.run_coroutine_threadsafe(asked, loop).result().is_error

            seconds = await asyncio.to_thread(timed, call, work.inputs)
            return seconds, max(map(megabytes, psutil.Process().children()))

    return asyncio.run(session())


DOORS = {
    "Floor or peer": floor,
    "Python": python,
    "Command": command,
    "Batch": batch,
    "HTTP": http,
    "MCP": mcp,
}


def cell(result):
    if not result:
        return ""
    milliseconds = float(f"{result[0] * 1000:.2g}")
    return f"{milliseconds:,g} ({result[1]:.0f})"


if __name__ == "__main__":
    print(f"| Feature | Input | {' | '.join(DOORS)} |\n{'|---' * (len(DOORS) + 2)}|")
    with tempfile.TemporaryDirectory() as scratch:
        for each in workloads(Path(scratch)):
            cells = [cell(door(each, Path(scratch))) for door in DOORS.values()]
            print(f"| {each.feature} | {each.size} | {' | '.join(cells)} |", flush=True)
