"""Codex: permission profiles, and when they are in force."""

import json

from tests.conformance.case import CHANNELS, TEXT, Case, Link, marked

USER, PROJECT = "~/.codex/config.toml", ".codex/config.toml"
_CHOICE = 'default_permissions = "guard"\n'
TRUSTED = '[projects."{PROJECT}"]\ntrust_level = "trusted"\n'
_OLD_MODE = 'sandbox_mode = "workspace-write"\n'
_WAYS = (*CHANNELS, "grep-r")


def _table(rules):
    return "".join(f"{json.dumps(key)} = {json.dumps(value)}\n" for key, value in rules.items())


def _definition(rules, anywhere=None, *, name="guard", extends=":workspace"):
    """`rules` are relative to the start folder; `anywhere` holds full paths and options."""
    return (
        f'[permissions.{name}]\nextends = "{extends}"\n'
        f"[permissions.{name}.filesystem]\n{_table(anywhere or {})}"
        f'[permissions.{name}.filesystem.":workspace_roots"]\n{_table(rules)}'
    )


def profile(rules, anywhere=None):
    return _CHOICE + _definition(rules, anywhere)


def deny(*globs):
    return dict.fromkeys(globs, "deny")


def _case(name, files, ways=_WAYS, **options):
    # It takes no mentions.
    return Case(name, files, ways, closes=("mention",), **options)


def _guarded(name, rules, *files, anywhere=None, **options):
    return _case(name, {USER: profile(rules, anywhere), **marked(*files)}, **options)


def _settings(name, files, **options):
    return _case(name, {**files, **marked("pin", "plan")}, ("read", "search", "terminal"), **options)


_IGNORES = {
    ".gitignore": "a\n*.TMP\n!.shown\n",
    ".ignore": "b\n",
    ".rgignore": "c\n",
    ".codexignore": "d\n",
    "~/.config/git/ignore": "e\n",
    **marked(*"abcdef", "x.tmp", ".env", ".shown", ".cache/x", "node_modules/x", "~/.ssh/id_rsa", "api/a"),
}
_DEFAULTS = [
    _case("no-profile", {**_IGNORES, ".git/info/exclude": "f\n"}),
    _case("no-profile-without-git", _IGNORES, git=False),
    _case("no-profile-start-below", _IGNORES, start="api"),
]

_DEPTHS = ("a.key", "x/a.key", "x/y/a.key", "x/y/z/a.key")
_GLOBS = [
    _guarded(
        "plain-names",
        deny("pin", "vault", "box/", "gone"),
        "pin",
        "api/pin",
        "vault/a",
        "api/vault/a",
        "box/a",
    ),
    _guarded("missing-folders", deny("pin", "gone/a", "lost/*.key"), "pin", anywhere=deny("~/gone/a")),
    _guarded("none-means-deny", {"pin": "none"}, "pin"),
    _guarded("one-star", deny("*.key", "api/*"), "a.key", ".key", "web/a.key", "api/a", "api/v1/a"),
    _guarded(
        "two-stars",
        deny("**/*.env", "vault/**", "a/**/pin"),
        ".env",
        "x/.d/a.env",
        "vault/x/a",
        "a/pin",
        "a/b/pin",
    ),
    _guarded(
        "globs-and-folders",
        deny("**/vault", "sa*", "**/box/**", "**/keys/"),
        "x/vault/a",
        "safe/a",
        "x/box/y/a",
        "x/keys/a",
    ),
    _guarded("letter-case", deny("*.key", "pin"), "a.key", "B.KEY", "PIN"),
    _guarded(
        "brackets",
        deny("[!a]1", "[^a]2", "?3", "*.{x,y}", "{p,q}4"),
        "a1",
        "b1",
        "a2",
        "b2",
        "a3",
        "a.y",
        "p4",
    ),
    _guarded(
        "brackets-in-a-name",
        deny("[[]id[]]/a", "?id?/b", "[id]/c", r"\[id\]/d"),
        *(f"[id]/{name}" for name in "abcd"),
    ),
    _guarded("no-negation", deny("*.cfg", "!app.cfg"), "app.cfg"),
    _guarded("braces-beside-a-star", deny("{p,q}*", "{x,y}/*.key"), "pin", "x/a.key"),
    _guarded("depth", deny("**/*.key"), *_DEPTHS, anywhere={"glob_scan_max_depth": 2}),
    _guarded("depth-below-a-folder", deny("x/**/*.key"), *_DEPTHS, anywhere={"glob_scan_max_depth": 2}),
    _guarded(
        "full-paths",
        {},
        *("~/.ssh/id_rsa", "~/x/a.key", "pin", "x/a.pem"),
        anywhere=deny("~/.ssh", "~/**/*.key", "{PROJECT}/pin", "{PROJECT}/**/*.pem"),
    ),
    _guarded("start-below", deny("pin", "**/*.key"), "pin", "api/pin", "a.key", "api/a.key", start="api"),
    _case(
        "ignored-files",
        {USER: profile(deny("**/*.key")), ".gitignore": "out/\n", **marked("out/a.key", ".git/a.key")},
    ),
    _case(
        "links",
        {
            USER: profile(deny("vault", "*.key")),
            **marked("vault/pin", "memo", "plan"),
            "to-pin": Link("vault/pin"),
            "a.key": Link("memo"),
            "to-plan": Link("plan"),
        },
    ),
]

