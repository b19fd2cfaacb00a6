"""Of the files that never load, those that were plainly meant to. `load_of` says whether a file loads."""

from collections.abc import Iterator
from typing import NamedTuple

from seeit.assistants import traces_of
from seeit.assistants.base import Assistant
from seeit.assistants.in_use import names_shown_by
from seeit.assistants.shapes import ENDINGS, is_by_a_shelf, owner_of
from seeit.commands.check.project import Project
from seeit.presence.loading import Load, load_of


class NeverLoaded(NamedTuple):
    """`concerns` leaves out an assistant that is checked only because someone might use it."""

    path: str
    cause: str
    concerns: list[Assistant]


def never_loaded(project: Project) -> Iterator[NeverLoaded]:
    # A loader follows links, so it may come across a file that lies anywhere.
    refused = {path for _, path, instruction in project.instructions if instruction.is_mistake}
    sent = {path for _, path, instruction in project.instructions if instruction.when != "never"}
    owned = (path for path in project.files.named(*map(str.lower, ENDINGS)) if _owners(project, path))
    for path in sorted(refused.union(owned) - sent):
        if project.is_linted(path) and not path.lower().endswith("/readme.md"):
            yield from _judged(project, path)


def _owners(project: Project, path: str) -> list[Assistant]:
    """The assistants whose own folder holds a file."""
    if "/." not in f"/{path}":
        return []
    folder = path.removeprefix(owner_of(path)).partition("/")[0]
    return [one for one in project.assistants if folder in traces_of(one.name).settings_names]


def _judged(project: Project, path: str) -> Iterator[NeverLoaded]:
    owners = _owners(project, path)
    if owners and not any(_is_a_slip(path, _load(project, path, owner)) for owner in owners):
        return
    loads = [(one, load) for one in project.assistants if (load := _load(project, path, one))]
    shown = None if project.extent.chosen else names_shown_by(project.workspace)
    in_use = [(one, load) for one, load in loads if shown is None or one.name in shown]
    # A file in a shared folder is meant for whoever looks there.
    readers = [load for _, load in in_use if load.instruction or load.extension] or [x for _, x in loads]
    meant = [load for one, load in loads if one in owners] or readers
    slip = next((load for load in meant if _is_a_slip(path, load)), None)
    if slip and not any(load.is_loaded for load in meant) and not project.is_blank(path):
        cause = str(slip.loading.cause)
        yield NeverLoaded(path, cause, [one for one, load in in_use if load.loading.cause == cause])


def _load(project: Project, path: str, assistant: Assistant) -> Load | None:
    return load_of(path, project.state.resolver(assistant))


def _is_a_slip(path: str, load: Load | None) -> bool:
    """Whether the file's own place or text holds it back, and not a setting or a file of the same name."""
    if load is None or load.is_loaded or load.cure.switches:
        return False
    if found := load.instruction or load.extension:
        return found.is_mistake
    # A file in a folder such as `archive/` was put away, and one in a package waits for a start there.
    return load.cure.is_misplaced and is_by_a_shelf(path)
