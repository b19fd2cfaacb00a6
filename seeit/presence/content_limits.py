"""How much of a file a read can bring in. Its text is measured, never shown."""

from seeit.assistants.base import ContentLimit
from seeit.ignore.access import AccessResult
from seeit.model import Reason
from seeit.presence.conversation import Conversation
from seeit.workspace.files import BINARY_PROBE_BYTES, UnreadableError, read_if_possible, regular_size
from seeit.workspace.tree import split


def with_content_limits(path: str, access: AccessResult, conversation: Conversation) -> AccessResult:
    limit_of, workspace = conversation.assistant.content_limit, conversation.resolver.workspace
    if limit_of is None or access.access == "blocked" or not split(access.target or path)[1]:
        return access
    if not conversation.resolver.may_open(path, access):
        return access
    file = workspace.absolute(path)
    try:
        size = regular_size(file)
        limit = limit_of(split(path)[1], size, read_if_possible(file, BINARY_PROBE_BYTES)) if size else None
    except UnreadableError as error:
        limit = ContentLimit(f"cannot be read: {error}", "observed")
    if limit is None:
        return access
    reason = Reason("content", "limits", limit.evidence, limit.message)
    return access._replace(reasons=(*access.reasons, reason), channels=access.channels.closing(limit.closes))


def has_line(path: str, line: int, access: AccessResult, conversation: Conversation) -> bool:
    """Says so in a notice if the file is too short. One that may not be opened is taken to have it."""
    resolver, workspace = conversation.resolver, conversation.resolver.workspace
    total = line_count(workspace.absolute(path)) if resolver.may_open(path, access) else None
    if total is None or line <= total:
        return True
    workspace.add_notice(f"{path} ends at line {total:,}, so it has no line {line:,}")
    return False


def line_count(file: str) -> int | None:
    data = read_if_possible(file)
    return data.count(b"\n", 0, -1) + 1 if data else None