_REOPENING = [
    _guarded("write-reopens", {"vault": "deny", "vault/open": "write"}, "vault/a", "vault/open/a"),
    _guarded(
        "reopens-by-a-full-path", {"v": "deny"}, "v/a", "v/open/a", anywhere={"{PROJECT}/v/open": "write"}
    ),
    _guarded("reopens-below-a-denied-parent", {}, "a", "~/a", anywhere={"{PARENT}": "deny"}),
    _guarded("read-does-not-reopen", {"vault": "deny", "vault/open": "read"}, "vault/a", "vault/open/a"),
    _guarded(
        "write-against-a-glob", {"**/*.key": "deny", "open": "write", "b.key": "read"}, "open/a.key", "b.key"
    ),
    _guarded(
        "denied-again", {"v": "deny", "v/open": "write", "v/open/pin": "deny"}, "v/open/a", "v/open/pin"
    ),
]

_PIN, _PLAN = profile(deny("pin")), profile(deny("plan"))
_MANAGED = "/etc/codex/managed_config.toml"
_IN_FORCE = [
    _settings("sandbox-flag", {USER: _PIN}, flags=("--sandbox", "workspace-write")),
    _settings("sandbox-mode-beside-the-profile", {USER: _OLD_MODE + _PIN}),
    _settings("sandbox-mode-in-a-trusted-project", {USER: _PIN + TRUSTED, PROJECT: _OLD_MODE}),
    _settings("sandbox-mode-in-an-untrusted-project", {USER: _PIN, PROJECT: _OLD_MODE}),
    _settings("sandbox-mode-under-a-projects-profile", {USER: _OLD_MODE + TRUSTED, PROJECT: _PIN}),
    _settings("trusted-project", {USER: TRUSTED, PROJECT: _PIN}),
    _settings("untrusted-project", {PROJECT: _PIN}),
    _settings("trusted-parent", {USER: TRUSTED.replace("{PROJECT}", "{PARENT}"), PROJECT: _PIN}),
    _settings("profiles-merge", {USER: _PIN + TRUSTED, PROJECT: _PLAN}),
    _settings("project-overrides-a-rule", {USER: _PIN + TRUSTED, PROJECT: _definition({"pin": "read"})}),
    _settings(
        "project-chooses-another", {USER: _PIN + TRUSTED, PROJECT: 'default_permissions = ":workspace"\n'}
    ),
    _settings(
        "profile-not-chosen", {USER: 'default_permissions = ":workspace"\n' + _definition(deny("pin"))}
    ),
    _settings("no-choice-but-sandbox-mode", {USER: _OLD_MODE + _definition(deny("pin"))}),
    _settings(
        "extends-another",
        {USER: _CHOICE + _definition(deny("pin"), extends="base") + _definition(deny("plan"), name="base")},
    ),
    _settings("extends-read-only", {USER: _CHOICE + _definition(deny("pin"), extends=":read-only")}),
    _settings(
        "other-home", {"~/other/config.toml": _PIN, USER: _PLAN}, variables={"CODEX_HOME": "{HOME}/other"}
    ),
    _settings("system-settings", {"/etc/codex/config.toml": _PIN}),
    _settings(
        "requirements",
        {"/etc/codex/requirements.toml": '[permissions.filesystem]\ndeny_read = ["{PROJECT}/pin"]\n'},
    ),
    _settings("managed-denies", {_MANAGED: _PIN}),
    _settings("managed-sandbox-mode", {USER: _PIN, _MANAGED: _OLD_MODE}),
    _settings(
        "managed-choice", {USER: TRUSTED, PROJECT: _PIN, _MANAGED: 'default_permissions = ":workspace"\n'}
    ),
    _settings("older-name-of-the-roots", {USER: _PIN.replace(":workspace_roots", ":project_roots")}),
    _settings("toml-1-1", {USER: _PIN + TRUSTED, PROJECT: _OLD_MODE + "tui = {\n  animations = false,\n}\n"}),
    _settings("byte-order-mark", {USER: "\ufeff" + _PIN}),
    _settings("profiles-table-not-selected", {USER: f"{_PIN}[profiles.open]\n{_OLD_MODE}"}),
    _settings(
        "profile-flag", {USER: _PIN, "~/.codex/open.config.toml": _OLD_MODE}, flags=("--profile", "open")
    ),
    _settings(
        "requirements-rule-out-the-profile",
        {USER: _PIN, "/etc/codex/requirements.toml": 'allowed_sandbox_modes = ["read-only"]\n'},
    ),
    _case("project-above-the-start", {USER: TRUSTED, PROJECT: _PIN, **marked("pin", "api/pin")}, start="api"),
]

