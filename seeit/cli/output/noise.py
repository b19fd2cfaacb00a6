"""`seeit scan --noise`."""

from collections import Counter
from collections.abc import Iterator

from seeit.cli.output.json_records import Record
from seeit.cli.output.phrases import more_in_json
from seeit.cli.output.terminal import BLANK, Cell, Row, Span, paragraph, row, table
from seeit.commands.noise import Noise, NoiseKind
from seeit.core.records import grouped
from seeit.core.words import counted

_MOST_FOLDERS = 15


def _size(number: int) -> str:
    for unit, scale in (("GB", 10**9), ("MB", 10**6), ("kB", 10**3)):
        if number >= scale:
            return f"{number / scale:.1f} {unit}"
    return f"{number} B"


def _by_folder(noise: Noise) -> list[tuple[str, int, int, Counter[NoiseKind]]]:
    """The start's subfolders, the largest first, with their files, bytes, and bytes of each kind of noise."""
    start = noise.scan.tally.start
    members = grouped((path[: path.find("/", len(start)) + 1] or start or "./", path) for path in noise.sizes)
    folders = []
    for folder, paths in members.items():
        kinds = Counter[NoiseKind]()
        for path in filter(noise.signs.__contains__, paths):
            kinds[noise.signs[path].kind] += noise.sizes[path]
        folders.append((folder, len(paths), sum(map(noise.sizes.__getitem__, paths)), kinds))
    return sorted(folders, key=lambda each: (-each[2], each[0]))


def noise_text(noise: Noise) -> Iterator[Row]:
    total, noisy = sum(noise.sizes.values()), sum(map(noise.sizes.__getitem__, noise.signs))
    said = f"{_size(total)} in {counted(len(noise.sizes), 'findable file')}; "
    said += f"{_size(noisy)} of it, in {counted(len(noise.signs), 'file')}," if noise.signs else "none"
    said += " looks generated, vendored, minified or huge."
    yield row(Span(noise.scan.tally.start or "./", "bold"), "  ", prose=said)
    folders = _by_folder(noise)
    rows: list[list[Cell]] = []
    for folder, files, size, kinds in folders[:_MOST_FOLDERS]:
        noisy_kinds = ", ".join(f"{_size(each)} {kind}" for kind, each in kinds.most_common())
        rows.append([folder, files, f"{_size(size):>8}", noisy_kinds])
    yield from (BLANK, *table(rows, ["folder", "files", "size", "noise"], "  "))
    yield from more_in_json(len(folders) - _MOST_FOLDERS, "  ")
    if noise.signs:
        yield from (BLANK, *_advice(noise))


def _advice(noise: Noise) -> Iterator[Row]:
    assistant = noise.scan.assistant
    if not noise.lines:
        largest = sorted(noise.signs, key=lambda path: -noise.sizes[path])[:_MOST_FOLDERS]
        sizes = [(f"{_size(noise.sizes[path]):>8}", noise.signs[path].kind, path) for path in largest]
        yield from table(sizes, indent="  ")
        yield from paragraph(f"There is no clean edit that only hides these from {assistant.title}'s search.")
        return
    rows = [
        (f"{_size(each.bytes):>8}", counted(each.files, "file"), each.kinds[0], each.line)
        for each in noise.lines
    ]
    yield from (*table(rows, indent="  "), BLANK)
    gain = _size(sum(each.bytes for each in noise.lines))
    yield row(
        prose=f"To hide {gain} from search, add these to {assistant.editing.hider} "
        "(checked: no other file changes). "
        f"{assistant.title} can still read them by name, and your own rg skips them too."
    )
    yield from (row(Span(each.line, "bold")) for each in noise.lines)


def noise_record(noise: Noise) -> Record:
    return {
        "bytes": sum(noise.sizes.values()),
        "folders": [
            {"path": folder, "files": files, "bytes": size, "noise": dict(kinds)}
            for folder, files, size, kinds in _by_folder(noise)
        ],
        "files": [
            {"path": path, "bytes": noise.sizes[path], "kind": sign.kind, "by": sign.by}
            for path, sign in noise.signs.items()
        ],
        "lines": [each.line for each in noise.lines],
        "edit": noise.edit and {"file": noise.edit.file, "diff": noise.edit.diff},
    }
