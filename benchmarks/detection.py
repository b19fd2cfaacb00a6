"""How many planted secrets seeit, CredSweeper and detect-secrets find. docs/secrets.md has the figures.

The peers are large, so install them apart: `pip install credsweeper detect-secrets`, and put them on PATH.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import click
from planted import Case, cases
from tabulate import tabulate


def output_of(command: list[str], tree: Path) -> str:
    environment = {"PATH": os.environ["PATH"], "HOME": str(tree.parent / "home")}
    return subprocess.run(command, cwd=tree, env=environment, capture_output=True, text=True).stdout


def by_seeit(tree: Path) -> set[str]:
    report = json.loads(output_of([sys.executable, "-m", "seeit", "protect", "--format", "json"], tree))
    return {secret["path"] for secret in report["secrets"] + report["left_readable"]}


def by_credsweeper(tree: Path) -> set[str]:
    report = tree.parent / "credsweeper.json"
    output_of(["credsweeper", "--path", ".", "--save-json", str(report), "--no-stdout"], tree)
    lines = (line for finding in json.loads(report.read_text()) for line in finding["line_data_list"])
    return {os.path.normpath(line["path"]) for line in lines}


def by_detect_secrets(tree: Path) -> set[str]:
    return set(
        json.loads(output_of(["detect-secrets", "scan", "--all-files", "--no-verify"], tree))["results"]
    )


TOOLS: dict[str, Callable[[Path], set[str]]] = {
    "seeit": by_seeit,
    "credsweeper": by_credsweeper,
    "detect-secrets": by_detect_secrets,
}


def share(flagged: set[str], some: list[Case]) -> str:
    count = sum(case.path in flagged for case in some)
    return f"{count} of {len(some)} ({count / len(some):.1%})"


def compare(planted: list[Case], *, shows_mistakes: bool) -> None:
    secrets = [case for case in planted if case.is_secret]
    lookalikes = [case for case in planted if not case.is_secret]
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        tree = Path(scratch, "tree")
        for case in planted:
            (tree / case.path).parent.mkdir(parents=True, exist_ok=True)
            (tree / case.path).write_text(case.text, encoding="utf-8")
        for name, flagged_by in TOOLS.items():
            if name != "seeit" and not shutil.which(name):
                rows.append([name, "not installed"])
                continue
            start = time.perf_counter()
            flagged = flagged_by(tree)
            seconds = f"{time.perf_counter() - start:.1f} s"
            rows.append([name, share(flagged, secrets), share(flagged, lookalikes), seconds])
            for case in planted if shows_mistakes and name == "seeit" else ():
                if case.is_secret != (case.path in flagged):
                    click.echo(f"{'missed' if case.is_secret else 'flagged'}: {case.path}: {case.text!r}")
    click.echo(tabulate(rows, ["Tool", "Secrets found", "Lookalikes flagged", "Time"], tablefmt="github"))


@click.command(help=__doc__)
@click.option("--seed", default=0, help="Another seed gives other names and values.")
@click.option("--mistakes", is_flag=True, help="List the cases that seeit gets wrong.")
def main(seed: int, mistakes: bool) -> None:
    compare(cases(seed), shows_mistakes=mistakes)


if __name__ == "__main__":
    main()
