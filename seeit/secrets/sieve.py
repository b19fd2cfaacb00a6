"""Ruling out the files that hold no key, without opening each."""

from collections.abc import Callable

from seeit.model import SeeitError
from seeit.workspace.workspace import Workspace

# Given some paths, it returns those that may hold a key.
Sieve = Callable[[list[str]], list[str]]


def sieve_by_git(workspace: Workspace) -> Sieve | None:
    """Git searches the files that it tracks several times faster than Python. It begins at once."""
    from seeit.secrets.keys import TELLING_FRAGMENTS, signs_of_keys
    from seeit.workspace.git import Git
    from seeit.workspace.snapshot import LINK_MODE

    if workspace.names_only:
        return None
    try:
        git = Git(workspace)
        matching = git.files_matching(signs_of_keys())
        index = git.index()
        searched = set(index.below("")).difference(
            index.named(*TELLING_FRAGMENTS), index.with_details(LINK_MODE), git.unwatched().assumed_unchanged
        )
    except SeeitError:
        return None

    def sieve(paths: list[str]) -> list[str]:
        hits, prefix = matching(), workspace.prefix
        clean = set() if hits is None else searched - hits
        return [path for path in paths if prefix + path not in clean]

    return sieve
