"""`seeit scan`"""

from typing import Any

import click

from seeit.assistants import assistants_named
from seeit.cli import options
from seeit.cli.output import notify, show, write
from seeit.cli.progress import progress
from seeit.model import ACCESSES, Access
from seeit.opening import opened
from seeit.report.json_records import Record
from seeit.report.scan import scan_json, scan_summary, scans_side_by_side
from seeit.report.scan_tree import scan_tree
from seeit.report.terminal import BLANK, Row, row
from seeit.surveys.scan import Scan, scan


@click.command("scan", short_help="Counts, the heaviest rules and exposed secrets, for a whole tree.")
@click.argument("folder", required=False, type=options.ANY_PATH, metavar="[DIR]")
@click.option("--all", "everything", is_flag=True, help="Enter excluded folders too.")
@click.option("--contents", is_flag=True, help="Look inside the files for keys too.")
@click.option("--noise", is_flag=True, help="Findable bytes by folder, and what looks generated or vendored.")
@click.option("--tree", is_flag=True, help="Draw the folders, with their counts.")
@click.option(
    "--depth", type=click.IntRange(1), default=3, metavar="N", help="How deep --tree goes. Default: 3."
)
@click.option("--list", "only", type=options.one_of(*ACCESSES), help="Print the entries with this access.")
@click.option("-z", "verbatim", is_flag=True, help="With --list: end each path with NUL, and escape nothing.")
@options.assistant()
@options.workspace
@options.config
@options.secrets_from
@options.names_only
@options.fail_on
@options.output()
def command(
    folder: str | None,
    everything: bool,
    contents: bool,
    noise: bool,
    tree: bool,
    depth: int,
    only: Access | None,
    verbatim: bool,
    assistant: str,
    fail_on: frozenset[str],
    output_format: str,
    colour: str,
    **where: Any,
) -> int:
    """Judge every file under DIR, or under the root. It never enters .git.

    \b
    Examples:
      seeit scan --tree
      seeit scan --all --list blocked
      seeit scan --assistant all
      seeit scan --contents
      seeit scan --noise
    """
    assistants = assistants_named(assistant)
    if noise and (tree or only or len(assistants) > 1):
        raise click.UsageError("--noise is about one assistant, and goes with neither --tree nor --list")
    _refuse_conflicts(tree, only, verbatim, len(assistants) > 1 and output_format == "text", fail_on)
    workspace, labels = opened([] if folder is None else [folder], **where)
    with progress() as on_progress:
        scans = scan(
            workspace,
            assistants,
            labels[0] if labels else "",
            everything=everything,
            contents=contents,
            on_progress=on_progress,
        )
    noise_rows, more = _noise(scans[0]) if noise else ([], {})
    notify(workspace.notices())
    if output_format == "json":
        write(scan_json(workspace.root, workspace.notices(), scans, only, more))
    elif noise:
        show(noise_rows, colour)
    elif only:
        _list(scans[0], only, verbatim)
    elif tree:
        show([*scan_tree(scans[0].tally, depth), BLANK, *scan_summary(scans[0])], colour)
    else:
        show(scan_summary(scans[0]) if len(scans) == 1 else scans_side_by_side(scans), colour)
    return int(
        bool(fail_on)
        and any(decision.access in fail_on for each in scans for _, decision in each.tally.entries())
    )


def _refuse_conflicts(
    tree: bool, only: Access | None, verbatim: bool, side_by_side: bool, fail_on: frozenset[str]
) -> None:
    if tree and only:
        raise click.UsageError("--tree and --list do not go together")
    if verbatim and not only:
        raise click.UsageError("-z needs --list")
    if side_by_side and (tree or only):
        raise click.UsageError("--tree and --list show one assistant: name it, or use --format json")
    if beyond := sorted(fail_on.difference(ACCESSES)):
        raise click.UsageError(
            f"scan reads no chat, so no file can be {beyond[0]}: see `seeit leaks` and `seeit context`"
        )


def _noise(result: Scan) -> tuple[list[Row], Record]:
    """As text, and as JSON. A plain scan must not wait for these modules."""
    from seeit.report.noise import noise_record, noise_text
    from seeit.surveys.noise import find_noise

    found = find_noise(result)
    return list(noise_text(found)), {"noise": noise_record(found)}


def _list(result: Scan, only: Access, verbatim: bool) -> None:
    paths = (path for path, decision in result.tally.entries() if decision.access == only)
    if verbatim:
        write((f"{path}\0" for path in paths), raw=True)
    else:
        show(map(row, paths), "never")
