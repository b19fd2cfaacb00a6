"""Instruction files and skills that people expect a program to load, and whether it does."""

import json

from tests.conformance.case import TEXT, Case, Link, marked, marker
from tests.conformance.cases.claude_code import LOCAL, MANAGED, PROJECT, USER, deny
from tests.conformance.cases.codex import USER as CODEX_USER


def _case(name, files, **options):
    return Case(f"loading-{name}", files, ("unasked",), **options)


def _skill(extra="", name="{MARK:name}", padding=0):
    return (
        f"---\nname: {name}\ndescription: For "
        f"{{MARK:description}}{'.' * padding}\n{extra}---\n{{MARK:body}}\n"
    )


def _near_skills(home, without=()):
    """One skill that is sound, and others that miss it by a little."""
    skills = {
        "sound/SKILL.md": _skill(),
        "flat.md": _skill(),
        "SKILL.md": _skill(),
        "lower/skill.md": _skill(),
        "group/deep/SKILL.md": _skill(),
        ".hidden/SKILL.md": _skill(),
        "manual/SKILL.md": _skill("disable-model-invocation: true\n"),
        "nameless/SKILL.md": "---\ndescription: For {MARK:description}\n---\n{MARK:body}\n",
        "undescribed/SKILL.md": "---\nname: {MARK:name}\n---\n{MARK:body}\n",
        "plain/SKILL.md": "{MARK:first-line}\n\n{MARK:body}\n",
        "linked/SKILL.md": Link("../../../kit/file.md"),
        "folder": Link("../../kit/folder"),
    }
    files = {f"{home}/skills/{name}": text for name, text in skills.items() if name not in without}
    return files | {"kit/file.md": _skill(), "kit/folder/SKILL.md": _skill()}


def _worktree(git_folder, bare="true", place=""):
    """The files that `git worktree add` leaves. The worktree is the project, or a `place` in it."""
    own = f"{git_folder}/worktrees/orchard"
    where = "{PARENT}/" + own.removeprefix("../")
    return {
        f"{git_folder}/HEAD": "ref: refs/heads/main\n",
        f"{git_folder}/config": f"[core]\n\trepositoryformatversion = 0\n\tbare = {bare}\n",
        f"{git_folder}/objects/keep": "",
        f"{git_folder}/refs/keep": "",
        f"{own}/HEAD": "ref: refs/heads/work\n",
        f"{own}/commondir": "../..\n",
        f"{own}/gitdir": f"{{PROJECT}}/{place}.git\n",
        f"{place}.git": f"gitdir: {where}\n",
    }


def _agents_md(**options):
    return json.dumps({"pluginConfigs": {"agents-md@builtin": {"options": options}}})


def _memory(**settings):
    return json.dumps({"autoMemoryDirectory": "~/notes", **settings})


def _lines(count, width, marks):
    """A line's marker is at its end, so it arrives only with the whole line."""
    ends = (f"{{MARK:line-{number}}}" if number in marks else "x" * 12 for number in range(1, count + 1))
    return "".join("x" * (width - 13) + end + "\n" for end in ends)


def _remembered(*folders):
    return marked(*(f"~/.claude/projects/{{SLUG}}{folder}/memory/MEMORY.md" for folder in folders))


def _many_skills(count, length):
    """Every tenth is watched, so the recording stays short."""
    texts = ("{MARK:description}" if n % 10 == 0 else "x" * 12 for n in range(count))
    return {
        f"~/.claude/skills/s{n:03}/SKILL.md": f"---\ndescription: {text}{'x' * (length - 12)}\n---\n"
        for n, text in enumerate(texts)
    }


def _plugin(name, manifest=None, **install):
    folder = f"~/.claude/plugins/cache/shop/{name}/1.0.0"
    files = {
        ".claude-plugin/plugin.json": json.dumps({"name": name, **(manifest or {})}),
        **dict.fromkeys(("skills/a/SKILL.md", "commands/b.md"), _skill()),
        "agents/c.md": _skill(name="c"),
    }
    if manifest:
        files |= dict.fromkeys(("more/d/SKILL.md", "orders/e.md"), _skill()) | {"team/f.md": _skill(name="f")}
    entry = {"scope": "user", "installPath": folder.replace("~", "{HOME}"), "version": "1.0.0", **install}
    return name, entry, {f"{folder}/{path}": text for path, text in files.items()}


