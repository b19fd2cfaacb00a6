"""The command that runs the real programs."""

import fnmatch
import subprocess
import sys
import tempfile
import traceback
from collections import Counter, defaultdict
from pathlib import Path

import click

from tests.conformance import recordings
from tests.conformance.asking import NoAnswerError
from tests.conformance.case import RunError
from tests.conformance.install import install
from tests.conformance.isolation import IsolationError, require_isolation
from tests.conformance.programs import PROGRAMS
from tests.conformance.suite import random_checks, recorded_checks


@click.command()
@click.option(
    "--assistant", "assistants", multiple=True, type=click.Choice(list(PROGRAMS)), help="Default: all."
)
@click.option("--case", "patterns", multiple=True, metavar="GLOB", help="Only the cases with such a name.")
@click.option("--latest", is_flag=True, help="Try the newest releases, not the pinned ones.")
@click.option(
    "--random-paths", type=click.IntRange(1), help="Try this many random paths instead. Not recorded."
)
@click.option("--seed", default=0, help="For --random-paths.")
def main(assistants, patterns, latest, random_paths, seed):
    """Run the real assistants against a scripted model, record what reaches it, and compare with seeit.

    Exits with 1 if seeit disagrees, and with 2 if something could not be run.
    """
    plan = {name: _choose(name, patterns, random_paths, seed) for name in assistants or PROGRAMS}
    if not any(plan.values()):
        raise click.UsageError("no case has such a name")
    try:
        require_isolation()
        tally = _run_all(plan, latest=latest, keep=not random_paths)
    except (IsolationError, subprocess.CalledProcessError) as error:
        click.echo(f"error: {error}", err=True)
        sys.exit(2)
    except Exception:
        # Python would exit with 1, which means a disagreement.
        traceback.print_exc()
        sys.exit(2)
    if tally["failed"]:
        sys.exit(2)
    sys.exit(1 if tally["disagreements"] else 0)


def _choose(assistant, patterns, random_paths, seed):
    checks = random_checks(assistant, random_paths, seed) if random_paths else recorded_checks(assistant)
    patterns = patterns or ["*"]
    return [
        check for check in checks if any(fnmatch.fnmatchcase(check.name, pattern) for pattern in patterns)
    ]


def _run_all(plan, *, latest, keep):
    total = Counter()
    with tempfile.TemporaryDirectory(prefix="seeit-programs-") as scratch:
        # The programs may run as another user.
        Path(scratch).chmod(0o755)
        for assistant, checks in plan.items():
            if checks:
                total += _run(install(PROGRAMS[assistant], Path(scratch), latest=latest), checks, keep=keep)
    return total


def _run(installed, checks, *, keep):
    assistant, tally, fresh = installed.pinned.name, Counter(), defaultdict(dict)
    for check in checks:
        try:
            recording = check.record(installed)
        except (RunError, NoAnswerError) as error:
            click.echo(f"{check}: FAILED: {error}")
            tally["failed"] += 1
            continue
        fresh[check.group][check.name] = recording
        tally += _report(check, check.compare(recording))
    for group, results in fresh.items():
        if keep and not recordings.save(assistant, group, installed.version, results):
            click.echo(f"{assistant}: {group} not recorded, since some of them were not run at this version")
    counts = ", ".join(
        f"{tally[column]} {column}" for column in ("cases", "paths", "disagreements", "unknown", "failed")
    )
    click.echo(f"{assistant} {installed.version}: {counts}")
    return tally


def _report(check, differences):
    unknown = sum(difference.is_unknown for difference in differences)
    wrong = len(differences) - unknown
    click.echo(f"{check}: {'DISAGREES' if wrong else 'ok'}")
    for difference in sorted(differences, key=lambda difference: difference.is_unknown):
        click.echo(f"  {difference}")
    if wrong and check.group == "random":
        click.echo(check.rules())
    return Counter(cases=1, paths=len(check.case.watched()), disagreements=wrong, unknown=unknown)
