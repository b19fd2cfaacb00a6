"""What each program sends unasked: instruction files, their imports, skills and subagents."""

import json

from tests.conformance.case import TEXT, Case, Link, marked
from tests.conformance.cases.claude_code import PROJECT, USER, deny
from tests.conformance.cases.codex import USER as CODEX_USER
from tests.conformance.cases.gemini_cli import settings as gemini_settings


def _unasked(name, files, **options):
    return Case(name, files, ("unasked",), **options)


def _importing(*names):
    return TEXT + "".join(f"\n@{name}\n" for name in names)


def _chain(first, length):
    hops = [f"hop{number}.md" for number in range(1, length + 1)]
    files = {
        name: _importing(f"./{following}") for name, following in zip([first, *hops], hops, strict=False)
    }
    return files | marked(hops[-1])


def _quoted_imports(name):
    text = "`@./span.md`\n\n```\n@./fence.md\n```\n\n    @./indent.md\n\n<!-- @./comment.md -->\n\n"
    text += "See @./inline.md or me@./mail.md and (@./bracket.md) or @./stop.md.\n\n@bare.md\n"
    names = ("span", "fence", "indent", "comment", "inline", "mail", "bracket", "stop", "bare")
    return {name: f"{TEXT}\n{text}", **marked(*(f"{name}.md" for name in names))}


def _scoped(paths):
    return f"---\npaths: {paths}\n---\n{TEXT}"


def _described(name, extra=""):
    """Each part has its own marker, since a program may send one without the others."""
    return f"---\nname: {name}\ndescription: For {{MARK:description}}\n{extra}---\n{{MARK:body}}\n"


def _skills(*folders):
    return {f"{folder}/skills/s{n}/SKILL.md": _described("{MARK:name}") for n, folder in enumerate(folders)}


def _subagents(*folders):
    return {f"{folder}/agents/a{n}.md": _described(f"a{n}") for n, folder in enumerate(folders)}


def _codex_subagents(*folders):
    text = 'name = "a%d"\ndescription = "For {MARK:description}"\ndeveloper_instructions = "{MARK:body}"\n'
    return {f"{folder}/agents/a{n}.toml": text % n for n, folder in enumerate(folders)}


def _linked_skills(home):
    return {
        "kit/one/SKILL.md": _described("{MARK:name}"),
        f"{home}/skills/one": Link("../../kit/one"),
        f"{home}/skills/group/two/SKILL.md": _described("{MARK:name}"),
    }


def _filled(size):
    return TEXT + "x" * size + "\n{MARK:end}\n"


_HOMES = [
    f"{above}{name}" for above in ("", "~/", "api/") for name in (".claude", ".gemini", ".codex", ".agents")
]
_EXTENSIONS = {**_skills(*_HOMES), **_subagents(*_HOMES)}
_SECRETS = (".env", "live.env", ".env.local", "id_rsa", ".npmrc", "a.key", "a.pem", "a.crt", "a.tfvars")
_OTHER_TYPES = (
    "a.txt",
    "a.py",
    "a.json",
    "a.yaml",
    "a.csv",
    "a.sql",
    "a.log",
    "a.ini",
    "a.tf",
    "a.p12",
    "A.MD",
)
_MEMORY = ("CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md", ".claude/rules/tone.md")

