"""A model that stays in the parent process, and answers for all the workers.

Its caps, its limit on concurrent calls and its cost then hold for the whole run, and its key never
travels to another machine.
"""

from typing import Any
from weakref import WeakValueDictionary

from claimground.engines.parent import in_parent
from claimground.llm.model import Model

_LENT: WeakValueDictionary[int, Model] = WeakValueDictionary()


class Borrowed(Model):
    def __init__(self, model: Model) -> None:
        self.name, self.concurrency = model.name, model.concurrency
        self.temperature, self.max_tokens = model.temperature, model.max_tokens
        self._key = id(model)
        _LENT[self._key] = model

    def complete(self, *arguments: Any, **options: Any) -> Any:
        return in_parent(_call, self._key, "complete", arguments, options)

    def sample(self, *arguments: Any, **options: Any) -> Any:
        return in_parent(_call, self._key, "sample", arguments, options)


def _call(key: int, method: str, arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
    return getattr(_LENT[key], method)(*arguments, **options)
