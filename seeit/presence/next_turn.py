"""Which files the next turn mentions."""

from collections.abc import Sequence

from seeit.assistants.base import Assistant
from seeit.assistants.instructions import InstructionFiles
from seeit.chats.events import WHOLE_FILE, FileEvent
from seeit.chats.mentions import mentions_in
from seeit.ignore.access import AccessResolver
from seeit.ignore.searchable import SearchableFiles
from seeit.presence.what_if import WhatIf
from seeit.words import listed
from seeit.workspace.tree import split
from seeit.workspace.typed_paths import label_for, tidy


class MentionResolver:
    """Turns `--mention` and the `@` words of `--prompt` into events."""

    def __init__(
        self,
        resolver: AccessResolver,
        assistant: Assistant,
        searchable: SearchableFiles,
        asked: Sequence[str],
    ) -> None:
        self._resolver = resolver
        self._workspace = resolver.workspace
        self._assistant = assistant
        self._searchable = searchable
        self._asked = asked

    def file_events(self, what_if: WhatIf) -> list[FileEvent]:
        paths = [self._meant(typed) for typed in what_if.mentions]
        paths += filter(
            None, map(self._resolve, mentions_in(what_if.prompt or "", self._assistant.reserved_mentions))
        )
        return [self._file_event(path) for path in dict.fromkeys(paths)]

    def _meant(self, typed: str) -> str:
        """A path that does not exist may be the end of one that does."""
        workspace, label = self._workspace, self._label(typed)
        if workspace.tree.kind(label.rstrip("/")) or not label:
            return label
        owners = self._searchable.ending_in(tidy(typed, workspace.environment, workspace.root))
        if len(owners) == 1:
            return owners[0]
        others = f"; these paths end so: {listed(owners)}" if owners else ""
        workspace.add_notice(f"--mention: there is no {label}, so it is taken for a new file{others}")
        return label

    def _label(self, typed: str) -> str:
        return label_for(tidy(typed, self._workspace.environment, self._workspace.root), self._workspace)

    def _resolve(self, mention: str) -> str | None:
        """A path from the root, one from the current folder, a name that one file has, or a rule's name."""
        workspace = self._workspace
        mention = tidy(mention, workspace.environment, workspace.root).replace("\0", "") or "\\"
        from_root = label_for(workspace.absolute(mention), workspace)
        for path in (from_root, self._label(mention)):
            if workspace.tree.kind(path.rstrip("/")) or (path in self._asked and "/" in mention):
                return path
        if "/" in mention:
            if len(owners := self._searchable.named(mention)) == 1:
                return owners[0]
            return f"{from_root}/" if mention.endswith("/") else from_root
        asked = [path for path in self._asked if split(path)[1] == mention]
        owners = sorted({*self._searchable.named(mention), *filter(workspace.tree.kind, asked)})
        if len(owners) > 1:
            workspace.add_notice(
                f"@{mention} is no mention, as several files have that name: {listed(owners)}"
            )
            return None
        return next(iter(owners or self._rules_named(mention) or asked), None)

    def _rules_named(self, name: str) -> list[str]:
        found = InstructionFiles(self._resolver, self._assistant).for_paths(())
        return [path for path in found if split(path)[1].rpartition(".")[0] == name]

    def _file_event(self, path: str) -> FileEvent:
        kind = self._workspace.tree.kind(path.rstrip("/"))
        if kind == "folder" or path.endswith("/"):
            return FileEvent(path and path.rstrip("/") + "/", "folder", "named", evidence="stated")
        if self._resolver.resolve(path).channels.mention == "no":
            return FileEvent(path, "mention", "refused", evidence="stated")
        return FileEvent(path, "mention", lines=WHOLE_FILE, evidence="stated")
