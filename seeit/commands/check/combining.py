"""Merging many repairs into one edit for each file."""

from typing import NamedTuple

from seeit.assistants import assistant_named
from seeit.assistants.base import Assistant
from seeit.changes.blocking import CannotEditError, proposals_to_block
from seeit.changes.secret_lines import with_their_exceptions
from seeit.commands.check.project import Project
from seeit.commands.check.rule import Block, LineEdit, Repair
from seeit.core.text import encode_like, newline_of, split_lines
from seeit.core.writing import Proposal


class Combined(NamedTuple):
    """Many repairs as one edit. A repair without a description was put off until the next round."""

    proposals: list[Proposal]
    descriptions: dict[int, str]
    refusals: dict[int, str]
    # The repairs that count on the preamble of an earlier one.
    followers: set[int]


def combine(repairs: dict[int, Repair], project: Project) -> Combined:
    """Merges repairs, which must all be of one kind, into proposals."""
    combined = Combined(proposals=[], descriptions={}, refusals={}, followers=set())
    taken: set[str] = set()
    line_edits: dict[str, dict[int, tuple[int, LineEdit]]] = {}
    blocks: dict[str, dict[int, str]] = {}
    for number, repair in repairs.items():
        edit = repair.edit
        if isinstance(edit, LineEdit):
            line_edits.setdefault(edit.file.path, {}).setdefault(edit.line, (number, edit))
        elif isinstance(edit, Block):
            blocks.setdefault(repair.assistant.name, {})[number] = edit.entry
        elif taken.isdisjoint(files := [proposal.file for proposal in edit.proposals]):
            taken.update(files)
            combined.proposals.extend(edit.proposals)
            combined.descriptions[number] = edit.description
    for edits in line_edits.values():
        _edit_lines([edits[line] for line in sorted(edits)], combined)
    for name, entries in blocks.items():
        _add_blocks(entries, assistant_named(name), project, combined)
    return combined


def _edit_lines(edits: list[tuple[int, LineEdit]], combined: Combined) -> None:
    """Applies line edits to a file, and keeps its line ends."""
    file = edits[0][1].file
    lines, newline = split_lines(file.text), newline_of(file.text)
    inserted: set[str] = set()
    for number, (_, line, own_lines, preamble) in edits:
        new_lines = [*(new for new in preamble if new not in inserted), *own_lines]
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
    blocker = assistant.editing.blocker(project.workspace)
    if any(proposal.file == blocker.file for proposal in combined.proposals):
        return
    combined.descriptions.update(
        (number, f"`{blocker.entry(entry)}` is added to {blocker.file}") for number, entry in entries.items()
    )
    try:
        lines = with_their_exceptions(entries.values(), project.config.blocked)
        proposals = proposals_to_block(lines, assistant, project.workspace, project.state.files)
        combined.proposals.extend(proposal for proposal in proposals if proposal not in combined.proposals)
    except CannotEditError as error:
        combined.refusals.update(dict.fromkeys(entries, str(error)))
