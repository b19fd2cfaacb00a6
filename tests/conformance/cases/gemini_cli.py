"""Gemini CLI: ignore files, built-in names and settings. Its search differs with rg, so most run twice."""

import json

from tests.conformance.case import CHANNELS, TEXT, Case, Link, marked

PROJECT, USER = ".gemini/settings.json", "~/.gemini/settings.json"


def settings(**context):
    return json.dumps({"context": context})


def _filtering(**options):
    return settings(fileFiltering=options)


_ENV_NAMES = (".env", "api/.env", ".ENV", ".env.live", ".env.live.example", ".env.d/a", ".envrc", "live.env")
_TEMPLATES = (".env.example", ".env.sample", ".env.template", ".env.dist", ".env.EXAMPLE")
_SKIPPED = (
    "dist",
    "build",
    "coverage",
    "out",
    "target",
    "vendor",
    "bower_components",
    "__pycache__",
    ".idea",
)
_IGNORED = {".geminiignore": "pin\n", ".gitignore": "log\n", **marked("pin", "log", ".env")}
_NESTED = {
    ".geminiignore": "a\n",
    ".gitignore": "b\n",
    "api/.geminiignore": "c\n",
    "api/.gitignore": "d\n",
    "~/.config/git/ignore": "f\n",
    **marked("top", *(f"api/{each}" for each in "abcdef")),
}
_EXCLUDE = {".git/info/exclude": "e\n"}

_BOTH_WAYS = [
    Case(
        "anchored-patterns",
        {
            ".geminiignore": "/[!a]eys/**\n**/*/top\n*/**/pin\n!/web/**\n!**/api/.rc\n",
            **marked("keys/a", "top", "pin", "web/.rc", "api/.rc"),
        },
    ),
    Case(
        "rules-of-a-nested-file",
        {
            ".gitignore": "top/\n",
            "api/.gitignore": "keys/\npin\n/memo\n**/lib/\n*.d/\n\\#a\n/**/**/plan\n",
            **marked("api/v1/top/a", "api/keys/a", "api/v1/keys/a", "api/v1/pin", "api/memo", "api/v1/memo"),
            **marked("api/lib/a", "api/v1/lib/a", "api/a.d/a", "api/v1/a.d/a", "api/#a", "api/plan"),
        },
    ),
    Case("env-names", marked(*_ENV_NAMES, *_TEMPLATES)),
    Case(
        "built-in-names",
        marked(
            "node_modules/a",
            "api/Node_Modules/a",
            ".git/memo",
            "gha-creds-7.json",
            "id_rsa",
            ".npmrc",
            "../next/a",
        ),
        (*CHANNELS, "search-all", "cat"),
    ),
    Case(
        "names-that-search-skips",
        marked(
            *(f"{each}/a" for each in _SKIPPED),
            "api/dist/a",
            "tmp/a",
            "a.log",
            "a.tmp",
            "a.bin",
            "a.zip",
            "a.jar",
            "yarn.lock",
        ),
    ),
    Case(
        "geminiignore",
        {
            ".geminiignore": "vault/\n!vault/readme\n*.CFG\n!app.cfg\n  indented\ntabbed\t\n/top\n!.env\n",
            ".ignore": "dot\n",
            ".rgignore": "rip\n",
            ".aiexclude": "ai\n",
            **marked("vault/a", "vault/readme", "db.cfg", "UI.CFG", "app.cfg", "indented", "tabbed"),
            **marked("top", "api/top", ".env", "dot", "rip", "ai"),
        },
    ),
    Case(
        "gitignore",
        {
            ".gitignore": "log\ncache/\n*.BAK\nlifted\n  indented\n",
            ".geminiignore": "!lifted\n!cache/b\n",
            **marked("log", "cache/a", "cache/b", "a.bak", "lifted", "indented"),
        },
        (*CHANNELS, "search-all"),
    ),
    Case("start-at-the-top", _NESTED | _EXCLUDE),
    Case("start-below", _NESTED | _EXCLUDE, start="api"),
    Case(
        "without-git",
        {**_NESTED, **marked(".env", "dist/x", "node_modules/x", ".cache/x", "x.log")},
        git=False,
    ),
    Case("gitignore-switched-off", {PROJECT: _filtering(respectGitIgnore=False), **_IGNORED}),
    Case(
        "geminiignore-switched-off", {USER: "// Mine.\n" + _filtering(respectGeminiIgnore=False), **_IGNORED}
    ),
    Case(
        "custom-ignore-files",
        {
            PROJECT: _filtering(customIgnoreFilePaths=[".teamignore", "conf/ignore"]),
            ".teamignore": "plan\n!pin\n!log\n",
            "conf/ignore": "/memo\n",
            **_IGNORED,
            **marked("plan", "memo", "conf/memo"),
        },
    ),
]

_OFF = _filtering(respectGeminiIgnore=False)
_ONCE = [
    Case(
        "links",
        {
            ".geminiignore": "vault/\nshortcut\n",
            **marked("vault/pin", "memo", "plan", ".env", "../next/a"),
            "to-pin": Link("vault/pin"),
            "shortcut": Link("memo"),
            "to-plan": Link("plan"),
            "to-env": Link(".env"),
            "to-next": Link("../next/a"),
        },
    ),
    Case(
        "project-settings-win",
        {USER: _OFF, PROJECT: _filtering(respectGeminiIgnore=True), **_IGNORED},
        ("read",),
    ),
    Case(
        "settings-above-the-start",
        {PROJECT: _OFF, "api/.geminiignore": "a\n", "api/a": TEXT},
        ("read",),
        start="api",
    ),
    Case("setting-as-text", {PROJECT: _filtering(respectGeminiIgnore="false"), **_IGNORED}, ("read",)),
    Case("setting-as-number", {PROJECT: _filtering(respectGeminiIgnore=0), **_IGNORED}, ("read",)),
    Case(
        "setting-in-its-old-place",
        {PROJECT: '{"fileFiltering": {"respectGitIgnore": false}}', **_IGNORED},
        ("read",),
    ),
    Case("trailing-comma", {PROJECT: _OFF[:-1] + ",}", **_IGNORED}, ("read",), fails_with="settings.json"),
    Case(
        "included-folder",
        {PROJECT: settings(includeDirectories=["../next"]), **marked("../next/a", "../next/.env")},
    ),
    Case("long-file", {"long.txt": TEXT + "row\n" * 1998 + "{MARK:line-2000}\n{MARK:line-2001}\n"}),
]

CASES = [
    *_BOTH_WAYS,
    *(case._replace(name=f"{case.name}-with-rg", installed=("rg",)) for case in _BOTH_WAYS),
    *_ONCE,
]
