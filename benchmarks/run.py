"""Time seeit beside its peers. docs/performance.md has the method and the latest figures."""

import compileall
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import click
import generate
from tabulate import tabulate
from timing import COMMIT_ALL, Job, in_turns

import seeit
from seeit.assistants.cursor import global_store
from seeit.core.environment import Environment

PEERS = shlex.quote(str(Path(__file__).with_name("peers.py").resolve()))
# With an index that does not exist, every file counts as untracked.
GIT_WALK = "GIT_INDEX_FILE=../no-index git ls-files -o -z | git check-ignore -v -n -z --no-index --stdin"
Row = tuple[str, str, str, str, str]


def _link_or_copy(source: str, target: str) -> None:
    """A hard link is quicker, and will do for any file that the benchmark does not write to."""
    if Path(source).name not in (".cursorignore", "logo.png"):
        with suppress(OSError):
            return os.link(source, target)
    shutil.copy(source, target)
    return None


class Bench:
    def __init__(self, scratch: Path, rounds: int) -> None:
        self.scratch = scratch
        self.root = scratch / "tree"
        self.rounds = rounds

    def job(self, command: str, folder: Path | None = None, home: str = "home") -> Job:
        return Job(command, folder or self.root, self.scratch / home)

    def prepare(self, source: Path | None) -> None:
        """Work on a copy, committed, with one line added to the root's .cursorignore."""
        if source:
            without_git = shutil.ignore_patterns(".git")
            shutil.copytree(source, self.root, symlinks=True, ignore=without_git, copy_function=_link_or_copy)
        else:
            generate.tree(self.root, 80_000)
        self.job(COMMIT_ALL).seconds()
        self.job("GIT_INDEX_FILE=../no-index git ls-files -o | head -80000 > ../paths").seconds()
        with (self.root / ".cursorignore").open("a") as rules:
            rules.write("\n*.snap.json\nCHANGELOG.md\n")
        self.paths = [path for path in (self.scratch / "paths").read_text().splitlines() if path[0] != '"']
        self.file = next(
            path for path in self.paths[len(self.paths) // 2 :] if path.endswith((".ts", ".c", ".py"))
        )

    def stage_ten_files(self) -> None:
        sources = [path for path in self.paths if path.endswith((".ts", ".c", ".py"))]
        changed = sources[:: len(sources) // 10][:10]
        for file in (self.root / path for path in changed):
            text = file.read_bytes()
            # It may be a hard link into the tree that was copied.
            file.unlink()
            file.write_bytes(text + b"changed\n")
        self.job(shlex.join(["git", "--literal-pathspecs", "add", "-f", "--", *changed])).seconds()

    def store(self, home: str, messages: int) -> None:
        path = global_store(Environment(str(self.scratch / home), "", sys.platform, {}))
        generate.chat_store(Path(path), self.root, self.paths[:1000], messages)

    def compare(
        self, pairs: dict[str, tuple[Job, dict[str, Job]]], rounds: int | None = None
    ) -> Iterator[Row]:
        jobs = {repr(job): job for ours, peers in pairs.values() for job in (ours, *peers.values())}
        times = in_turns(jobs, rounds or self.rounds)
        for work, (ours, peers) in pairs.items():
            for name, peer in peers.items():
                own, other = times[repr(ours)], times[repr(peer)]
                yield work, f"{own * 1000:,.0f} ms", name, f"{other * 1000:,.0f} ms", f"{own / other:.2f}"

    def one_file(self) -> Iterator[Row]:
        self.store("chats", 200_000)
        ask = f"seeit {shlex.quote(self.file)}"
        in_chat = subprocess.check_output(
            ["seeit", "context", "--format", "json"],
            cwd=self.root,
            env=self.job("", home="chats").environment,
        )
        read = "seeit " + shlex.quote(
            next(each["path"] for each in json.loads(in_chat)["files"] if each["verdict"] == "present")
        )
        click_alone = {'python -c "import click"': self.job('python -c "import click"')}
        for_cursor = self.job(f"{ask} --assistant cursor")
        without_chat = {"the same with --chat none": self.job(f"{ask} --chat none", home="chats")}
        pairs = {
            "One file": (self.job(ask), click_alone),
            "One file, for one named assistant": (for_cursor, click_alone),
            "One excluded file, with advice": (self.job("seeit logo.png"), click_alone),
            "One file, for three assistants": (
                self.job(f"{ask} --assistant cursor --assistant claude-code --assistant gemini-cli"),
                {"the same for one": for_cursor},
            ),
            "One file of the current chat, in a big store": (self.job(read, home="chats"), without_chat),
            "One file of no chat, in a big store": (self.job(ask, home="chats"), without_chat),
        }
        (self.root / "logo.png").touch()
        return self.compare(pairs, self.rounds * 4)

    def whole_tree(self, symbol: str) -> Iterator[Row]:
        scan = self.job("seeit scan --all")
        peers = {
            "git ls-files, git check-ignore": self.job(GIT_WALK),
            "bare os.scandir walk": self.job(f"python {PEERS} walk"),
            "plain pathspec": self.job(f"python {PEERS} pathspec"),
        }
        if shutil.which("rg"):
            peers["rg --files --hidden"] = self.job("rg --files --hidden -g '!.git'")
        self.job(f"git grep -lw {shlex.quote(symbol)} > ../holders").seconds()
        holders = (self.scratch / "holders").read_text().splitlines()
        findable = (
            each.path
            for each in seeit.explain(holders[:50], root=self.root, isolated=True).files
            if each.access == "findable"
        )
        prompt = (
            f"seeit {shlex.quote(next(findable, self.file))} --prompt {shlex.quote(f'Who calls {symbol}?')}"
        )
        git_stdin = self.job("git check-ignore -v -n --no-index --stdin < ../paths")
        self.stage_ten_files()
        pairs = {
            "scan --all": (scan, peers),
            "scan --all, for one assistant": (self.job("seeit scan --all --assistant cursor"), peers),
            f"{len(self.paths):,} paths on --stdin as JSON": (
                self.job("seeit --stdin --format json < ../paths"),
                {"git check-ignore": git_stdin},
            ),
            "scan --all --names-only": (
                self.job("seeit scan --all --names-only"),
                {"git ls-files, git check-ignore": self.job(GIT_WALK)},
            ),
            "check --names-only": (self.job("seeit check --names-only"), {"scan --all": scan}),
            "check": (self.job("seeit check"), {"scan --all": scan}),
            "diff": (self.job("seeit diff"), {"scan --all": scan}),
            "check --staged, ten files changed": (self.job("seeit check --staged"), {"scan --all": scan}),
            "protect": (self.job("seeit protect"), {"git grep -c PRIVATE": self.job("git grep -c PRIVATE")}),
            "protect, for one assistant": (
                self.job("seeit protect --assistant cursor"),
                {"git grep -c PRIVATE": self.job("git grep -c PRIVATE")},
            ),
            "overview": (self.job("seeit overview"), {"protect": self.job("seeit protect")}),
            "overview --format html": (
                self.job("seeit overview --format html"),
                {"protect": self.job("seeit protect")},
            ),
            "--prompt with one symbol": (
                self.job(prompt),
                {"git grep -lw": self.job(f"git grep -lw {shlex.quote(symbol)}")},
            ),
        }
        yield from self.compare(pairs)
        yield "Peak memory of scan --all", f"{scan.peak_megabytes():.0f} MB", "", "", ""

    def hostile(self) -> Iterator[Row]:
        cases = {
            "Thirty `*a` groups": ("*a" * 30 + "b", "a" * 200),
            "Twenty `**`": ("**/a/" * 20 + "b", "a/" * 200 + "c"),
            "50,000 wildcard lines": ("".join(f"*x{number}?*\n" for number in range(50_000)), "x49999y"),
            "50,000 bracket lines": (
                "".join(f"*[a-w]{number}[x-z]*\n" for number in range(50_000)),
                "a49999y",
            ),
            "1,500 levels": ("*\n!*/\n", "a/" * 1500 + "b"),
        }
        folder = self.scratch / "hostile"
        folder.mkdir()
        for work, (rules, path) in cases.items():
            (folder / ".cursorignore").write_text(rules)
            job = self.job(f"seeit {path}", folder)
            yield (
                work,
                f"{in_turns({work: job}, 3)[work] * 1000:,.0f} ms, {job.peak_megabytes():.0f} MB",
                "",
                "",
                "",
            )

    def growth(self) -> Iterator[Row]:
        sizes = {"base": (8_000, 500), "files": (80_000, 500), "rules": (8_000, 5_000)}
        for name, (files, rules) in sizes.items():
            generate.tree(self.scratch / name, files, rules)
        self.store("few chats", 20_000)
        pairs = {}
        for grown in ("files", "rules"):
            for work, command in (
                ("scan --all", "seeit scan --all"),
                ("one file", "seeit team0/package0/.gitignore"),
            ):
                base = {"the smaller": self.job(command, self.scratch / "base")}
                pairs[f"Ten times the {grown}: {work}"] = (self.job(command, self.scratch / grown), base)
        ask = f"seeit {shlex.quote(self.file)}"
        pairs["Ten times the messages: one file"] = (
            self.job(ask, home="chats"),
            {"the smaller": self.job(ask, home="few chats")},
        )
        return self.compare(pairs)


@click.command()
@click.option(
    "--tree", type=click.Path(exists=True, file_okay=False, path_type=Path), help="A real tree; it is copied."
)
@click.option("--symbol", default=generate.SYMBOL, help="A symbol that the tree holds, for --prompt.")
@click.option("--rounds", default=3, show_default=True)
def main(tree: Path | None, symbol: str, rounds: int) -> None:
    """Without --tree, it generates a monorepo of 80,000 files and also measures growth and hostile input."""
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(scratch).resolve(), rounds)
        # An installed package has its bytecode.
        compileall.compile_dir(Path(seeit.__file__).parent, quiet=1)
        bench.prepare(tree)
        rows = [
            *bench.one_file(),
            *bench.whole_tree(symbol),
            *([] if tree else [*bench.growth(), *bench.hostile()]),
        ]
    click.echo(
        tabulate(rows, ["Work", "seeit", "Peer", "Its time", "Ratio"], "github", disable_numparse=True)
    )


if __name__ == "__main__":
    main()