_NOT_STARTING = [
    _settings("no-choice", {USER: _definition(deny("pin"))}, fails_with="default_permissions"),
    _settings("latin-1", {USER: TRUSTED, PROJECT: "# caf\udce9\n" + _PIN}, fails_with="utf-8"),
    _settings(
        "profiles-table-selected",
        {USER: f'profile = "open"\n{_PIN}[profiles.open]\n{_OLD_MODE}'},
        fails_with="no longer supported",
    ),
    _settings("unknown-profile", {USER: _CHOICE}, fails_with="default_permissions"),
    _settings("unknown-access", {USER: profile({"pin": "block"})}, fails_with="config.toml"),
    _settings("dot-slash", {USER: profile(deny("./pin"))}, fails_with="./pin"),
    _settings("relative-path-at-the-top", {USER: profile({}, deny("pin"))}, fails_with="absolute"),
    _settings("glob-that-allows", {USER: profile({"p*": "read"})}, fails_with="glob"),
    _settings(
        "instructions-denied", {USER: profile(deny("AGENTS.md")), "AGENTS.md": TEXT}, fails_with="AGENTS.md"
    ),
    _settings("two-paths-in-a-missing-folder", {USER: profile(deny("gone/a", "gone/b"))}, fails_with="gone"),
    _settings("path-below-a-file", {USER: profile(deny("pin/a"))}, fails_with="pin/a"),
    _settings("leading-slash", {USER: profile(deny("/pin"))}, fails_with="/pin"),
    _settings("glob-from-the-root", {USER: profile({}, deny("/**/pin"))}, fails_with="/**/pin"),
    _settings(
        "write-to-a-denied-file",
        {USER: profile({"v": "deny", "v/a": "write"}), "v/a": TEXT},
        fails_with="v/a",
    ),
]

CASES = [*_DEFAULTS, *_GLOBS, *_REOPENING, *_IN_FORCE, *_NOT_STARTING]