def _installed(*plugins):
    market = "{HOME}/.claude/plugins/marketplaces/shop"
    known = {"source": {"source": "github", "repo": "example/shop"}, "installLocation": market}
    offered = [{"name": name, "source": f"./{name}"} for name, _, _ in plugins]
    records = {
        "installed_plugins.json": {
            "version": 2,
            "plugins": {f"{n}@shop": [plugin] for n, plugin, _ in plugins},
        },
        "known_marketplaces.json": {"shop": known | {"lastUpdated": "2026-01-01T00:00:00.000Z"}},
        "marketplaces/shop/.claude-plugin/marketplace.json": {
            "name": "shop",
            "owner": {"name": "Shop"},
            "plugins": offered,
        },
    }
    files = {f"~/.claude/plugins/{name}": json.dumps(record) for name, record in records.items()}
    return files | {name: text for _, _, own in plugins for name, text in own.items()}


_BOTH = {
    "CLAUDE.md": TEXT + "\n@own.md\n",
    "AGENTS.md": TEXT + "\n@shared.md\n",
    **marked("own.md", "shared.md", "CLAUDE.local.md", ".claude/rules/a.md", "~/.claude/CLAUDE.md"),
    **marked("/etc/claude-code/CLAUDE.md", "api/CLAUDE.md", "api/AGENTS.md", "api/v1/AGENTS.md", "api/v1/a"),
    **marked("/etc/claude-code/.claude/rules/a.md", "~/.claude/rules/a.md"),
    ".claude/rules/scoped.md": f'---\npaths: "api/**"\n---\n{TEXT}',
}
_ABOVE = marked(
    *("CLAUDE.md", "../CLAUDE.md", "../CLAUDE.local.md", "../.claude/CLAUDE.md", "../.claude/rules/a.md")
)
_NOTES = {"~/notes/MEMORY.md": TEXT + "\n@topic.md\n", "~/notes/topic.md": TEXT}
_OFF = "CLAUDE_CODE_DISABLE_AUTO_MEMORY"
_MANY = _many_skills(120, 350)
_FOLDERS = _remembered("", "-orchard", "-orchard-api", "--bare")

