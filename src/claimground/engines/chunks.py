"""Items travel to workers in chunks, and an exception keeps its place among the results."""

import pickle
import traceback
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import islice
from typing import Any, NamedTuple

from claimground.errors import InputError

Work = Callable[[Any], Any]

KEEP_DYING = "the worker processes keep dying; if memory is short, use fewer workers"


class Chunk(NamedTuple):
    values: list[Any]
    """Items or results."""
    failure: Exception | None = None
    """What was raised after them."""

    def __bool__(self) -> bool:
        return bool(self.values or self.failure)

    def unpacked(self) -> Iterator[Any]:
        yield from self.values
        if self.failure:
            raise self.failure


def take(source: Iterable[Any], most: int | None = None) -> Chunk:
    values: list[Any] = []
    try:
        values.extend(islice(source, most))
    except Exception as failure:
        return Chunk(values, failure)
    return Chunk(values)


def apply(work: Work, items: Chunk) -> Chunk:
    results = take(work(item) for item in items.unpacked())
    if results.failure:  # a traceback does not pickle
        results.failure.add_note("".join(traceback.format_tb(results.failure.__traceback__)))
    return results


def pickled(value: Any) -> bytes:
    """Lambdas and the classes of the user's script too, which a worker could not import."""
    import cloudpickle

    try:
        return bytes(cloudpickle.dumps(value))
    except (pickle.PicklingError, TypeError) as error:
        raise InputError(f"this cannot be sent to a worker, so use workers=1: {error}") from None


def unpickled(recipe: bytes) -> Work:
    """The worker is made for the first item, so that a failure to make it travels as a result."""
    made = cache(lambda: pickle.loads(recipe)())
    return lambda item: made()(item)


def limit_threads(threads: int) -> dict[str, str]:
    """Variables that hold a worker's native libraries to its share of the cores."""
    libraries = ("CLAIMGROUND", "OMP_NUM", "OPENBLAS_NUM", "RAYON_NUM")
    return {f"{library}_THREADS": str(threads) for library in libraries}
