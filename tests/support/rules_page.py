"""docs/rules.md, from the rules themselves. To rewrite it: `python -m tests.support.rules_page`."""

from difflib import unified_diff
from textwrap import fill

from seeit.cli.output.terminal import printable
from seeit.commands.check.rules import RULES
from seeit.core.records import grouped
from tests.support.project import CHECKOUT

PATH = CHECKOUT / "docs" / "rules.md"
_LEVELS = {"error": "Errors", "warning": "Warnings", "note": "Notes", "off": "Off by default"}
_INTRODUCTION = """\
# Rules

A fault in a `.gitignore` is at most a warning. An empty rule or settings file gives no finding.
[The gate](gate.md) says how to allow, enable and disable a rule.
Each example shows the remedy, with a file's lines under its name.
"""


def _listing(files):
    return [
        line
        for path, text in files.items()
        for line in (path, *(f"    {printable(line)}" for line in text.splitlines()))
    ]


def _example(examples):
    """The remedy as a diff, after whatever else the example needs."""
    others = {title: files for title, files in examples.items() if title not in ("Before", "After")}
    parts = [
        "\n".join([f"{title}:", "", "```text", *_listing(files), "```"]) for title, files in others.items()
    ]
    before, after = _listing(examples["Before"]), _listing(examples["After"])
    _, _, _, *diff = unified_diff(before, after, n=len(before), lineterm="")
    return [*parts, "\n".join(["```diff", *diff, "```"])]


def page():
    levels = grouped(
        (rule.severity if rule.on_by_default else "off", f"[`{rule.id}`](#{rule.id})")
        for rule in RULES.values()
    )
    index = [f"- **{_LEVELS[level]}:** {', '.join(links)}" for level, links in levels.items()]
    parts = ["\n".join([_INTRODUCTION, *index])]
    for rule in RULES.values():
        parts += [f"## {rule.id}", fill(rule.description, 110), f"**Remedy:** {rule.remedy}"]
        parts += _example(rule.examples)
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    PATH.write_text(page(), encoding="utf-8")
