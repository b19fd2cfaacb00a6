"""The rule files in `.claude/rules`. Only `paths` in their front matter limits when they are sent."""

from seeit.assistants.homes import MISPLACED
from seeit.assistants.instructions import Globs, Instruction, always_below, by_globs, never, rule_text
from seeit.core.front_matter import FrontMatter, parse_front_matter
from seeit.core.workspace import Workspace
from seeit.ignore.dialects import NPM_IGNORE, expand_braces
from seeit.ignore.matcher import Matcher

# What other assistants call the keys that limit a rule.
_BORROWED_KEYS = ("globs", "glob", "path", "applyTo", "alwaysApply")


def read_rule(workspace: Workspace, path: str, folder: str) -> Instruction:
    if path.endswith(".mdc"):
        return never("a rule's name must end in .md", MISPLACED, is_mistake=True)
    if workspace.tree.kind(path) == "link" and not (workspace.tree.resolve(path) or ".md").endswith(".md"):
        return never("it links to a file whose name does not end in .md", MISPLACED, is_mistake=True)
    front = parse_front_matter(rule_text(workspace, path)) or FrontMatter({}, body="")
    written = front.globs("paths")
    if written in ([], ["**"]):
        return always_below(folder, "tested")._replace(kind="rule", faults=_borrowed_key_faults(front))
    dialect = NPM_IGNORE._replace(to_git_syntax=expand_braces)
    line = front.values["paths"].line
    globs = Globs(tuple(written), line, folder, compile=lambda patterns: Matcher(patterns, dialect).covering)
    return by_globs(globs, "tested", "is read")


def _borrowed_key_faults(front: FrontMatter) -> tuple[tuple[int, str], ...]:
    key = next((key for key in _BORROWED_KEYS if front.text(key)), None)
    # Cursor's `alwaysApply: true` asks for what happens anyway.
    if key is None or front.is_true("alwaysApply"):
        return ()
    unread = f"has `{key}`, which Claude Code does not read"
    return ((front.values[key].line, f"{unread}, so the rule is always sent: only `paths` limits it"),)
