"""The keys that a machine holds outside any project: credential files at home, and exported variables."""

import os
import re
from collections.abc import Iterator

from seeit.core.environment import Environment
from seeit.core.files import TooLargeError, UnreadableError, read_file
from seeit.core.workspace import Workspace

# Each file below the home folder, and what needs it.
_CREDENTIAL_FILES = {
    ".aws/credentials": "the AWS CLI",
    ".config/gcloud/application_default_credentials.json": "gcloud",
    ".config/gcloud/credentials.db": "gcloud",
    ".config/gcloud/access_tokens.db": "gcloud",
    ".azure/msal_token_cache.json": "the Azure CLI",
    ".azure/service_principal_entries.json": "the Azure CLI",
    ".terraform.d/credentials.tfrc.json": "Terraform Cloud",
    ".npmrc": "npm's private registries",
    ".pypirc": "uploads to PyPI",
    ".cargo/credentials.toml": "`cargo publish`",
    ".gem/credentials": "`gem push`",
    ".config/gh/hosts.yml": "`gh`",
    "AppData/Roaming/GitHub CLI/hosts.yml": "`gh`",
    ".git-credentials": "`git push` over HTTPS",
    ".config/git/credentials": "`git push` over HTTPS",
    ".docker/config.json": "Docker's private registries",
    ".kube/config": "`kubectl`",
    ".netrc": "logins through netrc",
    "_netrc": "logins through netrc",
    ".pgpass": "`psql` without a password",
}
# Each variable that moves some of those files, and the start of their paths that it takes the place of.
_MOVED_BY = {
    "AWS_SHARED_CREDENTIALS_FILE": ".aws/credentials",
    "GOOGLE_APPLICATION_CREDENTIALS": ".config/gcloud/application_default_credentials.json",
    "CLOUDSDK_CONFIG": ".config/gcloud",
    "AZURE_CONFIG_DIR": ".azure",
    "NPM_CONFIG_USERCONFIG": ".npmrc",
    "CARGO_HOME": ".cargo",
    "GH_CONFIG_DIR": ".config/gh",
    "XDG_CONFIG_HOME": ".config",
    "DOCKER_CONFIG": ".docker",
    "KUBECONFIG": ".kube/config",
    "NETRC": ".netrc",
    "PGPASSFILE": ".pgpass",
}
# These often hold settings alone, which a block would take away for no gain.
_MAY_BE_SETTINGS = (".npmrc", ".pypirc", ".config/gh/hosts.yml", ".docker/config.json", ".kube/config")
_SIGN_OF_A_KEY = rb'(?i)auth(?!s"|or)|token|passw|secret|key'
_NO_SSH_KEY = (
    r".*\.(?:pub|conf)|(?:known_hosts|authorized_keys|allowed_signers).*|config(?:\.\w+)?|environment|rc|\..*"
)


def credential_files(workspace: Workspace) -> dict[str, str]:
    """The usual credential files of this user, and what needs each."""
    if workspace.isolated:
        return {}
    uses = dict.fromkeys(_ssh_keys(workspace.environment.home), "`git push` over SSH")
    for name, use in _CREDENTIAL_FILES.items():
        for path in filter(os.path.isfile, _places_of(name, workspace.environment)):
            if name not in _MAY_BE_SETTINGS or workspace.names_only or _may_hold_a_key(path):
                uses[path] = use
    return {workspace.label(os.path.normpath(path)): use for path, use in sorted(uses.items())}


def _places_of(name: str, environment: Environment) -> Iterator[str]:
    yield os.path.join(environment.home, name)
    for variable, start in _MOVED_BY.items():
        if f"{name}/".startswith(f"{start}/"):
            # KUBECONFIG is a list.
            for moved in filter(os.path.isabs, environment.variables.get(variable, "").split(os.pathsep)):
                yield moved + name.removeprefix(start)


def _may_hold_a_key(path: str) -> bool:
    try:
        return re.search(_SIGN_OF_A_KEY, read_file(path) or b"") is not None
    except (UnreadableError, TooLargeError):
        return True


def _ssh_keys(home: str) -> Iterator[str]:
    for folder, subfolders, names in os.walk(os.path.join(home, ".ssh")):
        subfolders[:] = [name for name in subfolders if not re.fullmatch(_NO_SSH_KEY, name)]
        paths = (os.path.join(folder, name) for name in names if not re.fullmatch(_NO_SSH_KEY, name))
        yield from filter(os.path.isfile, paths)


def variables_with_keys(workspace: Workspace) -> list[str]:
    """The names of the exported variables that hold a key. An assistant's commands inherit them."""
    # The guard asks for the credential files in each call, and seldom needs the detector.
    from seeit.secrets.keys import keys_in
    from seeit.secrets.origins import Origin

    variables = {} if workspace.isolated else workspace.environment.variables
    return sorted(name for name, value in variables.items() if keys_in(f"{name}={value}", Origin()))
