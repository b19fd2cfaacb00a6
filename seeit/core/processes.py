"""Work in other processes. Python runs one thread at a time, so only a process can use another core."""

import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, BinaryIO, TypeVar

from seeit.core import progress

T = TypeVar("T")
R = TypeVar("R")
_MOST_PROCESSES = 8
# A share's number is one byte.
_MOST_SHARES = 256


def usable_cores() -> int:
    """How many cores to use. Forking is safe only on Linux, and only with no other thread running."""
    if sys.platform != "linux" or threading.active_count() > 1:
        return 1
    return min(len(os.sched_getaffinity(0)), _MOST_PROCESSES)


def map_on_all_cores(
    work: Callable[[T], R], items: Sequence[T], *, least_for_a_core: int, activity: str = ""
) -> list[R]:
    """`[work(item) for item in items]` on several cores. Side effects of `work` may be lost.

    What a child fails to deliver, the parent does itself, and so meets the same error.
    With an `activity`, it reports its progress.
    """
    cores = min(usable_cores(), len(items) // least_for_a_core)
    if cores <= 1:
        return [work(item) for item in (progress.reporting(activity, items) if activity else items)]
    size = len(items) // _MOST_SHARES + 1
    shares = [items[start : start + size] for start in range(0, len(items), size)]

    def results_of(number: int) -> list[R]:
        if activity:
            progress.report(activity, number * size, len(items))
        return [work(item) for item in shares[number]]

    with _queue_of_numbers(len(shares)) as queue, ExitStack() as children:
        # Shares are unequal, so each process takes the next when it is free.
        taken = ((number, results_of(number)) for number in queue)
        others = [children.enter_context(_made_by_a_child(taken)) for _ in range(1, cores)]
        done = dict(taken)
        for delivered in others:
            done.update(delivered)
    return [result for number in range(len(shares)) for result in done.get(number) or results_of(number)]


def made_in_time(work: Callable[[], bytes], seconds: int) -> bytes | None:
    """What some work gives in a process of its own. None if that crashes, or does not end in time."""
    if sys.platform == "win32":
        return work()
    import signal

    reading, writing = os.pipe()
    with open(reading, "rb") as source, open(writing, "wb") as sink:
        if (child := os.fork()) == 0:
            try:
                signal.alarm(seconds)
                sink.write(work())
                sink.flush()
                os._exit(0)
            finally:
                os._exit(1)
        sink.close()
        result = source.read()
    _, status = os.waitpid(child, 0)
    return None if status else result


@contextmanager
def _queue_of_numbers(count: int) -> Iterator[Iterator[int]]:
    """A queue that processes share through a pipe. Each number goes to exactly one of them."""
    reading, writing = os.pipe()
    with open(writing, "wb") as sink:
        sink.write(bytes(range(count)))
    with open(reading, "rb", buffering=0) as source:
        yield map(ord, iter(lambda: source.read(1), b""))


@contextmanager
def _made_by_a_child(items: Iterator[T]) -> Iterator[Iterator[T]]:
    import pickle
    import signal

    reading, writing = os.pipe()
    with open(reading, "rb") as source, open(writing, "wb") as sink:
        child = None
        with suppress(OSError):
            child = os.fork()
        if child == 0:
            try:
                source.close()
                # The parent reads only when its own work is done, so an early write would have to wait.
                sink.write(b"".join(map(pickle.dumps, items)))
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
