"""`seeit probe`."""

import json
import shlex
import sys
from collections.abc import Iterator, Mapping, Sequence

from seeit import __version__
from seeit.assistants import NAMES, assistant_named
from seeit.cli.output.json_records import Record, document, fields_of
from seeit.cli.output.terminal import BLANK, Cell, Row, Span, row, table
from seeit.commands.probe.comparing import Probe, ProbedFile, Ways
from seeit.commands.probe.guided import Guide
from seeit.core.words import counted, listed
from seeit.core.workspace import Workspace


def title_of(name: str) -> str:
    return assistant_named(name).title if name in NAMES else name


def guide_text(guide: Guide) -> Iterator[Row]:
    title = title_of(guide.assistant)
    yield row(
        prose=(
            f"seeit does not run {title}, so this probe takes three steps. "
            "The folder below is a twin of your project, and holds none of its text."
        )
    )
    steps = {
        f"1. Open this folder in {title}, in a new window:": guide.folder,
        "2. Paste this into a new chat:": guide.prompt,
        (
            "3. When it has answered, run this. It shows the result, and removes the twin:"
        ): f"seeit probe --result {shlex.quote(guide.folder)}"
        + ("" if guide.assistant in NAMES else " --stdin"),
    }
    for step, text in steps.items():
        yield from (BLANK, row(prose=step), row("     ", Span(text, "bold")))
    yield from _left_out(guide.left_out)


def probes_text(probes: Sequence[Probe]) -> Iterator[Row]:
    for number, probe in enumerate(each for each in probes if not each.failure):
        yield from [BLANK] * bool(number)
        yield from _of_one(probe)


def _of_one(probe: Probe) -> Iterator[Row]:
    title = " ".join(filter(None, [title_of(probe.assistant), probe.version]))
    wrong = [each for each in probe.files if each.agrees is False]
    agreeing, unknown = (sum(each.agrees is state for each in probe.files) for state in (True, None))
    if wrong:
        yield row(
            Span(f"{title} disagrees with seeit", "error"),
            prose=f" on {len(wrong)} of {counted(len(probe.files), 'file')}.",
        )
    elif agreeing:
        rest = f" {unknown} could not be compared." if unknown else ""
        yield row(prose=f"{title} agrees with seeit on {counted(agreeing, 'file')}.{rest}")
    else:
        yield row(prose=f"Nothing that {title} did could be compared with a prediction.")
    rows = [[*_cells(each), each.path + " (control)" * (each.path == probe.control)] for each in probe.files]
    yield from (
        BLANK,
        row(prose="Did the file's text reach the model?"),
        *table(rows, [*Ways._fields, "file"], "  "),
    )
    for obstacle in dict.fromkeys(each.obstacle for each in probe.files if each.obstacle):
        paths = listed([each.path for each in probe.files if each.obstacle == obstacle])
        yield row("  ", prose=f"{paths}: unknown, because {obstacle}.")
    if probe.first_request:
        total = sum(probe.first_request.values())
        yield from (
            BLANK,
            row(prose=f"The first request is {total:,} bytes, without MCP servers and plugins:"),
        )
        yield from table([(f"{size:>9,}", part) for part, size in probe.first_request.items()], indent="  ")
    yield from _left_out(probe.left_out)
    if probe.was_cut_off is False:
        yield from (
            BLANK,
            row(
                prose=(
                    "The network was not cut off, since bubblewrap cannot be used here. "
                    "The twin held nothing real."
                )
            ),
        )
    if wrong:
        yield from (
            BLANK,
            row(
                prose=(
                    "Trust the assistant, not seeit. Please report this, with the case below. "
                    "Its names are made up."
                )
            ),
        )
        yield from (row("  ", Span(line)) for line in _case(probe, wrong[0]).split("\n"))


def _cells(file: ProbedFile) -> Iterator[Cell]:
    for predicted, observed in zip(file.predicted, file.observed, strict=True):
        if predicted == observed:
            yield observed
        else:
            yield Span(
                f"{observed} (seeit: {predicted})", "dim" if "unknown" in (predicted, observed) else "error"
            )


def _case(probe: Probe, file: ProbedFile) -> str:
    ways = [way for way, agrees in file.predicted.against(file.observed).items() if not agrees]
    seen = "; ".join(
        f"{way} was {getattr(file.observed, way)}, and seeit said {getattr(file.predicted, way)}"
        for way in ways
    )
    return (
        f"# {probe.assistant} {probe.version or '(version unknown)'} on {sys.platform}, "
        f"seeit {__version__}: {seen}\n{file.case}"
    )


def _left_out(left_out: Mapping[str, list[str]]) -> Iterator[Row]:
    said = [f"{listed(keys, 12)} from {file}" if keys else file for file, keys in left_out.items()]
    yield from (
        (BLANK, row(Span("Left out of the twin: ", "dim"), prose=f"{'; '.join(said)}.")) if said else ()
    )


def guide_json(workspace: Workspace, guide: Guide) -> Iterator[str]:
    fields = {"guided": fields_of(guide, "assistant", "folder", "prompt", "left_out")}
    return document(workspace.root, workspace.notices(), fields, "probes", ())


def probes_json(workspace: Workspace, probes: Sequence[Probe]) -> Iterator[str]:
    return document(
        workspace.root, workspace.notices(), {}, "probes", (json.dumps(_record(each)) for each in probes)
    )


def _record(probe: Probe) -> Record:
    files = [
        {
            "path": each.path,
            "predicted": fields_of(each.predicted, *Ways._fields),
            "observed": fields_of(each.observed, *Ways._fields),
            "agrees": each.agrees,
            "why_unknown": each.obstacle or None,
            "case": _case(probe, each) if each.agrees is False else None,
        }
        for each in probe.files
    ]
    return fields_of(probe, "assistant", "version", "control", "left_out") | {
        "failure": probe.failure or None,
        "network_cut_off": probe.was_cut_off,
        "first_request": [{"part": part, "bytes": size} for part, size in probe.first_request.items()],
        "files": files,
    }
