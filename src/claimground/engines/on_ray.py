"""Apply a function to a stream of items as Ray Data jobs, one for each window of the stream."""

import os
import pickle
from collections.abc import Callable, Iterator
from itertools import count
from typing import Any

from claimground.engines.chunks import (
    KEEP_DYING,
    Chunk,
    Work,
    apply,
    limit_threads,
    pickled,
    take,
    unpickled,
)
from claimground.engines.ray_session import gist, ray_session
from claimground.errors import Unavailable

_WINDOW_BYTES = 64_000_000  # of items for each actor
_LARGEST_WINDOW = 2_000_000_000
_LARGEST_CHUNK = 1000
_TRIES = 6


class _Actor:
    def __init__(self, recipe: bytes, relay: Any) -> None:
        from claimground.engines.ray_relay import connect

        os.environ.update({**limit_threads(1), **os.environ})  # an actor has one core
        connect(relay)
        self._work, self._relay = unpickled(recipe), relay

    def __call__(self, block: Any) -> Any:
        import ray

        (row,) = block.to_pylist()
        if ray.get(self._relay.attempt.remote(row["number"])) > _TRIES:
            return _block(row["number"], Chunk([], Unavailable(KEEP_DYING)))
        return _block(row["number"], apply(self._work, pickle.loads(row["chunk"])))


def map_on_ray(
    make_worker: Callable[[], Work], items: Iterator[Any], workers: int | None
) -> Iterator[Any]:
    recipe = pickled(make_worker)
    with ray_session(workers):
        import ray

        from claimground.engines.ray_relay import relaying

        actors = workers or max(1, int(ray.cluster_resources().get("CPU", 0)))
        try:
            with relaying() as relay:
                for blocks in _windows(items, actors):
                    for result in _job(blocks, min(actors, len(blocks)), recipe, relay):
                        yield from pickle.loads(result).unpacked()
        except ray.exceptions.RayError as error:
            raise Unavailable(f"the Ray job failed: {gist(error)}") from None


def _windows(items: Iterator[Any], actors: int) -> Iterator[list[Any]]:
    """Chunks grow with their number, so that few items are spread out and many cost little."""
    numbers = count()
    while True:
        blocks, taken, room = [], 0, min(actors * _WINDOW_BYTES, _LARGEST_WINDOW)
        while room > 0 and (chunk := take(items, min(1 + taken // (8 * actors), _LARGEST_CHUNK))):
            blocks.append(_block(next(numbers), chunk))
            taken += len(chunk.values)
            room -= blocks[-1].nbytes
        if not blocks:
            return
        yield blocks


def _block(number: int, chunk: Chunk) -> Any:
    import pyarrow

    content = pyarrow.array([pickled(chunk)], pyarrow.large_binary())
    return pyarrow.table({"number": [number], "chunk": content})


def _job(blocks: list[Any], actors: int, recipe: bytes, relay: Any) -> Iterator[bytes]:
    import ray.data

    dataset = ray.data.from_blocks(blocks)
    blocks.clear()  # Ray's object store has them now
    dataset.context.execution_options.preserve_order = True
    dataset.context.enable_progress_bars = False
    dataset.context.raise_original_map_exception = True
    results = dataset.map_batches(
        _Actor,
        fn_constructor_args=(recipe, relay),
        batch_size=None,
        batch_format="pyarrow",
        compute=ray.data.ActorPoolStrategy(size=actors),
        num_cpus=1,
    )
    for block in results.iter_batches(batch_size=None, batch_format="pyarrow"):
        yield from block["chunk"].to_pylist()
