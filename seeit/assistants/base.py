"""What seeit has to be told about an assistant."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, reduce
from itertools import takewhile
from typing import NamedTuple

from seeit.assistants.chats.stores import Store
from seeit.assistants.extensions import Extensions
from seeit.assistants.instructions import InstructionFiles, InstructionLoader
from seeit.assistants.remedies import Remedies
from seeit.assistants.settings import Settings, SettingsFault
from seeit.core.environment import Environment
from seeit.core.model import Channel, Evidence
from seeit.core.names import names_holding
from seeit.core.text import append_line, is_binary, newline_of, split_lines
from seeit.core.tree import split
from seeit.core.words import joined
from seeit.core.workspace import Workspace
from seeit.ignore.access import AccessResolver
from seeit.ignore.dialects import Dialect
from seeit.ignore.evaluator import Evaluator
from seeit.ignore.rules import AccessRules, IgnoreSource
from seeit.ignore.walk import SearchableFiles
from seeit.secrets import Secrets, secrets_of


class ReadLimit(NamedTuple):
    """What a file's size or kind does to a read. It can close a channel, but does not change the access.

    It applies to a file that meets any of its conditions.
    """

    message: str
    evidence: Evidence
    closes: tuple[Channel, ...] = ()
    endings: tuple[str, ...] = ()
    if_binary: bool = False
    over_bytes: float = float("inf")
    over_characters: float = float("inf")
    over_lines: float = float("inf")

    def applies_to(self, name: str, size: int, start: bytes) -> bool:
        """Whether a file is past this limit. Characters and lines are estimated from its `start`."""
        scale = size / max(len(start), 1)
        characters = len(start.decode("utf-8", "replace")) * scale if size > self.over_characters else 0
        is_large = size > self.over_bytes or characters > self.over_characters
        is_of_that_kind = name.lower().endswith(self.endings) or (self.if_binary and is_binary(start))
        return is_of_that_kind or is_large or start.count(b"\n") * scale > self.over_lines


class RuleNote(NamedTuple):
    """What a rule of `seeit check` means for one assistant, and an example with and without the fault."""

    text: str
    before: Mapping[str, str] = {}
    after: Mapping[str, str] = {}


class Blocker(NamedTuple):
    """How to block a file: `entry` turns a gitignore pattern into this assistant's own syntax."""

    file: str
    entry: Callable[[str], str]
    # The file's text with some entries added, or None if it cannot be edited mechanically.
    add: Callable[[str, Sequence[str]], str | None]
    # Where in the file an entry goes, if not at its end.
    key: str = ""
    # The lines that must stand before the first entry, or it does nothing.
    set_up: tuple[str, ...] = ()
    # An entry keeps every command from a file, git included, and no `!` can make an exception to it.
    stops_commands: bool = False
    # The file is the user's own, so `protect` writes it only with --home.
    is_personal: bool = False
    # Why no entry can be added, if none can.
    obstacle: str = ""
    # What stops working once the entries are added, as a sentence.
    cost: str = ""
    # The file's text with some patterns taken out of a sandbox's reach, if the assistant can do that.
    spare: Callable[[str, Sequence[str]], str | None] | None = None

    @classmethod
    def ignore_file(cls, name: str) -> "Blocker":
        return cls(name, str, _with_lines)

    @property
    def short_place(self) -> str:
        """Names the place for the entries, when they are shown together with their `set_up`."""
        return self.file if self.set_up else self.place

    @property
    def place(self) -> str:
        if self.set_up:
            return f"{self.file}, after {', '.join(f'`{line}`' for line in self.set_up)}"
        return f"{self.key} in {self.file}" if self.key else self.file


def _with_lines(text: str, lines: Sequence[str]) -> str:
    """Appends lines to a file. If its last `!` lines are among them, the others go before those."""
    old = split_lines(text)
    negations = [at for at, line in enumerate(old) if line.startswith("!")]
    kept = list(takewhile(lambda at: old[at].rstrip("\r\n") in lines, reversed(negations)))
    if not kept:
        return reduce(append_line, lines, text)
    there = {old[at].rstrip("\r\n") for at in kept}
    # A line that follows them in `lines` may be meant to overrule them, so it stays last.
    last = max(at for at, line in enumerate(lines) if line in there)
    before = [line + newline_of(text) for line in lines[:last] if line not in there]
    return reduce(append_line, lines[last + 1 :], "".join([*old[: kept[-1]], *before, *old[kept[-1] :]]))


class Misspellings(NamedTuple):
    """How people misname an assistant's ignore files."""

    # The right name, by what is left of a misspelling once case, separators and `.txt` are gone.
    spellings: Mapping[str, str]
    # The word that the names start with. Some files land in the settings folder that is named after it.
    word: str
    is_also_misplaced: bool = False

    @property
    def settings_folder(self) -> str:
        return f".{self.word}/"

    @property
    def fragments(self) -> tuple[str, ...]:
        """Pieces of text for a quick search. Every misspelt name contains one of them."""
        return self.word, "ignore"

    def meant_as(self, path: str) -> str | None:
        folder, name = split(path)
        letters = "".join(letter for letter in name.lower().removesuffix(".txt") if letter not in "._- ")
        right_name = self.spellings.get(letters)
        if self.is_also_misplaced and name != ".ignore" and f"/{folder}".endswith(f"/{self.settings_folder}"):
            right_name = right_name or self.spellings.get(self.word + letters)
            folder = folder.removesuffix(self.settings_folder)
        return folder + right_name if right_name and folder + right_name != path else None


