"""The model server behind the proxy."""

from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from http.cookiejar import CookieJar, DefaultCookiePolicy

import httpx
from starlette.requests import Request

from claimground.errors import InputError
from claimground.server.access import TOKEN_HEADER, holds_token
from claimground.server.limits import Refusal

# These describe one connection, or the proxy's own site.
_OF_THE_HOP = "connection keep-alive te trailer transfer-encoding upgrade content-length"
_NOT_SENT = frozenset(
    f"{_OF_THE_HOP} {TOKEN_HEADER} host accept-encoding expect cookie origin referer "
    "proxy-authorization".split()
)
_NOT_RETURNED = frozenset(
    f"{_OF_THE_HOP} content-encoding date server set-cookie alt-svc etag x-frame-options "
    "x-content-type-options strict-transport-security access-control-allow-origin".split()
)
_TIMEOUT = httpx.Timeout(600, connect=10)


class Upstream:
    def __init__(self, url: str, *, key: str | None = None, token: str | None = None) -> None:
        """`key` is sent for a client that has none. `token` is ours, and is never sent."""
        try:
            self._url = httpx.URL(url)
        except httpx.InvalidURL:
            self._url = httpx.URL()
        if self._url.scheme not in ("http", "https") or not self._url.host:
            raise InputError("--upstream must be a URL such as https://api.openai.com/v1")
        self._base = self._url.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
        self._key, self._token = key, token
        self._client = httpx.AsyncClient(
            timeout=_TIMEOUT,
            limits=httpx.Limits(max_connections=None, max_keepalive_connections=None),
            cookies=CookieJar(DefaultCookiePolicy(allowed_domains=[])),  # clients share this one
        )

    def __str__(self) -> str:
        return f"{self._url.scheme}://{self._url.netloc.decode()}{self._base}"

    @asynccontextmanager
    async def call(self, path: str, request: Request, body: bytes) -> AsyncIterator[httpx.Response]:
        """Sends the client's request on. The reply's body is still to be read."""
        own = self._url.params
        asked = [each for each in request.query_params.multi_items() if each[0] not in own]
        url = self._url.copy_with(path=f"{self._base}/{path}", params=(*own.multi_items(), *asked))
        with reaching():
            async with self._client.stream(
                request.method, url, content=body, headers=self._headers(request)
            ) as response:
                yield response

    def _headers(self, request: Request) -> list[tuple[bytes, bytes]]:
        headers = {
            name: value
            for name, value in request.headers.items()
            if name not in _NOT_SENT and not holds_token(value, self._token)
        }
        if self._key:
            headers.setdefault("authorization", f"Bearer {self._key}")
        return [(name.encode(), value.encode("latin-1")) for name, value in headers.items()]


@contextmanager
def reaching() -> Iterator[None]:
    """The library's own message is left out, since it can hold the URL or a header."""
    try:
        yield
    except httpx.TimeoutException:
        raise Refusal(504, "the upstream did not answer in time") from None
    except httpx.RequestError as error:
        raise Refusal(502, f"the upstream could not be reached: {type(error).__name__}") from None


def returned_headers(response: httpx.Response) -> dict[str, str]:
    pairs = ((name.decode().lower(), value) for name, value in response.headers.raw)
    return {name: value.decode("latin-1") for name, value in pairs if name not in _NOT_RETURNED}
