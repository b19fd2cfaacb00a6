"""What an assistant sends without any tool. This needs its whole model, so only a prompt or a start asks."""

import os

from seeit.assistants import assistant_named
from seeit.assistants.chats.chat import mentions_in
from seeit.assistants.ways import ways_to
from seeit.core import limits
from seeit.core.cache import cache_path
from seeit.core.tree import is_outside
from seeit.core.words import named
from seeit.secrets.guard.key_map import KeyMap


class Sending:
    def __init__(self, assistant: str, key_map: KeyMap) -> None:
        self._map = key_map
        # An assistant's rules and instruction files are those of the folder in which it was started.
        workspace = key_map.workspace
        start = workspace.folder_label(os.path.realpath(workspace.environment.cwd))
        self._workspace = workspace.started_in(start) if start else workspace
        self.resolver = assistant_named(assistant).resolver(self._workspace)

    def label(self, path: str) -> str:
        """Turns a label of the key map into one of the resolver."""
        return self._workspace.relabelled(path, self._map.workspace)

    def mentioned(self, prompt: str) -> list[str]:
        """The files that a prompt mentions, and that the assistant does not refuse to attach."""
        workspace = self._workspace
        # A mention may end in a range of lines, such as `#L10-20`.
        words = {form for word in mentions_in(prompt) for form in (word, word.partition("#")[0])}
        paths = (
            os.path.join(workspace.root, workspace.environment.expand_home(word)) for word in sorted(words)
        )
        files = (os.path.normpath(path) for path in paths if os.path.isfile(path))
        return [
            file for file in files if self.resolver.resolve(workspace.label(file)).channels.mention != "no"
        ]

    def instructions(self) -> list[str]:
        """The instruction files and imports that are sent unasked, at once or when a file is read."""
        instructions = self.resolver.instructions.for_paths(map(self.label, self._map.guides))
        return [
            self._workspace.absolute(path)
            for path, instruction in instructions.items()
            if instruction.when in ("always", "with a matching file")
            and not instruction.is_stopped(path, self.resolver)
        ]


def what_is_open(assistant: str, key_map: KeyMap) -> str:
    """The one line for the user when a chat starts. It is empty if no secret is open."""
    sending = Sending(assistant, key_map)
    inside = (path for path in sorted(key_map.files) if not is_outside(path) and not path.startswith(".git/"))
    secrets = {sending.label(path): path for path in inside if key_map.files[path].is_secret}
    ways = ways_to(sending.resolver, secrets, only_direct=True)
    are_open = [
        path
        for label, path in secrets.items()
        if any(way.way in ("read", "instructions") for way in ways[label])
    ]
    sentences = []
    if are_open:
        title = sending.resolver.assistant.title
        sentences.append(
            f"{title} can read {named(are_open)}. The guard masks keys, and `seeit protect` blocks files."
        )
    if cut := [path for path, entry in key_map.files.items() if entry.is_cut]:
        sentences.append(f"The guard does not know every key in {named(cut)}, because of its limits.")
    if not key_map.is_saved:
        folder = cache_path(key_map.workspace.environment)
        sentences.append(f"The guard cannot write to {folder}, so it is slower and misses some keys.")
    if not key_map.has_every_folder:
        sentences.append(
            f"The guard looks for secret files in only {limits.GUARDED_FOLDERS:,} of the folders."
        )
    return f"seeit: {' '.join(sentences)}" if sentences else ""
