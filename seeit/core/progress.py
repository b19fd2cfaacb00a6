"""How long work says what it is doing. The command line listens; without a listener, nothing happens."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")
# It is given what is being done, how many steps of that are done, and how many there are. 0 means unknown.
Listener = Callable[[str, int, int], None]

_listeners: list[Listener] = []


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    _listeners.append(listener)
    try:
        yield
    finally:
        _listeners.remove(listener)


def report(activity: str, done: int = 0, total: int = 0) -> None:
    """Says what is being done, such as "Searching chats". It is cheap enough to call at every step."""
    for listener in _listeners:
        listener(activity, done, total)


def reporting(activity: str, items: Collection[T]) -> Iterator[T]:
    """Goes through some items, and reports each as one step."""
    for done, item in enumerate(items):
        report(activity, done, len(items))
        yield item
