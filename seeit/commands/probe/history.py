"""Giving a twin a git history, which holds the stand-ins of the files that the real history holds."""

import os
from collections.abc import Mapping
from contextlib import suppress

from seeit.core.committed import InGit
from seeit.core.environment import Environment
from seeit.core.files import read_if_possible, repository_around
from seeit.core.git_runner import GitMissingError, GitRunner, output_of, quoted
from seeit.core.records import grouped
from seeit.core.tree import label_of
from seeit.core.workspace import Workspace

_CONTROL = "seeit-history-control"
_COMMIT = b"commit refs/heads/main\ncommitter probe <probe@localhost> 0 +0000\ndata 0\n"


def commit_stand_ins(environment: Environment, root: str, held: Mapping[str, InGit], marker: str) -> None:
    """Commits the twin's files that are `held`, and a control with the `marker`. Only tracked ones stay."""
    # The user's own settings and hooks must not run in the twin.
    variables = {"PATH": environment.variables.get("PATH", ""), "GIT_CONFIG_NOSYSTEM": "1"}
    files = [os.path.realpath(path) for path, state in held.items() if state != "unknown"]
    by_repository = grouped((repository_around(file), file) for file in files)
    by_repository.setdefault(repository_around(root), [])
    for repository, stand_ins in by_repository.items():
        if repository is None:
            continue
        texts = {label_of(repository.top, file): read_if_possible(file) for file in stand_ins}
        removed = [label_of(repository.top, file) for file in stand_ins if held.get(file) != "tracked"]
        stream = _fast_import(texts | {_CONTROL: f"{marker}\n".encode()}, [*removed, _CONTROL])
        with suppress(GitMissingError):
            git = GitRunner(Workspace(repository.top, environment._replace(variables=variables)))
            output_of(git.finish(git.start("fast-import", "--quiet"), stream))
            output_of(git.run("read-tree", "HEAD"))


def _fast_import(texts: Mapping[str, bytes], removed: list[str]) -> bytes:
    """Two commits, in the form that `git fast-import` reads."""
    added = (
        b"M 100644 inline %b\ndata %d\n%b\n" % (quoted(path), len(text), text) for path, text in texts.items()
    )
    return b"".join([_COMMIT, *added, _COMMIT, *(b"D %b\n" % quoted(path) for path in removed)])