class UnreadIgnoreFile(NamedTuple):
    """An ignore file that people write for this assistant, and that it does not read."""

    name: str
    why: str
    only_below_root: bool = False


def unread_source(name: str, title: str, dialect: Dialect) -> IgnoreSource:
    """An ignore file that does nothing. Its matches are still shown, with that reason."""
    why = f"{title} does not read that file"
    return IgnoreSource(name, name, "blocks", "tested", dialect, f".{name}", disabled_because=why)


class Traces(NamedTuple):
    """The signs that an assistant is in use. They can be checked without importing the assistant."""

    # Its files and folders in the root.
    signs: tuple[str, ...]
    # Where it keeps its own chats.
    store: Store
    # Whether it counts as in use even without such files or chats.
    may_be_used: Callable[[Workspace], bool] = lambda workspace: False
    # Files that several assistants read. They are a sign only if its `user_folder` is on this machine.
    shared_signs: tuple[str, ...] = ()
    user_folder: Callable[[Environment], str] | None = None
    # Whether it is known not to be on this machine.
    is_absent: Callable[[Environment], bool] = lambda environment: False


class Assistant(NamedTuple):
    """A coding assistant, as seeit models it.

    To add one, make a folder beside this file, and add a line to `_MODULES` in `__init__.py`. Define `TRACES`
    in the folder's `__init__.py`, and `ASSISTANT` in the module that the new line names. The fields up to
    `blocker` are required. A field that is left out means "unknown", and a notice says so.
    """

    # For `--assistant`, and for people.
    name: str
    title: str
    # Which files and settings exclude a path, and with what effect.
    access_rules: Callable[[Workspace], AccessRules]
    # Where and how to block a file, in this workspace.
    blocker: Callable[[Workspace], Blocker]
    # For an assistant whose `blocker` is one of two files: the project's file, and the user's own.
    shared_blocker: Callable[[Workspace], Blocker] | None = None
    personal_blocker: Callable[[Workspace], Blocker] | None = None
    # What closes each way that a block leaves open, and the ways to a file outside the project.
    remedies: Remedies = lambda resolver, way, paths: iter(())
    # The file that it loads into the environment of its shell.
    loaded_env_file: Callable[[Workspace], str | None] = lambda workspace: None
    # What it calls its ordinary search; and what the channels leave unsaid about a blocked file.
    search_name: str = "search"
    caveat: str = ""
    # The root's file in which a line hides a file from its search, and does no more.
    hider: str = ""
    # For a stage that excludes a file, the root's files in which a `!` may let it through, best first.
    reopeners: Mapping[str, tuple[str, ...]] = {}
    # Where it keeps its chats.
    stores: tuple[Store, ...] = ()
    modes: tuple[str, ...] = ()
    # Whether another chat can be mentioned in this one.
    mentions_chats: bool = False
    # Lower-case words that are not files when they follow an `@`.
    reserved_mentions: tuple[str, ...] = ()
    # The files that it sends unasked.
    instructions: InstructionLoader | None = None
    # The skills, subagents and MCP servers that each request describes.
    extensions: Extensions | None = None
    # What limits a read. The first that applies counts.
    read_limits: tuple[ReadLimit, ...] | None = None
    # Names that mark a project's root outside git.
    root_markers: tuple[str, ...] = ()
    misnamed: Misspellings | None = None
    # The faults in those of some paths that are its settings files.
    audit: Callable[[Workspace, list[str]], Iterable[SettingsFault]] | None = None
    unread_ignore_files: tuple[UnreadIgnoreFile, ...] = ()
    # By the id of a rule of `seeit check`.
    rule_notes: Mapping[str, RuleNote] = {}
    # For `probe`: its settings files, and the dotted keys that may be copied, since they can start nothing.
    settings: Callable[[Workspace], list[Settings]] = lambda workspace: []
    copied_keys: str = ""
    # Whether its folder has a `program.py` with a `PROGRAM`. If not, the user runs it.
    can_be_run: bool = False

    def misnamed_among(self, folder: str, names: list[str]) -> list[tuple[str, str]]:
        """Each misnamed ignore file among a folder's names, with the file that it was meant to be."""
        if self.misnamed is None:
            return []
        paths = sorted(folder + name for name in names_holding([names], self.misnamed.fragments))
        return [(path, meant) for path in paths if (meant := self.misnamed.meant_as(path))]

    def resolver(self, workspace: Workspace) -> "Resolver":
        parts = {
            "chats": self.stores or None,
            "instruction files": self.instructions,
            "skills": self.extensions,
            "size limits": self.read_limits,
        }
        if unknown := [name for name, part in parts.items() if part is None]:
            workspace.add_notice(f"seeit does not know the {joined(unknown)} of {self.title}")
        return Resolver(self, workspace)


class Resolver(AccessResolver):
    """One workspace as one assistant sees it: each path's access, and the files that it sends unasked."""

    def __init__(self, assistant: Assistant, workspace: Workspace) -> None:
        super().__init__(Evaluator(workspace, assistant.access_rules(workspace)), assistant.resolver)
        self.assistant = assistant
        self.instructions = InstructionFiles(self, assistant.instructions, assistant.extensions)
        self.searchable = SearchableFiles(self)

    @cached_property
    def secrets(self) -> Secrets:
        return secrets_of(self.workspace)
