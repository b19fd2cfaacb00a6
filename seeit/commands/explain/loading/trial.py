"""The trial that steps which load a file must pass before they are shown."""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import islice

from seeit.assistants import ALL, assistants_named
from seeit.assistants.base import Resolver
from seeit.assistants.in_use import assistants_in_use
from seeit.assistants.instructions import named_files_below
from seeit.changes.proposals import is_settings_file
from seeit.changes.trial import resolver_of, try_edits
from seeit.commands.explain.loading.steps import Step
from seeit.core import limits
from seeit.core.rearranged import replaced_start
from seeit.core.workspace import Workspace
from seeit.presence import is_blocked_on_purpose
from seeit.presence.loading import load_of


def after_steps(path: str, steps: Sequence[Step]) -> str:
    return reduce(lambda moved, step: replaced_start(moved, step.moves), steps, path)


def to_be_loaded(path: str, steps: Sequence[Step]) -> str:
    """The file that the steps mean to load, which may be a copy."""
    return reduce(lambda moved, step: replaced_start(moved, {**step.moves, **step.copies}), steps, path)


def before_steps(path: str, steps: Sequence[Step]) -> str:
    for step in reversed(steps):
        path = replaced_start(path, {new: old for old, new in (*step.moves.items(), *step.copies.items())})
    return path


def loaded_files(resolver: Resolver, near: Sequence[str]) -> set[str]:
    """The real paths of all that an assistant loads from the root and the folders above some paths."""
    files = resolver.instructions
    sent = (
        resolver.real_path(path)
        for path, instruction in files.for_paths(near).items()
        if instruction.when != "never" and not instruction.is_stopped(path, resolver)
    )
    return {*sent, *(path for path, entry in files.extensions.items() if entry.can_load)}


def newly_loaded(path: str, steps: Sequence[Step], before: Resolver, after: Resolver) -> list[str]:
    """The files that load only after the steps, by the paths that they have now."""
    now = {before_steps(file, steps) for file in loaded_files(after, [to_be_loaded(path, steps)])}
    return sorted(file for file in now - loaded_files(before, [path]) if before.workspace.tree.kind(file))


def harm_of(path: str, steps: Sequence[Step], resolver: Resolver, edited: Workspace) -> str:
    """Why some steps must not be advised. It can follow "because", and is empty if they pass."""
    workspace = resolver.workspace
    # The terminal would show an escape, and the copied command would name another file.
    if not all(line.isprintable() for step in steps for line in step.lines):
        return "a name in it has a character that cannot be printed"
    in_use = {resolver.assistant.name, *(other.name for other in assistants_in_use([workspace]))}
    # A teammate may use an assistant of which this clone shows no sign.
    for assistant in assistants_named(ALL):
        before, after = resolver_of(workspace, assistant), resolver_of(edited, assistant)
        old, new = load_of(path, before), load_of(after_steps(path, steps), after)
        if old and old.is_loaded and not (new and new.is_loaded):
            return f"{assistant.title} would stop loading it"
        if assistant.name in in_use and (harm := next(_harms(path, steps, before, after), "")):
            return harm
    settings = [step.proposal for step in steps if step.proposal and is_settings_file(step.proposal.file)]
    if settings and not try_edits(workspace, settings, [resolver.assistant], lambda change: False).passed:
        return "it would change what can be read"
    return ""


def _harms(path: str, steps: Sequence[Step], before: Resolver, after: Resolver) -> Iterator[str]:
    title, moved = before.assistant.title, after_steps(path, steps)
    kept = loaded_files(after, [path, moved])
    for file in sorted(loaded_files(before, [path])):
        if after_steps(file, steps) not in kept:
            yield f"{title} would stop loading {file}"
    old, new = load_of(path, before), load_of(moved, after)
    if old and new and (old.loading.state, new.loading.state) == ("on_demand", "always"):
        yield f"{title} would send it with every request"
    for file in newly_loaded(path, steps, before, after):
        if before.secrets.of(file) or file in before.secrets.not_searched:
            yield f"it would send {file}, which may hold a secret"
        if is_blocked_on_purpose(before.resolve(file)):
            yield f"it would send {file}, which is blocked for {title}"
    for step in steps:
        linked = {target: link for link, target in step.links.items()}
        for source, name in {**step.moves, **step.copies, **linked}.items():
            yield from _unblocking(before_steps(source, steps[: steps.index(step)]), name, before, after)


def _is_guarded(path: str, resolver: Resolver) -> bool:
    access = resolver.resolve(path)
    return is_blocked_on_purpose(access) or (access.access == "blocked" and bool(resolver.secrets.of(path)))


def _unblocking(old: str, new: str, before: Resolver, after: Resolver) -> Iterator[str]:
    """A block goes by path, so it may miss a file under its new name."""
    below = islice(named_files_below(before.workspace, old), limits.SEARCHED_IN_A_FOLDER + 1)
    endings = [f"/{name}" for name, _ in below] or [""]
    if len(endings) > limits.SEARCHED_IN_A_FOLDER:
        yield "its folder has too many files to check"
    for ending in endings:
        if _is_guarded(old + ending, before) and not after.blocks(new + ending):
            yield f"{old}{ending} would no longer be blocked for {before.assistant.title}"
