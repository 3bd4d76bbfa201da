"""Decide whether to work in this process or to start others, and how many."""

import time
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from itertools import chain
from typing import Any

from claimground.engines.chunks import Work, pickled, take
from claimground.errors import InputError

_ALONE_SECONDS = 1.0
_ALONE_ITEMS = 3  # the first alone says little, as it loads what the others need
_MOST_AHEAD = 5000


def map_locally(
    make_worker: Callable[[], Work],
    items: Iterator[Any],
    workers: int | None,
    if_fatal: Work | None,
) -> Iterator[Any]:
    recipe = None
    if workers in (None, 1):
        work = make_worker()
        if workers is None:
            if (rest := (yield from _begin_alone(work, items))) is None:
                return
            items = rest
            with suppress(InputError):  # what cannot travel stays here, as nobody asked for workers
                recipe, workers = pickled(make_worker), _affordable()
        if workers in (None, 1):
            yield from (work(item) for item in items)
            return
        del work
    from loky import cpu_count

    from claimground.engines.pool import Pool

    assert workers
    threads = max(1, cpu_count() // workers)
    yield from Pool(recipe or pickled(make_worker), workers, threads, if_fatal).map(items)


def _begin_alone(work: Work, items: Iterator[Any]) -> Generator[Any, None, Iterator[Any] | None]:
    """Returns the items that are left, if they would take long enough to repay starting workers."""
    spent, recent = 0.0, 0.0
    for done, item in enumerate(items, 1):
        started = time.perf_counter()
        result = work(item)
        seconds = time.perf_counter() - started
        yield result
        spent += seconds
        # The mean of about the last 50 items, the first of all left out.
        recent += (seconds - recent) / min(done - 1, 50) if done > 1 else 0.0
        if spent >= _ALONE_SECONDS and done >= _ALONE_ITEMS:
            # Each worker would first have to load all that this process has loaded.
            enough = min(int(2 * spent / (recent + 1e-6)), _MOST_AHEAD)
            ahead = take(items, enough)
            if len(ahead.values) == enough:
                return chain(ahead.values, items)
            yield from (work(item) for item in ahead.unpacked())
            break
    return None


def _affordable() -> int:
    """One worker for each core that may be used, or as many as fit in memory at this size."""
    import psutil
    from loky import cpu_count

    fitting = psutil.virtual_memory().available // psutil.Process().memory_info().rss
    return max(1, int(min(cpu_count(), fitting)))
