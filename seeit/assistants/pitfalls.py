"""The mistakes that people make with one assistant's files, which `check` and the advice point out."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from seeit.core.model import Severity
from seeit.core.names import names_holding
from seeit.core.tree import split
from seeit.core.workspace import Workspace
from seeit.ignore.dialects import Dialect
from seeit.ignore.rules import IgnoreSource


class RuleNote(NamedTuple):
    """What a rule of `seeit check` means for one assistant, and an example with and without the fault."""

    text: str
    before: Mapping[str, str] = {}
    after: Mapping[str, str] = {}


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

    def among(self, folder: str, names: list[str]) -> list[tuple[str, str]]:
        """Each misnamed ignore file among a folder's names, with the file that it was meant to be."""
        paths = sorted(folder + name for name in names_holding([names], self.fragments))
        return [(path, meant) for path in paths if (meant := self.meant_as(path))]

    def meant_as(self, path: str) -> str | None:
        folder, name = split(path)
        letters = "".join(letter for letter in name.lower().removesuffix(".txt") if letter not in "._- ")
        right_name = self.spellings.get(letters)
        if self.is_also_misplaced and name != ".ignore" and f"/{folder}".endswith(f"/{self.settings_folder}"):
            right_name = right_name or self.spellings.get(self.word + letters)
            folder = folder.removesuffix(self.settings_folder)
        meant = folder + right_name if right_name else None
        return None if meant == path else meant


class UnreadIgnoreFile(NamedTuple):
    """An ignore file that people write for this assistant, and that it does not read."""

    name: str
    why: str
    only_below_root: bool = False


class SettingsFault(NamedTuple):
    """An entry of a settings file that does not do what it seems to."""

    severity: Severity
    file: str
    line: int
    entry: str
    message: str


class Pitfalls(NamedTuple):
    """What people get wrong when they set an assistant up."""

    misnamed: Misspellings | None = None
    unread_ignore_files: tuple[UnreadIgnoreFile, ...] = ()
    # The faults in those of some paths that are its settings files.
    audit: Callable[[Workspace, list[str]], Iterable[SettingsFault]] | None = None
    # By the id of a rule of `seeit check`.
    rule_notes: Mapping[str, RuleNote] = {}


def meant_permission(entry: str) -> str | None:
    """The `Read(path)` that a mistyped entry was meant to be, such as one with a stray space or quote."""
    near = re.fullmatch(r"""(?i)\s*read\s*\(\s*(['"]?)(?P<glob>[^\s)].*?)\1(?:\)\s*)?""", entry)
    meant = f"Read({near['glob']})" if near else None
    return None if meant == entry else meant


def unread_source(name: str, title: str, dialect: Dialect) -> IgnoreSource:
    """An ignore file that does nothing. Its matches are still shown, with that reason."""
    source = IgnoreSource(name, kind=name, effect="blocks", evidence="tested", dialect=dialect)
    return source._replace(file_name=f".{name}", disabled_because=f"{title} does not read that file")
