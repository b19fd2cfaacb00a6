"""`seeit scan`"""

import os
from collections.abc import Iterator, Sequence
from functools import partial

import click

from seeit.cli import options
from seeit.cli.output.scan import scan_json, scan_text, tree_text
from seeit.cli.output.terminal import Row, row
from seeit.cli.streams import Response, write
from seeit.commands.scan import Scan, access_by_entry, scan
from seeit.core.model import ACCESSES, STRICTNESS, Access


@click.command("scan", short_help="Counts, the patterns that exclude most, and readable secrets.")
@click.argument("folder", required=False, type=options.ANY_PATH, metavar="[DIR]")
@options.flag("--all", help="Enter excluded folders too.")
@options.flag("--contents", help="Look for keys in source and large files too.")
@options.flag("--noise", help="Findable bytes by folder, and what looks generated or vendored.")
@options.flag("--tree", help="Draw the folders, with their counts.")
@click.option(
    "--depth", type=click.IntRange(1), metavar="N", help="How deep --tree goes. Default: what fits a screen."
)
@click.option("--list", type=options.one_of(ACCESSES), help="Print the entries with this access.")
@options.flag("-z", "verbatim", help="With --list: end each path with NUL, and escape nothing.")
@options.assistant()
@options.workspace
@options.secrets
@options.fail_on(*ACCESSES)
@options.output()
def command(args: options.Arguments) -> Response:
    """Judge every file under DIR, or under the root. It never enters .git.

    \b
    Examples:
      seeit scan --tree
      seeit scan --all --list blocked
      seeit scan --assistant all
      seeit scan --contents
      seeit scan --noise
    """
    if args.noise + args.tree + bool(args.list) > 1:
        raise click.UsageError("--noise, --tree and --list do not go together")
    if args.verbatim and not args.list:
        raise click.UsageError("-z needs --list")
    workspace, labels = args.open([] if args.folder is None else [args.folder])
    assistants = args.assistants(workspace)
    if args.noise:
        # The advice is for one assistant, which should have a file that hides paths from its search.
        assistants = [max(assistants, key=lambda candidate: bool(candidate.editing.hider))]
    start = labels[0] if labels else ""
    scans = scan(workspace, assistants, start, everything=args.all, contents=args.contents)
    rows = scan_text(scans)
    more = {}
    if args.noise:
        # These imports are here so that a plain scan stays quick.
        from seeit.cli.output.noise import noise_record, noise_text
        from seeit.commands.noise import find_noise

        noise = find_noise(scans[0])
        rows = noise_text(noise)
        more["noise"] = noise_record(noise)
    elif args.list:
        rows = _list(scans, args.list, verbatim=args.verbatim)
    elif args.tree:
        rows = tree_text(scans, args.depth)
    accesses = (decision.access for result in scans for _, decision in result.tally.entries())
    fails = bool(args.fail_on) and not args.fail_on.isdisjoint(accesses)
    as_json = partial(scan_json, scans, args.list, more)
    return Response(workspace.root, workspace.notices(), rows, as_json, fails=fails)


def _list(scans: Sequence[Scan], only: Access, *, verbatim: bool) -> Iterator[Row]:
    """The entries for `--list`. With several assistants, an entry has its most open access."""
    entries = access_by_entry(scans).items()
    paths = (path for path, accesses in entries if min(accesses, key=STRICTNESS.__getitem__) == only)
    if verbatim:
        write(os.fsencode(f"{path}\0") for path in paths)
    else:
        yield from map(row, paths)
