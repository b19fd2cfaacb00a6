"""Whether an entry in a chat proves that a file's text went in."""

from typing import Literal

from seeit.chats.events import Sighting
from seeit.ignore.access import Ruling
from seeit.workspace.files import modified
from seeit.workspace.workspace import Workspace

Proof = Literal["certain", "likely", "possible", "unproven", "none"]


def proof_of(sighting: Sighting, ruling: Ruling, workspace: Workspace) -> Proof:
    """`unproven` is a request that the block should have refused, and whose result is not recorded."""
    is_blocked = ruling.access == "blocked"
    if sighting.outcome == "requested":
        return "unproven" if is_blocked else "likely"
    if sighting.outcome != "entered":
        return "possible" if sighting.outcome == "possible" else "none"
    if is_blocked and sighting.via == "mention" and sighting.time and (rule_file := ruling.reasons[0].file):
        written = modified(workspace.absolute(rule_file))
        if written is not None and written < sighting.time:
            return "unproven"
    return "certain"
