"""Apply a function to a stream of items, on this machine's cores or on Ray."""

from collections.abc import Callable, Iterable, Iterator
from enum import StrEnum
from typing import TypeVar

from claimground.errors import InputError

Item = TypeVar("Item")
Result = TypeVar("Result")


class Engine(StrEnum):
    LOCAL = "local"
    RAY = "ray"


def ordered_map(
    make_worker: Callable[[], Callable[[Item], Result]],
    items: Iterable[Item],
    *,
    engine: str = Engine.LOCAL,
    workers: int | None = None,
    if_fatal: Callable[[Item], Result] | None = None,
) -> Iterator[Result]:
    """The result for each item, in order, in bounded memory.

    `make_worker` runs once in each process, so that is where to load a model. It, the items and
    the results must pickle. An exception is raised here, after the results that come before it.

    `workers=1` stays in this process. So does the default, until the work proves worth starting
    one process for each core. The items of a worker that dies are done again. For an item that
    keeps killing local workers, `if_fatal` gives the result; without it, that is `Unavailable`.
    """
    if engine not in tuple(Engine):
        raise InputError(f"unknown engine {engine!r}; it is {' or '.join(Engine)}")
    if workers is not None and workers < 1:
        raise InputError(f"workers must be at least 1, not {workers}")
    if engine == Engine.RAY:
        from claimground.engines.on_ray import map_on_ray

        return map_on_ray(make_worker, iter(items), workers)
    from claimground.engines.local import map_locally

    return map_locally(make_worker, iter(items), workers, if_fatal)
