"""Making an assistant block some patterns: which of them it does not block yet, and the edit to make."""

import os
import stat
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial, reduce
from itertools import chain, islice
from typing import NamedTuple

from seeit.assistants.base import Assistant, Resolver
from seeit.assistants.remedies import TextEdit
from seeit.assistants.settings import reads_own_settings
from seeit.changes.examples import examples, files_matching, files_matching_both, first_example
from seeit.changes.proposals import is_settings_file, may_hold_a_value, open_for_editing
from seeit.changes.sandboxed import has_a_sandbox, newly_denied
from seeit.changes.secret_lines import (
    few_patterns,
    is_meant_to_block,
    lines_by_name,
    lines_for_secrets,
    without_exceptions,
)
from seeit.changes.states import State
from seeit.changes.trial import resolver_after, resolver_before, try_edits, with_edits
from seeit.core.committed import tracked_files
from seeit.core.editing import why_not_edited
from seeit.core.file_list import FileList, by_folder
from seeit.core.model import Access, Change, Paste, Secret
from seeit.core.names import TEMPLATE_WORDS, is_template
from seeit.core.text import append_line, decode_utf8
from seeit.core.tree import folders_above, is_outside, split
from seeit.core.words import line_list
from seeit.core.workspace import Workspace
from seeit.core.writing import Proposal, is_writable_place, merge_into
from seeit.ignore.access import AccessResult
from seeit.ignore.dialects import GIT
from seeit.ignore.matcher import Matcher
from seeit.ignore.pattern import Pattern, parse_patterns
from seeit.ignore.syntax import pasteable
from seeit.secrets.names import is_in_a_private_folder

# With so many tracked files, a folder gets one line.
_MANY_FILES = 10
_STILL_HIDDEN = "# These templates can be read, and search goes on skipping them."


class Failure(NamedTuple):
    """A pattern that is not blocked, and a path that shows it."""

    pattern: Pattern
    path: str
    access: AccessResult

    @property
    def state(self) -> str:
        if self.access.access == "blocked" and self.access.disputes:
            lines = "".join(
                f"; see {each.source}" for each in self.access.reasons if each.effect == "reincludes"
            )
            return f"blocked only on a disputed reading ({self.access.disputes[0].message}{lines})"
        return self.access.access

    @property
    def has_its_line(self) -> bool:
        """Whether the pattern already has a line, so that adding another would not help."""
        return self.access.access == "blocked" and self.access.reasons[0].pattern == self.pattern.text


class CannotEditError(Exception):
    """A file cannot be edited. The message says why."""


def not_blocked(lines: Sequence[str], files: FileList, resolver: Resolver) -> list[Failure]:
    """The patterns that are not blocked. They are tried on the real files and on invented paths."""
    matcher, own = Matcher(lines), lines_for(resolver.assistant, lines, files, resolver.workspace)
    paths = chain(matcher.covered_in(files), _invented(own, files, resolver))
    return first_failures(matcher, paths, resolver, "blocked") if lines else []


def first_failures(
    matcher: Matcher, paths: Iterable[str], resolver: Resolver, wanted: Access
) -> list[Failure]:
    failures: dict[Pattern, Failure] = {}
    for folder, names in by_folder(filter(matcher.covering, dict.fromkeys(paths))):
        for name, access in zip(names, resolver.resolve_in(folder, names), strict=True):
            if not (access.is_surely_blocked if wanted == "blocked" else access.access == wanted):
                pattern = matcher.covering(folder + name)
                assert pattern
                failures.setdefault(pattern, Failure(pattern, folder + name, access))
    return sorted(failures.values(), key=lambda failure: failure.pattern.line)


def _invented(lines: Sequence[str], files: FileList, resolver: Resolver) -> Iterator[str]:
    """Paths for the patterns: at the top, deeper down, and wherever a `!` may let one through."""
    wanted = [pattern for pattern in parse_patterns(enumerate(lines), GIT) if not pattern.negated]
    evaluator = resolver.evaluator
    blocking = [
        stage.file_name for stage in evaluator.rules.stages if stage.effect == "blocks" and stage.nested
    ]
    holders = ["", *(split(path)[0] for path in files.named(*blocking))]
    layers = dict.fromkeys(layer for folder in holders for layer in evaluator.folder(folder).scope.layers)
    own = (
        each
        for each in layers
        if each.stage.effect == "blocks" and not (each.variant or is_outside(each.folder))
    )
    negations = [
        (layer.folder, pattern) for layer in own for pattern in layer.index.patterns if pattern.negated
    ]
    yield from files_matching_both(negations, (("", pattern) for pattern in wanted), resolver.workspace)
    reopened = (folder + split(path)[0] for folder, pattern in negations for path in first_example(pattern))
    for folder in dict.fromkeys(["", *reopened]):
        yield from files_matching((folder, pattern) for pattern in wanted if pattern.floats or not folder)


