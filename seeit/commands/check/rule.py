"""What a rule declares, the hits that it yields, and the three kinds of repair that a hit may carry."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from seeit.assistants import ALL, WHEN_NONE_IS_USED, assistants_named, traces_of
from seeit.assistants.base import Assistant
from seeit.assistants.pitfalls import RuleNote
from seeit.commands.check.project import IgnoreFile, Project
from seeit.core.model import Severity
from seeit.core.writing import Proposal
from seeit.ignore.pattern import Pattern


class Rewrite(NamedTuple):
    """New contents for whole files."""

    description: str
    proposals: tuple[Proposal, ...]


class LineEdit(NamedTuple):
    """Replaces one line with some others. The `preamble` lines go before them, once in each file."""

    file: IgnoreFile
    line: int
    new_lines: Sequence[str]
    preamble: Sequence[str] = ()


class Block(NamedTuple):
    """Adds an entry of `[expect] blocked` to the assistant's own ignore or settings file."""

    entry: str


class Repair(NamedTuple):
    """An edit, with the patterns from `folder` whose paths it means to change."""

    edit: Rewrite | LineEdit | Block
    assistant: Assistant
    folder: str
    intended: Sequence[str]
    may_unblock: bool = True


def rewriting(file: IgnoreFile, line: int, new_lines: Sequence[str], preamble: Sequence[str] = ()) -> Repair:
    return Repair(LineEdit(file, line, new_lines, preamble), file.assistant, file.folder, intended=new_lines)


# The ignore file in the rules' examples. It is the one that is read in a project with no other files.
IGNORE_FILE = traces_of(WHEN_NONE_IS_USED).root_markers[0]


class Hit(NamedTuple):
    """One instance of a fault. `subject` names it without a line number, so that `--since` can follow it."""

    file: str
    line: int
    subject: str
    detail: str
    severity: Severity | None = None
    repair: Callable[[], Repair | None] | None = None
    # What the remedy's lines must block: an assistant's name, and a path or pattern.
    to_block: tuple[tuple[str, str], ...] = ()
    # The change brings it, whatever was found before.
    is_new: bool = False
    # The file that it reports as being sent unasked.
    sent: str = ""
    # The assistant that its `detail` names. Hits that differ only in that are shown as one.
    assistant: str = ""
    # What to do, where the rule's own remedy would not help.
    remedy: str = ""
    # What follows from it, where the rule's own words would claim too much.
    consequence: str = ""


Finder = Callable[[Project], Iterable[Hit]]
# What identifies a hit on both sides of a change.
Key = tuple[str, str, str]


class Rule(NamedTuple):
    """One check. `before` and `after` are example files with the fault, and without it."""

    find: Finder
    id: str
    consequence: str
    problem: str
    remedy: str
    severity: Severity = "warning"
    before: Mapping[str, str] = {}
    after: Mapping[str, str] = {}
    once_per_repository: bool = False
    on_by_default: bool = True
    # For a rule about a change, the files of its example's last commit.
    committed: Mapping[str, str] = {}

    def severity_of(self, hit: Hit) -> Severity:
        return hit.severity or self.severity

    def key_of(self, hit: Hit) -> Key:
        return self.id, hit.file, hit.subject

    @property
    def _notes(self) -> list[RuleNote]:
        notes = (assistant.pitfalls.rule_notes.get(self.id) for assistant in assistants_named(ALL))
        return [note for note in notes if note]

    @property
    def description(self) -> str:
        """The problem, with what each assistant adds to it."""
        return " ".join(filter(None, [self.problem, *(note.text for note in self._notes)]))

    @property
    def examples(self) -> dict[str, Mapping[str, str]]:
        """The examples of the first assistant that has some, or else the rule's own."""
        example: Rule | RuleNote = next((note for note in self._notes if note.before), self)
        titled = {"Last commit": self.committed, "Before": example.before, "After": example.after}
        return {title: files for title, files in titled.items() if files}


def rule(**fields: Any) -> Callable[[Finder], Rule]:
    """Makes a `Rule` of the function that finds its hits. `dead_negation` gets the id `dead-negation`."""
    return lambda find: Rule(find, find.__name__.replace("_", "-"), **fields)


def hit_at(file: IgnoreFile, pattern: Pattern, detail: str, **fields: Any) -> Hit:
    """A hit on one line of an ignore file. In a `.gitignore` it is at most a warning."""
    hit = Hit(file.path, pattern.line, pattern.text, f"`{pattern.text}` {detail}", **fields)
    return hit._replace(severity="warning") if file.is_gitignore else hit