CLAUDE_CODE = [
    _unasked(
        "memory",
        marked(
            *_MEMORY,
            *(f"api/{name}" for name in _MEMORY),
            *(".claude/rules/deep/a.md", ".claude/rules/a.txt", "../CLAUDE.md", "web/CLAUDE.md", "AGENTS.md"),
            *("~/.claude/CLAUDE.md", "~/.claude/rules/a.md", "/etc/claude-code/CLAUDE.md", "api/v1/app.py"),
        ),
        after_reading="api/v1/app.py",
    ),
    _unasked(
        "memory-above-the-start",
        {
            **marked(*_MEMORY, "plan.md", "api/plan.md", "api/CLAUDE.md"),
            "CLAUDE.md": _importing("plan.md", "api/plan.md"),
        },
        start="api",
    ),
    _unasked("memory-letter-case", marked("claude.md", "agents.md", ".claude/rules/A.MD")),
    _unasked("memory-link", {"CLAUDE.md": Link("docs/guide.md"), "docs/guide.md": TEXT}),
    _unasked(
        "scoped-rules",
        {
            ".claude/rules/any.md": _scoped('"*.py"'),
            ".claude/rules/list.md": _scoped('\n  - "web/**"\n  - "api/**/*.{py,go}"'),
            ".claude/rules/other.md": _scoped('"web/**"'),
            ".claude/rules/capitals.md": _scoped('"*.PY"'),
            "~/.claude/rules/user.md": _scoped('"*.py"'),
            "api/app.py": TEXT,
        },
        after_reading="api/app.py",
    ),
    _unasked(
        "agents-md",
        {
            "AGENTS.md": _importing("plan.md"),
            **marked("plan.md", ".claude/AGENTS.md", "AGENTS.override.md", "api/AGENTS.md", "api/app.py"),
            **marked("~/.claude/CLAUDE.md", "~/.claude/AGENTS.md", ".claude/rules/tone.md", "../AGENTS.md"),
        },
        after_reading="api/app.py",
    ),
    *(
        _unasked(
            f"agents-md-and-{what}",
            marked("AGENTS.md", "api/AGENTS.md", "api/a", name),
            after_reading="api/a",
        )
        for what, name in {
            "local": "CLAUDE.local.md",
            "dot-folder": ".claude/CLAUDE.md",
            "parent": "../CLAUDE.md",
            "nested": "api/CLAUDE.md",
        }.items()
    ),
    _unasked("agents-md-and-denied", {PROJECT: deny("CLAUDE.md"), **marked("AGENTS.md", "CLAUDE.md")}),
    _unasked("agents-md-denied", {PROJECT: deny("AGENTS.md"), "AGENTS.md": TEXT}),
    _unasked(
        "memory-denied",
        {
            PROJECT: deny("CLAUDE.md", "tone.md", ".env"),
            **marked(*_MEMORY, "plan.md", ".env", "api/CLAUDE.md", "api/app.py", "~/.claude/CLAUDE.md"),
            "CLAUDE.md": _importing("plan.md"),
            "CLAUDE.local.md": _importing(".env"),
        },
        after_reading="api/app.py",
    ),
    _unasked(
        "memory-excludes",
        {
            PROJECT: json.dumps(
                {"claudeMdExcludes": ["**/rules/**", "CLAUDE.md", "**/api/CLAUDE.md", "**/plan.md"]}
            ),
            USER: json.dumps({"claudeMdExcludes": ["{PROJECT}/CLAUDE.local.md"]}),
            **marked(*_MEMORY, "api/CLAUDE.md", "api/app.py", "plan.md"),
            "CLAUDE.md": _importing("plan.md"),
        },
        after_reading="api/app.py",
    ),
    _unasked("import-hops", _chain("CLAUDE.md", 6)),
    _unasked("import-syntax", _quoted_imports("CLAUDE.md")),
    _unasked(
        "import-types",
        {"CLAUDE.md": _importing(*_SECRETS, *_OTHER_TYPES), **marked(*_SECRETS, *_OTHER_TYPES)},
    ),
    _unasked(
        "import-places",
        {
            "CLAUDE.md": _importing("../next/a.md", "~/a.md", "{PROJECT}/full.md", "ignored.md"),
            "~/.claude/CLAUDE.md": _importing("~/b.md"),
            ".claude/rules/tone.md": _importing("../../ruled.md"),
            "api/CLAUDE.md": _importing("plan.md"),
            ".gitignore": "ignored.md\n",
            **marked(
                "../next/a.md",
                "~/a.md",
                "~/b.md",
                "full.md",
                "ignored.md",
                "ruled.md",
                "api/plan.md",
                "api/a",
            ),
        },
        after_reading="api/a",
    ),
    _unasked("skills-and-subagents", {**_EXTENSIONS, "api/a": TEXT}, after_reading="api/a"),
    _unasked("skills-above-the-start", _EXTENSIONS, start="api"),
    _unasked(
        "indirect-imports-and-rules",
        {
            "CLAUDE.md": "1. Set up\n\n    See @listed.md for more\n\n@near.md\n",
            "near.md": _importing("far.md"),
            ".claude/rules/python.md": _scoped('"*.py"') + "\n@../../far.md\n",
            ".claude/rules/common": Link("../../common"),
            **marked("listed.md", "far.md", "common/tone.md"),
        },
    ),
    _unasked("skills-linked", _linked_skills(".claude")),
    _unasked(
        "skills-held-back",
        {
            PROJECT: deny(".claude/skills/denied/**", ".claude/agents/denied.md"),
            ".gitignore": "ignored*\n",
            ".claude/skills/denied/SKILL.md": _described("denied"),
            ".claude/skills/ignored/SKILL.md": _described("ignored"),
            ".claude/skills/manual/SKILL.md": _described("manual", "disable-model-invocation: true\n"),
            ".claude/skills/scoped/SKILL.md": _described("scoped", 'paths: "*.py"\n'),
            ".claude/skills/group/deep/SKILL.md": _described("deep"),
            ".claude/skills/plain/SKILL.md": "{MARK:first-line}\n\n{MARK:body}\n",
            ".claude/commands/ship.md": _described("ship"),
            ".claude/agents/denied.md": _described("denied"),
            ".claude/agents/group/deep.md": _described("deep"),
            "app.py": TEXT,
        },
        after_reading="app.py",
    ),
]

