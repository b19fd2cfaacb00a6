"""Skills, subagents and MCP servers. Each request describes them, and their bodies load on demand."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from seeit.assistants.instructions import files_below, named_files_below
from seeit.assistants.settings import Place, labels_of, leaves_the_project
from seeit.core import limits
from seeit.core.front_matter import FrontMatter, parse_front_matter
from seeit.core.model import StartupKind
from seeit.core.names import is_guide
from seeit.core.records import field
from seeit.core.text import as_bytes
from seeit.core.tree import folders_above, split
from seeit.core.words import joined
from seeit.core.workspace import Workspace, text_of

SKILL_FILE = "SKILL.md"


class Extension(NamedTuple):
    """A skill, command, subagent or MCP server. `bytes` is the size of its entry in every request."""

    path: str
    kind: StartupKind
    name: str
    bytes: int | None
    # Why no request lists it, if none does; and whether it was plainly meant to be listed.
    why_not: str = ""
    is_mistake: bool = False
    # Why its name is listed without its description, if it is.
    only_named: str = ""


class SkillRules(NamedTuple):
    """Which files one assistant takes for skills."""

    # The keys that the front matter must have.
    needs: tuple[str, ...] = ("description",)
    # How many folders may lie between `skills/` and `SKILL.md`.
    depths: range = range(limits.PATH_DEPTH)
    skips_hidden_folders: bool = True
    # Whether `SKILL.md` itself may be a symlink. A linked folder always counts.
    follows_file_links: bool = True
    # Whether `disable-model-invocation` and `paths` hold a skill back.
    can_hold_back: bool = False
    # Whether a skill goes by its folder's name, whatever the front matter says.
    is_named_by_folder: bool = False
    # Whether a request holds the skill's path in place of its description.
    lists_the_path: bool = False


class Shelf(NamedTuple):
    """The folders that hold one kind of extension, highest rank first."""

    kind: StartupKind
    places: tuple[Place, ...]
    rules: SkillRules = SkillRules()


class Extensions(NamedTuple):
    """Where one assistant finds its skills, commands, subagents and MCP servers."""

    shelves: tuple[Shelf, ...]
    # Its settings files, each with the table that lists its MCP servers.
    servers: Callable[[Workspace], Iterable[tuple[str, Mapping[str, Any]]]]
    # What its settings make of all that was found.
    with_settings: Callable[[Workspace, list[Extension]], Iterable[Extension]] = lambda workspace, found: (
        found
    )

    def load(self, workspace: Workspace) -> list[Extension]:
        found: list[Extension] = []
        for kind, places, rules in self.shelves:
            folders = labels_of(workspace, *places)
            if kind == "skill":
                found += skills_in(workspace, folders, rules)
            else:
                found += described_files(workspace, markdown_files(workspace, folders), kind, rules)
        return [*self.with_settings(workspace, found), *_servers(self.servers(workspace))]


def skills_in(workspace: Workspace, folders: Iterable[str], rules: SkillRules) -> Iterator[Extension]:
    """The skills in some folders, and also the files that look like skills and are not loaded."""
    for folder in folders:
        files = dict(named_files_below(workspace, folder))
        for name, path in files.items():
            own, file = split(name)
            is_flat = not own and file.endswith(".md") and not is_guide(file)
            is_in_a_skill = any(
                above + SKILL_FILE in files for above in folders_above(name)[1:] if above + SKILL_FILE != name
            )
            is_misspelt = file.lower() == SKILL_FILE.lower() and not is_in_a_skill
            if not (is_flat or is_misspelt or file == SKILL_FILE):
                continue
            if why := _why_not_a_skill(name, workspace.tree.kind(path) == "link", rules):
                is_mistake = not is_in_a_skill and "/." not in f"/{own}"
                yield Extension(path, "skill", name, 0, why, is_mistake)
            else:
                yield from described_files(workspace, [path], "skill", rules, split(own[:-1])[1])


def _why_not_a_skill(name: str, is_link: bool, rules: SkillRules) -> str:
    folder, file = split(name)
    if file != SKILL_FILE and file.lower() == SKILL_FILE.lower():
        return f"a skill's file must be named {SKILL_FILE}, in capitals"
    if file != SKILL_FILE or name.count("/") not in rules.depths:
        return f"a skill must be the file skills/NAME/{SKILL_FILE}"
    if rules.skips_hidden_folders and "/." in f"/{folder}":
        return "a folder whose name starts with a dot is skipped"
    if is_link and not rules.follows_file_links:
        return f"a {SKILL_FILE} that is a symlink is skipped; link its folder instead"
    return ""


def markdown_files(workspace: Workspace, folders: Iterable[str]) -> list[str]:
    return [path for folder in folders for path in files_below(workspace, folder) if path.endswith(".md")]


def described_files(
    workspace: Workspace, paths: Iterable[str], kind: StartupKind, rules: SkillRules, folder_name: str = ""
) -> Iterator[Extension]:
    for path in dict.fromkeys(paths):
        if leaves_the_project(workspace, path):
            continue
        text = text_of(workspace, path)
        front = parse_front_matter(text) or FrontMatter({}, text, 1)
        file_name = path.rpartition("commands/")[2] if kind == "command" else split(path)[1]
        by_place = folder_name or file_name.removesuffix(".md")
        name = by_place if rules.is_named_by_folder else front.text("name") or by_place
        description = front.text("description") or front.body.strip().partition("\n")[0]
        size = len(as_bytes(front.text("name") + (path if rules.lists_the_path else description)))
        entry = Extension(path, kind, name, size)
        if missing := [f"`{key}`" for key in rules.needs if not front.text(key)]:
            why = f"its front matter has no {joined(missing, 'or')}"
            yield entry._replace(why_not=why, is_mistake=kind == "skill")
        elif rules.can_hold_back and front.is_true("disable-model-invocation"):
            yield entry._replace(why_not="disable-model-invocation keeps it back until you call it")
        elif rules.can_hold_back and front.globs("paths"):
            yield entry._replace(why_not="`paths` keeps it back until a matching file is in context")
        elif description:
            yield entry


def one_for_each_name(found: Iterable[Extension]) -> Iterator[Extension]:
    """If several extensions share a name, only the first is listed to the model."""
    first: dict[tuple[bool, str], str] = {}
    for each in found:
        key = each.kind == "subagent", each.name
        if each.why_not or first.setdefault(key, each.path) == each.path:
            yield each
        else:
            yield each._replace(why_not=f"{first[key]} has the same name, and takes its place")


def _servers(tables: Iterable[tuple[str, Mapping[str, Any]]]) -> Iterable[Extension]:
    """The MCP servers in some files' tables. Only names are taken, as the values hold tokens."""
    first: dict[str, tuple[str, Any]] = {}
    for file, table in tables:
        for name, server in table.items():
            first.setdefault(name, (file, server))
    return [
        Extension(file, "mcp", name, None)
        for name, (file, server) in first.items()
        if field(server, "disabled") is not True and field(server, "enabled") is not False
    ]
