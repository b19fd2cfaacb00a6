"""`seeit scan --noise`."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from seeit.cli.output.json_records import Record, records_of
from seeit.cli.output.phrases import more_in_json
from seeit.cli.output.terminal import Row, Span, detail, details, paragraph, row, section, table, titled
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
    whole = f"{counted(len(noise.sizes), 'findable file')} ({_size(sum(noise.sizes.values()))})"
    said = f"No clutter in {whole}."
    if noise.signs:
        noisy = sum(noise.sizes[path] for path in noise.signs)
        said = f"{counted(len(noise.signs), 'file')} of clutter ({_size(noisy)}), among {whole}."
    start = noise.scan.tally.start
    yield titled(start, said) if start else row(prose=said)
    yield detail("Clutter is what looks generated, vendored, minified or huge, and stray copies of files.")
    yield from section("", table(_kind_rows(noise), ["kind", "files", "size", "largest"], "  "))
    yield from details(_folder_table(noise))
    if noise.signs:
        yield from _advice(noise)


def _kind_rows(noise: Noise) -> list[tuple[str, int, str, str]]:
    largest = sorted(noise.signs, key=lambda path: (-noise.sizes[path], path))
    by_kind = grouped((noise.signs[path].kind, path) for path in largest)
    sizes = {kind: sum(noise.sizes[path] for path in paths) for kind, paths in by_kind.items()}
    return [
        (kind, len(by_kind[kind]), _size(sizes[kind]), by_kind[kind][0])
        for kind in sorted(sizes, key=lambda kind: -sizes[kind])
    ]


def _folder_table(noise: Noise) -> Iterator[Row]:
    folders = _by_folder(noise)
    rows = []
    for folder in folders[:_MOST_FOLDERS]:
        kinds = ", ".join(f"{_size(size)} {kind}" for kind, size in folder.noise.most_common())
        rows.append((folder.path, folder.files, f"{_size(folder.bytes):>8}", kinds))
    yield from section("", table(rows, ["folder", "files", "size", "clutter"], "  "))
    yield from more_in_json(len(folders) - _MOST_FOLDERS, "  ")


def _advice(noise: Noise) -> Iterator[Row]:
    assistant = noise.scan.assistant
    if any(sign.kind == "copy" for sign in noise.signs.values()):
        yield from paragraph("Delete the copies that you do not need. `--format json` lists them all.")
    if not noise.lines:
        largest = sorted(noise.signs, key=lambda path: -noise.sizes[path])[:_MOST_FOLDERS]
        sizes = [(f"{_size(noise.sizes[path]):>8}", noise.signs[path].kind, path) for path in largest]
        yield from section("", table(sizes, indent="  "))
        yield from paragraph(f"seeit has no edit that hides only these from {assistant.title}'s search.")
        return
    rows = [
        (f"{_size(hiding.bytes):>8}", counted(hiding.files, "file"), hiding.kinds[0], hiding.line)
        for hiding in noise.lines
    ]
    yield from details(section("What each line hides (no other file changes):", table(rows, indent="  ")))
    gain = _size(sum(hiding.bytes for hiding in noise.lines))
    yield from paragraph(
        f"{assistant.title} can still read a hidden file by name. Your own rg will skip it too."
    )
    yield row(prose=f"To hide {gain} from search, add these lines to {assistant.editing.hider}:")
    yield from (row(Span(hiding.line, "bold")) for hiding in noise.lines)


def noise_record(noise: Noise) -> Record:
    return {
        "bytes": sum(noise.sizes.values()),
        "folders": records_of(_by_folder(noise), "path", "files", "bytes", "noise"),
        "files": [
            {"path": path, "bytes": noise.sizes[path], "kind": sign.kind, "by": sign.by}
            | {"copy_of": sign.original or None}
            for path, sign in noise.signs.items()
        ],
        "lines": [hiding.line for hiding in noise.lines],
        "edit": noise.edit and {"file": noise.edit.file, "diff": noise.edit.diff},
    }
