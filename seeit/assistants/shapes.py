"""Telling from its path alone that a file was written for some assistant, whichever one that is."""

import re
from functools import cache

from seeit.assistants import NAMES, traces_of
from seeit.assistants.extensions import SKILL_FILE
from seeit.core.model import StartupKind
from seeit.core.names import is_guide
from seeit.core.tree import Tree, split

ENDINGS = (".md", ".mdc", ".toml", "rules", ".MD")
# Every assistant keeps these in a folder whose name starts with a dot. The singular is a common slip.
_SHELF = r"(?:^|/)\.[^/]+/(skill|rule|command|agent)s?/(.+)"
_KINDS: dict[str, StartupKind] = {"rule": "rule", "command": "command", "agent": "subagent"}


def kind_by_shape(path: str, tree: Tree) -> StartupKind | None:
    if not path.endswith(ENDINGS):
        return None
    folder, name = split(path)
    if name == SKILL_FILE:
        return "skill"
    if name in instruction_names() or re.fullmatch(r"\.[a-z]+rules", name):
        return "instructions"
    if name.lower() == "readme.md" or name.endswith("rules"):
        return None
    if shelf := re.search(_SHELF, path):
        if shelf[1] == "skill":
            return "skill" if _is_a_misnamed_skill(folder, shelf[2], tree) else None
        return None if shelf[1] == "rule" and name.endswith(".toml") else _KINDS[shelf[1]]
    if name.endswith(".mdc"):
        return "rule"
    # Further down, `agents.md` is more likely a page of the docs.
    is_at_the_top = not folder or re.fullmatch(r"\.[^/]+/", folder)
    is_named_so = meant_name(name) or (folder and name.endswith("instructions.md"))
    return "instructions" if is_at_the_top and is_named_so else None


def is_by_a_shelf(path: str) -> bool:
    """Whether a file is right inside a dot folder of the root, or in a folder there such as `skills/`."""
    return bool(re.fullmatch(r"\.[^/]+/[^/]+", path) or re.match(_SHELF, path))


def _is_a_misnamed_skill(folder: str, below: str, tree: Tree) -> bool:
    """Whether a file stands where a skill's own file is missing. `below` is its path from `skills/`."""
    *folders, name = below.lower().split("/")
    if not folders:
        return name.endswith(".md") and not is_guide(below)
    is_named_so = name in ("skill.md", "skills.md", f"{folders[-1]}.md")
    return is_named_so and len(folders) == 1 and tree.kind(folder + SKILL_FILE) is None


@cache
def instruction_names() -> frozenset[str]:
    signs = (sign for name in NAMES for sign in (*traces_of(name).signs, *traces_of(name).shared_signs))
    return frozenset(sign for sign in signs if sign.endswith(".md"))


def meant_name(name: str) -> str | None:
    """The instruction file's name that this one misses by its letter case, or by a last `s`."""
    stem = name.lower().removesuffix(".md")
    return next((known for known in instruction_names() if known.lower()[:-3] in (stem, f"{stem}s")), None)


def owner_of(path: str) -> str:
    """The folder that a file speaks for: the one that holds its dot folder, if it is in one."""
    if inside := re.match(r"(.*/|)\.[^/]+/", path):
        return inside[1]
    return "" if path.endswith(".mdc") else split(path)[0]


def name_by_place(path: str) -> str:
    """What people call a file: a skill by its folder, and any other by its name without the ending."""
    folder, name = split(path)
    if name.lower() in ("skill.md", "skills.md"):
        return split(folder[:-1])[1]
    return name.rpartition(".")[0] or name
