"""How much of a file a read can bring in. Its text is measured, never shown."""

from seeit.ignore.access import AccessResult, is_guarded
from seeit.model import Reason
from seeit.presence.conversation import Conversation
from seeit.workspace.files import BINARY_PROBE_BYTES, UnreadableError, read_if_possible, regular_size
from seeit.workspace.tree import split


def content_limits(path: str, access: AccessResult, conversation: Conversation) -> tuple[Reason, ...]:
    limit_of = conversation.assistant.content_limit
    if limit_of is None or access.access == "blocked" or not split(access.target or path)[1]:
        return ()
    workspace = conversation.resolver.workspace
    if workspace.names_only and is_guarded(path, access):
        return ()
    file = workspace.absolute(path)
    try:
        size = regular_size(file)
    except UnreadableError as error:
        return (Reason("content", "limits", "observed", f"cannot be read: {error}"),)
    limit = size and limit_of(split(path)[1], size, read_if_possible(file, BINARY_PROBE_BYTES))
    return (Reason("content", "limits", "reported", limit),) if limit else ()


def line_count(file: str) -> int | None:
    data = read_if_possible(file)
    return data.count(b"\n", 0, -1) + 1 if data else None