CLAUDE_CODE = [
    _case("near-skills", _near_skills(".claude")),
    _case("link-as-text", {"CLAUDE.md": "AGENTS.md", "AGENTS.md": TEXT}),
    _case("empty-claude-md", {"CLAUDE.md": "", "AGENTS.md": TEXT}),
    _case("blank-claude-md", {"CLAUDE.md": "\n<!-- Nothing yet. -->\n", "AGENTS.md": TEXT}),
    _case("linked-agents-md", {"CLAUDE.md": TEXT, "AGENTS.md": Link("CLAUDE.md")}),
    _case(
        "imported-agents-md",
        {"CLAUDE.md": TEXT, "api/CLAUDE.md": "@../AGENTS.md\n", **marked("AGENTS.md", "api/a")},
        after_reading="api/a",
    ),
    _case(
        "excluded-claude-md",
        {PROJECT: json.dumps({"claudeMdExcludes": ["**/CLAUDE.md"]}), **marked("CLAUDE.md", "AGENTS.md")},
    ),
    _case("missing-import", {"CLAUDE.md": TEXT + "\n@docs/gone.md\n\n@here.md\n", "here.md": TEXT}),
    _case(
        "borrowed-keys",
        {
            ".claude/rules/globs.md": f"---\nglobs: web/**\nalwaysApply: false\n---\n{TEXT}",
            ".claude/rules/path.md": f"---\npath: web/**\n---\n{TEXT}",
            ".claude/rules/everything.md": f'---\npaths: "**"\n---\n{TEXT}',
            ".claude/rules/copied.mdc": f"---\nalwaysApply: true\n---\n{TEXT}",
        },
    ),
    *(
        _case(f"files-{value}", {USER: _agents_md(instructionFiles=value), **_BOTH}, after_reading="api/v1/a")
        for value in ("claude-md", "claude-md-or-agents-md", "claude-md-and-agents-md", "managed-only")
    ),
    *(
        _case(f"files-{name}", {**settings, **marked(*names)})
        for name, settings, names in [
            ("claude-md-alone", {USER: _agents_md(instructionFiles="claude-md")}, ["AGENTS.md"]),
            ("unknown-value", {USER: _agents_md(instructionFiles="all")}, ["AGENTS.md"]),
            ("in-the-project", {PROJECT: _agents_md(instructionFiles="claude-md")}, ["AGENTS.md"]),
            ("managed", {MANAGED: _agents_md(instructionFiles="claude-md")}, ["AGENTS.md"]),
            ("older-key", {USER: _agents_md(projectInstructions="both")}, ["AGENTS.md", "CLAUDE.md"]),
            ("older-key-claude", {USER: _agents_md(projectInstructions="claude")}, ["AGENTS.md"]),
            ("older-key-none", {USER: _agents_md(projectInstructions="none")}, ["CLAUDE.md"]),
            ("local", {LOCAL: _agents_md(instructionFiles="claude-md")}, ["AGENTS.md"]),
            ("plugin-off-here", {PROJECT: '{"enabledPlugins": {"agents-md@builtin": false}}'}, ["AGENTS.md"]),
            ("plugin-off", {USER: '{"enabledPlugins": {"agents-md@builtin": false}}'}, ["AGENTS.md"]),
        ]
    ),
    _case(
        "files-switched-off",
        {USER: _memory(), **_BOTH, **_NOTES},
        after_reading="api/v1/a",
        variables={"CLAUDE_CODE_DISABLE_CLAUDE_MDS": "1"},
    ),
    _case("worktree-bare", _worktree("../.git") | _ABOVE, git=False),
    _case("worktree-nested", _worktree("../.git", bare="false") | _ABOVE, git=False),
    _case("worktree-dot-bare", _worktree("../.bare") | _ABOVE | {"../.git": "gitdir: ./.bare\n"}, git=False),
    _case("worktree-beside", _worktree("../main/.git", bare="false") | _ABOVE, git=False),
    _case("worktree-agents-md", _worktree("../.git") | marked("AGENTS.md", "../AGENTS.md"), git=False),
    _case("worktree-mixed", _worktree("../.git") | marked("AGENTS.md", "../CLAUDE.md"), git=False),
    _case(
        "worktree-deep",
        _worktree("../.git", "false", "api/") | _ABOVE | marked("api/CLAUDE.md"),
        git=False,
        start="api",
    ),
    _case("memory-of-the-repository", _FOLDERS, start="api"),
    _case("memory-without-git", _FOLDERS, start="api", git=False),
    _case("memory-of-a-worktree", _worktree("../.git") | _FOLDERS, git=False),
    _case("memory-of-a-bare-repository", _worktree("../.bare") | _FOLDERS, git=False),
    _case("memory", {USER: _memory(), **_NOTES}),
    _case("memory-in-the-project", {PROJECT: _memory(), **_NOTES}),
    _case("memory-off", {USER: _memory(), PROJECT: '{"autoMemoryEnabled": false}', **_NOTES}),
    _case("memory-off-by-variable", {USER: _memory(), **_NOTES}, variables={_OFF: "1"}),
    _case("memory-off-by-env", {USER: _memory(env={_OFF: "true"}), **_NOTES}),
    _case("memory-on-by-variable", {USER: _memory(autoMemoryEnabled=False), **_NOTES}, variables={_OFF: "0"}),
    _case("memory-denied", {USER: _memory(), PROJECT: deny("~/notes/**"), **_NOTES}),
    _case("memory-excluded", {USER: _memory(claudeMdExcludes=["**/MEMORY.md"]), **_NOTES}),
    _case(
        "memory-named-folder",
        marked("~/own/projects/work/memory/MEMORY.md", "~/own/projects/other/memory/MEMORY.md"),
        variables={"CLAUDE_CONFIG_DIR": "{HOME}/own", "CLAUDE_CODE_PROJECT_DIR_NAME": "work"},
    ),
    _case("memory-many-lines", {USER: _memory(), "~/notes/MEMORY.md": _lines(300, 100, (200, 201))}),
    _case("memory-long-lines", {USER: _memory(), "~/notes/MEMORY.md": _lines(150, 200, (125, 126))}),
    _case("skills-over-budget", _MANY),
    _case("skills-budget-fraction", {USER: '{"skillListingBudgetFraction": 0.005}', **_MANY}),
    _case("skills-budget-variable", _MANY, variables={"SLASH_COMMAND_TOOL_CHAR_BUDGET": "12000"}),
    _case("skills-budget-small-window", _MANY, variables={"CLAUDE_CODE_DISABLE_1M_CONTEXT": "1"}),
    _case("skills-budget-none-bundled", {USER: '{"disableBundledSkills": true}', **_MANY}),
    _case(
        "near-subagents",
        {
            ".claude/agents/nameless.md": "---\ndescription: For {MARK:description}\n---\n",
            ".claude/agents/undescribed.md": "---\nname: {MARK:name}\n---\n",
            ".claude/agents/manual.md": _skill("disable-model-invocation: true\n", name="manual"),
        },
    ),
    _case(
        "skills-overridden",
        {
            USER: json.dumps({"skillOverrides": {"a": "off", "b": "name-only", "c": "user-invocable-only"}}),
            **{f".claude/skills/{name}/SKILL.md": _skill() for name in "abcd"},
        },
    ),
    _case(
        "skills-of-one-name",
        {
            **{f"{home}.claude/skills/a/SKILL.md": _skill() for home in ("", "~/")},
            **{f"{home}.claude/skills/b/SKILL.md": _skill() for home in ("/etc/claude-code/", "~/")},
            **{f"{home}.claude/skills/c/SKILL.md": _skill() for home in ("", "api/")},
            **dict.fromkeys(("api/.claude/skills/d/SKILL.md", "~/.claude/commands/d.md"), _skill()),
            **{f"{home}.claude/agents/e.md": _skill(name="e") for home in ("", "api/", "~/")},
        },
        start="api",
    ),
    _case(
        "plugins",
        {
            USER: json.dumps(
                {"enabledPlugins": {f"{name}@shop": True for name in ("on", "off", "own", "far")}}
            ),
            PROJECT: json.dumps({"enabledPlugins": {"off@shop": False}}),
            **_installed(
                _plugin("on"),
                _plugin("off"),
                _plugin("unnamed"),
                _plugin("own", {"skills": "./more", "commands": ["./orders"], "agents": ["./team/f.md"]}),
                _plugin("far", scope="project", projectPath="{PARENT}/other"),
            ),
        },
    ),
]

