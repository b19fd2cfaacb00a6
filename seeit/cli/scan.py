"""`seeit scan`"""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Any

import click

from seeit.assistants.in_use import chosen_assistants
from seeit.cli import options
from seeit.cli.output.json_records import Record
from seeit.cli.output.scan import below_the_tree, scan_json, scan_text
from seeit.cli.output.terminal import Row, row
from seeit.cli.output.tree import scan_tree
from seeit.cli.streams import Response, write
from seeit.commands.opening import opened
from seeit.commands.scan import Scan, access_by_entry, by_exposure, scan
from seeit.core.model import ACCESSES, STRICTNESS, Access


@click.command("scan", short_help="Counts, the patterns that exclude most, and readable secrets.")
@click.argument("folder", required=False, type=options.ANY_PATH, metavar="[DIR]")
@click.option("--all", "everything", is_flag=True, help="Enter excluded folders too.")
@click.option("--contents", is_flag=True, help="Look for keys in source and large files too.")
@click.option("--noise", is_flag=True, help="Findable bytes by folder, and what looks generated or vendored.")
@click.option("--tree", is_flag=True, help="Draw the folders, with their counts.")
@click.option(
    "--depth", type=click.IntRange(1), metavar="N", help="How deep --tree goes. Default: what fits a screen."
)
@click.option("--list", "only", type=options.one_of(*ACCESSES), help="Print the entries with this access.")
@click.option("-z", "verbatim", is_flag=True, help="With --list: end each path with NUL, and escape nothing.")
@options.assistant()
@options.workspace
@options.secrets
@options.fail_on(*ACCESSES)
@options.output()
def command(
    folder: str | None,
    everything: bool,
    contents: bool,
    noise: bool,
    tree: bool,
    depth: int | None,
    only: Access | None,
    verbatim: bool,
    assistant: tuple[str, ...],
    fail_on: frozenset[str],
    **where: Any,
) -> Response:
    """Judge every file under DIR, or under the root. It never enters .git.

    \b
    Examples:
      seeit scan --tree
      seeit scan --all --list blocked
      seeit scan --assistant all
      seeit scan --contents
      seeit scan --noise
    """
    if noise + tree + bool(only) > 1:
        raise click.UsageError("--noise, --tree and --list do not go together")
    if verbatim and not only:
        raise click.UsageError("-z needs --list")
    workspace, labels = opened([] if folder is None else [folder], **where)
    assistants = chosen_assistants([workspace], assistant)
    if noise:
        # The advice is for one assistant, which should have a file that hides paths from its search.
        assistants = [max(assistants, key=lambda candidate: bool(candidate.editing.hider))]
    start = labels[0] if labels else ""
    scans = scan(workspace, assistants, start, everything=everything, contents=contents)
    rows: Iterable[Row] = scan_text(scans)
    more: Record = {}
    if noise:
        rows, more = _noise(scans[0])
    elif only:
        rows = _list(scans, only, verbatim=verbatim)
    elif tree:
        rows = _tree(scans, depth)
    accesses = (decision.access for result in scans for _, decision in result.tally.entries())
    fails = bool(fail_on) and not fail_on.isdisjoint(accesses)
    as_json = partial(scan_json, scans, only, more)
    return Response(workspace.root, workspace.notices(), rows, as_json, fails=fails)


def _tree(scans: Sequence[Scan], depth: int | None) -> Iterator[Row]:
    first = by_exposure(scans)[0]
    if len(scans) > 1:
        yield row(prose=f"The tree is drawn for {first.assistant.title}, which can read the most.")
    yield from scan_tree(first.tally, depth)
    yield from below_the_tree(first)


def _noise(result: Scan) -> tuple[list[Row], Record]:
    """The `--noise` report, as text and as JSON. Its imports are here so that a plain scan stays quick."""
    from seeit.cli.output.noise import noise_record, noise_text
    from seeit.commands.noise import find_noise

    noise = find_noise(result)
    return list(noise_text(noise)), {"noise": noise_record(noise)}


def _list(scans: Sequence[Scan], only: Access, *, verbatim: bool) -> Iterator[Row]:
    """The entries for `--list`. With several assistants, an entry has its most open access."""
    entries = access_by_entry(scans).items()
    paths = (path for path, accesses in entries if min(accesses, key=STRICTNESS.__getitem__) == only)
    if verbatim:
        write(os.fsencode(f"{path}\0") for path in paths)
    else:
        yield from map(row, paths)
