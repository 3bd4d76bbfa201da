"""HTTP for the live sources: pacing, retries, and every failure as `Unavailable`."""

import json
import time
import weakref
from collections.abc import Callable, Mapping
from functools import cached_property
from importlib import metadata
from typing import Any, NamedTuple

import httpx

from claimground.errors import Unavailable
from claimground.facts.sources.live.pace import Pace, paced
from claimground.retrying import retry_after

_ATTEMPTS = 3
_TRANSIENT = frozenset([408, 429, 500, 502, 503, 504])
_REFUSED = frozenset([401, 403])
_PATIENCE = 30.0  # the longest pause, in seconds, that is sat out
_REST = 60.0  # seconds for which a service that keeps failing is left alone
_TIMEOUT = httpx.Timeout(35, connect=10)  # PubChem gives up after 30 s
_LONGEST_REPLY = 60.0  # seconds
_MOST_BYTES = 32_000_000

Query = Mapping[str, str | int]


class Reply(NamedTuple):
    status: int
    headers: Mapping[str, str]
    body: bytes

    def json(self) -> Any:
        return json.loads(self.body)


class Client:
    def __init__(
        self,
        name: str,
        url: str,
        interval: float,
        transport: httpx.BaseTransport | None,
        headers: Mapping[str, str],
        asked_pause: Callable[[Reply], float],
    ) -> None:
        """`asked_pause` reads a service's own way of asking for a pause, in seconds."""
        self.url = url.rstrip("/")
        self._name, self._interval, self._asked_pause = name, interval, asked_pause
        self._service = name, self.url
        self._transport = transport
        self._headers = {"User-Agent": f"claimground/{metadata.version('claimground')}", **headers}

    @cached_property
    def _http(self) -> httpx.Client:
        """Made late, as loading certificates is slow. It follows no redirect, which would carry a
        name or a key to a host that nobody chose."""
        try:
            http = httpx.Client(transport=self._transport, timeout=_TIMEOUT, headers=self._headers)
        except (ImportError, OSError, ValueError, httpx.InvalidURL) as error:
            raise Unavailable(
                f"{self._name} cannot be asked with the environment's proxy or certificate"
                f" settings ({type(error).__name__})"
            ) from None
        if self._transport is None:
            weakref.finalize(self, http.close)
        return http

    def get(self, path: str, query: Query | None = None) -> Reply:
        return self._request("GET", path, 200, params=query)

    def post(self, path: str, form: Query, *, or_status: int = 200) -> Reply:
        return self._request("POST", path, or_status, data=form)

    def _request(self, method: str, path: str, or_status: int, **content: Any) -> Reply:
        for attempt in range(_ATTEMPTS):
            paced(self._service, Pace.wait, self._interval)
            try:
                reply = self._send(method, self.url + path, content)
            except (httpx.InvalidURL, httpx.UnsupportedProtocol):
                raise Unavailable(f"the address set for {self._name} is not an HTTP URL") from None
            except httpx.HTTPError as error:
                # Only the class is named, as the message can quote a header or a password.
                fault = f"{self._name} could not be reached ({type(error).__name__})"
                if isinstance(error, httpx.TimeoutException):
                    break
            else:
                fault = f"{self._name} answered with HTTP {reply.status}"
                pause = max(retry_after(reply.headers), self._asked_pause(reply))
                if pause > _PATIENCE:
                    paced(
                        self._service,
                        Pace.close,
                        pause,
                        f"{self._name} asks for a pause of {pause:.0f} s",
                    )
                elif pause > 0:
                    paced(self._service, Pace.pause, pause)
                if reply.status in (200, or_status):
                    return reply
                if reply.status in _REFUSED:
                    raise paced(
                        self._service,
                        Pace.close,
                        _REST,
                        f"{fault}: it refuses this key or this client",
                    )
                if reply.status not in _TRANSIENT:
                    raise Unavailable(fault)
            paced(self._service, Pace.pause, 0.5 * 2**attempt)
        raise paced(self._service, Pace.close, _REST, fault)

    def _send(self, method: str, url: str, content: Mapping[str, Any]) -> Reply:
        deadline, body = time.monotonic() + _LONGEST_REPLY, bytearray()
        with self._http.stream(method, url, **content) as response:
            for chunk in response.iter_bytes():
                body += chunk
                if len(body) > _MOST_BYTES or time.monotonic() > deadline:
                    raise Unavailable(f"{self._name} sent a reply that did not end")
        return Reply(response.status_code, response.headers, bytes(body))
