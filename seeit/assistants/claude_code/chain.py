"""A chat file is a tree of records. One chain through it is the conversation."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from seeit.chats.events import Event
from seeit.parsers.records import text, texts


class Node(NamedTuple):
    """What is kept of a record once its text has been dealt with."""

    parent: str
    events: tuple[Event, ...]
    # The reply that it is a part of; for a tool's result, the reply that made the call.
    reply: str
    call_id: str
    is_sidechain: bool
    is_progress: bool
    # For a compaction: its `compactMetadata`.
    compaction: dict[str, Any] | None


def conversation_of(nodes: dict[str, Node]) -> set[str]:
    """The chain back from the last record, and the parallel tool calls that branch off it."""
    order = list(nodes)
    chain: set[str] = set()
    index = len(order) - 1
    while index >= 0 and nodes[order[index]].is_progress:
        index -= 1
    uuid = order[index] if index >= 0 else ""
    previous: dict[str, str] = {}
    while uuid and uuid not in chain:
        chain.add(uuid)
        node = nodes[uuid]
        if node.parent in nodes and node.parent not in chain:
            uuid = node.parent
        elif node.parent or node.compaction is not None:
            # A parent can be missing, and the record before it in the file then stands in.
            previous = previous or dict(zip(order[1:], order, strict=False))
            uuid = previous.get(uuid, "")
    replies = {nodes[each].reply for each in chain} - {""}
    chain.update(each for each, node in nodes.items() if node.reply in replies)
    return chain


def compacted(conversation: Iterable[str], nodes: dict[str, Node]) -> set[str]:
    """The records that some compaction replaced."""
    lost: set[str] = set()
    remaining: list[str] = []
    for uuid in conversation:
        if (metadata := nodes[uuid].compaction) is not None:
            spared = _preserved(metadata, remaining)
            lost.update(each for each in remaining if each not in spared)
            remaining = [each for each in remaining if each in spared]
        remaining.append(uuid)
    return lost


def _preserved(metadata: dict[str, Any], order: list[str]) -> set[str]:
    head, tail = (text(metadata, "preservedSegment", end) for end in ("headUuid", "tailUuid"))
    segment = order[order.index(head) : order.index(tail) + 1] if head in order and tail in order else []
    return {*segment, *texts(metadata, "preservedMessages", "uuids")}
