"""Where the long steps of an update run, and how they show their progress."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from claimground.engines import Engine, ordered_map

Item = TypeVar("Item")
Result = TypeVar("Result")
Progress = Callable[[Sequence[Any], str], Iterable[Any]]
"""Given items and a task's name, yields the items and may show how far it has come."""


def silent(items: Sequence[Any], _task: str) -> Iterable[Any]:
    return items


@dataclass(frozen=True, slots=True)
class Work:
    engine: str = Engine.LOCAL
    workers: int | None = None
    progress: Progress = silent

    def map(
        self,
        function: Callable[[Item], Result],
        items: Iterable[Item],
        if_fatal: Callable[[Item], Result] | None = None,
    ) -> Iterator[Result]:
        return ordered_map(
            lambda: function, items, engine=self.engine, workers=self.workers, if_fatal=if_fatal
        )
