"""Whether an entry in a chat proves that a file's text went in."""

from typing import Literal

from seeit.chats.events import FileEvent
from seeit.ignore.access import AccessResult
from seeit.workspace.files import modified
from seeit.workspace.workspace import Workspace

Certainty = Literal["certain", "likely", "possible", "unproven", "none"]


def certainty_of(event: FileEvent, access_result: AccessResult, workspace: Workspace) -> Certainty:
    """`unproven` is a request that the block should have refused, and whose result is not recorded."""
    is_blocked = access_result.access == "blocked"
    if event.outcome == "requested":
        return "unproven" if is_blocked else "likely"
    if event.outcome != "entered":
        return "possible" if event.outcome == "possible" else "none"
    # A mention of a blocked file should have been refused, unless its lines were found or the block is newer.
    is_unseen_mention = event.via == "mention" and not event.total_lines
    if is_blocked and is_unseen_mention and event.time and (rule_file := access_result.reasons[0].file):
        written = modified(workspace.absolute(rule_file))
        if written is not None and written < event.time:
            return "unproven"
    return "likely" if event.evidence == "estimated" else "certain"
