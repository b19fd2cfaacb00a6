"""What the rules look at: a state of a repository, its ignore files, and the change that led to it."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from seeit.assistants import ALL, DEFAULT, assistant_named, assistants_in_use, assistants_named, binding_names
from seeit.assistants.base import Assistant
from seeit.assistants.instructions import Instruction, InstructionFiles
from seeit.ignore.git import GITIGNORE
from seeit.ignore.layers import ignore_file_data, is_private, lines_of
from seeit.ignore.match_chain import MatchChain
from seeit.ignore.matcher import Matcher
from seeit.ignore.matching.index import compile_patterns
from seeit.ignore.matching.pattern import Pattern
from seeit.ignore.policy import Stage
from seeit.ignore.walk import batch_of
from seeit.model import Secret
from seeit.surveys.comparison import Comparison
from seeit.surveys.exposures import Exposures, exposures
from seeit.surveys.states import State
from seeit.workspace.config import Config
from seeit.workspace.file_list import FileList, by_folder
from seeit.workspace.text import decode, decode_utf8
from seeit.workspace.tree import split


class IgnoreFile(NamedTuple):
    """`patterns` has one for each line, without the lines that are not UTF-8 text."""

    path: str
    stage: Stage
    data: bytes
    patterns: list[Pattern]
    # Who reads it.
    assistant: Assistant
    # Its lines are those of a link's target, and must not be shown.
    is_private: bool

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


class Extent(NamedTuple):
    """Which part of a state a run of the rules is about."""

    # Only these files can get a finding; None for all.
    focus: FileList | None = None
    # The files whose contents are searched for keys.
    touched: Sequence[str] = ()
    # A `.gitignore` can then be left unread, as it never has an error.
    errors_only: bool = False


class Project:
    """One state of a repository, as the rules of `check` see it.

    `comparison` is with the last commit, or with an earlier one if the run `is_about_the_change`.
    """

    def __init__(
        self,
        state: State,
        config: Config,
        extent: Extent = Extent(),  # noqa: B008
        comparison: Comparison | None = None,
        *,
        is_about_the_change: bool = False,
    ) -> None:
        self.state = state
        self.workspace = state.workspace
        self.config = config
        self.extent = extent
        self.comparison = comparison
        self.is_about_the_change = is_about_the_change
        self.assistant = assistant_named(DEFAULT)
        self.resolver = state.resolver()
        self.files = state.files if extent.focus is None else extent.focus
        self._excluded = Matcher(config.exclude)

    def changing(self, state: State | None = None, extent: Extent | None = None) -> "Project":
        state, extent = state or self.state, extent or self.extent
        return Project(
            state, self.config, extent, self.comparison, is_about_the_change=self.is_about_the_change
        )

    def is_linted(self, path: str) -> bool:
        return not (self.config.exclude and self._excluded.covering(path))

    @cached_property
    def assistants(self) -> list[Assistant]:
        """Those in use here."""
        if self.comparison and self.is_about_the_change:
            return self.comparison.assistants
        return assistants_in_use([self.workspace], binding_names(self.config.assistants))

    @cached_property
    def secrets(self) -> dict[str, Secret]:
        """By name among all the files, and by contents among the touched ones. A policy has its own rule."""
        secrets, tree = self.resolver.secrets, self.workspace.tree
        found = {path: each for path, each in secrets.named_in(self.files).items() if each.by != "policy"}
        others = [path for path in self.extent.touched if path not in found and tree.kind(path) == "file"]
        return found | {
            path: each
            for path, each in secrets.keys_among(others).items()
            if self.comparison is None or self.comparison.is_changed(path)
        }

    @cached_property
    def exposures(self) -> list[Exposures]:
        """What the change opens, for each assistant in use."""
        if self.comparison is None or not self.is_about_the_change:
            return []
        return [exposures(self.comparison, assistant, contents=True) for assistant in self.assistants]

    @cached_property
    def excluded(self) -> dict[MatchChain, list[str]]:
        """The files that are not findable, by what matches them."""
        found: dict[MatchChain, list[str]] = {}
        for folder, names in by_folder(self.files.below("")):
            batch = batch_of(self.resolver.evaluator.folder(folder), names)
            for name in names if batch.matched or batch.folder.chain.decider else ():
                if (chain := batch.chain(name)).decider:
                    found.setdefault(chain, []).append(folder + name)
        return found

    @cached_property
    def ignore_files(self) -> list[IgnoreFile]:
        """Those that the default assistant reads."""
        stages = {
            stage.file_name: stage for stage in self.resolver.evaluator.policy.stages if stage.file_name
        }
        if self.extent.errors_only:
            stages = {name: stage for name, stage in stages.items() if stage.kind != GITIGNORE}
        paths = [*self.files.named("ignore"), *(self.state.ignored if self.extent.focus is None else ())]
        return [
            file
            for path in sorted(paths, key=split)
            if (stage := stages.get(split(path)[1])) and (file := self._opened(path, stage, self.assistant))
        ]

    @cached_property
    def all_ignore_files(self) -> list[IgnoreFile]:
        """With the one that each other assistant reads at the root."""
        files = {file.path: file for file in self.ignore_files}
        for assistant in assistants_named(ALL):
            for name in assistant.own_ignore_files:
                if name in self.files or (self.extent.focus is None and name in self.state.ignored):
                    stages = self.state.resolver(assistant).evaluator.policy.stages
                    stage = next(stage for stage in stages if stage.file_name == name)
                    if file := self._opened(name, stage, assistant):
                        files.setdefault(name, file)
        return list(files.values())

    def _opened(self, path: str, stage: Stage, assistant: Assistant) -> IgnoreFile | None:
        data = ignore_file_data(self.workspace, stage, path, split(path)[0])
        if data is None or not self.is_linted(path):
            return None
        if stage.kind != GITIGNORE and self.workspace.repository and self.state.is_git_ignored(path):
            self.workspace.add_notice(f"{path} is git-ignored, so CI and other clones will not have it")
        lines = (
            tuple(line for line in lines_of(data) if "\0" not in line[1]) if b"\0" in data else lines_of(data)
        )
        patterns = compile_patterns(lines, stage.dialect._replace(to_git_syntax=None)).patterns
        return IgnoreFile(path, stage, data, patterns, assistant, is_private(self.workspace, path))

    def has_match(self, file: IgnoreFile, line: str) -> bool:
        """Whether a line, odd as it looks, names something that exists."""
        glob = line.removeprefix("!")
        is_plain = "\\" not in glob and {".", "..", ""}.isdisjoint(glob.strip("/").split("/"))
        if is_plain and "[" not in glob and self.workspace.tree.kind(file.folder + glob.strip("/")):
            return True
        odd = self._odd_paths.under(file.folder)
        return bool(odd) and any(
            Matcher([glob], file.stage.dialect._replace(to_git_syntax=None)).covered_in(odd)
        )

    @cached_property
    def _odd_paths(self) -> FileList:
        return FileList.of(filter(re.compile(r"[^A-Za-z0-9_./@\[\]-]").search, self.state.files.below("")))

    @cached_property
    def instructions(self) -> list[tuple[str, Instruction]]:
        paths = list(filter(self.is_linted, self.files.named(".md", "rules")))
        found = InstructionFiles(self.resolver, self.assistant.instructions).for_paths(paths) if paths else {}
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
