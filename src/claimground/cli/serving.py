"""`serve` and `mcp`."""

import os
from enum import StrEnum
from typing import Annotated, Any

import typer

from claimground.cli.verifier_options import takes_verifier
from claimground.extras import needing


class ProxyMode(StrEnum):
    ANNOTATE = "annotate"
    FIX = "fix"
    REFUSE = "refuse"


@takes_verifier
def serve(
    upstream: Annotated[
        str | None,
        typer.Option(
            envvar="CLAIMGROUND_UPSTREAM",
            metavar="URL",
            help="The OpenAI-compatible API whose answers to check.",
        ),
    ] = None,
    mode: Annotated[
        ProxyMode, typer.Option(help="What the proxy does with a flagged answer.")
    ] = ProxyMode.ANNOTATE,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8765,
    host: Annotated[str, typer.Option(help="Any but loopback needs a token.")] = "127.0.0.1",
    token: Annotated[
        str | None, typer.Option(envvar="CLAIMGROUND_TOKEN", help="What clients must send.")
    ] = None,
    verifier: Any = None,
) -> None:
    """Serve the review page, the HTTP API and, with --upstream, a checking proxy."""
    with needing("serve"):
        from claimground.server.app import claim_port, make_app, run
        from claimground.server.proxy.upstream import Upstream
        from claimground.server.service import Service

    token, key = (token or "").strip() or None, os.environ.get("CLAIMGROUND_UPSTREAM_KEY", "")
    behind = Upstream(upstream, key=key.strip(), token=token) if upstream else None
    with claim_port(host, port, token) as bound:
        service = Service(verifier)
        service.warm_up(with_corpus=True)
        app = make_app(service, behind, mode.value, token)
        bound.listen()
        address = f"http://{f'[{host}]' if ':' in host else host}:{bound.getsockname()[1]}"
        typer.echo(f"claimground: review page and API at {address}", err=True)
        if behind:
            typer.echo(f"claimground: proxy at {address}/v1 ({mode} mode) for {behind}", err=True)
        run(app, bound)


@takes_verifier
def mcp(verifier: Any = None) -> None:
    """Offer check, fix, lookup and search as MCP tools, on standard input and output."""
    with needing("serve"):
        from claimground.server.service import Service
        from claimground.server.tools import make_server

    service = Service(verifier)
    service.warm_up(with_corpus=False)  # a client gives the handshake only seconds
    make_server(service).run()