def lines_for(assistant: Assistant, lines: Sequence[str], files: FileList, workspace: Workspace) -> list[str]:
    """Some lines as near as an assistant can take them."""
    stops_commands = assistant.editing.blocker(workspace).stops_commands
    return without_exceptions(lines, files, workspace) if stops_commands else list(lines)


def proposals_to_block(
    lines: Sequence[str], assistant: Assistant, workspace: Workspace, files: FileList
) -> list[Proposal]:
    """The edits that block some patterns. A second edit keeps spared templates out of search."""
    own = lines_for(assistant, lines, files, workspace)
    if not own:
        raise CannotEditError(tracked_obstacle(assistant))
    proposals = with_work_spared(
        [proposal_to_block(own, assistant, workspace)], assistant, workspace, lambda: files
    )
    negations = [pattern for pattern in parse_patterns(enumerate(own), GIT) if pattern.negated]
    found: dict[str, None] = {}
    for view in (workspace, workspace.on_this_machine()) if negations and assistant.editing.hider else ():
        before, after = resolver_before(view, assistant), resolver_after(view, proposals, assistant)
        for pattern in negations:
            changes = ((before.chain(path).access, after.chain(path).access) for path in examples(pattern))
            if ("hidden", "findable") in changes:
                found[pattern.text[1:]] = None
    if found and (file := open_for_editing(workspace, assistant.editing.hider)):
        proposals.append(file.with_text(reduce(append_line, [_STILL_HIDDEN, *found], file.text)))
    return proposals


def is_kept_open_by_git(path: str, assistant: Assistant, workspace: Workspace) -> bool:
    """Whether git tracks a file, and the assistant's only block would keep git from reading it."""
    return assistant.editing.blocker(workspace).stops_commands and path in tracked_files(workspace)


def tracked_obstacle(assistant: Assistant) -> str:
    return (
        f"a block on a file that git tracks makes `git diff` fail in {assistant.title}, "
        "so take the file out of git first, with `git rm --cached`"
    )


def proposal_to_block(lines: Sequence[str], assistant: Assistant, workspace: Workspace) -> Proposal:
    """The edit that adds gitignore patterns to an assistant's own file, in its own syntax."""
    blocker = assistant.editing.blocker(workspace)
    if blocker.obstacle:
        raise CannotEditError(blocker.obstacle)
    if blocker.is_personal and not reads_own_settings(workspace):
        raise CannotEditError(
            f"the project has no profile for {assistant.title}; "
            f"`seeit protect --write --assistant {assistant.name}` adds one"
        )
    entries = [blocker.entry(line) for line in lines]
    return proposal_to_edit(workspace, blocker.file, lambda text: blocker.add(text, entries))


def proposal_to_edit(workspace: Workspace, path: str, edit: TextEdit) -> Proposal:
    file, name = open_for_editing(workspace, path), workspace.for_people(path)
    if not (is_outside(path) or is_writable_place(workspace, path)):
        raise CannotEditError(f"{name} is behind a symlink")
    if file is None:
        raise CannotEditError(f"{name} is not UTF-8, is a broken symlink, or cannot be read")
    if is_outside(path) and os.path.exists(path) and not os.stat(path).st_mode & stat.S_IWUSR:
        raise CannotEditError(f"{name} is read-only")
    text = edit(file.text)
    if text is None:
        raise CannotEditError(f"{name} has to be corrected first ({why_not_edited(path, file.text, edit)})")
    return file.with_text(text)


