"""The three kinds of repair, and how many of one kind become edits of files."""

from collections.abc import Sequence
from typing import NamedTuple

from seeit.assistants import assistant_named
from seeit.assistants.base import Assistant
from seeit.changes.blocking import CannotEditError, proposals_to_block, with_their_exceptions
from seeit.commands.check.project import IgnoreFile, Project
from seeit.core.text import encode_like, newline_of, split_lines
from seeit.core.writing import Proposal


class Rewrite(NamedTuple):
    """New contents for whole files."""

    description: str
    proposals: tuple[Proposal, ...]


class LineEdit(NamedTuple):
    """Some lines in the place of one. Those of the `preamble` go before them, once in each file."""

    file: IgnoreFile
    line: int
    new_lines: tuple[str, ...]
    preamble: tuple[str, ...] = ()


class Block(NamedTuple):
    """An entry of `[expect] blocked`, for the assistant's own file."""

    entry: str


class Repair(NamedTuple):
    """An edit, with the patterns from `folder` whose paths it means to change."""

    edit: Rewrite | LineEdit | Block
    assistant: Assistant
    folder: str
    intended: tuple[str, ...]
    may_unblock: bool = True


class Combined(NamedTuple):
    """Many repairs at once. Each is known by its place in the list; one without a description has to wait."""

    proposals: list[Proposal]
    descriptions: dict[int, str]
    refusals: dict[int, str]
    # They count on another's preamble.
    followers: set[int]


def rewriting(
    file: IgnoreFile,
    line: int,
    new_lines: Sequence[str],
    intended: Sequence[str] = (),
    preamble: Sequence[str] = (),
) -> Repair:
    edit = LineEdit(file, line, tuple(new_lines), tuple(preamble))
    return Repair(edit, file.assistant, file.folder, tuple(intended or new_lines))


def combine(repairs: dict[int, Repair], project: Project) -> Combined:
    """All must be of one kind."""
    combined = Combined([], {}, {}, set())
    taken: set[str] = set()
    line_edits: dict[str, dict[int, tuple[int, LineEdit]]] = {}
    blocks: dict[str, dict[int, str]] = {}
    for number, (edit, assistant, *_) in repairs.items():
        if isinstance(edit, LineEdit):
            line_edits.setdefault(edit.file.path, {}).setdefault(edit.line, (number, edit))
        elif isinstance(edit, Block):
            blocks.setdefault(assistant.name, {})[number] = edit.entry
        elif taken.isdisjoint(files := [each.file for each in edit.proposals]):
            taken.update(files)
            combined.proposals.extend(edit.proposals)
            combined.descriptions[number] = edit.description
    for edits in line_edits.values():
        _edit_lines([edits[line] for line in sorted(edits)], combined)
    for name, entries in blocks.items():
        _add_blocks(entries, assistant_named(name), project, combined)
    return combined


def _edit_lines(edits: list[tuple[int, LineEdit]], combined: Combined) -> None:
    """The file keeps its own line ends."""
    file = edits[0][1].file
    lines, newline = split_lines(file.text), newline_of(file.text)
    inserted: set[str] = set()
    for number, (_, line, own_lines, preamble) in edits:
        new_lines = [*(each for each in preamble if each not in inserted), *own_lines]
        if not inserted.isdisjoint(preamble):
            combined.followers.add(number)
        inserted.update(preamble)
        old = lines[line - 1]
        ending = old[len(old.rstrip("\r\n")) :]
        lines[line - 1] = (ending or newline).join(new_lines) + ending if new_lines else ""
        action = f"becomes {', '.join(f'`{new}`' for new in new_lines)}" if new_lines else "is removed"
        if new_lines == [old.strip()]:
            action = "works with the lines put above it"
        combined.descriptions[number] = f"{file.path}:{line} `{old.strip()}` {action}"
    combined.proposals.append(Proposal(file.path, file.data, encode_like(file.data, "".join(lines))))


def _add_blocks(entries: dict[int, str], assistant: Assistant, project: Project, combined: Combined) -> None:
    blocker = assistant.blocker(project.workspace)
    if any(each.file == blocker.file for each in combined.proposals):
        return
    combined.descriptions.update(
        (number, f"`{blocker.entry(entry)}` is added to {blocker.file}") for number, entry in entries.items()
    )
    try:
        lines = with_their_exceptions(entries.values(), project.config.blocked)
        proposals = proposals_to_block(lines, assistant, project.workspace)
        combined.proposals.extend(each for each in proposals if each not in combined.proposals)
    except CannotEditError as error:
        combined.refusals.update(dict.fromkeys(entries, str(error)))