_INNER_GIT = {"api/.git/keep": ""}
GEMINI_CLI = [
    _case("near-skills", _near_skills(".gemini")),
    _case(
        "skills-switched-off",
        {
            ".gemini/settings.json": json.dumps({"skills": {"disabled": ["a"]}}),
            **{f".gemini/skills/{name}/SKILL.md": _skill(name=name) for name in "ab"},
        },
    ),
    _case("missing-import", {"GEMINI.md": TEXT + "\n@./gone.md\n\n@./here.md\n", "here.md": TEXT}),
    _case(
        "no-skills",
        {".gemini/settings.json": '{"skills": {"enabled": false}}', ".gemini/skills/a/SKILL.md": _skill()},
    ),
    _case(
        "skills-of-one-name",
        {f"{home}/skills/a/SKILL.md": _skill(name="a") for home in (".gemini", ".agents", "~/.agents")},
    ),
    _case(
        "root-markers",
        {
            "~/.gemini/settings.json": '{"context": {"memoryBoundaryMarkers": [".top"]}}',
            "../.top": "",
            "../GEMINI.md": TEXT,
        },
    ),
    _case("inner-git", _INNER_GIT | marked("GEMINI.md", "api/GEMINI.md"), start="api"),
    _case("worktree", _worktree("../.git") | marked("GEMINI.md", "../GEMINI.md"), git=False),
]

_NAME = marker(".agents/skills/a/SKILL.md#name")
_NESTED = marked("AGENTS.md", "api/AGENTS.md") | {".agents/skills/a/SKILL.md": _skill()}
CODEX = [
    # It lists a skill without a name by its folder, in which no marker can stand.
    _case("near-skills", _near_skills(".agents", without=["nameless/SKILL.md"])),
    _case(
        "skills-switched-off",
        {
            CODEX_USER: '[[skills.config]]\npath = "{PROJECT}/.agents/skills/a/SKILL.md"\nenabled = false\n',
            ".agents/skills/b/agents/openai.yaml": "policy:\n  allow_implicit_invocation: false\n",
            **{f".agents/skills/{name}/SKILL.md": _skill() for name in "abc"},
        },
    ),
    _case("inner-git", _INNER_GIT | _NESTED, start="api"),
    _case(
        "skill-switched-off-by-name",
        {
            CODEX_USER: f'[[skills.config]]\nname = "{_NAME}"\nenabled = false\n',
            ".agents/skills/a/SKILL.md": _skill(),
        },
    ),
    _case("inner-git-file", {"api/.git": ""} | _NESTED, start="api"),
    _case(
        "root-markers", {CODEX_USER: 'project_root_markers = [".top"]\n', "../.top": "", "../AGENTS.md": TEXT}
    ),
    _case("no-root-markers", {CODEX_USER: "project_root_markers = []\n"} | _NESTED, start="api"),
    _case("worktree", _worktree("../.git") | marked("AGENTS.md", "../AGENTS.md"), git=False),
    _case("cut-line", {"AGENTS.md": _lines(400, 100, (327, 329, 400))}),
]
