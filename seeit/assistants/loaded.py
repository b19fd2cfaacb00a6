"""One assistant's instruction files and skills in a tree, loaded as paths lead to them."""

from collections.abc import Callable, Iterable
from functools import cached_property

from seeit.assistants.extensions import Extension, ExtensionLoader
from seeit.assistants.instructions import Instruction, InstructionLoader, never
from seeit.core.tree import folders_above, is_outside
from seeit.ignore.access import AccessResolver

# An instruction file's path, its real path, and whether some other file brings it in.
Trigger = tuple[str, str, Callable[[str], bool]]


class InstructionFiles:
    """One assistant's instruction files in a tree. Each folder's are loaded once, when a path leads there."""

    def __init__(
        self, resolver: AccessResolver, load: InstructionLoader | None, extensions: ExtensionLoader | None
    ) -> None:
        self._resolver = resolver
        self._load = load
        self._extensions = extensions
        self._by_folder: dict[str, dict[str, Instruction]] = {}
        self._triggers: dict[str, list[Trigger]] = {}

    def for_paths(self, paths: Iterable[str]) -> dict[str, Instruction]:
        """The instruction files of the root, and of the folders that lead to some paths."""
        inner = (folder for path in paths if not is_outside(path) for folder in folders_above(path))
        found: dict[str, Instruction] = {}
        for folder in dict.fromkeys(["", *inner]):
            for path, instruction in self._in(folder).items():
                if path not in found or found[path].when == "never":
                    found[path] = instruction
        return found

    def triggers_in(self, folder: str) -> list[Trigger]:
        """The instruction files that some file in a folder could bring in."""
        if folder not in self._triggers:
            # Most folders have no instruction file, and so share the list of the nearest folder that has.
            holder = next(above for above in reversed(folders_above(folder)) if not above or self._in(above))
            self._triggers[folder] = (
                self._load_triggers(folder) if holder == folder else self.triggers_in(holder)
            )
        return self._triggers[folder]

    def _load_triggers(self, folder: str) -> list[Trigger]:
        return [
            (path, self._resolver.real_path(path), instruction.is_triggered_by)
            for path, instruction in self.for_paths([folder]).items()
            if instruction.is_triggered_by and not instruction.is_stopped(path, self._resolver)
        ]

    @cached_property
    def extensions(self) -> dict[str, Extension]:
        """The skills, commands and subagents by real path. A listed entry replaces an unlisted one."""
        found = self._extensions(self._resolver.workspace) if self._extensions else ()
        return {
            self._resolver.real_path(extension.path): extension
            for extension in sorted(found, key=lambda extension: not extension.why_not)
        }

    def with_skills(self, paths: Iterable[str]) -> dict[str, Instruction]:
        """The result of `for_paths`, plus the skills that are never listed to the model."""
        unlisted = (extension for extension in self.extensions.values() if extension.why_not)
        return {
            extension.path: never(extension.why_not, is_mistake=extension.is_mistake)
            for extension in unlisted
        } | self.for_paths(paths)

    def _in(self, folder: str) -> dict[str, Instruction]:
        if folder not in self._by_folder:
            own = dict(self._load(self._resolver, folder)) if self._load else {}
            # The target of a symlink is what is sent.
            real = {path: self._resolver.real_path(path) for path in own}
            sent = {
                real[path]: instruction for path, instruction in own.items() if instruction.when != "never"
            }
            by_name = {
                path: sent.get(real[path], instruction) if instruction.when == "never" else instruction
                for path, instruction in own.items()
            }
            self._by_folder[folder] = (
                {real[path]: instruction for path, instruction in own.items()} | sent | by_name
            )
        return self._by_folder[folder]
