"""The keys that a machine holds outside any project: credential files at home, and exported variables."""

import os
import re

from seeit.core.files import names_if_possible
from seeit.core.workspace import Workspace
from seeit.secrets.keys import keys_in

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
_NO_SSH_KEY = (
    r".*\.pub|(?:known_hosts|authorized_keys|allowed_signers|config|environment|rc|\.DS_Store)\w*(?:\.\w+)?"
)


def credential_files(workspace: Workspace) -> dict[str, str]:
    """The usual credential files in the home folder, and what needs each. Not all of them hold a key."""
    if workspace.isolated:
        return {}
    home = workspace.environment.home
    ssh_keys = (
        name for name in names_if_possible(os.path.join(home, ".ssh")) if not re.fullmatch(_NO_SSH_KEY, name)
    )
    uses = _CREDENTIAL_FILES | {f".ssh/{name}": "`git push` over SSH" for name in ssh_keys}
    paths = {os.path.normpath(os.path.join(home, name)): use for name, use in uses.items()}
    return {workspace.label(path): use for path, use in paths.items() if os.path.isfile(path)}


def variables_with_keys(workspace: Workspace) -> list[str]:
    """The names of the exported variables that hold a key. An assistant's commands inherit them."""
    variables = {} if workspace.isolated else workspace.environment.variables
    return sorted(name for name, value in variables.items() if keys_in("shell.env", f"{name}={value}"))