def with_work_spared(
    proposals: Sequence[Proposal], assistant: Assistant, workspace: Workspace, files: Callable[[], FileList]
) -> list[Proposal]:
    """Some edits, and what keeps a sandbox from denying templates and tracked files after them."""
    blocker = assistant.editing.blocker(workspace)
    if (spare := blocker.spare) is None:
        return list(proposals)
    tracked, needed = tracked_files(workspace), set[str]()
    for view in (workspace.with_isolation(True), workspace.on_this_machine()):
        before, after = resolver_before(view, assistant), resolver_after(view, proposals, assistant)
        if not has_a_sandbox(after):
            continue
        needed.update(newly_denied(before, after))
        templates = FileList.of(filter(is_template, files().named(*TEMPLATE_WORDS)))
        needed.update(path for path in newly_denied(before, after, templates) if not after.blocks(path))
    if not needed:
        return list(proposals)

    def choices(path: str) -> Iterator[tuple[str]]:
        if is_template(path):
            yield (pasteable(split(path)[1]),)
        # A later secret in the folder would be spared too.
        for folder in () if is_in_a_private_folder(path) else folders_above(path)[1:]:
            if len(list(islice(tracked.below(folder), _MANY_FILES))) == _MANY_FILES:
                yield (f"/{pasteable(folder)}",)

    lines = few_patterns(needed, files(), needed.__contains__, choices)
    merged = {proposal.file: proposal for proposal in proposals}
    edited = with_edits(workspace, proposals)
    merge_into(merged, proposal_to_edit(edited, blocker.file, lambda text: spare(text, lines)))
    return list(merged.values())


def pastes_to_block(
    lines: Sequence[str], assistant: Assistant, workspace: Workspace, files: FileList
) -> list[Paste]:
    """The same edits, as lines to copy by hand. Empty if the edits would open anything."""
    blocker = assistant.editing.blocker(workspace)
    if blocker.is_personal or blocker.obstacle:
        return []
    own = lines_for(assistant, lines, files, workspace)
    plain = [Paste(blocker.file, f"to {blocker.place}", tuple(map(blocker.entry, own)))]
    try:
        proposals = proposals_to_block(lines, assistant, workspace, files)
    except CannotEditError:
        return [] if not own or any(line.startswith("!") for line in own) else plain
    if not try_edits(workspace, proposals, [assistant], lambda change: not change.opens).passed:
        return []
    return [paste for proposal in proposals for paste in _pastes_of(proposal) or plain]


def _pastes_of(proposal: Proposal) -> list[Paste]:
    """An edit as lines to copy. Empty if that would quote a line that may hold a token."""
    file, before, after = proposal
    old, new = (decode_utf8(data or b"").splitlines() for data in (before, after))
    if not is_settings_file(file) and new[: len(old)] == old:
        return [Paste(file, f"to {file}", tuple(new[len(old) :]))]
    from difflib import SequenceMatcher

    pastes = []
    steps = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    for _, start, end, first, last in (each for each in steps if each[0] != "equal"):
        if is_settings_file(file) and any(map(may_hold_a_value, old[start:end])):
            return []
        where = f"to {file}, after line {start}" if start else f"to the top of {file}"
        if start < end:
            where = f"to {file}, in place of {line_list(((start + 1, end),))}"
        pastes.append(Paste(file, where if old else f"to a new {file}", tuple(new[first:last])))
    # From the bottom up, so that the line numbers hold.
    return pastes[::-1]


class Blocking(NamedTuple):
    """Lines that block some secrets for one assistant, their edits, and the files that they change."""

    lines: list[str]
    proposals: list[Proposal]
    changes: list[Change]


def blocking_for(
    state: State,
    secrets: Mapping[str, Secret],
    assistant: Assistant,
    workspace: Workspace,
    given: Sequence[str] = (),
) -> Blocking:
    """Tries the `given` lines, or else broad ones and then narrow ones. Raises `CannotEditError`."""
    blocker, files = assistant.editing.blocker(workspace), state.files
    wanted = [path for path in secrets if not is_kept_open_by_git(path, assistant, workspace)]
    if secrets and not wanted:
        raise CannotEditError(tracked_obstacle(assistant))

    def candidates() -> Iterator[list[str]]:
        if given:
            yield list(given)
        elif blocker.is_personal:
            yield lines_by_name({path: secrets[path] for path in wanted}, files, workspace)
        else:
            yield from (lines_for_secrets(state, secrets, [assistant], narrow=each) for each in (False, True))

    is_meant = partial(is_meant_to_block, secrets, Matcher([*state.config.blocked, *given]))
    for lines in candidates():
        proposals = proposals_to_block(lines, assistant, workspace, files)
        if all(map(resolver_after(workspace, proposals, assistant).blocks, wanted)):
            trial = try_edits(workspace, proposals, [assistant], is_meant, links=state.links)
            if trial.passed:
                return Blocking(lines_for(assistant, lines, files, workspace), proposals, trial.changes)
    raise CannotEditError(
        f"no line in {workspace.for_people(blocker.file)} does that and leaves other files as they are"
    )
