"""`seeit sources`: everything that is looked for, and what was found."""

from collections.abc import Sequence

from seeit.assistants import open_history
from seeit.assistants.base import Assistant
from seeit.chats.text.evidence import TextEvidence
from seeit.ignore.walk import is_findable, walk
from seeit.model import Source
from seeit.workspace.workspace import Workspace


def sources(workspace: Workspace, assistants: Sequence[Assistant], chat_store: str | None) -> list[Source]:
    for assistant in assistants:
        resolver = assistant.resolver(workspace)
        for batch in walk(resolver.evaluator, "", is_findable):
            for path, meant in assistant.misnamed_among(batch.folder.path, batch.files):
                workspace.record(
                    Source(path, "misnamed", "found", f"never read; its lines belong in {meant}")
                )
        history = open_history(workspace, [assistant], chat_store)
        if current := history.current():
            history.log(current, TextEvidence(resolver))
    return list(workspace.sources.values())
