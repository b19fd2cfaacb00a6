"""Work on other cores. Python runs one thread at a time, so only a process can help.

A child is only a shortcut. What it fails to deliver, the parent does itself, and so meets the same error.
"""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import islice
from typing import Any, BinaryIO, TypeVar

T = TypeVar("T")
R = TypeVar("R")
_ITEMS_AT_ONCE = 200
_MOST_PROCESSES = 8


def usable_cores() -> int:
    """Forking is sound only on Linux, and only while no other thread can hold a lock."""
    if sys.platform != "linux" or threading.active_count() > 1:
        return 1
    return min(len(os.sched_getaffinity(0)), _MOST_PROCESSES)


def read_ahead(items: Iterator[T]) -> Iterator[T]:
    """Some first `items`, made by a child: all of them if all goes well, and none with one core."""
    if usable_cores() > 1:
        batches = iter(lambda: list(islice(items, _ITEMS_AT_ONCE)), [])
        with _made_by_a_child(batches) as delivered:
            for batch in delivered:
                yield from batch


def map_on_all_cores(work: Callable[[T], R], items: Sequence[T], *, least_for_a_core: int) -> list[R]:
    """`[work(item) for item in items]`. What `work` changes besides its result may be lost."""
    cores = max(min(usable_cores(), len(items) // least_for_a_core), 1)

    def share(number: int) -> list[R]:
        return [work(item) for item in items[number::cores]]

    with ExitStack() as children:
        others = [
            children.enter_context(_made_by_a_child(map(share, [number]))) for number in range(1, cores)
        ]
        shares = [share(0)]
        shares += (next(delivered, []) or share(number) for number, delivered in enumerate(others, start=1))
    return [shares[index % cores][index // cores] for index in range(len(items))]


@contextmanager
def _made_by_a_child(items: Iterator[T]) -> Iterator[Iterator[T]]:
    import pickle

    reading, writing = os.pipe()
    with open(reading, "rb") as source, open(writing, "wb") as sink:
        child = None
        with suppress(OSError):
            child = os.fork()
        if child == 0:
            try:
                source.close()
                for item in items:
                    pickle.dump(item, sink)
                    sink.flush()
            finally:
                os._exit(0)
        sink.close()
        try:
            yield _unpickled(source)
        finally:
            if child:
                os.kill(child, signal.SIGKILL)
                os.waitpid(child, 0)


def _unpickled(source: BinaryIO) -> Iterator[Any]:
    import pickle

    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            yield pickle.load(source)
