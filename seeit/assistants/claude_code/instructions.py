"""The files that Claude Code sends unasked: `CLAUDE.md` or `AGENTS.md`, rules, and what they import."""

import re
from collections.abc import Callable, Iterable, Iterator

from seeit.assistants.claude_code.settings import in_force, managed_folder, user_folder
from seeit.assistants.instructions import (
    Globs,
    Instruction,
    always_below,
    by_globs,
    existing,
    files_below,
    imported_path,
    read_front_matter,
    with_imports,
    without_code,
)
from seeit.ignore.access import AccessResolver
from seeit.ignore.matcher import Matcher
from seeit.ignore.matching.dialects import NPM_IGNORE, expand_braces
from seeit.ignore.ripgrep import RIPGREP
from seeit.parsers.records import texts
from seeit.workspace.tree import is_outside
from seeit.workspace.workspace import Workspace

_OWN_FILES = ("CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md")
_STAND_INS = ("AGENTS.md", ".claude/AGENTS.md")
_MOST_HOPS = 4
# It imports only the kinds of file that it takes for text. These were seen to be left out.
_NOT_IMPORTED = re.compile(
    r"(?i)(?:^|/)\.env\.[^/]*(?<!\.md)$|\.(?:key|pem|crt|p12|tf|tfvars|png|jpe?g|pdf|zip)$"
)


def load(resolver: AccessResolver, folder: str) -> dict[str, Instruction]:
    workspace = resolver.workspace
    at_start = [*workspace.ancestors(), ""]
    places = [folder] if folder else at_start
    paths = _present(workspace, places, _OWN_FILES)
    # AGENTS.md takes the place of CLAUDE.md only where none is loaded.
    loaded = [*paths, *_present(workspace, at_start, _OWN_FILES)]
    if all(resolver.resolve(path).access == "blocked" for path in loaded):
        paths += _present(workspace, places, _STAND_INS)
    rule_folders = [f"{place}.claude/rules/" for place in places]
    users = []
    if not folder and not workspace.isolated:
        user, managed = (
            workspace.folder_label(each(workspace.environment)) for each in (user_folder, managed_folder)
        )
        users = _present(workspace, [managed, user], ["CLAUDE.md"])
        rule_folders.append(f"{user}rules/")
    found = dict.fromkeys([*users, *paths], always_below(folder, "tested"))
    for path in (
        path for each in rule_folders for path in files_below(workspace, each) if path.endswith(".md")
    ):
        found[path] = _rule(workspace, path, folder)
    if not found:
        return found
    is_excluded = _excludes(workspace)

    def imports_of(importer: str, markdown: str, origin: str) -> Iterator[str]:
        for written in re.findall(r"(?:^|\s)@((?:\\ |[^\s#])+)", _prose(markdown)):
            path = imported_path(workspace, importer, written.rstrip(".,;:!?)").replace("\\ ", " "))
            # A project's import from outside waits for the user's consent.
            if not (_NOT_IMPORTED.search(path) or is_excluded(path)) and (
                origin in users or not is_outside(path)
            ):
                yield path

    never = Instruction("never", "tested", "is not sent, as claudeMdExcludes names it")
    found |= dict.fromkeys(filter(is_excluded, found), never)
    return with_imports(resolver, found, imports_of, _MOST_HOPS)


def _prose(markdown: str) -> str:
    """Without comments and code. Below a list item, an indented block is part of the item."""
    prose, is_in_list, is_in_paragraph = [], False, False
    for line in re.sub(r"(?s)<!--.*?-->", "\n", without_code(markdown)).split("\n"):
        is_indented = line.startswith(("    ", "\t"))
        if is_indented and not (is_in_list or is_in_paragraph):
            continue
        if re.match(r"\s*(?:[-*+]|\d+[.)])\s", line):
            is_in_list = True
        elif line[:1].strip() and not is_in_paragraph:
            is_in_list = False
        is_in_paragraph = bool(line.strip())
        prose.append(line)
    return "\n".join(prose)


def _present(workspace: Workspace, folders: list[str], names: Iterable[str]) -> list[str]:
    return existing(workspace, [folder + name for folder in folders for name in names])


def _rule(workspace: Workspace, path: str, folder: str) -> Instruction:
    front = read_front_matter(workspace, path)
    if not (front and front.globs("paths")):
        return always_below(folder, "tested")._replace(kind="rule")
    dialect = NPM_IGNORE._replace(to_git_syntax=expand_braces)
    globs = Globs(
        tuple(front.globs("paths")),
        front.values["paths"].line,
        folder,
        lambda some: Matcher(some, dialect).covering,
    )
    return by_globs(globs, "tested", "is read")


def _excludes(workspace: Workspace) -> Callable[[str], bool]:
    """`claudeMdExcludes` is matched against the whole path."""
    globs = [glob for file in in_force(workspace) for glob in texts(file.settings.values, "claudeMdExcludes")]
    matcher = Matcher([f"/{glob.lstrip('/')}" for glob in globs], RIPGREP)
    return lambda path: matcher.names(workspace.from_top(path))
