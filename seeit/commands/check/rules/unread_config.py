"""A configuration that was meant for seeit, and that it does not read."""

import re
from collections.abc import Iterator

from seeit.commands.check.project import Project
from seeit.commands.check.rule import Hit, Rule
from seeit.core.config import KEYS, OWN_FILE, SHARED_FILE
from seeit.core.workspace import text_of

_FILE = (
    r"(?i)(?:\.\w+/)?\.?see[-_]?it(?:rc|\.config|\.conf)?"
    r"(?:\.(?:to?ml|ya?ml|json|cfg|ini))?(?:\.txt)?"
)
_TABLE = rf"(?im)^[ \t]*\[+[ \t]*(?:(?:tools?\.)?see[-_]?it\b[^\]\n]*|{'|'.join(KEYS)})\]+"


def find(project: Project) -> Iterator[Hit]:
    config, workspace = project.config, project.workspace
    for name in config.unknown:
        line = config.text.count("\n", 0, max(config.text.find(f"[{name}"), 0)) + 1
        if workspace.config_file is None:
            yield Hit(config.file, line, name, f"[{name}] is none of seeit's tables: {', '.join(KEYS)}")
    if workspace.config_file is not None:
        return
    for path in project.files.named("seeit", "see-it", "see_it"):
        is_named_so = re.fullmatch(_FILE, path) and "." in path and path != config.file
        if is_named_so and path != OWN_FILE and not project.is_blank(path):
            yield Hit(path, 1, path, f"{path} is not read: only {OWN_FILE} at the root is")
    text = text_of(workspace, SHARED_FILE) if SHARED_FILE in project.files else ""
    for table in re.finditer(_TABLE, text):
        header, line = table[0].strip(), text.count("\n", 0, table.start()) + 1
        if not re.match(r"\[\s*tool\.seeit[.\]\s]", header):
            yield Hit(SHARED_FILE, line, header, f"{header} is not read: its name must start with tool.seeit")
        elif config.file == OWN_FILE:
            yield Hit(SHARED_FILE, line, header, f"{header} is not read, as {OWN_FILE} takes its place")


RULE = Rule(
    "unread-config",
    "warning",
    "seeit does not read this configuration, so it holds nothing",
    "The configuration is `seeit.toml` at the root or, without one, `[tool.seeit]` in `pyproject.toml`.",
    "Move it to one of those.",
    before={".seeit.toml": '[expect]\nfindable = ["/src/"]\n'},
    after={"seeit.toml": '[expect]\nfindable = ["/src/"]\n'},
    find=find,
    once_per_repository=True,
)
