import pytest

from tests.support.planted import ENV
from tests.support.project import needs_git, write_files


@needs_git
@pytest.mark.parametrize(
    ("file", "variable", "value"),
    [
        (".ssh/work/id_ed25519", None, None),
        (".ssh/config_server", None, None),
        ("kube/prod", "KUBECONFIG", "kube/prod"),
        ("aws", "AWS_SHARED_CREDENTIALS_FILE", "aws"),
        ("dots/gh/hosts.yml", "XDG_CONFIG_HOME", "dots"),
    ],
)
def test_a_credential_file_in_a_less_usual_place(repo, home, monkeypatch, file, variable, value):
    write_files(home, {file: ENV, ".npmrc": "registry=https://example.org\n", ".ssh/config.d/work": ""})
    if variable:
        monkeypatch.setenv(variable, str(home / value))
    files = repo.json("overview", "--assistant", "codex")["machine"]["files"]
    assert [file["path"] for file in files] == [str(home / file)]
