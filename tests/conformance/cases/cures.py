"""Rules and skills that do not load, or not yet. Every watched file gets seeit's advice, in one workspace.

A file with `by-hand` in its name gets advice that only its writer can follow.
"""

import json

from tests.conformance.case import TEXT, Case, Link, Utf16, marked
from tests.conformance.cases.claude_code import PROJECT, USER, deny
from tests.conformance.cases.codex import USER as CODEX_USER


def _case(name, files, **options):
    return Case(f"cure-{name}", files, ("unasked",), **options)


def _skill(name, start="---\n", end="---\n"):
    """Codex lists a skill's name and the others its description, so both have a marker."""
    return f"{start}name: {name}-{{MARK}}\ndescription: For {{MARK}}\n{end}\nSteps.\n"


def _broken_skills(own, foreign):
    return {
        f"{foreign}/skills/foreign/SKILL.md": _skill("foreign"),
        f"{foreign}/skills/far-and-flat.md": _skill("far"),
        f"{own}/skills/flat.md": _skill("flat"),
        f"{own}/skills/lower/skill.md": _skill("lower"),
        f"{own}/skills/own-name/own-name.md": _skill("own"),
        f"{own}/skill/singular/SKILL.md": _skill("singular"),
        f"{own}/skills/group/deep/SKILL.md": _skill("deep"),
        f"{own}/skills/.hidden/SKILL.md": _skill("hidden"),
        "skills/no dot/SKILL.md": _skill("dotless"),
        f"~/{foreign}/skills/users/SKILL.md": _skill("users"),
    }


def _front_matter(own):
    return {
        f"{own}/skills/late/SKILL.md": _skill("late", start="\n---\n"),
        f"{own}/skills/open/SKILL.md": _skill("open", end=""),
        f"{own}/skills/undescribed/SKILL.md": "---\nname: un-{MARK}\ndescription:\n---\n# For releases\n",
    }


def _doubtful_yaml(own):
    return {
        f"{own}/skills/colon/SKILL.md": "---\nname: colon-{MARK}\ndescription: When: {MARK}\n---\nSteps.\n",
        f"{own}/skills/bracket/SKILL.md": _skill("bracket", end="argument-hint: [a] [b]\n---\n"),
        f"{own}/skills/marked/SKILL.md": _skill("bom", start="\ufeff---\n"),
        f"{own}/skills/quote/SKILL.md": '---\nname: quote-{MARK}\ndescription: "For {MARK}\n---\n{MARK}\n',
    }


def _unreadable(own, instructions, more=None):
    files = {
        instructions: Utf16(TEXT),
        f"~/{own}/skills/named-wide/SKILL.md": Utf16(_skill("named-wide")),
        f"~/{own}/skills/named-dead-by-hand/SKILL.md": Link("gone.md"),
        f"~/{own}/skills/named-alive/SKILL.md": "---\nname: named-alive\ndescription: The control.\n---\n",
    }
    return _case("unreadable", files | (more or {}))


def _called(name, extra=""):
    return f"---\nname: {name}\ndescription: By hand.\n{extra}---\n{TEXT}"


_OVERRIDES = {"off": "off", "typed": "user-invocable-only"}
_BARE = {"~/.agents/skills/named-bare/SKILL.md": "# For: releases\n\nSteps.\n"}
_ALWAYS = f"---\nalwaysApply: true\n---\n{TEXT}"

