"""Time and memory for many chats, and for one very long one. docs/performance.md has the latest figures."""

import re
import shlex
import tempfile
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import click
import generate
from tabulate import tabulate
from timing import Job, in_turns

PARSE_EVERY_LINE = "python -c " + shlex.quote(
    "import glob, json, os\n"
    "for path in glob.glob(os.path.expanduser('~/.claude/projects/*/*.jsonl')):\n"
    "    for line in open(path, 'rb'): json.loads(line)"
)
PROJECTS = 200
STORES = {"1,000 chats of 1 MB": (1000, 1), "One chat of 50 MB": (1, 50), "One chat of 500 MB": (1, 500)}


def measure(scratch: Path, rounds: int) -> Iterator[tuple[str, ...]]:
    root = scratch / "tree"
    generate.secrets(root)
    for title, (chats, megabytes) in STORES.items():
        home = scratch / f"home-{megabytes}"
        folder = _folder_for(root, home)
        for number in range(chats):
            generate.claude_chat(folder / f"{number}.jsonl", root, megabytes, seed=number)
        commands = ["leaks", "chats --assistant all" if chats > 1 else "module1.py --assistant claude-code"]
        jobs = {command: Job(f"seeit {command}", root, home) for command in commands}
        times = in_turns(jobs | {"peer": Job(PARSE_EVERY_LINE, root, home)}, rounds)
        for command, job in jobs.items():
            ratio = times[command] / times["peer"]
            yield title, command, f"{times[command]:.1f} s", f"{ratio:.2f}", f"{job.peak_megabytes():.0f} MB"


def sweep(scratch: Path, rounds: int) -> Iterator[tuple[str, ...]]:
    """Every project of a machine, with one chat of 1 MB in each and then with ten."""
    home = scratch / "home-of-all"
    roots = [scratch / f"project{number}" for number in range(PROJECTS)]
    for root in roots:
        generate.secrets(root)
    job, written = Job("seeit leaks --all-projects", roots[0], home), 0
    for chats in (1, 10):
        for root, number in product(roots, range(written, chats)):
            generate.claude_chat(
                _folder_for(root, home) / f"{root.name}-{number}.jsonl", root, 1, seed=number
            )
        written, seconds = chats, in_turns({"sweep": job}, rounds)["sweep"]
        megabytes = sum(path.stat().st_size for path in home.rglob("*.jsonl")) / 10**6
        title = f"{megabytes:,.0f} MB in {PROJECTS} projects"
        speed = f"{megabytes / seconds:.0f} MB/s"
        yield title, "leaks --all-projects", f"{seconds:.1f} s", speed, f"{job.peak_megabytes():.0f} MB"


def _folder_for(root: Path, home: Path) -> Path:
    return home / ".claude/projects" / re.sub("[^A-Za-z0-9]", "-", str(root))


@click.command()
@click.option("--sweep-only", is_flag=True)
@click.option("--rounds", default=3, show_default=True)
def main(sweep_only: bool, rounds: int) -> None:
    """It writes 3.7 GB of chats to a temporary folder."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch).resolve()
        rows = [*sweep(folder, rounds), *(() if sweep_only else measure(folder, rounds))]
    click.echo(
        tabulate(rows, ["Store", "Command", "Time", "Speed, or times json.loads", "Peak memory"], "github")
    )


if __name__ == "__main__":
    main()
