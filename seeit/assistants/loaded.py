"""One assistant's instruction files and skills in a tree, loaded as paths lead to them."""

from collections.abc import Callable, Iterable
from functools import cache, cached_property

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
        self._in = cache(self._load_folder)
        self._holder_of = cache(self._nearest_holder)
        self._along = cache(lambda holder: self.for_paths([holder]))
        self._triggers = cache(self._load_triggers)

    def for_paths(self, paths: Iterable[str]) -> dict[str, Instruction]:
        """The instruction files of the root, and of the folders that lead to some paths."""
        inner = (folder for path in paths if not is_outside(path) for folder in folders_above(path))
        found: dict[str, Instruction] = {}
        for folder in dict.fromkeys(["", *inner]):
            for path, instruction in self._in(folder).items():
                if path not in found or found[path].when == "never":
                    found[path] = instruction
        return found

    def for_folder(self, folder: str) -> dict[str, Instruction]:
        """A quicker `for_paths`, for the files of one folder."""
        return self._along(self._holder_of(folder))

    def triggers_in(self, folder: str) -> list[Trigger]:
        """The instruction files that some file in a folder could bring in."""
        return self._triggers(self._holder_of(folder))

    def _nearest_holder(self, folder: str) -> str:
        """The nearest folder with an instruction file, or the root. Most folders share their parent's."""
        if is_outside(folder):
            return ""
        return next(above for above in reversed(folders_above(folder)) if not above or self._in(above))

    def _load_triggers(self, folder: str) -> list[Trigger]:
        return [
            (path, self._resolver.real_path(path), instruction.is_triggered_by)
            for path, instruction in self._along(folder).items()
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

    def _load_folder(self, folder: str) -> dict[str, Instruction]:
        loaded = self._load(self._resolver, folder) if self._load else {}
        if not loaded:
            return {}
        # The target of a symlink is what is sent, if it is sent under any of its names.
        real = {path: self._resolver.real_path(path) for path in loaded}
        by_target = {real[path]: loaded[path] for path in loaded}
        sent = {real[path]: loaded[path] for path in loaded if loaded[path].when != "never"}
        unsent_names = {
            path: sent[real[path]] for path in loaded if loaded[path].when == "never" and real[path] in sent
        }
        return {**by_target, **sent, **loaded, **unsent_names}