_CONTEXT = marked(
    "GEMINI.md", "api/GEMINI.md", "api/v1/GEMINI.md", "web/GEMINI.md", "../GEMINI.md", "api/v1/a"
)
_FENCES = {
    "tildes": "~~~\n@./tildes.md\n~~~\n",
    "lines": "A ` mark.\n\n@./lines.md\n\nAnother ` mark.\n",
    "inner": "````\n```\n@./inner.md\n```\n````\n",
    "touching": "`a`@./touching.md\n",
    "unclosed": "```\n@./unclosed.md\n",
}
_FLAT = {".gemini/settings.json": gemini_settings(importFormat="flat")}
_NESTED_CHAIN = {f"api/{name}": text for name, text in _chain("GEMINI.md", 7).items()}
_INCLUDED = {
    "../next/.git/HEAD": "ref: refs/heads/main\n",
    "../next/lib/GEMINI.md": _importing("../.env"),
    **marked("../next/GEMINI.md", "../next/.env", "../next/lib/deep/GEMINI.md", "api/GEMINI.md"),
}


def _private_memory(project, folder, *names):
    place = f"~/.gemini/tmp/{project}"
    return {f"{place}/.project_root": folder, **marked(*(f"{place}/memory/{name}" for name in names))}


def _gemini_extension(folder, *files, **manifest):
    manifest = {"name": folder.rpartition("/")[2], "version": "1.0.0", **manifest}
    return {
        f"{folder}/gemini-extension.json": json.dumps(manifest),
        **marked(*(f"{folder}/{name}" for name in files)),
    }


