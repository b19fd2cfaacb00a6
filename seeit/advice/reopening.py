"""The smallest edit that lets one excluded file through."""

from collections.abc import Iterator

from seeit.advice.edits import Proposal, access_after, editable_text, split_lines
from seeit.assistants.base import Assistant, append_line
from seeit.ignore.access import AccessResolver
from seeit.ignore.matching.pattern import Pattern
from seeit.ignore.matching.syntax import anchored, escape
from seeit.ignore.policy import Layer, Match
from seeit.model import STRICTNESS, Advice
from seeit.workspace.tree import folders_above, is_outside, split

Candidate = tuple[Proposal, str, tuple[str, ...]]


def reopening(path: str, resolver: AccessResolver, assistant: Assistant) -> Advice | None:
    """None if no edit of one file changes this file's access alone."""
    chain = resolver.chain(path)
    if chain.decider is None:
        return None
    partial = None
    for proposal, action, lines in _candidates(path, chain.decider, resolver, assistant):
        access = access_after(proposal, path, resolver, assistant)
        if access is None or STRICTNESS[access] >= STRICTNESS[chain.access]:
            continue
        goal = "To let it through" if access == "findable" else "To unblock it (search will still skip it)"
        advice = Advice(
            f"{goal}, {action} (checked: no other file changes){':' if lines else '.'}",
            lines,
            proposal.edit(),
        )
        if access == "findable":
            return advice
        partial = partial or advice
    return partial


def _candidates(
    path: str, decider: Match, resolver: AccessResolver, assistant: Assistant
) -> Iterator[Candidate]:
    names = assistant.reopeners.get(decider.layer.stage.name, ())
    own = decider.layer.file
    files = [own] if split(own)[1] in names and not is_outside(own) else []
    for file in dict.fromkeys([*files, *names]):
        is_editable, text = editable_text(resolver.workspace, file)
        if is_editable:
            if file == own and text:
                yield from _removal(path, decider, text)
            for lines in _reopening_lines(path, split(file)[0], resolver):
                yield from _insertions(file, text, lines, _dead_negation(path, file, resolver))


def _spells_out(pattern: Pattern, layer: Layer, path: str) -> bool:
    return "/".join(pattern.segments) == escape(path[len(layer.folder) :]) and not pattern.folders_only


def _removal(path: str, decider: Match, text: str) -> Iterator[Candidate]:
    layer, pattern = decider.layer, decider.pattern
    if _spells_out(pattern, layer, path):
        kept = [line for number, line in enumerate(split_lines(text), start=1) if number != pattern.line]
        yield Proposal(layer.file, text, "".join(kept)), f"remove line {pattern.line} of {layer.file}", ()


def _reopening_lines(path: str, base: str, resolver: AccessResolver) -> Iterator[list[str]]:
    """Reopen each excluded folder on the way: first alone, then closing it for all else that it holds."""
    folders = [folder for folder in folders_above(path) if len(folder) > len(base)]
    excluded = [folder for folder in folders if resolver.chain(folder).access != "findable"]
    as_strict = [
        folder for folder in excluded if resolver.chain(folder).access == resolver.chain(path).access
    ]
    itself = f"!{anchored(escape(path[len(base) :]))}"
    for closed in dict.fromkeys([tuple(excluded), tuple(as_strict)]):
        globs = [escape(folder[len(base) :]) for folder in closed]
        yield [*(f"!{anchored(glob)}" for glob in globs), itself]
        if globs:
            yield [*(line for glob in globs for line in (f"!{anchored(glob)}", anchored(f"{glob}*"))), itself]


def _dead_negation(path: str, file: str, resolver: AccessResolver) -> int | None:
    """The line of a `!` that already names the file, if lines put before it can wake no other."""
    for layer, pattern, _ in resolver.chain(path).matches:
        if layer.file == file and pattern.negated and _spells_out(pattern, layer, path):
            later = (other for other in layer.index.patterns if other.line > pattern.line and other.negated)
            if all(
                other.segments[:1] != pattern.segments[:1] and "*" not in other.text and not other.floats
                for other in later
            ):
                return pattern.line
    return None


def _insertions(file: str, text: str | None, lines: list[str], dead_line: int | None) -> Iterator[Candidate]:
    if text and dead_line and dead_line > 1 and len(lines) > 1:
        old = split_lines(text)
        newline = "\r\n" if "\r\n" in text else "\n"
        new = [*old[: dead_line - 1], *(line + newline for line in lines[:-1]), *old[dead_line - 1 :]]
        yield (
            Proposal(file, text, "".join(new)),
            f"put {_these(lines[:-1])} before line {dead_line} of {file}",
            tuple(lines[:-1]),
        )
    after = text or ""
    for line in lines:
        after = append_line(after, line)
    where = f"a new {file}" if text is None else f"the end of {file}"
    yield Proposal(file, text, after), f"add {_these(lines)} to {where}", tuple(lines)


def _these(lines: list[str]) -> str:
    return "this" if len(lines) == 1 else "these"
