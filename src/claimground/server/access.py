"""Who may use the server."""

from base64 import b64decode
from contextlib import suppress
from hmac import compare_digest
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers

from claimground.server.limits import Refusal

TOKEN_HEADER = "x-claimground-token"
HEALTH_ROUTES = ("/health", "/healthz")


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host.lower() == "localhost"


def holds_token(header: str, token: str | None) -> bool:
    """Bare, as a bearer token, or as the password that a browser asks for."""
    offered = header.encode("latin-1")
    scheme, _, rest = offered.partition(b" ")
    if scheme.lower() == b"bearer":
        offered = rest.strip()
    elif scheme.lower() == b"basic":
        with suppress(ValueError):
            offered = b64decode(rest).partition(b":")[2]
    return token is not None and compare_digest(offered, token.encode())


def admit(headers: Headers, path: str, token: str | None) -> None:
    """A web page can send requests to loopback, from its own origin or by rebinding its name."""
    host, origin = headers.get("host", "").lower(), headers.get("origin")
    if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
        raise Refusal(403, "requests from another origin are refused")
    if token is None:
        if not is_loopback(_name_in(host)):
            raise Refusal(403, "without a token, the Host must be localhost or a loopback address")
    elif path not in HEALTH_ROUTES and not any(
        holds_token(headers.get(name, ""), token) for name in (TOKEN_HEADER, "authorization")
    ):
        raise Refusal(
            401,
            "send the server's token as a bearer token, or in X-Claimground-Token",
            {"WWW-Authenticate": 'Basic realm="claimground"'},
        )


def _name_in(host: str) -> str:
    with suppress(ValueError):
        return urlsplit(f"//{host}").hostname or ""
    return ""
