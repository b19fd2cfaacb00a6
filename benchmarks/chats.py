"""Time and memory for many chats, and for one very long one. docs/performance.md has the latest figures."""

import re
import shlex
import tempfile
from collections.abc import Iterator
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
STORES = {"1,000 chats of 1 MB": (1000, 1), "One chat of 50 MB": (1, 50), "One chat of 500 MB": (1, 500)}


def measure(scratch: Path, rounds: int) -> Iterator[tuple[str, ...]]:
    root = scratch / "tree"
    generate.secrets(root)
    for title, (chats, megabytes) in STORES.items():
        home = scratch / f"home-{megabytes}"
        folder = home / ".claude/projects" / re.sub("[^A-Za-z0-9]", "-", str(root))
        for number in range(chats):
            generate.claude_chat(folder / f"{number}.jsonl", root, megabytes, seed=number)
        commands = ["leaks", "chats --assistant all" if chats > 1 else "module1.py --assistant claude-code"]
        jobs = {command: Job(f"seeit {command}", root, home) for command in commands}
        times = in_turns(jobs | {"peer": Job(PARSE_EVERY_LINE, root, home)}, rounds)
        for command, job in jobs.items():
            ratio = times[command] / times["peer"]
            yield title, command, f"{times[command]:.1f} s", f"{ratio:.2f}", f"{job.peak_megabytes():.0f} MB"


@click.command()
@click.option("--rounds", default=3, show_default=True)
def main(rounds: int) -> None:
    """It writes 1.6 GB of chats to a temporary folder."""
    with tempfile.TemporaryDirectory() as scratch:
        rows = list(measure(Path(scratch).resolve(), rounds))
    click.echo(tabulate(rows, ["Store", "Command", "Time", "Times json.loads", "Peak memory"], "github"))


if __name__ == "__main__":
    main()
