"""Every paid call is stored as it ends, and counted against the study's one budget."""

import threading
from collections.abc import Callable
from typing import Any

from claimground.llm.budget import Budget, Spent
from claimground.llm.cache import Keeper, key_of, packed, unpacked
from claimground.llm.calls import Call, Request
from claimground.study.questions import digest
from claimground.study.store import Store


class Journal:
    def __init__(self, store: Store, max_calls: int | None, max_cost: float | None) -> None:
        self._store = store
        self.budget = Budget(max_calls, max_cost, earlier=map(unpacked, store.bodies("call")))
        self.closed = threading.Event()
        """Once set, nothing more is paid for."""

    def keeper(self, *scope: Any) -> Keeper:
        """Within a scope, a request that comes again gets the reply that it had."""

        def keep(model: str, request: Request, drawn: int, pay: Callable[[], Call]) -> Call:
            key = digest([scope, key_of(model, request, drawn)])
            if stored := self._store.get("call", key):
                return unpacked(stored, request)
            if self.closed.is_set():
                raise Spent("the run was stopped")
            with self.budget.allow():
                call = self.budget.charge(pay())
            self._store.put("call", key, packed(call))
            return call

        return keep
