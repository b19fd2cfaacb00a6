"""A repository with old warnings, and each way in which one commit can expose a secret there."""

from tests.support.planted import GITHUB

BLOCK = ".cursorignore"
_LINES = "vault/\nexports/\n.env\nlive.key\n"
_NO_GUARDS = "[check]\ndisable = ['new-exposure', 'exposed-secret']\n"
OLD_WARNINGS = {
    BLOCK: _LINES,
    ".gitignore": "exports/\n.env\n",
    ".claude/settings.json": '{"permissions": {"deny": ["Read(vault/**)", "Read(live.key)"]}}',
    "seeit.toml": "[expect]\nblocked = ['vault/']\n",
    "vault/plan.txt": "the plan\n",
    "live.key": "",
    "old.pem": "",
    "old.txt": f"{GITHUB}\n",
    ".cursor/rules/style.md": "Use tabs.\n",
}


def _staging(files):
    return lambda repo: repo.write(files).git("add", "-A")


def _git(*arguments):
    return lambda repo: repo.git(*arguments)


EXPOSURES = {
    "a new secret name": (_staging({"new.pem": ""}), "exposed-secret"),
    "a new key in an old file": (_staging({".cursor/rules/style.md": GITHUB}), "exposed-secret"),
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
    "the guards are switched off": (
        _staging({"seeit.toml": OLD_WARNINGS["seeit.toml"] + _NO_GUARDS, "new.pem": ""}),
        "new-exposure",
    ),
    "the policy is deleted": (_git("rm", "-q", "seeit.toml"), "new-exposure"),
}
