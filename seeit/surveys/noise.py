"""`seeit scan --noise`: how much search has to wade through, and the lines that would spare it some."""

from collections import Counter
from collections.abc import Iterator
from functools import partial, reduce
from typing import NamedTuple

from seeit.changes.edits import edit_of, open_for_editing
from seeit.changes.few_patterns import Choice, few_patterns
from seeit.changes.trial import try_edits
from seeit.ignore.matching.syntax import pasteable
from seeit.model import Change, Edit, SeeitError
from seeit.secrets import secrets_of
from seeit.surveys.scan import Scan
from seeit.workspace.contents import size_of
from seeit.workspace.file_list import FileList
from seeit.workspace.files import BINARY_PROBE_BYTES, read_if_possible
from seeit.workspace.git import Git
from seeit.workspace.noise import ATTRIBUTES, NoiseKind, Sign, sign_of
from seeit.workspace.processes import map_on_all_cores
from seeit.workspace.text import append_line
from seeit.workspace.tree import folders_above
from seeit.workspace.workspace import Workspace

_FILES_FOR_A_CORE = 2000
_MOST_LINES = 30


class HidingLine(NamedTuple):
    line: str
    files: int
    bytes: int
    kinds: list[NoiseKind]


class Noise(NamedTuple):
    """`sizes` has every findable file. `lines` go in the assistant's `hider`, the heaviest first."""

    scan: Scan
    sizes: dict[str, int]
    signs: dict[str, Sign]
    lines: list[HidingLine]
    edit: Edit | None


def find_noise(scan: Scan) -> Noise:
    workspace = scan.resolver.workspace
    paths = [
        path for path, decision in scan.tally.entries() if decision.access == "findable" and path[-1] != "/"
    ]
    attributes = _attributes(workspace, paths)

    def look_at(path: str) -> tuple[int, Sign | None]:
        if workspace.tree.kind(path) != "file":
            return 0, None
        size = size_of(workspace, path)
        # Hiding a secret would only look like protecting it.
        if secrets_of(workspace).by_name(path):
            return size, None
        start = read_if_possible(workspace.absolute(path), BINARY_PROBE_BYTES)
        return size, sign_of(path, size, start, attributes.get(path, {}))

    found = dict(
        zip(paths, map_on_all_cores(look_at, paths, least_for_a_core=_FILES_FOR_A_CORE), strict=True)
    )
    sizes = {path: size for path, (size, _) in found.items()}
    signs = {path: sign for path, (_, sign) in found.items() if sign}
    return _with_lines(Noise(scan, sizes, signs, [], None))


def _attributes(workspace: Workspace, paths: list[str]) -> dict[str, dict[NoiseKind, bool]]:
    found: dict[str, dict[NoiseKind, bool]] = {}
    try:
        for path, name, is_set in Git(workspace).attributes(
            (workspace.prefix + each for each in paths), ATTRIBUTES
        ):
            found.setdefault(path.removeprefix(workspace.prefix), {})[ATTRIBUTES[name]] = is_set
    except SeeitError as error:
        workspace.add_notice(f"the linguist attributes are not read: {error}")
    return found


def _with_lines(noise: Noise) -> Noise:
    """They are kept only if, tried on the tree, they hide the noise and change nothing else."""
    assistant, workspace = noise.scan.assistant, noise.scan.resolver.workspace
    file = open_for_editing(workspace, assistant.hider) if assistant.hider and noise.signs else None
    if file is None:
        return noise
    lines = few_patterns(
        noise.signs, FileList.of(noise.sizes), noise.signs.__contains__, partial(_choices, noise)
    )

    def is_meant(change: Change) -> bool:
        """Another assistant may still have found a file that this one's search skips already."""
        is_work = change.path in noise.sizes and change.path not in noise.signs
        return change.after == "hidden" and not (change.opens or is_work)

    trial = try_edits(
        workspace, [file.with_text(reduce(append_line, lines, file.text))], [assistant], is_meant
    )
    if not trial.passed:
        return noise
    changes = [
        each for each in trial.changes if each.assistant == assistant.name and each.path in noise.signs
    ]
    hidden: dict[str, list[str]] = {}
    for change in changes:
        hidden.setdefault(change.cause.pattern or "", []).append(change.path)
    weighed = [_weighed(line, hidden[line], noise) for line in lines if line in hidden]
    # No line is a `!`, so what holds for all of them holds for some.
    kept = sorted(weighed, key=lambda each: -each.bytes)[:_MOST_LINES]
    proposal = file.with_text(reduce(append_line, (each.line for each in kept), file.text))
    return noise._replace(lines=kept, edit=edit_of(proposal) if kept else None)


def _choices(noise: Noise, path: str) -> Iterator[Choice]:
    """Only the files below the scan's start are known, so no line reaches outside it."""
    start, sign = noise.scan.tally.start, noise.signs[path]
    # A folder is not noise for holding one large file, or one with a telling name.
    if sign.by != "size" and not sign.ending:
        yield from ((f"/{pasteable(each)}",) for each in folders_above(path)[1:] if each.startswith(start))
    if sign.ending:
        yield (f"/{pasteable(start)}**/*{sign.ending}" if start else f"*{sign.ending}",)


def _weighed(line: str, paths: list[str], noise: Noise) -> HidingLine:
    kinds = Counter(noise.signs[path].kind for path in paths)
    return HidingLine(
        line, len(paths), sum(map(noise.sizes.__getitem__, paths)), [each for each, _ in kinds.most_common()]
    )
