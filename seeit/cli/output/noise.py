"""`seeit scan --noise`."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from seeit.cli.output.json_records import Record, records_of
from seeit.cli.output.phrases import more_in_json
from seeit.cli.output.terminal import Row, Span, paragraph, row, section, table, titled
from seeit.commands.noise import Noise, NoiseKind
from seeit.core.records import grouped
from seeit.core.words import counted

_MOST_FOLDERS = 15


class _Folder(NamedTuple):
    path: str
    files: int
    bytes: int
    # The bytes of each kind of noise.
    noise: Counter[NoiseKind]


def _size(number: int) -> str:
    for unit, scale in (("GB", 10**9), ("MB", 10**6), ("kB", 10**3)):
        if number >= scale:
            return f"{number / scale:.1f} {unit}"
    return f"{number} B"


def _by_folder(noise: Noise) -> list[_Folder]:
    """The folders just below the scan's start, the largest first."""
    start = noise.scan.tally.start
    members = grouped((path[: path.find("/", len(start)) + 1] or start or "./", path) for path in noise.sizes)
    folders = []
    for folder, paths in members.items():
        kinds: Counter[NoiseKind] = Counter()
        for path in paths:
            if path in noise.signs:
                kinds[noise.signs[path].kind] += noise.sizes[path]
        folders.append(_Folder(folder, len(paths), sum(noise.sizes[path] for path in paths), kinds))
    return sorted(folders, key=lambda folder: (-folder.bytes, folder.path))


def noise_text(noise: Noise) -> Iterator[Row]:
    noisy = sum(noise.sizes[path] for path in noise.signs)
    said = f"{_size(sum(noise.sizes.values()))} in {counted(len(noise.sizes), 'findable file')}; "
    said += f"{_size(noisy)} of it, in {counted(len(noise.signs), 'file')}," if noise.signs else "none"
    said += " looks generated, vendored, minified or huge."
    yield titled(noise.scan.tally.start or "./", said)
    folders = _by_folder(noise)
    rows = []
    for folder in folders[:_MOST_FOLDERS]:
        kinds = ", ".join(f"{_size(size)} {kind}" for kind, size in folder.noise.most_common())
        rows.append((folder.path, folder.files, f"{_size(folder.bytes):>8}", kinds))
    yield from section("", table(rows, ["folder", "files", "size", "noise"], "  "))
    yield from more_in_json(len(folders) - _MOST_FOLDERS, "  ")
    if noise.signs:
        yield from section("", _advice(noise))


def _advice(noise: Noise) -> Iterator[Row]:
    assistant = noise.scan.assistant
    if not noise.lines:
        largest = sorted(noise.signs, key=lambda path: -noise.sizes[path])[:_MOST_FOLDERS]
        sizes = [(f"{_size(noise.sizes[path]):>8}", noise.signs[path].kind, path) for path in largest]
        yield from table(sizes, indent="  ")
        yield from paragraph(f"There is no clean edit that only hides these from {assistant.title}'s search.")
        return
    rows = [
        (f"{_size(hiding.bytes):>8}", counted(hiding.files, "file"), hiding.kinds[0], hiding.line)
        for hiding in noise.lines
    ]
    yield from table(rows, indent="  ")
    gain = _size(sum(hiding.bytes for hiding in noise.lines))
    step = f"To hide {gain} from search, add these to {assistant.editing.hider}"
    effect = f"{assistant.title} can still read them by name, and your own rg skips them too"
    yield from paragraph(f"{step} (checked: no other file changes). {effect}.")
    yield from (row(Span(hiding.line, "bold")) for hiding in noise.lines)


def noise_record(noise: Noise) -> Record:
    return {
        "bytes": sum(noise.sizes.values()),
        "folders": records_of(_by_folder(noise), "path", "files", "bytes", "noise"),
        "files": [
            {"path": path, "bytes": noise.sizes[path], "kind": sign.kind, "by": sign.by}
            for path, sign in noise.signs.items()
        ],
        "lines": [hiding.line for hiding in noise.lines],
        "edit": noise.edit and {"file": noise.edit.file, "diff": noise.edit.diff},
    }
