"""The env file that Gemini CLI loads into its shell, where `env` prints the values."""

from collections.abc import Iterator

from seeit.assistants.gemini_cli.settings import IGNORE_LOCAL_ENV, home_folder, in_force, is_on, why_untrusted
from seeit.assistants.settings import Place, labels_of, leaves_the_project
from seeit.core.workspace import Workspace


def loaded_env_file(workspace: Workspace) -> str | None:
    """The file that is loaded when it starts in the root. If that is a symlink, this is its target.

    No ignore file or sandbox stops this. Its redaction goes by names and misses some, so it does not count.
    """
    if why_untrusted(workspace):
        return None
    tree = workspace.tree
    for path in _candidates(workspace):
        if not tree.kind(path) or leaves_the_project(workspace, path):
            continue
        target = tree.resolve(path)
        if target is None and tree.kind(path) == "link":
            continue
        # An edit may add a file that is not on the disk yet.
        real = path if target is None else target
        # A folder of that name, such as a virtual environment, ends the search too.
        return real if tree.kind(real) == "file" else None
    return None


def _candidates(workspace: Workspace) -> Iterator[str]:
    """The places in which it looks, in order. Only the first one that exists is loaded."""
    ignores_local = is_on(in_force(workspace), *IGNORE_LOCAL_ENV)
    homes = labels_of(workspace, Place("", home_folder))
    for folder in ["", *reversed(workspace.ancestors()), *homes]:
        yield f"{folder}.gemini/.env"
        if folder in homes or not ignores_local:
            yield f"{folder}.env"
