"""`seeit protect`: what was found, the edits, and what they leave open."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from seeit.assistants import ALL, assistants_named
from seeit.changes.trial import additions_of, edit_of
from seeit.cli.output.json_records import Record, coverage_fields, secret_record
from seeit.cli.output.phrases import but_for_gaps, coverage_sentence, more_in_json, titles_of
from seeit.cli.output.terminal import BLANK, Row, Span, paragraph, row, table
from seeit.commands.protect import OpenWay, Protection
from seeit.commands.protect.hook import Hook
from seeit.core.model import Secret
from seeit.core.words import counted, joined, listed, why_secret
from seeit.core.writing import Proposal

_MOST_FILES = 30
_DIFF_STYLES = {"+": "findable", "-": "blocked", "@": "dim"}


class Outcome(NamedTuple):
    protection: Protection
    open_ways: Sequence[OpenWay]
    blocked_only_here: Mapping[str, list[str]]
    is_written: bool
    hook: Hook | None


def protect_text(outcome: Outcome) -> Iterator[Row]:
    protection = outcome.protection
    yield row(prose=_headline(outcome))
    exposed = {
        path: secret for path, secret in protection.found.to_block.items() if path in protection.exposed
    }
    if exposed and not protection.found.named:
        yield from (BLANK, *_files(exposed, partial(_for_whom, outcome)))
    for proposal in protection.proposals:
        yield from (BLANK, *_diff(proposal))
    for assistant, paste in protection.own_lines:
        said = f"A profile in the project would replace each user's own, so add this {paste.where} yourself:"
        yield from paragraph(said, assistant.title)
        yield from (row(Span(line, "bold")) for line in paste.lines)
    if protection.found.left_readable:
        said = "the assistant may need to work on these files. Move each key out of its file, and rotate it."
        yield from paragraph(f"{said} To block a file anyway, list it under `[secrets] add`.", "Not blocked")
        yield from _files(protection.found.left_readable)
    for problem in protection.problems:
        yield from paragraph(problem, "Not done", "error")
    for remark in protection.remarks:
        yield from paragraph(remark, "Note")
    yield from [] if protection.found.named else paragraph(_coverage(outcome))
    if protection.proposals:
        yield from paragraph(_next_step(outcome))
    if outcome.hook:
        yield from paragraph(_hook_sentence(outcome.hook, outcome.is_written))
    if outcome.open_ways:
        yield from (BLANK, row(Span("Still open:", "warning")))
        yield from table([(way.assistant.title, way.message) for way in outcome.open_ways], indent="  ")
    if outcome.is_written if protection.proposals else protection.found.to_block:
        yield from paragraph("To see the blocks hold in your own assistant, run `seeit probe`.")


def _headline(outcome: Outcome) -> str:
    protection = outcome.protection
    whom = titles_of(protection.assistants)
    readers = [
        one for one in protection.assistants if any(one in each for each in protection.exposed.values())
    ]
    if protection.found.named:
        files = counted(len(protection.found.to_block), "file")
        what = f"{listed(list(protection.found.named), 5)} ({files} today)"
        if protection.proposals or protection.own_lines:
            return f"These lines block {what} for {whom}:"
        if protection.problems:
            return f"{what} cannot be blocked."
        return f"The project already blocks {what} for {whom}."
    found, exposed = len(protection.found.to_block), len(protection.exposed)
    if exposed:
        others = f", and {found - exposed:,} more blocked already" if found > exposed else ""
        return (
            f"Found {counted(exposed, 'secret file')} that the project does not block for "
            f"{titles_of(readers)}{others}:"
        )
    but = but_for_gaps(protection.found.coverage)
    none_found = f"No secrets found{but}."
    said = [f"The project's files block {counted(found, 'secret file')} for {whom}{but}."] if found else []
    if readers := [way.assistant for way in outcome.open_ways if way.channel == "read"]:
        said = said or [none_found]
        said.append(f"On this machine, the blocks do not work for {titles_of(readers)}.")
    if protection.found.left_readable:
        said.append(f"A key stays readable in {counted(len(protection.found.left_readable), 'file')}.")
    ending = "These lines protect other clones, and files that are added later:"
    start = " ".join(said) or none_found
    return f"{start} {ending if protection.proposals or protection.own_lines else 'There is nothing to add.'}"


def _for_whom(outcome: Outcome, path: str) -> str:
    readers, everyone = outcome.protection.exposed[path], outcome.protection.exposed.values()
    said = "" if all(each == readers for each in everyone) else f" (open to {titles_of(readers)})"
    if own := outcome.blocked_only_here.get(path):
        said += f"; on this machine {joined(own)}, but other clones lack that"
    return said


def _files(secrets: Mapping[str, Secret], remark: Callable[[str], str] = lambda path: "") -> Iterator[Row]:
    """Lists secrets. Those found by their contents come first, because the reader does not expect them."""
    ordered = sorted(secrets.items(), key=lambda item: item[1].by == "name")
    for path, secret in ordered[:_MOST_FILES]:
        yield row("  ", Span(path, "bold"), "  ", prose=why_secret(secret) + remark(path))
    yield from more_in_json(len(secrets) - _MOST_FILES, "  ")


def _diff(proposal: Proposal) -> Iterator[Row]:
    edit = edit_of(proposal)
    for number, line in enumerate((edit.diff if edit else additions_of(proposal)).split("\n")[:-1]):
        style = "bold" if number < 2 else _DIFF_STYLES.get(line[:1], "")
        yield row(Span(line.rstrip("\r").expandtabs(4), style))


def _coverage(outcome: Outcome) -> str:
    protection = outcome.protection
    said = coverage_sentence(protection.found.coverage)
    if protection.found.not_entered:
        said += f" seeit did not look in {listed(protection.found.not_entered)}."
    said += " To add the findings of a secret scanner, use --secrets-from."
    if others := [each for each in assistants_named(ALL) if each not in protection.assistants]:
        said += f" Not covered: {titles_of(others)} (--assistant all)."
    return said


def _hook_sentence(hook: Hook, is_written: bool) -> str:
    if not hook.proposals:
        return f"The commit hook is already in {hook.path}. {hook.remark}".strip()
    start = "The commit hook is now in" if is_written else "With --write, the commit hook goes into"
    return f"{start} {hook.path}. It prints nothing unless it finds something. {hook.remark}".strip()


def _next_step(outcome: Outcome) -> str:
    if not outcome.is_written:
        return (
            "Checked: no other file is blocked, and nothing is opened. "
            "Nothing is written until you add --write."
        )
    files = listed([proposal.file for proposal in outcome.protection.proposals], 9)
    return (
        f"Wrote {files} (checked: no other file is blocked, and nothing is opened). Commit them, "
        "and `seeit check` will enforce the blocks."
        + ("" if outcome.hook else " If you have no commit hook for it yet, add --hook.")
    )


def protect_json(outcome: Outcome) -> Record:
    protection = outcome.protection
    return {
        "assistants": [each.name for each in protection.assistants],
        **coverage_fields(protection.found.coverage),
        "written": outcome.is_written and bool(protection.proposals),
        "edits": [_edit(proposal) for proposal in protection.proposals],
        "own_settings": [
            {"assistant": assistant.name, "file": paste.file, "lines": paste.lines}
            for assistant, paste in protection.own_lines
        ],
        "problems": protection.problems,
        "hook": outcome.hook
        and {"file": outcome.hook.path, "installed": outcome.is_written or not outcome.hook.proposals},
        "remarks": protection.remarks,
        "left_readable": [secret_record(path, each) for path, each in protection.found.left_readable.items()],
        "not_entered": protection.found.not_entered,
        "still_open": [
            {"assistant": way.assistant.name, "channel": way.channel, "message": way.message}
            for way in outcome.open_ways
        ],
        "secrets": (
            secret_record(path, secret)
            | {
                "exposed": path in protection.exposed,
                "blocked_only_here": outcome.blocked_only_here.get(path, []),
            }
            for path, secret in protection.found.to_block.items()
        ),
    }


def _edit(proposal: Proposal) -> Record:
    edit = edit_of(proposal)
    diff = edit.diff if edit else additions_of(proposal)
    return {"file": proposal.file, "diff": diff, "applies": edit is not None}
