"""Reading an ignore file, and compiling an ignore list into its layers."""

import re
from collections.abc import Iterable
from functools import lru_cache

from seeit.ignore.matching.dialects import Dialect
from seeit.ignore.matching.index import compile_patterns
from seeit.ignore.matching.pattern import NumberedLine, numbered_lines
from seeit.ignore.policy import IgnoreList, Layer, Stage
from seeit.model import SeeitError
from seeit.workspace import limits
from seeit.workspace.text import decode_utf8
from seeit.workspace.tree import split
from seeit.workspace.workspace import Workspace

# `Icon` and a CR is the name of a file on macOS.
LONE_CR = re.compile(rb"(?<!Icon)(?<!Icon\r)(?<!\[)\r[^\r\n]")


def read_ignore_file(
    workspace: Workspace, stage: Stage, file: str, folder: str, *, conceal: bool = False
) -> list[IgnoreList]:
    """The ignore file at a label, as a list of one, or of none if it is absent or unreadable."""
    data = ignore_file_data(workspace, stage, file, folder)
    if not data:
        return []
    if folder and stage.nested_dialect:
        stage = stage._replace(dialect=stage.nested_dialect)
    if conceal or is_private(workspace, file):
        variants = tuple((name, dialect._replace(conceals=True)) for name, dialect in stage.variants)
        stage = stage._replace(dialect=stage.dialect._replace(conceals=True), variants=variants)
    return [IgnoreList(stage, file, folder, lines_of(data))]


def ignore_file_data(workspace: Workspace, stage: Stage, file: str, folder: str) -> bytes | None:
    """Its bytes, with a notice of what keeps them from working as they seem to."""
    # Git declines to follow a symlink only for the ignore files in the tree.
    follow_link = stage.follows_links or file != folder + stage.file_name
    data = workspace.read(file, "ignore file", follow_link=follow_link)
    if not data:
        return data
    if data.count(b"\n", 0, -1) >= limits.IGNORE_FILE_LINES:
        raise SeeitError(f"{file} is over the limit of {limits.IGNORE_FILE_LINES:,} lines")
    if b"\0" in data:
        workspace.add_notice(f"{file} holds UTF-16 text, and those lines do not work: save it as UTF-8")
    elif LONE_CR.search(data):
        workspace.add_notice(
            f"{file} ends lines with CR alone, so they are read as one line: save it with LF"
        )
    if is_private(workspace, file):
        workspace.add_notice(
            f"{file} leads to a file that is no ignore file; its lines apply, and are not shown"
        )
    return data


def is_private(workspace: Workspace, file: str) -> bool:
    """Whether an ignore file is a link to some other kind of file, such as `.env`."""
    if not workspace.tree.links(split(file)[0], [split(file)[1]]):
        return False
    target = split(workspace.tree.resolve(file) or "")[1].lower()
    return "ignore" not in target or "env" in target


def lists_above(workspace: Workspace, *stages: Stage) -> list[IgnoreList]:
    """The stages' files in the folders above the root."""
    return [
        ignore_list
        for folder in workspace.ancestors()
        for stage in stages
        for ignore_list in read_ignore_file(workspace, stage, folder + stage.file_name, folder)
    ]


def built_in(stage: Stage, patterns: Iterable[str], title: str, folder: str = "") -> IgnoreList:
    return IgnoreList(stage, "", folder, tuple(enumerate(patterns)), title)


def one_entry(stage: Stage, file: str, folder: str, entry: NumberedLine, meaning: list[str]) -> IgnoreList:
    """A setting's entry as a list of its own, given what it means in git's syntax."""
    dialect = stage.dialect._replace(to_git_syntax=lambda _: meaning)
    return IgnoreList(stage._replace(dialect=dialect), file, folder, (entry,))


@lru_cache(maxsize=256)
def lines_of(data: bytes) -> tuple[NumberedLine, ...]:
    return tuple(line for line in numbered_lines(decode_utf8(data)) if line[1] and line[1][0] != "#")


def layers_of(ignore_list: IgnoreList, beneath: frozenset[str]) -> list[Layer]:
    """A list's main layer, and one more for each variant that reads it differently."""
    stage, lines = ignore_list.stage, ignore_list.lines
    layers = [Layer(ignore_list, compile_patterns(lines, stage.dialect))]
    layers += [
        Layer(ignore_list, compile_patterns(lines, dialect), name)
        for name, dialect in stage.variants
        if _may_differ(lines, stage.dialect, dialect)
    ]
    layers[0].other_variants = tuple(layer.variant for layer in layers[1:])
    for layer in layers:
        layer.beneath = beneath
    return layers


@lru_cache(maxsize=1024)
def _may_differ(lines: tuple[NumberedLine, ...], main: Dialect, variant: Dialect) -> bool:
    if variant._replace(to_git_syntax=main.to_git_syntax) != main:
        return True
    return any(_in_git_syntax(line, main) != _in_git_syntax(line, variant) for _, line in lines)


def _in_git_syntax(line: str, dialect: Dialect) -> list[str]:
    return dialect.to_git_syntax(line) if dialect.to_git_syntax else [line]
