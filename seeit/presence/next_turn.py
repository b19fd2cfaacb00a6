"""Which files the next turn mentions."""

from collections.abc import Sequence

from seeit.assistants.base import Assistant
from seeit.chats.events import WHOLE_FILE, Sighting
from seeit.chats.mentions import mentions_in
from seeit.ignore.access import Judge
from seeit.ignore.walk import Catalogue
from seeit.model import listed
from seeit.presence.what_if import Stated
from seeit.workspace.tree import split
from seeit.workspace.typed_paths import label_for, tidy


class Mentions:
    def __init__(
        self, judge: Judge, assistant: Assistant, catalogue: Catalogue, asked: Sequence[str]
    ) -> None:
        self._judge = judge
        self._workspace = judge.workspace
        self._assistant = assistant
        self._catalogue = catalogue
        self._asked = asked

    def sightings(self, stated: Stated) -> list[Sighting]:
        paths = [self._label(typed) for typed in stated.mentions]
        paths += filter(None, map(self._resolve, mentions_in(stated.prompt or "")))
        return [self._sighting(path) for path in dict.fromkeys(paths)]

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
            return from_root + "/" * mention.endswith("/")
        asked = [path for path in self._asked if split(path)[1] == mention]
        owners = sorted({*self._catalogue.named(mention), *filter(workspace.tree.kind, asked)})
        if len(owners) > 1:
            workspace.remark(f"@{mention} is no mention, as several files have that name: {listed(owners)}")
            return None
        return next(iter(owners or self._rules_named(mention) or asked), None)

    def _rules_named(self, name: str) -> list[str]:
        instructions = self._assistant.instructions
        found = instructions.find(self._judge, ()) if instructions else ()
        return [
            path
            for path in found
            if split(path)[1].rpartition(".")[0] == name and self._workspace.tree.kind(path)
        ]

    def _sighting(self, path: str) -> Sighting:
        kind = self._workspace.tree.kind(path.rstrip("/"))
        if kind == "folder" or path.endswith("/"):
            return Sighting(path and path.rstrip("/") + "/", "folder", "named", evidence="stated")
        if self._judge.refuses_mention(path):
            return Sighting(path, "mention", "refused", evidence="stated")
        return Sighting(path, "mention", lines=WHOLE_FILE, evidence="stated")
