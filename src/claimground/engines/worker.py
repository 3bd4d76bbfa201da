"""A local worker: a new interpreter that talks to its parent over standard input and output."""

import os
import pickle
import signal
import threading
import time
from collections import defaultdict
from contextlib import suppress
from queue import SimpleQueue
from typing import IO

from claimground.engines import parent
from claimground.engines.chunks import apply, pickled, unpickled

WORK = 0
"""The ticket of chunks and their results. Any other is that of a thread's call to the parent."""
BROKEN = (EOFError, OSError, ValueError, pickle.UnpicklingError)


class Channel:
    """Tickets with bytes, so that a message can fail to arrive only if the other end is gone."""

    def __init__(self, incoming: IO[bytes], outgoing: IO[bytes]) -> None:
        self._incoming, self._outgoing = incoming, outgoing
        self._sending = threading.Lock()

    def send(self, ticket: int, content: bytes) -> None:
        with self._sending, suppress(*BROKEN):  # whoever receives will notice
            pickle.dump((ticket, content), self._outgoing)
            self._outgoing.flush()

    def receive(self) -> tuple[int, bytes]:
        message: tuple[int, bytes] = pickle.load(self._incoming)
        return message


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides
    channel = Channel(os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb"))
    os.dup2(2, 1)  # what a library prints must not reach the channel
    inboxes: dict[int, SimpleQueue[bytes]] = defaultdict(SimpleQueue)

    def listen() -> None:
        with suppress(*BROKEN):
            while True:
                ticket, content = channel.receive()
                inboxes[ticket].put(content)
        os._exit(0)  # the parent is gone, however that came about

    def exchange(ticket: int, content: bytes) -> bytes:
        inbox = inboxes[ticket]
        channel.send(ticket, content)
        return inbox.get()

    threading.Thread(target=listen, daemon=True).start()
    parent.connect(lambda request: exchange(threading.get_ident(), request))
    work, reply = unpickled(exchange(WORK, b"")), b""
    while True:
        items = pickle.loads(exchange(WORK, reply))
        started = time.perf_counter()
        results = apply(work, items)
        reply = pickled((results, time.perf_counter() - started))


if __name__ == "__main__":
    main()