CLAUDE_CODE = [
    _case(
        "places",
        {
            **_broken_skills(".claude", ".agents"),
            **_doubtful_yaml(".claude"),
            ".claude/CLAUDE.md": "See @AGENTS.md, and @docs/style.md\n\n@../.cursor/rules/imported.mdc\n",
            **marked("AGENTS.md", "docs/style.md", "GEMINI.md", ".cursorrules", ".cursor/commands/ship.md"),
            ".cursor/rules/always.mdc": _ALWAYS,
            ".cursor/rules/imported.mdc": _ALWAYS,
            ".claude/rules/to-mdc.md": Link("../../kit/other.mdc"),
            "kit/other.mdc": _ALWAYS,
            ".windsurf/rules/linked.md": TEXT,
            ".claude/agents/quote.md": '---\nname: quote\ndescription: "For {MARK}\n---\nSteps.\n',
            ".cursor/rules/asked.mdc": "---\ndescription: For {MARK}\nalwaysApply: false\n---\nSteps.\n",
            ".claude/rules/copied.mdc": _ALWAYS,
            ".cursor/agents/helper.md": _skill("helper"),
            ".claude/agents/nameless.md": "---\ndescription: For {MARK}\n---\nSteps.\n",
            ".claude/agents/late.md": _skill("late", start="\n---\n"),
            ".claude/agents/open.md": _skill("open", end=""),
        },
    ),
    _case(
        "settings",
        {
            USER: json.dumps({"skillOverrides": _OVERRIDES, "claudeMdExcludes": ["**/rules/left.md"]}),
            ".claude/skills/typed/SKILL.md": _called("typed"),
            ".claude/skills/manual/SKILL.md": _called("manual", "disable-model-invocation: true\n"),
            PROJECT: deny(".claude/rules/denied.md"),
            "CLAUDE.md": "Be brief.\n\n@.claude/rules/imported.md\n",
            ".claude/rules/imported.md": f"---\npaths: api/**\n---\n{TEXT}",
            **marked("AGENTS.md", ".claude/rules/left.md", ".claude/rules/denied.md"),
            ".claude/skills/off/SKILL.md": _skill("off"),
            ".claude/skills/twin/SKILL.md": _skill("twin"),
            "~/.claude/skills/twin/SKILL.md": _skill("users"),
        },
    ),
    _unreadable(".claude", "CLAUDE.md", {".claude/rules/wide.md": Utf16(TEXT)}),
    _case("misnamed", marked("claude.md", ".github/copilot-instructions.md")),
    _case(
        "scoped",
        {
            ".cursor/rules/api.mdc": f"---\nglobs: api/**\nalwaysApply: false\n---\n{TEXT}",
            ".windsurf/rules/web.md": f"---\nglobs: api/**\n---\n{TEXT}",
            "api/.claude/skills/nested/SKILL.md": _skill("nested"),
            ".claude/skills/scoped/SKILL.md": _skill("scoped", end="paths: api/**\n---\n"),
            **marked("api/GEMINI.md", "api/a"),
        },
        after_reading="api/a",
    ),
]

GEMINI_CLI = [
    _case(
        "places",
        {
            **_broken_skills(".gemini", ".claude"),
            **_front_matter(".gemini"),
            **_doubtful_yaml(".gemini"),
            **_BARE,
            ".gemini/settings.json": json.dumps({"skills": {"disabled": ["off"]}}),
            ".gemini/skills/off/SKILL.md": "---\nname: off\ndescription: For {MARK}\n---\n",
            **{
                f"{home}/skills/twin/SKILL.md": "---\nname: twin\ndescription: For {MARK}\n---\n"
                for home in (".gemini", ".agents")
            },
            "api/.gemini/skills/nested/SKILL.md": _skill("nested"),
            "GEMINI.md": "@docs/index.md\n",
            "docs/index.md": "@docs/style.md\n",
            **marked("AGENTS.md", "docs/style.md", ".claude/rules/a.md", ".cursorrules"),
        },
    ),
    _unreadable(".gemini", "GEMINI.md"),
    _case(
        "schemas",
        {
            ".gemini/commands/invalid-by-hand.toml": "prompt = {MARK}\n",
            ".gemini/commands/promptless-by-hand.toml": 'description = "{MARK}"\n',
            # A project's subagents wait for an approval, which a headless run cannot give.
            "~/.gemini/agents/fine.md": _skill(
                "fine", end="tools: [read_file, grep_search]\nmodel: sonnet\n---\n"
            ),
            "~/.gemini/agents/spaced.md": _skill("Code Reviewer"),
            "~/.gemini/agents/nameless.md": "---\ndescription: For {MARK}\n---\nSteps.\n",
            "~/.gemini/agents/bare-by-hand.md": _skill("bare", end="tools: read_file, glob\n---\n"),
            "~/.gemini/agents/foreign-by-hand.md": _skill("foreign", end="tools: [Read, Grep]\n---\n"),
            "~/.gemini/agents/color-by-hand.md": _skill("color", end="color: red\n---\n"),
        },
    ),
    _case(
        "misnamed",
        marked("gemini.md", "CLAUDE.md") | {".gemini/commands/git/ship.toml": 'prompt = "{MARK}"\n'},
    ),
]

_SWITCHED_OFF = '[[skills.config]]\npath = "{PROJECT}/.agents/skills/off/SKILL.md"\nenabled = false\n'
CODEX = [
    _case(
        "places",
        {
            **_broken_skills(".agents", ".claude"),
            **_front_matter(".agents"),
            **_doubtful_yaml(".agents"),
            CODEX_USER: _SWITCHED_OFF,
            ".agents/skills/off/SKILL.md": _skill("off"),
            "api/.agents/skills/nested/SKILL.md": _skill("nested"),
            ".agents/skills/linked/SKILL.md": Link("../../../kit/linked/SKILL.md"),
            "kit/linked/SKILL.md": _skill("linked"),
            "CLAUDE.md": TEXT,
            ".agents/skills/manual/SKILL.md": _called("manual"),
            ".agents/skills/manual/agents/openai.yaml": "policy:\n  allow_implicit_invocation: false\n",
        },
    ),
    _unreadable(".agents", "AGENTS.md"),
    _case("misnamed", marked("agent.md")),
    _case("limit", {"AGENTS.md": "x" * 33_000, "api/AGENTS.md": TEXT}, start="api"),
]
