"""The smallest edit that lets one excluded file or folder through."""

from collections.abc import Iterator
from functools import reduce
from itertools import islice
from typing import NamedTuple

from seeit.assistants.base import Resolver
from seeit.changes.examples import as_file
from seeit.changes.proposals import EditableFile, added_lines, edit_of, is_settings_file, open_for_editing
from seeit.changes.trial import nearby_links, resolver_after, try_edits
from seeit.core import limits
from seeit.core.model import STRICTNESS, Access, Advice, Change
from seeit.core.text import append_line, newline_of, split_lines
from seeit.core.tree import folders_above, is_outside, split
from seeit.core.words import listed
from seeit.core.writing import Proposal
from seeit.ignore.pattern import Pattern
from seeit.ignore.rules import Layer, Match
from seeit.ignore.syntax import anchored, escape, pasteable
from seeit.ignore.walk import is_worth_entering, walk

_TOO_MANY_FILES = (
    f"seeit suggests no edit: the folder holds more than {limits.SEARCHED_IN_A_FOLDER:,} files, and each "
    "would have to be searched for keys first. Ask about the subfolder or the file that you need."
)


class _TooManyFilesError(Exception):
    """An edit would open a folder whose files are too many to search for keys."""


def _search_for_keys(folder: str, before: Resolver, after: Resolver) -> None:
    """Searches the files that an edit may open, all at once. Raises `_TooManyFilesError`."""
    if before.workspace.names_only:
        return
    batches = walk(after.evaluator, folder, is_worth_entering)
    paths = (batch.folder.path + name for batch in batches for name in batch.files)
    first_paths = list(islice(paths, limits.SEARCHED_IN_A_FOLDER + 1))
    if len(first_paths) > limits.SEARCHED_IN_A_FOLDER:
        raise _TooManyFilesError
    before.secrets.keys_among(first_paths)


def _checked(proposal: Proposal, path: str, resolver: Resolver) -> tuple[Access, str] | None:
    """The path's access after an edit, and what was checked in words.

    It is None if the edit would not loosen that access, would change any other path, or would open a secret.
    A file that cannot be searched to its end may be a secret.
    """
    workspace, is_folder = resolver.workspace, path.endswith("/")
    edited = resolver_after(workspace, [proposal], resolver.assistant)
    after = edited.resolve(as_file(path))
    is_looser = STRICTNESS[after.access] < STRICTNESS[resolver.chain(path).access]
    if not is_looser or after.access == resolver.resolve(as_file(path)).access:
        return None
    secrets = resolver.secrets
    if is_folder:
        _search_for_keys(path, resolver, edited)

    def is_meant(change: Change) -> bool:
        if not (is_folder and change.path.startswith(path)):
            # A sandbox cannot tell a file from a folder of the same name.
            is_below = change.is_example and change.path.startswith(f"{path}/")
            return change.path == path or (is_below and (is_settings_file(proposal.file) or not change.opens))
        if change.is_example or not change.opens:
            return True
        return not (change.secret or secrets.key_in(change.path) or change.path in secrets.not_searched)

    links, found_all = nearby_links(workspace)
    trial = try_edits(workspace, [proposal], [resolver.assistant], is_meant, links=links)
    if not trial.passed:
        return None
    claim = "no file outside it changes" if is_folder else "no other file changes"
    others = (each.path for each in trial.changes if not (is_folder and each.path.startswith(path)))
    if linked := [each for each in dict.fromkeys(others) if each != path]:
        claim += f", except {listed(linked)}, which {'links' if len(linked) == 1 else 'link'} to it"
    elif not found_all:
        claim += ", except any symlink to it"
    return after.access, claim


class Attempt(NamedTuple):
    """An edit to try, with its lines. `action` is followed by the name of the file."""

    proposal: Proposal
    action: str
    lines: tuple[str, ...] = ()


def reopening(path: str, resolver: Resolver) -> Advice | None:
    """Advice that lets one path through. None if no edit of one file can do that and nothing else."""
    chain = resolver.chain(path)
    if chain.decider is None:
        return None
    partial = None
    for proposal, action, lines in _attempts(path, chain.decider, resolver):
        try:
            result = _checked(proposal, path, resolver)
        except _TooManyFilesError:
            return Advice(_TOO_MANY_FILES)
        if result is None:
            continue
        (access, claim), file = result, resolver.workspace.shown(proposal.file)
        goal = "To let it through" if access == "findable" else "To unblock it (search will still skip it)"
        message = f"{goal}, {action} {file} (checked: {claim}){':' if lines else '.'}"
        advice = Advice(message, lines, edit_of(proposal, resolver.workspace))
        if access == "findable":
            return advice
        partial = partial or advice
    return partial


