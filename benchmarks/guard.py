"""Measures the guard: the time of a hook, the speed of the filter, and what it masks in real repositories."""

import compileall
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from random import Random

import click
from inputs import Inputs
from tabulate import tabulate
from timing import CHECKOUT

from seeit.assistants import assistant_named
from seeit.assistants.installed_hooks import hooks_in
from seeit.secrets.guard.masks import MASK

_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path, resolve_path=True)
# Claude Code gives the model no more of a command's output than this.
_LONGEST_OUTPUT = 30_000
_FILTER = [sys.executable, "-m", "seeit", "guard", "--filter"]
_BUILDS_AND_TESTS = {
    "builds": (
        "compileall -f seeit",
        "pip install --dry-run -v .",
        "mypy -v --cache-dir=/dev/null seeit/core",
    ),
    "tests": ("pytest -v tests/core", "pytest --collect-only -q"),
}


def _variables(home: Path) -> dict[str, str]:
    """A scratch home, and an exported key, as most developers have."""
    rules = os.environ.get("KF_RULE_CACHE_DIR", str(home / "rules"))
    return {
        "PATH": os.environ["PATH"],
        "HOME": str(home),
        "KF_RULE_CACHE_DIR": rules,
        "API_TOKEN": _made_up(0),
    }


def _made_up(seed: int) -> str:
    return "".join(Random(seed).choices("abcdefghijkmnpqrstuvwxyzABCDEFGHJKLMNPQRSTUVWXYZ23456789", k=32))


def _output(command: list[str], folder: Path) -> str:
    done = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    return done.stdout.decode(errors="replace")


def _sources(repository: Path) -> Iterator[tuple[str, bytes]]:
    for name in _output(["git", "ls-files", "-z"], repository).split("\0")[:-1]:
        file = repository / name
        if file.is_file() and not file.is_symlink() and b"\0" not in (data := file.read_bytes()):
            yield name, data


def _log(repository: Path, commits: int) -> str:
    return _output(["git", "log", "-p", f"-{commits}"], repository)


def _outputs(repositories: tuple[Path, ...]) -> dict[str, list[str]]:
    """Real output of each kind, in pieces as long as a tool gives them."""
    kinds = {
        kind: [_output([sys.executable, "-m", *command.split()], CHECKOUT) for command in commands]
        for kind, commands in _BUILDS_AND_TESTS.items()
    }
    kinds["git log"] = [_log(repository, 30) for repository in repositories]
    pieces = {
        kind: [
            text[at : at + _LONGEST_OUTPUT] for text in texts for at in range(0, len(text), _LONGEST_OUTPUT)
        ]
        for kind, texts in kinds.items()
    }
    sources = (data for repository in repositories for _, data in _sources(repository))
    return pieces | {"source": [data.decode(errors="replace")[:_LONGEST_OUTPUT] for data in sources]}


