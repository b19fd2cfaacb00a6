"""What a rule declares, and what it yields."""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from seeit.checks.project import IgnoreFile, Project
from seeit.ignore.matching.pattern import Pattern
from seeit.model import Severity
from seeit.workspace.text import encode_like, newline_of, split_lines


class Repair(NamedTuple):
    """New contents for some files (None removes one), and the patterns whose paths it means to change."""

    description: str
    contents: Mapping[str, bytes | None]
    folder: str
    intended: tuple[str, ...]
    may_unblock: bool = True


class Hit(NamedTuple):
    """One instance of a fault. `subject` names it without a line number, so that `--since` can follow it."""

    file: str
    line: int
    subject: str
    detail: str
    severity: Severity | None = None
    repair: Callable[[], Repair | None] | None = None
    # A line that the remedy lists.
    to_add: str = ""


class Rule(NamedTuple):
    """`before` and `after` are the files of an example that has the fault, and of the same without it."""

    id: str
    severity: Severity
    consequence: str
    problem: str
    remedy: str
    before: Mapping[str, str]
    after: Mapping[str, str]
    find: Callable[[Project], Iterable[Hit]]
    once_per_repository: bool = False
    on_by_default: bool = True


def hit_at(
    file: IgnoreFile,
    pattern: Pattern,
    detail: str,
    *,
    severity: Severity | None = None,
    repair: Callable[[], Repair | None] | None = None,
) -> Hit:
    """A fault in a `.gitignore` is never more than a warning."""
    severity = "warning" if file.is_gitignore else severity
    return Hit(file.path, pattern.line, pattern.text, f"`{pattern.text}` {detail}", severity, repair)


def rewriting(
    file: IgnoreFile, line: int, new_lines: list[str], intended: Iterable[str] | None = None
) -> Repair:
    """A repair that puts some lines in the place of one, with the file's own line ends."""
    lines = split_lines(file.text)
    old = lines[line - 1]
    if new_lines:
        ending = old[len(old.rstrip("\r\n")) :]
        lines[line - 1] = (ending or newline_of(file.text)).join(new_lines) + ending
        action = f"becomes {', '.join(f'`{new}`' for new in new_lines)}"
    else:
        del lines[line - 1]
        action = "is removed"
    return Repair(
        description=f"{file.path}:{line} `{old.strip()}` {action}",
        contents={file.path: encode_like(file.data, "".join(lines))},
        folder=file.folder,
        intended=tuple(new_lines if intended is None else intended),
    )
