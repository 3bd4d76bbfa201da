"""`claimground serve` in a real process, and a scripted upstream that can stream."""

import json
import os
import re
import subprocess
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, NamedTuple

from chat_server import Raw


class Served(NamedTuple):
    url: str
    process: subprocess.Popen

    def stop(self):
        """All that it wrote after its address."""
        self.process.terminate()
        return self.process.stdout.read()


@contextmanager
def served(*options, env=None):
    with subprocess.Popen(
        [sys.executable, "-m", "claimground", "serve", "--port", "0", *map(str, options)],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        env={**os.environ, **(env or {})},
    ) as process:
        try:
            said = ""
            while not (address := re.search(r"API at (\S+)", said)):
                line = process.stdout.readline()
                assert line, said
                said += line
            yield Served(address[1], process)
        finally:
            process.kill()


class Seen(NamedTuple):
    path: str
    headers: Any
    body: bytes


def chunk(content=None, finish=None, index=0, **fields):
    delta = {"content": content, **fields.pop("delta", {})}
    choice = {"index": index, "delta": delta, "finish_reason": finish, **fields}
    return {"id": "c-1", "object": "chat.completion.chunk", "model": "m", "choices": [choice]}


def tokens(text, size=3):
    return [chunk(text[at : at + size]) for at in range(0, len(text), size)]


def stream_of(text, size=3):
    return [*tokens(text, size), chunk(finish="stop"), "[DONE]"]


class Upstream(ThreadingHTTPServer):
    """Its `reply` is a `Raw`, or the steps of a stream.

    A step is a chunk, "[DONE]", bytes to send as they are, an `Event` to wait for, or None to drop
    the connection.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.reply, self.seen, self.was_hung_up_on = Raw(200), None, threading.Event()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.seen, reply = Seen(self.path, self.headers, body), self.server.reply
        try:
            self._whole(reply) if isinstance(reply, Raw) else self._stream(reply)
        except ConnectionError:
            self.close_connection = True
            self.server.was_hung_up_on.set()

    do_GET = do_POST

    def _start(self, status, headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()

    def _whole(self, reply):
        body = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
        usual = {"Content-Type": "application/json", "Content-Length": len(body)}
        self._start(reply.status, {**usual, **reply.headers})
        self.wfile.write(body)

    def _stream(self, steps):
        self._start(200, {"Content-Type": "text/event-stream", "Transfer-Encoding": "chunked"})
        for step in steps:
            if step is None:
                self.close_connection = True
                return
            if isinstance(step, threading.Event):
                assert step.wait(30)
                continue
            if not isinstance(step, bytes):
                data = step if isinstance(step, str) else json.dumps(step, ensure_ascii=False)
                step = f"data: {data}\n\n".encode()
            self.wfile.write(b"%x\r\n%b\r\n" % (len(step), step))
        self.wfile.write(b"0\r\n\r\n")

    def log_message(self, *_):
        pass
