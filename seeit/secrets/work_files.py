"""The files that people work on. A block on one would get in the way, so its key has to move out instead."""

import re

from seeit.core.model import Secret
from seeit.core.names import DOCUMENT_EXTENSIONS, extension_of, is_guide, is_source, is_template
from seeit.core.tree import is_outside, split
from seeit.core.workspace import Workspace
from seeit.ignore.tools import matches_gitignore
from seeit.secrets.contents import contents_of
from seeit.secrets.origins import has_samples

_EXTENSIONS = {
    *DOCUMENT_EXTENSIONS,
    *("ipynb", "http", "rest", "svg", "lock"),
    *("gradle", "kts", "bat", "cmd", "vb", "fs", "nix", "bicep", "mk"),
}
_BUILDS = r"""(?xi) (?:.*/)? (?:
      (?: docker | container | make | jenkins | proc | vagrant | just | rake | gem | task ) file [\w.-]*
    | [\w.-]*compose[\w.-]*\.ya?ml | gradlew | pom\.xml | pyproject\.toml | values\.ya?ml
    | package(?:-lock)?\.json | pnpm-lock\.yaml | \.gitlab-ci\.yml | (?: \.github | \.circleci ) /.* )"""
# A resource of Kubernetes, other than a Secret.
_DEPLOYS = rb"(?m)^kind: (?!Secret\b|Config\b)[A-Z]"
# A settings file with more lines is mostly about other things than its key.
_FEW_LINES = 20


def stays_readable(path: str, secret: Secret, workspace: Workspace) -> bool:
    if secret.by not in ("contents", "scanner"):
        return False
    # No git command works without it.
    if path.endswith(".git/config") or is_outside(path):
        return True
    if matches_gitignore(workspace, path):
        return False
    if is_source(path) or is_template(path) or is_guide(path) or re.fullmatch(r"\.\w+rules", split(path)[1]):
        return True
    if has_samples(path) or extension_of(path) in _EXTENSIONS or re.fullmatch(_BUILDS, path):
        return True
    data = contents_of(workspace.tree, path).data
    if re.search(_DEPLOYS, data):
        return True
    with_keys = sum(last - first + 1 for first, last in secret.lines)
    return with_keys > 0 and data.count(b"\n") > _FEW_LINES + 3 * with_keys
