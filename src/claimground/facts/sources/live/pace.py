"""Space the requests to one service, and stop them while it asks to be left alone."""

import threading
import time
from collections.abc import Callable
from typing import Any, TypeVar

from claimground.engines.parent import in_parent
from claimground.errors import Unavailable

Result = TypeVar("Result")


class Pace:
    def __init__(self) -> None:
        self._turn = threading.Lock()
        self._state = threading.Lock()
        self._next = 0.0
        self._closed_until = 0.0
        self._reason = ""

    def wait(self, interval: float) -> None:
        """Return when a request may go. The next may go `interval` seconds later."""
        with self._turn:
            while True:
                with self._state:
                    now = time.monotonic()
                    if now < self._closed_until:
                        raise Unavailable(self._reason)
                    if (pause := self._next - now) <= 0:
                        self._next = now + interval
                        return
                time.sleep(pause)

    def pause(self, seconds: float) -> None:
        """Hold back every thread."""
        with self._state:
            self._next = max(self._next, time.monotonic() + seconds)

    def close(self, seconds: float, reason: str) -> Unavailable:
        """Fail every request for a while, so that an outage costs a batch one wait."""
        with self._state:
            self._closed_until = max(self._closed_until, time.monotonic() + seconds)
            self._reason = reason
        return Unavailable(reason)


_PACES: dict[tuple[str, str], Pace] = {}


def paced(service: tuple[str, str], step: Callable[..., Result], *arguments: Any) -> Result:
    """Calls a method of `Pace`, on the one that belongs to a service's name and URL.

    A service counts the requests of an address. So all verifiers in a process share that pace, and
    so do the workers that the process has started.
    """
    return in_parent(_take, service, step, *arguments)


def _take(service: tuple[str, str], step: Callable[..., Result], *arguments: Any) -> Result:
    return step(_PACES.setdefault(service, Pace()), *arguments)