def _seconds(command: list[str], data: bytes, folder: Path, variables: dict[str, str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, input=data, cwd=folder, env=variables, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def _hook(event: str, fields: dict[str, object], root: Path, variables: dict[str, str]) -> float:
    """The time of the command that `seeit guard --write` installs, shell and all."""
    wanted = assistant_named("claude-code").guarding().wanted()
    (hook,) = hooks_in({"hooks": {event: [wanted[event]]}})
    sent = {"session_id": "benchmark", "cwd": str(root), "hook_event_name": event, **fields}
    return _seconds(["sh", "-c", hook.command], json.dumps(sent).encode(), root, variables)


def _timed_in(
    root: Path, outputs: dict[str, list[str]], calls: int, variables: dict[str, str]
) -> Iterator[tuple[str, str]]:
    (root / ".env").write_text(
        "".join(f"SERVICE_{number}_KEY={_made_up(number)}\n" for number in range(1, 21))
    )
    starts = [_hook("SessionStart", {}, root, variables) for _ in range(3)]
    yield "The first chat starts", f"{starts[0]:.1f} s"
    yield "A later chat starts", f"{starts[-1]:.1f} s"
    prompts = [
        _hook("UserPromptSubmit", {"prompt": "Fix the failing test."}, root, variables) for _ in range(5)
    ]
    yield "A prompt", f"{statistics.median(prompts) * 1000:.0f} ms"
    times, peers = [], []
    for text in (
        text for texts in outputs.values() for text in Random(0).choices(texts, k=calls // len(outputs))
    ):
        times.append(
            _hook("PostToolUse", {"tool_name": "Bash", "tool_response": {"stdout": text}}, root, variables)
        )
        peers.append(_seconds([sys.executable, "-c", "import click"], b"", root, variables))
    median, peer = statistics.median(times), statistics.median(peers)
    yield "A tool's output, median", f"{median * 1000:.0f} ms, {median / peer:.2f} times `import click`"
    yield "A tool's output, 95th percentile", f"{statistics.quantiles(times, n=20)[-1] * 1000:.0f} ms"
    stream = "".join(text for texts in outputs.values() for text in Random(0).choices(texts, k=1200)).encode()
    seconds = _seconds(_FILTER, stream, root, variables)
    yield f"The filter, on {len(stream) / 1e6:.0f} MB from a pipe", f"{len(stream) / 1e6 / seconds:.0f} MB/s"
    (root / ".env").unlink()


@click.group()
def main() -> None:
    """docs/performance.md has the figures."""
    compileall.compile_dir(CHECKOUT / "seeit", quiet=1)


@main.command()
@click.argument("repositories", nargs=-1, type=_FOLDER)
@click.option("--calls", default=200, help="How many outputs to time in each project.")
@click.option("--tree", type=_FOLDER, help="A real tree to copy, in place of the generated 80,000 files.")
@click.option("--keep", type=click.Path(path_type=Path, resolve_path=True), help="A folder for the inputs.")
def speed(repositories: tuple[Path, ...], calls: int, tree: Path | None, keep: Path | None) -> None:
    """Times the hooks. The source and the logs are those of the REPOSITORIES, or else of this one."""
    outputs = _outputs(repositories or (CHECKOUT,))
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        subprocess.run(["git", "clone", "--quiet", CHECKOUT, scratch / "small"], check=True)
        large = Inputs(keep or scratch, tree, None, "").monorepo
        variables = _variables(scratch / "home")
        columns = [dict(_timed_in(root, outputs, calls, variables)) for root in (scratch / "small", large)]
    rows = [(work, *(column[work] for column in columns)) for work in columns[0]]
    click.echo(tabulate(rows, ["Work", "This repository", "80,000 files"], "github"))


@main.command()
@click.argument("repositories", nargs=-1, type=_FOLDER, required=True)
@click.option("--commits", default=200, help="How much of each history to filter.")
def masks(repositories: tuple[Path, ...], commits: int) -> None:
    """Lists what is masked in the source and the log of each repository, for you to judge. It shows no value.

    Each `.env.example` is first copied to `.env`, as a new developer would do.
    """
    for repository in repositories:
        with tempfile.TemporaryDirectory() as folder:
            clone = Path(folder, "clone")
            subprocess.run(["git", "clone", "--quiet", "--shared", repository, clone], check=True)
            for template in clone.rglob(".env.example"):
                if not template.with_suffix("").exists():
                    shutil.copy(template, template.with_suffix(""))
            source = b"".join(b"\n+++ b/%s\n%s" % (name.encode(), data) for name, data in _sources(clone))
            text = source + _log(clone, commits).encode()
            done = subprocess.run(
                _FILTER, input=text, cwd=clone, env=_variables(Path(folder)), capture_output=True, check=True
            )
        found, file = Counter[tuple[str, str]](), ""
        for hit in re.finditer(rf"(?m)^\+\+\+ b/(.*)|{MASK}", done.stdout.decode(errors="replace")):
            file = hit[1] or file
            found.update([] if hit[1] else [(hit[0], file)])
        click.echo(f"{repository.name}: {len(text) / 1e6:.0f} MB, {found.total()} masks")
        for (mask, file), number in sorted(found.items()):
            click.echo(f"  {mask} {number} times in {file}")


if __name__ == "__main__":
    main()
