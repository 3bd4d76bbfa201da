"""The web application, and the server that runs it."""

import gc
import socket
import sys
from importlib.metadata import version

import uvicorn
from fastapi import FastAPI, Request, Response
from starlette.exceptions import HTTPException

from claimground.errors import InputError
from claimground.server.access import is_loopback
from claimground.server.gate import Gate
from claimground.server.proxy.relay import proxy_routes
from claimground.server.proxy.release import Mode
from claimground.server.proxy.upstream import Upstream
from claimground.server.review import review_routes
from claimground.server.routes import api_routes
from claimground.server.service import Service
from claimground.server.wire import error_body, reply


def make_app(service: Service, upstream: Upstream | None, mode: Mode, token: str | None) -> FastAPI:
    app = FastAPI(
        title="claimground",
        summary="Check what a language model wrote, claim by claim, and repair what is wrong.",
        version=version("claimground"),
        docs_url=None,  # both viewers load scripts from the network
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False},
        exception_handlers={HTTPException: _as_error},
    )
    app.include_router(api_routes(service))
    app.include_router(review_routes(service))
    app.include_router(proxy_routes(service, upstream, mode))
    app.add_middleware(Gate, token=token, metrics=service.metrics)
    return app


async def _as_error(_: Request, error: HTTPException) -> Response:
    return reply(error_body(error.detail), error.status_code, error.headers)


def claim_port(host: str, port: int, token: str | None) -> socket.socket:
    """Bound and not yet listening, so that a port in use is known before the warm-up."""
    if token is None and not is_loopback(host):
        raise InputError(f"--host {host} is open to others, so set CLAIMGROUND_TOKEN or --token")
    try:
        family, kind, protocol, _, address = socket.getaddrinfo(
            "127.0.0.1" if host == "localhost" else host, port, type=socket.SOCK_STREAM
        )[0]
        bound = socket.socket(family, kind, protocol)
        bound.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, sys.platform != "win32")
        bound.bind(address)
    except (OSError, UnicodeError) as error:
        cause = getattr(error, "strerror", None) or "it is not a host's name"
        raise InputError(f"cannot listen on {host}, port {port}: {cause.lower()}") from None
    return bound


def run(app: FastAPI, bound: socket.socket) -> None:
    gc.freeze()  # the references stay for good, and a collection that walks them is a stall
    # While a long check runs, each step of another request waits this long for the interpreter.
    sys.setswitchinterval(0.0005)
    config = uvicorn.Config(
        app,
        log_level="warning",
        access_log=False,  # a query string can hold a key
        server_header=False,
        ws="none",
        timeout_keep_alive=75,  # longer than clients keep a connection, so that they close it
        timeout_graceful_shutdown=10,
    )
    uvicorn.Server(config).run([bound])
