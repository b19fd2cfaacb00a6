import json

import pytest

from seeit.assistants.codex.program import PROGRAM
from seeit.core.environment import Environment
from seeit.core.workspace import Workspace
from seeit.core.writing import write_files as carry_out
from tests.support.project import posix_only, write_files

pytestmark = posix_only
HOOKS = json.dumps({"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "true"}]}]}})


@pytest.mark.parametrize(
    ("assistant", "own", "expected"),
    [
        ("claude-code", {}, []),
        ("claude-code", {".claude/settings.json": HOOKS}, [["hooks"]]),
        ("gemini-cli", {".gemini/settings.json": '{"theme": "dark"}'}, [["theme"]]),
        ("codex", {}, []),
        ("codex", {".codex/config.toml": 'model = "m"\n'}, [["model"]]),
        (
            "codex",
            {".codex/config.toml": '[shell_environment_policy.set]\nA = "b"\n'},
            [["shell_environment_policy"]],
        ),
    ],
)
def test_only_the_users_own_settings_are_named(repo, home, tmp_path, monkeypatch, assistant, own, expected):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    write_files(home, own)
    repo.run("guard", "--write", "--assistant", assistant)
    if assistant == "codex":
        workspace = Workspace(str(repo.root), Environment.current())
        carry_out(workspace, PROGRAM.trust_hooks(workspace), may_leave_the_root=True)
    assert repo.json("guard", "--assistant", assistant)["guards"][0]["on"]
    guide = repo.json("probe", "--guided", "--assistant", assistant)["guided"]
    assert list(guide["left_out"].values()) == expected
