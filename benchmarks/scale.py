"""The gate on very large inputs. docs/performance.md has the latest figures."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import click
import generate
from tabulate import tabulate
from timing import COMMIT_ALL, Job, in_turns

Row = tuple[str, str, str, str]


class Scale:
    def __init__(self, scratch: Path, rounds: int) -> None:
        self.scratch = scratch
        self.rounds = rounds

    def job(self, command: str, tree: str) -> Job:
        return Job(command, self.scratch / tree, self.scratch / "home")

    def row(self, work: str, job: Job, peers: dict[str, Job]) -> Row:
        times = in_turns({work: job, **peers}, self.rounds)
        ratios = "; ".join(f"{times[work] / times[name]:.2f} of {name}" for name in peers)
        return work, f"{times[work] * 1000:,.0f} ms", ratios, f"{job.peak_megabytes():.0f} MB"

    def repairs(self) -> Iterator[Row]:
        def fix(number: int) -> Job:
            tree = f"repairs{number}"
            generate.faulty_packages(self.scratch / tree, number)
            self.job(COMMIT_ALL, tree).seconds()
            return self.job("seeit check --fix", tree)._replace(reset="git checkout -q .")

        job = fix(600)
        peers = {"60 repairs": fix(60), "check": job._replace(command="seeit check")}
        yield self.row("--fix, 600 repairs", job, peers)
        yield self.row("--fix, 6,000 repairs", fix(6000), {"600 repairs": job})

    def changed_ignore_files(self) -> Iterator[Row]:
        def diff(number: int) -> Job:
            tree = f"changes{number}"
            generate.packages(self.scratch / tree, number, "*.log\nkeys/\n")
            self.job(COMMIT_ALL, tree).seconds()
            generate.packages(self.scratch / tree, number, "*.log\n*.md\n")
            return self.job("seeit diff", tree)

        job = diff(4000)
        peers = {"400": diff(400), "scan --all": job._replace(command="seeit scan --all")}
        yield self.row("diff, 4,000 changed ignore files", job, peers)

    def dependencies(self) -> Iterator[Row]:
        """The same 800,000 files, first as a dependency folder and then as a repository."""
        app, huge = self.scratch / "app", self.scratch / "huge"
        generate.faulty_packages(app, 20)
        (app / ".gitignore").write_text("node_modules/\n")
        self.job(COMMIT_ALL, "app").seconds()
        generate.tree(app / "node_modules", 800_000, empty=True)
        fix = self.job("seeit check --fix", "app")._replace(reset="git checkout -q .")
        yield self.row("--fix beside a node_modules of 800,000 files", fix, {})
        file = next((app / "node_modules/team0/package0").glob("*/*.ts")).relative_to(app)
        yield self.row("One file inside it, with advice", self.job(f"seeit {file}", "app"), {})

        (app / "node_modules").rename(huge)
        self.job(COMMIT_ALL, "huge").seconds()
        with (huge / ".cursorignore").open("a") as rules:
            rules.write("*.css\n")
        for command in ("check", "diff"):
            yield self.row(f"{command} on 800,000 files", self.job(f"seeit {command}", "huge"), {})


@click.command()
@click.option("--rounds", default=3, show_default=True)
def main(rounds: int) -> None:
    """It writes about a million files to a temporary folder."""
    with tempfile.TemporaryDirectory() as scratch:
        scale = Scale(Path(scratch).resolve(), rounds)
        rows = [*scale.repairs(), *scale.changed_ignore_files(), *scale.dependencies()]
    click.echo(tabulate(rows, ["Work", "Time", "Ratio", "Peak memory"], "github"))


if __name__ == "__main__":
    main()
