"""Measure `claimground serve`, with facts only, before an upstream that takes 100 ms.

    python benchmarks/proxy.py [--requests 10000] [--clients 64] [--pairs 50]

Overhead: one client asks the upstream and the proxy in turn. Load: many clients in fix mode, every
other one streaming. Each answer holds its request's number and a wrong value made from it, so that
a reply or a report which reaches the wrong client shows.
"""

import argparse
import asyncio
import json
import re
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from multiprocessing import Process
from pathlib import Path
from statistics import median, quantiles

import httpx
import psutil
import uvicorn

import claimground

EXAMPLE = (Path(__file__).parents[1] / "examples" / "answer.md").read_text("utf-8")
COMMAND = [sys.executable, "-m", "claimground"]
DELAY = 0.1


def answer_to(number):
    return f"Reply {number}.\n\n{EXAMPLE}\nTritium has a half-life of {200 + number} years."


def request_for(text, *, stream):
    question = {"role": "user", "content": "Give me some quick facts."}
    return {"messages": [question], "stream": stream, "say": text}


async def upstream(scope, receive, send):
    body, message = b"", {"more_body": True}
    while message.get("more_body"):
        message = await receive()
        body += message["body"]
    asked = json.loads(body)
    await asyncio.sleep(DELAY)
    text, form = asked["say"], b"application/json"
    reply = json.dumps({"choices": [{"index": 0, "message": {"content": text}}]})
    if asked["stream"]:
        choices = [{"index": 0, "delta": {"content": word}} for word in re.findall(r"\S+\s*", text)]
        choices.append({"index": 0, "delta": {}, "finish_reason": "stop"})
        events = [*(json.dumps({"choices": [each]}) for each in choices), "[DONE]"]
        reply, form = "".join(f"data: {each}\n\n" for each in events), b"text/event-stream"
    await send({"type": "http.response.start", "status": 200, "headers": [(b"content-type", form)]})
    await send({"type": "http.response.body", "body": reply.encode()})


def run_upstream(listener):
    config = uvicorn.Config(upstream, log_level="error", lifespan="off", timeout_keep_alive=300)
    uvicorn.Server(config).run([listener])


@contextmanager
def servers(mode):
    """The upstream's address, the proxy's, and the proxy's process."""
    listener = socket.create_server(("127.0.0.1", 0))
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    Process(target=run_upstream, args=[listener], daemon=True).start()
    direct = f"http://127.0.0.1:{listener.getsockname()[1]}/v1"
    command = [*COMMAND, "serve", "--port", "0", "--mode", mode, "--upstream", direct]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as proxy:
        try:
            address = re.search(r"http://\S+", proxy.stderr.readline())[0]
            yield direct, f"{address}/v1", psutil.Process(proxy.pid)
        finally:
            proxy.terminate()


async def ask(client, base, request):
    """The reply's text, and its report if it has one."""
    reply = (await client.post(f"{base}/chat/completions", json=request)).raise_for_status()
    if not request["stream"]:
        body = reply.json()
        return body["choices"][0]["message"]["content"], body.get("claimground")
    chunks = [json.loads(data) for data in re.findall(r"data: (\{.*)", reply.text)]
    text = "".join(chunk["choices"][0]["delta"].get("content", "") for chunk in chunks)
    return text, chunks[-1].get("claimground")


async def milliseconds(call):
    started = time.perf_counter()
    await call
    return 1000 * (time.perf_counter() - started)


async def overhead(mode, direct, proxy, pairs):
    async with httpx.AsyncClient() as client:
        for stream in (False, True):
            times = {direct: [], proxy: []}
            for number in range(pairs):
                request = request_for(answer_to(number), stream=stream)
                for base, taken in times.items():
                    taken.append(await milliseconds(ask(client, base, request)))
            bare, through = map(median, times.values())
            print(
                f"{mode}, {'streamed' if stream else 'whole'}: median {bare:.1f} ms direct and "
                f"{through:.1f} ms through the proxy, which adds {through - bare:.1f} ms "
                f"(95th percentile {quantiles(times[proxy], n=20)[-1]:.1f} ms)"
            )


async def load(proxy, process, clients, requests):
    numbers, errors, mixed, memory = iter(range(1, requests + 1)), [], [], []
    mended = claimground.fix(EXAMPLE).repaired

    async def one_client(stream):
        async with httpx.AsyncClient(timeout=60, verify=False) as client:
            for number in numbers:
                request = request_for(answer_to(number), stream=stream)
                try:
                    text, report = await ask(client, proxy, request)
                    stated = report["claims"][-1]["stated"]
                except Exception as error:
                    errors.append(error)
                    continue
                expected = f"Reply {number}.\n\n{mended}\nTritium has a half-life of 12"
                if not text.startswith(expected) or stated != f"{200 + number} years":
                    mixed.append(number)
                if number % max(1, requests // 10) == 0:
                    memory.append(f"{process.memory_info().rss / 1e6:.0f}")

    used = sum(process.cpu_times()[:2])
    taken = await milliseconds(asyncio.gather(*(one_client(at % 2 == 1) for at in range(clients))))
    used = sum(process.cpu_times()[:2]) - used
    print(
        f"{requests:,} requests from {clients} clients: {len(errors)} errors, {len(mixed)} mixed "
        f"up, {1000 * requests / taken:.0f} a second, {1000 * used / requests:.1f} ms of the "
        f"proxy's processor time each\nresident MB after each tenth: {' '.join(memory)}",
        *map(repr, errors[:3]),
    )
    return not (errors or mixed)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--requests", type=int, default=10_000)
    parser.add_argument("--clients", type=int, default=64)
    parser.add_argument("--pairs", type=int, default=50)
    options = parser.parse_args()
    for mode in ("annotate", "fix"):
        with servers(mode) as (direct, proxy, _):
            asyncio.run(overhead(mode, direct, proxy, options.pairs))
    with servers("fix") as (_, proxy, process):
        sys.exit(not asyncio.run(load(proxy, process, options.clients, options.requests)))
