"""Times seeit beside its peers, or beside another commit. docs/performance.md has the method and figures."""

import compileall
import re
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path

import click
import generate
from cases import GROUPS, USUAL_GROUPS, Case
from inputs import Inputs
from tabulate import tabulate
from timing import CHECKOUT, CommandFailedError, Job, in_turns

# Times on a shared machine differ by up to a fifth from run to run.
_SLOWER = 1.2
_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path, resolve_path=True)


def source_of(revision: str | None, scratch: Path) -> Path:
    """A folder with the `seeit` package of a revision, or else of the work tree."""
    folder = CHECKOUT
    if revision:
        folder = Path(tempfile.mkdtemp(prefix="source-", dir=scratch))
        archive = subprocess.check_output(["git", "archive", revision, "seeit"], cwd=CHECKOUT)
        subprocess.run(["tar", "x"], input=archive, cwd=folder, check=True)
    # An installed package has its bytecode.
    compileall.compile_dir(folder / "seeit", quiet=1)
    return folder


def _measure(job: Job, seconds: float, case: Case) -> str:
    time = f"{seconds:.1f} s" if seconds >= 1 else f"{seconds * 1000:.0f} ms"
    return f"{time}, {job.peak_megabytes():.0f} MB" if case.with_memory else time


def beside_peers(cases: list[Case], source: Path, rounds: int) -> Iterator[tuple[str, ...]]:
    jobs = {job: job._replace(source=source) for case in cases for job in (case.job, *case.peers.values())}
    times = in_turns(jobs.values(), rounds)
    for case in cases:
        seconds = times[jobs[case.job]]
        ratios = [f"{seconds / times[jobs[peer]]:.2f} times {name}" for name, peer in case.peers.items()]
        yield case.work, _measure(jobs[case.job], seconds, case), "; ".join(ratios)


def beside_a_commit(cases: list[Case], source: Path, other: Path, rounds: int) -> Iterator[tuple[str, ...]]:
    for case in cases:
        new, old = case.job._replace(source=source), case.job._replace(source=other)
        try:
            times = in_turns([new, old], rounds)
        except CommandFailedError:
            # The other commit may lack the command. If this one fails, the error is raised again here.
            yield case.work, _measure(new, new.seconds(), case), "It cannot run there.", ""
            continue
        ratio = times[new] / times[old]
        verdict = f"{ratio:.2f}, SLOWER" if ratio > _SLOWER else f"{ratio:.2f}"
        yield case.work, _measure(new, times[new], case), _measure(old, times[old], case), verdict


@click.command()
@click.argument("groups", nargs=-1, type=click.Choice(list(GROUPS)))
@click.option("--against", metavar="REV", help="Compare with this commit, and not with the peers.")
@click.option("--commit", metavar="REV", help="Time this commit. Default: the work tree.")
@click.option("--only", metavar="REGEX", default="", help="Time only the work whose name matches.")
@click.option("--tree", type=_FOLDER, help="A real monorepo to copy, in place of the generated one.")
@click.option("--symbol", default=generate.SYMBOL, help="A symbol that the monorepo holds, for --prompt.")
@click.option("--contents", type=_FOLDER, help="A real repository to copy, for the group `contents`.")
@click.option("--keep", type=_FOLDER, help="Build the inputs in this folder, and use those that it has.")
@click.option("--rounds", default=3, show_default=True)
def main(
    groups: tuple[str, ...],
    against: str | None,
    commit: str | None,
    only: str,
    tree: Path | None,
    symbol: str,
    contents: Path | None,
    keep: Path | None,
    rounds: int,
) -> None:
    """Without a group, it runs one-file, whole-tree, contents and hostile."""
    with nullcontext(keep) if keep else tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder).resolve()
        inputs = Inputs(scratch, tree, contents, symbol)
        source = source_of(commit, scratch)
        other = source_of(against, scratch) if against else None
        for group in groups or USUAL_GROUPS:
            cases = [case for case in GROUPS[group](inputs) if re.search(only, case.work)]
            # A short run needs more rounds to give a steady median.
            turns = rounds * 5 if group == "one-file" else rounds
            if other:
                rows, headers = (
                    beside_a_commit(cases, source, other, turns),
                    [group, "Time", against, "Ratio"],
                )
            else:
                rows, headers = beside_peers(cases, source, turns), [group, "Time", "Ratio"]
            click.echo(tabulate(list(rows), headers, "github", disable_numparse=True) + "\n")


if __name__ == "__main__":
    main()