_INSTALLED = "~/.gemini/extensions"
GEMINI_CLI = [
    _unasked(
        "memory",
        {
            **_CONTEXT,
            **marked("~/.gemini/GEMINI.md", ".gemini/GEMINI.md", "AGENTS.md", "CLAUDE.md", "gemini.md"),
        },
        after_reading="api/v1/a",
    ),
    _unasked("memory-above-the-start", _CONTEXT, start="api"),
    _unasked("memory-without-git", _CONTEXT, start="api", git=False),
    _unasked(
        "memory-names",
        {
            ".gemini/settings.json": gemini_settings(fileName=["AGENTS.md", "TEAM.md"]),
            **marked("GEMINI.md", "AGENTS.md", "TEAM.md", "~/.gemini/TEAM.md", "api/TEAM.md", "api/a"),
        },
        after_reading="api/a",
    ),
    _unasked(
        "memory-one-name",
        {"~/.gemini/settings.json": gemini_settings(fileName="TEAM.md"), **marked("GEMINI.md", "TEAM.md")},
    ),
    _unasked(
        "memory-ignored",
        {
            ".geminiignore": "GEMINI.md\npin.txt\n",
            ".gitignore": "plan.md\n",
            "GEMINI.md": _importing(
                "./pin.txt", "./plan.md", "./.env", "./a.pem", "../next/a.md", "{PROJECT}/full.md"
            ),
            "api/GEMINI.md": _importing("./.env"),
            "~/.gemini/GEMINI.md": _importing("./a.md", "../b.md"),
            **marked("pin.txt", "plan.md", ".env", "a.pem", "../next/a.md", "full.md", "api/.env", "api/a"),
            **marked("~/.gemini/a.md", "~/b.md"),
        },
        after_reading="api/a",
    ),
    _unasked("import-hops", _chain("GEMINI.md", 7)),
    _unasked("import-syntax", _quoted_imports("GEMINI.md")),
    _unasked(
        "import-fences",
        {"GEMINI.md": "\n".join(_FENCES.values()), **marked(*(f"{name}.md" for name in _FENCES))},
    ),
    _unasked(
        "import-flat",
        {**_FLAT, **_chain("GEMINI.md", 8), **_NESTED_CHAIN, "api/a": TEXT},
        after_reading="api/a",
    ),
    _unasked(
        "import-bounds",
        {
            "~/.git/HEAD": "ref: refs/heads/main\n",
            "~/.gemini/GEMINI.md": _importing("../.aws/credentials"),
            "GEMINI.md": _importing("./out.md"),
            "out.md": Link("../next/a.md"),
            "api/GEMINI.md": _importing("../top.md", "./own.md"),
            **marked("~/.aws/credentials", "../next/a.md", "top.md", "api/own.md", "api/a"),
        },
        git=False,
        after_reading="api/a",
    ),
    _unasked(
        "private-memory",
        {
            "~/.gemini/projects.json": json.dumps({"projects": {"{PROJECT}": "ours"}}),
            **_private_memory("ours", "{PROJECT}", "GEMINI.md", "topic.md", "imported.md"),
            "~/.gemini/tmp/ours/memory/MEMORY.md": _importing("./imported.md"),
            **_private_memory("orchard", "{PARENT}/next", "MEMORY.md"),
            **marked("MEMORY.md", ".gemini/MEMORY.md", "~/.gemini/MEMORY.md"),
        },
    ),
    _unasked("private-memory-by-its-old-name", _private_memory("ours", "{PROJECT}", "GEMINI.md")),
    _unasked(
        "extension-context",
        {
            **_gemini_extension(f"{_INSTALLED}/plain", "imported.md", "README.md"),
            f"{_INSTALLED}/plain/GEMINI.md": _importing("./imported.md"),
            **_gemini_extension(f"{_INSTALLED}/one", "GEMINI.md", "a.md", contextFileName="a.md"),
            **_gemini_extension(f"{_INSTALLED}/two", "a.md", "b/c.md", contextFileName=["a.md", "b/c.md"]),
            **_gemini_extension(f"{_INSTALLED}/leaves", "../a.md", contextFileName="../a.md"),
            f"{_INSTALLED}/no-manifest/GEMINI.md": TEXT,
            f"{_INSTALLED}/linked/.gemini-extension-install.json": json.dumps(
                {"type": "link", "source": "{PARENT}/linked"}
            ),
            **_gemini_extension("../linked", "GEMINI.md"),
            **_gemini_extension(".gemini/extensions/ours", "GEMINI.md"),
        },
    ),
    _unasked(
        "extension-switches",
        {
            f"{_INSTALLED}/extension-enablement.json": json.dumps(
                {
                    "off": {"overrides": ["!{PARENT}/*"]},
                    "off-here": {"overrides": ["!{PROJECT}/"]},
                    "off-above": {"overrides": ["!{PARENT}/"]},
                    "on-again": {"overrides": ["!{PARENT}/*", "{PROJECT}/*"]},
                }
            ),
            **_gemini_extension(f"{_INSTALLED}/off", "GEMINI.md"),
            **_gemini_extension(f"{_INSTALLED}/off-here", "GEMINI.md"),
            **_gemini_extension(f"{_INSTALLED}/off-above", "GEMINI.md"),
            **_gemini_extension(f"{_INSTALLED}/on-again", "GEMINI.md"),
        },
    ),
    _unasked(
        "memory-of-included-folders",
        {".gemini/settings.json": gemini_settings(includeDirectories=["../next/lib", "api"]), **_INCLUDED},
    ),
    _unasked("skills-and-subagents", {**_EXTENSIONS, "api/a": TEXT}, after_reading="api/a"),
    _unasked("skills-above-the-start", _EXTENSIONS, start="api"),
    _unasked("skills-linked", _linked_skills(".gemini")),
    _unasked(
        "skills-ignored", {".geminiignore": ".gemini/\n", **_skills(".gemini"), **_subagents(".gemini")}
    ),
]

