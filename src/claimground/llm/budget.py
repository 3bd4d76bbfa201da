"""What a model has cost so far, and the caps on it."""

import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from claimground.errors import Unavailable
from claimground.llm.calls import Call, Cost


class Spent(Unavailable):
    """A cap is reached."""


class Budget:
    def __init__(
        self,
        max_calls: int | None,
        max_cost: float | None,
        price: tuple[float, float] | None = None,
        earlier: Iterable[Call] = (),
    ) -> None:
        self.spent = Cost().plus(earlier)
        self._max_calls, self._max_cost, self._price = max_calls, max_cost, price
        self._begun = self.spent.calls
        self._lock = threading.Lock()

    @contextmanager
    def allow(self) -> Iterator[None]:
        """Holds one call's place under the caps, and gives it back if the call fails."""
        with self._lock:
            if self._max_calls is not None and self._begun >= self._max_calls:
                raise Spent(f"the cap on model calls, {self._max_calls}, is reached")
            if self._max_cost is not None:
                if self.spent.dollars is None:
                    raise Spent("the server reports no cost, so a cap on it needs --price")
                if self.spent.dollars >= self._max_cost:
                    raise Spent(f"the cap on cost, ${self._max_cost:g}, is reached")
            self._begun += 1
        try:
            yield
        except BaseException:
            with self._lock:
                self._begun -= 1
            raise

    def charge(self, call: Call) -> Call:
        sent, received = call.prompt_tokens, call.completion_tokens
        if call.dollars is None and self._price and sent is not None and received is not None:
            call = replace(call, dollars=(sent * self._price[0] + received * self._price[1]) / 1e6)
        with self._lock:
            self.spent = self.spent.plus([call])
        return call
