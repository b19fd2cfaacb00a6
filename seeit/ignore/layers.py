"""Reading an ignore file, and compiling a source into its layers."""

from functools import lru_cache

from seeit.ignore.matching.dialects import Dialect
from seeit.ignore.matching.index import compile_rules
from seeit.ignore.matching.pattern import Line, numbered_lines
from seeit.ignore.policy import Layer, RuleSource, Stage
from seeit.model import SeeitError
from seeit.workspace import limits
from seeit.workspace.files import as_text
from seeit.workspace.workspace import Workspace

IGNORE_FILE = "ignore file"


def read_source(workspace: Workspace, stage: Stage, file: str, folder: str) -> list[RuleSource]:
    """The ignore file at a label, as a list of one, or of none if it is absent or unreadable."""
    # Git declines to follow a symlink only for the ignore files in the tree.
    follow_link = stage.follows_links or file != folder + stage.file_name
    data = workspace.read(file, IGNORE_FILE, follow_link=follow_link)
    if not data:
        return []
    if data.count(b"\n", 0, -1) >= limits.IGNORE_FILE_LINES:
        raise SeeitError(f"{file} is over the limit of {limits.IGNORE_FILE_LINES:,} lines")
    if b"\0" in data:
        workspace.remark(f"{file} holds UTF-16 text, and those lines do not work: save it as UTF-8")
    elif b"\n" not in data and b"\r" in data.rstrip():
        workspace.remark(f"{file} ends its lines with CR alone, so it is read as one line: save it with LF")
    return [RuleSource(stage, file, folder, lines_of(data))]


@lru_cache(maxsize=256)
def lines_of(data: bytes) -> tuple[Line, ...]:
    return tuple(line for line in numbered_lines(as_text(data)) if line[1] and line[1][0] != "#")


def layers_of(source: RuleSource, beneath: frozenset[str]) -> list[Layer]:
    """A source's main layer, and one more for each variant that reads it differently."""
    stage, lines = source.stage, source.lines
    layers = [Layer(source, compile_rules(lines, stage.dialect))]
    layers += [
        Layer(source, compile_rules(lines, dialect), name)
        for name, dialect in stage.variants
        if _may_differ(lines, stage.dialect, dialect)
    ]
    layers[0].restated_as = tuple(layer.variant for layer in layers[1:])
    for layer in layers:
        layer.beneath = beneath
    return layers


@lru_cache(maxsize=1024)
def _may_differ(lines: tuple[Line, ...], main: Dialect, variant: Dialect) -> bool:
    if variant._replace(restate=main.restate) != main:
        return True
    return any(_restated(line, main) != _restated(line, variant) for _, line in lines)


def _restated(line: str, dialect: Dialect) -> list[str]:
    return dialect.restate(line) if dialect.restate else [line]