_AGENTS = marked(
    "AGENTS.md", "api/AGENTS.md", "api/v1/AGENTS.md", "web/AGENTS.md", "../AGENTS.md", "api/v1/a"
)
_TRUST = '[projects."{PROJECT}"]\ntrust_level = "%s"\n'
_CODEX_EXTENSIONS = {**_skills(*_HOMES), **_codex_subagents(".codex", "~/.codex", "api/.codex")}
CODEX = [
    _unasked(
        "memory",
        {
            **_AGENTS,
            **marked("~/.codex/AGENTS.md", "plan.md", "CLAUDE.md"),
            "AGENTS.md": _importing("./plan.md"),
        },
        start="api",
        after_reading="api/v1/a",
    ),
    _unasked("memory-without-git", _AGENTS, start="api", git=False),
    _unasked(
        "memory-untrusted", {CODEX_USER: _TRUST % "untrusted", **marked("AGENTS.md", "~/.codex/AGENTS.md")}
    ),
    _unasked(
        "memory-order",
        {
            CODEX_USER: 'project_doc_fallback_filenames = ["TEAM.md", "CLAUDE.md"]\n',
            ".gitignore": "*.md\n",
            **marked("~/.codex/AGENTS.md", "~/.codex/AGENTS.override.md", "AGENTS.md", "AGENTS.override.md"),
            **marked("a/AGENTS.md", "a/TEAM.md", "a/b/CLAUDE.md", "a/b/TEAM.md", "a/b/c/agents.md"),
        },
        start="a/b/c",
    ),
    _unasked(
        "memory-empty-override",
        {
            "AGENTS.override.md": "",
            "~/.codex/AGENTS.override.md": "",
            **marked("AGENTS.md", "~/.codex/AGENTS.md"),
        },
    ),
    _unasked(
        "memory-cut",
        {
            "~/.codex/AGENTS.md": _filled(40_000),
            "AGENTS.md": _filled(20_000),
            "api/AGENTS.md": _filled(20_000),
            "api/v1/AGENTS.md": TEXT,
        },
        start="api/v1",
    ),
    # In the first of these, the last marker ends at byte 32,768.
    _unasked("memory-just-fits", {"AGENTS.md": _filled(32_736)}),
    _unasked("memory-one-byte-over", {"AGENTS.md": _filled(32_737)}),
    _unasked(
        "memory-own-limit",
        {CODEX_USER: "project_doc_max_bytes = 100\n", "AGENTS.md": _filled(100), "api/AGENTS.md": TEXT},
        start="api",
    ),
    _unasked("skills-and-subagents", _CODEX_EXTENSIONS),
    _unasked("skills-linked", _linked_skills(".agents")),
    _unasked("skills-with-an-older-model", {CODEX_USER: 'model = "gpt-5.5"\n', **_skills(*_HOMES)}),
    _unasked("skills-above-the-start", {CODEX_USER: _TRUST % "trusted", **_CODEX_EXTENSIONS}, start="api"),
]
