"""What is in a file that is not blocked. Its text is measured and searched, never shown."""

from seeit.assistants.base import Assistant
from seeit.model import Reason
from seeit.workspace.files import BINARY_PROBE_BYTES, UnreadableError, read_if_possible, regular_size
from seeit.workspace.tree import split


def content_reasons(file: str, assistant: Assistant) -> tuple[Reason, ...]:
    if assistant.content_limit is None:
        return ()
    try:
        size = regular_size(file)
    except UnreadableError as error:
        return (Reason("content", "limits", "observed", f"cannot be read: {error}"),)
    limit = size and assistant.content_limit(split(file)[1], size, read_if_possible(file, BINARY_PROBE_BYTES))
    return (Reason("content", "limits", "reported", limit),) if limit else ()


def line_count(file: str) -> int | None:
    data = read_if_possible(file)
    return data.count(b"\n", 0, -1) + 1 if data else None
