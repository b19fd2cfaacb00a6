"""All the secrets in some folders of the disk."""

from collections.abc import Callable, Sequence

from seeit.ignore.access import AccessResolver
from seeit.ignore.walk import Batch
from seeit.model import Secret, SeeitError
from seeit.workspace.workspace import Workspace

# With fewer, reading them takes less than loading GitPython.
_FILES_WORTH_GIT = 1000


def secrets_on_disk(
    resolver: AccessResolver, batches: Sequence[Batch], *, contents: bool
) -> dict[str, Secret]:
    """A symlink is judged by its name here, and its target where that stands."""
    secrets, workspace = resolver.secrets, resolver.workspace
    paths = []
    if contents and not workspace.names_only:
        paths = [
            batch.folder.path + name for batch in batches for name in batch.files if name not in batch.links
        ]
    suspects = _narrowed_by_git(workspace, paths) if len(paths) >= _FILES_WORTH_GIT else lambda: paths

    found = secrets.named_among([(batch.folder.path, batch.files) for batch in batches])
    found |= secrets.keys_among([path for path in suspects() if path not in found])
    return dict(sorted(found.items()))


def _narrowed_by_git(workspace: Workspace, paths: list[str]) -> Callable[[], list[str]]:
    """Those that may hold a key. Git searches the files that it tracks several times faster than Python."""
    from seeit.workspace.git import Git
    from seeit.workspace.secret_contents import TELLING_FRAGMENTS, signs_of_keys
    from seeit.workspace.snapshot import LINK_MODE

    try:
        git = Git(workspace)
        matching = git.files_matching(signs_of_keys())
        index = git.index()
        searched = set(index.below("")).difference(
            index.named(*TELLING_FRAGMENTS), index.with_details(LINK_MODE), git.unwatched().assumed_unchanged
        )
    except SeeitError:
        return lambda: paths

    def suspects() -> list[str]:
        hits, prefix = matching(), workspace.prefix
        clean = set() if hits is None else searched - hits
        return [path for path in paths if prefix + path not in clean]

    return suspects
