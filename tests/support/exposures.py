"""A repository with old warnings, and each way in which one commit can expose a secret there."""

from tests.support.planted import AWS, GITHUB
from tests.support.settings import BLOCK

_LINES = "vault/\nexports/\n.env\nlive.key\n"
_NO_GUARDS = "[check]\ndisable = ['new-exposure', 'exposed-secret']\n"
OLD_WARNINGS = {
    BLOCK: _LINES,
    ".gitignore": "exports/\n.env\n",
    ".claude/settings.json": '{"permissions": {"deny": ["Read(vault/**)", "Read(live.key)"]}}',
    "seeit.toml": "[expect]\nblocked = ['vault/']\nassistants = ['cursor']\n",
    "vault/plan.txt": "the plan\n",
    "live.key": "",
    "old.pem": "",
    "GEMINI.md": "Be brief.\n",
    "old.txt": f"{GITHUB}\n",
    ".cursor/rules/style.md": "Use tabs.\n",
}


def _staging(files):
    return lambda repo: repo.write(files).git("add", "-A")


def _git(*arguments):
    return lambda repo: repo.git(*arguments)


def _adding_to_the_policy(text):
    return _staging({"seeit.toml": OLD_WARNINGS["seeit.toml"] + text, "new.pem": ""})


def _moving_and_editing(repo):
    """Git takes this for a deleted file and a new one."""
    repo.git("rm", "-q", "vault/plan.txt")
    _staging({"plan.txt": "the plan\n# This was in the vault until now.\n"})(repo)


EXPOSURES = {
    "a new secret name": (_staging({"new.pem": ""}), "exposed-secret"),
    "a new key in an old file": (_staging({".cursor/rules/style.md": GITHUB}), "exposed-secret"),
    "a key in a file with an old secret name": (_staging({"old.pem": AWS}), "exposed-secret"),
    "one key in place of another": (_staging({"old.txt": f"{AWS}\n"}), "exposed-secret"),
    "a second key on the same line": (_staging({"old.txt": f"{GITHUB} {AWS}\n"}), "exposed-secret"),
    "an import of a git-ignored secret": (_staging({"GEMINI.md": "Be brief.\n@.env\n"}), "exposed-secret"),
    "a copy of a blocked file": (_staging({"notes.txt": "the plan\n"}), "exposed-secret"),
    "a move with an edit": (_moving_and_editing, "exposed-secret"),
    "every file is cleared": (_adding_to_the_policy("[secrets]\nclear = ['*']\n"), "new-exposure"),
    "every file is excluded": (_adding_to_the_policy("[check]\nexclude = ['**']\n"), "new-exposure"),
    "a secret loses its line": (_staging({BLOCK: _LINES.replace("live.key", "")}), "exposed-secret"),
    "a git-ignored secret loses its line": (_staging({BLOCK: _LINES.replace(".env", "")}), "exposed-secret"),
    "a git-ignored folder loses its line": (
        _staging({BLOCK: _LINES.replace("exports/", "")}),
        "new-exposure",
    ),
    "a ! reopens a secret": (_staging({BLOCK: f"{_LINES}!*.key\n"}), "exposed-secret"),
    "another assistant loses a rule": (_staging({".claude/settings.json": "{}"}), "exposed-secret"),
    "a move out of a blocked folder": (_git("mv", "vault/plan.txt", "plan.txt"), "exposed-secret"),
    "the ignore file leaves git": (_git("rm", "-q", "--cached", BLOCK), "expectation"),
    "the guards are switched off": (_adding_to_the_policy(_NO_GUARDS), "new-exposure"),
    "the policy is deleted": (_git("rm", "-q", "seeit.toml"), "new-exposure"),
}
