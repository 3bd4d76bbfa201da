"""Where the long steps of an update run, and how they show their progress."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from typing import Any, TypeVar

from claimground.engines import Engine, ordered_map

Item = TypeVar("Item")
Result = TypeVar("Result")
Progress = Callable[[Sequence[Any], str], Iterable[Any]]
"""Given items and a task's name, yields the items and may show how far it has come."""


def silent(items: Sequence[Any], _task: str) -> Iterable[Any]:
    return items


class Work(ExitStack):
    """Its workers end with the block. All its steps share one instance of Ray."""

    def __init__(
        self, engine: str = Engine.LOCAL, workers: int | None = None, progress: Progress = silent
    ) -> None:
        super().__init__()
        self._engine, self._workers, self.progress = engine, workers, progress

    def map(
        self,
        function: Callable[[Item], Result],
        items: Iterable[Item],
        if_fatal: Callable[[Item], Result] | None = None,
    ) -> Iterator[Result]:
        def results() -> Generator[Result, None, None]:
            yield from ordered_map(
                lambda: function,
                items,
                engine=self._engine,
                workers=self._workers,
                if_fatal=if_fatal,
            )

        if self._engine == Engine.RAY:
            from claimground.engines.ray_session import ray_session

            self.enter_context(ray_session(self._workers))
        return self.enter_context(closing(results()))
