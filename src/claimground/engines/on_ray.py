"""Apply a function to items as a Ray Data job."""

from collections.abc import Callable, Iterator
from typing import Any

from claimground.engines.chunks import Work
from claimground.errors import Unavailable


def map_on_ray(
    make_worker: Callable[[], Work], items: Iterator[Any], workers: int | None
) -> Iterator[Any]:
    raise Unavailable("the Ray engine is not available yet")
