"""The trial of an edit that is meant to change one file or folder."""

from itertools import count
from typing import NamedTuple

from seeit.assistants.base import Assistant
from seeit.changes.examples import as_file
from seeit.changes.trial import nearby_links, resolver_after, try_edits
from seeit.ignore.access import AccessResolver, AccessResult
from seeit.model import Change
from seeit.secrets import secrets_of
from seeit.words import listed
from seeit.workspace import limits
from seeit.workspace.writing import Proposal


class Checked(NamedTuple):
    """An edit that passed.

    `after` is the path's access once it is made, and `claim` says what was checked.
    """

    after: AccessResult
    claim: str


def checked(proposal: Proposal, path: str, resolver: AccessResolver, assistant: Assistant) -> Checked | None:
    """None if the edit would not change the path, would change any other, or would open a secret."""
    workspace, is_folder = resolver.workspace, path.endswith("/")
    after = resolver_after(workspace, [proposal], assistant).resolve(as_file(path))
    if after.access == resolver.resolve(as_file(path)).access:
        return None
    searched = count()

    def is_meant(change: Change) -> bool:
        if not (is_folder and change.path.startswith(path)):
            return change.path == path or (
                change.is_example and change.path.startswith(f"{path}/") and not change.opens
            )
        if change.is_example or not change.opens:
            return True
        may_search = next(searched) < limits.SEARCHED_IN_A_FOLDER
        return not (change.secret or (may_search and secrets_of(resolver.workspace).key_in(change.path)))

    links, found_all = nearby_links(workspace)
    trial = try_edits(workspace, [proposal], [assistant], is_meant, links=links)
    if not trial.passed:
        return None
    claim = "no file outside it changes" if is_folder else "no other file changes"
    others = (each.path for each in trial.changes if not (is_folder and each.path.startswith(path)))
    if linked := [each for each in dict.fromkeys(others) if each != path]:
        claim += f", except {listed(linked)}, which {'links' if len(linked) == 1 else 'link'} to it"
    elif not found_all:
        claim += ", except any symlink to it"
    return Checked(after, f"checked: {claim}")
