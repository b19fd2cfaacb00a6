"""Instruction files, rules and skills that do not reach the model as they were meant to."""

import posixpath
import re
from collections.abc import Iterator

from seeit.assistants.instructions import Globs
from seeit.commands.check.never_loaded import never_loaded
from seeit.commands.check.project import Project
from seeit.commands.check.rule import IGNORE_FILE, Hit, rule
from seeit.core.text import line_at
from seeit.core.tree import is_outside, split
from seeit.core.words import listed
from seeit.core.workspace import Workspace, size_of, text_of
from seeit.ignore.tools import GITIGNORE
from seeit.presence.wording import widenings

_FATES = {"not sent": "not sent", "sent": "sent anyway", "probably sent": "probably sent anyway"}
_LONGEST_LINK = 200


@rule(
    consequence="Instructions for the agent are blocked",
    problem="A blocked `AGENTS.md` is not sent. A blocked rule file is probably sent anyway, but the agent "
    "cannot open or edit it.",
    remedy="Let them through with a !, or delete them if they are not wanted.",
    before={IGNORE_FILE: "*.md\n", "AGENTS.md": "Use tabs.\n"},
    after={IGNORE_FILE: "*.md\n!AGENTS.md\n", "AGENTS.md": "Use tabs.\n"},
)
def blocked_instructions(project: Project) -> Iterator[Hit]:
    hits: dict[tuple[str, str], Hit] = {}
    for assistant, path, instruction in project.instructions:
        resolver = project.state.resolver(assistant)
        chain = resolver.chain(path)
        # Instructions for a folder that is itself blocked have nothing to instruct.
        is_idle = instruction.when == "never" or resolver.chain(instruction.folder).access == "blocked"
        if chain.decider and chain.access == "blocked" and not is_idle and not project.is_blank(path):
            layer, pattern, _ = chain.decider
            detail = f"`{pattern.text}` blocks {path}, which is then {_FATES[instruction.if_blocked]}"
            # A line of `.gitignore` is not meant to keep anything from the assistant.
            if layer.file and layer.stage.name != GITIGNORE:
                hits.setdefault((layer.file, path), Hit(layer.file, pattern.line, path, detail))
    return iter(hits.values())


@rule(
    consequence="These rule files and skills are never loaded",
    problem="A skill must be `skills/NAME/SKILL.md`, in capitals, with a name and a description.",
    remedy="Rename or move each file, or mend its front matter. `seeit PATH` gives the exact edit.",
    once_per_repository=True,
)
def inert_rule_file(project: Project) -> Iterator[Hit]:
    for path, cause, concerns in never_loaded(project):
        titles = ", ".join(assistant.title for assistant in concerns)
        whose = f" ({titles})" if titles and len(project.assistants) > 1 else ""
        yield Hit(path, 1, path, f"{path} is not sent, because {cause}{whose}")


@rule(
    consequence="These rule files never apply, because their globs match no file",
    problem="A rule's `globs` or `paths` match no file that git sees.",
    remedy="Correct the globs, or delete the rule.",
    once_per_repository=True,
)
def unmatched_globs(project: Project) -> Iterator[Hit]:
    scoped = {path: instruction.globs for _, path, instruction in project.instructions if instruction.globs}
    for path, globs in scoped.items():
        if not any(_has_match(project, globs, glob) for glob in globs.written):
            yield Hit(path, globs.line, path, f"{path}: {_diagnosis(project, globs)}")


def _has_match(project: Project, globs: Globs, glob: str) -> bool:
    # Looking for its longest plain part first keeps this quick in a large tree.
    plain = max(re.split(r"\{.*\}|\[.*\]|[*?/\\!]|^\./", glob), key=len).lower()
    return any(map(globs.trigger([glob]), project.state.files.holding([plain])))


def _diagnosis(project: Project, globs: Globs) -> str:
    shown = listed([f"`{glob}`" for glob in globs.written])
    if any(" " in glob and not re.search(r"[*/]", glob) for glob in globs.written):
        return f"{shown} is prose and matches no file; it belongs in the description"
    wider = (widened for glob in globs.written for widened in widenings(glob))
    hint = next((glob for glob in wider if _has_match(project, globs, glob)), None)
    return f"no file matches {shown}" + (f", but some match `{hint}`" if hint else "")


@rule(
    consequence="These rule files do not apply when they are meant to",
    problem="A key that was meant to say when a rule applies is misspelt, or belongs to another assistant.",
    remedy="Correct the front matter.",
    once_per_repository=True,
)
def bad_front_matter(project: Project) -> Iterator[Hit]:
    faults = ((path, *fault) for _, path, instruction in project.instructions for fault in instruction.faults)
    for path, line, fault in dict.fromkeys(faults):
        yield Hit(path, line, f"{path} {fault}", f"{path} {fault}")


@rule(
    consequence="These rule files are sent with every request, although they are limited to some files",
    problem="An `@import` sends a rule file whatever its `paths` say.",
    remedy="Remove the import: the rule loads by itself once a matching file is read.",
    once_per_repository=True,
)
def unscoped_rule(project: Project) -> Iterator[Hit]:
    importers = {path: guide.unscoped_by for _, path, guide in project.instructions if guide.unscoped_by}
    for path, importer in importers.items():
        # The user's own files are no part of the project.
        if not is_outside(importer):
            text = text_of(project.workspace, importer)
            written = re.search(rf"@\S*{re.escape(split(path)[1])}", text)
            line = line_at(text, written.start()) if written else 1
            yield Hit(importer, line, f"{importer} {path}", f"{importer} imports {path}, which has `paths`")


@rule(
    consequence="These links and imports send no instructions",
    problem="A symlink leads nowhere, or was checked out as a file that holds its target's path, as git does "
    "on Windows. The model then gets that path alone. An `@import` of a missing file sends nothing.",
    remedy="Fix the link or the import, or make it a file that imports or repeats its target.",
    once_per_repository=True,
)
def broken_link(project: Project) -> Iterator[Hit]:
    paths = filter(project.is_linted, project.files.named(".md", "rules"))
    faults = {path: fault for path in paths if (fault := _fault(project.workspace, path))}
    # A rule that cannot be read is not loaded, so it is told by its folder.
    loaded = {path for path in faults if "/rules/" in path and path.startswith(".")}
    loaded.update(path for _, path, _ in project.instructions if path in faults)
    yield from (Hit(path, 1, path, f"{path} {faults[path]}") for path in sorted(loaded))
    imports = ((path, missing) for _, path, guide in project.instructions for missing in guide.missing)
    for path, missing in dict.fromkeys(imports):
        # A git-ignored file is each user's own, and may well be absent.
        if not project.state.is_git_ignored(missing.path) and project.workspace.tree.kind(path) == "file":
            yield Hit(path, 1, f"{path} {missing.path}", f"{path} {missing.phrase}")


def _fault(workspace: Workspace, path: str) -> str:
    tree = workspace.tree
    if tree.kind(path) == "link":
        target = tree.resolve(path)
        is_dead = target is None or not (is_outside(target) or tree.kind(target))
        return "is a symlink to nothing" if is_dead else ""
    if not 0 < size_of(workspace, path) <= _LONGEST_LINK:
        return ""
    target = posixpath.normpath(split(path)[0] + text_of(workspace, path).strip())
    if target.isprintable() and not target.startswith(("/", "../")) and tree.kind(target) in ("file", "link"):
        return f"holds only the path of {target}: it is a symlink that was checked out as text"
    return ""
