"""A scripted OpenAI-compatible server on the loopback interface."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, NamedTuple

from claimground.llm.model import Model


class Raw(NamedTuple):
    """A reply sent as it is. Status 0 drops the connection."""

    status: int
    body: Any = b""
    headers: dict = {}


def choice(content, finish="stop", **fields):
    return {"finish_reason": finish, "message": {"role": "assistant", "content": content, **fields}}


def completion(*choices, **usage):
    usage = {"prompt_tokens": 20, "completion_tokens": 10, **usage}
    return Raw(200, {"model": "scripted-2027", "choices": choices, "usage": usage})


def cut_off(content):
    return completion(choice(content, "length"))


def fault(status, message, headers=None, **fields):
    return Raw(status, {"error": {"message": message, **fields}}, headers or {})


def items(*entries):
    return json.dumps({"items": entries})


def data_in(request):
    """What a structured task was given."""
    return json.loads(request["messages"][-1]["content"])


class ChatServer(ThreadingHTTPServer):
    """Plays its steps in turn and then repeats the last.

    A step is a text, a list of texts (several choices), a `Raw`, or a function from the request to
    any of these.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.steps, self.requests, self.keys = [], [], []
        self.lock = threading.Lock()

    def play(self, *steps, **settings):
        self.steps, self.requests = list(steps), []
        return Model("scripted", base_url=self.url, **settings)

    @property
    def options(self):
        return ["--model", "scripted", "--base-url", self.url]

    @property
    def prompts(self):
        return [request["messages"][-1]["content"] for request in self.requests]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request, server = (
            json.loads(self.rfile.read(int(self.headers["Content-Length"]))),
            self.server,
        )
        with server.lock:
            server.requests.append(request)
            server.keys.append(self.headers["Authorization"])
            step = server.steps.pop(0) if len(server.steps) > 1 else server.steps[0]
        reply = step(request) if callable(step) else step
        if self.path != "/v1/chat/completions":
            reply = Raw(404, b"404 page not found")
        elif not isinstance(reply, Raw):
            reply = completion(*map(choice, [reply] if isinstance(reply, str) else reply))
        if reply.status:
            body = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
            with suppress(ConnectionError):
                self.send_response(reply.status)
                for name, value in {**reply.headers, "Content-Length": len(body)}.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def serving(server):
    with server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
