"""Local worker processes, each driven by a thread of the parent and replaced if it dies.

`multiprocessing` is not used: it would run the user's script again in each worker, and its shared
queue hangs when a worker is killed while it writes.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from claimground.engines import parent
from claimground.engines.chunks import KEEP_DYING, Chunk, Work, limit_threads, pickled, take
from claimground.engines.worker import BROKEN, WORK, Channel
from claimground.errors import Unavailable

_CHUNK_SECONDS = 0.1
_LARGEST_CHUNK = 256
_CHUNKS_AHEAD = 8  # for each worker, so that one slow chunk does not leave the others idle
_TRIES = 3


class _Process:
    def __init__(self, threads: int) -> None:
        path = os.pathsep.join(map(os.path.abspath, sys.path))
        self._child = subprocess.Popen(
            [sys.executable, "-P", "-m", "claimground.engines.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**limit_threads(threads), **os.environ, "PYTHONPATH": path},
            process_group=0,  # out of reach of Ctrl-C
        )
        assert self._child.stdout and self._child.stdin
        self._channel = Channel(self._child.stdout, self._child.stdin)
        self.is_ready = False

    def prepare(self, recipe: bytes) -> None:
        self._channel.receive()
        self.exchange(recipe)
        self.is_ready = True

    def exchange(self, content: bytes) -> bytes:
        self._channel.send(WORK, content)
        while (message := self._channel.receive())[0] != WORK:
            threading.Thread(target=self._answer, args=message, daemon=True).start()
        return message[1]

    def _answer(self, ticket: int, request: bytes) -> None:
        self._channel.send(ticket, parent.answer(request))

    def end(self) -> None:
        self._child.kill()
        with suppress(OSError), self._child:  # closes the pipes, and waits
            pass


class Pool:
    def __init__(self, recipe: bytes, size: int, threads: int, if_fatal: Work | None) -> None:
        self._recipe = recipe
        self._size, self._threads, self._if_fatal = size, threads, if_fatal
        self._chunk_size = 1
        self._processes: dict[int, _Process] = {}
        self._is_closed = False
        self._starting = threading.Lock()

    def map(self, items: Iterator[Any]) -> Iterator[Any]:
        drivers = ThreadPoolExecutor(self._size)
        pending: deque[Future[Chunk]] = deque()
        try:
            while chunk := take(items, self._chunk_size):
                pending.append(drivers.submit(self._run, chunk))
                if chunk.failure:
                    break
                while pending and (pending[0].done() or len(pending) > _CHUNKS_AHEAD * self._size):
                    yield from pending.popleft().result().unpacked()
            while pending:
                yield from pending.popleft().result().unpacked()
        finally:
            with self._starting:
                self._is_closed = True
            for process in list(self._processes.values()):
                process.end()
            drivers.shutdown(wait=False, cancel_futures=True)

    def _run(self, items: Chunk) -> Chunk:
        content = pickled(items)
        for _ in range(_TRIES):
            process = self._own_process()
            try:
                if not process.is_ready:
                    process.prepare(self._recipe)
                reply = process.exchange(content)
            except BROKEN:
                self._processes.pop(threading.get_ident()).end()
            else:
                results, seconds = pickle.loads(reply)
                fitting = int(len(items.values) * _CHUNK_SECONDS / (seconds + 1e-6))
                self._chunk_size = max(1, min(fitting, 4 * len(items.values), _LARGEST_CHUNK))
                return Chunk(*results)
        if process.is_ready and len(items.values) > 1:
            singles = (self._run(Chunk([item])) for item in items.unpacked())
            return take(result for each in singles for result in each.unpacked())
        if process.is_ready and self._if_fatal:
            return take(map(self._if_fatal, items.unpacked()))
        raise Unavailable(KEEP_DYING)

    def _own_process(self) -> _Process:
        with self._starting:
            if self._is_closed:
                raise Unavailable("the run has ended")
            if (thread := threading.get_ident()) not in self._processes:
                self._processes[thread] = _Process(self._threads)
            return self._processes[thread]
