"""A rule whose globs match no file."""

import re
from collections.abc import Iterator

from seeit.assistants.instructions import Globs
from seeit.commands.check.project import Project
from seeit.commands.check.rule import Hit, Rule
from seeit.core.words import listed
from seeit.presence.wording import widenings


def find(project: Project) -> Iterator[Hit]:
    for path, globs in {path: each.globs for _, path, each in project.instructions if each.globs}.items():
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
    wider = (each for glob in globs.written for each in widenings(glob) if _has_match(project, globs, each))
    hint = next(wider, None)
    return f"no file matches {shown}" + (f", but some match `{hint}`" if hint else "")


RULE = Rule(
    "unmatched-globs",
    "warning",
    "No file ever brings these rules in",
    "A rule's `globs` or `paths` match no file that git sees.",
    "Correct the globs, or delete the rule.",
    find=find,
    once_per_repository=True,
)