def _attempts(path: str, decider: Match, resolver: Resolver) -> Iterator[Attempt]:
    yield from _in_settings(path, decider, resolver)
    names = resolver.assistant.editing.reopeners.get(decider.layer.stage.name, ())
    own = decider.layer.file
    if split(own)[1] in names and not is_outside(own):
        names = (own, *names)
    for name in dict.fromkeys(names):
        file = open_for_editing(resolver.workspace, name)
        if file is None:
            continue
        if name == own and _spells_out(decider.pattern, decider.layer, path):
            yield _removal(file, decider.pattern.line)
        for lines in _reopening_lines(path, split(name)[0], resolver):
            yield from _insertions(file, lines, _dead_negation(path, name, resolver))


def _in_settings(path: str, decider: Match, resolver: Resolver) -> Iterator[Attempt]:
    """An exception to a deny rule, in the project's file that has the rule. A sandbox needs its own."""
    blocker, name = resolver.assistant.editing.blocker(resolver.workspace), decider.layer.file
    is_a_rule = is_settings_file(name) and not is_outside(name) and not path.endswith("/")
    file = open_for_editing(resolver.workspace, name) if is_a_rule and blocker.spare else None
    if file is None or blocker.spare is None:
        return
    itself = f"/{pasteable(path)}"
    text = blocker.add(file.text, [blocker.entry(f"!{itself}")]) if resolver.blocks(path) else file.text
    if text and resolver.chain(path).channels.terminal != "yes":
        text = blocker.spare(text, [itself])
    if text:
        proposal = file.with_text(text)
        yield Attempt(proposal, "merge this into", added_lines(proposal))


def _spells_out(pattern: Pattern, layer: Layer, path: str) -> bool:
    return "/".join(pattern.segments) == escape(path[len(layer.folder) :]) and not pattern.folders_only


def _removal(file: EditableFile, line: int) -> Attempt:
    lines = split_lines(file.text)
    del lines[line - 1]
    return Attempt(file.with_text("".join(lines)), f"remove line {line} of")


def _reopening_lines(path: str, base: str, resolver: Resolver) -> Iterator[list[str]]:
    """Lines that reopen the folders on the way. The second try also excludes their other contents."""
    folders = [folder for folder in folders_above(path) if len(folder) > len(base) and folder != path]
    excluded = [folder for folder in folders if resolver.chain(folder).access != "findable"]
    as_strict = [
        folder for folder in excluded if resolver.chain(folder).access == resolver.chain(path).access
    ]
    itself = f"!{anchored(pasteable(path[len(base) :]))}"
    for closed in dict.fromkeys([tuple(excluded), tuple(as_strict)]):
        globs = [pasteable(folder[len(base) :]) for folder in closed]
        yield [*(f"!{anchored(glob)}" for glob in globs), itself]
        if path.endswith("/"):
            yield [*(f"!{anchored(glob)}" for glob in globs), itself, f"{itself}**"]
        if globs:
            yield [*(line for glob in globs for line in (f"!{anchored(glob)}", anchored(f"{glob}*"))), itself]


def _dead_negation(path: str, file: str, resolver: Resolver) -> int | None:
    """The line of a dead `!` for this file, if new lines before it cannot bring another `!` to life."""
    for layer, pattern, _ in resolver.chain(path).matches:
        if layer.file == file and pattern.negated and _spells_out(pattern, layer, path):
            later = (other for other in layer.index.patterns if other.line > pattern.line and other.negated)
            if all(
                other.segments[:1] != pattern.segments[:1] and "*" not in other.text and not other.floats
                for other in later
            ):
                return pattern.line
    return None


def _insertions(file: EditableFile, lines: list[str], dead_line: int | None) -> Iterator[Attempt]:
    *folder_lines, _ = lines
    if folder_lines and dead_line and dead_line > 1:
        edited = split_lines(file.text)
        edited[dead_line - 1 : dead_line - 1] = [line + newline_of(file.text) for line in folder_lines]
        action = f"put {_these(folder_lines)} before line {dead_line} of"
        yield Attempt(file.with_text("".join(edited)), action, tuple(folder_lines))
    where = "a new" if file.data is None else "the end of"
    appended = file.with_text(reduce(append_line, lines, file.text))
    yield Attempt(appended, f"add {_these(lines)} to {where}", tuple(lines))


def _these(lines: list[str]) -> str:
    return "this" if len(lines) == 1 else "these"
