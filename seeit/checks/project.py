"""What the rules look at: a tree's ignore files, and the files that git tracks or would add."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from seeit.assistants import ALL, DEFAULT, assistant_named, assistants_named
from seeit.assistants.base import Instruction
from seeit.assistants.instructions import InstructionFiles
from seeit.ignore.git import GITIGNORE
from seeit.ignore.layers import lines_of
from seeit.ignore.matcher import Matcher
from seeit.ignore.matching.index import compile_patterns
from seeit.ignore.matching.pattern import Pattern
from seeit.ignore.policy import Stage
from seeit.surveys.git_files import GitFiles, Tracked
from seeit.workspace.config import Config
from seeit.workspace.names import names_holding
from seeit.workspace.secret_names import SECRET_FRAGMENTS, looks_secret
from seeit.workspace.text import decode, decode_utf8
from seeit.workspace.tree import is_outside, split
from seeit.workspace.workspace import Workspace


class IgnoreFile(NamedTuple):
    """`patterns` has one for each line, without the lines that are not UTF-8 text."""

    path: str
    stage: Stage
    data: bytes
    patterns: list[Pattern]

    @property
    def text(self) -> str:
        return decode_utf8(self.data)

    @property
    def folder(self) -> str:
        return split(self.path)[0]

    @property
    def is_gitignore(self) -> bool:
        return self.stage.kind == GITIGNORE

    @property
    def negations(self) -> list[Pattern]:
        return [pattern for pattern in self.patterns if pattern.negated and pattern.segments]


class Project:
    """One state of a repository, as the rules of `check` see it."""

    def __init__(self, workspace: Workspace, tracked: Tracked, config: Config) -> None:
        self.workspace = workspace
        self.config = config
        self.assistant = assistant_named(DEFAULT)
        self.resolver = self.assistant.resolver(workspace)
        self.git_files = GitFiles(self.resolver, tracked)
        self._excluded = Matcher(config.exclude)

    def is_linted(self, path: str) -> bool:
        return not (self.config.exclude and self._excluded.covering(path))

    @cached_property
    def paths(self) -> list[str]:
        return list(self.git_files.paths())

    @cached_property
    def secrets(self) -> list[str]:
        return list(filter(looks_secret, self.paths_named(*SECRET_FRAGMENTS)))

    def paths_named(self, *fragments: str) -> list[str]:
        """The files whose name holds one of some lower-case fragments."""
        names = names_holding([self._by_name], fragments)
        return sorted(folder + name for name in names for folder in self._by_name[name])

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        folders: defaultdict[str, list[str]] = defaultdict(list)
        for batch in self.git_files.batches:
            folder = batch.folder.path
            for name in batch.files:
                folders[name].append(folder)
        return folders

    @cached_property
    def ignore_files(self) -> list[IgnoreFile]:
        return list(self._ignore_files())

    def _ignore_files(self) -> Iterator[IgnoreFile]:
        stages = {stage.file_name: stage for stage in self.resolver.evaluator.policy.stages}
        for source in list(self.workspace.sources.values()):
            stage = stages.get(split(source.path)[1])
            if (
                stage
                and source.role == "ignore file"
                and source.status == "found"
                and self._is_ours(source.path)
            ):
                self._note_if_local(source.path)
                data = self.workspace.tree.read(source.path) or b""
                lines = (
                    tuple(line for line in lines_of(data) if "\0" not in line[1])
                    if b"\0" in data
                    else lines_of(data)
                )
                patterns = compile_patterns(lines, stage.dialect._replace(to_git_syntax=None)).patterns
                yield IgnoreFile(source.path, stage, data, patterns)

    def _note_if_local(self, path: str) -> None:
        is_local = GITIGNORE in self.resolver.chain(path).excluded_by and not self.git_files.is_tracked(path)
        if is_local and self.workspace.repository and not path.endswith(".gitignore"):
            self.workspace.add_notice(f"{path} is git-ignored, so CI and other clones will not have it")

    def _is_ours(self, path: str) -> bool:
        return not is_outside(path) and self.is_linted(path)

    def has_match(self, file: IgnoreFile, line: str) -> bool:
        """Whether a line, odd as it looks, names something that exists."""
        glob = line.removeprefix("!")
        is_plain = "\\" not in glob and {".", "..", ""}.isdisjoint(glob.strip("/").split("/"))
        if is_plain and "[" not in glob and self.workspace.tree.kind(file.folder + glob.strip("/")):
            return True
        matcher = Matcher([glob], file.stage.dialect)
        return any(
            matcher.covering(path[len(file.folder) :])
            for path in self._odd_paths
            if path.startswith(file.folder)
        )

    @cached_property
    def _odd_paths(self) -> list[str]:
        return list(filter(re.compile(r"""[#{"'`^$|+~\\]""").search, self.paths))

    @cached_property
    def instructions(self) -> list[tuple[str, Instruction]]:
        paths = list(filter(self.is_linted, self.paths_named(".md", "rules")))
        found = InstructionFiles(self.resolver, self.assistant.instructions).for_paths(paths)
        return [(path, found[path]) for path in paths if path in found]

    def instructions_among(self, paths: list[str]) -> Iterator[tuple[str, Instruction]]:
        """Those of some paths that any assistant loads, each once."""
        paths = list(filter(self.is_linted, paths))
        found: dict[str, Instruction] = {}
        for assistant in assistants_named(ALL) if paths else ():
            # What it notices of each assistant's settings is not this question's.
            resolver = assistant.resolver(self.workspace.with_tree(self.workspace.tree))
            found = InstructionFiles(resolver, assistant.instructions).for_paths(paths) | found
        return ((path, found[path]) for path in paths if path in found)

    def is_blank(self, path: str) -> bool:
        """An empty file holds no intent, so it gives no finding."""
        return not decode(self.workspace.read(path, "rule file") or b"").strip()
