"""All the secrets in some folders of the disk."""

from collections.abc import Callable, Sequence

from seeit.ignore.access import AccessResolver
from seeit.ignore.walk import Batch
from seeit.model import Secret, SeeitError
from seeit.workspace.workspace import Workspace

# With fewer, reading them takes less than starting git.
_FILES_WORTH_GIT = 1000
# Given some paths, it returns those that may hold a key.
Sieve = Callable[[list[str]], list[str]]


def secrets_on_disk(
    resolver: AccessResolver, batches: Sequence[Batch], *, contents: bool, sieve: Sieve | None = None
) -> dict[str, Secret]:
    """A symlink is judged by its name here, and its target where that stands."""
    secrets, workspace = resolver.secrets, resolver.workspace
    found = secrets.named_among([(batch.folder.path, batch.files) for batch in batches])
    if contents and not workspace.names_only:
        paths = [
            batch.folder.path + name for batch in batches for name in batch.files if name not in batch.links
        ]
        if len(paths) >= _FILES_WORTH_GIT:
            sieve = sieve or sieve_by_git(workspace)
        found |= secrets.keys_among([path for path in (sieve or list)(paths) if path not in found])
    return dict(sorted(found.items()))


def sieve_by_git(workspace: Workspace) -> Sieve | None:
    """Git searches the files that it tracks several times faster than Python. It begins at once."""
    from seeit.workspace.git import Git
    from seeit.workspace.secret_contents import TELLING_FRAGMENTS, signs_of_keys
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
